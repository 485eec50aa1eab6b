//! The report of `check`.

use serde::Serialize;
use serde_json::Value;

use super::Report;
use super::document::{Document, Medium};
use super::faults::LocatedDiagnostic;
use super::provenance::versioned;
use crate::apparatus::Apparatus;
use crate::diagnostic::Severity;
use crate::input::printable;
use crate::study::check::CheckResult;
use crate::wording::counted;

#[derive(Serialize)]
pub struct CheckReport {
    pub version: &'static str,
    pub ok: bool,
    pub seed: u64,
    pub files: Vec<CheckedFile>,
    pub diagnostics: Vec<LocatedDiagnostic>,
}

impl Report for CheckReport {
    fn compose(&self, document: &mut Document, _: Medium) {
        self.files.iter().for_each(|file| file.add_to(document, self.seed));
    }

    fn json(&self, _: &[String]) -> Value {
        versioned(self)
    }
}

#[derive(Serialize)]
pub struct CheckedFile {
    file: String,
    pub ok: bool,
    errors: usize,
    warnings: usize,
    cruxes: usize,
    readings: usize,
    combinations: usize,
    games: u64,
}

impl CheckedFile {
    pub fn new(apparatus: &Apparatus, findings: &CheckResult, deny_warnings: bool) -> Self {
        let count = |severity| findings.diagnostics.iter().filter(|it| it.severity == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        Self {
            file: apparatus.file_name(),
            ok: errors == 0 && (warnings == 0 || !deny_warnings),
            errors,
            warnings,
            cruxes: apparatus.cruxes().count(),
            readings: apparatus.cruxes().map(|crux| crux.readings.len()).sum(),
            combinations: findings.combinations,
            games: findings.games,
        }
    }

    pub fn add_to(&self, document: &mut Document, seed: u64) {
        let faults =
            [(self.errors, "error"), (self.warnings, "warning")].into_iter().filter(|(count, _)| *count > 0);
        let faults: String =
            faults.map(|(count, noun)| format!(", {}", counted(count as u64, noun))).collect();
        let verdict = format!("{}: {}{faults}", printable(&self.file), if self.ok { "ok" } else { "FAILED" });
        let games = counted(self.games, "game");
        document.line(&match (self.games, self.readings as u64) {
            (0, _) => verdict,
            (_, 0) => format!("{verdict} ({games} from seed {seed})"),
            (_, readings) => {
                let (readings, sets) =
                    (counted(readings, "reading"), counted(self.combinations as u64, "combination"));
                format!("{verdict} ({readings} in {sets}, {games} from seed {seed})")
            }
        });
    }
}
