//! A search that is known to give no move while the pieces stand still.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Builder;
use super::values::Number;
use crate::compile::ir::Expr;
use crate::engine::run::{Core, Generator};
use crate::engine::state::mixed;

/// Until so many turns have passed without a move, keeping a search costs more than it saves.
const IDLE_TURNS: u32 = 6;

struct SteadySearch {
    /// Tells its keys from those of any other.
    site: u64,
    inputs: Box<[Number]>,
    search: Generator,
}

impl SteadySearch {
    #[inline(never)]
    fn unless_barren(&self, core: &mut Core) -> bool {
        let board = core.state.position.board_hash() ^ self.site;
        let key = self.inputs.iter().fold(board, |key, input| mixed(key, input.get(core) as u64));
        let (fuel, found) = (core.fuel, core.moves.len());
        if core.recall(key).is_some() {
            return false;
        }
        let is_over = (self.search)(core);
        if core.moves.len() == found {
            core.keep(key, 0, fuel);
        }
        is_over
    }
}

impl Builder<'_> {
    pub(super) fn steady_search(&self, inputs: &[Expr], search: Generator) -> Generator {
        static SITES: AtomicU64 = AtomicU64::new(0);
        let site = mixed(0, SITES.fetch_add(1, Ordering::Relaxed));
        let steady = SteadySearch { site, inputs: inputs.iter().map(|it| self.number(it)).collect(), search };
        Box::new(move |core| match core.state.turn().wrapping_sub(core.last_moved) {
            ..IDLE_TURNS => (steady.search)(core),
            _ => steady.unless_barren(core),
        })
    }
}
