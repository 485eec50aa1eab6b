//! The agents of a game that a person plays or looks over.

use itertools::Itertools;
use serde::Serialize;

use crate::agents::skilled::{Prospect, Thinker};
use crate::agents::{AgentSpec, Mind};
use crate::api::{DEFAULT_SEED, Error, Result};
use crate::report::document::{Document, Table};
use crate::session::Session;
use crate::session::seats::Seating;
use crate::session::transcript::move_text;
use crate::study::casting::Casting;
use crate::study::runner::{Runner, unless_stopped};

/// Each is made ready when it is first needed. A skilled one is the first learner of the usual seed, whatever the
/// seed of the game, so that it need be learnt only once.
#[derive(Default)]
pub struct Opponents(Vec<(AgentSpec, Mind)>);

/// A legal move, and how the game is likely to end after it.
#[derive(Clone, Serialize)]
pub struct Hint {
    #[serde(rename = "move")]
    pub notation: String,
    #[serde(skip)]
    text: String,
    /// The mover's chance of winning, and the chance that nobody does.
    pub wins: f64,
    pub nobody_wins: f64,
    #[serde(skip)]
    pub worth: f64,
}

impl Opponents {
    fn ready(&mut self, agent: &AgentSpec, session: &Session, runner: Runner) -> Result<Mind> {
        if let Some((_, mind)) = self.0.iter().find(|(known, _)| known == agent) {
            return Ok(mind.clone());
        }
        let (game, agents) = (session.machine().program().game(), std::slice::from_ref(agent));
        let cast = Casting { game, agents, seed: DEFAULT_SEED, games: 1..2, duel: None }.cast(runner);
        let mind = cast
            .map_err(|halt| halt.map(|it| Error::in_play(session.apparatus(), it.fault)))?
            .minds
            .remove(0);
        self.0.push((agent.clone(), mind.clone()));
        Ok(mind)
    }

    /// Makes the next throw or move, if it is not a person's to make.
    pub fn act(&mut self, seating: &Seating, session: &mut Session, runner: Runner) -> Result {
        let played = match seating.agent_to_move(session) {
            None => seating.throw(session, 1),
            Some(_) if session.legal_moves().len() == 1 => session.play_nth(0),
            Some(agent) => {
                let (state, mind) = (session.state(), self.ready(agent, session, runner)?);
                let mut agent = mind.seated(seating.seed, state.moves_played() + 1, state.mover());
                let chosen = unless_stopped(agent.choose(session.machine(), &|| runner.may_think()))?;
                chosen.and_then(|index| session.play_nth(index))
            }
        };
        played.map_err(|fault| Error::in_play(session.apparatus(), fault))
    }

    /// One for each legal move, the best first.
    pub fn hints(&mut self, agent: &AgentSpec, session: &Session, runner: Runner) -> Result<Vec<Hint>> {
        let Mind::Skilled { learners, .. } = self.ready(agent, session, runner)? else {
            return Ok(Vec::new());
        };
        let prospects = Thinker::new(session.machine().program()).prospects(&learners[0], session.machine());
        let prospects = prospects.map_err(|fault| Error::in_play(session.apparatus(), fault))?;
        let hints =
            session.legal_moves().iter().zip(prospects).map(|(info, Prospect { win, even, worth })| Hint {
                notation: info.notation.clone(),
                text: move_text(info),
                wins: win.into(),
                nobody_wins: even.into(),
                worth: worth.into(),
            });
        Ok(hints.sorted_by(|a, b| b.worth.total_cmp(&a.worth)).collect())
    }
}

/// An estimate is not called certain unless the search has seen the end.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        percent @ (0.0 | 100.0) => format!("{percent}%"),
        ..0.5 => "under 1%".to_owned(),
        99.5.. => "over 99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

pub(super) fn hints_table(hints: &[Hint], mover: &str) -> Document {
    const MOST: usize = 20;
    let has_draws = hints.iter().any(|hint| hint.nobody_wins >= 0.01);
    let columns = 2 + usize::from(has_draws);
    let mut table = Table::new(["move", &format!("{mover} wins"), "nobody wins"].into_iter().take(columns));
    for hint in hints.iter().take(MOST) {
        table.push(
            [hint.text.clone(), percent(hint.wins), percent(hint.nobody_wins)].into_iter().take(columns),
        );
    }
    let mut document = Document::default();
    document.table(2, table);
    document.paragraphs(2, (hints.len() > MOST).then(|| format!("and {} worse", hints.len() - MOST)));
    document.paragraph(
        0,
        "These are the estimates of a player that has learnt these rules, if everyone plays on as it would.",
    );
    document
}
