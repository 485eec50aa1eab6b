//! `ludus merge`.

use std::io::Write;

use super::common::Outcome;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _out: &mut dyn Write) -> Outcome {
    todo!()
}
