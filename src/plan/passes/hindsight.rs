//! Answers a `can` from the moves that have just been found, where that gives the same answer as a search.

use super::simplify::throughout;
use crate::compile::ir::{Expr, Form, Header, Question, Slot};
use crate::compile::{Inspect, Node, NodeMut};
use crate::plan::questions::asks;
use crate::plan::shape::{Purpose, Search, Setting, form_bit, mentions_path};

pub(super) fn run(search: &mut Search, setting: Setting) {
    let (Purpose::Offer { after, .. }, player) = (search.purpose, search.player) else { return };
    search.ops.rewrite(&mut |node| match node {
        NodeMut::Expr(expr @ &mut Expr::Can(question)) => {
            *expr = answered(question, player, after, setting);
        }
        // The moves found say nothing of a position that is imagined.
        NodeMut::Expr(Expr::Afterwards { value, .. }) => value.rewrite(&mut |node| {
            if let NodeMut::Expr(expr @ &mut Expr::Found { question, .. }) = node {
                *expr = Expr::Can(question);
            }
        }),
        _ => {}
    });
}

/// If only some of the forms have been searched, a move of theirs still settles it.
fn answered(index: usize, mover: usize, found: u64, setting: Setting) -> Expr {
    let Question { player, asker, forms, .. } = &setting.game.questions[index];
    let is_awake = Expr::Asking(*asker).negated();
    let (mut answers, mut is_whole) = (Vec::new(), true);
    for ((number, wanted), heeds) in forms.iter().zip(&setting.questions[index].forms_heed) {
        let form = &setting.game.sides[*player].forms[*number];
        if form.requirements().any(|guard| guard.condition.conjuncts().contains(&is_awake)) {
            continue;
        }
        let is_known = *player == mover && found & form_bit(*number) != 0 && heeds & asker == 0;
        match sole_concern(form, wanted).filter(|_| is_known) {
            Some(first) => answers.push((*number, first, throughout(wanted.clone(), |_| None))),
            None => is_whole = false,
        }
    }
    let known = (!answers.is_empty()).then_some(Expr::Found { question: index, forms: answers });
    Expr::either(known.into_iter().chain((!is_whole).then_some(Expr::Can(index))))
}

/// The form's first choice, if the condition needs to know nothing else of a move.
fn sole_concern(form: &Form, condition: &Expr) -> Option<Slot> {
    let first = form.choices().next().unwrap_or(Slot::UNUSED);
    let is_in_header = |slot: Slot| {
        form.header.iter().any(|it| matches!(it, Header::Choose(s, _) | Header::Let(s, _) if *s == slot))
    };
    let needs_more = |node: Node| match node {
        Node::Expr(Expr::Slot(slot)) => {
            *slot != first && ((0..Slot::FIRST_FREE).contains(&slot.0) || is_in_header(*slot))
        }
        Node::Expr(Expr::Marked(_) | Expr::Via(_)) => true,
        _ => asks(node) || mentions_path(node),
    };
    (!condition.mentions(needs_more)).then_some(first)
}
