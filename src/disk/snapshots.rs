//! Reading, writing and clearing away the files of snapshots.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Disk, files_under, write_with_folders};
use crate::api::SnapshotStore;
use crate::api::storage::{Files, ReadError, SNAPSHOT_FOLDER, SnapshotFile, parse_snapshots};

impl SnapshotStore for Disk {
    fn snapshots(&self, path: &Path) -> Result<SnapshotFile, String> {
        if path.parent().is_some_and(Path::is_symlink) {
            return Err(format!(
                "`{SNAPSHOT_FOLDER}` is a link, and snapshots are kept only in a real folder"
            ));
        }
        match self.read(path) {
            Err(ReadError::Missing) => Ok(SnapshotFile::default()),
            other => parse_snapshots(&other.map_err(|cause| cause.to_string())?),
        }
    }

    fn replace_snapshots(&self, path: &Path, text: Option<String>) -> io::Result<()> {
        text.map_or_else(|| fs::remove_file(path), |text| write_with_folders(path, text))
    }
}

/// A file of snapshots that has no game.
pub struct Stray {
    pub path: PathBuf,
    /// Otherwise it may be a copy that the user is keeping.
    pub is_own: bool,
}

pub fn strays(folder: &Path) -> io::Result<Vec<Stray>> {
    let stray = |path: PathBuf| {
        let home = path.parent().filter(|parent| parent.ends_with(SNAPSHOT_FOLDER))?.parent()?;
        let neighbours = fs::read_dir(Path::new(".").join(home)).ok()?.flatten().map(|entry| entry.path());
        let games: Vec<_> =
            neighbours.filter(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("lud"))).collect();
        // Asked of the system too, to which two spellings may be one name.
        let is_there = home.join(path.file_name()?).with_extension("lud").exists();
        if is_there || games.iter().any(|game| game.file_stem() == path.file_stem()) {
            return None;
        }
        let is_own = Disk.snapshots(&path).ok()?.is_own(&path, !games.is_empty());
        Some(Stray { path, is_own })
    };
    Ok(files_under(folder, "txt")?.into_iter().filter_map(stray).collect())
}
