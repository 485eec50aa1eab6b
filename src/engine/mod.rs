//! State, legal moves and effects. No files, no clock and no randomness: throws come from outside.
//!
//! A [`Program`] turns the plan of a game into closures, and a [`Machine`] plays games with them. Each module here
//! uses only those before it: `state`, `run`, `build`, `program`, `machine`.

mod build;
mod event;
mod fault;
mod machine;
mod program;
#[cfg(any(test, fuzzing))]
mod reference;
mod run;
mod state;

pub use build::{MotionInfo, MoveInfo, Obstacle};
pub use event::Event;
pub use fault::Fault;
pub use machine::{DEFAULT_MAX_TURNS, Machine};
pub use program::Program;
#[cfg(fuzzing)]
pub use reference::comparison::compare_invented;
pub use run::{Move, Prompt};
pub use state::{Position, State, Status};

pub use crate::plan::Watch;
