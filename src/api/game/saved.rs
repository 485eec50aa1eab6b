//! A recorded game, and the rules under which it is taken up again.

use std::path::Path;

use super::replay::follow;
use crate::api::rules::compile;
use crate::api::{Error, Faults, Result, Selection};
use crate::apparatus::{Apparatus, Choices, Conflict};
use crate::compile;
use crate::diagnostic::{FileId, SourceMap};
use crate::engine::{DEFAULT_MAX_TURNS, Program, Watch};
use crate::input::Files;
use crate::session::record::{self, Record};
use crate::session::{Act, Session};
use crate::study::RuleSet;

pub use crate::session::record::is_record as holds_record;

/// Whether a record holds nothing but what `run` can play again.
pub fn is_only_of_agents(text: &str, apparatus: &Apparatus) -> bool {
    Record::parse(FileId::default(), text).is_ok_and(|record| record.is_only_of_agents(apparatus.title()))
}

/// By default, one in which nothing has been played.
#[derive(Default)]
pub struct SavedGame {
    pub(super) record: Record,
    /// The file that it was read from, if any.
    sources: SourceMap,
}

pub struct Prepared<'a> {
    pub(super) saved: &'a SavedGame,
    pub(crate) rules: RuleSet<'a>,
    program: Program,
    max_turns: u32,
}

impl Prepared<'_> {
    pub(super) fn start(&self) -> Result<Session<'_>> {
        let apparatus = self.rules.apparatus;
        Session::start(apparatus, &self.program, self.max_turns).map_err(|it| Error::in_play(apparatus, it))
    }

    /// Each throw where the game asks for it. If some act is refused, all as they are written.
    pub fn acts_in_order(&self) -> Result<Vec<Act>> {
        let (mut session, written) = (self.start()?, &self.saved.record.acts);
        follow(&mut session, written, None, &mut |_| Ok(()))?;
        Ok(if session.acts().len() == written.len() { session.acts() } else { written }.to_vec())
    }
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("cannot read `{}`: {cause}", path.display()))
}

impl SavedGame {
    pub fn read(path: &Path, files: &dyn Files) -> Result<Self> {
        Self::parse(path, files.read(path).map_err(|cause| unreadable(path, cause))?)
    }

    pub fn parse(path: &Path, text: String) -> Result<Self> {
        if !record::is_record(&text) {
            return Err(unreadable(path, "it is not a game record, which begins with `ludus record 1`"));
        }
        let mut sources = SourceMap::default();
        let file = sources.add(path, text);
        let record = Record::parse(file, &sources.file(file).text)
            .map_err(|faults| Error::Faults(Faults::new(faults, &sources)))?;
        Ok(Self { record, sources })
    }

    /// From two lists, with spaces or commas between their items.
    pub fn of_lists(moves: &str, throws: &str) -> Self {
        let words = |list| record::words(FileId::default(), list, 0).into_iter().map(|it| it.text);
        let acts = words(throws).map(Act::Throw).chain(words(moves).map(Act::Move)).collect();
        Self { record: Record { acts, ..Record::default() }, sources: SourceMap::default() }
    }

    pub(super) fn is_from_file(&self) -> bool {
        !self.sources.files().is_empty()
    }

    pub fn seed(&self) -> Option<u64> {
        self.record.seed
    }

    /// Whether it was played from this game or variant, as far as the title tells.
    pub fn is_of(&self, apparatus: &Apparatus) -> bool {
        self.has_title(apparatus.title())
    }

    pub fn has_title(&self, title: &str) -> bool {
        self.record.game.as_ref().is_none_or(|game| record::after_title(game, title).is_some())
    }

    pub fn prepare<'a>(
        &'a self,
        apparatus: &'a Apparatus,
        asked: &Selection,
        max_turns: Option<u32>,
    ) -> Result<Prepared<'a>> {
        let rules = compile(apparatus, self.choices(apparatus, asked)?)?;
        let max_turns = max_turns.or(self.record.max_turns).unwrap_or(DEFAULT_MAX_TURNS);
        Ok(Prepared { saved: self, program: rules.program(Watch::Everything), rules, max_turns })
    }

    /// The recorded choices, and over them those asked for. Another variant keeps its own
    /// readings, since they are the reason for replaying under it.
    fn choices(&self, apparatus: &Apparatus, asked: &Selection) -> Result<Choices> {
        let is_same = self.is_of(apparatus);
        let at_fault = |fault| Error::Faults(Faults::new(vec![fault], &self.sources));
        let recorded = self.record.choices.iter().filter(|_| is_same).map(|it| apparatus.chosen_reading(it));
        let recorded = recorded.collect::<Result<Vec<_>, _>>().map_err(at_fault)?;
        let conflict = |it: Conflict| Error::in_rules(apparatus, vec![it.diagnostic(apparatus)]);
        let mut choices = apparatus.settle(&recorded).map_err(conflict)?;
        // A param that was left as the rules give it must be free to follow another reading.
        let given = compile::compile(apparatus, &choices).map(|game| game.params).unwrap_or_default();
        for (param, value) in &self.record.settings {
            match apparatus.find_param(&param.text) {
                Ok(()) if given.contains(&(param.text.clone(), *value)) => {}
                Ok(()) => drop(choices.params.insert(param.text.clone(), *value)),
                Err(unknown) if is_same => return Err(at_fault(unknown.at(param.span))),
                Err(_) => {}
            }
        }
        let asked = asked.apply(apparatus)?;
        let mut choices = apparatus.adjust(&choices, &asked.held).map_err(conflict)?;
        choices.params.extend(asked.choices.params);
        Ok(choices)
    }
}
