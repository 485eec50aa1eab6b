//! Carrying out a `carry`, a `slide` or a `sow`.

use std::sync::Arc;

use super::Builder;
use crate::compile::ir::{FIRST_PASS, Motion, Slot, Way};
use crate::compile::{MarkRules, Route};
use crate::diagnostic::Span;
use crate::engine::event::Event;
use crate::engine::fault::{MAX_PIECES, Problem};
use crate::engine::run::{Block, Code, Core, PathStep};
use crate::engine::state::{Heap, Layer};
use crate::plan::{Detail, Watch};
use crate::syntax::Moment;

/// The part of a motion that moves the pieces.
struct Mover {
    from: Layer,
    to: Layer,
    rules: MarkRules,
    /// The route and the slot of the node that the pieces are lifted from, if the square does not say.
    start: Option<(Arc<Route>, Slot)>,
    keeps_place: bool,
    on_landing: Block,
    is_measured: bool,
    span: Span,
}

impl Mover {
    #[inline(always)]
    fn pick_up(&self, core: &mut Core) -> Option<Heap> {
        let (origin, moving) = (core.get(Slot::ORIGIN), core.get(Slot::MOVING));
        if let Some((route, node)) = &self.start {
            let node = core.get(*node) as u32;
            core.state.position.single_out(route, self.from, origin, node, moving);
        }
        let position = &mut core.state.position;
        if position.heap(self.from, origin).count < moving {
            core.fail(Problem::NoPieces, Some(self.span));
            return None;
        }
        let lifted = position.lift(&self.from, origin, moving, &self.rules);
        if position.number(self.to.total) + moving > MAX_PIECES {
            core.fail(Problem::TooManyPieces, Some(self.span));
            return None;
        }
        core.changes += 1;
        Some(lifted)
    }

    #[inline(always)]
    fn land(&self, core: &mut Core, square: i32, pass: i32, arriving: Heap) {
        core.state.position.add(&self.to, square, arriving, &self.rules);
        if self.keeps_place {
            core.state.position.place(self.to.at(square), pass, arriving.count);
        }
        self.arrive(core, square, pass);
    }

    #[inline(always)]
    fn arrive(&self, core: &mut Core, square: i32, pass: i32) {
        core.describe([(Slot::HERE, square), (Slot::PASS, pass)]);
        core.changes += 1;
        if self.is_measured {
            core.tally(core.state.mover(), Moment::Landing);
        }
        self.on_landing.run(core);
    }

    #[inline(never)]
    fn carry(&self, core: &mut Core) {
        if let Some(lifted) = self.pick_up(core) {
            let last = if self.keeps_place { core.path_range().next_back() } else { None };
            let pass = last.map_or(FIRST_PASS, |last| core.path[last].pass);
            self.land(core, core.get(Slot::DESTINATION), pass, lifted);
        }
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

impl Builder<'_> {
    fn mover(&self, motion: &Motion) -> Mover {
        let keeps_place = motion.keeps_place && self.game.remembers_places;
        let start = motion.start.filter(|_| keeps_place).zip(motion.way.walk());
        Mover {
            start: start.map(|(start, walk)| (walk.route.clone(), start.node)),
            keeps_place,
            from: self.layer(motion.pile),
            to: self.layer(motion.becoming),
            rules: self.game.pieces.rules,
            on_landing: self.landing_block(&motion.on_landing),
            is_measured: self.watch >= Watch::Measures,
            span: motion.span.0,
        }
    }

    /// Carries out a motion whose path has been planned.
    pub(super) fn follow_plan(&self, motion: &Motion) -> Code<()> {
        let mover = self.mover(motion);
        let is_plain = motion.pile == motion.becoming && !self.game.remembers_places;
        let moves: Code<()> = match motion.way {
            Way::To(_) | Way::Carry(..) | Way::Slide(..) => Box::new(move |core| {
                let motion = core.motion();
                let [from, to, count] =
                    [Slot::ORIGIN, Slot::DESTINATION, Slot::MOVING].map(|it| motion[it.0 as usize]);
                if is_plain && core.state.position.shift(&mover.from, from, to, count) {
                    mover.arrive(core, to, FIRST_PASS);
                } else {
                    mover.carry(core);
                }
            }),
            Way::Sow(_) => Box::new(move |core| {
                let Some(each) = mover.pick_up(core).map(|lifted| mover.one_of(lifted)) else { return };
                for index in core.path_range() {
                    if let PathStep { square, pass, skip: None, .. } = core.path[index] {
                        mover.land(core, square, pass, each);
                    }
                }
            }),
        };
        let (Some(walk), true) = (motion.way.walk(), self.traces()) else { return moves };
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
    pub(super) fn unplanned(&self, motion: &Motion) -> Code<()> {
        let (pathfinder, follow, span) =
            (self.pathfinder(motion, Detail::Path), self.follow_plan(motion), motion.span.0);
        Box::new(move |core| match pathfinder.plan_first(core) {
            Ok(()) => follow(core),
            Err(problem) => core.fail(problem, Some(span)),
        })
    }
}
