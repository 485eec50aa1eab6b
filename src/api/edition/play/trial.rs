//! The readings of one crux, each played against the one adopted.

use itertools::Itertools;
use serde::Serialize;

use super::VolumeStudy;
use super::parting::PartingGame;
use crate::api::compare::Lineup;
use crate::api::{Error, Result};
use crate::apparatus::Crux;
use crate::diagnostic::Diagnostic;
use crate::report::svg::Drawing;
use crate::report::{figures, players};
use crate::study::RuleSet;
use crate::study::compare::compare;
use crate::study::measures::Measure;
use crate::study::parallel::GameFault;
use crate::study::parting::Relation;
use crate::wording::thousands;

/// An edition may have a hundred parting games to find, so each gets a tenth of the work that `compare` gives it.
const PARTING_EFFORT: u64 = 10;

#[derive(Default, Serialize)]
pub(super) struct CruxComparison {
    summary: Vec<String>,
    rivals: Vec<Rival>,
    /// Readings that could not take part, each with the reason.
    left_out: Vec<String>,
    pub breakdowns: Vec<Breakdown>,
    plots: Vec<Plot>,
    /// The measures that need no plot, each with its one value and its interval.
    unchanged: Vec<[String; 3]>,
    rough_warning: Option<String>,
    /// Of any skilled players.
    strength: Vec<String>,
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
    fn of(RuleSet { name, apparatus, choices, .. }: &RuleSet, fault: &GameFault, max_turns: u32) -> Self {
        Self {
            reading: name.clone(),
            fault: fault.in_brief(apparatus),
            command: fault.command(apparatus, choices, max_turns),
            diagnostic: fault.diagnostic(apparatus, choices, max_turns),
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
struct Rival {
    name: String,
    parting: Option<PartingGame>,
    /// In how many games no difference was found. None too if the rules are the same.
    alike_in: Option<String>,
}

impl VolumeStudy<'_> {
    pub(super) fn trial(&self, crux: &Crux) -> Result<CruxComparison> {
        let apparatus = &self.volume.apparatus;
        let Lineup { mut contenders, left_out } = Lineup::of(&self.volume.chosen(), crux.id, Vec::new())?;
        let left_out = left_out.iter().map(|(_, why)| why.replace('`', "")).collect();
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
        let report = loop {
            if contenders.len() < 2 {
                return Ok(CruxComparison { left_out, breakdowns, ..CruxComparison::default() });
            }
            let fault = match compare(&contenders, &plans, self.runner.uncounted()) {
                Ok(report) => break report,
                Err(halt) => halt.fault()?,
            };
            plans.remove(fault.rule_set);
            breakdowns.push(Breakdown::of(&contenders.remove(fault.rule_set), &fault, self.plan.max_turns));
            if fault.rule_set == 0 {
                contenders.clear();
            }
        };
        let (mut plots, mut unchanged) = (Vec::new(), Vec::new());
        for row in report.telling_rows() {
            match row.estimates[0].filter(|_| row.estimates.iter().all_equal()) {
                Some(same) => unchanged.push([row.name, figures::value(&same), figures::interval(&same)]),
                None => {
                    let figure = report.plot(&row).draw();
                    plots.push(Plot { name: row.name, description: row.description, figure });
                }
            }
        }
        let names: Vec<_> = contenders.iter().map(|it| it.name.as_str()).collect();
        let only =
            if breakdowns.is_empty() { String::new() } else { format!(" --readings {}", names.join(",")) };
        let outcome = |(pair, relation): ([&RuleSet; 2], &Relation)| {
            let parting =
                relation.parting().map(|parting| PartingGame::of(pair, parting, self.plan.max_turns));
            let parting = parting.transpose().map_err(|fault| Error::in_play(apparatus, fault))?;
            let (name, alike_in) = (pair[1].name.clone(), relation.alike_in().map(thousands));
            Ok(Rival { name, parting, alike_in })
        };
        Ok(CruxComparison {
            summary: report.summary(),
            rivals: report.relations().map(outcome).collect::<Result<_>>()?,
            left_out,
            breakdowns,
            rough_warning: report.rough_warning(),
            strength: players::strengths(report.strengths()),
            plots,
            unchanged,
            has_one_game: report.has_one_game(),
            command: self
                .command("compare", &format!("--crux {}{only} --games {}", crux.name.text, self.plan.games)),
        })
    }
}
