//! The one place where users' files become text.

mod decode;
mod disk;
mod form;
mod lines;
mod paths;
mod printable;

use std::path::{Path, PathBuf};

pub use decode::{decode, decode_as, decode_verbatim};
pub use disk::{
    MAX_RESULTS_MEGABYTES, read_bytes, read_results, remove_abandoned_drafts, write_atomically, write_through,
};
pub use form::SavedForm;
pub use lines::Lines;
pub use paths::{beside, find_beside, quoted_verbatim};
pub use printable::{printable, tidy, with_even_lines};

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

    /// The text with its accents as they were saved, which is how it spells the names of other files.
    fn read_verbatim(&self, path: &Path) -> Result<String, ReadError> {
        self.read(path)
    }

    /// One name for a file however it is reached, so that cycles can be found.
    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<String, ReadError> {
        decode(&read_bytes(path)?)
    }

    fn read_verbatim(&self, path: &Path) -> Result<String, ReadError> {
        decode_verbatim(&read_bytes(path)?)
    }
}

/// Whether the file's name has this ending, and so has whatever it is a link to. A file that a stranger's
/// variant names must pass this before any of it is shown.
pub fn has_extension(files: &dyn Files, path: &Path, extension: &str) -> bool {
    let fits = |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(extension));
    fits(path) && fits(&files.identity(path))
}
