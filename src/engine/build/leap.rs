//! The moves of a form whose last choice is the square that its motion starts from. See [`Leap`].

use super::Builder;
use super::squares::SquareSet;
use crate::compile::Route;
use crate::compile::ir::Slot;
use crate::engine::run::{Core, Generator, Move, Test};
use crate::plan::{Hazard, Leap, Op, Reach, Search};
use crate::syntax::Stage;

/// Between the cost of one origin and of sixty-four.
const WORK_FOR_A_WORD: usize = 4;

/// The part of a path that a hazard concerns.
#[derive(Clone, Copy)]
enum Role {
    Origin,
    End,
    Way,
    Both,
}

struct HazardCode {
    when: Option<Test>,
    squares: SquareSet,
    role: Role,
    is_bar: bool,
}

/// Squares as bits. On a large board several share a bit, which only causes more moves to be judged.
#[derive(Clone, Copy)]
struct Touching {
    origins: u64,
    ways: u64,
    ends: u64,
}

#[inline(always)]
fn bit(square: i32) -> u64 {
    1_u64.wrapping_shl(square as u32)
}

/// What becomes of a motion that has not been walked.
enum Outlook {
    Clear,
    Barred,
    InDoubt,
}

/// What a path must keep clear of, in the position at hand.
struct Dangers {
    all: Touching,
    bars: Touching,
}

impl Dangers {
    #[inline(always)]
    fn along(&self, route: &Route, origin: i32, distance: i32) -> Outlook {
        let node = route.entry[origin as usize];
        let Some(end) = route.plain_destination(node, distance) else { return Outlook::InDoubt };
        let mut way = 0;
        if self.all.ways != 0 {
            let passed = &route.nodes[node as usize + 1..][..distance as usize - 1];
            way = passed.iter().fold(0, |way, node| way | bit(node.square));
        }
        let touches = |squares: Touching| squares.ends & bit(end) | squares.ways & way;
        if touches(self.all) | self.all.origins & bit(origin) == 0 {
            Outlook::Clear
        } else if touches(self.bars) != 0 {
            Outlook::Barred
        } else {
            Outlook::InDoubt
        }
    }
}

struct Leaper {
    origins: SquareSet,
    origin: Slot,
    form: u16,
    /// The choice before the origin, if there is one.
    first: Option<Slot>,
    hazards: Box<[HazardCode]>,
    /// Walks and judges a motion that is in doubt.
    judged: Generator,
}

impl Leaper {
    #[inline(always)]
    fn dangers(&self, core: &mut Core) -> Dangers {
        let mut found = [[0_u64; 4]; 2];
        for HazardCode { when, squares, role, is_bar } in &self.hazards {
            if when.as_ref().is_none_or(|when| when(core)) {
                for word in &squares.words {
                    found[usize::from(*is_bar)][*role as usize] |= squares.bits(core, word);
                }
            }
        }
        let touching = |[origins, ends, ways, both]: [u64; 4]| Touching {
            origins,
            ways: ways | both,
            ends: ends | both,
        };
        let [doubts, bars] = found;
        Dangers { all: touching(std::array::from_fn(|role| doubts[role] | bars[role])), bars: touching(bars) }
    }

    /// `work` is that of one origin.
    #[inline(always)]
    fn search(
        &self,
        core: &mut Core,
        work: usize,
        outlook: impl Fn(&mut Core, i32, &Dangers) -> Outlook,
    ) -> bool {
        for word in &self.origins.words {
            let mut bits = self.origins.bits(core, word);
            if bits == 0 {
                continue;
            }
            let (dangers, first) = (self.dangers(core), self.first.map(|slot| core.get(slot)));
            if core.burn(WORK_FOR_A_WORD * work) {
                return true;
            }
            while bits != 0 {
                let origin = word.take(&mut bits);
                let is_over = match outlook(core, origin, &dangers) {
                    Outlook::Clear => core.offer(match first {
                        Some(first) => Move::with(self.form, 0, first, origin),
                        None => Move::with(self.form, 0, origin, 0),
                    }),
                    Outlook::Barred => false,
                    Outlook::InDoubt => {
                        core.set(self.origin, origin);
                        (self.judged)(core)
                    }
                };
                if is_over {
                    return true;
                }
            }
        }
        false
    }
}

impl Builder<'_> {
    /// `ops` are those that follow it.
    pub(super) fn leap(&self, search: &Search, leap: &Leap, ops: &[Op], finish: Generator) -> Generator {
        let hazard = |hazard: &Hazard| HazardCode {
            when: self.test_if_any(&hazard.when),
            squares: self.square_set(&hazard.squares),
            role: match hazard.stage {
                None => Role::Origin,
                Some(Stage::Move) => Role::End,
                Some(Stage::Passing) => Role::Way,
                Some(_) => Role::Both,
            },
            is_bar: hazard.is_bar,
        };
        let is_lifted_first = matches!(leap.reach, Reach::Lifted);
        let walk = ops.iter().position(|op| is_lifted_first && matches!(op, Op::Walk));
        let (lifting, walking) = ops.split_at(walk.unwrap_or(0));
        let leaper = Leaper {
            origins: self.square_set(&leap.among),
            origin: leap.origin,
            form: search.form as u16,
            first: search.choices.first().copied().filter(|first| *first != leap.origin),
            hazards: leap.hazards.iter().map(hazard).collect(),
            judged: self.chain(search, walking, finish),
        };
        let route = leap.route.clone();
        match &leap.reach {
            Reach::Round => Box::new(move |core| {
                leaper.search(core, 1, |_, origin, dangers| {
                    if dangers.all.origins & bit(origin) == 0 { Outlook::Clear } else { Outlook::InDoubt }
                })
            }),
            Reach::Fixed(distance) => {
                let distance = self.number(distance);
                Box::new(move |core| {
                    let distance = distance.get(core);
                    let work = (distance as usize).min(route.nodes.len());
                    distance > 0
                        && leaper
                            .search(core, work, |_, origin, dangers| dangers.along(&route, origin, distance))
                })
            }
            Reach::Lifted => {
                let lifts = self.chain(search, lifting, Box::new(|_| true));
                Box::new(move |core| {
                    leaper.search(core, 1, |core, origin, dangers| {
                        core.set(leaper.origin, origin);
                        if lifts(core) {
                            let distance = core.get(Slot::DISTANCE);
                            core.burn((distance as usize).min(route.nodes.len()));
                            dangers.along(&route, origin, distance)
                        } else {
                            Outlook::Barred
                        }
                    })
                })
            }
        }
    }
}
