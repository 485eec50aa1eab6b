//! The moves of a form whose last choice is the square that its motion starts from. See [`Leap`].

use std::sync::Arc;

use super::Builder;
use super::search::MoveReader;
use super::squares::SquareSet;
use crate::compile::Route;
use crate::compile::ir::Slot;
use crate::engine::run::{Core, Generator, Test};
use crate::plan::{Hazard, Leap, Op, Reach, Search};
use crate::syntax::Stage;

/// Squares as bits. On a large board several share a bit, which only causes more moves to be judged.
#[derive(Clone, Copy, Default)]
struct Touching {
    origins: u64,
    ways: u64,
    ends: u64,
}

impl Touching {
    fn at(stage: Option<Stage>) -> Self {
        let all = |is_meant: bool| u64::from(is_meant).wrapping_neg();
        Self {
            origins: all(stage.is_none()),
            ways: all(stage.is_some_and(|stage| stage != Stage::Move)),
            ends: all(stage.is_some_and(|stage| stage != Stage::Passing)),
        }
    }

    #[inline(always)]
    fn add(&mut self, squares: u64, roles: Self) {
        self.origins |= squares & roles.origins;
        self.ways |= squares & roles.ways;
        self.ends |= squares & roles.ends;
    }
}

#[inline(always)]
fn has(squares: u64, square: i32) -> bool {
    squares.wrapping_shr(square as u32) & 1 == 1
}

struct HazardCode {
    when: Option<Test>,
    squares: SquareSet,
    roles: Touching,
    is_bar: bool,
}

/// What a path must keep clear of, in the position at hand.
#[derive(Default)]
struct Dangers {
    doubts: Touching,
    bars: Touching,
}

struct Leaper {
    origins: SquareSet,
    origin: Slot,
    route: Arc<Route>,
    hazards: Box<[HazardCode]>,
    reader: MoveReader,
    /// Walks and judges a motion that is in doubt.
    judged: Generator,
}

impl Leaper {
    #[inline(always)]
    fn dangers(&self, core: &mut Core) -> Dangers {
        let mut dangers = Dangers::default();
        for hazard in &self.hazards {
            if hazard.when.as_ref().is_none_or(|when| when(core)) {
                let set = &hazard.squares;
                let squares = set.words.iter().fold(0, |squares, word| squares | set.bits(core, word));
                (if hazard.is_bar { &mut dangers.bars } else { &mut dangers.doubts })
                    .add(squares, hazard.roles);
            }
        }
        dangers
    }

    /// Calls `leap` with each origin in its slot, until it returns true.
    #[inline(always)]
    fn each(&self, core: &mut Core, leap: impl Fn(&mut Core, i32, &Dangers) -> bool) -> bool {
        for word in &self.origins.words {
            let mut bits = self.origins.bits(core, word);
            if bits == 0 {
                continue;
            }
            let dangers = self.dangers(core);
            if core.burn(bits.count_ones() as usize) {
                return true;
            }
            while bits != 0 {
                let origin = word.take(&mut bits);
                core.set(self.origin, origin);
                if leap(core, origin, &dangers) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn conclude(&self, core: &mut Core, is_in_doubt: bool) -> bool {
        if is_in_doubt { (self.judged)(core) } else { core.offer(self.reader.read(core, 0)) }
    }

    #[inline(always)]
    fn along_track(&self, core: &mut Core, origin: i32, distance: i32, dangers: &Dangers) -> bool {
        let node = self.route.entry[origin as usize];
        let Some(end) = self.route.plain_destination(node, distance) else { return (self.judged)(core) };
        let Dangers { doubts, bars } = dangers;
        let mut way = 0;
        if doubts.ways | bars.ways != 0 {
            let passed = &self.route.nodes[node as usize + 1..][..distance as usize - 1];
            core.burn(passed.len());
            way = passed.iter().fold(0, |way, node| way | 1_u64.wrapping_shl(node.square as u32));
        }
        if has(bars.ends, end) || bars.ways & way != 0 {
            return false;
        }
        self.conclude(core, has(doubts.origins, origin) || has(doubts.ends, end) || doubts.ways & way != 0)
    }
}

impl Builder<'_> {
    /// `ops` are those that follow it.
    pub(super) fn leap(&self, search: &Search, leap: &Leap, ops: &[Op], finish: Generator) -> Generator {
        let hazard = |hazard: &Hazard| HazardCode {
            when: self.test_if_any(&hazard.when),
            squares: self.square_set(&hazard.squares),
            roles: Touching::at(hazard.stage),
            is_bar: hazard.is_bar,
        };
        let is_lifted_first = matches!(leap.reach, Reach::Lifted);
        let walk = ops.iter().position(|op| is_lifted_first && matches!(op, Op::Walk));
        let (lifting, walking) = ops.split_at(walk.unwrap_or(0));
        let leaper = Leaper {
            origins: self.square_set(&leap.among),
            origin: leap.origin,
            route: leap.route.clone(),
            hazards: leap.hazards.iter().map(hazard).collect(),
            reader: MoveReader::new(search.form, search.choices.clone()),
            judged: self.chain(search, walking, finish),
        };
        match &leap.reach {
            Reach::Round => Box::new(move |core| {
                leaper.each(core, |core, origin, dangers| {
                    leaper.conclude(core, has(dangers.doubts.origins, origin))
                })
            }),
            Reach::Fixed(distance) => {
                let distance = self.number(distance);
                Box::new(move |core| {
                    let distance = distance.get(core);
                    leaper.each(core, |core, origin, dangers| {
                        leaper.along_track(core, origin, distance, dangers)
                    })
                })
            }
            Reach::Lifted => {
                let lifts = self.chain(search, lifting, Box::new(|_| true));
                Box::new(move |core| {
                    leaper.each(core, |core, origin, dangers| {
                        lifts(core) && leaper.along_track(core, origin, core.get(Slot::DISTANCE), dangers)
                    })
                })
            }
        }
    }
}
