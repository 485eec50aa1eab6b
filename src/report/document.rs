//! What a report says, apart from the format in which it is written.

use std::ops::Range;

use serde::Serialize;

use crate::apparatus::grounds::{Cited, Conjecture, Remark};
use crate::input::printable;

/// Where a document will be read. A report may say less on a page, and lay its tables out otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Terminal,
    Page,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Rank {
    Title,
    Section,
    Subsection,
}

/// How words are set apart where there is a choice of type.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Style {
    Strong,
    /// Words of a source, with the quotation marks round them.
    Quoted,
    /// An exponent.
    Raised,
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
        /// Bytes of the text, in order.
        styles: Vec<(Range<usize>, Style)>,
    },
    /// A sentence or a command that a terminal gets unbroken.
    Line(String),
    /// Whole lines that must not be broken again, such as a board.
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
    pub fn paragraphs(&mut self, indent: usize, texts: impl IntoIterator<Item: AsRef<str>>) -> &mut Self {
        texts.into_iter().fold(self, |document, text| document.paragraph(indent, text.as_ref()))
    }

    /// The same at the margin, each after a blank line.
    pub fn apart(&mut self, texts: impl IntoIterator<Item: AsRef<str>>) -> &mut Self {
        texts.into_iter().fold(self, |document, text| document.gap().paragraph(0, text.as_ref()))
    }

    /// A paragraph of `lead` and `text`, unless `text` is empty.
    pub fn mention(&mut self, indent: usize, lead: &str, text: &str) -> &mut Self {
        if text.is_empty() { self } else { self.paragraph(indent, &format!("{lead}{text}")) }
    }

    /// A list under a heading. With no items, there is no heading either.
    pub fn list(&mut self, heading: &str, items: Vec<String>) -> &mut Self {
        if !items.is_empty() {
            self.subsection(heading);
        }
        items.iter().fold(self, |document, item| document.item("  - ", item))
    }

    pub fn item(&mut self, lead: &str, text: &str) -> &mut Self {
        self.styled(lead, text, Vec::new())
    }

    pub fn styled(&mut self, lead: &str, text: &str, styles: Vec<(Range<usize>, Style)>) -> &mut Self {
        self.push(Block::Paragraph { lead: lead.to_owned(), text: text.to_owned(), hang: None, styles })
    }

    /// A paragraph in which the quotations of these citations stand, in their order and in quotation marks.
    pub fn quoting<'c>(
        &mut self,
        lead: &str,
        text: &str,
        cited: impl IntoIterator<Item = &'c Cited>,
    ) -> &mut Self {
        let mut done = 0;
        let place = |words: &String| {
            let start = done + text[done..].find(&format!("\"{words}\""))?;
            done = start + words.len() + 2;
            Some((start..done, Style::Quoted))
        };
        let words = cited.into_iter().flat_map(|it| it.quotation.iter().chain(&it.emending));
        let styles = words.filter_map(place).collect();
        self.styled(lead, text, styles)
    }

    pub fn grounds(&mut self, remarks: Vec<Remark>, indent: usize) -> &mut Self {
        remarks.iter().fold(self, |document, it| document.quoting(&it.lead(indent), &it.text, it.cited))
    }

    pub fn hanging(&mut self, lead: &str, text: &str, hang: usize) -> &mut Self {
        let (lead, text) = (lead.to_owned(), text.to_owned());
        self.push(Block::Paragraph { lead, text, hang: Some(hang), styles: Vec::new() })
    }

    pub fn line(&mut self, text: &str) -> &mut Self {
        self.push(Block::Line(text.to_owned()))
    }

    /// A line for each of these.
    pub fn line_each(&mut self, texts: impl IntoIterator<Item = String>) -> &mut Self {
        self.blocks.extend(texts.into_iter().map(Block::Line));
        self
    }

    pub fn lines(&mut self, lines: String) -> &mut Self {
        self.push(Block::Lines(lines))
    }

    pub fn table(&mut self, indent: usize, table: Table) -> &mut Self {
        self.push(Block::Table { table, indent })
    }

    /// The list with which a report closes, if there are any.
    pub fn conjectures(&mut self, conjectures: &[Conjecture]) -> &mut Self {
        self.list("Conjectures that this rests on:", conjectures.iter().map(Conjecture::line).collect())
    }

    pub fn append(&mut self, more: Self) -> &mut Self {
        self.blocks.extend(more.blocks);
        self
    }

    /// Puts more after the title or the opening lines.
    pub(super) fn under_heading(&mut self, more: Self) {
        let at = self.blocks.iter().position(|it| matches!(it, Block::Gap | Block::Table { .. }));
        let at = at.unwrap_or(self.blocks.len());
        self.blocks.splice(at..at, [Block::Gap].into_iter().chain(more.blocks));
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
