//! The files under one folder, and no others.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use crate::api::storage::{Files, ReadError};
use crate::disk::Disk;

/// What tells one saving of a file from the next. None if it is missing or out of bounds.
pub(super) type Stamp = Option<(Option<SystemTime>, u64)>;

/// Takes paths that start from the folder, and notes each file that is asked for.
pub(super) struct ServedFolder<'a> {
    root: &'a Path,
    asked: RefCell<Vec<(PathBuf, Stamp)>>,
}

impl<'a> ServedFolder<'a> {
    /// `root` must be canonical.
    pub fn new(root: &'a Path) -> Self {
        Self { root, asked: RefCell::default() }
    }

    /// Missing files are among them, since their coming is a change too.
    pub fn into_asked(self) -> Vec<(PathBuf, Stamp)> {
        self.asked.into_inner()
    }

    pub fn stamp(&self, path: &Path) -> Stamp {
        let metadata = self.locate(path).ok()?.metadata().ok()?;
        Some((metadata.modified().ok(), metadata.len()))
    }

    fn locate(&self, path: &Path) -> Result<PathBuf, ReadError> {
        let outside = || {
            let cause =
                "it lies outside the folder that is served. Run `ludus serve` on a folder that holds it too";
            ReadError::Refused(cause.to_owned())
        };
        // Judged by its spelling first, so that nothing is learnt of what exists elsewhere.
        if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(outside());
        }
        let written = self.root.join(path);
        match written.canonicalize() {
            Ok(real) if real.starts_with(self.root) => Ok(real),
            Ok(_) => Err(outside()),
            Err(error) => match written.ancestors().find_map(|folder| folder.canonicalize().ok()) {
                Some(real) if real.starts_with(self.root) => Err(error.into()),
                _ => Err(outside()),
            },
        }
    }
}

impl Files for ServedFolder<'_> {
    fn read(&self, path: &Path) -> Result<String, ReadError> {
        // Stamped before it is read, so that a saving in between is noticed next time.
        self.asked.borrow_mut().push((path.to_owned(), self.stamp(path)));
        Disk.read(&self.locate(path)?)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.locate(path).unwrap_or_else(|_| path.to_owned())
    }

    fn read_bytes(&self, path: &Path, megabytes: u64) -> Result<Vec<u8>, ReadError> {
        Disk.read_bytes(&self.locate(path)?, megabytes)
    }

    fn newest_first(&self, folder: &Path) -> Vec<String> {
        self.locate(folder).map(|folder| Disk.newest_first(&folder)).unwrap_or_default()
    }
}
