//! Many games, played by the built-in agents or by one's own.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{Comparison, Error, Game, Play, Simulation, Sweep};
use crate::agents::{AgentSpec, Chance, Strategy};
use crate::api::storage::Shard;
use crate::api::{self, CompareRequest, PlannedSweep, Sampling, SweepRequest};
use crate::apparatus::Apparatus;
use crate::engine::{Fault, Machine};
use crate::study::RuleSet;
use crate::study::runner::{InTurn, Progress, Runner, Workers};

/// A way of playing. One value plays every game, on every thread.
pub trait Agent: Send + Sync {
    /// Reports call it `own:` and this.
    fn name(&self) -> &str;

    /// An index into the legal moves, of which there are at least two. `position` is a copy, which it may play on.
    /// A study can be repeated from its seed if the choice depends on nothing else.
    fn choose(&self, position: &mut Play) -> Result<usize, Error>;
}

#[derive(Clone)]
enum Seat {
    BuiltIn(String),
    Own(Arc<dyn Agent>),
}

/// How many games to play under each rule set, who plays them and what is measured.
#[derive(Clone)]
pub struct Study<'a> {
    sampling: Sampling,
    seats: Vec<Seat>,
    workers: &'a dyn Workers,
    progress: &'a dyn Progress,
}

impl<'a> Study<'a> {
    /// So many random games from seed 1, on the calling thread.
    pub fn new(games: u64) -> Self {
        Self {
            sampling: Sampling::of_random_games(games),
            seats: Vec::new(),
            workers: &InTurn,
            progress: &(),
        }
    }

    /// The same seed gives the same games as `--seed`.
    pub fn seed(mut self, seed: u64) -> Self {
        self.sampling.seed = seed;
        self
    }

    /// Takes this measure too, by a name that `--measures` knows.
    pub fn measure(mut self, name: &str) -> Self {
        self.sampling.measures.push(name.to_owned());
        self
    }

    /// Gives the next seat to an agent that `--agents` knows. If only one is seated, it plays for all.
    pub fn seat(mut self, agent: &str) -> Self {
        self.seats.push(Seat::BuiltIn(agent.to_owned()));
        self
    }

    /// The same for an agent of one's own.
    pub fn seat_own(mut self, agent: impl Agent + 'static) -> Self {
        self.seats.push(Seat::Own(Arc::new(agent)));
        self
    }

    /// Shares the games among workers, which changes no result.
    pub fn on(self, workers: &'a dyn Workers) -> Self {
        Self { workers, ..self }
    }

    /// Tells `progress` how far it has come. If that says stop, the study gives an error and no figure.
    pub fn watched_by(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// As `ludus simulate`.
    pub fn simulate<'v>(&self, game: &Game<'v>) -> Result<Simulation<'v>, Error> {
        self.carry_out(|run, runner| api::simulate(&game.chosen, &run.sampling(game)?, runner))
            .map(Simulation::of)
    }

    /// As `ludus compare --crux`: every other reading of the crux against the game's own.
    pub fn compare_crux<'v>(&self, game: &Game<'v>, crux: &str) -> Result<Comparison<'v>, Error> {
        let compared = self
            .carry_out(|run, runner| api::compare_crux(&game.chosen, crux, &[], &run.request(game)?, runner));
        compared.map(Comparison)
    }

    /// Sets the other games against the first, each under the name given. They must have one turn limit.
    pub fn compare<'v>(&self, games: &[(&str, &Game<'v>)]) -> Result<Comparison<'v>, Error> {
        let compared = self.carry_out(|run, runner| {
            let (mut contenders, mut plans) = (Vec::new(), Vec::new());
            for (name, game) in games {
                let rules = RuleSet { name: (*name).to_owned(), ..game.chosen.compile()? };
                plans.push(run.request(game)?.plan(plans.len(), &rules)?);
                contenders.push(rules);
            }
            if plans.len() < 2 || plans.iter().any(|plan| plan.max_turns != plans[0].max_turns) {
                let reason = "a comparison needs two games or more, with the same turn limit";
                return Err(api::Error::Request(reason.to_owned()));
            }
            api::compare_as_planned(&contenders, &plans, runner)
        });
        compared.map(Comparison)
    }

    /// As `ludus sweep`, over so many combinations. Each of `vary` is written as for `--vary`; with none, every
    /// crux is varied that was not chosen for the game.
    pub fn sweep(&self, game: &Game, vary: &[&str], samples: usize) -> Result<Sweep, Error> {
        let vary = vary.iter().map(|it| it.parse().map_err(Error)).collect::<Result<_, _>>()?;
        let swept = self.carry_out(|run, runner| {
            let (sampling, shard) = (run.sampling(game)?, Shard::WHOLE);
            let request = SweepRequest { vary, with_controls: false, samples, sampling, shard };
            PlannedSweep::new(&game.chosen, request, &[])?.play(Vec::new(), &|_| Ok(()), runner)
        });
        swept.map(|swept| Sweep(swept.report()))
    }

    fn carry_out<T>(&self, job: impl FnOnce(&Run, Runner) -> api::Result<T>) -> Result<T, Error> {
        let run = Run { study: self, failure: Arc::default() };
        let done = job(&run, Runner::new(self.workers, &run));
        run.failure.get().cloned().map_or(done.map_err(Error::of), Err)
    }
}

/// A study under way. The first error of an agent stops it.
struct Run<'a> {
    study: &'a Study<'a>,
    failure: Arc<OnceLock<Error>>,
}

impl Run<'_> {
    fn sampling(&self, game: &Game) -> api::Result<Sampling> {
        let agent = |seat: &Seat| match seat.clone() {
            Seat::BuiltIn(name) => name.parse().map_err(api::Error::Request),
            Seat::Own(agent) => {
                let (apparatus, failure) = (game.apparatus.clone(), self.failure.clone());
                Ok(AgentSpec::Own(Arc::new(Seated { agent, apparatus, failure })))
            }
        };
        let agents = self.study.seats.iter().map(agent).collect::<api::Result<_>>()?;
        Ok(Sampling { agents, max_turns: game.max_turns, ..self.study.sampling.clone() })
    }

    fn request(&self, game: &Game) -> api::Result<CompareRequest> {
        Ok(CompareRequest { sampling: self.sampling(game)?, rival_seed: None })
    }
}

impl Progress for Run<'_> {
    fn expect(&self, steps: u64, unit: &'static str) {
        self.study.progress.expect(steps, unit);
    }

    fn advance(&self, steps: u64) {
        self.study.progress.advance(steps);
    }

    fn says_stop(&self) -> bool {
        self.failure.get().is_some() || self.study.progress.says_stop()
    }
}

struct Seated {
    agent: Arc<dyn Agent>,
    apparatus: Arc<Apparatus>,
    failure: Arc<OnceLock<Error>>,
}

impl fmt::Debug for Seated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Strategy for Seated {
    fn name(&self) -> &str {
        self.agent.name()
    }

    fn choose(&self, machine: &Machine, _: &mut Machine, chance: &mut Chance) -> Result<usize, Fault> {
        let chosen =
            Play::copy_of(&self.apparatus, machine, chance).and_then(|mut it| self.agent.choose(&mut it));
        let failure = match (chosen, machine.moves().len()) {
            (Ok(index), count) if index < count => return Ok(index),
            (Ok(index), count) => Error(format!("`{}` chose index {index} of {count} moves", self.name())),
            (Err(error), _) => error,
        };
        // Any move will do, since no figure will be given.
        self.failure.get_or_init(|| failure);
        Ok(0)
    }
}
