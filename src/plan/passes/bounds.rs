//! A `most` lies between 0 and its bound. A veto that compares two of them first makes the weaker comparisons
//! that follow from this, which often spare it from looking ahead.

use crate::compile::Inspect;
use crate::compile::ir::{Arithmetic, Comparison, Expr, List, Reduction};
use crate::diagnostic::Span;
use crate::plan::questions::{asks, may_fail};
use crate::plan::shape::{Op, Search, Setting};

pub(super) fn run(search: &mut Search, _: Setting) {
    for op in &mut search.ops {
        if let Op::Refuse(_, condition) = op
            && condition.mentions(asks)
            && !condition.mentions(may_fail)
        {
            let with_weaker = |part: &Expr| weaker(part).into_iter().flatten().chain([part.clone()]);
            *condition = Expr::all(condition.conjuncts().iter().flat_map(with_weaker));
        }
    }
}

fn weaker(part: &Expr) -> [Option<Expr>; 2] {
    let (comparison, high, low) = match part {
        Expr::Shown(inner) => {
            let [cheapest, next] = weaker(inner);
            return [cheapest, next.map(|it| Expr::Shown(it.into()))];
        }
        Expr::Compare(it @ (Comparison::Greater | Comparison::GreaterOrEqual), left, right) => {
            (*it, left, right)
        }
        Expr::Compare(it @ (Comparison::Less | Comparison::LessOrEqual), left, right) => {
            (it.mirrored(), right, left)
        }
        _ => return [None, None],
    };
    let against_least = |high: Expr| Some(Expr::compare(comparison, high, extreme(low, false)?));
    [
        extreme(high, true).filter(|_| part.mentions(asks)).and_then(against_least),
        (high.mentions(asks) && low.mentions(asks)).then(|| (**high).clone()).and_then(against_least),
    ]
}

/// A value that asks no question, and that this one cannot pass or cannot fall below.
fn extreme(value: &Expr, is_greatest: bool) -> Option<Expr> {
    match value {
        _ if !value.mentions(asks) => Some(value.clone()),
        Expr::Most { .. } if !is_greatest => Some(Expr::Const(0)),
        Expr::Most { bound, .. } if **bound != Expr::Const(i32::MAX) => {
            let either = List::of(vec![extreme(bound, true)?, Expr::Const(0)]);
            Some(Expr::reduce(Reduction::Max, either, Span::default()))
        }
        Expr::Afterwards { value, .. } => extreme(value, is_greatest).filter(|it| it.constant().is_some()),
        Expr::Arithmetic(Arithmetic::Add, left, right, span) => {
            let (left, right) = (extreme(left, is_greatest)?, extreme(right, is_greatest)?);
            Some(Expr::arithmetic(Arithmetic::Add, left, right, span.0))
        }
        _ => None,
    }
}
