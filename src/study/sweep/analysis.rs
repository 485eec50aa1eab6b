//! From the rows of a sweep to a ranking of its cruxes in each measure.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::findings::{self, Finding};
use super::variance::{Observation, decompose};
use super::{Design, FactorKind, MeasureInfo, Records, Row};

/// A whole sweep.
#[derive(Clone, Debug)]
pub struct Results {
    pub design: Design,
    /// In order of number.
    pub rows: Vec<Row>,
    /// One for each of the design's measures, so the first is by length.
    pub rankings: Vec<Ranking>,
    pub findings: Vec<Finding>,
    pub records: Option<Records>,
}

/// How one measure varies among the combinations.
#[derive(Clone, Debug, Serialize)]
pub struct Ranking {
    #[serde(flatten)]
    pub measure: MeasureInfo,
    /// If not, reports for a reader leave it out.
    pub is_meaningful: bool,
    /// Those in which two games or more had something to measure. The others are left out.
    pub combinations: usize,
    /// The least and the greatest of their means.
    pub range: Option<[f64; 2]>,
    /// Whether they differ by more than noise. If not, every share is 0.
    pub varies: bool,
    /// The part of the observed variance that is sampling noise. Shares are parts of the rest.
    pub noise_share: f64,
    /// What is not clearly one crux's: interactions, small effects, and what tied cruxes have in common.
    pub joint_share: f64,
    /// The crux whose lead over every other is beyond chance.
    pub decided_most_by: Option<String>,
    /// Greatest first.
    pub cruxes: Vec<Influence>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Influence {
    pub name: String,
    pub kind: FactorKind,
    pub share: f64,
    /// More than chance would give, allowing for the number of cruxes.
    pub is_clear: bool,
    /// Its readings change only with those of other cruxes, which have the credit.
    pub is_confounded: bool,
    pub readings: Vec<LevelMean>,
}

/// The mean over the combinations that have one reading or value.
#[derive(Clone, Debug, Serialize)]
pub struct LevelMean {
    pub name: String,
    pub combinations: usize,
    pub mean: Option<f64>,
}

impl Results {
    pub fn new(design: Design, mut rows: Vec<Row>) -> Self {
        rows.sort_by_key(|row| row.number);
        let rankings = (0..design.measures.len()).map(|measure| rank(&design, &rows, measure)).collect();
        let (findings, records) = (findings::draw(&design, &rows), Records::of(&design, &rows));
        Self { design, rows, rankings, findings, records }
    }

    /// The combinations whose rules broke down or did not compile.
    pub fn faulty(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.fault.is_some())
    }
}

/// The part of the allowed combinations that was measured. A reading under which none could be is no gap in
/// the table, but other losses are, and let an idle crux pick up what the rest do together.
fn coverage(design: &Design, rows: &[Row], observations: &[Observation]) -> f64 {
    let measured: FxHashSet<_> = observations.iter().flat_map(|it| it.levels.iter().enumerate()).collect();
    let in_table = rows.iter().filter(|row| row.levels.iter().enumerate().all(|it| measured.contains(&it)));
    design.samples as f64 / design.allowed * observations.len() as f64 / in_table.count().max(1) as f64
}

fn rank(design: &Design, rows: &[Row], measure: usize) -> Ranking {
    let observations: Vec<_> = (rows.iter())
        .filter_map(|row| {
            let figure = row.figures[measure].filter(|figure| figure.games > 1)?;
            Some(Observation {
                levels: &row.levels,
                value: figure.mean,
                noise: figure.standard_error.powi(2),
                games: figure.games,
                is_exact: row.is_exact_in(measure),
            })
        })
        .collect();
    let level_counts: Vec<_> = design.factors.iter().map(|factor| factor.levels.len()).collect();
    let decomposition = decompose(&observations, &level_counts, coverage(design, rows, &observations));
    let level_mean = |factor: usize, level: usize| {
        let values: Vec<_> =
            observations.iter().filter(|it| it.levels[factor] == level).map(|it| it.value).collect();
        let mean = (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64);
        LevelMean { name: design.factors[factor].levels[level].clone(), combinations: values.len(), mean }
    };
    let mut cruxes: Vec<_> = (design.factors.iter().zip(&decomposition.effects).enumerate())
        .map(|(index, (factor, effect))| Influence {
            name: factor.name.clone(),
            kind: factor.kind,
            share: effect.share,
            is_clear: effect.is_clear,
            is_confounded: effect.is_confounded,
            readings: (0..factor.levels.len()).map(|level| level_mean(index, level)).collect(),
        })
        .collect();
    cruxes.sort_by(|a, b| b.share.total_cmp(&a.share));
    let explained: f64 = cruxes.iter().filter(|it| it.is_clear).map(|it| it.share).sum();
    Ranking {
        measure: design.measures[measure].clone(),
        is_meaningful: super::means_something(rows, &design.measures[measure].name),
        combinations: observations.len(),
        range: observations.iter().map(|it| [it.value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]),
        varies: decomposition.varies,
        noise_share: decomposition.noise_share,
        joint_share: if decomposition.varies { (1.0 - explained).max(0.0) } else { 0.0 },
        decided_most_by: decomposition.leader.map(|factor| design.factors[factor].name.clone()),
        cruxes,
    }
}
