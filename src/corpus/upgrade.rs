//! Version 1 of an attachment was written by readers that lost gaps and mixed readings, so its files are read again.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::attached::VERSION;
use super::formats::{self, Original};
use super::{Attachment, Corpus, Shelf, Transcription};
use crate::input::printable;
use crate::wording::abridged;

const PASSAGES_NAMED: usize = 8;

/// What the user should know of a transcription that was read again.
#[derive(Debug, Serialize, thiserror::Error)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Rereading {
    #[error(
        "{name} was misread by an earlier ludus, so its kept copy ({copy}) was read again; that changes the text of {}",
        abridged(passages, PASSAGES_NAMED)
    )]
    Changed { name: String, copy: String, passages: Vec<String> },
    /// The text stays as it was.
    #[error("{name} stays as an earlier ludus read it, which may hide gaps and variant readings: {cause}")]
    Failed { name: String, cause: String },
}

impl Rereading {
    /// Whether the transcription of which it speaks has not been displaced since.
    pub fn still_holds(&self, attachment: &Attachment) -> bool {
        attachment.transcriptions.iter().any(|it| match self {
            Self::Changed { copy, .. } => it.files.iter().any(|file| file.copy == *copy),
            Self::Failed { name, .. } => it.files.is_empty() && it.name == *name,
        })
    }
}

impl Attachment {
    /// Reads again whatever an earlier release attached, after [`Attachment::realign`].
    pub fn upgrade(&mut self, corpus: &Corpus, shelf: &Shelf<'_>) -> Vec<Rereading> {
        self.ludus_attachment = VERSION;
        let mut rereadings = Vec::new();
        for old in self.transcriptions.iter_mut().filter(|it| it.files.is_empty()) {
            let name = printable(&old.name);
            let copy = likeliest(shelf.copies_of(&name), &old.text);
            let copy = copy.ok_or_else(|| format!("its copy in {} is missing or altered", shelf.name()));
            let new = copy.and_then(|copy| Transcription::read(vec![copy], None, corpus)).and_then(|new| {
                let is_lost = new.passages.is_empty() && !old.passages.is_empty();
                if is_lost { Err("no passage is found in its copy".to_owned()) } else { Ok(new) }
            });
            match new {
                Ok(new) => {
                    let ids = corpus.passages().iter().map(|passage| &passage.id);
                    let passages: Vec<_> =
                        ids.filter(|id| differ(old.text_of(id), new.text_of(id))).cloned().collect();
                    if !passages.is_empty() {
                        rereadings.push(Rereading::Changed {
                            name,
                            copy: new.files[0].copy.clone(),
                            passages,
                        });
                    }
                    *old = new;
                }
                Err(cause) => rereadings.push(Rereading::Failed { name, cause }),
            }
        }
        rereadings
    }
}

/// The space in "Anglo- Saxon" was no misreading.
fn differ(old: Option<&str>, new: Option<&str>) -> bool {
    let closed = |text: &str| text.replace("- ", "-");
    old.map(closed) != new.map(closed)
}

/// Version 1 did not say which copy of a file was in use: it is the nearest to the text, and of equals the first.
fn likeliest(mut copies: Vec<Original>, text: &str) -> Option<Original> {
    if copies.len() <= 1 {
        return copies.pop();
    }
    copies.into_iter().min_by_key(|copy| {
        let Ok(read) = formats::read(std::slice::from_ref(copy), None) else { return usize::MAX };
        let mut surplus = FxHashMap::<&str, isize>::default();
        for (text, weight) in [(text, 1), (&read.text, -1)] {
            for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
                *surplus.entry(word).or_default() += weight;
            }
        }
        surplus.values().map(|count| count.unsigned_abs()).sum()
    })
}
