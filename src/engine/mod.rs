//! State, legal moves and effects. No files, no clock and no randomness: throws come from outside.
//!
//! A [`Program`] turns a compiled game into closures, and a [`Machine`] plays games with them.

mod choices;
mod conditions;
mod core;
mod describe;
mod effects;
mod event;
mod fault;
mod fingerprint;
mod generate;
mod hand;
mod hindsight;
mod history;
mod hoist;
mod leap;
mod lists;
mod machine;
mod menu;
mod motion;
mod passes;
mod planner;
mod play;
mod program;
mod questions;
mod quick;
#[cfg(any(test, fuzzing))]
mod reference;
mod search;
mod sow;
mod square_set;
mod state;
mod suspects;
mod throws;
mod turn;
mod values;
mod walk;

pub use describe::{MotionInfo, MoveInfo, Obstacle};
pub use event::Event;
pub use fault::Fault;
pub use machine::{DEFAULT_MAX_TURNS, Machine, Move, Prompt};
pub use program::{Program, Watch};
#[cfg(fuzzing)]
pub use reference::comparison::compare_invented;
pub use state::{Position, State, Status};
