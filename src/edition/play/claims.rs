//! The source's own remarks about play, under each reading.

use serde::Serialize;

use super::{Played, Study};
use crate::apparatus::Apparatus;
use crate::apparatus::grounds::Support;
use crate::diagnostic::Diagnostic;
use crate::edition::Volume;
use crate::report::claims::{faults, prospect, rough_warning};
use crate::report::figures;
use crate::study::claims::{Request, Tested, Trial, Trials};
use crate::study::simulate::Plan;
use crate::study::statistics::Estimate;

#[derive(Serialize)]
struct Verdict {
    #[serde(flatten)]
    trial: Trial,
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
    verdicts: Vec<Verdict>,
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
        let tested = Trials::new(apparatus, choices, &request)?.test(self.runner().uncounted())?;
        Ok(Some(Claims {
            faults: faults(apparatus, &tested, self.plan.max_turns),
            tested: tested.iter().map(|tested| Claim::of(apparatus, tested)).collect(),
            command: self.command("claims", &format!("--games {}", self.plan.games)),
        }))
    }
}

impl Claim {
    fn of(apparatus: &Apparatus, tested @ Tested { claim, agents, measures, trials }: &Tested) -> Self {
        let verdict = |trial: &Trial| {
            let written = |estimate: Option<Estimate>| match estimate {
                None => ("none".to_owned(), String::new()),
                Some(it) => {
                    (figures::value(&it), if trial.is_exact { String::new() } else { figures::interval(&it) })
                }
            };
            let figures = [trial.measured, trial.compared_with].map(written).into_iter().take(measures.len());
            Verdict {
                figures: figures.collect(),
                word: trial.verdict.word(),
                prospect: prospect(tested, trial),
                trial: trial.clone(),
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
            verdicts: trials.iter().map(verdict).collect(),
            measures: measures.clone(),
            rough_warning: rough_warning(tested),
        }
    }
}
