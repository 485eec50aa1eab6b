//! What the answer to each `can` and `most` depends on, besides the position.

use crate::compile::ir::{Arithmetic, Expr, Slot};
use crate::compile::{Game, Inspect, Node};

pub struct QuestionFacts {
    /// The first question that equals it.
    pub same_as: usize,
    /// The slots that it reads from the frame in which it is asked, or from those around that.
    pub borrowed: Vec<Slot>,
    /// The asking clauses whose being set aside could matter, a bit for each.
    pub heeds: u64,
    /// The same for each of its forms.
    pub(super) forms_heed: Vec<u64>,
}

/// The asking clauses that something mentions, and the questions that it puts.
#[derive(Default)]
struct Mentions {
    askers: u64,
    questions: Vec<usize>,
}

impl Mentions {
    fn of(part: &impl Inspect) -> Self {
        let mut found = Self::default();
        part.visit(&mut |node| match node {
            Node::Expr(Expr::Asking(bit)) => found.askers |= bit,
            _ => found.questions.extend(question_of(node)),
        });
        found
    }

    fn heeds(&self, facts: &[QuestionFacts]) -> u64 {
        self.questions.iter().fold(self.askers, |bits, question| bits | facts[*question].heeds)
    }
}

pub(super) fn facts(game: &Game) -> Vec<QuestionFacts> {
    let questions = &game.questions;
    let mut facts: Vec<_> = (questions.iter().enumerate())
        .map(|(index, question)| QuestionFacts {
            same_as: questions.iter().position(|other| other == question).unwrap_or(index),
            borrowed: borrowed_slots(game, index),
            heeds: 0,
            forms_heed: Vec::new(),
        })
        .collect();
    let of_forms: Vec<Vec<_>> =
        game.sides.iter().map(|side| side.forms.iter().map(Mentions::of).collect()).collect();
    // Questions may ask about one another in a ring, so this goes round until nothing is added.
    let mut has_grown = !questions.is_empty();
    while std::mem::take(&mut has_grown) {
        let forms_heed: Vec<Vec<u64>> =
            of_forms.iter().map(|forms| forms.iter().map(|it| it.heeds(&facts)).collect()).collect();
        for (index, question) in questions.iter().enumerate().rev() {
            let heeds = |(form, wanted): &(usize, Expr)| {
                forms_heed[question.player][*form] | Mentions::of(wanted).heeds(&facts)
            };
            let each: Vec<u64> = question.forms.iter().map(heeds).collect();
            let all = each.iter().fold(0, |all, bits| all | bits);
            has_grown |= all != facts[index].heeds;
            (facts[index].heeds, facts[index].forms_heed) = (all, each);
        }
    }
    facts
}

fn borrowed_slots(game: &Game, question: usize) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (_, condition) in &game.questions[question].forms {
        condition.visit(&mut |node| match node {
            Node::Expr(Expr::Slot(slot)) => slots.push(*slot),
            _ => slots.extend(question_of(node).into_iter().flat_map(|inner| borrowed_slots(game, inner))),
        });
    }
    slots.sort_by_key(|slot| slot.0);
    slots.dedup();
    slots.into_iter().filter(|slot| slot.0 < 0).map(|slot| Slot(slot.0 + Slot::FRAME)).collect()
}

pub(super) fn question_of(node: Node) -> Option<usize> {
    match node {
        Node::Expr(Expr::Can(question) | Expr::Most { question, .. } | Expr::Found { question, .. }) => {
            Some(*question)
        }
        _ => None,
    }
}

/// Whether it takes a search or a look ahead.
pub(super) fn asks(node: Node) -> bool {
    matches!(node, Node::Expr(Expr::Can(_) | Expr::Most { .. } | Expr::Afterwards { .. }))
}

pub(super) fn may_fail(node: Node) -> bool {
    match node {
        Node::Expr(Expr::Arithmetic(Arithmetic::Divide | Arithmetic::Modulo, _, divisor, _)) => {
            divisor.constant().is_none_or(|divisor| divisor == 0)
        }
        _ => matches!(node, Node::Expr(Expr::Somebody(..))),
    }
}
