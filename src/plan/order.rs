//! The order in which the forms on offer are searched. A form's questions may be answered from those before it.

use super::questions::question_of;
use super::shape::form_bit;
use crate::compile::ir::{Action, Guard, Indices};
use crate::compile::{Game, Inspect};

fn offers(game: &Game, player: usize) -> impl Iterator<Item = &Vec<usize>> {
    game.sides[player].steps.iter().filter_map(|step| match &step.action {
        Action::Offer { forms: Indices(forms), .. } => Some(forms),
        _ => None,
    })
}

/// A form that has at most one move and asks about a later form, and so is best searched last.
pub(super) fn waiting_form(game: &Game, player: usize) -> Option<usize> {
    let waiting = game.sides[player].forms.iter().enumerate().position(|(index, form)| {
        let is_later = |question: usize| game.questions[question].forms.iter().any(|(it, _)| *it > index);
        let asks_ahead = |guard: &Guard| guard.mentions(|node| question_of(node).is_some_and(is_later));
        form.motion.is_none() && form.choices().next().is_none() && form.requirements().any(asks_ahead)
    })?;
    // Its move finds its place again by its number.
    let has_a_place = offers(game, player).all(|forms| forms.is_sorted());
    (has_a_place && !game.sequels.iter().flatten().any(|form| *form == waiting)).then_some(waiting)
}

pub fn in_order_of_search(forms: &[usize], waiting: Option<usize>) -> Vec<usize> {
    let others = forms.iter().copied().filter(|form| Some(*form) != waiting);
    others.chain(waiting.filter(|form| forms.contains(form))).collect()
}

/// For each form, those that are searched before it wherever it is offered.
pub(super) fn searched_before(game: &Game, player: usize, waiting: Option<usize>) -> Vec<u64> {
    let mut before = vec![u64::MAX; game.sides[player].forms.len()];
    for forms in offers(game, player).chain(&game.sequels) {
        let mut searched = 0;
        for form in in_order_of_search(forms, waiting) {
            before[form] &= searched;
            searched |= form_bit(form);
        }
    }
    before
}
