//! The user's transcriptions of one source, laid over one another.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::formats::{MAX_TEXT_BYTES, Original, digest, too_much_text};
use super::{Corpus, Shelf, Transcription};
use crate::input::printable;

pub(super) const VERSION: u32 = 2;

/// All that is attached to one corpus file.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Attachment {
    pub(super) ludus_attachment: u32,
    /// A digest of the passages that were aligned, to tell when the corpus file has changed.
    aligned_with: String,
    /// Oldest first. The newest that has a passage gives its text.
    pub(super) transcriptions: Vec<Transcription>,
    pub accepted: BTreeSet<Difference>,
}

/// A quotation that the user has seen fail, and has put down to the transcription.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Difference {
    pub passage: String,
    pub quotation: String,
}

impl Default for Attachment {
    fn default() -> Self {
        let (transcriptions, accepted) = Default::default();
        Self { ludus_attachment: VERSION, aligned_with: String::new(), transcriptions, accepted }
    }
}

impl Attachment {
    pub fn transcriptions(&self) -> &[Transcription] {
        &self.transcriptions
    }

    pub fn is_stale(&self, corpus: &Corpus) -> bool {
        !self.transcriptions.is_empty() && self.aligned_with != fingerprint(corpus)
    }

    /// Finds the passages afresh, if the corpus file has changed.
    pub fn realign(&mut self, corpus: &Corpus) {
        if self.is_stale(corpus) {
            self.transcriptions.iter_mut().for_each(|transcription| transcription.realign(corpus));
        }
        self.aligned_with = fingerprint(corpus);
    }

    /// Lays files over the earlier ones, after [`Attachment::realign`]. They displace an earlier state of
    /// themselves, and whatever has no passage left to give.
    pub fn add(
        &mut self,
        originals: Vec<Original>,
        witness: Option<&str>,
        corpus: &Corpus,
        shelf: &Shelf<'_>,
    ) -> Result<(), String> {
        let mut earlier = self.transcriptions.iter().rev();
        let new = match earlier.find_map(|old| with_corrected_pages(old, &originals, witness, corpus, shelf))
        {
            Some(corrected) => corrected,
            None => Transcription::read(originals, witness, corpus)?,
        };
        if new.passages.is_empty() {
            return Err(format!(
                "no passage of {} is found in {}, so nothing was changed. Is it a transcription of that source? \
                 Passages are found by their `opens` and `closes` in {}.",
                corpus.short_name(),
                new.name,
                corpus.file_name()
            ));
        }
        self.transcriptions.retain(|old| {
            let shared = old.passages.keys().filter(|passage| new.passages.contains_key(*passage)).count();
            shared < old.passages.len() && (old.name != new.name || shared == 0)
        });
        self.transcriptions.push(new);
        if self.transcriptions.iter().map(|kept| kept.text.len()).sum::<usize>() > MAX_TEXT_BYTES {
            return Err(format!("with what is already attached, {}", too_much_text()));
        }
        Ok(())
    }

    /// Reads again, as the text of this witness, whatever has an apparatus that names it.
    pub fn follow_witness(
        &mut self,
        witness: &str,
        corpus: &Corpus,
        shelf: &Shelf<'_>,
    ) -> Result<(), String> {
        let is_named = |it: &Transcription| it.remarks.witnesses.contains(witness);
        // If none names it, reading one says why not.
        let is_known = self.transcriptions.iter().any(is_named);
        for old in self.transcriptions.iter_mut().rev().filter(|it| !is_known || is_named(it)) {
            if old.originals.is_empty() {
                old.originals =
                    old.files.iter().map(|file| shelf.original(file)).collect::<Result<_, _>>()?;
            }
            *old = Transcription::read(std::mem::take(&mut old.originals), Some(witness), corpus)?;
        }
        Ok(())
    }

    /// The transcription that gives a passage its text.
    pub fn holder_of(&self, passage: &str) -> Option<&Transcription> {
        self.transcriptions.iter().rev().find(|transcription| transcription.passages.contains_key(passage))
    }

    pub fn text_of(&self, passage: &str) -> Option<String> {
        self.holder_of(passage)?.text_of(passage).map(printable)
    }
}

/// An earlier set of pages with these in place of their namesakes, if each has one and no passage is lost by it.
fn with_corrected_pages(
    old: &Transcription,
    corrected: &[Original],
    witness: Option<&str>,
    corpus: &Corpus,
    shelf: &Shelf<'_>,
) -> Option<Transcription> {
    let has_namesake = |page: &Original| old.files.iter().any(|file| page.is_called(&file.name));
    if corrected.len() >= old.files.len() || !corrected.iter().all(has_namesake) {
        return None;
    }
    let pages = old.files.iter().map(|file| match corrected.iter().find(|page| page.is_called(&file.name)) {
        Some(page) => Some(Original { name: file.name.clone(), ..page.clone() }),
        None => shelf.original(file).ok(),
    });
    let new = Transcription::read(pages.collect::<Option<_>>()?, witness.or(old.witness.as_deref()), corpus)
        .ok()?;
    old.passages.keys().all(|passage| new.passages.contains_key(passage)).then_some(new)
}

fn fingerprint(corpus: &Corpus) -> String {
    let anchors =
        corpus.passages().iter().flat_map(|p| [Some(p.id.as_str()), p.opens.as_deref(), p.closes.as_deref()]);
    digest(anchors.map(Option::unwrap_or_default).collect::<Vec<_>>().join("\n").as_bytes())
}
