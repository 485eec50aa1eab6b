//! A few combinations in which every two readings that may meet do meet.

use std::collections::BTreeSet;

use super::open_readings;
use crate::apparatus::{Apparatus, Choices, ReadingId};

type Pair = (ReadingId, ReadingId);

fn pair(one: ReadingId, other: ReadingId) -> Pair {
    (one.min(other), one.max(other))
}

/// Built greedily, and the same every time. A suspect reading would hide the faults of all that it is
/// combined with, so the pairs without one are covered first, by combinations that have none.
pub fn combinations(
    apparatus: &Apparatus,
    base: &Choices,
    is_suspect: &dyn Fn(ReadingId) -> bool,
) -> Vec<Choices> {
    let readings: Vec<_> = open_readings(apparatus).collect();
    let pairs = itertools::iproduct!(readings.clone(), readings).filter(|(one, other)| one.crux < other.crux);
    let (mut suspect, mut sound): (BTreeSet<Pair>, _) =
        pairs.partition(|(a, b)| is_suspect(*a) || is_suspect(*b));
    let mut rows = Vec::new();
    while let Some(first) = sound.pop_first() {
        rows.extend(cover(apparatus, base, first, &mut sound, is_suspect));
    }
    for row in &rows {
        suspect.retain(|(one, other)| !(row.has(*one) && row.has(*other)));
    }
    while let Some(first) = suspect.pop_first() {
        rows.extend(cover(apparatus, base, first, &mut suspect, &|_| false));
    }
    rows
}

/// A combination with the first pair and many more of those unmet, which it crosses off. None if that
/// pair is not allowed.
fn cover(
    apparatus: &Apparatus,
    base: &Choices,
    first: Pair,
    unmet: &mut BTreeSet<Pair>,
    avoids: &dyn Fn(ReadingId) -> bool,
) -> Option<Choices> {
    let mut wanted = vec![first.0, first.1];
    let mut row = apparatus.adjust(base, &wanted).ok()?;
    for crux in apparatus.cruxes().filter(|crux| crux.id != first.0.crux && crux.id != first.1.crux) {
        let mut candidates: Vec<_> = crux.reading_ids().collect();
        candidates.sort_by_cached_key(|reading| {
            let gain = wanted.iter().filter(|other| unmet.contains(&pair(*reading, **other))).count();
            let prospects = unmet.range((*reading, *reading)..).take_while(|(one, _)| one == reading).count();
            (avoids(*reading), std::cmp::Reverse((gain, prospects)))
        });
        for reading in candidates {
            wanted.push(reading);
            if let Ok(adjusted) = apparatus.adjust(&row, &wanted) {
                row = adjusted;
                break;
            }
            wanted.pop();
        }
    }
    unmet.retain(|(one, other)| !(row.has(*one) && row.has(*other)));
    Some(row)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::disk::Disk;

    #[test]
    fn every_allowed_pair_of_tabs_readings_meets_in_few_combinations() {
        let apparatus =
            Apparatus::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("variants/tab.lud"), &Disk);
        let base = apparatus.settle(&[]).unwrap();
        let rows = combinations(&apparatus, &base, &|reading| apparatus.reading(reading).may_stall);
        assert!((2..250).contains(&rows.len()), "{}", rows.len());
        assert!(rows.iter().all(|row| apparatus.conflict(row).is_none()));
        for one in open_readings(&apparatus) {
            for other in open_readings(&apparatus).filter(|other| other.crux > one.crux) {
                let do_meet = rows.iter().any(|row| row.has(one) && row.has(other));
                assert_eq!(do_meet, apparatus.adjust(&base, &[one, other]).is_ok(), "{one:?} {other:?}");
            }
        }
    }
}
