//! Rival readings of old game rules, made executable.
//!
//! Most people use the `ludus` command. A Rust program can read a `.lud` file and play it:
//!
//! ```
//! let tab = ludus::Variant::open("variants/tab.lud")?;
//! let game = tab.game(&[("king-safety", "outnumbered")], &[("length", "9")])?;
//! let mut play = game.start(1)?;
//! play.throw("tab")?;
//! play.throw("2")?;
//! play.play("i1-i2")?;
//! while !play.is_over() {
//!     play.step_at_random()?;
//! }
//! assert!(matches!(play.standing(), ludus::Standing::Won(_)));
//! # Ok::<(), ludus::Error>(())
//! ```
//!
//! A [`Study`] simulates, compares and sweeps, with the built-in agents or an [`Agent`] of one's own.

#![cfg_attr(not(test), deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types))]

mod agents;
#[doc(hidden)]
pub mod api;
mod apparatus;
mod compile;
mod corpus;
mod diagnostic;
mod engine;
mod formatting;
mod input;
mod library;
mod plan;
mod report;
mod session;
mod study;
mod syntax;
mod wording;

#[cfg(fuzzing)]
#[doc(hidden)]
#[path = "../.fuzz/checks.rs"]
pub mod fuzzing;

#[cfg(feature = "front-ends")]
mod cli;
#[cfg(feature = "front-ends")]
mod disk;
#[cfg(feature = "front-ends")]
mod edition;
#[cfg(feature = "front-ends")]
mod lsp;
#[cfg(feature = "front-ends")]
mod running;
#[cfg(feature = "front-ends")]
mod serve;

#[cfg(feature = "front-ends")]
pub use cli::main;
pub use library::{
    Agent, Comparison, Difference, Error, Estimate, Game, Influence, LegalMove, Parting, Pile, Play,
    Simulation, Standing, Study, Sweep, Variant,
};
pub use report::Format;
#[cfg(feature = "front-ends")]
pub use running::Threads;
pub use study::runner::{Progress, Workers};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
