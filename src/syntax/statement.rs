//! The lines inside moves, steps, triggers and endings.

use super::expression::Expr;
use super::tree::Name;
use crate::diagnostic::Span;

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

/// These statements and all those within them, in the order written.
pub fn with_inner(block: &[Statement]) -> impl Iterator<Item = &Statement> {
    let mut waiting: Vec<_> = block.iter().rev().collect();
    std::iter::from_fn(move || {
        let next = waiting.pop()?;
        match &next.kind {
            StatementKind::If { then, otherwise, .. } => waiting.extend(then.iter().chain(otherwise).rev()),
            StatementKind::For { body, .. }
            | StatementKind::ForEachPlayer(body)
            | StatementKind::While { body, .. } => waiting.extend(body.iter().rev()),
            _ => {}
        }
        Some(next)
    })
}

#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    /// `for x in LIST` with no block: the player's choice. `for a in A, b in B` arrives as two.
    Choose {
        variable: Name,
        among: Expr,
    },
    When(Expr),
    Let {
        name: Name,
        value: Expr,
    },
    Use(Name),
    Motion(Motion),
    Spend(Expr),
    Hold(Expr),
    /// `put PIECES on SQUARES`, as one expression.
    Put(Expr),
    /// `take` (a capture) or `shift`.
    Transfer {
        is_capture: bool,
        pieces: Expr,
        from: Expr,
        to: Option<Expr>,
    },
    Change {
        pieces: Expr,
        to: Expr,
    },
    /// `mark PIECES as MARK` or `unmark PIECES as MARK`.
    Mark {
        pieces: Expr,
        mark: Name,
        set: bool,
    },
    Set {
        variable: Expr,
        value: Expr,
    },
    Record(Expr),
    GoTo(Name),
    /// `go on with MOVES from SQUARE`
    GoOn {
        moves: Vec<Name>,
        from: Option<Expr>,
    },
    EndTurn,
    AnotherTurn(Option<Expr>),
    Outcome(Outcome),
    /// `else if` arrives as an `otherwise` of one statement.
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    /// `for a in A, b in B { }` arrives as one loop inside another.
    For {
        variable: Name,
        among: Expr,
        body: Block,
    },
    ForEachPlayer(Block),
    While {
        condition: Expr,
        body: Block,
    },
}

/// `carry`, `slide` or `sow`.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    pub pieces: Expr,
    pub from: Expr,
    pub way: Way,
    /// `as KIND`
    pub becoming: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    CarryTo(Expr),
    CarryAlong { distance: Expr, track: Name, backward: bool },
    Slide { distance: Option<Expr>, directions: Expr },
    Sow { track: Name, backward: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Winner(Expr),
    ByScore,
    Draw,
    NoWinner,
}
