//! Working out where a carry must begin or pass for any check to refuse it.

use super::hoist::Check;
use super::program::Lower;
use super::quick::Band;
use super::state::{Plane, Position};
use crate::compile::ir::{Comparison, Expr, Extent, Slot};
use crate::syntax::Stage;

/// Squares sixty-four apart share a bit, which only adds suspects.
pub(super) fn bit_of(square: i32) -> u64 {
    1_u64.rotate_left(square as u32)
}

/// Some squares that are fixed, and those that hold certain pieces.
#[derive(Default)]
pub(super) struct Squares {
    fixed: u64,
    planes: Vec<Plane>,
}

impl Squares {
    #[inline(always)]
    pub fn bits(&self, position: &Position) -> u64 {
        self.planes.iter().fold(self.fixed, |bits, plane| bits | position.squares(*plane))
    }

    fn add(&mut self, other: Self) {
        self.fixed |= other.fixed;
        self.planes.extend(other.planes);
        self.planes.sort();
        self.planes.dedup();
    }
}

/// A carry along plain track passes all its checks, unless it begins or ends on one of these.
#[derive(Default)]
pub(super) struct Suspects {
    pub origins: Squares,
    pub ends: Squares,
    /// Whether passing over one of the `ends` is suspect too.
    pub minds_the_way: bool,
}

impl Suspects {
    pub fn are_none(&self) -> bool {
        [&self.origins, &self.ends].iter().all(|squares| squares.fixed == 0 && squares.planes.is_empty())
    }

    fn and(mut self, other: Self) -> Self {
        self.origins.add(other.origins);
        self.ends.add(other.ends);
        self.minds_the_way |= other.minds_the_way;
        self
    }
}

impl Lower<'_> {
    /// None if some check may refuse a carry wherever it goes. `origin` is the slot that it starts from.
    pub fn suspects<'c>(
        &self,
        mut checks: impl Iterator<Item = &'c Check>,
        origin: Slot,
    ) -> Option<Suspects> {
        checks.try_fold(Suspects::default(), |so_far, check| {
            let more = match check {
                Check::Require(condition) => self.needed_for(&condition.clone().negated(), origin)?,
                Check::Refuse { stage, condition } => {
                    Suspects { minds_the_way: *stage != Stage::Move, ..self.needed_for(condition, origin)? }
                }
                Check::Remember(..) => return None,
            };
            Some(so_far.and(more))
        })
    }

    fn needed_for(&self, condition: &Expr, origin: Slot) -> Option<Suspects> {
        let (slot, squares) = match condition {
            Expr::And(parts) => return parts.iter().find_map(|part| self.needed_for(part, origin)),
            Expr::Or(parts) => {
                let add = |so_far: Suspects, part| Some(so_far.and(self.needed_for(part, origin)?));
                return parts.iter().try_fold(Suspects::default(), add);
            }
            // Plain track has no links.
            Expr::Via(_) => return Some(Suspects::default()),
            _ => self.confined(condition)?,
        };
        match *slot {
            Expr::Slot(Slot::HERE | Slot::DESTINATION) => {
                Some(Suspects { ends: squares, ..Suspects::default() })
            }
            Expr::Slot(slot) if slot == origin || slot == Slot::ORIGIN => {
                Some(Suspects { origins: squares, ..Suspects::default() })
            }
            _ => None,
        }
    }

    /// A value, and the squares among which it must be for the condition to hold.
    fn confined<'e>(&self, condition: &'e Expr) -> Option<(&'e Expr, Squares)> {
        let fixed = |squares: &[i32]| Squares {
            fixed: squares.iter().fold(0, |bits, square| bits | bit_of(*square)),
            planes: Vec::new(),
        };
        match condition {
            Expr::Contains(squares, square) => Some((square, fixed(squares.constant()?))),
            Expr::Compare(comparison, left, right) => match (&**left, right.constant()?) {
                (Expr::Count(piles, Extent::Square(square)), number) => {
                    let band = Band::new(*comparison, number, true).filter(|band| !band.holds(0))?;
                    let needs_a_crowd = piles.ids.len() == 1 && !band.holds(1);
                    let layers = piles.ids.iter().map(|pile| self.layer(*pile));
                    let planes = layers
                        .flat_map(|layer| (0..self.words()).map(move |word| layer.occupied(word)))
                        .map(|plane| if needs_a_crowd { plane.crowded() } else { plane });
                    Some((square, Squares { fixed: 0, planes: planes.collect() }))
                }
                (square, number) => (*comparison == Comparison::Equal).then(|| (square, fixed(&[number]))),
            },
            _ => None,
        }
    }
}
