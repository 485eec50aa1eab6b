//! `carry` and `sow`: planning them, and carrying them out.

use super::core::Core;
use super::effects::Block;
use super::event::Event;
use super::fault::{MAX_PIECES, Problem};
use super::program::{Lower, Watch};
use super::state::{Heap, Layer};
use super::values::{Code, Number};
use super::walk::{PathStep, Walker, reach};
use crate::compile::ir::{List, Motion, NOWHERE, Slot, Way};
use crate::compile::{MarkRules, Node};
use crate::diagnostic::Span;
use crate::syntax::Moment;

/// How much of a path is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Destination,
    Path,
    /// Paths through closed links too.
    RefusedPaths,
}

// A tag of its own is quicker to read.
#[repr(u8)]
enum WayCode {
    To(Number),
    Carry(Number, Walker),
    Sow(Walker),
}

pub(super) struct Planner {
    layer: Layer,
    marks: u32,
    amount: Option<Number>,
    from: Number,
    way: WayCode,
    may_leap: bool,
}

pub(super) fn mentions_path(node: Node) -> bool {
    matches!(node, Node::List(List::Path | List::Sown))
}

impl Planner {
    pub fn walker(&self) -> Option<&Walker> {
        match &self.way {
            WayCode::To(_) => None,
            WayCode::Carry(_, walker) | WayCode::Sow(walker) => Some(walker),
        }
    }

    /// Works out what would be lifted. Returns whether there is anything.
    #[inline(always)]
    pub fn lift(&self, core: &mut Core) -> bool {
        let origin = self.from.get(core);
        let heap = core.state.position.heap(self.layer, origin);
        let moving = if let Some(amount) = &self.amount { amount.get(core) } else { heap.count };
        if moving <= 0 || moving > heap.count || heap.marks & self.marks != self.marks {
            return false;
        }
        let (arriving, distance) = match &self.way {
            WayCode::To(_) => (moving, 1),
            WayCode::Carry(distance, _) => (moving, distance.get(core)),
            WayCode::Sow(_) => (1, moving),
        };
        core.describe([
            (Slot::ORIGIN, origin),
            (Slot::MOVING, moving),
            (Slot::ARRIVING, arriving),
            (Slot::DISTANCE, distance),
            (Slot::MARKS, heap.marks as i32),
        ]);
        distance > 0
    }

    /// Calls `arrive` for each path of what has been lifted, until it returns true.
    #[inline(always)]
    pub fn paths(&self, core: &mut Core, arrive: impl Fn(&mut Core) -> bool) -> bool {
        core.describe([(Slot::BRANCH, 0), (Slot::PATH_START, core.path.len() as i32)]);
        let walker = match &self.way {
            WayCode::To(square) => {
                let square = square.get(core);
                core.path.push(PathStep::plain(square));
                let stopped = square != NOWHERE && reach(core, square, arrive);
                if !stopped {
                    core.path.pop();
                }
                return stopped;
            }
            WayCode::Carry(_, walker) | WayCode::Sow(walker) => walker,
        };
        let (origin, distance) = (core.get(Slot::ORIGIN), core.get(Slot::DISTANCE));
        if self.may_leap
            && let Some(square) = walker.route.plain_destination(origin, distance)
        {
            return reach(core, square, arrive);
        }
        let node = walker.route.entry[origin as usize];
        node != 0 && walker.walk(core, node, distance, 0, &arrive)
    }

    /// Lifts, and calls `arrive` for each path until it returns true.
    #[inline(always)]
    pub fn search(&self, core: &mut Core, arrive: impl Fn(&mut Core) -> bool) -> bool {
        self.lift(core) && self.paths(core, arrive)
    }

    /// The same, for a planner that [`Planner::may_carry_at_once`].
    #[inline(always)]
    pub fn search_carry(&self, core: &mut Core, arrive: impl Fn(&mut Core) -> bool) -> bool {
        if let (&Number::Slot(from), WayCode::Carry(distance, walker)) = (&self.from, &self.way)
            && let (origin, Some(distance)) = (core.get(from), distance.at_once(core))
            && let Heap { count: count @ 1.., marks } = core.state.position.heap(self.layer, origin)
            && let Some(square) = walker.route.plain_destination(origin, distance)
        {
            core.describe([
                (Slot::ORIGIN, origin),
                (Slot::MOVING, count),
                (Slot::ARRIVING, count),
                (Slot::DISTANCE, distance),
                (Slot::MARKS, marks as i32),
                (Slot::DESTINATION, square),
                (Slot::PATH_END, 0),
                (Slot::BRANCH, 0),
                (Slot::HERE, square),
            ]);
            return arrive(core);
        }
        self.search_slowly(core, arrive)
    }

    #[inline(never)]
    fn search_slowly(&self, core: &mut Core, arrive: impl Fn(&mut Core) -> bool) -> bool {
        self.search(core, arrive)
    }

    /// Whether it carries a whole pile, and need not walk along plain track.
    pub fn may_carry_at_once(&self) -> bool {
        self.may_leap && self.marks == 0 && self.amount.is_none() && matches!(self.way, WayCode::Carry(..))
    }

    /// Plans the path with this number. Returns whether there is one.
    #[inline(always)]
    pub fn plan(&self, core: &mut Core, branch: i32) -> bool {
        self.search(core, |core| core.get(Slot::BRANCH) == branch)
    }
}

/// The part of a motion that moves the pieces.
struct Mover {
    from: Layer,
    to: Layer,
    rules: MarkRules,
    on_landing: Block,
    is_measured: bool,
    span: Span,
}

impl Mover {
    #[inline(always)]
    fn pick_up(&self, core: &mut Core) -> Option<Heap> {
        let (origin, moving) = (core.get(Slot::ORIGIN), core.get(Slot::MOVING));
        let position = &mut core.state.position;
        if position.heap(self.from, origin).count < moving {
            core.fail(Problem::NoPieces, Some(self.span));
            return None;
        }
        let lifted = position.lift(self.from, origin, moving, &self.rules);
        if position.totals[self.to.pile] + moving > MAX_PIECES {
            core.fail(Problem::TooManyPieces, Some(self.span));
            return None;
        }
        core.changes += 1;
        Some(lifted)
    }

    #[inline(always)]
    fn land(&self, core: &mut Core, square: i32, arriving: Heap) {
        core.state.position.add(self.to, square, arriving, &self.rules);
        core.set(Slot::HERE, square);
        core.changes += 1;
        if self.is_measured {
            core.tally(core.state.mover(), Moment::Landing);
        }
        self.on_landing.run(core);
    }

    /// The marks of each of the pieces that a pile is sown into.
    #[inline(always)]
    fn one_of(&self, lifted: Heap) -> Heap {
        Heap {
            count: 1,
            marks: if lifted.count > 1 { lifted.marks & self.rules.with_leavers } else { lifted.marks },
        }
    }
}

impl Lower<'_> {
    pub fn planner(&self, motion: &Motion, detail: Detail) -> Planner {
        let walker = |walk| self.walker(walk, detail);
        let way = match &motion.way {
            Way::To(square) => WayCode::To(self.number(square)),
            Way::Carry(distance, walk) => WayCode::Carry(self.number(distance), walker(walk)),
            Way::Sow(walk) => WayCode::Sow(walker(walk)),
        };
        let has_skips = matches!(&motion.way, Way::Carry(_, walk) | Way::Sow(walk) if !walk.skips.is_empty());
        Planner {
            layer: self.layer(motion.pile),
            marks: motion.marks,
            amount: motion.amount.as_ref().map(|amount| self.number(amount)),
            from: self.number(&motion.from),
            way,
            may_leap: detail == Detail::Destination && !has_skips,
        }
    }

    fn mover(&self, motion: &Motion) -> Mover {
        Mover {
            from: self.layer(motion.pile),
            to: self.layer(motion.becoming),
            rules: self.game.pieces.rules,
            on_landing: self.landing_block(&motion.on_landing),
            is_measured: self.watch >= Watch::Measures,
            span: motion.span.0,
        }
    }

    /// Carries out a motion whose path has been planned.
    pub fn follow_plan(&self, motion: &Motion) -> Code<()> {
        let mover = self.mover(motion);
        let moves: Code<()> = match motion.way {
            Way::To(_) | Way::Carry(..) => Box::new(move |core| {
                if let Some(lifted) = mover.pick_up(core) {
                    mover.land(core, core.get(Slot::DESTINATION), lifted);
                }
            }),
            Way::Sow(_) => Box::new(move |core| {
                let Some(each) = mover.pick_up(core).map(|lifted| mover.one_of(lifted)) else { return };
                for index in core.path_range() {
                    if let PathStep { square, skip: None, .. } = core.path[index] {
                        mover.land(core, square, each);
                    }
                }
            }),
        };
        let (Way::Carry(_, walk) | Way::Sow(walk), true) = (&motion.way, self.traces()) else { return moves };
        let walker = self.walker(walk, Detail::Path);
        Box::new(move |core| {
            for index in core.path_range() {
                let step = core.path[index];
                for clause in [walker.link_clause(&step), walker.skip_clause(&step)].into_iter().flatten() {
                    core.report(Event::Applied(clause));
                }
            }
            moves(core);
        })
    }

    /// A motion that is only an effect: it takes the first path that is open.
    pub fn unplanned(&self, motion: &Motion) -> Code<()> {
        let (planner, follow, span) =
            (self.planner(motion, Detail::Path), self.follow_plan(motion), motion.span.0);
        Box::new(move |core| {
            if !planner.lift(core) {
                core.fail(Problem::NoPieces, Some(span));
            } else if planner.paths(core, |_| true) {
                follow(core);
            } else {
                core.fail(Problem::NoPath, Some(span));
            }
        })
    }
}
