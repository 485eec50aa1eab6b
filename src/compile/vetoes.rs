//! `forbid` and `permit`, written into each form that they apply to.

use super::compiler::{Compiled, Compiler, gather};
use super::ir::{Expr, Veto};
use super::names::{MOVE, Sort};
use crate::apparatus::ClauseId;
use crate::syntax::{Event, Name, Rule, Stage, Target};

const FORBID: Sort = ("`forbid`", |rule| matches!(rule, Rule::Forbid(_)));
const TRIGGER: Sort = ("trigger", |rule| matches!(rule, Rule::Trigger { .. }));

impl<'a> Compiler<'a> {
    pub fn vetoes(&mut self, form: usize) -> Compiled<Vec<Veto>> {
        let has_motion = self.scope.judging.as_ref().is_some_and(|view| view.motion.is_some());
        let mut vetoes = Vec::new();
        for (id, clause) in self.clauses() {
            let Rule::Forbid(targets) = &clause.rule else { continue };
            for target in targets.iter().filter(|target| has_motion || target.stage == Stage::Move) {
                if target.moves.is_empty() || self.is_one_of(form, &target.moves) {
                    vetoes.push(self.veto(id, target));
                }
            }
        }
        let mut vetoes = gather(vetoes)?;
        vetoes.retain(|veto| veto.guard.condition != Expr::FALSE);
        Ok(vetoes)
    }

    fn veto(&mut self, id: ClauseId, target: &'a Target) -> Compiled<Veto> {
        let set_here = |this: &mut Self, has_here| {
            this.scope.judging.iter_mut().for_each(|view| view.has_here = has_here)
        };
        set_here(self, target.stage != Stage::Move);
        let guard = self.guard(id, target.condition.as_ref());
        let name = self.apparatus.clause_name(id);
        let permits = gather(self.clauses().filter_map(|(permit, clause)| match &clause.rule {
            Rule::Permit { despite, condition } if despite.iter().any(|vetoed| vetoed.text == name) => {
                Some(self.guard(permit, condition.as_ref()))
            }
            _ => None,
        }));
        set_here(self, false);
        Ok(Veto { stage: target.stage, guard: guard?, permits: permits? })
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
