//! The value of a small game under best play.
//!
//! The rules give no result to a game that stalls or goes on for ever. So every value is worked out
//! with such games counted against the first player and again with them counted for him, and is
//! exact only if the two agree.

mod graph;
mod key;
mod perfect;
mod search;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use perfect::perfect;

use super::runner::{Runner, Stopped};
use crate::agents::verdict;
use crate::compile::Verdict;
use crate::engine::{Fault, Machine, Program};
use graph::Graph;
use key::KeyWriter;
use search::{Halt, Search};

pub const DEFAULT_MAX_POSITIONS: usize = 1_000_000;

/// How near the two bounds on a probability must come.
pub const TOLERANCE: f64 = 1e-9;

#[derive(Debug)]
pub enum Refusal {
    TooManyPositions,
    TooManyPlayers,
    /// The rules ask whether a position is `repeated`, and every line of play cannot be followed.
    Repetition,
    Fault(Fault),
    Stopped,
}

impl From<Stopped> for Refusal {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Alpha-beta search that remembers positions.
    Search,
    /// The same without memory, since what went before a position matters.
    TreeSearch,
    /// Every position is listed, and values are passed back until they settle.
    ValueIteration,
}

/// What the first player can make sure of. An infinite end stands for a game without a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub least: f64,
    pub most: f64,
    /// False if the iteration was given up while the bounds were still closing in.
    pub is_settled: bool,
}

impl Bounds {
    pub fn exact(self) -> Option<f64> {
        (self.most - self.least <= TOLERANCE).then_some(self.least.midpoint(self.most))
    }
}

/// What the players play for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stake {
    /// The first player's score less the second's.
    Margin,
    /// 1 for a win, -1 for a loss, 0 for neither.
    Outcome,
    /// 1 for a win, 0 for anything else.
    Win,
}

impl Stake {
    /// What a game without a result is counted as, at worst and at best.
    fn extremes(self) -> [f64; 2] {
        match self {
            Stake::Margin => [f64::NEG_INFINITY, f64::INFINITY],
            Stake::Outcome => [-1.0, 1.0],
            Stake::Win => [0.0, 1.0],
        }
    }
}

/// How a game stopped, as far as its value goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ending {
    Finished { outcome: i8, margin: i64 },
    Unresolved,
}

impl Ending {
    fn of(machine: &mut Machine) -> Result<Self, Fault> {
        let Some(verdict) = verdict(machine.state()) else { return Ok(Self::Unresolved) };
        let outcome = match verdict {
            Verdict::Winner(0) => 1,
            Verdict::Winner(_) => -1,
            Verdict::Draw | Verdict::NoWinner => 0,
        };
        Ok(Self::Finished { outcome, margin: margin(machine)? })
    }

    fn value(self, stake: Stake) -> Option<f64> {
        let Self::Finished { outcome, margin } = self else { return None };
        Some(match stake {
            Stake::Margin => margin as f64,
            Stake::Outcome => f64::from(outcome),
            Stake::Win => f64::from(outcome.max(0)),
        })
    }
}

fn margin(machine: &mut Machine) -> Result<i64, Fault> {
    let against = if machine.game().players.len() > 1 { machine.score(1)? } else { 0 };
    Ok(i64::from(machine.score(0)?) - i64::from(against))
}

/// The positions that have been looked at, up to a limit.
struct Positions<'a> {
    numbers: FxHashMap<Box<[u8]>, u32>,
    /// It holds the last that was asked for.
    writer: KeyWriter,
    count: usize,
    /// What is left of the limit on the sum of their weights.
    room: usize,
    runner: Runner<'a>,
}

impl<'a> Positions<'a> {
    fn up_to(limit: usize, runner: Runner<'a>) -> Self {
        Self { numbers: FxHashMap::default(), writer: KeyWriter::default(), count: 0, room: limit, runner }
    }

    /// Counts one more.
    fn take(&mut self, weight: usize) -> Result<(), Refusal> {
        self.runner.go_on()?;
        self.count += 1;
        self.room = self.room.checked_sub(weight).ok_or(Refusal::TooManyPositions)?;
        Ok(())
    }

    /// The number of the machine's position. One that has not been met before is given the number `new`.
    fn number(&mut self, machine: &Machine, new: u32) -> Result<u32, Refusal> {
        self.writer.write_position(machine);
        if let Some(number) = self.numbers.get(self.writer.key()) {
            return Ok(*number);
        }
        self.take(self.writer.weight())?;
        self.numbers.insert(self.writer.key().into(), new);
        Ok(new)
    }
}

/// Every figure is the first player's.
#[derive(Clone, Copy, Debug)]
pub struct Solution {
    pub method: Method,
    pub positions: usize,
    pub value: Value,
}

#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// `outcome` is 1 for a win, -1 for a loss and 0 for neither. A game with no score has no margin.
    WithoutChance {
        outcome: Bounds,
        margin: Option<Bounds>,
    },
    WithChance {
        win_probability: Bounds,
        has_draws: bool,
    },
}

pub fn solve(
    program: &Program,
    max_positions: usize,
    max_turns: u32,
    runner: Runner,
) -> Result<Solution, Refusal> {
    let game = program.game();
    if game.players.len() > 2 {
        return Err(Refusal::TooManyPlayers);
    }
    let machine = || Machine::new(program, max_turns);
    let positions = || Positions::up_to(max_positions, runner);
    if !game.has_chance() {
        match by_search(Search::new(machine(), positions()), game.has_score()) {
            Ok(solution) => return Ok(solution),
            Err(Halt::Refused(refusal)) => return Err(refusal),
            Err(Halt::NoEndInSight) => {}
        }
    }
    if game.tests_repetition {
        return Err(Refusal::Repetition);
    }
    let graph = Graph::explore(machine(), positions())?;
    let value = if game.has_chance() {
        Value::WithChance { win_probability: graph.bounds(Stake::Win, runner)?, has_draws: graph.has_draws() }
    } else {
        let margin = game.has_score().then(|| graph.bounds(Stake::Margin, runner)).transpose()?;
        Value::WithoutChance { outcome: graph.bounds(Stake::Outcome, runner)?, margin }
    };
    Ok(Solution { method: Method::ValueIteration, positions: graph.positions(), value })
}

fn by_search(mut search: Search, has_score: bool) -> Result<Solution, Halt> {
    // Who wins is a question of its own: the winner need not be he who has the higher score.
    let margin = has_score.then(|| search.bounds(Stake::Margin)).transpose()?;
    let outcome = search.bounds(Stake::Outcome)?;
    let value = Value::WithoutChance { outcome, margin };
    Ok(Solution { method: search.method(), positions: search.positions.count, value })
}
