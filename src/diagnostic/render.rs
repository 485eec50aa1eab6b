//! Diagnostics as miette draws them.

use std::collections::BTreeSet;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, NamedSource};
use textwrap::WordSeparator;
use textwrap::core::Word;

use super::{Code, Diagnostic, FileId, Label, Severity, SourceMap, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Plain,
    Coloured,
}

/// The part of a diagnostic that lies in one file; miette shows one source at a time.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Excerpt {
    message: String,
    code: Option<Code>,
    severity: miette::Severity,
    help: Option<String>,
    source_code: NamedSource<String>,
    labels: Vec<LabeledSpan>,
    elsewhere: Vec<Excerpt>,
}

impl miette::Diagnostic for Excerpt {
    fn code(&self) -> Option<Box<dyn std::fmt::Display + '_>> {
        self.code.map(|code| Box::new(code) as _)
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn std::fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(&self.source_code)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.elsewhere.iter().map(|excerpt| excerpt as _)))
    }
}

/// An empty file has nothing to show, and a line of a million characters would bury the message.
fn can_be_quoted(text: &str, span: Span) -> bool {
    const MOST: usize = 8_000;
    let (before, after) = text.split_at(text.floor_char_boundary(span.start as usize));
    let lines = before.rsplit('\n').take(2).chain(after.split('\n').take(2));
    !text.is_empty() && span.range().len() + lines.map(str::len).sum::<usize>() < MOST
}

fn excerpt(diagnostic: &Diagnostic, file: FileId, sources: &SourceMap) -> Excerpt {
    let source = sources.file(file);
    let is_shown = |label: &&Label| label.span.file == file && can_be_quoted(&source.text, label.span);
    let labels = diagnostic.labels().iter().filter(is_shown);
    let labels = labels.enumerate().map(|(index, label)| {
        let text = Some(label.text.clone()).filter(|text| !text.is_empty());
        match index {
            0 => LabeledSpan::new_primary_with_span(text, label.span.range()),
            _ => LabeledSpan::new_with_span(text, label.span.range()),
        }
    });
    Excerpt {
        message: "see also".to_owned(),
        code: None,
        severity: miette::Severity::Advice,
        help: None,
        source_code: NamedSource::new(source.name(), source.text.clone()),
        labels: labels.collect(),
        elsewhere: Vec::new(),
    }
}

/// Where a line may break. textwrap's tables are older than the rule that allows it between `"a"` and `(b)`.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let brackets = line.match_indices(['(', '[', '{']).map(|(at, _)| at);
    let ends =
        brackets.filter(|at| line[..*at].strip_suffix(' ').is_some_and(|it| it.ends_with(['"', '\''])));
    let pieces =
        ends.chain([line.len()]).scan(0, |start, end| Some(&line[std::mem::replace(start, end)..end]));
    Box::new(pieces.flat_map(|piece| WordSeparator::UnicodeBreakProperties.find_words(piece)))
}

pub fn render(diagnostic: &Diagnostic, sources: &SourceMap, colour: Colour) -> String {
    let home = diagnostic.span().file;
    let files: BTreeSet<FileId> = diagnostic.labels().iter().map(|label| label.span.file).collect();
    let others = files.into_iter().filter(|file| *file != home);
    let whole = Excerpt {
        message: match can_be_quoted(&sources.file(home).text, diagnostic.span()) {
            false if !diagnostic.message.contains(&sources.file(home).name()) => {
                format!("{}: {}", sources.locate(diagnostic.span()), diagnostic.message)
            }
            _ => diagnostic.message.clone(),
        },
        code: Some(diagnostic.code),
        severity: match diagnostic.severity {
            Severity::Note => miette::Severity::Advice,
            Severity::Warning => miette::Severity::Warning,
            Severity::Error => miette::Severity::Error,
        },
        help: diagnostic.help.clone(),
        elsewhere: others.map(|file| excerpt(diagnostic, file, sources)).collect(),
        ..excerpt(diagnostic, home, sources)
    };
    let theme = match colour {
        Colour::Plain => GraphicalTheme::unicode_nocolor(),
        Colour::Coloured => GraphicalTheme::unicode(),
    };
    let handler = GraphicalReportHandler::new_themed(theme).with_width(100).with_break_words(false);
    let mut text = String::new();
    match handler.with_word_separator(WordSeparator::Custom(words)).render_report(&mut text, &whole) {
        Ok(()) => text,
        Err(_) => format!("{}: {}\n", sources.locate(diagnostic.span()), diagnostic.message),
    }
}
