//! The moves of a record that threw away much of the mover's chance.

use serde::Serialize;

use super::opponents::{Hint, Opponents, percent};
use crate::agents::AgentSpec;
use crate::api::Result;
use crate::session::Session;
use crate::study::runner::Runner;

/// When a move is made, and by whom.
#[derive(Serialize)]
struct Moment {
    /// Among the moves of the game, from 1.
    number: u64,
    turn: u32,
    player: String,
}

#[derive(Serialize)]
pub(super) struct Blunder {
    #[serde(flatten)]
    moment: Moment,
    played: Hint,
    best: Hint,
}

pub(super) struct Critic {
    opponents: Opponents,
    /// A move is a blunder if it gives away so many hundredths of a game.
    points: u8,
    /// The move that is still to be made, and what it may be, the best first.
    awaited: Option<(Moment, Vec<Hint>)>,
    pub blunders: Vec<Blunder>,
}

impl Critic {
    pub fn new(points: u8) -> Self {
        Self { opponents: Opponents::default(), points, awaited: None, blunders: Vec::new() }
    }

    /// To be called at the start and after each act. Gives a line on the move just made, if that was a blunder.
    pub fn watch(&mut self, session: &Session, runner: Runner) -> Result<Option<String>> {
        let next = session.state().moves_played() + 1;
        let made = self.awaited.take_if(|(moment, _)| moment.number < next).and_then(|(moment, hints)| {
            let notation = session.acts().last()?.written();
            let (played, best) = (hints.iter().find(|it| it.notation == notation)?.clone(), hints[0].clone());
            let is_blunder = (best.worth - played.worth) * 100.0 >= self.points.into();
            is_blunder.then_some(Blunder { moment, played, best })
        });
        if self.awaited.is_none() && session.legal_moves().len() > 1 {
            let hints = self.opponents.hints(&AgentSpec::SKILLED, session, runner)?;
            let (turn, player) = (session.state().turn(), session.mover().to_owned());
            self.awaited = Some((Moment { number: next, turn, player }, hints));
        }
        let line = made.as_ref().map(|Blunder { played, best, .. }| {
            format!(
                "    ?? a blunder: {} after it, but {} after {}",
                played.outlook(),
                best.outlook(),
                best.notation
            )
        });
        self.blunders.extend(made);
        Ok(line)
    }

    pub fn summary(&self, players: &[String]) -> String {
        let of_player = |player: &String| {
            let own = self.blunders.iter().filter(|it| it.moment.player == *player);
            format!("{player} {}", own.count())
        };
        format!(
            "Blunders, in the estimate of a skilled player: {}. Each is marked ??, and lowers the chance of winning by {} points or more.",
            players.iter().map(of_player).collect::<Vec<_>>().join(", "),
            self.points
        )
    }
}

impl Hint {
    fn outlook(&self) -> String {
        let draws = (self.nobody_wins >= 0.05).then(|| format!(" and {} to draw", percent(self.nobody_wins)));
        format!("{} to win{}", percent(self.wins), draws.unwrap_or_default())
    }
}
