//! What a study has found. The reports' JSON has all the rest.

use crate::apparatus::Apparatus;
use crate::report::simulate::SimulationReport;
use crate::report::sweep::SweepReport;
use crate::report::{Format, write};
use crate::session::moves_and_throws;
use crate::study::compare;
use crate::study::simulate::Summary;

/// A mean or a share.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Over the games that had something to measure.
    pub mean: f64,
    /// At 95%. None if there were too few games to tell.
    pub interval: Option<[f64; 2]>,
    /// The games were too few or too much alike for the interval to be trusted.
    pub is_rough: bool,
}

fn estimate(apparatus: &Apparatus, summary: &Summary, name: &str) -> Option<Estimate> {
    // A measure that the file declares comes after any built-in one of its name, and takes its place.
    let found = summary.samples.iter().rfind(|(measure, _)| measure.name(apparatus) == name)?.1.estimate()?;
    Some(Estimate { mean: found.value, interval: found.interval, is_rough: found.is_rough })
}

/// Many games under one rule set.
pub struct Simulation<'v>(SimulationReport<'v>, Vec<u64>);

impl<'v> Simulation<'v> {
    pub(super) fn of(report: SimulationReport<'v>) -> Self {
        let wins = report.summary.wins.iter().map(|wins| wins.hits).collect();
        Self(report, wins)
    }

    /// How many games each player won.
    pub fn wins(&self) -> &[u64] {
        &self.1
    }

    /// None if it was not taken, or if no game had anything to measure.
    pub fn measure(&self, name: &str) -> Option<Estimate> {
        estimate(self.0.rules.apparatus, &self.0.summary, name)
    }

    /// The whole report.
    pub fn write(&self, format: Format) -> String {
        write(&self.0, format, &[])
    }
}

/// How much more a rival measures than the first rule set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Of the means.
    pub value: f64,
    /// At 95%.
    pub interval: [f64; 2],
    /// It is more than chance explains, allowing for all the differences that were tested.
    pub is_clear: bool,
}

/// The shortest game found after which two rule sets disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parting {
    /// In order, as [`Play::play`](super::Play::play) takes them.
    pub moves: Vec<String>,
    /// In order, as [`Play::throw`](super::Play::throw) takes them.
    pub throws: Vec<String>,
}

/// Rule sets, each set against the first.
pub struct Comparison<'v>(pub(super) compare::Comparison<'v>);

impl Comparison<'_> {
    /// Those of the rule sets that took part. The other methods take an index into these.
    pub fn names(&self) -> Vec<&str> {
        self.0.contenders.iter().map(|it| it.name.as_str()).collect()
    }

    /// None if it was not taken, or if no game had anything to measure.
    pub fn measure(&self, index: usize, name: &str) -> Option<Estimate> {
        estimate(self.0.contenders.get(index)?.apparatus, &self.0.summaries[index], name)
    }

    /// None for the first, and unless both have the measure.
    pub fn difference(&self, index: usize, measure: &str) -> Option<Difference> {
        let contrasts = &self.0.rivals.get(index.checked_sub(1)?)?.contrasts;
        let found = contrasts.iter().rfind(|it| it.measure == measure)?;
        Some(Difference {
            value: found.difference.value,
            interval: found.difference.interval,
            is_clear: found.is_clear(),
        })
    }

    /// None if no game parted it from the first, which does not prove that none can.
    pub fn parting(&self, index: usize) -> Option<Parting> {
        let parting = self.0.rivals.get(index.checked_sub(1)?)?.relation.parting()?;
        let [moves, throws] =
            moves_and_throws(&parting.acts).map(|it| it.into_iter().map(String::from).collect());
        Some(Parting { moves, throws })
    }

    /// The whole report.
    pub fn write(&self, format: Format) -> String {
        write(&self.0, format, &[])
    }
}

/// How far a measure depends on one crux or param.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// That of the crux or param.
    pub name: String,
    /// Its part of the variance among the combinations, with sampling noise set aside.
    pub share: f64,
    /// It is more than chance would give.
    pub is_clear: bool,
}

/// Many combinations of readings.
pub struct Sweep(pub(super) SweepReport);

impl Sweep {
    /// Greatest first. None if the measure was not taken.
    pub fn influences(&self, measure: &str) -> Option<Vec<Influence>> {
        let cruxes = self.0.results.rankings.iter().rfind(|it| it.measure.name == measure)?.cruxes.iter();
        Some(
            cruxes
                .map(|it| Influence { name: it.name.clone(), share: it.share, is_clear: it.is_clear })
                .collect(),
        )
    }

    /// Why some combinations could not be played. The influences leave those out.
    pub fn faults(&self) -> Vec<&str> {
        self.0.results.rows.iter().filter_map(|row| row.fault.as_deref()).collect()
    }

    /// The whole report.
    pub fn write(&self, format: Format) -> String {
        write(&self.0, format, &[])
    }
}
