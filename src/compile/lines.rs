//! The lines that are drawn on a board, and lines as values.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::board::Square;
use super::compiler::{Compiled, Compiler, gather};
use super::directions::{Direction, toward};
use super::game::Kind;
use super::ir::{Expr, List, NOWHERE};
use super::value::Value;
use crate::diagnostic::{Code, Span};
use crate::syntax::{self, Rule};

/// The ways in which a row, a column and the two diagonals run.
const AXES: [Direction; 4] = [toward(0, 1), toward(1, 0), toward(1, 1), toward(1, -1)];

impl<'a> Compiler<'a> {
    /// The `lines` clause. A square on none of them is no part of the board.
    pub fn draw_lines(&mut self) -> Compiled<()> {
        let Some((id, Rule::Lines(parts))) = self.find("lines") else { return Ok(()) };
        self.survey(self.game.board.square_count(), self.clause(id).span)?;
        let drawn = gather(parts.iter().map(|part| self.before_play(|this| this.lines_of(part))))?;
        for (lines, part) in drawn.into_iter().zip(parts) {
            lines.into_iter().try_for_each(|line| self.draw_line(&line, part.span))?;
        }
        let board = &mut self.game.board;
        let points: FxHashSet<_> = board.lines.iter().flatten().collect();
        board.gaps = (1..=board.rows * board.columns).map(Square).filter(|it| !points.contains(it)).collect();
        Ok(())
    }

    /// Here a list of squares is one line.
    fn lines_of(&mut self, part: &'a syntax::Expr) -> Compiled<Vec<Vec<i32>>> {
        if let Value::One(Kind::Line, _) | Value::Many(Kind::Line, _) = self.value(part)? {
            return Ok(self
                .constant_list(part, Kind::Line)?
                .iter()
                .map(|it| self.line_at(*it).to_vec())
                .collect());
        }
        Ok(vec![self.constant_list(part, Kind::Square)?])
    }

    fn draw_line(&mut self, squares: &[i32], span: Span) -> Compiled<()> {
        let (board, points) =
            (&mut self.game.board, squares.iter().map(|it| Square(*it as u32)).collect_vec());
        let steps = points.iter().tuple_windows();
        let mut bearings =
            steps.clone().map(|(a, b)| Direction::between(board.cell_of(*a)?, board.cell_of(*b)?));
        let Ok(Some(direction)) = bearings.all_equal_value() else {
            let help = "Give two or more points of one row, column or diagonal, in order, and each line its own brackets.";
            return self.fault(Code::BadBoard, span, "this is not a straight line", help);
        };
        for (a, b) in steps {
            for (from, direction, to) in [(*a, direction, *b), (*b, direction.reversed(), *a)] {
                if let Some(other) = board.joins.insert((from, direction), to).filter(|other| *other != to) {
                    let [from, to, other] = [from, to, other].map(|point| board.label(point));
                    let message =
                        format!("this line leads from {from} to {to}, and another the same way to {other}");
                    return self.fault(
                        Code::BadBoard,
                        span,
                        message,
                        "Name every point that lies on a line.",
                    );
                }
            }
        }
        board.lines.push(points);
        Ok(())
    }

    fn line_at(&self, line: i32) -> &[i32] {
        self.game.board.line_values.get(line as usize).map_or(&[], |squares| squares)
    }

    /// The values that stand for these lines.
    fn numbered_lines(&mut self, lines: Vec<Box<[i32]>>, span: Span) -> Compiled<List> {
        self.charge(lines.iter().map(|line| line.len()).sum(), span)?;
        let known = &mut self.game.board.line_values;
        // 0 is what an empty list gives for its first line.
        known.resize(known.len().max(1), Box::default());
        let number = |line: Box<[i32]>| {
            *self.line_numbers.entry(line).or_insert_with_key(|line| {
                known.push(line.clone());
                known.len() as i32 - 1
            })
        };
        Ok(List::fixed(lines.into_iter().map(number)))
    }

    /// `rows`, `columns`, `diagonals` or `lines`.
    pub fn named_lines(&mut self, name: &str, span: Span) -> Option<Compiled<Value>> {
        let axes = match name {
            "rows" => &AXES[..1],
            "columns" => &AXES[1..2],
            "diagonals" => &AXES[2..],
            "lines" => self.usual_axes(),
            _ => return None,
        };
        Some(self.lines_along(axes, span).map(|lines| Value::Many(Kind::Line, lines)))
    }

    /// Whichever way the board's lines run, or else its rows and columns.
    fn usual_axes(&self) -> &'static [Direction] {
        if self.game.board.lines.is_empty() { &AXES[..2] } else { &AXES }
    }

    fn lines_along(&mut self, axes: &[Direction], span: Span) -> Compiled<List> {
        self.survey(self.game.board.square_count(), span)?;
        let board = &self.game.board;
        let begins = |(axis, square): &(&Direction, Square)| {
            board.beside(*square, axis.reversed()).is_none() || board.is_ring && square.0 == 1
        };
        let lines =
            itertools::iproduct!(axes, board.squares().collect_vec()).filter(begins).map(|(axis, first)| {
                Box::<[i32]>::from_iter([first.0 as i32].into_iter().chain(board.ray(first, *axis)))
            });
        self.numbered_lines(lines.filter(|line| line.len() > 1).collect(), span)
    }

    /// `line(a1, b1, c1)`
    #[inline(never)]
    pub fn line_through(&mut self, squares: &'a [syntax::Expr], span: Span) -> Compiled<Value> {
        let squares = gather(squares.iter().map(|it| self.constant_list(it, Kind::Square)))?.concat();
        let line = squares.into_iter().filter(|square| *square != NOWHERE).unique().collect();
        let line = self.numbered_lines(vec![line], span)?;
        Ok(Value::One(Kind::Line, Expr::nth(line, Expr::Const(1), false, 0)))
    }

    /// `runs(3)`, `runs(3, LINES)`
    #[inline(never)]
    pub fn runs(
        &mut self,
        length: &'a syntax::Expr,
        lines: Option<&'a syntax::Expr>,
        span: Span,
    ) -> Compiled<Value> {
        let lines = match lines {
            Some(lines) => self.constant_list(lines, Kind::Line)?,
            None => self.lines_along(self.usual_axes(), span)?.constant().unwrap_or_default().to_vec(),
        };
        let length @ 1.. = self.constant(length, Kind::Number)?.max(0) as usize else {
            return self.fault(
                Code::WrongArguments,
                length.span,
                "a run has at least one square",
                "Write `runs(3)`.",
            );
        };
        let runs =
            lines.iter().map(|line| (self.line_at(*line).len() + 1).saturating_sub(length)).sum::<usize>();
        self.charge(runs.saturating_mul(length), span)?;
        let runs = lines.iter().flat_map(|line| self.line_at(*line).windows(length)).map(Box::from).collect();
        Ok(Value::Many(Kind::Line, self.numbered_lines(runs, span)?))
    }

    /// `LINES through SQUARE`
    pub fn crossing(&mut self, lines: (Value, Span), square: &'a syntax::Expr) -> Compiled<Value> {
        let (list, key) = (self.as_many(lines.0, Kind::Line, lines.1)?, self.one(square, Kind::Square)?);
        let Some(numbers) = list.constant() else {
            let help = "Write `through` first, and then `where`: `lines through here where ...`.";
            return self.fault(Code::NotFixed, lines.1, "these lines must be fixed before play begins", help);
        };
        let entries = numbers.iter().map(|line| self.line_at(*line).len()).sum::<usize>();
        self.survey(4 * (entries + self.game.board.square_count()), square.span)?;
        let mut crossing = vec![Vec::new(); self.game.board.square_count() + 1];
        for line in numbers.iter().unique() {
            self.line_at(*line).iter().for_each(|square| crossing[*square as usize].push(*line));
        }
        Ok(Value::Many(Kind::Line, List::table(crossing.into_iter().map(Box::from).collect(), key)))
    }

    pub fn squares_of_line(&mut self, line: Expr, span: Span) -> Compiled<List> {
        if let Expr::Const(line) = line {
            self.charge(self.line_at(line).len() / 4, span)?;
            return Ok(List::fixed(self.line_at(line).to_vec()));
        }
        self.charge(self.game.board.line_values.iter().map(|line| line.len()).sum::<usize>() / 4, span)?;
        Ok(List::table(self.game.board.line_values.as_slice().into(), line))
    }
}
