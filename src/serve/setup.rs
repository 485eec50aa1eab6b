//! A file, and what the page has chosen in it.

use std::sync::Arc;

use serde::Deserialize;

use super::shelf::{Loaded, Shelf};
use super::{Answer, Trouble};
use crate::apparatus::{Apparatus, Choices, ReadingId};
use crate::compile::{self, Game};

const MOST_CHOICES: usize = 500;

#[derive(Deserialize)]
pub(super) struct Setup {
    file: String,
    /// Cruxes and their readings, the latest choice last.
    #[serde(default)]
    choose: Vec<(String, String)>,
    #[serde(default)]
    set: Vec<(String, String)>,
}

/// As much of a setup as the files now allow.
pub(super) struct Settled {
    loaded: Arc<Loaded>,
    pub choices: Choices,
    /// The readings that were asked for and could be had.
    pub wanted: Vec<ReadingId>,
    /// Why the rest could not.
    pub set_aside: Vec<String>,
}

impl Setup {
    /// A choice is set aside if the file no longer has it, or if a later one rules it out.
    pub fn settle(&self, shelf: &Shelf) -> Answer<Settled> {
        if self.choose.len() + self.set.len() > MOST_CHOICES {
            return Err(Trouble::new(format!("At most {MOST_CHOICES} readings and params can be chosen.")));
        }
        let loaded = shelf.load(&self.file)?;
        let apparatus = &loaded.apparatus;
        if apparatus.has_errors() {
            return Err(Trouble::in_rules(apparatus, &apparatus.diagnostics));
        }
        let mut choices = apparatus.choices(&[], &[])?;
        let (mut wanted, mut set_aside) = (Vec::<ReadingId>::new(), Vec::new());
        for (crux, name) in self.choose.iter().rev() {
            let tried =
                apparatus.find_choice(crux, name).map_err(|error| error.message).and_then(|reading| {
                    let all = [&[reading], &wanted[..]].concat();
                    let settled = apparatus.settle(&all).map_err(|it| it.diagnostic(apparatus).message)?;
                    Ok((settled, all))
                });
            match tried {
                Ok(taken) => (choices, wanted) = taken,
                Err(cause) => set_aside.push(format!("`{crux}={name}` is set aside: {cause}.")),
            }
        }
        for (param, value) in &self.set {
            match apparatus.find_param(param).map_err(|error| error.message).and_then(|()| value.parse()) {
                Ok(value) => drop(choices.params.insert(param.clone(), value)),
                Err(cause) => set_aside.push(format!("`{param}={value}` is set aside: {cause}.")),
            }
        }
        Ok(Settled { loaded, choices, wanted, set_aside })
    }
}

impl Settled {
    pub fn apparatus(&self) -> &Apparatus {
        &self.loaded.apparatus
    }

    pub fn compile(&self) -> Answer<Game> {
        let apparatus = self.apparatus();
        compile::compile(apparatus, &self.choices).map_err(|faults| Trouble::in_rules(apparatus, &faults))
    }
}
