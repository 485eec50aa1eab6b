//! Many combinations of readings, to see which cruxes matter.
//!
//! A [`Sweep`] decides its combinations from the seed alone and plays each into a [`Row`], so rows
//! can be played in any order and on any machine. [`Results`] are worked out from the rows.

mod analysis;
#[cfg(test)]
mod calibration;
mod design;
mod factors;
mod findings;
mod fit;
pub mod journal;
mod records;
mod upgrade;
mod variance;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use analysis::{Influence, LevelMean, Ranking, Results};
pub use factors::{Factor, FactorKind, Vary};
pub use findings::Finding;
pub use records::Records;

use super::Chosen;
use super::meaning::keeps_a_record;
use super::measures::{BUILT_IN, Measure};
use super::parallel::GameFault;
use super::runner::{Halt, Runner, Stopped};
use super::simulate::{Plan, Summary, fault_in_brief, records_fingerprint, simulate};
use super::statistics::{Estimate, Scale};
use super::strength::Strength;
use crate::agents::{AgentSpec, Chance};
use crate::apparatus::{ChoiceError, Choices, ReadingId};
use crate::compile::{Game, compile};
use design::Space;

/// The records of so many games, the same in each combination, are compared.
const RECORDED_GAMES: u64 = 20;

/// What a sweep tries and measures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub factors: Vec<Factor>,
    /// The first is the length in turns.
    pub measures: Vec<MeasureInfo>,
    /// How many combinations are tried.
    pub samples: usize,
    /// How many are allowed: an estimate unless `allowed_is_exact`.
    pub allowed: f64,
    pub allowed_is_exact: bool,
    pub with_controls: bool,
    /// For each combination.
    pub games: u64,
    /// The games and iterations of the trial of skill, if that is measured.
    pub skill_trial: Option<(u64, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasureInfo {
    pub name: String,
    pub description: String,
    pub is_share: bool,
}

/// The figures of one combination.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// From 1.
    pub number: usize,
    /// An index into the levels of each factor.
    pub levels: Vec<usize>,
    /// Readings of other cruxes that these require, as `crux=reading`.
    pub required: Vec<String>,
    pub seed: u64,
    /// One for each measure; none where no game had anything to measure.
    pub figures: Vec<Option<Figure>>,
    /// In a row of the first release this may be luck, so nothing rests on it.
    pub all_games_alike: bool,
    /// No throw or choice had an alternative. None in a row of the first release.
    pub is_exact: Option<bool>,
    /// The measures that mean nothing under these rules.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub meaningless: Vec<String>,
    /// A fingerprint of the records of some games, if the rules keep one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// Of its skilled players, if it has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strength: Vec<Strength>,
    /// Why it could not be played.
    pub fault: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    pub standard_error: f64,
    pub games: u64,
}

impl Row {
    /// Skill has games of its own, which are not exact.
    fn is_exact_in(&self, measure: usize) -> bool {
        self.is_exact == Some(true)
            && self.figures[measure].is_some_and(|it| it.interval == Some([it.mean; 2]))
    }
}

/// Whether a measure does in any combination that could be played.
fn means_something(rows: &[Row], measure: &str) -> bool {
    rows.iter().any(|row| row.fault.is_none() && !row.meaningless.iter().any(|it| it == measure))
}

impl Design {
    pub fn is_exhaustive(&self) -> bool {
        self.samples as f64 >= self.allowed
    }
}

impl MeasureInfo {
    pub fn scale(&self) -> Scale {
        if self.is_share { Scale::Share } else { Scale::Amount }
    }

    pub fn estimate(&self, figure: Figure) -> Estimate {
        let Figure { mean, interval, standard_error, games } = figure;
        Estimate { scale: self.scale(), value: mean, interval, standard_error, games, ..Estimate::default() }
    }
}

struct Played {
    game: Arc<Game>,
    summary: Summary,
    record: Option<u64>,
}

pub struct Sweep<'a> {
    pub design: Design,
    space: Space<'a>,
    combinations: Vec<Vec<usize>>,
    measures: Vec<Measure>,
    plan: Plan,
}

impl<'a> Sweep<'a> {
    /// With nothing to `vary`, it varies every open crux. Each combination takes a seed of its own from the plan's.
    pub fn new(
        chosen: Chosen<'a>,
        vary: &[Vary],
        with_controls: bool,
        samples: usize,
        plan: Plan,
    ) -> Result<Self, ChoiceError> {
        let axes = factors::axes(&chosen, vary, with_controls)?;
        let Chosen { apparatus, choices: base, held } = chosen;
        let space = Space { apparatus, base, held, axes, with_controls };
        let sample = space.sample(samples, plan.seed)?;
        let is_taken =
            |it: &Measure| plan.measures.contains(it) || !matches!(it, Measure::LeadChanges | Measure::Skill);
        let declared =
            (0..apparatus.measures.len()).map(Measure::Declared).filter(|it| plan.measures.contains(it));
        let measures: Vec<_> = BUILT_IN.into_iter().map(|it| it.0).filter(is_taken).chain(declared).collect();
        let describe = |measure: &Measure| MeasureInfo {
            name: measure.name(apparatus),
            description: measure.description(apparatus),
            is_share: measure.scale() == Scale::Share,
        };
        let design = Design {
            factors: space.axes.iter().map(|axis| axis.factor(apparatus)).collect(),
            measures: measures.iter().map(describe).collect(),
            samples: sample.combinations.len(),
            allowed: sample.allowed,
            allowed_is_exact: sample.is_counted,
            with_controls,
            games: plan.games,
            skill_trial: plan.skill_trial().map(|trial| (trial.games, trial.iterations)),
        };
        let plan = Plan { counts_clauses: false, ..plan };
        Ok(Self { design, space, combinations: sample.combinations, measures, plan })
    }

    /// The choices of every combination, in order.
    pub fn choices(&self) -> impl Iterator<Item = Choices> {
        self.combinations.iter().filter_map(|levels| self.space.choices(levels))
    }

    /// Plays these combinations, and hands each to `keep` as soon as it is done.
    pub fn play<E: Send>(
        &self,
        numbers: &[usize],
        runner: Runner,
        keep: impl Fn(&Row) -> Result<(), E> + Sync,
    ) -> Result<Vec<Row>, Halt<E>> {
        runner.workers.try_map(numbers, |number| {
            runner.go_on()?;
            let row = self.row(*number, runner.uncounted())?;
            keep(&row).map_err(Halt::Fault)?;
            runner.advance(1);
            Ok(row)
        })
    }

    fn row(&self, number: usize, runner: Runner) -> Result<Row, Stopped> {
        let (apparatus, levels) = (self.space.apparatus, self.combinations[number - 1].clone());
        let choices = self.space.choices(&levels).unwrap_or_else(|| self.space.base.clone());
        let is_varied = |it: &ReadingId| self.space.axes.iter().any(|axis| axis.crux() == Some(it.crux));
        let required = choices.readings().filter(|it| !self.space.base.has(*it) && !is_varied(it));
        // Each has games of its own, or their errors would be alike and could not be told from effects.
        let seed = Chance::new(self.plan.seed, 0, number as u64).below(1_000_000_000) as u64;
        let outcome = self.play_one(&choices, seed, runner);
        let played = outcome.as_ref().ok();
        let is_exact = played.is_some_and(|it| it.summary.is_exact);
        let is_meaningless = |measure: &&Measure| played.is_some_and(|it| !measure.means_something(&it.game));
        let figure = |measure: &Measure| {
            let Estimate { value, interval, standard_error, games, .. } =
                played?.summary.estimate(*measure)?;
            Some(Figure { mean: value, interval, standard_error, games })
        };
        Ok(Row {
            number,
            levels,
            required: required.map(|it| apparatus.reading_label(it)).collect(),
            seed,
            figures: self.measures.iter().map(figure).collect(),
            all_games_alike: is_exact,
            is_exact: Some(is_exact),
            meaningless: self.measures.iter().filter(is_meaningless).map(|it| it.name(apparatus)).collect(),
            record: played.and_then(|it| it.record).map(|it| format!("{it:016x}")),
            strength: played.map(|it| it.summary.strengths.clone()).unwrap_or_default(),
            fault: outcome.err().map(Halt::fault).transpose()?,
        })
    }

    fn play_one(&self, choices: &Choices, seed: u64, runner: Runner) -> Result<Played, Halt<String>> {
        let apparatus = self.space.apparatus;
        let game = Arc::new(compile(apparatus, choices).map_err(|faults| {
            Halt::Fault(faults.iter().take(1).map(|it| fault_in_brief(apparatus, it)).collect())
        })?);
        let agents = AgentSpec::for_seats(&self.plan.agents, &game.players).map_err(Halt::Fault)?;
        let plan = Plan { seed, agents, ..self.plan.clone() };
        let in_brief = |halt: Halt<GameFault>| halt.map(|it| it.in_brief(apparatus));
        let cast = plan.casting(&game).cast(runner).map_err(in_brief)?;
        let summary = simulate(apparatus, &game, &plan, &cast, runner).map_err(in_brief)?;
        let common = Plan::new(plan.games.min(RECORDED_GAMES), self.plan.seed, plan.agents, plan.max_turns);
        let record = keeps_a_record(&game).then(|| records_fingerprint(&game, &common, &cast, runner));
        Ok(Played { game, summary, record: record.transpose().map_err(in_brief)? })
    }
}
