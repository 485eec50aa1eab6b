//! The report of `weigh`. The methods that make it are spread over the files of this module.

mod json;
mod table;
mod text;
mod variant;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::Value;

use super::Report;
use super::document::{Document, Medium, Table};
use crate::agents::AgentSpec;
use crate::apparatus::grounds::AgainstNote;
use crate::apparatus::{Against, Apparatus, Choices, Crux, ReadingId};
use crate::diagnostic::Span;
use crate::study::RuleSet;
use crate::study::simulate::Plan;
use crate::study::weigh::{Counts, Trial, Weighing, Weights};

pub struct WeighReport<'a> {
    /// The game as it was asked for.
    pub rules: RuleSet<'a>,
    pub held: Vec<ReadingId>,
    pub weights: Weights,
    pub weighing: Weighing,
    /// The rows of the table: the short list, the game's own file, and the variants that were given.
    pub contenders: Vec<Contender<'a>>,
    /// None if no game was played.
    pub plan: Option<Plan>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Among the interpretations, from 0.
    Ranked(usize),
    Base,
    File,
}

pub struct Contender<'a> {
    pub place: Place,
    pub apparatus: &'a Apparatus,
    pub choices: Choices,
    pub counts: Counts,
    pub trial: Option<Trial>,
}

/// Where the passage of a line stands in its source.
fn place(apparatus: &Apparatus, against: &Against) -> Option<Span> {
    apparatus.passage(&against.line.citation).map(|(_, passage)| passage.span)
}

/// The `against` lines that count under these choices, in the order of the source.
fn against(apparatus: &Apparatus, choices: &Choices) -> Vec<AgainstNote> {
    let Ok(rules) = apparatus.resolve(choices) else { return Vec::new() };
    let lines = rules.against().sorted_by_key(|it| place(apparatus, it));
    lines.map(|it| AgainstNote::of(apparatus, it)).collect()
}

impl Report for WeighReport<'_> {
    fn compose(&self, document: &mut Document, medium: Medium) {
        self.add_in_full(document, medium);
    }

    fn json(&self, arguments: &[String]) -> Value {
        self.as_json(arguments)
    }

    fn random_play(&self, arguments: &[String]) -> Option<Vec<String>> {
        let is_random = self.plan.as_ref()?.agents.iter().all(|agent| *agent == AgentSpec::Random);
        (is_random && self.trials().any(|trial| trial.had_choices)).then(|| arguments.to_vec())
    }

    fn data(&self) -> Table {
        self.unrounded()
    }
}

impl WeighReport<'_> {
    /// A number, or the name of a file, with its folder if another has that name too.
    fn name(&self, contender: &Contender) -> String {
        let name = contender.apparatus.path().file_name().unwrap_or_default();
        let mut namesakes = self.files().filter(|it| it.apparatus.path().file_name() == Some(name));
        match contender.place {
            Place::Ranked(index) => (index + 1).to_string(),
            _ if namesakes.nth(1).is_some() => contender.apparatus.file_name(),
            _ => name.to_string_lossy().into_owned(),
        }
    }

    /// The game's own first.
    fn files(&self) -> impl Iterator<Item = &Contender<'_>> {
        self.contenders.iter().filter(|it| !matches!(it.place, Place::Ranked(_)))
    }

    /// Of the interpretation in this place, if it was played.
    fn trial_of(&self, index: usize) -> Option<&Trial> {
        self.contenders.get(index).filter(|it| it.place == Place::Ranked(index))?.trial.as_ref()
    }

    fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.contenders.iter().filter_map(|contender| contender.trial.as_ref())
    }

    /// For each row whose rules could not be played to the end.
    pub fn faults(&self) -> Vec<String> {
        let fault = |it: &Contender| {
            let (fault, name) = (it.trial.as_ref()?.fault.as_ref()?, self.name(it));
            let kind = if let Place::Ranked(_) = it.place { "interpretation " } else { "" };
            Some(format!("the rules of {kind}{name} broke down: {fault}"))
        };
        self.contenders.iter().filter_map(fault).collect()
    }

    /// Among the variants that were given, counted from 1.
    pub fn files_that_tie_with_the_best(&self) -> Vec<usize> {
        let files = self.contenders.iter().filter(|it| it.place == Place::File);
        files.positions(|it| self.level_with(&it.counts) == Some(1)).map(|index| index + 1).collect()
    }

    /// The number of the interpretation that has these counts.
    fn level_with(&self, counts: &Counts) -> Option<usize> {
        self.weighing.interpretations.iter().position(|it| it.counts.ties_with(counts)).map(|index| index + 1)
    }

    /// The numbers of those that are no worse on any count, and better on one.
    fn beaten_by(&self, counts: &Counts) -> Vec<usize> {
        self.weighing
            .interpretations
            .iter()
            .positions(|it| it.counts.beats(counts))
            .map(|index| index + 1)
            .collect()
    }

    /// The `against` lines of each set of passages that cannot all be satisfied, passage by passage.
    fn dilemmas(&self) -> Vec<Vec<Vec<AgainstNote>>> {
        let apparatus = self.rules.apparatus;
        let line = |span: &Span| {
            Some(&apparatus.against[apparatus.against.binary_search_by_key(span, |it| it.line.span).ok()?])
        };
        let by_passage = |set: &Vec<Span>| {
            let mut passages = BTreeMap::<_, Vec<_>>::new();
            for it in set.iter().filter_map(line) {
                passages.entry(place(apparatus, it)).or_default().push(AgainstNote::of(apparatus, it));
            }
            passages
        };
        let sets = self.weighing.dilemmas.sets.iter().map(by_passage);
        sets.sorted_by_key(|set| (set.len(), set.keys().copied().collect_vec()))
            .map(|set| set.into_values().collect())
            .collect()
    }

    /// For each crux that was searched and on which the passages alone rule a reading out, those that they leave.
    fn left_by_passages(&self) -> Vec<(&Crux, Vec<ReadingId>)> {
        let left = |crux: &Crux| {
            crux.reading_ids().filter(|it| self.weighing.borne_by_passages.contains(it)).collect_vec()
        };
        self.searched()
            .map(|crux| (crux, left(crux)))
            .filter(|(crux, left)| left.len() < crux.readings.len())
            .collect()
    }

    fn searched(&self) -> impl Iterator<Item = &Crux> {
        self.rules.apparatus.cruxes().filter(|crux| self.held.iter().all(|it| it.crux != crux.id))
    }

    /// What the files must say before the answer means much.
    fn wants(&self) -> Option<String> {
        let apparatus = self.rules.apparatus;
        let line = "`against SOURCE.PASSAGE \"the words\" \"why\"`";
        if apparatus.cruxes().all(|crux| crux.readings.len() < 2) {
            Some(format!(
                "It has no crux with rival readings. Write a `crux` wherever the source is in doubt, and {line} in each \
                 reading that contradicts a passage."
            ))
        } else if !self.weighing.has_evidence {
            Some(format!(
                "Nothing in it tells one reading from another. Write {line} in each reading that contradicts a passage, \
                 `conjecture` in each that is a guess, and `supplied` in each that is taken from elsewhere."
            ))
        } else {
            apparatus.against.is_empty().then(|| {
                format!(
                    "No reading says that it goes against a passage, so only conjectures and supplied rules are counted. \
                     Write {line} in each reading that contradicts one."
                )
            })
        }
    }
}
