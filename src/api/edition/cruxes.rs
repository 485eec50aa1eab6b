//! The apparatus: each crux with its readings, and who takes which.

use itertools::Itertools;
use serde::Serialize;

use super::Volume;
use super::rules::{Rule, Ways};
use crate::api::rules::taken_by;
use crate::apparatus::grounds::{Support, brief};
use crate::apparatus::{Apparatus, Crux, ReadingId};
use crate::compile::{self, Board, Game};
use crate::report::phrases::alternatives;
use crate::report::show::{ReadingNote, ThrowFacts};
use crate::session::examples::is_own;
use crate::syntax::{Doubt, Weight};

#[derive(Serialize)]
struct Reading {
    #[serde(flatten)]
    note: ReadingNote,
    is_control: bool,
    /// What it cannot be combined with, and how it is known to fail.
    cautions: Vec<String>,
    /// The sources that its evidence cites, by the names that the files give them.
    sources: Vec<String>,
    /// The passages that it cites, as a `cite` names them.
    passages: Vec<String>,
    rules: Vec<Rule>,
    drops: Vec<String>,
    /// The interpretations that take it, counted from 1.
    taken_by: Vec<usize>,
    /// Given only where the readings of the crux differ in them.
    ways: Option<Ways>,
    throws: Vec<ThrowFacts>,
}

#[derive(Serialize)]
pub struct CruxEntry {
    /// Its place in the apparatus, from 1.
    number: usize,
    pub name: String,
    question: String,
    doubt: Option<Doubt>,
    weight: Option<Weight>,
    footing: String,
    support: Support,
    readings: Vec<Reading>,
    adopted: String,
    /// The reading that each interpretation takes.
    opinions: Vec<Opinion>,
}

#[derive(Serialize)]
struct Opinion {
    reading: String,
    summary: String,
    /// Whether the game's own file has this reading.
    is_listed: bool,
}

#[derive(Serialize)]
pub(super) struct Interpretation {
    title: String,
    support: Support,
    /// The clauses that it adds to the game.
    rules: Vec<Rule>,
}

impl Interpretation {
    pub fn of(variant: &Apparatus) -> Self {
        let grounds = variant.document(variant.root).map(|it| it.grounds.clone()).unwrap_or_default();
        let own = variant.clause_ids().filter(|id| is_own(variant, variant.clause(*id).span.file));
        Self {
            title: variant.title().to_owned(),
            support: Support::of(variant, &grounds),
            rules: own.map(|id| Rule::of(variant, id)).collect(),
        }
    }
}

fn cautions(apparatus: &Apparatus, id: ReadingId) -> Vec<String> {
    let reading = apparatus.reading(id);
    let sentence = |opening: &str, set| format!("{opening} {}.", alternatives(set, " = "));
    (reading.requires.iter().map(|set| sentence("It needs", set)))
        .chain(reading.excludes.iter().map(|set| sentence("It cannot be combined with", set)))
        .chain(reading.may_stall.then(|| "Under it a game may stall.".to_owned()))
        .chain(reading.may_never_end.then(|| "Under it a game may never end.".to_owned()))
        .collect()
}

/// Whether a player's tracks and links would be drawn alike.
fn have_same_ways(one: &Board, other: &Board, player: usize) -> bool {
    let tracks = |board: &Board| {
        board.tracks.iter().map(|it| (it.is_loop, it.squares.get(player).cloned())).collect::<Vec<_>>()
    };
    let links = |board: &Board| board.links.iter().map(|it| it.ends.get(player).copied()).collect::<Vec<_>>();
    tracks(one) == tracks(other) && links(one) == links(other)
}

fn have_same_throws(one: &Game, other: &Game) -> bool {
    let falls = |game: &Game| {
        game.throws.iter().flat_map(|it| &it.falls).map(|it| (it.throw, it.odds)).collect::<Vec<_>>()
    };
    falls(one) == falls(other)
}

impl CruxEntry {
    pub(super) fn of(volume: &Volume, crux: &Crux, number: usize) -> Self {
        let Volume { apparatus, choices, .. } = volume;
        let opinion = |variant: &Apparatus| {
            let reading = variant.reading(taken_by(variant, &crux.name.text)?);
            let is_listed = apparatus.find_reading(crux.id, &reading.name.text).is_ok();
            Some(Opinion {
                reading: reading.name.text.clone(),
                summary: reading.summary.text.clone(),
                is_listed,
            })
        };
        let opinions: Vec<_> = volume.interpretations.iter().filter_map(opinion).collect();
        let game_under = |id| compile::compile(apparatus, &apparatus.adjust(choices, &[id]).ok()?).ok();
        let games: Vec<_> = crux.reading_ids().map(game_under).collect();
        let ways_differ = |player: &usize| {
            games.iter().flatten().any(|game| !have_same_ways(&game.board, &volume.game.board, *player))
        };
        let players = games.iter().flatten().map(|game| game.players.len()).min().unwrap_or(0);
        let rerouted = (0..players).find(ways_differ);
        let throws_differ = games.iter().flatten().any(|game| !have_same_throws(game, &volume.game));
        let reading = |(id, game): (ReadingId, &Option<Game>)| {
            let (written, evidence) = (apparatus.reading(id), apparatus.reading_evidence(id));
            let cited = || evidence.iter().filter_map(|it| it.citation.as_ref());
            let takers = opinions.iter().positions(|it| it.reading == written.name.text);
            Reading {
                note: ReadingNote::of(apparatus, choices, id),
                is_control: written.is_control,
                cautions: cautions(apparatus, id),
                sources: cited().map(|it| it.source.text.clone()).sorted().dedup().collect(),
                passages: cited().map(|it| it.key()).collect(),
                rules: apparatus.clauses_of(id).map(|clause| Rule::of(apparatus, clause)).collect(),
                drops: apparatus.dropped_by(id).map(|name| name.text.clone()).collect(),
                taken_by: takers.map(|index| index + 1).collect(),
                ways: game.as_ref().zip(rerouted).map(|(game, player)| Ways::of(game, player)),
                throws: (game.iter().filter(|_| throws_differ))
                    .flat_map(|it| &it.throws)
                    .map(ThrowFacts::new)
                    .collect(),
            }
        };
        let readings = crux.reading_ids().zip(&games).map(reading).collect();
        Self {
            number,
            name: crux.name.text.clone(),
            question: crux.question.text.clone(),
            doubt: crux.doubt,
            weight: crux.weight,
            footing: brief(apparatus, &crux.grounds.evidence),
            support: Support::of_crux(apparatus, crux.id),
            readings,
            adopted: choices
                .of(crux.id)
                .map(|id| apparatus.reading(id).name.text.clone())
                .unwrap_or_default(),
            opinions,
        }
    }
}
