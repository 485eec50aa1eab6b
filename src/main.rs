//! The `ludus` command.

fn main() -> std::process::ExitCode {
    ludus::main()
}
