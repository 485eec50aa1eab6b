//! What a file says about its own game: examples, snapshots, measures, advice and claims.

use super::expression::Expr;
use super::statement::Block;
use super::tree::{Choice, Grounds, Name, ReadingSet, Setting, Target, Text, Word};
use crate::diagnostic::Span;

/// An `example` or a `snapshot`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub title: Text,
    pub grounds: Grounds,
    pub choices: Vec<Choice>,
    pub settings: Vec<Setting>,
    pub position: Option<Position>,
    pub lines: Vec<ScriptLine>,
    pub span: Span,
}

/// `position [for PLAYER] [at STEP] { ... }`
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub mover: Option<Name>,
    pub step: Option<Name>,
    pub effects: Block,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptLine {
    pub action: ScriptAction,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScriptAction {
    /// Numbers or the names of throws.
    Throw(Vec<Word>),
    Play(Vec<Word>),
    /// `play out`: every further move must be forced.
    PlayOut,
    Expect(Expectation),
    Show(Shown),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    Holds(Expr),
    /// Exactly these, in any order.
    Moves(Vec<Word>),
    Legal(Vec<Word>),
    Refused {
        notation: Word,
        by: Option<Name>,
    },
    Winner(Name),
    Draw,
    Finished,
    Unfinished,
    Stalled,
    Record(Vec<Word>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    Game { seed: u64 },
    Moves,
    Board,
    Clauses,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub name: Name,
    pub description: Text,
    pub grounds: Grounds,
    pub tallies: Vec<Tally>,
    pub span: Span,
}

/// `on MOMENT add AMOUNT` or `on MOMENT per AMOUNT`
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub moment: Moment,
    pub is_denominator: bool,
    /// `on MOMENT of winner add AMOUNT`: it counts only if the mover goes on to win.
    pub is_of_winner: bool,
    pub amount: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    TurnStart,
    TurnEnd,
    Throw,
    Move,
    Landing,
    Capture,
    GameEnd,
}

/// A way of playing, as the moves that go against it. They stay legal.
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub name: Name,
    pub statement: Text,
    pub grounds: Grounds,
    pub targets: Vec<Target>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub name: Name,
    pub statement: Text,
    pub grounds: Grounds,
    pub choices: Vec<Choice>,
    pub settings: Vec<Setting>,
    /// As written: `random`, `search:200`.
    pub agents: Vec<Word>,
    /// It takes long, and is tested only when it is asked for.
    pub is_on_request: bool,
    /// Readings drawn from the very words that the claim cites.
    pub circular_for: Vec<ReadingSet>,
    /// A measure compared with a number or with another measure.
    pub expectation: Expr,
    pub span: Span,
}
