//! The disk, for the front ends: the core sees it only as [`Files`].

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a front end")]

pub mod journal;
pub mod players;
pub mod shelf;
pub mod snapshots;

use std::cmp::Reverse;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::api::storage::{Files, MAX_MEGABYTES, ReadError};
use crate::library::{Error, Variant};

/// The name of a file that is being written is this and some random letters.
const DRAFT_PREFIX: &str = ".ludus-draft-";
const DRAFT_LETTERS: usize = 10;

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Missing,
            ErrorKind::PermissionDenied => Self::Refused("you do not have permission to read it".to_owned()),
            _ => Self::Refused(error.to_string()),
        }
    }
}

/// Even if a thread has panicked while it held the lock.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Disk;

impl Files for Disk {
    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    fn read_bytes(&self, path: &Path, megabytes: u64) -> Result<Vec<u8>, ReadError> {
        let most = megabytes << 20;
        let too_large = || ReadError::Refused(format!("it is larger than the limit of {megabytes} MB"));
        // Asked before opening, since opening a pipe waits for a writer.
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(ReadError::Refused("it is a folder, not a file".to_owned()));
        }
        if !metadata.is_file() {
            return Err(ReadError::Refused("it is a device or a pipe, not an ordinary file".to_owned()));
        }
        if metadata.len() > most {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path)?.take(most + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
    }

    fn files_under(&self, folder: &Path, extension: &str) -> Option<io::Result<Vec<PathBuf>>> {
        folder.is_dir().then(|| files_under(folder, extension))
    }

    fn newest_first(&self, folder: &Path) -> Vec<String> {
        let dated = |entry: fs::DirEntry| {
            let modified = entry.metadata().and_then(|it| it.modified()).ok();
            (Reverse(modified), entry.file_name().to_string_lossy().into_owned())
        };
        let mut names: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(dated).collect();
        names.sort();
        names.into_iter().map(|(_, name)| name).collect()
    }
}

impl Variant {
    /// Reads a game or variant from disk. It needs the feature `front-ends`, which is on by default.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(path.as_ref(), &Disk)
    }
}

/// The files with this extension at any depth, sorted. Hidden folders and links to folders are passed over.
pub fn files_under(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let path = entry.path();
            if entry.file_name().to_string_lossy().starts_with('.') {
            } else if entry.file_type()?.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) {
                files.push(path.strip_prefix(".").map_or(path.clone(), Path::to_owned));
            }
        }
    }
    files.sort_by_key(|path| (path.components().count(), path.clone()));
    Ok(files)
}

/// The contents of an ordinary file of bounded size.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    Disk.read_bytes(path, MAX_MEGABYTES)
}

/// Writes the whole file or leaves it as it was. An existing file keeps its permissions, and a read-only one
/// is refused. A link is replaced rather than followed: see [`write_through`].
pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not an ordinary file"));
    }
    let permissions = existing.map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    remove_abandoned_drafts(folder);
    let mut draft = new_draft(folder)?;
    draft.as_file_mut().write_all(bytes.as_ref())?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// [`write_atomically`], for a file that the user has named: a link stays a link.
pub fn write_through(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_atomically(path.canonicalize().as_deref().unwrap_or(path), bytes)
}

/// [`write_atomically`], in a folder that is made if need be.
pub fn write_with_folders(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_atomically(path, bytes)
}

/// Locked for as long as its writer lives.
fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        // Created as any new file is; a temporary file would be readable by its owner alone.
        let draft = (tempfile::Builder::new().prefix(DRAFT_PREFIX).rand_bytes(DRAFT_LETTERS))
            .make_in(folder, |name| fs::File::create_new(name))?;
        // Where there are no locks, no draft is ever taken for abandoned.
        if draft.as_file().lock().is_err() || draft.path().exists() {
            return Ok(draft);
        }
    }
}

/// Clears away what a ludus that was stopped in the middle of a file left in this folder.
pub fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let letters = name.to_str().and_then(|name| name.strip_prefix(DRAFT_PREFIX)).unwrap_or_default();
        if letters.len() == DRAFT_LETTERS
            && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = fs::File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_what_is_not_a_file_of_fit_size() {
        let folder = tempfile::tempdir().unwrap();
        let cause = |path: &Path| read_bytes(path).unwrap_err().to_string();
        assert_eq!(cause(folder.path()), "it is a folder, not a file");
        let huge = folder.path().join("huge.lud");
        assert_eq!(cause(&huge), "there is no such file");
        fs::File::create(&huge).unwrap().set_len((MAX_MEGABYTES << 20) + 1).unwrap();
        assert_eq!(cause(&huge), "it is larger than the limit of 16 MB");
        if cfg!(unix) {
            assert!(cause(Path::new("/dev/null")).contains("a device or a pipe"));
        }
    }

    #[test]
    fn replaces_a_file_whole_unless_it_is_read_only() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.lud");
        write_atomically(&path, "first").unwrap();
        write_atomically(&path, "second").unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(write_atomically(&path, "third").is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_draft_is_removed_once_its_writer_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let (file, draft) = new_draft(folder.path()).unwrap().keep().unwrap();
        let mine = folder.path().join(".ludus-draft-notes");
        write_atomically(&mine, "mine").unwrap();
        assert!(draft.exists());
        drop(file);
        write_atomically(&folder.path().join("game.lud"), "").unwrap();
        assert!(!draft.exists() && mine.exists());
    }
}
