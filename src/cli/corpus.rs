//! `ludus corpus`: transcriptions and coverage.

mod attach;
mod coverage;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::common::{self, Failure, Format, Outcome};
use crate::corpus::{Corpus, Shelf};
use crate::diagnostic::{Diagnostic, SourceMap, Span};
use crate::disk::{self, Disk};

const REPORT_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Align your transcription with a source's passages, and verify quotations against it
    Attach(attach::Args),
    /// Stop using the transcriptions of a source; their copies are kept
    Detach {
        /// A corpus file (.toml)
        corpus: PathBuf,
    },
    /// List the rule passages that no clause in force cites, and the clauses that rest on no passage
    Coverage(coverage::Args),
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    match args.command {
        Command::Attach(args) => attach::run(args, out),
        Command::Detach { corpus } => detach(&corpus, out),
        Command::Coverage(args) => coverage::run(args, out),
    }
}

fn detach(path: &Path, out: &mut dyn Write) -> Outcome {
    let name = open_index(path)?.short_name().to_owned();
    let shelf = Shelf::of(path, &Disk);
    let folder = shelf.name();
    match disk::shelf::detach(&shelf) {
        Ok(true) => Ok(writeln!(out, "{name} has no transcription now. Your files are still in {folder}.")?),
        Ok(false) => Ok(writeln!(out, "Nothing is attached to {name}.")?),
        Err(cause) => Err(Failure::Message(format!("cannot change {folder}: {cause}"))),
    }
}

/// Reads a corpus file named on the command line, without its transcriptions.
fn open_index(path: &Path) -> Outcome<Corpus> {
    let (mut sources, mut diagnostics) = (SourceMap::default(), Vec::new());
    let typed = crate::input::printable(&path.to_string_lossy());
    let range = 0..typed.len();
    let named_at = Span::new(sources.add("command line", typed), range);
    Corpus::load_index(path, named_at, &Disk, &mut sources, &mut diagnostics)
        .filter(|_| !diagnostics.iter().any(Diagnostic::is_error))
        .ok_or_else(|| common::fail(&diagnostics, &sources))
}

fn write_report(
    report: &(impl Serialize + std::fmt::Display),
    format: Format,
    out: &mut dyn Write,
) -> Outcome {
    #[derive(Serialize)]
    struct Versioned<'a, Report> {
        format_version: u32,
        #[serde(flatten)]
        report: &'a Report,
    }
    match format {
        Format::Text => Ok(write!(out, "{report}")?),
        Format::Json => common::write_json(out, &Versioned { format_version: REPORT_VERSION, report }),
    }
}
