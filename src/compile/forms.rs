//! Writing out each move once for every combination of its options.

use itertools::Itertools;

use super::compiler::{Compiled, Compiler, Purpose};
use super::names::MOVE;
use crate::apparatus::ClauseId;
use crate::diagnostic::{Code, did_you_mean};
use crate::syntax::{Binary, ExprKind, Motion, Name, Rule, Statement, StatementKind, Target, Text};

const MAX_FORMS: usize = 1_000;

/// A move with one option picked for each `use`, not yet compiled.
#[derive(Clone)]
pub(super) struct Plan<'a> {
    /// The move, then its options.
    pub clauses: Vec<ClauseId>,
    /// Each with the clause that it was written in.
    pub lines: Vec<(ClauseId, &'a Statement)>,
    pub written: Option<&'a Text>,
    /// If its motion names pieces of several piles: which of them this form lifts.
    pub nth_pile: Option<usize>,
}

impl<'a> Plan<'a> {
    pub fn motion(&self) -> Option<&'a Motion> {
        self.lines
            .iter()
            .find_map(|(_, line)| if let StatementKind::Motion(it) = &line.kind { Some(it) } else { None })
    }
}

fn sets_used(rule: &Rule) -> impl Iterator<Item = &Name> {
    let body =
        if let Rule::Move { body, .. } | Rule::Option { body, .. } = rule { body.as_slice() } else { &[] };
    body.iter().filter_map(|line| if let StatementKind::Use(set) = &line.kind { Some(set) } else { None })
}

fn set_of(rule: &Rule) -> Option<&Name> {
    if let Rule::Option { set, .. } = rule { Some(set) } else { None }
}

impl<'a> Compiler<'a> {
    pub fn plan_forms(&mut self) {
        for (id, clause) in self.clauses().filter(|(_, clause)| matches!(clause.rule, Rule::Move { .. })) {
            let empty = Plan { clauses: Vec::new(), lines: Vec::new(), written: None, nth_pile: None };
            let Ok(plans) = self.extend(vec![empty], id) else { continue };
            let plans = plans.into_iter().flat_map(|plan| self.for_each_pile(plan)).collect_vec();
            let total = self.plans.len() + plans.len();
            if self.at_most(MAX_FORMS, total, "combinations of options", clause.name.span).is_ok() {
                self.plans.extend(plans);
            }
        }
        self.check_sets();
    }

    fn for_each_pile(&mut self, plan: Plan<'a>) -> Vec<Plan<'a>> {
        match plan.motion().and_then(|motion| self.count_piles(motion)) {
            Some(piles @ 2..) => (0..piles).map(|nth| Plan { nth_pile: Some(nth), ..plan.clone() }).collect(),
            _ => vec![plan],
        }
    }

    /// None unless a plain phrase names them. Any fault in it is found when the form is compiled.
    fn count_piles(&mut self, motion: &'a Motion) -> Option<usize> {
        let pieces = match &motion.pieces.kind {
            ExprKind::Binary(Binary::Of, _, pieces) => pieces,
            _ => &motion.pieces,
        };
        let words = match &pieces.kind {
            ExprKind::Phrase(words) => words.as_slice(),
            ExprKind::Name(word) if self.names_pieces(&word.text) => std::slice::from_ref(word),
            _ => return None,
        };
        let (faults, has_failed) = (self.faults.len(), self.has_failed);
        let phrases = self.unit(0, Purpose::Rule, |this| this.in_every_view(|this| this.phrase(words)));
        self.faults.truncate(faults);
        self.has_failed = has_failed;
        phrases.ok()?.iter().map(|it| it.piles.ids.len()).all_equal_value().ok()
    }

    /// Adds the lines of a move or option to each plan.
    fn extend(&mut self, mut plans: Vec<Plan<'a>>, id: ClauseId) -> Compiled<Vec<Plan<'a>>> {
        let (Rule::Move { written, body } | Rule::Option { written, body, .. }) = &self.clause(id).rule
        else {
            return Ok(plans);
        };
        for plan in &mut plans {
            plan.clauses.push(id);
            plan.written = written.as_ref().or(plan.written);
        }
        for line in body {
            let StatementKind::Use(set) = &line.kind else {
                plans.iter_mut().for_each(|plan| plan.lines.push((id, line)));
                self.charge(plans.len(), line.span)?;
                continue;
            };
            let mut extended = Vec::new();
            for plan in &plans {
                for (option, _) in
                    self.clauses().filter(|(_, it)| set_of(&it.rule).is_some_and(|it| it.text == set.text))
                {
                    self.charge(plan.lines.len(), set.span)?;
                    let with_option = |this: &mut Self| {
                        this.defining(option, set.span, |this| this.extend(vec![plan.clone()], option))
                    };
                    extended.extend(self.nested(set.span, with_option)?);
                    self.at_most(MAX_FORMS, extended.len(), "combinations of options", set.span)?;
                }
            }
            plans = extended;
        }
        Ok(plans)
    }

    /// Every set must have options and a user under some reading, or its name is misspelt.
    fn check_sets(&mut self) {
        let apparatus = self.apparatus;
        let rules = || apparatus.clause_ids().map(|id| &apparatus.clause(id).rule);
        let used: Vec<&str> = rules().flat_map(sets_used).map(|set| set.text.as_str()).collect();
        let offered: Vec<&str> = rules().filter_map(set_of).map(|set| set.text.as_str()).collect();
        for (_, clause) in self.clauses() {
            let uses = sets_used(&clause.rule)
                .map(|set| (set, &offered, "there is no option of", "Add one: `option NAME of"));
            let own =
                set_of(&clause.rule).map(|set| (set, &used, "no move uses the set", "Add to a move: `use"));
            for (Name { text, span }, known, message, help) in uses.chain(own) {
                if !known.contains(&text.as_str()) && !apparatus.is_damaged(text) {
                    let help = did_you_mean(text, known.iter().copied())
                        .unwrap_or_else(|| format!("{help} {text}`."));
                    self.fault::<()>(Code::UnknownName, *span, format!("{message} `{text}`"), help).ok();
                }
            }
        }
    }

    /// Whether a form is, or uses, one of the moves and options named.
    fn is_one_of(&self, form: usize, names: &[Name]) -> bool {
        let is_named = |id: &ClauseId| names.iter().any(|name| name.text == self.apparatus.clause_name(*id));
        self.plans[form].clauses.iter().any(is_named)
    }

    pub fn is_aimed_at(&self, target: &Target, form: usize) -> bool {
        target.moves.is_empty() || self.is_one_of(form, &target.moves)
    }

    /// The forms of the moves and options named, after checking the names.
    pub fn forms_named(&mut self, names: &[Name]) -> Compiled<Vec<usize>> {
        self.check_names(names, MOVE)?;
        Ok((0..self.plans.len()).filter(|form| self.is_one_of(*form, names)).collect())
    }
}
