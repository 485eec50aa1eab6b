//! `ludus reproduce`.

use std::path::PathBuf;

use clap::{CommandFactory, Parser};

use super::common::{Output, fail_unless, plain_format, tell};
use super::{Arguments, conclude};
use crate::api::{self, Format, Result};
use crate::disk::Disk;

#[derive(clap::Args)]
pub struct Args {
    /// A report written with --format json. Run this in the folder in which it was made
    report: PathBuf,
    /// How many threads to use; it changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How to write the report
    #[arg(long, default_value = "text", value_parser = plain_format())]
    format: Format,
}

pub fn run(args: Args, out: &mut Output) -> Result {
    let report = api::reproduce(&args.report, &Disk, &|arguments| rerun(arguments, args.threads))?;
    out.report(&report, args.format)?;
    fail_unless(report.holds)
}

/// What the command prints. One that fails says why, and may still have written its report.
fn rerun(arguments: &[String], threads: Option<u16>) -> Vec<u8> {
    tell(format_args!("Running ludus {}", arguments.join(" ")));
    let all = Arguments::command();
    let mut options = all.find_subcommand(&arguments[0]).into_iter().flat_map(|it| it.get_arguments());
    let threads = threads.filter(|_| options.any(|it| it.get_id() == "threads"));
    let words = ["ludus".to_owned()].into_iter().chain(arguments.iter().cloned());
    let mut printed = Vec::new();
    match Arguments::try_parse_from(words.chain(threads.map(|count| format!("--threads={count}")))) {
        Ok(parsed) => _ = conclude(parsed.command.run(&mut Output { arguments, stream: &mut printed })),
        Err(error) => _ = error.print(),
    }
    printed
}
