//! Checking one file after another.

use std::collections::BTreeSet;

use super::{Document, Faults, Result, Selection};
use crate::apparatus::Apparatus;
use crate::diagnostic::Code;
use crate::report::check::{CheckReport, CheckedFile};
use crate::study::check::{CheckResult, check};
use crate::study::runner::Runner;

pub struct Checker {
    selection: Selection,
    deny_warnings: bool,
    max_turns: u32,
    /// Variants share their base's faults, and many games one source: each is told once.
    told: BTreeSet<(Option<String>, String)>,
    /// Of the files so far.
    pub report: CheckReport,
}

impl Checker {
    pub fn new(selection: Selection, deny_warnings: bool, seed: u64, max_turns: u32) -> Self {
        let version = env!("CARGO_PKG_VERSION");
        let report = CheckReport { version, ok: true, seed, files: Vec::new(), diagnostics: Vec::new() };
        Self { selection, deny_warnings, max_turns, told: BTreeSet::new(), report }
    }

    /// Gives what is news in this file, and its part of the report.
    pub fn check(&mut self, apparatus: &Apparatus, runner: Runner) -> Result<(Faults, Document)> {
        let seed = self.report.seed;
        let base = match self.selection.apply(apparatus) {
            // What was asked for may stand in a declaration that did not parse.
            Err(_) if apparatus.has_errors() => apparatus.settle(&[]).ok(),
            asked => Some(asked?.choices),
        };
        let mut found = match base {
            Some(base) => check(apparatus, &base, seed, self.max_turns, runner)?,
            None => CheckResult { diagnostics: apparatus.diagnostics.clone(), ..CheckResult::default() },
        };
        let file = CheckedFile::new(apparatus, &found, self.deny_warnings);
        found.diagnostics.retain(|it| {
            let place = (it.code != Code::UnverifiedQuotations)
                .then(|| apparatus.sources.locate(it.span()).to_string());
            self.told.insert((place, it.message.clone()))
        });
        let (news, mut summary) = (Faults::new(found.diagnostics, &apparatus.sources), Document::default());
        file.add_to(&mut summary, seed);
        self.report.ok &= file.ok;
        self.report.files.push(file);
        self.report.diagnostics.extend(news.located());
        Ok((news, summary))
    }
}
