//! Places on a track, where a rule wants a square.

use super::compiler::{Compiled, Compiler};
use super::game::Kind;
use super::ir::{Expr, FIRST_PASS, Spot};
use super::value::Value;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax;

impl<'a> Compiler<'a> {
    pub fn square_of(&mut self, place: Expr) -> Expr {
        if self.places.len() != self.game.board.places.len() {
            self.places = self.game.board.places.as_slice().into();
        }
        Expr::lookup(self.places.clone(), place)
    }

    /// What a piece that is sent to a place must remember.
    pub fn pass_of(&mut self, place: Expr, span: Span) -> Compiled<Expr> {
        if let Expr::Const(place) = place {
            return Ok(Expr::Const(self.later_pass(place)));
        }
        let places = self.game.board.places.len();
        self.charge(places / 16, span)?;
        Ok(Expr::lookup((0..places as i32).map(|place| self.later_pass(place)).collect(), place))
    }

    pub fn later_pass(&self, place: i32) -> i32 {
        let board = &self.game.board;
        let number = board.pass_of_place.get(place as usize).copied();
        let is_later = |number: &i32| *number > 0 && board.passes[*number as usize - 1].nth > 1;
        number.filter(is_later).unwrap_or(FIRST_PASS)
    }

    pub fn spot(&mut self, expr: &'a syntax::Expr) -> Compiled<Spot> {
        match self.value(expr)? {
            Value::One(Kind::Place, place) => self.spot_of(place, expr.span),
            other => Ok(Spot {
                square: self.as_one(other, Kind::Square, expr.span)?,
                pass: Expr::Const(FIRST_PASS),
            }),
        }
    }

    pub fn spot_of(&mut self, place: Expr, span: Span) -> Compiled<Spot> {
        Ok(Spot { square: self.square_of(place.clone()), pass: self.pass_of(place, span)? })
    }

    /// `my men on last(course)` reads as if it asked who has arrived, and also counts those on their way out.
    pub fn note_whole_square(&mut self, place: &Expr, span: Span) {
        let Some(place) = place.constant().filter(|place| self.later_pass(*place) != FIRST_PASS) else {
            return;
        };
        let square = self.game.write(Kind::Place, place);
        let message =
            format!("this stands for all of the square {square}, which the track passes earlier too");
        let help = "Pieces on any pass are counted. To know who has arrived, end the track on a store, \
            or mark the pieces where they turn. If the square is meant, write its name.";
        if self.scope.viewer == 0 && !self.wants_constant() {
            self.whole_squares.push(Diagnostic::warning(Code::SquarePassedTwice, span, message).help(help));
        }
    }
}
