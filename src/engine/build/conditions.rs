//! Conditions as chains of closures, in which each test hands on to the next.

use super::Builder;
use super::quick::{Band, Quick};
use crate::compile::ir::{Comparison, Expr, Extent, List, Register, Slot};
use crate::engine::run::Test;
use crate::engine::state::Hand;

/// Longer chains are run as loops, since nothing promises that handing on takes no stack.
pub(super) const LONGEST_CHAIN: usize = 16;

/// The test that all of these hold.
pub(super) fn all(tests: Vec<Quick>) -> Quick {
    joined(tests, true)
}

/// If `needs_all` is false, one is enough.
fn joined(mut tests: Vec<Quick>, needs_all: bool) -> Quick {
    if tests.len() > LONGEST_CHAIN {
        let tests: Vec<Test> = tests.into_iter().map(Quick::into_test).collect();
        return Quick::other(move |core| tests.iter().all(|test| test(core) == needs_all) == needs_all);
    }
    let Some(last) = tests.pop() else { return Quick::other(move |_| needs_all) };
    let join = if needs_all { Quick::and } else { Quick::or };
    tests.into_iter().rfold(last, |rest, test| Quick::Other(join(test, rest.into_test())))
}

/// Puts `code` behind some tests, by [`Quick::and`] or [`Quick::guarding`].
pub(super) fn behind<C>(tests: Vec<Quick>, code: C, join: fn(Quick, C) -> C) -> C {
    let tests = if tests.len() > LONGEST_CHAIN { vec![all(tests)] } else { tests };
    tests.into_iter().rfold(code, |code, test| join(test, code))
}

impl Builder<'_> {
    pub(super) fn test(&self, expr: &Expr) -> Test {
        self.quick(expr, true).into_test()
    }

    /// None for a condition that always holds.
    pub(super) fn test_if_any(&self, expr: &Expr) -> Option<Test> {
        (*expr != Expr::TRUE).then(|| self.test(expr))
    }

    /// Puts a value in a slot, and hands on to `next`.
    pub(super) fn binding(&self, slot: Slot, value: &Expr, next: Test) -> Test {
        let value = self.number(value);
        Box::new(move |core| {
            let value = value.get(core);
            core.set(slot, value);
            next(core)
        })
    }

    /// The tests that must all hold for `expr` to be `wanted`.
    pub(super) fn requirements(&self, expr: &Expr, wanted: bool) -> Vec<Quick> {
        let mut tests = Vec::new();
        self.gather(expr, wanted, true, &mut tests);
        tests
    }

    /// Adds tests of which all must hold, or any one, for `expr` to be `wanted`.
    fn gather(&self, expr: &Expr, wanted: bool, needs_all: bool, tests: &mut Vec<Quick>) {
        match (expr, wanted == needs_all) {
            (Expr::Not(inner), _) => self.gather(inner, !wanted, needs_all, tests),
            (Expr::And(parts), true) | (Expr::Or(parts), false) => {
                parts.iter().for_each(|part| self.gather(part, wanted, needs_all, tests));
            }
            (&Expr::Const(value), idle) if (value != 0) == idle => {}
            _ => tests.push(self.quick(expr, wanted)),
        }
    }

    /// Tests whether `expr` is `wanted`, which spares a call for each `not`.
    pub(super) fn quick(&self, expr: &Expr, wanted: bool) -> Quick {
        match expr {
            Expr::Not(inner) => self.quick(inner, !wanted),
            Expr::And(_) | Expr::Or(_) => {
                let (needs_all, mut tests) = (matches!(expr, Expr::And(_)) == wanted, Vec::new());
                self.gather(expr, wanted, needs_all, &mut tests);
                joined(tests, needs_all)
            }
            Expr::Register(Register::Again) => Quick::Again(wanted),
            &Expr::Asking(bit) => Quick::Asking(bit, wanted),
            &Expr::Marked(marks) => Quick::Marked(marks, wanted),
            &Expr::Via(link) => Quick::Via(link, wanted),
            &Expr::Can(question) => self.can(question, wanted),
            Expr::Found { forms, .. } => self.found(forms, wanted),
            Expr::Shown(condition) => self.shown(condition, wanted),
            Expr::Any(list) => self.any(list, wanted),
            Expr::Contains(list, item) => quick_membership(list, item, wanted)
                .or_else(|| self.quick_in_band(item, Band::of_run(list.constant()?, wanted)?))
                .unwrap_or_else(|| Quick::Other(self.contains(list, item, wanted))),
            Expr::Compare(comparison, left, right) => self.compared(*comparison, left, right, wanted),
            Expr::Bind { slot, value, body } => {
                Quick::Other(self.binding(*slot, value, self.quick(body, wanted).into_test()))
            }
            _ => self.compared(Comparison::NotEqual, expr, &Expr::FALSE, wanted),
        }
    }

    fn compared(&self, comparison: Comparison, left: &Expr, right: &Expr, wanted: bool) -> Quick {
        if let Some(band) = right.constant().and_then(|number| Band::new(comparison, number, wanted)) {
            return self.quick_in_band(left, band).unwrap_or_else(|| Quick::Other(self.in_band(left, band)));
        }
        if let (Comparison::Equal | Comparison::NotEqual, Expr::Slot(a), Expr::Slot(b)) =
            (comparison, left, right)
        {
            return Quick::Same(*a, *b, wanted == (comparison == Comparison::Equal));
        }
        let (left, right) = (self.number(left), self.number(right));
        Quick::other(move |core| comparison.holds(left.get(core), right.get(core)) == wanted)
    }

    pub(super) fn quick_in_band(&self, value: &Expr, band: Band) -> Option<Quick> {
        let (piles, extent) = match value {
            Expr::Slot(slot) => return Some(Quick::Slot(*slot, band)),
            Expr::Variable(index) => return Some(Quick::Cell(self.layout.variable(*index), band)),
            Expr::Register(Register::Thrown) => return Some(Quick::Thrown(band)),
            Expr::Count(piles, extent) if piles.marks == 0 => (piles.ids.as_slice(), extent),
            _ => return None,
        };
        let slot = match extent {
            Extent::Square(square) => Some(if let Expr::Slot(slot) = **square { slot } else { return None }),
            Extent::Everywhere => None,
            Extent::Squares(_) => return None,
        };
        match (piles, slot) {
            (&[pile], Some(slot)) => Some(Quick::Count(self.layer(pile), slot, band)),
            (&[a, b], Some(slot)) => Some(Quick::CountOfTwo([self.layer(a), self.layer(b)], slot, band)),
            (&[pile], None) => Some(Quick::Cell(self.layer(pile).total, band)),
            (&[a, b], None) => Some(Quick::SumOfTwo([self.layer(a).total, self.layer(b).total], band)),
            _ => None,
        }
    }

    fn any(&self, list: &List, wanted: bool) -> Quick {
        if let List::Sifted(squares) = list {
            return Quick::any_of(self.square_set(squares), wanted);
        }
        if let &List::Hand(player) = list {
            return Quick::Cell(Hand::of(player).values(), Band::not_zero(wanted));
        }
        if let Some(throws) = self.throws(list) {
            return Quick::other(move |core| throws.any(core, |_, _| true) == wanted);
        }
        let each = self.each(list);
        Quick::other(move |core| each(core, &mut |_, _| true) == wanted)
    }
}

fn quick_membership(list: &List, item: &Expr, wanted: bool) -> Option<Quick> {
    match (list, item) {
        (&List::Hand(player), &Expr::Const(value)) => {
            Some(Quick::Cell(Hand::of(player).count(value)?, Band::not_zero(wanted)))
        }
        (List::Fixed { items, .. }, Expr::Slot(slot)) => {
            let add = |bits: u64, item: &i32| Some(bits | 1_u64.checked_shl(*item as u32)?);
            Some(Quick::Among(*slot, items.iter().try_fold(0, add)?, wanted))
        }
        _ => None,
    }
}
