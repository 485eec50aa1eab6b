//! Counting the allowed combinations, and drawing one, without going through them.
//!
//! Settling one crux narrows those tied to it, and what is left falls into groups that are counted apart.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::agents::Chance;
use crate::apparatus::{Constraint, CruxId};

/// Readings and ties looked at, in all. Real files need a few thousand.
const MOST_WORK: usize = 20_000_000;

/// The readings that each of some cruxes may still have.
pub(super) type Open = BTreeMap<CruxId, Vec<usize>>;

pub(super) struct Census<'a> {
    ties: FxHashMap<CruxId, Vec<&'a Constraint>>,
    /// Any other crux follows these, and makes no new combination however many readings would do.
    varied: Vec<CruxId>,
    counts: FxHashMap<Open, f64>,
    work: usize,
}

impl<'a> Census<'a> {
    pub fn new(constraints: &'a [Constraint], mut varied: Vec<CruxId>) -> Self {
        let mut ties = FxHashMap::<_, Vec<_>>::default();
        for constraint in constraints {
            for crux in [constraint.reading.crux, constraint.allowed.crux] {
                ties.entry(crux).or_default().push(constraint);
            }
        }
        varied.sort();
        Self { ties, varied, counts: FxHashMap::default(), work: 0 }
    }

    /// None if the cruxes are too entangled.
    pub fn count(&mut self, open: &Open) -> Option<f64> {
        if open.values().any(Vec::is_empty) {
            return Some(0.0);
        }
        self.groups(open)
            .into_iter()
            .try_fold(1.0, |all: f64, group| Some((all * self.count_group(group)?).min(f64::MAX)))
    }

    fn count_group(&mut self, group: Open) -> Option<f64> {
        if let Some(count) = self.counts.get(&group) {
            return Some(*count);
        }
        let (crux, mut count) = (self.most_tied(&group)?, 0.0);
        for reading in &group[&crux] {
            let rest = self.settled(&group, crux, *reading);
            self.work +=
                rest.iter().map(|(crux, readings)| readings.len() + self.ties(*crux).len()).sum::<usize>();
            count += self.count(&rest).filter(|_| self.work < MOST_WORK)?;
            if count > 0.0 && !self.is_varied(crux) {
                break;
            }
        }
        self.counts.insert(group, count);
        (count < f64::MAX).then_some(count)
    }

    /// A reading for each varied crux, so that every allowed combination is as likely as any other.
    pub fn draw(&mut self, open: &Open, chance: &mut Chance) -> Option<FxHashMap<CruxId, usize>> {
        let (mut drawn, mut groups) = (FxHashMap::default(), self.groups(open));
        while let Some(group) = groups.pop() {
            let Some(crux) = self.most_tied(&group).filter(|crux| self.is_varied(*crux)) else { continue };
            let mut point = chance.fraction() * self.count_group(group.clone())?;
            let mut picked = None;
            for reading in &group[&crux] {
                let rest = self.settled(&group, crux, *reading);
                let count = self.count(&rest)?;
                if count > 0.0 && point >= 0.0 {
                    picked = Some((*reading, rest));
                }
                point -= count;
            }
            let (reading, rest) = picked?;
            drawn.insert(crux, reading);
            groups.extend(self.groups(&rest));
        }
        Some(drawn)
    }

    fn is_varied(&self, crux: CruxId) -> bool {
        self.varied.binary_search(&crux).is_ok()
    }

    fn ties(&self, crux: CruxId) -> &[&'a Constraint] {
        self.ties.get(&crux).map_or(&[], Vec::as_slice)
    }

    /// The open cruxes with which some reading of this one can still clash.
    fn neighbours(&self, open: &Open, crux: CruxId) -> impl Iterator<Item = CruxId> {
        self.ties(crux).iter().filter_map(move |Constraint { reading, allowed }| {
            let can_clash = open.get(&reading.crux)?.contains(&reading.index)
                && open.get(&allowed.crux)?.iter().any(|it| !allowed.readings.contains(it));
            can_clash.then_some(if reading.crux == crux { allowed.crux } else { reading.crux })
        })
    }

    /// A varied crux, while any is left.
    fn most_tied(&self, group: &Open) -> Option<CruxId> {
        group
            .keys()
            .copied()
            .max_by_key(|crux| (self.is_varied(*crux), self.neighbours(group, *crux).count()))
    }

    /// The other cruxes, once one has this reading.
    fn settled(&self, open: &Open, crux: CruxId, index: usize) -> Open {
        let mut rest = open.clone();
        rest.insert(crux, vec![index]);
        for Constraint { reading, allowed } in self.ties(crux) {
            if (reading.crux, reading.index) == (crux, index) {
                rest.entry(allowed.crux).and_modify(|left| left.retain(|it| allowed.readings.contains(it)));
            } else if allowed.crux == crux && !allowed.readings.contains(&index) {
                rest.entry(reading.crux).and_modify(|left| left.retain(|it| *it != reading.index));
            }
        }
        // A reading that rules itself out leaves its crux with none.
        if !rest[&crux].is_empty() {
            rest.remove(&crux);
        }
        rest
    }

    fn groups(&self, open: &Open) -> Vec<Open> {
        let (mut left, mut groups) = (open.clone(), Vec::new());
        while let Some(first) = left.keys().next().copied() {
            let (mut group, mut reached) = (Open::new(), vec![first]);
            while let Some(crux) = reached.pop() {
                if let Some(readings) = left.remove(&crux) {
                    group.insert(crux, readings);
                    reached.extend(self.neighbours(open, crux));
                }
            }
            groups.push(group);
        }
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::apparatus::{Condition, ReadingId};
    use crate::diagnostic::{FileId, Span};

    const CRUXES: usize = 6;
    const READINGS: usize = 3;

    fn ties(chance: &mut Chance) -> Vec<Constraint> {
        let tie = |_| Constraint {
            reading: ReadingId { crux: CruxId(chance.below(CRUXES)), index: chance.below(READINGS) },
            allowed: Condition {
                crux: CruxId(chance.below(CRUXES)),
                readings: (0..READINGS).filter(|_| chance.below(2) == 0).collect(),
                span: Span::new(FileId(0), 0..0),
            },
        };
        (0..7).map(tie).collect()
    }

    /// The readings of the first so many cruxes, in each combination that breaks no tie.
    fn listed(ties: &[Constraint], varied: usize) -> BTreeMap<Vec<usize>, u32> {
        let combination =
            |number: usize| (0..CRUXES as u32).map(|at| number / READINGS.pow(at) % READINGS).collect();
        let is_allowed = |it: &Vec<usize>| {
            ties.iter().all(|Constraint { reading, allowed }| {
                it[reading.crux.0] != reading.index || allowed.readings.contains(&it[allowed.crux.0])
            })
        };
        let all = (0..READINGS.pow(CRUXES as u32)).map(combination);
        all.filter(is_allowed).map(|it| (it[..varied].to_vec(), 0)).collect()
    }

    fn open() -> Open {
        (0..CRUXES).map(|crux| (CruxId(crux), (0..READINGS).collect())).collect()
    }

    #[test]
    fn the_count_is_that_of_a_list() {
        for seed in 0..300 {
            let (ties, varied) = (ties(&mut Chance::new(seed, 0, 0)), 1 + seed as usize % CRUXES);
            let count = Census::new(&ties, (0..varied).map(CruxId).collect()).count(&open());
            assert_eq!(count, Some(listed(&ties, varied).len() as f64), "seed {seed}");
        }
    }

    #[test]
    fn every_allowed_combination_is_drawn_about_equally_often() {
        const EACH: u32 = 200;
        for seed in 0..5 {
            let mut chance = Chance::new(seed, 0, 0);
            let ties = ties(&mut chance);
            let (mut times, mut census) =
                (listed(&ties, 4), Census::new(&ties, (0..4).map(CruxId).collect()));
            for _ in 0..times.len() as u32 * EACH {
                let drawn = census.draw(&open(), &mut chance).unwrap();
                *times.get_mut(&(0..4).map(|crux| drawn[&CruxId(crux)]).collect::<Vec<_>>()).unwrap() += 1;
            }
            // Four and a half standard deviations.
            assert!(times.values().all(|times| times.abs_diff(EACH) < 64), "seed {seed}: {times:?}");
        }
    }
}
