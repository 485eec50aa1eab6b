//! `ludus replay`.

use std::path::PathBuf;

use super::common::Output;
use super::game::GameArgs;
use super::run::Telling;
use crate::api::game::{self, ReplayRequest, SavedGame};
use crate::api::storage::Files;
use crate::api::{DEFAULT_SEED, Error, Result};
use crate::disk::Disk;
use crate::running::Threads;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A game saved by `run --save` or `play`
    #[arg(conflicts_with_all = ["moves", "throws", "seed"])]
    record: Option<PathBuf>,
    /// The moves, with spaces or commas between them
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: Option<String>,
    /// The throws, by value or name, in the order in which they are needed
    #[arg(long, value_name = "THROWS", allow_hyphen_values = true)]
    throws: Option<String>,
    /// Without --throws, take the throws of `run` with this seed [default: 1]
    #[arg(long, value_name = "S", conflicts_with = "throws")]
    seed: Option<u64>,
    /// Stop after this many turns [default: as recorded, or 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    max_turns: Option<u32>,
    /// Mark the moves that, to a skilled player, give away so many hundredths of a game [default: 5]
    #[arg(long, value_name = "POINTS", num_args = 0..=1, require_equals = true, default_missing_value = "5", value_parser = clap::value_parser!(u8).range(1..=100))]
    blunders: Option<u8>,
    #[command(flatten)]
    telling: Telling,
}

pub fn run(args: Args, out: &mut Output) -> Result {
    let how = "Write `ludus replay FILE.lud RECORD`, or `ludus replay FILE.lud --moves \"...\"`.";
    if Disk.read(&args.game.file).is_ok_and(|text| game::holds_record(&text)) {
        return Err(Error::Request(format!("the rules come before the record\n{how}")));
    }
    let saved = match (&args.record, args.moves.as_deref(), args.throws.as_deref()) {
        (Some(path), ..) => SavedGame::read(path, &Disk)?,
        (None, None, None) => return Err(Error::Request(format!("there is nothing to replay\n{how}"))),
        (None, moves, throws) => SavedGame::of_lists(moves.unwrap_or_default(), throws.unwrap_or_default()),
    };
    let apparatus = args.game.load()?;
    let prepared = saved.prepare(&apparatus, &args.game.choices.selection(), args.max_turns)?;
    let seed = (args.record.is_none() && args.throws.is_none()).then(|| args.seed.unwrap_or(DEFAULT_SEED));
    let report = args.telling.tell(out, |boards, story| {
        let request = ReplayRequest { seed, boards, blunders: args.blunders };
        game::replay(&prepared, request, story, Threads::new(Some(1))?.runner())
    })?;
    out.finish(&report, &report.ending, args.telling.format)?;
    report.refusal().map_or(Ok(()), Err)
}
