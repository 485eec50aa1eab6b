//! Looks up the legal moves, where they depend only on which of a few squares are occupied.

use super::simplify::throughout;
use crate::compile::ir::{Expr, Mesh};
use crate::plan::shape::{Leap, Menu, Op, Reach, Search, Setting, SidePlan};

/// The table has an entry for each pattern of so many neighbouring squares.
const MOST_SQUARES: u32 = 8;

pub(super) fn run(side: &mut SidePlan, _: Setting) {
    side.menu = side.only_form.and_then(|form| menu(&side.searches[form]));
}

fn menu(search: &Search) -> Option<Menu> {
    let at = search.ops.iter().position(|op| !matches!(op, Op::Let(..)))?;
    let Op::Leap(Leap { among, reach: Reach::Round, hazards, .. }) = &search.ops[at] else { return None };
    let (&[run], &[Mesh::Holding { piles: [pile, _], is_crowd: false, .. }]) =
        (&among.runs[..], &among.sieve[..])
    else {
        return None;
    };
    let written_out = |condition: Expr, op: &Op| {
        let Op::Let(slot, value) = op else { return condition };
        throughout(condition, |part| (*part == Expr::Slot(*slot)).then(|| value.clone()))
    };
    let doubt =
        search.ops[..at].iter().rfold(Expr::either(hazards.iter().map(|it| it.when.clone())), written_out);
    (run.bits.ilog2() - run.bits.trailing_zeros() < MOST_SQUARES).then_some(Menu {
        pile,
        squares: run,
        doubt,
    })
}
