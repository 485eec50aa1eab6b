//! Formatting a file without harm to what its author wrote in it.

use crate::diagnostic::FileId;
use crate::input::{SavedForm, tidy, with_even_lines};
use crate::syntax::{self, TokenKind};

/// Why a file that could be laid out is better left alone.
#[derive(Debug, thiserror::Error)]
pub enum Harm {
    #[error("some of its bytes are not text, and would be lost; retype what an editor shows as \u{FFFD}")]
    Malformed,
    #[error(
        "it has characters that would not survive; `ludus fmt --check` shows the changes, to make by hand"
    )]
    Characters,
    #[error("it seems to be in {0}, in which its text might not survive; save it as UTF-8 first")]
    Encoding(&'static str),
}

/// The layout of `formatted` in the very characters that were typed. An accent stays decomposed, since it may
/// stand in the name of a file.
pub fn in_typed_characters(typed: &str, formatted: &str) -> Option<String> {
    syntax::format(FileId::default(), &with_even_lines(typed)).ok().filter(|text| tidy(text) == formatted)
}

/// What should take the place of `saved`, which reads as `typed` and is laid out as `formatted`.
pub fn in_saved_form(saved: &[u8], typed: &str, formatted: &str) -> Result<Vec<u8>, Harm> {
    let form = SavedForm::of(saved).ok_or(Harm::Malformed)?;
    let text = in_typed_characters(typed, formatted).ok_or(Harm::Characters)?;
    match form.guess() {
        None => form.encode(&text).ok_or(Harm::Characters),
        Some(guess) => (form.encode(&text))
            .filter(|_| beyond_ascii(&text) == beyond_ascii(typed))
            .ok_or(Harm::Encoding(guess)),
    }
}

/// The characters of names, strings and comments that depend on the encoding. Under a wrong guess, what
/// looks like a spare no-break space may be part of a letter.
fn beyond_ascii(text: &str) -> String {
    let text = text.replace('\r', "\n");
    let mut found = String::new();
    for token in syntax::tokens(FileId::default(), &text, &mut Vec::new()) {
        let mut written = text[token.span.range()].chars();
        match token.kind {
            TokenKind::Comment => {}
            TokenKind::String => drop((written.next(), written.next_back())),
            TokenKind::Word | TokenKind::Notation if !token.text.is_ascii() => {}
            _ => continue,
        }
        found.extend(written.filter(|it| !it.is_ascii()));
    }
    found
}
