//! `ludus claims`.

use std::io::Write;

use super::common::{Failure, GameArgs, Opened, Outcome, TableFormat, fail, write_json};
use super::simulate::SampleArgs;
use crate::apparatus::{Apparatus, CruxId};
use crate::diagnostic::did_you_mean;
use crate::report::claims::{Report, faults};
use crate::report::provenance::Provenance;
use crate::report::sweep::conjectures_under;
use crate::running::bar;
use crate::study::claims::{ClaimTests, Request};
use crate::study::runner::Runner;
use crate::syntax::Claim;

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
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
}

pub fn run(args: Args, arguments: &[String], out: &mut dyn Write) -> Outcome {
    let Opened { apparatus, choices, game } = &args.game.open()?;
    let mut plan = args.sample.plan(game)?;
    plan.agents.clone_from(&args.sample.agents);
    let request = Request { claims: args.claims(apparatus)?, cruxes: args.cruxes(apparatus)?, plan };
    let tests =
        ClaimTests::new(apparatus, choices, &request).map_err(|faults| fail(&faults, &apparatus.sources))?;
    let tested = tests.test(Runner::new(&args.sample.pool()?, &bar(tests.games_in_all(), "games")))?;
    let mut provenance = Provenance::new(arguments, apparatus, choices, game);
    let tried = tested.iter().flat_map(|it| &it.results).map(|result| result.choices.clone());
    provenance.rules.conjectures = conjectures_under(apparatus, tried);
    let report = Report { apparatus, provenance: &provenance, plan: &request.plan, tested: &tested };
    match args.format {
        TableFormat::Text => report.write_text(out)?,
        TableFormat::Json => write_json(out, &report.json())?,
        TableFormat::Csv => report.csv().write_csv(out)?,
        TableFormat::Markdown => report.write_markdown(out)?,
    }
    let faults = faults(apparatus, &tested, request.plan.max_turns);
    if faults.is_empty() { Ok(()) } else { Err(fail(&faults, &apparatus.sources)) }
}

impl Args {
    fn claims<'a>(&self, apparatus: &'a Apparatus) -> Outcome<Vec<&'a Claim>> {
        let known: Vec<_> = apparatus.claims.iter().map(|claim| claim.name.text.as_str()).collect();
        if let Some(name) = self.claim.iter().find(|name| !known.contains(&name.as_str())) {
            let help = did_you_mean(name, known.iter().copied()).unwrap_or_else(|| match known.as_slice() {
                [] => "There are no claims.".to_owned(),
                _ => format!("The claims are: {}.", known.join(", ")),
            });
            return Err(Failure::Usage(format!("there is no claim called `{name}`\n{help}")));
        }
        Ok(apparatus
            .claims
            .iter()
            .filter(|it| self.claim.is_empty() || self.claim.contains(&it.name.text))
            .collect())
    }

    /// Those that are named, or else all that `--choose` has not settled.
    fn cruxes(&self, apparatus: &Apparatus) -> Outcome<Vec<CruxId>> {
        let named = self.crux.iter().map(|name| apparatus.find_crux(name)).collect::<Result<Vec<_>, _>>()?;
        let is_chosen = |name: &str| self.game.choices.choose.iter().any(|(crux, _)| crux == name);
        let tried = apparatus
            .cruxes()
            .filter(|it| if named.is_empty() { !is_chosen(&it.name.text) } else { named.contains(&it.id) });
        Ok(tried.map(|crux| crux.id).collect())
    }
}
