//! The report of `compare`. The methods that make it are spread over the files of this module.

mod example;
pub mod figure;
mod json;
mod story;
mod summary;
mod tables;
mod text;

pub use story::Story;

use itertools::Itertools;
use serde_json::Value;

use super::Report;
use super::document::{Document, Medium, Table};
use super::phrases::framed;
use crate::apparatus::grounds::{ClauseNote, Conjecture};
use crate::apparatus::{ClauseId, Crux};
use crate::session::moves_and_throws;
use crate::study::RuleSet;
use crate::study::compare::{Comparison, Contrast};
use crate::study::parting::{Parting, Relation};
use crate::study::simulate::Summary;
use crate::study::statistics::Difference;
use crate::study::strength::Strength;
use crate::wording::abridged;

impl Report for Comparison<'_> {
    fn compose(&self, document: &mut Document, medium: Medium) {
        if medium == Medium::Terminal {
            self.add_in_full(document)
        } else {
            self.add_figures_for_a_page(document)
        }
    }

    fn in_brief(&self) -> Option<Document> {
        Some(self.briefly())
    }

    fn json(&self, arguments: &[String]) -> Value {
        self.as_json(arguments)
    }

    fn random_play(&self, arguments: &[String]) -> Option<Vec<String>> {
        (self.plans[0].is_random() && self.summaries.iter().any(Summary::had_choices))
            .then(|| arguments.to_vec())
    }

    fn data(&self) -> Table {
        self.unrounded()
    }
}

impl<'a> Comparison<'a> {
    /// Whether under some rule set no throw or choice had an alternative.
    pub fn has_one_game(&self) -> bool {
        self.summaries.iter().any(|summary| summary.is_exact)
    }

    pub fn strengths(&self) -> impl Iterator<Item = &Strength> {
        self.summaries.iter().flat_map(|summary| &summary.strengths)
    }

    /// The crux whose readings are compared, unless files are.
    fn crux(&self) -> Option<&'a Crux> {
        let first = &self.contenders[0];
        first.reading.map(|reading| first.apparatus.crux(reading.crux))
    }

    fn title(&self) -> String {
        let (first, rivals) =
            (&self.contenders[0], self.contenders[1..].iter().map(|it| &it.name).collect_vec());
        match self.crux() {
            Some(crux) => format!("{}: {}", first.apparatus.title(), crux.question.text),
            None => format!("{} against {}", abridged(&rivals, 6), first.name),
        }
    }

    /// The first rule set with each rival, and how they stand.
    pub fn relations(&self) -> impl Iterator<Item = ([&RuleSet<'a>; 2], &Relation)> {
        let rivals = self.contenders[1..].iter().zip(&self.rivals);
        rivals.map(|(other, rival)| ([&self.contenders[0], other], &rival.relation))
    }

    fn partings(&self) -> impl Iterator<Item = ([&RuleSet<'a>; 2], &Parting)> {
        self.relations().filter_map(|(pair, relation)| Some((pair, relation.parting()?)))
    }

    /// The first rule set is set against every rival, and a rival against the first.
    fn set_against(&self, index: usize) -> &[RuleSet<'a>] {
        if index == 0 { &self.contenders[1..] } else { &self.contenders[..1] }
    }

    /// The clauses of a rule set that one which it is set against lacks.
    fn disputed_clauses(&self, index: usize) -> Vec<ClauseId> {
        let contender = &self.contenders[index];
        let lacked: Vec<_> =
            self.set_against(index).iter().flat_map(|other| contender.clauses_not_in(other)).collect();
        contender.game.clauses.iter().copied().filter(|id| lacked.contains(id)).collect()
    }

    /// None for the first rule set, and where there was nothing to set against it.
    fn contrast(&self, index: usize, measure: &str) -> Option<&Contrast> {
        self.rivals[index.checked_sub(1)?].contrasts.iter().find(|it| it.measure == measure)
    }

    /// Whether a rival differs from the first in a measure by more than chance explains.
    fn is_clear(&self, index: usize, measure: &str) -> bool {
        self.contrast(index, measure).is_some_and(Contrast::is_clear)
    }

    /// Changed records as JSON and CSV list them among the differences: the share of games in which one changed.
    fn record_contrasts(&self) -> impl Iterator<Item = (usize, Contrast)> {
        (1..).zip(&self.rivals).filter_map(|(index, rival)| {
            let share = rival.changed_record?;
            let difference =
                Difference { value: share.value, interval: share.interval?, p: 0.0, is_stable: None };
            let measure = "record".to_owned();
            Some((index, Contrast { measure, difference, corrected_p: 0.0, is_meaningful: true }))
        })
    }

    fn conjectures(&self) -> Vec<Conjecture> {
        self.contenders.iter().flat_map(RuleSet::conjectures).unique_by(|it| it.location.clone()).collect()
    }
}

/// The command that plays a parting game under one of its two rule sets.
fn replay_command(pair: [&RuleSet; 2], side: usize, parting: &Parting) -> String {
    let rules = pair[side].command_words();
    let [moves, throws] = moves_and_throws(&parting.acts).map(|words| words.join(" "));
    format!("ludus replay {rules} --moves \"{moves}\"{}", framed(" --throws \"", &throws, "\""))
}

pub fn notes(rules: &RuleSet, clauses: &[ClauseId]) -> Vec<ClauseNote> {
    clauses.iter().map(|id| ClauseNote::of(rules.apparatus, *id)).collect()
}
