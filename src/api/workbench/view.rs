//! A position as the page shows it.

use itertools::Itertools;
use serde::Serialize;

use super::clicks;
use crate::apparatus::grounds::clause_and_page;
use crate::compile::ThrowTable;
use crate::engine::{MoveInfo, Obstacle, Prompt};
use crate::report::svg::{Diagram, Drawing};
use crate::session::board::{changed_variables, is_bookkeeping, variable_in_words};
use crate::session::transcript::{self, Line};
use crate::session::{Entry, GameResult, Session};

const MOST_MOVES: usize = 3_000;
const MOST_FORBIDDEN: usize = 16;
const MOST_HELD: usize = 60;
const MOST_LINES: usize = 400;
const MOST_ARROWS: usize = 6;
const LARGE_TYPE: f64 = 14.0;

#[derive(Serialize)]
pub(super) struct View {
    board: Drawing,
    key: Drawing,
    mover: String,
    /// None until the game is over.
    verdict: Option<String>,
    result: GameResult,
    /// The throws that each player holds.
    hands: Vec<(String, Vec<i32>)>,
    /// The variables that the rules put into words.
    standing: Vec<String>,
    /// What may be thrown, if a throw is awaited.
    throws: Vec<Fall>,
    moves: Vec<Offer>,
    /// There may be more than are listed.
    move_count: usize,
    /// Moves that only a `forbid` or a closed link rules out.
    forbidden: Vec<String>,
    /// The latest part of the game in words.
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Fall {
    written: String,
    /// What to send, so that another reading can give it another value.
    fall: String,
    description: String,
    called: Option<String>,
}

#[derive(Serialize)]
struct Offer {
    notation: String,
    /// With the throws that it spends.
    text: String,
    words: String,
    clause: Option<String>,
    clicks: Vec<u32>,
}

impl View {
    pub fn of(session: &Session, result: GameResult, shows_tracks: bool, is_small: bool) -> Self {
        let (apparatus, game, state) = (session.apparatus(), session.game(), session.state());
        let last_moves = last_moves(session);
        let board =
            Diagram::new(game, "The board").position(state).lettered(if is_small { LARGE_TYPE } else { 0.0 });
        let board = if shows_tracks { board.tracks(state.mover()) } else { board.moves(&last_moves) };
        let worded =
            changed_variables(game, state).filter(|(it, _)| it.wording.is_some() && !is_bookkeeping(it));
        let offer = |info: &MoveInfo| Offer {
            notation: info.notation.clone(),
            text: transcript::move_text(info),
            words: transcript::move_in_words(game, info),
            clause: info.clauses.first().map(|clause| clause_and_page(apparatus, *clause)),
            clicks: clicks::of(info),
        };
        let hand =
            |(player, name): (usize, &String)| (name.clone(), state.hand(player).take(MOST_HELD).collect());
        let mut lines = transcript::lines(session);
        Self {
            board: board.without_legend().draw(),
            key: board.key(),
            standing: worded
                .take(MOST_HELD)
                .map(|(it, offset)| variable_in_words(game, state, it, offset))
                .collect(),
            mover: session.mover().to_owned(),
            verdict: (session.prompt() == Prompt::Over).then(|| transcript::verdict_text(apparatus, &result)),
            result,
            hands: game.players.iter().enumerate().map(hand).collect(),
            throws: session.awaited_throw().map(falls).unwrap_or_default(),
            moves: session.legal_moves().iter().take(MOST_MOVES).map(offer).collect(),
            move_count: session.legal_moves().len(),
            forbidden: forbidden(session),
            lines: lines.split_off(lines.len().saturating_sub(MOST_LINES)),
        }
    }
}

/// Those of the last turn that had any.
fn last_moves(session: &Session) -> Vec<MoveInfo> {
    let backward = session.entries().iter().rev().skip_while(|entry| !matches!(entry, Entry::Move { .. }));
    let turn = backward.take_while(|entry| !matches!(entry, Entry::Turn { .. }));
    turn.filter_map(Entry::as_move).take(MOST_ARROWS).cloned().collect()
}

fn falls(table: &ThrowTable) -> Vec<Fall> {
    let possible = table.falls.iter().filter(|fall| fall.odds.numerator > 0);
    possible
        .map(|fall| Fall {
            written: table.write(fall.throw),
            fall: fall.written(),
            description: fall.description.clone(),
            called: fall.called.clone(),
        })
        .collect()
}

fn forbidden(session: &Session) -> Vec<String> {
    let refusals =
        clicks::refusals(session).into_iter().filter(|(obstacle, _)| *obstacle != Obstacle::Condition);
    refusals.map(|(_, it)| it.notation).unique().take(MOST_FORBIDDEN).collect()
}
