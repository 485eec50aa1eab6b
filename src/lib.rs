//! Rival readings of old game rules, made executable.

#![allow(dead_code, unused_imports)]

mod agents;
mod apparatus;
mod cli;
mod compile;
mod corpus;
mod diagnostic;
mod edition;
mod engine;
mod folder;
mod input;
mod lsp;
mod report;
mod serve;
mod session;
mod study;
mod syntax;

pub use cli::main;

/// For every thread that compiles or plays: room for rules nested as deep as the limits allow.
const STACK_SIZE: usize = 64 << 20;
