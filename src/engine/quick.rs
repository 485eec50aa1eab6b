//! The commonest conditions as data, so that whoever tests them needs no call.

use super::core::Core;
use super::program::Lower;
use super::square_set::{Order, Word};
use super::state::Layer;
use super::values::Test;
use crate::compile::ir::{Comparison, Expr, Extent, Slot};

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
    Count(Layer, Slot, Band),
    Total([usize; 2], Band),
    Any(Word, bool),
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
            Quick::Total([a, b], band) => band.holds(position.totals[a] + position.totals[b]),
            Quick::Any(word, wanted) => (word.bits(position) != 0) == wanted,
            Quick::Other(ref test) => test(core),
        }
    }
}

/// Several conditions that must all hold.
pub(super) struct All(Box<[Quick]>);

impl All {
    #[inline(always)]
    pub fn holds(&self, core: &mut Core) -> bool {
        for part in &self.0 {
            if !part.holds(core) {
                return false;
            }
        }
        true
    }
}

impl Lower<'_> {
    /// Tests whether every part is `wanted`.
    pub fn all(&self, parts: &[Expr], wanted: bool) -> All {
        All(parts.iter().map(|part| self.quick(part, wanted)).collect())
    }

    pub fn quick(&self, expr: &Expr, wanted: bool) -> Quick {
        self.leaf(expr, wanted).unwrap_or_else(|| Quick::Other(self.test_for(expr, wanted)))
    }

    fn leaf(&self, expr: &Expr, wanted: bool) -> Option<Quick> {
        match expr {
            Expr::Not(inner) => self.leaf(inner, !wanted),
            Expr::Any(list) => match *self.square_set(list, Order::Ignored)?.words {
                [word] => Some(Quick::Any(word, wanted)),
                _ => None,
            },
            Expr::Contains(list, item) => {
                let Expr::Slot(slot) = **item else { return None };
                let add = |bits: u64, item: &i32| Some(bits | 1_u64.checked_shl(*item as u32)?);
                Some(Quick::Among(slot, list.constant()?.iter().try_fold(0, add)?, wanted))
            }
            Expr::Compare(comparison, left, right) => {
                let band = Band::new(*comparison, right.constant()?, wanted)?;
                match &**left {
                    Expr::Slot(slot) => Some(Quick::Slot(*slot, band)),
                    Expr::Count(piles, extent) if piles.marks == 0 => match (piles.ids.as_slice(), extent) {
                        (&[a, b], Extent::Everywhere) => Some(Quick::Total([a.0, b.0], band)),
                        (&[pile], Extent::Square(square)) => match **square {
                            Expr::Slot(slot) => Some(Quick::Count(self.layer(pile), slot, band)),
                            _ => None,
                        },
                        _ => None,
                    },
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
