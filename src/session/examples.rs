//! Running a file's examples, under their own readings and under the rivals.

use super::script::{ScriptResult, perform, prepare};
use crate::apparatus::{Apparatus, Choices, Example, ReadingId};
use crate::diagnostic::{Code, Diagnostic, FileId};
use crate::syntax::{Script, Weight};
use crate::wording::abridged;

pub struct TriedExample<'a> {
    pub example: &'a Example,
    pub result: ScriptResult,
    /// The rivals of its reading that have other rules, and under which it passes all the same.
    pub passes_under: Vec<ReadingId>,
}

/// Runs an example or snapshot once.
pub fn run(
    apparatus: &Apparatus,
    base: &Choices,
    script: &Script,
    reading: Option<ReadingId>,
) -> ScriptResult {
    match prepare(apparatus, base, script, reading) {
        Ok((_, game)) => perform(apparatus, script, game),
        Err(faults) => ScriptResult { faults, ..ScriptResult::default() },
    }
}

pub fn try_example<'a>(apparatus: &Apparatus, base: &Choices, example: &'a Example) -> TriedExample<'a> {
    let Example { script, reading } = example;
    let result = run(apparatus, base, script, *reading);
    let mut passes_under = Vec::new();
    if let (Some(reading), []) = (*reading, &result.faults[..])
        && let Ok((choices, own)) = prepare(apparatus, base, script, Some(reading))
    {
        let passes = |rival: &ReadingId| {
            prepare(apparatus, &choices, script, Some(*rival)).is_ok_and(|(_, game)| {
                !game.plays_like(&own) && perform(apparatus, script, game).faults.is_empty()
            })
        };
        passes_under
            .extend(apparatus.crux(reading.crux).reading_ids().filter(|it| *it != reading).filter(passes));
    }
    TriedExample { example, result, passes_under }
}

/// Whether this is the file that was asked for or one of its parts, and not inherited.
pub fn is_own(apparatus: &Apparatus, file: FileId) -> bool {
    let includer = |file: &_| apparatus.document(*file)?.included_by;
    std::iter::successors(Some(file), includer).any(|file| file == apparatus.root)
}

/// Notes on readings that no example tells from a rival.
pub fn remarks(apparatus: &Apparatus, tried: &[TriedExample]) -> Vec<Diagnostic> {
    let cruxes = apparatus.cruxes().filter(|crux| crux.weight != Some(Weight::Cosmetic));
    let readings = cruxes.flat_map(|crux| crux.reading_ids());
    let remark = |reading: ReadingId| {
        let (label, span) = (apparatus.reading_label(reading), apparatus.reading(reading).name.span);
        let own: Vec<_> = tried.iter().filter(|it| it.example.reading == Some(reading)).collect();
        let Some(first) = own.first() else {
            let has_rules = apparatus.clauses_of(reading).count() + apparatus.dropped_by(reading).count() > 0;
            let note = Diagnostic::note(Code::NoExample, span, format!("`{label}` has no example"));
            return has_rules.then(|| note.help("Add one inside it that would fail under its rivals."));
        };
        let rivals: Vec<_> = (first.passes_under.iter())
            .filter(|rival| own.iter().all(|it| it.passes_under.contains(rival)))
            .map(|rival| format!("`{}`", apparatus.reading(*rival).name.text))
            .collect();
        let message = format!("no example tells `{label}` from {}", abridged(&rivals, 8));
        let note = Diagnostic::note(Code::WeakExample, first.example.script.title.span, message);
        (!rivals.is_empty()).then(|| note.help("Expect something on which the readings differ."))
    };
    readings.filter(|it| is_own(apparatus, apparatus.reading(*it).span.file)).filter_map(remark).collect()
}
