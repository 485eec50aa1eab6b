//! The steps of a turn, and the endings of the game.

use super::compiler::{Compiled, Compiler, Purpose, Reported, gather};
use super::game::Kind;
use super::ir::{Action, Comparison, Ending, Expr, Guard, Indices, Side, Step, Tag};
use super::names::STEP;
use crate::apparatus::ClauseId;
use crate::diagnostic::Code;
use crate::syntax::{self, Block, Name, Placing, Rule, Statement, StatementKind, with_inner};

const MAX_STEPS: usize = 200;

/// The one step of a game that declares none.
const PLAIN_STEP: &str = "move";

/// A step in its place in the turn: None for the plain step. An offer has the forms that it makes.
pub(super) type Placed = (Option<ClauseId>, Vec<usize>);

impl<'a> Compiler<'a> {
    fn placing(&self, step: ClauseId) -> Option<&'a Placing> {
        if let Rule::Step { placing, .. } = &self.clause(step).rule { placing.as_ref() } else { None }
    }

    fn step_name(&self, step: Option<ClauseId>) -> &'a str {
        step.map_or(PLAIN_STEP, |id| self.apparatus.clause_name(id))
    }

    pub fn order_steps(&mut self) -> Vec<Placed> {
        let mut waiting: Vec<ClauseId> =
            self.clauses().filter(|(_, it)| matches!(it.rule, Rule::Step { .. })).map(|(id, _)| id).collect();
        if self.at_most(MAX_STEPS, waiting.len(), "steps", self.game.title_span).is_err() {
            return Vec::new();
        }
        let mut listed: Vec<Option<ClauseId>> = match self.find("turn") {
            Some((_, Rule::Turn(names))) => {
                let found = names.iter().take(MAX_STEPS).map(|name| self.optional_clause(name, STEP));
                found.flatten().filter(Option::is_some).collect()
            }
            _ => waiting.iter().filter(|id| self.placing(**id).is_none()).copied().map(Some).collect(),
        };
        if listed.is_empty() {
            listed.push(None);
        }
        waiting.retain(|id| !listed.contains(&Some(*id)));
        waiting.sort_by_key(|id| self.apparatus.clause_name(*id));
        let mut order = Vec::new();
        listed.into_iter().for_each(|step| self.place(step, &mut waiting, &mut order));
        waiting.into_iter().for_each(|step| self.report_stray(step));
        self.game.steps = Tag(order.iter().map(|step| self.step_name(*step).to_owned()).collect());
        self.with_offers(order)
    }

    /// Adds a step to the order, between those that say they go before and after it.
    fn place(&self, step: Option<ClauseId>, waiting: &mut Vec<ClauseId>, order: &mut Vec<Option<ClauseId>>) {
        let is_anchored =
            |id: &mut ClauseId| self.placing(*id).is_some_and(|it| it.anchor.text == self.step_name(step));
        let anchored: Vec<_> = waiting.extract_if(.., is_anchored).collect();
        let (before, after): (Vec<_>, _) =
            anchored.into_iter().partition(|id| self.placing(*id).is_some_and(|it| it.before));
        before.into_iter().for_each(|id| self.place(Some(id), waiting, order));
        order.push(step);
        after.into_iter().for_each(|id| self.place(Some(id), waiting, order));
    }

    fn report_stray(&mut self, step: ClauseId) {
        if self.placing(step).is_none_or(|placing| self.required_clause(&placing.anchor, STEP).is_ok()) {
            let name = &self.clause(step).name;
            let message = format!("the step `{}` has no place in the turn", name.text);
            let help = "List it in the `turn` line, or put it `before` or `after` a step that is there.";
            self.fault::<()>(Code::BadOrder, name.span, message, help).ok();
        }
    }

    fn with_offers(&mut self, order: Vec<Option<ClauseId>>) -> Vec<Placed> {
        let names = |this: &Self, step: Option<ClauseId>| match step.map(|id| &this.clause(id).rule) {
            Some(Rule::Step { action: syntax::Action::Offer { moves, .. }, .. }) => Some(moves.as_slice()),
            None => Some(&[][..]),
            _ => None,
        };
        let with_named =
            |step| (step, self.forms_named(names(self, step).unwrap_or(&[])).unwrap_or_default());
        let mut placed: Vec<Placed> = order.into_iter().map(with_named).collect();
        let is_named = |form: &usize| placed.iter().any(|(_, forms)| forms.contains(form));
        let rest: Vec<usize> = (0..self.plans.len()).filter(|form| !is_named(form)).collect();
        for (_, forms) in placed.iter_mut().filter(|(step, _)| matches!(names(self, *step), Some([]))) {
            forms.clone_from(&rest);
        }
        // The moves that no step names come first, as what `can(move)` means outside any move.
        self.offers = [rest]
            .into_iter()
            .chain(placed.iter().map(|(_, forms)| forms.clone()))
            .chain(self.game.sequels.iter().cloned())
            .filter(|it| !it.is_empty())
            .collect();
        placed
    }

    pub fn step_index(&mut self, name: &Name) -> Compiled<usize> {
        if let Some(index) = self.game.steps.0.iter().position(|step| *step == name.text) {
            return Ok(index);
        }
        self.required_clause(name, STEP)?;
        Err(self.give_up())
    }

    pub fn steps(&mut self, viewer: usize, placed: &[Placed]) -> Vec<Step> {
        let steps = placed
            .iter()
            .map(|(id, forms)| self.unit(viewer, Purpose::Rule, |this| this.step(*id, forms.clone())));
        gather(steps).unwrap_or_default()
    }

    fn step(&mut self, id: Option<ClauseId>, forms: Vec<usize>) -> Compiled<Step> {
        let Some((id, syntax::Clause { name, rule: Rule::Step { condition, action, .. }, .. })) =
            id.map(|id| (id, self.clause(id)))
        else {
            let guard = Guard { clause: Tag::default(), condition: Expr::TRUE };
            let action =
                Action::Offer { forms: Indices(forms), chooser: None, repeatedly: false, otherwise: None };
            return Ok(Step { guard, action, span: Tag(self.game.title_span) });
        };
        let mut guard = self.guard(id, condition.as_ref());
        let action = match action {
            syntax::Action::Throw(table) => {
                let table =
                    self.required_clause(table, ("throw table", |rule| matches!(rule, Rule::Throw(_))))?;
                Action::Throw(
                    self.game.throws.iter().position(|known| known.clause == table).ok_or(Reported)?,
                )
            }
            syntax::Action::Offer { chooser, repeatedly, otherwise, .. } => {
                let chooser =
                    chooser.as_ref().map(|chooser| self.chooser(chooser, guard.as_mut().ok())).transpose()?;
                let otherwise =
                    otherwise.as_ref().map(|effects| self.clause_effects(id, effects)).transpose()?;
                Action::Offer { forms: Indices(forms), chooser, repeatedly: *repeatedly, otherwise }
            }
            syntax::Action::Effects(effects) => Action::Effects(self.clause_effects(id, effects)?),
        };
        Ok(Step { guard: guard?, action, span: Tag(name.span) })
    }

    /// The step's condition is the concern of the player whose turn it is, and is not judged again for the chooser.
    fn chooser(&mut self, chooser: &'a syntax::Expr, guard: Option<&mut Guard>) -> Compiled<Expr> {
        let (player, values) = (self.one(chooser, Kind::Player)?, &mut self.game.initial_values);
        let host = *self.game.host_cell.get_or_insert_with(|| {
            values.push(0);
            values.len() - 1
        });
        if let Some(guard) = guard {
            let is_lent = Expr::compare(Comparison::NotEqual, Expr::Variable(host), Expr::Const(0));
            guard.condition = Expr::either([is_lent, guard.condition.clone()]);
        }
        Ok(Expr::Somebody(player.into(), Tag(chooser.span)))
    }

    pub fn endings(&mut self, viewer: usize, side: &mut Side) {
        for (id, clause) in self.clauses() {
            match &clause.rule {
                Rule::End(body) => {
                    side.endings.extend(self.unit(viewer, Purpose::Ending, |this| this.ending(id, body)))
                }
                Rule::Score(_) => {
                    side.score = self.unit(viewer, Purpose::Rule, |this| this.score(clause.name.span)).ok()
                }
                _ => {}
            }
        }
    }

    fn ending(&mut self, id: ClauseId, body: &'a Block) -> Compiled<Ending> {
        let condition_of =
            |line: &'a Statement| if let StatementKind::When(it) = &line.kind { Some(it) } else { None };
        let conditions: Vec<_> = body.iter().map_while(condition_of).collect();
        let (rest, name) = (&body[conditions.len()..], self.clause(id).name.span);
        let mut refuse = |span, message, help| self.fault(Code::BadEnding, span, message, help);
        if let Some(late) = rest.iter().find(|line| condition_of(line).is_some()) {
            return refuse(late.span, "an ending's `when` lines come first", "Move it up, or use `if`.");
        }
        if conditions.is_empty() {
            return refuse(name, "this ending does not say when it holds", "Begin it with a `when` line.");
        }
        let guards =
            gather(conditions.into_iter().map(|condition| Ok(self.guard(id, Some(condition))?.condition)));
        let effects = self.as_clause(id, |this| this.block(rest)).0?;
        if !with_inner(rest).any(|line| matches!(line.kind, StatementKind::Outcome(_))) {
            let help = "Add `winner PLAYER`, `winner by score`, `draw` or `no winner`.";
            return self.fault(Code::BadEnding, name, "this ending does not say who wins", help);
        }
        Ok(Ending { guard: Guard { clause: Tag(id), condition: Expr::all(guards?) }, effects })
    }
}
