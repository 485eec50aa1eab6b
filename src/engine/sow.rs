//! Sowing a whole pile round a circuit in one pass, when nothing looks at the pieces on their way.

use std::sync::Arc;

use super::core::Core;
use super::program::{Lower, Watch};
use super::state::Layer;
use super::walk::reach;
use crate::compile::Route;
use crate::compile::ir::{Comparison, Expr, Motion, NOWHERE, Slot, Way};
use crate::syntax::Stage;

pub(super) struct Sowing {
    layer: Layer,
    origin: Slot,
    route: Arc<Route>,
    skips_origin: bool,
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
        let nodes = &walk.route.nodes[1..];
        let goes_somewhere =
            nodes.iter().all(|node| nodes[node.next.max(1) as usize - 1].square != node.square);
        let is_plain =
            self.game.pieces.marks.is_empty() && motion.on_landing.is_empty() && motion.becoming == *pile;
        (self.watch == Watch::Nothing && is_plain && walk.route.is_circuit && goes_somewhere).then(|| {
            Sowing { layer: self.layer(*pile), origin: *origin, route: walk.route.clone(), skips_origin }
        })
    }
}

impl Sowing {
    /// The move has been found legal, so there are pieces to sow, and they are on the circuit.
    #[inline(always)]
    pub fn run(&self, core: &mut Core) {
        let origin = core.get(self.origin);
        let position = &mut core.state.position;
        let (heaps, words) =
            (&mut position.heaps[self.layer.heaps..], &mut position.occupied[self.layer.words..]);
        let nodes = self.route.nodes.as_slice();
        let skipped = if self.skips_origin { origin } else { NOWHERE };
        let count = std::mem::take(&mut heaps[origin as usize].count);
        words[origin as usize / 64] &= !(1 << (origin % 64));
        let mut node = &nodes[self.route.entry[origin as usize] as usize];
        let mut left = count;
        while left > 0 {
            node = &nodes[node.next as usize];
            if node.square != skipped {
                let square = node.square as usize;
                heaps[square].count += 1;
                words[square / 64] |= 1 << (square % 64);
                left -= 1;
            }
        }
        core.burn(count as usize);
        core.changes += 1;
        for (slot, value) in
            [(Slot::ORIGIN, origin), (Slot::MOVING, count), (Slot::ARRIVING, 1), (Slot::DISTANCE, count)]
        {
            core.set(slot, value);
        }
        core.set(Slot::PATH_START, core.path.len() as i32);
        reach(core, node.square, |_| true);
    }
}
