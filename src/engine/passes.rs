//! Which pieces are on a later pass of a track over their square. In most games there are none.

use std::ops::Range;

use super::core::Core;
use super::state::{Layer, Position};
use crate::compile::Route;
use crate::compile::ir::FIRST_PASS;

/// Some pieces of one heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Group {
    pub heap: usize,
    pub pass: i32,
    pub count: i32,
}

/// In order of heap, then pass. The pieces that it leaves out are on their first pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Passes(Vec<Group>);

impl Passes {
    #[inline(always)]
    pub fn all(&self) -> &[Group] {
        &self.0
    }

    fn range(&self, heap: usize) -> Range<usize> {
        self.0.partition_point(|group| group.heap < heap)..self.0.partition_point(|group| group.heap <= heap)
    }

    pub fn of(&self, heap: usize) -> &[Group] {
        &self.0[self.range(heap)]
    }

    fn total(&self, heap: usize) -> i32 {
        self.of(heap).iter().map(|group| group.count).sum()
    }

    pub fn add(&mut self, Group { heap, pass, count }: Group) {
        match self.0.binary_search_by_key(&(heap, pass), |group| (group.heap, group.pass)) {
            _ if pass == FIRST_PASS => {}
            Ok(index) => self.0[index].count += count,
            Err(index) => self.0.insert(index, Group { heap, pass, count }),
        }
    }

    /// Takes out up to so many pieces of the passes that are meant, earliest first, and returns them.
    fn remove(&mut self, heap: usize, mut count: i32, is_meant: impl Fn(i32) -> bool) -> Vec<Group> {
        let (range, mut removed) = (self.range(heap), Vec::new());
        for group in self.0[range].iter_mut().filter(|group| is_meant(group.pass)) {
            let taken = count.clamp(0, group.count);
            (group.count, count) = (group.count - taken, count - taken);
            removed.extend((taken > 0).then_some(Group { count: taken, ..*group }));
        }
        self.0.retain(|group| group.count > 0);
        removed
    }

    /// Keeps track of no more pieces than are `left` in a heap, and returns the others.
    #[inline(never)]
    pub fn trim(&mut self, heap: usize, left: i32) -> Vec<Group> {
        self.remove(heap, self.total(heap) - left, |_| true)
    }
}

impl Position {
    /// The pieces of a pile, as the node of a route at which they are and their number.
    fn along<'a>(&'a self, route: &'a Route, layer: Layer, square: i32) -> impl Iterator<Item = (u32, i32)> {
        let heap = layer.at(square);
        let first = (FIRST_PASS, self.heaps[heap].count - self.passes.total(heap));
        let all =
            [first].into_iter().chain(self.passes.of(heap).iter().map(|group| (group.pass, group.count)));
        all.filter(|(_, count)| *count > 0).map(move |(pass, count)| (route.start(square, pass), count))
    }

    pub(super) fn count_at(&self, route: &Route, layer: Layer, square: i32, node: u32) -> i32 {
        self.along(route, layer, square).filter(|(at, _)| *at == node).map(|(_, count)| count).sum()
    }

    /// Sees to it that the next so many pieces to be lifted from a pile are those at this node.
    pub(super) fn single_out(&mut self, route: &Route, layer: Layer, square: i32, node: u32, count: i32) {
        let (heap, is_there) = (layer.at(square), |pass| route.start(square, pass) == node);
        let at_hand = if is_there(FIRST_PASS) { self.heaps[heap].count - self.passes.total(heap) } else { 0 };
        self.passes.remove(heap, count - at_hand, is_there);
    }
}

impl Core<'_> {
    /// The different nodes of a route at which a pile has pieces, the first pass first.
    pub(super) fn starts(&mut self, route: &Route, layer: Layer, square: i32) -> Vec<u32> {
        let mut nodes: Vec<u32> =
            self.state.position.along(route, layer, square).map(|(node, _)| node).collect();
        self.burn(nodes.len());
        nodes.sort_by_key(|node| route.nodes[*node as usize].pass);
        nodes.dedup();
        nodes
    }
}
