//! Estimates, intervals and tests. `docs/methods.md` states them for the user.
//!
//! Every measure is a ratio of two sums over games. The sums are whole numbers, so the order in
//! which threads add them changes nothing.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The chance of error that intervals and tests accept.
pub const ALPHA: f64 = 0.05;
/// The normal quantile that goes with it.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// A share of games, between 0 and 1.
    Share,
    Amount,
}

/// What one game adds to a measure: an `amount` for so many `units`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Observation {
    pub amount: i64,
    pub units: i64,
}

/// Sums of products of two series of observations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Products([i128; 4]);

impl Products {
    #[inline]
    pub fn add(&mut self, a: Observation, b: Observation) {
        let pairs = [(a.amount, b.amount), (a.amount, b.units), (a.units, b.amount), (a.units, b.units)];
        self.merge(&Self(pairs.map(|(a, b)| i128::from(a) * i128::from(b))));
    }

    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum = sum.saturating_add(more));
    }

    /// The covariance of the two ratios, by the delta method.
    fn covariance(&self, a: &Sample, b: &Sample) -> f64 {
        let [amounts, amount_units, units_amount, units] = self.0.map(|sum| sum as f64);
        let (ratio_a, ratio_b) = (a.ratio(), b.ratio());
        let residual = amounts - ratio_b * amount_units - ratio_a * units_amount + ratio_a * ratio_b * units;
        // What is left of a constant series is only rounding.
        if residual.abs() <= amounts.abs() * 1e-14 {
            0.0
        } else {
            residual / (a.units as f64 * b.units as f64)
        }
    }
}

/// One measure, summed over games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    pub scale: Scale,
    /// The games that had something to measure.
    games: u64,
    amount: i128,
    units: i128,
    products: Products,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub scale: Scale,
    #[serde(rename = "mean")]
    pub value: f64,
    /// At 95%. An amount measured in a single game has none.
    pub interval: Option<[f64; 2]>,
    pub standard_error: f64,
    /// The games that had something to measure.
    pub games: u64,
}

impl Sample {
    pub fn new(scale: Scale) -> Self {
        Self { scale, games: 0, amount: 0, units: 0, products: Products::default() }
    }

    #[inline]
    pub fn add(&mut self, observation: Observation) {
        self.games += u64::from(observation != Observation::default());
        self.amount += i128::from(observation.amount);
        self.units += i128::from(observation.units);
        self.products.add(observation, observation);
    }

    pub fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.amount += other.amount;
        self.units += other.units;
        self.products.merge(&other.products);
    }

    /// The sum of the amounts: for a share, how many games.
    pub fn total(&self) -> u64 {
        u64::try_from(self.amount).unwrap_or_default()
    }

    fn ratio(&self) -> f64 {
        self.amount as f64 / self.units as f64
    }

    fn variance(&self) -> f64 {
        self.products.covariance(self, self).max(0.0) * bessel(self.games)
    }

    /// None if there was nothing to measure, such as the length of games that never finish.
    pub fn estimate(&self) -> Option<Estimate> {
        if self.units == 0 {
            return None;
        }
        let (value, standard_error) = (self.ratio(), self.variance().sqrt());
        let interval = match self.scale {
            Scale::Share => Some(wilson(self.total(), self.games)),
            Scale::Amount => (self.games > 1).then(|| around(value, standard_error, self.games)),
        };
        Some(Estimate { scale: self.scale, value, interval, standard_error, games: self.games })
    }

    /// The standard deviation among games, of a measure that has one unit for each game.
    pub fn deviation(&self) -> Option<f64> {
        (self.games > 0).then(|| (self.variance() * self.games as f64).sqrt())
    }
}

impl Estimate {
    pub fn share(hits: u64, games: u64) -> Option<Self> {
        let [amount, units] = [hits, games].map(i128::from);
        let products = Products([amount, amount, amount, units]);
        Sample { scale: Scale::Share, games, amount, units, products }.estimate()
    }
}

/// How much more the second of two samples measures than the first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub value: f64,
    /// At 95%, for this difference taken alone.
    pub interval: [f64; 2],
    /// Two-sided and uncorrected.
    pub p: f64,
}

impl Difference {
    /// `joint` holds the products of the two series game by game, or zeros if they are unrelated.
    pub fn between(first: &Sample, second: &Sample, joint: &Products) -> Option<Self> {
        let games = first.games.min(second.games);
        if first.units == 0 || second.units == 0 || games < 2 {
            return None;
        }
        let covariance =
            joint.covariance(first, second) * (bessel(first.games) * bessel(second.games)).sqrt();
        let mut variance = (first.variance() + second.variance() - 2.0 * covariance).max(0.0);
        if first.scale == Scale::Share {
            // Half a game's disagreement each way, so that rare events do not look certain.
            variance += 1.0 / (first.games as f64 * second.games as f64);
        }
        let (value, error) = (second.ratio() - first.ratio(), variance.sqrt());
        let p = if value == 0.0 { 1.0 } else { 2.0 * Curve::for_games(games).tail(value.abs() / error) };
        Some(Self { value, interval: around(value, error, games), p: rounded(p) })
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

/// Wilson's 95% interval for a share of one or more games.
pub fn wilson(hits: u64, games: u64) -> [f64; 2] {
    let (hits, games) = (hits as f64, games as f64);
    let half_width = Z * (hits * (games - hits) / games + Z * Z / 4.0).sqrt();
    [-half_width, half_width].map(|offset| rounded((hits + Z * Z / 2.0 + offset) / (games + Z * Z)))
}

fn bessel(games: u64) -> f64 {
    games as f64 / (games.max(2) - 1) as f64
}

fn around(value: f64, standard_error: f64, games: u64) -> [f64; 2] {
    let half_width = Curve::for_games(games).critical_value() * standard_error;
    [value - half_width, value + half_width].map(rounded)
}

/// Drops the last digits, in which the mathematical libraries of platforms disagree.
fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}

/// Student's t, or the normal curve where the two cannot be told apart.
struct Curve(Option<StudentsT>);

impl Curve {
    fn for_games(games: u64) -> Self {
        Self(StudentsT::new(0.0, 1.0, games as f64 - 1.0).ok().filter(|_| games <= 5_000))
    }

    fn critical_value(&self) -> f64 {
        self.0.map_or(Z, |curve| curve.inverse_cdf(1.0 - ALPHA / 2.0))
    }

    fn tail(&self, beyond: f64) -> f64 {
        self.0.map_or_else(|| Normal::standard().sf(beyond), |curve| curve.sf(beyond))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(amounts: &[i64]) -> Sample {
        let mut sample = Sample::new(Scale::Amount);
        amounts.iter().for_each(|&amount| sample.add(Observation { amount, units: 1 }));
        sample
    }

    fn assert_near(found: impl IntoIterator<Item = f64>, expected: &[f64]) {
        for (found, expected) in found.into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
        }
    }

    #[test]
    fn wilson_matches_the_textbook() {
        assert_near(wilson(81, 263), &[0.2553, 0.3662]);
        assert_near(wilson(0, 20), &[0.0, 0.1611]);
        assert_eq!(wilson(20, 20)[1], 1.0);
    }

    #[test]
    fn a_mean_has_students_interval() {
        let sample = sample(&[1, 2, 3, 4, 5]);
        assert_near(sample.estimate().unwrap().interval.unwrap(), &[1.0368, 4.9632]);
        assert_near(sample.deviation(), &[1.5811]);
    }

    /// Student's own data on sleep, in tenths of an hour.
    #[test]
    fn a_difference_is_the_paired_t_test() {
        let first = [7, -16, -2, -12, -1, 34, 37, 8, 0, 20];
        let second = [19, 8, 11, 1, -1, 44, 55, 16, 46, 34];
        let mut joint = Products::default();
        for (a, b) in first.into_iter().zip(second) {
            joint.add(Observation { amount: a, units: 1 }, Observation { amount: b, units: 1 });
        }
        let Difference { value, interval: [low, high], p } =
            Difference::between(&sample(&first), &sample(&second), &joint).unwrap();
        assert_near([value, low, high, p], &[15.8, 7.0011, 24.5989, 0.00283]);
    }

    #[test]
    fn constant_series_differ_for_certain() {
        let difference = Difference::between(&sample(&[3, 3]), &sample(&[4, 4]), &Products([24, 6, 8, 2]));
        assert_eq!(difference, Some(Difference { value: 1.0, interval: [1.0, 1.0], p: 0.0 }));
    }

    #[test]
    fn holm_steps_down() {
        assert_near(holm(&[0.01, 0.04, 0.03, 0.005]), &[0.03, 0.06, 0.06, 0.02]);
    }
}
