//! The luck of learning: players who were learnt apart play differently, however many games each is given.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{ALPHA, Observation};
use crate::agents::skilled::LEARNERS;

/// What each learnt player's games alone give. None for one who had nothing to measure.
pub type Means = [Option<f64>; LEARNERS];

/// The sums of one measure, apart for each learnt player. None unless such players played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByLearner(Option<[Observation; LEARNERS]>);

impl ByLearner {
    #[inline]
    pub fn add(&mut self, learner: Option<usize>, Observation { amount, units }: Observation) {
        if let Some(learner) = learner {
            let sum = &mut self.0.get_or_insert_default()[learner];
            (sum.amount, sum.units) = (sum.amount.saturating_add(amount), sum.units.saturating_add(units));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().flatten().enumerate().for_each(|(learner, sum)| self.add(Some(learner), *sum));
    }

    /// Takes each learner's games as one observation.
    pub fn luck(&self) -> Option<Luck> {
        let sums = self.0?.map(|it| (it.amount as f64, it.units as f64));
        let means = sums.map(|(amount, units)| (units != 0.0).then(|| amount / units));
        let (amount, units) = sums.iter().fold((0.0, 0.0), |all, it| (all.0 + it.0, all.1 + it.1));
        let squares: f64 = sums.iter().map(|it| ((it.0 - it.1 * amount / units) / units).powi(2)).sum();
        Some(match means.iter().flatten().count() as f64 {
            ..2.0 => Luck { means, error: f64::INFINITY, freedom: 1.0 },
            count => Luck { means, error: (squares * count / (count - 1.0)).sqrt(), freedom: count - 1.0 },
        })
    }
}

/// How far a figure may lie from that of all the players who might have been learnt, by Student's t.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Luck {
    pub means: Means,
    /// Infinite if only one learner had anything to measure.
    pub error: f64,
    freedom: f64,
}

impl Luck {
    /// Of the second figure less the first, by Welch's rule. One that no learner played stands for itself.
    pub fn of_difference(first: (f64, Option<Self>), second: (f64, Option<Self>)) -> Option<Self> {
        first.1.or(second.1)?;
        let [a, b] = [first, second].map(|(value, luck)| {
            luck.unwrap_or(Self { means: [Some(value); LEARNERS], error: 0.0, freedom: 1.0 })
        });
        let variance = a.error.powi(2) + b.error.powi(2);
        let freedom = variance.powi(2) / (a.error.powi(4) / a.freedom + b.error.powi(4) / b.freedom);
        let means = std::array::from_fn(|learner| Some(b.means[learner]? - a.means[learner]?));
        Some(Self { means, error: variance.sqrt(), freedom: if freedom.is_finite() { freedom } else { 1.0 } })
    }

    /// Whether every learner that has a figure puts it on the same side of zero as `value` is. None unless two have.
    pub fn agrees(&self, value: f64) -> Option<bool> {
        let mut means = self.means.iter().flatten();
        (means.clone().count() > 1).then(|| means.all(|it| it.partial_cmp(&0.0) == value.partial_cmp(&0.0)))
    }

    /// What is left if the error of the games themselves falls from `before` to `after`.
    pub(super) fn with_more_games(self, before: f64, after: f64) -> Self {
        Self { error: ((self.error.powi(2) - before.powi(2)).max(0.0) + after.powi(2)).sqrt(), ..self }
    }

    fn curve(&self) -> Option<StudentsT> {
        StudentsT::new(0.0, 1.0, self.freedom).ok()
    }

    /// The two-sided chance of so wide a gap.
    pub(super) fn chance(&self, gap: f64) -> f64 {
        match self.curve() {
            Some(curve) if gap > 0.0 => 2.0 * curve.sf(gap / self.error),
            _ => 1.0,
        }
    }

    /// Of the 95% interval.
    pub(super) fn half_width(&self) -> f64 {
        self.curve().map_or(f64::INFINITY, |curve| curve.inverse_cdf(1.0 - ALPHA / 2.0) * self.error)
    }
}

/// Games that were each a yes or a no.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub hits: u64,
    pub games: u64,
    pub(super) by_learner: ByLearner,
}

impl Count {
    pub fn new(hits: u64, games: u64) -> Self {
        Self { hits, games, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, learner: Option<usize>, is_hit: bool) {
        self.add_many(learner, is_hit.into(), 1);
    }

    #[inline]
    pub fn add_many(&mut self, learner: Option<usize>, hits: u64, games: u64) {
        (self.hits, self.games) = (self.hits + hits, self.games + games);
        self.by_learner.add(learner, Observation { amount: hits as i64, units: games as i64 });
    }

    pub fn merge(&mut self, other: &Self) {
        (self.hits, self.games) = (self.hits + other.hits, self.games + other.games);
        self.by_learner.merge(&other.by_learner);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::Chance;
    use crate::agents::skilled::learner_in;

    /// Each learner wins a share of his own, drawn evenly from 35% to 65%.
    fn games(chance: &mut Chance, is_told_of_learners: bool) -> Count {
        let (shares, mut count) = ([(); LEARNERS].map(|()| 0.35 + 0.3 * chance.fraction()), Count::default());
        for learner in (1..=1_000).map(learner_in) {
            count.add(is_told_of_learners.then_some(learner), chance.fraction() < shares[learner]);
        }
        count
    }

    #[test]
    fn intervals_cover_the_luck_of_learning() {
        let misses = |is_told_of_learners| {
            let chance = &mut Chance::new(1, 1, 1);
            let intervals =
                (0..400).map(|_| games(chance, is_told_of_learners).share().unwrap().interval.unwrap());
            intervals.filter(|[low, high]| !(low..=high).contains(&&0.5)).count()
        };
        assert!(misses(true) <= 28 && misses(false) > 140, "{} and {} of 400", misses(true), misses(false));
    }

    #[test]
    fn one_learner_shows_nothing_of_the_others() {
        let mut count = Count::default();
        count.add_many(Some(0), 50, 100);
        assert_eq!(count.share().unwrap().interval, Some([0.0, 1.0]));
    }
}
