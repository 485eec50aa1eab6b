//! `ludus perft`.

use std::io::Write;

use serde::Serialize;

use super::common::{Failure, GameArgs, Opened, Outcome, TableFormat, TurnLimit, fail, write_json};
use crate::engine::{Program, Watch};
use crate::report::provenance::{Provenance, write_conjectures};
use crate::report::table::Table;
use crate::study::perft::perft;
use crate::study::runner::Runner;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Count sequences of up to this many moves
    #[arg(long, value_name = "D", default_value_t = 6, value_parser = clap::value_parser!(u16).range(1..=1000))]
    depth: u16,
    #[command(flatten)]
    limit: TurnLimit,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    provenance: Provenance,
    max_turns: u32,
    counts: Vec<u64>,
}

pub fn run(args: Args, arguments: &[String], out: &mut dyn Write) -> Outcome {
    let Opened { apparatus, choices, game } = &args.game.open()?;
    if game.has_chance() {
        return Err(Failure::Message(format!(
            "{} has throws, and `perft` is for games without chance\nUse `ludus simulate` to measure it.",
            apparatus.title()
        )));
    }
    let max_turns = args.limit.max_turns;
    let counts =
        perft(&Program::new(game.clone(), Watch::Nothing), args.depth.into(), max_turns, Runner::ALONE)
            .or_else(|halt| Err(fail(&[halt.fault()?.diagnostic()], &apparatus.sources)))?;
    let mut table = Table::new(["depth", "sequences"]);
    (1_u64..).zip(&counts).for_each(|(depth, count)| table.push([depth.to_string(), count.to_string()]));
    let provenance = Provenance::new(arguments, apparatus, choices, game);
    match args.format {
        TableFormat::Text => {
            table.write_text(out, "")?;
            write_conjectures(out, &provenance.rules.conjectures)?;
        }
        TableFormat::Json => write_json(out, &Report { provenance, max_turns, counts })?,
        TableFormat::Csv => table.write_csv(out)?,
        TableFormat::Markdown => table.write_markdown(out)?,
    }
    Ok(())
}
