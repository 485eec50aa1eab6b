//! The hand, or the part of it that meets a condition, taken one value at a time. A hoard of equal
//! throws then costs no more than one.

use super::core::Core;
use super::fault::Problem;
use super::hand::Held;
use super::lists::Receiver;
use super::program::Lower;
use super::quick::Band;
use super::state::set_bits;
use super::values::{Code, Number, Test};
use crate::compile::ir::{List, Reduction, Slot};
use crate::diagnostic::Span;

pub(super) struct Throws {
    player: usize,
    condition: Option<(Slot, Test)>,
    /// The small values that meet the condition, if that can be known beforehand.
    admitted: Option<u32>,
    bans: Vec<Ban>,
}

/// Values that are passed over while a condition holds.
pub(super) struct Ban {
    values: Band,
    small_values: u32,
    applies: Test,
}

impl Ban {
    pub fn new(values: Band, applies: Test) -> Self {
        Self { values, small_values: values.small_values(), applies }
    }
}

impl Throws {
    pub fn all(player: usize) -> Self {
        Self { player, condition: None, admitted: Some(u32::MAX), bans: Vec::new() }
    }

    pub fn without(self, bans: Vec<Ban>) -> Self {
        Self { bans, ..self }
    }

    /// Goes through the different values until `receive` returns true, and returns whether it did.
    #[inline(always)]
    pub fn any(&self, core: &mut Core, mut receive: impl FnMut(&mut Core, i32) -> bool) -> bool {
        let Some(mut values) = core.state.position.hands[self.player].small_values() else {
            return self.any_of_all(core, &mut receive);
        };
        values &= self.admitted.unwrap_or(u32::MAX);
        for ban in &self.bans {
            if values & ban.small_values != 0 && (ban.applies)(core) {
                values &= !ban.small_values;
            }
        }
        for value in set_bits(values.into()).map(|value| value as i32) {
            if core.burn(1) || (self.admitted.is_some() || self.admits(core, value)) && receive(core, value) {
                return true;
            }
        }
        false
    }

    #[cold]
    #[inline(never)]
    fn any_of_all(&self, core: &mut Core, receive: Receiver) -> bool {
        let values: Vec<i32> = core.state.position.hands[self.player].iter().map(|held| held.value).collect();
        values.into_iter().any(|value| {
            let is_banned = self.bans.iter().any(|ban| ban.values.holds(value) && (ban.applies)(core));
            core.burn(1) || !is_banned && self.admits(core, value) && receive(core, value)
        })
    }

    #[inline(never)]
    fn admits(&self, core: &mut Core, value: i32) -> bool {
        self.condition.as_ref().is_none_or(|(slot, condition)| {
            core.set(*slot, value);
            condition(core)
        })
    }

    /// How many throws of this value are held.
    #[inline(always)]
    pub fn count(&self, core: &Core, value: i32) -> i32 {
        core.state.position.hands[self.player].count(value)
    }

    pub fn reduce(self, reduction: Reduction, span: Span) -> Number {
        Number::code(move |core| {
            let mut so_far: Option<i64> = None;
            let mut add = |Held { value, count }| {
                let (value, count) = (i64::from(value), i64::from(count));
                so_far = Some(match reduction {
                    Reduction::Count => so_far.unwrap_or(0) + count,
                    Reduction::Sum => so_far.unwrap_or(0).saturating_add(value * count),
                    Reduction::Min => so_far.unwrap_or(value),
                    Reduction::Max => value,
                });
            };
            let hand = &core.state.position.hands[self.player];
            if let (Some(values), Some(admitted)) = (hand.small_values(), self.admitted) {
                hand.small_throws(values & admitted).for_each(add);
            } else {
                self.any(core, |core, value| {
                    add(Held { value, count: self.count(core, value) });
                    false
                });
            }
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
            self.any(core, |core, value| {
                core.stack.push(value);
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
                    let test = self.quick(condition, true);
                    let admitted = test.small_values(*slot);
                    Some(Throws {
                        admitted,
                        condition: Some((*slot, test.into_test())),
                        ..Throws::all(player)
                    })
                }
                _ => None,
            },
            _ => None,
        }
    }
}
