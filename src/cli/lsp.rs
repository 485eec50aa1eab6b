//! `ludus lsp`.

use std::io::Write;

use super::common::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Accepted because many editors pass it; there is no other channel
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_args: Args, _out: &mut dyn Write) -> Outcome {
    crate::lsp::serve().map_err(|error| {
        Failure::Message(format!(
            "{error}; `ludus lsp` is for an editor to start, as docs/editors.md describes"
        ))
    })
}
