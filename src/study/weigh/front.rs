//! The interpretations that no other beats on every count, and all that tie with each.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::elimination::{Algebra, Budget, Table, TooTangled, sum};
use super::ledger::{Charge, Ledger};
use crate::apparatus::{Apparatus, ReadingId};

/// What passages, conjectures and supplied rules come to, by their weights.
pub(super) type Cost = [u64; 3];
/// Which of the combinations that tie stands for them all: that with the fewest `against` lines, then controls, then
/// departures from the defaults, then with the earliest readings.
type Preference = [u64; 4];

/// The combinations that have one cost.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub cost: Cost,
    pub combinations: f64,
    preference: Preference,
    readings: SetId,
}

type SetId = u32;

/// A set of combinations, made of sets that come before it.
#[derive(Clone, Copy)]
enum Set {
    /// The one combination of no cruxes.
    Bare,
    Only(ReadingId),
    Both(SetId, SetId),
    /// The first holds the preferred combination.
    Either(SetId, SetId),
}

const FREE: Tie = Tie { cost: [0; 3], combinations: 1.0, preference: [0; 4], readings: 0 };

pub(super) struct Front {
    /// By cost, the least passages first.
    pub ties: Vec<Tie>,
    sets: Vec<Set>,
    budget: Budget,
}

fn added<const N: usize>(one: [u64; N], other: [u64; N]) -> [u64; N] {
    std::array::from_fn(|index| one[index] + other[index])
}

impl Front {
    pub fn of(
        apparatus: &Apparatus,
        ledger: &Ledger,
        cost_of: &dyn Fn(&Charge) -> Cost,
    ) -> Result<Self, TooTangled> {
        let mut front = Self { ties: Vec::new(), sets: vec![Set::Bare], budget: Budget::default() };
        let mut sizes = ledger.sizes.clone();
        let allowed = |is_banned: bool, tie: Tie| if is_banned { Vec::new() } else { vec![tie] };
        let mut tables: Vec<_> = ledger.bans.iter().map(|ban| ban.map(|it| allowed(*it, FREE))).collect();
        for (crux, readings) in ledger.readings.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            let taking = |id: &ReadingId| {
                let (is_control, departs) =
                    (apparatus.reading(*id).is_control, apparatus.crux(id.crux).default != id.index);
                let preference = [0, is_control.into(), departs.into(), id.index as u64];
                vec![Tie { preference, readings: front.add(Set::Only(*id)), ..FREE }]
            };
            let unknowns = (readings.len() > 1).then_some(crux).into_iter().collect();
            tables.push(Table { unknowns, cells: readings.iter().map(taking).collect() });
        }
        // Each charge is one more unknown: whether it is paid. To pay without need is always beaten.
        for (charge, occasions) in &ledger.charges {
            let (cost, is_paid) = (cost_of(charge), sizes.len());
            let line = Tie { preference: [matches!(charge, Charge::Passage(_)).into(), 0, 0, 0], ..FREE };
            let noted = |is_incurred: &bool| vec![if *is_incurred { line } else { FREE }];
            let occasions = occasions.iter().map(|it| &it.is_incurred);
            if cost == FREE.cost {
                tables.extend(occasions.map(|occasion| occasion.map(noted)));
                continue;
            }
            sizes.push(2);
            tables
                .push(Table { unknowns: vec![is_paid], cells: vec![vec![FREE], vec![Tie { cost, ..FREE }]] });
            for occasion in occasions {
                let mut table = occasion.map(|is_incurred| allowed(*is_incurred, FREE));
                table.unknowns.push(is_paid);
                table.cells.extend(occasion.cells.iter().map(noted));
                tables.push(table);
            }
        }
        front.ties = sum(&mut front, tables, &sizes)?;
        Ok(front)
    }

    fn add(&mut self, set: Set) -> SetId {
        match set {
            Set::Both(0, other) | Set::Both(other, 0) => other,
            _ => {
                self.sets.push(set);
                self.sets.len() as SetId - 1
            }
        }
    }

    /// Drops what is beaten, and joins what ties. `make` is called only for what is kept.
    fn sifted<T>(
        &mut self,
        mut rivals: Vec<(Cost, T)>,
        make: impl Fn(&mut Self, Cost, T) -> Tie,
    ) -> Vec<Tie> {
        rivals.sort_by_key(|(cost, _)| *cost);
        // For each second count, the least third that has been kept with it or with less.
        let (mut kept, mut stairs) = (Vec::<Tie>::new(), BTreeMap::new());
        for (cost @ [_, second, third], parts) in rivals {
            if let Some(last) = kept.last_mut().filter(|last| last.cost == cost) {
                let tie = make(self, cost, parts);
                let (best, other) =
                    if tie.preference < last.preference { (tie, *last) } else { (*last, tie) };
                let readings = self.add(Set::Either(best.readings, other.readings));
                *last = Tie { combinations: best.combinations + other.combinations, readings, ..best };
            } else if stairs.range(..=second).next_back().is_none_or(|(_, least)| third < *least) {
                while let Some((&step, _)) =
                    stairs.range(second..).next().filter(|(_, least)| **least >= third)
                {
                    stairs.remove(&step);
                }
                stairs.insert(second, third);
                kept.push(make(self, cost, parts));
            }
        }
        kept
    }

    /// The combination that stands for a tie.
    pub fn preferred(&self, tie: &Tie) -> Vec<ReadingId> {
        let (mut readings, mut waiting) = (Vec::new(), vec![tie.readings]);
        while let Some(id) = waiting.pop() {
            match self.sets[id as usize] {
                Set::Bare => {}
                Set::Only(reading) => readings.push(reading),
                Set::Both(one, other) => waiting.extend([one, other]),
                Set::Either(best, _) => waiting.push(best),
            }
        }
        readings
    }

    /// The sets of which a tie is made, each after its parts.
    fn parts(&self, tie: &Tie) -> BTreeSet<SetId> {
        let (mut parts, mut waiting) = (BTreeSet::new(), vec![tie.readings]);
        while let Some(id) = waiting.pop() {
            if let (true, Set::Both(one, other) | Set::Either(one, other)) =
                (parts.insert(id), self.sets[id as usize])
            {
                waiting.extend([one, other]);
            }
        }
        parts
    }

    /// Every reading that some combination of a tie has.
    pub fn readings(&self, tie: &Tie) -> BTreeSet<ReadingId> {
        let reading =
            |id: SetId| if let Set::Only(reading) = self.sets[id as usize] { Some(reading) } else { None };
        self.parts(tie).into_iter().filter_map(reading).collect()
    }

    /// The fewest changes to the preferred combination that give another of the tie, with the wanted reading.
    pub fn changes_for(&self, tie: &Tie, wanted: ReadingId) -> Vec<ReadingId> {
        let preferred: BTreeSet<_> = self.preferred(tie).into_iter().collect();
        // For each set, the fewest changes in any of its combinations, and in any that has the reading.
        let mut least = FxHashMap::<SetId, (Vec<ReadingId>, Option<Vec<ReadingId>>)>::default();
        let shorter =
            |one: Option<Vec<ReadingId>>, other| [one, other].into_iter().flatten().min_by_key(Vec::len);
        for id in self.parts(tie) {
            let changes = match self.sets[id as usize] {
                Set::Bare => (Vec::new(), None),
                Set::Only(reading) => {
                    let change = Vec::from_iter((!preferred.contains(&reading)).then_some(reading));
                    (change.clone(), (reading == wanted).then_some(change))
                }
                Set::Both(one, other) => {
                    let (one, other) = (&least[&one], &least[&other]);
                    let with =
                        |found: &Option<Vec<_>>, rest: &[_]| found.as_ref().map(|it| [it, rest].concat());
                    ([&one.0[..], &other.0].concat(), shorter(with(&one.1, &other.0), with(&other.1, &one.0)))
                }
                Set::Either(one, other) => {
                    let (one, other) = (least[&one].clone(), least[&other].clone());
                    (shorter(Some(one.0), Some(other.0)).unwrap_or_default(), shorter(one.1, other.1))
                }
            };
            least.insert(id, changes);
        }
        least.remove(&tie.readings).and_then(|(_, with_wanted)| with_wanted).unwrap_or_default()
    }
}

impl Algebra for Front {
    type Value = Vec<Tie>;

    fn free(&self) -> Vec<Tie> {
        vec![FREE]
    }

    fn impossible(&self) -> Vec<Tie> {
        Vec::new()
    }

    fn both(&mut self, one: &Vec<Tie>, other: &Vec<Tie>) -> Result<Vec<Tie>, TooTangled> {
        self.budget.spend(one.len() * other.len())?;
        let joined = |front: &mut Self, cost, (one, other): (&Tie, &Tie)| Tie {
            cost,
            combinations: one.combinations * other.combinations,
            preference: added(one.preference, other.preference),
            readings: front.add(Set::Both(one.readings, other.readings)),
        };
        let pairs = itertools::iproduct!(one, other).map(|pair| (added(pair.0.cost, pair.1.cost), pair));
        // To add the same to all changes no order among them.
        Ok(match one.len().min(other.len()) {
            0 | 1 => pairs.map(|(cost, pair)| joined(self, cost, pair)).collect(),
            _ => self.sifted(pairs.collect(), joined),
        })
    }

    fn either(&mut self, one: Vec<Tie>, other: Vec<Tie>) -> Result<Vec<Tie>, TooTangled> {
        if one.is_empty() || other.is_empty() {
            return Ok(if one.is_empty() { other } else { one });
        }
        self.budget.spend(one.len() + other.len())?;
        Ok(self.sifted(one.into_iter().chain(other).map(|tie| (tie.cost, tie)).collect(), |_, _, tie| tie))
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }
}
