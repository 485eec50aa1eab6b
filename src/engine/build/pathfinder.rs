//! What a motion lifts, and which paths are open to it.

use std::sync::Arc;

use super::Builder;
use super::values::Number;
use super::walk::{Walker, reach};
use crate::compile::Rays;
use crate::compile::ir::{FIRST_PASS, Motion, NOWHERE, Slot, Start, Way};
use crate::engine::fault::Problem;
use crate::engine::run::{Core, PathStep};
use crate::engine::state::{Heap, Layer};
use crate::plan::Detail;

// A tag of its own is quicker to read.
#[repr(u8)]
enum WayCode {
    /// The square and the pass.
    To(Number, Number),
    Carry(Number, Walker),
    Sow(Walker),
    Slide(Slot, Arc<Rays>),
}

pub(super) struct Pathfinder {
    layer: Layer,
    marks: u32,
    amount: Option<Number>,
    from: Number,
    way: WayCode,
    start: Option<Start>,
    keeps_place: bool,
}

impl Pathfinder {
    pub fn walker(&self) -> Option<&Walker> {
        match &self.way {
            WayCode::To(..) | WayCode::Slide(..) => None,
            WayCode::Carry(_, walker) | WayCode::Sow(walker) => Some(walker),
        }
    }

    /// Works out what would be lifted. Returns whether there is anything.
    #[inline(always)]
    pub fn lift(&self, core: &mut Core) -> bool {
        let origin = self.from.get(core);
        let mut heap = core.state.position.heap(self.layer, origin);
        if let (Some(start), Some(walker), true) = (self.start, self.walker(), self.keeps_place) {
            heap.count =
                core.state.position.count_at(&walker.route, self.layer, origin, core.get(start.node) as u32);
        }
        let moving = if let Some(amount) = &self.amount { amount.get(core) } else { heap.count };
        if moving <= 0 || moving > heap.count || heap.marks & self.marks != self.marks {
            return false;
        }
        let (arriving, distance) = match &self.way {
            WayCode::To(..) => (moving, 1),
            WayCode::Carry(distance, _) => (moving, distance.get(core)),
            WayCode::Sow(_) => (1, moving),
            WayCode::Slide(end, rays) => (moving, rays.path(origin, core.get(*end)).len() as i32),
        };
        core.describe([
            (Slot::ORIGIN, origin),
            (Slot::MOVING, moving),
            (Slot::ARRIVING, arriving),
            (Slot::DISTANCE, distance),
            (Slot::MARKS, heap.marks as i32),
            (Slot::PASS, FIRST_PASS),
        ]);
        distance > 0
    }

    /// Calls `arrive` for each path of what has been lifted, until it returns true.
    #[inline(always)]
    pub fn paths(&self, core: &mut Core, arrive: impl Fn(&mut Core) -> bool) -> bool {
        core.describe([(Slot::BRANCH, 0), (Slot::PATH_START, core.path.len() as i32)]);
        let walker = match &self.way {
            WayCode::To(square, pass) => {
                let (square, pass) = (square.get(core), pass.get(core));
                core.path.push(PathStep::plain(square, pass));
                let stopped = square != NOWHERE && reach(core, square, arrive);
                if !stopped {
                    core.path.pop();
                }
                return stopped;
            }
            WayCode::Slide(end, rays) => {
                let (end, length) = (core.get(*end), core.path.len());
                let path = rays.path(core.get(Slot::ORIGIN), end);
                core.path.extend(path.iter().map(|square| PathStep::plain(*square, FIRST_PASS)));
                let stopped = !core.burn(path.len()) && reach(core, end, arrive);
                if !stopped {
                    core.path.truncate(length);
                }
                return stopped;
            }
            WayCode::Carry(_, walker) | WayCode::Sow(walker) => walker,
        };
        let (origin, distance) = (core.get(Slot::ORIGIN), core.get(Slot::DISTANCE));
        let node =
            self.start.map_or(walker.route.entry[origin as usize], |start| core.get(start.node) as u32);
        if let Some(square) =
            walker.route.plain_destination(node, distance).filter(|_| walker.skips_nothing())
        {
            let length = core.path.len();
            walker.stride(core, node, distance as u32);
            let stopped = reach(core, square, arrive);
            if !stopped {
                core.path.truncate(length);
            }
            return stopped;
        }
        node != 0 && walker.walk(core, node, distance, 0, &arrive)
    }

    /// Lifts, and calls `arrive` for each path until it returns true.
    #[inline(always)]
    pub fn search(&self, core: &mut Core, arrive: impl Fn(&mut Core) -> bool) -> bool {
        self.lift(core) && self.paths(core, arrive)
    }

    /// The same, for a pathfinder that [`Pathfinder::may_carry_at_once`].
    #[inline(always)]
    pub fn search_carry(&self, core: &mut Core, arrive: impl Fn(&mut Core) -> bool) -> bool {
        if let WayCode::Carry(distance, walker) = &self.way
            && let (Some(origin), Some(distance)) = (self.from.at_once(core), distance.at_once(core))
            && let Heap { count: count @ 1.., marks } = core.state.position.heap(self.layer, origin)
            && let Some(square) =
                walker.route.plain_destination(walker.route.entry[origin as usize], distance)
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
                (Slot::PASS, FIRST_PASS),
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
        let WayCode::Carry(_, walker) = &self.way else { return false };
        walker.detail == Detail::Destination
            && walker.skips_nothing()
            && self.marks == 0
            && self.amount.is_none()
    }

    /// Plans the first path that is open to a motion which no move has planned.
    pub fn plan_first(&self, core: &mut Core) -> Result<(), Problem> {
        let attempt = |core: &mut Core| match self.lift(core) {
            true => self.paths(core, |_| true).then_some(()).ok_or(Problem::NoPath),
            false => Err(Problem::NoPieces),
        };
        let (Some(start), Some(walker)) = (self.start, self.walker()) else { return attempt(core) };
        let (origin, route) = (self.from.get(core), &*walker.route);
        let mut nodes = core.state.position.starts(route, self.layer, origin);
        core.burn(nodes.len());
        let landed = route.start(origin, core.get(Slot::PASS));
        let goes_on = start.follows_a_motion && origin == core.get(Slot::HERE);
        if goes_on && (!self.keeps_place || nodes.contains(&landed)) {
            nodes = vec![landed];
        } else if !self.keeps_place {
            nodes = vec![route.start(origin, FIRST_PASS)];
        }
        let mut outcome = Err(Problem::NoPieces);
        for node in nodes {
            core.set(start.node, node as i32);
            outcome = attempt(core);
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    /// Plans the path with this number. Returns whether there is one.
    #[inline(always)]
    pub fn plan(&self, core: &mut Core, branch: i32) -> bool {
        self.search(core, |core| core.get(Slot::BRANCH) == branch)
    }
}

impl Builder<'_> {
    pub(super) fn pathfinder(&self, motion: &Motion, detail: Detail) -> Pathfinder {
        let walker = |walk| self.walker(walk, detail);
        let way = match &motion.way {
            Way::To(spot) => WayCode::To(self.number(&spot.square), self.number(&spot.pass)),
            Way::Carry(distance, walk) => WayCode::Carry(self.number(distance), walker(walk)),
            Way::Sow(walk) => WayCode::Sow(walker(walk)),
            Way::Slide(end, rays) => WayCode::Slide(*end, rays.clone()),
        };
        Pathfinder {
            layer: self.layer(motion.pile),
            marks: motion.marks,
            amount: motion.amount.as_ref().map(|amount| self.number(amount)),
            from: self.number(&motion.from),
            way,
            start: motion.start,
            keeps_place: motion.keeps_place,
        }
    }
}
