//! What is wrong with a user's file, and where.

mod code;
mod render;
mod source_map;
mod suggest;

pub use code::Code;
pub use render::{Colour, render};
pub use source_map::{FileId, Location, SourceFile, SourceMap, Span, shown};
pub use suggest::{closest, did_you_mean};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing; nothing needs to change.
    Note,
    /// The file works, but probably not as meant.
    Warning,
    /// The file cannot be used.
    Error,
}

/// A place that a diagnostic points at, with a few words on it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A fault or remark. It cannot exist without a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// The first label is the position of the diagnostic; the rest may be in other files.
    labels: Vec<Label>,
    pub help: Option<String>,
}

impl Diagnostic {
    fn new(severity: Severity, code: Code, span: Span, message: String) -> Self {
        let text = String::new();
        Self { severity, code, message, labels: vec![Label { span, text }], help: None }
    }

    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, span, message.into())
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, span, message.into())
    }

    pub fn note(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, span, message.into())
    }

    /// Writes a few words under the main position.
    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.labels[0].text = text.into();
        self
    }

    /// Points at a second place.
    pub fn also(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    /// Says how to mend the fault, after any advice already given.
    pub fn help(mut self, text: impl Into<String>) -> Self {
        let text = text.into();
        self.help = Some(match self.help {
            Some(earlier) => format!("{earlier}\n{text}"),
            None => text,
        });
        self
    }

    pub fn maybe_help(self, text: Option<String>) -> Self {
        text.into_iter().fold(self, Self::help)
    }

    pub fn span(&self) -> Span {
        self.labels[0].span
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Puts diagnostics in reading order and keeps one of each kind at each place.
pub fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = rustc_hash::FxHashSet::default();
    diagnostics.retain(|d| seen.insert((d.span(), d.code, d.message.clone())));
    diagnostics.sort_by_key(|d| (d.span().file, d.span().start));
}
