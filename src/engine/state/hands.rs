//! The throws that a player holds. Small values, which are nearly all, are kept so that no branch depends on them.

use super::layout::{Hand, SMALL_THROWS};
use super::position::{Part, Position, Rare, set_bits};

impl Position {
    #[inline(always)]
    pub(in crate::engine) fn held(&self, hand: Hand, value: i32) -> i32 {
        match hand.count(value) {
            Some(cell) => self.number(cell),
            None => self.large_held(hand, value),
        }
    }

    #[cold]
    fn large_held(&self, hand: Hand, value: i32) -> i32 {
        self.rare.get(&Rare::Throws(hand, value)).copied().unwrap_or(0)
    }

    /// Adds so many equal throws, or removes them.
    #[inline(always)]
    pub(in crate::engine) fn hold(&mut self, hand: Hand, value: i32, count: i32) {
        let Some(cell) = hand.count(value) else { return self.hold_large(hand, value, count) };
        self.will_change([cell, hand.values()]);
        self.hash_in(Part::Rest, cell, count);
        let held = self.number(cell) + count;
        self.words[cell.0] = held as u64;
        self.note_value(hand, value as usize, held > 0);
    }

    #[cold]
    fn hold_large(&mut self, hand: Hand, value: i32, count: i32) {
        self.will_change([hand.values()]);
        self.change_rare(Rare::Throws(hand, value), count);
        let holds_any = self.large_values(hand).next().is_some();
        self.note_value(hand, SMALL_THROWS, holds_any);
    }

    #[inline(always)]
    fn note_value(&mut self, hand: Hand, bit: usize, is_held: bool) {
        let values = &mut self.words[hand.values().0];
        *values = *values & !(1 << bit) | u64::from(is_held) << bit;
    }

    /// The values held, as bits, if all are small.
    #[inline(always)]
    pub(in crate::engine) fn small_values(&self, hand: Hand) -> Option<u64> {
        Some(self.bits(hand.values())).filter(|values| values >> SMALL_THROWS == 0)
    }

    fn large_values(&self, hand: Hand) -> impl Iterator<Item = i32> {
        let entries = self.rare.range(Rare::Throws(hand, i32::MIN)..=Rare::Throws(hand, i32::MAX));
        entries.map(|(Rare::Throws(_, value) | Rare::Pieces(_, value), _)| *value)
    }

    /// The different values held, least first.
    pub(in crate::engine) fn values_held(&self, hand: Hand) -> Vec<i32> {
        let small = set_bits(self.bits(hand.values()) & !(1 << SMALL_THROWS)).map(|value| value as i32);
        let mut values: Vec<i32> = small.chain(self.large_values(hand)).collect();
        values.sort();
        values
    }
}
