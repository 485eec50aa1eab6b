//! Learning by self-play: each position is taught the outlook of those that followed it (TD(λ)).

use std::ops::Range;

use super::Skilled;
use super::judge::{Prospect, outcome};
use super::network::{Input, Outlook, Tutor};
use super::senses::Sight;
use crate::agents::Chance;
use crate::agents::standing::leader;
use crate::engine::{Fault, Machine, Move, Program, Prompt};

/// Examples are gathered until there are so many, or those of so many games, or so many inputs.
const BATCH: usize = 3_000;
const BATCH_GAMES: u64 = 20;
const BATCH_INPUTS: usize = 1 << 20;
/// With very many moves to choose from, a game is given up after so many steps.
pub(super) const STEPS_IN_A_GAME: u64 = 1_000_000;

/// Each is that at the end of learning, and is greater before.
#[derive(Clone, Copy)]
struct Method {
    /// How often a move is played only to see what comes of it.
    straying: f32,
    /// λ: the weight of what happened later, against what was thought of the next position.
    trace: f32,
    pace: f32,
}

/// However short the games, so many moves of each are only being tried; else a poor move's worth is never learnt.
const STRAYS_IN_A_GAME: f32 = 0.7;
const MOST_STRAYING: f32 = 0.4;

/// Throws bring variety of themselves, and make each lesson less sure.
const WITH_CHANCE: Method = Method { straying: 0.01, trace: 0.7, pace: 0.04 };
const WITHOUT_CHANCE: Method = Method { straying: 0.05, trace: 0.5, pace: 0.07 };

/// A position that a move led to.
struct Example {
    inputs: Range<usize>,
    mover: usize,
    /// By seat: what was thought of the best move, and later what the position is taught.
    outlook: Outlook,
    /// Whether it was reached by a move that was only being tried.
    is_astray: bool,
}

pub(super) struct Pupil<'a> {
    pub player: Skilled,
    tutor: Tutor,
    machine: Machine<'a>,
    chance: Chance,
    sight: Sight,
    moves: Vec<Move>,
    examples: Vec<Example>,
    inputs: Vec<Input>,
    pub steps: u64,
    moves_played: u64,
}

impl<'a> Pupil<'a> {
    pub fn new(program: &'a Program, player: Skilled, chance: Chance) -> Self {
        let (tutor, machine) = (Tutor::new(&player.network), Machine::new(program, u32::MAX));
        let (sight, moves, examples, inputs) = Default::default();
        Self { player, tutor, machine, chance, sight, moves, examples, inputs, steps: 0, moves_played: 0 }
    }

    pub fn games(&self) -> u64 {
        self.player.record.games
    }

    /// Plays a game against itself. `left` is how much of its learning is still to come, from 1 down to 0.
    pub fn practise(&mut self, follower: Option<usize>, left: f32) -> Result<(), Fault> {
        let first = self.examples.len();
        let last = if self.machine.game().has_chance() { WITH_CHANCE } else { WITHOUT_CHANCE };
        let (straying, trace, pace) =
            (last.straying * (1.0 + 2.5 * left), last.trace + 0.2 * left, last.pace * (1.0 + 5.0 * left));
        let least_straying = STRAYS_IN_A_GAME * self.games() as f32 / self.moves_played.max(1) as f32;
        let straying = straying.max(least_straying.min(MOST_STRAYING));
        let mut prompt = self.machine.start()?;
        let limit = self.steps + STEPS_IN_A_GAME;
        for _ in 0..self.player.record.patience {
            self.steps += 1;
            prompt = match prompt {
                _ if self.steps > limit => break,
                Prompt::Move => self.play_a_move(follower, straying)?,
                Prompt::Throw(table) => {
                    self.machine.throw(self.chance.throw(&self.machine.game().throws[table]))?
                }
                Prompt::Over => break,
            };
        }
        let mut later = outcome(&self.machine);
        if let (Prompt::Move | Prompt::Throw(_), Some(leader)) = (prompt, leader(&mut self.machine)?) {
            // Under rules that seldom end, nothing else would be learnt.
            later = later.map(|chance| chance / 2.0);
            later[leader] = 0.5;
        }
        for example in self.examples[first..].iter_mut().rev() {
            let thought = std::mem::replace(&mut example.outlook, later);
            let trace = if example.is_astray { 0.0 } else { trace };
            later = std::array::from_fn(|ending| trace * later[ending] + (1.0 - trace) * thought[ending]);
        }
        self.player.record.games += 1;
        self.moves_played += self.machine.state().moves_played();
        if self.examples.len() >= BATCH
            || self.games().is_multiple_of(BATCH_GAMES)
            || self.inputs.len() >= BATCH_INPUTS
        {
            self.revise(pace);
        }
        Ok(())
    }

    fn play_a_move(&mut self, follower: Option<usize>, straying: f32) -> Result<Prompt, Fault> {
        let Self { player, sight, machine, moves, .. } = self;
        let mut judge = player.judge(sight, follower);
        let (mover, game) = (machine.state().mover(), machine.game());
        moves.clear();
        judge.allowed(machine, moves)?;
        let (mut best, mut worth, mut outlook) = (0, f32::MIN, Outlook::default());
        let first = self.inputs.len();
        let astray = (self.chance.fraction() < straying.into()).then(|| self.chance.below(moves.len()));
        for (index, next) in moves.iter().enumerate() {
            let seen = machine.trying(*next, |after, prompt| judge.outlook(after, prompt))??;
            let its_worth = Prospect::of(&seen, mover, game).worth;
            if its_worth > worth {
                (best, worth, outlook) = (index, its_worth, seen);
            }
            if index == astray.unwrap_or(best) {
                self.inputs.truncate(first);
                self.inputs.extend(&judge.sight.inputs);
            }
        }
        self.steps += judge.steps;
        let prompt = machine.play(moves[astray.unwrap_or(best)])?;
        let inputs = first..if prompt == Prompt::Over { first } else { self.inputs.len() };
        let is_astray = astray.is_some_and(|index| index != best);
        self.examples.push(Example { inputs, mover: machine.state().mover(), outlook, is_astray });
        Ok(prompt)
    }

    /// Teaches the examples in a random order, and forgets them.
    fn revise(&mut self, pace: f32) {
        let players = self.machine.game().players.len();
        while !self.examples.is_empty() {
            let mut example = self.examples.swap_remove(self.chance.below(self.examples.len()));
            example.outlook[..players].rotate_left(example.mover);
            if !example.inputs.is_empty() {
                let seen = &self.inputs[example.inputs];
                self.tutor.correct(&mut self.player.network, seen, &example.outlook, pace);
            }
        }
        self.inputs.clear();
    }
}
