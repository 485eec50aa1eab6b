//! How rule sets differ: in their text, in play and in figures. The first is the one against
//! which the others, its rivals, are set.

use super::RuleSet;
use super::casting::cast_all;
use super::measures::Measure;
use super::parallel::{GameFault, Studied, share_games};
use super::parting::{self, Relation};
use super::runner::{Halt, Runner};
use super::simulate::{Plan, Simulation, Summary};
use super::statistics::{ALPHA, Count, Difference, Estimate, Pairs, holm};

/// How much more a rival measures than the first rule set.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Contrast {
    /// As [`Measure::name`] gives it.
    pub measure: String,
    #[serde(flatten)]
    pub difference: Difference,
    /// The p-value once all the contrasts of the comparison are allowed for.
    pub corrected_p: f64,
    /// See [`Measure::means_something`]; it is enough that it does under one of the two.
    #[serde(skip)]
    pub is_meaningful: bool,
}

impl Contrast {
    /// Whether it is more than chance explains, and any learnt players agree in it.
    pub fn is_clear(&self) -> bool {
        self.corrected_p < ALPHA && self.difference.is_stable != Some(false)
    }
}

/// A rule set as against the first.
#[derive(Clone, Debug)]
pub struct Rival {
    pub relation: Relation,
    pub contrasts: Vec<Contrast>,
    /// The share of games whose record differs from the first's, if any does. Only games played from the same
    /// random numbers, or with no need of any, are compared, so one such game proves a difference.
    pub changed_record: Option<Estimate>,
}

impl Rival {
    /// The measures that it clearly raises, and those that it clearly lowers.
    pub fn raises_and_lowers(&self) -> [Vec<String>; 2] {
        [true, false].map(|is_raised| {
            let clear = self.contrasts.iter().filter(|it| it.is_clear() && it.is_meaningful);
            clear.filter(|it| (it.difference.value > 0.0) == is_raised).map(|it| it.measure.clone()).collect()
        })
    }
}

pub struct Comparison<'a> {
    pub contenders: Vec<RuleSet<'a>>,
    /// These two have one for each rule set.
    pub plans: Vec<Plan>,
    pub summaries: Vec<Summary>,
    /// One for each but the first.
    pub rivals: Vec<Rival>,
    /// Readings of the crux that could not take part, each with the reason.
    pub left_out: Vec<String>,
}

/// A measure that the first rule set and a rival both have, and its values game by game.
#[derive(Clone)]
struct SharedMeasure {
    rival: usize,
    measures: [Measure; 2],
    pairs: Pairs,
}

/// Compares one or more rule sets. Each has its plan, and they must agree in the number of games.
/// [`GameFault::rule_set`] is an index into `contenders`.
pub fn compare<'a>(contenders: &[RuleSet<'a>], plans: &[Plan], runner: Runner) -> Studied<Comparison<'a>> {
    let castings: Vec<_> = contenders.iter().zip(plans).map(|(it, plan)| plan.casting(&it.game)).collect();
    let casts = cast_all(&castings, runner)?.into_iter().enumerate();
    let casts = casts.map(|(rule_set, cast)| under(rule_set, cast.map_err(Halt::Fault)));
    let casts = casts.collect::<Result<Vec<_>, _>>()?;
    runner.expect(plans.iter().map(Plan::games_in_all).sum(), "games");
    let simulations: Vec<_> = itertools::izip!(contenders, plans, &casts)
        .map(|(it, plan, cast)| Simulation::new(it.apparatus, &it.game, plan, cast))
        .collect();
    let blank = SideBySide {
        summaries: simulations.iter().map(Simulation::empty_summary).collect(),
        joints: shared_measures(contenders, &simulations),
        changed_records: vec![Count::default(); simulations.len()],
    };
    let SideBySide { mut summaries, joints, changed_records } =
        play_side_by_side(&simulations, plans[0].games, blank, runner)?;
    for (rule_set, (simulation, summary)) in simulations.iter().zip(&mut summaries).enumerate() {
        under(rule_set, simulation.add_skill(summary, runner))?;
    }

    let relate = |&index: &usize| {
        let found = parting::find([&contenders[0], &contenders[index]], &plans[0], &casts[0], runner);
        found.map_err(|halt| halt.map(|fault| GameFault { rule_set: fault.rule_set * index, ..fault }))
    };
    let relations = runner.workers.try_map(&Vec::from_iter(1..contenders.len()), relate)?;
    let changed_record = |index: usize| {
        let is_exact = summaries[0].is_exact && summaries[index].is_exact;
        let share = changed_records[index].share().filter(|it| it.value > 0.0)?;
        if is_exact { Some(share.exact()) } else { (plans[index].seed == plans[0].seed).then_some(share) }
    };
    let rival =
        |(relation, index)| Rival { relation, contrasts: Vec::new(), changed_record: changed_record(index) };
    let mut rivals: Vec<_> = relations.into_iter().zip(1..).map(rival).collect();

    let difference = |joint: &SharedMeasure| {
        let first = summaries[0].sample(joint.measures[0])?;
        Difference::between(first, summaries[joint.rival].sample(joint.measures[1])?, &joint.pairs)
    };
    let found: Vec<_> = joints.iter().filter_map(|joint| Some((joint, difference(joint)?))).collect();
    // A measure that is one and the same in every game, such as draws where there are none, is no test.
    let is_test = |joint: &SharedMeasure, difference: &Difference| {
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
        let is_meaningful = joint.measures[0].means_something(&contenders[0].game)
            || joint.measures[1].means_something(&contenders[joint.rival].game);
        rivals[joint.rival - 1].contrasts.push(Contrast { measure, difference, corrected_p, is_meaningful });
    }
    let (contenders, plans) = (contenders.to_vec(), plans.to_vec());
    Ok(Comparison { contenders, plans, summaries, rivals, left_out: Vec::new() })
}

/// Lays any fault to this rule set.
fn under<T>(rule_set: usize, played: Studied<T>) -> Studied<T> {
    played.map_err(|halt| halt.map(|fault| GameFault { rule_set, ..fault }))
}

fn shared_measures(contenders: &[RuleSet], simulations: &[Simulation]) -> Vec<SharedMeasure> {
    let named = |index: usize| {
        let (all, apparatus) = (simulations[index].measures.iter().copied(), contenders[index].apparatus);
        all.clone().filter(move |it| !it.is_hidden(all.clone(), apparatus)).map(|it| (it, it.name(apparatus)))
    };
    let mut joints = Vec::new();
    for rival in 1..contenders.len() {
        let theirs: Vec<_> = named(rival).collect();
        for (first, name) in named(0) {
            let second =
                theirs.iter().find(|(it, its_name)| *its_name == name && it.scale() == first.scale());
            let pairs = Pairs::default();
            joints.extend(second.map(|(it, _)| SharedMeasure { rival, measures: [first, *it], pairs }));
        }
    }
    joints
}

#[derive(Clone)]
struct SideBySide {
    summaries: Vec<Summary>,
    joints: Vec<SharedMeasure>,
    /// For each rule set, the games whose record is not that under the first.
    changed_records: Vec<Count>,
}

/// Plays each numbered game under every rule set, so that differences can be taken game by game.
fn play_side_by_side(
    simulations: &[Simulation],
    games: u64,
    blank: SideBySide,
    runner: Runner,
) -> Studied<SideBySide> {
    let shares = share_games(1..games + 1, runner, |numbers| {
        let programs: Vec<_> = simulations.iter().map(Simulation::program).collect();
        let mut observers: Vec<_> =
            simulations.iter().zip(&programs).map(|(it, program)| it.observer(program, runner)).collect();
        let SideBySide { mut summaries, mut joints, mut changed_records } = blank.clone();
        for number in numbers {
            let learner = simulations[0].cast.learner_in(number);
            for (rule_set, (observer, summary)) in observers.iter_mut().zip(&mut summaries).enumerate() {
                under(rule_set, observer.play(number))?;
                summary.add(number, learner, observer);
            }
            for SharedMeasure { rival, measures, pairs } in &mut joints {
                pairs.add(observers[0].observe(measures[0]), observers[*rival].observe(measures[1]));
            }
            let record = observers[0].record_fingerprint();
            for (changed, observer) in changed_records.iter_mut().zip(&observers).skip(1) {
                changed.add(learner, observer.record_fingerprint() != record);
            }
        }
        Ok(SideBySide { summaries, joints, changed_records })
    })?;
    let mut all = blank;
    for share in &shares {
        all.summaries.iter_mut().zip(&share.summaries).for_each(|(summary, more)| summary.merge(more));
        all.joints.iter_mut().zip(&share.joints).for_each(|(joint, more)| joint.pairs.merge(&more.pairs));
        all.changed_records.iter_mut().zip(&share.changed_records).for_each(|(sum, more)| sum.merge(more));
    }
    Ok(all)
}
