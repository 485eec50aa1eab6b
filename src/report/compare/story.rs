//! A parting in sentences.

use itertools::Itertools;
use serde::Serialize;

use crate::compile::Game;
use crate::engine::{MoveInfo, Prompt, State};
use crate::report::figures;
use crate::report::phrases::framed;
use crate::session::Entry;
use crate::session::board::{variable_in_words, written_record};
use crate::session::transcript::{move_in_words, move_text, spending, throw_text};
use crate::study::RuleSet;
use crate::study::parting::{Dispute, Fact, OwnMove, Parting, View};
use crate::study::statistics::Estimate;
use crate::wording::{abridged, counted, thousands};

/// How many moves or facts a sentence lists.
const MOST: usize = 4;

#[derive(Clone, Debug, Serialize)]
pub struct Story {
    /// In what share of games the dispute arises.
    pub frequency: String,
    /// How the game stands, or what has just been done.
    pub scene: String,
    /// What happens under each of the two, to follow "Under NAME, ".
    pub accounts: [String; 2],
    /// The rule by which each does so, in a sentence or two.
    pub reasons: [String; 2],
}

impl Story {
    pub fn of(pair: [&RuleSet; 2], parting: &Parting) -> Self {
        let account = |side: usize| {
            let teller = Teller { game: &pair[side].game, view: &parting.views[side] };
            teller.account(parting.dispute, &parting.views[1 - side]) + "."
        };
        Self {
            frequency: frequency(parting),
            scene: scene(&pair[0].game, parting),
            accounts: [0, 1].map(account),
            reasons: [0, 1].map(|side| reason(pair[side], pair[1 - side], &parting.views[side])),
        }
    }

    /// The position in which the scene is set, as one of the two has it.
    pub fn position(parting: &Parting, side: usize) -> &State {
        let view = &parting.views[side];
        if parting.dispute.is_about_the_next_act() { &view.state } else { &view.before }
    }
}

/// What its own clauses say; failing that, its reading; failing that, the rules that it has in common with the other.
fn reason(rules @ RuleSet { apparatus, reading, .. }: &RuleSet, other: &RuleSet, view: &View) -> String {
    let own = rules.clauses_not_in(other);
    let said = |must_be_own: bool| {
        let clauses = view.responsible.iter().filter(|id| !must_be_own || own.contains(id));
        let sentences = clauses.filter_map(|id| apparatus.clause(*id).grounds.says.as_ref());
        Some(sentences.map(|says| &says.text).unique().take(2).join(" ")).filter(|it| !it.is_empty())
    };
    let of_reading = reading.map(|id| {
        let (reading, question) = (apparatus.reading(id), &apparatus.crux(id.crux).question.text);
        reading
            .grounds
            .says
            .as_ref()
            .map_or_else(|| format!("{question} {}", reading.summary.text), |it| it.text.clone())
    });
    said(true).or(of_reading).or_else(|| said(false)).unwrap_or_default()
}

/// `plays c3-e3 with 2`, or the rules' own words with the notation after them.
fn deed(game: &Game, info: &MoveInfo) -> String {
    match info.wording {
        Some(_) => format!("{} ({})", move_in_words(game, info), info.notation),
        None => format!("plays {}", move_text(info)),
    }
}

fn frequency(parting: &Parting) -> String {
    let (parted, games) = (parting.arises_in.hits, parting.arises_in.games);
    match parting.arises_in.share() {
        _ if parting.acts.is_empty() => "They differ from the very start of every game.".to_owned(),
        _ if parted == games => format!("The dispute arose in every one of {}.", counted(games, "game")),
        Some(share) if parted > 0 => format!(
            "The dispute arose in {} of {} games: {} (95% interval {}).",
            thousands(parted),
            thousands(games),
            figures::value(&share),
            figures::interval(&share)
        ),
        _ => format!(
            "The dispute is rare enough to arise in none of {} (95% interval {}), only in a wider search.",
            counted(games, "game"),
            Estimate::share(0, games).as_ref().map(figures::interval).unwrap_or_default()
        ),
    }
}

fn scene(game: &Game, parting: &Parting) -> String {
    let (view, turn) = (&parting.views[0], parting.turn);
    let mover = &game.players[Story::position(parting, 0).mover()];
    match (parting.dispute, view.entries.first().filter(|_| !parting.acts.is_empty())) {
        (Dispute::Moves, _) => format!("In turn {turn}, {mover} is to move."),
        (Dispute::Odds, _) => format!("In turn {turn}, {mover} is to throw."),
        (_, Some(Entry::Move { info, .. })) => format!("In turn {turn}, {mover} {}.", deed(game, info)),
        (_, Some(&Entry::Throw { table, throw })) => {
            format!("In turn {turn}, {mover} {}.", throw_text(&game.throws[table], throw))
        }
        _ => "Nobody has yet thrown or moved.".to_owned(),
    }
}

struct Teller<'a> {
    game: &'a Game,
    view: &'a View,
}

impl Teller<'_> {
    fn account(&self, dispute: Dispute, other: &View) -> String {
        let (game, view) = (self.game, self.view);
        match dispute {
            Dispute::Players => format!("the players are, in order, {}", game.players.join(", ")),
            Dispute::Board => {
                let squares = game.board.squares().filter(|it| game.board.cell_of(*it).is_some()).count();
                format!("the board is {} by {}, with {squares} squares", game.board.rows, game.board.columns)
            }
            Dispute::Moves => self.moves(other),
            Dispute::Odds => {
                let Prompt::Throw(table) = view.prompt else { return self.next() };
                let odds = game.throws[table].outcomes.iter().map(|(throw, odds)| {
                    format!("{}{} ({odds})", throw.value, if throw.again { " and again" } else { "" })
                });
                format!("he throws {}", abridged(&odds.collect::<Vec<_>>(), 12))
            }
            Dispute::Order | Dispute::Result => self.next(),
            Dispute::Position => {
                let facts: Vec<_> = view.facts.iter().map(|fact| self.fact(*fact)).collect();
                let outcome =
                    if facts.is_empty() { "there are no such pieces".into() } else { abridged(&facts, MOST) };
                let outcome = match (self.captures(&view.entries), self.captures(&other.entries).is_none()) {
                    (Some(captures), true) => format!("that takes {captures}; then {outcome}"),
                    _ => outcome,
                };
                let goes_on_alike = (view.prompt, view.state.mover()) == (other.prompt, other.state.mover());
                if goes_on_alike { outcome } else { format!("{outcome}; {}", self.next()) }
            }
        }
    }

    fn moves(&self, other: &View) -> String {
        let view = self.view;
        let only = view.legal.iter().exactly_one().ok().filter(|_| view.own_moves.is_empty());
        let mut all = view.own_moves.iter().chain(&other.own_moves).map(|it| &it.info).chain(only);
        if all.any(|info| info.wording.is_some()) {
            return self.worded_moves(other, only);
        }
        let own = view.own_moves.iter().map(|it| move_text(&it.info) + &self.taking(it)).collect_vec();
        let barred = abridged(&other.own_moves.iter().map(|it| &it.info.notation).collect_vec(), MOST);
        match only {
            Some(only) => format!("he may not play {barred}; he must play {}", only.notation),
            None if own.is_empty() => format!("he may not play {barred}"),
            None if barred.is_empty() => format!("he may play {}", abridged(&own, MOST)),
            None => format!("he may play {}, but not {barred}", abridged(&own, MOST)),
        }
    }

    /// Words are long, so one move stands for the rest.
    fn worded_moves(&self, other: &View, only: Option<&MoveInfo>) -> String {
        let barred = other.own_moves.first().map(|it| self.described(&it.info) + &spending(&it.info));
        let Some((own, rest)) = self.view.own_moves.split_first() else {
            let must = only.map(|only| format!("; his only move is one {}", self.described(only)));
            return format!("he has no move {}{}", barred.unwrap_or_default(), must.unwrap_or_default());
        };
        let more = if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
        // A move that moves nothing is usually only what is left when the other is barred.
        let is_telling =
            other.own_moves.first().is_some_and(|it| it.info.motion.is_some() || own.info.motion.is_none());
        let but =
            barred.filter(|_| is_telling).map(|barred| format!(", but none {barred}")).unwrap_or_default();
        format!(
            "he has a move {}{}{}{more}{but}",
            self.described(&own.info),
            spending(&own.info),
            self.taking(own)
        )
    }

    /// To follow "a move".
    fn described(&self, info: &MoveInfo) -> String {
        match (&info.wording, info.motion.as_ref().filter(|motion| !motion.is_sown)) {
            (Some(wording), _) => format!("that {wording}"),
            (None, Some(motion)) => {
                let [from, to] = [motion.origin, motion.destination].map(|it| self.game.square_in_words(it));
                format!("from {from} to {to}")
            }
            (None, None) => format!("written {}", info.notation),
        }
    }

    fn taking(&self, own: &OwnMove) -> String {
        self.captures(&own.captures).map(|captures| format!(" (which takes {captures})")).unwrap_or_default()
    }

    fn captures(&self, entries: &[Entry]) -> Option<String> {
        let capture = |entry: &Entry| {
            let &Entry::Capture { from, pile, count, .. } = entry else { return None };
            Some(format!("{} on {}", self.game.pieces_in_words(pile, count), self.game.square_in_words(from)))
        };
        let captures: Vec<_> = entries.iter().filter_map(capture).collect();
        (!captures.is_empty()).then(|| abridged(&captures, MOST))
    }

    /// What the game waits for, or how it has ended.
    fn next(&self) -> String {
        let View { state, result, legal, entries, .. } = self.view;
        let mover = &self.game.players[state.mover()];
        let has_passed = entries.iter().any(|entry| matches!(entry, Entry::Pass(_)));
        let pass = if has_passed { "a turn passes with no move, and " } else { "" };
        match self.view.prompt {
            Prompt::Throw(_) => format!("{pass}{mover} throws next"),
            Prompt::Move if legal.iter().any(|it| it.wording.is_some()) => {
                format!("{pass}{mover} moves next")
            }
            Prompt::Move => {
                let moves: Vec<_> = legal.iter().map(|it| &it.notation).collect();
                format!("{pass}{mover} moves next: {}", abridged(&moves, MOST))
            }
            Prompt::Over => {
                let verdict = match (&result.winner, result.status) {
                    (Some(winner), _) => format!("{winner} has won"),
                    (_, "stalled") => {
                        "the game is stalled: there is no move, and no rule says what then".into()
                    }
                    (_, "capped") => "the game reaches the turn limit".into(),
                    _ if result.draw => "the game is drawn".into(),
                    _ => "the game is over, with no winner".into(),
                };
                verdict + &framed(" (", &result.scores_text().unwrap_or_default(), ")")
            }
        }
    }

    fn fact(&self, fact: Fact) -> String {
        let (game, state) = (self.game, &self.view.state);
        match fact {
            Fact::Pieces { pile, square } => {
                format!(
                    "{} has {}",
                    game.square_in_words(square),
                    game.pieces_in_words(pile, state.count(pile, square))
                )
            }
            Fact::Mark { pile, square, mark } => {
                let not = if state.marks(pile, square) >> mark & 1 == 1 { "" } else { "not " };
                let (wording, square) = (&game.mark_wordings[mark], game.board.label(square));
                let marked = if *wording == game.pieces.marks[mark] { "marked " } else { "" };
                format!("the pile on {square} is {not}{marked}{wording}")
            }
            Fact::Hand { player } => {
                let throws: Vec<_> = state.hand(player).map(|value| value.to_string()).collect();
                let held = if throws.is_empty() { "no throw".to_owned() } else { abridged(&throws, 12) };
                format!("{} holds {held}", game.players[player])
            }
            Fact::Variable { variable, offset } => {
                variable_in_words(game, state, &game.variables[variable], offset)
            }
            Fact::Record if state.record().is_empty() => "the record is empty".to_owned(),
            Fact::Record => format!("the record is {}", abridged(&written_record(game, state), 16)),
        }
    }
}
