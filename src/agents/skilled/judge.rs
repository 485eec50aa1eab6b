//! What a position is worth at a glance, and which moves a player allows himself.

use super::network::{Network, Outlook};
use super::senses::{Senses, Sight};
use crate::agents::winner;
use crate::compile::Game;
use crate::engine::{Fault, Machine, Move, Prompt};

/// How a game is likely to end for one player.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prospect {
    pub win: f32,
    /// The chance that nobody wins.
    pub even: f32,
    /// What he plays for: a win, or failing that his share of a game that nobody wins.
    pub worth: f32,
}

impl Prospect {
    /// Less than any that a position has.
    pub(super) const NONE: Self = Self { win: 0.0, even: 0.0, worth: f32::MIN };

    /// So that it is not rounded to a certainty.
    pub(super) fn as_estimate(self) -> Self {
        Self { win: self.win.clamp(0.0001, 0.9999), ..self }
    }

    /// `outlook` is by seat.
    #[inline(always)]
    pub(super) fn of(outlook: &Outlook, player: usize, game: &Game) -> Self {
        let players = game.players.len();
        let of_team = |team: &[usize]| team.iter().map(|member| outlook[*member]).sum();
        let win = game.team_of(player).map_or(outlook[player], |team| of_team(&team.members));
        let even = outlook[players];
        Self { win, even, worth: win + even / players.max(2) as f32 }
    }
}

/// A move, and where it leads.
pub(super) type Rated = (Move, Prospect);

pub(super) fn put_best_first(moves: &mut [Rated]) {
    moves.sort_by(|a, b| b.1.worth.total_cmp(&a.1.worth));
}

/// The outlook, by seat, of a game that is over.
pub(super) fn outcome(machine: &Machine) -> Outlook {
    let ending = winner(machine.state()).unwrap_or(machine.game().players.len());
    std::array::from_fn(|index| f32::from(index == ending))
}

pub(super) struct Judge<'a> {
    pub senses: &'a Senses,
    pub network: &'a Network,
    pub sight: &'a mut Sight,
    /// See [`super::Thinker::follower`].
    pub follower: Option<usize>,
    /// A measure of the work done that is the same on every computer.
    pub steps: u64,
}

/// So many inputs make as much work as trying a move.
const INPUTS_IN_STEP: usize = 128;

impl Judge<'_> {
    /// By seat.
    pub fn outlook(&mut self, machine: &mut Machine, prompt: Prompt) -> Result<Outlook, Fault> {
        self.steps += 1;
        if prompt == Prompt::Over {
            return Ok(outcome(machine));
        }
        self.senses.look(machine, prompt, self.follower, self.sight)?;
        self.steps += self.senses.upkeep + (self.sight.inputs.len() / INPUTS_IN_STEP) as u64;
        let mut outlook = self.network.outlook(&self.sight.inputs);
        outlook[..machine.game().players.len()].rotate_right(machine.state().mover());
        Ok(outlook)
    }

    pub fn prospect(
        &mut self,
        machine: &mut Machine,
        prompt: Prompt,
        player: usize,
    ) -> Result<Prospect, Fault> {
        let prospect = Prospect::of(&self.outlook(machine, prompt)?, player, machine.game());
        Ok(if prompt == Prompt::Over { prospect } else { prospect.as_estimate() })
    }

    /// Adds the legal moves that the mover allows himself. Where all are against the advice, or none, that is all.
    pub fn allowed(&self, machine: &mut Machine, allowed: &mut Vec<Move>) -> Result<(), Fault> {
        let (before, count) = (allowed.len(), machine.moves().len());
        if let Some(follower) = self.follower.filter(|_| count > 1) {
            for index in 0..count {
                let candidate = machine.moves()[index];
                if machine.is_ill_advised(candidate)? != (machine.state().mover() == follower) {
                    allowed.push(candidate);
                }
            }
        }
        if allowed.len() == before {
            allowed.extend(machine.moves());
        }
        Ok(())
    }
}
