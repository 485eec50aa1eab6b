//! The report of `corpus attach`.

use itertools::Itertools;
use serde::Serialize;

use super::Report;
use super::corrections::Corrections;
use super::document::{Document, Medium};
use super::phrases::{framed, tally};
use super::provenance::versioned;
use crate::corpus::{Attachment, Corpus, Kind, Passage, Remarks, Rereading, Tally};
use crate::input::printable;
use crate::wording::abridged;

/// How many examples or names are printed in a line. JSON has more.
const MAX_LISTED: usize = 12;

#[derive(Serialize)]
pub struct AttachmentReport {
    source: String,
    kept_in: String,
    transcriptions: Vec<Share>,
    aligned: usize,
    unaligned: Vec<String>,
    /// Passages that no transcription was expected to have, and none has.
    lost: Vec<String>,
    /// What an earlier release had misread.
    read_again: Vec<Rereading>,
    read: Vec<Read>,
    pub quotations: Quotations,
    passages: Vec<Passage>,
    /// JSON has them in their passages.
    #[serde(skip)]
    corrections: Corrections,
    #[serde(skip)]
    corpus_file: String,
}

/// How the files that were named together were read.
#[derive(Serialize)]
struct Read {
    name: String,
    witness: Option<String>,
    files_without_passage: Vec<String>,
    #[serde(flatten)]
    remarks: Remarks,
}

/// How many passages take their text from one file.
#[derive(Serialize)]
struct Share {
    name: String,
    passages: usize,
}

#[derive(Default, Serialize)]
pub struct Quotations {
    pub verified: usize,
    pub emended: usize,
    pub accepted: usize,
    pub misquoted: usize,
    pub unverified: usize,
}

impl AttachmentReport {
    pub fn new(
        corpus: &Corpus,
        attachment: &Attachment,
        kept_in: String,
        read_again: Vec<Rereading>,
    ) -> Self {
        let [lost, unaligned]: [Vec<_>; 2] = [true, false].map(|is_lost| {
            let without_text = corpus.passages().iter().filter(|passage| passage.text.is_none());
            without_text.filter(|it| (it.kind == Kind::Lost) == is_lost).map(|it| it.id.clone()).collect()
        });
        let read = attachment.transcriptions().iter().map(|it| Read {
            name: it.name.clone(),
            witness: it.witness.clone(),
            files_without_passage: it.unused_files().map(str::to_owned).collect(),
            remarks: it.remarks.clone(),
        });
        Self {
            source: corpus.short_name().to_owned(),
            kept_in,
            transcriptions: shares(corpus, attachment),
            aligned: corpus.passages().len() - lost.len() - unaligned.len(),
            unaligned,
            lost,
            read_again,
            read: read.collect(),
            quotations: Quotations::default(),
            passages: corpus.passages().to_vec(),
            corrections: Corrections::of(corpus),
            corpus_file: corpus.file_name(),
        }
    }

    fn add_corrections(&self, document: &mut Document) {
        let tally = self.corrections.tally();
        if tally.is_empty() {
            return;
        }
        document.paragraph(
            0,
            &format!("Corrections: {tally}. `ludus corpus corrections {}` lists them.", self.corpus_file),
        );
        let skipped =
            self.corrections.skipped().map(|it| format!("\"{}\" ({})", it.correction.found, it.passage));
        document.mention(2, "skipped: ", &abridged(&skipped.collect_vec(), MAX_LISTED));
    }
}

fn shares(corpus: &Corpus, attachment: &Attachment) -> Vec<Share> {
    let holder = |it: &Passage| Some(printable(attachment.holder_of(&it.id)?.file_of(&it.id)));
    let names = || corpus.passages().iter().filter_map(holder);
    let counts = names().counts();
    names().unique().map(|name| Share { passages: counts[&name], name }).collect()
}

impl Report for AttachmentReport {
    fn compose(&self, document: &mut Document, _: Medium) {
        let sought = self.aligned + self.unaligned.len();
        document.line(&format!("{}: {} of {sought} passages aligned", self.source, self.aligned));
        document
            .line_each(self.transcriptions.iter().map(|it| format!("  {} from {}", it.passages, it.name)));
        if !self.unaligned.is_empty() {
            document.line(&format!("  not found: {}", self.unaligned.join(", ")));
            document
                .line("    Attach a file that has them, or correct their first and last words in this one.");
        }
        if !self.lost.is_empty() {
            document.line(&format!("  indexed as lost, and not here either: {}", self.lost.join(", ")));
        }
        document.line_each(self.read_again.iter().map(|rereading| format!("{rereading}.")));
        // A record may have come from a stranger.
        document.line_each(self.read.iter().flat_map(Read::lines).map(|line| printable(&line)));
        document.line(&format!("Kept in {}, which git ignores.", self.kept_in));
        self.add_corrections(document);
        let Quotations { verified, emended, accepted, misquoted, unverified } = self.quotations;
        let counts = tally(&[
            (verified, "verified"),
            (emended, "verified as emended"),
            (accepted, "accepted as differences"),
            (unverified, "unverified, for a gap or for want of their passage"),
            (misquoted, "misquoted"),
        ]);
        document.line(&match counts.is_empty() {
            true => "No quotation from this source was found; `--verify PATH` says where to look.".to_owned(),
            false => format!("Quotations: {counts}."),
        });
    }

    fn json(&self, _: &[String]) -> serde_json::Value {
        versioned(self)
    }
}

impl Read {
    fn lines(&self) -> Vec<String> {
        let listed = |names: &[String]| abridged(names, MAX_LISTED);
        let Remarks { left_out, doubtful, unknown_elements, gaps, witnesses } = &self.remarks;
        let mut lines = Vec::new();
        match &self.witness {
            Some(witness) => lines.push(format!("read as the text of witness {witness}")),
            None if witnesses.is_empty() => {}
            None => lines.push(format!(
                "witnesses, of which `--witness` takes one: {}",
                listed(&Vec::from_iter(witnesses.clone()))
            )),
        }
        if *gaps > 0 {
            lines.push(format!("gaps and unreadable signs, across which no quotation is verified: {gaps}"));
        }
        for (verb, tallies) in [("left out", left_out), ("kept", doubtful)] {
            for Tally { what, count, examples } in tallies {
                let shown = examples.iter().take(MAX_LISTED).map(|it| format!("\"{it}\"")).join(", ");
                let rest = if examples.len() > MAX_LISTED { ", ..." } else { "" };
                lines.push(format!("{verb}, {what} ({count}){}", framed(": ", &shown, rest)));
            }
        }
        if !unknown_elements.is_empty() {
            let names = listed(&Vec::from_iter(unknown_elements.iter().map(|name| format!("<{name}>"))));
            lines.push(format!("unknown elements, whose text is kept: {names}"));
        }
        if !self.files_without_passage.is_empty() {
            lines.push(format!("no passage stands in: {}", listed(&self.files_without_passage)));
        }
        let heading = lines.first().map(|_| format!("In {}:", self.name));
        heading.into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect()
    }
}
