//! Whether the games that were played bear out an expectation.

use std::cmp::Ordering;

use serde::Serialize;

use super::expectation::{Expectation, Operand};
use crate::study::measures::{Aspect, Measure};
use crate::study::simulate::Summary;
use crate::study::statistics::{Estimate, Luck, Scale, Spread};

/// No more games than this can be asked for.
const MOST_GAMES: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestOutcome {
    Holds,
    Fails,
    Undecided,
    /// The rules met a fault in play, so there is nothing to judge.
    BrokeDown,
}

impl TestOutcome {
    pub fn of(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::Fails }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Fails => "fails",
            Self::Undecided => "undecided",
            Self::BrokeDown => "broke down",
        }
    }
}

/// The two sides of an expectation.
#[derive(Clone, Copy)]
struct Sides {
    measured: Spread,
    /// What it is set against: a number, or the mean of the `other` measure.
    mark: f64,
    other: Option<Spread>,
}

impl Sides {
    fn gap(self) -> f64 {
        self.measured.value - self.mark
    }

    /// Whether every learnt player's own games put the sides in the same order.
    fn is_stable(self) -> Option<bool> {
        let mark = (self.mark, self.other.and_then(|it| it.luck));
        Luck::of_difference(mark, (self.measured.value, self.measured.luck))?.agrees(self.gap())
    }

    /// The chance of so wide a gap if the sides were really equal, had `times` as many games given these figures.
    fn chance(self, times: f64) -> f64 {
        let grown = |it: Spread| if times > 1.0 { it.with_games(it.games * times) } else { it };
        match self.other {
            None => grown(self.measured).chance_of(self.mark),
            Some(other) => grown(self.measured).chance_of_meeting(&grown(other)),
        }
    }
}

/// What one set of games says.
#[derive(Default)]
pub(super) struct Judgement {
    pub measured: Option<Estimate>,
    pub compared_with: Option<Estimate>,
    /// Whether the figures as they stand meet the expectation.
    pub is_met: bool,
    pub is_exact: bool,
    pub is_stable: Option<bool>,
    sides: Option<Sides>,
    /// None if more games would not help, since skill has games of its own.
    games: Option<u64>,
}

impl Judgement {
    pub fn new(expectation: Expectation, summary: &Summary) -> Self {
        let spread = |measure| summary.sample(measure)?.spread();
        // A declared yes or no reads better as a percentage.
        let estimate = |measure| {
            let plain = summary.estimate(measure)?;
            let scale = if spread(measure)?.is_yes_or_no { Scale::Share } else { plain.scale };
            Some(Estimate { scale, ..plain })
        };
        let sides = spread(expectation.measure).and_then(|measured| match expectation.other {
            Operand::Number(mark) => Some(Sides { measured, mark, other: None }),
            // To follow advice is also to follow it more often than not.
            Operand::Measure(chance @ Measure::Advice(Aspect::ByChance)) if spread(chance)?.value < 0.5 => {
                Some(Sides { measured, mark: 0.5, other: None })
            }
            Operand::Measure(other) => {
                spread(other).map(|it| Sides { measured, mark: it.value, other: Some(it) })
            }
        });
        // Advice that changed no move has not been tried.
        let sides = sides
            .filter(|_| summary.estimate(Measure::Advice(Aspect::Occasions)).is_none_or(|it| it.value > 0.0));
        let has_skill = expectation.measures().any(|it| it == Measure::Skill);
        let order = sides.and_then(|it| it.gap().partial_cmp(&0.0)).unwrap_or(Ordering::Equal);
        Self {
            measured: estimate(expectation.measure),
            compared_with: expectation.measures().nth(1).and_then(estimate),
            is_met: expectation.accepted.contains(&order),
            is_exact: sides.is_some() && summary.is_exact && !has_skill,
            is_stable: sides.and_then(Sides::is_stable),
            sides,
            games: (!has_skill).then_some(summary.games),
        }
    }

    pub fn chance(&self) -> f64 {
        if self.is_exact { 0.0 } else { self.sides.map_or(1.0, |sides| sides.chance(1.0)) }
    }

    /// About how many games would bring the chance below `level`, if the figures are the true ones.
    pub fn games_needed(&self, level: f64) -> Option<u64> {
        let (sides, games) = (self.sides?, self.games? as f64);
        let growing = std::iter::successors(Some(1.0), |times| Some(times * 1.05));
        let times =
            growing.take_while(|times| times * games < MOST_GAMES).find(|it| sides.chance(*it) < level)?;
        // So many would decide only every other time, if the figures vary; twice as many do four times in five.
        let varies = [self.measured, self.compared_with].iter().flatten().any(|it| it.standard_error > 0.0);
        let needed = (games * times * if varies { 2.0 } else { 1.0 }).ceil() as u64;
        Some(needed.next_multiple_of(10_u64.pow(needed.ilog10().saturating_sub(1))))
    }
}
