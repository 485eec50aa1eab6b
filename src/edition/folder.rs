//! Writing an edition into a folder without harm to anything else in it.
//!
//! A manifest lists the files of the last build with their hashes. Only a file that is listed there, and has
//! not been changed since, is ever replaced or removed.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::input::write_atomically;
use crate::report::grounds::abridged;
use crate::report::provenance::sha256;

const MANIFEST_VERSION: u32 = 1;

/// The contents of each file, by its path within the edition.
pub type Pages = BTreeMap<String, String>;

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error(
        "nothing was written: {} already has {}, which ludus did not write or which has been changed since\n\
         Move what is in the way, or name another folder with `--out`.",
        folder.display(), abridged(files, 3)
    )]
    InTheWay { folder: PathBuf, files: Vec<String> },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: std::io::Error },
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    #[serde(rename = "ludus-edition")]
    version: u32,
    files: BTreeMap<String, String>,
}

pub struct Folder {
    path: PathBuf,
    manifest_name: String,
    earlier: BTreeMap<String, String>,
}

impl Folder {
    /// Each format keeps its own manifest, so that they can share a folder.
    pub fn open(path: &Path, format: &str) -> Result<Self, FolderError> {
        let manifest_name = format!("ludus-{format}.json");
        let manifest = match std::fs::read(path.join(&manifest_name)) {
            Ok(bytes) => {
                serde_json::from_slice(&bytes).ok().filter(|it: &Manifest| it.version == MANIFEST_VERSION)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Some(Manifest::default()),
            Err(cause) => return Err(FolderError::Unwritable { path: path.to_owned(), cause }),
        };
        match manifest {
            Some(Manifest { files, .. }) => Ok(Self { path: path.to_owned(), manifest_name, earlier: files }),
            None => Err(FolderError::InTheWay { folder: path.to_owned(), files: vec![manifest_name] }),
        }
    }

    /// Line ends do not count, since version control may change them.
    fn hash_of(&self, name: &str) -> Option<String> {
        let path = self.path.join(name);
        path.is_file()
            .then(|| std::fs::read_to_string(path).ok().map(|text| sha256(&text.replace("\r\n", "\n"))))
            .flatten()
    }

    /// Whether the last build wrote this file, as it now is.
    fn owns(&self, name: &str) -> bool {
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        is_inside && self.earlier.get(name).is_some_and(|hash| self.hash_of(name).as_ref() == Some(hash))
    }

    /// Fails if any of these files is there and is not ours to replace.
    pub fn make_way_for<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<(), FolderError> {
        let is_foreign = |name: &&str| self.path.join(name).symlink_metadata().is_ok() && !self.owns(name);
        let files: Vec<_> = names.into_iter().filter(is_foreign).map(str::to_owned).collect();
        if files.is_empty() {
            Ok(())
        } else {
            Err(FolderError::InTheWay { folder: self.path.clone(), files })
        }
    }

    pub fn write(&self, pages: &Pages) -> Result<(), FolderError> {
        let files: BTreeMap<_, _> = pages.iter().map(|(name, text)| (name.clone(), sha256(text))).collect();
        let is_changed = |name: &&str| self.hash_of(name).as_ref() != files.get(*name);
        let mut changed: Vec<_> = pages.keys().map(String::as_str).filter(is_changed).collect();
        self.make_way_for(changed.iter().copied())?;
        // The front page goes last, so that a build which is cut short can be run again.
        changed.sort_by_key(|name| *name == super::FRONT_PAGE);
        for name in changed {
            self.put(name, pages[name].as_bytes())?;
        }
        for name in self.earlier.keys().filter(|name| !pages.contains_key(*name) && self.owns(name)) {
            let path = self.path.join(name);
            std::fs::remove_file(&path)
                .map_err(|cause| FolderError::Unwritable { path: path.clone(), cause })?;
            if let Some(folder) = path.parent().filter(|folder| *folder != self.path) {
                // This fails, as it should, unless the folder is now empty.
                std::fs::remove_dir(folder).ok();
            }
        }
        let manifest = serde_json::json!(Manifest { version: MANIFEST_VERSION, files });
        self.put(&self.manifest_name, format!("{manifest:#}\n").as_bytes())
    }

    fn put(&self, name: &str, bytes: &[u8]) -> Result<(), FolderError> {
        let path = self.path.join(name);
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| write_atomically(&path, bytes))
            .map_err(|cause| FolderError::Unwritable { path, cause })
    }
}
