//! Which pieces are on a later pass of a track over their square. In most games there are none.

use super::layout::{Cell, Layer};
use super::position::{Position, Rare};
use crate::compile::Route;
use crate::compile::ir::FIRST_PASS;

impl Position {
    /// Each later pass on which a heap has pieces, with their number. The rest are on their first.
    pub(in crate::engine) fn later_passes(&self, heap: Cell) -> impl Iterator<Item = (i32, i32)> {
        let entries = self.rare.range(Rare::Pieces(heap, i32::MIN)..=Rare::Pieces(heap, i32::MAX));
        entries.map(|(Rare::Pieces(_, pass) | Rare::Throws(_, pass), count)| (*pass, *count))
    }

    fn later_total(&self, heap: Cell) -> i32 {
        self.later_passes(heap).map(|(_, count)| count).sum()
    }

    /// Says on which pass some pieces of a heap are.
    #[inline(always)]
    pub(in crate::engine) fn place(&mut self, heap: Cell, pass: i32, count: i32) {
        if pass != FIRST_PASS {
            self.change_rare(Rare::Pieces(heap, pass), count);
        }
    }

    /// Takes out up to so many pieces of the passes that are meant, earliest first, perhaps `into` another heap.
    fn displace(&mut self, heap: Cell, mut count: i32, is_meant: &dyn Fn(i32) -> bool, into: Option<Cell>) {
        for (pass, there) in self.later_passes(heap).filter(|(pass, _)| is_meant(*pass)).collect::<Vec<_>>() {
            let taken = count.clamp(0, there);
            count -= taken;
            self.place(heap, pass, -taken);
            into.inspect(|other| self.place(*other, pass, taken));
        }
    }

    /// Keeps the places of no more pieces than are `left` in a heap. The others may go `into` another.
    #[cold]
    pub(in crate::engine) fn keep_places_of(&mut self, heap: Cell, left: i32, into: Option<Cell>) {
        self.displace(heap, self.later_total(heap) - left, &|_| true, into);
    }

    /// The pieces of a pile, as the node of a route at which they are and their number.
    fn along<'a>(&'a self, route: &'a Route, layer: Layer, square: i32) -> impl Iterator<Item = (u32, i32)> {
        let heap = layer.at(square);
        let all = [(FIRST_PASS, self.number(heap) - self.later_total(heap))]
            .into_iter()
            .chain(self.later_passes(heap));
        all.filter(|(_, count)| *count > 0).map(move |(pass, count)| (route.start(square, pass), count))
    }

    /// The different nodes of a route at which a pile has pieces, the first pass first.
    pub(in crate::engine) fn starts(&self, route: &Route, layer: Layer, square: i32) -> Vec<u32> {
        let mut nodes: Vec<u32> = self.along(route, layer, square).map(|(node, _)| node).collect();
        nodes.sort_by_key(|node| route.nodes[*node as usize].pass);
        nodes.dedup();
        nodes
    }

    pub(in crate::engine) fn count_at(&self, route: &Route, layer: Layer, square: i32, node: u32) -> i32 {
        self.along(route, layer, square).filter(|(at, _)| *at == node).map(|(_, count)| count).sum()
    }

    /// Sees to it that the next so many pieces to be lifted from a pile are those at this node.
    pub(in crate::engine) fn single_out(
        &mut self,
        route: &Route,
        layer: Layer,
        square: i32,
        node: u32,
        count: i32,
    ) {
        let (heap, is_there) = (layer.at(square), |pass| route.start(square, pass) == node);
        let at_hand = if is_there(FIRST_PASS) { self.number(heap) - self.later_total(heap) } else { 0 };
        self.displace(heap, count - at_hand, &is_there, None);
    }
}
