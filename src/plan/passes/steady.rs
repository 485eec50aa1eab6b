//! Marks what need not be worked out again until a piece moves. In a game with throws, most turns may move none.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::compile::ir::{Expr, List, Motion, Slot};
use crate::compile::{Inspect, Node};
use crate::plan::questions::asks;
use crate::plan::shape::{Op, Search, Setting, SidePlan};

/// A smaller one is made as quickly as it is looked up.
const SMALLEST_SEARCH: usize = 24;

/// What something reads besides the pieces, if all of that can be read at once. `bound` are slots that it fills.
fn inputs(
    part: &(impl Inspect + ?Sized),
    motion: Option<&Motion>,
    mut bound: Vec<Slot>,
) -> Option<Vec<Expr>> {
    let (mut inputs, mut hands, mut is_known) = (Vec::new(), 0, true);
    let mut look = |node: Node| match node {
        Node::Expr(input @ (Expr::Slot(_) | Expr::Variable(_) | Expr::Register(_) | Expr::Asking(_))) => {
            inputs.extend((!inputs.contains(input)).then(|| input.clone()));
        }
        Node::Expr(input @ Expr::Contains(list, item))
            if matches!(**list, List::Hand(_)) && item.constant().is_some() =>
        {
            hands -= 1;
            inputs.push(input.clone());
        }
        Node::Expr(input @ Expr::Found { forms, .. }) if forms.iter().all(|it| it.2 == Expr::TRUE) => {
            inputs.push(input.clone());
        }
        Node::List(List::Hand(_)) => hands += 1,
        Node::Expr(Expr::Bind { slot, .. })
        | Node::List(List::Bind { slot, .. } | List::Where { slot, .. })
        | Node::List(List::While { slot, .. } | List::Map { slot, .. }) => bound.push(*slot),
        Node::Expr(Expr::SquareVariable { .. } | Expr::Found { .. } | Expr::Shown(_))
        | Node::List(List::Kept(_)) => is_known = false,
        _ => is_known &= !asks(node),
    };
    part.visit(&mut look);
    motion.inspect(|motion| motion.visit(&mut look));
    inputs.retain(|input| !matches!(input, Expr::Slot(slot) if bound.contains(slot)));
    (is_known && hands == 0).then_some(inputs)
}

pub(super) fn in_search(search: &mut Search, setting: Setting) {
    if setting.game.throws.is_empty() {
        return;
    }
    let is_of_squares = |op: &Op| matches!(op, Op::Leap(_) | Op::Choose(_, List::Sifted(_)));
    if let Some(at) = search.ops.iter().position(is_of_squares) {
        let rest = &search.ops[at..];
        let filled = rest.iter().filter_map(|op| match op {
            Op::Let(slot, _) | Op::Choose(slot, _) => Some(*slot),
            Op::Leap(leap) => Some(leap.origin),
            _ => None,
        });
        let bound = (0..Slot::FIRST_FREE).map(Slot).chain(filled).collect();
        let is_watched = rest.iter().any(|op| matches!(op, Op::Judge(_)));
        if let Some(inputs) = inputs(rest, search.motion.as_ref(), bound)
            .filter(|_| !is_watched && rest.size() >= SMALLEST_SEARCH)
        {
            search.ops.insert(at, Op::Steady(inputs));
        }
    }
}

pub(super) fn in_side(side: &mut SidePlan, setting: Setting) {
    let condition = &side.may_be_over;
    if !setting.game.throws.is_empty() && inputs(condition, None, Vec::new()).is_some_and(|it| it.is_empty())
    {
        let ways = if let Expr::Or(ways) = condition { ways } else { std::slice::from_ref(condition) };
        // Summed, since their order does not matter. Sums of a linear hash would often agree.
        let hashes = ways.iter().map(|way| BuildHasherDefault::<DefaultHasher>::new().hash_one(way));
        side.endings_name = Some(hashes.fold(0, u64::wrapping_add));
    }
}
