//! `ludus simulate`, and the options of every command that plays many games.

use super::common::{AgentsTurnLimit, Output};
use super::game::GameArgs;
use super::table::TableArgs;
use crate::api::{self, AgentSpec, DEFAULT_SEED, Result, Sampling, SkillGames};
use crate::running::Threads;

#[derive(clap::Args)]
pub struct SampleArgs {
    /// How many games to play under each set of rules
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    pub games: u64,
    /// The same seed gives the same games
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
    /// How many threads to use; it changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Who plays, one for all seats or one for each: random, greedy, search:N, skilled, perfect [default: random]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub agents: Vec<AgentSpec>,
    #[command(flatten)]
    pub limit: AgentsTurnLimit,
}

impl SampleArgs {
    pub fn threads(&self) -> std::io::Result<Threads> {
        Threads::new(self.threads)
    }

    pub fn sampling(&self) -> Sampling {
        let (seed, agents, max_turns) = (self.seed, self.agents.clone(), self.limit.max_turns);
        Sampling { seed, agents, max_turns, ..Sampling::of_random_games(self.games) }
    }
}

#[derive(clap::Args)]
pub struct MeasureArgs {
    /// Take these too: lead-changes, skill, clauses, any that the file declares, or all (all but skill)
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    pub measures: Vec<String>,
    /// How many games measure skill
    #[arg(id = "skill-games", long, value_name = "N", default_value_t = SkillGames::default().games, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    skill_games: u64,
    /// How many iterations the search has for each move in them
    #[arg(id = "skill-iterations", long, value_name = "N", default_value_t = SkillGames::default().iterations, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    skill_iterations: u32,
}

impl MeasureArgs {
    pub fn of(&self, sample: &SampleArgs) -> Sampling {
        let skill = SkillGames { games: self.skill_games, iterations: self.skill_iterations };
        Sampling { measures: self.measures.clone(), skill, ..sample.sampling() }
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    measures: MeasureArgs,
    #[command(flatten)]
    table: TableArgs,
}

pub fn run(Args { game, sample, measures, table }: Args, out: &mut Output) -> Result {
    let (destination, apparatus) = (table.destination()?, game.load()?);
    let report = api::simulate(&game.choose(&apparatus)?, &measures.of(&sample), sample.threads()?.runner())?;
    destination.send(&report, out)
}
