//! Numbers and sentences as text reports write them.

use std::io::{self, Write};

use super::grounds::after;
use crate::study::statistics::{Estimate, Scale};

/// Said once in each report that compares readings.
pub const CAVEAT: &str = "This is evidence about how a reading plays, not about what the author meant.";

/// `12,000`
pub fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 game`, `12,000 games`
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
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
        Self { scale: estimate.scale, decimals }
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

/// `46.0% to 50.4%`; empty where there were too few games to tell.
pub fn interval(estimate: &Estimate) -> String {
    estimate.interval.map(|interval| Precision::of(estimate).range(interval)).unwrap_or_default()
}

/// Writes a paragraph after `lead`, and indents its further lines to match.
pub fn write_wrapped(out: &mut dyn Write, lead: &str, text: &str) -> io::Result<()> {
    out.write_all(after(lead, text).as_bytes())
}

/// The value and the ends of the interval, unrounded, for CSV. What is unknown is left empty.
pub fn raw(estimate: Option<Estimate>) -> [String; 3] {
    let interval = estimate.and_then(|it| it.interval);
    let numbers = [estimate.map(|it| it.value), interval.map(|it| it[0]), interval.map(|it| it[1])];
    numbers.map(|number| number.map(|it| it.to_string()).unwrap_or_default())
}
