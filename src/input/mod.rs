//! The one place where users' files become text.

mod decode;
mod form;
mod lines;
mod paths;
mod printable;

use std::path::{Path, PathBuf};

pub use decode::{decode, decode_as, decode_verbatim, encoding_of};
pub use form::SavedForm;
pub use lines::Lines;
pub use paths::{beside, find_beside, quoted_verbatim};
pub use printable::{printable, tidy, with_even_lines};

pub const MAX_MEGABYTES: u64 = 16;
/// The results of a large sweep are far longer than any file of rules.
pub const MAX_RESULTS_MEGABYTES: u64 = 1024;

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
    fn read(&self, path: &Path) -> Result<String, ReadError> {
        self.read_verbatim(path).map(|text| tidy(&text))
    }

    /// The text with its accents as they were saved, which is how it spells the names of other files.
    fn read_verbatim(&self, path: &Path) -> Result<String, ReadError> {
        decode_verbatim(&self.read_bytes(path, MAX_MEGABYTES)?)
    }

    /// One name for a file however it is reached, so that cycles can be found.
    fn identity(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// The contents of an ordinary file of no more than this size.
    fn read_bytes(&self, path: &Path, megabytes: u64) -> Result<Vec<u8>, ReadError>;

    /// The names in a folder, of the latest file first.
    fn newest_first(&self, folder: &Path) -> Vec<String>;

    /// The files with this extension at any depth, sorted. None unless it is a folder that may be searched.
    fn files_under(&self, _folder: &Path, _extension: &str) -> Option<std::io::Result<Vec<PathBuf>>> {
        None
    }
}

/// Whether the file's name has this ending, and so has whatever it is a link to. A file that a stranger's
/// variant names must pass this before any of it is shown.
pub fn has_extension(files: &dyn Files, path: &Path, extension: &str) -> bool {
    let fits = |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(extension));
    fits(path) && fits(&files.identity(path))
}
