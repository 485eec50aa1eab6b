//! What running code works on: the state, and scratch space that is reused from move to move.

use super::event::Event;
use super::fault::{MAX_WORK, Problem, SHOWN_DISCOUNT};
use super::machine::{Move, TallyTotal};
use super::program::{Program, SideCode};
use super::questions::Answer;
use super::state::{Position, State};
use super::walk::PathStep;
use crate::apparatus::ClauseId;
use crate::compile::Verdict;
use crate::compile::ir::Slot;
use crate::diagnostic::Span;
use crate::syntax::Moment;

/// A power of two, so that masking an index spares the bounds check.
const FRAMES: usize = 32;
const SLOTS: usize = FRAMES * Slot::FRAME as usize;

/// The slots that describe a motion.
pub(super) type MotionSlots = [i32; Slot::FIRST_FREE as usize];

pub(super) struct Core<'p> {
    pub program: &'p Program,
    /// The mover's rules.
    pub side: &'p SideCode,
    pub state: State,
    base: i32,
    /// Lists that are being gone through.
    pub stack: Vec<i32>,
    /// Lists that a `let` has fixed, until the next throw, move or step.
    pub kept: Vec<i32>,
    pub path: Vec<PathStep>,
    pub moves: Vec<Move>,
    /// The legal moves, if they were looked up instead of being put in `moves`.
    pub looked_up: Option<&'p [Move]>,
    /// Work that may still be done. Below zero every loop stops, which is how a fault unwinds.
    pub fuel: i64,
    pub fault: Option<(Problem, Option<Span>)>,
    /// Grows whenever the state changes.
    pub changes: u64,
    /// The clauses that are waiting for an answer, a bit for each.
    pub asking: u64,
    pub answers: Vec<Answer>,
    /// Whether a `most` has run out of tries, in the `shown` that is being judged.
    pub is_undecided: bool,
    /// While the legal moves are being found: the forms that have given a move, a bit for each.
    pub fruitful: u64,
    pub max_turns: u32,
    /// The count of changes when the endings were last tried.
    pub tested_at: u64,
    /// How many moves deep play is only imagined.
    pub lookahead: usize,
    spare: Vec<Position>,
    pub jump: Option<usize>,
    pub verdict: Verdict,
    pub is_stuck: bool,
    pub is_repeated: bool,
    pub clause: ClauseId,
    pub events: Vec<Event>,
    pub tallies: Vec<TallyTotal>,
    slots: [i32; SLOTS],
}

impl<'p> Core<'p> {
    pub fn new(program: &'p Program, max_turns: u32) -> Box<Self> {
        Box::new(Self {
            program,
            side: &program.sides[0],
            state: program.blank.clone(),
            base: 0,
            stack: Vec::new(),
            kept: Vec::new(),
            path: Vec::new(),
            moves: Vec::new(),
            looked_up: None,
            fuel: MAX_WORK,
            fault: None,
            changes: 1,
            asking: 0,
            answers: vec![Answer::default(); program.game().questions.len()],
            is_undecided: false,
            fruitful: 0,
            max_turns,
            tested_at: 0,
            lookahead: 0,
            spare: Vec::new(),
            jump: None,
            verdict: Verdict::NoWinner,
            is_stuck: false,
            is_repeated: false,
            clause: ClauseId::default(),
            events: Vec::new(),
            tallies: vec![TallyTotal::default(); program.game().measure_is_ratio.len()],
            slots: [0; SLOTS],
        })
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> i32 {
        self.slots[(self.base + slot.0) as usize % SLOTS]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: i32) {
        self.slots[(self.base + slot.0) as usize % SLOTS] = value;
    }

    /// The slots of the present frame that describe a motion.
    #[inline(always)]
    pub fn motion(&mut self) -> &mut MotionSlots {
        let frame = self.base as usize / Slot::FRAME as usize % FRAMES;
        &mut self.slots.as_chunks_mut::<{ Slot::FRAME as usize }>().0[frame].as_chunks_mut().0[0]
    }

    /// Fills some of them.
    #[inline(always)]
    pub fn describe<const N: usize>(&mut self, values: [(Slot, i32); N]) {
        let motion = self.motion();
        for (slot, value) in values {
            motion[slot.0 as usize] = value;
        }
    }

    /// The path of the motion in the present frame.
    #[inline]
    pub fn path_range(&self) -> std::ops::Range<usize> {
        let end = (self.get(Slot::PATH_END) as usize).min(self.path.len());
        (self.get(Slot::PATH_START) as usize).min(end)..end
    }

    #[inline(always)]
    pub fn has_taken(&self, link: u16) -> bool {
        !self.path.is_empty() && self.path[self.path_range()].iter().any(|step| step.link == Some(link))
    }

    #[inline(always)]
    pub fn legal_moves(&self) -> &[Move] {
        self.looked_up.unwrap_or(&self.moves)
    }

    /// Returns whether work must stop.
    #[inline(always)]
    pub fn burn(&mut self, work: usize) -> bool {
        self.fuel -= work as i64;
        self.fuel < 0
    }

    /// For work that the rules limit themselves. A little of it is charged all the same, so that it cannot
    /// be repeated without end.
    pub fn with_own_fuel<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.fuel < 0 {
            return work(self);
        }
        let outer = std::mem::replace(&mut self.fuel, MAX_WORK);
        let result = work(self);
        if self.fuel >= 0 {
            self.fuel = outer - (MAX_WORK - self.fuel) / SHOWN_DISCOUNT;
        }
        result
    }

    #[cold]
    pub fn fail(&mut self, problem: Problem, span: Option<Span>) {
        // What goes wrong while running out of fuel is only a consequence of that.
        if self.fault.is_none()
            && (self.fuel >= 0 || matches!(problem, Problem::EndlessLoop | Problem::SearchTooLong))
        {
            self.fault = Some((problem, span));
        }
        self.fuel = -1;
    }

    /// Runs `work` with fresh slots, and leaves no path behind.
    #[inline(always)]
    pub fn in_frame<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if (self.base + 2 * Slot::FRAME) as usize > SLOTS {
            self.fail(Problem::TooDeep, None);
            return T::default();
        }
        let path_length = self.path.len();
        self.base += Slot::FRAME;
        let result = work(self);
        self.base -= Slot::FRAME;
        self.path.truncate(path_length);
        result
    }

    /// Runs `work`, then undoes all that it did to the game.
    pub fn imagine<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut saved = self.spare.pop().unwrap_or_default();
        saved.clone_from(&self.state.position);
        self.burn(saved.heaps.len() / 8 + 1);
        let (progress, recorded) = (self.state.progress, self.state.record.len());
        let (changes, jump, kept) = (self.changes, self.jump.take(), self.kept.len());
        self.lookahead += 1;
        let result = work(self);
        self.lookahead -= 1;
        (self.changes, self.jump, self.state.progress) = (changes, jump, progress);
        self.state.record.truncate(recorded);
        self.kept.truncate(kept);
        self.spare.push(std::mem::replace(&mut self.state.position, saved));
        result
    }

    /// Whether what happens now happens in the game, rather than in answer to a question.
    pub fn is_real(&self) -> bool {
        self.lookahead == 0 && self.asking == 0
    }

    pub fn report(&mut self, event: Event) {
        if self.is_real() {
            self.events.push(event);
        }
    }

    /// Adds to the declared measures, from the view of `player`.
    pub fn tally(&mut self, player: usize, moment: Moment) {
        if !self.is_real() {
            return;
        }
        let program = self.program;
        let motion = *self.motion();
        for tally in program.sides[player].tallies.iter().filter(|tally| tally.moment == moment) {
            let amount = i64::from(self.in_frame(|core| {
                *core.motion() = motion;
                tally.amount.get(core)
            }));
            let total = &mut self.tallies[tally.measure];
            let sum = if tally.is_denominator { &mut total.per } else { &mut total.added };
            *sum = sum.saturating_add(amount);
        }
    }
}
