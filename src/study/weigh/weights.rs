//! What is counted against an interpretation, and how much each thing counts.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::front::Cost;
use super::ledger::Charge;
use crate::apparatus::{Apparatus, ChoiceError, Rules};
use crate::diagnostic::{Code, did_you_mean};
use crate::syntax::Basis;

/// Weights are kept in whole parts of this, so that ties are exact.
const ONE: u64 = 1000;
const HEAVIEST: f64 = 1e6;
const KINDS: [&str; 3] = ["against", "conjecture", "supplied"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Counts {
    /// Each once, however many lines go against it.
    pub passages: usize,
    pub conjectures: usize,
    pub supplied: usize,
    /// Only if the user has given weights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weighted: Option<f64>,
    #[serde(skip)]
    pub(super) cost: Cost,
}

impl Counts {
    /// Whether it is worse on no count, and better on one.
    pub fn beats(&self, other: &Self) -> bool {
        self.cost != other.cost && self.cost.iter().zip(other.cost).all(|(own, other)| *own <= other)
    }

    pub fn ties_with(&self, other: &Self) -> bool {
        self.cost == other.cost
    }
}

/// The user's own, by kind or by passage. With none, the three counts are never added up.
#[derive(Clone, Default)]
pub struct Weights(BTreeMap<String, u64>);

impl Weights {
    pub fn new(apparatus: &Apparatus, given: &[(String, f64)]) -> Result<Self, ChoiceError> {
        let passages = apparatus.corpora.iter().flat_map(|source| {
            source.corpus.passages().iter().map(|passage| format!("{}.{}", source.name.text, passage.id))
        });
        let passages: Vec<_> = passages.collect();
        let weight = |(name, weight): &(String, f64)| {
            if !KINDS.contains(&name.as_str()) && !passages.contains(name) {
                let known: Vec<_> = KINDS.into_iter().chain(passages.iter().map(String::as_str)).collect();
                let near = did_you_mean(name, known).map(|it| it + " ").unwrap_or_default();
                let help = format!(
                    "{near}A weight is for `{}`, or for one passage as a `cite` names it.",
                    KINDS.join("`, `")
                );
                let message = format!("there is nothing called `{name}` to weigh");
                return Err(ChoiceError { code: Code::UnknownName, message, help });
            }
            let parts = weight * ONE as f64;
            if !(0.0..=HEAVIEST).contains(weight) || (parts - parts.round()).abs() > 1e-6 {
                let help =
                    "A weight is a number from 0 to 1,000,000, with at most three decimals.".to_owned();
                let message = format!("`{name}` cannot weigh {weight}");
                return Err(ChoiceError { code: Code::BadParam, message, help });
            }
            Ok((name.clone(), parts.round() as u64))
        };
        given.iter().map(weight).collect::<Result<_, _>>().map(Self)
    }

    /// The three kinds, and any passages. Empty if none was given.
    pub fn listed(&self) -> Vec<(String, f64)> {
        let kinds = KINDS.into_iter().filter(|_| !self.0.is_empty());
        let passages = self.0.keys().map(String::as_str).filter(|name| !KINDS.contains(name));
        kinds.chain(passages).map(|name| (name.to_owned(), self.of(name) as f64 / ONE as f64)).collect()
    }

    fn of(&self, name: &str) -> u64 {
        self.0.get(name).copied().unwrap_or(ONE)
    }

    pub(super) fn cost(&self, charge: &Charge) -> Cost {
        let [against, conjecture, supplied] = KINDS.map(|kind| self.of(kind));
        match charge {
            Charge::Passage(key) => [self.0.get(key).copied().unwrap_or(against), 0, 0],
            Charge::Conjecture(_) => [0, conjecture, 0],
            Charge::Supplied(_) => [0, 0, supplied],
        }
    }

    /// Counted from the rules themselves, with no help from the search.
    pub fn counts(&self, rules: &Rules) -> Counts {
        let passages: BTreeSet<_> = rules.against().map(Charge::of_against).collect();
        let [conjectures, supplied] =
            [Basis::Conjecture, Basis::Supplied].map(|basis| rules.resting_on(basis).len());
        let cost = [
            passages.iter().map(|passage| self.cost(passage)[0]).sum(),
            conjectures as u64 * self.of(KINDS[1]),
            supplied as u64 * self.of(KINDS[2]),
        ];
        let weighted = (!self.0.is_empty()).then(|| cost.iter().sum::<u64>() as f64 / ONE as f64);
        Counts { passages: passages.len(), conjectures, supplied, weighted, cost }
    }
}
