//! Sowing a whole pile round a small circuit in one pass, when nothing looks at the pieces on their way.

use super::core::Core;
use super::program::{Lower, Watch};
use super::state::Layer;
use crate::compile::Route;
use crate::compile::ir::{Comparison, Expr, Motion, Slot, Way};
use crate::syntax::Stage;

pub(super) struct Sowing {
    layer: Layer,
    origin: Slot,
    /// For each square, where its lap begins and how long it is.
    starts: Box<[(u32, u32)]>,
    /// The squares sown in going once round from each square.
    laps: Box<[u8]>,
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
        let is_plain =
            self.game.pieces.marks.is_empty() && motion.on_landing.is_empty() && motion.becoming == *pile;
        let Route { entry, nodes, is_circuit, .. } = &*walk.route;
        if !(self.watch == Watch::Nothing && is_plain && *is_circuit && entry.len().max(nodes.len()) <= 64) {
            return None;
        }
        let (mut starts, mut laps) = (Vec::new(), Vec::new());
        for (origin, first) in entry.iter().map(|node| *node as usize).enumerate() {
            let round = (first..nodes.len())
                .chain(1..first)
                .map(|node| nodes[nodes[node].next as usize].square as u8);
            let start = laps.len();
            laps.extend(
                round.filter(|square| first != 0 && !(skips_origin && usize::from(*square) == origin)),
            );
            if first != 0 && laps.len() == start {
                return None;
            }
            starts.push((start as u32, (laps.len() - start) as u32));
        }
        Some(Sowing { layer: self.layer(*pile), origin: *origin, starts: starts.into(), laps: laps.into() })
    }
}

impl Sowing {
    /// The move has been found legal, so there are pieces to sow, and they are on the circuit.
    #[inline(always)]
    pub fn run(&self, core: &mut Core) {
        let origin = core.get(self.origin);
        let position = &mut core.state.position;
        let heaps = &mut position.heaps[self.layer.heaps..];
        let count = std::mem::take(&mut heaps[origin as usize].count);
        let (first, length) = self.starts[origin as usize];
        let lap = &self.laps[first as usize..][..length as usize];
        let mut bits = position.occupied[self.layer.words] & !(1 << origin);
        let (mut left, mut last) = (count as usize, 0);
        while left > 0 && !lap.is_empty() {
            let sown = &lap[..left.min(lap.len())];
            for square in sown {
                heaps[usize::from(*square)].count += 1;
                bits |= 1 << square;
                last = *square;
            }
            left -= sown.len();
        }
        position.occupied[self.layer.words] = bits;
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
