//! Results that are kept while the pieces stand still.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Builder;
use super::values::Number;
use crate::compile::ir::Expr;
use crate::engine::run::{Core, Generator};
use crate::engine::state::mixed;

/// Until so many turns have passed without a move, keeping a search costs more than it saves.
const IDLE_TURNS: u32 = 6;

/// Makes the key of one kept result.
struct Key {
    site: u64,
    inputs: Box<[Number]>,
}

impl Key {
    #[inline(always)]
    fn of(&self, core: &mut Core) -> u64 {
        let board = core.state.position.board_hash() ^ self.site;
        self.inputs.iter().fold(board, |key, input| mixed(key, input.get(core) as u64))
    }
}

impl Builder<'_> {
    fn key(&self, inputs: &[Expr]) -> Key {
        static SITES: AtomicU64 = AtomicU64::new(0);
        let site = mixed(0, SITES.fetch_add(1, Ordering::Relaxed));
        Key { site, inputs: inputs.iter().map(|input| self.number(input)).collect() }
    }

    pub(super) fn steady_value(&self, inputs: &[Expr], value: &Expr) -> Number {
        let (key, value) = (self.key(inputs), self.number(value));
        Number::code(move |core| {
            let (key, fuel) = (key.of(core), core.fuel);
            core.recall(key).unwrap_or_else(|| {
                let value = value.get(core);
                core.keep(key, value, fuel);
                value
            })
        })
    }

    pub(super) fn steady_search(&self, inputs: &[Expr], search: Generator) -> Generator {
        let key = self.key(inputs);
        Box::new(move |core| match core.state.turn().wrapping_sub(core.last_moved) {
            ..IDLE_TURNS => search(core),
            _ => search_unless_barren(core, &key, &search),
        })
    }
}

#[inline(never)]
fn search_unless_barren(core: &mut Core, key: &Key, search: &Generator) -> bool {
    let (key, fuel, found) = (key.of(core), core.fuel, core.moves.len());
    if core.recall(key).is_some() {
        return false;
    }
    let is_over = search(core);
    if core.moves.len() == found {
        core.keep(key, 0, fuel);
    }
    is_over
}
