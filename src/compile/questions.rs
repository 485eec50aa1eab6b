//! `can`, `most`, `afterwards` and `shown`, and the questions that are made of them.

use super::compiler::{Compiled, Compiler, Local, Scope, gather};
use super::game::Kind;
use super::ir::{Arithmetic, Comparison, Expr, Extent, List, Question, Reduction, Slot, Tag};
use super::value::Value;
use crate::apparatus::ClauseId;
use crate::diagnostic::Span;
use crate::syntax::{self, Asking, Name};

const OUTSIDE: &str =
    "Only single values reach into `can(...)` and `most(...)` from outside. Write the list out again inside.";

/// A condition that can be compiled only once the forms that it asks about have been.
pub(super) struct Pending<'a> {
    question: usize,
    condition: &'a syntax::Expr,
    scope: Scope<'a>,
    open: Vec<ClauseId>,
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
        self.only_in_play(span)?;
        self.scope.clause.map_or(Ok(0), |clause| self.bit_of(Some(clause), span))
    }

    fn bit_of(&mut self, asker: Option<ClauseId>, span: Span) -> Compiled<u64> {
        let index = self.askers.iter().position(|known| *known == asker).unwrap_or(self.askers.len());
        self.at_most(u64::BITS as usize, index + 1, "clauses that ask questions", span)?;
        if index == self.askers.len() {
            self.askers.push(asker);
        }
        self.asked |= 1 << index;
        Ok(1 << index)
    }

    /// What `move` stands for in a question.
    fn forms_on_offer(&self) -> Vec<usize> {
        let judged = self.scope.judged().map(|(_, form)| form).or(self.scope.form);
        let offer = self.offers.iter().find(|forms| judged.is_none_or(|form| forms.contains(&form)));
        offer.cloned().unwrap_or_default()
    }

    /// Returns the number of the question.
    fn pose(&mut self, question: Question) -> Compiled<usize> {
        self.charge(question.forms.len() + self.game.questions.len() / 8, question.span.0)?;
        self.game.questions.push(question);
        Ok(self.game.questions.len() - 1)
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
        let forms = if moves.is_empty() { self.forms_on_offer() } else { self.forms_named(moves)? };
        let bound = bound.map_or(Ok(Expr::Const(i32::MAX)), |bound| self.one(bound, Kind::Number))?;
        let forms = forms.into_iter().map(|form| (form, Expr::TRUE)).collect();
        let (player, tries) = (self.scope.viewer, self.scope.tries.filter(|_| asking == Asking::Most));
        let question = self.pose(Question { player, asker, forms, tries, span: Tag(span) })?;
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

    /// The player and the form of the move that is being judged.
    fn judged(&mut self, name: &str, span: Span) -> Compiled<(usize, usize)> {
        let help = "It looks ahead from a move that is being judged, so it belongs in a `forbid`, a `permit` or a move's `when`.";
        self.scope.judged().map_or_else(|| self.misplaced(name, span, help), Ok)
    }

    pub fn afterwards(&mut self, value: &'a syntax::Expr, span: Span) -> Compiled<Value> {
        let ((player, form), asker) = (self.judged("afterwards", span)?, self.asker(span)?);
        let (kind, value) = self.any_one(value)?;
        Ok(Value::One(kind, Expr::Afterwards { player, form, asker, value: value.into() }))
    }

    /// Whether fewer moves can be made from here with this one than without it.
    pub fn wastes_a_throw(&mut self, span: Span) -> Compiled<Value> {
        let ((player, form), asker) = (self.judged("wastes-a-throw", span)?, self.asker(span)?);
        let forms = self.forms_on_offer().into_iter().map(|form| (form, Expr::TRUE)).collect();
        let question =
            self.pose(Question { player, asker, forms, tries: self.scope.tries, span: Tag(span) })?;
        let held = Expr::reduce(Reduction::Count, List::Hand(player), span);
        let most = Expr::Most { question, bound: held.into() };
        let after = Expr::Afterwards { player, form, asker, value: most.clone().into() };
        let with_it = Expr::arithmetic(Arithmetic::Add, after, Expr::Const(1), span);
        Ok(Value::truth(Expr::compare(Comparison::Less, with_it, most)))
    }

    /// Whether an enemy could land on a square, or on some pieces, if it were his move.
    #[inline(never)]
    pub fn attacked(&mut self, what: &'a syntax::Expr, span: Span) -> Compiled<Value> {
        self.only_in_play(span)?;
        let (slot, destination) = (self.slot(span)?, Expr::Slot(Slot::DESTINATION));
        let (square, hits) = match self.value_or_pieces(what)? {
            Value::Pieces(pieces) => {
                let count =
                    Expr::count(self.whole_piles(pieces, what.span)?, Extent::Square(destination.into()));
                (None, Expr::compare(Comparison::Greater, count, Expr::Const(0)))
            }
            other => (
                Some(self.as_one(other, Kind::Square, what.span)?),
                Expr::compare(Comparison::Equal, destination, Expr::Slot(Slot(slot.0 - Slot::FRAME))),
            ),
        };
        let landing = self.forms_on_offer().into_iter().filter(|form| self.plans[*form].motion().is_some());
        let (forms, viewer): (Vec<_>, _) =
            (landing.map(|form| (form, hits.clone())).collect(), self.scope.viewer);
        let (asker, mut answers) = (self.bit_of(None, span)?, Vec::new());
        for player in 0..self.game.players.len() {
            if !self.game.are_allies(viewer, player) {
                let question = Question { player, asker, forms: forms.clone(), tries: None, span: Tag(span) };
                answers.push(Expr::Can(self.pose(question)?));
            }
        }
        let any = Expr::either(answers);
        Ok(Value::truth(square.into_iter().fold(any, |any, square| Expr::bind(slot, square, any))))
    }
}
