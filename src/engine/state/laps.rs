//! Sowing a whole heap of unmarked pieces round a circuit of the first sixty-four squares.

use super::heaps::Heap;
use super::layout::Layer;
use super::position::{Part, Position};

/// Most sowings are of no more pieces than this.
const HANDFUL: usize = 8;

/// Where a sowing from one square goes.
pub struct Lap {
    /// Once round.
    squares: Box<[u8]>,
    first: [u8; HANDFUL],
    /// What sowing one piece does, what sowing two does, and so on.
    handfuls: [Sown; HANDFUL],
}

#[derive(Clone, Copy)]
struct Sown {
    /// The squares with at least one piece, and with at least two.
    bits: [u64; 2],
    hash: u64,
}

impl Sown {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        let ([occupied, crowded], [once, twice]) = (self.bits, other.bits);
        Self {
            bits: [occupied | once, crowded | twice | occupied & once],
            hash: self.hash.wrapping_add(other.hash),
        }
    }
}

impl Position {
    pub(in crate::engine) fn lap(&self, layer: Layer, squares: &[u8]) -> Lap {
        let first = std::array::from_fn(|index| squares[index % squares.len()]);
        let mut sown = Sown { bits: [0; 2], hash: 0 };
        let handfuls = first.map(|square| {
            sown = sown.and(self.one_piece(layer, square));
            sown
        });
        Lap { squares: squares.into(), first, handfuls }
    }

    #[inline(always)]
    fn one_piece(&self, layer: Layer, square: u8) -> Sown {
        Sown { bits: [1 << square, 0], hash: self.keys[layer.at(square.into()).0] }
    }

    /// Returns how many pieces were sown, and where the last fell.
    #[inline(always)]
    pub(in crate::engine) fn sow(&mut self, layer: Layer, origin: i32, lap: &Lap) -> (i32, i32) {
        let planes = [layer.bits(0, false), layer.bits(0, true)];
        let Heap { count, .. } = self.heap(layer, origin);
        if self.keeps_journal {
            self.will_sow(layer, origin, &lap.squares[..lap.squares.len().min(count as usize)]);
        }
        self.words[layer.at(origin).0] = 0;
        self.hash_in(Part::Board, layer.at(origin), -count);
        let others = !(1 << origin);
        let mut sown = Sown {
            bits: [self.bits(planes[0]) & others, self.bits(planes[1]) & others],
            hash: self.board_hash(),
        };
        let mut last = 0;
        if let Some(index) = (count as usize).checked_sub(1).filter(|index| *index < HANDFUL) {
            let heaps = &mut self.words[layer.heaps.0..];
            // Always the same number of rounds, so that the processor has nothing to guess.
            for (round, square) in lap.first.iter().enumerate() {
                heaps[usize::from(*square)] += u64::from(round <= index);
            }
            (sown, last) = (sown.and(lap.handfuls[index]), lap.first[index]);
        } else {
            for square in lap.squares.iter().cycle().take(count as usize) {
                self.words[layer.at((*square).into()).0] += 1;
                (sown, last) = (sown.and(self.one_piece(layer, *square)), *square);
            }
        }
        [self.words[planes[0].0], self.words[planes[1].0]] = sown.bits;
        self.hash[Part::Board as usize] = sown.hash;
        (count, last.into())
    }

    #[inline(never)]
    fn will_sow(&mut self, layer: Layer, origin: i32, squares: &[u8]) {
        self.will_change([layer.at(origin), layer.bits(0, false), layer.bits(0, true)]);
        squares.iter().for_each(|square| self.will_change([layer.at((*square).into())]));
    }
}
