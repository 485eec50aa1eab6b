//! The commonest conditions, each made in one closure with whatever follows from it.

use super::squares::{SquareSet, Word};
use crate::compile::ir::{Comparison, Slot};
use crate::engine::run::{Code, Core, Test};
use crate::engine::state::{Cell, Layer, Position};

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

    pub fn not_zero(wanted: bool) -> Self {
        if wanted { Self { low: 1, width: u32::MAX - 1 } } else { Self { low: 0, width: 0 } }
    }

    /// The test for being one of these numbers, if they follow one another.
    pub fn of_run(numbers: &[i32], wanted: bool) -> Option<Self> {
        let (low, high) = (*numbers.first()?, *numbers.last()?);
        let (from, to) = if wanted { (low, high) } else { (high.wrapping_add(1), low.wrapping_sub(1)) };
        let is_run = numbers.iter().copied().eq(low..=high);
        is_run.then_some(Self { low: from, width: to.wrapping_sub(from) as u32 })
    }

    /// The numbers below 32 that lie in it, as bits.
    pub fn small_values(self) -> u32 {
        (0..32).filter(|value| self.holds(*value)).fold(0, |bits, value| bits | 1 << value)
    }

    #[inline(always)]
    pub fn holds(self, value: i32) -> bool {
        value.wrapping_sub(self.low) as u32 <= self.width
    }
}

/// A `bool` in any of these is the truth that is wanted.
pub(super) enum Quick {
    Slot(Slot, Band),
    /// Whether the value is among some small numbers.
    Among(Slot, u64, bool),
    Same(Slot, Slot, bool),
    Count(Layer, Slot, Band),
    CountOfTwo([Layer; 2], Slot, Band),
    Cell(Cell, Band),
    SumOfTwo([Cell; 2], Band),
    Any(Word, bool),
    /// Whether one kind of pile is on any of these squares.
    Occupied(Cell, u64, bool),
    Asking(u64, bool),
    /// Whether any of these forms has given a move.
    Fruitful(u64, bool),
    Again(bool),
    Thrown(Band),
    Marked(u32, bool),
    Via(u16, bool),
    Other(Test),
}

/// Tells the compiler the types of a closure's arguments.
fn reading<F: Fn(&Core, &Position) -> bool>(test: F) -> F {
    test
}

/// Builds a closure that works out whether a [`Quick`] `$holds`, and then gives `$result`.
macro_rules! deciding {
    ($quick:expr, |$core:ident, $holds:ident| $result:expr) => {{
        macro_rules! closure {
            ($test:expr) => {{
                let test = reading($test);
                Box::new(move |$core: &mut Core| {
                    let $holds = test($core, &$core.state.position);
                    $result
                }) as Code<_>
            }};
        }
        match $quick {
            Quick::Slot(slot, band) => closure!(move |core, _| band.holds(core.get(slot))),
            Quick::Among(slot, bits, wanted) => {
                closure!(move |core, _| (bits.unbounded_shr(core.get(slot) as u32) & 1 == 1) == wanted)
            }
            Quick::Same(a, b, wanted) => closure!(move |core, _| (core.get(a) == core.get(b)) == wanted),
            Quick::Count(layer, slot, band) => {
                closure!(move |core, it| band.holds(it.heap(layer, core.get(slot)).count))
            }
            Quick::CountOfTwo([a, b], slot, band) => {
                closure!(move |core, it| band
                    .holds(it.heap(a, core.get(slot)).count + it.heap(b, core.get(slot)).count))
            }
            Quick::Cell(cell, band) => closure!(move |_, it| band.holds(it.number(cell))),
            Quick::SumOfTwo([a, b], band) => closure!(move |_, it| band.holds(it.number(a) + it.number(b))),
            Quick::Any(word, wanted) => closure!(move |_, it| (word.bits(it) != 0) == wanted),
            Quick::Occupied(plane, squares, wanted) => {
                closure!(move |_, it| (it.bits(plane) & squares != 0) == wanted)
            }
            Quick::Asking(bit, wanted) => closure!(move |core, _| (core.asking & bit != 0) == wanted),
            Quick::Fruitful(forms, wanted) => closure!(move |core, _| (core.fruitful & forms != 0) == wanted),
            Quick::Again(wanted) => closure!(move |_, it| it.cursor.again == wanted),
            Quick::Thrown(band) => closure!(move |_, it| band.holds(it.cursor.thrown)),
            Quick::Marked(marks, wanted) => {
                closure!(move |core, _| (core.get(Slot::MARKS) as u32 & marks != 0) == wanted)
            }
            Quick::Via(link, wanted) => closure!(move |core, _| core.has_taken(link) == wanted),
            Quick::Other(test) => Box::new(move |$core: &mut Core| {
                let $holds = test($core);
                $result
            }),
        }
    }};
}

impl Quick {
    pub fn other(test: impl Fn(&mut Core) -> bool + Send + Sync + 'static) -> Self {
        Quick::Other(Box::new(test))
    }

    pub fn any_of(set: SquareSet, wanted: bool) -> Self {
        match set.only_word().map(|word| (word, word.plane())) {
            Some((word, Some(plane))) => Quick::Occupied(plane, word.run.bits, wanted),
            Some((word, None)) => Quick::Any(word, wanted),
            None => Quick::other(move |core| set.any(core, |_, _| true) == wanted),
        }
    }

    /// The numbers below 32 for which it holds, as bits, if it only tests the value in this slot.
    pub fn small_values(&self, slot: Slot) -> Option<u32> {
        match *self {
            Quick::Slot(read, band) if read == slot => Some(band.small_values()),
            Quick::Among(read, bits, wanted) if read == slot => {
                Some(if wanted { bits } else { !bits } as u32)
            }
            _ => None,
        }
    }

    pub fn into_test(self) -> Test {
        if let Quick::Other(test) = self { test } else { deciding!(self, |core, holds| holds) }
    }

    pub fn and(self, next: Test) -> Test {
        deciding!(self, |core, holds| holds && next(core))
    }

    pub fn or(self, next: Test) -> Test {
        deciding!(self, |core, holds| holds || next(core))
    }

    pub fn guarding(self, effect: Code<()>) -> Code<()> {
        deciding!(self, |core, holds| if holds {
            effect(core)
        })
    }
}
