//! The positions that a game has been in.

const FILTER_WORDS: usize = 32;

/// A set of fingerprints that is cheap to copy. A small filter spares most searches of the list.
#[derive(Debug, Default)]
pub(super) struct History {
    fingerprints: Vec<u64>,
    filter: Vec<u64>,
}

impl Clone for History {
    fn clone(&self) -> Self {
        Self { fingerprints: self.fingerprints.clone(), filter: self.filter.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.fingerprints.clone_from(&source.fingerprints);
        self.filter.clone_from(&source.filter);
    }
}

impl History {
    /// Returns whether the fingerprint is new.
    pub fn insert(&mut self, fingerprint: u64) -> bool {
        if self.fingerprints.len() >= self.filter.len() * 4 {
            self.filter.clear();
            self.filter.resize(FILTER_WORDS.max(self.fingerprints.len()).next_power_of_two(), 0);
            for index in 0..self.fingerprints.len() {
                self.note(self.fingerprints[index]);
            }
        }
        let is_new = !self.note(fingerprint) || !self.fingerprints.contains(&fingerprint);
        if is_new {
            self.fingerprints.push(fingerprint);
        }
        is_new
    }

    /// Returns whether the filter may have held it already.
    fn note(&mut self, fingerprint: u64) -> bool {
        let mixed = fingerprint.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let index = (mixed >> 32) as usize & (self.filter.len() - 1);
        let bits = 1 << (mixed >> 58) | 1 << (mixed >> 52 & 63);
        let was_there = self.filter[index] & bits == bits;
        self.filter[index] |= bits;
        was_there
    }
}
