//! Working, commented files from which to start a reading, a game or a source.

use itertools::Itertools;

use super::{Chosen, Error, Result};
use crate::apparatus::{Apparatus, Condition, Context, ReadingId};
use crate::report::phrases::alternatives;
use crate::syntax;
use crate::wording::in_quotes;

const READING: &str = include_str!("../../docs/templates/reading.lud");
const GAME: &str = include_str!("../../docs/templates/game.lud");
const SOURCE: &str = include_str!("../../docs/templates/source.toml");

/// Fills each `<blank>` once, so that no user's text is taken for another.
fn filled(template: &str, blanks: &[(&str, &str)]) -> String {
    let mut parts = template.split('<');
    let opening = parts.next().unwrap_or_default().to_owned();
    parts.fold(opening, |text, part| {
        let blank = part
            .split_once('>')
            .and_then(|(name, rest)| Some((blanks.iter().find(|it| it.0 == name)?.1, rest)));
        let (value, rest) = blank.unwrap_or(("<", part));
        text + value + rest
    })
}

/// Only what needs no escaping, in a string or in a remark.
fn plain(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), " ")
}

pub fn new_game(title: &str) -> String {
    filled(GAME, &[("title", &plain(title))])
}

pub fn new_source(title: &str, file_name: &str) -> String {
    filled(SOURCE, &[("title", &plain(title)), ("file", &plain(file_name))])
}

/// A variant with a new reading that plays as the chosen one does. `base` is the way to the game from the new file.
pub fn new_reading(chosen: &Chosen, crux: &str, name: &str, base: &str) -> Result<String> {
    let Chosen { apparatus, choices, .. } = chosen;
    let crux = apparatus.crux(apparatus.find_crux(crux)?);
    if !syntax::is_name(name) {
        let help = "A name is letters, digits and hyphens, and begins with a letter.";
        return Err(Error::Request(format!("`{name}` cannot be the name of a reading\n{help}")));
    }
    if apparatus.find_reading(crux.id, name).is_ok() {
        return Err(Error::Request(format!("`{}` has a reading called `{name}` already", crux.name.text)));
    }
    let model = choices.of(crux.id).unwrap_or(crux.default_reading());
    let cited = crux.grounds.evidence.iter().find_map(|it| it.citation.as_ref());
    let citation =
        cited.map(|it| format!("\nfrom {}.{}", it.source.text, it.passage.text)).unwrap_or_default();
    let blanks = [
        ("title", &format!("{}: {name}", plain(apparatus.title()))),
        ("base", &in_quotes(base)),
        ("question", &crux.question.text),
        ("crux", &crux.name.text),
        ("name", &name.to_owned()),
        ("citation", &citation),
        ("model", &apparatus.reading(model).name.text),
        ("lines", &lines_of(apparatus, model).join("\n")),
    ];
    let text = filled(READING, &blanks.map(|(blank, value)| (blank, value.as_str())));
    Ok(syntax::format(Default::default(), &text).unwrap_or(text))
}

/// All that holds because of a reading, wherever it is written.
fn lines_of(apparatus: &Apparatus, model: ReadingId) -> Vec<String> {
    let (reading, text) = (apparatus.reading(model), |span| apparatus.sources.text(span).to_owned());
    let standing = (reading.requires.iter().map(|set| format!("requires {}", alternatives(set, " = "))))
        .chain(reading.excludes.iter().map(|set| format!("excludes {}", alternatives(set, " = "))))
        .chain(reading.may_stall.then(|| "may stall".to_owned()))
        .chain(reading.may_never_end.then(|| "may never end".to_owned()));
    let circles = apparatus.claims.iter().filter(|claim| apparatus.drawn_from(claim).contains(&model));
    let standing = standing.chain(circles.map(|claim| {
        format!("circular for {} # if it is drawn from the words of that claim", claim.name.text)
    }));
    let excluders = apparatus
        .constraints
        .iter()
        .filter(|it| it.allowed.crux == model.crux && !it.allowed.readings.contains(&model.index));
    let excluders =
        excluders.map(|it| format!("excludes {}", apparatus.reading_label(it.reading).replace('=', " = ")));
    let against =
        apparatus.against.iter().filter(|it| it.clause.is_none()).map(|it| (text(it.line.span), &it.context));
    let clauses = apparatus.clause_ids().map(|id| apparatus.entry(id)).map(|entry| {
        (
            format!("{}{}", if entry.replaces { "replace " } else { "" }, text(entry.clause.span)),
            &entry.context,
        )
    });
    let drops = apparatus.drops.iter().map(|(name, context)| (format!("drop {}", name.text), context));
    let settings = (apparatus.settings.iter())
        .map(|(it, context)| (format!("set {} = {}", it.param.text, text(it.value.span)), context));
    let conditional = |(line, context): (String, &Context)| {
        let (own, others) = context.conditions().partition::<Vec<_>, _>(|it| it.crux == model.crux);
        let under = |line, it: &Condition| {
            format!("under {} {{\n{line}\n}}", apparatus.condition_label(it).replace('=', " = "))
        };
        (!own.is_empty() && own.iter().all(|it| it.readings.contains(&model.index)))
            .then(|| others.iter().fold(line, under))
    };
    standing
        .chain(excluders)
        .chain(drops.chain(settings).chain(clauses).chain(against).filter_map(conditional))
        .collect()
}
