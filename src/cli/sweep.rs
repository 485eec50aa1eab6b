//! `ludus sweep`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use serde_json::{Map, Value};

use super::common::{Failure, GameArgs, Opened, Outcome, TableFormat, fail, tell, write_json};
use super::simulate::{MeasureArgs, SampleArgs};
use crate::apparatus::ParamValue;
use crate::compile::compile;
use crate::disk::journal::Journal;
use crate::report::provenance::Provenance;
use crate::report::sweep::{Report, conjectures_under};
use crate::running::bar;
use crate::study::reproduce::without_options;
use crate::study::runner::Runner;
use crate::study::simulate::Plan;
use crate::study::sweep::journal::{self, Header, JournalError, Shard};
use crate::study::sweep::{FactorKind, Request, Results, Row, Sweep, Vary};
use crate::wording::{counted, thousands};

/// A sweep of more games than this is worth keeping as it goes.
const LONG_SWEEP: u64 = 500_000;

#[derive(clap::Args)]
#[command(mut_arg("games", |games| games.default_value("100")))]
// Lower than elsewhere, since among many combinations some never end, and those take most of the time.
#[command(mut_arg("max_turns", |turns| turns.default_value("2000")))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Vary only this: CRUX, CRUX=READING,READING or PARAM=VALUE,VALUE (repeatable) [default: every crux]
    #[arg(long, value_name = "CRUX")]
    vary: Vec<Vary>,
    /// Try the readings that nobody holds, too
    #[arg(long)]
    controls: bool,
    /// How many combinations to try; all are tried if there are no more than this
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    samples: u32,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    measures: MeasureArgs,
    /// Keep each combination in this file as it is done, and go on from what is there
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Play only the Ith of N parts, for `ludus merge`; without --results, it goes to stdout
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How to write the report; CSV has a row for each combination
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
}

impl From<JournalError> for Failure {
    fn from(error: JournalError) -> Self {
        Failure::Message(error.to_string())
    }
}

pub fn run(args: Args, arguments: &[String], out: &mut dyn Write) -> Outcome {
    let opened = &args.game.open()?;
    let request = args.request(opened)?;
    let plan = request.plan.clone();
    let sweep = Sweep::new(&opened.apparatus, &opened.choices, request)?;
    refuse_unfit_values(opened, &sweep)?;
    let header = Header::new(
        provenance(arguments, opened, &plan, &sweep)?,
        sweep.design.clone(),
        args.shard.unwrap_or(Shard::WHOLE),
    );
    let mut rows = args.play(&sweep, &header)?;
    match (args.shard, &args.results) {
        (None, _) => return write_report(header, rows, args.format, out),
        (Some(shard), Some(path)) => {
            tell(format_args!(
                "Shard {shard} is done: {} in {}.",
                counted(rows.len() as u64, "combination"),
                path.display()
            ));
        }
        (Some(_), None) => {
            rows.sort_by_key(|row| row.number);
            out.write_all(&journal::line(&header)?)?;
            rows.iter().try_for_each(|row| out.write_all(&journal::line(row)?))?;
        }
    }
    Ok(())
}

impl Args {
    fn request(&self, Opened { apparatus, game, .. }: &Opened) -> Outcome<Request> {
        let mut plan = self.sample.plan(game)?;
        self.measures.add_to(&mut plan, apparatus)?;
        if plan.games < 2 {
            return Err(Failure::Usage(
                "a sweep needs `--games 2` or more, to tell effects from noise".to_owned(),
            ));
        }
        let held =
            self.game.choices.choose.iter().map(|(crux, reading)| apparatus.find_choice(crux, reading));
        Ok(Request {
            vary: self.vary.clone(),
            held: held.collect::<Result<_, _>>()?,
            with_controls: self.controls,
            samples: self.samples as usize,
            plan,
        })
    }

    /// All the rows of the shard, whether they were kept before or are played now.
    fn play(&self, sweep: &Sweep, header: &Header) -> Outcome<Vec<Row>> {
        let resumed = self.results.as_ref().map(|path| Journal::resume(path, header)).transpose()?;
        let (journal, mut rows) = resumed.map_or((None, Vec::new()), |(journal, rows)| (Some(journal), rows));
        let mut numbers: BTreeSet<_> = header.shard.numbers(&header.design).collect();
        let total = numbers.len() as u64;
        for row in &rows {
            numbers.remove(&row.number);
        }
        if !rows.is_empty() {
            tell(format_args!(
                "Resuming: {} of {} are done.",
                thousands(rows.len() as u64),
                counted(total, "combination")
            ));
        } else if journal.is_none() && total.saturating_mul(header.design.games) > LONG_SWEEP {
            tell("This is a long sweep. With `--results FILE` it could go on after an interruption.");
        }
        let bar = bar(numbers.len() as u64, "combinations");
        let keep = |row: &Row| journal.iter().try_for_each(|journal| journal.append(row));
        let played = sweep.play(&Vec::from_iter(numbers), Runner::new(&self.sample.pool()?, &bar), keep);
        rows.extend(played.or_else(|halt| Err(Failure::Io(halt.fault()?)))?);
        Ok(rows)
    }
}

/// A value that a param cannot take is said at once, and not as a fault in each of its combinations.
fn refuse_unfit_values(Opened { apparatus, choices, .. }: &Opened, sweep: &Sweep) -> Outcome {
    for factor in sweep.design.factors.iter().filter(|factor| factor.kind == FactorKind::Param) {
        for value in factor.levels.iter().flat_map(|level| level.parse::<ParamValue>()) {
            let mut choices = choices.clone();
            choices.params.insert(factor.name.clone(), value);
            compile(apparatus, &choices).map_err(|faults| fail(&faults, &apparatus.sources))?;
        }
    }
    Ok(())
}

/// The same for every shard, and with the conjectures of every reading tried.
fn provenance(
    arguments: &[String],
    Opened { apparatus, choices, game }: &Opened,
    plan: &Plan,
    sweep: &Sweep,
) -> Outcome<Map<String, Value>> {
    let mut provenance = Provenance::new(arguments, apparatus, choices, game).with_play(
        &plan.agents,
        plan.seed,
        plan.max_turns,
    );
    provenance.arguments = without_options(&provenance.arguments, &["--results", "--shard", "--format"]);
    provenance.arguments.extend(["--format", "json"].map(String::from));
    provenance.rules.conjectures = conjectures_under(apparatus, sweep.choices());
    Ok(serde_json::to_value(provenance).and_then(serde_json::from_value).map_err(std::io::Error::from)?)
}

/// The report is written even if some combinations are at fault, and then the command fails.
pub fn write_report(header: Header, mut rows: Vec<Row>, format: TableFormat, out: &mut dyn Write) -> Outcome {
    rows.iter_mut().for_each(|row| header.upgrade(row));
    let results = &Results::new(header.design, rows);
    let report = Report { provenance: &header.provenance, results };
    match format {
        TableFormat::Text => report.write_text(out)?,
        TableFormat::Json => write_json(out, &report.json())?,
        TableFormat::Csv => report.csv().write_csv(out)?,
        TableFormat::Markdown => report.write_markdown(out)?,
    }
    match results.faulty().count() as u64 {
        0 => Ok(()),
        faulty => Err(Failure::Message(format!("{} could not be played", counted(faulty, "combination")))),
    }
}
