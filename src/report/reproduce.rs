//! The report of `reproduce`.

use serde::Serialize;
use serde_json::Value;

use super::Report;
use super::document::{Document, Medium};
use super::provenance::versioned;
use crate::input::printable;
use crate::study::reproduce::{Change, Kind};
use crate::wording::thousands;

const MOST_FIGURES_SHOWN: usize = 20;
const MOST_CHARACTERS_SHOWN: usize = 60;

#[derive(Serialize)]
pub struct Reproduction {
    pub version: &'static str,
    /// The arguments of the command that was run.
    pub rerun: Vec<String>,
    pub holds: bool,
    pub changes: Vec<Change>,
}

fn shown(value: &Value) -> String {
    let text = match value {
        Value::Null => "nothing".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    match text.char_indices().nth(MOST_CHARACTERS_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

impl Report for Reproduction {
    fn compose(&self, document: &mut Document, _: Medium) {
        let changes = &self.changes;
        let verdict = match (self.holds, changes.is_empty()) {
            (true, _) if changes.iter().any(|change| change.kind == Kind::Uncertainty) => {
                "The games, their means and every verdict are the same. The report's intervals came from methods \
             that have since been corrected: quote the new ones."
            }
            (true, true) => {
                "The report holds: the version, the files, the choices and every figure are the same."
            }
            (true, false) => {
                "The report holds: the choices and every figure are the same, though this has changed."
            }
            (false, _) => "The report no longer holds.",
        };
        document.paragraph(0, verdict);
        for group in changes.chunk_by(|a, b| a.kind == b.kind) {
            let (heading, most) = match group[0].kind {
                Kind::Version => ("Version", group.len()),
                Kind::File => ("Files", group.len()),
                Kind::Uncertainty => ("Intervals and other measures of chance", MOST_FIGURES_SHOWN),
                Kind::Choice => ("Choices", group.len()),
                Kind::Figure => ("Figures", MOST_FIGURES_SHOWN),
            };
            document.subsection(&format!("{heading}:"));
            for Change { kind, name, before, now } in group.iter().take(most) {
                let line = match (kind, before, now) {
                    (Kind::File, Value::Null, _) => format!("{name} is read now, and was not"),
                    (Kind::File, _, Value::Null) => format!("{name} is no longer read"),
                    (Kind::File, ..) => format!("{name} has changed"),
                    _ => format!("{name} was {}, and is now {}", shown(before), shown(now)),
                };
                document.line(&format!("  {}", printable(&line)));
            }
            if let more @ 1.. = group.len().saturating_sub(most) as u64 {
                document.line(&format!("  and {} more, which `--format json` lists", thousands(more)));
            }
        }
    }

    fn json(&self, _: &[String]) -> Value {
        versioned(self)
    }
}
