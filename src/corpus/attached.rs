//! The user's transcriptions, kept with their alignment in the folder `attached` beside the corpus file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::align::align;
use super::{Corpus, plain_text, shown, tei};
use crate::input::{Files, ReadError, decode, has_extension, printable, read_bytes, write_atomically};

const VERSION: u32 = 1;
const RECORD: &str = "alignment.json";
/// Keeps the running text well within the size of file that can be read back.
const MAX_TEXT_MEGABYTES: usize = 8;

/// All that is attached to one corpus file.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Attachment {
    ludus_attachment: u32,
    /// A digest of the passages that were aligned, to tell when the corpus file has changed.
    aligned_with: String,
    /// Oldest first. The newest that has a passage gives its text.
    transcriptions: Vec<Transcription>,
    pub accepted: Vec<Difference>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Transcription {
    /// The name of the user's file.
    pub name: String,
    text: String,
    /// The bytes of `text` that each passage covers.
    passages: BTreeMap<String, Range<usize>>,
    /// The file as it was given, until a copy has been kept.
    #[serde(skip)]
    original: Option<Vec<u8>>,
}

/// A quotation that the user has seen fail, and has put down to the transcription.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub passage: String,
    pub quotation: String,
}

impl Transcription {
    /// Reads plain text or TEI, and finds the corpus's passages in it.
    pub fn read(path: &Path, corpus: &Corpus) -> Result<Self, ReadError> {
        let original = read_bytes(path)?;
        let decoded = decode(&original)?;
        let text = match tei::is_xml(&decoded) {
            true => tei::running_text(&decoded).map_err(ReadError::Refused)?,
            false => plain_text::running_text(&decoded),
        };
        if text.is_empty() {
            return Err(ReadError::Refused("there is no text in it".to_owned()));
        }
        let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        Ok(Self { name, passages: align(corpus.passages(), &text), text, original: Some(original) })
    }

    pub fn is_unrelated(&self) -> bool {
        self.passages.is_empty()
    }
}

impl Default for Attachment {
    fn default() -> Self {
        let (transcriptions, accepted) = Default::default();
        Self { ludus_attachment: VERSION, aligned_with: String::new(), transcriptions, accepted }
    }
}

impl Attachment {
    /// Where the transcriptions of this corpus file are kept.
    fn folder(corpus: &Path) -> PathBuf {
        corpus.with_file_name("attached").join(corpus.file_stem().unwrap_or_default())
    }

    pub fn folder_name(corpus: &Path) -> String {
        shown(&Self::folder(corpus))
    }

    /// What is attached, which may be nothing; or what is wrong and how to mend it, without quoting the record.
    pub fn read(corpus: &Path, files: &dyn Files) -> Result<Self, String> {
        let path = Self::folder(corpus).join(RECORD);
        let fault = |cause: &dyn std::fmt::Display| {
            format!(
                "Cannot use {}: {cause}. Attach the transcription again with `ludus corpus attach`.",
                shown(&path)
            )
        };
        let text = match files.read(&path) {
            Ok(text) => text,
            Err(ReadError::Missing) => return Ok(Self::default()),
            Err(cause) => return Err(fault(&cause)),
        };
        let record = serde_json::from_str::<Self>(&text).ok().filter(|_| has_extension(files, &path, "json"));
        record
            .filter(|record| record.ludus_attachment == VERSION)
            .ok_or_else(|| fault(&"it is damaged, or was written by a newer ludus"))
    }

    /// Whether there was anything to detach. The copies of the user's files stay.
    pub fn detach(corpus: &Path) -> io::Result<bool> {
        match fs::remove_file(Self::own_folder(corpus)?.join(RECORD)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removal => removal.map(|()| true),
        }
    }

    /// A project from a stranger must not lead ludus to change files elsewhere.
    fn own_folder(corpus: &Path) -> io::Result<PathBuf> {
        let folder = Self::folder(corpus);
        if folder.ancestors().take(2).any(Path::is_symlink) {
            return Err(io::Error::other("it is a link to another folder"));
        }
        Ok(folder)
    }

    pub fn is_empty(&self) -> bool {
        self.transcriptions.is_empty()
    }

    pub fn is_stale(&self, corpus: &Corpus) -> bool {
        !self.is_empty() && self.aligned_with != fingerprint(corpus)
    }

    pub fn realign(&mut self, corpus: &Corpus) {
        for transcription in &mut self.transcriptions {
            transcription.passages = align(corpus.passages(), &transcription.text);
        }
        self.aligned_with = fingerprint(corpus);
    }

    /// Lays a transcription over the earlier ones, after [`Attachment::realign`]. It displaces any of the same name,
    /// and any that has no passage left to give.
    pub fn add(&mut self, new: Transcription) {
        self.transcriptions.retain(|old| {
            old.name != new.name && old.passages.keys().any(|passage| !new.passages.contains_key(passage))
        });
        self.transcriptions.push(new);
    }

    /// The transcription that gives a passage its text.
    pub fn holder_of(&self, passage: &str) -> Option<&Transcription> {
        self.transcriptions.iter().rev().find(|transcription| transcription.passages.contains_key(passage))
    }

    pub fn text_of(&self, passage: &str) -> Option<String> {
        let holder = self.holder_of(passage)?;
        holder.text.get(holder.passages[passage].clone()).map(printable)
    }

    /// Writes the record, and a copy of each new file under a name that no other contents can have.
    pub fn save(&self, corpus: &Path) -> io::Result<()> {
        let folder = Self::own_folder(corpus)?;
        if self.transcriptions.iter().map(|kept| kept.text.len()).sum::<usize>() > MAX_TEXT_MEGABYTES << 20 {
            let cause = format!(
                "there is over {MAX_TEXT_MEGABYTES} MB of text; attach only the pages that are indexed"
            );
            return Err(io::Error::other(cause));
        }
        fs::create_dir_all(&folder)?;
        // The folder ignores itself, so that it stays out of any repository, the user's own included.
        write_atomically(&folder.join(".gitignore"), "*\n")?;
        for transcription in &self.transcriptions {
            if let Some(original) = &transcription.original {
                write_atomically(
                    &folder.join(format!("{}-{}", &digest(original)[..8], transcription.name)),
                    original,
                )?;
            }
        }
        write_atomically(&folder.join(RECORD), serde_json::to_vec(self)?)
    }
}

fn fingerprint(corpus: &Corpus) -> String {
    let anchors =
        corpus.passages().iter().flat_map(|p| [Some(p.id.as_str()), p.opens.as_deref(), p.closes.as_deref()]);
    digest(anchors.map(Option::unwrap_or_default).collect::<Vec<_>>().join("\n").as_bytes())
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
