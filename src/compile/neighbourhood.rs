//! What rules ask about directions and neighbours, answered from tables that are drawn up before play.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::board::{Board, Square};
use super::compiler::{Compiled, Compiler};
use super::directions::{COMPASS, Direction, Rays};
use super::game::Kind;
use super::ir::{Arithmetic, Expr, List, NOWHERE, Slot};
use super::value::Value;
use crate::diagnostic::{Code, Span};
use crate::syntax;

/// So many entries of a table cost as much as one operation of the rules.
const ENTRIES_IN_OPERATION: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    /// With the code of the direction, if that is known before play.
    Beside(Option<i32>),
    Beyond,
    Bearing,
}

/// Directions, and any distances at which a move may stop.
type Course = (Vec<i32>, Option<Vec<i32>>);

#[derive(Default)]
pub(super) struct Neighbourhood {
    tables: FxHashMap<Table, Arc<[i32]>>,
    rays: FxHashMap<Course, Arc<Rays>>,
}

/// The index of a pair in a table with rows of `width` entries.
pub(super) fn pair(row: Expr, width: usize, column: Expr, span: Span) -> Expr {
    let offset = Expr::arithmetic(Arithmetic::Multiply, row, Expr::Const(width as i32), span);
    Expr::arithmetic(Arithmetic::Add, offset, column, span)
}

/// The key to a table by square and direction, and the directions that it must have for each square.
fn keyed(square: Expr, direction: Expr, span: Span) -> (Expr, Vec<Direction>) {
    match direction {
        Expr::Const(code) => (square, vec![Direction::of_code(code)]),
        _ => (
            pair(square, Direction::CODES as usize, direction, span),
            (0..Direction::CODES).map(Direction::of_code).collect(),
        ),
    }
}

fn every_square(board: &Board) -> impl Iterator<Item = Square> + Clone + use<> {
    (0..=board.square_count() as u32).map(Square)
}

impl<'a> Compiler<'a> {
    pub fn named_directions(&self, name: &str) -> Option<Value> {
        let code = |(_, direction): &(&str, Direction)| self.game.faced(self.scope.viewer, *direction).code();
        let several = match name {
            "orthogonal" => &COMPASS[..4],
            "diagonal" => &COMPASS[4..],
            "directions" => &COMPASS[..],
            _ => return Some(Value::known(Kind::Direction, code(COMPASS.iter().find(|it| it.0 == name)?))),
        };
        Some(Value::Many(Kind::Direction, List::fixed(several.iter().map(code))))
    }

    #[inline(never)]
    pub fn leaps(&mut self, sides: [&'a syntax::Expr; 2], span: Span) -> Compiled<Value> {
        let [a, b] = sides.map(|side| self.constant(side, Kind::Number));
        let (a, b) = (a?, b?);
        let leaps: Vec<_> = Direction::leaps(a, b).map(Direction::code).collect();
        if leaps.is_empty() {
            let help =
                format!("Each number is from 0 to {}, and they are not both 0.", Direction::LONGEST_LEAP);
            return self.fault(Code::WrongArguments, span, format!("there is no leap of {a} by {b}"), help);
        }
        Ok(Value::Many(Kind::Direction, List::fixed(leaps)))
    }

    /// Accounts for a table with so many entries for each square.
    fn tabulate(&mut self, entries: usize, span: Span) -> Compiled<()> {
        self.survey(0, span)?;
        self.charge((self.game.board.square_count() + 1) * entries / ENTRIES_IN_OPERATION, span)
    }

    fn table(
        &mut self,
        (table, width): (Table, usize),
        span: Span,
        row: impl Fn(&Board, Square) -> Vec<i32>,
    ) -> Compiled<Arc<[i32]>> {
        if !self.neighbourhood.tables.contains_key(&table) {
            self.tabulate(width, span)?;
        }
        let board = &self.game.board;
        let build = || every_square(board).flat_map(|square| row(board, square)).collect();
        Ok(self.neighbourhood.tables.entry(table).or_insert_with(build).clone())
    }

    fn square_and_direction(&mut self, [square, direction]: [&'a syntax::Expr; 2]) -> Compiled<(Expr, Expr)> {
        let (square, direction) = (self.one(square, Kind::Square), self.one(direction, Kind::Direction));
        Ok((square?, direction?))
    }

    #[inline(never)]
    pub fn beside(&mut self, arguments: [&'a syntax::Expr; 2], span: Span) -> Compiled<Value> {
        let (square, direction) = self.square_and_direction(arguments)?;
        let (name, (key, directions)) = (Table::Beside(direction.constant()), keyed(square, direction, span));
        let table = self.table((name, directions.len()), span, |board, square| {
            directions.iter().map(|it| board.ray(square, *it).next().unwrap_or(NOWHERE)).collect()
        })?;
        Ok(Value::One(Kind::Square, Expr::lookup(table, key)))
    }

    #[inline(never)]
    pub fn ray(&mut self, arguments: [&'a syntax::Expr; 2], span: Span) -> Compiled<Value> {
        let (square, direction) = self.square_and_direction(arguments)?;
        if let (Expr::Const(square), Expr::Const(code)) = (&square, &direction) {
            self.survey(self.longest_line(), span)?;
            let ray = self.game.board.ray(Square(*square as u32), Direction::of_code(*code));
            return Ok(Value::Many(Kind::Square, List::fixed(ray)));
        }
        let (key, directions) = keyed(square, direction, span);
        self.tabulate(directions.len() * self.longest_line(), span)?;
        let board = &self.game.board;
        let rays = itertools::iproduct!(every_square(board), directions)
            .map(|(square, direction)| board.ray(square, direction).collect());
        Ok(Value::Many(Kind::Square, List::table(rays.collect(), key)))
    }

    /// `beyond` or `direction`.
    #[inline(never)]
    pub fn in_line(&mut self, is_beyond: bool, ends: [&'a syntax::Expr; 2], span: Span) -> Compiled<Value> {
        let [from, to] = ends.map(|end| self.one(end, Kind::Square));
        let (from, to, width) = (from?, to?, self.game.board.square_count() + 1);
        let (name, kind) =
            if is_beyond { (Table::Beyond, Kind::Square) } else { (Table::Bearing, Kind::Direction) };
        let table = self.table((name, width), span, |board, from| {
            let (mut row, mut nearest) = (vec![NOWHERE; width], vec![usize::MAX; width]);
            for (_, direction) in COMPASS {
                // On a ring two ways lead there, and the shorter counts.
                for (steps, to) in board.ray(from, direction).enumerate() {
                    if steps < nearest[to as usize] {
                        let beyond = board.ray(Square(to as u32), direction).next().unwrap_or(NOWHERE);
                        row[to as usize] = if is_beyond { beyond } else { direction.code() };
                        nearest[to as usize] = steps;
                    }
                }
            }
            row
        })?;
        Ok(Value::One(kind, Expr::lookup(table, pair(from, width, to, span))))
    }

    /// With no `directions`, those in which the board's lines run.
    #[inline(never)]
    pub fn neighbours(
        &mut self,
        square: &'a syntax::Expr,
        directions: Option<&'a syntax::Expr>,
        span: Span,
    ) -> Compiled<Value> {
        let usual = if self.game.board.lines.is_empty() { &COMPASS[..4] } else { &COMPASS[..] };
        let usual = usual.iter().map(|(_, direction)| direction.code()).collect();
        let (square, directions) =
            (self.one(square, Kind::Square), directions.map_or(Ok(usual), |it| self.fixed_directions(it)));
        let rays = self.rays(directions?, Some(vec![1]), span)?;
        Ok(Value::Many(Kind::Square, List::table(rays.ends.clone(), square?)))
    }

    fn fixed_directions(&mut self, directions: &'a syntax::Expr) -> Compiled<Vec<i32>> {
        let Some(codes) = self.many(directions, Kind::Direction)?.constant().map(<[i32]>::to_vec) else {
            let help = "Give each set of directions a move or an option of its own, or rule some out with a `forbid` \
                that asks for `direction(origin, destination)`.";
            let message = "these directions must be fixed before play begins";
            return self.fault(Code::NotFixed, directions.span, message, help);
        };
        Ok(codes)
    }

    fn longest_line(&self) -> usize {
        self.game.board.rows.max(self.game.board.columns) as usize
    }

    fn rays(&mut self, mut codes: Vec<i32>, distances: Option<Vec<i32>>, span: Span) -> Compiled<Arc<Rays>> {
        codes.sort_unstable();
        codes.dedup();
        let key = (codes, distances);
        if !self.neighbourhood.rays.contains_key(&key) {
            let farthest =
                key.1.as_ref().map_or(usize::MAX, |all| all.iter().fold(0, |a, b| a.max(*b)) as usize);
            self.tabulate(ENTRIES_IN_OPERATION * key.0.len() * farthest.min(self.longest_line()), span)?;
        }
        let build = |(codes, distances): &Course| {
            let directions: Vec<_> = codes.iter().copied().map(Direction::of_code).collect();
            Rays::new(&self.game.board, &directions, distances.as_deref()).into()
        };
        Ok(self.neighbourhood.rays.entry(key).or_insert_with_key(build).clone())
    }

    /// The slot for the end of a slide, its paths, and the squares on which it may end.
    pub fn slide(
        &mut self,
        from: &'a syntax::Expr,
        distance: Option<&'a syntax::Expr>,
        directions: &'a syntax::Expr,
    ) -> Compiled<(Slot, Arc<Rays>, List)> {
        let span = directions.span;
        let (from, directions) = (self.one(from, Kind::Square), self.fixed_directions(directions));
        let distances = distance.map(|it| self.many(it, Kind::Number)).transpose()?;
        let known = distances.as_ref().and_then(List::constant).map(<[i32]>::to_vec);
        let (from, rays, to) = (from?, self.rays(directions?, known, span)?, self.slot(span)?);
        let mut ends = List::table(rays.ends.clone(), from.clone());
        if let Some(distances) = distances.filter(|it| it.constant().is_none()) {
            let width = self.game.board.square_count() + 1;
            self.tabulate(width, span)?;
            let pairs = itertools::iproduct!(0..width as i32, 0..width as i32);
            let steps = pairs.map(|(from, to)| rays.path(from, to).len() as i32).collect();
            let steps = Expr::lookup(steps, pair(from, width, Expr::Slot(to), span));
            ends = ends.filter(to, Expr::contains(distances, steps));
        }
        Ok((to, rays, ends))
    }
}
