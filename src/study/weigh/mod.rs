//! Which whole interpretations the text bears best.

mod dilemmas;
mod elimination;
mod front;
mod ledger;
mod trial;
mod weights;

pub use dilemmas::Dilemmas;
pub use elimination::TooTangled;
pub use trial::{ClaimVerdict, Trial};
pub use weights::{Counts, Weights};

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::apparatus::{Apparatus, Choices, ReadingId};
use front::{Front, Tie};
use ledger::Ledger;

/// No more interpretations than this are described, of however many that none beats.
const MOST_DESCRIBED: usize = 1000;

/// All the combinations that come to the same counts, and the one that stands for them.
pub struct Interpretation {
    pub choices: Choices,
    pub counts: Counts,
    pub combinations: f64,
    /// The other readings that some of them have.
    pub open: Vec<ReadingId>,
    tie: Tie,
}

pub struct Weighing {
    /// How many combinations are allowed.
    pub combinations: f64,
    /// Those that none beats on every count, best first.
    pub interpretations: Vec<Interpretation>,
    /// How many more such there are.
    pub undescribed: usize,
    /// The readings of all the combinations that go least against the passages, whatever else they need.
    pub borne_by_passages: BTreeSet<ReadingId>,
    pub dilemmas: Dilemmas,
    /// Whether any combination is charged with what another is not.
    pub has_evidence: bool,
    front: Front,
}

impl Weighing {
    /// Searches all combinations that keep the `held` readings and the params of `base`.
    pub fn new(
        apparatus: &Apparatus,
        base: &Choices,
        held: &[ReadingId],
        weights: &Weights,
    ) -> Result<Self, TooTangled> {
        let ledger = Ledger::new(apparatus, base, held)?;
        let front = Front::of(apparatus, &ledger, &|charge| weights.cost(charge))?;
        let mut ties = front.ties.clone();
        if !weights.listed().is_empty() {
            ties.sort_by_key(|tie| tie.cost.iter().sum::<u64>());
        }
        let interpretation = |tie: &Tie| {
            let mut choices = base.clone();
            front.preferred(tie).into_iter().for_each(|reading| choices.put(reading));
            let counts = weights.counts(&apparatus.resolve(&choices).ok()?);
            debug_assert_eq!(counts.cost, tie.cost);
            let open = front.readings(tie).into_iter().filter(|reading| !choices.has(*reading)).collect();
            Some(Interpretation { choices, counts, combinations: tie.combinations, open, tie: *tie })
        };
        let by_passages = Front::of(apparatus, &ledger, &|charge| [weights.cost(charge)[0], 0, 0])?;
        let all = Front::of(apparatus, &ledger, &|_| [0; 3])?;
        Ok(Self {
            borne_by_passages: by_passages.ties.iter().flat_map(|tie| by_passages.readings(tie)).collect(),
            combinations: all.ties.iter().map(|it| it.combinations).sum(),
            interpretations: ties.iter().take(MOST_DESCRIBED).filter_map(interpretation).collect(),
            undescribed: ties.len().saturating_sub(MOST_DESCRIBED),
            dilemmas: Dilemmas::of(&ledger),
            has_evidence: ledger.charges.values().flatten().any(|it| !it.is_incurred.unknowns.is_empty()),
            front,
        })
    }

    /// The readings that must change with an open one, for the counts to stay as they are.
    pub fn companions(&self, interpretation: &Interpretation, open: ReadingId) -> Vec<ReadingId> {
        let changes = self.front.changes_for(&interpretation.tie, open);
        changes.into_iter().filter(|it| *it != open).sorted().collect()
    }
}
