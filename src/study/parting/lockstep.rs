//! One game under two rule sets at once, for as long as they agree.

use rustc_hash::FxHashSet;

use super::Dispute;
use super::correspondence::Correspondence;
use crate::agents::Players;
use crate::compile::Throw;
use crate::engine::{Fault, Machine, Move, Program, Prompt, Status};
use crate::session::Act;
use crate::study::runner::{Halt, Runner};

/// What putting the legal moves into words costs, in throws and moves.
const COST_OF_WORDS: u64 = 8;
/// Bounds the memory for games whose moves are hardly ever written the same way twice.
const MOST_REMEMBERED: usize = 100_000;

/// A throw or a move as the first rule set knows it, with whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Throw { player: usize, table: usize, throw: Throw },
    Move(usize, Move),
}

/// How legal moves are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveCheck {
    /// By their notation, and the game is written down.
    Written,
    /// Always by their notation.
    Exact,
    /// Moves made of the same choices are taken to be the same until one is played.
    Quick,
}

/// Answers the first rule set's prompts.
pub(super) trait Driver<'p> {
    fn throw(&mut self, machine: &Machine<'p>, table: usize) -> Throw;
    fn choose(&mut self, machine: &Machine<'p>) -> Result<usize, Halt<Fault>>;
}

impl<'p> Driver<'p> for (Players<'p>, Runner<'_>) {
    fn throw(&mut self, machine: &Machine<'p>, table: usize) -> Throw {
        self.0.throw(&machine.game().throws[table])
    }

    fn choose(&mut self, machine: &Machine<'p>) -> Result<usize, Halt<Fault>> {
        self.0.choose_while(machine, &|| self.1.may_think())
    }
}

/// A fault, and which of the two rule sets has it.
pub(super) type Blamed = (usize, Fault);

impl From<Blamed> for Halt<Blamed> {
    fn from(blamed: Blamed) -> Self {
        Self::Fault(blamed)
    }
}

pub(super) struct Lockstep<'a, 'p> {
    pub machines: [Machine<'p>; 2],
    correspondence: &'a Correspondence<'p>,
    /// The game so far.
    pub steps: Vec<Step>,
    /// The same in writing, under [`MoveCheck::Written`].
    pub acts: Vec<Act>,
    /// A measure of the time spent that is the same on every computer.
    pub work: u64,
    /// Whether moves made of the same choices have ever been found to be written differently.
    pub is_quick_unsound: bool,
    /// The signatures of pairs of moves that have been found to be written alike.
    written_alike: FxHashSet<Vec<i32>>,
    signature: Vec<i32>,
}

impl<'a, 'p> Lockstep<'a, 'p> {
    pub fn new(programs: &'p [Program; 2], correspondence: &'a Correspondence<'p>, max_turns: u32) -> Self {
        let machines = programs.each_ref().map(|program| Machine::new(program, max_turns));
        Self {
            machines,
            correspondence,
            steps: Vec::new(),
            acts: Vec::new(),
            work: 0,
            is_quick_unsound: false,
            written_alike: FxHashSet::default(),
            signature: Vec::new(),
        }
    }

    /// Plays a game until the rule sets part, it ends, or it has `most_steps` throws and moves.
    pub fn play(
        &mut self,
        driver: &mut impl Driver<'p>,
        move_check: MoveCheck,
        most_steps: usize,
    ) -> Result<Option<Dispute>, Halt<Blamed>> {
        self.steps.clear();
        self.acts.clear();
        let mut prompts = self.both(|_, machine| machine.start())?;
        loop {
            self.work += 1;
            if let Some(dispute) = self.dispute(prompts)? {
                return Ok(Some(dispute));
            }
            let notations = match prompts[0] {
                Prompt::Move => self.notations(move_check)?,
                _ => None,
            };
            if notations.as_ref().is_some_and(|[first, second]| !is_same_set(first, second)) {
                return Ok(Some(Dispute::Moves));
            }
            let mover = self.machines[0].state().mover();
            prompts = match prompts[0] {
                _ if self.steps.len() >= most_steps => return Ok(None),
                Prompt::Over => return Ok(None),
                Prompt::Throw(table) => {
                    let throw = driver.throw(&self.machines[0], table);
                    self.steps.push(Step::Throw { player: mover, table, throw });
                    let written = || Act::Throw(self.machines[0].game().throws[table].write(throw));
                    self.acts.extend((move_check == MoveCheck::Written).then(written));
                    self.both(|_, machine| machine.throw(throw))?
                }
                Prompt::Move => {
                    let chosen = driver.choose(&self.machines[0]);
                    let mut indices = [chosen.map_err(|halt| halt.map(|fault| (0, fault)))?; 2];
                    self.steps.push(Step::Move(mover, self.machines[0].moves()[indices[0]]));
                    if let Some([mut first, second]) = notations {
                        let notation = first.swap_remove(indices[0]);
                        indices[1] = second.iter().position(|it| *it == notation).unwrap_or_default();
                        self.acts.extend((move_check == MoveCheck::Written).then_some(Act::Move(notation)));
                    }
                    self.both(|side, machine| machine.play(machine.moves()[indices[side]]))?
                }
            };
        }
    }

    fn both<T>(
        &mut self,
        mut work: impl FnMut(usize, &mut Machine<'p>) -> Result<T, Fault>,
    ) -> Result<[T; 2], Blamed> {
        let mut on = |side: usize| work(side, &mut self.machines[side]).map_err(|fault| (side, fault));
        Ok([on(0)?, on(1)?])
    }

    /// None if the moves can be taken to be the same, in the same order.
    fn notations(&mut self, move_check: MoveCheck) -> Result<Option<[Vec<String>; 2]>, Blamed> {
        let look_alike = self.correspondence.moves_look_alike(self.machines.each_ref().map(Machine::moves));
        if move_check == MoveCheck::Quick && look_alike {
            return Ok(None);
        }
        self.work += COST_OF_WORDS;
        if move_check == MoveCheck::Exact && look_alike && self.are_known_to_be_written_alike()? {
            return Ok(None);
        }
        let described = self.both(|_, machine| machine.describe_moves())?;
        let notations: [Vec<_>; 2] =
            described.map(|moves| moves.into_iter().map(|info| info.notation).collect());
        if look_alike && notations[0] != notations[1] {
            self.is_quick_unsound = true;
        } else if look_alike && self.written_alike.len() < MOST_REMEMBERED {
            for index in 0..notations[0].len() {
                self.sign(index)?;
                self.written_alike.insert(self.signature.clone());
            }
        }
        Ok(Some(notations))
    }

    fn are_known_to_be_written_alike(&mut self) -> Result<bool, Blamed> {
        for index in 0..self.machines[0].moves().len() {
            self.sign(index)?;
            if !self.written_alike.contains(&self.signature) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Works out the signature of the nth legal move under both rule sets.
    fn sign(&mut self, index: usize) -> Result<(), Blamed> {
        self.signature.clear();
        self.machines.iter_mut().enumerate().try_for_each(|(side, machine)| {
            machine.note_signature(machine.moves()[index], &mut self.signature).map_err(|fault| (side, fault))
        })
    }

    /// Any difference but one in the legal moves.
    fn dispute(&mut self, prompts: [Prompt; 2]) -> Result<Option<Dispute>, Blamed> {
        let [first, second] = &self.machines;
        let states = [first.state(), second.state()];
        let is_same_result = match states.map(|state| state.status()) {
            [Status::Finished { verdict, .. }, Status::Finished { verdict: other, .. }] => verdict == other,
            [status, other] => status == other,
        };
        if !is_same_result {
            return Ok(Some(Dispute::Result));
        }
        if !self.correspondence.differences(states).is_empty() {
            return Ok(Some(Dispute::Position));
        }
        Ok(match prompts {
            [Prompt::Over, _] if first.game().has_score() && second.game().has_score() => {
                let players = first.game().players.len();
                let [scores, others]: [Vec<_>; 2] =
                    self.both(|_, machine| (0..players).map(|player| machine.score(player)).collect())?;
                (scores != others).then_some(Dispute::Result)
            }
            [Prompt::Over, _] => None,
            _ if states[0].mover() != states[1].mover() => Some(Dispute::Order),
            [Prompt::Throw(table), Prompt::Throw(other)] => (first.game().throws[table].outcomes
                != second.game().throws[other].outcomes)
                .then_some(Dispute::Odds),
            [prompt, other] => (prompt != other).then_some(Dispute::Order),
        })
    }
}

/// No notation occurs twice in either.
fn is_same_set(first: &[String], second: &[String]) -> bool {
    let as_set = |notations| FxHashSet::<&String>::from_iter(notations);
    first == second || as_set(first) == as_set(second)
}
