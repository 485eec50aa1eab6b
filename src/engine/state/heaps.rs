//! The pieces of one pile on one square.

use super::layout::Layer;
use super::position::{Part, Position};
use crate::compile::MarkRules;

#[derive(Clone, Copy, Debug)]
pub struct Heap {
    pub count: i32,
    pub marks: u32,
}

impl Position {
    #[inline(always)]
    pub(in crate::engine) fn heap(&self, layer: Layer, square: i32) -> Heap {
        let word = self.bits(layer.at(square));
        Heap { count: word as i32, marks: (word >> 32) as u32 }
    }

    /// Adds one or more pieces to a square that is not nowhere.
    #[inline(always)]
    pub(in crate::engine) fn add(&mut self, layer: Layer, square: i32, arriving: Heap, rules: &MarkRules) {
        let before @ Heap { count, marks } = self.heap(layer, square);
        let joined =
            (marks | arriving.marks) & rules.joining_any | marks & arriving.marks & rules.joining_all;
        let marks = if count == 0 { arriving.marks } else { joined };
        self.replace_heap(layer, square, before, Heap { count: count + arriving.count, marks });
    }

    /// Lifts one or more pieces, no more than there are, and those of an earlier pass first.
    #[inline(always)]
    pub(in crate::engine) fn lift(
        &mut self,
        layer: Layer,
        square: i32,
        count: i32,
        rules: &MarkRules,
    ) -> Heap {
        let before = self.heap(layer, square);
        let left = before.count - count;
        if !self.rare.is_empty() {
            self.keep_places_of(layer.at(square), left, None);
        }
        let (staying, leaving) =
            if left == 0 { (0, u32::MAX) } else { (rules.with_stayers, rules.with_leavers) };
        self.replace_heap(layer, square, before, Heap { count: left, marks: before.marks & staying });
        Heap { count, marks: before.marks & leaving }
    }

    /// Gives or takes away a mark, and returns whether that changed anything.
    pub(in crate::engine) fn mark(&mut self, layer: Layer, square: i32, mark: u32, set: bool) -> bool {
        let before = self.heap(layer, square);
        let marks = if set { before.marks | mark } else { before.marks & !mark };
        self.replace_heap(layer, square, before, Heap { marks, ..before });
        marks != before.marks
    }

    #[inline(always)]
    pub(super) fn replace_heap(&mut self, layer: Layer, square: i32, before: Heap, after: Heap) {
        let (heap, word, bit) = (layer.at(square), square as usize / 64, square as u32 % 64);
        let (occupied, crowded) = (layer.bits(word, false), layer.bits(word, true));
        self.will_change([heap, occupied, crowded, layer.total]);
        if before.marks != after.marks {
            self.rehash(Part::Board, self.keys[heap.0], before.marks, after.marks);
        }
        self.hash_in(Part::Board, heap, after.count - before.count);
        let words = self.words.as_mut_slice();
        words[heap.0] = u64::from(after.marks) << 32 | u64::from(after.count as u32);
        words[layer.total.0] = words[layer.total.0].wrapping_add((after.count - before.count) as u64);
        words[crowded.0] ^= u64::from((before.count > 1) != (after.count > 1)) << bit;
        words[occupied.0] ^= u64::from((before.count > 0) != (after.count > 0)) << bit;
    }
}
