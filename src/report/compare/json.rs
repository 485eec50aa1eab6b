//! A comparison as JSON.

use serde::Serialize;
use serde_json::Value;

use super::{Comparison, Story, notes, replay_command};
use crate::apparatus::grounds::{ClauseNote, Support};
use crate::report::figures::CAVEAT;
use crate::report::provenance::{Provenance, RulesChosen};
use crate::report::simulate::Figures;
use crate::session::moves_and_throws;
use crate::study::RuleSet;
use crate::study::compare::Contrast;
use crate::study::parting::{Dispute, Parting, Relation};
use crate::study::statistics::Estimate;
use crate::syntax::Doubt;

#[derive(Serialize)]
struct Whole<'a> {
    games: u64,
    crux: Option<Question<'a>>,
    readings: Vec<Reading<'a>>,
    left_out: &'a [String],
    summary: Vec<String>,
    /// Raised when the same seed may give another game as the example of a parting.
    partings_version: u32,
    partings: Vec<PartingGame<'a>>,
    /// The rivals that did not part from the first.
    agreements: Vec<Agreement<'a>>,
    differences: Vec<Difference<'a>>,
    caveat: &'static str,
}

#[derive(Serialize)]
struct Reading<'a> {
    name: &'a str,
    summary: Option<&'a str>,
    #[serde(flatten)]
    rules: RulesChosen,
    seed: u64,
    differing_clauses: Vec<ClauseNote>,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Question<'a> {
    name: &'a str,
    question: &'a str,
    doubt: Option<Doubt>,
    grounds: Support,
}

#[derive(Serialize)]
struct PartingGame<'a> {
    between: [&'a str; 2],
    dispute: Dispute,
    turn: u32,
    moves: Vec<&'a str>,
    throws: Vec<&'a str>,
    share: Option<Estimate>,
    scene: String,
    sides: [Side<'a>; 2],
}

#[derive(Serialize)]
struct Side<'a> {
    name: &'a str,
    account: String,
    legal: Vec<&'a str>,
    only_here: Vec<&'a str>,
    status: &'a str,
    winner: &'a Option<String>,
    clauses: Vec<ClauseNote>,
    replay: String,
}

#[derive(Serialize)]
struct Agreement<'a> {
    between: [&'a str; 2],
    reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    games: Option<u64>,
}

#[derive(Serialize)]
struct Difference<'a> {
    between: [&'a str; 2],
    #[serde(flatten)]
    contrast: Contrast,
    different: bool,
}

impl Comparison<'_> {
    /// The choices and params of its head are those of the first rule set.
    pub(super) fn as_json(&self, arguments: &[String]) -> Value {
        let (first, plan) = (&self.contenders[0], &self.plans[0]);
        let head = Provenance::new(arguments, first).with_play(plan);
        head.with_files_of(self.contenders.iter().map(|it| it.apparatus).collect()).above(&Whole {
            games: plan.games,
            crux: self.crux().map(|crux| Question {
                name: &crux.name.text,
                question: &crux.question.text,
                doubt: crux.doubt,
                grounds: Support::of_crux(first.apparatus, crux.id),
            }),
            readings: (0..self.contenders.len()).map(|index| self.reading(index)).collect(),
            left_out: &self.left_out,
            summary: self.summary(),
            partings_version: 2,
            partings: self.partings().map(|(pair, found)| parting(pair, found)).collect(),
            agreements: self.relations().filter_map(|(pair, relation)| agreement(pair, relation)).collect(),
            differences: self.differences(),
            caveat: CAVEAT,
        })
    }

    fn reading(&self, index: usize) -> Reading<'_> {
        let rules = &self.contenders[index];
        Reading {
            name: &rules.name,
            summary: rules.reading.map(|id| rules.apparatus.reading(id).summary.text.as_str()),
            rules: RulesChosen::of(rules),
            seed: self.plans[index].seed,
            differing_clauses: notes(rules, &self.disputed_clauses(index)),
            figures: Figures::new(rules, &self.plans[index], &self.summaries[index]),
        }
    }

    fn differences(&self) -> Vec<Difference<'_>> {
        let rivals = (1..).zip(&self.rivals);
        let contrasts =
            rivals.flat_map(|(index, rival)| rival.contrasts.iter().map(move |it| (index, it.clone())));
        let difference = |(index, contrast): (usize, Contrast)| Difference {
            between: [0, index].map(|it| self.contenders[it].name.as_str()),
            different: contrast.is_clear(),
            contrast,
        };
        contrasts.chain(self.record_contrasts()).map(difference).collect()
    }
}

fn agreement<'a>(pair: [&'a RuleSet; 2], relation: &Relation) -> Option<Agreement<'a>> {
    let games = relation.alike_in();
    let reason = if games.is_some() { "no difference" } else { "same rules" };
    let between = pair.map(|it| it.name.as_str());
    relation.parting().is_none().then_some(Agreement { between, reason, games })
}

fn parting<'a>(pair: [&'a RuleSet; 2], parting: &'a Parting) -> PartingGame<'a> {
    let (story, [moves, throws]) = (Story::of(pair, parting), moves_and_throws(&parting.acts));
    let side = |side: usize| {
        let view = &parting.views[side];
        Side {
            name: &pair[side].name,
            account: story.accounts[side].clone(),
            legal: view.legal.iter().map(|it| it.notation.as_str()).collect(),
            only_here: view.own_moves.iter().map(|it| it.info.notation.as_str()).collect(),
            status: view.result.status,
            winner: &view.result.winner,
            clauses: notes(pair[side], &view.responsible),
            replay: replay_command(pair, side, parting),
        }
    };
    PartingGame {
        between: pair.map(|it| it.name.as_str()),
        dispute: parting.dispute,
        turn: parting.turn,
        moves,
        throws,
        share: parting.arises_in.share(),
        sides: [0, 1].map(side),
        scene: story.scene,
    }
}
