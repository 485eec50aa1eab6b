//! The moves of a form whose last choice is the square that its motion starts from. See [`Leap`].

use std::sync::{Arc, OnceLock};

use super::Builder;
use super::squares::{SquareSet, Word};
use crate::compile::Route;
use crate::compile::ir::{Run, Slot};
use crate::engine::run::{Core, Generator, Move, Test};
use crate::engine::state::set_bits;
use crate::plan::{Hazard, Leap, Op, Reach, Search, squares_of};
use crate::syntax::Stage;

/// Between the cost of one origin and of sixty-four.
const WORK_FOR_A_WORD: usize = 8;
/// A longer motion is always walked.
const LONGEST: usize = 64;

#[inline(always)]
fn bit(square: i32) -> u64 {
    1_u64.wrapping_shl(square as u32)
}

/// Squares as bits, by their part in a path. On a large board several share a bit, which only causes more moves
/// to be judged.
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
    fn add(&mut self, squares: u64, parts: Self) {
        self.origins |= squares & parts.origins;
        self.ways |= squares & parts.ways;
        self.ends |= squares & parts.ends;
    }
}

struct HazardCode {
    when: Option<Test>,
    squares: SquareSet,
    parts: Touching,
    is_bar: bool,
}

/// What a path must keep clear of, in the position at hand.
#[derive(Default)]
struct Dangers {
    all: Touching,
    bars: Touching,
}

/// The paths of one length from sixty-four origins.
struct Stride {
    /// The origins from which it is not plain track.
    walked: u64,
    ways: [u64; 64],
    ends: [u64; 64],
}

static WALKED: Stride = Stride { walked: u64::MAX, ways: [0; 64], ends: [0; 64] };
static ROUND: Stride = Stride { walked: 0, ..WALKED };

impl Stride {
    #[cold]
    fn new(route: &Route, origins: Run, distance: i32) -> Box<Self> {
        let mut stride = Box::new(Self { ..ROUND });
        for origin in squares_of(origins) {
            let (node, index) = (route.entry[origin as usize], origin as usize % 64);
            if let Some(end) = route.plain_destination(node, distance) {
                let passed = &route.nodes[node as usize + 1..][..distance as usize - 1];
                stride.ways[index] = passed.iter().fold(0, |way, node| way | bit(node.square));
                stride.ends[index] = bit(end);
            } else {
                stride.walked |= bit(origin);
            }
        }
        stride
    }

    #[inline(always)]
    fn touches(&self, index: usize, squares: &Touching) -> bool {
        self.ends[index % 64] & squares.ends | self.ways[index % 64] & squares.ways != 0
    }
}

struct Origins {
    word: Word,
    /// For each distance.
    strides: [OnceLock<Box<Stride>>; LONGEST],
}

struct Leaper {
    among: SquareSet,
    origins: Box<[Origins]>,
    origin: Slot,
    route: Arc<Route>,
    form: u16,
    /// The choice before the origin, if there is one.
    first: Option<Slot>,
    hazards: Box<[HazardCode]>,
    /// Walks and judges a motion that is in doubt.
    judged: Generator,
}

/// `first` is the choice before the origin, if there is one.
#[inline(always)]
fn move_from(origin: i32, form: u16, first: Option<i32>) -> Move {
    let (first, second) = first.map_or((origin, 0), |first| (first, origin));
    Move::with(form, 0, first, second)
}

impl Leaper {
    #[inline(always)]
    fn dangers(&self, core: &mut Core) -> Dangers {
        let mut dangers = Dangers::default();
        for HazardCode { when, squares: set, parts, is_bar } in &self.hazards {
            if when.as_ref().is_none_or(|when| when(core)) {
                let squares = set.overlaid(core);
                dangers.all.add(squares, *parts);
                if *is_bar {
                    dangers.bars.add(squares, *parts);
                }
            }
        }
        dangers
    }

    #[inline(always)]
    fn stride<'a>(&self, origins: &'a Origins, distance: i32) -> &'a Stride {
        let Some(stride) = origins.strides.get(distance as usize) else { return &WALKED };
        stride.get_or_init(|| Stride::new(&self.route, origins.word.run, distance))
    }

    /// The origins of a word and what they must keep clear of, if there are any.
    #[inline(always)]
    fn begin(&self, core: &mut Core, word: &Word) -> Option<(u64, Dangers)> {
        let bits = self.among.bits(core, word);
        if bits == 0 || core.burn(WORK_FOR_A_WORD) { None } else { Some((bits, self.dangers(core))) }
    }

    /// Offers the motions from these origins, of which all go the same distance.
    #[inline(always)]
    fn offer(&self, core: &mut Core, word: &Word, mut bits: u64, stride: &Stride, dangers: &Dangers) -> bool {
        let mut doubted = stride.walked | dangers.all.origins;
        if dangers.all.ends | dangers.all.ways != 0 {
            for index in set_bits(bits).filter(|index| stride.touches(*index, &dangers.all)) {
                doubted |= 1 << index;
                bits &= !(u64::from(stride.touches(index, &dangers.bars)) << index);
            }
        }
        if bits & doubted == 0 { self.list(core, word, bits) } else { self.judge(core, word, bits, doubted) }
    }

    /// Keeps the order of the origins, of which some are doubted.
    #[inline(never)]
    fn judge(&self, core: &mut Core, word: &Word, mut bits: u64, doubted: u64) -> bool {
        while bits & doubted != 0 {
            let (origin, before) = (word.take(&mut (bits & doubted)), bits);
            bits &= if word.run.descends { bit(origin) - 1 } else { bit(origin).wrapping_neg() << 1 };
            let sooner = before ^ bits ^ bit(origin);
            core.set(self.origin, origin);
            if sooner != 0 && self.list(core, word, sooner) || (self.judged)(core) {
                return true;
            }
        }
        self.list(core, word, bits)
    }

    #[inline(always)]
    fn offer_one(&self, core: &mut Core, origin: i32, stride: &Stride, dangers: &Dangers) -> bool {
        let is_doubted = (stride.walked | dangers.all.origins) & bit(origin) != 0;
        if is_doubted || stride.touches(origin as usize, &dangers.all) {
            return !stride.touches(origin as usize, &dangers.bars) && (self.judged)(core);
        }
        core.offer(move_from(origin, self.form, self.first.map(|slot| core.get(slot))))
    }

    /// Offers moves that need no judging.
    #[inline(always)]
    fn list(&self, core: &mut Core, word: &Word, mut bits: u64) -> bool {
        let (word, form, first) = (*word, self.form, self.first.map(|slot| core.get(slot)));
        while bits != 0 {
            core.moves.push(move_from(word.take(&mut bits), form, first));
        }
        core.moves.len() > core.enough
    }
}

/// Goes through the words of a board. Most boards have one, and are spared the loop.
fn word_by_word(
    leaper: Leaper,
    search: impl Fn(&mut Core, &Leaper, &Origins) -> bool + Send + Sync + 'static,
) -> Generator {
    let (leaper, search) = (Arc::new(leaper), Arc::new(search));
    let one = |index: usize| -> Generator {
        let (leaper, search) = (leaper.clone(), search.clone());
        Box::new(move |core| search(core, &leaper, &leaper.origins[index]))
    };
    if leaper.origins.len() == 1 {
        return one(0);
    }
    let all: Vec<Generator> = (0..leaper.origins.len()).map(one).collect();
    Box::new(move |core| all.iter().any(|search| search(core)))
}

impl Builder<'_> {
    /// `ops` are those that follow it.
    pub(super) fn leap(&self, search: &Search, leap: &Leap, ops: &[Op], finish: Generator) -> Generator {
        let hazard = |hazard: &Hazard| HazardCode {
            when: self.test_if_any(&hazard.when),
            squares: self.square_set(&hazard.squares),
            parts: Touching::at(hazard.stage),
            is_bar: hazard.is_bar,
        };
        let is_lifted_first = matches!(leap.reach, Reach::Lifted);
        let walk = ops.iter().position(|op| is_lifted_first && matches!(op, Op::Walk));
        let (lifting, walking) = ops.split_at(walk.unwrap_or(0));
        let among = self.square_set(&leap.among);
        let origins = |&word: &Word| Origins { word, strides: [const { OnceLock::new() }; LONGEST] };
        let leaper = Leaper {
            origins: among.words.iter().map(origins).collect(),
            among,
            route: leap.route.clone(),
            origin: leap.origin,
            form: search.form as u16,
            first: search.choices.first().copied().filter(|first| *first != leap.origin),
            hazards: leap.hazards.iter().map(hazard).collect(),
            judged: self.chain(search, walking, finish),
        };
        match &leap.reach {
            Reach::Round => word_by_word(leaper, |core, leaper, Origins { word, .. }| {
                let Some((bits, dangers)) = leaper.begin(core, word) else { return false };
                leaper.offer(core, word, bits, &ROUND, &dangers)
            }),
            Reach::Fixed(distance) => {
                let distance = self.number(distance);
                word_by_word(leaper, move |core, leaper, origins| {
                    let distance @ 1.. = distance.get(core) else { return false };
                    let Some((bits, dangers)) = leaper.begin(core, &origins.word) else { return false };
                    leaper.offer(core, &origins.word, bits, leaper.stride(origins, distance), &dangers)
                })
            }
            Reach::Lifted => {
                let lifts = self.chain(search, lifting, Box::new(|_| true));
                word_by_word(leaper, move |core, leaper, origins @ Origins { word, .. }| {
                    let Some((mut bits, dangers)) = leaper.begin(core, word) else { return false };
                    std::iter::from_fn(|| (bits != 0).then(|| word.take(&mut bits))).any(|origin| {
                        core.set(leaper.origin, origin);
                        lifts(core) && {
                            let stride = leaper.stride(origins, core.get(Slot::DISTANCE));
                            leaper.offer_one(core, origin, stride, &dangers)
                        }
                    })
                })
            }
        }
    }
}
