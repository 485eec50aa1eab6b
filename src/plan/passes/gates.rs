//! Works out before the innermost loop, once, that part of a veto which does not depend on it.

use crate::compile::Inspect;
use crate::compile::ir::{Expr, Slot};
use crate::plan::levels::Levels;
use crate::plan::questions::{asks, may_fail};
use crate::plan::shape::{Op, Search, Setting};

/// No more than this is judged again as quickly as it is remembered.
const TRIFLING: usize = 4;

pub(super) fn run(search: &mut Search, setting: Setting) {
    let Some(at) = search.last_choice() else { return };
    let Op::Choose(chosen, _) = search.ops[at] else { return };
    let levels = Levels::of_ops(&search.ops, setting);
    let is_guarded = search.ops[at..].iter().any(|op| matches!(op, Op::Require(_)));
    let (mut free, mut gates) = ((Slot::FIRST_RESERVED..Slot::UNUSED.0).map(Slot), Vec::new());
    for op in &mut search.ops[at..] {
        let Op::Refuse(_, condition) = op else { continue };
        // A question waits for the conditions before it.
        let mut must_wait = is_guarded;
        let (early, late): (Vec<Expr>, Vec<Expr>) = condition.conjuncts().iter().cloned().partition(|part| {
            let is_early = levels.of(part) < levels.of_slot(chosen) && !(must_wait && part.mentions(asks));
            must_wait |= !is_early;
            is_early
        });
        if (early.size() > TRIFLING || early.mentions(asks))
            && !condition.mentions(may_fail)
            && let Some(gate) = free.next()
        {
            *condition = Expr::all([Expr::Slot(gate)].into_iter().chain(late));
            gates.push((gate, Expr::all(early)));
        }
    }
    for (gate, early) in gates {
        let level = if early.mentions(asks) { levels.of_slot(chosen) - 1 } else { levels.of(&early) };
        let is_inside = |op: &Op| matches!(op, Op::Choose(slot, _) if levels.of_slot(*slot) > level);
        let before = search.ops.iter().position(is_inside).unwrap_or(at);
        search.ops.insert(before, Op::Let(gate, early));
    }
}
