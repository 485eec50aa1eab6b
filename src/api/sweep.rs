//! A sweep, planned first so that its results can be kept as they come.

use std::path::PathBuf;

use super::rules::compile;
use super::{Chosen, Error, Result, Sampling};
use crate::apparatus::ParamValue;
use crate::input::Files;
use crate::report::provenance::Provenance;
use crate::report::sweep::{SweepReport, conjectures_under};
use crate::report::to_json;
use crate::study::reproduce::without_options;
use crate::study::runner::Runner;
use crate::study::sweep::journal::{self, Header, Shard};
use crate::study::sweep::{FactorKind, Results, Row, Sweep, Vary};

pub struct SweepRequest {
    /// None for every crux that is not held.
    pub vary: Vec<Vary>,
    pub with_controls: bool,
    /// How many combinations to try.
    pub samples: usize,
    pub sampling: Sampling,
    pub shard: Shard,
}

pub struct PlannedSweep<'a> {
    sweep: Sweep<'a>,
    pub header: Header,
}

/// All the rows of a sweep or of one shard.
pub struct Swept {
    pub header: Header,
    pub rows: Vec<Row>,
}

impl<'a> PlannedSweep<'a> {
    /// `arguments` are those of the command that makes the report again.
    pub fn new(chosen: &Chosen<'a>, request: SweepRequest, arguments: &[String]) -> Result<Self> {
        let SweepRequest { vary, with_controls, samples, sampling, shard } = request;
        let (apparatus, rules) = (chosen.apparatus, chosen.compile()?);
        let plan = sampling.plan(&rules)?;
        if plan.games < 2 {
            return Err(Error::Request(
                "a sweep needs `--games 2` or more, to tell effects from noise".into(),
            ));
        }
        if samples == 0 {
            return Err(Error::Request("a sweep needs at least one combination".into()));
        }
        let mut provenance = Provenance::new(arguments, &rules).with_play(&plan);
        let sweep = Sweep::new(chosen.clone(), &vary, with_controls, samples, plan)?;
        // A value that a param cannot take is said at once, and not as a fault in each of its combinations.
        for factor in sweep.design.factors.iter().filter(|factor| factor.kind == FactorKind::Param) {
            for value in factor.levels.iter().flat_map(|level| level.parse::<ParamValue>()) {
                let mut choices = chosen.choices.clone();
                choices.params.insert(factor.name.clone(), value);
                compile(apparatus, choices)?;
            }
        }
        // It is the same for every shard.
        provenance.arguments = without_options(&provenance.arguments, &["--results", "--shard", "--format"]);
        provenance.arguments.extend(["--format", "json"].map(String::from));
        provenance.rules.conjectures = conjectures_under(apparatus, sweep.choices());
        let provenance = to_json(&provenance).as_object().cloned().unwrap_or_default();
        Ok(Self { header: Header::new(provenance, sweep.design.clone(), shard), sweep })
    }

    /// How many the shard has.
    pub fn combinations(&self) -> u64 {
        self.header.shard.numbers(&self.header.design).len() as u64
    }

    /// Plays what is missing from `rows`, and hands each to `keep` as soon as it is done.
    pub fn play(
        self,
        mut rows: Vec<Row>,
        keep: &(dyn Fn(&Row) -> Result + Sync),
        runner: Runner,
    ) -> Result<Swept> {
        let done: rustc_hash::FxHashSet<_> = rows.iter().map(|row| row.number).collect();
        let numbers: Vec<_> =
            self.header.shard.numbers(&self.header.design).filter(|it| !done.contains(it)).collect();
        runner.expect(numbers.len() as u64, "combinations");
        rows.extend(self.sweep.play(&numbers, runner, keep)?);
        Ok(Swept { header: self.header, rows })
    }
}

impl Swept {
    /// Of a whole sweep. Combinations that could not be played are among its findings.
    pub fn report(self) -> SweepReport {
        let Self { header, mut rows } = self;
        rows.iter_mut().for_each(|row| header.upgrade(row));
        SweepReport { provenance: header.provenance, results: Results::new(header.design, rows) }
    }
}

/// `shards` are results files, or folders of them.
pub fn merge(shards: &[PathBuf], files: &dyn Files) -> Result<Swept> {
    let mut paths = Vec::new();
    for path in shards {
        paths.extend(files.files_under(path, "jsonl").unwrap_or_else(|| Ok(vec![path.clone()]))?);
    }
    let (first, others) =
        paths.split_first().ok_or(Error::Failed("there is no .jsonl file in that folder".into()))?;
    let (header, rows) = journal::merge(first, others, files)?;
    Ok(Swept { header, rows })
}
