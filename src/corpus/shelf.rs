//! The folder `attached` beside a corpus file, which holds the record of an attachment and copies of the user's files.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Attachment;
use super::attached::VERSION;
use super::formats::{Original, too_much_text};
use super::transcription::KeptFile;
use crate::diagnostic::shown;
use crate::input::{Files, MAX_MEGABYTES, ReadError, has_extension, printable};

pub const RECORD: &str = "alignment.json";
/// The largest file that can be read back.
const MAX_RECORD_BYTES: usize = 16 << 20;

pub struct Shelf<'a> {
    pub folder: PathBuf,
    files: &'a dyn Files,
}

impl<'a> Shelf<'a> {
    pub fn of(corpus: &Path, files: &'a dyn Files) -> Self {
        Self { folder: corpus.with_file_name("attached").join(corpus.file_stem().unwrap_or_default()), files }
    }

    pub fn name(&self) -> String {
        shown(&self.folder)
    }

    /// What is attached, which may be nothing; or what is wrong and how to mend it, without quoting the record.
    pub fn attachment(&self) -> Result<Attachment, String> {
        let path = self.folder.join(RECORD);
        let fault = |cause: &dyn std::fmt::Display| {
            format!(
                "Cannot use {}: {cause}. Attach the transcription again with `ludus corpus attach`.",
                shown(&path)
            )
        };
        let text = match self.files.read_verbatim(&path) {
            Ok(text) => text,
            Err(ReadError::Missing) => return Ok(Attachment::default()),
            Err(cause) => return Err(fault(&cause)),
        };
        serde_json::from_str::<Attachment>(&text)
            .ok()
            .filter(|record| (1..=VERSION).contains(&record.ludus_attachment))
            .filter(|_| has_extension(self.files, &path, "json"))
            .ok_or_else(|| fault(&"it is damaged, or was written by a newer ludus"))
    }

    pub(super) fn original(&self, file: &KeptFile) -> Result<Original, String> {
        self.copy(&file.copy, &file.name).ok_or_else(|| {
            let name = printable(&file.name);
            format!("the copy of {name} in {} is missing or altered; attach the file again", self.name())
        })
    }

    /// Every state in which a file of this name was ever attached, newest first.
    pub(super) fn copies_of(&self, name: &str) -> Vec<Original> {
        let names = self.files.newest_first(&self.folder);
        let copies =
            names.iter().filter(|copy| copy.split_once('-').is_some_and(|(_, rest)| printable(rest) == name));
        copies.filter_map(|copy| self.copy(copy, name)).collect()
    }

    /// A copy is believed only if its name is that of its contents, so a stranger's record can show no other file.
    fn copy(&self, copy: &str, name: &str) -> Option<Original> {
        let path = self.folder.join(Path::new(copy).file_name()?);
        let name = printable(name);
        let original =
            Original { path: name.clone(), name, bytes: self.files.read_bytes(&path, MAX_MEGABYTES).ok()? };
        (original.copy_name() == printable(copy)).then_some(original)
    }
}

impl Attachment {
    /// What its shelf keeps as [`RECORD`].
    pub fn record(&self) -> io::Result<Vec<u8>> {
        let record = serde_json::to_vec(self)?;
        if record.len() > MAX_RECORD_BYTES { Err(io::Error::other(too_much_text())) } else { Ok(record) }
    }

    /// The name and contents of the copy of each new file.
    pub fn new_copies(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let files = self.transcriptions.iter().flat_map(|it| it.files.iter().zip(&it.originals));
        files.map(|(file, original)| (file.copy.as_str(), original.bytes.as_slice()))
    }
}

/// The files that the user names. Those that share a name are told apart by their folders.
pub fn read_originals(paths: &[PathBuf], files: &dyn Files) -> Result<Vec<Original>, String> {
    let namesakes = paths.iter().counts_by(|path| path.file_name());
    let read = |path: &PathBuf| {
        let typed = printable(&shown(path));
        let bytes =
            files.read_bytes(path, MAX_MEGABYTES).map_err(|cause| format!("cannot read {typed}: {cause}"))?;
        let name = match path.file_name() {
            Some(name) if namesakes[&Some(name)] == 1 => printable(&name.to_string_lossy()),
            _ => typed.clone(),
        };
        Ok(Original { name, path: typed, bytes })
    };
    paths.iter().map(read).collect()
}
