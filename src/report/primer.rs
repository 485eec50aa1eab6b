//! How to play: what a newcomer needs before the rules.

use serde::Serialize;

use super::svg::{Diagram, Drawing};
use crate::agents::Players;
use crate::apparatus::Apparatus;
use crate::compile::{Cell, Game};
use crate::engine::{DEFAULT_MAX_TURNS, Fault, Watch};
use crate::session::transcript::{self, narrative};
use crate::session::{Entry, Session};
use crate::study::RuleSet;
use crate::study::simulate::DEFAULT_SEED;
use crate::syntax::Rule;

/// A turn worth showing is looked for among so many throws and moves, and is itself no longer than so many entries.
const MOST_ACTS: usize = 400;
const LONGEST_TURN: usize = 9;

#[derive(Serialize)]
pub struct Primer {
    /// The `worded` of the file, or of the nearest of its bases that has one.
    pub account: Option<String>,
    /// What each ending says.
    pub aim: Vec<String>,
    /// How to square the rules with the board, if they number its rows differently.
    pub rows: Option<String>,
}

impl Primer {
    pub fn of(apparatus: &Apparatus, game: &Game) -> Self {
        let endings =
            game.clauses.iter().map(|id| apparatus.clause(*id)).filter(|it| matches!(it.rule, Rule::End(_)));
        Self {
            account: apparatus.account().map(str::to_owned),
            aim: endings.filter_map(|it| Some(it.grounds.says.as_ref()?.text.clone())).collect(),
            rows: rows_remark(game),
        }
    }
}

pub fn rows_remark(game: &Game) -> Option<String> {
    let ([first, second, ..], board) = (&game.players[..], &game.board) else { return None };
    let [near, next] = [1, 2].map(|row| game.turned(1, Cell { row, column: 1 }, false).row);
    (board.rows > 1 && near != 1 && near != next && !board.is_labelled()).then(|| {
        format!(
            "Boards are numbered from {first}'s side. The rules count rows from the side of whoever moves, so \
             {second}'s first row is row {near} of the board."
        )
    })
}

/// The same in figures.
#[derive(Serialize)]
pub struct Lesson {
    /// The first player's way, if there is a track.
    route: Option<Drawing>,
    turn: Option<WorkedTurn>,
}

#[derive(Serialize)]
struct WorkedTurn {
    before: Drawing,
    told: String,
    after: Drawing,
}

impl Lesson {
    pub fn of(rules: &RuleSet) -> Self {
        let (game, title) = (&rules.game, format!("The way of {}", rules.game.players[0]));
        let route = (!game.board.tracks.is_empty()).then(|| Diagram::new(game, &title).tracks(0).draw());
        // A fault in play is for `check` to report.
        Self { route, turn: worked_turn(rules).ok().flatten() }
    }
}

/// From a random game: the first short turn with a capture, or else with a move, that spends no saved throw. Failing
/// that, the game as far as its first move.
fn worked_turn(rules: &RuleSet) -> Result<Option<WorkedTurn>, Fault> {
    let program = rules.program(Watch::Everything);
    let mut session = Session::start(rules.apparatus, &program, DEFAULT_MAX_TURNS)?;
    let mut players = Players::at_random(rules.game.players.len(), DEFAULT_SEED);
    while session.acts().len() < MOST_ACTS && session.step(&mut players)? {}
    let (entries, lines) = (session.entries().to_vec(), transcript::lines(&session));
    let starts: Vec<_> = (0..entries.len()).filter(|at| matches!(entries[*at], Entry::Turn { .. })).collect();
    let turns = starts.windows(2).map(|pair| pair[0]..pair[1]).filter(|turn| turn.len() <= LONGEST_TURN);
    let turns = turns.filter(|turn| {
        let turn = &entries[turn.clone()];
        let is_thrown = |value: &i32| {
            turn.iter().any(|it| matches!(it, Entry::Throw { throw, .. } if throw.value == *value))
        };
        turn.iter().filter_map(Entry::as_move).all(|info| info.spent.iter().all(is_thrown))
    });
    let with =
        |kind: &str| turns.clone().find(|turn| lines[turn.clone()].iter().any(|line| line.kind == kind));
    let beginning = || {
        let mut moves = (*starts.first()?..entries.len()).filter(|at| lines[*at].kind == "move");
        Some(starts[0]..moves.nth(1)?)
    };
    let Some(turn) = with("capture").or_else(|| with("move")).or_else(beginning) else { return Ok(None) };
    let moves: Vec<_> = entries[turn.clone()].iter().filter_map(Entry::as_move).cloned().collect();
    let mut draw = |until: usize, title: &str, moves: &[_]| {
        session.rewind(lines[..until].iter().filter(|line| matches!(line.kind, "throw" | "move")).count())?;
        Ok(Diagram::new(&rules.game, title).position(session.state()).moves(moves).draw())
    };
    let after = draw(turn.end, "After the turn", &[])?;
    let before = draw(turn.start, "Before the turn, with its moves", &moves)?;
    Ok(Some(WorkedTurn { before, told: narrative(&lines[turn]), after }))
}
