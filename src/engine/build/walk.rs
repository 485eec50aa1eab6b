//! Finding the paths of a given length along tracks and links.

use std::sync::Arc;

use super::Builder;
use crate::apparatus::ClauseId;
use crate::compile::ir::{Guard, Slot, Walk};
use crate::compile::{Edge, Route};
use crate::engine::fault::{MAX_DEPTH, Problem};
use crate::engine::run::{Core, PathStep, Test};
use crate::plan::Detail;
use crate::syntax::Stage;

/// What to do at the end of each path. Returning true stops the search and keeps that path.
pub(super) type Arrive<'a> = &'a dyn Fn(&mut Core) -> bool;

pub(super) struct Walker {
    pub route: Arc<Route>,
    links: Vec<(ClauseId, Test)>,
    skips: Vec<(Stage, ClauseId, Test)>,
    pub detail: Detail,
}

impl Builder<'_> {
    pub(super) fn walker(&self, walk: &Walk, detail: Detail) -> Walker {
        let skip = |(stage, guard): &(Stage, Guard)| (*stage, guard.clause.0, self.test(&guard.condition));
        // The last step says on which pass the pieces land.
        let needs_steps = detail == Detail::Destination && walk.route.passes_a_square_twice();
        Walker {
            route: walk.route.clone(),
            links: walk.links.iter().map(|guard| (guard.clause.0, self.test(&guard.condition))).collect(),
            skips: walk.skips.iter().map(skip).collect(),
            detail: if needs_steps { Detail::Path } else { detail },
        }
    }
}

impl Walker {
    pub fn link_clause(&self, step: &PathStep) -> Option<ClauseId> {
        step.link.map(|link| self.links[usize::from(link)].0)
    }

    pub fn skip_clause(&self, step: &PathStep) -> Option<ClauseId> {
        step.skip.map(|skip| self.skips[usize::from(skip)].1)
    }

    /// Walks `left` steps from a node, every way that is open. Returns whether it was stopped.
    pub fn walk(&self, core: &mut Core, mut node: u32, mut left: i32, forks: usize, arrive: Arrive) -> bool {
        if forks > MAX_DEPTH {
            core.fail(Problem::TooDeep, None);
        }
        let length = core.path.len();
        while left > 0 {
            if core.burn(1) {
                return false;
            }
            let here = &self.route.nodes[node as usize];
            let (next, run) = (here.next, here.run);
            if run > 0 && self.skips_nothing() {
                let steps = run.min(left as u32);
                self.stride(core, node, steps);
                (node, left) = (node + steps, left - steps as i32);
                continue;
            }
            let mut way = (next != 0).then_some((Edge { to: next, link: None }, false));
            if way.is_none() {
                let edges = self.edges(node);
                let (mut ways, closed) = self.ways(core, node, edges);
                // Every way but the last is a fork; the last is walked here, so that long walks do not recurse.
                while ways != 0 {
                    let index = ways.trailing_zeros();
                    ways &= ways - 1;
                    let this = (edges[index as usize], closed >> index & 1 == 1);
                    if ways == 0 {
                        way = Some(this);
                        break;
                    }
                    let counted = self.step(core, this, left);
                    if self.walk(core, this.0.to, left - counted, forks + 1, arrive) {
                        return true;
                    }
                    core.path.pop();
                }
            }
            let Some(way) = way else {
                core.path.truncate(length);
                return false;
            };
            left -= self.step(core, way, left);
            node = way.0.to;
        }
        if reach(core, self.route.nodes[node as usize].square, arrive) {
            return true;
        }
        core.set(Slot::BRANCH, core.get(Slot::BRANCH) + 1);
        core.path.truncate(length);
        false
    }

    #[inline(always)]
    pub fn skips_nothing(&self) -> bool {
        self.skips.is_empty()
    }

    /// Takes so many steps of plain track. They are added to the path only if the whole of it is wanted.
    #[inline(always)]
    pub fn stride(&self, core: &mut Core, node: u32, steps: u32) {
        core.burn(steps as usize);
        if self.detail != Detail::Destination {
            let nodes = &self.route.nodes[node as usize + 1..][..steps as usize];
            core.path.extend(nodes.iter().map(|node| PathStep::plain(node.square, node.pass)));
        }
    }

    fn edges(&self, node: u32) -> &[Edge] {
        let range = &self.route.nodes[node as usize].edges;
        &self.route.edges[range.start as usize..range.end as usize]
    }

    /// The edges to take from a junction, and which of them are closed, as bits.
    fn ways(&self, core: &mut Core, node: u32, edges: &[Edge]) -> (u64, u64) {
        core.set(Slot::HERE, self.route.nodes[node as usize].square);
        core.set(Slot::PATH_END, core.path.len() as i32);
        let (mut open, mut closed) = (0_u64, 0_u64);
        for (index, edge) in edges.iter().enumerate() {
            if (0..index).any(|earlier| open >> earlier & 1 == 1 && edges[earlier].to == edge.to) {
                continue;
            }
            if edge.link.is_none_or(|link| self.links[usize::from(link)].1(core)) {
                open |= 1 << index;
            } else if self.detail == Detail::RefusedPaths {
                closed |= 1 << index;
            }
        }
        (open | closed, closed)
    }

    /// Returns 1 if the step counts and 0 if it is skipped.
    #[inline(always)]
    fn step(&self, core: &mut Core, (edge, is_closed): (Edge, bool), left: i32) -> i32 {
        let (square, pass) =
            (self.route.nodes[edge.to as usize].square, self.route.nodes[edge.to as usize].pass);
        let index = core.path.len();
        core.path.push(PathStep { square, pass, link: edge.link, skip: None, is_closed });
        if self.skips_nothing() {
            return 1;
        }
        core.set(Slot::PATH_END, core.path.len() as i32);
        core.path[index].skip = self.skip(core, square, left);
        core.path[index].skip.is_none().into()
    }

    #[inline(always)]
    fn skip(&self, core: &mut Core, square: i32, left: i32) -> Option<u16> {
        core.set(Slot::HERE, square);
        let applies = |stage: Stage| stage == Stage::Step || (stage == Stage::Landing) == (left == 1);
        self.skips.iter().position(|(stage, _, test)| applies(*stage) && test(core)).map(|index| index as u16)
    }
}

/// Ends a path on `square`.
#[inline(always)]
pub(super) fn reach(core: &mut Core, square: i32, arrive: impl FnOnce(&mut Core) -> bool) -> bool {
    core.describe([
        (Slot::DESTINATION, square),
        (Slot::HERE, square),
        (Slot::PATH_END, core.path.len() as i32),
    ]);
    arrive(core)
}
