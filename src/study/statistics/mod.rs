//! Estimates, intervals and tests. `docs/methods.md` states them for the user.
//!
//! Every measure is a ratio of two sums over games.

#[cfg(test)]
pub mod calibration;
mod learners;
mod spread;
mod sums;

use serde::Serialize;

pub use learners::{ByLearner, Count, Luck, Means};
pub use spread::{Range, Spread};
use sums::{Powers, Sums};

/// The chance of error that intervals and tests accept.
pub const ALPHA: f64 = 0.05;
/// In fewer games than this, a kind of game that is not even rare may well go unseen.
const ROUGH_GAMES: u64 = 100;
/// The normal quantile that goes with it.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// A share of games, between 0 and 1.
    Share,
    #[default]
    Amount,
}

/// What one game adds to a measure: an `amount` for so many `units`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Observation {
    pub amount: i64,
    pub units: i64,
}

/// Two series of observations, game by game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs(Sums<4>);

impl Pairs {
    #[inline]
    pub fn add(&mut self, a: Observation, b: Observation) {
        self.0.add([a.amount, a.units, b.amount, b.units]);
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
    }
}

/// One measure, summed over games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub scale: Scale,
    /// An end is given up as soon as a game passes it.
    pub range: Range,
    /// No throw or choice had an alternative, so that no other games are possible.
    pub is_exact: bool,
    /// The games that had something to measure.
    games: u64,
    has_other_units: bool,
    /// Of the amounts and the units.
    sums: Sums<2>,
    pub by_learner: ByLearner,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub scale: Scale,
    #[serde(rename = "mean")]
    pub value: f64,
    /// At 95%. An amount measured in a single game has none, and that of an exact figure has no width.
    pub interval: Option<[f64; 2]>,
    pub standard_error: f64,
    /// The games that had something to measure.
    pub games: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learners: Option<Means>,
    #[serde(skip)]
    pub is_exact: bool,
    /// The interval supposes that no game is far more extreme than those seen, and the games are too few or
    /// too much alike to bear that out.
    #[serde(skip)]
    pub is_rough: bool,
}

impl Sample {
    pub fn new(scale: Scale, range: Range) -> Self {
        let (sums, by_learner) = Default::default();
        Self { scale, range, is_exact: false, games: 0, has_other_units: false, sums, by_learner }
    }

    #[inline]
    pub fn add(&mut self, observation @ Observation { amount, units }: Observation) {
        if observation == Observation::default() {
            return;
        }
        self.games += 1;
        self.has_other_units |= units != 1;
        self.sums.add([amount, units]);
        if units < 0 || (amount as f64) < self.range.least * units as f64 {
            self.range.least = Range::ANY.least;
        }
        if units < 0 || amount as f64 > self.range.greatest * units as f64 {
            self.range.greatest = Range::ANY.greatest;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.is_exact |= other.is_exact;
        self.has_other_units |= other.has_other_units;
        self.sums.merge(&other.sums);
        self.by_learner.merge(&other.by_learner);
        self.range = self.range.or(other.range);
    }

    /// The sum of the amounts: for a share, how many games.
    pub fn total(&self) -> u64 {
        u64::try_from(self.sums.totals()[0]).unwrap_or_default()
    }

    /// What a game's amount and units add to the error of the ratio, by the delta method.
    fn weights(&self) -> [f64; 2] {
        let [amount, units] = self.sums.totals().map(|sum| sum as f64);
        [1.0 / units, -amount / units / units]
    }

    /// None if there was nothing to measure, such as the length of games that never finish.
    pub fn spread(&self) -> Option<Spread> {
        Some(Spread { luck: self.by_learner.luck(), ..self.spread_among_games()? })
    }

    fn spread_among_games(&self) -> Option<Spread> {
        let ([amount, units], games) = (self.sums.totals().map(|sum| sum as f64), self.games as f64);
        if units == 0.0 {
            return None;
        }
        if self.range == Range::SHARE && !self.has_other_units {
            return Some(Spread::of_share(amount / units, games));
        }
        let powers = self.sums.powers(self.weights());
        // Among few games, one with most of the units draws the ratio towards itself, and hides its own error.
        let concentration = self.sums.powers([0.0, 1.0 / units]).squares;
        let is_uneven = self.has_other_units && games < ROUGH_GAMES as f64 && concentration < 0.999;
        let correction = bessel(if is_uneven { 1.0 / concentration } else { games });
        let (error, step) = ((powers.squares * correction).sqrt(), games / units.abs());
        Some(Spread::of_amount(amount / units, error, powers.skew(games), games, self.range, step))
    }

    pub fn estimate(&self) -> Option<Estimate> {
        let estimate = Estimate::of(self.scale, &self.spread()?);
        Some(if self.is_exact { estimate.exact() } else { estimate })
    }

    /// The standard deviation among games, of a measure that has one unit for each game.
    pub fn deviation(&self) -> Option<f64> {
        self.spread_among_games().map(|it| it.standard_error * it.games.sqrt())
    }
}

impl Estimate {
    pub fn of(scale: Scale, spread: &Spread) -> Self {
        let (Spread { value, standard_error, range, .. }, games) = (*spread, spread.games as u64);
        let is_rough = range != Range::SHARE && is_rough(games, standard_error);
        let (interval, learners) = (spread.interval(), spread.luck.map(|luck| luck.means));
        let errors = spread.luck.map(|luck| luck.error).filter(|error| error.is_finite());
        let standard_error = errors.into_iter().fold(standard_error, f64::max);
        Self { scale, value, interval, standard_error, games, learners, is_exact: false, is_rough }
    }

    pub fn share(hits: u64, games: u64) -> Option<Self> {
        Count::new(hits, games).share()
    }

    /// The same figure, where no other games are possible.
    pub fn exact(self) -> Self {
        Self { interval: Some([self.value; 2]), is_exact: true, is_rough: false, ..self }
    }
}

impl Count {
    pub fn share(&self) -> Option<Estimate> {
        let spread = Spread::of_share(self.hits as f64 / self.games as f64, self.games as f64);
        (self.games > 0)
            .then(|| Estimate::of(Scale::Share, &Spread { luck: self.by_learner.luck(), ..spread }))
    }
}

/// How much more the second of two samples measures than the first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    #[serde(rename = "difference")]
    pub value: f64,
    /// At 95%, for this difference taken alone.
    pub interval: [f64; 2],
    /// Two-sided and uncorrected.
    pub p: f64,
    /// Under skilled play, whether it goes the same way for every learner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_stable: Option<bool>,
}

impl Difference {
    /// `pairs` holds the two series game by game, or nothing if they are unrelated.
    pub fn between(first: &Sample, second: &Sample, pairs: &Pairs) -> Option<Self> {
        let (a, b) = (first.spread()?, second.spread()?);
        let (value, games) = (b.value - a.value, a.games.min(b.games));
        if first.is_exact && second.is_exact {
            return Some(Self { value, interval: [value; 2], p: f64::from(value == 0.0), is_stable: None });
        }
        let powers = if *pairs == Pairs::default() {
            let [a, b] = [first, second].map(|it| it.sums.powers(it.weights()));
            Powers { squares: a.squares + b.squares, cubes: b.cubes - a.cubes }
        } else {
            let [a, b] = [first, second].map(Sample::weights);
            pairs.0.powers([-a[0], -a[1], b[0], b[1]])
        };
        // Two games that part may differ as much as any two games do.
        let unseen = |it: &Spread| match it.standard_error > 0.0 && !it.is_yes_or_no {
            true => it.extreme(1.0).max(it.extreme(-1.0)),
            false => it.unseen,
        };
        let mut spread = Spread {
            value,
            standard_error: (powers.squares * bessel(games)).sqrt(),
            skew: powers.skew(games),
            games,
            range: Range {
                least: b.range.least - a.range.greatest,
                greatest: b.range.greatest - a.range.least,
            },
            unseen: unseen(&a).max(unseen(&b)).max(value.abs()),
            is_yes_or_no: false,
            luck: Luck::of_difference((a.value, a.luck), (b.value, b.luck)),
        };
        if a.is_yes_or_no && b.is_yes_or_no {
            spread.unseen = 2.0;
            if spread.is_regular() {
                // Half a game's disagreement each way, as a correction for continuity.
                spread.standard_error = (spread.standard_error.powi(2) + 1.0 / (a.games * b.games)).sqrt();
            }
        }
        let is_stable = spread.luck.and_then(|luck| luck.agrees(value));
        Some(Self { value, interval: spread.interval()?, p: rounded(spread.chance_of_zero()), is_stable })
    }
}

/// Holm's correction: each p-value as it stands when all of them are tested together.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let (mut corrected, mut floor) = (p_values.to_vec(), 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        floor = floor.max(p_values[index] * (p_values.len() - rank) as f64).min(1.0);
        corrected[index] = rounded(floor);
    }
    corrected
}

/// See [`Estimate::is_rough`]; for a measure that is not known to lie between 0 and 1.
pub fn is_rough(games: u64, standard_error: f64) -> bool {
    games < ROUGH_GAMES || standard_error == 0.0
}

fn bessel(games: f64) -> f64 {
    if games > 1.0 { games / (games - 1.0) } else { 1.0 }
}

/// Drops the last digits, in which the mathematical libraries of platforms disagree. A tiny bound keeps three.
fn rounded(value: f64) -> f64 {
    let scale = [1e9, 1e12, 1e15].into_iter().find(|scale| value.abs() * scale >= 100.0).unwrap_or(1e18);
    (value * scale).round() / scale + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(range: Range, amounts: &[i64]) -> Sample {
        let mut sample = Sample::new(Scale::Amount, range);
        amounts.iter().for_each(|&amount| sample.add(Observation { amount, units: 1 }));
        sample
    }

    fn interval(range: Range, amounts: &[i64]) -> [f64; 2] {
        sample(range, amounts).estimate().unwrap().interval.unwrap()
    }

    fn difference(range: Range, first: &[i64], second: &[i64]) -> Difference {
        let mut pairs = Pairs::default();
        for (a, b) in first.iter().zip(second) {
            pairs.add(Observation { amount: *a, units: 1 }, Observation { amount: *b, units: 1 });
        }
        Difference::between(&sample(range, first), &sample(range, second), &pairs).unwrap()
    }

    #[track_caller]
    fn assert_near(found: impl IntoIterator<Item = f64>, expected: &[f64]) {
        for (found, expected) in found.into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
        }
    }

    #[test]
    fn shares_have_wilsons_interval_or_the_exact_one() {
        let interval = |hits, games| Estimate::share(hits, games).unwrap().interval.unwrap();
        assert_near(interval(81, 263), &[0.2553, 0.3662]);
        assert_near(interval(0, 20), &[0.0, 0.1611]);
        assert_eq!(interval(20, 20)[1], 1.0);
        assert_near(interval(2, 4), &[0.0676, 0.9324]);
        assert_near(interval(1, 100), &[0.0003, 0.0545]);
    }

    #[test]
    fn shares_take_the_exact_binomial_test() {
        let chance = |share, games, number| Spread::of_share(share, games).chance_of(number);
        assert_near(
            [chance(0.9, 10.0, 0.5), chance(1.0, 100.0, 0.99)],
            &[22.0 / 1024.0, 2.0 * 0.99_f64.powi(100)],
        );
        assert_eq!([chance(0.999, 1000.0, 1.0), chance(1.0, 1000.0, 1.0)], [0.0, 1.0]);
    }

    #[test]
    fn a_mean_of_many_even_games_has_students_interval() {
        let amounts = [1, 2, 3, 4, 5].repeat(8);
        assert_near(interval(Range::COUNT, &amounts), &[2.5420, 3.4580]);
        assert_near(sample(Range::COUNT, &amounts).deviation(), &[1.4322]);
        let Difference { value, interval: [low, high], .. } = difference(Range::COUNT, &[1; 40], &amounts);
        assert_near([value, low, high], &[2.0, 1.5420, 2.4580]);
    }

    #[test]
    fn no_events_give_poissons_bound() {
        for games in [2, 10, 50, 100_000] {
            let [low, high] = interval(Range::COUNT, &vec![0; games]);
            assert!(low == 0.0 && (3.68..5.1).contains(&(high * games as f64)), "{high}");
        }
        let [low, high] = interval(Range::ANY, &[0; 50]);
        assert!(low == -high && high > 0.07);
    }

    #[test]
    fn no_interval_leaves_its_range() {
        let turns = Range { least: 1.0, greatest: 300.0 };
        for amounts in [&[10, 250][..], &[1, 1], &[300, 300], &[1, 1, 1, 290]] {
            let [low, high] = interval(turns, amounts);
            assert!(1.0 <= low && low < high && high <= 300.0, "{low} to {high}");
        }
        let [low, high] = difference(Range::SHARE, &[0, 0, 1], &[1, 1, 1]).interval;
        assert!(-1.0 < low && low < 0.0 && high <= 1.0, "{low} to {high}");
    }

    #[test]
    fn constant_series_differ_only_once_there_are_games_enough() {
        let [few, many] = [2, 100].map(|games| difference(Range::COUNT, &vec![3; games], &vec![4; games]));
        assert!(few.p > ALPHA && few.interval[0] < 0.0, "{few:?}");
        assert!(many.p < 1e-6 && many.interval[0] < 1.0 && many.interval[1] > 1.0, "{many:?}");
        let [low, high] = difference(Range::COUNT, &[3, 9, 5], &[3, 9, 5]).interval;
        assert!(low < 0.0 && 0.0 < high);
    }

    #[test]
    fn holm_steps_down() {
        assert_near(holm(&[0.01, 0.04, 0.03, 0.005]), &[0.03, 0.06, 0.06, 0.02]);
    }
}
