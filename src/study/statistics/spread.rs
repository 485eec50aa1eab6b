//! How far from the truth a mean may lie. Intervals and tests both come from [`Spread::tail`], so they agree.
//!
//! Student's t is used where there are games enough for the skew of the sample. Elsewhere it fails, above all
//! for rare events, and the sample is given one more game, as extreme as is plausible, and weighted at random
//! (Gaffke's bound). For a yes or no that is the exact binomial test.

use statrs::distribution::{Beta, ContinuousCDF, Normal, StudentsT};

use super::{ALPHA, Luck, Z, rounded};

/// Student's t needs so many games, and so many more for each unit of the squared skew.
const FEW_GAMES: u64 = 30;
const GAMES_FOR_SKEW: f64 = 100.0;
/// The further game lies at least so many standard deviations out.
const LEAST_DEVIATIONS: f64 = 3.0;
/// With more degrees of freedom than this, a curve cannot be told from the normal one.
const AS_GOOD_AS_NORMAL: f64 = 5_000.0;

/// The values that a measure can take. An end that is not known is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub least: f64,
    pub greatest: f64,
}

impl Range {
    pub const ANY: Self = Self { least: f64::NEG_INFINITY, greatest: f64::INFINITY };
    pub const COUNT: Self = Self { least: 0.0, ..Self::ANY };
    pub const SHARE: Self = Self { least: 0.0, greatest: 1.0 };

    /// The least range that holds both.
    pub fn or(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub value: f64,
    pub standard_error: f64,
    pub skew: f64,
    pub games: f64,
    pub range: Range,
    /// However alike the games were, another may differ from their mean by this much.
    pub unseen: f64,
    pub is_yes_or_no: bool,
    /// If learnt players played. It can only widen an interval.
    pub luck: Option<Luck>,
}

impl Spread {
    /// Of games that were each a yes or a no.
    pub fn of_share(share: f64, games: f64) -> Self {
        let variance = share * (1.0 - share);
        Self {
            value: share,
            standard_error: (variance / (games - 1.0).max(1.0)).sqrt(),
            skew: if variance > 0.0 { (1.0 - 2.0 * share) / variance.sqrt() } else { 0.0 },
            games,
            range: Range::SHARE,
            unseen: 1.0,
            is_yes_or_no: true,
            luck: None,
        }
    }

    /// Of an amount that changes by no less than `step`. A game may fall to the least that is possible, or rise as far.
    pub fn of_amount(
        value: f64,
        standard_error: f64,
        skew: f64,
        games: f64,
        range: Range,
        step: f64,
    ) -> Self {
        let unseen = (value - range.least.max(0.0)).abs().max(step);
        Self { value, standard_error, skew, games, range, unseen, is_yes_or_no: false, luck: None }
    }

    /// What it would be if so many games had given the same figures.
    pub fn with_games(self, games: f64) -> Self {
        let standard_error = self.deviation() / (games - 1.0).sqrt();
        let luck = self.luck.map(|luck| luck.with_more_games(self.standard_error, standard_error));
        Self { standard_error, games, luck, ..self }
    }

    fn deviation(&self) -> f64 {
        self.standard_error * (self.games - 1.0).sqrt()
    }

    /// How far from the mean an extreme game is seen to lie, above (1) or below (-1).
    pub(super) fn extreme(&self, side: f64) -> f64 {
        let half_skew = side * self.skew / 2.0;
        self.deviation() * (half_skew + (half_skew.powi(2) + LEAST_DEVIATIONS.powi(2)).sqrt())
    }

    /// Whether Student's t can be trusted.
    pub fn is_regular(&self) -> bool {
        let needed = FEW_GAMES as f64 + GAMES_FOR_SKEW * self.skew.powi(2);
        !self.is_yes_or_no && self.standard_error > 0.0 && self.games >= needed
    }

    /// How far the range goes on that side.
    fn room(&self, side: f64) -> f64 {
        (if side > 0.0 { self.range.greatest - self.value } else { self.value - self.range.least }).max(0.0)
    }

    /// The fewer the games, the less they show of the extremes. The last factor also keeps the bound for no events
    /// above that of Poisson's law.
    fn reach(&self, side: f64) -> f64 {
        self.unseen.max(self.extreme(side)) * (1.0 + 4.0 / self.games)
    }

    fn student(&self) -> Option<StudentsT> {
        StudentsT::new(0.0, 1.0, self.games - 1.0).ok().filter(|_| self.games <= AS_GOOD_AS_NORMAL)
    }

    /// The one-sided chance of this sample, if the true mean were `gap` away on that side.
    fn tail(&self, side: f64, gap: f64) -> f64 {
        let (room, reach) = (self.room(side), self.reach(side));
        if gap >= room {
            return 0.0;
        }
        if self.games < 2.0 && !self.is_yes_or_no {
            return 0.5;
        }
        let by_student = || {
            let errors = gap / self.standard_error;
            self.student().map_or_else(|| Normal::standard().sf(errors), |curve| curve.sf(errors))
        };
        match self.is_regular() {
            true => by_student(),
            // Where the further game is only a guess, a few games that happen to lie close must not mislead.
            false if reach < room && self.standard_error > 0.0 => {
                self.tail_with_one_more(side, reach, gap).max(by_student())
            }
            false => self.tail_with_one_more(side, reach.min(room), gap),
        }
    }

    /// The games and one more at `reach` are replaced by two values with the same three moments. A mean of
    /// those, with random weights, follows a beta distribution.
    fn tail_with_one_more(&self, side: f64, reach: f64, gap: f64) -> f64 {
        let (games, all, deviation) = (self.games, self.games + 1.0, self.deviation());
        let (mean, squares) = (reach / all, games * deviation.powi(2));
        let variance = (squares + games * mean.powi(2) + (reach - mean).powi(2)) / all;
        let cubes = squares * (side * self.skew * deviation - 3.0 * mean) - games * mean.powi(3);
        let lean = (cubes + (reach - mean).powi(3)) / all / variance / 2.0;
        let half_span = (lean.powi(2) + variance).sqrt();
        let below = if lean > 0.0 { variance / (half_span + lean) } else { half_span - lean };
        let [weight, place] = [below, below + gap - mean].map(|it| it / (2.0 * half_span));
        match Beta::new(weight * all, (1.0 - weight) * all) {
            _ if weight.min(1.0 - weight) * all > AS_GOOD_AS_NORMAL => {
                Normal::standard().sf((gap - mean) / (variance / (all + 1.0)).sqrt())
            }
            Ok(curve) if place.is_finite() => curve.sf(place.clamp(0.0, 1.0)),
            _ => 0.5,
        }
    }

    /// The two-sided chance of so wide a gap, if the true difference were none.
    pub(super) fn chance_of_zero(&self) -> f64 {
        let (side, gap) = (-self.value.signum(), self.value.abs());
        if gap == 0.0 { 1.0 } else { (2.0 * self.tail(side, gap)).max(self.chance_by_luck(gap)).min(1.0) }
    }

    fn chance_by_luck(&self, gap: f64) -> f64 {
        self.luck.map_or(0.0, |luck| luck.chance(gap))
    }

    /// The two-sided chance of each gap on that side. Many claims are tested together, which asks for chances
    /// far below 5%. A guess at the further game cannot bear those, so past the interval they fall only as a
    /// power of the gap, much as they do for a waiting time.
    fn chances(&self, side: f64) -> impl Fn(f64) -> f64 {
        let is_guess = !self.is_regular() && self.reach(side) < self.room(side);
        let half_width = if is_guess { (self.end(side) - self.value).abs() } else { 0.0 };
        let among_games = move |gap| match gap {
            0.0 => 1.0,
            _ if is_guess && half_width < gap && gap < self.room(side) => (2.0 * self.tail(side, gap))
                .max(ALPHA * (half_width / gap).powf(1.0 + 0.75 * self.games.ln())),
            _ => (2.0 * self.tail(side, gap)).min(1.0),
        };
        // What lies beyond the range is as impossible for one learner as for another.
        move |gap| match gap < self.room(side) {
            true => among_games(gap).max(self.chance_by_luck(gap)),
            false => among_games(gap),
        }
    }

    /// The two-sided chance of so wide a gap, if `number` were the true mean.
    pub fn chance_of(&self, number: f64) -> f64 {
        self.chances((number - self.value).signum())((number - self.value).abs())
    }

    /// The same for two means of the same games: the level at which their intervals just touch. That is safe
    /// however they are related.
    pub fn chance_of_meeting(&self, other: &Self) -> f64 {
        let (side, gap) = ((other.value - self.value).signum(), (other.value - self.value).abs());
        let (own, others) = (self.chances(side), other.chances(-side));
        let [before, after] = last_where(gap, |part| own(part) > others(gap - part));
        own(before).min(others(gap - after))
    }

    /// One end of the 95% interval.
    fn end(&self, side: f64) -> f64 {
        let quantile = self.student().map_or(Z, |curve| curve.inverse_cdf(1.0 - ALPHA / 2.0));
        let mut gap = quantile * self.standard_error;
        if !self.is_regular() {
            let furthest = (2.0 * self.reach(side)).max(gap).min(self.room(side));
            gap = last_where(furthest, |gap| self.tail(side, gap) > ALPHA / 2.0)[1];
        }
        rounded(self.value + side * gap).clamp(self.range.least, self.range.greatest) + 0.0
    }

    /// At 95%. An amount measured in a single game has none.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let [low, high] = match self.is_yes_or_no {
            true => [-1.0, 1.0].map(|side| self.end_for_share(side)),
            false => (self.games > 1.0).then(|| [-1.0, 1.0].map(|side| self.end(side)))?,
        };
        let Some(luck) = self.luck else { return Some([low, high]) };
        let [lower, higher] = [-1.0, 1.0].map(|side| {
            rounded(self.value + side * luck.half_width()).clamp(self.range.least, self.range.greatest)
        });
        Some([low.min(lower), high.max(higher)]).filter(|ends| ends.iter().all(|end| end.is_finite()))
    }

    /// Wilson's, but the exact one where his covers too seldom: in few games, and close to none or all.
    fn end_for_share(&self, side: f64) -> f64 {
        let (games, hits) = (self.games, (self.value * self.games).round());
        let least_games = if self.standard_error == 0.0 { 10.0 } else { FEW_GAMES as f64 };
        if games < least_games || (self.room(side) * games).round() <= 5.0 {
            return self.end(side);
        }
        let half_width = Z * (hits * (games - hits) / games + Z * Z / 4.0).sqrt();
        rounded((hits + Z * Z / 2.0 + side * half_width) / (games + Z * Z))
    }
}

/// Two close numbers up to `most`, between which something stops being true.
fn last_where(most: f64, holds: impl Fn(f64) -> bool) -> [f64; 2] {
    (0..48).fold([0.0, most], |[low, high], _| {
        let middle = (low + high) / 2.0;
        if holds(middle) { [middle, high] } else { [low, middle] }
    })
}
