//! The search for moves as nested loops: one level for each choice, with the checks that can be made there.

use std::sync::Arc;

use super::core::Core;
use super::fault::{MAX_MOVES_IN_POSITION, Problem};
use super::hoist::{Check, Schedule};
use super::lists::{draw_up, keep_distinct};
use super::machine::Move;
use super::motion::Detail;
use super::program::Lower;
use super::quick::{Condition, Quick};
use super::square_set::{Order, SquareSet, Word};
use super::state::{Heap, Layer};
use super::values::{Code, Number, Test};
use crate::compile::Route;
use crate::compile::ir::{Expr, Form, Header, List, Motion, Slot, Way};
use crate::syntax::Stage;

/// Returns whether the search is over.
pub(super) type Generator = Code<bool>;

/// Reads the move that the slots describe.
#[derive(Clone)]
pub(super) struct MoveReader {
    form: u16,
    choices: Box<[Slot]>,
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
    #[inline(always)]
    pub fn collect(&self, core: &mut Core, branch: i32) -> bool {
        let form = self.form;
        match *self.choices {
            [a] => core.moves.push(Move::with(form, branch, core.get(a), 0)),
            [a, b] => core.moves.push(Move::with(form, branch, core.get(a), core.get(b))),
            _ => core.moves.push(self.read(core, branch)),
        }
        has_too_many(core)
    }
}

#[inline(always)]
fn has_too_many(core: &mut Core) -> bool {
    let is_over = core.moves.len() > MAX_MOVES_IN_POSITION;
    if is_over {
        core.fail(Problem::TooManyMoves, None);
    }
    is_over
}

enum CheckCode {
    Require(Condition),
    Let(Slot, Number),
    Remember(Slot, Test),
}

/// What follows when the checks of a level are passed.
pub(super) enum Then {
    /// Add the move to the list, with the number of its path if paths were looked for.
    Collect(MoveReader, bool),
    Found,
    Search(Generator),
}

/// A whole pile that is carried along a plain stretch of track has one path, which need not be walked.
pub(super) struct Leap {
    layer: Layer,
    origin: Slot,
    distance: Number,
    route: Arc<Route>,
    /// What follows once the destination is known.
    arrived: Arc<Level>,
    otherwise: Generator,
}

impl Leap {
    /// None if the way is not plain.
    #[inline(always)]
    fn destination(&self, origin: i32, distance: i32) -> Option<i32> {
        let node = self.route.entry[origin as usize] as usize;
        let is_plain = (distance as u32).wrapping_sub(1) < self.route.nodes[node].run;
        if is_plain { Some(self.route.nodes[node + distance as usize].square) } else { None }
    }

    #[inline(always)]
    fn run(&self, core: &mut Core, origin: i32, distance: i32) -> bool {
        let Heap { count, marks } = core.state.position.heap(self.layer, origin);
        if count == 0 {
            return false;
        }
        let Some(square) = self.destination(origin, distance) else { return (self.otherwise)(core) };
        core.describe([
            (Slot::ORIGIN, origin),
            (Slot::MOVING, count),
            (Slot::ARRIVING, count),
            (Slot::DISTANCE, distance),
            (Slot::MARKS, marks as i32),
            (Slot::DESTINATION, square),
            (Slot::PATH_END, 0),
            (Slot::BRANCH, 0),
            (Slot::HERE, square),
        ]);
        self.arrived.run(core)
    }
}

struct Level {
    checks: Vec<CheckCode>,
    then: Then,
}

impl Level {
    #[inline(always)]
    fn run(&self, core: &mut Core) -> bool {
        for check in &self.checks {
            match check {
                CheckCode::Require(test) if !test.holds(core) => return false,
                CheckCode::Require(_) => {}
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
            Then::Collect(reader, has_paths) => {
                reader.collect(core, if *has_paths { core.get(Slot::BRANCH) } else { 0 })
            }
            Then::Found => true,
            Then::Search(generator) => generator(core),
        }
    }

    fn of(generator: impl Fn(&mut Core) -> bool + Send + Sync + 'static) -> Self {
        Level { checks: Vec::new(), then: Then::Search(Box::new(generator)) }
    }

    fn into_generator(self) -> Generator {
        match self {
            Level { checks, then: Then::Search(generator) } if checks.is_empty() => generator,
            level => Box::new(move |core| level.run(core)),
        }
    }
}

impl Lower<'_> {
    /// Builds the levels from the innermost outwards. With no `detail`, paths are not looked for.
    pub fn search(&self, form: &Form, schedule: Schedule, detail: Option<Detail>, then: Then) -> Generator {
        let mut levels = schedule.levels;
        let mut checks =
            || -> Vec<CheckCode> { levels.pop().into_iter().flatten().map(|it| self.check(it)).collect() };
        let mut level = Level { checks: checks(), then };
        let mut lines: Vec<_> = form.header.iter().filter(|line| !matches!(line, Header::When(_))).collect();
        let lifted = checks();
        let mut chosen = checks();
        match &form.motion {
            Some(
                motion @ Motion {
                    marks: 0,
                    amount: None,
                    from: Expr::Slot(origin),
                    way: Way::Carry(distance, walk),
                    ..
                },
            ) if lifted.is_empty()
                && detail == Some(Detail::Destination)
                && walk.skips.is_empty()
                && distance.is_trivial() =>
            {
                let (planner, arrived) = (self.planner(motion, Detail::Destination), Arc::new(level));
                let leap = Leap {
                    layer: self.layer(motion.pile),
                    origin: *origin,
                    distance: self.number(distance),
                    route: walk.route.clone(),
                    arrived: arrived.clone(),
                    otherwise: Box::new(move |core| {
                        planner.lift(core) && planner.paths(core, |core| arrived.run(core))
                    }),
                };
                let squares = match lines.last() {
                    Some(Header::Choose(slot, among)) if *slot == leap.origin && chosen.is_empty() => {
                        self.square_set(among, Order::Matters)
                    }
                    _ => None,
                };
                level = match squares {
                    Some(squares) => {
                        lines.pop();
                        chosen = checks();
                        leap_from_each(squares, leap)
                    }
                    None => Level::of(move |core| {
                        let distance = leap.distance.get(core);
                        leap.run(core, core.get(leap.origin), distance)
                    }),
                };
            }
            Some(motion) => level = self.motion_level(motion, detail, lifted, level),
            None => drop(level.checks.splice(0..0, lifted)),
        }
        level.checks.splice(0..0, chosen);
        for line in lines.into_iter().rev() {
            match line {
                Header::Choose(slot, among) => level = self.choice(*slot, among, level),
                Header::Let(slot, value) => level.checks.insert(0, CheckCode::Let(*slot, self.number(value))),
                Header::When(_) => {}
            }
            level.checks.splice(0..0, checks());
        }
        level.into_generator()
    }

    /// `lifted` are the checks that need to know what is lifted; `arrived` needs the path too.
    fn motion_level(
        &self,
        motion: &Motion,
        detail: Option<Detail>,
        lifted: Vec<CheckCode>,
        arrived: Level,
    ) -> Level {
        let planner = |detail| self.planner(motion, detail);
        let then = match detail {
            None if lifted.is_empty() => return arrived,
            None => arrived.then,
            Some(detail) if lifted.is_empty() => {
                let planner = planner(detail);
                return Level::of(move |core| {
                    planner.lift(core) && planner.paths(core, |core| arrived.run(core))
                });
            }
            Some(detail) => {
                let planner = planner(detail);
                Then::Search(Box::new(move |core| planner.paths(core, |core| arrived.run(core))))
            }
        };
        let (lifter, lifted) = (planner(Detail::Destination), Level { checks: lifted, then });
        Level::of(move |core| lifter.lift(core) && lifted.run(core))
    }

    fn check(&self, check: Check) -> CheckCode {
        match check {
            Check::Require(condition) => CheckCode::Require(self.condition(&condition, true)),
            Check::Remember(slot, condition) => CheckCode::Remember(slot, self.test(&condition)),
            Check::Refuse { stage: Stage::Move, condition } => {
                CheckCode::Require(self.condition(&condition, false))
            }
            Check::Refuse { stage, condition } => {
                let refuses = self.at_stage(stage, self.test(&condition));
                CheckCode::Require(Condition::unless(refuses))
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
    fn choice(&self, slot: Slot, among: &List, next: Level) -> Level {
        if let Some(set) = self.square_set(among, Order::Matters) {
            return choice_of_square(slot, set, next);
        }
        if let Some(throws) = self.throws(among) {
            return Level::of(move |core| {
                throws.any(
                    core,
                    #[inline(always)]
                    |core, held| {
                        core.set(slot, held.value);
                        next.run(core)
                    },
                )
            });
        }
        let each = self.each(among);
        Level::of(move |core| {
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
}

fn leap_from_each(squares: SquareSet, leap: Leap) -> Level {
    // With nothing to ask of the destination, it is enough that there is one.
    if let ([], Then::Collect(reader, _)) = (leap.arrived.checks.as_slice(), &leap.arrived.then)
        && let [first, _] = *reader.choices
        && squares.all_hold(leap.layer)
    {
        let form = reader.form;
        let run_from = |node: &u32| leap.route.nodes[*node as usize].run;
        let runs: Box<[u32]> = leap.route.entry.iter().map(run_from).collect();
        return Level::of(move |core| {
            let (first, distance) = (core.get(first), leap.distance.get(core));
            squares.any(
                core,
                #[inline(always)]
                |core, square| {
                    if (distance as u32).wrapping_sub(1) >= runs[square as usize] {
                        core.set(leap.origin, square);
                        return (leap.otherwise)(core);
                    }
                    core.moves.push(Move::with(form, 0, first, square));
                    false
                },
            ) || has_too_many(core)
        });
    }
    Level::of(move |core| {
        let distance = leap.distance.get(core);
        squares.any(
            core,
            #[inline(always)]
            |core, square| {
                core.set(leap.origin, square);
                leap.run(core, square, distance)
            },
        )
    })
}

fn choice_of_square(slot: Slot, set: SquareSet, next: Level) -> Level {
    let first_check = match next.checks.first() {
        Some(CheckCode::Require(condition)) => condition.as_quick(),
        _ => None,
    };
    match (first_check, &next.then) {
        // Every square is a move.
        (_, Then::Collect(reader, false)) if next.checks.is_empty() && *reader.choices == [slot] => {
            let form = reader.form;
            let collect = move |core: &mut Core, word: &Word, descending| {
                let mut bits = word.bits(&core.state.position);
                while bits != 0 {
                    core.moves.push(Move::with(form, 0, word.take(&mut bits, descending), 0));
                }
                false
            };
            match (&*set.words, set.descending) {
                (&[word], true) => Level::of(move |core| collect(core, &word, true)),
                (&[word], false) => Level::of(move |core| collect(core, &word, false)),
                _ => Level::of(move |core| set.words.iter().any(|word| collect(core, word, set.descending))),
            }
        }
        // Most squares fail for the size of their pile.
        (Some(&Quick::Count(layer, counted, band)), _) if counted == slot => {
            let mut next = next;
            next.checks.remove(0);
            let next = next.into_generator();
            Level::of(move |core| {
                set.any(
                    core,
                    #[inline(always)]
                    |core, square| {
                        band.holds(core.state.position.heap(layer, square).count) && {
                            core.set(slot, square);
                            next(core)
                        }
                    },
                )
            })
        }
        _ => Level::of(move |core| {
            set.any(
                core,
                #[inline(always)]
                |core, square| {
                    core.set(slot, square);
                    next.run(core)
                },
            )
        }),
    }
}
