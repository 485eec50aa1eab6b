//! `ludus test`.

use std::path::PathBuf;

use super::common::{Output, fail_unless, plain_format, tell, tell_faults};
use super::game::ChoiceArgs;
use crate::api::text::shown_path;
use crate::api::{self, Format, Result, TestReport};
use crate::disk::Disk;
use crate::disk::snapshots::{self, Stray};
use crate::running::Threads;

#[derive(clap::Args)]
pub struct Args {
    /// Files (.lud), or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Accept what the snapshots now show, and remove stale ones
    #[arg(long, conflicts_with_all = ["choose", "set"])]
    update: bool,
    #[command(flatten)]
    choices: ChoiceArgs,
    /// How to write the report
    #[arg(long, default_value = "text", value_parser = plain_format())]
    format: Format,
}

pub fn run(args: Args, out: &mut Output) -> Result {
    let (selection, threads, mut files) = (args.choices.selection(), Threads::new(None)?, Vec::new());
    for apparatus in api::load_each(&args.paths, &Disk)? {
        let mut file = api::test(&apparatus, &selection, args.update, &Disk, threads.runner().uncounted())?;
        if args.format == Format::Text {
            tell_faults(|colour| file.log_text(colour));
            out.part(&file.document())?;
        }
        file.log.clear();
        files.push(file);
    }
    let report = TestReport::new(files, settle_orphans(&args)?, args.update);
    out.finish(&report, &report.ending(), args.format)?;
    fail_unless(report.failed == 0)
}

/// Removes them under `--update`; otherwise names them.
fn settle_orphans(args: &Args) -> Result<Vec<String>> {
    let mut left = Vec::new();
    for folder in args.paths.iter().filter(|path| path.is_dir()) {
        for Stray { path, is_own } in snapshots::strays(folder)? {
            let name = shown_path(&path);
            if !is_own {
                tell(format_args!("note: {name} belongs to no game; it may be your copy, and is left alone"));
            } else if !args.update {
                left.push(name);
            } else if let Err(cause) = std::fs::remove_file(&path) {
                tell(format_args!("error: cannot remove {name}: {cause}"));
                left.push(name);
            } else {
                tell(format_args!("removed {name}, since its game is gone"));
            }
        }
    }
    Ok(left)
}
