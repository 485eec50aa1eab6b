//! Habits from prose and from other languages.

use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::layout::{Token, TokenKind};

/// Explains the sign at which a line went wrong, if it is a well-known slip.
pub fn foreign_sign(tokens: &[Token], at: usize) -> Option<Diagnostic> {
    let token = tokens.get(at).filter(|token| token.kind == TokenKind::Sign)?;
    let sign = token.text.as_str();
    let is_last = at + 1 == tokens.len();
    let help = match sign {
        "==" => "Write `is` to compare, as in `count(my men) is 0`, and one `=` to define.",
        "&&" | "&" => "Write `and`.",
        "||" | "|" => "Write `or`.",
        "!" | "¬" | "~" if !is_last => "Write `not`.",
        "<>" => "Write `is not`.",
        "=<" => "Write `<=`.",
        "=>" => "Write `>=` for \"at least\", or `->` in a row of throws.",
        "//" | "/*" => "A comment begins with `#` and runs to the end of the line.",
        "%" | "-" | "*" | "•" if at == 0 => "Remove it, or write `#` to make the line a comment.",
        "%" => "Write `mod` for a remainder.",
        "_" => "Join the words of a name with hyphens, as in `king-safety`.",
        "'" | "‘" | "’" | "`" | "‚" if token.spaced => "Put text in \"double quotation marks\".",
        "'" | "‘" | "’" => "A name holds only letters, digits and hyphens. Leave out the apostrophe.",
        "." | "!" | "?" if is_last => "A line needs nothing to end it. Remove this sign.",
        _ if sign.is_ascii() => return None,
        _ => "Remove it, or put it inside a string or a comment.",
    };
    let message = match sign.chars().next() {
        Some(odd) if !odd.is_ascii() => format!("`{sign}` (U+{:04X}) has no meaning here", odd as u32),
        _ => format!("`{sign}` has no meaning here"),
    };
    Some(Diagnostic::error(Code::UnknownSign, token.span, message).help(help))
}
