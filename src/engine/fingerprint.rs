//! Positions as single numbers, to tell whether they have been met before.

use super::state::{Cursor, Heap, Position};
use crate::compile::Game;

/// Hashes positions for the test of repetition, as a sum of products so that it is quick.
pub(super) struct Fingerprinter {
    heap_keys: Vec<u64>,
    has_marks: bool,
}

/// The finaliser of SplitMix64.
fn scramble(seed: u64) -> u64 {
    let z = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

impl Fingerprinter {
    pub fn new(blank: &Position, game: &Game) -> Self {
        let heaps = if game.tests_repetition { blank.heaps.len() } else { 0 };
        Self {
            heap_keys: (0..heaps as u64).map(|index| scramble(index << 32) | 1).collect(),
            has_marks: !game.pieces.marks.is_empty(),
        }
    }

    pub fn of(&self, position: &Position) -> u64 {
        let sum = |value: fn(&Heap) -> u32| {
            let products = position
                .heaps
                .iter()
                .zip(&self.heap_keys)
                .map(|(heap, key)| key.wrapping_mul(value(heap).into()));
            products.fold(0, u64::wrapping_add)
        };
        let board =
            sum(|heap| heap.count as u32) ^ if self.has_marks { scramble(sum(|heap| heap.marks)) } else { 0 };
        with_the_rest(board, position)
    }
}

/// Hashes a position in any game, with all that the turn keeps track of. Only occupied squares take time.
pub(super) fn fingerprint_in_turn(position: &Position) -> u64 {
    let Cursor { next, step, thrown, again, .. } = position.cursor;
    let cursor = [next as u64, step as u64, thrown as u64, again.into()];
    let heaps = position.occupied_heaps().map(|(index, heap)| {
        scramble(scramble((index as u64) << 32 | heap.count as u64) ^ u64::from(heap.marks))
    });
    let board = heaps.fold(0, u64::wrapping_add);
    with_the_rest(cursor.into_iter().fold(board, |hash, part| scramble(hash ^ part)), position)
}

#[inline(always)]
fn with_the_rest(board: u64, position: &Position) -> u64 {
    // Unscrambled, another mover and another throw could cancel out.
    let mut hash = scramble(board.wrapping_add(position.cursor.mover as u64));
    for (player, hand) in position.hands.iter().enumerate().filter(|(_, hand)| !hand.is_empty()) {
        for held in hand.iter() {
            hash = scramble(scramble(hash ^ held.value as u64) ^ (held.count as u64) << 8 ^ player as u64);
        }
    }
    for group in position.passes.all() {
        hash = scramble(scramble(hash ^ group.heap as u64) ^ (group.pass as u64) << 32 ^ group.count as u64);
    }
    position.variables.iter().fold(hash, |hash, value| scramble(hash) ^ *value as u64)
}
