//! `ludus new`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::common::{ensure_new_file, origin_of, save};
use crate::api::text::{printable, shell_word};
use crate::api::{self, Error, Result, Selection};
use crate::disk::Disk;

#[derive(clap::Subcommand)]
pub enum What {
    /// A reading of your own, which plays as an existing one does until you change it
    Reading {
        /// The game or variant that has the crux (.lud)
        game: PathBuf,
        /// The crux, a full stop, and a name for your reading: king-safety.peers
        #[arg(value_name = "CRUX.NAME")]
        reading: String,
        /// Start from this reading of the crux [default: the one in force]
        #[arg(long, value_name = "READING")]
        like: Option<String>,
        /// The file to write [default: NAME.lud, beside the game]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// A small game with one crux, to be changed into yours
    Game {
        /// The file to write (.lud)
        file: PathBuf,
    },
    /// The index of a source, for rules to cite
    Source {
        /// The file to write (.toml)
        file: PathBuf,
    },
}

pub fn run(what: What, out: &mut dyn Write) -> Result {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (path, text) = match what {
        What::Reading { game, reading, like, out } => new_reading(&game, &reading, like, out)?,
        What::Game { file } => {
            let path = destination(file, "lud")?;
            let text = api::new_game(&stem(&path));
            (path, text)
        }
        What::Source { file } => {
            let path = destination(file, "toml")?;
            save(&path, api::new_source(&stem(&path), &format!("{}.toml", stem(&path))))?;
            return Ok(writeln!(
                out,
                "Wrote {}. Open it: it says how to go on.",
                printable(&path.to_string_lossy())
            )?);
        }
    };
    save(&path, text)?;
    let name = printable(&shell_word(&path.to_string_lossy()));
    Ok(writeln!(out, "Wrote {name}. Open it: it says what to change. Then try:\n  ludus check {name}")?)
}

fn destination(path: PathBuf, extension: &str) -> Result<PathBuf> {
    let path = if path.extension().is_none() { path.with_extension(extension) } else { path };
    ensure_new_file(&path, extension).map(|()| path)
}

fn new_reading(
    game: &Path,
    reading: &str,
    like: Option<String>,
    out: Option<PathBuf>,
) -> Result<(PathBuf, String)> {
    let apparatus = api::load(game, &Disk)?;
    let reading = api::text::tidy(reading);
    let Some((crux, name)) = reading.trim().split_once(['.', '=']) else {
        let help = "Write the crux, a full stop and a name for your reading. `ludus show` lists the cruxes of a game.";
        return Err(Error::Request(format!("`{}` is not of the form CRUX.NAME\n{help}", reading.trim())));
    };
    let choose = like.map(|like| (crux.to_owned(), like)).into_iter().collect();
    let chosen = Selection { choose, set: Vec::new() }.apply(&apparatus)?;
    // The name is judged before it is made into a path.
    api::new_reading(&chosen, crux, name, "")?;
    let path = destination(out.unwrap_or_else(|| game.with_file_name(name)), "lud")?;
    let text = api::new_reading(&chosen, crux, name, &origin_of(&apparatus, &path)?.base)?;
    Ok((path, text))
}
