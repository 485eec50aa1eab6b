//! Learnt players, in the user's folder for caches.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use super::{Disk, locked, read_bytes, write_with_folders};
use crate::api::storage::{Files, PlayerStore};

const EXTENSION: &str = "ludus-player";
/// Beyond so many bytes, the players that were learnt first are removed.
const MOST_ON_DISK: u64 = 256 << 20;
const MOST_IN_MEMORY: usize = 8;

pub struct PlayerCache {
    folder: Option<PathBuf>,
    /// The last that could not be written, so that the workbench does not learn its player anew for every move.
    unwritten: Mutex<Vec<(String, Vec<u8>)>>,
}

impl PlayerCache {
    /// `LUDUS_CACHE` may name the folder; if it is empty, there is none.
    pub fn of_the_user() -> Self {
        let folder = match std::env::var_os("LUDUS_CACHE") {
            Some(named) => (!named.is_empty()).then(|| named.into()),
            None => dirs::cache_dir().map(|caches| caches.join("ludus")),
        };
        Self { folder, unwritten: Mutex::default() }
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(name).with_extension(EXTENSION))
    }

    fn trim(&self) {
        let Some(folder) = &self.folder else { return };
        let (paths, mut size) = (Disk.newest_first(folder).into_iter().map(|name| folder.join(name)), 0);
        for path in paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION)) {
            size += fs::metadata(&path).map_or(0, |it| it.len());
            if size > MOST_ON_DISK {
                fs::remove_file(path).ok();
            }
        }
    }
}

impl PlayerStore for PlayerCache {
    fn recall(&self, name: &str) -> Option<Vec<u8>> {
        let held =
            locked(&self.unwritten).iter().find(|(known, _)| known == name).map(|(_, bytes)| bytes.clone());
        held.or_else(|| read_bytes(&self.path(name)?).ok())
    }

    fn keep(&self, name: &str, bytes: Vec<u8>) {
        if self.path(name).is_some_and(|path| write_with_folders(&path, &bytes).is_ok()) {
            return self.trim();
        }
        let mut unwritten = locked(&self.unwritten);
        unwritten.insert(0, (name.to_owned(), bytes));
        unwritten.truncate(MOST_IN_MEMORY);
    }
}
