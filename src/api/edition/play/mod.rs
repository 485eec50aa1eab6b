//! What comes of playing a game: a trial of each crux, a sweep, and the source's claims.

mod claims;
mod parting;
mod sweep;
mod trial;

use itertools::Itertools;
use serde::Serialize;

use super::Volume;
use crate::api::{Faults, Result, Sampling};
use crate::diagnostic::{self, Diagnostic};
use crate::report::phrases::framed;
use crate::study::runner::Runner;
use crate::study::simulate::Plan;

/// How much is played.
#[derive(Clone, Debug, Serialize)]
pub struct Effort {
    /// For each reading, in trials and claims.
    #[serde(flatten)]
    pub sampling: Sampling,
    /// The combinations that a sweep tries, and the games in each if the user has said.
    pub samples: usize,
    pub sweep_games: Option<u64>,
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
    pub fn faults(&self, volume: &Volume) -> Faults {
        let of_trials = self.trials.iter().flat_map(|trial| &trial.breakdowns).map(|it| &it.diagnostic);
        let mut faults: Vec<Diagnostic> =
            of_trials.chain(self.claims.iter().flat_map(|it| &it.faults)).cloned().collect();
        diagnostic::tidy(&mut faults);
        Faults::new(faults, &volume.apparatus.sources)
    }

    /// How many combinations of the sweep broke down.
    pub fn faulty_combinations(&self) -> usize {
        self.sweep.as_ref().map_or(0, |sweep| sweep.faults)
    }
}

/// The findings of each game.
pub fn play(volumes: &[Volume], effort: &Effort, runner: Runner) -> Result<Vec<Findings>> {
    let study = |volume| {
        Ok(VolumeStudy { volume, effort, plan: effort.sampling.plan(&Volume::rules(volume))?, runner })
    };
    let studies = volumes.iter().map(study).collect::<Result<Vec<_>>>()?;
    // Each crux, each combination of the sweep, and the claims.
    runner.expect(
        volumes.iter().map(|it| (it.apparatus.cruxes().count() + effort.samples + 1) as u64).sum(),
        "trials",
    );
    runner.workers.try_map(&studies, VolumeStudy::run)
}

/// One game, and how it is to be played.
struct VolumeStudy<'a> {
    volume: &'a Volume,
    effort: &'a Effort,
    /// For one reading.
    plan: Plan,
    runner: Runner<'a>,
}

impl VolumeStudy<'_> {
    fn run(&self) -> Result<Findings> {
        let cruxes: Vec<_> = self.volume.apparatus.cruxes().collect();
        let trials = self
            .runner
            .workers
            .try_map(&cruxes, |crux| self.trial(crux).inspect(|_| self.runner.advance(1)))?;
        let (sweep, unswept) = match self.sweep() {
            Ok(sweep) => (Some(sweep), None),
            Err(halt) => (None, Some(halt.fault()?)),
        };
        let claims = self.claims()?;
        self.runner.advance(1);
        Ok(Findings { trials, sweep, unswept, claims })
    }

    /// The command that gives the same figures in a terminal.
    fn command(&self, name: &str, options: &str) -> String {
        let (Sampling { seed, agents, .. }, max_turns, rules) =
            (&self.effort.sampling, self.plan.max_turns, self.volume.rules().command_words());
        let agents = framed(" --agents ", &agents.iter().join(","), "");
        format!("ludus {name} {rules} {options} --seed {seed} --max-turns {max_turns}{agents}")
    }
}
