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

impl Trial {
    fn of(players: &[Arc<Skilled>], score_of: impl Fn(&Record) -> Score) -> Self {
        let (mut score, mut won) = (Score::default(), Count::default());
        for (learner, own) in players.iter().map(|it| score_of(&it.record)).enumerate() {
            score = score.plus(own);
            won.add_many((players.len() > 1).then_some(learner), own.won.into(), own.games().into());
        }
        Self { score, interval: won.share().and_then(|it| it.interval) }
    }

    pub fn share(&self) -> Option<Estimate> {
        let share = Estimate::share(self.score.won.into(), self.score.games().into())?;
        Some(Estimate { interval: self.interval, ..share })
    }
}

impl Strength {
    pub(super) fn of(agent: &AgentSpec, players: &[Arc<Skilled>], seats: usize) -> Self {
        let against_half_learnt = Trial::of(players, |record| record.against_half_learnt);
        let Score { won, lost, .. } = against_half_learnt.score;
        let least = Estimate::share(won.into(), (won + lost).into()).and_then(|it| Some(it.interval?[0]));
        Self {
            agent: agent.to_string(),
            learners: players.len(),
            games_learnt_from: players.iter().map(|it| it.record.games).sum::<u64>() / players.len() as u64,
            against_greedy: Trial::of(players, |record| record.against_greedy),
            against_half_learnt,
            is_improving: least.is_some_and(|least| least * seats as f64 > 1.0),
        }
    }
}
