//! Results that are kept while the pieces stand still.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Builder;
use super::values::Number;
use crate::compile::ir::Expr;
use crate::engine::run::{Core, Generator};
use crate::engine::state::mixed;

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
        Box::new(move |core| {
            let (board, fuel, found) = (core.state.position.board_hash(), core.fuel, core.moves.len());
            if core.memory.barren_board == board {
                let key = key.of(core);
                if core.recall(key).is_some() {
                    return false;
                }
            }
            let is_over = search(core);
            if core.moves.len() == found && std::mem::replace(&mut core.memory.barren_board, board) == board {
                let key = key.of(core);
                core.keep(key, 0, fuel);
            }
            is_over
        })
    }
}
