//! Sowing a whole pile round a small circuit in one pass, when nothing looks at the pieces on their way.

use super::core::Core;
use super::program::{Lower, Watch};
use super::state::Layer;
use crate::compile::Route;
use crate::compile::ir::{Comparison, Expr, Motion, Slot, Way};
use crate::syntax::Stage;

pub(super) struct Sowing {
    layer: Layer,
    pub origin: Slot,
    starts: Box<[Start]>,
}

/// Most sowings are of no more pieces than this.
const HANDFUL: usize = 8;

/// Where a sowing from one square goes.
struct Start {
    /// Once round.
    lap: Box<[u8]>,
    first: [u8; HANDFUL],
    /// The squares that the first so many pieces reach, and those that they reach twice, as bits.
    reached: [[u64; 2]; HANDFUL],
}

/// The squares with at least one piece and with at least two, when two lots of pieces are put together.
#[inline(always)]
fn joined([occupied, crowded]: [u64; 2], [once, twice]: [u64; 2]) -> [u64; 2] {
    [occupied | once, crowded | twice | occupied & once]
}

impl Lower<'_> {
    pub fn plain_sowing(&self, motion: &Motion) -> Option<Sowing> {
        let Motion { pile, amount: None, from: Expr::Slot(origin), way: Way::Sow(walk), .. } = motion else {
            return None;
        };
        let is_origin = Expr::compare(Comparison::Equal, Expr::Slot(Slot::HERE), Expr::Slot(Slot::ORIGIN));
        let skips_origin = match walk.skips.as_slice() {
            [] => false,
            [(Stage::Step, guard)] if guard.condition == is_origin => true,
            _ => return None,
        };
        let is_plain = self.game.pieces.marks.is_empty()
            && !self.game.remembers_places
            && motion.on_landing.is_empty()
            && motion.becoming == *pile;
        let Route { entry, nodes, is_circuit, .. } = &*walk.route;
        if !(self.watch == Watch::Nothing && is_plain && *is_circuit && entry.len().max(nodes.len()) <= 64) {
            return None;
        }
        let mut starts = Vec::new();
        for (origin, first) in entry.iter().map(|node| *node as usize).enumerate() {
            let round = (first.max(1)..nodes.len())
                .chain(1..first)
                .map(|node| nodes[nodes[node].next as usize].square as u8);
            let lap: Box<[u8]> =
                round.filter(|square| !(skips_origin && usize::from(*square) == origin)).collect();
            if lap.is_empty() {
                return None;
            }
            let first = std::array::from_fn(|index| lap[index % lap.len()]);
            let reached = std::array::from_fn(|index| {
                first[..=index].iter().fold([0; 2], |bits, square| joined(bits, [1 << square, 0]))
            });
            starts.push(Start { lap, first, reached });
        }
        Some(Sowing { layer: self.layer(*pile), origin: *origin, starts: starts.into() })
    }
}

impl Sowing {
    /// The move has been found legal, so there are pieces to sow, and they are on the circuit.
    #[inline(always)]
    pub fn run(&self, core: &mut Core, origin: i32) {
        let position = &mut core.state.position;
        let heaps = &mut position.heaps[self.layer.heaps..];
        let count = std::mem::take(&mut heaps[origin as usize].count);
        let start = &self.starts[origin as usize];
        let mut bits = position.bits[self.layer.words].map(|bits| bits & !(1 << origin));
        let mut last = 0;
        if let Some(index) = (count as usize).checked_sub(1).filter(|index| *index < HANDFUL) {
            // Always the same number of rounds, so that the processor has nothing to guess.
            for (round, square) in start.first.iter().enumerate() {
                heaps[usize::from(*square)].count += i32::from(round <= index);
            }
            (bits, last) = (joined(bits, start.reached[index]), start.first[index]);
        } else {
            for square in start.lap.iter().cycle().take(count as usize) {
                heaps[usize::from(*square)].count += 1;
                (bits, last) = (joined(bits, [1 << square, 0]), *square);
            }
        }
        position.bits[self.layer.words] = bits;
        core.burn(count as usize);
        core.changes += 1;
        let last = last.into();
        core.describe([
            (Slot::ORIGIN, origin),
            (Slot::MOVING, count),
            (Slot::ARRIVING, 1),
            (Slot::DISTANCE, count),
            (Slot::DESTINATION, last),
            (Slot::HERE, last),
            (Slot::PATH_END, 0),
        ]);
    }
}
