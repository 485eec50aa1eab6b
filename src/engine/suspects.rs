//! Working out where a carry must begin or pass for any check to refuse it.

use super::core::Core;
use super::hoist::{Check, gate_of};
use super::program::Lower;
use super::quick::Band;
use super::state::{Plane, Position};
use crate::compile::PileId;
use crate::compile::ir::{Comparison, Expr, Extent, Slot};
use crate::syntax::Stage;

/// Squares sixty-four apart share a bit, which only adds suspects.
#[inline(always)]
pub(super) fn bit_of(square: i32) -> u64 {
    1_u64.rotate_left(square as u32)
}

/// Some squares that are fixed, and those that hold certain pieces.
#[derive(Default)]
struct Squares {
    fixed: u64,
    planes: Vec<Plane>,
}

impl Squares {
    fn fixed(squares: impl IntoIterator<Item = i32>) -> Self {
        Self { fixed: squares.into_iter().fold(0, |bits, square| bits | bit_of(square)), planes: Vec::new() }
    }

    #[inline(always)]
    fn bits(&self, position: &Position) -> u64 {
        self.planes.iter().fold(self.fixed, |bits, plane| bits | position.squares(*plane))
    }

    fn add(&mut self, other: Self) {
        self.fixed |= other.fixed;
        self.planes.extend(other.planes);
    }
}

/// A check can refuse a carry along plain track only if it begins or ends on one of these squares.
#[derive(Default)]
struct Suspicion {
    origins: Squares,
    ends: Squares,
}

impl Suspicion {
    fn or(mut self, other: Self) -> Self {
        self.origins.add(other.origins);
        self.ends.add(other.ends);
        self
    }
}

pub(super) struct Suspects {
    /// Each with the slot that says whether the rest of its veto holds, if there is one.
    suspicions: Vec<(Option<Slot>, Suspicion)>,
    /// Whether passing over a suspect end is suspect too.
    pub minds_the_way: bool,
}

impl Suspects {
    pub fn are_none(&self) -> bool {
        self.suspicions.is_empty()
    }

    /// The origins and the ends, as bits.
    #[inline(always)]
    pub fn now(&self, core: &Core) -> (u64, u64) {
        let live = self.suspicions.iter().filter(|(gate, _)| gate.is_none_or(|gate| core.get(gate) != 0));
        live.fold((0, 0), |(origins, ends), (_, it)| {
            (origins | it.origins.bits(&core.state.position), ends | it.ends.bits(&core.state.position))
        })
    }
}

/// What is carried, and the slot of the square that it is on.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub pile: PileId,
    pub origin: Slot,
}

impl Lower<'_> {
    /// None if some check may refuse a carry wherever it goes, at any time.
    pub fn suspects<'c>(&self, checks: impl Iterator<Item = &'c Check>, load: Load) -> Option<Suspects> {
        let mut suspects = Suspects { suspicions: Vec::new(), minds_the_way: false };
        for check in checks {
            let suspicion = match check {
                Check::Require(condition) => (None, self.needed_for(&condition.clone().negated(), load)?),
                Check::Refuse { stage, condition } => {
                    suspects.minds_the_way |= *stage != Stage::Move;
                    let gate = gate_of(condition);
                    let origins = Squares { fixed: u64::MAX, planes: Vec::new() };
                    let anywhere = gate.map(|_| Suspicion { origins, ends: Squares::default() });
                    (gate, self.needed_for(condition, load).or(anywhere)?)
                }
                Check::Let(..) | Check::Remember(..) => return None,
            };
            suspects.suspicions.push(suspicion);
        }
        Some(suspects)
    }

    fn needed_for(&self, condition: &Expr, load: Load) -> Option<Suspicion> {
        let (slot, squares) = match condition {
            Expr::And(parts) => return parts.iter().find_map(|part| self.needed_for(part, load)),
            Expr::Or(parts) => {
                let add = |so_far: Suspicion, part| Some(so_far.or(self.needed_for(part, load)?));
                return parts.iter().try_fold(Suspicion::default(), add);
            }
            // Plain track has no links.
            Expr::Via(_) => return Some(Suspicion::default()),
            _ => self.confined(condition, load)?,
        };
        match slot {
            Slot::HERE | Slot::DESTINATION => Some(Suspicion { ends: squares, origins: Squares::default() }),
            _ if slot == load.origin || slot == Slot::ORIGIN => {
                Some(Suspicion { origins: squares, ends: Squares::default() })
            }
            _ => None,
        }
    }

    /// A slot, and the squares among which its value must be for the condition to hold.
    fn confined(&self, condition: &Expr, load: Load) -> Option<(Slot, Squares)> {
        let slot = |value: &Expr| if let Expr::Slot(slot) = value { Some(*slot) } else { None };
        match condition {
            Expr::Contains(squares, square) => {
                Some((slot(square)?, Squares::fixed(squares.constant()?.iter().copied())))
            }
            Expr::Not(inner) => {
                let Expr::Contains(squares, square) = &**inner else { return None };
                let (excluded, board) = (squares.constant()?, 1..=self.game.board.square_count() as i32);
                Some((slot(square)?, Squares::fixed(board.filter(|square| !excluded.contains(square)))))
            }
            Expr::Compare(comparison, left, right) => {
                let number = right.constant()?;
                let band = Band::new(*comparison, number, true)?;
                match &**left {
                    Expr::Count(piles, Extent::Square(square)) => {
                        Some((slot(square)?, self.with_count(&piles.ids, band)?))
                    }
                    Expr::Slot(Slot::MOVING) => Some((Slot::ORIGIN, self.with_count(&[load.pile], band)?)),
                    square if *comparison == Comparison::Equal => {
                        Some((slot(square)?, Squares::fixed([number])))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The squares that may hold so many such pieces. None if an empty one does.
    fn with_count(&self, piles: &[PileId], count: Band) -> Option<Squares> {
        let needs_a_crowd = piles.len() == 1 && !count.holds(1);
        let planes = (piles.iter())
            .flat_map(|pile| (0..self.words()).map(|word| self.layer(*pile).occupied(word)))
            .map(|plane| if needs_a_crowd { plane.crowded() } else { plane });
        (!count.holds(0)).then(|| Squares { fixed: 0, planes: planes.collect() })
    }
}
