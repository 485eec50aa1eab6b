//! A game at a glance: its geometry, throws, cruxes and chosen clauses.

mod apparatus;
mod document;

use serde::Serialize;

use super::phrases::alternatives;
use super::provenance::as_map;
use crate::apparatus::grounds::{ClauseNote, Support, brief};
use crate::apparatus::{Apparatus, Choices, Crux, ReadingId};
use crate::compile::{Figure, Square, ThrowTable};
use crate::study::RuleSet;
use crate::syntax::{Doubt, Weight};

pub use document::{ShowReport, Subject};

#[derive(Serialize)]
struct Overview {
    notes: Vec<String>,
    players: Vec<String>,
    board: BoardFacts,
    tracks: Vec<Squares>,
    links: Vec<LinkFacts>,
    regions: Vec<Squares>,
    throws: Vec<ThrowFacts>,
    cruxes: Vec<CruxFacts>,
    clauses: Vec<ClauseNote>,
}

#[derive(Serialize)]
struct BoardFacts {
    rows: u32,
    columns: u32,
    ring: bool,
    squares: Vec<String>,
    stores: Vec<String>,
}

/// A track or region, with its squares by player.
#[derive(Serialize)]
struct Squares {
    name: String,
    #[serde(rename = "loop")]
    is_loop: bool,
    #[serde(serialize_with = "as_map")]
    squares: Vec<(String, Vec<String>)>,
}

#[derive(Serialize)]
struct LinkFacts {
    name: String,
    conditional: bool,
    /// From and to, by player.
    #[serde(serialize_with = "as_map")]
    ends: Vec<(String, [String; 2])>,
}

#[derive(Serialize)]
pub struct ThrowFacts {
    name: String,
    falls: Vec<FallFacts>,
}

#[derive(Serialize)]
struct FallFacts {
    fall: String,
    value: i32,
    again: bool,
    called: Option<String>,
    odds: String,
    probability: f64,
}

#[derive(Serialize)]
struct CruxFacts {
    name: String,
    question: String,
    doubt: Option<Doubt>,
    weight: Option<Weight>,
    #[serde(flatten)]
    support: Support,
    readings: Vec<ReadingFacts>,
}

#[derive(Serialize)]
struct ReadingFacts {
    name: String,
    summary: String,
    chosen: bool,
    default: bool,
    control: bool,
    may_stall: bool,
    may_never_end: bool,
    requires: Vec<String>,
    excludes: Vec<String>,
    clauses: Vec<String>,
    #[serde(flatten)]
    support: Support,
}

/// A reading as the workbench and an edition introduce it.
#[derive(Serialize)]
pub struct ReadingNote {
    name: String,
    summary: String,
    is_chosen: bool,
    /// "Hyde p. 221; conjecture".
    footing: String,
    support: Support,
}

impl ReadingNote {
    pub fn of(apparatus: &Apparatus, choices: &Choices, id: ReadingId) -> Self {
        Self {
            name: apparatus.reading(id).name.text.clone(),
            summary: apparatus.reading(id).summary.text.clone(),
            is_chosen: choices.has(id),
            footing: brief(apparatus, apparatus.reading_evidence(id)),
            support: Support::of_reading(apparatus, id),
        }
    }
}

impl Overview {
    fn new(RuleSet { apparatus, choices, game, .. }: &RuleSet) -> Self {
        let board = &game.board;
        let label = |square: &Square| board.label(*square);
        let players = || game.players.iter().cloned();
        let figure = |figure: &Figure| Squares {
            name: figure.name.clone(),
            is_loop: figure.is_loop,
            squares: players().zip(figure.squares.iter().map(|it| it.iter().map(label).collect())).collect(),
        };
        let links = board.links.iter().map(|link| LinkFacts {
            name: link.name.clone(),
            conditional: link.is_conditional,
            ends: players().zip(link.ends.iter().map(|(from, to)| [label(from), label(to)])).collect(),
        });
        Self {
            notes: notes(apparatus).map(str::to_owned).collect(),
            players: game.players.clone(),
            board: BoardFacts {
                rows: if board.is_absent { 0 } else { board.rows },
                columns: if board.is_absent { 0 } else { board.columns },
                ring: board.is_ring,
                squares: board.squares().filter_map(|it| board.cell_of(it).map(|_| label(&it))).collect(),
                stores: board.stores.iter().map(|store| store.label.clone()).collect(),
            },
            tracks: board.tracks.iter().map(figure).collect(),
            links: links.collect(),
            regions: board.regions.iter().map(figure).collect(),
            throws: game.throws.iter().map(ThrowFacts::new).collect(),
            cruxes: apparatus.cruxes().map(|crux| CruxFacts::new(apparatus, choices, crux)).collect(),
            clauses: game.clauses.iter().map(|id| ClauseNote::of(apparatus, *id)).collect(),
        }
    }
}

/// What the game or variant says of itself.
pub fn notes(apparatus: &Apparatus) -> impl Iterator<Item = &str> {
    let notes = apparatus.document(apparatus.root).into_iter().flat_map(|document| &document.grounds.notes);
    notes.map(|note| note.text.as_str())
}

impl ThrowFacts {
    pub fn new(table: &ThrowTable) -> Self {
        let falls = table.falls.iter().map(|fall| FallFacts {
            fall: fall.description.clone(),
            value: fall.throw.value,
            again: fall.throw.again,
            called: fall.called.clone(),
            odds: fall.odds.to_string(),
            probability: fall.odds.as_f64(),
        });
        Self { name: table.name.clone(), falls: falls.collect() }
    }
}

impl CruxFacts {
    pub fn new(apparatus: &Apparatus, choices: &Choices, crux: &Crux) -> Self {
        Self {
            name: crux.name.text.clone(),
            question: crux.question.text.clone(),
            doubt: crux.doubt,
            weight: crux.weight,
            support: Support::of_crux(apparatus, crux.id),
            readings: crux.reading_ids().map(|id| ReadingFacts::new(apparatus, choices, id)).collect(),
        }
    }
}

impl ReadingFacts {
    fn new(apparatus: &Apparatus, choices: &Choices, id: ReadingId) -> Self {
        let reading = apparatus.reading(id);
        Self {
            name: reading.name.text.clone(),
            summary: reading.summary.text.clone(),
            chosen: choices.has(id),
            default: apparatus.crux(id.crux).default == id.index,
            control: reading.is_control,
            may_stall: reading.may_stall,
            may_never_end: reading.may_never_end,
            requires: reading.requires.iter().map(|set| alternatives(set, "=")).collect(),
            excludes: reading.excludes.iter().map(|set| alternatives(set, "=")).collect(),
            clauses: apparatus
                .clauses_of(id)
                .map(|clause| apparatus.clause_name(clause).to_owned())
                .collect(),
            support: Support::of_reading(apparatus, id),
        }
    }
}
