//! The file in which a game's snapshots are kept.
//!
//! There is one for each game, named after the game's own file, so a title never becomes part of a path.

use std::path::{Path, PathBuf};

use crate::input::{self, Disk, Files, ReadError};

pub const FOLDER: &str = "snapshots";
const OPENING: &str = "ludus snapshots";
const VERSION: &str = "1";
const TITLE_MARK: &str = "=== ";

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub title: String,
    pub text: String,
}

impl Snapshot {
    /// Spaces that an editor may add or remove make no difference.
    pub fn new(title: &str, text: &str) -> Self {
        let lines = text.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty());
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        Self { title, text: lines.map(|line| format!("{line}\n")).collect() }
    }

    /// The text, less the grounds in `Result: ... by all-lost (Hyde p. 222).`
    fn without_grounds(&self) -> String {
        let cut = |part: &str| {
            let (verdict, rest) = part.split_once('(')?;
            let names_ending = !verdict.contains('.') && verdict.split_whitespace().nth_back(1)? == "by";
            let (_, rest) = rest.split_once(").\n").filter(|_| names_ending)?;
            Some(format!("{}.\n{rest}", verdict.trim_end()))
        };
        self.text.split_inclusive("\nResult: ").map(|part| cut(part).unwrap_or(part.to_owned())).collect()
    }
}

/// A game is the same game after the grounds of its ending have been corrected.
impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.title == other.title && self.without_grounds() == other.without_grounds()
    }
}

/// `variants/snapshots/tab.txt` for `variants/tab.lud`.
pub fn path_for(game: &Path) -> PathBuf {
    let name = Path::new(game.file_name().unwrap_or_default()).with_extension("txt");
    game.with_file_name(FOLDER).join(name)
}

/// None are kept if there is no file. An error is the end of "cannot use FILE: ...".
pub fn read(path: &Path) -> Result<Vec<Snapshot>, String> {
    if path.parent().is_some_and(Path::is_symlink) {
        return Err(format!("`{FOLDER}` is a link, and snapshots are kept only in a real folder"));
    }
    let text = match Disk.read(path) {
        Err(ReadError::Missing) => return Ok(Vec::new()),
        other => other.map_err(|cause| cause.to_string())?,
    };
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    match first_line.strip_prefix(OPENING).map(str::trim) {
        Some(VERSION) => {}
        Some(_) => return Err("it was written by a later version of ludus; install that one".to_owned()),
        None => return Err(format!("it does not begin with `{OPENING} {VERSION}`; move it out of the way")),
    }
    let separator = format!("\n{TITLE_MARK}");
    let section = |section: &str| {
        let (title, text) = section.split_once('\n').unwrap_or((section, ""));
        Snapshot::new(title, text)
    };
    Ok(text.split(&separator).skip(1).map(section).collect())
}

/// Keeps exactly these. With none, the file is removed.
pub fn write(path: &Path, snapshots: &[Snapshot]) -> std::io::Result<()> {
    if snapshots.is_empty() {
        return std::fs::remove_file(path);
    }
    let mut text = format!("{OPENING} {VERSION}\nWritten by `ludus test --update`.\n");
    text.extend(snapshots.iter().map(|it| format!("\n{TITLE_MARK}{}\n{}", it.title, it.text)));
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    input::write_atomically(path, text)
}

/// Files of snapshots under a folder whose games are gone.
pub fn orphans(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let is_orphan = |path: &PathBuf| {
        let Some(kept_in) = path.parent().filter(|parent| parent.ends_with(FOLDER)) else { return false };
        let game = kept_in.with_file_name(path.file_name().unwrap_or_default());
        ["lud", "LUD"].iter().all(|ending| !game.with_extension(ending).exists()) && read(path).is_ok()
    };
    Ok(crate::folder::files_under(folder, "txt")?.into_iter().filter(is_orphan).collect())
}
