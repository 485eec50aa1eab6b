//! Sharing numbered games among workers.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::command::{command_words, run_command};
use super::runner::{Halt, Runner};
use crate::agents::AgentSpec;
use crate::apparatus::{Apparatus, Choices};
use crate::diagnostic::Diagnostic;
use crate::engine::Fault;

/// A fault in the rules, and all that `ludus run` needs to play the game in which it arose.
#[derive(Clone, Debug)]
pub struct GameFault {
    pub fault: Fault,
    pub seed: u64,
    pub game_number: u64,
    pub agents: Vec<AgentSpec>,
    /// Which rule set is at fault, where several are played.
    pub rule_set: usize,
}

/// What games give, unless the rules break down in one or the study is stopped.
pub type Studied<T> = Result<T, Halt<GameFault>>;

impl GameFault {
    /// Of the first or only rule set.
    pub fn new(fault: Fault, seed: u64, game_number: u64, agents: &[AgentSpec]) -> Self {
        Self { fault, seed, game_number, agents: agents.to_vec(), rule_set: 0 }
    }

    /// The command that plays the game in which it arose.
    pub fn command(&self, apparatus: &Apparatus, choices: &Choices, max_turns: u32) -> String {
        run_command(&command_words(apparatus, choices), self.seed, self.game_number, &self.agents, max_turns)
    }

    pub fn diagnostic(&self, apparatus: &Apparatus, choices: &Choices, max_turns: u32) -> Diagnostic {
        self.fault
            .diagnostic()
            .help(format!("To see it happen: {}", self.command(apparatus, choices, max_turns)))
    }
}

/// One thread's share of the games: it takes small batches, in order, until none is left.
pub struct GameNumbers<'a> {
    next_batch: &'a AtomicU64,
    end: u64,
    batch_size: u64,
    batch: Range<u64>,
    in_progress: u64,
    runner: Runner<'a>,
}

impl GameNumbers<'_> {
    fn take_batch(&mut self) {
        self.runner.advance(std::mem::take(&mut self.in_progress));
        if self.runner.go_on().is_err() {
            return;
        }
        let start = self.next_batch.fetch_add(self.batch_size, Ordering::Relaxed).min(self.end);
        self.batch = start..self.end.min(start + self.batch_size);
        self.in_progress = self.batch.end - start;
    }
}

impl Iterator for GameNumbers<'_> {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        if self.batch.is_empty() {
            self.take_batch();
        }
        self.batch.next()
    }
}

/// Runs `work` once on each worker that finds games left, and gives what each
/// made of its share.
///
/// Unless an agent is stopped, a batch once taken is played out, so the fault returned is that of the
/// lowest game at any number of threads.
pub fn share_games<T: Send>(
    games: Range<u64>,
    runner: Runner,
    work: impl Fn(GameNumbers) -> Studied<T> + Sync,
) -> Studied<Vec<T>> {
    let threads = runner.workers.count();
    let batch_size = (games.end.saturating_sub(games.start) / (threads as u64 * 256)).clamp(1, 256);
    let next_batch = &AtomicU64::new(games.start);
    let worker = |(): &()| {
        let mut numbers =
            GameNumbers { next_batch, end: games.end, batch_size, batch: 0..0, in_progress: 0, runner };
        numbers.take_batch();
        let has_games = !numbers.batch.is_empty();
        has_games.then(|| work(numbers).inspect_err(|_| next_batch.store(games.end, Ordering::Relaxed)))
    };
    let (mut shares, mut faults) = (Vec::new(), Vec::new());
    for share in runner.map(&vec![(); threads], worker)?.into_iter().flatten() {
        match share {
            Ok(share) => shares.push(share),
            Err(halt) => faults.push(halt.fault()?),
        }
    }
    match faults.into_iter().min_by_key(|fault| fault.game_number) {
        Some(fault) => Err(Halt::Fault(fault)),
        None if next_batch.load(Ordering::Relaxed) < games.end => Err(Halt::Stopped),
        None => Ok(shares),
    }
}
