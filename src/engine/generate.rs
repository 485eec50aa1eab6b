//! Finding the legal moves of one form, with no more work than its conditions need.

use super::core::Core;
use super::hoist::{Check, Schedule};
use super::motion::{Detail, mentions_path};
use super::program::Lower;
use super::search::{Generator, MoveReader, Then};
use crate::compile::Inspect;
use crate::compile::ir::{Expr, Form, Header, List, Motion, Slot, Veto, Way};
use crate::syntax::Stage;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Add each legal move to the list.
    Collect,
    /// The same, reporting each veto and permission that decides a move.
    Trace,
    /// Stop at the first legal move.
    Find,
}

impl Lower<'_> {
    pub fn form(&self, index: usize) -> &Form {
        &self.game.sides[self.player].forms[index]
    }

    /// The search for those legal moves of a form that also meet `wanted`.
    pub fn generator(&self, index: usize, wanted: &Expr, goal: Goal) -> Generator {
        let form = self.form(index);
        let mut schedule = Schedule::empty(self.game, form);
        schedule.add_conditions();
        schedule.require(wanted, schedule.path_level());
        if goal == Goal::Trace {
            let (judge, reader, has_paths) =
                (self.judge(form), MoveReader::new(index, form), form.motion.is_some());
            let finish = move |core: &mut Core| {
                judge.allows(core) && reader.collect(core, if has_paths { core.get(Slot::BRANCH) } else { 0 })
            };
            return self.search(form, schedule, Some(Detail::Path), Then::Search(Box::new(finish)));
        }
        let needs_path = form.mentions(mentions_path) || wanted.mentions(mentions_path);
        let with_vetoes = |mut schedule: Schedule, vetoes: &mut dyn Iterator<Item = &Veto>| {
            vetoes.for_each(|veto| schedule.refuse(veto));
            self.plain_search(index, schedule, goal, needs_path)
        };
        // Many vetoes hold only at one stage of the game. While none of them can, a search that
        // leaves them out need not even find where a move ends.
        let stages: Vec<Expr> = form.vetoes.iter().map(|veto| schedule.stage_of(veto)).collect();
        let whole = with_vetoes(schedule.clone(), &mut form.vetoes.iter());
        if stages.iter().all(|stage| *stage == Expr::TRUE) {
            return whole;
        }
        let lasting = form.vetoes.iter().zip(&stages).filter(|(_, stage)| **stage == Expr::TRUE);
        let lean = with_vetoes(schedule, &mut lasting.map(|(veto, _)| veto));
        let any_can_hold =
            self.quick(&Expr::either(stages.into_iter().filter(|stage| *stage != Expr::TRUE)), true);
        Box::new(move |core| if any_can_hold.holds(core) { whole(core) } else { lean(core) })
    }

    fn plain_search(&self, index: usize, schedule: Schedule, goal: Goal, needs_path: bool) -> Generator {
        let form = self.form(index);
        let looks_at_steps =
            |check: &Check| matches!(check, Check::Refuse { stage, .. } if *stage != Stage::Move);
        let path_checks = &schedule.levels[schedule.path_level()];
        let detail = match &form.motion {
            Some(motion) if path_checks.is_empty() && self.always_has_one_path(form, motion) => None,
            Some(_) if needs_path || path_checks.iter().any(looks_at_steps) => Some(Detail::Path),
            Some(_) => Some(Detail::Destination),
            None => None,
        };
        let then = match goal {
            Goal::Find => Then::Found,
            _ => Then::Collect(MoveReader::new(index, form), detail.is_some()),
        };
        self.search(form, schedule, detail, then)
    }

    /// The search for everything that looks like a move of this form, legal or not.
    pub fn candidates(&self, form: &Form, finish: Generator) -> Generator {
        self.search(form, Schedule::empty(self.game, form), Some(Detail::RefusedPaths), Then::Search(finish))
    }

    /// Whether a whole pile is sown from a square chosen for holding it, round a circuit.
    fn always_has_one_path(&self, form: &Form, motion: &Motion) -> bool {
        let (Way::Sow(walk), None, 0) = (&motion.way, &motion.amount, motion.marks) else { return false };
        let holds_the_pile = |line: &Header| match line {
            Header::Choose(slot, List::With { squares, piles, wanted: true }) => {
                let is_on_route =
                    |squares: &[i32]| squares.iter().all(|it| walk.route.entry[*it as usize] != 0);
                motion.from == Expr::Slot(*slot)
                    && piles.ids == [motion.pile]
                    && squares.constant().is_some_and(is_on_route)
            }
            _ => false,
        };
        walk.route.is_circuit && form.header.iter().any(holds_the_pile)
    }
}
