//! `ludus perft`.

use super::common::{GameArgs, Outcome, Output, TableFormat, TurnLimit};
use crate::api::{self, Runner};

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

pub fn run(Args { game, depth, limit, format }: Args, out: &mut Output) -> Outcome {
    out.report(
        &api::perft(&game.choose(&game.load()?)?, depth.into(), limit.max_turns, Runner::ALONE)?,
        format,
    )
}
