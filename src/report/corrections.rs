//! The corrections of a source, and what came of each in the attached transcription.

use itertools::{Itertools, chain};
use serde::Serialize;

use super::Report;
use super::document::{Document, Medium, Table};
use super::provenance::versioned;
use crate::corpus::{Corpus, Correction, CorrectionKind, Fate};
use crate::wording::{counted, thousands};

#[derive(Serialize)]
pub struct Corrections {
    source: String,
    corrections: Vec<Placed>,
}

#[derive(Serialize)]
pub(super) struct Placed {
    pub passage: String,
    page: String,
    #[serde(flatten)]
    pub correction: Correction,
}

impl Corrections {
    pub fn of(corpus: &Corpus) -> Self {
        let corrections = corpus.passages().iter().flat_map(|passage| {
            let (id, page) = (&passage.id, &passage.page);
            passage.corrections.iter().map(|it| Placed {
                passage: id.clone(),
                page: page.clone(),
                correction: it.clone(),
            })
        });
        Self { source: corpus.short_name().to_owned(), corrections: corrections.collect() }
    }

    fn count(&self, is_so: impl Fn(&Correction) -> bool) -> u64 {
        self.corrections.iter().filter(|it| is_so(&it.correction)).count() as u64
    }

    pub(super) fn skipped(&self) -> impl Iterator<Item = &Placed> {
        self.corrections.iter().filter(|it| it.correction.fate.excuse().is_some())
    }

    /// "412 applied, 3 skipped". Empty if there are none.
    pub(super) fn tally(&self) -> String {
        let counts = [
            (self.count(|it| it.fate == Fate::Applied), "applied"),
            (self.skipped().count() as u64, "skipped"),
            (self.count(|it| it.fate == Fate::Untried), "not tried, for want of a transcription"),
        ];
        counts
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, what)| format!("{} {what}", thousands(*count)))
            .join(", ")
    }
}

fn table<'a>(
    rows: impl Iterator<Item = &'a Placed>,
    last: &str,
    remark: impl Fn(&Correction) -> String,
) -> Table {
    let mut table = Table::new(["page", "passage", "found", "read", last]);
    for Placed { passage, page, correction: it } in rows {
        let read = match it.read.as_str() {
            "" => "(struck out)",
            same if same == it.found => "(left)",
            read => read,
        };
        table.push([page, passage, &it.found, read, &remark(it)]);
    }
    table
}

impl Report for Corrections {
    fn compose(&self, document: &mut Document, _: Medium) {
        if self.corrections.is_empty() {
            let how = "They are written as `misreadings` and `emendations` in a passage of its corpus file or of your overrides.";
            document.paragraph(0, &format!("{} has no corrections. {how}", self.source));
            return;
        }
        let credits = self.corrections.iter().map(|it| &it.correction.credit).unique().collect_vec();
        let opening = format!(
            "{} has {} ({}), {} of them doubtful: {}.",
            self.source,
            counted(self.corrections.len() as u64, "correction"),
            credits.iter().join("; "),
            thousands(self.count(|it| it.doubtful)),
            self.tally()
        );
        document.paragraph(0, &opening);
        if self.skipped().next().is_some() {
            let why = |it: &Correction| it.fate.excuse().unwrap_or_default().to_owned();
            document.subsection("Skipped").table(2, table(self.skipped(), "because", why));
        }
        let remark = |it: &Correction| {
            let credit = (credits.len() > 1).then(|| format!("({})", it.credit));
            chain![it.doubtful.then(|| "Doubtful.".to_owned()), it.note.clone(), credit].join(" ")
        };
        for (kind, heading) in [
            (CorrectionKind::Emendation, "Emendations of the print"),
            (CorrectionKind::Misreading, "Misreadings of the transcription"),
        ] {
            let is_listed =
                |it: &&Placed| it.correction.kind == kind && it.correction.fate.excuse().is_none();
            if self.corrections.iter().any(|it| is_listed(&it)) {
                document
                    .subsection(heading)
                    .table(2, table(self.corrections.iter().filter(is_listed), "note", remark));
            }
        }
    }

    fn json(&self, _: &[String]) -> serde_json::Value {
        versioned(self)
    }

    fn data(&self) -> Table {
        let mut table =
            Table::new(["passage", "page", "kind", "found", "read", "doubtful", "note", "credit", "fate"]);
        for row in self.corrections.iter().map(super::to_json) {
            let cell = |key: &String| match &row[key] {
                serde_json::Value::Bool(truth) => truth.to_string(),
                text => text.as_str().unwrap_or_default().to_owned(),
            };
            table.push(table.rows[0].iter().map(cell).collect_vec());
        }
        table
    }
}
