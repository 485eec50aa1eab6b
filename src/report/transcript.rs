//! The account of a game in words: each move with its clause and page.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::grounds::{Depth, abridged, brief, clause_and_page, wrapped};
use crate::apparatus::{Apparatus, ClauseId};
use crate::compile::Game;
use crate::engine::MoveInfo;
use crate::session::{Entry, Explanation, GameResult, Session};

/// An entry of a session in words.
#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub turn: u32,
    pub player: Option<String>,
    /// `turn`, `throw`, `move`, `capture`, `record`, `trigger` or `pass`.
    pub kind: &'static str,
    /// The notation of a move, the value of a throw, or what was recorded.
    pub written: Option<String>,
    pub text: String,
    /// The clauses responsible: for a move, itself, then its options and links.
    pub clauses: Vec<String>,
    /// The footing of the first of them: "Hyde p. 221".
    pub source: String,
    /// How many moves there were to choose from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<usize>,
}

/// Puts the entries of one game into words, in order.
pub struct Narrator<'a> {
    apparatus: &'a Apparatus,
    game: &'a Game,
    turn: u32,
    player: Option<usize>,
    sources: FxHashMap<ClauseId, String>,
}

impl<'a> Narrator<'a> {
    pub fn new(session: &Session<'a>) -> Self {
        let (apparatus, game) = (session.apparatus(), session.game());
        Self { apparatus, game, turn: 0, player: None, sources: FxHashMap::default() }
    }

    pub fn line(&mut self, entry: &Entry) -> Line {
        let game = self.game;
        let (kind, written, text, clauses) = match entry {
            &Entry::Turn { turn, player } => {
                (self.turn, self.player) = (turn, Some(player));
                ("turn", None, format!("Turn {turn}, {}", game.players[player]), Vec::new())
            }
            &Entry::Throw { table, throw } => {
                let table = &game.throws[table];
                let called = table.called(throw).map_or(String::new(), |name| format!(" ({name})"));
                (
                    "throw",
                    Some(table.write(throw)),
                    format!("throws {}{called}", throw.value),
                    vec![table.clause],
                )
            }
            Entry::Move { info, .. } => {
                let links = info.motion.iter().flat_map(|motion| &motion.links);
                let clauses = info.clauses.iter().chain(links).copied().collect();
                ("move", Some(info.notation.clone()), format!("plays {}", move_text(info)), clauses)
            }
            &Entry::Capture { clause, from, pile, count, to } => {
                let (pieces, from) = (game.pieces.phrase(pile, &game.players), game.board.label(from));
                let to = to.map_or(String::new(), |to| format!(" to {}", game.board.label(to)));
                let of = if count == 1 { "of the " } else { "" };
                ("capture", None, format!("takes {count} {of}{pieces} from {from}{to}"), vec![clause])
            }
            &Entry::Record { clause, kind, value } => {
                let value = game.write(kind, value);
                ("record", Some(value.clone()), format!("records {value}"), vec![clause])
            }
            &Entry::Trigger(clause) => ("trigger", None, "and so".to_owned(), vec![clause]),
            &Entry::Pass(clause) => ("pass", None, "has no move".to_owned(), vec![clause]),
        };
        let apparatus = self.apparatus;
        let source = clauses.first().map(|first: &ClauseId| {
            self.sources.entry(*first).or_insert_with(|| brief(apparatus, apparatus.evidence(*first))).clone()
        });
        Line {
            turn: self.turn,
            player: self.player.map(|player| game.players[player].clone()),
            kind,
            written,
            text,
            clauses: clauses.iter().map(|clause| apparatus.clause_name(*clause).to_owned()).collect(),
            source: source.unwrap_or_default(),
            legal: if let Entry::Move { among, .. } = entry { Some(*among) } else { None },
        }
    }
}

/// The whole account of a game so far.
pub fn lines(session: &Session) -> Vec<Line> {
    let mut narrator = Narrator::new(session);
    session.entries().iter().map(|entry| narrator.line(entry)).collect()
}

/// A move and the throws that it spends: `c3-e3 with 2`.
pub fn move_text(info: &MoveInfo) -> String {
    let spent: Vec<_> = info.spent.iter().map(i32::to_string).collect();
    match spent.len() {
        0 => info.notation.clone(),
        1..=8 => format!("{} with {}", info.notation, spent.join("+")),
        many => format!("{} with {many} throws", info.notation),
    }
}

impl Line {
    /// One line for a terminal, with the clauses in a column at the right.
    pub fn for_terminal(&self) -> String {
        let source = if self.source.is_empty() { String::new() } else { format!(" ({})", self.source) };
        let (indent, clauses) = match (self.kind, self.clauses.split_first()) {
            (_, None) => return format!("{}\n", self.text),
            ("throw", _) => return format!("  {}\n", self.text),
            ("move" | "pass", Some(clauses)) => ("  ", clauses),
            (_, Some(clauses)) => ("    ", clauses),
        };
        let details: String = clauses.1.iter().map(|name| format!(", {name}")).collect();
        format!("{:<45} {}{source}{details}\n", format!("{indent}{}", self.text), clauses.0)
    }
}

/// "1 turn", "12 turns".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// How a game has come out, in a sentence without a full stop.
pub fn verdict_text(apparatus: &Apparatus, result: &GameResult) -> String {
    let length = format!("{} and {}", counted(result.turns, "turn"), counted(result.moves, "move"));
    let Some(ending) = &result.ending else {
        return match result.status {
            "stalled" => format!("stalled after {length}: there is no move, and no rule says what then"),
            "capped" => format!("capped: the turn limit stopped it after {length}"),
            _ => format!("unfinished in turn {}, after {}", result.turns, counted(result.moves, "move")),
        };
    };
    let verdict = match &result.winner {
        Some(winner) => format!("{winner} wins"),
        None if result.draw => "a draw".to_owned(),
        None => "finished with no winner".to_owned(),
    };
    format!("{verdict} after {length}, by {}", clause_and_page(apparatus, ending.id))
}

/// The verdict, scores and record as whole lines.
pub fn result_text(apparatus: &Apparatus, result: &GameResult) -> String {
    let mut text = wrapped(&format!("Result: {}.", verdict_text(apparatus, result)), 0);
    if let Some(scores) = &result.scores {
        let scores: Vec<_> = scores.iter().map(|(player, score)| format!("{player} {score}")).collect();
        text += &format!("Scores: {}\n", scores.join(", "));
    }
    if !result.record.is_empty() {
        let plain =
            |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let record: Vec<_> = result.record.iter().map(plain).collect();
        text += &wrapped(&format!("Record: {}", record.join(", ")), 0);
    }
    text
}

/// The reason, each clause with its passage, and what could be done instead.
pub fn explanation_text(explanation: &Explanation, depth: Depth) -> String {
    let mut text = wrapped(&format!("{}.", explanation.reason), 0);
    text.extend(explanation.causes.iter().take(3).map(|cause| cause.clause.text(depth, 2)));
    text.extend(explanation.suggestion.iter().map(|near| wrapped(&format!("Did you mean `{near}`?"), 2)));
    if !explanation.allowed.is_empty() {
        text += &wrapped(&format!("Allowed here: {}", abridged(&explanation.allowed, 30)), 2);
    }
    text
}
