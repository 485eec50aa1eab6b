//! The names of the ways of playing.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::Strategy;
use super::skilled::Effort;
use crate::diagnostic::did_you_mean;
use crate::engine::DEFAULT_MAX_TURNS;

const SKILLED_MAX_TURNS: u32 = 1_000;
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
    Skilled(Effort),
    Perfect,
    /// One that a program has brought, and which no command can name.
    Own(Arc<dyn Strategy>),
}

impl AgentSpec {
    pub const SKILLED: Self = Self::Skilled(Effort::USUAL);

    pub fn learns(&self) -> bool {
        matches!(self, Self::Skilled(_))
    }

    /// Where none is asked for. It is lower for skilled players, who think long and can often keep a game going for ever.
    pub fn turn_limit<'a>(agents: impl IntoIterator<Item = &'a AgentSpec>) -> u32 {
        if agents.into_iter().any(Self::learns) { SKILLED_MAX_TURNS } else { DEFAULT_MAX_TURNS }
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
            ("perfect", None) => Ok(Self::Perfect),
            ("random" | "greedy" | "perfect", Some(_)) => {
                Err(format!("`{name}` takes no number; only `search` and `skilled` do"))
            }
            ("skilled", None) => Ok(Self::SKILLED),
            ("skilled", Some(effort)) => match effort.parse() {
                Ok(effort) if (1..=Effort::GREATEST.0).contains(&effort) => Ok(Self::Skilled(Effort(effort))),
                _ => Err(format!(
                    "the effort of `skilled` is from 1 to {} hundredths of the usual, as in `skilled:200`",
                    Effort::GREATEST.0
                )),
            },
            ("search" | "mcts", None) => Ok(Self::Search(DEFAULT_ITERATIONS)),
            ("search" | "mcts", Some(budget)) => match budget.parse() {
                Ok(iterations @ 1..=MAX_ITERATIONS) => Ok(Self::Search(iterations)),
                _ => Err(format!("a search takes 1 to {MAX_ITERATIONS} iterations, as in `search:200`")),
            },
            _ => {
                let help = did_you_mean(name, ["random", "greedy", "search", "skilled", "perfect"])
                    .unwrap_or_else(|| {
                        "The agents are: random, greedy, search:N, skilled, perfect.".to_owned()
                    });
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
            Self::Skilled(Effort::USUAL) => f.write_str("skilled"),
            Self::Skilled(Effort(effort)) => write!(f, "skilled:{effort}"),
            Self::Perfect => f.write_str("perfect"),
            Self::Own(strategy) => write!(f, "own:{}", strategy.name()),
        }
    }
}

impl serde::Serialize for AgentSpec {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::AgentSpec;

    #[test]
    fn reads_the_names_of_agents() {
        for (text, written) in [
            ("Random", "random"),
            ("mcts:50", "search:50"),
            ("search", "search:1000"),
            ("skilled:100", "skilled"),
            ("skilled:5", "skilled:5"),
        ] {
            assert_eq!(text.parse::<AgentSpec>().unwrap().to_string(), written);
        }
        for text in
            ["", "search:0", "search:x", "greedy:3", "randon", "skilled:0", "skilled:10001", "perfect:2"]
        {
            assert!(text.parse::<AgentSpec>().is_err(), "{text}");
        }
    }
}
