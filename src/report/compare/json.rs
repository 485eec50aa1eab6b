//! A comparison as JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Report, Story, replay_command};
use crate::apparatus::ClauseId;
use crate::apparatus::grounds::{ClauseNote, Support};
use crate::report::figures::CAVEAT;
use crate::report::provenance::{Provenance, RuleSet};
use crate::report::simulate::Figures;
use crate::study::compare::Contender;
use crate::study::parting::{Parting, Relation};
use crate::study::statistics::Estimate;

#[derive(Serialize)]
struct Whole<'a> {
    /// Its choices and params are those of the first rule set.
    #[serde(flatten)]
    provenance: Provenance,
    games: u64,
    crux: Option<Value>,
    readings: Vec<Reading<'a>>,
    left_out: &'a [String],
    partings: Vec<Value>,
    /// The rivals that did not part from the first.
    agreements: Vec<Value>,
    differences: Vec<Value>,
    caveat: &'static str,
}

#[derive(Serialize)]
struct Reading<'a> {
    name: &'a str,
    summary: Option<&'a str>,
    #[serde(flatten)]
    rules: RuleSet,
    seed: u64,
    differing_clauses: Vec<ClauseNote>,
    #[serde(flatten)]
    figures: Figures,
}

impl Report<'_> {
    pub fn json(&self, arguments: &[String]) -> impl Serialize {
        let (first, plan) = (&self.contenders[0], &self.plans[0]);
        let provenance = Provenance::new(arguments, first.apparatus, &first.choices, &first.game).with_play(
            &plan.agents,
            plan.seed,
            plan.max_turns,
        );
        let crux = self.crux().map(|crux| {
            let grounds = Support::of_crux(first.apparatus, crux.id);
            json!({"name": crux.name.text, "question": crux.question.text, "doubt": crux.doubt, "grounds": grounds})
        });
        Whole {
            provenance: self.contenders.iter().fold(provenance, |all, it| all.with_files_of(it.apparatus)),
            games: plan.games,
            crux,
            readings: (0..self.contenders.len()).map(|index| self.reading(index)).collect(),
            left_out: self.left_out,
            partings: self.partings().map(|(pair, found)| parting(pair, found)).collect(),
            agreements: self.relations().filter_map(|(pair, relation)| agreement(pair, relation)).collect(),
            differences: self.differences(),
            caveat: CAVEAT,
        }
    }

    fn reading(&self, index: usize) -> Reading<'_> {
        let contender @ Contender { name, apparatus, choices, game, reading } = &self.contenders[index];
        Reading {
            name,
            summary: reading.map(|id| apparatus.reading(id).summary.text.as_str()),
            rules: RuleSet::new(apparatus, choices, game),
            seed: self.plans[index].seed,
            differing_clauses: notes(contender, &self.disputed_clauses(index)),
            figures: Figures::new(apparatus, game, &self.plans[index], &self.comparison.summaries[index]),
        }
    }

    fn differences(&self) -> Vec<Value> {
        let rivals = self.contenders[1..].iter().zip(&self.comparison.rivals);
        let contrasts = rivals
            .flat_map(|(contender, rival)| rival.contrasts.iter().map(move |it| (contender, it.clone())));
        let records = (1..self.contenders.len())
            .filter_map(|it| Some((&self.contenders[it], self.record_contrast(it)?)));
        contrasts
            .chain(records)
            .map(|(contender, contrast)| {
                json!({
                    "between": [self.contenders[0].name, contender.name],
                    "measure": contrast.measure,
                    "difference": contrast.difference.value,
                    "interval": contrast.difference.interval,
                    "p": contrast.difference.p,
                    "corrected_p": contrast.corrected_p,
                    "different": contrast.is_clear(),
                })
            })
            .collect()
    }
}

fn notes(contender: &Contender, clauses: &[ClauseId]) -> Vec<ClauseNote> {
    clauses.iter().map(|id| ClauseNote::of(contender.apparatus, *id)).collect()
}

fn agreement(pair: [&Contender; 2], relation: &Relation) -> Option<Value> {
    let between = pair.map(|it| &it.name);
    match relation {
        Relation::SameRules => Some(json!({"between": between, "reason": "same rules"})),
        Relation::NoDifference { games } => {
            Some(json!({"between": between, "reason": "no difference", "games": games}))
        }
        Relation::Parting(_) => None,
    }
}

fn parting(pair: [&Contender; 2], parting: &Parting) -> Value {
    let story = Story::of(pair, parting);
    let side = |side: usize| {
        let view = &parting.views[side];
        json!({
            "name": pair[side].name,
            "account": story.accounts[side],
            "legal": view.legal.iter().map(|it| &it.notation).collect::<Vec<_>>(),
            "only_here": view.own_moves.iter().map(|it| &it.info.notation).collect::<Vec<_>>(),
            "status": view.result.status,
            "winner": view.result.winner,
            "clauses": notes(pair[side], &view.responsible),
            "replay": replay_command(pair, side, parting),
        })
    };
    json!({
        "between": pair.map(|it| &it.name),
        "dispute": parting.dispute,
        "turn": parting.turn,
        "moves": crate::session::moves_and_throws(&parting.acts)[0],
        "throws": crate::session::moves_and_throws(&parting.acts)[1],
        "share": Estimate::share(parting.arises_in.0, parting.arises_in.1),
        "scene": story.scene,
        "sides": [side(0), side(1)],
    })
}
