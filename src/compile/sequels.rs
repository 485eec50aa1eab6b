//! Moves that go on. Where one has got to is kept among the variables, so that it is part of the position.

use super::compiler::{Compiled, Compiler};
use super::game::Kind;
use super::ir::{Comparison, Effect, Expr, NOWHERE, Slot};
use super::value::Value;
use crate::diagnostic::Span;
use crate::syntax::{self, Name, Rule, StatementKind, with_inner};

impl<'a> Compiler<'a> {
    pub fn plan_sequels(&mut self) {
        let bodies = self.clauses().filter_map(|(_, clause)| match &clause.rule {
            Rule::Move { body, .. } | Rule::Option { body, .. } | Rule::Trigger { body, .. } => Some(body),
            _ => None,
        });
        for statement in bodies.flat_map(|body| with_inner(body)) {
            if let StatementKind::GoOn { moves, .. } = &statement.kind
                && let Ok(forms) = self.forms_named(moves)
                && !self.game.sequels.contains(&forms)
            {
                self.game.sequels.push(forms);
            }
        }
        if !self.game.sequels.is_empty() {
            self.game.sequel_cells = self.game.initial_values.len();
            self.game.initial_values.extend([0, NOWHERE].repeat(self.game.players.len()));
        }
    }

    /// The viewer's variables for the number of the sequel, and for the square from which it must start.
    fn sequel_variables(&self) -> [Expr; 2] {
        self.game.sequel_cells_of(self.scope.viewer).map(Expr::Variable)
    }

    fn setting_sequel(&self, values: [Expr; 2]) -> Vec<Effect> {
        let pairs = self.sequel_variables().into_iter().zip(values);
        pairs.map(|(variable, value)| Effect::Set { variable, value }).collect()
    }

    pub fn go_on(
        &mut self,
        moves: &[Name],
        from: Option<&'a syntax::Expr>,
        span: Span,
    ) -> Compiled<Vec<Effect>> {
        if self.scope.acting != Some(self.scope.viewer) {
            return self.misplaced(
                "go on",
                span,
                "It belongs in a move or an `after`, and speaks of the mover.",
            );
        }
        let (forms, from) = (self.forms_named(moves), from.map(|it| self.one(it, Kind::Square)).transpose());
        let (forms, from) = (forms?, from?.unwrap_or(Expr::Const(NOWHERE)));
        let number = self.game.sequels.iter().position(|known| *known == forms).map_or(0, |index| index + 1);
        Ok(self.setting_sequel([Expr::Const(number as i32), from]))
    }

    /// What a form must satisfy and first do, because some move may go on with it.
    pub fn as_sequel(&self, form: usize, has_motion: bool) -> (Expr, Vec<Effect>) {
        if !self.game.sequels.iter().any(|forms| forms.contains(&form)) {
            return (Expr::TRUE, Vec::new());
        }
        let [_, start] = self.sequel_variables();
        let starts_at = |square| Expr::compare(Comparison::Equal, square, start.clone());
        let condition = Expr::either([starts_at(Expr::Const(NOWHERE)), starts_at(Expr::Slot(Slot::ORIGIN))]);
        (
            if has_motion { condition } else { Expr::TRUE },
            self.setting_sequel([Expr::Const(0), Expr::Const(NOWHERE)]),
        )
    }

    pub fn continuing(&mut self, span: Span) -> Compiled<Value> {
        if self.scope.acting.is_some() {
            let help = "It is known before a move is made: use it in a `when` or a `forbid`, or name it with a `let` at \
                the top of the move.";
            return self.misplaced("continuing", span, help);
        }
        self.only_in_play(span)?;
        let [number, _] = self.sequel_variables();
        Ok(Value::truth(match self.game.sequels.is_empty() {
            true => Expr::FALSE,
            false => Expr::compare(Comparison::NotEqual, number, Expr::Const(0)),
        }))
    }
}
