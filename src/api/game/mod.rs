//! Following one game: played by agents, from a record, or by hand.

mod blunders;
mod opponents;
mod replay;
mod saved;
mod typed;

use serde::Serialize;

pub(super) use opponents::{Opponents, percent};
pub use replay::{ReplayRequest, replay};
pub use saved::{SavedGame, holds_record, is_only_of_agents};
pub use typed::{Heard, TypedGame};

pub use crate::report::commentary::Boards;
pub use crate::session::seats::{Seat, Seating};

use super::{Chosen, Error, Result};
use crate::agents::skilled::learner_in;
use crate::agents::{AgentSpec, Players};
use crate::engine::{Prompt, Watch};
use crate::report::Report;
use crate::report::commentary::{Commentary, add_result, heading};
use crate::report::document::{Document, Medium};
use crate::report::provenance::Provenance;
use crate::session::comments::Comments;
use crate::session::transcript::{self, Line};
use crate::session::{GameResult, Session, moves_and_throws, record};
use crate::study::RuleSet;
use crate::study::casting::Casting;
use crate::study::runner::{Runner, unless_stopped};
use crate::study::simulate::Plan;

/// Takes each part of a game's story as soon as it is made.
pub type Listener<'a> = &'a mut dyn FnMut(&Document) -> std::io::Result<()>;

/// A game as far as it went.
#[derive(Serialize)]
pub struct GameReport<'a> {
    #[serde(skip)]
    rules: RuleSet<'a>,
    /// If agents played it.
    #[serde(skip)]
    plan: Option<Plan>,
    /// What follows the story, which has been told as it went on.
    #[serde(skip)]
    pub ending: Document,
    result: GameResult,
    moves: Vec<String>,
    throws: Vec<String>,
    /// In the last position.
    legal_moves: Vec<String>,
    transcript: Vec<Line>,
    #[serde(flatten)]
    replayed: Option<replay::Replayed>,
}

impl<'a> GameReport<'a> {
    fn new(rules: &RuleSet<'a>, session: &Session, result: GameResult, ending: Document) -> Self {
        let [moves, throws] =
            moves_and_throws(session.acts()).map(|it| it.into_iter().map(String::from).collect());
        let (rules, legal_moves, transcript) =
            (rules.clone(), session.notations(), transcript::lines(session));
        Self { rules, plan: None, ending, result, moves, throws, legal_moves, transcript, replayed: None }
    }
}

impl Report for GameReport<'_> {
    /// Without the boards that were drawn on the way, which are not kept.
    fn compose(&self, document: &mut Document, _: Medium) {
        document.append(heading(self.rules.apparatus, &self.rules.choices));
        document.line_each(self.transcript.iter().filter_map(Line::for_terminal)).append(self.ending.clone());
    }

    fn json(&self, arguments: &[String]) -> serde_json::Value {
        self.plan.iter().fold(Provenance::new(arguments, &self.rules), Provenance::with_play).above(self)
    }
}

pub struct RunRequest {
    pub seed: u64,
    /// Among those that `simulate` plays from the seed.
    pub game_number: u64,
    pub agents: Vec<AgentSpec>,
    /// None for the one that suits the agents.
    pub max_turns: Option<u32>,
    pub boards: Boards,
}

/// Lets agents play, and tells the `story`. The record goes to `keep` even if the rules break down.
pub fn run<'a>(
    chosen: &Chosen<'a>,
    request: &RunRequest,
    story: Listener,
    keep: Option<&dyn Fn(String) -> Result>,
    runner: Runner,
) -> Result<GameReport<'a>> {
    let RunRequest { seed, game_number, max_turns, boards, .. } = *request;
    let rules @ RuleSet { apparatus, choices, game, .. } = &chosen.compile()?;
    let agents = AgentSpec::for_seats(&request.agents, &game.players).map_err(Error::Request)?;
    let max_turns = max_turns.unwrap_or(AgentSpec::turn_limit(&agents));
    let learner = learner_in(game_number) as u64;
    let casting = Casting { game, agents: &agents, seed, games: learner + 1..learner + 2, duel: None };
    let cast = casting.cast(runner).map_err(|halt| halt.map(|it| Error::in_play(apparatus, it.fault)))?;
    let (program, broke) = (rules.program(Watch::Everything), |fault| Error::in_play(apparatus, fault));
    let mut session = Session::start(apparatus, &program, max_turns).map_err(broke)?;
    let seating =
        Seating { seats: agents.iter().cloned().map(Seat::Agent).collect(), seed, own_throws: false };
    let mut commentary = Commentary::new(&session, boards);
    let mut opening = heading(apparatus, choices);
    opening.line(&format!("Seed {seed}, game {game_number}; {}", seating.text(&game.players)));
    commentary.add_opening(&mut opening, &session);
    let mut told = story(&opening);
    let mut players = Players::new(&cast.minds, seed);
    players.begin(game_number);
    let mut step = Ok(true);
    // A reader who has stopped listening, as `head` does, still wants the record.
    while matches!(step, Ok(true)) && (told.is_ok() || keep.is_some()) {
        runner.go_on()?;
        step = match session.prompt() {
            Prompt::Move => unless_stopped(players.choose_while(session.machine(), &|| runner.may_think()))?
                .and_then(|index| session.play_nth(index).map(|()| true)),
            _ => session.step(&mut players),
        };
        told = told.and_then(|()| story(&commentary.news(&session)));
    }
    let played = step.and_then(|_| session.result());
    if let Some(keep) = keep {
        keep(record::write(&Comments::default(), &session, choices, &seating, played.as_ref().ok()))?;
    }
    told?;
    let (result, mut ending) = (played.map_err(broke)?, Document::default());
    commentary.add_board(&mut ending, &session);
    add_result(&mut ending, apparatus, &result);
    ending.conjectures(&rules.conjectures());
    Ok(GameReport {
        plan: Some(Plan::new(1, seed, agents, max_turns)),
        ..GameReport::new(rules, &session, result, ending)
    })
}
