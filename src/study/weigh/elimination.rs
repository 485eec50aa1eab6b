//! Summing over all combinations without going through them.
//!
//! Each table depends on a few unknowns. One unknown at a time is summed out of the tables that have it, so the work
//! grows with how tangled the unknowns are, and not with how many.

use std::collections::BTreeSet;

/// Cells in one table, and steps in all. Tab takes a few hundred thousand steps.
const MOST_CELLS: usize = 2_000_000;
const MOST_WORK: usize = 40_000_000;

#[derive(Debug)]
pub struct TooTangled;

/// What is left of the work that a search may do.
pub(super) struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(MOST_WORK)
    }
}

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), TooTangled> {
        self.0 = self.0.checked_sub(steps).ok_or(TooTangled)?;
        Ok(())
    }
}

/// What is summed. `both` must distribute over `either`.
pub(super) trait Algebra {
    type Value: Clone;

    /// Of what asks for nothing: `both` with it changes nothing.
    fn free(&self) -> Self::Value;
    /// Of what cannot be: `either` with it changes nothing.
    fn impossible(&self) -> Self::Value;
    fn both(&mut self, one: &Self::Value, other: &Self::Value) -> Result<Self::Value, TooTangled>;
    fn either(&mut self, one: Self::Value, other: Self::Value) -> Result<Self::Value, TooTangled>;
    fn budget(&mut self) -> &mut Budget;
}

/// A value for each combination of some unknowns, of which the first changes fastest.
#[derive(Clone)]
pub(super) struct Table<T> {
    pub unknowns: Vec<usize>,
    pub cells: Vec<T>,
}

fn cell_count(unknowns: impl IntoIterator<Item = usize>, sizes: &[usize]) -> usize {
    unknowns.into_iter().fold(1, |cells, unknown| cells.saturating_mul(sizes[unknown]))
}

impl<T> Table<T> {
    /// `cell` is given the value of each of the unknowns, in their order.
    pub fn new(
        unknowns: Vec<usize>,
        sizes: &[usize],
        mut cell: impl FnMut(&[usize]) -> Result<T, TooTangled>,
    ) -> Result<Self, TooTangled> {
        let count = Some(cell_count(unknowns.iter().copied(), sizes))
            .filter(|it| *it <= MOST_CELLS)
            .ok_or(TooTangled)?;
        let (mut values, mut cells) = (vec![0; unknowns.len()], Vec::with_capacity(count));
        for _ in 0..count {
            cells.push(cell(&values)?);
            for (value, unknown) in values.iter_mut().zip(&unknowns) {
                *value = (*value + 1) % sizes[*unknown];
                if *value > 0 {
                    break;
                }
            }
        }
        Ok(Self { unknowns, cells })
    }

    pub fn map<U>(&self, cell: impl FnMut(&T) -> U) -> Table<U> {
        Table { unknowns: self.unknowns.clone(), cells: self.cells.iter().map(cell).collect() }
    }

    /// `values` has one for every unknown that there is.
    fn at(&self, values: &[usize], sizes: &[usize]) -> &T {
        &self.cells[self.unknowns.iter().rev().fold(0, |index, it| index * sizes[*it] + values[*it])]
    }
}

impl Table<bool> {
    /// The same without the unknowns that make no difference, which would only tangle the others.
    pub fn simplified(mut self, sizes: &[usize]) -> Self {
        for place in (0..self.unknowns.len()).rev() {
            let stride = cell_count(self.unknowns[..place].iter().copied(), sizes);
            let rounds = || self.cells.chunks(stride * sizes[self.unknowns[place]]);
            if rounds().all(|round| round.chunks(stride).all(|run| *run == round[..stride])) {
                self.cells = rounds().flat_map(|round| &round[..stride]).copied().collect();
                self.unknowns.remove(place);
            }
        }
        self
    }
}

/// The unknowns in the order in which they are summed out: always that which leaves the smallest table.
fn order<T>(tables: &[Table<T>], sizes: &[usize], budget: &mut Budget) -> Result<Vec<usize>, TooTangled> {
    let mut neighbours = vec![BTreeSet::new(); sizes.len()];
    for Table { unknowns, .. } in tables {
        unknowns
            .iter()
            .for_each(|one| neighbours[*one].extend(unknowns.iter().filter(|other| *other != one)));
    }
    // Past so many neighbours the table is too large whatever their sizes.
    let cost =
        |around: &BTreeSet<usize>| cell_count(around.iter().copied().take(usize::BITS as usize), sizes);
    let mut waiting: BTreeSet<_> = neighbours.iter().map(cost).zip(0..).collect();
    let (mut order, mut foreseen) = (Vec::new(), Budget(budget.0));
    while let Some((cells, unknown)) = waiting.pop_first() {
        foreseen.spend(if cells > MOST_CELLS { usize::MAX } else { cells * sizes[unknown] })?;
        let around = std::mem::take(&mut neighbours[unknown]);
        for other in around.iter().copied() {
            waiting.remove(&(cost(&neighbours[other]), other));
            neighbours[other].remove(&unknown);
            neighbours[other].extend(around.iter().filter(|it| **it != other));
            waiting.insert((cost(&neighbours[other]), other));
        }
        order.push(unknown);
    }
    Ok(order)
}

/// `either` over every combination of the unknowns, of `both` over the tables. `sizes` says how many values each has.
pub(super) fn sum<A: Algebra>(
    algebra: &mut A,
    tables: Vec<Table<A::Value>>,
    sizes: &[usize],
) -> Result<A::Value, TooTangled> {
    let order = order(&tables, sizes, algebra.budget())?;
    let mut turn = vec![0; sizes.len()];
    order.iter().enumerate().for_each(|(index, unknown)| turn[*unknown] = index);
    // Each table waits for the first of its unknowns to go; those with none wait at the end.
    let mut waiting: Vec<Vec<Table<A::Value>>> = vec![Vec::new(); order.len() + 1];
    let due =
        |table: &Table<A::Value>| table.unknowns.iter().map(|it| turn[*it]).min().unwrap_or(order.len());
    tables.into_iter().for_each(|table| waiting[due(&table)].push(table));
    let mut values = vec![0; sizes.len()];
    for (index, unknown) in order.iter().copied().enumerate() {
        let tables = std::mem::take(&mut waiting[index]);
        let others: BTreeSet<_> =
            tables.iter().flat_map(|it| &it.unknowns).copied().filter(|it| *it != unknown).collect();
        let left = Table::new(others.iter().copied().collect(), sizes, |of_others| {
            others.iter().zip(of_others).for_each(|(other, value)| values[*other] = *value);
            (0..sizes[unknown]).try_fold(algebra.impossible(), |sum, value| {
                values[unknown] = value;
                let term = product(algebra, tables.iter().map(|table| table.at(&values, sizes)))?;
                algebra.either(sum, term)
            })
        })?;
        waiting[due(&left)].push(left);
    }
    product(algebra, waiting[order.len()].iter().map(|table| &table.cells[0]))
}

fn product<'v, A: Algebra<Value: 'v>>(
    algebra: &mut A,
    mut factors: impl Iterator<Item = &'v A::Value>,
) -> Result<A::Value, TooTangled> {
    factors.try_fold(algebra.free(), |product, factor| {
        algebra.budget().spend(1)?;
        algebra.both(&product, factor)
    })
}
