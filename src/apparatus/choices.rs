//! One reading for each crux, chosen so that every `requires` and `excludes` is met.

use std::collections::BTreeMap;

use super::{Apparatus, Condition, Constraint, Context, CruxId, ParamValue, ReadingId, Standing};
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::syntax::{Choice, Setting};

/// How many combinations are tried in search of one that is allowed.
const SEARCH_BUDGET: u32 = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choices {
    /// By crux. A dropped crux has none.
    readings: Vec<Option<usize>>,
    /// Only those set from outside the files; the compiled game knows the value of every param.
    pub params: BTreeMap<String, ParamValue>,
}

impl Choices {
    pub fn has(&self, reading: ReadingId) -> bool {
        self.readings[reading.crux.0] == Some(reading.index)
    }

    /// The reading chosen for a crux, unless a variant has dropped the crux.
    pub fn of(&self, crux: CruxId) -> Option<ReadingId> {
        self.readings[crux.0].map(|index| ReadingId { crux, index })
    }

    /// The chosen readings, those of fixed cruxes included.
    pub fn readings(&self) -> impl Iterator<Item = ReadingId> {
        (0..self.readings.len()).filter_map(|crux| self.of(CruxId(crux)))
    }

    /// Changes one reading and nothing else; see [`Apparatus::conflict`].
    pub fn put(&mut self, reading: ReadingId) {
        self.readings[reading.crux.0] = Some(reading.index);
    }

    pub fn meet(&self, condition: &Condition) -> bool {
        self.readings[condition.crux.0].is_some_and(|index| condition.readings.contains(&index))
    }

    pub(super) fn admit(&self, context: &Context) -> bool {
        context.reading.is_none_or(|reading| self.has(reading))
            && context.under.iter().all(|it| self.meet(it))
    }
}

/// Two readings that cannot go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub reading: ReadingId,
    pub other: ReadingId,
    /// The `requires` or `excludes` line.
    pub span: Span,
}

impl Conflict {
    fn message(&self, apparatus: &Apparatus) -> String {
        let (reading, other) = (apparatus.reading_label(self.reading), apparatus.reading_label(self.other));
        format!("`{reading}` cannot be combined with `{other}`")
    }

    pub fn diagnostic(&self, apparatus: &Apparatus) -> Diagnostic {
        let fault = Diagnostic::error(Code::IncompatibleReadings, self.span, self.message(apparatus))
            .label("because of this")
            .help("Choose another reading for one of the two cruxes.");
        let chosen = [self.reading, self.other].map(|reading| apparatus.crux(reading.crux).chosen_at);
        chosen.into_iter().flatten().fold(fault, |fault, span| fault.also(span, "chosen here"))
    }
}

/// A crux, reading or param that was asked for and cannot be had.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}\n{help}")]
pub struct ChoiceError {
    pub code: Code,
    pub message: String,
    pub help: String,
}

impl ChoiceError {
    /// `lack` says who has nothing called `name`, and `plural` what the known ones are.
    pub fn unknown(code: Code, lack: &str, name: &str, known: &[&str], plural: &str) -> Self {
        let help = did_you_mean(name, known.iter().copied()).unwrap_or_else(|| match known {
            [] => format!("There are no {plural}."),
            _ => format!("The {plural} are: {}.", known.join(", ")),
        });
        Self { code, message: format!("{lack} called `{name}`"), help }
    }

    pub fn at(&self, span: Span) -> Diagnostic {
        Diagnostic::error(self.code, span, &self.message).help(&self.help)
    }
}

impl Apparatus {
    pub(super) fn find_any_crux(&self, name: &str) -> Result<CruxId, ChoiceError> {
        self.cruxes.iter().find(|crux| crux.name.text == name).map(|crux| crux.id).ok_or_else(|| {
            let known: Vec<_> = self.cruxes().map(|crux| crux.name.text.as_str()).collect();
            ChoiceError::unknown(Code::UnknownCrux, "there is no crux", name, &known, "cruxes")
        })
    }

    /// A crux that is open to choice.
    pub fn find_crux(&self, name: &str) -> Result<CruxId, ChoiceError> {
        let crux = self.crux(self.find_any_crux(name)?);
        let message = match crux.standing {
            Standing::Open => return Ok(crux.id),
            Standing::Fixed => {
                format!("this variant has fixed `{}`", self.reading_label(crux.default_reading()))
            }
            Standing::Dropped => format!("this variant has dropped the crux `{name}`"),
        };
        Err(ChoiceError {
            code: Code::ClosedCrux,
            message,
            help: "Choose it in the game that the variant is of.".into(),
        })
    }

    pub fn find_reading(&self, crux: CruxId, name: &str) -> Result<ReadingId, ChoiceError> {
        let known: Vec<_> =
            self.crux(crux).readings.iter().map(|reading| reading.name.text.as_str()).collect();
        let index = known.iter().position(|known| *known == name).ok_or_else(|| {
            let lack = format!("the crux `{}` has no reading", self.crux(crux).name.text);
            ChoiceError::unknown(Code::UnknownReading, &lack, name, &known, "readings")
        })?;
        Ok(ReadingId { crux, index })
    }

    /// A reading that can be chosen: one of an open crux, or the one on which a crux is fixed.
    pub fn find_choice(&self, crux: &str, reading: &str) -> Result<ReadingId, ChoiceError> {
        let reading = self.find_reading(self.find_any_crux(crux)?, reading)?;
        if !self.crux(reading.crux).allows(&[reading.index]) {
            self.find_crux(crux)?;
        }
        Ok(reading)
    }

    pub fn find_param(&self, name: &str) -> Result<(), ChoiceError> {
        let known = self.param_names();
        if known.contains(&name) {
            return Ok(());
        }
        Err(ChoiceError::unknown(Code::UnknownParam, "there is no param", name, &known, "params"))
    }

    pub fn chosen_reading(&self, choice: &Choice) -> Result<ReadingId, Diagnostic> {
        self.find_choice(&choice.crux.text, &choice.reading.text).map_err(|error| {
            error.at(if error.code == Code::UnknownReading { choice.reading.span } else { choice.crux.span })
        })
    }

    /// The first `requires` or `excludes` that these choices break.
    pub fn conflict(&self, choices: &Choices) -> Option<Conflict> {
        self.constraints.iter().find_map(|Constraint { reading, allowed }| {
            let other =
                choices.of(allowed.crux).filter(|_| choices.has(*reading) && !choices.meet(allowed))?;
            Some(Conflict { reading: *reading, other, span: allowed.span })
        })
    }

    pub(super) fn chosen_in_files(&self) -> impl Iterator<Item = ReadingId> {
        self.cruxes().filter(|crux| crux.chosen_at.is_some()).map(|crux| crux.default_reading())
    }

    /// These readings, and for every other crux its default unless they rule that out.
    /// Of two readings of one crux, the later counts.
    pub fn settle(&self, wanted: &[ReadingId]) -> Result<Choices, Conflict> {
        let defaults =
            self.cruxes.iter().map(|crux| (crux.standing != Standing::Dropped).then_some(crux.default));
        let choices = Choices { readings: defaults.collect(), params: BTreeMap::new() };
        let firm: Vec<_> = self.chosen_in_files().chain(wanted.iter().copied()).collect();
        self.adjust(&choices, &firm).or_else(|_| self.adjust(&choices, wanted))
    }

    /// `choices` with the wanted readings, and any other changed only as far as they demand.
    pub fn adjust(&self, choices: &Choices, wanted: &[ReadingId]) -> Result<Choices, Conflict> {
        let mut choices = choices.clone();
        let mut pinned: Vec<bool> = self.cruxes.iter().map(|crux| crux.standing != Standing::Open).collect();
        for reading in wanted {
            choices.put(*reading);
            pinned[reading.crux.0] = true;
        }
        let Some(first) = self.conflict(&choices) else { return Ok(choices) };
        // A search in depth. Each step tries a reading and pins its crux, or puts one back and unpins it.
        let (mut conflict, mut steps) = (first, Vec::new());
        for _ in 0..SEARCH_BUDGET {
            for current in [conflict.reading, conflict.other].into_iter().filter(|it| !pinned[it.crux.0]) {
                let mut rivals: Vec<_> =
                    self.crux(current.crux).reading_ids().filter(|rival| *rival != current).collect();
                rivals.sort_by_key(|rival| self.reading(*rival).is_control);
                steps.push((current, false));
                steps.extend(rivals.into_iter().rev().map(|rival| (rival, true)));
            }
            loop {
                let (reading, is_trial) = steps.pop().ok_or(first)?;
                choices.put(reading);
                pinned[reading.crux.0] = is_trial;
                if is_trial {
                    break;
                }
            }
            let Some(next) = self.conflict(&choices) else { return Ok(choices) };
            conflict = next;
        }
        Err(first)
    }

    /// The choices that `--choose` and `--set` ask for.
    pub fn choices(
        &self,
        choose: &[(String, String)],
        set: &[(String, ParamValue)],
    ) -> Result<Choices, ChoiceError> {
        let wanted: Result<Vec<_>, _> =
            choose.iter().map(|(crux, reading)| self.find_choice(crux, reading)).collect();
        let mut choices = self.settle(&wanted?).map_err(|conflict| ChoiceError {
            code: Code::IncompatibleReadings,
            message: conflict.message(self),
            help: format!("That is stated at {}.", self.sources.locate(conflict.span)),
        })?;
        for (param, value) in set {
            self.find_param(param)?;
            choices.params.insert(param.clone(), *value);
        }
        Ok(choices)
    }

    /// `base` with the `choose` and `set` lines of an example or claim, and then the `wanted` readings.
    pub fn choices_as_written(
        &self,
        base: &Choices,
        choose: &[Choice],
        set: &[Setting],
        wanted: &[ReadingId],
    ) -> Result<Choices, Diagnostic> {
        let mut readings =
            choose.iter().map(|choice| self.chosen_reading(choice)).collect::<Result<Vec<_>, _>>()?;
        readings.extend(wanted);
        let mut choices = self.adjust(base, &readings).map_err(|conflict| conflict.diagnostic(self))?;
        for Setting { param, value } in set {
            self.find_param(&param.text).map_err(|error| error.at(param.span))?;
            let literal = ParamValue::from_literal(value).ok_or_else(|| {
                Diagnostic::error(Code::WrongType, value.span, "a number is needed here")
                    .help("Write it out: `9`, `0.5`.")
            })?;
            choices.params.insert(param.text.clone(), literal);
        }
        Ok(choices)
    }

    /// The chosen readings that are not the file's defaults.
    pub fn departures<'a>(&'a self, choices: &'a Choices) -> impl Iterator<Item = ReadingId> {
        choices.readings().filter(|reading| self.crux(reading.crux).default != reading.index)
    }
}
