//! Playing one game at a time.

use super::build::{MoveInfo, Refusal};
use super::event::Event;
use super::fault::{Fault, MAX_WORK};
use super::program::Program;
use super::run::{ActionCode, Core, Move, Prompt, StepCode, TallyTotal};
use super::state::{Hand, State, Status};
use crate::compile::{Game, Throw};
use crate::plan::Watch;
use crate::syntax::Moment;

pub const DEFAULT_MAX_TURNS: u32 = 10_000;

/// A game in progress. Make one for each thread and reuse it: play allocates nothing.
///
/// After a [`Fault`], only [`Machine::start`] and [`Machine::restore`] make sense.
pub struct Machine<'p> {
    program: &'p Program,
    core: Box<Core<'p>>,
    /// The state after the setup, which is the same in every game, unless the setup must be watched.
    set_up: Option<State>,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, max_turns: u32) -> Self {
        Self { program, core: Core::new(&program.code, program.blank.clone(), max_turns), set_up: None }
    }

    pub fn program(&self) -> &'p Program {
        self.program
    }

    pub fn game(&self) -> &'p Game {
        self.program.game()
    }

    pub fn max_turns(&self) -> u32 {
        self.core.max_turns
    }

    pub fn state(&self) -> &State {
        &self.core.state
    }

    /// Begins a new game: from the setup, or from the `position` that the game was compiled with.
    pub fn start(&mut self) -> Result<Prompt, Fault> {
        if let Some(state) = self.set_up.take() {
            self.restore(&state);
            self.set_up = Some(state);
        } else {
            self.run_setup()?;
            self.set_up = (self.program.code.watch == Watch::Nothing).then(|| self.state().clone());
        }
        self.core.changes += 1;
        self.prompt()
    }

    fn run_setup(&mut self) -> Result<(), Fault> {
        let program = self.program;
        self.restore(&program.blank);
        self.core.events.clear();
        match &program.game().opening {
            None => program.code.sides.iter().for_each(|side| side.setup.run(&mut self.core)),
            Some(opening) => {
                program.opening.run(&mut self.core);
                self.core.hand_over(opening.mover);
                let state = &mut self.core.state;
                if let Some(step) = opening.step {
                    (state.position.cursor.step, state.progress.turn) = (step, 1);
                    state.position.cursor.next = (opening.mover + 1) % program.code.sides.len();
                    self.core.trace(Event::TurnBegan { turn: 1, player: opening.mover });
                }
            }
        }
        self.core.tallies.fill(TallyTotal::default());
        (self.core.jump, self.core.state.progress.captured) = (None, 0);
        self.core.verify(&program.game().title_span)
    }

    /// Returns to a state that this program has been in. A move found there may be played at once;
    /// [`Machine::prompt`] finds them again.
    pub fn restore(&mut self, state: &State) {
        let shared_past = self.core.state.seen.iter().zip(&state.seen).take_while(|(a, b)| a == b).count();
        self.core.state.clone_from(state);
        self.settle(shared_past);
    }

    /// Plays a legal move, looks at what comes of it, and takes back all that was played. The state is then as if
    /// it had been restored, which `look` must not do itself.
    pub fn trying<T>(&mut self, chosen: Move, look: impl FnOnce(&mut Self, Prompt) -> T) -> Result<T, Fault> {
        let checkpoint = self.core.state.checkpoint();
        let seen = self.play(chosen).map(|prompt| look(self, prompt));
        self.core.state.undo(checkpoint);
        self.settle(self.core.state.seen.len());
        seen
    }

    /// After the state has been set back, with so many of the positions gone before the same as they were.
    fn settle(&mut self, shared_past: usize) {
        let core = &mut self.core;
        core.memory.go_back_to(shared_past);
        core.hand_over(core.state.mover());
        core.changes += 1;
        (core.fuel, core.fault, core.jump) = (MAX_WORK, None, None);
        core.stack.clear();
        core.path.clear();
        core.tested_at = core.changes;
    }

    /// What a restored state is waiting for.
    pub fn prompt(&mut self) -> Result<Prompt, Fault> {
        self.core.fuel = MAX_WORK;
        match self.core.sequel() {
            Some(forms) if self.core.goes_on(forms)? => Ok(Prompt::Move),
            _ => self.core.resume(),
        }
    }

    /// Whether the moves on offer go on with one that has begun.
    #[inline]
    pub fn is_continuing(&self) -> bool {
        self.core.sequel().is_some()
    }

    /// The legal moves, when the prompt is for one.
    pub fn moves(&self) -> &[Move] {
        self.core.legal_moves()
    }

    fn step(&self) -> Option<&'p StepCode> {
        let is_playing = self.core.state.progress.status == Status::Playing;
        self.core.side.steps.get(self.core.state.position.cursor.step).filter(|_| is_playing)
    }

    /// Plays a legal move. If none is being asked for, nothing happens.
    #[inline(always)]
    pub fn play(&mut self, chosen: Move) -> Result<Prompt, Fault> {
        let core = &mut *self.core;
        let side = core.side;
        let (Some(form), Status::Playing) = (side.only_form, core.state.progress.status) else {
            return self.play_in_step(chosen);
        };
        let form = &side.forms[form];
        core.begin_act();
        core.state.progress.moves += 1;
        (form.play)(core, &chosen);
        core.path.clear();
        if !core.tries_endings() && core.jump.is_none() && core.fuel >= 0 {
            return core.advance_simply();
        }
        core.verify(&form.span)?;
        core.go_on(1);
        core.resume()
    }

    #[inline(never)]
    fn play_in_step(&mut self, chosen: Move) -> Result<Prompt, Fault> {
        let Some(StepCode { action: ActionCode::Offer { chooser, repeatedly, .. }, .. }) = self.step() else {
            return self.prompt();
        };
        let core = &mut *self.core;
        let side = core.side;
        let form = &side.forms[usize::from(chosen.form)];
        core.begin_act();
        core.last_moved = core.state.turn();
        let is_new = core.sequel().is_none();
        core.state.progress.moves += u64::from(is_new);
        (form.play)(core, &chosen);
        if is_new {
            core.note(Moment::Move);
        }
        core.path.clear();
        if let Some(forms) = core.sequel() {
            core.verify(&form.span)?;
            if core.goes_on(forms)? {
                return Ok(Prompt::Move);
            }
        }
        core.go_on(usize::from(!repeatedly));
        core.tries_endings();
        if chooser.is_some() {
            core.hand_back();
        }
        core.verify(&form.span)?;
        core.advance()
    }

    /// Takes a throw. If none is being asked for, nothing happens.
    pub fn throw(&mut self, throw: Throw) -> Result<Prompt, Fault> {
        let Some(step @ &StepCode { action: ActionCode::Throw(table), .. }) = self.step() else {
            return self.prompt();
        };
        self.core.begin_act();
        let position = &mut self.core.state.position;
        let player = position.cursor.mover;
        position.hold(Hand::of(player), throw.value, 1);
        (position.cursor.thrown, position.cursor.again) = (throw.value, throw.again);
        self.core.trace(Event::Applied(step.clause));
        self.core.trace(Event::Threw { player, table, throw });
        let side = self.core.side;
        side.on_throw.run(&mut self.core);
        self.core.note(Moment::Throw);
        self.core.verify(&step.span)?;
        self.core.go_on(1);
        self.core.advance()
    }

    /// Works something out without playing.
    fn inquire<T>(&mut self, work: impl FnOnce(&mut Core<'p>) -> T) -> Result<T, Fault> {
        self.core.fuel = MAX_WORK;
        let result = work(&mut self.core);
        self.core.verify(&self.game().title_span).map(|()| result)
    }

    /// 0 in a game that declares no score.
    pub fn score(&mut self, player: usize) -> Result<i32, Fault> {
        self.inquire(|core| (core.code.sides[player].score)(core))
    }

    /// Whether the nth condition that the game was compiled with holds, in the mover's view.
    pub fn probe(&mut self, index: usize) -> Result<bool, Fault> {
        let side = self.core.side;
        self.inquire(|core| side.probes[index](core))
    }

    /// Describes each of [`Machine::moves`], in the same order.
    pub fn describe_moves(&mut self) -> Result<Vec<MoveInfo>, Fault> {
        let mut times_written = rustc_hash::FxHashMap::<String, u32>::default();
        let (program, mover) = (self.program, self.state().mover());
        self.inquire(|core| {
            let count = core.legal_moves().len();
            let describe = |index: usize| {
                let chosen = core.legal_moves()[index];
                let mut info = program.describer(mover, chosen.form()).describe(core, &chosen);
                let times =
                    times_written.entry(info.notation.clone()).and_modify(|times| *times += 1).or_insert(1);
                if *times > 1 {
                    info.notation += &format!("/{times}");
                }
                info
            };
            (0..count).map(describe).collect()
        })
    }

    /// Adds numbers that decide how a legal move is written, which is much quicker than writing it.
    pub fn note_signature(&mut self, chosen: Move, signature: &mut Vec<i32>) -> Result<(), Fault> {
        signature.extend([self.state().mover() as i32, chosen.form.into()]);
        let describer = self.program.describer(self.state().mover(), chosen.form());
        self.inquire(|core| describer.note_values(core, &chosen, signature))
    }

    /// Whether a legal move goes against the advice that the game was compiled with.
    pub fn is_ill_advised(&mut self, chosen: Move) -> Result<bool, Fault> {
        let describer = self.program.describer(self.state().mover(), chosen.form());
        self.inquire(|core| describer.is_ill_advised(core, &chosen))
    }

    /// Those that were searched for the legal moves.
    pub fn forms_on_offer(&self) -> &'p [usize] {
        match self.step() {
            Some(StepCode { action: ActionCode::Offer { forms, .. }, .. }) => {
                self.core.sequel().unwrap_or(forms)
            }
            _ => &[],
        }
    }

    /// What would be a move here but for some clause. Vetoes come first, as they say most.
    /// One of them may be written like a legal move that takes another path or option.
    pub fn refusals(&mut self) -> Vec<Refusal> {
        let (builder, mut refusals) = (self.program.builder(self.state().mover()), Vec::new());
        for form in self.forms_on_offer() {
            // A rule may fail on a move that its own conditions rule out; that is no fault.
            refusals.extend(self.inquire(|core| builder.refusals(core, *form)).unwrap_or_default());
        }
        refusals.sort_by_key(|refusal| refusal.obstacle);
        refusals
    }

    /// What has happened since this was last called, under [`Watch::Everything`].
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.core.events.drain(..)
    }

    /// One for each of the file's measures, under [`Watch::Measures`] or more.
    pub fn tallies(&self) -> &[TallyTotal] {
        &self.core.tallies
    }
}
