//! `forbid`, `permit` and `advice`, written into each form that they apply to.

use super::compiler::{Compiled, Compiler, gather};
use super::ir::{Expr, Guard, Tag, Veto};
use super::names::{MOVE, Sort};
use crate::apparatus::ClauseId;
use crate::syntax::{Advice, Event, Name, Rule, Stage, Target};

const FORBID: Sort = ("`forbid`", |rule| matches!(rule, Rule::Forbid(_)));
const TRIGGER: Sort = ("trigger", |rule| matches!(rule, Rule::Trigger { .. }));

impl<'a> Compiler<'a> {
    pub fn vetoes(&mut self, form: usize) -> Compiled<Vec<Veto>> {
        let mut vetoes = Vec::new();
        for (id, clause) in self.clauses() {
            let Rule::Forbid(targets) = &clause.rule else { continue };
            for target in self.aimed_at(form, targets) {
                vetoes.push(self.at_stage(target.stage, |this| this.veto(id, target)));
            }
        }
        let mut vetoes = gather(vetoes)?;
        vetoes.retain(|veto| veto.guard.condition != Expr::FALSE);
        Ok(vetoes)
    }

    /// Those that bear on the form being judged.
    fn aimed_at(&self, form: usize, targets: &'a [Target]) -> Vec<&'a Target> {
        let has_motion = self.scope.motion().is_some();
        let possible = targets.iter().filter(|target| has_motion || target.stage == Stage::Move);
        possible.filter(|target| self.is_aimed_at(target, form)).collect()
    }

    fn at_stage<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scope.judging.iter_mut().for_each(|view| view.has_here = stage != Stage::Move);
        let result = work(self);
        self.scope.judging.iter_mut().for_each(|view| view.has_here = false);
        result
    }

    fn veto(&mut self, id: ClauseId, target: &'a Target) -> Compiled<Veto> {
        let guard = self.guard(id, target.condition.as_ref());
        let name = self.apparatus.clause_name(id);
        let permits = gather(self.clauses().filter_map(|(permit, clause)| match &clause.rule {
            Rule::Permit { despite, condition } if despite.iter().any(|vetoed| vetoed.text == name) => {
                Some(self.guard(permit, condition.as_ref()))
            }
            _ => None,
        }));
        Ok(Veto { stage: target.stage, guard: guard?, permits: permits? })
    }

    /// It comes after the rules, so that they compile as they do without it.
    pub fn advise(&mut self, advice: &'a Advice) {
        for target in &advice.targets {
            self.check_names(&target.moves, MOVE).unwrap_or_default();
        }
        if self.has_failed {
            return;
        }
        for (player, form) in itertools::iproduct!(0..self.game.players.len(), 0..self.plans.len()) {
            let (scope, next_slot) = self.form_scopes[player][form].clone();
            self.next_slot = next_slot;
            let vetoes = self.in_scope(scope, |this| {
                gather(this.aimed_at(form, &advice.targets).into_iter().map(|target| {
                    let condition =
                        this.at_stage(target.stage, |this| this.condition(target.condition.as_ref()))?;
                    let guard = Guard { clause: Tag::default(), condition };
                    Ok(Veto { stage: target.stage, guard, permits: Vec::new() })
                }))
            });
            self.game.sides[player].forms[form].advice = vetoes.unwrap_or_default();
        }
    }

    /// A clause that names a misspelt move or veto would otherwise just never apply.
    pub fn check_references(&mut self) {
        for (_, clause) in self.clauses() {
            let mut check = |names: &[Name], sort| self.check_names(names, sort).unwrap_or_default();
            match &clause.rule {
                Rule::Forbid(targets) | Rule::Skip(targets) => {
                    targets.iter().for_each(|it| check(&it.moves, MOVE))
                }
                Rule::Permit { despite, .. } => check(despite, FORBID),
                Rule::Trigger { event, placing, .. } => {
                    if let Event::After(name) = event {
                        check(name.as_slice(), MOVE);
                    }
                    placing.iter().for_each(|placing| check(std::slice::from_ref(&placing.anchor), TRIGGER));
                }
                _ => {}
            }
        }
    }
}
