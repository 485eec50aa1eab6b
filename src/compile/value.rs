//! What an expression turns out to be, and making it what its context needs.

use super::compiler::{Compiled, Compiler, Purpose};
use super::game::Kind;
use super::inspect::{Inspect, Node};
use super::ir::{Expr, Extent, List, NOBODY, NOWHERE, Selection, Slot};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax;

#[derive(Clone)]
pub(super) enum Value {
    One(Kind, Expr),
    Many(Kind, List),
    Pieces(Selection),
    /// Known before play, with a positive denominator.
    Fraction(i64, i64),
}

impl Kind {
    pub(super) fn described(self) -> &'static str {
        match self {
            Kind::Number => "a number",
            Kind::Truth => "a condition (true or false)",
            Kind::Player => "a player",
            Kind::Square => "a square",
            Kind::Place => "a place on a track",
            Kind::Direction => "a direction",
            Kind::Line => "a line",
        }
    }

    fn list_described(self) -> &'static str {
        match self {
            Kind::Number => "a list of numbers",
            Kind::Truth => "a list of conditions",
            Kind::Player => "a list of players",
            Kind::Square => "a list of squares",
            Kind::Place => "a list of places on a track",
            Kind::Direction => "a list of directions",
            Kind::Line => "a list of lines",
        }
    }

    /// What an empty list gives for its first item.
    pub(super) fn missing(self) -> i32 {
        if self == Kind::Player { NOBODY } else { NOWHERE }
    }
}

impl Value {
    pub fn known(kind: Kind, value: i32) -> Value {
        Value::One(kind, Expr::Const(value))
    }

    pub fn truth(expr: Expr) -> Value {
        Value::One(Kind::Truth, expr)
    }

    pub fn described(&self) -> &'static str {
        match self {
            Value::One(kind, _) => kind.described(),
            Value::Many(kind, _) => kind.list_described(),
            Value::Pieces(_) => "pieces",
            Value::Fraction(..) => "a fraction",
        }
    }

    /// None for a value that fits more than one kind (`nowhere`, an empty list) or none.
    fn kind(&self) -> Option<Kind> {
        match self {
            Value::One(Kind::Square, Expr::Const(NOWHERE)) => None,
            Value::Many(_, list) if list.constant().is_some_and(<[i32]>::is_empty) => None,
            Value::One(kind, _) | Value::Many(kind, _) => Some(*kind),
            Value::Pieces(_) | Value::Fraction(..) => None,
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Value::One(_, expr) => expr.size(),
            Value::Many(_, list) => list.size(),
            Value::Pieces(selection) => selection.size(),
            Value::Fraction(..) => 1,
        }
    }

    /// The same value, with `slot` filled before it is worked out.
    #[inline(never)]
    pub fn after_binding(self, slot: Slot, value: Expr) -> Value {
        let bind = |body| Expr::bind(slot, value.clone(), body);
        let bind_list = |list: List| match list {
            List::Fixed { .. } => list,
            _ => List::Bind { slot, value: value.clone(), list: list.into() },
        };
        match self {
            Value::One(kind, body) => Value::One(kind, bind(body)),
            Value::Many(kind, list) => Value::Many(kind, bind_list(list)),
            Value::Pieces(Selection { piles, extent, amount }) => {
                let extent = match extent {
                    Extent::Everywhere => extent,
                    Extent::Square(square) => Extent::Square(bind(*square).into()),
                    Extent::Squares(squares) => Extent::Squares(bind_list(*squares).into()),
                };
                Value::Pieces(Selection { piles, extent, amount: amount.map(bind) })
            }
            Value::Fraction(..) => self,
        }
    }
}

/// The kind that all these values can be taken as, if they agree; otherwise that of the first.
pub(super) fn common_kind<'v>(values: impl IntoIterator<Item = &'v Value>) -> Kind {
    let common = |first, next| match (first, next) {
        (Kind::Place | Kind::Number | Kind::Line, Kind::Square) => next,
        _ => first,
    };
    values.into_iter().filter_map(Value::kind).reduce(common).unwrap_or(Kind::Square)
}

impl<'a> Compiler<'a> {
    #[inline(never)]
    pub fn mismatch<T>(&mut self, wanted: &str, found: &Value, span: Span) -> Compiled<T> {
        let is = |kind: Kind| wanted == kind.described();
        let help = match found {
            Value::Pieces(_) | Value::Many(..) if is(Kind::Truth) => {
                "To ask whether there are any, write `count(...) > 0`."
            }
            Value::Pieces(pieces) if is(Kind::Number) && pieces.amount.is_some() => {
                "`of` takes only the number next to it. Put a sum in brackets: `(length - 1) of my men`."
            }
            Value::Pieces(_) | Value::Many(..) if is(Kind::Number) => {
                "To say how many there are, write `count(...)`."
            }
            Value::Many(Kind::Line, _) if wanted.contains("square") => {
                "Ask about each line in turn, as in `lines where count(my men on it) is 3`."
            }
            _ if wanted.contains("direction") && !matches!(found, Value::Many(Kind::Direction, _)) => {
                "Directions are such as `forward`, `forward-left`, `orthogonal`, `diagonal` and `leaps(1, 2)`. \
                Along a track, pieces are carried: `carry ... by N along TRACK`."
            }
            Value::Many(Kind::Direction, _) if is(Kind::Direction) => {
                "Go through them with `for`, or write `neighbours(SQUARE, DIRECTIONS)`."
            }
            Value::One(Kind::Number, _) if is(Kind::Truth) => "Compare it with something: `... > 0`.",
            Value::Many(..) if is(Kind::Square) || is(Kind::Player) => {
                "Pick one with `first(...)`, or go through them with `for`."
            }
            Value::Pieces(_) if wanted.contains("list") || is(Kind::Square) => {
                "For where they stand, write `squares with ...`."
            }
            Value::One(Kind::Square, _) | Value::Many(Kind::Square, _) if wanted == "pieces" => {
                "Name the pieces too, as in `my men on ...`."
            }
            Value::One(Kind::Number, _) | Value::Many(Kind::Number, _) if wanted.contains("square") => {
                "A number names a square only if that is its label. Otherwise write `square(row, column)`."
            }
            Value::One(Kind::Square, _) if is(Kind::Truth) => {
                "Each side of `and` and `or` is a whole condition. For one of several squares, write `here in [a1, b1]`."
            }
            Value::One(Kind::Square, _) if is(Kind::Number) => {
                "Squares have no order or sum. Use `row-of(...)` or `column-of(...)`, or list them: `[a1, b1, c1]`."
            }
            Value::One(Kind::Truth, _) if is(Kind::Number) => {
                "Join two comparisons with `and`, or choose a number with `if ... then ... else ...`."
            }
            Value::Fraction(..) => {
                "Only the chance of a lot and a param can be fractions; play uses whole numbers."
            }
            _ => {
                "Both sides of a comparison, and all items of a list, must be of one kind; so must a value and its use."
            }
        };
        let verb = if wanted == "pieces" { "are" } else { "is" };
        let fault = Diagnostic::error(Code::WrongType, span, format!("{wanted} {verb} needed here"));
        Err(self.report(fault.label(format!("this is {}", found.described())).help(help)))
    }

    /// The square whose label is this number.
    fn numbered(&self, number: i32) -> Option<i32> {
        self.game.board.find(&number.to_string()).map(|square| square.0 as i32)
    }

    #[inline(never)]
    pub fn as_one(&mut self, value: Value, kind: Kind, span: Span) -> Compiled<Expr> {
        match value {
            Value::One(found, expr) if found == kind => Ok(expr),
            Value::One(Kind::Place, place) if kind == Kind::Square => {
                self.note_whole_square(&place, span);
                Ok(self.square_of(place))
            }
            Value::One(Kind::Square, Expr::Const(NOWHERE))
                if matches!(kind, Kind::Place | Kind::Direction) =>
            {
                Ok(Expr::Const(NOWHERE))
            }
            Value::One(Kind::Number, Expr::Const(number))
                if let (Kind::Square, Some(square)) = (kind, self.numbered(number)) =>
            {
                Ok(Expr::Const(square))
            }
            other => self.mismatch(kind.described(), &other, span),
        }
    }

    #[inline(never)]
    pub fn as_many(&mut self, value: Value, kind: Kind, span: Span) -> Compiled<List> {
        match value {
            Value::Many(found, list) if found == kind || list.constant().is_some_and(<[i32]>::is_empty) => {
                Ok(list)
            }
            Value::Many(Kind::Place, List::Fixed { items, closed }) if kind == Kind::Square => {
                let items = items.iter().map(|place| self.game.board.square_of_place(*place)).collect();
                Ok(List::Fixed { items, closed })
            }
            Value::Many(Kind::Place, list) if kind == Kind::Square => {
                let slot = self.slot(span)?;
                Ok(List::Map { list: list.into(), slot, value: self.square_of(Expr::Slot(slot)) })
            }
            Value::Many(Kind::Number, List::Fixed { ref items, .. })
                if kind == Kind::Square
                    && let Some(squares) =
                        items.iter().map(|it| self.numbered(*it)).collect::<Option<Vec<_>>>() =>
            {
                Ok(List::fixed(squares))
            }
            Value::One(Kind::Line, line) if kind == Kind::Square => self.squares_of_line(line, span),
            Value::One(..) => Ok(List::of(vec![self.as_one(value, kind, span)?])),
            other => self.mismatch(kind.list_described(), &other, span),
        }
    }

    /// A list of whatever kind it is.
    pub fn as_any_list(&mut self, value: Value, span: Span) -> Compiled<(Kind, List)> {
        match value {
            Value::One(Kind::Line, line) => Ok((Kind::Square, self.squares_of_line(line, span)?)),
            Value::One(kind, expr) => Ok((kind, List::of(vec![expr]))),
            Value::Many(kind, list) => Ok((kind, list)),
            other => self.mismatch("a list", &other, span),
        }
    }

    /// A value that is to be given a name, and how many levels deep it is.
    pub fn measured_value(&mut self, expr: &'a syntax::Expr) -> Compiled<(Value, usize)> {
        let (value, height) = self.measured(|this| this.value(expr));
        Ok((value?, height))
    }

    pub fn one(&mut self, expr: &'a syntax::Expr, kind: Kind) -> Compiled<Expr> {
        let value = self.value(expr)?;
        self.as_one(value, kind, expr.span)
    }

    pub fn any_one(&mut self, expr: &'a syntax::Expr) -> Compiled<(Kind, Expr)> {
        match self.value(expr)? {
            Value::One(kind, value) => Ok((kind, value)),
            other => self.mismatch("a single value", &other, expr.span),
        }
    }

    pub fn many(&mut self, expr: &'a syntax::Expr, kind: Kind) -> Compiled<List> {
        let value = self.value(expr)?;
        self.as_many(value, kind, expr.span)
    }

    pub fn any_list(&mut self, expr: &'a syntax::Expr) -> Compiled<(Kind, List)> {
        let value = self.value(expr)?;
        self.as_any_list(value, expr.span)
    }

    /// A missing condition always holds.
    pub fn condition(&mut self, expr: impl Into<Option<&'a syntax::Expr>>) -> Compiled<Expr> {
        expr.into().map_or(Ok(Expr::TRUE), |expr| self.one(expr, Kind::Truth))
    }

    pub fn wants_constant(&self) -> bool {
        matches!(self.scope.purpose, Purpose::Constant | Purpose::LinkEnd)
    }

    /// Refuses what is known only in play, where a constant is wanted.
    pub fn only_in_play(&mut self, span: Span) -> Compiled<()> {
        if self.wants_constant() { self.not_yet_known(span) } else { Ok(()) }
    }

    pub fn constant(&mut self, expr: &'a syntax::Expr, kind: Kind) -> Compiled<i32> {
        let value = self.one(expr, kind)?;
        value.constant().map_or_else(|| self.not_constant(&value, expr.span), Ok)
    }

    pub fn constant_list(&mut self, expr: &'a syntax::Expr, kind: Kind) -> Compiled<Vec<i32>> {
        let list = self.many(expr, kind)?;
        list.constant().map_or_else(|| self.not_constant(&list, expr.span), |items| Ok(items.to_vec()))
    }

    pub fn not_constant<T>(&mut self, value: &impl Inspect, span: Span) -> Compiled<T> {
        // A sum of constants is left unfolded only if it cannot be done.
        let mut failed = None;
        value.visit(&mut |node| {
            if let Node::Expr(Expr::Arithmetic(_, left, right, place)) = node {
                failed = left.constant().and(right.constant()).map(|right| (right, place.0)).or(failed);
            }
        });
        match failed {
            Some((0, place)) => {
                self.fault(Code::DivisionByZero, place, "this divides by zero", "Change the divisor.")
            }
            Some((_, place)) => self.fault(
                Code::Overflow,
                place,
                "this number is too large",
                "Numbers run from -2147483648 to 2147483647.",
            ),
            None => self.not_yet_known(span),
        }
    }

    pub fn not_yet_known<T>(&mut self, span: Span) -> Compiled<T> {
        let help = "It may use numbers and params and, once the board is declared, rows and squares; but no pieces, throws or variables.";
        self.fault(Code::NotFixed, span, "this must be fixed before play begins", help)
    }
}
