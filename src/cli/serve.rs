//! `ludus serve`.

use std::io::Write;
use std::path::PathBuf;

use crate::api::{Error, Result};
use crate::serve::{ServedGames, Workbench};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds the games and their corpus files; nothing outside it is read
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 1694)]
    port: u16,
}

pub fn run(Args { folder, port }: Args, out: &mut dyn Write) -> Result {
    let games = ServedGames::open(&folder).map_err(|cause| {
        Error::Failed(format!(
            "cannot serve {}: {cause}\nName the folder that holds `variants` and `corpus`. `ludus init games` makes one.",
            folder.display()
        ))
    })?;
    let workbench = Workbench::bind(games, port).map_err(|cause| {
        Error::Failed(format!(
            "cannot listen on port {port}: {cause}\nName another with --port, or take any free one with --port 0."
        ))
    })?;
    writeln!(out, "The workbench is at {}", workbench.address())?;
    writeln!(out, "Open that address in a browser. Ctrl-C stops it.")?;
    out.flush()?;
    workbench.run()
}
