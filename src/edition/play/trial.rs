//! The readings of one crux, each played against the one adopted.

use serde::Serialize;

use super::parting::PartingGame;
use super::{Played, Study};
use crate::apparatus::{Apparatus, Crux};
use crate::diagnostic::Diagnostic;
use crate::edition::Volume;
use crate::report::compare::Report;
use crate::report::figures;
use crate::report::simulate::fault_diagnostic;
use crate::report::svg::Drawing;
use crate::study::command::{command_words, run_command};
use crate::study::compare::{self, Contender};
use crate::study::measures::Measure;
use crate::study::parallel::GameFault;
use crate::study::parting::Relation;
use crate::study::simulate::Summary;
use crate::study::statistics::Estimate;
use crate::wording::thousands;

/// An edition may have a hundred parting games to find, so each gets a tenth of the work that `compare` gives it.
const PARTING_EFFORT: u64 = 10;

#[derive(Default, Serialize)]
pub(super) struct CruxComparison {
    rivals: Vec<Outcome>,
    /// Readings that could not take part, each with the reason.
    left_out: Vec<String>,
    pub breakdowns: Vec<Breakdown>,
    plots: Vec<Plot>,
    /// The measures that need no plot, each with its one value and its interval.
    unchanged: Vec<[String; 3]>,
    rough_warning: Option<String>,
    /// Whether under some reading no throw or choice had an alternative.
    has_one_game: bool,
    command: String,
}

/// A reading under which the rules met a fault in play.
#[derive(Serialize)]
pub(super) struct Breakdown {
    reading: String,
    fault: String,
    command: String,
    #[serde(skip)]
    pub diagnostic: Diagnostic,
}

impl Breakdown {
    fn of(Contender { name, apparatus, choices, .. }: &Contender, fault: &GameFault, max_turns: u32) -> Self {
        let rules = command_words(apparatus, choices);
        Self {
            reading: name.clone(),
            fault: fault.in_brief(apparatus),
            command: run_command(&rules, fault.seed, fault.game_number, &fault.agents, max_turns),
            diagnostic: fault_diagnostic(apparatus, choices, max_turns, fault),
        }
    }
}

#[derive(Serialize)]
struct Plot {
    name: String,
    description: String,
    figure: Drawing,
}

#[derive(Serialize)]
struct Outcome {
    name: String,
    parting: Option<PartingGame>,
    /// In how many games no difference was found. None too if the rules are the same.
    alike_in: Option<String>,
    /// What it does to the game, to follow its name.
    effects: String,
}

/// The estimate of a measure, if it is the very same under every reading.
fn common_estimate(apparatus: &Apparatus, summaries: &[Summary], name: &str) -> Option<Estimate> {
    let mut estimates = summaries.iter().map(|summary| {
        summary.samples.iter().find(|(measure, _)| measure.name(apparatus) == name)?.1.estimate()
    });
    let first = estimates.next()??;
    estimates.all(|other| other == Some(first)).then_some(first)
}

impl Study<'_> {
    pub(super) fn trial(&self, crux: &Crux) -> Played<CruxComparison> {
        let Volume { apparatus, choices, .. } = self.volume;
        let mut readings: Vec<_> = crux.reading_ids().collect();
        readings.sort_by_key(|reading| !choices.has(*reading));
        let (mut contenders, mut left_out) = (Vec::new(), Vec::new());
        for reading in readings {
            let wanted: Vec<_> = apparatus.departures(choices).chain([reading]).collect();
            match apparatus.adjust(choices, &wanted) {
                Ok(choices) => contenders.push(Contender::of_reading(apparatus, choices, reading)?),
                Err(conflict) => left_out.push(conflict.diagnostic(apparatus).message.replace('`', "")),
            }
        }
        let plans = contenders.iter().map(|contender| {
            let mut plan = self.plan.clone();
            // A reading may change the number of players.
            plan.agents = plan.agents.into_iter().cycle().take(contender.game.players.len()).collect();
            plan.measures.extend(Measure::further(apparatus));
            plan.parting_effort = PARTING_EFFORT;
            plan
        });
        let (mut plans, mut breakdowns): (Vec<_>, _) = (plans.collect(), Vec::new());
        // A rival that breaks down is named and the rest go on, but none can without the adopted reading.
        let comparison = loop {
            if contenders.len() < 2 {
                return Ok(CruxComparison { left_out, breakdowns, ..CruxComparison::default() });
            }
            let fault = match compare::compare(&contenders, &plans, self.runner().uncounted()) {
                Ok(comparison) => break comparison,
                Err(halt) => halt.fault()?,
            };
            plans.remove(fault.rule_set);
            breakdowns.push(Breakdown::of(&contenders.remove(fault.rule_set), &fault, self.plan.max_turns));
            if fault.rule_set == 0 {
                contenders.clear();
            }
        };
        let report =
            Report { contenders: &contenders, plans: &plans, comparison: &comparison, left_out: &[] };
        let (mut plots, mut unchanged) = (Vec::new(), Vec::new());
        for figure in report.plots() {
            let (name, description) = figure.title().split_once(": ").unwrap_or_default();
            let (name, description) = (name.to_owned(), description.to_owned());
            match common_estimate(apparatus, &comparison.summaries, &name) {
                Some(estimate) => {
                    unchanged.push([name, figures::value(&estimate), figures::interval(&estimate)])
                }
                None => plots.push(Plot { name, description, figure }),
            }
        }
        let names: Vec<_> = contenders.iter().map(|it| it.name.as_str()).collect();
        let only =
            if breakdowns.is_empty() { String::new() } else { format!(" --readings {}", names.join(",")) };
        Ok(CruxComparison {
            rivals: (1..contenders.len()).map(|index| self.outcome(&report, index)).collect::<Played<_>>()?,
            left_out,
            breakdowns,
            rough_warning: report.rough_warning(),
            plots,
            unchanged,
            has_one_game: comparison.summaries.iter().any(|summary| summary.is_exact),
            command: self
                .command("compare", &format!("--crux {}{only} --games {}", crux.name.text, self.plan.games)),
        })
    }

    fn outcome(&self, report: &Report, index: usize) -> Played<Outcome> {
        let pair = [&report.contenders[0], &report.contenders[index]];
        let (parting, alike_in) = match &report.comparison.rivals[index - 1].relation {
            Relation::SameRules => (None, None),
            Relation::NoDifference { games } => (None, Some(thousands(*games))),
            Relation::Parting(parting) => {
                let game = PartingGame::of(pair, parting, self.plan.max_turns);
                (Some(game.map_err(|fault| vec![fault.diagnostic()])?), None)
            }
        };
        Ok(Outcome { name: pair[1].name.clone(), parting, alike_in, effects: report.effects(index) })
    }
}
