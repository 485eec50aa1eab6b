//! Sources, their passages, and alignment with a transcription.

mod align;
mod anchors;
mod attached;
mod corrections;
mod formats;
mod gaps;
mod grams;
mod index;
mod matching;
mod nearly;
mod overrides;
mod passage;
mod quotation;
mod shelf;
mod spelling;
mod toml_file;
mod transcription;
mod upgrade;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub use attached::{Attachment, Difference};
pub use corrections::{Correction, CorrectionKind, Fate};
pub use formats::{Remarks, Tally};
pub use gaps::{gaps_in, letters_lost};
use grams::Grams;
pub use passage::{Bibliography, Kind, NativeName, Passage, Rendering, Section, Translation};
pub use quotation::Fidelity;
pub use shelf::{RECORD, Shelf, read_originals};
pub use transcription::Transcription;
pub use upgrade::Rereading;

use crate::diagnostic::{Code, Diagnostic, SourceMap, Span, shown};
use crate::input::Files;

/// Our index of one source, with whatever the user has added to it.
#[derive(Clone, Debug)]
pub struct Corpus {
    path: PathBuf,
    bibliography: Bibliography,
    sections: Vec<Section>,
    passages: Vec<Passage>,
    /// Where each id stands among the passages.
    places: FxHashMap<String, usize>,
    /// An index of the letters of all the passages, end to end, and the letter at which each ends.
    grams: OnceLock<(Grams, Vec<usize>)>,
    /// Quotations from which the user's transcription is known to differ.
    accepted: BTreeSet<Difference>,
}

impl Corpus {
    fn new(path: &Path, bibliography: Bibliography, sections: Vec<Section>, passages: Vec<Passage>) -> Self {
        let places = passages.iter().enumerate().rev().map(|(place, it)| (it.id.clone(), place)).collect();
        let (path, grams) = (path.to_owned(), OnceLock::new());
        Self { path, bibliography, sections, passages, places, grams, accepted: BTreeSet::new() }
    }

    /// Reads a corpus file, and the overrides and transcriptions kept beside it. A fault in a file that may
    /// not be a corpus file at all is reported at `named_at`, and nothing of that file is shown.
    pub fn load(
        path: &Path,
        named_at: Span,
        files: &dyn Files,
        sources: &mut SourceMap,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Corpus> {
        let mut corpus = Self::load_index(path, named_at, files, sources, diagnostics)?;
        let shelf = Shelf::of(path, files);
        let adopted = shelf.attachment().map(|attachment| corpus.adopt(attachment, &shelf, named_at));
        diagnostics.extend(adopted.unwrap_or_else(|cause| {
            let message = "the attached transcription cannot be used";
            let warning = Diagnostic::warning(Code::DamagedAttachment, named_at, message);
            vec![warning.label("quotations from this source are not verified").help(cause)]
        }));
        Some(corpus)
    }

    /// As [`Corpus::load`], but without any attached transcription.
    pub fn load_index(
        path: &Path,
        named_at: Span,
        files: &dyn Files,
        sources: &mut SourceMap,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Corpus> {
        let mut reader = toml_file::Reader { named_at, file: named_at.file, files, sources, diagnostics };
        let mut corpus = index::read(path, &mut reader)?;
        overrides::apply(&mut corpus, &mut reader);
        corpus.passages.iter_mut().for_each(Passage::correct);
        Some(corpus)
    }

    /// Returns what the user should know of an attachment that is out of date.
    fn adopt(&mut self, mut attachment: Attachment, shelf: &Shelf<'_>, named_at: Span) -> Vec<Diagnostic> {
        let keep = format!("To keep the result, run `ludus corpus attach {}`.", self.file_name());
        let mut remarks = Vec::new();
        if attachment.is_stale(self) {
            attachment.realign(self);
            let message = "the passages of this source have changed since its transcription was attached";
            let help = format!("They were aligned afresh. {keep}");
            remarks.push(Diagnostic::note(Code::StaleAlignment, named_at, message).help(help));
        }
        for rereading in attachment.upgrade(self, shelf) {
            let help = match rereading {
                Rereading::Changed { .. } => &keep,
                Rereading::Failed { .. } => "Attach the transcription again.",
            };
            let message = rereading.to_string();
            remarks.push(Diagnostic::warning(Code::OutdatedAttachment, named_at, message).help(help));
        }
        self.take_text(&attachment);
        remarks
    }

    /// Gives each passage that has no text of its own the words aligned with it.
    pub fn take_text(&mut self, attachment: &Attachment) {
        for passage in self.passages.iter_mut().filter(|passage| passage.text.is_none()) {
            passage.text = attachment.text_of(&passage.id);
            passage.spelt.take();
            passage.correct();
        }
        self.grams.take();
        self.accepted.clone_from(&attachment.accepted);
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path as it would be typed in a command.
    pub fn file_name(&self) -> String {
        shown(&self.path)
    }

    /// What a citation calls the source: "Hyde".
    pub fn short_name(&self) -> &str {
        &self.bibliography.name
    }

    pub fn bibliography(&self) -> &Bibliography {
        &self.bibliography
    }

    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// In the order of the source.
    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    pub fn passage(&self, id: &str) -> Option<&Passage> {
        self.places.get(id).map(|place| &self.passages[*place])
    }

    /// Whether there is any text, attached or inline, against which quotations are verified.
    pub fn is_attached(&self) -> bool {
        self.passages.iter().any(|passage| passage.text.is_some())
    }
}

/// The text on one line, with single spaces.
fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
