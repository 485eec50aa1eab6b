//! One table of what is known about positions: the answers to `can` and `most`, and where each was first seen.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

/// So many entries that are out of date are let stand.
const SLACK: usize = 192;

/// Two keys are taken to be of the same thing if their 64 bits agree.
#[derive(Default)]
pub struct Memory {
    entries: FxHashMap<u64, i32>,
    /// So many of the positions that the game has been in are entered.
    entered: usize,
    /// The count of real changes at which it was last tidied.
    tidied_at: u64,
    /// A part of every answer's key, so that to change it is to forget them all.
    pub era: u64,
    searches: u64,
}

/// A result, and the work that it took. Any other may take its place.
#[derive(Clone, Copy, Default)]
pub(super) struct Recent {
    pub key: u64,
    pub value: i32,
    pub work: u32,
}

impl Memory {
    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<i32> {
        self.entries.get(&key).copied()
    }

    pub fn insert(&mut self, key: u64, value: i32) {
        self.entries.insert(key, value);
    }

    /// A number for the keys that one search keeps to itself.
    pub fn new_search(&mut self) -> u64 {
        self.searches += 1;
        self.searches
    }

    /// Answers last only until the game really changes. What a rule may work out within the limit of work then
    /// does not depend on what a machine has done before.
    #[inline(always)]
    pub fn catch_up(&mut self, changes: u64) {
        if self.tidied_at != changes {
            (self.tidied_at, self.era) = (changes, self.era + 1);
            if self.entries.len() > 2 * self.entered + SLACK {
                self.sweep();
            }
        }
    }

    #[cold]
    fn sweep(&mut self) {
        self.entries.clear();
        self.entries.shrink_to(4 * self.entered + 2 * SLACK);
        self.entered = 0;
    }

    /// Only so many of the positions gone before are the same as when it was last asked.
    pub fn go_back_to(&mut self, seen: usize) {
        self.entered = self.entered.min(seen);
    }

    /// Whether a position is among those `seen`, to which it is otherwise added.
    #[inline(always)]
    pub fn repeats(&mut self, fingerprint: u64, seen: &mut Vec<u64>) -> bool {
        for (earlier, index) in seen[self.entered..].iter().zip(self.entered as i32..) {
            self.insert(*earlier, index);
        }
        let has_been = match self.entries.entry(fingerprint) {
            // The entry may be of another line of play.
            Entry::Occupied(entry) if seen.get(*entry.get() as usize) == Some(&fingerprint) => true,
            entry => {
                entry.insert_entry(seen.len() as i32);
                seen.push(fingerprint);
                false
            }
        };
        self.entered = seen.len();
        has_been
    }
}
