//! The hand, or the part of it that meets a condition, taken one value at a time. A hoard of equal
//! throws then costs no more than one.

use super::Builder;
use super::lists::Receiver;
use super::values::Number;
use crate::compile::ir::{List, Reduction, Slot};
use crate::diagnostic::Span;
use crate::engine::fault::Problem;
use crate::engine::run::{Code, Core, Test};
use crate::engine::state::{Hand, Position, set_bits};

pub(super) struct Throws {
    pub hand: Hand,
    condition: Option<(Slot, Test)>,
    /// The small values that meet the condition, if that can be known beforehand.
    admitted: Option<u32>,
}

impl Throws {
    pub fn all(player: usize) -> Self {
        Self { hand: Hand::of(player), condition: None, admitted: Some(u32::MAX) }
    }

    /// Goes through the different values until `receive` returns true, and returns whether it did.
    #[inline(always)]
    pub fn any(&self, core: &mut Core, mut receive: impl FnMut(&mut Core, i32) -> bool) -> bool {
        let Some(values) = core.state.position.small_values(self.hand) else {
            return self.any_of_all(core, &mut receive);
        };
        for value in set_bits(values & u64::from(self.admitted.unwrap_or(u32::MAX))).map(|value| value as i32)
        {
            if core.burn(1) || (self.admitted.is_some() || self.admits(core, value)) && receive(core, value) {
                return true;
            }
        }
        false
    }

    #[cold]
    #[inline(never)]
    fn any_of_all(&self, core: &mut Core, receive: Receiver) -> bool {
        let values = core.state.position.values_held(self.hand);
        core.burn(values.len());
        values.into_iter().any(|value| core.burn(1) || self.admits(core, value) && receive(core, value))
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
        core.state.position.held(self.hand, value)
    }

    pub fn reduce(self, reduction: Reduction, span: Span) -> Number {
        match reduction {
            Reduction::Count => self.total(span, |_, count| count),
            Reduction::Sum => self.total(span, |value, count| value * count),
            Reduction::Min | Reduction::Max => Number::code(move |core| {
                let mut last = 0;
                self.any(core, |_, value| {
                    last = value;
                    reduction == Reduction::Min
                });
                last
            }),
        }
    }

    /// `part` is what so many throws of one value add.
    fn total(self, span: Span, part: impl Fn(i64, i64) -> i64 + Send + Sync + 'static) -> Number {
        Number::code(move |core| {
            let position = &core.state.position;
            let add = |sum: i64, position: &Position, value: i32| {
                sum.saturating_add(part(value.into(), position.held(self.hand, value).into()))
            };
            let mut sum = 0;
            if let Some((held, admitted)) = position.small_values(self.hand).zip(self.admitted) {
                let values = set_bits(held & u64::from(admitted));
                sum = values.fold(0, |sum, value| add(sum, position, value as i32));
                core.burn(1);
            } else {
                self.any(core, |core, value| {
                    sum = add(sum, &core.state.position, value);
                    false
                });
            }
            i32::try_from(sum).unwrap_or_else(|_| {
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
                let position = &mut core.state.position;
                position.hold(self.hand, value, -position.held(self.hand, value));
                core.changes += 1;
            }
        })
    }
}

impl Builder<'_> {
    pub(super) fn throws(&self, list: &List) -> Option<Throws> {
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
