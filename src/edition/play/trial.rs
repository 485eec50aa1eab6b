//! The readings of one crux, each played against the one adopted.

use indicatif::ProgressBar;
use serde::Serialize;

use super::parting::PartingGame;
use super::{Played, Study};
use crate::apparatus::{Apparatus, Crux};
use crate::edition::Volume;
use crate::report::compare::Report;
use crate::report::figures::{self, thousands};
use crate::report::svg::Drawing;
use crate::study::compare::{self, Contender, Contrast, Rival};
use crate::study::measures::Measure;
use crate::study::parting::Relation;
use crate::study::simulate::Summary;
use crate::study::statistics::Estimate;

/// An edition may have a hundred parting games to find, so each gets a tenth of the work that `compare` gives it.
const PARTING_EFFORT: u64 = 10;

#[derive(Default, Serialize)]
pub(super) struct Trial {
    rivals: Vec<Outcome>,
    /// Readings that could not take part, each with the reason.
    left_out: Vec<String>,
    plots: Vec<Plot>,
    /// The measures that need no plot, each with its one value.
    unchanged: Vec<(String, String)>,
    /// Whether under some reading every game was the same game.
    has_one_game: bool,
    command: String,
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
    /// The measures that it clearly raises, and those that it clearly lowers.
    raises: Vec<String>,
    lowers: Vec<String>,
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
    pub(super) fn trial(&self, crux: &Crux) -> Played<Trial> {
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
        if contenders.len() < 2 {
            return Ok(Trial { left_out, ..Trial::default() });
        }
        let plans = contenders.iter().map(|contender| {
            let mut plan = self.plan.clone();
            // A reading may change the number of players.
            plan.agents = plan.agents.into_iter().cycle().take(contender.game.players.len()).collect();
            plan.measures.extend(Measure::further(apparatus));
            plan.parting_effort = PARTING_EFFORT;
            plan
        });
        let plans: Vec<_> = plans.collect();
        let comparison = compare::compare(&contenders, &plans, &ProgressBar::hidden())
            .map_err(|fault| self.fault(&contenders[fault.rule_set].choices, &fault))?;
        let report =
            Report { contenders: &contenders, plans: &plans, comparison: &comparison, left_out: &[] };
        let (mut plots, mut unchanged) = (Vec::new(), Vec::new());
        for figure in report.plots() {
            let (name, description) = figure.title().split_once(": ").unwrap_or_default();
            let (name, description) = (name.to_owned(), description.to_owned());
            match common_estimate(apparatus, &comparison.summaries, &name) {
                Some(estimate) => unchanged.push((name, figures::value(&estimate))),
                None => plots.push(Plot { name, description, figure }),
            }
        }
        let rivals = contenders[1..].iter().zip(&comparison.rivals);
        Ok(Trial {
            rivals: rivals
                .map(|(other, rival)| self.outcome([&contenders[0], other], rival))
                .collect::<Played<_>>()?,
            left_out,
            plots,
            unchanged,
            has_one_game: comparison.summaries.iter().any(|summary| summary.is_one_game()),
            command: self
                .command("compare", &format!("--crux {} --games {}", crux.name.text, self.plan.games)),
        })
    }

    fn outcome(&self, pair: [&Contender; 2], rival: &Rival) -> Played<Outcome> {
        let (parting, alike_in) = match &rival.relation {
            Relation::SameRules => (None, None),
            Relation::NoDifference { games } => (None, Some(thousands(*games))),
            Relation::Parting(parting) => {
                let game = PartingGame::of(pair, parting, self.plan.max_turns);
                (Some(game.map_err(|fault| vec![fault.diagnostic()])?), None)
            }
        };
        let moved = |is_raised: bool| {
            let is_moved = |it: &&Contrast| it.is_clear() && (it.difference.value > 0.0) == is_raised;
            rival.contrasts.iter().filter(is_moved).map(|it| it.measure.clone()).collect()
        };
        Ok(Outcome {
            name: pair[1].name.clone(),
            parting,
            alike_in,
            raises: moved(true),
            lowers: moved(false),
        })
    }
}
