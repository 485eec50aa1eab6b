//! The hand, or the part of it that meets a condition, taken one value at a time. A hoard of equal
//! throws then costs no more than one.

use super::core::Core;
use super::fault::Problem;
use super::hand::Held;
use super::program::Lower;
use super::quick::Quick;
use super::values::{Code, Number};
use crate::compile::ir::{List, Reduction, Slot};
use crate::diagnostic::Span;

pub(super) struct Throws {
    player: usize,
    condition: Option<(Slot, Quick)>,
}

impl Throws {
    pub fn all(player: usize) -> Self {
        Self { player, condition: None }
    }

    /// Goes through the different values until `receive` returns true, and returns whether it did.
    #[inline(always)]
    pub fn any(&self, core: &mut Core, mut receive: impl FnMut(&mut Core, Held) -> bool) -> bool {
        let hand = &core.state.position.hands[self.player];
        let (mut small, mut others) = match hand.small_values() {
            Some(bits) => (bits, None),
            None => (0, Some(hand.iter().collect::<Vec<_>>().into_iter())),
        };
        loop {
            let held = if small != 0 {
                let value = small.trailing_zeros() as i32;
                small &= small - 1;
                Held { value, count: core.state.position.hands[self.player].count(value) }
            } else if let Some(held) = others.as_mut().and_then(Iterator::next) {
                held
            } else {
                return false;
            };
            let mut is_wanted = true;
            if let Some((slot, condition)) = &self.condition {
                core.set(*slot, held.value);
                is_wanted = condition.holds(core);
            }
            if core.burn(1) || is_wanted && receive(core, held) {
                return true;
            }
        }
    }

    pub fn reduce(self, reduction: Reduction, span: Span) -> Number {
        Number::code(move |core| {
            let mut so_far: Option<i64> = None;
            self.any(core, |_, held| {
                let (value, count) = (i64::from(held.value), i64::from(held.count));
                so_far = Some(match reduction {
                    Reduction::Count => so_far.unwrap_or(0) + count,
                    Reduction::Sum => so_far.unwrap_or(0).saturating_add(value * count),
                    Reduction::Min => so_far.unwrap_or(value),
                    Reduction::Max => value,
                });
                false
            });
            i32::try_from(so_far.unwrap_or(0)).unwrap_or_else(|_| {
                core.fail(Problem::Overflow, Some(span));
                0
            })
        })
    }

    /// Removes them from their own hand, once the condition has been judged for all.
    pub fn spend(self) -> Code<()> {
        Box::new(move |core| {
            let start = core.stack.len();
            self.any(core, |core, held| {
                core.stack.push(held.value);
                false
            });
            for value in core.stack.drain(start..) {
                let hand = &mut core.state.position.hands[self.player];
                hand.change(value, -hand.count(value));
                core.changes += 1;
            }
        })
    }

    pub fn are_of(&self, player: usize) -> bool {
        self.player == player
    }
}

impl Lower<'_> {
    pub fn throws(&self, list: &List) -> Option<Throws> {
        match list {
            &List::Hand(player) => Some(Throws::all(player)),
            List::Where { list, slot, condition } => match **list {
                List::Hand(player) => {
                    Some(Throws { player, condition: Some((*slot, self.quick(condition, true))) })
                }
                _ => None,
            },
            _ => None,
        }
    }
}
