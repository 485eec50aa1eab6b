//! Does not look for moves that need a throw while the hand is empty.

use crate::compile::ir::{Expr, List};
use crate::plan::shape::{Op, Search, Setting, SidePlan};

pub(super) fn run(side: &mut SidePlan, _: Setting) {
    let hand = List::Hand(side.player);
    let takes_one = |search: &Search| {
        search.ops.iter().any(|op| match op {
            Op::Choose(_, List::Where { list, .. }) | Op::Require(Expr::Contains(list, _)) => **list == hand,
            _ => matches!(op, Op::Choose(_, among) if *among == hand),
        })
    };
    let takes: Vec<bool> = side.searches.iter().map(takes_one).collect();
    // It may instead require that some form which takes one be possible.
    let asks_for_one = |op: &Op| matches!(op, Op::Require(Expr::Found { forms, .. }) if forms.iter().all(|(form, ..)| takes[*form]));
    side.needs_a_throw =
        side.searches.iter().map(|it| takes[it.form] || it.ops.iter().any(asks_for_one)).collect();
}
