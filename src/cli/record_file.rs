//! The file that a game is kept in.

use std::path::{Path, PathBuf};

use crate::api::game::holds_record;
use crate::api::storage::{Files, ReadError};
use crate::api::text::{self, SavedForm};
use crate::api::{Error, Result};
use crate::disk::{self, Disk};

/// Nothing but a record is ever replaced, and only one of which `is_spare` holds .
pub fn ensure_replaceable(path: &Path, is_spare: impl Fn(&str) -> bool) -> Result {
    let (what, advice) = match Disk.read(path) {
        Err(ReadError::Missing) => return Ok(()),
        Ok(text) if text.trim().is_empty() || holds_record(&text) && is_spare(&text) => return Ok(()),
        Ok(text) if holds_record(&text) => {
            ("holds another game", "Choose another name, or start ludus with `--save` and `--replace`.")
        }
        _ => ("is not a game record", "Choose another name."),
    };
    let name = path.display();
    Err(Error::Failed(format!("`{name}` is there already and {what}, so it is left alone\n{advice}")))
}

/// A file, with what it held when ludus last read or wrote it.
pub struct RecordFile {
    path: PathBuf,
    known: Option<Vec<u8>>,
    form: Option<SavedForm>,
}

impl RecordFile {
    pub fn new(path: PathBuf) -> Self {
        let known = disk::read_bytes(&path).ok();
        Self { form: known.as_deref().and_then(SavedForm::of), known, path }
    }

    fn unused() -> Self {
        let mut names = (1_u32..).map(|number| PathBuf::from(format!("ludus-game-{number}.txt")));
        let path = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        Self { path, known: None, form: None }
    }

    /// Whether all that it holds can be read, and so written again.
    pub fn is_legible(&self) -> bool {
        let text =
            self.known.as_deref().and_then(|bytes| text::decode_verbatim(bytes).ok()).unwrap_or_default();
        let illegible = |text: &str| text.matches(char::REPLACEMENT_CHARACTER).count();
        self.form.is_some() && illegible(&text) == illegible(&text::tidy(&text))
    }

    fn is_untouched(&self) -> bool {
        match disk::read_bytes(&self.path) {
            Ok(bytes) => Some(bytes) == self.known,
            Err(cause) => matches!(cause, ReadError::Missing),
        }
    }

    fn write(&mut self, record: &str) -> Result<(), String> {
        let name = self.path.display();
        if !self.is_untouched() {
            return Err(format!("`{name}` has been changed since ludus read it, so it is left alone"));
        }
        let bytes = self.form.and_then(|form| form.encode(record)).unwrap_or_else(|| record.into());
        disk::write_through(&self.path, &bytes).map_err(|cause| format!("cannot write `{name}`: {cause}"))?;
        self.known = Some(bytes);
        Ok(())
    }
}

/// Keeps a game on the disk as it goes, so that no way of stopping can lose it.
pub struct Autosave {
    file: Option<RecordFile>,
    /// Otherwise the file is there only while there is a game to go on with.
    is_asked_for: bool,
    record: String,
    is_open: bool,
    /// Why `record` is in no file.
    failure: Option<String>,
}

impl Autosave {
    /// `record` is what needs no writing, since it is what the game began from.
    pub fn new(file: Option<RecordFile>, is_asked_for: bool, record: String) -> Self {
        Self { file, is_asked_for, record, is_open: true, failure: None }
    }

    /// Gives what the player should be told. A file that fails is no reason to abandon the game.
    pub fn keep(&mut self, record: String, is_open: bool, is_worth_keeping: bool) -> Vec<String> {
        self.is_open = is_open;
        if record == self.record && self.failure.is_none() {
            return Vec::new();
        }
        self.record = record;
        let earlier_failure = self.failure.take();
        if !self.is_asked_for && !is_worth_keeping {
            self.discard();
            return Vec::new();
        }
        let cause = match self.file.as_mut().map(|file| file.write(&self.record)) {
            Some(Ok(())) => return Vec::new(),
            other => other.and_then(Result::err),
        };
        let mut spare = RecordFile::unused();
        let not_saved = |cause: &String| format!("Not saved: {cause}");
        match spare.write(&self.record) {
            Ok(()) => {
                let news = format!("The game is kept in {} as it goes.", spare.path.display());
                self.file = Some(spare);
                cause.iter().map(not_saved).chain([news]).collect()
            }
            Err(second_cause) => {
                self.failure = cause.or(Some(second_cause));
                self.failure.iter().filter(|_| earlier_failure.is_none()).map(not_saved).collect()
            }
        }
    }

    /// Keeps the game from now on in this file, or else where it is. Gives the name of the file.
    pub fn save_as(&mut self, path: Option<PathBuf>, record: String) -> Result<PathBuf> {
        let is_current = |path: &PathBuf| {
            self.file.as_ref().is_some_and(|it| Disk.identity(&it.path) == Disk.identity(path))
        };
        let path = match (path.filter(|path| !is_current(path)), &mut self.file) {
            (None, Some(file)) => file.write(&record).map(|()| file.path.clone()).map_err(Error::Failed)?,
            (path, _) => {
                path.iter().try_for_each(|path| ensure_replaceable(path, |_| false))?;
                let mut file = path.map_or_else(RecordFile::unused, RecordFile::new);
                file.write(&record).map_err(Error::Failed)?;
                self.discard();
                self.file.insert(file).path.clone()
            }
        };
        (self.is_asked_for, self.record, self.failure) = (true, record, None);
        Ok(path)
    }

    /// Removes the file, if nobody asked for it or has touched it.
    fn discard(&mut self) {
        if let Some(file) = self.file.take().filter(|file| !self.is_asked_for && file.is_untouched()) {
            std::fs::remove_file(file.path).ok();
        }
    }

    /// Where the game is, if it is kept. If it could not be, the error holds the whole record.
    pub fn farewell(&self) -> Result<Option<String>, String> {
        if let Some(cause) = &self.failure {
            return Err(format!("{cause}\nKeep this record in a file:\n{}", self.record));
        }
        Ok(self.file.as_ref().map(|RecordFile { path, .. }| {
            let name = path.display().to_string();
            let typed = if name.contains(' ') { format!("\"{name}\"") } else { name.clone() };
            let resume =
                if self.is_open { format!(" To go on, add: --resume {typed}") } else { String::new() };
            format!("Saved in {name}.{resume}")
        }))
    }
}
