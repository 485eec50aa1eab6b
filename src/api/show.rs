//! Showing a game without playing it.

use super::{Chosen, Error, Result};
use crate::apparatus::ClauseId;
use crate::diagnostic::did_you_mean;
use crate::engine::{DEFAULT_MAX_TURNS, Machine, State, Watch};
use crate::report::show::{ShowReport, Subject};
use crate::report::svg::{Diagram, Drawing};
use crate::study::RuleSet;

pub enum Topic {
    Overview,
    Rulebook,
    Crux(String),
    Clause(String),
}

pub fn show<'a>(chosen: &Chosen<'a>, topic: &Topic) -> Result<ShowReport<'a>> {
    let rules = chosen.compile()?;
    let subject = match topic {
        Topic::Overview => Subject::Overview(opening(&rules)?),
        Topic::Rulebook => Subject::Rulebook(opening(&rules)?),
        Topic::Crux(name) => Subject::Crux(rules.apparatus.find_crux(name)?),
        Topic::Clause(name) => Subject::Clauses(clauses_called(&rules, name)?),
    };
    Ok(ShowReport { rules, subject })
}

pub(super) fn opening(rules: &RuleSet) -> Result<State> {
    let program = rules.program(Watch::Nothing);
    let mut machine = Machine::new(&program, DEFAULT_MAX_TURNS);
    machine.start().map_err(|fault| Error::in_play(rules.apparatus, fault))?;
    Ok(machine.state().clone())
}

fn clauses_called(RuleSet { apparatus, game, .. }: &RuleSet, name: &str) -> Result<Vec<ClauseId>> {
    let named: Vec<_> = apparatus.clause_ids().filter(|id| apparatus.clause_name(*id) == name).collect();
    if let Some(in_force) = named.iter().find(|id| game.clauses.contains(id)) {
        return Ok(vec![*in_force]);
    }
    if named.is_empty() {
        let help = did_you_mean(name, apparatus.clause_ids().map(|id| apparatus.clause_name(id)))
            .unwrap_or_else(|| "Without `--clause`, they are all listed.".to_owned());
        return Err(Error::Request(format!("there is no clause called `{name}`\n{help}")));
    }
    Ok(named)
}

/// The board as play begins, and the first player's tracks.
pub fn draw_board(chosen: &Chosen) -> Result<Drawing> {
    let rules @ RuleSet { apparatus, game, .. } = &chosen.compile()?;
    let mut parts = vec![Diagram::new(game, "At the start").position(&opening(rules)?).draw().headed()];
    if !game.board.tracks.is_empty() {
        parts.push(
            Diagram::new(game, &format!("The way that {} goes", game.players[0])).tracks(0).draw().headed(),
        );
    }
    Ok(Drawing::stack(apparatus.title(), &parts))
}
