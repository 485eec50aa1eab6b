//! `ludus compare`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::common::{Output, ends_in, ensure_new_file, ensure_own_drawing, origin_of, save_and_tell, tell};
use super::figures::FigureArgs;
use super::game::{ChoiceArgs, LenderArgs};
use super::simulate::{MeasureArgs, SampleArgs};
use super::table::LongTableArgs;
use crate::api::{self, CompareRequest, Comparison, Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Two or more games or variants, which are set against the first; or one, with --crux
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Set every reading of this crux against the chosen one
    #[arg(long, value_name = "NAME")]
    crux: Option<String>,
    /// Take only these readings of it, and set the others against the first
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "crux")]
    readings: Vec<String>,
    #[command(flatten)]
    lenders: LenderArgs,
    #[command(flatten)]
    choices: ChoiceArgs,
    #[command(flatten)]
    sample: SampleArgs,
    /// Give the rivals games of their own, from this seed
    #[arg(long, value_name = "S")]
    rival_seed: Option<u64>,
    #[command(flatten)]
    measures: MeasureArgs,
    /// Write the parting games to a new .lud file, as examples for `ludus test`
    #[arg(long, value_name = "FILE")]
    save_example: Option<PathBuf>,
    /// Draw the partings and the figures as one SVG, in this file or else in place of the report
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    figures: FigureArgs,
    #[command(flatten)]
    table: LongTableArgs,
}

pub fn run(args: Args, out: &mut Output) -> Result {
    args.check_destinations()?;
    let destination = args.table.destination()?;
    let files = args.files.iter().map(|file| args.lenders.load(file)).collect::<Result<Vec<_>>>()?;
    let request = CompareRequest { sampling: args.measures.of(&args.sample), rival_seed: args.rival_seed };
    let (selection, threads) = (args.choices.selection(), args.sample.threads()?);
    let report = match (&args.crux, &files[..]) {
        (Some(crux), [file]) => {
            api::compare_crux(&selection.apply(file)?, crux, &args.readings, &request, threads.runner())?
        }
        (Some(_), _) => {
            return Err(Error::Request("--crux compares the readings of one file; name only one".into()));
        }
        (None, _) => api::compare_files(&files, &selection, &request, threads.runner())?,
    };
    drop(threads);
    if let Some(path) = &args.save_example {
        save_examples(&report, path)?;
    }
    args.figures.write(|column| Ok(report.figures(column)))?;
    match &args.svg {
        Some(path) if path == "-" => return Ok(write!(out, "{}", report.drawing())?),
        Some(path) => save_and_tell(path, report.drawing().to_string())?,
        None => {}
    }
    destination.send(&report, out)
}

impl Args {
    /// Refuses, before any work is done, to write over what may be somebody's rules.
    fn check_destinations(&self) -> Result {
        let refuse = |path: &Path, why| Err(Error::Request(format!("{} {why}", path.display())));
        self.save_example.iter().try_for_each(|path| ensure_new_file(path, "lud"))?;
        match &self.svg {
            Some(path) if path != "-" && !ends_in(path, "svg") => {
                refuse(path, "cannot hold the drawing: after --svg, name a file that ends in .svg, or none")
            }
            Some(path) if path != "-" => ensure_own_drawing(path),
            _ => Ok(()),
        }
    }
}

fn save_examples(report: &Comparison, path: &Path) -> Result {
    let Some(base) = report.example_base() else {
        tell(format_args!("No game parts them, so {} was not written.", path.display()));
        return Ok(());
    };
    save_and_tell(path, report.examples(base, origin_of(base.apparatus, path)?))
}
