//! Numbers and sentences as text reports write them.

use itertools::Itertools;

use crate::study::statistics::{Estimate, Scale};

/// Said once in each report that compares readings.
pub const CAVEAT: &str = "This is evidence about how a reading plays, not about what the author meant.";

/// Follows the names of the measures whose estimates are [rough](Estimate::is_rough).
const ROUGH: &str = "The games were too few or too much alike to show how extreme one can be. If a rare game \
                     lies far beyond those seen, these intervals miss more often than one time in twenty.";

/// The warning that these measures need, if there are any.
pub fn rough_warning(mut names: impl Iterator<Item = impl std::fmt::Display>) -> Option<String> {
    let names = names.join(", ");
    (!names.is_empty()).then(|| format!("Rough intervals: {names}. {ROUGH}"))
}

/// How common a kind of game may be, if none of so many was of that kind.
pub fn bound_for_none(games: u64) -> String {
    let bound = |it: Estimate| Some(Precision::of(&it).number(it.interval?[1]));
    Estimate::share(0, games).and_then(bound).unwrap_or_default()
}

/// Writes the numbers of one estimate, all to the precision that it deserves. The finer is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precision {
    scale: Scale,
    decimals: usize,
}

impl Precision {
    pub fn of(estimate: &Estimate) -> Self {
        let size = estimate.value.abs();
        let decimals = match estimate.scale {
            // A share that is not none or all must not look so.
            Scale::Share => (1..6)
                .find(|decimals| {
                    let gap = size.min(1.0 - size);
                    gap == 0.0 || gap * 10_f64.powi(*decimals + 2) >= 0.5
                })
                .unwrap_or(6) as usize,
            Scale::Amount => {
                let reach = estimate.interval.map_or(0.0, |[low, high]| high - low);
                let decimals =
                    |size: f64, bounds: &[f64]| bounds.iter().filter(|it| size > 0.0 && size < **it).count();
                1 + decimals(size, &[10.0, 1.0, 0.1]).max(decimals(reach, &[0.2, 0.02, 0.002]))
            }
        };
        let precision = Self { scale: estimate.scale, decimals };
        estimate.interval.map_or(precision, |interval| precision.for_interval(interval))
    }

    /// Fine enough that a bound does not look like a certainty.
    pub fn for_interval(self, [low, high]: [f64; 2]) -> Self {
        let width = (high - low) * if self.scale == Scale::Share { 100.0 } else { 1.0 };
        let shows = |decimals: &usize| width == 0.0 || width * 10_f64.powi(*decimals as i32) >= 1.0;
        Self { decimals: (self.decimals..15).find(shows).unwrap_or(15), ..self }
    }

    /// `48.2%`, `231.5`
    pub fn number(self, value: f64) -> String {
        let Self { scale, decimals } = self;
        match scale {
            Scale::Share => format!("{:.decimals$}%", value * 100.0),
            Scale::Amount => format!("{value:.decimals$}"),
        }
    }

    /// `46.0% to 50.4%`
    pub fn range(self, [low, high]: [f64; 2]) -> String {
        format!("{} to {}", self.number(low), self.number(high))
    }

    pub fn interval(self, estimate: &Estimate) -> Option<String> {
        if estimate.is_exact {
            Some("exact".to_owned())
        } else {
            estimate.interval.map(|it| self.for_interval(it).range(it))
        }
    }

    /// `46.0–50.4%`, where room is short.
    pub fn short_range(self, interval @ [low, high]: [f64; 2]) -> String {
        if low < 0.0 {
            return self.range(interval);
        }
        format!("{}–{}", self.number(low).trim_end_matches('%'), self.number(high))
    }

    /// `+1.2%`
    pub fn signed(self, value: f64) -> String {
        let size = self.number(value.abs());
        match value {
            _ if size == self.number(0.0) => size,
            ..0.0 => format!("-{size}"),
            _ => format!("+{size}"),
        }
    }
}

/// `48.2%`
pub fn value(estimate: &Estimate) -> String {
    Precision::of(estimate).number(estimate.value)
}

/// `46.0% to 50.4%`, or `exact`; empty where there were too few games to tell.
pub fn interval(estimate: &Estimate) -> String {
    Precision::of(estimate).interval(estimate).unwrap_or_default()
}

/// `48.2% (46.0% to 50.4%)`, or the value alone if it is exact or has no interval.
pub fn with_interval(estimate: &Estimate) -> String {
    match estimate.interval.filter(|_| !estimate.is_exact) {
        Some(_) => format!("{} ({})", value(estimate), interval(estimate)),
        None => value(estimate),
    }
}

/// The value and the ends of the interval, unrounded, for CSV. What is unknown is left empty.
pub fn raw(estimate: Option<Estimate>) -> [String; 3] {
    let interval = estimate.and_then(|it| it.interval);
    let numbers = [estimate.map(|it| it.value), interval.map(|it| it[0]), interval.map(|it| it[1])];
    numbers.map(|number| number.map(|it| it.to_string()).unwrap_or_default())
}
