//! `ludus fmt`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::common::{Output, fail_unless, save};
use crate::api::{self, Result};
use crate::disk::Disk;

#[derive(clap::Args)]
pub struct Args {
    /// Files (.lud), or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: show what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args, out: &mut Output) -> Result {
    let (mut changed, mut unchanged, mut failed) = (0, 0, 0);
    for path in api::lud_files(&args.paths, true, &Disk)? {
        match format_file(&path, args.check) {
            Ok(Some(news)) => write!(out, "{news}").map(|()| changed += 1)?,
            Ok(None) => unchanged += 1,
            Err(error) => {
                super::conclude(Err(error));
                failed += 1;
            }
        }
    }
    let verb = if args.check { "to format" } else { "formatted" };
    let faulty = if failed > 0 { format!(", {failed} left alone because of errors") } else { String::new() };
    writeln!(out, "{changed} {verb}, {unchanged} already in order{faulty}")?;
    fail_unless(failed == 0 && !(args.check && changed > 0))
}

/// What to say of a file that was out of order.
fn format_file(path: &Path, only_check: bool) -> Result<Option<String>> {
    let Some(file) = api::format_file(path, &Disk)? else { return Ok(None) };
    if only_check {
        return Ok(Some(file.diff()));
    }
    save(path, file.bytes?)?;
    Ok(Some(file.name + "\n"))
}
