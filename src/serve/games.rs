//! The games in the folder that is served, read again whenever one of their files is saved.

use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::folder::{ServedFolder, Stamp};
use crate::api::storage::{Files, has_extension};
use crate::api::workbench::Listed;
use crate::api::{Apparatus, Error, Result};
use crate::disk::files_under;

const MOST_KEPT: usize = 16;
const MOST_LISTED: usize = 2_000;

pub struct ServedGames {
    root: PathBuf,
    kept: Mutex<FxHashMap<String, Arc<Loaded>>>,
}

/// A game as its files stood when they were read.
pub(super) struct Loaded {
    pub apparatus: Apparatus,
    files: Vec<(PathBuf, Stamp)>,
}

impl Loaded {
    /// Changes whenever one of the files does.
    pub fn revision(&self) -> String {
        format!("{:x}", FxBuildHasher.hash_one(&self.files))
    }
}

impl ServedGames {
    pub fn open(folder: &Path) -> io::Result<Self> {
        if !folder.is_dir() {
            let cause = if folder.exists() { "it is not a folder" } else { "there is no such folder" };
            return Err(io::Error::other(cause));
        }
        Ok(Self { root: folder.canonicalize()?, kept: Mutex::default() })
    }

    /// The games and variants, without their parts.
    pub(super) fn list(&self) -> Result<Vec<Listed>> {
        let found = files_under(&self.root, "lud")
            .map_err(|error| Error::Failed(format!("The folder cannot be searched: {error}.")))?;
        let folder = ServedFolder::new(&self.root);
        let listed = |path: &PathBuf| {
            let path = path.strip_prefix(&self.root).ok().filter(|path| folder.stamp(path).is_some())?;
            Listed::of(path.to_string_lossy().replace('\\', "/"), &folder.read(path).unwrap_or_default())
        };
        Ok(found.iter().take(MOST_LISTED).filter_map(listed).collect())
    }

    /// The game as it now stands, with whatever faults it has.
    pub(super) fn load(&self, file: &str) -> Result<Arc<Loaded>> {
        let folder = ServedFolder::new(&self.root);
        if !has_extension(&folder, Path::new(file), "lud") {
            return Err(Error::Failed(format!("`{file}` is not a ludus file: its name must end in `.lud`.")));
        }
        let known = self.kept().get(file).cloned();
        let is_fresh = |it: &Arc<Loaded>| it.files.iter().all(|(path, stamp)| folder.stamp(path) == *stamp);
        if let Some(loaded) = known.filter(is_fresh) {
            return Ok(loaded);
        }
        let apparatus = Apparatus::load(Path::new(file), &folder);
        let loaded = Arc::new(Loaded { apparatus, files: folder.into_asked() });
        let mut kept = self.kept();
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.insert(file.to_owned(), loaded.clone());
        Ok(loaded)
    }

    fn kept(&self) -> MutexGuard<'_, FxHashMap<String, Arc<Loaded>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
