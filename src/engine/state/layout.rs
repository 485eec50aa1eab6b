//! Where each thing lies in the words of a position.
//!
//! In order: a word that is always zero, the hands, the variables and the heaps; then what follows from the
//! heaps, which is their bits and their totals.

use crate::compile::{Game, PileId};
use crate::plan::words_for;

/// Throws of a value below this are counted in words of their own.
pub(super) const SMALL_THROWS: usize = 16;

/// One word of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub(super) usize);

impl Cell {
    pub const ZERO: Self = Self(0);

    #[inline(always)]
    pub fn plus(self, offset: i32) -> Self {
        Self(self.0 + offset as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub square_count: usize,
    variables: usize,
    pub(super) heaps: usize,
    pub(super) bits: usize,
    totals: usize,
    pub(super) size: usize,
}

impl Layout {
    pub fn new(game: &Game) -> Self {
        let (square_count, piles) = (game.board.square_count(), game.pieces.piles.len());
        let variables = Hand::of(game.players.len()).values().0;
        let heaps = variables + game.initial_values.len();
        let bits = heaps + piles * (square_count + 1);
        let totals = bits + piles * 2 * words_for(square_count);
        Self { square_count, variables, heaps, bits, totals, size: totals + piles }
    }

    /// See [`crate::compile::Variable::first`].
    pub fn variable(&self, index: usize) -> Cell {
        Cell(self.variables + index)
    }

    pub fn layer(&self, pile: PileId) -> Layer {
        Layer {
            pile,
            heaps: Cell(self.heaps + pile.0 * (self.square_count + 1)),
            bits: self.bits + pile.0 * 2 * words_for(self.square_count),
            total: Cell(self.totals + pile.0),
        }
    }

    pub fn heap_count(&self) -> usize {
        self.bits - self.heaps
    }
}

/// The cells of one kind of pile.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub pile: PileId,
    /// One for each square. The first is for nowhere and stays empty, so reading it needs no test.
    pub heaps: Cell,
    bits: usize,
    pub total: Cell,
}

impl Layer {
    #[inline(always)]
    pub fn at(self, square: i32) -> Cell {
        self.heaps.plus(square)
    }

    /// A bit for each of the nth sixty-four squares that holds a piece, or with `is_crowd` two or more.
    #[inline(always)]
    pub fn bits(self, word: usize, is_crowd: bool) -> Cell {
        Cell(self.bits + 2 * word + usize::from(is_crowd))
    }
}

/// The cells of one player's throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hand(usize);

impl Hand {
    #[inline(always)]
    pub fn of(player: usize) -> Self {
        Self(1 + player * (SMALL_THROWS + 1))
    }

    /// A bit for each small value that is held, and the next bit for any other.
    #[inline(always)]
    pub fn values(self) -> Cell {
        Cell(self.0)
    }

    /// None unless the value is small.
    #[inline(always)]
    pub fn count(self, value: i32) -> Option<Cell> {
        ((value as usize) < SMALL_THROWS).then(|| Cell(self.0 + 1).plus(value))
    }
}
