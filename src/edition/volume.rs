//! The games of an edition, and the interpretations that are listed under each.

use std::path::PathBuf;
use std::sync::Arc;

use super::render::slug;
use crate::apparatus::{Apparatus, Choices, ClauseId, ReadingId, Standing};
use crate::compile::Game;
use crate::diagnostic::FileId;
use crate::disk::Disk;
use crate::input::Files;

/// One game, under the readings that the edition prints as its text.
pub struct Volume {
    pub apparatus: Apparatus,
    pub choices: Choices,
    pub game: Arc<Game>,
    /// Variants that take sides on its cruxes.
    pub interpretations: Vec<Apparatus>,
}

impl Volume {
    /// Whether a reading can still be chosen, or is the one on which its crux is fixed.
    fn admits(&self, reading: ReadingId) -> bool {
        self.apparatus.crux(reading.crux).standing == Standing::Open || self.choices.has(reading)
    }

    /// The clauses in force, and those of the rival readings.
    pub(super) fn living_clauses(&self) -> impl Iterator<Item = ClauseId> {
        self.apparatus.clause_ids().filter(|id| match self.apparatus.entry(*id).context.reading {
            Some(reading) => self.admits(reading),
            None => self.game.clauses.contains(id),
        })
    }
}

/// A different name for the folder or file of each game.
pub(super) fn folder_names(volumes: &[Volume]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for Volume { apparatus, .. } in volumes {
        let stem = apparatus.sources.file(apparatus.root).path.file_stem().unwrap_or_default();
        let plain = slug(&stem.to_string_lossy());
        let (mut name, mut number) = (plain.clone(), 1);
        while names.contains(&name) {
            number += 1;
            name = format!("{plain}-{number}");
        }
        names.push(name);
    }
    names
}

/// Whether a file is the game or variant itself or one of its parts, as against its base.
pub(super) fn is_own_file(apparatus: &Apparatus, file: FileId) -> bool {
    let including = |file: &FileId| apparatus.document(*file)?.included_by;
    std::iter::successors(Some(file), including).any(|file| file == apparatus.root)
}

/// Which file on the disk a game was read from.
pub fn identity(apparatus: &Apparatus) -> PathBuf {
    Disk.identity(&apparatus.sources.file(apparatus.root).path)
}

/// Whether `variant` is an opinion on the cruxes of `game` rather than another game: it is a variant of it that
/// raises no crux of its own and drops none.
pub fn interprets(variant: &Apparatus, game: &Apparatus) -> bool {
    let base = identity(game);
    let is_base =
        |file: FileId| file != variant.root && Disk.identity(&variant.sources.file(file).path) == base;
    game.cruxes().next().is_some()
        && variant.documents.iter().any(|document| is_base(document.file))
        && variant.cruxes().all(|crux| game.find_crux(&crux.name.text).is_ok())
        && game.cruxes().all(|crux| taken_by(variant, &crux.name.text).is_some())
}

/// The reading of a crux that a variant takes by default.
pub(super) fn taken_by(variant: &Apparatus, crux: &str) -> Option<ReadingId> {
    variant.settle(&[]).ok()?.readings().find(|reading| variant.crux(reading.crux).name.text == crux)
}
