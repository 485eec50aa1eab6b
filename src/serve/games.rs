//! The games in the folder that is served, read again whenever one of their files is saved.

use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::folder::{ServedFolder, Stamp};
use crate::api::storage::{Files, has_extension};
use crate::api::workbench::{Games, Listed, load_beside};
use crate::api::{Apparatus, Error, Result};
use crate::disk::{files_under, locked};

const MOST_KEPT: usize = 16;
const MOST_LISTED: usize = 2_000;

pub struct ServedGames {
    root: PathBuf,
    kept: Mutex<FxHashMap<Key, Arc<Loaded>>>,
}

/// A game as its files stood when they were read.
struct Loaded {
    apparatus: Arc<Apparatus>,
    files: Vec<(PathBuf, Stamp)>,
}

/// A file, and any draft.
type Key = (String, Option<String>);

impl ServedGames {
    pub fn open(folder: &Path) -> io::Result<Self> {
        if !folder.is_dir() {
            let cause = if folder.exists() { "it is not a folder" } else { "there is no such folder" };
            return Err(io::Error::other(cause));
        }
        Ok(Self { root: folder.canonicalize()?, kept: Mutex::default() })
    }

    /// Changes whenever one of the files does.
    pub(super) fn revision(&self, file: &str) -> Result<String> {
        Ok(format!("{:x}", FxBuildHasher.hash_one(&self.loaded(file, None)?.files)))
    }

    fn loaded(&self, file: &str, draft: Option<&str>) -> Result<Arc<Loaded>> {
        let folder = ServedFolder::new(&self.root);
        if !has_extension(&folder, Path::new(file), "lud") {
            return Err(Error::Failed(format!("`{file}` is not a ludus file: its name must end in `.lud`.")));
        }
        let key = (file.to_owned(), draft.map(str::to_owned));
        let known = locked(&self.kept).get(&key).cloned();
        let is_fresh = |it: &Arc<Loaded>| it.files.iter().all(|(path, stamp)| folder.stamp(path) == *stamp);
        if let Some(loaded) = known.filter(is_fresh) {
            return Ok(loaded);
        }
        let apparatus = load_beside(Path::new(file), &[], draft, &folder).into();
        let loaded = Arc::new(Loaded { apparatus, files: folder.into_asked() });
        let mut kept = locked(&self.kept);
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.insert(key, loaded.clone());
        Ok(loaded)
    }
}

impl Games for ServedGames {
    fn list(&self) -> Result<Vec<Listed>> {
        let found = files_under(&self.root, "lud")
            .map_err(|error| Error::Failed(format!("The folder cannot be searched: {error}.")))?;
        let folder = ServedFolder::new(&self.root);
        let listed = |path: &PathBuf| {
            let path = path.strip_prefix(&self.root).ok().filter(|path| folder.stamp(path).is_some())?;
            Listed::of(path.to_string_lossy().replace('\\', "/"), &folder.read(path).unwrap_or_default())
        };
        Ok(found.iter().take(MOST_LISTED).filter_map(listed).collect())
    }

    fn load(&self, file: &str, draft: Option<&str>) -> Result<Arc<Apparatus>> {
        Ok(self.loaded(file, draft)?.apparatus.clone())
    }
}
