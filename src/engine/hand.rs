//! The throws that a player holds. Small values, which are nearly all, are kept so that no branch depends on them.

use super::state::set_bits;

const SMALL: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Held {
    pub value: i32,
    pub count: i32,
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Hand {
    /// A bit for each small value that is held, and the next bit for any other.
    present: u32,
    counts: [i32; SMALL],
    /// Least first.
    others: Vec<Held>,
}

impl Clone for Hand {
    fn clone(&self) -> Self {
        Self { others: self.others.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.present, self.counts) = (source.present, source.counts);
        if !(self.others.is_empty() && source.others.is_empty()) {
            self.others.clone_from(&source.others);
        }
    }
}

impl Hand {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.present == 0
    }

    #[inline(always)]
    pub fn count(&self, value: i32) -> i32 {
        match self.counts.get(value as usize) {
            Some(count) => *count,
            None => self.others.iter().find(|held| held.value == value).map_or(0, |held| held.count),
        }
    }

    /// Adds so many equal throws, or removes them.
    #[inline(always)]
    pub fn change(&mut self, value: i32, by: i32) {
        let Some(count) = self.counts.get_mut(value as usize) else { return self.change_other(value, by) };
        *count += by;
        self.present = self.present & !(1 << value) | u32::from(*count > 0) << value;
    }

    #[cold]
    fn change_other(&mut self, value: i32, by: i32) {
        match self.others.binary_search_by_key(&value, |held| held.value) {
            Ok(index) if self.others[index].count + by == 0 => drop(self.others.remove(index)),
            Ok(index) => self.others[index].count += by,
            Err(index) => self.others.insert(index, Held { value, count: by }),
        }
        self.present = self.present & !(1 << SMALL) | u32::from(!self.others.is_empty()) << SMALL;
    }

    /// The values held, as bits, if all are small.
    #[inline(always)]
    pub fn small_values(&self) -> Option<u32> {
        (self.present >> SMALL == 0).then_some(self.present)
    }

    /// The throws of these small values, least first.
    #[inline(always)]
    pub fn small_throws(&self, values: u32) -> impl Iterator<Item = Held> {
        set_bits(values.into()).map(|value| Held { value: value as i32, count: self.counts[value % SMALL] })
    }

    /// Least first.
    pub fn iter(&self) -> impl Iterator<Item = Held> {
        let (below, above) = self.others.split_at(self.others.partition_point(|held| held.value < 0));
        let small = self.small_throws(self.present & !(1 << SMALL));
        below.iter().copied().chain(small).chain(above.iter().copied())
    }

    /// About how much work a change can be.
    pub fn size(&self) -> usize {
        self.others.len()
    }
}
