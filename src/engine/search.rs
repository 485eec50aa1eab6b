//! The search for moves as nested loops: one level for each choice, with the checks that can be made there.

use super::conditions::{LONGEST_CHAIN, all, behind};
use super::core::Core;
use super::fault::{MAX_MOVES_IN_POSITION, Problem};
use super::hoist::{Check, Schedule};
use super::machine::Move;
use super::planner::Detail;
use super::program::Lower;
use super::quick::Quick;
use super::values::{Code, Test};
use crate::compile::ir::{Form, Header, Motion, Slot};
use crate::syntax::Stage;

/// Returns whether the search is over.
pub(super) type Generator = Code<bool>;

/// Reads the move that the slots describe.
#[derive(Clone)]
pub(super) struct MoveReader {
    pub form: u16,
    pub choices: Box<[Slot]>,
}

impl MoveReader {
    pub fn new(index: usize, form: &Form) -> Self {
        Self { form: index as u16, choices: form.choices().collect() }
    }

    #[inline(always)]
    pub fn read(&self, core: &Core, branch: i32) -> Move {
        let choices = std::array::from_fn(|index| self.choices.get(index).map_or(0, |slot| core.get(*slot)));
        Move { form: self.form, branch, choices }
    }

    /// Returns whether the search must stop.
    pub fn collect(&self, core: &mut Core, branch: i32) -> bool {
        core.moves.push(self.read(core, branch));
        has_too_many(core)
    }

    /// With `has_paths`, the move has the number of its path.
    fn into_collector(self, has_paths: bool) -> Generator {
        fn collector(read: impl Fn(&Core) -> Move + Send + Sync + 'static) -> Generator {
            Box::new(move |core| {
                core.moves.push(read(core));
                has_too_many(core)
            })
        }
        let form = self.form;
        let branch = move |core: &Core| if has_paths { core.get(Slot::BRANCH) } else { 0 };
        match *self.choices {
            [] => collector(move |core| Move::with(form, branch(core), 0, 0)),
            [a] => collector(move |core| Move::with(form, branch(core), core.get(a), 0)),
            [a, b] => collector(move |core| Move::with(form, branch(core), core.get(a), core.get(b))),
            _ => collector(move |core| self.read(core, branch(core))),
        }
    }
}

#[inline(always)]
pub(super) fn has_too_many(core: &mut Core) -> bool {
    let is_over = core.moves.len() > MAX_MOVES_IN_POSITION;
    if is_over {
        core.fail(Problem::TooManyMoves, None);
    }
    is_over
}

/// What follows when the checks of a level are passed.
pub(super) enum Then {
    /// Add the move to the list, with the number of its path if paths were looked for.
    Collect(MoveReader, bool),
    Found,
    Search(Generator),
}

/// Checks that are not yet closures, so that the loop around them may take some over, and what follows them.
pub(super) struct Level {
    pub checks: Vec<Check>,
    pub then: Then,
}

impl Level {
    pub fn of(generator: Generator) -> Self {
        Level { checks: Vec::new(), then: Then::Search(generator) }
    }

    fn after(mut self, checks: Vec<Check>) -> Self {
        self.checks.splice(0..0, checks);
        self
    }
}

impl Lower<'_> {
    /// Builds the levels from the innermost outwards. With no `detail`, paths are not looked for.
    pub fn search(&self, form: &Form, schedule: Schedule, detail: Option<Detail>, then: Then) -> Generator {
        let mut levels = schedule.levels;
        let mut leaps = match &then {
            Then::Collect(reader, _) => self.leaps(form, reader, &levels[levels.len() - 3..]),
            _ => None,
        };
        let mut level = Level { checks: levels.pop().unwrap_or_default(), then };
        let lifted = levels.pop().unwrap_or_default();
        level = match &form.motion {
            Some(motion) => self.motion_level(motion, detail, lifted, level),
            None => level.after(lifted),
        };
        let lines = form.header.iter().filter(|line| !matches!(line, Header::When(_)));
        for line in lines.rev() {
            level = level.after(levels.pop().unwrap_or_default());
            match line {
                Header::Choose(slot, among) => {
                    level = Level::of(match leaps.take() {
                        Some(leaps) => leaps.into_choice(self.finished(level)),
                        None => self.choice(*slot, among, level),
                    });
                }
                Header::Let(slot, value) => level.checks.insert(0, Check::Let(*slot, value.clone())),
                Header::When(_) => {}
            }
        }
        self.finished(level.after(levels.concat()))
    }

    /// `lifted` are the checks that need to know what is lifted; `arrived` needs the path too.
    fn motion_level(
        &self,
        motion: &Motion,
        detail: Option<Detail>,
        lifted: Vec<Check>,
        arrived: Level,
    ) -> Level {
        let lifting = |next: Level| {
            let (planner, next) = (self.planner(motion, Detail::Destination), self.finished(next));
            Level::of(Box::new(move |core| planner.lift(core) && next(core)))
        };
        let Some(detail) = detail else {
            return if lifted.is_empty() { arrived } else { lifting(arrived.after(lifted)) };
        };
        let (planner, arrived) = (self.planner(motion, detail), self.finished(arrived));
        let search: Generator = match (lifted.is_empty(), planner.may_carry_at_once()) {
            (true, true) => Box::new(move |core| planner.search_carry(core, &arrived)),
            (true, false) => Box::new(move |core| planner.search(core, &arrived)),
            (false, _) => {
                return lifting(Level::of(Box::new(move |core| planner.paths(core, &arrived))).after(lifted));
            }
        };
        Level::of(search)
    }

    pub fn finished(&self, Level { checks, then }: Level) -> Generator {
        let last = match then {
            Then::Collect(reader, has_paths) => reader.into_collector(has_paths),
            Then::Found => Box::new(|_: &mut Core| true),
            Then::Search(generator) => generator,
        };
        if checks.len() <= LONGEST_CHAIN {
            return checks.iter().rfold(last, |next, check| self.check(check, next));
        }
        let checks = checks.iter().map(|check| Quick::Other(self.check(check, Box::new(|_| true))));
        all(checks.collect()).and(last)
    }

    fn check(&self, check: &Check, next: Generator) -> Generator {
        match check {
            Check::Require(condition) => behind(self.requirements(condition, true), next, Quick::and),
            Check::Refuse { stage: Stage::Move, condition } => {
                behind(self.requirements(condition, false), next, Quick::and)
            }
            Check::Refuse { stage, condition } => {
                let refuses = self.at_stage(*stage, self.test(condition));
                Box::new(move |core| !refuses(core) && next(core))
            }
            Check::Remember(slot, condition) => self.quick(condition, true).remembered(*slot, next),
            Check::Let(slot, value) => self.binding(*slot, value, next),
        }
    }

    /// Tests whether `test` holds on any square of the path that `stage` looks at. Unless the
    /// pieces are sown, a landing is the destination, and so is judged as part of the move.
    pub fn at_stage(&self, stage: Stage, test: Test) -> Test {
        if stage == Stage::Move {
            return test;
        }
        Box::new(move |core| {
            let mut steps = core.path_range();
            if stage == Stage::Passing {
                steps.next_back();
            }
            let holds = steps.any(|index| {
                let step = core.path[index];
                core.set(Slot::HERE, step.square);
                (stage != Stage::Landing || step.skip.is_none()) && test(core)
            });
            core.set(Slot::HERE, core.get(Slot::DESTINATION));
            holds
        })
    }
}
