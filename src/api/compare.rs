//! Comparing the readings of a crux, or whole files.

use std::path::Path;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::rules::compile;
use super::studies::broke_down;
use super::{Chosen, Error, Result, Sampling, Selection};
use crate::apparatus::{Apparatus, CruxId, ReadingId};
use crate::study::RuleSet;
use crate::study::compare::{Comparison, compare};
use crate::study::measures::Measure;
use crate::study::parallel::GameFault;
use crate::study::runner::Runner;
use crate::study::simulate::Plan;

pub struct CompareRequest {
    /// Unless it names measures, all are taken that cost little.
    pub sampling: Sampling,
    /// Gives the rivals games of their own.
    pub rival_seed: Option<u64>,
}

/// Sets `readings` against the first of them; with fewer than two, that one or all against the one chosen.
pub fn compare_crux<'a>(
    chosen: &Chosen<'a>,
    crux: &str,
    readings: &[String],
    request: &CompareRequest,
    runner: Runner,
) -> Result<Comparison<'a>> {
    let (apparatus, composed) = (chosen.apparatus, |name: &str| name.trim().nfc().collect::<String>());
    let crux = apparatus.crux(apparatus.find_crux(&composed(crux))?);
    let named = readings.iter().map(|name| apparatus.find_reading(crux.id, &composed(name)));
    let Lineup { contenders, left_out } = Lineup::of(chosen, crux.id, named.collect::<Result<_, _>>()?)?;
    let mut left_out: Vec<_> =
        left_out.iter().map(|(name, why)| format!("{name} is left out: {why}.")).collect();
    if contenders.len() < 2 {
        left_out.insert(0, format!("that leaves fewer than two readings of `{}` to compare", crux.name.text));
        return Err(Error::Request(left_out.join("\n")));
    }
    Ok(Comparison { left_out, ..request.compare(contenders, runner)? })
}

/// Sets the others against the first.
pub fn compare_files<'a>(
    files: &'a [Apparatus],
    selection: &Selection,
    request: &CompareRequest,
    runner: Runner,
) -> Result<Comparison<'a>> {
    if let [only] = files {
        return Err(Error::Request(match only.cruxes().map(|crux| &crux.name.text).join(", ").as_str() {
            "" => "name a second file to compare this one with; it has no crux of its own".to_owned(),
            cruxes => format!("name a second file, or a crux with --crux\nThe cruxes are: {cruxes}."),
        }));
    }
    let contender = |(apparatus, name): (&'a Apparatus, String)| {
        let chosen = selection
            .apply(apparatus)
            .map_err(|it| Error::Request(format!("in {}, {it}", apparatus.file_name())))?;
        Ok(RuleSet { name, ..chosen.compile()? })
    };
    let paths: Vec<_> = files.iter().map(|it| it.sources.files()[0].path.as_path()).collect();
    request.compare(files.iter().zip(short_names(&paths)).map(contender).collect::<Result<_>>()?, runner)
}

/// The files' stems; their paths, where those are alike; and a number, where those are too.
fn short_names(files: &[&Path]) -> Vec<String> {
    let name = |(index, file): (usize, &&Path)| {
        let has_namesake = files.iter().any(|other| other != file && other.file_stem() == file.file_stem());
        let name = if has_namesake { file.as_os_str() } else { file.file_stem().unwrap_or_default() };
        let name = name.to_string_lossy().replace('\\', "/");
        if files[..index].contains(file) { format!("{name} ({})", index + 1) } else { name }
    };
    files.iter().enumerate().map(name).collect()
}

/// Readings of one crux, each with the other choices changed only as far as it demands.
pub(super) struct Lineup<'a> {
    pub contenders: Vec<RuleSet<'a>>,
    /// Those that a held reading rules out, each with the reason.
    pub left_out: Vec<(String, String)>,
}

impl<'a> Lineup<'a> {
    pub fn of(chosen: &Chosen<'a>, crux: CruxId, mut readings: Vec<ReadingId>) -> Result<Self> {
        let Chosen { apparatus, choices, held } = chosen;
        if readings.len() < 2 {
            let rivals =
                if readings.is_empty() { apparatus.crux(crux).reading_ids().collect() } else { readings };
            let rivals = rivals.into_iter().filter(|it| !choices.has(*it));
            readings = choices.of(crux).into_iter().chain(rivals).collect();
        }
        let (mut contenders, mut left_out) = (Vec::new(), Vec::new());
        for reading in readings {
            let name = apparatus.reading(reading).name.text.clone();
            match apparatus.adjust(choices, &[&held[..], &[reading]].concat()) {
                Ok(choices) => {
                    contenders.push(RuleSet { name, reading: Some(reading), ..compile(apparatus, choices)? })
                }
                Err(conflict) => left_out.push((name, conflict.diagnostic(apparatus).message)),
            }
        }
        Ok(Self { contenders, left_out })
    }
}

impl CompareRequest {
    pub(crate) fn plan(&self, index: usize, rules: &RuleSet) -> Result<Plan> {
        let mut plan = self.sampling.plan(rules)?;
        plan.seed = self.rival_seed.filter(|_| index > 0).unwrap_or(plan.seed);
        if self.sampling.measures.is_empty() {
            plan.measures.extend(Measure::further(rules.apparatus));
        }
        Ok(plan)
    }

    pub(crate) fn compare<'a>(&self, contenders: Vec<RuleSet<'a>>, runner: Runner) -> Result<Comparison<'a>> {
        let plans = contenders.iter().enumerate().map(|(index, it)| self.plan(index, it));
        compare_as_planned(&contenders, &plans.collect::<Result<Vec<_>>>()?, runner)
    }
}

pub(crate) fn compare_as_planned<'a>(
    contenders: &[RuleSet<'a>],
    plans: &[Plan],
    runner: Runner,
) -> Result<Comparison<'a>> {
    let blame = |fault: GameFault| broke_down(&contenders[fault.rule_set], &plans[0], &fault);
    Ok(compare(contenders, plans, runner).map_err(|halt| halt.map(blame))?)
}
