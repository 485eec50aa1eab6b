//! Answering a `can` from the moves that have just been found, when that gives the same answer as a search.

use super::core::Core;
use super::program::Lower;
use super::quick::Condition;
use crate::compile::ir::{Expr, Form, Header, List, Question, Slot};
use crate::compile::{Inspect, Node};

pub(super) struct Hindsight {
    player: usize,
    /// The forms asked about, a bit for each, and those of them on which there is no condition.
    forms: u64,
    unconditional: u64,
    /// For each other form, its first choice and the condition on that.
    conditions: Vec<Option<(Slot, Condition)>>,
}

impl Hindsight {
    /// None unless the moves of all the forms have been found.
    #[inline(always)]
    pub fn answer(&self, core: &mut Core) -> Option<bool> {
        if core.searched & self.forms != self.forms || !core.is_real() || core.state.mover() != self.player {
            return None;
        }
        Some(
            core.fruitful & self.unconditional != 0
                || core.fruitful & self.forms != 0 && self.any_move_fits(core),
        )
    }

    #[inline(never)]
    fn any_move_fits(&self, core: &mut Core) -> bool {
        core.in_frame(|core| {
            let mut tried = None;
            (0..core.moves.len()).rev().any(|index| {
                let (form, choice) = (core.moves[index].form(), core.moves[index].choices[0]);
                let Some(Some((slot, condition))) = self.conditions.get(form) else { return false };
                tried.replace((form, choice)) != Some((form, choice)) && {
                    core.set(*slot, choice);
                    condition.holds(core)
                }
            })
        })
    }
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
    pub fn hindsight(&self, question: usize) -> Option<Hindsight> {
        let asked @ Question { player, asker, forms, .. } = &self.game.questions[question];
        let all = &self.game.sides[*player].forms;
        let is_awake = Expr::Asking(*asker).negated();
        let is_askers_own = |form: usize| {
            all[form]
                .header
                .iter()
                .any(|it| matches!(it, Header::When(it) if it.condition.conjuncts().contains(&is_awake)))
        };
        let mut found = Hindsight { player: *player, forms: 0, unconditional: 0, conditions: Vec::new() };
        let mut reached = Vec::new();
        for (form, wanted) in forms.iter().filter(|(form, _)| !is_askers_own(*form)) {
            let bit = 1_u64.checked_shl(*form as u32)?;
            found.forms |= bit;
            reached.push(*form);
            if *wanted == Expr::TRUE {
                found.unconditional |= bit;
            } else {
                found.conditions.resize_with(*form, || None);
                found
                    .conditions
                    .push(Some((sole_concern(&all[*form], wanted)?, self.condition(wanted, true))));
            }
        }
        (found.forms != 0 && !self.asker_could_matter(asked, reached)).then_some(found)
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
