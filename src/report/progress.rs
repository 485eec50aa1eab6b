//! Showing that long work is going on.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on stderr, drawn only on a terminal and cleared when dropped. `unit` is a plural: `games`.
pub fn bar(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} {msg}, {eta} to go")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear).with_message(unit)
}
