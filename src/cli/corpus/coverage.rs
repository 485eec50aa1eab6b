//! `ludus corpus coverage`: passages that nothing cites, and clauses that cite nothing.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use crate::apparatus::Apparatus;
use crate::cli::common::{self, Failure, Format, Outcome};
use crate::corpus::{Corpus, Kind};
use crate::diagnostic::Location;
use crate::input::{Disk, Files};
use crate::syntax::{Basis, Citation, Evidence};

/// How many of the things that cite a passage are named in text.
const CITERS_SHOWN: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// Games and variants (.lud), or folders of them; together they must cover the passages
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Exit with 1 if a rule passage is neither cited nor set aside
    #[arg(long)]
    deny_gaps: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let mut coverage = Coverage::default();
    for file in common::lud_files(&args.paths, false)? {
        coverage.add(&common::load(&file)?);
    }
    super::write_report(&coverage, args.format, out)?;
    if args.deny_gaps && coverage.has_gaps() {
        return Err(Failure::Message("some rule passages are neither cited nor set aside".to_owned()));
    }
    Ok(())
}

#[derive(Default, Serialize)]
struct Coverage {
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
    fn add(&mut self, apparatus: &Apparatus) {
        for (citer, evidence) in citers(apparatus) {
            for evidence in evidence {
                let is_borrowed = evidence.basis >= Basis::Supplied;
                if let Some(passage) =
                    evidence.citation.as_ref().and_then(|c| self.entry(apparatus, c, is_borrowed))
                {
                    passage.status = Status::Cited;
                    push_new(&mut passage.cited_by, &citer);
                }
            }
        }
        for (citation, reason) in &apparatus.set_aside {
            if let Some(passage) = self.entry(apparatus, citation, false) {
                passage.status = passage.status.max(Status::SetAside);
                push_new(&mut passage.set_aside, &reason.text);
            }
        }
        self.add_bare_clauses(apparatus);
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
        citation: &Citation,
        is_borrowed: bool,
    ) -> Option<&mut PassageCoverage> {
        let (corpus, passage) = apparatus.passage(citation)?;
        let key = (Disk.identity(corpus.path()), passage.section.clone());
        let index = self.sections.iter().position(|section| section.key == key).unwrap_or_else(|| {
            self.sections.push(SectionCoverage::untouched(corpus, key));
            self.sections.len() - 1
        });
        let section = &mut self.sections[index];
        section.only_consulted &= is_borrowed;
        section.passages.iter_mut().find(|entry| entry.id == passage.id)
    }

    fn has_gaps(&self) -> bool {
        self.sections.iter().any(|section| !section.only_consulted && section.count(Status::Uncovered) > 0)
    }
}

fn push_new(list: &mut Vec<String>, item: &str) {
    if !list.iter().any(|known| known == item) {
        list.push(item.to_owned());
    }
}

/// Everything that can cite a passage, by name.
fn citers(apparatus: &Apparatus) -> Vec<(String, &[Evidence])> {
    let mut citers: Vec<(String, &[Evidence])> = Vec::new();
    for id in apparatus.clause_ids() {
        citers.push((apparatus.clause_name(id).to_owned(), apparatus.evidence(id)));
    }
    for crux in apparatus.cruxes() {
        citers.push((format!("crux {}", crux.name.text), &crux.grounds.evidence));
        for id in crux.reading_ids() {
            citers.push((apparatus.reading_label(id), &apparatus.reading(id).grounds.evidence));
        }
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

impl fmt::Display for SectionCoverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)?;
        self.section.iter().try_for_each(|title| write!(f, ", {title}"))?;
        if self.only_consulted {
            let cited = self.passages.iter().filter(|passage| passage.status == Status::Cited);
            let cited: Vec<&str> = cited.map(|passage| passage.id.as_str()).collect();
            return writeln!(f, "\n  only drawn on, for {}", cited.join(", "));
        }
        if self.rules().next().is_none() {
            return writeln!(f, "\n  has no rule passage");
        }
        let [cited, aside, uncovered] =
            [Status::Cited, Status::SetAside, Status::Uncovered].map(|s| self.count(s));
        writeln!(f, "\n  rule passages: {cited} cited, {aside} set aside, {uncovered} not covered")?;
        let id_width = self.rules().map(|passage| passage.id.chars().count()).max().unwrap_or(0).min(40);
        let page_width = self.rules().map(|passage| passage.page.chars().count()).max().unwrap_or(0).min(40);
        for passage in self.rules() {
            let (named, others) = passage.cited_by.split_at(passage.cited_by.len().min(CITERS_SHOWN));
            let account = match passage.status {
                Status::Cited if others.is_empty() => named.join(", "),
                Status::Cited => format!("{} and {} more", named.join(", "), others.len()),
                Status::SetAside => format!("set aside: {}", passage.set_aside.join(" ")),
                Status::Uncovered => "NOT COVERED".to_owned(),
            };
            writeln!(f, "  {:id_width$}  {:page_width$}  {account}", passage.id, passage.page)?;
        }
        Ok(())
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sections.is_empty() {
            writeln!(f, "No passage is cited.\n")?;
        }
        self.sections.iter().try_for_each(|section| writeln!(f, "{section}"))?;
        if self.clauses_without_passage.is_empty() {
            writeln!(f, "Every clause rests on a passage.")?;
        } else {
            writeln!(f, "Clauses that rest on no passage")?;
        }
        // Many clauses of a file inherit one reason, which is then given once.
        let mut by_file = BTreeMap::<&str, Vec<&BareClause>>::new();
        for clause in &self.clauses_without_passage {
            by_file.entry(&clause.location.file).or_default().push(clause);
        }
        let alike = |a: &&BareClause, b: &&BareClause| (a.basis, &a.reason) == (b.basis, &b.reason);
        for group in by_file.values().flat_map(|clauses| clauses.chunk_by(alike)) {
            let names: Vec<&str> = group.iter().map(|clause| clause.name.as_str()).collect();
            writeln!(f, "  {}  {}", group[0].location, names.join(", "))?;
            match (group[0].basis, &group[0].reason) {
                (Some(Basis::Inferred), Some(reason)) => writeln!(f, "    inferred: {reason}")?,
                (Some(Basis::Supplied), Some(reason)) => writeln!(f, "    supplied: {reason}")?,
                (_, Some(reason)) => writeln!(f, "    conjecture: {reason}")?,
                (_, None) => writeln!(f, "    no grounds are given")?,
            }
        }
        if self.has_gaps() {
            writeln!(
                f,
                "\nCite each passage that is not covered, or write `set aside SOURCE.PASSAGE \"reason\"`."
            )?;
        }
        Ok(())
    }
}
