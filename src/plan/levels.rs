//! How far a search must have gone before a condition can be judged.
//!
//! Level 0 is before any choice, and each `for` or `let` adds one. Three more follow: what is lifted is
//! known, the path is known, and one square of the path is being looked at.

use super::questions::question_of;
use super::shape::{Op, Setting, mentions_path};
use crate::compile::ir::{Expr, Slot};
use crate::compile::{Inspect, Node};

pub(super) struct Levels<'p> {
    setting: Setting<'p>,
    /// The slots that are filled, in order.
    bound: Vec<Slot>,
}

impl<'p> Levels<'p> {
    pub fn new(bound: impl Iterator<Item = Slot>, setting: Setting<'p>) -> Self {
        Self { setting, bound: bound.collect() }
    }

    pub fn of_ops(ops: &[Op], setting: Setting<'p>) -> Self {
        let bound =
            |op: &Op| if let Op::Choose(slot, _) | Op::Let(slot, _) = op { Some(*slot) } else { None };
        Self::new(ops.iter().filter_map(bound), setting)
    }

    pub fn walked(&self) -> usize {
        self.bound.len() + 2
    }

    pub fn of_slot(&self, slot: Slot) -> usize {
        match slot {
            Slot::ORIGIN | Slot::MOVING | Slot::ARRIVING | Slot::DISTANCE | Slot::MARKS => self.walked() - 1,
            Slot::DESTINATION | Slot::PASS => self.walked(),
            Slot::HERE => self.walked() + 1,
            _ => self.bound.iter().position(|bound| *bound == slot).map_or(0, |index| index + 1),
        }
    }

    pub fn of(&self, expr: &Expr) -> usize {
        let mut level = 0;
        expr.visit(&mut |node| {
            level = level.max(match node {
                Node::Expr(Expr::Slot(slot)) => self.of_slot(*slot),
                Node::Expr(Expr::Marked(_)) => self.of_slot(Slot::MARKS),
                Node::Expr(Expr::Via(_) | Expr::Afterwards { .. }) => self.walked(),
                _ if mentions_path(node) => self.walked(),
                _ => (question_of(node).iter())
                    .flat_map(|question| &self.setting.questions[*question].borrowed)
                    .fold(0, |level, slot| level.max(self.of_slot(*slot))),
            });
        });
        level
    }
}
