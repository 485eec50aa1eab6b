//! A reading that is being written in the page.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Games, MOST_DIAGNOSTICS, Setup};
use crate::api::editor::examine;
use crate::api::{Result, new_reading};
use crate::apparatus::Apparatus;
use crate::diagnostic::{self, Colour, Diagnostic, Location, Severity, Span};
use crate::input::{Files, ReadError, beside, tidy};
use crate::report::phrases::framed;
use crate::session::examples::{self, is_own};

const FILE_NAME: &str = "my-reading.lud";
pub(super) const MOST_BYTES: usize = 200_000;
const MOST_EXAMPLES: usize = 100;

/// The game in a file, or else a draft as if it were saved beside that file.
pub fn load_beside(path: &Path, lenders: &[PathBuf], draft: Option<&str>, files: &dyn Files) -> Apparatus {
    match draft {
        None => Apparatus::load_with(path, lenders, files),
        Some(text) => {
            let overlay = WithDraft { path: beside(path, FILE_NAME), text, files };
            Apparatus::load(&overlay.path, &overlay)
        }
    }
}

struct WithDraft<'a> {
    path: PathBuf,
    text: &'a str,
    files: &'a dyn Files,
}

impl Files for WithDraft<'_> {
    fn read(&self, path: &Path) -> Result<String, ReadError> {
        if path == self.path { Ok(tidy(self.text)) } else { self.files.read(path) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        if path == self.path { path.to_owned() } else { self.files.identity(path) }
    }

    fn read_bytes(&self, path: &Path, megabytes: u64) -> Result<Vec<u8>, ReadError> {
        if path == self.path { Ok(self.text.into()) } else { self.files.read_bytes(path, megabytes) }
    }

    fn newest_first(&self, folder: &Path) -> Vec<String> {
        self.files.newest_first(folder)
    }
}

#[derive(Deserialize)]
pub(super) struct TemplateRequest {
    setup: Setup,
    crux: String,
    name: String,
}

pub(super) fn template(
    games: &dyn Games,
    TemplateRequest { setup, crux, name }: &TemplateRequest,
) -> Result<String> {
    let apparatus = games.load(&setup.file, None)?;
    let base = setup.file.rsplit('/').next().unwrap_or_default();
    let text = new_reading(&setup.settle(&apparatus)?.0, crux, name, base)?;
    // The page has its own ways to try it.
    Ok(text.lines().filter(|line| !line.starts_with("# Try it")).map(|line| format!("{line}\n")).collect())
}

#[derive(Serialize)]
pub(super) struct Checked {
    /// Whether it can be played.
    is_sound: bool,
    faults: Vec<Remark>,
    examples: Vec<Tried>,
    /// Those that it adds: the crux, and the reading's name.
    readings: Vec<[String; 2]>,
}

#[derive(Serialize)]
struct Remark {
    severity: Severity,
    message: String,
    help: Option<String>,
    /// Where it begins and ends in the draft, unless it points only at other files.
    place: Option<[Location; 2]>,
    /// As `check` prints it.
    excerpt: String,
}

#[derive(Serialize)]
struct Tried {
    title: String,
    /// None if it passed.
    fault: Option<Remark>,
    position: Option<String>,
    /// The rival readings that it does not tell from its own.
    passes_under: Vec<String>,
}

pub(super) fn check(apparatus: &Apparatus) -> Checked {
    let mut found = examine(apparatus);
    let is_in_draft = |it: &Diagnostic| it.labels().iter().any(|label| label.span.file == apparatus.root);
    found.retain(|it| it.is_error() || it.severity == Severity::Warning && is_in_draft(it));
    let base = apparatus.settle(&[]).ok().filter(|_| !found.iter().any(Diagnostic::is_error));
    let tried = base.iter().flat_map(|base| {
        apparatus.examples.iter().take(MOST_EXAMPLES).map(|example| {
            let tried = examples::try_example(apparatus, base, example);
            Tried {
                title: example.script.title.text.clone(),
                fault: tried.result.faults.first().map(|fault| Remark::of(apparatus, fault)),
                position: tried.result.position,
                passes_under: tried
                    .passes_under
                    .iter()
                    .map(|id| apparatus.reading(*id).name.text.clone())
                    .collect(),
            }
        })
    });
    let readings =
        apparatus.cruxes().flat_map(|crux| crux.readings.iter().map(move |reading| (crux, reading)));
    let own = readings.filter(|(_, reading)| is_own(apparatus, reading.span.file));
    Checked {
        is_sound: base.is_some(),
        faults: found.iter().take(MOST_DIAGNOSTICS).map(|it| Remark::of(apparatus, it)).collect(),
        examples: tried.collect(),
        readings: own.map(|(crux, reading)| [crux.name.text.clone(), reading.name.text.clone()]).collect(),
    }
}

impl Remark {
    fn of(apparatus: &Apparatus, found: &Diagnostic) -> Self {
        let label = found.labels().iter().find(|label| label.span.file == apparatus.root);
        let ends =
            |span: Span| [span, Span { start: span.end, ..span }].map(|it| apparatus.sources.locate(it));
        let detail = framed(": ", label.map_or("", |it| &it.text), "");
        Self {
            severity: found.severity,
            message: format!("{}{detail}", found.message),
            help: found.help.clone(),
            place: label.map(|label| ends(label.span)),
            excerpt: diagnostic::render(found, &apparatus.sources, Colour::Plain),
        }
    }
}
