//! People and agents at one game, in the terminal or in the workbench.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::{Entry, Session};
use crate::agents::{AgentSpec, ThrowStream};
use crate::engine::{Fault, Prompt};

#[derive(Clone, PartialEq)]
pub enum Seat {
    Human,
    Agent(AgentSpec),
}

impl FromStr for Seat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "human" | "person" | "me" => Ok(Self::Human),
            agent => agent.parse().map(Self::Agent).map_err(|cause| format!("{cause} A person is `human`.")),
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Agent(agent) = self { agent.fmt(f) } else { f.write_str("human") }
    }
}

pub struct Seating {
    pub seats: Vec<Seat>,
    pub seed: u64,
    /// Whether throws are typed in, as made with real sticks.
    pub own_throws: bool,
}

impl Seating {
    /// `south: random, north: human`
    pub fn text(&self, players: &[String]) -> String {
        players.iter().zip(&self.seats).map(|(player, seat)| format!("{player}: {seat}")).join(", ")
    }

    pub fn agent_to_move(&self, session: &Session) -> Option<&AgentSpec> {
        match (session.prompt(), &self.seats[session.state().mover()]) {
            (Prompt::Move, Seat::Agent(agent)) => Some(agent),
            _ => None,
        }
    }

    /// Whether the seed or an agent is to act next.
    pub fn is_automatic(&self, session: &Session) -> bool {
        self.agent_to_move(session).is_some() || !self.own_throws && session.awaited_throw().is_some()
    }

    /// Makes up to so many throws. The nth of a seed is always the same, so neither undoing nor resuming changes
    /// one's luck.
    pub fn throw(&self, session: &mut Session, most: usize) -> Result<(), Fault> {
        let Some(first) = session.awaited_throw().filter(|_| !self.own_throws) else { return Ok(()) };
        let mut stream = ThrowStream::new(self.seed, 1);
        session.throws.iter().for_each(|_| _ = stream.throw(first));
        for _ in 0..most {
            let Some(table) = session.awaited_throw() else { break };
            session.throw(stream.throw(table))?;
        }
        Ok(())
    }

    /// How many acts came before the last that a person made.
    pub fn before_last_by_person(&self, session: &Session) -> Option<usize> {
        let is_by_person = |entry: &Entry| match entry {
            Entry::Throw { .. } => Some(self.own_throws),
            Entry::Move { player, .. } => Some(self.seats[*player] == Seat::Human),
            _ => None,
        };
        session.entries().iter().filter_map(is_by_person).positions(|was_so| was_so).last()
    }
}
