//! An index of a long text by its short runs of letters, so that a search need not read all of it.

use std::ops::Range;

use super::nearly::shape;

pub const GRAM: usize = 5;

/// The places of a text, grouped by a hash of the [`GRAM`] letters that begin there.
#[derive(Clone, Debug)]
pub struct Grams {
    /// Where each group begins in `places`. There is a power of two of them, and then the end of the last.
    groups: Vec<u32>,
    places: Vec<u32>,
}

impl Grams {
    pub fn of(text: &[char]) -> Self {
        let count = text.len().next_power_of_two();
        let keys: Vec<u32> = text.windows(GRAM).map(|gram| group_of(gram, count) as u32).collect();
        let mut groups = vec![0; count + 1];
        for key in &keys {
            groups[*key as usize] += 1;
        }
        for group in 1..=count {
            groups[group] += groups[group - 1];
        }
        let mut places = vec![0; keys.len()];
        for (place, key) in keys.iter().enumerate().rev() {
            groups[*key as usize] -= 1;
            places[groups[*key as usize] as usize] = place as u32;
        }
        Self { groups, places }
    }

    /// For each run of `sought`, its offset there and the places, in order, where the text may have it. Rarest first.
    pub fn hits(&self, sought: &[char], within: &Range<usize>) -> Vec<(usize, &[u32])> {
        let places_of = |gram| {
            let group = group_of(gram, self.groups.len() - 1);
            let all = &self.places[self.groups[group] as usize..self.groups[group + 1] as usize];
            let before = |limit: usize| all.partition_point(|place| (*place as usize) < limit);
            &all[before(within.start)..before(within.end)]
        };
        let mut hits: Vec<_> = sought.windows(GRAM).map(places_of).enumerate().collect();
        hits.sort_by_key(|(_, places)| places.len());
        hits
    }

    /// Every place where `sought` may begin, unless it is too short to be looked up.
    pub fn starts(&self, sought: &[char]) -> Option<impl Iterator<Item = usize>> {
        let (offset, places) = *self.hits(sought, &(0..usize::MAX)).first()?;
        Some(places.iter().filter_map(move |place| (*place as usize).checked_sub(offset)))
    }
}

fn group_of(gram: &[char], groups: usize) -> usize {
    let mut hash = 0u64;
    for letter in gram {
        hash = (hash ^ u64::from(shape(*letter))).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
    (hash >> 32) as usize & (groups - 1)
}
