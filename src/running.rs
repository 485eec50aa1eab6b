//! Threads and a progress bar, for the front ends to hand to studies.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::study::runner::{Progress, Workers};

/// Threads that have room to play. Without a number, one for each core.
pub fn pool(threads: Option<u16>) -> std::io::Result<ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
    builder.stack_size(crate::STACK_SIZE).build().map_err(std::io::Error::other)
}

impl Workers for ThreadPool {
    fn count(&self) -> usize {
        self.current_num_threads()
    }

    fn run(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        // Bridged, so that a thread takes one job at a time: some are far slower than others.
        self.install(|| (0..jobs).par_bridge().for_each(job));
    }
}

/// A bar on stderr, drawn only on a terminal and cleared when dropped. `unit` is a plural: `games`.
pub fn bar(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} {msg}, {eta} to go")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear).with_message(unit)
}

impl Progress for ProgressBar {
    fn advance(&self, steps: u64) {
        self.inc(steps);
    }
}
