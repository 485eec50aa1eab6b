//! Kalah and the default Tab written directly in Rust, as one would without ludus.
//!
//! They are the yardstick for the interpreter's speed, and a second opinion on its rules. They are
//! kept plain on purpose: arrays and loops, a reused list of moves, and no bit tricks.

pub mod kalah;
pub mod tab;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    South,
    North,
}

impl Player {
    fn opponent(self) -> Self {
        match self {
            Self::South => Self::North,
            Self::North => Self::South,
        }
    }
}

/// One of the items at random. With so few of them, the bias is below one part in a million.
fn pick<T: Copy>(items: &[T], rng: &mut Xoshiro256PlusPlus) -> T {
    items[((u64::from(rng.next_u32()) * items.len() as u64) >> 32) as usize]
}
