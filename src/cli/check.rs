//! `ludus check`.

use std::path::PathBuf;

use super::common::{Output, TurnLimit, fail_unless, plain_format, tell_faults};
use super::game::ChoiceArgs;
use crate::api::{self, Checker, DEFAULT_SEED, Document, Format, Result};
use crate::disk::Disk;
use crate::running::Threads;

#[derive(clap::Args)]
pub struct Args {
    /// Files (.lud), or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings as well as on errors
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    choices: ChoiceArgs,
    /// The seed of the trial games
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    limit: TurnLimit,
    /// How many threads to use; it changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How to write the report
    #[arg(long, default_value = "text", value_parser = plain_format())]
    format: Format,
}

pub fn run(
    Args { paths, deny_warnings, choices, seed, limit, threads, format }: Args,
    out: &mut Output,
) -> Result {
    let mut checker = Checker::new(choices.selection(), deny_warnings, seed, limit.max_turns);
    let threads = Threads::new(threads)?;
    for apparatus in api::load_each(&paths, &Disk)? {
        let (news, summary) = checker.check(&apparatus, threads.runner().uncounted())?;
        if format == Format::Text {
            tell_faults(|colour| news.text_with_brief_notes(colour));
            out.part(&summary)?;
        }
    }
    out.finish(&checker.report, &Document::default(), format)?;
    fail_unless(checker.report.ok)
}
