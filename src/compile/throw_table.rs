//! A throw table with its exact odds.

use crate::apparatus::ClauseId;

/// A chance in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Odds {
    pub numerator: u128,
    pub denominator: u128,
}

impl Odds {
    pub(super) fn new(numerator: u128, denominator: u128) -> Self {
        let (mut a, mut b) = (denominator, numerator);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        Self { numerator: numerator / a, denominator: denominator / a }
    }

    pub fn as_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }
}

impl std::fmt::Display for Odds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.numerator, self.denominator)
    }
}

/// What a throw means for play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Throw {
    pub value: i32,
    pub again: bool,
}

/// One way for the lots or dice to fall.
#[derive(Clone, Debug)]
pub struct Fall {
    /// `3 white`, `total 7`.
    pub description: String,
    pub throw: Throw,
    pub called: Option<String>,
    pub odds: Odds,
}

impl Fall {
    /// `3-white`. Unlike its value, this is the same under every reading of the table.
    pub fn written(&self) -> String {
        self.description.replace(' ', "-")
    }
}

#[derive(Clone, Debug)]
pub struct ThrowTable {
    pub name: String,
    pub clause: ClauseId,
    pub falls: Vec<Fall>,
    /// The throws that can happen, least first, so that tables which differ only in which fall
    /// gives which value turn the same random numbers into the same throws.
    pub outcomes: Vec<(Throw, Odds)>,
    /// Where each outcome but the last ends, among the values of a `u64`.
    thresholds: Vec<u64>,
    /// For each first byte of such a value, the outcome of the least value that begins so.
    by_first_byte: Box<[usize; 256]>,
}

impl ThrowTable {
    /// `weights` are those of the falls, and their sum does not overflow.
    pub(super) fn new(name: String, clause: ClauseId, falls: Vec<Fall>, weights: &[u128]) -> Self {
        let total: u128 = weights.iter().sum();
        let mut merged = std::collections::BTreeMap::<Throw, u128>::new();
        for (fall, weight) in falls.iter().zip(weights).filter(|(_, weight)| **weight > 0) {
            *merged.entry(fall.throw).or_default() += weight;
        }
        let mut so_far = 0;
        let thresholds: Vec<u64> = (merged.values().take(merged.len() - 1))
            .map(|weight| {
                so_far += weight;
                (Odds::new(so_far, total).as_f64() * 2_f64.powi(64)) as u64
            })
            .collect();
        let outcomes = merged.into_iter().map(|(throw, weight)| (throw, Odds::new(weight, total))).collect();
        let least = |byte: usize| thresholds.partition_point(|threshold| *threshold <= (byte as u64) << 56);
        Self { name, clause, falls, outcomes, by_first_byte: std::array::from_fn(least).into(), thresholds }
    }

    /// The throw that a uniformly random number stands for.
    #[inline]
    pub fn sample(&self, random: u64) -> Throw {
        let mut index = self.by_first_byte[(random >> 56) as usize];
        while self.thresholds.get(index).is_some_and(|threshold| *threshold <= random) {
            index += 1;
        }
        self.outcomes[index].0
    }

    pub fn fall(&self, written: &str) -> Option<&Fall> {
        self.falls.iter().find(|fall| fall.odds.numerator > 0 && fall.written() == written)
    }

    /// The throw with this value, name or fall, as a person or a record gives it. Where one value
    /// comes both with and without another throw, `4+` is the former.
    pub fn find(&self, written: &str) -> Option<Throw> {
        let plain = written.trim_end_matches('+');
        let named = |fall: &&Fall| {
            fall.called.as_deref().is_some_and(|name| name.to_lowercase() == plain.to_lowercase())
        };
        if let Some(fall) = self.falls.iter().find(named).or_else(|| self.fall(written)) {
            return Some(fall.throw);
        }
        let value: i32 = plain.parse().ok()?;
        let mut throws = self.outcomes.iter().map(|(throw, _)| *throw).filter(|throw| throw.value == value);
        if plain.len() < written.len() { throws.next_back() } else { throws.next() }
    }

    /// What [`ThrowTable::find`] reads back as this throw.
    pub fn write(&self, throw: Throw) -> String {
        let plain = throw.value.to_string();
        if self.find(&plain) == Some(throw) { plain } else { plain + "+" }
    }

    /// The name that the source gives to a throw.
    pub fn called(&self, throw: Throw) -> Option<&str> {
        self.falls.iter().filter(|fall| fall.throw == throw).find_map(|fall| fall.called.as_deref())
    }
}
