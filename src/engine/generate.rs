//! Finding the legal moves of one form, with no more work than its conditions need.

use super::conditions::behind;
use super::core::Core;
use super::hoist::{Check, Schedule};
use super::planner::{Detail, mentions_path};
use super::program::Lower;
use super::quick::Quick;
use super::search::{Generator, MoveReader, Then};
use super::square_set::Order;
use crate::compile::Inspect;
use crate::compile::ir::{Comparison, Expr, Extent, Form, Header, List, Motion, Piles, Slot, Veto, Way};
use crate::syntax::Stage;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Add each legal move to the list.
    Collect,
    /// The same, judging every veto as it is written, and reporting those that decide a move.
    Judge,
    /// Stop at the first legal move.
    Find,
}

impl Lower<'_> {
    pub fn form(&self, index: usize) -> &Form {
        &self.game.sides[self.player].forms[index]
    }

    pub fn schedule<'f>(&'f self, form: &'f Form) -> Schedule<'f> {
        Schedule::empty(self.game, form, self.searched.is_none())
    }

    /// Whether a form can give no move to an empty hand: it takes a throw from it, or requires
    /// that some other form which does so be possible.
    pub fn needs_a_throw(&self, index: usize) -> bool {
        let hand = List::Hand(self.player);
        let requires = |index: usize, is_enough: &dyn Fn(&Expr) -> bool| {
            self.form(index).requirements().flat_map(|guard| guard.condition.conjuncts()).any(is_enough)
        };
        let takes_one = |index: usize| {
            self.form(index)
                .header
                .iter()
                .any(|line| matches!(line, Header::Choose(_, among) if *among == hand))
                || requires(index, &|part| matches!(part, Expr::Contains(list, _) if **list == hand))
        };
        let asks_for_one = |part: &Expr| {
            let Expr::Can(question) = part else { return false };
            let question = &self.game.questions[*question];
            let is_set_aside =
                |form: usize| requires(form, &|part| *part == Expr::Asking(question.asker).negated());
            question.player == self.player
                && question.forms.iter().all(|(form, _)| takes_one(*form) || is_set_aside(*form))
        };
        takes_one(index) || requires(index, &asks_for_one)
    }

    /// The search for those legal moves of a form that also meet `wanted`.
    pub fn generator(&self, index: usize, wanted: &Expr, goal: Goal) -> Generator {
        let form = self.form(index);
        let mut schedule = self.schedule(form);
        schedule.add_conditions();
        schedule.require(wanted, schedule.path_level());
        let tests = self.first_tests(form, &mut schedule);
        behind(tests, self.with_vetoes(index, schedule, wanted, goal), Quick::and)
    }

    /// The conditions that depend on no choice, and those that the choices imply.
    fn first_tests(&self, form: &Form, schedule: &mut Schedule) -> Vec<Quick> {
        let mut tests = Vec::new();
        for (index, line) in form.header.iter().filter(|line| !matches!(line, Header::When(_))).enumerate() {
            match line {
                // The first choice finds out for itself that the hand is empty.
                Header::Choose(_, List::Hand(_)) if index == 0 && schedule.levels[0].is_empty() => {}
                Header::Choose(_, List::Hand(player)) => tests.push(Quick::HoldsAny(*player, true)),
                // If a check wants two or more pieces on the chosen square, there must be such a square.
                Header::Choose(slot, among) => {
                    let checks = &schedule.levels[index + 1];
                    if let Some(mut set) = self.square_set(among, Order::Ignored)
                        && checks.iter().any(|check| self.keeps_crowded(check, *slot, &mut set))
                    {
                        tests.push(Quick::any_of(set, true));
                    }
                }
                _ => {}
            }
        }
        // A choice among the squares that hold the pieces finds out soon enough that there are none.
        if let (Some(motion), true) = (&form.motion, form.square_slots.0.is_empty()) {
            let total = Expr::Count(Piles { ids: vec![motion.pile], marks: 0 }, Extent::Everywhere);
            tests.push(self.quick(&Expr::compare(Comparison::Greater, total, Expr::FALSE), true));
        }
        for check in std::mem::take(&mut schedule.levels[0]) {
            match check {
                Check::Require(condition) => tests.extend(self.requirements(&condition, true)),
                other => schedule.levels[0].push(other),
            }
        }
        tests
    }

    fn with_vetoes(&self, index: usize, schedule: Schedule, wanted: &Expr, goal: Goal) -> Generator {
        let form = self.form(index);
        if goal == Goal::Judge {
            let (judge, reader, has_paths) =
                (self.judge(form), MoveReader::new(index, form), form.motion.is_some());
            let finish = move |core: &mut Core| {
                judge.allows(core) && reader.collect(core, if has_paths { core.get(Slot::BRANCH) } else { 0 })
            };
            return self.search(form, schedule, Some(Detail::Path), Then::Search(Box::new(finish)));
        }
        let needs_path = form.mentions(mentions_path) || wanted.mentions(mentions_path);
        let heeding = |mut schedule: Schedule, vetoes: &mut dyn Iterator<Item = &Veto>| {
            vetoes.for_each(|veto| schedule.refuse(veto));
            self.plain_search(index, schedule, goal, needs_path)
        };
        // Many vetoes hold only at one stage of the game. While none of them can, a search that
        // leaves them out need not even find where a move ends.
        let stages: Vec<Expr> = form.vetoes.iter().map(|veto| schedule.stage_of(veto)).collect();
        let whole = heeding(schedule.clone(), &mut form.vetoes.iter());
        if stages.iter().all(|stage| *stage == Expr::TRUE) {
            return whole;
        }
        let lasting = form.vetoes.iter().zip(&stages).filter(|(_, stage)| **stage == Expr::TRUE);
        let lean = heeding(schedule, &mut lasting.map(|(veto, _)| veto));
        let any_can_hold = Expr::either(stages.into_iter().filter(|stage| *stage != Expr::TRUE));
        self.quick(&any_can_hold, true).choosing(whole, lean)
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
        self.search(form, self.schedule(form), Some(Detail::RefusedPaths), Then::Search(finish))
    }

    /// Whether a whole pile is sown from a square chosen for holding it, round a circuit.
    pub fn always_has_one_path(&self, form: &Form, motion: &Motion) -> bool {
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
        walk.route.is_circuit && motion.start.is_none() && form.header.iter().any(holds_the_pile)
    }
}
