//! Reading, writing and clearing away the files of snapshots.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Disk, files_under, write_atomically};
use crate::input::{Files, ReadError};
use crate::session::snapshots::{FOLDER, Snapshot, SnapshotFile, parse};

/// None are kept if there is no file. An error is the end of "cannot use FILE: ...".
pub fn read(path: &Path) -> Result<SnapshotFile, String> {
    if path.parent().is_some_and(Path::is_symlink) {
        return Err(format!("`{FOLDER}` is a link, and snapshots are kept only in a real folder"));
    }
    match Disk.read(path) {
        Err(ReadError::Missing) => Ok(SnapshotFile::default()),
        other => parse(&other.map_err(|cause| cause.to_string())?),
    }
}

/// A file that would say nothing is removed.
pub fn replace(path: &Path, kept: &SnapshotFile, snapshots: &[Snapshot]) -> io::Result<()> {
    let Some(text) = kept.text_with(path, snapshots) else { return fs::remove_file(path) };
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_atomically(path, text)
}

/// A file of snapshots that has no game.
pub enum Stray {
    Orphan(PathBuf),
    /// It may be a copy that the user is keeping.
    Unknown(PathBuf),
}

pub fn strays(folder: &Path) -> io::Result<Vec<Stray>> {
    let stray = |path: PathBuf| {
        let home = path.parent().filter(|parent| parent.ends_with(FOLDER))?.parent()?;
        let neighbours = fs::read_dir(Path::new(".").join(home)).ok()?.flatten().map(|entry| entry.path());
        let games: Vec<_> =
            neighbours.filter(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("lud"))).collect();
        // Asked of the system too, to which two spellings may be one name.
        let is_there = home.join(path.file_name()?).with_extension("lud").exists();
        if is_there || games.iter().any(|game| game.file_stem() == path.file_stem()) {
            return None;
        }
        let is_own = read(&path).ok()?.is_own(&path, !games.is_empty());
        Some(if is_own { Stray::Orphan(path) } else { Stray::Unknown(path) })
    };
    Ok(files_under(folder, "txt")?.into_iter().filter_map(stray).collect())
}
