//! Rules with every name resolved, as one player sees them.
//!
//! All values are `i32`: truths are 0 and 1, squares and places count from 1 with 0 for nowhere,
//! players from 0 with -1 for nobody. Two rule sets that compare equal here play alike.

mod play;
mod sifted;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use play::{
    Action, Effect, Ending, Form, Guard, Header, Motion, Notation, Opening, Question, Side, Spot, Start,
    Step, Tally, Verdict, Veto, Walk, Way,
};
pub use sifted::{Mesh, Run, Squares};

use super::pieces::PileId;
use super::route::Route;
use crate::diagnostic::Span;

pub const NOWHERE: i32 = 0;
pub const NOBODY: i32 = -1;
/// The pass of a piece that is where a walk first comes to its square. See [`super::Board::passes`].
pub const FIRST_PASS: i32 = 0;

/// Says where something was written, and so has no part in comparing rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tag<T>(pub T);

impl<T> PartialEq for Tag<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Hash for Tag<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Hashed one by one: a slice is hashed as its bytes, and a learnt player would have another name in a browser.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Indices(pub Vec<usize>);

impl Hash for Indices {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.len().hash(hasher);
        self.0.iter().for_each(|index| index.hash(hasher));
    }
}

/// A local value, by its offset in the current frame. Each question opens a new frame, and
/// reaches the names of its asker by negative offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub i32);

impl Slot {
    pub const ORIGIN: Slot = Slot(0);
    pub const MOVING: Slot = Slot(1);
    pub const ARRIVING: Slot = Slot(2);
    pub const DISTANCE: Slot = Slot(3);
    pub const MARKS: Slot = Slot(4);
    pub const DESTINATION: Slot = Slot(5);
    pub const PATH_START: Slot = Slot(6);
    pub const PATH_END: Slot = Slot(7);
    /// Which of the paths open to a motion this is.
    pub const BRANCH: Slot = Slot(8);
    pub const HERE: Slot = Slot(9);
    /// On which pass over its square the last piece landed.
    pub const PASS: Slot = Slot(10);
    pub const FIRST_FREE: i32 = 11;
    /// From here to the end of the frame, slots are the engine's.
    pub const FIRST_RESERVED: i32 = 449;
    /// Always 0.
    pub const UNUSED: Slot = Slot(Self::FRAME - 3);
    /// Where a `take` or `shift` sends its pieces.
    pub const SENT_PASS: Slot = Slot(Self::FRAME - 2);
    pub const SENT_TO: Slot = Slot(Self::FRAME - 1);
    pub const FRAME: i32 = 512;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Count,
    Sum,
    Min,
    Max,
}

/// What the turn keeps track of by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    Thrown,
    Again,
    Turn,
    Step,
    Stuck,
    Repeated,
    Winner,
}

/// The piles of certain owners and kinds that bear all of certain marks.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Piles {
    pub ids: Vec<PileId>,
    pub marks: u32,
}

/// Where pieces are looked for.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Extent {
    Everywhere,
    Square(Box<Expr>),
    Squares(Box<List>),
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Expr {
    Const(i32),
    Slot(Slot),
    Register(Register),
    Variable(usize),
    SquareVariable {
        first: usize,
        square: Box<Expr>,
    },
    Bind {
        slot: Slot,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>, Tag<Span>),
    /// A player, who must not be nobody.
    Somebody(Box<Expr>, Tag<Span>),
    /// 0 for an index outside the table.
    Lookup(Arc<[i32]>, Box<Expr>),
    Count(Piles, Extent),
    Contains(Box<List>, Box<Expr>),
    Any(Box<List>),
    Reduce(Reduction, Box<List>, Tag<Span>),
    Nth {
        list: Box<List>,
        n: Box<Expr>,
        wraps: bool,
        missing: i32,
    },
    /// Whether the pile that moves has any of these marks.
    Marked(u32),
    /// Whether the path takes the link with this number.
    Via(u16),
    /// Whether the clause with this bit is waiting for the answer to a question of its own.
    Asking(u64),
    Can(usize),
    Most {
        question: usize,
        bound: Box<Expr>,
    },
    /// Whether the condition holds, and no `most` in it ran out of tries.
    Shown(Box<Expr>),
    Afterwards {
        player: usize,
        form: usize,
        asker: u64,
        value: Box<Expr>,
    },
    /// Only in a plan: a `can` that the moves just found will answer. With each form are the slot of its
    /// first choice and the condition on that.
    Found {
        question: usize,
        forms: Vec<(usize, Slot, Expr)>,
    },
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum List {
    /// `closed` marks the places of a loop.
    Fixed {
        items: Arc<[i32]>,
        closed: bool,
    },
    Items(Vec<Expr>),
    Concat(Vec<List>),
    Range(Expr, Expr),
    Hand(usize),
    Path,
    /// The steps of the path that count.
    Sown,
    /// The nodes of a route at which a pile has pieces; with `only`, just that of this pass.
    Starts {
        pile: PileId,
        square: Expr,
        route: Arc<Route>,
        only: Option<Expr>,
    },
    With {
        squares: Box<List>,
        piles: Piles,
        wanted: bool,
    },
    Where {
        list: Box<List>,
        slot: Slot,
        condition: Expr,
    },
    While {
        list: Box<List>,
        slot: Slot,
        condition: Expr,
    },
    Map {
        list: Box<List>,
        slot: Slot,
        value: Expr,
    },
    Reversed(Box<List>),
    Distinct(Box<List>),
    /// What an [`Effect::Keep`] drew up, by the slots that hold its two ends.
    Kept([Slot; 2]),
    First(Expr, Box<List>),
    Onward {
        from: Expr,
        items: Arc<[i32]>,
        closed: bool,
    },
    /// Empty for a key outside the table. No row has an item twice.
    Table {
        rows: Arc<[Box<[i32]>]>,
        key: Expr,
    },
    If {
        condition: Expr,
        then: Box<List>,
        otherwise: Box<List>,
    },
    Bind {
        slot: Slot,
        value: Expr,
        list: Box<List>,
    },
    /// Only in a plan.
    Sifted(Squares),
}

/// Some or all of the pieces in certain piles.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Selection {
    pub piles: Piles,
    pub extent: Extent,
    /// At most so many from each pile.
    pub amount: Option<Expr>,
}
