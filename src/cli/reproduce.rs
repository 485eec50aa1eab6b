//! `ludus reproduce`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{CommandFactory, Parser};
use serde_json::{Value, json};

use super::common::{Failure, Format, Outcome, tell, write_json};
use super::{Arguments, conclude};
use crate::disk::Disk;
use crate::input::{Files, MAX_RESULTS_MEGABYTES, decode_verbatim, printable};
use crate::report::provenance::FORMAT_VERSION;
use crate::study::reproduce::{Change, Kind, Unreproducible, arguments, changes};
use crate::wording::{thousands, wrapped};

const MOST_FIGURES_SHOWN: usize = 20;
const MOST_CHARACTERS_SHOWN: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// A report written with --format json. Run this in the folder in which it was made
    report: PathBuf,
    /// How many threads to use; it changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let refusal =
        |why: String| Failure::Message(format!("cannot reproduce {}: {why}", args.report.display()));
    let before = args.read().map_err(refusal)?;
    let arguments = arguments(&before).map_err(|unfit| refusal(unfit.to_string()))?;
    tell(format_args!("Running ludus {}", arguments.join(" ")));
    let now: Value = serde_json::from_slice(&rerun(&arguments, args.threads)).map_err(|_| {
        refusal(
            "its command no longer runs\nIts paths are relative to the folder in which it was made."
                .to_owned(),
        )
    })?;
    let changes = changes(&before, &now);
    let holds = changes.iter().all(|change| change.kind < Kind::Choice);
    match args.format {
        Format::Text => write_text(out, &changes, holds)?,
        Format::Json => {
            let version = env!("CARGO_PKG_VERSION");
            let report = json!({
                "format_version": FORMAT_VERSION, "version": version, "rerun": arguments, "holds": holds, "changes": changes,
            });
            write_json(out, &report)?;
        }
    }
    if holds { Ok(()) } else { Err(Failure::Reported) }
}

/// What the command prints. One that fails says why, and may still have written its report.
fn rerun(arguments: &[String], threads: Option<u16>) -> Vec<u8> {
    let all = Arguments::command();
    let mut options = all.find_subcommand(&arguments[0]).into_iter().flat_map(|it| it.get_arguments());
    let threads = threads.filter(|_| options.any(|it| it.get_id() == "threads"));
    let words = ["ludus".to_owned()].into_iter().chain(arguments.iter().cloned());
    let mut printed = Vec::new();
    match Arguments::try_parse_from(words.chain(threads.map(|count| format!("--threads={count}")))) {
        Ok(parsed) => _ = conclude(parsed.command.run(arguments, &mut printed)),
        Err(error) => _ = error.print(),
    }
    printed
}

impl Args {
    fn read(&self) -> Result<Value, String> {
        let text =
            Disk.read_bytes(&self.report, MAX_RESULTS_MEGABYTES).and_then(|bytes| decode_verbatim(&bytes));
        serde_json::from_str(&text.map_err(|cause| cause.to_string())?)
            .map_err(|_| Unreproducible::NotAReport.to_string())
    }
}

fn shown(value: &Value) -> String {
    let text = match value {
        Value::Null => "nothing".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    match text.char_indices().nth(MOST_CHARACTERS_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

fn write_text(out: &mut dyn Write, changes: &[Change], holds: bool) -> io::Result<()> {
    let verdict = match (holds, changes.is_empty()) {
        (true, _) if changes.iter().any(|change| change.kind == Kind::Uncertainty) => {
            "The games, their means and every verdict are the same. The report's intervals came from methods \
             that have since been corrected: quote the new ones."
        }
        (true, true) => {
            "The report holds: the version, the files, the choices and every figure are the same."
        }
        (true, false) => {
            "The report holds: the choices and every figure are the same, though this has changed."
        }
        (false, _) => "The report no longer holds.",
    };
    write!(out, "{}", wrapped(verdict, 0))?;
    for group in changes.chunk_by(|a, b| a.kind == b.kind) {
        let (heading, most) = match group[0].kind {
            Kind::Version => ("Version", group.len()),
            Kind::File => ("Files", group.len()),
            Kind::Uncertainty => ("Intervals and other measures of chance", MOST_FIGURES_SHOWN),
            Kind::Choice => ("Choices", group.len()),
            Kind::Figure => ("Figures", MOST_FIGURES_SHOWN),
        };
        writeln!(out, "\n{heading}:")?;
        for Change { kind, name, before, now } in group.iter().take(most) {
            let line = match (kind, before, now) {
                (Kind::File, Value::Null, _) => format!("{name} is read now, and was not"),
                (Kind::File, _, Value::Null) => format!("{name} is no longer read"),
                (Kind::File, ..) => format!("{name} has changed"),
                _ => format!("{name} was {}, and is now {}", shown(before), shown(now)),
            };
            writeln!(out, "  {}", printable(&line))?;
        }
        if group.len() > most {
            writeln!(
                out,
                "  and {} more, which `--format json` lists",
                thousands((group.len() - most) as u64)
            )?;
        }
    }
    Ok(())
}
