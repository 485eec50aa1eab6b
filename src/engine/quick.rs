//! The commonest conditions as data, so that whoever tests them needs no call.

use super::core::Core;
use super::program::Lower;
use super::square_set::{Order, Word};
use super::state::Layer;
use super::values::Test;
use crate::compile::ir::{Comparison, Expr, Extent, List, Register, Slot};

/// A comparison with a constant as a test for lying in a range, so that one test serves all six.
#[derive(Clone, Copy)]
pub(super) struct Band {
    low: i32,
    width: u32,
}

impl Band {
    /// None for a comparison that holds always or never.
    pub fn new(comparison: Comparison, number: i32, wanted: bool) -> Option<Self> {
        let (low, high) = match if wanted { comparison } else { comparison.negated() } {
            Comparison::Equal => (number, number),
            Comparison::NotEqual => (number.wrapping_add(1), number.wrapping_sub(1)),
            Comparison::Less => (i32::MIN, number.checked_sub(1)?),
            Comparison::LessOrEqual => (i32::MIN, number),
            Comparison::Greater => (number.checked_add(1)?, i32::MAX),
            Comparison::GreaterOrEqual => (number, i32::MAX),
        };
        Some(Self { low, width: high.wrapping_sub(low) as u32 })
    }

    #[inline(always)]
    pub fn holds(self, value: i32) -> bool {
        value.wrapping_sub(self.low) as u32 <= self.width
    }
}

pub(super) enum Quick {
    Slot(Slot, Band),
    /// Whether the value is among some small numbers.
    Among(Slot, u64, bool),
    Same(Slot, Slot, bool),
    Count(Layer, Slot, Band),
    CountOfTwo([usize; 2], Slot, Band),
    /// The second pile is counted `times` times, so that one pile needs no case of its own.
    Total {
        piles: [usize; 2],
        times: i32,
        band: Band,
    },
    Any(Word, bool),
    /// Whether one kind of pile is on any of these squares.
    Occupied {
        word: usize,
        squares: u64,
        wanted: bool,
    },
    HoldsAny(usize, bool),
    Held {
        player: usize,
        value: i32,
        wanted: bool,
    },
    Variable(usize, bool),
    Asking(u64, bool),
    Again(bool),
    Other(Test),
}

impl Quick {
    #[inline(always)]
    pub fn holds(&self, core: &mut Core) -> bool {
        let position = &core.state.position;
        match *self {
            Quick::Slot(slot, band) => band.holds(core.get(slot)),
            Quick::Among(slot, bits, wanted) => {
                (bits.unbounded_shr(core.get(slot) as u32) & 1 == 1) == wanted
            }
            Quick::Count(layer, slot, band) => band.holds(position.heap(layer, core.get(slot)).count),
            Quick::Same(a, b, wanted) => (core.get(a) == core.get(b)) == wanted,
            Quick::CountOfTwo([a, b], slot, band) => {
                let square = core.get(slot) as usize;
                band.holds(position.heaps[a + square].count + position.heaps[b + square].count)
            }
            Quick::Total { piles: [a, b], times, band } => {
                band.holds(position.totals[a] + position.totals[b] * times)
            }
            Quick::Any(word, wanted) => (word.bits(position) != 0) == wanted,
            Quick::Occupied { word, squares, wanted } => (position.occupied[word] & squares != 0) == wanted,
            Quick::HoldsAny(player, wanted) => position.hands[player].is_empty() != wanted,
            Quick::Held { player, value, wanted } => (position.hands[player].count(value) > 0) == wanted,
            Quick::Variable(cell, wanted) => (position.variables[cell] != 0) == wanted,
            Quick::Asking(bit, wanted) => (core.asking & bit != 0) == wanted,
            Quick::Again(wanted) => position.cursor.again == wanted,
            Quick::Other(ref test) => test(core),
        }
    }
}

/// Any condition, as one `and` or `or` of others: it is `result` if they all hold.
pub(super) struct Condition {
    parts: Box<[Quick]>,
    result: bool,
}

impl Condition {
    pub fn all(parts: impl IntoIterator<Item = Quick>) -> Self {
        Self { parts: parts.into_iter().collect(), result: true }
    }

    pub fn unless(test: Test) -> Self {
        Self { parts: [Quick::Other(test)].into(), result: false }
    }

    /// The only part, if the condition is just that.
    pub fn as_quick(&self) -> Option<&Quick> {
        if let ([only], true) = (&*self.parts, self.result) { Some(only) } else { None }
    }

    #[inline(always)]
    pub fn holds(&self, core: &mut Core) -> bool {
        for part in &self.parts {
            if !part.holds(core) {
                return !self.result;
            }
        }
        self.result
    }
}

impl Lower<'_> {
    /// Tests whether `expr` is `wanted`.
    pub fn condition(&self, expr: &Expr, wanted: bool) -> Condition {
        let (parts, each) = match expr {
            Expr::Not(inner) => return self.condition(inner, !wanted),
            Expr::Or(parts) => (parts.as_slice(), false),
            _ => (expr.conjuncts(), true),
        };
        Condition { parts: parts.iter().map(|part| self.quick(part, each)).collect(), result: each == wanted }
    }

    pub fn quick(&self, expr: &Expr, wanted: bool) -> Quick {
        self.leaf(expr, wanted).unwrap_or_else(|| Quick::Other(self.test_for(expr, wanted)))
    }

    fn leaf(&self, expr: &Expr, wanted: bool) -> Option<Quick> {
        match expr {
            Expr::Not(inner) => self.leaf(inner, !wanted),
            Expr::Variable(cell) => Some(Quick::Variable(*cell, wanted)),
            Expr::Register(Register::Again) => Some(Quick::Again(wanted)),
            Expr::Asking(bit) => Some(Quick::Asking(*bit, wanted)),
            Expr::Any(list) => match **list {
                List::Hand(player) => Some(Quick::HoldsAny(player, wanted)),
                _ => match *self.square_set(list, Order::Ignored)?.words {
                    [word] => Some(word.as_plain().map_or(Quick::Any(word, wanted), |(word, squares)| {
                        Quick::Occupied { word, squares, wanted }
                    })),
                    _ => None,
                },
            },
            Expr::Contains(list, item) => match (&**list, &**item) {
                (&List::Hand(player), &Expr::Const(value)) => Some(Quick::Held { player, value, wanted }),
                (List::Fixed { items, .. }, Expr::Slot(slot)) => {
                    let add = |bits: u64, item: &i32| Some(bits | 1_u64.checked_shl(*item as u32)?);
                    Some(Quick::Among(*slot, items.iter().try_fold(0, add)?, wanted))
                }
                _ => None,
            },
            Expr::Compare(comparison, left, right) => match (comparison, &**left, &**right) {
                (Comparison::Equal | Comparison::NotEqual, Expr::Slot(a), Expr::Slot(b)) => {
                    Some(Quick::Same(*a, *b, wanted == (*comparison == Comparison::Equal)))
                }
                (_, left, Expr::Const(number)) => {
                    self.in_band(left, Band::new(*comparison, *number, wanted)?)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn in_band(&self, value: &Expr, band: Band) -> Option<Quick> {
        let (piles, extent) = match value {
            Expr::Slot(slot) => return Some(Quick::Slot(*slot, band)),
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
            (&[a, b], Some(slot)) => {
                Some(Quick::CountOfTwo([a, b].map(|pile| self.layer(pile).heaps), slot, band))
            }
            (&[a @ b] | &[a, b], None) => {
                Some(Quick::Total { piles: [a.0, b.0], times: (a != b).into(), band })
            }
            _ => None,
        }
    }
}
