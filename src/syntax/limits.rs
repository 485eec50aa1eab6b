//! Bounds on what a file may hold. The tree is walked recursively, so its depth must be bounded.

use crate::diagnostic::{Code, Diagnostic, Span};

pub const DEEPEST_BRACKETS: usize = 32;
pub const DEEPEST_BLOCKS: usize = 32;
/// Counts each `else if`, and each variable of a `for`, as one more level.
pub const DEEPEST_STATEMENTS: usize = 64;
/// Operations within operations; each link of a chain such as `a or b or c` is one.
pub const DEEPEST_EXPRESSION: usize = 128;
pub const MOST_IFS_IN_A_LINE: usize = 32;
/// Words, signs and line breaks in one file; about 50,000 lines.
pub const MOST_TOKENS: usize = 500_000;
/// In bytes, apart from spaces and strings.
pub const LONGEST_STATEMENT: usize = 50_000;
/// Past this many faults, the file is probably not meant for us.
pub const MOST_FAULTS: usize = 50;

pub fn too_deep(span: Span, things: &str, limit: usize) -> Diagnostic {
    let message = format!("there are more than {limit} {things} within one another here");
    Diagnostic::error(Code::TooDeep, span, message)
        .help("Divide it into parts, and name them with `let` or give each a clause of its own.")
}

pub fn too_long(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("this file has more than {MOST_TOKENS} words and signs"))
        .label("reading stopped here")
        .help("Divide it into parts, and join them with `include`.")
}

pub fn statement_too_long(start: Span) -> Diagnostic {
    Diagnostic::error(
        Code::Limit,
        start,
        format!("this statement is longer than {LONGEST_STATEMENT} characters"),
    )
    .help("Divide it into parts, and name them with `let`.")
}
