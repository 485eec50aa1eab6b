//! The browser's player as a part of a site, and the links that lead into it.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use minijinja::Value;

use super::Pages;
use super::render::percent_encoded;
use crate::api::edition::{Playable, Volume};
use crate::api::workbench::Published;
use crate::api::{Error, Result, to_json};

const FOLDER: &str = "play";
const MODULE: &str = "ludus_bg.wasm";

/// The files that `web/build` writes.
pub struct Player(Pages);

impl Player {
    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.join(MODULE).is_file() {
            let folder = folder.display();
            return Err(Error::Request(format!(
                "`{folder}` does not hold the player\n`web/build` writes it to `web/dist`."
            )));
        }
        let paths = std::fs::read_dir(folder)?.map_ok(|entry| entry.path()).filter_ok(|path| path.is_file());
        let page = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default().display();
            Ok((format!("{FOLDER}/{name}"), std::fs::read(&path)?))
        };
        paths.map(|path| page(path?)).collect::<Result<_>>().map(Self)
    }

    /// A release has it beside the program.
    pub fn of_the_release() -> Option<PathBuf> {
        let program = std::env::current_exe().and_then(std::fs::canonicalize).ok()?;
        Some(program.with_file_name("player")).filter(|folder| folder.join(MODULE).is_file())
    }

    pub fn with(mut self, playable: &Playable) -> Pages {
        self.0.insert(
            format!("{FOLDER}/{}", Published::FILE_NAME),
            to_json(&playable.games).to_string().into(),
        );
        self.0.extend(
            playable.players.iter().map(|(name, bytes)| (format!("{FOLDER}/players/{name}"), bytes.clone())),
        );
        self.0
    }
}

fn encoded(text: &str) -> String {
    percent_encoded(text, b"-._~:/*,;=")
}

/// The address of a game under the readings adopted. It ends in the list of those, so that a link may add to it.
pub(super) fn address(volume: &Volume, file: &str) -> String {
    let Volume { apparatus, choices, .. } = volume;
    let set = choices.params.iter().map(|(name, value)| format!("{name}={value}")).join(",");
    let set = if set.is_empty() { set } else { format!("&set={}", encoded(&set)) };
    let chosen: String = apparatus.departures(choices).map(|it| apparatus.reading_label(it) + ",").collect();
    format!("{FOLDER}/index.html#file={}{set}&choose={}", encoded(file), encoded(&chosen))
}

/// The end of such an address, for one more reading and the throws and moves of a game.
pub(super) fn under(reading: &str, acts: Option<Value>) -> Result<String, minijinja::Error> {
    let written = |act: Value| match (act.get_attr("move")?, act.get_attr("throw")?) {
        (notation, throw) if throw.is_undefined() => Ok(format!("{notation},")),
        (_, throw) => Ok(format!("{throw};")),
    };
    let acts: Result<String, minijinja::Error> = acts.unwrap_or_default().try_iter()?.map(written).collect();
    Ok(format!("{}&play={}", encoded(reading), encoded(&acts?)))
}
