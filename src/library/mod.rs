//! What other Rust programs may use. It is kept small, because it is promised to last.

#![warn(missing_docs)]

mod findings;
mod play;
mod study;

pub use findings::{Comparison, Difference, Estimate, Influence, Parting, Simulation, Sweep};
pub use play::{LegalMove, Pile, Play, Standing};
pub use study::{Agent, Study};

use std::path::Path;
use std::sync::Arc;

use crate::api::{self, Chosen, Selection};
use crate::apparatus::Apparatus;
use crate::engine::{DEFAULT_MAX_TURNS, Program, Watch};
use crate::input::{Files, ReadError};
use crate::plan::Passes;

/// What went wrong, in the words that the command line would use.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn of(error: api::Error) -> Self {
        Self(error.to_string())
    }
}

/// A `.lud` file with all that it includes: a game under every reading.
pub struct Variant(Arc<Apparatus>);

pub(crate) struct InMemory<'t>(pub &'t [(&'t str, &'t str)]);

impl Files for InMemory<'_> {
    fn read_verbatim(&self, path: &Path) -> Result<String, ReadError> {
        let (_, text) = self.0.iter().find(|(name, _)| Path::new(name) == path).ok_or(ReadError::Missing)?;
        Ok((*text).to_owned())
    }

    fn read_bytes(&self, path: &Path, _: u64) -> Result<Vec<u8>, ReadError> {
        self.read_verbatim(path).map(String::into_bytes)
    }

    fn newest_first(&self, folder: &Path) -> Vec<String> {
        let names = self.0.iter().filter_map(|(name, _)| Path::new(name).strip_prefix(folder).ok());
        names.map(|name| name.to_string_lossy().into_owned()).collect()
    }
}

impl Variant {
    /// Reads the first of these files, each given as its name and text. It can name only the others.
    pub fn from_texts(files: &[(&str, &str)]) -> Result<Self, Error> {
        Self::load(Path::new(files.first().map_or("", |(name, _)| name)), &InMemory(files))
    }

    pub(crate) fn load(path: &Path, files: &dyn Files) -> Result<Self, Error> {
        api::load(path, files).map(|apparatus| Self(apparatus.into())).map_err(Error::of)
    }

    /// The name of each crux that is open to choice, with the names of its readings.
    pub fn cruxes(&self) -> Vec<(&str, Vec<&str>)> {
        let cruxes = self.0.cruxes().map(|crux| (&crux.name.text, crux.readings.iter()));
        cruxes
            .map(|(name, readings)| (name.as_str(), readings.map(|it| it.name.text.as_str()).collect()))
            .collect()
    }

    /// Whether these pairs of a crux and a reading can all be chosen together.
    pub fn allows(&self, readings: &[(&str, &str)]) -> bool {
        self.0.choices(&owned(readings), &[]).is_ok()
    }

    /// The game under these readings and with these values of params, as `--choose` and `--set` give it.
    pub fn game(&self, readings: &[(&str, &str)], params: &[(&str, &str)]) -> Result<Game<'_>, Error> {
        let set = params.iter().map(|(name, value)| Ok(((*name).to_owned(), value.parse().map_err(Error)?)));
        let selection = Selection { choose: owned(readings), set: set.collect::<Result<_, Error>>()? };
        let chosen = selection.apply(&self.0).map_err(Error::of)?;
        let program = chosen.compile().map_err(Error::of)?.program(Watch::Nothing);
        Ok(Game { apparatus: &self.0, chosen, program, max_turns: None })
    }
}

fn owned(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|(first, second)| ((*first).to_owned(), (*second).to_owned())).collect()
}

/// One rule set, ready to be played.
pub struct Game<'v> {
    apparatus: &'v Arc<Apparatus>,
    chosen: Chosen<'v>,
    program: Program,
    /// With none, a study takes the usual limit for its agents.
    max_turns: Option<u32>,
}

impl Game<'_> {
    /// How the engine finds the moves, for those who tune it. The wording may change in any release.
    pub fn plan(&self) -> String {
        self.program.plan().text()
    }

    /// The names of the passes that improve a plan, in their order. They may change in any release.
    pub fn passes() -> impl Iterator<Item = &'static str> {
        Passes::names()
    }

    /// The same game with these passes left out, which changes only the speed of a [`Play`].
    pub fn without_passes(self, names: &[&str]) -> Self {
        let passes = names.iter().copied().fold(Passes::ALL, Passes::without);
        Self { program: Program::with_passes(self.program.game().clone(), Watch::Nothing, passes), ..self }
    }

    /// The same game with another turn limit.
    pub fn with_max_turns(self, max_turns: u32) -> Self {
        Self { max_turns: Some(max_turns), ..self }
    }

    /// The names of the players; the first begins.
    pub fn players(&self) -> &[String] {
        &self.program.game().players
    }

    /// Begins a game. The seed decides whatever is left to [`Play::step_at_random`].
    pub fn start(&self, seed: u64) -> Result<Play<'_>, Error> {
        let max_turns = self.max_turns.unwrap_or(DEFAULT_MAX_TURNS);
        let mut play = Play::new(self.apparatus, &self.program, max_turns, seed);
        play.begin().map(|()| play)
    }
}
