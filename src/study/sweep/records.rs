//! Which cruxes change the record of a game, such as who is sent out. No measure need show that.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Design, Row};

#[derive(Clone, Debug, Serialize)]
pub struct Records {
    /// How many different ones the combinations give from the same random numbers.
    pub different: usize,
    /// Each of these is all that parts some two combinations with different records.
    pub changed_by: Vec<String>,
}

impl Records {
    /// None unless the record differs among the combinations.
    pub(super) fn of(design: &Design, rows: &[Row]) -> Option<Self> {
        // A combination whose rules record nothing differs from one that has a record.
        let known: Vec<_> = rows.iter().filter(|row| row.is_exact.is_some() && row.fault.is_none()).collect();
        let different = known.iter().map(|row| &row.record).unique().count();
        let changes_it = |factor: usize| {
            let mut seen = FxHashMap::default();
            known.iter().any(|row| {
                let others = (&row.levels[..factor], &row.levels[factor + 1..]);
                *seen.entry(others).or_insert(&row.record) != &row.record
            })
        };
        (different > 1).then(|| {
            let changing = design.factors.iter().enumerate().filter(|(factor, _)| changes_it(*factor));
            Self { different, changed_by: changing.map(|(_, factor)| factor.name.clone()).collect() }
        })
    }
}
