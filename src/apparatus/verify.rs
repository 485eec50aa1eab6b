//! Faults that show without choosing any reading.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::gather::{RENAME, duplicate};
use super::{Apparatus, ChoiceError, ReadingId};
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::syntax::{Name, Rule, Setting};

impl Apparatus {
    pub(super) fn verify(&mut self) {
        for set in self.claims.iter().flat_map(|claim| claim.circular_for.clone()).collect_vec() {
            self.condition(&set);
        }
        let mut faults: Vec<_> = self.misplaced_against().collect();
        self.verify_citations(&mut faults);
        self.verify_edits(&mut faults);
        self.verify_circles(&mut faults);
        distinct("measure", self.measures.iter().map(|measure| &measure.name), &mut faults);
        distinct("piece of advice", self.advice.iter().map(|advice| &advice.name), &mut faults);
        distinct("claim", self.claims.iter().map(|claim| &claim.name), &mut faults);
        distinct("snapshot", self.snapshots.iter().map(|snapshot| &snapshot.title), &mut faults);
        let chosen: Vec<ReadingId> = self.chosen_in_files().collect();
        if let Err(conflict) = self.settle(&chosen) {
            faults.push(conflict.diagnostic(self));
        }
        self.diagnostics.extend(faults);
    }

    fn verify_citations(&self, faults: &mut Vec<Diagnostic>) {
        for citation in self.citations() {
            let name = &citation.source;
            match self.corpus(&name.text) {
                Some(corpus) => corpus.check_citation(citation, faults),
                None if self.is_damaged(&name.text) => {}
                None => {
                    let advice =
                        format!("Name its corpus file first: `source {} from \"FILE.toml\"`.", name.text);
                    faults.push(self.unknown_source(name, Some(advice)));
                }
            }
        }
        let unreasoned = self.against.iter().filter(|it| it.line.reason.is_none());
        let lone: FxHashSet<_> =
            unreasoned.filter_map(|it| Some(it.line.citation.quotation.as_ref()?.span)).collect();
        for fault in faults.iter_mut().filter(|it| it.code == Code::Misquotation && lone.contains(&it.span()))
        {
            *fault = fault
                .clone()
                .help("If this is your reason, the source's words must come before it, or else `\"\"`.");
        }
    }

    /// The advice is given if no source has a name like this one.
    pub(super) fn unknown_source(&self, name: &Name, advice: Option<String>) -> Diagnostic {
        let help = did_you_mean(&name.text, self.corpora.iter().map(|source| source.name.text.as_str()));
        let message = format!("there is no source called `{}`", name.text);
        Diagnostic::error(Code::UnknownSource, name.span, message).maybe_help(help.or(advice))
    }

    /// A variant may have dropped the claim that a reading of its base names.
    fn verify_circles(&self, faults: &mut Vec<Diagnostic>) {
        let known: Vec<_> = self.claims.iter().map(|claim| claim.name.text.as_str()).collect();
        let named = self.readings().flat_map(|reading| &reading.circular_for);
        for Name { text, span } in named.filter(|name| name.span.file == self.root) {
            if !self.is_damaged(text) && !known.contains(&text.as_str()) {
                let error =
                    ChoiceError::unknown(Code::UnknownName, "there is no claim", text, &known, "claims");
                faults.push(error.at(*span));
            }
        }
    }

    /// What is replaced, dropped or set must exist under some reading.
    fn verify_edits(&self, faults: &mut Vec<Diagnostic>) {
        let originals = || self.entries.iter().filter(|entry| !entry.replaces).map(|entry| &entry.clause);
        let replaced =
            self.entries.iter().filter(|entry| entry.replaces).map(|entry| (&entry.clause.name, "replace"));
        for (name, verb) in replaced.chain(self.drops.iter().map(|(name, _)| (name, "drop"))) {
            if !self.is_damaged(&name.text) && !originals().any(|clause| clause.name.text == name.text) {
                let message = format!("there is no clause called `{}` to {verb}", name.text);
                let help = match self.find_any_crux(&name.text) {
                    Ok(_) if verb == "drop" => {
                        Some(format!("To remove the crux, write `drop crux {}`.", name.text))
                    }
                    _ => did_you_mean(&name.text, originals().map(|clause| clause.name.text.as_str())),
                };
                let help = help.unwrap_or_else(|| "`ludus show` lists the clauses of a file.".to_owned());
                faults.push(Diagnostic::error(Code::UnknownClause, name.span, message).help(help));
            }
        }
        for (Setting { param, .. }, _) in &self.settings {
            let unknown = self.find_param(&param.text).err().filter(|_| !self.is_damaged(&param.text));
            faults.extend(unknown.map(|error| error.at(param.span)));
        }
    }

    /// The names of the params of all readings.
    pub fn param_names(&self) -> Vec<&str> {
        let params = self.entries.iter().filter(|entry| matches!(entry.clause.rule, Rule::Param { .. }));
        params.map(|entry| entry.clause.name.text.as_str()).unique().collect()
    }
}

fn distinct<'a>(what: &str, names: impl Iterator<Item = &'a Name>, faults: &mut Vec<Diagnostic>) {
    let mut seen = rustc_hash::FxHashMap::default();
    for name in names {
        if let Some(earlier) = seen.insert(&name.text, name) {
            faults.push(duplicate(what, name, earlier, RENAME));
        }
    }
}
