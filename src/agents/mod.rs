//! Programs that choose moves, and the seeded chance that they play with.
//!
//! A seed and a game's number decide that game on every platform and in every later release, so
//! nothing here may change the way in which random numbers are drawn or used.

mod chance;
mod greedy;
mod search;
mod standing;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use chance::{Chance, ThrowStream};
pub use standing::leader;

use crate::compile::{Throw, ThrowTable};
use crate::diagnostic::did_you_mean;
use crate::engine::{Fault, Machine, Prompt};

const DEFAULT_ITERATIONS: u32 = 1_000;
const MAX_ITERATIONS: u32 = 10_000_000;

/// A way of playing, as the command line and claims name it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum AgentSpec {
    #[default]
    Random,
    Greedy,
    /// Monte Carlo tree search, with so many iterations for each move.
    Search(u32),
    /// One that a program has brought, and which no command can name.
    Own(Arc<dyn Strategy>),
}

pub trait Strategy: Send + Sync + fmt::Debug {
    fn name(&self) -> &str;

    /// An index into the machine's moves, of which there are at least two.
    fn choose(&self, machine: &Machine, chance: &mut Chance) -> usize;
}

impl PartialEq for dyn Strategy {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self, other)
    }
}

impl AgentSpec {
    /// The agent for one seat in one game. Games are numbered from 1, seats from 0.
    pub fn build<'p>(&self, seed: u64, game_number: u64, seat: usize) -> Agent<'p> {
        Agent { spec: self.clone(), chance: Chance::for_seat(seed, game_number, seat), scratch: None }
    }

    /// One agent for each seat, from a list that names none (random play), one for all, or one each.
    pub fn for_seats(listed: &[AgentSpec], players: &[String]) -> Result<Vec<AgentSpec>, String> {
        match listed {
            [] => Ok(vec![AgentSpec::Random; players.len()]),
            [first, rest @ ..] if rest.iter().all(|it| it == first) => Ok(vec![first.clone(); players.len()]),
            _ if listed.len() == players.len() => Ok(listed.to_vec()),
            _ => Err(format!(
                "{} agents are named, but the players are: {}\nName one agent for all, or one for each.",
                listed.len(),
                players.join(", ")
            )),
        }
    }
}

impl FromStr for AgentSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let (name, budget) = text.split_once(':').map_or((&*text, None), |(name, rest)| (name, Some(rest)));
        match (name, budget) {
            ("random", None) => Ok(Self::Random),
            ("greedy", None) => Ok(Self::Greedy),
            ("random" | "greedy", Some(_)) => Err(format!("`{name}` takes no number; only `search` does")),
            ("search" | "mcts", None) => Ok(Self::Search(DEFAULT_ITERATIONS)),
            ("search" | "mcts", Some(budget)) => match budget.parse() {
                Ok(iterations @ 1..=MAX_ITERATIONS) => Ok(Self::Search(iterations)),
                _ => Err(format!("a search takes 1 to {MAX_ITERATIONS} iterations, as in `search:200`")),
            },
            _ => {
                let help = did_you_mean(name, ["random", "greedy", "search"])
                    .unwrap_or_else(|| "The agents are: random, greedy, search:N.".to_owned());
                Err(format!("there is no agent called `{name}`. {help}"))
            }
        }
    }
}

impl fmt::Display for AgentSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Greedy => f.write_str("greedy"),
            Self::Search(iterations) => write!(f, "search:{iterations}"),
            Self::Own(strategy) => write!(f, "own:{}", strategy.name()),
        }
    }
}

impl serde::Serialize for AgentSpec {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A player of one program's games.
pub struct Agent<'p> {
    spec: AgentSpec,
    chance: Chance,
    /// Where moves are tried out; made when first needed.
    scratch: Option<Machine<'p>>,
}

impl<'p> Agent<'p> {
    /// An index into the moves of a machine that is asking for one.
    #[inline]
    pub fn choose(&mut self, machine: &Machine<'p>) -> Result<usize, Fault> {
        match self.spec {
            AgentSpec::Random => Ok(self.chance.below(machine.moves().len())),
            _ => self.deliberate(machine),
        }
    }

    fn deliberate(&mut self, machine: &Machine<'p>) -> Result<usize, Fault> {
        if machine.moves().len() == 1 {
            return Ok(0);
        }
        let scratch =
            self.scratch.get_or_insert_with(|| Machine::new(machine.program(), machine.max_turns()));
        match &self.spec {
            AgentSpec::Search(iterations) => search::choose(machine, scratch, *iterations, &mut self.chance),
            AgentSpec::Own(strategy) => Ok(strategy.choose(machine, &mut self.chance)),
            _ => greedy::choose(machine, scratch, &mut self.chance),
        }
    }
}

/// An agent in every seat and a stream of throws: all that a machine needs to play by itself.
pub struct Players<'p> {
    seed: u64,
    agents: Vec<Agent<'p>>,
    throws: ThrowStream,
}

impl<'p> Players<'p> {
    pub fn new(seats: &[AgentSpec], seed: u64) -> Self {
        let agents = seats.iter().enumerate().map(|(seat, spec)| spec.build(seed, 1, seat)).collect();
        Self { seed, agents, throws: ThrowStream::new(seed, 1) }
    }

    /// Gets ready for the game with this number, without allocating.
    pub fn begin(&mut self, game_number: u64) {
        self.throws = ThrowStream::new(self.seed, game_number);
        for (seat, agent) in self.agents.iter_mut().enumerate() {
            agent.chance = Chance::for_seat(self.seed, game_number, seat);
        }
    }

    /// The mover's choice, as an index into the machine's moves.
    #[inline]
    pub fn choose(&mut self, machine: &Machine<'p>) -> Result<usize, Fault> {
        self.agents[machine.state().mover()].choose(machine)
    }

    #[inline]
    pub fn throw(&mut self, table: &ThrowTable) -> Throw {
        self.throws.throw(table)
    }

    /// Makes the throw or the move that the machine is asking for.
    #[inline(always)]
    pub fn answer(&mut self, machine: &mut Machine<'p>, prompt: Prompt) -> Result<Prompt, Fault> {
        match prompt {
            Prompt::Move => {
                let index = self.choose(machine)?;
                machine.play(machine.moves()[index])
            }
            Prompt::Throw(table) => machine.throw(self.throw(&machine.game().throws[table])),
            Prompt::Over => Ok(Prompt::Over),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::AgentSpec;

    #[test]
    fn reads_the_names_of_agents() {
        for (text, written) in [("Random", "random"), ("mcts:50", "search:50"), ("search", "search:1000")] {
            assert_eq!(text.parse::<AgentSpec>().unwrap().to_string(), written);
        }
        for text in ["", "search:0", "search:x", "greedy:3", "randon"] {
            assert!(text.parse::<AgentSpec>().is_err(), "{text}");
        }
    }
}
