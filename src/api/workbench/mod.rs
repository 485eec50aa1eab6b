//! The questions that the workbench's page asks, and their answers.
//!
//! No game is kept here. The page sends its choices and its throws and moves so far, and they are played again
//! under the files as they now stand.

mod clicks;
mod comparison;
mod effort;
mod rules;
mod setup;
mod table;
mod view;

use serde::Serialize;

pub use comparison::{CompareRequest, compare};
pub use effort::Clock;
pub use rules::describe;
pub use setup::Setup;
pub use table::{PlayRequest, play};

use super::Error;
use crate::diagnostic::{Colour, FileId};
use crate::syntax::{self, Heading};

const MOST_DIAGNOSTICS: usize = 20;

/// Why a well-formed question has no answer.
#[derive(Serialize)]
pub struct Unanswered {
    message: String,
    /// As `check` prints them.
    faults: Vec<String>,
}

impl From<Error> for Unanswered {
    fn from(error: Error) -> Self {
        let Error::Faults(mut faults) = error else {
            return Self { message: error.to_string(), faults: Vec::new() };
        };
        faults.diagnostics.retain(|it| it.is_error());
        let message = match faults.diagnostics.len() {
            1 => "There is a fault in the rules.".to_owned(),
            many => format!("There are {many} faults in the rules."),
        };
        Self { message, faults: faults.excerpts(Colour::Plain).take(MOST_DIAGNOSTICS).collect() }
    }
}

/// A game or variant among which the page offers a choice.
#[derive(Serialize)]
pub struct Listed {
    file: String,
    /// None if its heading cannot be read.
    title: Option<String>,
}

impl Listed {
    /// None for a part of a game.
    pub fn of(file: String, text: &str) -> Option<Self> {
        let title = match syntax::parse(FileId::default(), text, &mut Vec::new()).heading {
            Some(Heading::Part { .. }) => return None,
            Some(Heading::Game { title } | Heading::Variant { title, .. }) => Some(title.text),
            None => None,
        };
        Some(Self { file, title })
    }
}
