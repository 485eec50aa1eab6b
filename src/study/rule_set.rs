//! A file, the choices made in it, and the game that they give.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::command::command_words;
use crate::apparatus::grounds::{Conjecture, conjectures};
use crate::apparatus::{Apparatus, Choices, ClauseId, ReadingId};
use crate::compile::{self, Game};
use crate::diagnostic::Diagnostic;
use crate::engine::{Program, Watch};

/// A file with a reading for each of its cruxes.
#[derive(Clone)]
pub struct Chosen<'a> {
    pub(crate) apparatus: &'a Apparatus,
    pub(crate) choices: Choices,
    /// The readings that were asked for, which a study leaves as they are.
    pub(crate) held: Vec<ReadingId>,
}

#[derive(Clone)]
pub struct RuleSet<'a> {
    /// What a comparison calls it: the name of a reading or of a file.
    pub name: String,
    pub apparatus: &'a Apparatus,
    pub choices: Choices,
    pub game: Arc<Game>,
    /// The reading that it stands for, when those of one crux are compared.
    pub reading: Option<ReadingId>,
}

impl<'a> RuleSet<'a> {
    pub fn new(apparatus: &'a Apparatus, choices: Choices) -> Result<Self, Vec<Diagnostic>> {
        let game = compile::compile(apparatus, &choices)?.into();
        Ok(Self { name: apparatus.file_name(), apparatus, choices, game, reading: None })
    }

    pub fn program(&self, watch: Watch) -> Program {
        Program::new(self.game.clone(), watch)
    }

    pub fn command_words(&self) -> String {
        command_words(self.apparatus, &self.choices)
    }

    pub fn conjectures(&self) -> Vec<Conjecture> {
        conjectures(self.apparatus, &self.choices)
    }

    /// Each param as `name=value`.
    pub fn settings(&self) -> Vec<String> {
        self.game.params.iter().map(|(name, value)| format!("{name}={value}")).collect()
    }

    /// The clauses in force here that the other does not have, word for word.
    pub fn clauses_not_in(&self, other: &RuleSet) -> Vec<ClauseId> {
        let theirs: FxHashSet<_> = other.game.clauses.iter().map(|id| other.wording(*id)).collect();
        self.game.clauses.iter().copied().filter(|id| !theirs.contains(&self.wording(*id))).collect()
    }

    fn wording(&self, id: ClauseId) -> Vec<&'a str> {
        self.apparatus.sources.text(self.apparatus.clause(id).span).split_whitespace().collect()
    }
}
