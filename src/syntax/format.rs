//! Lays a file out evenly, keeping its comments and its author's line breaks.

use super::layout::{self, Token, TokenKind, is_line_break, with_straight_quotes};
use super::parser::{meaning, parse};
use crate::diagnostic::{Code, Diagnostic, FileId, Span};

const INDENT: usize = 2;
const SPACED_SIGNS: &[&str] = &["{", "}", "=", "->", "<", ">", "<=", ">=", "!=", "+", "*", "/"];

/// The file laid out afresh, or the syntax errors that prevent it.
pub fn format(file: FileId, text: &str) -> Result<String, Vec<Diagnostic>> {
    let mut faults = Vec::new();
    parse(file, text, &mut faults);
    if !faults.is_empty() {
        return Err(faults);
    }
    let tokens = layout::tokens(file, text, &mut faults);
    let mut printer = Printer::default();
    for token in &tokens {
        printer.print(token, &text[token.span.range()]);
    }
    let formatted = printer.text + "\n";
    if meaning(&formatted) != meaning(text) {
        let message = "formatting would change what this file means, so it was left as it is";
        let fault = Diagnostic::error(Code::CannotFormat, Span::new(file, 0..0), message);
        return Err(vec![fault.help("The fault is in ludus, not in the file. Please report it.")]);
    }
    Ok(formatted)
}

#[derive(Default)]
struct Printer<'a> {
    text: String,
    previous: Option<&'a Token>,
    /// Line breaks since the previous token.
    breaks: usize,
    in_statement: bool,
    /// Of the line being printed, and of the same line in the original.
    indent: usize,
    original_indent: usize,
    /// Of the line on which the latest statement began.
    statement_indent: usize,
    /// For each open brace or bracket, the indent of its closing partner.
    braces: Vec<usize>,
    brackets: Vec<usize>,
}

impl<'a> Printer<'a> {
    fn print(&mut self, token: &'a Token, written: &str) {
        if matches!(token.kind, TokenKind::LineEnd | TokenKind::RunOn) {
            self.breaks += 1;
            self.in_statement &= token.kind == TokenKind::RunOn;
            return;
        }
        match self.previous {
            Some(previous) if self.breaks > 0 => self.begin_line(previous, token),
            Some(previous) if needs_space(previous, token) => self.text.push(' '),
            Some(_) => {}
            None => self.original_indent = token.indent.unwrap_or(0),
        }
        match token.kind {
            TokenKind::String => self.print_string(written),
            _ => self.text.push_str(&token.text),
        }
        self.follow(token);
        (self.previous, self.breaks) = (Some(token), 0);
    }

    fn begin_line(&mut self, previous: &Token, first: &Token) {
        let keeps_blank = self.breaks > 1 && !previous.is_sign(&["{"]) && !first.is_sign(&["}"]);
        self.text.push_str(if keeps_blank { "\n\n" } else { "\n" });
        self.original_indent = first.indent.unwrap_or(0);
        self.indent = match (self.braces.last(), self.brackets.last()) {
            (_, Some(opener)) if first.is_sign(&[")", "]"]) => *opener,
            (_, Some(opener)) => opener + INDENT,
            (Some(opener), None) if first.is_sign(&["}"]) => *opener,
            _ if self.in_statement && first.is_sign(&["{"]) => self.statement_indent,
            _ if self.in_statement => self.statement_indent + INDENT,
            (opener, None) => opener.map_or(0, |opener| opener + INDENT),
        };
        self.text.push_str(&" ".repeat(self.indent));
    }

    /// The later lines of a long string keep their place relative to its first.
    fn print_string(&mut self, written: &str) {
        let straight = with_straight_quotes(written);
        let mut lines = straight.split(is_line_break);
        self.text.push_str(lines.next().unwrap_or_default());
        for line in lines {
            self.text.truncate(self.text.trim_end_matches([' ', '\t']).len());
            let words = line.trim_start();
            let hanging = layout::width(&line[..line.len() - words.len()]);
            let indent = self.indent + hanging.saturating_sub(self.original_indent);
            self.text.push_str(&format!("\n{}{words}", " ".repeat(indent)));
        }
    }

    fn follow(&mut self, token: &Token) {
        if !token.is_code() {
            return;
        }
        if !self.in_statement {
            self.statement_indent = self.indent;
        }
        self.in_statement = !token.ends_statement();
        match token.text.as_str() {
            _ if token.kind != TokenKind::Sign => {}
            "{" => self.braces.push(self.statement_indent),
            "}" => drop(self.braces.pop()),
            "(" | "[" => self.brackets.push(self.indent),
            ")" | "]" => drop(self.brackets.pop()),
            _ => {}
        }
    }
}

fn needs_space(before: &Token, token: &Token) -> bool {
    if token.kind == TokenKind::Comment {
        return true;
    }
    let is_empty_block = before.is_sign(&["{"]) && token.is_sign(&["}"]);
    if is_empty_block || before.is_sign(&["(", "["]) || token.is_sign(&[",", ";", ":", ")", "]"]) {
        return false;
    }
    // Only the author knows whether a minus sign subtracts or negates.
    token.spaced
        || before.is_sign(&[",", ";", ":"])
        || [before, token].iter().any(|side| side.is_sign(SPACED_SIGNS) || side.kind == TokenKind::String)
}
