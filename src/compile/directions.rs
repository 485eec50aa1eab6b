//! Directions on a board, and the squares that lie along them.

use std::sync::Arc;

use super::board::{Board, Cell, Square};
use super::game::Game;
use crate::syntax::View;

/// So many rows forward and columns to the right, as the first player sees the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction {
    pub rows: i32,
    pub columns: i32,
}

pub(super) const fn toward(rows: i32, columns: i32) -> Direction {
    Direction { rows, columns }
}

/// The orthogonal directions, then the diagonal ones.
pub(super) const COMPASS: [(&str, Direction); 8] = [
    ("forward", toward(1, 0)),
    ("right", toward(0, 1)),
    ("backward", toward(-1, 0)),
    ("left", toward(0, -1)),
    ("forward-left", toward(1, -1)),
    ("forward-right", toward(1, 1)),
    ("backward-right", toward(-1, 1)),
    ("backward-left", toward(-1, -1)),
];

impl Direction {
    pub(super) const LONGEST_LEAP: i32 = 3;
    const SPAN: i32 = 2 * Self::LONGEST_LEAP + 1;
    pub(super) const CODES: i32 = Self::SPAN * Self::SPAN;

    /// The value that stands for it in play. 0 is no direction.
    pub(super) fn code(self) -> i32 {
        (self.rows * Self::SPAN + self.columns).rem_euclid(Self::CODES)
    }

    pub(super) fn of_code(code: i32) -> Self {
        let signed = if code > Self::CODES / 2 { code - Self::CODES } else { code };
        let rows = (signed + Self::LONGEST_LEAP).div_euclid(Self::SPAN);
        toward(rows, signed - rows * Self::SPAN)
    }

    /// None unless the two share a row, a column or a diagonal.
    pub fn between(from: Cell, to: Cell) -> Option<Self> {
        let (rows, columns) = (to.row as i32 - from.row as i32, to.column as i32 - from.column as i32);
        let is_in_line = from != to && (rows == 0 || columns == 0 || rows.abs() == columns.abs());
        is_in_line.then(|| toward(rows.signum(), columns.signum()))
    }

    pub(super) fn reversed(self) -> Self {
        toward(-self.rows, -self.columns)
    }

    /// Every way of going so far along one side of the board and so far along the other.
    pub(super) fn leaps(a: i32, b: i32) -> impl Iterator<Item = Self> {
        let all = (1..Self::CODES).map(Self::of_code);
        all.filter(move |it| [(a, b), (b, a)].contains(&(it.rows.abs(), it.columns.abs())))
    }

    pub(super) fn written(self) -> String {
        match COMPASS.iter().find(|(_, known)| *known == self) {
            Some((name, _)) => (*name).to_owned(),
            None => format!("({}:{})", self.rows, self.columns),
        }
    }
}

impl Game {
    /// Turns a direction as the viewer sees it into the first player's.
    pub(super) fn faced(&self, viewer: usize, direction: Direction) -> Direction {
        match self.board.view {
            View::HalfTurn if viewer % 2 == 1 => direction.reversed(),
            View::Mirror if viewer % 2 == 1 => toward(-direction.rows, direction.columns),
            View::QuarterTurn => (0..viewer).fold(direction, |it, _| toward(-it.columns, it.rows)),
            _ => direction,
        }
    }
}

impl Board {
    /// On a board of lines a step keeps to them, and a leap does not.
    pub(super) fn beside(&self, square: Square, direction: Direction) -> Option<Square> {
        if !self.joins.is_empty() && direction.rows.abs().max(direction.columns.abs()) <= 1 {
            return self.joins.get(&(square, direction)).copied();
        }
        let from = self.cell_of(square).filter(|cell| self.square_at(*cell).is_some())?;
        let column = match from.column as i32 + direction.columns {
            column if self.is_ring => (column - 1).rem_euclid(self.columns as i32) + 1,
            column => column,
        };
        let to = Cell { row: from.row.checked_add_signed(direction.rows)?, column: column.try_into().ok()? };
        self.square_at(to).filter(|to| *to != square)
    }

    /// The squares in one direction, nearest first: to the edge or a gap, or once round a ring.
    pub(super) fn ray(&self, from: Square, direction: Direction) -> impl Iterator<Item = i32> {
        let onward = std::iter::successors(Some(from), move |square| self.beside(*square, direction));
        onward.skip(1).take_while(move |square| *square != from).map(|square| square.0 as i32)
    }
}

/// Where a slide can go from each square, and by which path.
#[derive(Debug, PartialEq, Hash)]
pub struct Rays {
    /// For each square, those in each direction, nearest first.
    pub from: Vec<Vec<Box<[i32]>>>,
    /// For each square, those on which the slide may end, in the order of the board.
    pub ends: Arc<[Box<[i32]>]>,
    /// For each of those, its ray and its distance.
    ways: Vec<Box<[(usize, usize)]>>,
}

impl Rays {
    /// With no `distances`, any will do.
    pub(super) fn new(board: &Board, directions: &[Direction], distances: Option<&[i32]>) -> Self {
        let longest = distances.map_or(i32::MAX, |all| all.iter().copied().max().unwrap_or(0)).max(0);
        let (mut from, mut ends, mut ways) = (Vec::new(), Vec::new(), Vec::new());
        for square in (0..=board.square_count() as u32).map(Square) {
            let rays: Vec<Box<[i32]>> =
                directions.iter().map(|it| board.ray(square, *it).take(longest as usize).collect()).collect();
            let mut reached = Vec::new();
            for (index, ray) in rays.iter().enumerate() {
                reached.extend(ray.iter().zip(1_usize..).map(|(end, distance)| (*end, distance, index)));
            }
            reached.retain(|(_, distance, _)| distances.is_none_or(|all| all.contains(&(*distance as i32))));
            // Of two ways to one square, the shorter is kept.
            reached.sort_unstable();
            reached.dedup_by_key(|(end, ..)| *end);
            ends.push(reached.iter().map(|(end, ..)| *end).collect());
            ways.push(reached.iter().map(|&(_, distance, ray)| (ray, distance)).collect());
            from.push(rays);
        }
        Self { from, ends: ends.into(), ways }
    }

    /// Every square stepped on. Empty if the slide cannot end there.
    #[inline]
    pub fn path(&self, from: i32, to: i32) -> &[i32] {
        let from = from as usize;
        self.ends[from].binary_search(&to).map_or(&[], |end| {
            let (ray, distance) = self.ways[from][end];
            &self.from[from][ray][..distance]
        })
    }
}
