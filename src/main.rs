//! The `ludus` command.

fn main() {}
