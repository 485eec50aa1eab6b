//! Works out what earlier passes have made constant, and says plainly what is asked of a list of one item.

use std::mem::replace;

use crate::compile::ir::{Comparison, Expr, Extent, List, Reduction, Slot};
use crate::compile::{Inspect, Node, NodeMut};
use crate::plan::questions::question_of;
use crate::plan::shape::Setting;

pub(super) fn run(node: NodeMut, _: Setting) {
    match node {
        NodeMut::Expr(expr) => *expr = simplified(replace(expr, Expr::FALSE)),
        NodeMut::List(list @ List::With { .. }) => *list = pieces_first(replace(list, List::Path)),
        _ => {}
    }
}

/// Simplifies every part of an expression, or puts in its place what is `known` of it.
pub(super) fn throughout(mut expr: Expr, known: impl Fn(&Expr) -> Option<Expr>) -> Expr {
    expr.rewrite(&mut |node| {
        if let NodeMut::Expr(part) = node {
            *part = known(part).unwrap_or_else(|| simplified(replace(part, Expr::FALSE)));
        }
    });
    expr
}

fn simplified(expr: Expr) -> Expr {
    match expr {
        Expr::Not(inner) => inner.negated(),
        Expr::And(parts) => Expr::all(parts),
        Expr::Or(parts) => Expr::either(parts),
        Expr::If { condition, then, otherwise } => Expr::choose(*condition, *then, *otherwise),
        Expr::Arithmetic(operation, left, right, span) => Expr::arithmetic(operation, *left, *right, span.0),
        Expr::Contains(list, item) => Expr::contains(*list, *item),
        Expr::Bind { slot, value, body } => bound(slot, *value, *body),
        Expr::Compare(Comparison::Greater, left, right) if *right == Expr::FALSE && is_truth(&left) => *left,
        Expr::Compare(comparison, left, right) => Expr::compare(comparison, *left, *right),
        Expr::Any(list) => of_one_item(&list).unwrap_or(Expr::Any(list)),
        Expr::Reduce(Reduction::Count, list, span) => {
            of_one_item(&list).unwrap_or(Expr::Reduce(Reduction::Count, list, span))
        }
        other => other,
    }
}

fn is_truth(expr: &Expr) -> bool {
    matches!(expr, Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::Compare(..) | Expr::Contains(..))
}

fn bound(slot: Slot, value: Expr, body: Expr) -> Expr {
    // A question reads the slot itself.
    if value.is_trivial() && !body.mentions(|node: Node| question_of(node).is_some()) {
        throughout(body, |part| (*part == Expr::Slot(slot)).then(|| value.clone()))
    } else {
        Expr::bind(slot, value, body)
    }
}

/// Whether a list that can have only one item has it.
fn of_one_item(list: &List) -> Option<Expr> {
    let only = |list: &List| match list {
        List::Items(items) if items.len() == 1 => Some(items[0].clone()),
        _ => list.constant().filter(|items| items.len() == 1).map(|items| Expr::Const(items[0])),
    };
    match list {
        List::Where { list, slot, condition } => Some(bound(*slot, only(list)?, condition.clone())),
        List::With { squares, piles, wanted } => {
            let count = Expr::count(piles.clone(), Extent::Square(only(squares)?.into()));
            Some(Expr::compare(
                if *wanted { Comparison::Greater } else { Comparison::Equal },
                count,
                Expr::FALSE,
            ))
        }
        _ => None,
    }
}

/// Looking at a square is quicker than judging a condition, so it comes first.
fn pieces_first(list: List) -> List {
    let List::With { squares, piles, wanted } = list else { return list };
    match *squares {
        List::Where { list, slot, condition } => {
            pieces_first(List::with(*list, piles, wanted)).filter(slot, condition)
        }
        squares => List::with(squares, piles, wanted),
    }
}
