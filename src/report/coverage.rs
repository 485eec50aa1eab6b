//! Passages that no clause in force cites, and clauses that cite nothing.

use std::collections::BTreeSet;
use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use crate::apparatus::grounds::AgainstNote;
use crate::apparatus::{Apparatus, ClauseId};
use crate::corpus::{Corpus, Kind};
use crate::diagnostic::{Diagnostic, Location};
use crate::input::Files;
use crate::report::Report;
use crate::report::document::{Document, Medium};
use crate::report::provenance::versioned;
use crate::syntax::{Basis, Citation, Evidence};
use crate::wording::abridged;

/// How many of the things that cite a passage are named in text.
const CITERS_SHOWN: usize = 4;

#[derive(Default, Serialize)]
pub struct Coverage {
    sections: Vec<SectionCoverage>,
    clauses_without_passage: Vec<BareClause>,
}

#[derive(Serialize)]
struct SectionCoverage {
    source: String,
    section: Option<String>,
    /// The files only borrow from it, and so need not account for all of it.
    only_consulted: bool,
    passages: Vec<PassageCoverage>,
    #[serde(skip)]
    key: (PathBuf, Option<String>),
}

#[derive(Serialize)]
struct PassageCoverage {
    id: String,
    page: String,
    kind: Kind,
    status: Status,
    /// The clauses in force that cite it. Only they cover it.
    clauses: Vec<String>,
    /// All that cites it: cruxes, readings and their clauses, claims and examples too.
    cited_by: Vec<String>,
    set_aside: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Uncovered,
    SetAside,
    Cited,
}

#[derive(Serialize)]
struct BareClause {
    name: String,
    location: Location,
    basis: Option<Basis>,
    reason: Option<String>,
}

impl Coverage {
    /// Adds a game under the readings that its file chooses.
    pub fn add(&mut self, apparatus: &Apparatus, files: &dyn Files) -> Result<(), Vec<Diagnostic>> {
        let choices = apparatus.settle(&[]).map_err(|conflict| vec![conflict.diagnostic(apparatus)])?;
        let in_force = apparatus.resolve(&choices)?.clauses;
        let clauses =
            in_force.iter().map(|id| (apparatus.clause_name(*id).to_owned(), apparatus.evidence(*id), true));
        let others =
            other_citers(apparatus, &in_force).into_iter().map(|(name, evidence)| (name, evidence, false));
        for (citer, evidence, covers) in clauses.chain(others) {
            for Evidence { basis, citation, .. } in evidence {
                let is_supplied = *basis >= Basis::Supplied;
                let Some(passage) =
                    citation.as_ref().and_then(|it| self.entry(apparatus, files, it, is_supplied))
                else {
                    continue;
                };
                push_new(&mut passage.cited_by, &citer);
                if covers {
                    passage.status = Status::Cited;
                    push_new(&mut passage.clauses, &citer);
                }
            }
        }
        for against in &apparatus.against {
            if let Some(passage) = self.entry(apparatus, files, &against.line.citation, true) {
                let offender = AgainstNote::of(apparatus, against).offender();
                push_new(&mut passage.cited_by, &format!("{offender} (against it)"));
            }
        }
        for (citation, reason) in &apparatus.set_aside {
            if let Some(passage) = self.entry(apparatus, files, citation, false) {
                passage.status = passage.status.max(Status::SetAside);
                push_new(&mut passage.set_aside, &reason.text);
            }
        }
        self.add_bare_clauses(apparatus);
        Ok(())
    }

    fn add_bare_clauses(&mut self, apparatus: &Apparatus) {
        for id in apparatus.clause_ids() {
            let evidence = apparatus.evidence(id);
            let location = apparatus.sources.locate(apparatus.clause(id).span);
            if evidence.iter().all(|evidence| evidence.citation.is_none())
                && self.clauses_without_passage.iter().all(|known| known.location != location)
            {
                let weakest = evidence.iter().max_by_key(|evidence| evidence.basis);
                self.clauses_without_passage.push(BareClause {
                    name: apparatus.clause_name(id).to_owned(),
                    location,
                    basis: weakest.map(|evidence| evidence.basis),
                    reason: weakest.and_then(|evidence| Some(evidence.reason.as_ref()?.text.clone())),
                });
            }
        }
    }

    /// The line for a cited passage. Its whole section enters the report with it.
    fn entry(
        &mut self,
        apparatus: &Apparatus,
        files: &dyn Files,
        citation: &Citation,
        is_supplied: bool,
    ) -> Option<&mut PassageCoverage> {
        let (corpus, passage) = apparatus.passage(citation)?;
        let key = (files.identity(corpus.path()), passage.section.clone());
        let index = self.sections.iter().position(|section| section.key == key).unwrap_or_else(|| {
            self.sections.push(SectionCoverage::untouched(corpus, key));
            self.sections.len() - 1
        });
        let section = &mut self.sections[index];
        section.only_consulted &= is_supplied || apparatus.is_borrowed(citation);
        section.passages.iter_mut().find(|entry| entry.id == passage.id)
    }

    pub fn has_gaps(&self) -> bool {
        self.sections.iter().any(|section| !section.only_consulted && section.count(Status::Uncovered) > 0)
    }
}

fn push_new(list: &mut Vec<String>, item: &str) {
    if !list.iter().any(|known| known == item) {
        list.push(item.to_owned());
    }
}

/// Everything else that can cite a passage, by name.
fn other_citers<'a>(apparatus: &'a Apparatus, in_force: &[ClauseId]) -> Vec<(String, &'a [Evidence])> {
    let mut citers: Vec<(String, &[Evidence])> = Vec::new();
    for crux in apparatus.cruxes() {
        citers.push((format!("crux {}", crux.name.text), &crux.grounds.evidence));
        for id in crux.reading_ids() {
            citers.push((apparatus.reading_label(id), &apparatus.reading(id).grounds.evidence));
        }
    }
    let in_force: BTreeSet<_> = in_force.iter().collect();
    for id in apparatus.clause_ids().filter(|id| !in_force.contains(id)) {
        let clause = apparatus.clause(id);
        citers.push((format!("{} (not in force)", clause.name.text), &clause.grounds.evidence));
    }
    for advice in &apparatus.advice {
        citers.push((format!("advice {}", advice.name.text), &advice.grounds.evidence));
    }
    for claim in &apparatus.claims {
        citers.push((format!("claim {}", claim.name.text), &claim.grounds.evidence));
    }
    for example in &apparatus.examples {
        citers.push((format!("example \"{}\"", example.script.title.text), &example.script.grounds.evidence));
    }
    citers
}

impl SectionCoverage {
    fn untouched(corpus: &Corpus, key: (PathBuf, Option<String>)) -> Self {
        let section = corpus.sections().iter().find(|section| Some(&section.id) == key.1.as_ref());
        let passages = corpus.passages().iter().filter(|passage| passage.section == key.1);
        let passages = passages.map(|passage| PassageCoverage {
            id: passage.id.clone(),
            page: passage.page.clone(),
            kind: passage.kind,
            status: Status::Uncovered,
            clauses: Vec::new(),
            cited_by: Vec::new(),
            set_aside: Vec::new(),
        });
        Self {
            source: corpus.short_name().to_owned(),
            section: section.map(|section| section.title.clone()),
            only_consulted: true,
            passages: passages.collect(),
            key,
        }
    }

    fn rules(&self) -> impl Iterator<Item = &PassageCoverage> {
        self.passages.iter().filter(|passage| passage.kind == Kind::Rule)
    }

    fn count(&self, status: Status) -> usize {
        self.rules().filter(|passage| passage.status == status).count()
    }
}

impl Report for Coverage {
    fn compose(&self, document: &mut Document, _: Medium) {
        if self.sections.is_empty() {
            document.line("No passage is cited.").gap();
        }
        for section in &self.sections {
            section.add_to(document).gap();
        }
        document.line(match self.clauses_without_passage.is_empty() {
            true => "Every clause rests on a passage.",
            false => "Clauses that rest on no passage",
        });
        // Many clauses of a file inherit one reason, which is then given once.
        let by_file = self.clauses_without_passage.iter().sorted_by_key(|it| &it.location.file).collect_vec();
        let alike = |a: &&BareClause, b: &&BareClause| {
            (&a.location.file, a.basis, &a.reason) == (&b.location.file, b.basis, &b.reason)
        };
        for group in by_file.chunk_by(alike) {
            let names = group.iter().map(|clause| &clause.name).join(", ");
            document.line(&format!("  {}  {names}", group[0].location));
            document.line(&match (group[0].basis, &group[0].reason) {
                (Some(Basis::Inferred), Some(reason)) => format!("    inferred: {reason}"),
                (Some(Basis::Supplied), Some(reason)) => format!("    supplied: {reason}"),
                (_, Some(reason)) => format!("    conjecture: {reason}"),
                (_, None) => "    no grounds are given".to_owned(),
            });
        }
        if self.has_gaps() {
            let advice = "Let a clause cite each passage that is not covered, or write `set aside SOURCE.PASSAGE \"reason\"`.";
            document.gap().line(advice);
        }
    }

    fn json(&self, _: &[String]) -> serde_json::Value {
        versioned(self)
    }
}

impl SectionCoverage {
    fn add_to<'d>(&self, document: &'d mut Document) -> &'d mut Document {
        document.line(&[&self.source].into_iter().chain(&self.section).join(", "));
        if self.only_consulted {
            let cited = self.passages.iter().filter(|passage| !passage.cited_by.is_empty());
            return document.line(&format!("  only drawn on, for {}", cited.map(|it| &it.id).join(", ")));
        }
        if self.rules().next().is_none() {
            return document.line("  has no rule passage");
        }
        let [cited, aside, uncovered] =
            [Status::Cited, Status::SetAside, Status::Uncovered].map(|s| self.count(s));
        document.line(&format!("  rule passages: {cited} cited, {aside} set aside, {uncovered} not covered"));
        let id_width = self.rules().map(|passage| passage.id.chars().count()).max().unwrap_or(0).min(40);
        let page_width = self.rules().map(|passage| passage.page.chars().count()).max().unwrap_or(0).min(40);
        for passage in self.rules() {
            let account = match passage.status {
                Status::Cited => abridged(&passage.clauses, CITERS_SHOWN),
                Status::SetAside => format!("set aside: {}", passage.set_aside.join(" ")),
                Status::Uncovered => "NOT COVERED".to_owned(),
            };
            document.line(&format!("  {:id_width$}  {:page_width$}  {account}", passage.id, passage.page));
            if passage.clauses.is_empty() && !passage.cited_by.is_empty() {
                let (indent, citers) = (id_width + page_width + 6, abridged(&passage.cited_by, CITERS_SHOWN));
                document.line(&format!("{:indent$}cited only by {citers}", ""));
            }
        }
        document
    }
}
