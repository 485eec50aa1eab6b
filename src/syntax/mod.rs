//! Text to a tree with spans, and back again.

mod expression;
mod script;
mod statement;
mod tree;

pub use expression::*;
pub use script::*;
pub use statement::*;
pub use tree::*;

use crate::diagnostic::{Diagnostic, FileId};

/// Parses as much as can be parsed, and reports the rest.
pub fn parse(_file: FileId, _text: &str, _diagnostics: &mut Vec<Diagnostic>) -> File {
    todo!()
}
