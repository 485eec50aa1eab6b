//! The account of a game in words: each move with its clause and page.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Entry, Explanation, GameResult, Session};
use crate::apparatus::grounds::{Depth, brief, clause_and_page};
use crate::apparatus::{Apparatus, ClauseId};
use crate::compile::{Game, Throw, ThrowTable};
use crate::engine::MoveInfo;
use crate::syntax::Clause;
use crate::wording::{abridged, counted, hanging, wrapped};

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
    /// The same for a player, as the rules word it. Empty for what they keep from him.
    pub words: String,
    /// The clauses responsible: for a move, itself, then its options and links.
    pub clauses: Vec<String>,
    /// The footing of the first of them: "Hyde p. 221".
    pub source: String,
    /// How many moves there were to choose from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<usize>,
    /// Whether it is a move that its notation alone would not explain.
    #[serde(skip)]
    is_worded: bool,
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

    /// His name and a space, if he moves in another's turn.
    fn guest(&self, player: usize) -> String {
        let is_guest = self.player.is_some_and(|host| host != player);
        if is_guest { format!("{} ", self.game.players[player]) } else { String::new() }
    }

    fn words(&self, entry: &Entry, text: &str) -> String {
        match entry {
            Entry::Move { info, player, is_sequel, .. } => {
                let then = if *is_sequel { "then " } else { "" };
                format!("{then}{}{}", self.guest(*player), move_in_words(self.game, info))
            }
            Entry::Trigger(clause) => {
                let Clause { grounds, name, .. } = self.apparatus.clause(*clause);
                let applies = || format!("the rule {} applies", name.text);
                grounds.worded.as_ref().map_or_else(applies, |words| words.text.clone())
            }
            &Entry::Capture { from, pile, count, to, .. } => {
                let (game, owner) = (self.game, self.game.pieces.pile(pile).owner);
                let verb =
                    if owner.is_some() && owner == self.player && to.is_none() { "loses" } else { "takes" };
                let to = to.map_or(String::new(), |to| format!(" to {}", game.square_in_words(to)));
                format!(
                    "{verb} {} from {}{to}",
                    game.pieces_in_words(pile, count),
                    game.square_in_words(from)
                )
            }
            _ => text.to_owned(),
        }
    }

    pub fn line(&mut self, entry: &Entry) -> Line {
        let game = self.game;
        let (kind, written, text, clauses) = match *entry {
            Entry::Turn { turn, player } => {
                (self.turn, self.player) = (turn, Some(player));
                ("turn", None, format!("Turn {turn}, {}", game.players[player]), Vec::new())
            }
            Entry::Throw { table, throw } => {
                let table = &game.throws[table];
                ("throw", Some(table.write(throw)), throw_text(table, throw), vec![table.clause])
            }
            Entry::Move { ref info, player, is_sequel, .. } => {
                let who = self.guest(player);
                let verb = if is_sequel { "goes on with" } else { "plays" };
                let links = info.motion.iter().flat_map(|motion| &motion.links);
                let clauses = info.clauses.iter().chain(links).copied().collect();
                ("move", Some(info.notation.clone()), format!("{who}{verb} {}", move_text(info)), clauses)
            }
            Entry::Capture { clause, from, pile, count, to } => {
                let (pieces, from) = (game.pieces.phrase(pile, &game.players), game.board.label(from));
                let to = to.map_or(String::new(), |to| format!(" to {}", game.board.label(to)));
                let of = if count == 1 { "of the " } else { "" };
                ("capture", None, format!("takes {count} {of}{pieces} from {from}{to}"), vec![clause])
            }
            Entry::Record { clause, kind, value } => {
                let value = game.write(kind, value);
                ("record", Some(value.clone()), format!("records {value}"), vec![clause])
            }
            Entry::Trigger(clause) => ("trigger", None, "rule applies".to_owned(), vec![clause]),
            Entry::Pass(clause) => ("pass", None, "has no move".to_owned(), vec![clause]),
        };
        let apparatus = self.apparatus;
        let source = clauses.first().map(|first: &ClauseId| {
            self.sources.entry(*first).or_insert_with(|| brief(apparatus, apparatus.evidence(*first))).clone()
        });
        Line {
            words: self.words(entry, &text),
            turn: self.turn,
            is_worded: matches!(entry, Entry::Move { info, .. } if info.wording.is_some()),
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

/// `throws 1 (tab)`
pub fn throw_text(table: &ThrowTable, throw: Throw) -> String {
    let called = table.called(throw).map_or(String::new(), |name| format!(" ({name})"));
    format!("throws {}{called}", throw.value)
}

/// A move and the throws that it spends: `c3-e3 with 2`.
pub fn move_text(info: &MoveInfo) -> String {
    info.notation.clone() + &spending(info)
}

/// ` with 2`, or nothing.
pub fn spending(info: &MoveInfo) -> String {
    match info.spent.len() {
        0 => String::new(),
        1..=8 => format!(" with {}", info.spent.iter().join("+")),
        many => format!(" with {many} throws"),
    }
}

/// What the mover does: `moves 2 men from c3 to e3 with 2`.
pub fn move_in_words(game: &Game, info: &MoveInfo) -> String {
    let deed = match (&info.wording, &info.motion) {
        (Some(wording), _) => wording.clone(),
        (None, Some(motion)) => {
            let noun = &game.pieces.pile(motion.pile).noun;
            let pieces = if motion.count > 1 { format!("{} {noun} ", motion.count) } else { String::new() };
            let [from, to] = [motion.origin, motion.destination].map(|square| game.square_in_words(square));
            if motion.is_sown {
                format!("sows {pieces}from {from}")
            } else {
                format!("moves {pieces}from {from} to {to}")
            }
        }
        (None, None) => format!("plays {}", info.notation),
    };
    deed + &spending(info)
}

/// "Turn 1: south throws 1; moves from a1 to b1 with 1. Turn 2: north throws 3; has no move."
pub fn narrative(lines: &[Line]) -> String {
    let told: Vec<_> = lines.iter().filter(|line| line.kind != "turn" && !line.words.is_empty()).collect();
    let sentence = |turn: &[&Line]| {
        let (player, deeds) = (turn[0].player.as_deref(), turn.iter().map(|line| &line.words).join("; "));
        format!("Turn {}: {} {deeds}.", turn[0].turn, player.unwrap_or("the setup"))
    };
    told.chunk_by(|a, b| a.turn == b.turn).map(sentence).join(" ")
}

/// The names of the clauses that give a move.
pub fn clauses_of(apparatus: &Apparatus, info: &MoveInfo) -> String {
    info.clauses.iter().map(|id| apparatus.clause_name(*id)).join(", ")
}

impl Line {
    /// One line for a terminal, with the clauses in a column at the right. None for what the rules keep from players.
    pub fn for_terminal(&self) -> Option<String> {
        let source = if self.source.is_empty() { String::new() } else { format!(" ({})", self.source) };
        let (indent, clauses) = match (self.kind, self.clauses.split_first()) {
            _ if self.words.is_empty() => return None,
            (_, None) => return Some(self.text.clone()),
            ("throw", _) => return Some(format!("  {}", self.text)),
            ("move" | "pass", Some(clauses)) => ("  ", clauses),
            (_, Some(clauses)) => ("    ", clauses),
        };
        let details: String = clauses.1.iter().map(|name| format!(", {name}")).collect();
        let text = match self.kind {
            "trigger" => self.words.clone(),
            _ if self.is_worded => match &self.written {
                Some(notation) if !self.words.split(' ').contains(&notation.as_str()) => {
                    format!("{} ({notation})", self.words)
                }
                _ => self.words.clone(),
            },
            _ => self.text.clone(),
        };
        Some(format!("{:<44}  {}{source}{details}", format!("{indent}{text}"), clauses.0))
    }
}

/// Entries with a paragraph for each turn, and clauses in brackets.
pub fn compact(session: &Session, entries: std::ops::RangeFrom<usize>) -> String {
    let lines = lines(session);
    let phrase = |line: &Line| match line.kind {
        "throw" | "pass" => line.text.clone(),
        "trigger" => format!("[{}]", line.clauses.join(", ")),
        _ => format!("{} [{}]", line.text.trim_start_matches("plays "), line.clauses.join(", ")),
    };
    let turn = |lines: &[Line]| {
        let phrases: Vec<_> = lines.iter().filter(|line| line.kind != "turn").map(phrase).collect();
        let lead = format!("{:>3} {}: ", lines[0].turn, lines[0].player.as_deref().unwrap_or("setup"));
        hanging(&lead, &phrases.join("; "), 6)
    };
    lines[entries].chunk_by(|a, b| a.turn == b.turn).map(turn).collect()
}

/// How a game has come out, in a sentence without a full stop.
pub fn verdict_text(apparatus: &Apparatus, result: &GameResult) -> String {
    let length = format!("{} and {}", counted(result.turns.into(), "turn"), counted(result.moves, "move"));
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

/// The verdict; any scores, which are kept on one line; and any record.
pub fn result_parts(apparatus: &Apparatus, result: &GameResult) -> (String, Option<String>, Option<String>) {
    let record = || format!("Record: {}", result.record.iter().map(plain).join(", "));
    (
        format!("Result: {}.", verdict_text(apparatus, result)),
        result.scores_text().map(|scores| format!("Scores: {scores}")),
        (!result.record.is_empty()).then(record),
    )
}

/// A value of JSON, without the quotes of a string.
pub fn plain(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// What could be done instead.
fn instead(Explanation { suggestion, allowed, .. }: &Explanation) -> impl Iterator<Item = String> {
    let all = (!allowed.is_empty()).then(|| format!("Allowed here: {}", abridged(allowed, 30)));
    suggestion.iter().map(|near| format!("Did you mean `{near}`?")).chain(all)
}

/// The reason, each clause with its passage, and what could be done instead.
pub fn explanation_text(explanation: &Explanation, depth: Depth) -> String {
    let mut text = wrapped(&format!("{}.", explanation.reason), 0);
    text.extend(explanation.causes.iter().take(3).map(|cause| cause.text(depth, 2)));
    text.extend(instead(explanation).map(|line| wrapped(&line, 2)));
    if depth == Depth::Passage && !explanation.offered_by.is_empty() {
        text += "  The moves here come from:\n";
        text.extend(explanation.offered_by.iter().take(8).map(|clause| clause.text(Depth::Quotation, 4)));
    }
    text
}

/// The same without the reason, as the help of a diagnostic.
pub fn explanation_help(explanation: &Explanation) -> Option<String> {
    let mut lines = Vec::new();
    for clause in explanation.causes.iter().take(3) {
        lines.push(clause.heading());
        lines.extend(clause.support.says.clone());
        lines.extend(clause.support.evidence.iter().map(|ground| ground.line()));
        lines.extend(clause.support.against.iter().map(|against| against.line()));
    }
    lines.extend(instead(explanation));
    (!lines.is_empty()).then(|| lines.join("\n"))
}
