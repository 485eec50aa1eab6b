//! Divides a file into tokens, lines and blocks, before any line is parsed.

mod characters;
mod outline;
mod quotes;
mod run_on;
mod token;

pub use characters::{is_line_break, straighten};
pub use outline::{Line, outline};
pub use quotes::with_straight_quotes;
pub use run_on::JOINING_WORDS;
pub use token::{Token, TokenKind, width};

use crate::diagnostic::{Diagnostic, FileId};

/// Every token of a file, with comments and line breaks. Faulty ones are reported and marked.
pub fn tokens(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Token> {
    let mut tokens = token::scan(file, text, diagnostics);
    run_on::match_brackets(&mut tokens, diagnostics);
    run_on::join_lines(&mut tokens);
    tokens
}
