//! Builds the tree from lines. A faulty declaration is reported and left out; the rest are kept.

mod clauses;
mod cruxes;
mod expressions;
mod file;
mod grounds;
mod scripts;
mod statements;

use super::faults;
use super::grammar::{Node, Rule as R, match_line};
use super::layout::{self, Line, TokenKind};
use super::limits::{LONGEST_STATEMENT, MOST_FAULTS, MOST_IFS_IN_A_LINE, statement_too_long, too_deep};
use super::{File, Name};
use crate::diagnostic::{Diagnostic, FileId, Span};

/// Parses as much as can be parsed, and reports the rest.
pub fn parse(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> File {
    if let Some(fault) = faults::foreign_language(file, text) {
        diagnostics.push(fault);
        return File::default();
    }
    let mut parser = Parser::default();
    let tokens = layout::tokens(file, text, &mut parser.faults);
    let tree = parser.file(file, tokens);
    diagnostics.extend(faults::first_few(parser.faults));
    File { unread: parser.unread, ..tree }
}

/// The tree with every span blank, so that two layouts of a file compare equal; `None` if it is faulty.
pub fn meaning(text: &str) -> Option<File> {
    let mut parser = Parser::default();
    let mut tokens = layout::tokens(FileId::default(), text, &mut parser.faults);
    for token in &mut tokens {
        token.span = Span::default();
    }
    let tree = parser.file(FileId::default(), tokens);
    parser.faults.is_empty().then_some(tree)
}

/// A fault that is already among the diagnostics.
struct Reported;

type Parsed<T> = Result<T, Reported>;

#[derive(Default)]
struct Parser {
    faults: Vec<Diagnostic>,
    /// Leaves out faults of layout, which are all found before the first line is read.
    faulty_lines: usize,
    unread: Vec<Name>,
}

impl Parser {
    fn report(&mut self, fault: Diagnostic) -> Reported {
        self.faults.push(fault);
        self.faulty_lines += 1;
        Reported
    }

    /// Matches a line against what its block may hold.
    fn read(&mut self, block: R, line: &Line) -> Parsed<Node> {
        let is_faulty = line.tokens.iter().any(|token| token.kind == TokenKind::Faulty);
        if is_faulty || self.faulty_lines > MOST_FAULTS {
            return Err(Reported);
        }
        let code = line.tokens.iter().filter(|token| token.kind != TokenKind::String);
        if code.map(|token| token.text.len()).sum::<usize>() > LONGEST_STATEMENT {
            return Err(self.report(statement_too_long(line.tokens[0].span)));
        }
        let mut ifs = line.tokens.iter().filter(|token| token.is_word(&["if"]));
        if let Some(excess) = ifs.nth(MOST_IFS_IN_A_LINE) {
            return Err(self.report(too_deep(excess.span, "`if`s", MOST_IFS_IN_A_LINE)));
        }
        let node = match_line(block, &line.tokens)
            .map_err(|mismatch| self.report(faults::mismatch(block, line, &mismatch)))?;
        if let Some(fault) = faults::swallowed_declaration(block, line) {
            return Err(self.report(fault));
        }
        if line.block.is_some() && !takes_braces(block, &node) {
            return Err(self.report(faults::unexpected_braces(line)));
        }
        Ok(node)
    }

    /// The block of a line that must have one.
    fn braces<'a>(&mut self, line: &'a Line) -> Parsed<&'a [Line]> {
        line.block.as_deref().ok_or_else(|| self.report(faults::missing_braces(line)))
    }

    /// What each line in the braces makes. All are read, even after one has failed.
    fn each<'a, T>(
        &mut self,
        block: R,
        line: &'a Line,
        mut make: impl FnMut(&mut Self, Node, &'a Line) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let lines = self.braces(line)?.iter();
        let made = lines.map(|line| self.read(block, line).and_then(|node| make(self, node, line)));
        made.collect::<Vec<_>>().into_iter().collect()
    }

    /// Reads lines that stand or fall one by one, and remembers the words of those that fall.
    fn each_declaration<'a>(
        &mut self,
        block: R,
        lines: &'a [Line],
        mut take: impl FnMut(&mut Self, Node, &'a Line) -> Parsed<()>,
    ) {
        for line in lines {
            if self.read(block, line).and_then(|node| take(self, node, line)).is_err() {
                self.leave_unread(line);
            }
        }
    }

    fn leave_unread(&mut self, line: &Line) {
        let words = line.tokens.iter().filter(|token| token.kind == TokenKind::Word);
        self.unread.extend(words.map(|word| Name { text: word.text.clone(), span: word.span }));
        for inner in line.block.iter().flatten() {
            self.leave_unread(inner);
        }
    }

    /// Fills a slot that only one line may fill.
    fn once<T>(&mut self, slot: &mut Option<T>, value: Option<T>, line: &Line) -> Parsed<()> {
        if slot.is_some() {
            return Err(self.report(faults::repeated_line(line)));
        }
        *slot = value;
        Ok(())
    }

    fn number<T: std::str::FromStr>(&mut self, digits: &Node, largest: u64) -> Parsed<T> {
        digits.text.parse().map_err(|_| self.report(faults::number_too_large(digits.span, largest)))
    }
}

fn takes_braces(block: R, line: &Node) -> bool {
    match block {
        _ if grounds::is_ground(line) => false,
        R::in_file | R::in_reading | R::in_under => match line.rule {
            R::Choose => line.has(R::Reading),
            R::Ludus | R::Game | R::Variant | R::Part | R::Source | R::Include | R::Readings => false,
            R::Carried | R::Parallel => false,
            R::Fix | R::Drop | R::Set | R::Control | R::May | R::Requires | R::Excludes => false,
            _ => true,
        },
        _ => match line.rule {
            R::Offer => line.has(R::Otherwise),
            R::For | R::If | R::Else | R::While | R::Position | R::Default | R::Reading => true,
            _ => false,
        },
    }
}
