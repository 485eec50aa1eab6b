//! "The squares of this region with such pieces", as a few operations on bits.

use super::core::Core;
use super::program::Lower;
use super::state::{Layer, Plane, Position, set_bits};
use crate::compile::ir::List;

/// Between the cost of an empty word and of a full one.
const WORK_FOR_A_WORD: usize = 4;

/// Sixty-four squares of a set.
#[derive(Clone, Copy)]
pub(super) struct Word {
    region: u64,
    /// Where the bits of the one or two piles are.
    piles: [Plane; 2],
    /// All ones if the squares wanted are those without the pieces.
    inverse: u64,
    first_square: i32,
}

impl Word {
    #[inline(always)]
    pub fn bits(&self, position: &Position) -> u64 {
        self.region & ((position.squares(self.piles[0]) | position.squares(self.piles[1])) ^ self.inverse)
    }

    /// Where its bits are and which of them count, if that is all there is to it.
    pub fn as_plain(&self) -> Option<(Plane, u64)> {
        (self.piles[0] == self.piles[1] && self.inverse == 0).then_some((self.piles[0], self.region))
    }

    /// The squares that it can ever have.
    pub fn region(self) -> impl Iterator<Item = i32> {
        set_bits(self.region).map(move |bit| self.first_square + bit as i32)
    }

    /// Takes the next square out of `bits`, which are not all zero.
    #[inline(always)]
    pub fn take(&self, bits: &mut u64, descending: bool) -> i32 {
        let bit = if descending { 63 - bits.leading_zeros() } else { bits.trailing_zeros() };
        *bits &= if descending { !(1 << bit) } else { *bits - 1 };
        self.first_square + bit as i32
    }
}

pub(super) struct SquareSet {
    /// In the order of the list.
    pub words: Box<[Word]>,
    pub descending: bool,
}

impl SquareSet {
    /// Whether each of its squares is sure to hold this kind of pile.
    pub fn all_hold(&self, layer: Layer) -> bool {
        let is_of_layer = |word: &Word| {
            let occupied = layer.occupied(word.first_square as usize / 64);
            word.as_plain().is_some_and(|(plane, _)| plane.crowded() == occupied.crowded())
        };
        self.words.iter().all(is_of_layer)
    }

    /// Keeps only the squares with two or more such pieces, if all hold some. Returns whether it could.
    pub fn keep_crowded(&mut self, layer: Layer) -> bool {
        let can = self.all_hold(layer);
        self.words.iter_mut().filter(|_| can).for_each(|word| word.piles = word.piles.map(Plane::crowded));
        can
    }

    /// Goes through the squares until `receive` returns true, and returns whether it did.
    #[inline(always)]
    pub fn any(&self, core: &mut Core, mut receive: impl FnMut(&mut Core, i32) -> bool) -> bool {
        for word in &self.words {
            if core.burn(WORK_FOR_A_WORD) {
                return true;
            }
            let mut bits = word.bits(&core.state.position);
            while bits != 0 {
                if receive(core, word.take(&mut bits, self.descending)) {
                    return true;
                }
            }
        }
        false
    }
}

/// Whether the order of a list, and anything that stands in it twice, matter to the one who asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Matters,
    Ignored,
}

impl Lower<'_> {
    pub fn square_set(&self, list: &List, order: Order) -> Option<SquareSet> {
        let List::With { squares, piles, wanted } = list else { return None };
        let squares = squares.constant()?;
        let (&[first @ second] | &[first, second]) = piles.ids.as_slice() else { return None };
        let descending = !squares.is_sorted_by(|a, b| a < b);
        if piles.marks != 0 || order == Order::Matters && descending && !squares.is_sorted_by(|a, b| a > b) {
            return None;
        }
        let mut regions = vec![0_u64; self.words()];
        squares.iter().for_each(|square| regions[*square as usize / 64] |= 1 << (square % 64));
        let word = |(index, region): (usize, u64)| Word {
            region,
            piles: [first, second].map(|pile| self.layer(pile).occupied(index)),
            inverse: if *wanted { 0 } else { u64::MAX },
            first_square: index as i32 * 64,
        };
        let mut words: Vec<_> =
            regions.into_iter().enumerate().filter(|(_, region)| *region != 0).map(word).collect();
        if descending {
            words.reverse();
        }
        Some(SquareSet { words: words.into(), descending })
    }
}
