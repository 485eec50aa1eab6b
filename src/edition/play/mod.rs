//! What comes of playing a game: a trial of each crux, a sweep, and the source's claims.

mod claims;
mod parting;
mod sweep;
mod trial;

use indicatif::ProgressBar;
use serde::Serialize;

use super::Volume;
use crate::diagnostic::{self, Diagnostic};
use crate::study::command::command_words;
use crate::study::runner::{Halt, Runner, Workers};
use crate::study::simulate::Plan;

/// How much is played.
#[derive(Clone, Debug, Serialize)]
pub struct Effort {
    /// Under each reading, in trials and claims.
    pub games: u64,
    /// The combinations that a sweep tries, and the games in each if the user has said.
    pub samples: usize,
    pub sweep_games: Option<u64>,
    pub seed: u64,
    pub max_turns: u32,
    /// As `--agents` takes them.
    pub agents: String,
}

/// Rules that do not compile.
type Played<T> = Result<T, Halt<Vec<Diagnostic>>>;

impl From<Vec<Diagnostic>> for Halt<Vec<Diagnostic>> {
    fn from(faults: Vec<Diagnostic>) -> Self {
        Self::Fault(faults)
    }
}

#[derive(Serialize)]
pub struct Findings {
    /// One for each open crux.
    trials: Vec<trial::CruxComparison>,
    sweep: Option<sweep::Influences>,
    /// Why there is no sweep.
    unswept: Option<String>,
    claims: Option<claims::Claims>,
}

impl Findings {
    /// What broke down in the trials and claims. The pages say so too.
    pub fn faults(&self) -> Vec<Diagnostic> {
        let of_trials = self.trials.iter().flat_map(|trial| &trial.breakdowns).map(|it| &it.diagnostic);
        let mut faults = of_trials.chain(self.claims.iter().flat_map(|it| &it.faults)).cloned().collect();
        diagnostic::tidy(&mut faults);
        faults
    }

    /// How many combinations of the sweep broke down.
    pub fn faulty_combinations(&self) -> usize {
        self.sweep.as_ref().map_or(0, |sweep| sweep.faults)
    }
}

/// One game, and how it is to be played.
pub struct Study<'a> {
    pub volume: &'a Volume,
    pub effort: &'a Effort,
    /// For one reading.
    pub plan: Plan,
    pub workers: &'a dyn Workers,
    pub progress: &'a ProgressBar,
}

impl Study<'_> {
    fn runner(&self) -> Runner<'_> {
        Runner::new(self.workers, self.progress)
    }

    /// For a progress bar: each crux, each combination of the sweep, and the claims.
    pub fn task_count(&self) -> u64 {
        (self.volume.apparatus.cruxes().count() + self.effort.samples + 1) as u64
    }

    pub fn run(&self) -> Played<Findings> {
        let cruxes: Vec<_> = self.volume.apparatus.cruxes().collect();
        let trials =
            self.workers.try_map(&cruxes, |crux| self.trial(crux).inspect(|_| self.progress.inc(1)))?;
        let (sweep, claims) = rayon::join(|| self.sweep(), || self.claims());
        self.progress.inc(1);
        let (sweep, unswept) = match sweep {
            Ok(sweep) => (Some(sweep), None),
            Err(halt) => (None, Some(halt.fault()?)),
        };
        Ok(Findings { trials, sweep, unswept, claims: claims? })
    }

    /// The command that gives the same figures in a terminal.
    fn command(&self, name: &str, options: &str) -> String {
        let Effort { seed, max_turns, agents, .. } = self.effort;
        let rules = command_words(&self.volume.apparatus, &self.volume.choices);
        let agents = if agents.is_empty() { String::new() } else { format!(" --agents {agents}") };
        format!("ludus {name} {rules} {options} --seed {seed} --max-turns {max_turns}{agents}")
    }
}
