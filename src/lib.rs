//! Rival readings of old game rules, made executable.

#![allow(dead_code, unused_imports)]

mod corpus;
mod diagnostic;
mod input;
mod syntax;
