//! Diagnostics as data and as text.

use std::sync::Arc;

use serde::Serialize;

use crate::diagnostic::{self, Code, Colour, Diagnostic, Location, Severity, SourceMap};
use crate::input::printable;
use crate::wording::{after, wrapped};

const MOST_SHOWN: usize = 100;

/// Diagnostics, with the files that they point into.
#[derive(Clone, Debug, Default)]
pub struct Faults {
    pub diagnostics: Vec<Diagnostic>,
    sources: Arc<SourceMap>,
}

impl Faults {
    pub fn new(diagnostics: Vec<Diagnostic>, sources: &SourceMap) -> Self {
        Self { diagnostics, sources: sources.clone().into() }
    }

    /// Others in the same files.
    pub fn with(&self, diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, sources: self.sources.clone() }
    }

    pub fn located(&self) -> Vec<LocatedDiagnostic> {
        self.diagnostics.iter().map(|it| LocatedDiagnostic::new(it, &self.sources)).collect()
    }

    /// Each with the lines that it points at.
    pub fn excerpts(&self, colour: Colour) -> impl Iterator<Item = String> {
        self.diagnostics.iter().map(move |it| diagnostic::render(it, &self.sources, colour))
    }

    pub fn text(&self, colour: Colour) -> String {
        let excerpts = self.excerpts(colour).take(MOST_SHOWN).map(|it| it + "\n");
        excerpts.chain(and_more(self.diagnostics.len())).collect()
    }

    /// Errors and warnings with their excerpts, and then the notes in brief.
    pub fn text_with_brief_notes(&self, colour: Colour) -> String {
        let (notes, faults): (Vec<_>, Vec<_>) =
            self.diagnostics.iter().partition(|it| it.severity == Severity::Note);
        let mut text = String::new();
        for mut fault in faults.iter().take(MOST_SHOWN).copied().cloned() {
            // An excerpt is wrapped, but a command must stay on one line to be copied.
            let help = fault.help.take().unwrap_or_default();
            let (commands, advice): (Vec<_>, Vec<_>) = help.lines().partition(|line| holds_command(line));
            let fault = fault.maybe_help((!advice.is_empty()).then(|| advice.join("\n")));
            text += &(diagnostic::render(&fault, &self.sources, colour) + "\n");
            text.extend(commands.iter().map(|command| printable(&format!("  {command}\n\n"))));
        }
        text.extend(and_more(faults.len()));
        text.extend(notes.iter().map(|it| printable(&LocatedDiagnostic::new(it, &self.sources).as_note())));
        text
    }
}

fn and_more(count: usize) -> Option<String> {
    (count > MOST_SHOWN).then(|| format!("... and {} more\n", count - MOST_SHOWN))
}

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
    fn new(diagnostic: &Diagnostic, sources: &SourceMap) -> Self {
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

    /// A note needs no excerpt: a line or two keeps it from looking like a fault.
    fn as_note(&self) -> String {
        let news = after("note: ", &format!("{} [{}, {}]", self.message, self.code, self.location));
        let advice =
            |line: &str| if holds_command(line) { format!("      {line}\n") } else { wrapped(line, 6) };
        news + &self.help.iter().flat_map(|help| help.lines()).map(advice).collect::<String>()
    }
}

/// Whether a line of help ends in a command, which must stay whole so that it can be copied.
fn holds_command(line: &str) -> bool {
    line.contains(": ludus ")
}
