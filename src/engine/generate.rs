//! Finding the legal moves of one form, and playing one of them.

use super::core::Core;
use super::describe::Judge;
use super::event::Event;
use super::fault::{MAX_MOVES_IN_POSITION, Problem};
use super::hoist::{Check, Schedule};
use super::lists::draw_up;
use super::machine::Move;
use super::motion::{Detail, mentions_path};
use super::program::{Lower, Watch};
use super::square_set::Order;
use super::values::{Code, Number, Test};
use crate::compile::Inspect;
use crate::compile::ir::{Effect, Expr, Form, Header, List, Motion, Slot, Way};
use crate::syntax::Stage;

/// Returns whether the search is over.
pub(super) type Generator = Code<bool>;
pub(super) type Player = Box<dyn Fn(&mut Core, &Move) + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Add each legal move to the list.
    Collect,
    /// The same, reporting each veto and permission that decides a move.
    Trace,
    /// Stop at the first legal move.
    Find,
}

enum CheckCode {
    Let(Slot, Number),
    Require(Test),
    Remember(Slot, Test),
    RefuseIf(Slot, Test),
}

/// Reads the move that the slots describe.
pub(super) struct MoveReader {
    form: u16,
    choices: Box<[Slot]>,
    has_branches: bool,
}

impl MoveReader {
    pub fn new(index: usize, form: &Form, has_branches: bool) -> Self {
        let choice = |line: &Header| if let Header::Choose(slot, _) = line { Some(*slot) } else { None };
        Self { form: index as u16, choices: form.header.iter().filter_map(choice).collect(), has_branches }
    }

    #[inline(always)]
    pub fn read(&self, core: &Core) -> Move {
        let branch = if self.has_branches { core.get(Slot::BRANCH) } else { 0 };
        let choices = std::array::from_fn(|index| self.choices.get(index).map_or(0, |slot| core.get(*slot)));
        Move { form: self.form, branch, choices }
    }

    #[inline(always)]
    fn collect(&self, core: &mut Core) -> bool {
        let found = self.read(core);
        core.moves.push(found);
        if core.moves.len() > MAX_MOVES_IN_POSITION {
            core.fail(Problem::TooManyMoves, None);
            return true;
        }
        false
    }
}

enum Then {
    Collect(MoveReader),
    Found,
    Search(Generator),
}

/// What happens at one level of the search: its checks, then the next level.
struct Level {
    checks: Vec<CheckCode>,
    then: Then,
}

impl Level {
    #[inline(always)]
    fn run(&self, core: &mut Core) -> bool {
        for check in &self.checks {
            match check {
                CheckCode::Require(test) if !test(core) => return false,
                CheckCode::RefuseIf(gate, test) if core.get(*gate) != 0 && test(core) => return false,
                CheckCode::Require(_) | CheckCode::RefuseIf(..) => {}
                CheckCode::Let(slot, value) => {
                    let value = value.get(core);
                    core.set(*slot, value);
                }
                CheckCode::Remember(slot, test) => {
                    let holds = test(core);
                    core.set(*slot, holds.into());
                }
            }
        }
        match &self.then {
            Then::Collect(reader) => reader.collect(core),
            Then::Found => true,
            Then::Search(generator) => generator(core),
        }
    }

    fn of(generator: Generator) -> Self {
        Level { checks: Vec::new(), then: Then::Search(generator) }
    }

    fn into_generator(self) -> Generator {
        match self {
            Level { checks, then: Then::Search(generator) } if checks.is_empty() => generator,
            level => Box::new(move |core| level.run(core)),
        }
    }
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
            let (judge, reader) = (self.judge(form), MoveReader::new(index, form, form.motion.is_some()));
            let finish = move |core: &mut Core| Judge::allows(&judge, core) && reader.collect(core);
            return self.search(form, schedule, Some(Detail::Path), Then::Search(Box::new(finish)));
        }
        schedule.add_vetoes();
        let looks_at_steps =
            |check: &Check| matches!(check, Check::Refuse { stage, .. } if *stage != Stage::Move);
        let path_checks = &schedule.levels[schedule.path_level()];
        let detail = match &form.motion {
            Some(motion) if path_checks.is_empty() && self.always_has_one_path(form, motion) => None,
            Some(_) if path_checks.iter().any(looks_at_steps) => Some(Detail::Path),
            Some(_) if form.mentions(mentions_path) || wanted.mentions(mentions_path) => Some(Detail::Path),
            Some(_) => Some(Detail::Destination),
            None => None,
        };
        let then = match goal {
            Goal::Find => Then::Found,
            _ => Then::Collect(MoveReader::new(index, form, detail.is_some())),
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

    /// Builds the levels from the innermost outwards. With no `detail`, paths are not looked for.
    fn search(&self, form: &Form, schedule: Schedule, detail: Option<Detail>, then: Then) -> Generator {
        let mut levels = schedule.levels;
        let mut checks =
            || -> Vec<CheckCode> { levels.pop().into_iter().flatten().map(|it| self.check(it)).collect() };
        let mut level = Level { checks: checks(), then };
        let lifted = checks();
        level = match (&form.motion, detail) {
            (Some(motion), Some(detail)) if lifted.is_empty() => {
                let planner = self.planner(motion, detail);
                Level::of(Box::new(move |core| {
                    planner.lift(core) && planner.paths(core, |core| level.run(core))
                }))
            }
            (Some(motion), Some(detail)) => {
                let (lifter, planner) = (self.planner(motion, detail), self.planner(motion, detail));
                let walk = Box::new(move |core: &mut Core| planner.paths(core, |core| level.run(core)));
                let lifted = Level { checks: lifted, then: Then::Search(walk) };
                Level::of(Box::new(move |core| lifter.lift(core) && lifted.run(core)))
            }
            (Some(motion), None) if !lifted.is_empty() => {
                let (lifter, lifted) =
                    (self.planner(motion, Detail::Destination), Level { checks: lifted, ..level });
                Level::of(Box::new(move |core| lifter.lift(core) && lifted.run(core)))
            }
            _ => {
                level.checks.splice(0..0, lifted);
                level
            }
        };
        for line in form.header.iter().rev().filter(|line| !matches!(line, Header::When(_))) {
            level.checks.splice(0..0, checks());
            match line {
                Header::Choose(slot, among) => level = Level::of(self.choice(*slot, among, level)),
                Header::Let(slot, value) => level.checks.insert(0, CheckCode::Let(*slot, self.number(value))),
                Header::When(_) => {}
            }
        }
        level.checks.splice(0..0, checks());
        level.into_generator()
    }

    fn check(&self, check: Check) -> CheckCode {
        match check {
            Check::Require(condition) => CheckCode::Require(self.test(&condition)),
            Check::Remember(slot, condition) => CheckCode::Remember(slot, self.test(&condition)),
            Check::Refuse { gate: Some(gate), stage, condition } => {
                CheckCode::RefuseIf(gate, self.at_stage(stage, self.test(&condition)))
            }
            Check::Refuse { stage: Stage::Move, condition, .. } => {
                CheckCode::Require(self.test_for(&condition, false))
            }
            Check::Refuse { stage, condition, .. } => {
                let refuses = self.at_stage(stage, self.test(&condition));
                CheckCode::Require(Box::new(move |core| !refuses(core)))
            }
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

    /// Tries `next` with each different item of a list.
    fn choice(&self, slot: Slot, among: &List, next: Level) -> Generator {
        if let Some(set) = self.square_set(among, Order::Matters) {
            return Box::new(move |core| {
                for word in &set.words {
                    let mut bits = word.bits(&core.state.position);
                    while bits != 0 {
                        core.set(slot, word.next(&mut bits, set.descending));
                        if core.burn(1) || next.run(core) {
                            return true;
                        }
                    }
                }
                false
            });
        }
        if let Some(throws) = self.throws(among) {
            return Box::new(move |core| {
                throws.any(core, |core, held| {
                    core.set(slot, held.value);
                    next.run(core)
                })
            });
        }
        let each = self.each(among);
        Box::new(move |core| {
            let start = draw_up(core, &each).start;
            keep_distinct(&mut core.stack, start);
            let stopped = (start..core.stack.len()).any(|index| {
                core.set(slot, core.stack[index]);
                core.burn(1) || next.run(core)
            });
            core.stack.truncate(start);
            stopped
        })
    }

    /// Fills the slots of a form's header as they were when a move was found.
    pub fn recall(&self, form: &Form) -> impl Fn(&mut Core, &Move) + Send + Sync + use<> {
        let line = |line: &Header| match line {
            Header::Choose(slot, _) => Some((*slot, None)),
            Header::Let(slot, value) => Some((*slot, Some(self.number(value)))),
            Header::When(_) => None,
        };
        let lines: Box<[(Slot, Option<Number>)]> = form.header.iter().filter_map(line).collect();
        move |core: &mut Core, chosen: &Move| {
            let mut choices = chosen.choices.iter();
            for (slot, value) in &lines {
                let value =
                    value.as_ref().map_or_else(|| choices.next().copied().unwrap_or(0), |it| it.get(core));
                core.set(*slot, value);
            }
        }
    }

    pub fn player_of(&self, form: &Form) -> Player {
        let recall = self.recall(form);
        let needs_path = self.watch > Watch::Nothing || form.mentions(mentions_path);
        if let (Some(motion), [Effect::Planned, rest @ ..], false) =
            (&form.motion, &form.effects[..], needs_path)
            && let Some(sow) = self.sow_at_once(motion)
        {
            let rest = self.block(rest, None);
            return Box::new(move |core, chosen| {
                recall(core, chosen);
                if sow(core) {
                    rest.run(core);
                }
            });
        }
        let planner = form.motion.as_ref().map(|motion| {
            let is_sown = matches!(motion.way, Way::Sow(_));
            self.planner(motion, if needs_path || is_sown { Detail::Path } else { Detail::Destination })
        });
        let effects = self.block(&form.effects, form.motion.as_ref());
        let (reported, is_watched) =
            (if self.traces() { form.clauses.0.clone() } else { Vec::new() }, self.watch > Watch::Nothing);
        Box::new(move |core, chosen| {
            recall(core, chosen);
            if is_watched {
                core.set_motion_slots(Default::default());
                reported.iter().for_each(|clause| core.report(Event::Applied(*clause)));
                core.clause = reported.first().copied().filter(|_| core.is_real()).unwrap_or(core.clause);
            }
            if planner.as_ref().is_none_or(|planner| planner.plan(core, chosen.branch)) {
                effects.run(core);
            }
        })
    }
}

/// Removes repeats from the top of the stack, keeping the order.
fn keep_distinct(stack: &mut Vec<i32>, start: usize) {
    let items = &stack[start..];
    if items.is_sorted_by(|a, b| a < b) || items.is_sorted_by(|a, b| a > b) {
        return;
    }
    const SHORT: usize = 32;
    let mut seen = (items.len() > SHORT).then(rustc_hash::FxHashSet::default);
    let mut end = start;
    for index in start..stack.len() {
        let item = stack[index];
        if seen.as_mut().map_or_else(|| !stack[start..end].contains(&item), |seen| seen.insert(item)) {
            stack[end] = item;
            end += 1;
        }
    }
    stack.truncate(end);
}
