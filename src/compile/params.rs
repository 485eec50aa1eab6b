//! Params, with the values that files and the command line give them.

use super::compiler::{Compiled, Compiler, gather};
use super::game::Kind;
use super::ir::Expr;
use super::value::Value;
use crate::apparatus::{ClauseId, ParamValue};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{self, Binary, ExprKind, Rule};

impl From<ParamValue> for Value {
    fn from(value: ParamValue) -> Self {
        match value {
            ParamValue::Whole(number) => Value::known(Kind::Number, number),
            ParamValue::Fraction { numerator, denominator } => Value::Fraction(numerator, denominator),
        }
    }
}

impl<'a> Compiler<'a> {
    pub fn all_params(&mut self) -> Compiled<()> {
        let checked = self.clauses().map(|(id, syntax::Clause { name, rule, .. })| {
            let Rule::Param { condition, .. } = rule else { return Ok(()) };
            let value = self.param(id, name.span)?;
            self.game.params.push((name.text.clone(), value));
            let Some(condition) = condition else { return Ok(()) };
            if self.before_play(|this| this.constant(condition, Kind::Truth))? != 0 {
                return Ok(());
            }
            let fault = Diagnostic::error(
                Code::BadParam,
                condition.span,
                format!("`{}` cannot be {value}", name.text),
            );
            Err(self.report(fault.label("it must meet this condition").help("Give it another value.")))
        });
        gather(checked).map(drop)
    }

    pub fn param(&mut self, id: ClauseId, used_at: Span) -> Compiled<ParamValue> {
        if let Some(known) = self.params.get(&id) {
            return *known;
        }
        let value = self.defining(id, used_at, |this| this.before_play(|this| this.settle_param(id)));
        self.params.insert(id, value);
        value
    }

    fn settle_param(&mut self, id: ClauseId) -> Compiled<ParamValue> {
        let syntax::Clause { name, rule: Rule::Param { value, .. }, .. } = self.clause(id) else {
            return Err(self.give_up());
        };
        let default = self.number_or_fraction(value)?;
        let given =
            match (self.rules.choices.params.get(&name.text), self.rules.settings.get(name.text.as_str())) {
                (Some(given), _) => *given,
                (None, Some(written)) => self.number_or_fraction(written)?,
                (None, None) => default,
            };
        if let (ParamValue::Whole(_), ParamValue::Fraction { .. }) = (default, given) {
            let message = format!("`{}` cannot be {given}", name.text);
            return self.fault(
                Code::BadParam,
                value.span,
                message,
                "Give it a whole number, like its default.",
            );
        }
        Ok(given)
    }

    /// Here alone `1/2` is a half, since nobody who writes it means nothing.
    pub fn number_or_fraction(&mut self, expr: &'a syntax::Expr) -> Compiled<ParamValue> {
        if let ExprKind::Binary(Binary::Divide, above, below) = &expr.kind
            && let (&ExprKind::Number(above), &ExprKind::Number(below @ 1..)) = (&above.kind, &below.kind)
            && above % below != 0
        {
            return Ok(ParamValue::Fraction { numerator: above.into(), denominator: below.into() });
        }
        match self.value(expr)? {
            Value::Fraction(numerator, denominator) => Ok(ParamValue::Fraction { numerator, denominator }),
            other => match self.as_one(other, Kind::Number, expr.span)? {
                Expr::Const(number) => Ok(ParamValue::Whole(number)),
                other => self.not_constant(&other, expr.span),
            },
        }
    }
}
