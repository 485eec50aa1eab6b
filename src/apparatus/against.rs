//! The `against` lines: which passages a reading or clause goes against, and when.

use std::sync::Arc;

use super::{Apparatus, Choices, ClauseId, Condition, Context, Crux, ReadingId, Rules};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{Grounds, Objection};

/// An `against` line, and where it stands.
#[derive(Clone, Debug)]
pub struct Against {
    pub line: Objection,
    pub context: Context,
    /// If it stands in a clause, it counts only while that clause is in force.
    pub clause: Option<ClauseId>,
    /// The other game for which it was written, if the rule is carried over from that.
    pub said_of: Option<Arc<str>>,
}

impl Against {
    pub(super) fn new(line: Objection, context: &Context, clause: Option<ClauseId>) -> Self {
        Self { line, context: context.clone(), clause, said_of: None }
    }

    /// Outside any reading or clause, it belongs to the readings that its `under` names.
    fn belongs_to(&self, id: ReadingId) -> bool {
        let is_named =
            || self.context.under.iter().any(|it| it.crux == id.crux && it.readings.contains(&id.index));
        self.context.reading.map_or_else(|| self.clause.is_none() && is_named(), |reading| reading == id)
    }

    pub fn is_admitted_by(&self, choices: &Choices) -> bool {
        choices.admit(&self.context)
    }
}

impl<'a> Rules<'a> {
    /// The `against` lines that count under these rules.
    pub fn against(&self) -> impl Iterator<Item = &'a Against> {
        let in_force: rustc_hash::FxHashSet<_> = self.clauses.iter().copied().collect();
        self.apparatus.against.iter().filter(move |it| {
            it.is_admitted_by(&self.choices) && it.clause.is_none_or(|clause| in_force.contains(&clause))
        })
    }
}

impl Apparatus {
    /// Those of a reading and of its clauses.
    pub fn against_reading(&self, id: ReadingId) -> impl Iterator<Item = &Against> {
        self.against.iter().filter(move |it| it.belongs_to(id))
    }

    /// A clause's own, and those of its reading if it has no other grounds than the reading's.
    pub fn against_clause(&self, id: ClauseId) -> impl Iterator<Item = &Against> {
        let entry = self.entry(id);
        let reading = entry.context.reading.filter(|_| entry.clause.grounds.evidence.is_empty());
        self.against.iter().filter(move |it| match it.clause {
            Some(clause) => clause == id,
            None => reading.is_some() && it.context.reading == reading,
        })
    }

    /// Those written among these grounds.
    pub fn against_in<'a>(&'a self, grounds: &'a Grounds) -> impl Iterator<Item = &'a Against> {
        self.against.iter().filter(|it| grounds.against.iter().any(|line| line.span == it.line.span))
    }

    /// Adds the lines of files, readings and clauses to those that stood alone in an `under`, and leaves out those
    /// of readings that a variant has ruled out.
    pub(super) fn gather_against(&mut self) {
        let mut found = std::mem::take(&mut self.against);
        let mut add = |grounds: &Grounds, context: &Context, clause| {
            found.extend(grounds.against.iter().map(|line| Against::new(line.clone(), context, clause)));
        };
        self.documents.iter().for_each(|document| add(&document.grounds, &Context::default(), None));
        for id in self.cruxes.iter().flat_map(Crux::reading_ids) {
            add(&self.reading(id).grounds, &Context { reading: Some(id), ..Context::default() }, None);
        }
        for id in self.clause_ids() {
            add(&self.clause(id).grounds, &self.entry(id).context, Some(id));
        }
        found.sort_by_key(|it| it.line.span);
        let can_be_chosen = |it: Condition| self.crux(it.crux).allows(&it.readings);
        found.retain(|it| it.context.conditions().all(can_be_chosen));
        self.against = found;
    }

    /// Lines that stand where no rule is laid down, and so would never be counted.
    pub(super) fn misplaced_against(&self) -> impl Iterator<Item = Diagnostic> {
        let grounds = self.cruxes.iter().map(|crux| &crux.grounds).chain(self.grounds_of_remarks());
        grounds.flat_map(|grounds| &grounds.against).map(|line| {
            Diagnostic::error(Code::MisplacedLine, line.span, "nothing here can go against a passage")
                .help("Put `against` in each reading or clause that goes against it.")
        })
    }
}
