//! What a study is handed: workers to share its work among, someone to tell how far it has come, and a place to keep
//! the players that it learns.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

pub use crate::agents::{Halt, Stopped, unless_stopped};
use crate::engine::Fault;

/// A way to do several things at once. No result depends on it.
pub trait Workers: Sync {
    /// How many things at once.
    fn count(&self) -> usize;

    /// Does `job` once for each number below `jobs`, the lowest first, and waits for them all. A job may call
    /// this in turn.
    fn run(&self, jobs: usize, job: &(dyn Fn(usize) + Sync));
}

/// No threads: one thing after another.
pub struct InTurn;

impl Workers for InTurn {
    fn count(&self) -> usize {
        1
    }

    fn run(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..jobs).for_each(job);
    }
}

impl dyn Workers + '_ {
    /// The result for each item in order, or the error of the first that fails; none is begun after that one.
    pub fn try_map<'i, I: Sync, T: Send, E: Send>(
        &self,
        items: &'i [I],
        work: impl Fn(&'i I) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let slots: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
        let first_failed = AtomicUsize::new(usize::MAX);
        self.run(items.len(), &|index| {
            if index < first_failed.load(Ordering::Relaxed) {
                let result = work(&items[index]);
                if result.is_err() {
                    first_failed.fetch_min(index, Ordering::Relaxed);
                }
                *slots[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            }
        });
        slots.into_iter().filter_map(|slot| slot.into_inner().ok().flatten()).collect()
    }

    /// What the first item to give anything gives.
    pub fn find_map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Option<T> + Sync,
    ) -> Option<T> {
        self.try_map(items, |item| work(item).map_or(Ok(()), Err)).err()
    }
}

/// Someone who is told how far a study has come, and may stop it.
pub trait Progress: Sync {
    /// So many steps lie ahead, counted afresh. `unit` is a plural: `games`, or before them `lessons`.
    fn expect(&self, _steps: u64, _unit: &'static str) {}

    /// So many more of them are done.
    fn advance(&self, steps: u64);

    /// Asked between batches of games, between rule sets, after each game of learning, before each choice of an agent
    /// that is not random, at each iteration of a search, and at each position of an exact count.
    fn says_stop(&self) -> bool {
        false
    }
}

/// Nobody is watching.
impl Progress for () {
    fn advance(&self, _: u64) {}
}

/// Where learnt players are kept. It may lose or damage any of them, which costs only the time to learn them again.
pub trait PlayerStore: Sync {
    fn recall(&self, name: &str) -> Option<Vec<u8>>;

    fn keep(&self, name: &str, bytes: Vec<u8>);
}

/// Nothing is kept.
impl PlayerStore for () {
    fn recall(&self, _: &str) -> Option<Vec<u8>> {
        None
    }

    fn keep(&self, _: &str, _: Vec<u8>) {}
}

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub workers: &'a dyn Workers,
    pub store: &'a dyn PlayerStore,
    progress: &'a dyn Progress,
    is_counted: bool,
}

impl<'a> Runner<'a> {
    /// On the calling thread, unwatched.
    pub const ALONE: Self = Self { workers: &InTurn, store: &(), progress: &(), is_counted: false };

    pub fn new(workers: &'a dyn Workers, progress: &'a dyn Progress) -> Self {
        Self { workers, store: &(), progress, is_counted: true }
    }

    pub fn keeping_players_in(self, store: &'a dyn PlayerStore) -> Self {
        Self { store, ..self }
    }

    /// On the calling thread.
    pub fn alone(self) -> Self {
        Self { workers: &InTurn, ..self }
    }

    /// For work within one step, which can still be stopped.
    pub fn uncounted(self) -> Self {
        Self { is_counted: false, ..self }
    }

    pub fn expect(self, steps: u64, unit: &'static str) {
        if self.is_counted {
            self.progress.expect(steps, unit);
        }
    }

    pub fn advance(self, steps: u64) {
        if self.is_counted {
            self.progress.advance(steps);
        }
    }

    pub fn go_on(self) -> Result<(), Stopped> {
        if self.progress.says_stop() { Err(Stopped) } else { Ok(()) }
    }

    /// The same, in the form in which agents ask it.
    pub fn may_think(self) -> Result<(), Halt<Fault>> {
        Ok(self.go_on()?)
    }

    /// The result for each item, in order.
    pub fn map<'i, I: Sync, T: Send>(
        self,
        items: &'i [I],
        work: impl Fn(&'i I) -> T + Sync,
    ) -> Result<Vec<T>, Stopped> {
        self.workers.try_map(items, |item| self.go_on().map(|()| work(item)))
    }
}

#[cfg(test)]
mod tests;
