//! `ludus simulate`, and the options of every command that plays many games.

use std::io::Write;

use super::common::{Failure, GameArgs, Opened, Outcome, TableFormat, TurnLimit, fail, write_json};
use crate::agents::AgentSpec;
use crate::apparatus::{Apparatus, Choices};
use crate::compile::Game;
use crate::report::simulate::{Report, fault_diagnostic};
use crate::running::{bar, pool};
use crate::study::measures::Measure;
use crate::study::parallel::GameFault;
use crate::study::runner::Runner;
use crate::study::simulate::{DEFAULT_SEED, Plan, SkillGames, simulate};

#[derive(Clone, Debug, clap::Args)]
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
    /// Who plays, one for all seats or one for each: random, greedy, search:N [default: random]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub agents: Vec<AgentSpec>,
    #[command(flatten)]
    pub limit: TurnLimit,
}

impl SampleArgs {
    pub fn pool(&self) -> Outcome<rayon::ThreadPool> {
        Ok(pool(self.threads)?)
    }

    /// A plan that takes the basic measures only.
    pub fn plan(&self, game: &Game) -> Outcome<Plan> {
        let agents = AgentSpec::for_seats(&self.agents, &game.players).map_err(Failure::Usage)?;
        Ok(Plan::new(self.games, self.seed, agents, self.limit.max_turns))
    }

    /// Prints a fault that arose in play, with the command that shows it.
    pub fn fail(&self, apparatus: &Apparatus, choices: &Choices, fault: &GameFault) -> Failure {
        fail(&[fault_diagnostic(apparatus, choices, self.limit.max_turns, fault)], &apparatus.sources)
    }
}

#[derive(Clone, Debug, clap::Args)]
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
    pub fn add_to(&self, plan: &mut Plan, apparatus: &Apparatus) -> Outcome {
        plan.skill = SkillGames { games: self.skill_games, iterations: self.skill_iterations };
        for name in &self.measures {
            match (Measure::find(apparatus, name), name.as_str()) {
                (Ok(measure), _) => plan.measures.push(measure),
                (_, "clauses") => plan.counts_clauses = true,
                (_, "all") => {
                    plan.measures.extend(Measure::further(apparatus));
                    plan.counts_clauses = true;
                }
                (Err(message), _) => return Err(Failure::Usage(message)),
            }
        }
        Ok(())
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
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
}

pub fn run(args: Args, arguments: &[String], out: &mut dyn Write) -> Outcome {
    let Opened { apparatus, choices, game } = &args.game.open()?;
    let mut plan = args.sample.plan(game)?;
    args.measures.add_to(&mut plan, apparatus)?;
    let played = simulate(
        apparatus,
        game,
        &plan,
        Runner::new(&args.sample.pool()?, &bar(plan.games_in_all(), "games")),
    );
    let summary = &played.or_else(|halt| Err(args.sample.fail(apparatus, choices, &halt.fault()?)))?;
    let report = Report { apparatus, choices, game, plan: &plan, summary };
    match args.format {
        TableFormat::Text => report.write_text(out)?,
        TableFormat::Json => write_json(out, &report.json(arguments))?,
        TableFormat::Csv => report.csv().write_csv(out)?,
        TableFormat::Markdown => report.write_markdown(out)?,
    }
    Ok(())
}
