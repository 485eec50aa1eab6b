//! What comes of playing a game: a trial of each crux, a sweep, and the source's claims.

mod claims;
mod parting;
mod sweep;
mod trial;

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

use super::Volume;
use crate::diagnostic::{self, Diagnostic};
use crate::study::command::command_words;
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
type Played<T> = Result<T, Vec<Diagnostic>>;

#[derive(Serialize)]
pub struct Findings {
    /// One for each open crux.
    trials: Vec<trial::Trial>,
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
}

impl Study<'_> {
    /// For a progress bar: each crux, each combination of the sweep, and the claims.
    pub fn task_count(&self) -> u64 {
        (self.volume.apparatus.cruxes().count() + self.effort.samples + 1) as u64
    }

    /// Plays on the present pool.
    pub fn run(&self, progress: &ProgressBar) -> Played<Findings> {
        let cruxes: Vec<_> = self.volume.apparatus.cruxes().collect();
        let trials =
            cruxes.par_iter().with_max_len(1).map(|crux| self.trial(crux)).inspect(|_| progress.inc(1));
        // Collected whole, so that the fault reported is the first, whichever thread found it.
        let trials = trials.collect::<Vec<_>>().into_iter().collect::<Played<_>>()?;
        let (sweep, claims) = rayon::join(|| self.sweep(progress), || self.claims());
        progress.inc(1);
        let unswept = sweep.as_ref().err().cloned();
        Ok(Findings { trials, sweep: sweep.ok(), unswept, claims: claims? })
    }

    /// The command that gives the same figures in a terminal.
    fn command(&self, name: &str, options: &str) -> String {
        let Effort { seed, max_turns, agents, .. } = self.effort;
        let rules = command_words(&self.volume.apparatus, &self.volume.choices);
        let agents = if agents.is_empty() { String::new() } else { format!(" --agents {agents}") };
        format!("ludus {name} {rules} {options} --seed {seed} --max-turns {max_turns}{agents}")
    }
}
