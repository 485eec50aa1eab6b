//! A position as one run of words, with a hash that follows every change and a journal to take changes back.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::layout::{Cell, Hand, Layout};
use crate::compile::Game;

/// The step number of a turn that has not begun.
pub const NOT_BEGUN: usize = usize::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cursor {
    pub mover: usize,
    pub next: usize,
    pub step: usize,
    pub thrown: i32,
    pub again: bool,
}

/// A position is hashed in two parts, since much depends on the first alone.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Board,
    /// Hands and variables.
    Rest,
}

/// What most games never have, and so has no word of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Rare {
    /// Held throws of a value that is not small.
    Throws(Hand, i32),
    /// Pieces of a heap that are on a later pass of their track over its square.
    Pieces(Cell, i32),
}

/// What each thing was before it changed.
#[derive(Debug, Default)]
struct Journal {
    words: Vec<(Cell, u64)>,
    rare: Vec<(Rare, i32)>,
}

/// All that the rules can see, but for the number of the turn and the positions gone before.
#[derive(Debug)]
pub struct Position {
    pub(super) words: Vec<u64>,
    /// How many there are of each. None is zero.
    pub(super) rare: BTreeMap<Rare, i32>,
    pub(in crate::engine) cursor: Cursor,
    /// Of each [`Part`]. Each piece and each small throw adds the key of its cell.
    pub(super) hash: [u64; 2],
    pub(super) keys: Arc<[u64]>,
    pub(super) layout: Layout,
    journal: Journal,
    pub(super) keeps_journal: bool,
}

/// A position to come back to.
pub(super) struct Bookmark {
    words: usize,
    rare: usize,
    cursor: Cursor,
    hash: [u64; 2],
    kept_journal: bool,
}

/// Folds a number into a hash, by the finaliser of SplitMix64.
#[inline(always)]
pub fn mixed(hash: u64, number: u64) -> u64 {
    let z = (hash ^ number).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

impl Position {
    /// An empty board, before the setup.
    pub(super) fn empty(game: &Game) -> Self {
        let layout = Layout::new(game);
        let mut words = vec![0; layout.size];
        for (index, value) in game.initial_values.iter().enumerate() {
            words[layout.variable(index).0] = u64::from(*value as u32);
        }
        Self {
            words,
            rare: BTreeMap::new(),
            cursor: Cursor { step: NOT_BEGUN, ..Cursor::default() },
            hash: [0; 2],
            keys: (0..layout.bits as u64).map(|cell| mixed(0, cell << 32) | 1).collect(),
            layout,
            journal: Journal::default(),
            keeps_journal: false,
        }
    }

    #[inline(always)]
    pub(in crate::engine) fn bits(&self, cell: Cell) -> u64 {
        self.words[cell.0]
    }

    /// A variable, a total, or the count of a heap or of a throw.
    #[inline(always)]
    pub(in crate::engine) fn number(&self, cell: Cell) -> i32 {
        self.words[cell.0] as i32
    }

    /// Of the pieces, the hands, the variables and who is to move.
    #[inline(always)]
    pub(in crate::engine) fn fingerprint(&self) -> u64 {
        // Cell zero never changes, so its key is free.
        let [board, rest] = self.hash;
        (board ^ rest).wrapping_add(self.keys[0].wrapping_mul(self.cursor.mover as u64))
    }

    /// The same with how far the turn has got, and with a number of the caller's.
    #[inline(always)]
    pub fn situation(&self, salt: u64) -> u64 {
        let Cursor { next, step, thrown, again, .. } = self.cursor;
        let cursor =
            (next as u64) << 56 ^ (step as u64) << 33 ^ u64::from(again) << 32 ^ u64::from(thrown as u32);
        mixed(self.fingerprint().wrapping_add(salt.wrapping_mul(0xD6E8_FEB8_6659_FD93)), cursor)
    }

    /// A fingerprint of the pieces alone.
    #[inline(always)]
    pub(in crate::engine) fn board_hash(&self) -> u64 {
        self.hash[Part::Board as usize]
    }

    /// Returns whether it changed.
    #[inline(always)]
    pub(in crate::engine) fn set_variable(&mut self, cell: Cell, value: i32) -> bool {
        let before = self.number(cell);
        if before != value {
            self.will_change([cell]);
            self.words[cell.0] = u64::from(value as u32);
            self.rehash(Part::Rest, self.keys[cell.0], before as u32, value as u32);
        }
        before != value
    }

    /// For so many more pieces or throws in a cell.
    #[inline(always)]
    pub(super) fn hash_in(&mut self, part: Part, cell: Cell, count: i32) {
        let hash = &mut self.hash[part as usize];
        *hash = hash.wrapping_add(self.keys[cell.0].wrapping_mul(count as u64));
    }

    /// For numbers that may differ in their high bits alone, which a product would lose.
    #[inline(never)]
    pub(super) fn rehash(&mut self, part: Part, key: u64, before: u32, after: u32) {
        let hash = &mut self.hash[part as usize];
        *hash = hash.wrapping_add(mixed(key, after.into())).wrapping_sub(mixed(key, before.into()));
    }

    #[cold]
    pub(super) fn change_rare(&mut self, rare: Rare, by: i32) {
        let before = self.rare.get(&rare).copied().unwrap_or(0);
        if self.keeps_journal {
            self.journal.rare.push((rare, before));
        }
        self.write_rare(rare, before + by);
        let (cell, number) = match rare {
            Rare::Throws(hand, value) => (hand.values(), value),
            Rare::Pieces(heap, pass) => (heap, pass),
        };
        let part = if matches!(rare, Rare::Pieces(..)) { Part::Board } else { Part::Rest };
        self.rehash(part, mixed(!self.keys[cell.0], number as u64), before as u32, (before + by) as u32);
    }

    fn write_rare(&mut self, rare: Rare, count: i32) {
        if count == 0 {
            self.rare.remove(&rare)
        } else {
            self.rare.insert(rare, count)
        };
    }

    /// Must come before any write to these cells.
    #[inline(always)]
    pub(super) fn will_change<const N: usize>(&mut self, cells: [Cell; N]) {
        if self.keeps_journal {
            self.write_down(cells);
        }
    }

    #[cold]
    fn write_down<const N: usize>(&mut self, cells: [Cell; N]) {
        self.journal.words.extend(cells.into_iter().map(|cell| (cell, self.words[cell.0])));
    }

    pub(super) fn bookmark(&mut self) -> Bookmark {
        let kept_journal = std::mem::replace(&mut self.keeps_journal, true);
        let (words, rare) = (self.journal.words.len(), self.journal.rare.len());
        Bookmark { words, rare, cursor: self.cursor, hash: self.hash, kept_journal }
    }

    pub(super) fn go_back(&mut self, to: Bookmark) {
        self.journal.words.drain(to.words..).rev().for_each(|(cell, word)| self.words[cell.0] = word);
        while self.journal.rare.len() > to.rare
            && let Some((rare, count)) = self.journal.rare.pop()
        {
            self.write_rare(rare, count);
        }
        (self.cursor, self.hash, self.keeps_journal) = (to.cursor, to.hash, to.kept_journal);
    }
}

// Written out so that `clone_from` reuses its buffer, which a derived one does not. A copy has no past.
impl Clone for Position {
    fn clone(&self) -> Self {
        let (words, rare, keys) = (self.words.clone(), self.rare.clone(), self.keys.clone());
        Self { words, rare, keys, journal: Journal::default(), keeps_journal: false, ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        if !(self.rare.is_empty() && source.rare.is_empty()) {
            self.rare.clone_from(&source.rare);
        }
        // Threads would contend for the count of references.
        if !Arc::ptr_eq(&self.keys, &source.keys) {
            (self.keys, self.layout) = (source.keys.clone(), source.layout);
        }
        (self.cursor, self.hash) = (source.cursor, source.hash);
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        (self.cursor, self.layout, &self.words, &self.rare)
            == (other.cursor, other.layout, &other.words, &other.rare)
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (others, heaps) = self.words[..self.layout.bits].split_at(self.layout.heaps);
        heaps.iter().for_each(|heap| (*heap as u32, (heap >> 32) as u32).hash(hasher));
        others.iter().for_each(|word| word.hash(hasher));
        (&self.rare, self.cursor).hash(hasher);
    }
}

/// The places of the ones in a number, least first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
