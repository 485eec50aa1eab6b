//! `can`, `most`, `afterwards` and `shown`.

use super::compiler::{Compiled, Compiler, Local, Scope, gather};
use super::game::Kind;
use super::ir::{Expr, Extent, List, Question, Slot, Tag};
use super::value::Value;
use crate::diagnostic::Span;
use crate::syntax::{self, Asking, Name};

const OUTSIDE: &str =
    "Only single values reach into `can(...)` and `most(...)` from outside. Write the list out again inside.";

/// A condition that can be compiled only once the forms that it asks about have been.
pub(super) struct Pending<'a> {
    question: usize,
    condition: &'a syntax::Expr,
    scope: Scope<'a>,
    open: Vec<crate::apparatus::ClauseId>,
}

/// A name of the asker's, as the frame of the question sees it.
fn from_inside(local: &Local) -> Local {
    match local {
        Local::Value(Value::One(kind, Expr::Slot(slot))) => {
            Local::Value(Value::One(*kind, Expr::Slot(Slot(slot.0 - Slot::FRAME))))
        }
        Local::WrittenOut(Value::Pieces(it), _) if it.extent != Extent::Everywhere || it.amount.is_some() => {
            Local::OutOfReach(OUTSIDE)
        }
        Local::WrittenOut(Value::Many(_, list), _) if !matches!(list, List::Hand(_)) => {
            Local::OutOfReach(OUTSIDE)
        }
        other => other.clone(),
    }
}

impl<'a> Compiler<'a> {
    /// The bit of the clause that is being compiled.
    fn asker(&mut self, span: Span) -> Compiled<u64> {
        if self.wants_constant() {
            return self.not_yet_known(span);
        }
        let Some(clause) = self.scope.clause else { return Ok(0) };
        let index = self.askers.iter().position(|known| *known == clause).unwrap_or(self.askers.len());
        self.at_most(u64::BITS as usize, index + 1, "clauses that ask questions", span)?;
        if index == self.askers.len() {
            self.askers.push(clause);
        }
        self.asked = 1 << index;
        Ok(self.asked)
    }

    #[inline(never)]
    pub fn question(
        &mut self,
        asking: Asking,
        moves: &[Name],
        condition: Option<&'a syntax::Expr>,
        bound: Option<&'a syntax::Expr>,
        span: Span,
    ) -> Compiled<Value> {
        let asker = self.asker(span)?;
        let forms = if moves.is_empty() {
            let judged = self
                .scope
                .judging
                .as_ref()
                .and_then(|view| view.judged)
                .map(|(_, form)| form)
                .or(self.scope.form);
            self.offers
                .iter()
                .find(|forms| judged.is_none_or(|form| forms.contains(&form)))
                .cloned()
                .unwrap_or_default()
        } else {
            self.forms_named(moves)?
        };
        let bound = bound.map_or(Ok(Expr::Const(i32::MAX)), |bound| self.one(bound, Kind::Number))?;
        self.charge(forms.len() + self.game.questions.len() / 8, span)?;
        let question = self.game.questions.len();
        let forms = forms.into_iter().map(|form| (form, Expr::TRUE)).collect();
        let (player, tries) = (self.scope.viewer, self.scope.tries.filter(|_| asking == Asking::Most));
        self.game.questions.push(Question { player, asker, forms, tries, span: Tag(span) });
        if let Some(condition) = condition {
            let mut scope = self.scope.clone();
            scope.locals.iter_mut().for_each(|(_, local)| *local = from_inside(local));
            self.pending.push(Pending { question, condition, scope, open: self.open.clone() });
        }
        Ok(match asking {
            Asking::Can => Value::truth(Expr::Can(question)),
            Asking::Most => Value::One(Kind::Number, Expr::Most { question, bound: bound.into() }),
        })
    }

    pub fn answer_pending(&mut self) {
        while let Some(Pending { question, condition, scope, open }) = self.pending.pop() {
            self.open = open;
            let asked = std::mem::take(&mut self.game.questions[question].forms);
            let compiled = gather(asked.into_iter().map(|(form, _)| {
                let (own, next_slot) = self.form_scopes[scope.viewer][form].clone();
                let locals = scope.locals.iter().cloned().chain(own.locals).collect();
                self.next_slot = next_slot;
                let inner = Scope { locals, clause: scope.clause, purpose: scope.purpose, ..own };
                Ok((form, self.in_scope(inner, |this| this.condition(condition))?))
            }));
            let mut forms = compiled.unwrap_or_default();
            forms.retain(|(_, condition)| *condition != Expr::FALSE);
            self.game.questions[question].forms = forms;
        }
        self.open.clear();
    }

    #[inline(never)]
    pub fn shown(&mut self, condition: &'a syntax::Expr, tries: &'a syntax::Expr) -> Compiled<Value> {
        let tries = self.constant(tries, Kind::Number)?;
        let outer = self.scope.tries.replace(tries);
        let condition = self.condition(condition);
        self.scope.tries = outer;
        Ok(Value::truth(Expr::Shown(condition?.into())))
    }

    pub fn afterwards(&mut self, value: &'a syntax::Expr, span: Span) -> Compiled<Value> {
        let Some((player, form)) = self.scope.judging.as_ref().and_then(|view| view.judged) else {
            let help = "It looks ahead from a move that is being judged, so it belongs in a `forbid`, a `permit` or a move's `when`.";
            return self.misplaced("afterwards", span, help);
        };
        let asker = self.asker(span)?;
        let (kind, value) = self.any_one(value)?;
        Ok(Value::One(kind, Expr::Afterwards { player, form, asker, value: value.into() }))
    }
}
