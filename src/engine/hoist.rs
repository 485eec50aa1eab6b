//! Deciding how early in the search for moves each condition can be judged.
//!
//! Level 0 is before any choice, and each `for` or `let` of the move adds one. Three more follow:
//! what is lifted is known, the path is known, and one square of the path is being looked at.

use crate::compile::ir::{Arithmetic, Comparison, Expr, Form, Header, List, Slot, Veto, Way};
use crate::compile::{Game, Inspect, Node};
use crate::syntax::Stage;

/// A check that is made as soon as its level is reached.
#[derive(Clone)]
pub(super) enum Check {
    Require(Expr),
    Let(Slot, Expr),
    /// Works out part of a veto ahead of the rest.
    Remember(Slot, Expr),
    Refuse {
        stage: Stage,
        condition: Expr,
    },
}

#[derive(Clone)]
pub(super) struct Schedule<'g> {
    game: &'g Game,
    form: &'g Form,
    /// The slots that the header fills, in order.
    bound: Vec<Slot>,
    /// The last level with a `when`, which may be there to protect what follows it.
    guarded: usize,
    next_gate: i32,
    /// Whether the search may be made in answer to a question.
    may_be_asked: bool,
    pub levels: Vec<Vec<Check>>,
}

impl<'g> Schedule<'g> {
    pub fn empty(game: &'g Game, form: &'g Form, may_be_asked: bool) -> Self {
        let slot = |line: &Header| match line {
            Header::Choose(slot, _) | Header::Let(slot, _) => Some(*slot),
            Header::When(_) => None,
        };
        let bound: Vec<Slot> = form.header.iter().filter_map(slot).collect();
        let levels = (0..bound.len() + 3).map(|_| Vec::new()).collect();
        Self { game, form, bound, guarded: 0, next_gate: Slot::FIRST_RESERVED, may_be_asked, levels }
    }

    pub fn lifted_level(&self) -> usize {
        self.bound.len() + 1
    }

    pub fn path_level(&self) -> usize {
        self.bound.len() + 2
    }

    pub fn add_conditions(&mut self) {
        let mut written_at = 0;
        for line in &self.form.header {
            match line {
                Header::When(guard) => self.require(&guard.condition, written_at),
                _ => written_at += 1,
            }
        }
        self.form.conditions.iter().for_each(|guard| self.require(&guard.condition, self.path_level()));
    }

    pub fn require(&mut self, condition: &Expr, written_at: usize) {
        let mut earlier = self.guarded;
        for part in self.open_parts(condition) {
            let level = self.level_after(part, earlier, written_at).min(self.path_level());
            earlier = earlier.max(level);
            self.levels[level].push(Check::Require(part.clone()));
        }
        self.guarded = earlier;
    }

    /// With no question under way, no clause is set aside.
    fn open_parts<'e>(&self, condition: &'e Expr) -> Vec<&'e Expr> {
        let is_awake = |part: &Expr| matches!(part, Expr::Not(inner) if is_about_asking(Node::Expr(inner)));
        condition.conjuncts().iter().filter(|part| self.may_be_asked || !is_awake(part)).collect()
    }

    /// The part of a veto that is cheap and depends on the position alone, if the rest looks at the path.
    pub fn stage_of(&self, veto: &Veto) -> Expr {
        let level = |part: &Expr| self.level_after(part, self.lifted_level(), self.path_level());
        let parts = veto.guard.condition.conjuncts();
        if parts.iter().all(|part| level(part) < self.path_level()) {
            return Expr::TRUE;
        }
        Expr::all(parts.iter().filter(|part| level(part) == 0 && !part.mentions(is_about_asking)).cloned())
    }

    pub fn refuse(&mut self, veto: &Veto) {
        let exceptions = veto.permits.iter().map(|permit| permit.condition.clone().negated());
        let whole = Expr::all([veto.guard.condition.clone()].into_iter().chain(exceptions));
        let innermost = self.path_level() + 1;
        let mut earlier = self.guarded;
        let mut parts = Vec::new();
        for part in self.open_parts(&whole) {
            let level = self.level_after(part, earlier, innermost);
            earlier = earlier.max(level);
            parts.push((level, part.clone()));
        }
        // A motion always has a landing and a step, but it need not pass over anything.
        let least = if veto.stage == Stage::Passing { innermost } else { 0 };
        let last = parts.iter().map(|(level, _)| *level).max().unwrap_or(0).max(least);
        let gate = self.split_off_gate(&mut parts, last);
        let lands_once = veto.stage == Stage::Landing
            && !matches!(&self.form.motion, Some(it) if matches!(it.way, Way::Sow(_)));
        let stage = if last < innermost || lands_once { Stage::Move } else { veto.stage };
        let is_set = gate.map(|gate| Expr::compare(Comparison::NotEqual, Expr::Slot(gate), Expr::FALSE));
        let condition = Expr::all(is_set.into_iter().chain(parts.into_iter().map(|(_, part)| part)));
        let level = last.min(self.path_level());
        self.levels[level].push(Check::Refuse { stage, condition });
    }

    /// Moves out of the innermost loop whatever parts of a veto do not depend on it.
    fn split_off_gate(&mut self, parts: &mut Vec<(usize, Expr)>, last: usize) -> Option<Slot> {
        let is_choice = |slot: &Slot| self.form.choices().any(|choice| choice == *slot);
        let loop_level = self.bound[..last.min(self.bound.len())].iter().rposition(is_choice)? + 1;
        let level = parts.iter().map(|(level, _)| *level).filter(|level| *level < loop_level).max()?;
        if self.next_gate >= Slot::SENT_PASS.0 {
            return None;
        }
        let gate = Slot(self.next_gate);
        self.next_gate += 1;
        let early = parts.extract_if(.., |(level, _)| *level < loop_level).map(|(_, part)| part);
        self.levels[level].push(Check::Remember(gate, Expr::all(early)));
        Some(gate)
    }

    /// Questions are dear, so they wait for the conditions before them. A division or an `of` may fail,
    /// so it stays where it was written.
    fn level_after(&self, part: &Expr, earlier: usize, written_at: usize) -> usize {
        let mut level = 0;
        part.visit(&mut |node| {
            level = level.max(match node {
                Node::Expr(Expr::Slot(slot)) => self.slot_level(*slot),
                Node::Expr(Expr::Marked(_)) => self.lifted_level(),
                Node::Expr(Expr::Via(_) | Expr::Afterwards { .. }) | Node::List(List::Path | List::Sown) => {
                    self.path_level().max(earlier)
                }
                Node::Expr(Expr::Can(question) | Expr::Most { question, .. }) => {
                    let borrowed = borrowed_slots(self.game, *question);
                    borrowed.into_iter().map(|slot| self.slot_level(slot)).fold(earlier, usize::max)
                }
                _ if may_fail(node) => written_at,
                _ => 0,
            });
        });
        level
    }

    fn slot_level(&self, slot: Slot) -> usize {
        match slot {
            Slot::ORIGIN | Slot::MOVING | Slot::ARRIVING | Slot::DISTANCE | Slot::MARKS => {
                self.lifted_level()
            }
            Slot::DESTINATION => self.path_level(),
            Slot::HERE => self.path_level() + 1,
            _ => self.bound.iter().position(|bound| *bound == slot).map_or(0, |index| index + 1),
        }
    }
}

/// The slot in which the early part of a veto is remembered, if it was split.
pub(super) fn gate_of(condition: &Expr) -> Option<Slot> {
    let Some(Expr::Compare(_, gate, _)) = condition.conjuncts().first() else { return None };
    if let Expr::Slot(gate @ Slot(Slot::FIRST_RESERVED..)) = **gate { Some(gate) } else { None }
}

fn may_fail(node: Node) -> bool {
    match node {
        Node::Expr(Expr::Arithmetic(Arithmetic::Divide | Arithmetic::Modulo, _, divisor, _)) => {
            divisor.constant().is_none_or(|divisor| divisor == 0)
        }
        _ => matches!(node, Node::Expr(Expr::Somebody(..))),
    }
}

/// Whether judging a form's vetoes out of order, or only until one refuses, could hide a fault in them.
pub(super) fn must_be_judged_as_written(game: &Game, form: &Form) -> bool {
    fn can_fail(game: &Game, condition: &Expr) -> bool {
        condition.mentions(|node| match node {
            Node::Expr(Expr::Can(question) | Expr::Most { question, .. }) => {
                game.questions[*question].forms.iter().any(|(_, wanted)| can_fail(game, wanted))
            }
            _ => may_fail(node),
        })
    }
    let of_vetoes = form.vetoes.iter().flat_map(|veto| veto.permits.iter().chain([&veto.guard]));
    !form.vetoes.is_empty() && of_vetoes.chain(form.requirements()).any(|it| can_fail(game, &it.condition))
}

fn is_about_asking(node: Node) -> bool {
    matches!(node, Node::Expr(Expr::Asking(_)))
}

/// The slots that a question reads from the frame in which it is asked, or from those around that.
pub(super) fn borrowed_slots(game: &Game, question: usize) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (_, condition) in &game.questions[question].forms {
        condition.visit(&mut |node| match node {
            Node::Expr(Expr::Slot(slot)) => slots.push(*slot),
            Node::Expr(Expr::Can(inner) | Expr::Most { question: inner, .. }) => {
                slots.extend(borrowed_slots(game, *inner));
            }
            _ => {}
        });
    }
    slots.into_iter().filter(|slot| slot.0 < 0).map(|slot| Slot(slot.0 + Slot::FRAME)).collect()
}
