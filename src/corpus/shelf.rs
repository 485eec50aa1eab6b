//! The folder `attached` beside a corpus file, which holds the record of an attachment and copies of the user's files.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashMap;

use super::attached::VERSION;
use super::formats::{Original, too_much_text};
use super::transcription::KeptFile;
use super::{Attachment, shown};
use crate::input::{Files, ReadError, has_extension, printable, read_bytes, write_atomically};

const RECORD: &str = "alignment.json";
/// The largest file that can be read back.
const MAX_RECORD_BYTES: usize = 16 << 20;
/// For all the files named together. OCR with coordinates is some twenty times the size of its text.
const MAX_MEGABYTES: u64 = 256;

pub struct Shelf<'a> {
    folder: PathBuf,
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

    /// Writes the record, and a copy of each new file.
    pub fn keep(&self, attachment: &Attachment) -> io::Result<()> {
        let folder = self.own_folder()?;
        let record = serde_json::to_vec(attachment)?;
        if record.len() > MAX_RECORD_BYTES {
            return Err(io::Error::other(too_much_text()));
        }
        fs::create_dir_all(folder)?;
        // The folder ignores itself, so that it stays out of any repository, the user's own included.
        write_atomically(&folder.join(".gitignore"), "*\n")?;
        for transcription in &attachment.transcriptions {
            for (file, original) in transcription.files.iter().zip(&transcription.originals) {
                write_atomically(&folder.join(&file.copy), &original.bytes)?;
            }
        }
        write_atomically(&folder.join(RECORD), record)
    }

    /// Whether there was anything to detach. The copies of the user's files stay.
    pub fn detach(&self) -> io::Result<bool> {
        match fs::remove_file(self.own_folder()?.join(RECORD)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removal => removal.map(|()| true),
        }
    }

    /// A project from a stranger must not lead ludus to change files elsewhere.
    fn own_folder(&self) -> io::Result<&Path> {
        if self.folder.ancestors().take(2).any(Path::is_symlink) {
            return Err(io::Error::other("it is a link to another folder"));
        }
        Ok(&self.folder)
    }

    pub(super) fn original(&self, file: &KeptFile) -> Result<Original, String> {
        self.copy(&file.copy, &file.name).ok_or_else(|| {
            let name = printable(&file.name);
            format!("the copy of {name} in {} is missing or altered; attach the file again", self.name())
        })
    }

    /// Every state in which a file of this name was ever attached, newest first.
    pub(super) fn copies_of(&self, name: &str) -> Vec<Original> {
        let entries = fs::read_dir(self.files.identity(&self.folder)).into_iter().flatten().flatten();
        let mut copies: Vec<_> = entries
            .map(|entry| {
                let modified = entry.metadata().and_then(|it| it.modified()).ok();
                (Reverse(modified), entry.file_name().to_string_lossy().into_owned())
            })
            .filter(|(_, copy)| copy.split_once('-').is_some_and(|(_, rest)| printable(rest) == name))
            .collect();
        copies.sort();
        copies.iter().filter_map(|(_, copy)| self.copy(copy, name)).collect()
    }

    /// A copy is believed only if its name is that of its contents, so a stranger's record can show no other file.
    fn copy(&self, copy: &str, name: &str) -> Option<Original> {
        let path = self.files.identity(&self.folder).join(Path::new(copy).file_name()?);
        let name = printable(name);
        let original = Original { path: name.clone(), name, bytes: read_bytes(&path).ok()? };
        (original.copy_name() == printable(copy)).then_some(original)
    }
}

/// The files that the user names. Those that share a name are told apart by their folders.
pub fn read_originals(paths: &[PathBuf]) -> Result<Vec<Original>, String> {
    let size: u64 = paths.iter().filter_map(|path| path.metadata().ok()).map(|it| it.len()).sum();
    if paths.len() > 1 && size > MAX_MEGABYTES << 20 {
        return Err(format!(
            "these files come to over {MAX_MEGABYTES} MB; attach only the pages that are indexed"
        ));
    }
    let mut namesakes = FxHashMap::<_, usize>::default();
    for path in paths {
        *namesakes.entry(path.file_name()).or_default() += 1;
    }
    let read = |path: &PathBuf| {
        let typed = printable(&shown(path));
        let bytes = read_bytes(path).map_err(|cause| format!("cannot read {typed}: {cause}"))?;
        let name = match path.file_name() {
            Some(name) if namesakes[&Some(name)] == 1 => printable(&name.to_string_lossy()),
            _ => typed.clone(),
        };
        Ok(Original { name, path: typed, bytes })
    };
    paths.iter().map(read).collect()
}
