//! Answering a `can` from the moves that have just been found, when that gives the same answer as a search.

use super::core::Core;
use super::program::{Lower, form_bit};
use super::quick::{Band, Quick};
use super::values::Test;
use crate::compile::ir::{Expr, Form, Header, List, Question, Slot};
use crate::compile::{Inspect, Node};

/// What a question wants of the first choice of a form's moves.
enum Wanted {
    Nothing,
    Within(Band),
    Meeting(Slot, Test),
}

/// `wanted` has an entry for each form, up to the last that is asked about.
#[inline(always)]
fn any_move_fits(core: &mut Core, wanted: &[Wanted]) -> bool {
    let mut tried = None;
    (0..core.moves.len()).rev().any(|index| {
        let (form, choice) = (core.moves[index].form(), core.moves[index].choices[0]);
        match wanted.get(form) {
            None | Some(Wanted::Nothing) => false,
            Some(Wanted::Within(band)) => band.holds(choice),
            Some(Wanted::Meeting(slot, condition)) => {
                tried.replace((form, choice)) != Some((form, choice)) && meets(core, *slot, choice, condition)
            }
        }
    })
}

#[inline(never)]
fn meets(core: &mut Core, slot: Slot, choice: i32, condition: &Test) -> bool {
    core.in_frame(|core| {
        core.set(slot, choice);
        condition(core)
    })
}

fn asks(node: Node) -> bool {
    matches!(node, Node::Expr(Expr::Can(_) | Expr::Most { .. } | Expr::Afterwards { .. }))
}

/// The form's first choice, if the condition needs to know nothing else of a move.
fn sole_concern(form: &Form, condition: &Expr) -> Option<Slot> {
    // With no choice, any slot that nothing reads will do.
    let first = form.choices().next().unwrap_or(Slot(Slot::FRAME - 1));
    let is_in_header = |slot: Slot| {
        form.header.iter().any(|it| matches!(it, Header::Choose(s, _) | Header::Let(s, _) if *s == slot))
    };
    let needs_more = |node: Node| match node {
        Node::Expr(Expr::Slot(slot)) => {
            *slot != first && ((0..Slot::FIRST_FREE).contains(&slot.0) || is_in_header(*slot))
        }
        Node::Expr(Expr::Marked(_) | Expr::Via(_)) | Node::List(List::Path | List::Sown) => true,
        _ => asks(node),
    };
    (!condition.mentions(needs_more)).then_some(first)
}

impl Lower<'_> {
    /// None unless the moves of all the forms asked about have been found.
    pub fn hindsight(&self, question: usize, wanted: bool) -> Option<Quick> {
        let asked @ Question { player, asker, forms, .. } = &self.game.questions[question];
        let searched = self.searched.filter(|_| *player == self.player)?;
        let all = &self.game.sides[*player].forms;
        let is_awake = Expr::Asking(*asker).negated();
        let is_askers_own = |form: usize| {
            all[form]
                .header
                .iter()
                .any(|it| matches!(it, Header::When(it) if it.condition.conjuncts().contains(&is_awake)))
        };
        let (mut unconditional, mut conditions, mut reached) = (0, Vec::new(), Vec::new());
        for (form, condition) in forms.iter().filter(|(form, _)| !is_askers_own(*form)) {
            let bit = Some(form_bit(*form)).filter(|bit| searched & bit != 0)?;
            reached.push(*form);
            if *condition == Expr::TRUE {
                unconditional |= bit;
                continue;
            }
            let slot = sole_concern(&all[*form], condition)?;
            conditions.resize_with(*form, || Wanted::Nothing);
            conditions.push(match self.quick(condition, true) {
                Quick::Slot(read, band) if read == slot => Wanted::Within(band),
                other => Wanted::Meeting(slot, other.into_test()),
            });
        }
        if self.asker_could_matter(asked, reached) {
            None
        } else if conditions.is_empty() {
            Some(Quick::Fruitful(unconditional, wanted))
        } else {
            Some(Quick::other(move |core| {
                (core.fruitful & unconditional != 0 || any_move_fits(core, &conditions)) == wanted
            }))
        }
    }

    /// Whether setting the asking clause aside could change the moves of these forms.
    fn asker_could_matter(&self, question: &Question, mut reached: Vec<usize>) -> bool {
        let (mut index, mut matters) = (0, false);
        while let Some(&form) = reached.get(index) {
            index += 1;
            self.game.sides[question.player].forms[form].visit(&mut |node| match node {
                Node::Expr(Expr::Asking(bit)) => matters |= *bit == question.asker,
                Node::Expr(Expr::Can(inner)) => {
                    let inner = &self.game.questions[*inner];
                    for (form, wanted) in &inner.forms {
                        matters |= inner.player != question.player || wanted.mentions(asks);
                        if !reached.contains(form) {
                            reached.push(*form);
                        }
                    }
                }
                _ => matters |= asks(node),
            });
        }
        matters
    }
}
