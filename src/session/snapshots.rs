//! The file in which a game's snapshots are kept.
//!
//! There is one for each game, named after the game's own file, so a title never becomes part of a path.

use std::path::{Path, PathBuf};

use crate::input;

pub const FOLDER: &str = "snapshots";
const OPENING: &str = "ludus snapshots";
const VERSION: &str = "1";
/// Goes on to name the game, so that a copy under another name can be told from the original.
const SIGNATURE: &str = "Written by `ludus test --update`";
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

/// What a file of snapshots holds.
#[derive(Default)]
pub struct SnapshotFile {
    pub snapshots: Vec<Snapshot>,
    /// The line that begins with [`SIGNATURE`].
    signature: String,
    /// Whatever else stands before the first snapshot is the user's.
    notes: String,
}

fn signature(path: &Path) -> String {
    format!(
        "{SIGNATURE} for {}.lud.",
        input::printable(&path.file_stem().unwrap_or_default().to_string_lossy())
    )
}

/// An error is the end of "cannot use FILE: ...".
pub fn parse(text: &str) -> Result<SnapshotFile, String> {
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
    let mut sections = text.trim_start().split(&separator);
    let opening = sections.next().unwrap_or_default().lines().skip(1).map(str::trim_end);
    let (signatures, notes): (Vec<_>, Vec<_>) = opening.partition(|line| line.starts_with(SIGNATURE));
    let (signature, notes) = (signatures.concat(), notes.join("\n").trim_end().to_owned());
    Ok(SnapshotFile { snapshots: sections.map(section).collect(), signature, notes })
}

impl SnapshotFile {
    /// The file with exactly these in place of its own, unless it would say nothing.
    pub fn text_with(&self, path: &Path, snapshots: &[Snapshot]) -> Option<String> {
        if snapshots.is_empty() && self.notes.is_empty() {
            return None;
        }
        let mut text = format!("{OPENING} {VERSION}\n{}\n", signature(path));
        text.extend(self.notes.lines().map(|line| format!("{line}\n")));
        text.extend(snapshots.iter().map(|it| format!("\n{TITLE_MARK}{}\n{}", it.title, it.text)));
        Some(text)
    }

    /// Whether ludus wrote it, under this name and among games, and nobody has added to it.
    pub fn is_own(&self, path: &Path, is_among_games: bool) -> bool {
        self.notes.is_empty()
            && (self.snapshots.is_empty() || self.signature == signature(path) && is_among_games)
    }
}
