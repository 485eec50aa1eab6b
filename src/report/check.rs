//! Diagnostics as data, and notes in brief.

use serde::Serialize;

use crate::diagnostic::{Code, Diagnostic, Location, Severity, SourceMap};
use crate::wording::{after, wrapped};

/// A diagnostic that no longer needs its files.
#[derive(Clone, Debug, Serialize)]
pub struct LocatedDiagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    #[serde(flatten)]
    pub location: Location,
    pub labels: Vec<Pointer>,
    pub help: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Pointer {
    pub text: String,
    #[serde(flatten)]
    pub location: Location,
}

impl LocatedDiagnostic {
    pub fn new(diagnostic: &Diagnostic, sources: &SourceMap) -> Self {
        let labels = diagnostic.labels().iter().filter(|label| !label.text.is_empty());
        Self {
            severity: diagnostic.severity,
            code: diagnostic.code,
            message: diagnostic.message.clone(),
            location: sources.locate(diagnostic.span()),
            labels: labels
                .map(|it| Pointer { text: it.text.clone(), location: sources.locate(it.span) })
                .collect(),
            help: diagnostic.help.clone(),
        }
    }

    pub fn all(diagnostics: &[Diagnostic], sources: &SourceMap) -> Vec<Self> {
        diagnostics.iter().map(|diagnostic| Self::new(diagnostic, sources)).collect()
    }

    /// A note needs no excerpt: a line or two keeps it from looking like a fault.
    pub fn as_note(&self) -> String {
        let news = after("note: ", &format!("{} [{}, {}]", self.message, self.code, self.location));
        let advice =
            |line: &str| if holds_command(line) { format!("      {line}\n") } else { wrapped(line, 6) };
        news + &self.help.iter().flat_map(|help| help.lines()).map(advice).collect::<String>()
    }
}

/// Whether a line of help ends in a command, which must stay whole so that it can be copied.
pub fn holds_command(line: &str) -> bool {
    line.contains(": ludus ")
}
