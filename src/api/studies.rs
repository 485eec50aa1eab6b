//! The studies of one rule set.

use serde::Serialize;

use super::{Chosen, Error, Result};
use crate::agents::AgentSpec;
use crate::engine::Watch;
use crate::report::perft::PerftReport;
use crate::report::simulate::SimulationReport;
use crate::report::solve::SolutionReport;
use crate::study::measures::Measure;
use crate::study::parallel::GameFault;
use crate::study::runner::{Halt, Runner, Stopped};
use crate::study::simulate::{DEFAULT_SEED, Plan, SkillGames};
use crate::study::solve::Refusal;
use crate::study::{self, RuleSet};
use crate::wording::thousands;

const MAX_GAMES: u64 = 1_000_000_000_000;

/// Which games are played under each rule set, and what is measured in them.
#[derive(Clone, Debug, Serialize)]
pub struct Sampling {
    pub games: u64,
    pub seed: u64,
    /// None for random play, one for all seats, or one for each.
    pub agents: Vec<AgentSpec>,
    /// None for the one that suits the agents.
    pub max_turns: Option<u32>,
    /// Besides the basic ones: their names, `clauses` or `all`.
    pub measures: Vec<String>,
    pub skill: SkillGames,
}

impl Sampling {
    pub fn of_random_games(games: u64) -> Self {
        let (agents, measures, skill) = Default::default();
        Self { games, seed: DEFAULT_SEED, agents, max_turns: None, measures, skill }
    }

    pub(crate) fn plan(&self, RuleSet { apparatus, game, .. }: &RuleSet) -> Result<Plan> {
        if !(1..=MAX_GAMES).contains(&self.games) {
            return Err(Error::Request(format!(
                "a study needs at least one game, and at most {}",
                thousands(MAX_GAMES)
            )));
        }
        let agents = AgentSpec::for_seats(&self.agents, &game.players).map_err(Error::Request)?;
        let max_turns = self.max_turns.unwrap_or(AgentSpec::turn_limit(&agents));
        let mut plan = Plan { skill: self.skill, ..Plan::new(self.games, self.seed, agents, max_turns) };
        for name in &self.measures {
            match (Measure::find(apparatus, name), name.as_str()) {
                (Ok(measure), _) => plan.measures.push(measure),
                (_, "clauses") => plan.counts_clauses = true,
                (_, "all") => {
                    plan.measures.extend(Measure::further(apparatus));
                    plan.counts_clauses = true;
                }
                (Err(message), _) => return Err(Error::Request(message)),
            }
        }
        Ok(plan)
    }
}

pub(super) fn broke_down(rules: &RuleSet, plan: &Plan, fault: &GameFault) -> Error {
    Error::in_rules(rules.apparatus, vec![fault.diagnostic(rules.apparatus, &rules.choices, plan.max_turns)])
}

pub fn simulate<'a>(
    chosen: &Chosen<'a>,
    sampling: &Sampling,
    runner: Runner,
) -> Result<SimulationReport<'a>> {
    let rules = chosen.compile()?;
    let plan = sampling.plan(&rules)?;
    let blame = |halt: Halt<GameFault>| halt.map(|fault| broke_down(&rules, &plan, &fault));
    let cast = plan.casting(&rules.game).cast(runner).map_err(blame)?;
    runner.expect(plan.games_in_all(), "games");
    let summary =
        study::simulate::simulate(rules.apparatus, &rules.game, &plan, &cast, runner).map_err(blame)?;
    Ok(SimulationReport { rules, plan, summary })
}

pub fn perft<'a>(
    chosen: &Chosen<'a>,
    depth: usize,
    max_turns: u32,
    runner: Runner,
) -> Result<PerftReport<'a>> {
    let (apparatus, rules) = (chosen.apparatus, chosen.compile()?);
    if rules.game.has_chance() {
        let why = "has throws, and `perft` is for games without chance\nUse `ludus simulate` to measure it.";
        return Err(Error::Failed(format!("{} {why}", apparatus.title())));
    }
    let counts = study::perft::perft(&rules.program(Watch::Nothing), depth, max_turns, runner)
        .map_err(|halt| halt.map(|fault| Error::in_play(apparatus, fault)))?;
    Ok(PerftReport { rules, max_turns, counts })
}

pub fn solve<'a>(
    chosen: &Chosen<'a>,
    max_positions: usize,
    max_turns: u32,
    runner: Runner,
) -> Result<SolutionReport<'a>> {
    let (apparatus, rules) = (chosen.apparatus, chosen.compile()?);
    let reason = match study::solve::solve(&rules.program(Watch::Nothing), max_positions, max_turns, runner) {
        Ok(solution) => return Ok(SolutionReport { rules, max_turns, solution }),
        Err(Refusal::Fault(fault)) => return Err(Error::in_play(apparatus, fault)),
        Err(Refusal::Stopped) => return Err(Stopped.into()),
        Err(Refusal::TooManyPlayers) => "best play is defined only for one player or two".to_owned(),
        Err(Refusal::Repetition) => {
            "its rules ask whether a position is `repeated`, and with throws or very \
            long games the lines of play cannot all be followed\nUse `ludus simulate` to measure it."
                .to_owned()
        }
        Err(Refusal::TooManyPositions) => {
            let smaller = match rules.settings().as_slice() {
                [] => String::new(),
                params => format!("make it smaller with `--set` (it has {}), or ", params.join(", ")),
            };
            let history =
                "\nAn ending tests `repeated`, so each way of reaching a position counts as another.";
            let (limit, history) =
                (thousands(max_positions as u64), if rules.game.tests_repetition { history } else { "" });
            format!(
                "it needs more than the limit of {limit} positions{history}\nYou can {smaller}raise `--max-positions`."
            )
        }
    };
    Err(Error::Failed(format!("cannot solve {}: {reason}", apparatus.title())))
}
