//! A whole pile that is carried along a plain stretch of track has one path, which need not be walked.

use std::sync::Arc;

use super::choices::Lines;
use super::core::Core;
use super::hoist::Check;
use super::machine::Move;
use super::motion::{Detail, Planner};
use super::program::Lower;
use super::quick::Band;
use super::search::{Generator, Level, MoveReader, Then, has_too_many};
use super::square_set::{Order, Word};
use super::state::{Heap, Layer, Plane, Position};
use super::values::Number;
use crate::compile::Route;
use crate::compile::ir::{Expr, Extent, Header, Motion, NOWHERE, Slot, Way};
use crate::syntax::Stage;

pub(super) struct Leap {
    layer: Layer,
    origin: Slot,
    distance: Number,
    route: Arc<Route>,
    /// For ways that are not plain.
    planner: Planner,
}

/// The squares on which a move must end for any veto to refuse it: some that are fixed, and those that
/// hold certain pieces. On a large board, squares sixty-four apart share a bit, which only adds suspects.
#[derive(Default)]
pub(super) struct Suspects {
    fixed: u64,
    planes: Vec<Plane>,
}

impl Suspects {
    #[inline(always)]
    fn bits(&self, position: &Position) -> u64 {
        self.planes.iter().fold(self.fixed | 1 << NOWHERE, |bits, plane| bits | position.squares(*plane))
    }

    fn and(mut self, other: Self) -> Self {
        self.fixed |= other.fixed;
        self.planes.extend(other.planes);
        self.planes.sort();
        self.planes.dedup();
        self
    }
}

/// Longer carries, and those on boards of more words, are not tabled.
const FARTHEST: usize = 15;
const MOST_WORDS: usize = 16;

/// For sixty-four origins, the bit of each destination among [`Suspects`], or of nowhere if the way is not plain.
struct Landings {
    word: Word,
    by_distance: Box<[[u8; 64]; FARTHEST + 1]>,
}

impl Lower<'_> {
    pub fn leap(&self, motion: &Motion) -> Option<Leap> {
        let Motion {
            marks: 0, amount: None, from: Expr::Slot(origin), way: Way::Carry(distance, walk), ..
        } = motion
        else {
            return None;
        };
        (walk.skips.is_empty() && distance.is_trivial()).then(|| Leap {
            layer: self.layer(motion.pile),
            origin: *origin,
            distance: self.number(distance),
            route: walk.route.clone(),
            planner: self.planner(motion, Detail::Destination),
        })
    }

    /// The search for a leap's paths, which may take over the choice of its origin.
    pub fn leaps(&self, leap: Leap, arrived: Level, outer: &mut Lines) -> Generator {
        if let Some((Header::Choose(slot, among), checks)) = outer.lines.last()
            && (*slot == leap.origin && checks.is_empty())
            && let Then::Collect(MoveReader { form, choices }, _) = &arrived.then
            && let [first, _] = **choices
            && let Some(origins) = self.square_set(among, Order::Matters)
            && (origins.all_hold(leap.layer) && origins.words.len() <= MOST_WORDS)
            && let Some(suspects) = self.suspects(&arrived.checks)
        {
            outer.lines.pop();
            let landings = origins.words.iter().map(|word| leap.landings(*word)).collect();
            let (form, arrived) = (*form, self.finished(arrived));
            let leaps = Leaps { leap, form, first, landings, suspects, arrived };
            return match origins.descending {
                true => self.inside(
                    outer,
                    #[inline(always)]
                    move |core| leaps.collect(core, true),
                ),
                false => self.inside(
                    outer,
                    #[inline(always)]
                    move |core| leaps.collect(core, false),
                ),
            };
        }
        let arrived = self.finished(arrived);
        Box::new(move |core| leap.paths(core, &arrived))
    }

    /// None if some check may refuse a move wherever it ends.
    fn suspects(&self, checks: &[Check]) -> Option<Suspects> {
        checks.iter().try_fold(Suspects::default(), |so_far, check| {
            let refusal = match check {
                Check::Refuse { stage: Stage::Move, condition } => self.needed_for(condition),
                Check::Require(condition) => self.needed_for(&condition.clone().negated()),
                _ => None,
            };
            Some(so_far.and(refusal?))
        })
    }

    /// The destinations at which a condition can hold.
    fn needed_for(&self, condition: &Expr) -> Option<Suspects> {
        let is_destination = |it: &Expr| matches!(it, Expr::Slot(Slot::HERE | Slot::DESTINATION));
        match condition {
            Expr::And(parts) => parts.iter().find_map(|part| self.needed_for(part)),
            Expr::Or(parts) => parts
                .iter()
                .try_fold(Suspects::default(), |so_far, it| Some(so_far.and(self.needed_for(it)?))),
            Expr::Contains(squares, square) if is_destination(square) => {
                let fixed =
                    squares.constant()?.iter().fold(0, |bits, it| bits | 1_u64.rotate_left(*it as u32));
                Some(Suspects { fixed, planes: Vec::new() })
            }
            Expr::Compare(comparison, count, number) => {
                let Expr::Count(piles, Extent::Square(square)) = &**count else { return None };
                let needs_pieces = !Band::new(*comparison, number.constant()?, true)?.holds(0);
                let words = (self.game.board.square_count() + 1).div_ceil(64);
                let planes = (0..words)
                    .flat_map(|word| piles.ids.iter().map(move |pile| self.layer(*pile).occupied(word)));
                (needs_pieces && is_destination(square))
                    .then(|| Suspects { fixed: 0, planes: planes.collect() })
            }
            _ => None,
        }
    }
}

/// The moves of a form that chooses something and then an origin.
struct Leaps {
    leap: Leap,
    form: u16,
    first: Slot,
    landings: Vec<Landings>,
    suspects: Suspects,
    arrived: Generator,
}

impl Leaps {
    /// A move that ends on no suspect is legal without more ado.
    #[inline(always)]
    fn collect(&self, core: &mut Core, descending: bool) -> bool {
        let (first, distance) = (core.get(self.first), self.leap.distance.get(core));
        let suspects = self.suspects.bits(&core.state.position);
        for Landings { word, by_distance } in &self.landings {
            let landings = by_distance.get(distance as usize).unwrap_or(&by_distance[0]);
            let mut origins = word.bits(&core.state.position);
            while origins != 0 {
                let origin = word.take(&mut origins, descending);
                if suspects >> (landings[origin as usize % 64] % 64) & 1 == 0 {
                    core.moves.push(Move::with(self.form, 0, first, origin));
                } else if self.leap.search_from(core, origin, &self.arrived) {
                    return true;
                }
            }
        }
        has_too_many(core)
    }
}

impl Leap {
    /// None if the way is not plain.
    #[inline(always)]
    fn destination(&self, origin: i32, distance: i32) -> Option<i32> {
        let node = self.route.entry[origin as usize] as usize;
        let is_plain = (distance as u32).wrapping_sub(1) < self.route.nodes[node].run;
        if is_plain { Some(self.route.nodes[node + distance as usize].square) } else { None }
    }

    /// Calls `arrive` for each path, until it returns true.
    #[inline(always)]
    pub fn paths(&self, core: &mut Core, arrive: impl Fn(&mut Core) -> bool) -> bool {
        let (origin, distance) = (core.get(self.origin), self.distance.get(core));
        let Heap { count, marks } = core.state.position.heap(self.layer, origin);
        let Some(square) = self.destination(origin, distance).filter(|_| count > 0) else {
            return self.walk(core, &arrive);
        };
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
        arrive(core)
    }

    #[inline(never)]
    fn walk(&self, core: &mut Core, arrive: &dyn Fn(&mut Core) -> bool) -> bool {
        self.planner.lift(core) && self.planner.paths(core, arrive)
    }

    #[inline(never)]
    fn search_from(&self, core: &mut Core, origin: i32, arrived: &Generator) -> bool {
        core.set(self.origin, origin);
        self.paths(core, arrived)
    }

    fn landings(&self, word: Word) -> Landings {
        let mut by_distance = Box::new([[0; 64]; FARTHEST + 1]);
        for origin in word.region() {
            for distance in 1..=FARTHEST {
                let Some(square) = self.destination(origin, distance as i32) else { break };
                by_distance[distance][origin as usize % 64] = (square % 64) as u8;
            }
        }
        Landings { word, by_distance }
    }
}
