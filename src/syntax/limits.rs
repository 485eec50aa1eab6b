//! Bounds on what a file may hold. The tree is walked recursively, so its depth must be bounded.

use crate::diagnostic::{Diagnostic, Span};

pub const DEEPEST_BRACKETS: usize = 32;
pub const DEEPEST_BLOCKS: usize = 32;
/// Counts each `else if`, and each variable of a `for`, as one more level.
pub const DEEPEST_STATEMENTS: usize = 64;
/// Operations within operations; each link of a chain such as `a or b or c` is one.
pub const DEEPEST_EXPRESSION: usize = 128;
pub const MOST_IFS_IN_A_LINE: usize = 32;
/// Past this many faults, the file is probably not meant for us.
pub const MOST_FAULTS: usize = 50;

pub fn too_deep(span: Span, things: &str, limit: usize) -> Diagnostic {
    let message = format!("there are more than {limit} {things} within one another here");
    Diagnostic::error("too-deep", span, message)
        .help("Divide it into parts, and name them with `let` or give each a clause of its own.")
}
