//! Lists a move along a track without judging it, unless it touches a square that some condition cares about.
//! A move along plain track is not even walked.

use super::simplify::throughout;
use crate::compile::Inspect;
use crate::compile::ir::{Comparison, Expr, List, Mesh, Motion, Slot, Squares, Way};
use crate::compile::{Node, Route};
use crate::plan::levels::Levels;
use crate::plan::questions::{asks, may_fail};
use crate::plan::shape::{Hazard, Leap, Op, Reach, Search, Setting};
use crate::plan::sieve::{
    LARGEST_CONDITION, MOST_WORDS, Order, Sifter, is_exact, narrowed, sifted, squares_of, words_for,
};
use crate::syntax::Stage;

pub(super) fn run(search: &mut Search, setting: Setting) {
    if let Some((at, leap)) = search.last_choice().and_then(|at| Some((at, leap(search, at, setting)?))) {
        search.ops[at] = Op::Leap(leap);
    }
}

fn leap(search: &Search, at: usize, setting: Setting) -> Option<Leap> {
    let (Op::Choose(origin, List::Sifted(among)), motion) = (&search.ops[at], search.motion.as_ref()?) else {
        return None;
    };
    let walk =
        motion.way.walk().filter(|_| motion.from == Expr::Slot(*origin) && search.choices.len() <= 2)?;
    let walk_at = search.ops.iter().position(|op| matches!(op, Op::Walk))?;
    let tests = &search.ops[walk_at + 1..];
    let (levels, square_count) = (Levels::of_ops(&search.ops, setting), setting.game.board.square_count());
    let is_fixed = |value: &Expr| levels.of(value) < levels.of_slot(*origin) && !value.mentions(asks);
    let sifter = Sifter { square_count, slot: *origin, is_fixed: &is_fixed };
    let mut hazards = tests.iter().map(|test| hazard(test, &sifter)).collect::<Option<Vec<_>>>()?;
    hazards.retain(|hazard| hazard.when != Expr::FALSE);
    let always_lifts = walk_at == at + 2 && always_lifts(motion, among);
    let is_round = always_lifts && is_round(motion, among, &walk.route);
    let reach = match &motion.way {
        _ if is_round
            && hazards.iter().all(|hazard| hazard.stage.is_none())
            && !tests.mentions(minds_return) =>
        {
            Reach::Round
        }
        _ if !walk.skips.is_empty() || walk.route.passes_a_square_twice() => return None,
        _ if words_for(square_count) > MOST_WORDS => return None,
        Way::Carry(distance, _) if always_lifts && distance.is_trivial() && is_fixed(distance) => {
            Reach::Fixed(distance.clone())
        }
        _ => Reach::Lifted,
    };
    Some(Leap { origin: *origin, among: among.clone(), route: walk.route.clone(), reach, hazards })
}

fn always_lifts(motion: &Motion, among: &Squares) -> bool {
    let holds_the_pile =
        |mesh: &Mesh| matches!(mesh, Mesh::Holding { piles, wanted: true, .. } if *piles == [motion.pile; 2]);
    motion.marks == 0
        && matches!(motion.amount, None | Some(Expr::Const(1)))
        && among.sieve.iter().any(holds_the_pile)
}

fn is_round(motion: &Motion, among: &Squares, route: &Route) -> bool {
    let mut origins = among.runs.iter().copied().flat_map(squares_of);
    matches!(motion.way, Way::Sow(_)) && route.is_circuit && origins.all(|it| route.entry[it as usize] != 0)
}

/// Whether it compares a square of the path with some other.
fn minds_return(node: Node) -> bool {
    let is_on_path = |value: &Expr| matches!(value, Expr::Slot(Slot::HERE | Slot::DESTINATION));
    matches!(node, Node::Expr(Expr::Compare(_, left, right)) if is_on_path(left) || is_on_path(right))
}

/// Where a test may fail, on a path that takes no link and does not come back to its origin.
/// None if that is anywhere, at any time.
fn hazard(test: &Op, at_origin: &Sifter) -> Option<Hazard> {
    let (stage, refusal) = match test {
        _ if test.size() > LARGEST_CONDITION || test.mentions(may_fail) => return None,
        Op::Require(condition) => (Stage::Move, condition.clone().negated()),
        Op::Refuse(stage, condition) => (*stage, condition.clone()),
        _ => return None,
    };
    let (here, origin) = (Expr::Slot(Slot::HERE), Expr::Slot(at_origin.slot));
    let refusal = throughout(refusal, |part| match part {
        Expr::Via(_) => Some(Expr::FALSE),
        Expr::Slot(Slot::DESTINATION) if stage == Stage::Move => Some(here.clone()),
        Expr::Compare(it @ (Comparison::Equal | Comparison::NotEqual), a, b)
            if [[&**a, &**b], [b, a]].contains(&[&here, &origin]) =>
        {
            Some(Expr::truth(*it == Comparison::NotEqual))
        }
        _ => None,
    });
    let (fixed, rest): (Vec<Expr>, _) = refusal.conjuncts().iter().cloned().partition(at_origin.is_fixed);
    let (when, rest, size) = (Expr::all(fixed), Expr::all(rest), at_origin.square_count);
    let on_path = Sifter { slot: Slot::HERE, ..*at_origin }.meshes(&rest, true);
    let is_bar = is_exact(&on_path) && words_for(size) == 1;
    let (stage, meshes) = match widened(on_path) {
        meshes if meshes.iter().any(|mesh| !matches!(mesh, Mesh::When(_))) => (Some(stage), meshes),
        _ if rest == Expr::TRUE => (None, Vec::new()),
        _ => (None, widened(at_origin.meshes(&rest, true))),
    };
    let is_anywhere = when == Expr::TRUE && meshes.is_empty();
    let board = sifted(&List::fixed(1..=size as i32), Order::Ignored, size).filter(|_| !is_anywhere)?;
    Some(Hazard { stage, when, squares: narrowed(board, meshes), is_bar: is_bar && stage.is_some() })
}

/// Meshes that pass all the squares that these do, and judge none by itself.
fn widened(meshes: Vec<Mesh>) -> Vec<Mesh> {
    let widen = |mesh| match mesh {
        Mesh::Each(..) => None,
        Mesh::Unless(inner) => inner.into_iter().map(tightened).collect::<Option<_>>().map(Mesh::Unless),
        exact => Some(exact),
    };
    meshes.into_iter().filter_map(widen).collect()
}

/// The reverse. None passes no square.
fn tightened(mesh: Mesh) -> Option<Mesh> {
    match mesh {
        Mesh::Each(..) => None,
        Mesh::Unless(inner) => Some(widened(inner)).filter(|it| !it.is_empty()).map(Mesh::Unless),
        exact => Some(exact),
    }
}
