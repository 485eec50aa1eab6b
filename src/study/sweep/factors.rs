//! The cruxes and params that a sweep varies.

use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::apparatus::{Apparatus, ChoiceError, CruxId, ParamValue, ReadingId};
use crate::diagnostic::Code;
use crate::study::Chosen;

const MAX_VALUES: usize = 100;

/// What `--vary` takes: `king-safety`, `king-safety=immune,taken-whole` or `length=7,13`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vary {
    name: String,
    levels: Vec<String>,
}

impl FromStr for Vary {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tidy = |word: &str| word.trim().nfc().collect::<String>();
        let (name, levels) = match text.split_once('=') {
            Some((name, levels)) => (name, levels.split(',').map(tidy).collect()),
            None => (text, Vec::new()),
        };
        if name.contains(',') {
            return Err("write `--vary` before each crux or param".to_owned());
        }
        if levels.len() > MAX_VALUES {
            return Err(format!("give at most {MAX_VALUES} values"));
        }
        Ok(Self { name: tidy(name), levels })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FactorKind {
    Crux,
    Param,
}

/// A crux with the readings that are tried, or a param with its values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Factor {
    pub name: String,
    pub kind: FactorKind,
    pub levels: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Level {
    Reading(ReadingId),
    Value(ParamValue),
}

/// A factor as the apparatus knows it.
pub(super) struct Axis {
    pub name: String,
    pub levels: Vec<Level>,
}

impl Axis {
    pub fn readings(&self) -> impl Iterator<Item = ReadingId> {
        self.levels
            .iter()
            .filter_map(|level| if let Level::Reading(reading) = level { Some(*reading) } else { None })
    }

    /// None for a param.
    pub fn crux(&self) -> Option<CruxId> {
        self.readings().next().map(|reading| reading.crux)
    }

    pub fn factor(&self, apparatus: &Apparatus) -> Factor {
        let kind = if self.crux().is_some() { FactorKind::Crux } else { FactorKind::Param };
        let name = |level: &Level| match level {
            Level::Reading(reading) => apparatus.reading(*reading).name.text.clone(),
            Level::Value(value) => value.to_string(),
        };
        Factor { name: self.name.clone(), kind, levels: self.levels.iter().map(name).collect() }
    }
}

pub(super) fn refusal(message: String, help: impl Into<String>) -> ChoiceError {
    ChoiceError { code: Code::CannotVary, message, help: help.into() }
}

/// What is asked for, or else every crux that is open and not among those `held`.
pub(super) fn axes(
    Chosen { apparatus, choices: base, held }: &Chosen,
    asked: &[Vary],
    with_controls: bool,
) -> Result<Vec<Axis>, ChoiceError> {
    let is_held = |name: &str| {
        base.params.contains_key(name) || held.iter().any(|it| apparatus.crux(it.crux).name.text == name)
    };
    let readings = |crux: CruxId| -> Vec<_> {
        let is_tried = |it: &ReadingId| with_controls || base.has(*it) || !apparatus.reading(*it).is_control;
        apparatus.crux(crux).reading_ids().filter(is_tried).map(Level::Reading).collect()
    };
    let mut axes = Vec::<Axis>::new();
    for Vary { name, levels } in asked {
        if is_held(name) || axes.iter().any(|axis| axis.name == *name) {
            let help = "Name it once, in `--vary`, `--choose` or `--set`.";
            return Err(refusal(format!("`{name}` is named twice"), help));
        }
        let (found, help) = match apparatus.find_crux(name) {
            Ok(crux) if levels.is_empty() => {
                (readings(crux), "Add `--controls` to try its controls too.".into())
            }
            Ok(crux) => {
                let reading = |level: &String| apparatus.find_reading(crux, level).map(Level::Reading);
                (levels.iter().map(reading).collect::<Result<_, _>>()?, "Name two readings or more.".into())
            }
            Err(error) => {
                apparatus
                    .find_param(name)
                    .map_err(|other| if levels.is_empty() { error.clone() } else { nearer(error, other) })?;
                let help = format!("List two values or more, as in `--vary {name}=7,9,13`.");
                let value =
                    |level: &String| level.parse().map(Level::Value).map_err(|why| refusal(why, &help));
                (levels.iter().map(value).collect::<Result<_, _>>()?, help)
            }
        };
        let levels: Vec<_> = found.into_iter().unique().collect();
        if levels.len() < 2 {
            return Err(refusal(format!("there is nothing to vary in `{name}`"), help));
        }
        axes.push(Axis { name: name.clone(), levels });
    }
    if asked.is_empty() {
        let open = apparatus.cruxes().filter(|crux| !is_held(&crux.name.text));
        axes.extend(open.map(|crux| Axis { name: crux.name.text.clone(), levels: readings(crux.id) }));
        axes.retain(|axis| axis.levels.len() > 1);
    }
    if axes.is_empty() {
        let help = "Vary a param with `--vary PARAM=VALUE,VALUE`, or add `--controls`.";
        return Err(refusal("there is no crux with rival readings to vary".to_owned(), help));
    }
    Ok(axes)
}

/// A name that is neither a crux nor a param was meant for the one that it resembles.
fn nearer(as_crux: ChoiceError, as_param: ChoiceError) -> ChoiceError {
    let resembles_crux = as_crux.code != Code::UnknownCrux || as_crux.help.starts_with("Did you mean");
    if resembles_crux { as_crux } else { as_param }
}
