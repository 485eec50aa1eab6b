//! How well the skilled players of a study play.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::statistics::{Count, Estimate};
use crate::agents::AgentSpec;
use crate::agents::skilled::{Record, Score, Skilled};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    pub agent: String,
    pub learners: usize,
    /// With only one, its trials had no rival in them.
    pub seats: usize,
    /// Those that each played against itself, on average.
    pub games_learnt_from: u64,
    pub against_greedy: Trial,
    /// Against itself as it was half-way through its learning.
    pub against_half_learnt: Trial,
    /// Whether it won clearly more of those that anyone won than its share of the seats.
    pub is_improving: bool,
}

/// The games of all the learners together, each in every seat by turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    #[serde(flatten)]
    pub score: Score,
    /// Of the share of all the games that were won.
    pub interval: Option<[f64; 2]>,
}

/// The interval of the share that the learners won, of those of their games that count.
fn won_among(
    players: &[Arc<Skilled>],
    score_of: impl Fn(&Record) -> Score,
    counted: impl Fn(Score) -> u32,
) -> Option<[f64; 2]> {
    let mut won = Count::default();
    for (learner, own) in players.iter().map(|it| score_of(&it.record)).enumerate() {
        won.add_many((players.len() > 1).then_some(learner), own.won.into(), counted(own).into());
    }
    won.share()?.interval
}

impl Trial {
    fn of(players: &[Arc<Skilled>], score_of: impl Fn(&Record) -> Score) -> Self {
        let score = players.iter().map(|it| score_of(&it.record)).fold(Score::default(), Score::plus);
        Self { score, interval: won_among(players, score_of, Score::games) }
    }

    pub fn share(&self) -> Option<Estimate> {
        let share = Estimate::share(self.score.won.into(), self.score.games().into())?;
        Some(Estimate { interval: self.interval, ..share })
    }
}

impl Strength {
    pub(super) fn of(agent: &AgentSpec, players: &[Arc<Skilled>], seats: usize) -> Self {
        let half_learnt = |record: &Record| record.against_half_learnt;
        let of_decided = won_among(players, half_learnt, |score| score.won + score.lost);
        Self {
            agent: agent.to_string(),
            learners: players.len(),
            seats,
            games_learnt_from: players.iter().map(|it| it.record.games).sum::<u64>() / players.len() as u64,
            against_greedy: Trial::of(players, |record| record.against_greedy),
            against_half_learnt: Trial::of(players, half_learnt),
            is_improving: of_decided.is_some_and(|[least, _]| least * seats as f64 > 1.0),
        }
    }
}
