//! The source's own remarks about play, under each reading.

use serde::Serialize;

use super::{Played, Study};
use crate::apparatus::Apparatus;
use crate::apparatus::grounds::Support;
use crate::diagnostic::Diagnostic;
use crate::edition::Volume;
use crate::report::claims::{faults, prospect, rough_warning};
use crate::report::figures;
use crate::study::claims::{ClaimResult, ClaimTests, Request, TestedClaim};
use crate::study::simulate::Plan;
use crate::study::statistics::Estimate;

#[derive(Serialize)]
struct ClaimRow {
    #[serde(flatten)]
    result: ClaimResult,
    /// For each measure, its value and any interval.
    figures: Vec<(String, String)>,
    word: &'static str,
    prospect: Option<String>,
}

#[derive(Serialize)]
struct Claim {
    statement: String,
    support: Support,
    expectation: String,
    /// Its own `choose` and `set` lines.
    given: Vec<String>,
    agents: Vec<String>,
    measures: Vec<String>,
    /// The first is under the readings adopted.
    verdicts: Vec<ClaimRow>,
    rough_warning: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Claims {
    tested: Vec<Claim>,
    command: String,
    #[serde(skip)]
    pub faults: Vec<Diagnostic>,
}

impl Study<'_> {
    pub(super) fn claims(&self) -> Played<Option<Claims>> {
        let Volume { apparatus, choices, .. } = self.volume;
        if apparatus.claims.is_empty() {
            return Ok(None);
        }
        let agents = if self.effort.agents.is_empty() { Vec::new() } else { self.plan.agents.clone() };
        let is_held = |crux| apparatus.departures(choices).any(|reading| reading.crux == crux);
        let request = Request {
            claims: apparatus.claims.iter().collect(),
            cruxes: apparatus.cruxes().map(|crux| crux.id).filter(|crux| !is_held(*crux)).collect(),
            plan: Plan { agents, ..self.plan.clone() },
        };
        let tested = ClaimTests::new(apparatus, choices, &request)?.test(self.runner().uncounted())?;
        Ok(Some(Claims {
            faults: faults(apparatus, &tested, self.plan.max_turns),
            tested: tested.iter().map(|tested| Claim::of(apparatus, tested)).collect(),
            command: self.command("claims", &format!("--games {}", self.plan.games)),
        }))
    }
}

impl Claim {
    fn of(
        apparatus: &Apparatus,
        tested @ TestedClaim { claim, agents, measures, results }: &TestedClaim,
    ) -> Self {
        let verdict = |result: &ClaimResult| {
            let written = |estimate: Option<Estimate>| match estimate {
                None => ("none".to_owned(), String::new()),
                Some(it) => (
                    figures::value(&it),
                    if result.is_exact { String::new() } else { figures::interval(&it) },
                ),
            };
            let figures =
                [result.measured, result.compared_with].map(written).into_iter().take(measures.len());
            ClaimRow {
                figures: figures.collect(),
                word: result.verdict.word(),
                prospect: prospect(tested, result),
                result: result.clone(),
            }
        };
        let chosen = claim.choices.iter().map(|it| (&it.crux.text, it.reading.text.as_str()));
        let set = claim.settings.iter().map(|it| (&it.param.text, apparatus.sources.text(it.value.span)));
        Self {
            statement: claim.statement.text.clone(),
            support: Support::new(apparatus, &claim.grounds, &claim.grounds.evidence),
            expectation: apparatus.sources.text(claim.expectation.span).to_owned(),
            given: chosen.chain(set).map(|(name, value)| format!("{name} = {value}")).collect(),
            agents: agents.iter().map(ToString::to_string).collect(),
            verdicts: results.iter().map(verdict).collect(),
            measures: measures.clone(),
            rough_warning: rough_warning(tested),
        }
    }
}
