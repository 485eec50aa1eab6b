//! Reading the command out of a JSON report, and naming what differs when it is run again.

use serde::Serialize;
use serde_json::Value;

/// The commands that are run again. With [`HARMLESS_OPTIONS`] alone they write no file.
const COMMANDS: [&str; 10] =
    ["simulate", "compare", "sweep", "weigh", "claims", "advice", "solve", "perft", "run", "replay"];

/// Listed one by one, so that an option added later is refused until someone has thought about it.
const HARMLESS_OPTIONS: &[&str] = &[
    "--advice",
    "--agents",
    "--blunders",
    "--choose",
    "--claim",
    "--controls",
    "--crux",
    "--depth",
    "--games",
    "--max-positions",
    "--max-turns",
    "--measures",
    "--moves",
    "--samples",
    "--seed",
    "--set",
    "--skill-games",
    "--skill-iterations",
    "--vary",
    "--game",
    "--boards",
    "--throws",
    "--readings",
    "--rival-seed",
    "--no-play",
    "--top",
    "--weight",
    "--readings-from",
];

/// Options that take a value and change no figure. They are left out.
pub const DROPPED_OPTIONS: &[&str] = &[
    "--column",
    "--figures",
    "--format",
    "--interpretation",
    "--out",
    "--results",
    "--save",
    "--save-example",
    "--svg",
    "--threads",
];

/// Keys that reports of the first release lack, and which restate or explain other figures.
const ADDED_KEYS: &[&str] = &[
    "against",
    "broke_down",
    "decided_most_by",
    "fault",
    "games_needed",
    "is_exact",
    "is_meaningful",
    "methods_version",
    "partings_version",
    "records",
    "summary",
    "words",
];

/// What a parting has of the one game that illustrates it.
const ILLUSTRATION: &[&str] = &["moves", "scene", "sides", "throws", "turn"];

/// Figures that depend on the statistical methods as well as on the games.
const UNCERTAINTIES: &[&str] =
    &["corrected_p", "interval", "joint_share", "noise_share", "p", "share", "standard_error"];

/// Fractions this near are the same figure: platforms differ in the last digits.
const ROUNDING: f64 = 1e-9;

#[derive(Debug, thiserror::Error)]
pub enum Unreproducible {
    #[error("it is not a report of ludus\nWrite one by adding `--format json` to a command.")]
    NotAReport,
    #[error("it asks for `{0}`, and only these are run again: {all}", all = COMMANDS.join(", "))]
    Command(String),
    #[error("it asks for the option `{0}`, which is not run from a report")]
    Option(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Version,
    File,
    /// An interval or the like, in a report that was made by other statistical methods.
    Uncertainty,
    Choice,
    Figure,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub kind: Kind,
    /// A file's path, or the way to a value in the report: `wins.south`.
    pub name: String,
    /// Null for what was not there, or is no longer.
    pub before: Value,
    pub now: Value,
}

/// The arguments without these options, each of which takes a value, and without the switches that change no figure.
pub fn without_options(arguments: &[String], options: &[&str]) -> Vec<String> {
    let (mut kept, mut rest) = (Vec::new(), arguments.iter());
    while let Some(argument) = rest.next() {
        if options.contains(&argument.as_str()) {
            rest.next();
        } else if !["--replace", "--full"].contains(&argument.as_str())
            && !argument.split_once('=').is_some_and(|(option, _)| options.contains(&option))
        {
            kept.push(argument.clone());
        }
    }
    kept
}

/// What to put after `ludus` to make the report again. The report may be a stranger's.
pub fn arguments(report: &Value) -> Result<Vec<String>, Unreproducible> {
    let written: Vec<String> =
        serde_json::from_value(report["arguments"].clone()).map_err(|_| Unreproducible::NotAReport)?;
    let (command, rest) =
        written.split_first().filter(|_| report["version"].is_string()).ok_or(Unreproducible::NotAReport)?;
    if !COMMANDS.contains(&command.as_str()) {
        return Err(Unreproducible::Command(command.clone()));
    }
    let rest = without_options(rest, DROPPED_OPTIONS);
    let mut options = rest.iter().filter(|it| it.starts_with('-')).filter_map(|it| it.split('=').next());
    if let Some(option) = options.find(|option| !HARMLESS_OPTIONS.contains(option)) {
        return Err(Unreproducible::Option(option.to_owned()));
    }
    Ok([command.clone()].into_iter().chain(rest).chain(["--format", "json"].map(String::from)).collect())
}

/// Changes of version and files first, as they explain the others.
pub fn changes(before: &Value, now: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    compare(Kind::File, String::new(), &hashes(before), &hashes(now), &mut changes);
    compare(Kind::Figure, String::new(), before, now, &mut changes);
    if before["methods_version"] != now["methods_version"] {
        let is_uncertainty = |name: &str| {
            let key = name.rsplit('.').next().and_then(|last| last.split('[').next());
            key.is_some_and(|key| UNCERTAINTIES.contains(&key))
        };
        for change in changes.iter_mut().filter(|it| it.kind == Kind::Figure && is_uncertainty(&it.name)) {
            change.kind = Kind::Uncertainty;
        }
    }
    if before["partings_version"] != now["partings_version"] {
        let key = |name: &str| Some(name.strip_prefix("partings[")?.split(['.', '[']).nth(1)?.to_owned());
        changes.retain(|it| key(&it.name).is_none_or(|key| !ILLUSTRATION.contains(&key.as_str())));
    }
    changes.sort_by_key(|change| change.kind);
    changes
}

fn hashes(report: &Value) -> Value {
    let files = report["files"].as_array().into_iter().flatten();
    Value::Object(
        files.filter_map(|file| Some((file["path"].as_str()?.to_owned(), file["sha256"].clone()))).collect(),
    )
}

fn compare(kind: Kind, name: String, before: &Value, now: &Value, changes: &mut Vec<Change>) {
    match (before, now) {
        (Value::Object(old), Value::Object(new)) => {
            for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                let kind = match key.as_str() {
                    "arguments" | "files" if name.is_empty() => continue,
                    added if ADDED_KEYS.contains(&added) && !old.contains_key(key) => continue,
                    "version" | "format_version" | "methods_version" if name.is_empty() => Kind::Version,
                    "choices" | "params" if !name.ends_with("measures") => Kind::Choice,
                    _ if kind == Kind::Figure && is_commentary(key, &before[key], &now[key]) => continue,
                    _ => kind,
                };
                let name = if name.is_empty() { key.clone() } else { format!("{name}.{key}") };
                compare(kind, name, &before[key], &now[key], changes);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            for index in 0..old.len().max(new.len()) {
                compare(kind, format!("{name}[{index}]"), &before[index], &now[index], changes);
            }
        }
        _ if are_alike(before, now) => {}
        _ => changes.push(Change { kind, name, before: before.clone(), now: now.clone() }),
    }
}

/// What quotes the files or points into them: a file that has changed is named already.
/// A measure may be called `credit` too, so the value must be of the right sort.
fn is_commentary(key: &str, before: &Value, now: &Value) -> bool {
    [before, now].into_iter().all(|value| match key {
        "conjectures" => value.is_array(),
        "location" => value.get("line").is_some(),
        "title" | "says" | "text" | "text_credit" | "translation" | "credit" => {
            value.is_string() || value.is_null()
        }
        _ => false,
    })
}

fn are_alike(before: &Value, now: &Value) -> bool {
    // Another program may have rewritten `2.0` as `2`, but two counts must be equal.
    match before.as_f64().zip(now.as_f64()).filter(|_| before.is_f64() || now.is_f64()) {
        Some((before, now)) => (before - now).abs() <= ROUNDING * before.abs().max(1.0),
        None => before == now,
    }
}
