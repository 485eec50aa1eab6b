//! Lines, and the blocks that they open.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::token::{Token, TokenKind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::limits::{DEEPEST_BLOCKS, too_deep};

/// A statement or declaration, however many lines of the file it takes.
#[derive(Clone, Debug)]
pub struct Line {
    /// Up to any opening brace; never empty.
    pub tokens: Vec<Token>,
    pub block: Option<Vec<Line>>,
    /// With the block.
    pub span: Span,
}

impl Line {
    /// Without the block.
    pub fn head(&self) -> Span {
        self.tokens.iter().fold(self.tokens[0].span, |span, token| span.to(token.span))
    }
}

pub fn outline(mut tokens: Vec<Token>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Line> {
    let count = |brace| tokens.iter().filter(|token| token.is_sign(&[brace])).count() as isize;
    let unclosed = count("{") - count("}");
    tokens.retain(|token| token.is_code() || token.kind == TokenKind::LineEnd);
    let tokens = tokens.into_iter().peekable();
    Outliner { tokens, diagnostics, unclosed, indent: 0, reached: Span::default() }.lines(None, 0)
}

/// When braces do not balance, indentation shows where one was left out.
struct Outliner<'a> {
    tokens: Peekable<IntoIter<Token>>,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Opening braces less closing ones, not counting those already reported.
    unclosed: isize,
    /// Of the line on which the latest statement began.
    indent: usize,
    /// The last token that was part of a line.
    reached: Span,
}

#[derive(Clone, Copy)]
struct Opening {
    brace: Span,
    indent: usize,
}

impl Outliner<'_> {
    fn skip_separators(&mut self) {
        while self.tokens.next_if(|t| t.kind == TokenKind::LineEnd || t.is_sign(&[";"])).is_some() {}
    }

    fn lines(&mut self, opening: Option<Opening>, depth: usize) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut is_indented = false;
        loop {
            self.skip_separators();
            let Some(next) = self.tokens.peek() else { break };
            let closes = next.is_sign(&["}"]);
            if let Some(opening) = opening {
                let has_left = |indent| indent + usize::from(closes) <= opening.indent;
                if self.unclosed > 0 && is_indented && next.indent.is_some_and(has_left) {
                    break;
                }
                is_indented |= next.indent.is_none_or(|indent| indent > opening.indent);
            }
            self.indent = next.indent.unwrap_or(self.indent);
            if !closes {
                lines.extend(self.line(depth));
                continue;
            }
            self.reached = next.span;
            self.tokens.next();
            if opening.is_some() {
                return lines;
            }
            self.unclosed += 1;
            self.diagnostics.push(stray_brace(self.reached));
        }
        if let Some(opening) = opening {
            self.unclosed -= 1;
            self.diagnostics.push(unclosed_brace(opening.brace, self.reached));
        }
        lines
    }

    fn line(&mut self, depth: usize) -> Option<Line> {
        let indent = self.indent;
        let mut tokens = Vec::new();
        while let Some(token) = self.tokens.next_if(|token| !token.ends_statement()) {
            self.reached = token.span;
            tokens.push(token);
        }
        let brace = self.tokens.next_if(|token| token.is_sign(&["{"])).map(|token| token.span);
        let brace = brace.or_else(|| self.forgotten_brace(indent));
        let block = brace.map(|brace| self.block(Opening { brace, indent }, depth + 1));
        let Some(first) = tokens.first() else {
            self.diagnostics.extend(brace.map(headless_block));
            return None;
        };
        let span = first.span.to(self.reached);
        if matches!(block, Some(None)) {
            tokens[0].kind = TokenKind::Faulty;
        }
        Some(Line { tokens, block: block.flatten(), span })
    }

    fn forgotten_brace(&mut self, indent: usize) -> Option<Span> {
        if self.unclosed >= 0 {
            return None;
        }
        self.skip_separators();
        self.tokens.peek()?.indent.filter(|next| *next > indent)?;
        self.unclosed += 1;
        self.diagnostics.push(missing_brace(self.reached));
        Some(self.reached)
    }

    /// `None` if it lies too deep to be read.
    fn block(&mut self, opening: Opening, depth: usize) -> Option<Vec<Line>> {
        self.reached = opening.brace;
        if depth <= DEEPEST_BLOCKS {
            let lines = self.lines(Some(opening), depth);
            self.indent = opening.indent;
            return Some(lines);
        }
        self.diagnostics.push(too_deep(opening.brace, "braces", DEEPEST_BLOCKS));
        let mut open = 1;
        while open > 0 {
            let token = self.tokens.next()?;
            open += i32::from(token.is_sign(&["{"])) - i32::from(token.is_sign(&["}"]));
        }
        None
    }
}

fn unclosed_brace(brace: Span, last: Span) -> Diagnostic {
    let fault = Diagnostic::error(Code::UnmatchedBrace, brace, "this `{` is never closed")
        .label("opened here")
        .help("Add `}` after the last line that belongs to it.");
    if last == brace { fault } else { fault.also(last, "it seems to end here") }
}

fn stray_brace(brace: Span) -> Diagnostic {
    Diagnostic::error(Code::UnmatchedBrace, brace, "this `}` closes nothing")
        .help("Remove it, or look above for one `}` too many or a forgotten `{`.")
}

fn missing_brace(line_end: Span) -> Diagnostic {
    Diagnostic::error(Code::UnmatchedBrace, line_end, "a `{` seems to be missing after this")
        .help("The lines below are indented and end with `}`. Add `{` at the end of this line.")
}

fn headless_block(brace: Span) -> Diagnostic {
    Diagnostic::error(Code::UnexpectedBraces, brace, "these braces belong to nothing")
        .help("A declaration has one pair of braces. Move these lines into it.")
}
