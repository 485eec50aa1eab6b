//! The plan that follows the rules as they are written, with no shortcut.

use super::levels::Levels;
use super::questions::{may_fail, question_of};
use super::shape::{Op, Purpose, Search, Setting, SidePlan};
use crate::compile::ir::{Effect, Expr, Extent, Form, Header, List, Motion, Piles, Veto, Way};
use crate::compile::{Game, Inspect, NodeMut};
use crate::syntax::Stage;

pub(super) fn side(game: &Game, player: usize, searches: Vec<Search>, waiting: Option<usize>) -> SidePlan {
    let mut rules = game.sides[player].clone();
    for form in &mut rules.forms {
        form.header.retain(|line| !matches!(line, Header::When(_)));
        (form.conditions, form.vetoes) = (Vec::new(), Vec::new());
    }
    settle_selections(&mut rules, game);
    SidePlan {
        player,
        laps: vec![None; searches.len()],
        needs_a_throw: vec![false; searches.len()],
        may_be_over: Expr::TRUE,
        endings_name: None,
        turns_plainly: false,
        only_form: None,
        menu: None,
        rules,
        searches,
        waiting,
    }
}

/// An effect acts on those squares that hold its pieces when it begins, whatever their marks.
pub(super) fn settle_selections(rules: &mut impl Inspect, game: &Game) {
    rules.rewrite(&mut |node| {
        let NodeMut::Effect(
            Effect::Transfer { pieces, .. } | Effect::Change { pieces, .. } | Effect::Mark { pieces, .. },
        ) = node
        else {
            return;
        };
        let squares = match &pieces.extent {
            Extent::Square(_) => return,
            Extent::Everywhere => List::fixed(1..=game.board.square_count() as i32),
            // Once a square has been emptied, coming to it again does nothing.
            Extent::Squares(squares) if pieces.amount.is_none() => squares.clone().with_repeats(),
            Extent::Squares(squares) => (**squares).clone(),
        };
        let piles = Piles { ids: pieces.piles.ids.clone(), marks: 0 };
        pieces.extent = Extent::Squares(List::with(squares, piles, true).into());
    });
}

pub(super) fn search(
    setting: Setting,
    player: usize,
    index: usize,
    purpose: Purpose,
    wanted: &Expr,
) -> Search {
    let form = &setting.game.sides[player].forms[index];
    let bound = |line: &Header| match line {
        Header::Choose(slot, _) | Header::Let(slot, _) => Some(*slot),
        Header::When(_) => None,
    };
    let levels = Levels::new(form.header.iter().filter_map(bound), setting);
    let (mut ops, mut late, mut level) = (Vec::new(), Vec::new(), 0);
    for line in &form.header {
        level += usize::from(bound(line).is_some());
        match line {
            Header::Choose(slot, among) => ops.push(Op::Choose(*slot, among.clone())),
            Header::Let(slot, value) => ops.push(Op::Let(*slot, value.clone())),
            // A `when` may speak of the motion though it is written above it.
            Header::When(guard) if levels.of(&guard.condition) > level => late.push(&guard.condition),
            Header::When(guard) => ops.push(Op::Require(guard.condition.clone())),
        }
    }
    ops.extend(form.motion.iter().flat_map(|_| [Op::Lift, Op::Walk]));
    late.extend(form.conditions.iter().map(|guard| &guard.condition).chain([wanted]));
    ops.extend(late.into_iter().cloned().map(Op::Require));
    let vetoes = staged(&form.vetoes, form);
    match purpose {
        Purpose::Explain => ops.retain(|op| !op.is_test()),
        Purpose::Offer { judges_every_veto, .. }
            if !form.vetoes.is_empty() && (judges_every_veto || could_hide_a_fault(setting.game, form)) =>
        {
            ops.push(Op::Judge(vetoes));
        }
        _ => ops.extend(vetoes.into_iter().map(|Veto { stage, guard, permits }| {
            let exceptions = permits.into_iter().map(|permit| permit.condition.negated());
            Op::Refuse(stage, Expr::all([guard.condition].into_iter().chain(exceptions)))
        })),
    }
    let motion = form.motion.clone().map(|motion| Motion { on_landing: Vec::new(), ..motion });
    Search { player, form: index, choices: form.choices().collect(), motion, ops, purpose }
}

/// Unless the pieces are sown, a landing is the destination, and so is judged as part of the move.
pub fn staged(vetoes: &[Veto], form: &Form) -> Vec<Veto> {
    let is_sown = form.motion.as_ref().is_some_and(|motion| matches!(motion.way, Way::Sow(_)));
    let stage = |veto: &Veto| if veto.stage == Stage::Landing && !is_sown { Stage::Move } else { veto.stage };
    vetoes.iter().map(|veto| Veto { stage: stage(veto), ..veto.clone() }).collect()
}

/// Whether judging a form's vetoes out of order, or only until one refuses, could hide a fault in them.
fn could_hide_a_fault(game: &Game, form: &Form) -> bool {
    fn can_fail(game: &Game, condition: &impl Inspect) -> bool {
        condition.mentions(|node| match question_of(node) {
            Some(question) => game.questions[question].forms.iter().any(|(_, wanted)| can_fail(game, wanted)),
            None => may_fail(node),
        })
    }
    can_fail(game, &form.vetoes) || form.requirements().any(|guard| can_fail(game, guard))
}
