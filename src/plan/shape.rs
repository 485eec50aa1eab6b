//! What a plan is made of, besides the expressions and effects of the rules.

use std::sync::Arc;

use super::questions::QuestionFacts;
use crate::compile::ir::{Expr, List, Motion, Run, Side, Slot, Squares, Veto};
use crate::compile::{Game, Inspect, Node, PileId, Rays, Route, parts};
use crate::syntax::Stage;

/// How closely play is watched. What is not watched is left out of the code, and costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    Nothing,
    /// The file's own measures are tallied.
    Measures,
    /// Events are reported too.
    Everything,
}

/// What a pass knows, besides the part that it works on.
#[derive(Clone, Copy)]
pub(super) struct Setting<'p> {
    pub game: &'p Game,
    pub watch: Watch,
    pub questions: &'p [QuestionFacts],
}

/// One player's rules.
pub struct SidePlan {
    pub player: usize,
    /// Its forms say how a move is played. What makes one legal is in the searches.
    pub rules: Side,
    pub searches: Vec<Search>,
    /// A form that is searched after the others, though its move keeps its place among theirs.
    pub waiting: Option<usize>,
    /// For each form: the lap that its sowing makes from each square, if nothing looks at the pieces on their way.
    pub laps: Vec<Option<Vec<Vec<u8>>>>,
    /// For each form: whether it is sure to give no move to an empty hand.
    pub needs_a_throw: Vec<bool>,
    /// Unless the game is `stuck` or `repeated`, no ending holds while this does not.
    pub may_be_over: Expr,
    /// If that depends on the pieces alone: a number that is the same for all sides that ask the same.
    pub endings_name: Option<u64>,
    /// Whether nothing at all happens, or is watched, between one turn and the next.
    pub turns_plainly: bool,
    /// The one form on offer, if a turn is one move and nothing is done or watched before or after it.
    pub only_form: Option<usize>,
    pub menu: Option<Menu>,
}

/// Unless there is `doubt`, each of a few squares that holds the pile is one move, and there are no others.
pub struct Menu {
    pub pile: PileId,
    pub squares: Run,
    pub doubt: Expr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// `after` has a bit for each form whose moves have been found by then.
    Offer {
        after: u64,
        judges_every_veto: bool,
    },
    Answer {
        asker: u64,
    },
    Explain,
}

/// Forms beyond the sixty-fourth have no bit.
pub fn form_bit(form: usize) -> u64 {
    1_u64.unbounded_shl(form as u32)
}

/// Finds the moves of one form. Each op runs the rest once for each way in which it succeeds, and whatever gets
/// past the last is a move.
pub struct Search {
    pub player: usize,
    pub form: usize,
    pub choices: Vec<Slot>,
    pub motion: Option<Motion>,
    pub ops: Vec<Op>,
    pub(super) purpose: Purpose,
}

pub enum Op {
    Require(Expr),
    /// Fails if the condition holds on any square that the stage looks at.
    Refuse(Stage, Expr),
    /// Judges every veto as it is written, and reports those that decide a move.
    Judge(Vec<Veto>),
    Let(Slot, Expr),
    Choose(Slot, List),
    /// If the rest gives no move, it gives none again while the pieces and these values stay the same.
    Steady(Vec<Expr>),
    Leap(Leap),
    Pairs(Pairs),
    /// Works out what the motion lifts, and how far it goes.
    Lift,
    /// Takes each path that is open to it.
    Walk,
}

/// The choice of the square that a motion starts from. A path that meets no hazard is a move, and the ops that
/// follow the walk are spared.
pub struct Leap {
    pub origin: Slot,
    pub among: Squares,
    pub route: Arc<Route>,
    pub reach: Reach,
    pub hazards: Vec<Hazard>,
}

/// The choices of the squares on which a motion starts and ends, on a board whose squares fit in two words.
pub struct Pairs {
    pub origin: Slot,
    pub origins: Squares,
    pub target: Slot,
    /// They are taken in the order of the board.
    pub targets: Squares,
    /// None for a motion that goes straight to any target.
    pub rays: Option<Arc<Rays>>,
    /// Squares that cannot be passed.
    pub bars: Vec<Squares>,
    /// If they are known: the only targets for which the ops that follow need to be run.
    pub suspects: Option<Vec<Squares>>,
}

pub enum Reach {
    /// The same from every origin, and from each there is something to lift.
    Fixed(Expr),
    /// Known only once the ops before the walk have run.
    Lifted,
    /// No matter, since there is always something to lift and one path for it.
    Round,
}

/// Squares that a path cannot touch without being judged.
pub struct Hazard {
    /// None for the square that it starts from.
    pub stage: Option<Stage>,
    pub when: Expr,
    pub squares: Squares,
    /// Whether it is sure to be refused.
    pub is_bar: bool,
}

/// How much of a path is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Destination,
    Path,
    /// Paths through closed links too.
    RefusedPaths,
}

pub fn mentions_path(node: Node) -> bool {
    matches!(node, Node::List(List::Path | List::Sown))
}

impl Op {
    pub fn is_test(&self) -> bool {
        matches!(self, Op::Require(_) | Op::Refuse(..) | Op::Judge(_))
    }
}

impl Search {
    pub fn detail(&self) -> Detail {
        let looks_at_steps = |op: &Op| match op {
            Op::Refuse(stage, _) => *stage != Stage::Move,
            _ => matches!(op, Op::Judge(_)),
        };
        match self.purpose {
            Purpose::Explain => Detail::RefusedPaths,
            _ if self.ops.iter().any(looks_at_steps) || self.mentions(mentions_path) => Detail::Path,
            _ => Detail::Destination,
        }
    }

    /// Where the innermost loop over choices begins.
    pub(super) fn last_choice(&self) -> Option<usize> {
        self.ops.iter().rposition(|op| matches!(op, Op::Choose(..)))
    }
}

parts!([Search], |walk, Search { motion, ops, .. }| walk.on(motion).on(ops));
parts!([Op], |walk, op| match op {
    Op::Require(value) | Op::Refuse(_, value) | Op::Let(_, value) => walk.on(value),
    Op::Judge(vetoes) => walk.on(vetoes),
    Op::Choose(_, among) => walk.on(among),
    Op::Leap(Leap { among, .. }) => walk.on(among),
    Op::Pairs(Pairs { origins, targets, bars, .. }) => walk.on(origins).on(targets).on(bars),
    Op::Steady(_) | Op::Lift | Op::Walk => walk,
});
