//! Judges the conditions on a chosen square for sixty-four squares at once.

use crate::compile::Inspect;
use crate::compile::ir::{Expr, List, Mesh};
use crate::plan::levels::Levels;
use crate::plan::questions::{asks, may_fail};
use crate::plan::shape::{Op, Search, Setting};
use crate::plan::sieve::{LARGEST_CONDITION, Order, Sifter, asks_of_each, narrowed, sifted};
use crate::syntax::Stage;

pub(super) fn run(search: &mut Search, setting: Setting) {
    let (levels, square_count) = (Levels::of_ops(&search.ops, setting), setting.game.board.square_count());
    let mut ops = std::mem::take(&mut search.ops).into_iter().peekable();
    while let Some(mut op) = ops.next() {
        let mut left = Vec::new();
        if let Op::Choose(slot, among) = &mut op
            && let Some(mut squares) = sifted(among, Order::Matters, square_count)
        {
            let is_fixed = |value: &Expr| levels.of(value) < levels.of_slot(*slot);
            let sifter = Sifter { square_count, slot: *slot, is_fixed: &is_fixed };
            let (mut room, mut is_guarded) = (LARGEST_CONDITION, false);
            while let Some(test) = ops.next_if(Op::is_test) {
                match meshes_of(&test, &sifter, room).filter(|_| !(is_guarded && test.mentions(asks))) {
                    Some(meshes) => (squares, room) = (narrowed(squares, meshes), room - test.size()),
                    None => {
                        is_guarded |= matches!(test, Op::Require(_));
                        left.push(test);
                    }
                }
            }
            if room < LARGEST_CONDITION {
                *among = List::Sifted(squares);
            }
        }
        search.ops.extend([op].into_iter().chain(left));
    }
}

/// None if nothing would be gained.
fn meshes_of(test: &Op, sifter: &Sifter, room: usize) -> Option<Vec<Mesh>> {
    let meshes = match test {
        _ if test.size() > room || test.mentions(may_fail) => return None,
        Op::Require(condition) => sifter.meshes(condition, true),
        Op::Refuse(Stage::Move, condition) => sifter.meshes(condition, false),
        _ => return None,
    };
    (!matches!(meshes[..], [Mesh::Each(..)]) && !asks_of_each(&meshes)).then_some(meshes)
}
