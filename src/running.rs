//! Threads, a progress bar and the user's learnt players, for the front ends to hand to jobs.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use crate::api::{Progress, Runner, Workers};
use crate::disk::players::PlayerCache;

/// [`Workers`] on a pool of threads, and [`Progress`] as a bar on a terminal.
pub struct Threads {
    pool: rayon::ThreadPool,
    /// On stderr. It is drawn only on a terminal, and cleared when it is full or dropped.
    bar: ProgressBar,
    players: PlayerCache,
}

impl Threads {
    /// Without a number, one for each core.
    pub fn new(count: Option<u16>) -> std::io::Result<Self> {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from));
        let pool = builder.build().map_err(std::io::Error::other)?;
        let style = ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} {msg}, {eta} to go")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { pool, bar, players: PlayerCache::of_the_user() })
    }

    pub(crate) fn runner(&self) -> Runner<'_> {
        self.watched_by(self)
    }

    pub(crate) fn watched_by<'a>(&'a self, progress: &'a dyn Progress) -> Runner<'a> {
        Runner::new(self, progress).keeping_players_in(&self.players)
    }
}

impl Workers for Threads {
    fn count(&self) -> usize {
        self.pool.current_num_threads()
    }

    fn run(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        // Bridged, so that a thread takes one job at a time: some are far slower than others.
        self.pool.install(|| (0..jobs).par_bridge().for_each(job));
    }
}

impl Progress for Threads {
    fn expect(&self, steps: u64, unit: &'static str) {
        self.bar.set_length(steps);
        self.bar.set_message(unit);
        self.bar.reset();
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
        if Some(self.bar.position()) >= self.bar.length() {
            self.bar.finish_and_clear();
        }
    }
}
