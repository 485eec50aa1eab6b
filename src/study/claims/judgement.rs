//! Whether the games that were played bear out an expectation.

use std::cmp::Ordering;

use serde::Serialize;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use super::expectation::{Expectation, Operand};
use crate::compile::Game;
use crate::study::measures::Measure;
use crate::study::simulate::Summary;
use crate::study::statistics::{Estimate, Scale};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Holds,
    Fails,
    Undecided,
}

impl Standing {
    pub fn of(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::Fails }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Fails => "fails",
            Self::Undecided => "undecided",
        }
    }
}

/// What one set of games says.
pub(super) struct Judgement {
    pub measured: Option<Estimate>,
    pub compared_with: Option<Estimate>,
    /// Whether the figures as they stand meet the expectation.
    pub is_met: bool,
    /// The chance of so wide a gap between the two sides if they were really equal.
    pub p: f64,
    pub is_exact: bool,
}

/// The two-sided chance of a share so far from `expected`, by the exact binomial test.
pub fn chance_of_share(share: f64, games: u64, expected: f64) -> f64 {
    let Ok(distribution) = Binomial::new(expected, games) else { return 0.0 };
    if expected == 0.0 || expected == 1.0 {
        return f64::from(share == expected);
    }
    let hits = (share * games as f64).round() as u64;
    let at_least = hits.checked_sub(1).map_or(1.0, |fewer| distribution.sf(fewer));
    (2.0 * distribution.cdf(hits).min(at_least)).min(1.0)
}

/// A declared measure that was 0 or 1 in every game is a share, and gets the interval of one.
fn estimate(summary: &Summary, game: &Game, measure: Measure) -> Option<Estimate> {
    let plain = summary.estimate(measure)?;
    let is_count = matches!(measure, Measure::Declared(index) if !game.measure_is_ratio[index]);
    let as_share = Estimate::share(summary.count(measure).min(plain.games), plain.games);
    let is_alike =
        |it: &Estimate| it.value == plain.value && (it.standard_error - plain.standard_error).abs() < 1e-12;
    as_share.filter(|it| is_count && is_alike(it)).or(Some(plain))
}

fn chance_of_gap(gap: f64, error: f64, games: u64) -> f64 {
    match StudentsT::new(0.0, 1.0, games as f64 - 1.0) {
        Ok(curve) if gap != 0.0 => 2.0 * curve.sf(gap.abs() / error),
        _ => 1.0,
    }
}

/// A share that was none or all of the games is still uncertain, as its interval shows.
fn error(estimate: &Estimate) -> f64 {
    let floor = if estimate.scale == Scale::Share { 1.0 / estimate.games as f64 } else { 0.0 };
    estimate.standard_error.max(floor)
}

impl Judgement {
    pub fn new(expectation: Expectation, summary: &Summary, game: &Game) -> Self {
        let measured = estimate(summary, game, expectation.measure);
        let compared_with = expectation.measures().nth(1).and_then(|other| estimate(summary, game, other));
        let gap_and_chance = match (measured, expectation.other, compared_with) {
            (Some(it), Operand::Number(number), _)
                if it.scale == Scale::Share && (0.0..=1.0).contains(&number) =>
            {
                Some((it.value - number, chance_of_share(it.value, it.games, number)))
            }
            (Some(it), Operand::Number(number), _) => {
                Some((it.value - number, chance_of_gap(it.value - number, error(&it), it.games)))
            }
            // Both come from the same games. The sum of their errors is safe however they are related.
            (Some(it), _, Some(other)) => {
                let gap = it.value - other.value;
                Some((gap, chance_of_gap(gap, error(&it) + error(&other), it.games.min(other.games))))
            }
            _ => None,
        };
        let has_skill = expectation.measures().any(|it| it == Measure::Skill);
        let is_exact = gap_and_chance.is_some() && summary.is_one_game() && !has_skill;
        let (gap, p) = gap_and_chance.unwrap_or((0.0, 1.0));
        let is_met = expectation.accepted.contains(&gap.partial_cmp(&0.0).unwrap_or(Ordering::Equal));
        Self { measured, compared_with, is_met, p: if is_exact { 0.0 } else { p }, is_exact }
    }
}

#[cfg(test)]
mod tests {
    use super::chance_of_share;

    #[test]
    fn shares_take_the_exact_binomial_test() {
        assert!((chance_of_share(0.9, 10, 0.5) - 22.0 / 1024.0).abs() < 1e-12);
        assert!((chance_of_share(1.0, 100, 0.99) - 2.0 * 0.99_f64.powi(100)).abs() < 1e-12);
        assert_eq!([chance_of_share(0.999, 1000, 1.0), chance_of_share(1.0, 1000, 1.0)], [0.0, 1.0]);
    }
}
