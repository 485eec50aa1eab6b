//! The games of an edition, and the interpretations that are listed under each.

use std::path::PathBuf;
use std::sync::Arc;

use super::slug;
use crate::api::rules::{ensure_sound, identity, interprets};
use crate::api::{Chosen, Result, Selection, adds_readings, load_each};
use crate::apparatus::{Apparatus, Choices, ClauseId, ReadingId, Standing};
use crate::compile::Game;
use crate::input::{Files, beside, printable};
use crate::study::RuleSet;
use crate::study::simulate::fault_in_brief;
use crate::wording::counted;

/// The folder, beside a game, in which its interpretations are looked for.
const INTERPRETATIONS: &str = "readings";

/// One game, under the readings that the edition prints as its text.
pub struct Volume {
    pub apparatus: Apparatus,
    pub choices: Choices,
    pub game: Arc<Game>,
    /// Variants that take sides on its cruxes.
    pub interpretations: Vec<Apparatus>,
    /// Those of them whose readings the apparatus has taken in.
    pub(super) lenders: Vec<PathBuf>,
}

/// The games that these paths name or hold. `warn` is told of whatever is left out.
pub fn volumes(
    paths: &[PathBuf],
    selection: &Selection,
    files: &dyn Files,
    warn: &dyn Fn(String),
) -> Result<Vec<Volume>> {
    let mut games =
        load_each(paths, files)?.map(|it| ensure_sound(&it).map(|()| it)).collect::<Result<Vec<_>>>()?;
    let is_opinion: Vec<_> =
        games.iter().map(|file| games.iter().any(|game| interprets(file, game, files))).collect();
    let mut is_opinion = is_opinion.into_iter();
    let mut opinions: Vec<_> = games.extract_if(.., |_| is_opinion.next() == Some(true)).collect();
    ensure_each_fits(selection, &games)?;
    let volume = |apparatus: Apparatus| {
        let mut interpretations: Vec<_> =
            opinions.extract_if(.., |it| interprets(it, &apparatus, files)).collect();
        let folder = beside(apparatus.path(), INTERPRETATIONS);
        let paths = files.files_under(&folder, "lud").transpose()?.unwrap_or_default();
        let variants =
            paths.iter().filter(|path| !Apparatus::is_part(path, files)).map(|it| Apparatus::load(it, files));
        for variant in variants.filter(|variant| interprets(variant, &apparatus, files)) {
            // Nobody asked for it by name, so it does not stop the edition.
            if variant.has_errors() {
                let name = variant.file_name();
                warn(format!("{name} is left out, because it has errors; `ludus check {name}` shows them."));
            } else if interpretations.iter().all(|known| identity(known, files) != identity(&variant, files))
            {
                interpretations.push(variant);
            }
        }
        let (apparatus, lenders) = with_their_readings(apparatus, &interpretations, files, warn);
        let mut own = selection.clone();
        own.choose.retain(|(crux, reading)| apparatus.find_choice(crux, reading).is_ok());
        own.set.retain(|(param, _)| apparatus.find_param(param).is_ok());
        let RuleSet { choices, game, .. } = own.apply(&apparatus)?.compile()?;
        Ok(Volume { apparatus, choices, game, interpretations, lenders })
    };
    games.into_iter().map(volume).collect()
}

/// The game with the readings that its interpretations add, as far as they can stand side by side.
fn with_their_readings(
    mut game: Apparatus,
    variants: &[Apparatus],
    files: &dyn Files,
    warn: &dyn Fn(String),
) -> (Apparatus, Vec<PathBuf>) {
    let mut lenders = Vec::new();
    for variant in variants.iter().filter(|variant| adds_readings(variant)) {
        lenders.push(variant.path().to_owned());
        let joined = Apparatus::load_with(game.path(), &lenders, files);
        let errors = crate::study::check::examine_readings(&joined);
        match errors.iter().find(|it| it.is_error()) {
            None => game = joined,
            Some(error) => {
                lenders.pop();
                let (name, why) = (variant.file_name(), fault_in_brief(&joined, error));
                warn(format!("The readings of {name} are left off the pages of their cruxes: {why}."));
            }
        }
    }
    (game, lenders)
}

/// Each choice goes to the games that have it, of which there must be one.
fn ensure_each_fits(selection: &Selection, games: &[Apparatus]) -> Result {
    for (crux, reading) in &selection.choose {
        let mut nearest: Vec<_> = games.iter().collect();
        nearest.sort_by_key(|game| game.find_crux(crux).is_err());
        let found = nearest.iter().map(|game| game.find_choice(crux, reading));
        found.reduce(|first, next| first.or_else(|error| next.or(Err(error)))).transpose()?;
    }
    for (param, _) in &selection.set {
        games.iter().map(|game| game.find_param(param)).reduce(Result::or).transpose()?;
    }
    Ok(())
}

impl Volume {
    pub(super) fn rules(&self) -> RuleSet<'_> {
        let Self { apparatus, choices, game, .. } = self;
        RuleSet {
            name: apparatus.file_name(),
            apparatus,
            choices: choices.clone(),
            game: game.clone(),
            reading: None,
        }
    }

    /// With the readings held that are not the file's own.
    pub(super) fn chosen(&self) -> Chosen<'_> {
        let Self { apparatus, choices, .. } = self;
        Chosen { apparatus, choices: choices.clone(), held: apparatus.departures(choices).collect() }
    }

    /// A line that says what is published of it.
    pub fn contents(&self) -> String {
        let Self { apparatus, interpretations, .. } = self;
        let cruxes = apparatus.cruxes().count();
        let mut line =
            format!("{}: {cruxes} {}", apparatus.title(), if cruxes == 1 { "crux" } else { "cruxes" });
        if !interpretations.is_empty() {
            line += &format!(", {}", counted(interpretations.len() as u64, "interpretation"));
        }
        let attached = apparatus.corpora.iter().filter(|source| source.corpus.is_attached());
        line.extend(
            attached.map(|source| format!(", with the transcription of {}", source.corpus.short_name())),
        );
        printable(&line)
    }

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
        let stem = apparatus.path().file_stem().unwrap_or_default();
        let plain = slug(&stem.to_string_lossy());
        let numbered = (2..).map(|number| format!("{plain}-{number}"));
        names.extend(std::iter::once(plain.clone()).chain(numbered).find(|name| !names.contains(name)));
    }
    names
}
