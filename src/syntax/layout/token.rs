//! Words, signs, strings and comments.

use super::characters::{is_blank, is_dash, is_invisible, is_line_break, is_name_letter, straighten};
use super::quotes::{is_quote, string_length, string_value};
use crate::diagnostic::{Code, Diagnostic, FileId, Span};
use crate::syntax::limits::{MOST_FAULTS, MOST_TOKENS, too_long};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    String,
    /// A move as written after `play` or `expect`, which may hold any sign.
    Notation,
    Sign,
    Comment,
    /// A line break that ends a statement.
    LineEnd,
    /// A line break inside a statement.
    RunOn,
    /// Already reported; the line that holds it is not parsed.
    Faulty,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: TokenKind,
    /// Straightened; for a string, its value.
    pub text: String,
    pub span: Span,
    /// Whether a space or line break comes before it.
    pub spaced: bool,
    /// How far it is indented, if it is the first on its line.
    pub indent: Option<usize>,
}

impl Token {
    pub fn is_sign(&self, signs: &[&str]) -> bool {
        self.kind == TokenKind::Sign && signs.contains(&self.text.as_str())
    }

    pub fn is_word(&self, words: &[&str]) -> bool {
        self.kind == TokenKind::Word && words.iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }

    /// Whether it is more than layout.
    pub fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Comment | TokenKind::LineEnd | TokenKind::RunOn)
    }

    pub fn ends_statement(&self) -> bool {
        self.kind == TokenKind::LineEnd || self.is_sign(&["{", "}", ";"])
    }
}

pub fn scan(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut notations = Notations::default();
    let (mut at, mut unclosed) = (0, 0);
    while unclosed <= MOST_FAULTS {
        let gap = &text[at..at + length_while(&text[at..], |c| is_blank(c) || is_invisible(c))];
        at += gap.len();
        let rest = &text[at..];
        let Some(first) = rest.chars().next() else { break };
        let (kind, length) = next_token(first, rest, notations.expected);
        let (written, span) = (&rest[..length], Span::new(file, at..at + length));
        if tokens.len() == MOST_TOKENS {
            diagnostics.push(too_long(span));
            return Vec::new();
        }
        if kind == TokenKind::Faulty {
            diagnostics.push(unclosed_string(span));
            unclosed += 1;
        }
        let begins_line = tokens.last().is_none_or(|last| last.kind == TokenKind::LineEnd);
        let token = Token {
            kind,
            text: match kind {
                TokenKind::String => string_value(written),
                TokenKind::Comment => written.trim_end().to_owned(),
                TokenKind::Sign => straighten(written).replace("-->", "->"),
                _ => straighten(written),
            },
            span,
            spaced: begins_line || gap.contains(is_blank),
            indent: begins_line.then(|| width(gap)),
        };
        notations.follow(&token);
        tokens.push(token);
        at += length;
    }
    tokens
}

/// Of an indent.
pub fn width(gap: &str) -> usize {
    gap.chars().filter(|c| is_blank(*c)).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

fn length_while(text: &str, holds: impl Fn(char) -> bool) -> usize {
    text.find(|c| !holds(c)).unwrap_or(text.len())
}

fn next_token(first: char, rest: &str, notation_expected: bool) -> (TokenKind, usize) {
    let ends_notation = |c: char| c.is_whitespace() || ",،;{}#".contains(c);
    let line = || length_while(rest, |c| !is_line_break(c));
    match first {
        '#' => (TokenKind::Comment, line()),
        _ if is_line_break(first) => (TokenKind::LineEnd, first.len_utf8()),
        _ if notation_expected && !ends_notation(first) => {
            (TokenKind::Notation, length_while(rest, |c| !ends_notation(c)))
        }
        _ if is_quote(first) => match string_length(rest) {
            Some(length) => (TokenKind::String, length),
            // Braces at the end of the line were hardly meant as part of the string.
            None => {
                let string = rest[..line()].trim_end_matches(|c| is_blank(c) || "{}".contains(c));
                (TokenKind::Faulty, string.len())
            }
        },
        '0'..='9' => (TokenKind::Number, length_while(rest, |c| c.is_ascii_digit())),
        _ if is_name_letter(first) => (TokenKind::Word, word_length(rest)),
        _ => (TokenKind::Sign, sign_length(first, rest)),
    }
}

/// A hyphen belongs to a word only between letters.
fn word_length(text: &str) -> usize {
    let (mut end, mut after_dash) = (0, false);
    for (at, c) in text.char_indices() {
        if is_name_letter(c) {
            (end, after_dash) = (at + c.len_utf8(), false);
        } else if is_dash(c) && !after_dash {
            after_dash = true;
        } else if !is_invisible(c) {
            break;
        }
    }
    end
}

fn sign_length(first: char, text: &str) -> usize {
    let ends = text.char_indices().map(|(at, c)| at + c.len_utf8()).take(3).skip(1);
    let is_one_sign = |end: &usize| {
        let sign = straighten(&text[..*end]);
        ["->", "-->", "<=", ">=", "!=", "==", "=>", "=<", "<>", "&&", "||", "//", "/*"]
            .contains(&sign.as_str())
    };
    ends.filter(is_one_sign).last().unwrap_or(first.len_utf8())
}

fn unclosed_string(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnclosedString, span, "this quotation is never closed")
        .label("it begins here")
        .help("End it with `\"`. A quotation mark inside a string is written `\\\"`.")
}

/// Knows when the words so far (`play`, `expect moves`) announce a list of moves.
#[derive(Default)]
struct Notations {
    expected: bool,
    words_on_line: usize,
    after_expect: bool,
    after_comma: bool,
}

impl Notations {
    fn follow(&mut self, token: &Token) {
        if token.kind == TokenKind::Comment || token.kind == TokenKind::LineEnd && self.after_comma {
            return;
        }
        if token.ends_statement() {
            *self = Self::default();
            return;
        }
        self.expected |= self.words_on_line == 0 && token.is_word(&["play", "agents"])
            || self.after_expect && token.is_word(&["moves", "legal", "refused", "record"]);
        self.after_expect = self.words_on_line == 0 && token.is_word(&["expect"]);
        self.after_comma = token.is_sign(&[","]);
        self.words_on_line += 1;
    }
}
