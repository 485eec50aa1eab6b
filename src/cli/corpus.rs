//! `ludus corpus`: transcriptions, their corrections, and coverage.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::common::{Output, fail_unless, plain_format, tell_faults};
use super::table::TableArgs;
use crate::api::storage::Shelf;
use crate::api::{self, AttachRequest, Error, Format, Result};
use crate::disk::{self, Disk};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Align your transcription with a source's passages, and verify quotations against it
    Attach(AttachArgs),
    /// Stop using the transcriptions of a source; their copies are kept
    Detach {
        /// A corpus file (.toml)
        corpus: PathBuf,
    },
    /// List the corrections of a source, and those that do not fit your transcription
    Corrections {
        /// A corpus file (.toml)
        corpus: PathBuf,
        #[command(flatten)]
        table: TableArgs,
    },
    /// List the rule passages that no clause in force cites, and the clauses that rest on no passage
    Coverage(CoverageArgs),
}

#[derive(clap::Args)]
pub struct AttachArgs {
    /// A corpus file (.toml)
    corpus: PathBuf,
    /// Pages in order, as plain text, TEI, PAGE, ALTO, hOCR or HTML; with none, what is already attached is used
    transcriptions: Vec<PathBuf>,
    /// Take this witness's readings from a TEI apparatus, not the editor's
    #[arg(long, value_name = "SIGLUM")]
    witness: Option<String>,
    /// Verify this .lud file or folder, not all that lie near the corpus file (repeatable)
    #[arg(long, value_name = "PATH")]
    verify: Vec<PathBuf>,
    /// Put the quotations that fail down to faults in your transcription
    #[arg(long)]
    accept_differences: bool,
    #[arg(long, default_value = "text", value_parser = plain_format())]
    format: Format,
}

#[derive(clap::Args)]
pub struct CoverageArgs {
    /// Games and variants (.lud), or folders of them; together they must cover the passages
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Exit with 1 if a rule passage is neither cited by a clause in force nor set aside
    #[arg(long)]
    deny_gaps: bool,
    #[arg(long, default_value = "text", value_parser = plain_format())]
    format: Format,
}

pub fn run(command: Command, out: &mut Output) -> Result {
    match command {
        Command::Attach(args) => attach(args, out),
        Command::Detach { corpus } => detach(&corpus, out),
        Command::Corrections { corpus, table } => {
            table.destination()?.send(&api::corrections(&corpus, &Disk)?, out)
        }
        Command::Coverage(args) => coverage(args, out),
    }
}

fn attach(args: AttachArgs, out: &mut Output) -> Result {
    let AttachArgs { corpus, transcriptions, witness, verify, accept_differences, format } = args;
    disk::shelf::ensure_room_for(&transcriptions).map_err(Error::Failed)?;
    let request = AttachRequest { corpus, transcriptions, witness, verify, accept_differences };
    let (report, faults) = api::attach(&request, &Disk, &disk::shelf::keep)?;
    faults.iter().for_each(|faults| tell_faults(|colour| faults.text(colour)));
    out.report(&report, format)?;
    fail_unless(report.quotations.misquoted == 0)
}

fn detach(path: &Path, out: &mut dyn Write) -> Result {
    let name = api::open_corpus(path, &Disk)?.short_name().to_owned();
    let shelf = Shelf::of(path, &Disk);
    let folder = shelf.name();
    match disk::shelf::detach(&shelf) {
        Ok(true) => Ok(writeln!(out, "{name} has no transcription now. Your files are still in {folder}.")?),
        Ok(false) => Ok(writeln!(out, "Nothing is attached to {name}.")?),
        Err(cause) => Err(Error::Failed(format!("cannot change {folder}: {cause}"))),
    }
}

fn coverage(args: CoverageArgs, out: &mut Output) -> Result {
    let coverage = api::coverage(&args.paths, &Disk)?;
    out.report(&coverage, args.format)?;
    if args.deny_gaps && coverage.has_gaps() {
        return Err(Error::Failed(
            "some rule passages are neither cited by a clause in force nor set aside".into(),
        ));
    }
    Ok(())
}
