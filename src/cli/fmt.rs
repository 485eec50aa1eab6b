//! `ludus fmt`.

use std::io::Write;
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::common::{Failure, Outcome, fail, lud_files, tell};
use crate::diagnostic::SourceMap;
use crate::disk;
use crate::{formatting, input, syntax};

#[derive(clap::Args)]
pub struct Args {
    /// Files (.lud), or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: show what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let (mut changed, mut unchanged, mut failed) = (0, 0, 0);
    for path in lud_files(&args.paths, true)? {
        match format_file(&path, args.check, out) {
            Ok(true) => changed += 1,
            Ok(false) => unchanged += 1,
            Err(Failure::Reported) => failed += 1,
            Err(other) => return Err(other),
        }
    }
    let verb = if args.check { "to format" } else { "formatted" };
    let faulty = if failed > 0 { format!(", {failed} left alone because of errors") } else { String::new() };
    writeln!(out, "{changed} {verb}, {unchanged} already in order{faulty}")?;
    if failed > 0 || args.check && changed > 0 { Err(Failure::Reported) } else { Ok(()) }
}

/// Whether the file was out of order.
fn format_file(path: &Path, only_check: bool, out: &mut dyn Write) -> Outcome<bool> {
    let cannot = |verb: &str, cause: &dyn std::fmt::Display| {
        tell(format_args!("error: cannot {verb} `{}`: {cause}", path.display()));
        Failure::Reported
    };
    let saved = disk::read_bytes(path).map_err(|cause| cannot("read", &cause))?;
    let typed = input::decode_verbatim(&saved).map_err(|cause| cannot("read", &cause))?;
    let text = input::tidy(&typed);
    let mut sources = SourceMap::default();
    let file = sources.add(path, text.clone());
    let formatted = syntax::format(file, &text).map_err(|faults| fail(&faults, &sources))?;
    if formatted == text {
        return Ok(false);
    }
    let name = input::printable(&sources.file(file).name());
    if only_check {
        write!(out, "{}", TextDiff::from_lines(&text, &formatted).unified_diff().header(&name, &name))?;
        return Ok(true);
    }
    let bytes =
        formatting::in_saved_form(&saved, &typed, &formatted).map_err(|harm| cannot("format", &harm))?;
    disk::write_through(path, bytes).map_err(|cause| cannot("write", &cause))?;
    writeln!(out, "{name}")?;
    Ok(true)
}
