//! Syntax errors, in words for people who have never seen a compiler.

mod expected;
mod mismatch;
mod slips;

pub use mismatch::{mismatch, swallowed_declaration};

use super::VERSION;
use super::layout::{Line, TokenKind};
use super::limits::MOST_FAULTS;
use crate::diagnostic::{Code, Diagnostic, FileId, Span};

/// Ludii's game descriptions also end in `.lud`.
pub fn foreign_language(file: FileId, text: &str) -> Option<Diagnostic> {
    let is_comment = |line: &&str| line.is_empty() || line.starts_with("//");
    let first =
        text.lines().map(|line| line.trim().trim_start_matches('\u{feff}')).find(|line| !is_comment(line))?;
    let ludeme = first.strip_prefix('(')?.split_whitespace().next()?;
    if !["game", "match", "define", "option", "metadata", "rulesets"].contains(&ludeme) {
        return None;
    }
    let start = first.as_ptr() as usize - text.as_ptr() as usize;
    let span = Span::new(file, start..start + first.len());
    let message = "this file is written in Ludii's language, not in that of ludus";
    Some(Diagnostic::error(Code::LudiiFile, span, message).help(
        "Both use the ending `.lud`, but neither can read the other's files. Open this one in \
         Ludii, or run `ludus init` for games to start from.",
    ))
}

pub fn other_version(line: &Line) -> Option<Diagnostic> {
    let [keyword, number, ..] = line.tokens.as_slice() else { return None };
    if !keyword.is_word(&["ludus"]) || number.kind != TokenKind::Number {
        return None;
    }
    let message = format!("this file asks for version {} of the language", number.text);
    (number.text.parse() != Ok(VERSION)).then(|| {
        Diagnostic::error(Code::UnknownVersion, number.span, message).help(format!(
            "This ludus reads version {VERSION}. Install a newer one, or write `ludus {VERSION}` \
             if the number is a slip."
        ))
    })
}

pub fn missing_version(start: Span) -> Diagnostic {
    let message = "the file does not begin by saying which version of the language it uses";
    Diagnostic::error(Code::MissingVersion, start, message)
        .help(format!("Make `ludus {VERSION}` the first line, and `game \"Title\"` the second."))
}

pub fn missing_heading(start: Span) -> Diagnostic {
    Diagnostic::error(Code::MissingHeading, start, "the file does not say what it is").help(
        "After the version write `game \"Title\"`, `variant \"Title\" of \"base.lud\"` or \
         `part \"Title\" of \"whole.lud\"`.",
    )
}

/// The faults in reading order, cut short where there are too many to be of use.
pub fn first_few(mut faults: Vec<Diagnostic>) -> Vec<Diagnostic> {
    faults.sort_by_key(|fault| fault.span().start);
    if let Some(span) = faults.get(MOST_FAULTS).map(Diagnostic::span) {
        faults.truncate(MOST_FAULTS);
        let message = format!("after {MOST_FAULTS} faults, the rest of the file was not read");
        let help = "Check that this is the file you meant, then mend the first faults.";
        faults.push(Diagnostic::error(Code::TooManyFaults, span, message).help(help));
    }
    faults
}

fn keyword(line: &Line) -> String {
    let mut words = line.tokens.iter().filter(|token| !token.is_word(&["replace"]));
    words.next().map(|word| word.text.to_lowercase()).unwrap_or_default()
}

pub fn unexpected_braces(line: &Line) -> Diagnostic {
    let keyword = keyword(line);
    let help = match keyword.as_str() {
        "when" => "`when` governs all the lines below it. To govern only a few, write `if ... { }`.",
        "offer" => "For what happens when no move is legal, write `offer moves otherwise { }`.",
        _ => "Remove the braces, and write what is in them on lines of their own.",
    };
    Diagnostic::error(Code::UnexpectedBraces, line.head(), format!("`{keyword}` takes no braces here"))
        .help(help)
}

pub fn missing_braces(line: &Line) -> Diagnostic {
    let message = format!("this `{}` needs braces after it", keyword(line));
    Diagnostic::error(Code::MissingBraces, line.head(), message)
        .help("End the line with `{`, write what belongs to it below, and close with `}`.")
}

pub fn repeated_line(line: &Line) -> Diagnostic {
    let message = format!("there can be only one `{}` line here", keyword(line));
    Diagnostic::error(Code::RepeatedLine, line.head(), message)
        .label("this is the second")
        .help("Remove one, or make the two into one.")
}

pub fn missing_line(declaration: &Line, form: &str) -> Diagnostic {
    let wanted = form.split(' ').next().unwrap_or_default();
    let message = format!("this `{}` has no `{wanted}` line", keyword(declaration));
    Diagnostic::error(Code::MissingLine, declaration.head(), message)
        .help(format!("Add one inside its braces: `{form}`."))
}

pub fn crowded_step(action: Span, other: Span) -> Diagnostic {
    let message = "a step that throws or offers moves can do nothing else";
    Diagnostic::error(Code::CrowdedStep, other, message)
        .also(action, "the step already does this")
        .help("Give this line a step of its own, and name that step in `turn`.")
}

pub fn else_without_if(span: Span) -> Diagnostic {
    Diagnostic::error(Code::MisplacedLine, span, "this `else` follows no `if`")
        .help("Write it straight after the closing brace: `if CONDITION { ... } else { ... }`.")
}

pub fn late_preparation(line: &Line, first_action: Span) -> Diagnostic {
    let message = format!("`{}` cannot come after play has begun", keyword(line));
    Diagnostic::error(Code::MisplacedLine, line.head(), message)
        .also(first_action, "play begins here")
        .help("Move it to the top of the example.")
}

pub fn number_too_large(span: Span, largest: u64) -> Diagnostic {
    Diagnostic::error(Code::NumberTooLarge, span, "this number is too large")
        .help(format!("The largest that can stand here is {largest}."))
}

pub fn fraction_too_long(span: Span, decimals: usize) -> Diagnostic {
    Diagnostic::error(Code::NumberTooLarge, span, "this fraction has too many digits")
        .help(format!("Round it to at most {decimals} decimal places."))
}
