//! How rule sets differ: in their text, in play and in figures. The first is the one against
//! which the others, its rivals, are set.

use std::sync::Arc;

use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::measures::Measure;
use super::parallel::{GameFault, share_games};
use super::parting::{self, Relation};
use super::simulate::{Plan, Simulation, Summary};
use super::statistics::{ALPHA, Difference, Products, holm};
use crate::apparatus::{Apparatus, Choices, ClauseId, ReadingId};
use crate::compile::{self, Game};
use crate::diagnostic::Diagnostic;

/// One of the rule sets that are compared.
#[derive(Clone)]
pub struct Contender<'a> {
    /// What reports call it: the name of a reading or of a file.
    pub name: String,
    pub apparatus: &'a Apparatus,
    pub choices: Choices,
    pub game: Arc<Game>,
    /// The reading that it stands for, when those of one crux are compared.
    pub reading: Option<ReadingId>,
}

impl<'a> Contender<'a> {
    pub fn new(name: String, apparatus: &'a Apparatus, choices: Choices) -> Result<Self, Vec<Diagnostic>> {
        let game = compile::compile(apparatus, &choices)?.into();
        Ok(Self { name, apparatus, choices, game, reading: None })
    }

    /// `choices` must hold the reading; see [`Apparatus::adjust`].
    pub fn of_reading(
        apparatus: &'a Apparatus,
        choices: Choices,
        id: ReadingId,
    ) -> Result<Self, Vec<Diagnostic>> {
        let name = apparatus.reading(id).name.text.clone();
        Ok(Self { reading: Some(id), ..Self::new(name, apparatus, choices)? })
    }

    /// The clauses in force here that the other does not have, word for word.
    pub fn clauses_not_in(&self, other: &Contender) -> Vec<ClauseId> {
        let theirs: FxHashSet<_> = other.game.clauses.iter().map(|id| other.wording(*id)).collect();
        self.game.clauses.iter().copied().filter(|id| !theirs.contains(&self.wording(*id))).collect()
    }

    fn wording(&self, id: ClauseId) -> Vec<&'a str> {
        self.apparatus.sources.text(self.apparatus.clause(id).span).split_whitespace().collect()
    }
}

/// How much more a rival measures than the first rule set.
#[derive(Clone, Debug)]
pub struct Contrast {
    /// As [`Measure::name`] gives it.
    pub measure: String,
    pub difference: Difference,
    /// The p-value once all the contrasts of the comparison are allowed for.
    pub corrected_p: f64,
}

impl Contrast {
    /// Whether it is more than chance explains.
    pub fn is_clear(&self) -> bool {
        self.corrected_p < ALPHA
    }
}

/// A rule set as against the first.
#[derive(Clone, Debug)]
pub struct Rival {
    pub relation: Relation,
    pub contrasts: Vec<Contrast>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    /// One for each rule set.
    pub summaries: Vec<Summary>,
    /// One for each but the first.
    pub rivals: Vec<Rival>,
}

/// A measure that the first rule set and a rival both have, and its products game by game.
#[derive(Clone)]
struct Joint {
    rival: usize,
    measures: [Measure; 2],
    products: Products,
}

/// Compares one or more rule sets, on the present pool. Each has its plan; they must agree in the
/// number of games, and `progress` advances by the [`Plan::games_in_all`] of each.
/// [`GameFault::rule_set`] is an index into `contenders`.
pub fn compare(
    contenders: &[Contender],
    plans: &[Plan],
    progress: &ProgressBar,
) -> Result<Comparison, GameFault> {
    let simulations: Vec<_> = contenders
        .iter()
        .zip(plans)
        .map(|(it, plan)| Simulation::new(it.apparatus, &it.game, plan))
        .collect();
    let blank_joints = shared_measures(contenders, &simulations);
    let (mut summaries, joints) = play_side_by_side(&simulations, plans[0].games, &blank_joints, progress)?;
    for (rule_set, (simulation, summary)) in simulations.iter().zip(&mut summaries).enumerate() {
        simulation.add_skill(summary, progress).map_err(|fault| GameFault { rule_set, ..fault })?;
    }

    let relate = |index: usize| {
        let found = parting::find([&contenders[0], &contenders[index]], &plans[0], progress);
        found.map_err(|fault| GameFault { rule_set: fault.rule_set * index, ..fault })
    };
    let relations: Vec<_> = (1..contenders.len()).into_par_iter().map(relate).collect();
    let rivals =
        relations.into_iter().map(|relation| Ok(Rival { relation: relation?, contrasts: Vec::new() }));
    let mut rivals = rivals.collect::<Result<Vec<_>, _>>()?;

    let difference = |joint: &Joint| {
        let first = summaries[0].sample(joint.measures[0])?;
        Difference::between(first, summaries[joint.rival].sample(joint.measures[1])?, &joint.products)
    };
    let found: Vec<_> = joints.iter().filter_map(|joint| Some((joint, difference(joint)?))).collect();
    // A measure that is one and the same in every game, such as draws where there are none, is no test.
    let is_test = |joint: &Joint, difference: &Difference| {
        let varies = |index: usize, measure| {
            summaries[index].estimate(measure).is_some_and(|it| it.standard_error > 0.0)
        };
        difference.value != 0.0 || varies(0, joint.measures[0]) || varies(joint.rival, joint.measures[1])
    };
    let tested = found.iter().filter(|(joint, difference)| is_test(joint, difference));
    let mut corrected = holm(&tested.map(|(_, difference)| difference.p).collect::<Vec<_>>()).into_iter();
    for (joint, difference) in found {
        let corrected_p = is_test(joint, &difference).then(|| corrected.next()).flatten().unwrap_or(1.0);
        let measure = joint.measures[0].name(contenders[0].apparatus);
        rivals[joint.rival - 1].contrasts.push(Contrast { measure, difference, corrected_p });
    }
    Ok(Comparison { summaries, rivals })
}

fn shared_measures(contenders: &[Contender], simulations: &[Simulation]) -> Vec<Joint> {
    let mut joints = Vec::new();
    for rival in 1..contenders.len() {
        for first in &simulations[0].measures {
            let name = first.name(contenders[0].apparatus);
            let mut theirs = simulations[rival].measures.iter();
            let second =
                theirs.find(|it| it.name(contenders[rival].apparatus) == name && it.scale() == first.scale());
            joints.extend(second.map(|it| Joint {
                rival,
                measures: [*first, *it],
                products: Products::default(),
            }));
        }
    }
    joints
}

/// Plays each numbered game under every rule set, so that differences can be taken game by game.
fn play_side_by_side(
    simulations: &[Simulation],
    games: u64,
    blank_joints: &[Joint],
    progress: &ProgressBar,
) -> Result<(Vec<Summary>, Vec<Joint>), GameFault> {
    let blank =
        || (simulations.iter().map(Simulation::empty_summary).collect::<Vec<_>>(), blank_joints.to_vec());
    let shares = share_games(1..games + 1, progress, |numbers| {
        let programs: Vec<_> = simulations.iter().map(Simulation::program).collect();
        let mut observers: Vec<_> =
            simulations.iter().zip(&programs).map(|(it, program)| it.observer(program)).collect();
        let (mut summaries, mut joints) = blank();
        for number in numbers {
            for (rule_set, (observer, summary)) in observers.iter_mut().zip(&mut summaries).enumerate() {
                observer.play(number).map_err(|fault| GameFault { rule_set, ..fault })?;
                summary.add(number, observer);
            }
            for Joint { rival, measures, products } in &mut joints {
                products.add(observers[0].observe(measures[0]), observers[*rival].observe(measures[1]));
            }
        }
        Ok((summaries, joints))
    })?;
    let (mut summaries, mut joints) = blank();
    for (more_summaries, more_joints) in &shares {
        summaries.iter_mut().zip(more_summaries).for_each(|(summary, more)| summary.merge(more));
        joints.iter_mut().zip(more_joints).for_each(|(joint, more)| joint.products.merge(&more.products));
    }
    Ok((summaries, joints))
}
