//! The one place where users' files become text.

use std::path::{Path, PathBuf};

/// Why a file could not be read, as the end of "cannot read FILE: ...".
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("there is no such file")]
    Missing,
    #[error("{0}")]
    Refused(String),
}

/// Where files come from: the disk, an editor's unsaved buffers, or a test.
pub trait Files {
    /// The decoded text, with `\n` line ends and composed accents.
    fn read(&self, path: &Path) -> Result<String, ReadError>;

    /// One name for a file however it is reached, so that cycles can be found.
    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<String, ReadError> {
        std::fs::read_to_string(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => ReadError::Missing,
            _ => ReadError::Refused(error.to_string()),
        })
    }
}

/// The file that `written` names when it stands in the file `from`.
pub fn beside(from: &Path, written: &str) -> PathBuf {
    let mut path = from.parent().unwrap_or(Path::new("")).to_owned();
    for part in written.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if path.file_name().is_some() => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}
