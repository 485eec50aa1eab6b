//! Sowing a whole heap of unmarked pieces round a circuit of the first sixty-four squares.

use super::layout::Layer;
use super::position::{Part, Position};

/// Nearly all sowings are of no more pieces than this, and most of no more than half.
const HANDFUL: usize = 16;

/// Where a sowing from one square goes.
pub struct Lap {
    /// Once round.
    squares: Box<[u8]>,
    first: [u8; HANDFUL],
    /// What sowing one piece does, what sowing two does, and so on.
    handfuls: [Sown; HANDFUL],
}

#[derive(Clone, Copy, Default)]
struct Sown {
    /// The squares that get at least one piece, and at least two.
    bits: [u64; 2],
    /// What is added to the hash.
    hash: u64,
    last: u8,
}

impl Position {
    pub(in crate::engine) fn lap(&self, layer: Layer, origin: i32, squares: &[u8]) -> Lap {
        let first = std::array::from_fn(|index| squares[index % squares.len()]);
        let mut sown = Sown::default();
        let handfuls = first.map(|square| {
            sown = self.one_more(sown, layer, origin, square);
            sown
        });
        Lap { squares: squares.into(), first, handfuls }
    }

    #[inline(always)]
    fn one_more(&self, sown: Sown, layer: Layer, origin: i32, last: u8) -> Sown {
        let ([once, twice], bit) = (sown.bits, 1 << last);
        let [from, to] = [origin, last.into()].map(|square| self.keys[layer.at(square).0]);
        Sown {
            bits: [once | bit, twice | once & bit],
            hash: sown.hash.wrapping_add(to).wrapping_sub(from),
            last,
        }
    }

    /// Returns how many pieces were sown, and where the last fell.
    #[inline(always)]
    pub(in crate::engine) fn sow(&mut self, layer: Layer, origin: i32, lap: &Lap) -> (i32, i32) {
        let count = self.number(layer.at(origin)) as usize;
        if self.keeps_journal {
            self.will_sow(layer, origin, &lap.squares[..lap.squares.len().min(count)]);
        }
        let heaps = &mut self.words[layer.heaps.0..];
        heaps[origin as usize] = 0;
        let Sown { bits: [once, twice], hash, last } = match lap.handfuls.get(count.wrapping_sub(1)) {
            Some(handful) => {
                // Nearly always the same number of rounds, so that the processor has nothing to guess.
                for round in 0..HANDFUL {
                    if round == HANDFUL / 2 && count <= round {
                        break;
                    }
                    heaps[usize::from(lap.first[round])] += u64::from(round < count);
                }
                *handful
            }
            None => self.sow_many(layer, origin, lap, count),
        };
        if let Some([occupied, crowded]) = self.words[layer.bits(0, false).0..].first_chunk_mut() {
            let others = !(1 << origin);
            (*occupied, *crowded) =
                (*occupied & others | once, (*crowded | *occupied & once) & others | twice);
        }
        self.hash[Part::Board as usize] = self.board_hash().wrapping_add(hash);
        (count as i32, last.into())
    }

    #[inline(never)]
    fn sow_many(&mut self, layer: Layer, origin: i32, lap: &Lap, count: usize) -> Sown {
        let mut sown = Sown::default();
        for square in lap.squares.iter().cycle().take(count) {
            self.words[layer.at((*square).into()).0] += 1;
            sown = self.one_more(sown, layer, origin, *square);
        }
        sown
    }

    #[inline(never)]
    fn will_sow(&mut self, layer: Layer, origin: i32, squares: &[u8]) {
        self.will_change([layer.at(origin), layer.bits(0, false), layer.bits(0, true)]);
        squares.iter().for_each(|square| self.will_change([layer.at((*square).into())]));
    }
}
