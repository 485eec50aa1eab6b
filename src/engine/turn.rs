//! The order of play: steps, the passing of the turn, and endings.

use super::core::Core;
use super::event::Event;
use super::fault::{Fault, MAX_ACTS_IN_TURN, MAX_WORK, Problem};
use super::machine::{Machine, Prompt};
use super::program::{ActionCode, EndingCode, SideCode, StepCode, Watch};
use super::state::{NOT_BEGUN, Position, Status};
use crate::compile::Verdict;
use crate::diagnostic::Span;
use crate::syntax::Moment;

/// Hashes positions for the test of repetition, as a sum of products so that it is quick.
pub(super) struct Fingerprinter {
    heap_keys: Vec<u64>,
}

/// The finaliser of SplitMix64.
fn scramble(seed: u64) -> u64 {
    let z = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

impl Fingerprinter {
    pub fn new(blank: &Position, is_needed: bool) -> Self {
        let heaps = if is_needed { blank.heaps.len() } else { 0 };
        Self { heap_keys: (0..heaps as u64).map(|index| scramble(index << 32) | 1).collect() }
    }

    fn of(&self, position: &Position) -> u64 {
        let heaps = position.heaps.iter().map(|heap| heap.count as u64 | u64::from(heap.marks) << 20);
        let board = heaps
            .zip(&self.heap_keys)
            .fold(0_u64, |sum, (heap, key)| sum.wrapping_add(heap.wrapping_mul(*key)));
        let mut hash = board.wrapping_add(position.cursor.mover as u64);
        for (player, hand) in position.hands.iter().enumerate() {
            for held in hand {
                hash =
                    scramble(scramble(hash ^ held.value as u64) ^ (held.count as u64) << 8 ^ player as u64);
            }
        }
        position.variables.iter().fold(hash, |hash, value| scramble(hash) ^ *value as u64)
    }
}

impl<'p> Machine<'p> {
    #[inline(always)]
    pub(super) fn side(&self) -> &'p SideCode {
        &self.core.program.sides[self.core.state.position.cursor.mover]
    }

    /// Plays on by the rules alone, until a throw or a move is needed or the game is over.
    pub(super) fn advance(&mut self) -> Result<Prompt, Fault> {
        loop {
            if self.core.state.progress.status != Status::Playing {
                self.core.moves.clear();
                return Ok(Prompt::Over);
            }
            let (side, index) = (self.side(), self.core.state.position.cursor.step);
            let Some(step) = side.steps.get(index) else {
                if index == NOT_BEGUN || self.end_turn(side) {
                    self.begin_turn();
                }
                self.verify(self.core.program.game().title_span)?;
                continue;
            };
            let prompt = self.take_step(side, step)?;
            self.verify(step.span)?;
            if let Some(prompt) = prompt {
                return Ok(prompt);
            }
        }
    }

    #[inline(always)]
    fn take_step(&mut self, side: &'p SideCode, step: &'p StepCode) -> Result<Option<Prompt>, Fault> {
        if step.condition.as_ref().is_some_and(|condition| !condition.holds(&mut self.core)) {
            self.core.state.position.cursor.step += 1;
            return Ok(None);
        }
        match &step.action {
            ActionCode::Effects(effects) => {
                effects.run(&mut self.core);
                self.core.burn(1);
                self.go_on(1);
            }
            _ if self.ends_after_changes(side) => {}
            ActionCode::Throw(table) => return Ok(Some(Prompt::Throw(*table))),
            ActionCode::Offer { forms, repeatedly, otherwise } => {
                self.core.moves.clear();
                for form in forms.iter().map(|form| &side.forms[*form]) {
                    (form.generate)(&mut self.core);
                    self.verify(form.span)?;
                }
                if !self.core.moves.is_empty() {
                    return Ok(Some(Prompt::Move));
                }
                if side.asks_if_stuck && self.ends_on_occasion(|core| &mut core.is_stuck) {
                    self.forget_idle_turn();
                } else if *repeatedly || otherwise.is_some() {
                    self.report(Event::NoMove { step: step.clause, player: self.core.state.mover() });
                    otherwise.iter().for_each(|effects| effects.run(&mut self.core));
                    self.core.burn(1);
                    self.go_on(1);
                } else {
                    self.forget_idle_turn();
                    self.stop(Status::Stalled);
                }
            }
        }
        Ok(None)
    }

    /// A last turn in which nothing could be done is not counted.
    fn forget_idle_turn(&mut self) {
        let progress = &mut self.core.state.progress;
        progress.turn -= u32::from(progress.acts == 0 && progress.turn > 0);
    }

    /// Moves on by so many steps, unless a `go to` has said where.
    #[inline(always)]
    pub(super) fn go_on(&mut self, steps: usize) {
        let cursor = &mut self.core.state.position.cursor;
        cursor.step = self.core.jump.take().unwrap_or(cursor.step + steps);
    }

    /// Notes a throw or a move.
    #[inline(always)]
    pub(super) fn begin_act(&mut self) {
        self.core.fuel = MAX_WORK;
        self.core.changes += 1;
        self.core.state.progress.acts += 1;
        if self.core.state.progress.acts > MAX_ACTS_IN_TURN {
            self.core.fail(Problem::EndlessTurn, None);
        }
    }

    /// Returns whether the game goes on.
    #[inline(always)]
    fn end_turn(&mut self, side: &SideCode) -> bool {
        side.on_turn_end.run(&mut self.core);
        self.tally(Moment::TurnEnd);
        self.core.jump = None;
        if self.ends_after_changes(side) || self.core.fuel < 0 {
            return false;
        }
        let cursor = &mut self.core.state.position.cursor;
        (cursor.mover, cursor.thrown, cursor.again) = (cursor.next, 0, false);
        true
    }

    #[inline(always)]
    fn begin_turn(&mut self) {
        let (program, side) = (self.core.program, self.side());
        let cursor = &mut self.core.state.position.cursor;
        cursor.next = if cursor.mover + 1 == program.sides.len() { 0 } else { cursor.mover + 1 };
        cursor.step = 0;
        self.core.fuel = MAX_WORK;
        self.core.path.clear();
        // Answers may depend on whose turn it is; endings are tried again only if they count turns.
        self.core.changes += 1;
        self.tested_at += u64::from(!program.game().reads_turn);
        if program.game().tests_repetition
            && self.is_repetition()
            && self.ends_on_occasion(|core| &mut core.is_repeated)
        {
            return;
        }
        let progress = &mut self.core.state.progress;
        if progress.turn >= self.max_turns {
            return self.stop(Status::Capped);
        }
        (progress.turn, progress.acts) = (progress.turn + 1, 0);
        self.report(Event::TurnBegan { turn: self.core.state.turn(), player: self.core.state.mover() });
        side.on_turn_start.run(&mut self.core);
        self.tally(Moment::TurnStart);
        self.go_on(0);
    }

    fn is_repetition(&mut self) -> bool {
        let state = &mut self.core.state;
        let fingerprint = self.core.program.fingerprinter.of(&state.position);
        !state.seen.insert(fingerprint)
    }

    #[inline(always)]
    pub(super) fn ends_after_changes(&mut self, side: &SideCode) -> bool {
        if std::mem::replace(&mut self.tested_at, self.core.changes) == self.core.changes {
            return false;
        }
        for index in &side.usual_endings {
            if self.ends_by(side, *index) {
                return true;
            }
        }
        false
    }

    fn ends_on_occasion(&mut self, occasion: impl for<'c> Fn(&'c mut Core<'p>) -> &'c mut bool) -> bool {
        let side = self.side();
        *occasion(&mut self.core) = true;
        let ends = (0..side.endings.len()).any(|index| self.ends_by(side, index));
        *occasion(&mut self.core) = false;
        ends
    }

    #[inline(always)]
    fn ends_by(&mut self, side: &SideCode, index: usize) -> bool {
        let ending = &side.endings[index];
        let holds = (ending.condition)(&mut self.core);
        if holds {
            self.finish(ending);
        }
        holds
    }

    #[cold]
    fn finish(&mut self, ending: &EndingCode) {
        self.report(Event::Applied(ending.clause));
        (self.core.verdict, self.core.clause) = (Verdict::NoWinner, ending.clause);
        ending.effects.run(&mut self.core);
        self.stop(Status::Finished { verdict: self.core.verdict, clause: ending.clause });
    }

    fn stop(&mut self, status: Status) {
        self.core.state.progress.status = status;
        if self.core.program.watch >= Watch::Measures {
            self.core.tally(0, Moment::GameEnd);
        }
    }

    #[inline(always)]
    pub(super) fn tally(&mut self, moment: Moment) {
        if self.core.program.watch >= Watch::Measures {
            self.core.tally(self.core.state.mover(), moment);
        }
    }

    #[inline(always)]
    pub(super) fn report(&mut self, event: Event) {
        if self.core.program.watch == Watch::Everything {
            self.core.report(event);
        }
    }

    /// Gives up if anything has gone wrong, and blames `span` unless a better place is known.
    #[inline(always)]
    pub(super) fn verify(&mut self, span: Span) -> Result<(), Fault> {
        if self.core.fuel >= 0 {
            return Ok(());
        }
        let (problem, place) = self.core.fault.take().unwrap_or((Problem::EndlessLoop, None));
        Err(Fault { problem, span: place.unwrap_or(span) })
    }
}
