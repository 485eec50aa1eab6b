//! "The squares of this region with such pieces", as a few operations on bits.

use std::sync::Arc;

use super::Builder;
use super::values::Number;
use crate::compile::ir::{Mesh, Run, Slot, Squares};
use crate::engine::run::{Core, Test};
use crate::engine::state::{Cell, Layer, Position, set_bits};
use crate::plan::words_for;

/// The squares of a run that are in either plane, or with `flip` all ones in neither, and not in `except`.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub run: Run,
    planes: [Cell; 2],
    flip: u64,
    except: Cell,
}

impl Word {
    #[inline(always)]
    pub fn bits(&self, position: &Position) -> u64 {
        let either = position.bits(self.planes[0]) | position.bits(self.planes[1]);
        self.run.bits & (either ^ self.flip) & !position.bits(self.except)
    }

    /// The one cell that it reads, if that is all there is to it.
    pub fn plane(&self) -> Option<Cell> {
        (self.planes[0] == self.planes[1] && self.flip == 0 && self.except == Cell::ZERO)
            .then_some(self.planes[0])
    }

    /// Takes the next square out of `bits`, which are not all zero.
    #[inline(always)]
    pub fn take(&self, bits: &mut u64) -> i32 {
        let bit;
        (bit, *bits) = match self.run.descends {
            true => (bits.ilog2(), *bits ^ 1 << bits.ilog2()),
            false => (bits.trailing_zeros(), *bits & (*bits - 1)),
        };
        self.run.word as i32 * 64 + bit as i32
    }
}

/// See [`Mesh`].
enum MeshCode {
    Among(Arc<[u64]>),
    Table {
        key: Number,
        masks: Arc<[u64]>,
        words: usize,
        last_row: usize,
    },
    Holding {
        layers: [Layer; 2],
        is_crowd: bool,
        flip: u64,
    },
    When(Test),
    Each(Slot, Test),
    Unless(Box<[MeshCode]>),
    /// All but a region, while the test holds.
    Sparing(Arc<[u64]>, Test),
}

fn sift(sieve: &[MeshCode], core: &mut Core, word: usize, mut bits: u64) -> u64 {
    for mesh in sieve {
        bits &= match mesh {
            MeshCode::Among(mask) => mask[word],
            MeshCode::Table { key, masks, words, last_row } => {
                masks[(key.get(core) as usize).min(*last_row) * words + word]
            }
            MeshCode::Holding { layers: [a, b], is_crowd, flip } => {
                let position = &core.state.position;
                (position.bits(a.bits(word, *is_crowd)) | position.bits(b.bits(word, *is_crowd))) ^ flip
            }
            MeshCode::When(test) => u64::from(test(core)).wrapping_neg(),
            MeshCode::Each(slot, test) => set_bits(bits).fold(0, |passed, bit| {
                core.set(*slot, (word * 64 + bit) as i32);
                passed | u64::from(!core.burn(1) && test(core)) << bit
            }),
            MeshCode::Sparing(mask, test) => {
                if bits & mask[word] != 0 && test(core) {
                    !mask[word]
                } else {
                    bits
                }
            }
            MeshCode::Unless(inner) => !sift(inner, core, word, bits),
        };
        if bits == 0 {
            break;
        }
    }
    bits
}

pub(super) struct SquareSet {
    /// In the order of the list.
    pub words: Box<[Word]>,
    sieve: Box<[MeshCode]>,
}

impl SquareSet {
    /// Its one word, if that is all there is to it.
    pub fn only_word(&self) -> Option<Word> {
        if let ([word], []) = (&*self.words, &*self.sieve) { Some(*word) } else { None }
    }

    #[inline(always)]
    pub fn bits(&self, core: &mut Core, word: &Word) -> u64 {
        let bits = word.bits(&core.state.position);
        if bits == 0 || self.sieve.is_empty() { bits } else { sift(&self.sieve, core, word.run.word, bits) }
    }

    /// All its words laid over one another.
    #[inline(always)]
    pub fn overlaid(&self, core: &mut Core) -> u64 {
        match &*self.words {
            [word] => self.bits(core, word),
            words => words.iter().fold(0, |bits, word| bits | self.bits(core, word)),
        }
    }

    #[inline(always)]
    pub fn count(&self, core: &mut Core) -> i32 {
        core.burn(self.words.len() / 4);
        self.words.iter().map(|word| self.bits(core, word).count_ones() as i32).sum()
    }

    /// How many pieces of these piles stand on it.
    pub fn pieces(self, layers: Box<[Layer]>) -> Number {
        #[inline(always)]
        fn on(position: &Position, layer: Layer, word: &Word, squares: u64) -> i32 {
            let index = word.run.word;
            let [held, crowded] = [false, true].map(|it| squares & position.bits(layer.bits(index, it)));
            let more = set_bits(crowded).map(|bit| position.heap(layer, (index * 64 + bit) as i32).count - 1);
            held.count_ones() as i32 + more.sum::<i32>()
        }
        if let (&[word], &[layer]) = (&*self.words, &*layers) {
            return Number::code(move |core| {
                let squares = self.bits(core, &word);
                core.burn(1);
                on(&core.state.position, layer, &word, squares)
            });
        }
        Number::code(move |core| {
            core.burn(self.words.len());
            self.words.iter().fold(0, |sum: i32, word| {
                let squares = self.bits(core, word);
                let counts = layers.iter().map(|layer| on(&core.state.position, *layer, word, squares));
                counts.fold(sum, i32::saturating_add)
            })
        })
    }

    /// Goes through the squares until `receive` returns true, and returns whether it did.
    #[inline(always)]
    pub fn any(&self, core: &mut Core, mut receive: impl FnMut(&mut Core, i32) -> bool) -> bool {
        core.burn(self.words.len() / 4);
        for word in &self.words {
            let mut bits = self.bits(core, word);
            while bits != 0 {
                if core.burn(1) || receive(core, word.take(&mut bits)) {
                    return true;
                }
            }
        }
        false
    }
}

fn flip(wanted: bool) -> u64 {
    if wanted { 0 } else { u64::MAX }
}

impl Builder<'_> {
    pub(super) fn square_set(&self, Squares { runs, sieve }: &Squares) -> SquareSet {
        let (except, sieve) = match sieve.as_slice() {
            [Mesh::Holding { piles: [a, b], is_crowd, wanted: false }, rest @ ..] if a == b => {
                (Some((*a, *is_crowd)), rest)
            }
            all => (None, all),
        };
        let (first, rest) = match sieve {
            [Mesh::Holding { piles, is_crowd, wanted }, rest @ ..] => {
                (Some((piles, *is_crowd, *wanted)), rest)
            }
            all => (None, all),
        };
        let word = |&run: &Run| {
            let plane = |pile, is_crowd| self.layer(pile).bits(run.word, is_crowd);
            Word {
                run,
                planes: first
                    .map_or([Cell::ZERO; 2], |(piles, is_crowd, _)| piles.map(|it| plane(it, is_crowd))),
                flip: flip(first.is_some_and(|(.., wanted)| wanted)),
                except: except.map_or(Cell::ZERO, |(pile, is_crowd)| plane(pile, is_crowd)),
            }
        };
        SquareSet { words: runs.iter().map(word).collect(), sieve: self.sieve(rest) }
    }

    fn sieve(&self, meshes: &[Mesh]) -> Box<[MeshCode]> {
        let square_count = self.layout.square_count;
        let code = |mesh: &Mesh| match mesh {
            Mesh::Among(mask) => MeshCode::Among(mask.clone()),
            Mesh::Table(key, masks) => MeshCode::Table {
                key: self.number(key),
                masks: masks.clone(),
                words: words_for(square_count),
                last_row: masks.len() / words_for(square_count) - 1,
            },
            &Mesh::Holding { piles, is_crowd, wanted } => {
                MeshCode::Holding { layers: piles.map(|pile| self.layer(pile)), is_crowd, flip: flip(wanted) }
            }
            Mesh::When(condition) => MeshCode::When(self.test(condition)),
            Mesh::Each(slot, condition) => MeshCode::Each(*slot, self.test(condition)),
            Mesh::Unless(inner) => match inner.as_slice() {
                [Mesh::Among(mask), Mesh::When(it)] => MeshCode::Sparing(mask.clone(), self.test(it)),
                _ => MeshCode::Unless(self.sieve(inner)),
            },
        };
        meshes.iter().map(code).collect()
    }
}
