//! The command line: thin front ends, one file for each command.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a front end")]

mod check;
mod claims;
mod common;
mod compare;
mod corpus;
mod edition;
mod figures;
mod fmt;
mod game;
mod init;
mod new;
mod perft;
mod play;
mod record_file;
mod replay;
mod reproduce;
mod run;
mod serve;
mod show;
mod simulate;
mod solve;
mod sweep;
mod table;
mod test;
mod weigh;

use std::io::{BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::api::{self, Error, Result};
use common::{Output, tell, tell_faults};

/// Encode rival readings of old game rules, then run, test and compare them.
#[derive(Parser)]
#[command(
    name = "ludus",
    version,
    after_help = "Begin with `ludus init games`, then `ludus show games/variants/tab.lud`."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write the bundled variants and corpus files into a folder
    Init(init::Args),
    /// Start a reading, a game or a source from a working, commented file
    #[command(subcommand)]
    New(new::What),
    /// Find out whether files are well-formed, cited and playable under every reading
    Check(check::Args),
    /// Show a game's board, tracks, throws, cruxes and clauses
    Show(show::Args),
    /// Let agents play one game, and print it move by move
    Run(run::Args),
    /// Play a recorded game again, under the same readings or others
    Replay(replay::Args),
    /// Play by hand, against a person or an agent
    Play(play::Args),
    /// Run the examples and snapshots of files
    Test(test::Args),
    /// Play many games, and measure them
    Simulate(simulate::Args),
    /// Count the sequences of moves of a game without chance
    Perft(perft::Args),
    /// Work out the result of a small game under best play
    Solve(solve::Args),
    /// Show how readings differ in text, in play and in figures
    Compare(compare::Args),
    /// Rank whole interpretations by how well the text bears them, and play the best
    Weigh(weigh::Args),
    /// Try many combinations of readings, and rank the cruxes by how much they matter
    Sweep(sweep::Args),
    /// Join the shards of a sweep
    Merge(sweep::MergeArgs),
    /// Test the source's own remarks about play under each reading
    Claims(claims::Args),
    /// Ask whether a way of playing pays, and whether skilled players follow it
    Advice(claims::AdviceArgs),
    /// Run a JSON report again, and say whether it still holds
    Reproduce(reproduce::Args),
    /// Attach a transcription, or see which passages the rules cite
    #[command(subcommand)]
    Corpus(corpus::Command),
    /// Publish games as a static site or as TEI
    Edition(edition::Args),
    /// Open a workbench in the browser
    Serve(serve::Args),
    /// Lay out files in the standard way
    Fmt(fmt::Args),
    /// Serve an editor through the Language Server Protocol
    Lsp {
        /// Accepted because many editors pass it; there is no other channel
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Explain the code of an error or warning
    Explain {
        /// The word above a message, such as `unknown-name`; leave it out for a list of all
        code: Option<String>,
    },
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn run(self, out: &mut Output) -> Result {
        match self {
            Command::Init(args) => init::run(args, out),
            Command::New(what) => new::run(what, out),
            Command::Check(args) => check::run(args, out),
            Command::Show(args) => show::run(args, out),
            Command::Run(args) => run::run(args, out),
            Command::Replay(args) => replay::run(args, out),
            Command::Play(args) => play::run(args, out),
            Command::Test(args) => test::run(args, out),
            Command::Simulate(args) => simulate::run(args, out),
            Command::Perft(args) => perft::run(args, out),
            Command::Solve(args) => solve::run(args, out),
            Command::Compare(args) => compare::run(args, out),
            Command::Weigh(args) => weigh::run(args, out),
            Command::Sweep(args) => sweep::run(args, out),
            Command::Merge(args) => sweep::merge(args, out),
            Command::Claims(args) => claims::run(args, out),
            Command::Advice(args) => claims::advice(args, out),
            Command::Reproduce(args) => reproduce::run(args, out),
            Command::Corpus(command) => corpus::run(command, out),
            Command::Edition(args) => edition::run(args, out),
            Command::Serve(args) => serve::run(args, out),
            Command::Fmt(args) => fmt::run(args, out),
            Command::Lsp { .. } => crate::lsp::serve().map_err(|error| {
                Error::Failed(format!(
                    "{error}; `ludus lsp` is for an editor to start, as docs/editors.md describes"
                ))
            }),
            Command::Explain { code } => Ok(write!(out, "{}", api::explain(code.as_deref())?)?),
            Command::Completions { shell } => {
                // Buffered, because the generator panics if it cannot write.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "ludus", &mut script);
                Ok(out.write_all(&script)?)
            }
        }
    }
}

/// Runs the `ludus` command with the arguments of this process.
pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let arguments: Vec<_> = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()).collect();
    // Caught, so that a write beyond the limit on a file's size fails as it does on a full disk.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::new(false.into())).ok();
    let mut out = BufWriter::new(std::io::stdout());
    let outcome = command.run(&mut Output { arguments: &arguments, stream: &mut out });
    conclude(outcome.and(out.flush().map_err(Error::Io)))
}

/// Says what went wrong, if that has not been said.
fn conclude(outcome: Result) -> ExitCode {
    match &outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Error::Reported) => {}
        Err(Error::Faults(faults)) => tell_faults(|colour| faults.text(colour)),
        Err(Error::Illegal(account)) => tell(account),
        Err(error) => tell(format_args!("error: {error}")),
    }
    ExitCode::from(if matches!(outcome, Err(Error::Request(_))) { 2 } else { 1 })
}
