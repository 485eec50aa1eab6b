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
    pub(in crate::engine) fn add(&mut self, layer: &Layer, square: i32, arriving: Heap, rules: &MarkRules) {
        let before @ Heap { count, marks } = self.heap(*layer, square);
        let joined =
            (marks | arriving.marks) & rules.joining_any | marks & arriving.marks & rules.joining_all;
        let marks = if count == 0 { arriving.marks } else { joined };
        self.replace_heap(layer, square, before, Heap { count: count + arriving.count, marks });
    }

    /// Lifts one or more pieces, no more than there are, and those of an earlier pass first.
    #[inline(always)]
    pub(in crate::engine) fn lift(
        &mut self,
        layer: &Layer,
        square: i32,
        count: i32,
        rules: &MarkRules,
    ) -> Heap {
        let before = self.heap(*layer, square);
        let left = before.count - count;
        if !self.rare.is_empty() {
            self.keep_places_of(layer.at(square), left, None);
        }
        let (staying, leaving) =
            if left == 0 { (0, u32::MAX) } else { (rules.with_stayers, rules.with_leavers) };
        self.replace_heap(layer, square, before, Heap { count: left, marks: before.marks & staying });
        Heap { count, marks: before.marks & leaving }
    }

    /// What lifting and adding come to when a whole heap goes elsewhere and no marks are joined, as is usual.
    /// Returns whether it is so; if not, nothing is done. No piece may have a place on a track to keep.
    #[inline(always)]
    pub(in crate::engine) fn shift(&mut self, layer: &Layer, from: i32, to: i32, count: i32) -> bool {
        let (Heap { count: held, marks }, there) = (self.heap(*layer, from), self.heap(*layer, to));
        if held != count || from == to || (from | to) >= 64 || there.count > 0 && marks | there.marks != 0 {
            return false;
        }
        let cells @ [source, target, occupied, crowded] =
            [layer.at(from), layer.at(to), layer.bits(0, false), layer.bits(0, true)];
        self.will_change(cells);
        self.hash_in(Part::Board, source, -count);
        self.hash_in(Part::Board, target, count);
        if marks != 0 {
            self.rehash(Part::Board, self.keys[source.0], marks, 0);
            self.rehash(Part::Board, self.keys[target.0], 0, marks);
        }
        let (words, others) = (self.words.as_mut_slice(), !(1 << from));
        words[target.0] += std::mem::take(&mut words[source.0]);
        words[occupied.0] = words[occupied.0] & others | 1 << to;
        words[crowded.0] = words[crowded.0] & others | u64::from(count + there.count > 1) << to;
        true
    }

    /// Gives or takes away a mark, and returns whether that changed anything.
    #[inline(always)]
    pub(in crate::engine) fn mark(&mut self, layer: Layer, square: i32, mark: u32, set: bool) -> bool {
        let before = self.heap(layer, square);
        let marks = if set { before.marks | mark } else { before.marks & !mark };
        if marks != before.marks {
            self.replace_heap(&layer, square, before, Heap { marks, ..before });
        }
        marks != before.marks
    }

    #[inline(always)]
    fn replace_heap(&mut self, layer: &Layer, square: i32, before: Heap, after: Heap) {
        if self.keeps_journal | (before.marks != after.marks) {
            self.prepare_heap(layer, square, after.marks);
        }
        let (heap, change) = (layer.at(square), after.count - before.count);
        self.hash_in(Part::Board, heap, change);
        let (words, bit) = (self.words.as_mut_slice(), 1_u64.wrapping_shl(square as u32));
        words[heap.0] = u64::from(after.marks) << 32 | u64::from(after.count as u32);
        words[layer.total.0] = words[layer.total.0].wrapping_add(change as u64);
        if let Some([occupied, crowded]) =
            words[layer.bits(square as u32 as usize / 64, false).0..].first_chunk_mut()
        {
            *occupied = if after.count > 0 { *occupied | bit } else { *occupied & !bit };
            *crowded = if after.count > 1 { *crowded | bit } else { *crowded & !bit };
        }
    }

    /// What most changes of a heap are spared.
    #[cold]
    #[inline(never)]
    fn prepare_heap(&mut self, layer: &Layer, square: i32, marks: u32) {
        let (heap, word, before) = (layer.at(square), square as usize / 64, self.heap(*layer, square).marks);
        self.will_change([heap, layer.bits(word, false), layer.bits(word, true), layer.total]);
        if before != marks {
            self.rehash(Part::Board, self.keys[heap.0], before, marks);
        }
    }
}
