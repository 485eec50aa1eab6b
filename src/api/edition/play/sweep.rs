//! Which cruxes matter: their ranking, and the specification curve.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Effort, VolumeStudy};
use crate::report::players;
use crate::report::svg::{CurveRow, Drawing, SpecificationCurve};
use crate::report::sweep::{MOST_FAULTS, is_telling, lead_remark, options, records_remark, unseen_remark};
use crate::study::runner::Halt;
use crate::study::simulate::Plan;
use crate::study::statistics::{self, Scale};
use crate::study::sweep::{Design, Factor, Finding, Influence, LevelMean, Ranking, Results, Row, Sweep};

/// How many of the leading cruxes are charted below a curve.
const MOST_CHARTED: usize = 6;
/// Unless the user says otherwise, so many games are shared among the combinations.
const GAMES_IN_ALL: u64 = 800;
const LEAST_GAMES: u64 = 4;

#[derive(Serialize)]
struct Ranked {
    #[serde(flatten)]
    influence: Influence,
    percentage: String,
    /// The length of its bar, in hundredths of the longest.
    hundredths: u32,
    /// Each reading with its mean.
    means: Vec<(String, String)>,
}

/// How one measure depends on the readings.
#[derive(Serialize)]
struct Dependence {
    #[serde(flatten)]
    ranking: Ranking,
    written_range: Option<[String; 2]>,
    noise: String,
    joint: String,
    lead_remark: Option<String>,
    ranked: Vec<Ranked>,
    is_rough: bool,
    curve: Drawing,
}

#[derive(Serialize)]
pub(super) struct Influences {
    samples: usize,
    games: u64,
    is_exhaustive: bool,
    /// How many combinations there are, as a number and a power of ten.
    allowed: (String, Option<u32>),
    /// How many of those tried could not be played.
    pub faults: usize,
    /// The first few of those: what went wrong, and under which readings.
    faults_shown: Vec<(String, String)>,
    /// For each crux, its readings that were among those, and how often.
    faults_by_crux: BTreeMap<String, Vec<(String, usize)>>,
    records: Option<String>,
    unseen: Option<String>,
    measures: Vec<Dependence>,
    /// Of any skilled players.
    strength: Vec<String>,
    findings: Vec<Finding>,
    command: String,
}

impl VolumeStudy<'_> {
    /// The error says why there is none, such as that there is nothing to vary.
    pub(super) fn sweep(&self) -> Result<Influences, Halt<String>> {
        let Effort { samples, sweep_games, .. } = *self.effort;
        let planned = |games: u64| {
            let plan = Plan { games, ..self.plan.clone() };
            Sweep::new(self.volume.chosen(), &[], false, samples, plan)
                .map_err(|error| error.message.replace('`', ""))
        };
        let games = sweep_games.unwrap_or_else(|| {
            let combinations = planned(LEAST_GAMES).map_or(1, |sweep| sweep.design.samples as u64);
            (GAMES_IN_ALL / combinations).max(LEAST_GAMES)
        });
        let sweep = planned(games);
        self.runner.advance((samples - sweep.as_ref().map_or(0, |it| it.design.samples)) as u64);
        let sweep = sweep.map_err(Halt::Fault)?;
        let rows = sweep.play(&Vec::from_iter(1..=sweep.design.samples), self.runner, |_| Ok(()))?;
        let results = Results::new(sweep.design, rows);
        let Results { design, rankings, findings, records, .. } = &results;
        let measures =
            rankings.iter().enumerate().filter(|it| is_telling(it) && it.1.measure.name != "finished");
        let faults_with = |(index, factor): (usize, &Factor)| {
            let count = |level: usize| results.faulty().filter(|row| row.levels[index] == level).count();
            let counts = factor.levels.iter().enumerate().map(|(level, name)| (name.clone(), count(level)));
            (factor.name.clone(), counts.filter(|(_, count)| *count > 0).collect())
        };
        let shown = |row: &Row| Some((row.fault.clone()?, options(design, row)));
        Ok(Influences {
            samples: design.samples,
            games,
            is_exhaustive: design.is_exhaustive(),
            allowed: allowed(design),
            faults: results.faulty().count(),
            faults_shown: results.faulty().filter_map(shown).take(MOST_FAULTS).collect(),
            faults_by_crux: design.factors.iter().enumerate().map(faults_with).collect(),
            records: records.as_ref().map(|it| records_remark(it, design)),
            unseen: unseen_remark(&results),
            strength: players::strengths(results.rows.iter().flat_map(|row| &row.strength)),
            measures: measures.map(|(index, _)| Dependence::of(&results, index)).collect(),
            findings: findings.clone(),
            command: self.command("sweep", &format!("--samples {samples} --games {games}")),
        })
    }
}

fn allowed(design: &Design) -> (String, Option<u32>) {
    match format!("{:.1e}", design.allowed).split_once('e') {
        Some((figures, power)) if !design.allowed_is_exact => (figures.to_owned(), power.parse().ok()),
        _ => (design.allowed.to_string(), None),
    }
}

impl Dependence {
    fn of(results: &Results, measure: usize) -> Self {
        let ranking = &results.rankings[measure];
        let scale = ranking.measure.scale();
        let greatest = ranking.cruxes.iter().map(|crux| crux.share).fold(f64::EPSILON, f64::max);
        let is_rough = |row: &Row| {
            row.is_exact != Some(true)
                && row.figures[measure].is_some_and(|it| statistics::is_rough(it.games, it.standard_error))
        };
        let mean = |it: &LevelMean| Some((it.name.clone(), scale.write(it.mean?)));
        let ranked = |crux: &Influence| Ranked {
            influence: crux.clone(),
            percentage: Scale::Share.write(crux.share),
            hundredths: (crux.share / greatest * 100.0).round() as u32,
            means: crux.readings.iter().filter_map(mean).collect(),
        };
        Self {
            ranking: ranking.clone(),
            written_range: ranking.range.map(|ends| ends.map(|end| scale.write(end))),
            noise: Scale::Share.write(ranking.noise_share),
            joint: Scale::Share.write(ranking.joint_share),
            lead_remark: lead_remark(ranking),
            ranked: ranking.cruxes.iter().map(ranked).collect(),
            is_rough: !ranking.measure.is_share && results.rows.iter().any(is_rough),
            curve: curve(results, measure),
        }
    }
}

fn curve(Results { design, rows, rankings, .. }: &Results, measure: usize) -> Drawing {
    let (ranking, scale) = (&rankings[measure], rankings[measure].measure.scale());
    let estimate = |row: &Row| match row.figures[measure].filter(|figure| figure.games > 1) {
        Some(figure) => {
            let [low, high] = figure.interval.unwrap_or([figure.mean; 2]);
            [low, figure.mean, high]
        }
        None => [f64::NAN; 3],
    };
    let leading = ranking.cruxes.iter().filter(|crux| crux.is_clear).take(MOST_CHARTED);
    let factors =
        leading.filter_map(|crux| design.factors.iter().position(|factor| factor.name == crux.name));
    let chart = factors.flat_map(|factor| {
        design.factors[factor].levels.iter().enumerate().map(move |(level, reading)| CurveRow {
            crux: design.factors[factor].name.clone(),
            reading: reading.clone(),
            is_taken: rows.iter().map(|row| row.levels[factor] == level).collect(),
        })
    });
    let title = format!("Specification curve of {}", ranking.measure.description);
    SpecificationCurve { title, scale, estimates: rows.iter().map(estimate).collect(), rows: chart.collect() }
        .draw()
}
