//! What an editor asks about a file that is being written.

mod completion;
mod hover;
mod names;
mod outline;

use std::path::{Path, PathBuf};

pub use completion::{Completion, complete};
pub use hover::hover;
pub use names::definitions;
pub use outline::{Symbol, outline};

use crate::apparatus::Apparatus;
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::input::Files;
use crate::study::check;

/// What a word stands for.
#[derive(Clone, Copy)]
pub enum Kind {
    Keyword,
    Clause,
    /// A player, a kind of piece, a throw or a built-in name.
    Constant,
    Local,
    Crux,
    Reading,
    Source,
    Passage,
    Script,
    Measure,
    Claim,
    Include,
}

/// A place in a file, with the game to which the file belongs.
pub struct Cursor<'a> {
    pub apparatus: Apparatus,
    path: PathBuf,
    /// Empty, and in the apparatus's copy of the file.
    span: Span,
    files: &'a dyn Files,
}

impl<'a> Cursor<'a> {
    pub fn new(path: &Path, offset: usize, files: &'a dyn Files) -> Option<Self> {
        let (apparatus, identity) = (Apparatus::load(path, files), files.identity(path));
        // A part is read twice, and its clauses come from the second reading.
        let index =
            apparatus.sources.files().iter().rposition(|file| files.identity(&file.path) == identity)?;
        Some(Self {
            apparatus,
            path: path.to_owned(),
            span: Span::new(FileId(index as u32), offset..offset),
            files,
        })
    }
}

/// All that can be found wrong without playing.
pub fn examine(apparatus: &Apparatus) -> Vec<Diagnostic> {
    apparatus
        .settle(&[])
        .map_or_else(|_| apparatus.diagnostics.clone(), |defaults| check::examine(apparatus, &defaults))
}
