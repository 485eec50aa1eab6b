//! The clauses that are in force under given choices.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::gather::duplicate;
use super::{Apparatus, Choices, ClauseId, Context, CruxId};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{Basis, Evidence, Expr, Name, Rule, Setting};

/// One rule set, with no crux left in it.
pub struct Rules<'a> {
    pub apparatus: &'a Apparatus,
    pub choices: Choices,
    /// In the order written; a replacement stands where the clause that it replaces stood.
    pub clauses: Vec<ClauseId>,
    /// Values that `set` lines give to params.
    pub settings: FxHashMap<&'a str, &'a Expr>,
}

impl<'a> Rules<'a> {
    /// The lines of this kind that these rules rest on, each once.
    pub fn resting_on(&self, basis: Basis) -> Vec<&'a Evidence> {
        let apparatus = self.apparatus;
        let of_readings = self.choices.readings().flat_map(|reading| apparatus.reading_evidence(reading));
        let of_clauses = self.clauses.iter().flat_map(|clause| apparatus.evidence(*clause));
        let mut found: Vec<_> = of_readings.chain(of_clauses).filter(|it| it.basis == basis).collect();
        found.sort_by_key(|evidence| evidence.span);
        found.dedup_by_key(|evidence| evidence.span);
        found
    }
}

#[derive(Clone, Copy)]
enum Change<'a> {
    Replace(ClauseId),
    Drop,
    Set(&'a Expr),
}

#[derive(Clone, Copy)]
struct Edit<'a> {
    name: &'a Name,
    context: &'a Context,
    change: Change<'a>,
}

impl Edit<'_> {
    /// A variant may overrule its base, and a reading the plain text; equals may not overrule each other.
    fn clashes_with(&self, earlier: &Edit) -> bool {
        let both_drop = matches!((self.change, earlier.change), (Change::Drop, Change::Drop));
        let are_equals = match (self.context.reading, earlier.context.reading) {
            (Some(_), Some(_)) => true,
            (None, None) => self.context.layer == earlier.context.layer,
            _ => false,
        };
        are_equals && !both_drop
    }
}

/// The clauses of one name, and the lines that drop or set it. No other line bears on which of them is in force.
#[derive(Default)]
pub struct Namesakes<'a> {
    pub clauses: Vec<ClauseId>,
    edits: Vec<Edit<'a>>,
}

impl<'a> Namesakes<'a> {
    pub fn cruxes(&self, apparatus: &Apparatus) -> BTreeSet<CruxId> {
        let contexts = self.clauses.iter().map(|id| &apparatus.entry(*id).context);
        let contexts = contexts.chain(self.edits.iter().map(|edit| edit.context));
        contexts.flat_map(Context::conditions).map(|condition| condition.crux).collect()
    }

    /// None if they clash.
    pub fn in_force(&self, apparatus: &'a Apparatus, choices: &Choices) -> Option<Vec<ClauseId>> {
        apparatus.resolve_among(choices, &self.clauses, self.edits.clone()).ok().map(|it| it.clauses)
    }
}

impl Apparatus {
    pub fn namesakes(&self) -> impl Iterator<Item = Namesakes<'_>> {
        let mut all = BTreeMap::<&str, Namesakes>::new();
        self.clause_ids().for_each(|id| all.entry(self.clause_name(id)).or_default().clauses.push(id));
        self.drops_and_settings().for_each(|it| all.entry(&it.name.text).or_default().edits.push(it));
        all.into_values()
    }

    pub fn resolve(&self, choices: &Choices) -> Result<Rules<'_>, Vec<Diagnostic>> {
        let ids: Vec<_> = self.clause_ids().collect();
        self.resolve_among(choices, &ids, self.drops_and_settings().collect())
    }

    fn drops_and_settings(&self) -> impl Iterator<Item = Edit<'_>> {
        let drops = self.drops.iter().map(|(name, context)| Edit { name, context, change: Change::Drop });
        drops.chain(self.settings.iter().map(|(Setting { param, value }, context)| Edit {
            name: param,
            context,
            change: Change::Set(value),
        }))
    }

    fn resolve_among<'a>(
        &'a self,
        choices: &Choices,
        ids: &[ClauseId],
        others: Vec<Edit<'a>>,
    ) -> Result<Rules<'a>, Vec<Diagnostic>> {
        let mut faults = Vec::new();
        let mut clauses = Vec::new();
        let mut positions: FxHashMap<(&str, bool), (usize, &Name)> = FxHashMap::default();
        let mut edits = Vec::new();
        for &id in ids.iter().filter(|id| choices.admit(&self.entry(**id).context)) {
            let entry = self.entry(id);
            let name = &entry.clause.name;
            if entry.replaces {
                edits.push(Edit { name, context: &entry.context, change: Change::Replace(id) });
            } else if let Some((_, earlier)) = positions.get(&(name.text.as_str(), self.is_noun(id))) {
                let help = "Rename one of them, or write `replace` before the one that is to count.";
                faults.push(duplicate("clause", name, earlier, help));
            } else {
                positions.insert((&name.text, self.is_noun(id)), (clauses.len(), name));
                clauses.push(Some(id));
            }
        }
        edits.extend(others.into_iter().filter(|edit| choices.admit(edit.context)));
        edits.sort_by_key(|edit| (edit.context.layer, edit.context.reading.is_some()));

        let mut settings = FxHashMap::default();
        let mut latest: FxHashMap<(&str, bool), Edit> = FxHashMap::default();
        for edit in edits {
            let name = edit.name.text.as_str();
            if let Some(earlier) = latest.insert((name, matches!(edit.change, Change::Set(_))), edit)
                && edit.clashes_with(&earlier)
            {
                faults.push(self.clash(&earlier, &edit));
            }
            let is_noun = matches!(edit.change, Change::Replace(id) if self.is_noun(id));
            let found = positions.get(&(name, is_noun)).or_else(|| positions.get(&(name, !is_noun)));
            let Some(&(position, _)) = found else { continue };
            match edit.change {
                Change::Replace(id) => {
                    clauses[position] = Some(id);
                    settings.remove(name);
                }
                Change::Drop => clauses[position] = None,
                Change::Set(value) => drop(settings.insert(name, value)),
            }
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        let clauses = clauses.into_iter().flatten().collect();
        Ok(Rules { apparatus: self, choices: choices.clone(), clauses, settings })
    }

    /// Nouns for pieces have names of their own, so that `men` can also be the param that counts them.
    fn is_noun(&self, id: ClauseId) -> bool {
        matches!(self.clause(id).rule, Rule::Pieces { .. })
    }

    fn clash(&self, earlier: &Edit, later: &Edit) -> Diagnostic {
        let by = |edit: &Edit| match edit.context.reading {
            Some(reading) => format!("changed by `{}`", self.reading_label(reading)),
            None => "changed here".to_owned(),
        };
        let message = format!("`{}` is changed twice, so it is not clear which counts", later.name.text);
        Diagnostic::error(Code::ConflictingChanges, later.name.span, message)
            .label(by(later))
            .also(earlier.name.span, by(earlier))
            .help("Let one of them add a clause instead, or keep two readings apart with `excludes`.")
    }
}
