//! Moving an error from the rules that a new reading upsets to that reading, which its author can mend.

use itertools::Itertools;

use super::compiler;
use crate::apparatus::{Apparatus, Choices, ClauseId, ReadingId, Rules};
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn at_new_readings(rules: &Rules, mut faults: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let Rules { apparatus, choices, .. } = rules;
    for reading in choices.readings() {
        let may_cause = |fault: &Diagnostic| fault.is_error() && may_cause(apparatus, reading, fault);
        let Some(rival) =
            faults.iter().any(may_cause).then(|| with_rival(apparatus, choices, reading)).flatten()
        else {
            continue;
        };
        let remaining = compiler::compile(&rival, None, None).err().unwrap_or_default();
        for fault in faults.iter_mut().filter(|fault| may_cause(fault)) {
            if remaining.iter().all(|it| it.span() != fault.span()) {
                *fault = moved(fault, reading, rules, &rival);
            }
        }
    }
    crate::diagnostic::tidy(&mut faults);
    faults
}

/// The fault is in a file on which the reading builds, or misses a name that all its rivals define.
fn may_cause(apparatus: &Apparatus, reading: ReadingId, fault: &Diagnostic) -> bool {
    let (own, faulty) =
        (apparatus.layer_of(apparatus.reading(reading).span), apparatus.layer_of(fault.span()));
    let is_shared = |name: &str| {
        let mut rivals = apparatus.crux(reading.crux).reading_ids().filter(|it| *it != reading).peekable();
        rivals.peek().is_some()
            && rivals.all(|it| apparatus.clauses_of(it).any(|id| apparatus.clause_name(id) == name))
    };
    apparatus.is_added(reading) && faulty < own
        || faulty <= own && missing(apparatus, fault).is_some_and(is_shared)
}

fn missing<'a>(apparatus: &'a Apparatus, fault: &Diagnostic) -> Option<&'a str> {
    fault.labels().get(1).filter(|_| fault.code == Code::NotInForce).map(|it| apparatus.sources.text(it.span))
}

/// The same rules with the reading that the crux itself prefers, or else its first other one.
fn with_rival<'a>(apparatus: &'a Apparatus, choices: &Choices, reading: ReadingId) -> Option<Rules<'a>> {
    let rivals = apparatus.crux(reading.crux).reading_ids().filter(|it| *it != reading);
    let rival = rivals.min_by_key(|it| !apparatus.reading(*it).is_default)?;
    apparatus.resolve(&apparatus.adjust(choices, &[rival]).ok()?).ok()
}

fn moved(fault: &Diagnostic, reading: ReadingId, rules: &Rules, rival: &Rules) -> Diagnostic {
    let apparatus = rules.apparatus;
    let (label, span) = (apparatus.reading_label(reading), apparatus.reading(reading).name.span);
    let model = |name: &str| {
        let id = rival.clauses.iter().find(|id| apparatus.clause_name(**id) == name)?;
        Some(format!("  {}", opening_of(apparatus, *id)))
    };
    let under = rival.choices.of(reading.crux).map(|it| apparatus.reading_label(it)).unwrap_or_default();
    let Some(name) = missing(apparatus, fault) else {
        let modelled = |id| Some((id, model(apparatus.clause_name(id))?));
        let (own, models): (Vec<_>, Vec<_>) = apparatus.clauses_of(reading).filter_map(modelled).unzip();
        let models = models.join("\n");
        let span = if let [only] = own[..] { apparatus.clause(only).name.span } else { span };
        return Diagnostic::error(
            fault.code,
            span,
            format!("the reading `{label}` does not fit the rules that use it"),
        )
        .also(fault.span(), &fault.message)
        .maybe_help(
            (!own.is_empty())
                .then(|| format!("It must define this in the same form as `{under}` does:\n{models}")),
        )
        .maybe_help(fault.help.clone().filter(|_| own.is_empty()));
    };
    let or = if fault.span().file == span.file {
        ", or put its use inside `under CRUX = READING { }`"
    } else {
        ""
    };
    match apparatus.dropped_by(reading).find(|dropped| dropped.text == name) {
        Some(dropped) => Diagnostic::error(
            fault.code,
            dropped.span,
            format!("the reading `{label}` drops `{name}`, which is still needed"),
        )
        .help("Give it another meaning with `replace`, or drop the clause that uses it too."),
        None => Diagnostic::error(fault.code, span, format!("the reading `{label}` must define `{name}`"))
            .maybe_help(model(name).map(|line| {
                format!("Under `{under}` it is:\n{line}\nWrite your own in the braces of this reading{or}.")
            })),
    }
    .also(fault.span(), "it is used here")
}

/// A clause up to its braces, on one line.
fn opening_of(apparatus: &Apparatus, id: ClauseId) -> String {
    let written = apparatus.sources.text(apparatus.clause(id).span);
    written.split('{').next().unwrap_or_default().split_whitespace().join(" ")
}
