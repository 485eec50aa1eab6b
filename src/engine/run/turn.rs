//! The order of play: steps, the passing of the turn, and endings.

use super::core::{ActionCode, Block, Core, EndingCode, Generator, StepCode};
use super::moves::Prompt;
use crate::compile::Verdict;
use crate::diagnostic::Span;
use crate::engine::event::Event;
use crate::engine::fault::{Fault, MAX_ACTS_IN_TURN, MAX_WORK, Problem};
use crate::engine::state::{Hand, NOT_BEGUN, Status};
use crate::plan::Watch;
use crate::syntax::Moment;

impl<'p> Core<'p> {
    /// Plays on by the rules alone, until a throw or a move is needed or the game is over.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<Prompt, Fault> {
        while self.state.progress.status == Status::Playing {
            let index = self.state.position.cursor.step;
            let Some(step) = self.side.steps.get(index) else {
                if index == NOT_BEGUN || self.end_turn() {
                    self.begin_turn();
                }
                if self.fuel < 0 {
                    return Err(self.failure(&self.code.game.title_span));
                }
                continue;
            };
            match &step.action {
                _ if step.condition.as_ref().is_some_and(|holds| !holds(self)) => {
                    self.state.position.cursor.step = index + 1;
                }
                ActionCode::Jump(target) => {
                    self.changes += 1;
                    self.burn(1);
                    self.state.position.cursor.step = *target;
                }
                ActionCode::Effects(effects) => {
                    self.kept.clear();
                    effects.run(self);
                    self.burn(1);
                    self.go_on(1);
                }
                _ if self.ends_after_changes() || self.fuel < 0 => {}
                ActionCode::Throw(table) => return Ok(Prompt::Throw(*table)),
                ActionCode::Offer { chooser: Some(chooser), .. } if self.invites(chooser) => {}
                ActionCode::Offer { forms, searched, chooser, needs_a_throw, repeatedly, otherwise } => {
                    if !*needs_a_throw || self.state.position.bits(Hand::of(self.state.mover()).values()) != 0
                    {
                        self.find_moves(forms, searched)?;
                        if !self.moves.is_empty() {
                            return Ok(Prompt::Move);
                        }
                    }
                    self.go_without_a_move(step, *repeatedly, otherwise.as_ref());
                    if chooser.is_some() {
                        self.hand_back();
                    }
                }
            }
            self.verify(&step.span)?;
        }
        self.moves.clear();
        self.looked_up = None;
        Ok(Prompt::Over)
    }

    #[inline(always)]
    pub fn hand_over(&mut self, mover: usize) {
        self.state.position.cursor.mover = mover;
        self.side = &self.code.sides[mover];
    }

    /// What [`Core::advance`] comes to after a move, in a game whose turn is one move and nothing else.
    #[inline(always)]
    pub fn advance_simply(&mut self) -> Result<Prompt, Fault> {
        self.hand_over(self.state.position.cursor.next);
        let side = self.side;
        self.begin_turn();
        if let (Some(form), Status::Playing, true) =
            (side.only_form, self.state.progress.status, self.fuel >= 0)
        {
            let menu =
                side.menu.as_ref().filter(|(_, doubt)| doubt.as_ref().is_none_or(|holds| !holds(self)));
            self.looked_up = menu.map(|(menu, _)| menu.moves(&self.state.position));
            if self.looked_up.is_none() {
                self.find_moves_of(form)?;
            }
            if !self.legal_moves().is_empty() && self.fuel >= 0 {
                return Ok(Prompt::Move);
            }
        }
        self.resume()
    }

    #[inline(never)]
    fn find_moves_of(&mut self, form: usize) -> Result<(), Fault> {
        self.find_moves(&[form], &[form])
    }

    #[inline(never)]
    pub fn resume(&mut self) -> Result<Prompt, Fault> {
        self.advance()
    }

    #[inline(always)]
    pub(super) fn find_moves(&mut self, forms: &[usize], searched: &[usize]) -> Result<(), Fault> {
        let (all, fuel) = (self.side.forms.as_slice(), self.fuel);
        self.search(searched, |form| &all[form].search)
            .or_else(|fault| self.search_otherwise(forms, fuel, fault))
    }

    /// Watched and unwatched play work out different things on their way to the same moves. So that a game
    /// breaks down in both or in neither, it does so only if both searches do, and with the watched one's fault.
    #[cold]
    fn search_otherwise(&mut self, forms: &[usize], fuel: i64, fault: Fault) -> Result<(), Fault> {
        let (is_watched, others) = (self.code.watch == Watch::Everything, &*self.side.other_searches);
        self.fuel = fuel;
        self.memory.era += 1;
        self.stack.clear();
        self.path.clear();
        self.search(forms, |form| &others[form]).map_err(|other| if is_watched { fault } else { other })
    }

    #[inline(always)]
    fn search(&mut self, forms: &[usize], search_of: impl Fn(usize) -> &'p Generator) -> Result<(), Fault> {
        self.moves.clear();
        (self.looked_up, self.fruitful) = (None, 0);
        let (all, mut found) = (self.side.forms.as_slice(), 0);
        for index in forms {
            let form = &all[*index];
            if search_of(*index)(self) {
                self.mind_the_number_of_moves();
            }
            self.verify(&form.span)?;
            self.fruitful |= if self.moves.len() > found { form.bit } else { 0 };
            found = self.moves.len();
        }
        Ok(())
    }

    #[inline(always)]
    fn go_without_a_move(&mut self, step: &StepCode, repeatedly: bool, otherwise: Option<&Block>) {
        if self.side.asks_if_stuck && self.ends_on_occasion(|core| &mut core.is_stuck) {
            self.forget_idle_turn();
        } else if repeatedly || otherwise.is_some() {
            self.trace(Event::NoMove { step: step.clause, player: self.state.mover() });
            otherwise.inspect(|effects| effects.run(self));
            self.burn(1);
            self.go_on(1);
        } else {
            self.forget_idle_turn();
            self.stop(Status::Stalled);
        }
    }

    /// A last turn in which nothing could be done is not counted.
    fn forget_idle_turn(&mut self) {
        let progress = &mut self.state.progress;
        progress.turn -= u32::from(progress.acts == 0 && progress.turn > 0);
    }

    /// Moves on by so many steps, unless a `go to` has said where.
    #[inline(always)]
    pub fn go_on(&mut self, steps: usize) {
        let cursor = &mut self.state.position.cursor;
        cursor.step = self.jump.take().unwrap_or(cursor.step + steps);
    }

    /// Notes a throw or a move.
    #[inline(always)]
    pub fn begin_act(&mut self) {
        self.fuel = MAX_WORK;
        self.changes += 1;
        self.kept.clear();
        self.state.progress.acts += 1;
        if self.state.progress.acts > MAX_ACTS_IN_TURN {
            self.fail(Problem::EndlessTurn, None);
        }
    }

    /// Returns whether the game goes on.
    #[inline(always)]
    fn end_turn(&mut self) -> bool {
        if !self.side.turns_plainly {
            self.close_turn();
        }
        if self.ends_after_changes() || self.fuel < 0 {
            return false;
        }
        let cursor = &mut self.state.position.cursor;
        (cursor.thrown, cursor.again) = (0, false);
        self.hand_over(self.state.position.cursor.next);
        true
    }

    #[inline(never)]
    fn close_turn(&mut self) {
        self.side.on_turn_end.run(self);
        self.note(Moment::TurnEnd);
        self.jump = None;
    }

    #[inline(always)]
    fn begin_turn(&mut self) {
        let cursor = &mut self.state.position.cursor;
        (cursor.next, cursor.step) = (self.side.next_player, 0);
        self.fuel = MAX_WORK;
        // Answers may depend on whose turn it is, but that alone is no reason to try the endings again.
        self.changes += 1;
        self.tested_at += 1;
        if self.side.turns_plainly {
            self.count_turn();
        } else {
            self.open_turn();
        }
    }

    /// Returns whether the turn limit allows it.
    #[inline(always)]
    fn count_turn(&mut self) -> bool {
        let progress = &mut self.state.progress;
        if progress.turn >= self.max_turns {
            self.stop(Status::Capped);
            return false;
        }
        (progress.turn, progress.acts) = (progress.turn + 1, 0);
        true
    }

    #[inline(never)]
    fn open_turn(&mut self) {
        let game = &*self.code.game;
        self.changes += u64::from(game.reads_turn);
        self.path.clear();
        self.kept.clear();
        let has_ended = game.tests_repetition
            && self.is_repetition()
            && self.ends_on_occasion(|core| &mut core.is_repeated);
        if !has_ended && self.count_turn() {
            self.trace(Event::TurnBegan { turn: self.state.turn(), player: self.state.mover() });
            self.side.on_turn_start.run(self);
            self.note(Moment::TurnStart);
            self.go_on(0);
        }
    }

    fn is_repetition(&mut self) -> bool {
        self.catch_up();
        self.memory.repeats(self.state.position.fingerprint(), &mut self.state.seen)
    }

    #[inline(always)]
    pub fn ends_after_changes(&mut self) -> bool {
        self.tested_at != self.changes && self.tries_endings()
    }

    #[inline(always)]
    pub fn tries_endings(&mut self) -> bool {
        self.tested_at = self.changes;
        let Some(name) = self.side.endings_name else {
            return (self.side.may_be_over)(self) && self.takes_first_ending();
        };
        let key = Some(self.state.position.board_hash() ^ name);
        if self.calm != key && (self.side.may_be_over)(self) {
            return self.takes_first_ending();
        }
        self.calm = key.filter(|_| self.fuel >= 0);
        false
    }

    fn ends_on_occasion(&mut self, occasion: impl for<'c> Fn(&'c mut Core<'p>) -> &'c mut bool) -> bool {
        *occasion(self) = true;
        let has_ended = self.takes_first_ending();
        *occasion(self) = false;
        has_ended
    }

    #[inline(never)]
    fn takes_first_ending(&mut self) -> bool {
        let ending = self.side.endings.iter().find(|ending| (ending.condition)(self));
        ending.inspect(|ending| self.finish(ending)).is_some()
    }

    #[cold]
    fn finish(&mut self, ending: &EndingCode) {
        self.trace(Event::Applied(ending.clause));
        (self.verdict, self.clause) = (Verdict::NoWinner, ending.clause);
        ending.effects.run(self);
        self.stop(Status::Finished { verdict: self.verdict, clause: ending.clause });
    }

    #[cold]
    fn stop(&mut self, status: Status) {
        self.state.progress.status = status;
        if self.code.watch >= Watch::Measures {
            self.tally(0, Moment::GameEnd);
        }
    }

    #[inline(always)]
    pub fn note(&mut self, moment: Moment) {
        if self.code.watch >= Watch::Measures {
            self.tally(self.state.mover(), moment);
        }
    }

    /// Gives up if anything has gone wrong, and blames `span` unless a better place is known.
    #[inline(always)]
    pub fn verify(&mut self, span: &Span) -> Result<(), Fault> {
        if self.fuel >= 0 { Ok(()) } else { Err(self.failure(span)) }
    }

    #[cold]
    fn failure(&mut self, span: &Span) -> Fault {
        let (problem, place) = self.fault.take().unwrap_or((Problem::EndlessLoop, None));
        Fault { problem, span: place.unwrap_or(*span) }
    }
}
