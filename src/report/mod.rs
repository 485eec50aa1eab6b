//! Results as people and programs read them.

pub mod advice;
pub mod attachment;
pub mod check;
pub mod claims;
mod claims_summary;
pub mod commentary;
pub mod compare;
pub mod corrections;
pub mod coverage;
pub mod document;
pub mod faults;
pub mod figures;
pub mod perft;
pub mod phrases;
pub mod players;
pub mod primer;
pub mod provenance;
pub mod reproduce;
pub mod rulebook;
pub mod show;
pub mod simulate;
pub mod solve;
pub mod svg;
pub mod sweep;
pub mod sweep_summary;
pub mod testing;
pub mod variant;
pub mod weigh;
pub mod writers;

use serde_json::Value;

use document::{Document, Medium, Table};

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal.
    Text,
    /// All the figures and what they rest on, for a program.
    Json,
    /// The figures unrounded, for a spreadsheet.
    Csv,
    /// For an article.
    Markdown,
    /// A whole document, for an article.
    Latex,
}

/// What a job has found. It knows no format.
pub trait Report {
    fn compose(&self, document: &mut Document, medium: Medium);

    fn document(&self, medium: Medium) -> Document {
        let mut document = Document::default();
        self.compose(&mut document, medium);
        document
    }

    /// What fits about one screen, if the whole does not.
    fn in_brief(&self) -> Option<Document> {
        None
    }

    /// `arguments` are those of the command that makes it again.
    fn json(&self, arguments: &[String]) -> Value;

    /// If it rests on moves chosen at random, the arguments of its command. A report that keeps none has these.
    fn random_play(&self, _arguments: &[String]) -> Option<Vec<String>> {
        None
    }

    /// Its figures, unrounded. A report that is not offered as CSV has none.
    fn data(&self) -> Table {
        Table::new([""])
    }
}

/// The whole report, with any warning that its play was random. That names a command only if there are `arguments`,
/// for which an article has no use.
fn in_full(report: &dyn Report, medium: Medium, arguments: Option<&[String]>) -> Document {
    let mut document = report.document(medium);
    if let Some(command) = report.random_play(arguments.unwrap_or_default()) {
        document.under_heading(players::random_play(if arguments.is_some() { &command } else { &[] }));
    }
    document
}

/// The one format that is not text.
#[cfg(feature = "front-ends")]
pub fn write_for_word(report: &dyn Report) -> std::io::Result<Vec<u8>> {
    writers::word(&in_full(report, Medium::Page, None))
}

/// For a terminal.
pub fn write_in_brief(report: &dyn Report, arguments: &[String]) -> String {
    let Some(mut document) = report.in_brief() else { return write(report, Format::Text, arguments) };
    if let Some(arguments) = report.random_play(arguments) {
        document.gap().append(players::random_play(&arguments));
    }
    writers::text(&document)
}

pub fn write(report: &dyn Report, format: Format, arguments: &[String]) -> String {
    match format {
        Format::Text => writers::text(&in_full(report, Medium::Terminal, Some(arguments))),
        Format::Json => format!("{:#}\n", report.json(arguments)),
        Format::Csv => writers::csv(&report.data()),
        Format::Markdown => writers::markdown(&in_full(report, Medium::Page, Some(arguments))),
        Format::Latex => writers::latex(&in_full(report, Medium::Page, None)),
    }
}

/// All JSON is made by way of this, so that each struct is compiled for only one serializer.
pub fn to_json(data: &impl serde::Serialize) -> Value {
    serde_json::json!(data)
}
