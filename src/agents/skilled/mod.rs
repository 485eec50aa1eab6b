//! A player that learns whatever rules it is given, by playing against itself.
//!
//! Its effort is counted in steps, so that a seed gives the same player on every computer.

mod caution;
mod each_for_himself;
mod judge;
mod learning;
mod look_ahead;
mod network;
mod next_throw;
mod reach;
mod rest_of_turn;
mod roads;
mod schooling;
mod senses;
mod stored;
mod thinker;
mod trial;

pub use judge::Prospect;
pub use schooling::{Course, LESSONS};
pub use thinker::Thinker;
pub use trial::Score;

use judge::Judge;
use network::Network;
use senses::{Senses, Sight};

/// So many players are learnt apart for a study, and play its games by turns.
pub const LEARNERS: usize = 5;

/// Which of them, from 0, plays the game with this number, from 1.
pub fn learner_in(game_number: u64) -> usize {
    ((game_number - 1) % LEARNERS as u64) as usize
}

/// The seat that follows the advice in this game of a duel. Each learner has each seat in turn.
pub fn follower_in(game_number: u64, seats: usize) -> usize {
    ((game_number - 1) / LEARNERS as u64 % seats as u64) as usize
}

/// Hundredths of the usual work, in learning and in thinking about a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effort(pub u32);

impl Effort {
    pub const USUAL: Self = Self(100);
    pub const GREATEST: Self = Self(10_000);

    fn of(self, usual: u64) -> u64 {
        (usual * u64::from(self.0)).div_ceil(Self::USUAL.0.into())
    }
}

pub struct Skilled {
    senses: Senses,
    network: Network,
    effort: Effort,
    pub record: Record,
}

/// How a player was learnt, and what came of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Record {
    /// Those that it played against itself.
    pub games: u64,
    pub against_greedy: Score,
    /// Against itself as it was half-way through its learning.
    pub against_half_learnt: Score,
    /// See [`Senses::new`].
    unit_of_lead: u32,
    /// The throws and moves after which it gave up a game.
    patience: u32,
}

impl Skilled {
    fn judge<'a>(&'a self, sight: &'a mut Sight, follower: Option<usize>) -> Judge<'a> {
        Judge { senses: &self.senses, network: &self.network, sight, follower, steps: 0 }
    }
}
