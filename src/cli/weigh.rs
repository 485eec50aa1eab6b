//! `ludus weigh`.

use std::path::PathBuf;

use super::common::{Output, ensure_new_file, origin_of, save_and_tell};
use super::game::GameArgs;
use super::simulate::SampleArgs;
use super::table::TableArgs;
use crate::api::{self, Error, Result, WeighRequest};
use crate::disk::Disk;

#[derive(clap::Args)]
#[command(mut_arg("max_turns", |limit| limit.help("Stop a game after this many turns, and count it as unfinished [default: 2000; under skilled play, 1000]")))]
#[command(mut_arg("games", |games| games.default_value("600")))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Variants of it, or folders of them, to place in the table; the readings that they add are weighed too
    #[arg(value_name = "VARIANT")]
    variants: Vec<PathBuf>,
    /// Add the counts up, with this weight for against, conjecture, supplied or one passage; the rest weigh 1 (repeatable)
    #[arg(long, value_name = "WHAT=NUMBER", value_delimiter = ',', value_parser = parse_weight)]
    weight: Vec<(String, f64)>,
    /// How many of the best interpretations to describe and play
    #[arg(long, value_name = "N", default_value_t = WeighRequest::SHORT_LIST, value_parser = clap::value_parser!(u16).range(1..=1000))]
    top: u16,
    /// Weigh the text's evidence alone
    #[arg(long)]
    no_play: bool,
    #[command(flatten)]
    sample: SampleArgs,
    /// Write an interpretation to a new .lud file, as a variant
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Which one to save, by its number in the table
    #[arg(long, value_name = "N", default_value_t = 1, requires = "save")]
    interpretation: usize,
    #[command(flatten)]
    table: TableArgs,
}

fn parse_weight(text: &str) -> Result<(String, f64), String> {
    let parsed = text
        .split_once('=')
        .and_then(|(name, weight)| Some((api::text::tidy(name.trim()), weight.trim().parse().ok()?)));
    parsed.ok_or_else(|| "write a name, `=` and a number, as in `conjecture=0.5`".to_owned())
}

pub fn run(mut args: Args, out: &mut Output) -> Result {
    args.save.iter().try_for_each(|path| ensure_new_file(path, "lud"))?;
    let destination = args.table.destination()?;
    if args.game.file.is_dir() {
        return Err(Error::Request(format!(
            "{} is a folder\nName the game first, and then any folders of its variants.",
            args.game.file.display()
        )));
    }
    let variants = api::variants_of(&args.game.file, &args.variants, &Disk)?;
    args.game
        .lenders
        .readings_from
        .extend(variants.iter().filter(|it| api::adds_readings(it)).map(|it| it.path().to_owned()));
    let (apparatus, threads) = (args.game.load()?, args.sample.threads()?);
    let sampling = (!args.no_play).then(|| args.sample.sampling());
    let request =
        WeighRequest { weights: args.weight, short_list: args.interpretation.max(args.top.into()), sampling };
    let report = api::weigh(&args.game.choose(&apparatus)?, &variants, &request, threads.runner())?;
    drop(threads);
    destination.send(&report, out)?;
    if let Some(path) = &args.save {
        let variant = report.as_variant(args.interpretation, origin_of(&apparatus, path)?);
        save_and_tell(path, variant.map_err(Error::Request)?)?;
    }
    match report.faults().as_slice() {
        [] => Ok(()),
        faults => Err(Error::Failed(faults.join("\n"))),
    }
}
