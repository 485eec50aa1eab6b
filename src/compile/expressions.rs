//! Operators.

use super::compiler::{Compiled, Compiler, gather};
use super::game::Kind;
use super::inspect::Inspect;
use super::ir::{Arithmetic, Comparison, Expr, List, Tag};
use super::value::{Value, common_kind};
use crate::diagnostic::{Code, Span};
use crate::syntax::{self, Binary, ExprKind, Unary};

type Operands<'a> = [&'a syntax::Expr; 2];

impl<'a> Compiler<'a> {
    pub fn value(&mut self, expr: &'a syntax::Expr) -> Compiled<Value> {
        let span = expr.span;
        self.nested(span, |this| match &expr.kind {
            ExprKind::Number(number) => Ok(Value::known(Kind::Number, *number)),
            ExprKind::Fraction { numerator, denominator } => Ok(Value::Fraction(*numerator, *denominator)),
            ExprKind::Name(name) => this.name(&name.text, span),
            ExprKind::Phrase(words) => this.phrase(words).map(Value::Pieces),
            ExprKind::Call { function, arguments } => this.call(function, arguments, span),
            ExprKind::Question { asking, moves, condition, bound } => {
                this.question(*asking, moves, condition.as_deref(), bound.as_deref(), span)
            }
            ExprKind::List(items) => this.spliced(items, span),
            ExprKind::Unary(operator, operand) => this.unary(*operator, operand, span),
            ExprKind::Binary(operator, left, right) => this.binary(*operator, [left, right], span),
            ExprKind::If { condition, then, otherwise } => this.conditional(condition, [then, otherwise]),
        })
    }

    #[inline(never)]
    fn conditional(
        &mut self,
        condition: &'a syntax::Expr,
        [then, otherwise]: Operands<'a>,
    ) -> Compiled<Value> {
        let (condition, first, second) = (self.condition(condition), self.value(then), self.value(otherwise));
        self.either(condition?, [(first?, then.span), (second?, otherwise.span)])
    }

    /// The first value if the condition holds, and otherwise the second.
    #[inline(never)]
    pub fn either(&mut self, condition: Expr, branches: [(Value, Span); 2]) -> Compiled<Value> {
        let [(then, then_span), (otherwise, span)] = branches;
        let kind = common_kind([&then, &otherwise]);
        match (&then, &otherwise, condition.constant()) {
            (Value::One(..), Value::One(..), _) => {
                let (then, otherwise) =
                    (self.as_one(then, kind, then_span)?, self.as_one(otherwise, kind, span)?);
                Ok(Value::One(kind, Expr::choose(condition, then, otherwise)))
            }
            (Value::Pieces(_) | Value::Fraction(..), _, Some(holds))
            | (_, Value::Fraction(..), Some(holds)) => Ok(if holds != 0 { then } else { otherwise }),
            (Value::Pieces(_), ..) => {
                let help = "Choose between their counts, or between whole statements: `if ... { ... } else { ... }`.";
                self.fault(
                    Code::NotFixed,
                    then_span,
                    "which pieces are meant must be fixed before play begins",
                    help,
                )
            }
            _ => {
                let (then, otherwise) =
                    (self.as_many(then, kind, then_span)?, self.as_many(otherwise, kind, span)?);
                Ok(Value::Many(kind, List::choose(condition, then, otherwise)))
            }
        }
    }

    #[inline(never)]
    fn unary(&mut self, operator: Unary, operand: &'a syntax::Expr, span: Span) -> Compiled<Value> {
        Ok(match operator {
            Unary::Not => Value::truth(self.condition(operand)?.negated()),
            Unary::Negate => {
                let number = self.one(operand, Kind::Number)?;
                Value::One(Kind::Number, Expr::arithmetic(Arithmetic::Subtract, Expr::Const(0), number, span))
            }
            Unary::IsOdd | Unary::IsEven => {
                let rest = Expr::arithmetic(
                    Arithmetic::Modulo,
                    self.one(operand, Kind::Number)?,
                    Expr::Const(2),
                    span,
                );
                Value::truth(Expr::compare(Comparison::Equal, rest, Expr::truth(operator == Unary::IsOdd)))
            }
            Unary::Row | Unary::Column => {
                Value::Many(Kind::Square, self.line(operator == Unary::Row, operand, span)?)
            }
            Unary::Leftward | Unary::Rightward => {
                Value::Many(Kind::Square, self.directed(operand, operator == Unary::Leftward)?)
            }
        })
    }

    #[inline(never)]
    fn binary(&mut self, operator: Binary, operands: Operands<'a>, span: Span) -> Compiled<Value> {
        let [left, right] = operands;
        match operator {
            Binary::Or => self.junction(Expr::either, operands),
            Binary::And => self.junction(Expr::all, operands),
            Binary::Equal => self.comparison(Comparison::Equal, operands),
            Binary::NotEqual => self.comparison(Comparison::NotEqual, operands),
            Binary::Less => self.comparison(Comparison::Less, operands),
            Binary::LessOrEqual => self.comparison(Comparison::LessOrEqual, operands),
            Binary::Greater => self.comparison(Comparison::Greater, operands),
            Binary::GreaterOrEqual => self.comparison(Comparison::GreaterOrEqual, operands),
            Binary::Add => self.arithmetic(Arithmetic::Add, operands, span),
            Binary::Subtract => self.arithmetic(Arithmetic::Subtract, operands, span),
            Binary::Multiply => self.arithmetic(Arithmetic::Multiply, operands, span),
            Binary::Divide => self.arithmetic(Arithmetic::Divide, operands, span),
            Binary::Modulo => self.arithmetic(Arithmetic::Modulo, operands, span),
            Binary::In => self.membership(operands),
            Binary::Where | Binary::While | Binary::Giving => self.itemwise(operator, left, right, None),
            Binary::With | Binary::Without => self.with(left, right, operator == Binary::With),
            Binary::Through => self.range(left, right, span),
            Binary::On => self.pieces_on(left, right).map(Value::Pieces),
            Binary::Of => self.of(left, right, Self::value),
        }
    }

    #[inline(never)]
    fn junction(&mut self, join: fn(Vec<Expr>) -> Expr, operands: Operands<'a>) -> Compiled<Value> {
        Ok(Value::truth(join(gather(operands.map(|it| self.condition(it)))?)))
    }

    #[inline(never)]
    fn membership(&mut self, [left, right]: Operands<'a>) -> Compiled<Value> {
        let (item, list) = (self.value(left), self.value(right));
        let (item, list) = (item?, list?);
        let kind = common_kind([&list, &item]);
        let (list, item) = (self.as_many(list, kind, right.span)?, self.as_one(item, kind, left.span)?);
        Ok(Value::truth(Expr::contains(list, item)))
    }

    #[inline(never)]
    fn arithmetic(&mut self, operation: Arithmetic, operands: Operands<'a>, span: Span) -> Compiled<Value> {
        let [left, right] = operands.map(|it| self.one(it, Kind::Number));
        Ok(Value::One(Kind::Number, Expr::arithmetic(operation, left?, right?, span)))
    }

    #[inline(never)]
    fn comparison(&mut self, comparison: Comparison, operands: Operands<'a>) -> Compiled<Value> {
        let [left, right] = operands.map(|it| self.value(it));
        let (left, right) = (left?, right?);
        if let (Some((a, b)), Some((c, d))) = (known_fraction(&left), known_fraction(&right)) {
            return Ok(Value::truth(Expr::truth(comparison.holds(a * d, c * b))));
        }
        let is_order = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let kind = if is_order { Kind::Number } else { common_kind([&left, &right]) };
        let (left, right) =
            (self.as_one(left, kind, operands[0].span)?, self.as_one(right, kind, operands[1].span)?);
        Ok(Value::truth(Expr::compare(comparison, left, right)))
    }

    /// `N of PIECES`, or `X of PLAYER` with X compiled by `compile`.
    pub fn of(
        &mut self,
        left: &'a syntax::Expr,
        right: &'a syntax::Expr,
        compile: fn(&mut Self, &'a syntax::Expr) -> Compiled<Value>,
    ) -> Compiled<Value> {
        let player = match self.value_or_pieces(right)? {
            Value::Pieces(mut selection) => {
                selection.amount = Some(self.one(left, Kind::Number)?);
                return Ok(Value::Pieces(selection));
            }
            other => self.as_one(other, Kind::Player, right.span)?,
        };
        let players = self.game.players.len();
        if let Some(known) = player.constant().map(|known| known as usize).filter(|known| *known < players) {
            return self.viewed_by(known, |this| compile(this, left));
        }
        let player = Expr::Somebody(player.into(), Tag(right.span));
        let mut value = compile(self, left)?;
        if matches!(value, Value::Pieces(_)) && players > 1 {
            let help = "To count them, write `count(my men) of PLAYER`. To send each player's to a place of his own, \
                write `take men from here to bar of owner`. For anything else, go to his view: \
                `for each player { when mover is PLAYER; take my men from ... }`.";
            let message =
                "this player is known only in play, and whose pieces are meant must be known before";
            return self.fault(Code::NotFixed, right.span, message, help);
        }
        let own = self.scope.viewer;
        for viewer in (0..players).filter(|viewer| *viewer != own) {
            self.charge(player.size(), right.span)?;
            let is_viewer = Expr::compare(Comparison::Equal, player.clone(), Expr::Const(viewer as i32));
            let view = self.viewed_by(viewer, |this| compile(this, left))?;
            value = self.either(is_viewer, [(view, left.span), (value, left.span)])?;
        }
        Ok(value)
    }
}

fn known_fraction(value: &Value) -> Option<(i128, i128)> {
    match *value {
        Value::Fraction(numerator, denominator) => Some((numerator.into(), denominator.into())),
        Value::One(Kind::Number, Expr::Const(number)) => Some((number.into(), 1)),
        _ => None,
    }
}
