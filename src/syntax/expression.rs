//! Expressions.

use super::tree::Name;
use crate::diagnostic::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Number(i32),
    /// `0.55` or `55%`, with a power of ten below the line.
    Fraction {
        numerator: i64,
        denominator: i64,
    },
    Name(Name),
    /// Two or more names in a row: `my started men`. `4 stones` arrives as `4 of stones`.
    Phrase(Vec<Name>),
    Call {
        function: Name,
        arguments: Vec<Expr>,
    },
    /// `can(...)` and `most(...)`. No names stands for `move`.
    Question {
        asking: Asking,
        moves: Vec<Name>,
        condition: Option<Box<Expr>>,
        bound: Option<Box<Expr>>,
    },
    /// `[a, b]`, or the parts of a track.
    List(Vec<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asking {
    Can,
    Most,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    IsOdd,
    IsEven,
    Row,
    Column,
    Leftward,
    Rightward,
}

/// `a not in b` arrives as `Not` of `In`, and `a is not odd` as `Not` of `IsOdd`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Where,
    While,
    Giving,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    With,
    Without,
    Through,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    On,
    Of,
}
