//! A saved game, opened in the page.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Games, Listed, Setup};
use crate::api::game::SavedGame;
use crate::api::{Error, Result, Selection};
use crate::report::provenance::by_name;
use crate::session::Act;

#[derive(Deserialize)]
pub(super) struct RecordRequest {
    setup: Setup,
    /// Of the record's file.
    name: String,
    text: String,
}

#[derive(Serialize)]
pub(super) struct Opened {
    setup: Setup,
    seed: Option<u64>,
    seats: Vec<String>,
    acts: Vec<Act>,
}

/// Under the rules that are open if they have its title, or else under the file that has.
pub(super) fn open(games: &dyn Games, RecordRequest { setup, name, text }: &RecordRequest) -> Result<Opened> {
    let saved = SavedGame::parse(Path::new(name), text.clone())?;
    let (file, draft) = match setup.load(games).is_ok_and(|open| saved.is_of(&open)) {
        true => (setup.file.clone(), setup.draft.clone()),
        false => {
            let fits = |it: &Listed| it.title.as_ref().is_some_and(|title| saved.has_title(title));
            let missing =
                || Error::Failed(format!("`{name}` is the record of a game that is not among these."));
            (Listed::in_order(games.list()?).into_iter().find(fits).ok_or_else(missing)?.file, None)
        }
    };
    let apparatus = games.load(&file, draft.as_deref())?;
    let prepared = saved.prepare(&apparatus, &Selection::default(), None)?;
    let choices = &prepared.rules.choices;
    let choose = by_name(&apparatus, apparatus.departures(choices));
    let set = choices.params.iter().map(|(name, value)| (name.clone(), value.to_string()));
    Ok(Opened {
        setup: Setup { file, draft, choose, set: set.collect() },
        seed: saved.seed(),
        seats: prepared.seats(&[])?.iter().map(ToString::to_string).collect(),
        acts: prepared.acts_in_order()?,
    })
}
