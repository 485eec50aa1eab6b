//! The report of `compare`.

mod example;
pub mod figure;
mod json;
mod story;
mod tables;
mod text;

pub use story::Story;

use crate::apparatus::grounds::{self, Conjecture};
use crate::apparatus::{ClauseId, Crux};
use crate::session::moves_and_throws;
use crate::study::command::command_words;
use crate::study::compare::{Comparison, Contender, Contrast};
use crate::study::parting::{Parting, Relation};
use crate::study::simulate::Plan;
use crate::study::statistics::Difference;

/// A comparison, and what was compared. Its methods are spread over the files of this module.
pub struct Report<'a> {
    pub contenders: &'a [Contender<'a>],
    /// One for each.
    pub plans: &'a [Plan],
    pub comparison: &'a Comparison,
    /// Readings of the crux that could not take part, each with the reason.
    pub left_out: &'a [String],
}

impl<'a> Report<'a> {
    /// The crux whose readings are compared, unless files are.
    fn crux(&self) -> Option<&'a Crux> {
        let first = &self.contenders[0];
        first.reading.map(|reading| first.apparatus.crux(reading.crux))
    }

    /// The first rule set with each rival, and how they stand.
    fn relations(&self) -> impl Iterator<Item = ([&'a Contender<'a>; 2], &'a Relation)> {
        let (contenders, rivals) = (self.contenders, &self.comparison.rivals);
        contenders[1..].iter().zip(rivals).map(|(other, rival)| ([&contenders[0], other], &rival.relation))
    }

    fn partings(&self) -> impl Iterator<Item = ([&'a Contender<'a>; 2], &'a Parting)> {
        self.relations().filter_map(|(pair, relation)| match relation {
            Relation::Parting(parting) => Some((pair, &**parting)),
            _ => None,
        })
    }

    /// The first rule set is set against every rival, and a rival against the first.
    fn set_against(&self, index: usize) -> &'a [Contender<'a>] {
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
    fn contrast(&self, index: usize, measure: &str) -> Option<&'a Contrast> {
        self.comparison.rivals[index.checked_sub(1)?].contrasts.iter().find(|it| it.measure == measure)
    }

    /// A changed record as JSON and CSV list it among the differences: the share of games in which it changed.
    fn record_contrast(&self, index: usize) -> Option<Contrast> {
        let share = self.comparison.rivals[index - 1].changed_record?;
        let difference = Difference { value: share.value, interval: share.interval?, p: 0.0 };
        Some(Contrast { measure: "record".to_owned(), difference, corrected_p: 0.0, is_meaningful: true })
    }

    fn conjectures(&self) -> Vec<Conjecture> {
        let mut all: Vec<Conjecture> = Vec::new();
        for conjecture in
            self.contenders.iter().flat_map(|it| grounds::conjectures(it.apparatus, &it.choices))
        {
            if all.iter().all(|known| known.location != conjecture.location) {
                all.push(conjecture);
            }
        }
        all
    }
}

/// The command that plays a parting game under one of its two rule sets.
fn replay_command(pair: [&Contender; 2], side: usize, parting: &Parting) -> String {
    let rules = command_words(pair[side].apparatus, &pair[side].choices);
    let [moves, throws] = moves_and_throws(&parting.acts).map(|words| words.join(" "));
    let throws = if throws.is_empty() { throws } else { format!(" --throws \"{throws}\"") };
    format!("ludus replay {rules} --moves \"{moves}\"{throws}")
}
