//! A line that the grammar does not accept.

use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::{Mismatch, Rule};
use crate::syntax::layout::Line;

pub fn mismatch(_block: Rule, line: &Line, mismatch: &Mismatch) -> Diagnostic {
    let token = &line.tokens[mismatch.at.min(line.tokens.len() - 1)];
    Diagnostic::error("syntax-error", token.span, format!("Expected {:?}", mismatch.expected))
}
