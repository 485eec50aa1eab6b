//! A second evaluator, for tests: it walks the compiled rules as they stand, and takes no shortcut.
//!
//! It shares no code with the engine, not even the state. Where the two differ, this one says what is right.

pub mod comparison;
mod effects;
mod invented;
mod moves;
mod turn;
mod values;

use std::collections::BTreeMap;

use crate::compile::ir::Slot;
use crate::compile::{Game, Kind, PileId, Verdict};
use crate::engine::Status;

/// Expressions worked out for one throw or move, after which a game is left unjudged.
const PATIENCE: u32 = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stop {
    /// The rules are at fault.
    Fault,
    TooSlow,
}

type Outcome<T> = Result<T, Stop>;

/// Never empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Pile {
    /// The pass of each piece, earliest first.
    pieces: Vec<i32>,
    marks: u32,
}

/// What `repeated` compares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Table {
    piles: BTreeMap<(PileId, i32), Pile>,
    /// Least first.
    hands: Vec<Vec<i32>>,
    variables: Vec<i32>,
    mover: usize,
}

/// All that looking ahead must put back.
#[derive(Clone, Debug, Default)]
struct World {
    table: Table,
    next: usize,
    thrown: i32,
    again: bool,
    record: Vec<(Kind, i32)>,
    captured: u64,
    jump: Option<usize>,
    /// Whether anything has been done since the endings were tried.
    has_changed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    square: i32,
    pass: i32,
    link: Option<u16>,
    is_skipped: bool,
}

/// The names of one clause, or of one move and the clauses that apply to it.
#[derive(Clone, Debug, Default)]
struct Frame {
    slots: BTreeMap<i32, i32>,
    lists: BTreeMap<i32, Vec<i32>>,
    path: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Choice {
    form: usize,
    values: Vec<i32>,
    path: usize,
}

struct Reference<'g> {
    game: &'g Game,
    world: World,
    frames: Vec<Frame>,
    /// None until the turn has begun.
    step: Option<usize>,
    turn: u32,
    max_turns: u32,
    has_acted: bool,
    status: Status,
    verdict: Verdict,
    earlier: Vec<Table>,
    is_stuck: bool,
    is_repeated: bool,
    asking: u64,
    patience: u32,
}

impl<'g> Reference<'g> {
    fn new(game: &'g Game, max_turns: u32) -> Self {
        let hands = vec![Vec::new(); game.players.len()];
        let table = Table { hands, variables: game.initial_values.clone(), ..Table::default() };
        Self {
            game,
            world: World { table, ..World::default() },
            frames: vec![Frame::default()],
            step: None,
            turn: 0,
            max_turns,
            has_acted: false,
            status: Status::Playing,
            verdict: Verdict::NoWinner,
            earlier: Vec::new(),
            is_stuck: false,
            is_repeated: false,
            asking: 0,
            patience: PATIENCE,
        }
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().unwrap()
    }

    fn get(&self, slot: Slot) -> i32 {
        let outward = slot.0.div_euclid(Slot::FRAME).unsigned_abs() as usize;
        let frame = &self.frames[self.frames.len() - 1 - outward];
        frame.slots.get(&slot.0.rem_euclid(Slot::FRAME)).copied().unwrap_or(0)
    }

    fn set(&mut self, slot: Slot, value: i32) {
        self.frame().slots.insert(slot.0, value);
    }

    fn in_frame<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.frames.push(Frame::default());
        let result = work(self);
        self.frames.pop();
        result
    }

    fn tire(&mut self) -> Outcome<()> {
        self.patience = self.patience.checked_sub(1).ok_or(Stop::TooSlow)?;
        Ok(())
    }
}
