//! The report of `test`.

use serde::Serialize;
use serde_json::Value;

use super::Report;
use super::document::{Document, Medium};
use super::faults::{Faults, LocatedDiagnostic};
use super::phrases::{framed, tally};
use super::provenance::versioned;
use crate::diagnostic::Colour;
use crate::input::printable;
use crate::wording::counted;

const MOST_LINES_OF_A_DIFF: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Changed,
    New,
    Stale,
    Updated,
    Removed,
}

impl Status {
    fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Changed | Self::New | Self::Stale)
    }
}

/// One example or snapshot.
#[derive(Serialize)]
pub struct Case {
    pub title: String,
    pub status: Status,
    pub reading: Option<String>,
    pub passes_under: Vec<String>,
    pub faults: Vec<LocatedDiagnostic>,
    pub diff: Option<String>,
}

impl Case {
    pub fn new(title: &str, status: Status) -> Self {
        let title = title.to_owned();
        Self { title, status, reading: None, passes_under: Vec::new(), faults: Vec::new(), diff: None }
    }
}

#[derive(Default, Serialize)]
pub struct TestedFile {
    pub file: String,
    /// What kept the file, or its snapshots, from being tested at all.
    pub faults: Vec<LocatedDiagnostic>,
    pub examples: Vec<Case>,
    pub snapshots: Vec<Case>,
    pub remarks: Vec<LocatedDiagnostic>,
    /// All those diagnostics in the order in which they arose, with the board where a script stopped.
    #[serde(skip)]
    pub log: Vec<(Faults, Option<String>)>,
}

impl TestedFile {
    fn cases(&self) -> impl Iterator<Item = &Case> {
        self.examples.iter().chain(&self.snapshots)
    }

    fn failures(&self) -> usize {
        self.cases().filter(|case| case.status.is_failure()).count() + usize::from(!self.faults.is_empty())
    }

    pub fn log_text(&self, colour: Colour) -> String {
        let entry = |(faults, board): &(Faults, Option<String>)| {
            let board = board.iter().map(|board| printable(&format!("  The position there:\n{board}\n")));
            faults.text_with_brief_notes(colour) + &board.collect::<String>()
        };
        self.log.iter().map(entry).collect()
    }

    /// How its snapshots have changed, and a line of summary.
    pub fn document(&self) -> Document {
        let mut document = Document::default();
        for Case { status, diff, .. } in &self.snapshots {
            let Some(diff) = diff else { continue };
            if matches!(status, Status::Stale | Status::Removed) {
                document.line(&printable(diff));
                continue;
            }
            let shown: String = diff.split_inclusive('\n').take(MOST_LINES_OF_A_DIFF).collect();
            let more = diff.lines().count().saturating_sub(MOST_LINES_OF_A_DIFF);
            let more = (more > 0).then(|| format!("... and {more} more lines"));
            document.lines(printable(&shown)).line_each(more).gap();
        }
        document.line(&printable(&self.summary()));
        document
    }

    fn summary(&self) -> String {
        let told = |cases: &[Case], noun| {
            let others = [
                (Status::Failed, "failed"),
                (Status::Changed, "changed"),
                (Status::New, "new"),
                (Status::Stale, "stale"),
                (Status::Updated, "updated"),
                (Status::Removed, "removed"),
            ];
            let others =
                others.map(|(status, word)| (cases.iter().filter(|it| it.status == status).count(), word));
            counted(cases.len() as u64, noun) + &framed(" (", &tally(&others), ")")
        };
        let verdict = if self.failures() == 0 { "ok" } else { "FAILED" };
        let (examples, snapshots) = (told(&self.examples, "example"), told(&self.snapshots, "snapshot"));
        format!("{}: {verdict}, {examples}, {snapshots}", self.file)
    }
}

#[derive(Serialize)]
pub struct TestReport {
    passed: usize,
    pub failed: usize,
    files: Vec<TestedFile>,
    /// Files of snapshots whose games are gone.
    orphans: Vec<String>,
    #[serde(skip)]
    was_updated: bool,
}

impl TestReport {
    pub fn new(files: Vec<TestedFile>, orphans: Vec<String>, was_updated: bool) -> Self {
        let passed =
            files.iter().flat_map(TestedFile::cases).filter(|case| !case.status.is_failure()).count();
        let failed = files.iter().map(TestedFile::failures).sum::<usize>() + orphans.len();
        Self { passed, failed, files, orphans, was_updated }
    }

    /// What follows the documents of its files.
    pub fn ending(&self) -> Document {
        let mut document = Document::default();
        document.line_each(self.orphans.iter().map(|file| format!("{file}: stale, since its game is gone")));
        document.line(&format!("{} passed, {} failed", self.passed, self.failed));
        let awaits_update = |case: &Case| case.status.is_failure() && case.status != Status::Failed;
        let can_update =
            !self.orphans.is_empty() || self.files.iter().flat_map(TestedFile::cases).any(awaits_update);
        if can_update && !self.was_updated {
            document.line("If the snapshots are now as they should be, accept them with `--update`.");
        }
        document
    }
}

impl Report for TestReport {
    fn compose(&self, document: &mut Document, _: Medium) {
        self.files.iter().fold(document, |all, file| all.append(file.document())).append(self.ending());
    }

    fn json(&self, _: &[String]) -> Value {
        versioned(self)
    }
}
