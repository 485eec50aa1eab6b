//! `ludus claims`.

use super::common::{GameArgs, Output, table_format};
use super::simulate::SampleArgs;
use crate::api::{self, ClaimsRequest, Error, Faults, Format, Result};

#[derive(clap::Args)]
#[command(mut_arg("agents", |agents| agents.help("Who plays, instead of the agents that each claim names: random, greedy, search:N")))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Test only this claim (repeatable)
    #[arg(long, value_name = "NAME")]
    claim: Vec<String>,
    /// Try only the readings of this crux (repeatable) [default: every crux]
    #[arg(long, value_name = "NAME")]
    crux: Vec<String>,
    #[command(flatten)]
    sample: SampleArgs,
    /// How to write the report
    #[arg(long, default_value = "text", value_parser = table_format())]
    format: Format,
}

pub fn run(Args { game, claim, crux, sample, format }: Args, out: &mut Output) -> Result {
    let (apparatus, request) =
        (game.load()?, ClaimsRequest { claims: claim, cruxes: crux, sampling: sample.sampling() });
    let report = api::claims(&game.choose(&apparatus)?, &request, sample.threads()?.runner())?;
    out.report(&report, format)?;
    let faults = Faults::new(report.faults(), &apparatus.sources);
    if faults.diagnostics.is_empty() { Ok(()) } else { Err(Error::Faults(faults)) }
}
