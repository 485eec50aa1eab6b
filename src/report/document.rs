//! What a report says, apart from the format in which it is written.

use crate::apparatus::grounds::{Conjecture, conjectures_text};
use crate::input::printable;

/// Where a document will be read. A report may say less on a page, and lay its tables out otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Terminal,
    Page,
}

#[derive(Clone, Copy)]
pub enum Rank {
    Title,
    Section,
    Subsection,
}

#[derive(Clone)]
pub enum Block {
    /// A blank line.
    Gap,
    Heading(Rank, String),
    /// `lead` is a margin, a bullet or a number. Later lines are indented by `hang`, or else to match it.
    Paragraph {
        lead: String,
        text: String,
        hang: Option<usize>,
    },
    /// Whole lines that must not be broken again: a board, a command, the grounds of a rule.
    Lines(String),
    Table {
        table: Table,
        indent: usize,
    },
}

#[derive(Clone, Default)]
pub struct Document {
    pub blocks: Vec<Block>,
}

impl Document {
    pub fn of_lines(lines: impl Into<String>) -> Self {
        Self { blocks: vec![Block::Lines(lines.into())] }
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    pub fn gap(&mut self) -> &mut Self {
        self.push(Block::Gap)
    }

    pub fn title(&mut self, text: &str) -> &mut Self {
        self.push(Block::Heading(Rank::Title, text.to_owned()))
    }

    pub fn section(&mut self, text: &str) -> &mut Self {
        self.gap().push(Block::Heading(Rank::Section, text.to_owned()))
    }

    pub fn subsection(&mut self, text: &str) -> &mut Self {
        self.gap().push(Block::Heading(Rank::Subsection, text.to_owned()))
    }

    pub fn paragraph(&mut self, indent: usize, text: &str) -> &mut Self {
        self.item(&" ".repeat(indent), text)
    }

    /// A paragraph for each of these.
    pub fn paragraphs(
        &mut self,
        indent: usize,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> &mut Self {
        texts.into_iter().fold(self, |document, text| document.paragraph(indent, text.as_ref()))
    }

    pub fn item(&mut self, lead: &str, text: &str) -> &mut Self {
        self.push(Block::Paragraph { lead: lead.to_owned(), text: text.to_owned(), hang: None })
    }

    pub fn hanging(&mut self, lead: &str, text: &str, hang: usize) -> &mut Self {
        self.push(Block::Paragraph { lead: lead.to_owned(), text: text.to_owned(), hang: Some(hang) })
    }

    pub fn line(&mut self, text: &str) -> &mut Self {
        self.lines(format!("{text}\n"))
    }

    pub fn lines(&mut self, lines: String) -> &mut Self {
        self.push(Block::Lines(lines))
    }

    pub fn table(&mut self, indent: usize, table: Table) -> &mut Self {
        self.push(Block::Table { table, indent })
    }

    /// The list with which a report closes, if there are any.
    pub fn conjectures(&mut self, conjectures: &[Conjecture]) -> &mut Self {
        if conjectures.is_empty() { self } else { self.gap().lines(conjectures_text(conjectures)) }
    }

    /// Puts more after the title or the opening lines.
    pub(super) fn under_heading(&mut self, more: Self) {
        let at = self.blocks.iter().position(|it| matches!(it, Block::Gap | Block::Table { .. }));
        let at = at.unwrap_or(self.blocks.len());
        self.blocks.splice(at..at, [Block::Gap].into_iter().chain(more.blocks));
    }

    pub(super) fn into_first_table(self) -> Table {
        let table = |block| if let Block::Table { table, .. } = block { Some(table) } else { None };
        self.blocks.into_iter().find_map(table).unwrap_or_else(|| Table::new([""]))
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    /// The headings first.
    pub(super) rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { rows: vec![headings.into_iter().map(|it| one_line(it.as_ref())).collect()] }
    }

    /// A short row is filled with empty cells.
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut row: Vec<_> = cells.into_iter().map(|it| one_line(it.as_ref())).collect();
        row.resize(self.rows[0].len(), String::new());
        self.rows.push(row);
    }

    /// Such a column is aligned to the right.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self.rows[1..].iter().map(|row| row[column].replace([',', '%'], ""));
        cells.all(|cell| matches!(&*cell, "" | "-") || is_number(&cell))
    }
}

pub(super) fn one_line(cell: &str) -> String {
    printable(cell).replace(['\n', '\t'], " ")
}

pub(super) fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok_and(f64::is_finite)
}
