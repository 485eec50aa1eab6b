//! What holds under every reading tried.

use serde::Serialize;

use super::{Design, Figure, Row};
use crate::study::claims::TestOutcome;
use crate::study::statistics::{ALPHA, Spread};

/// A statement about play, and in how many combinations it holds.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub statement: &'static str,
    /// It holds only if it does in each combination, and fails if it does in one.
    pub verdict: TestOutcome,
    pub holds: usize,
    pub fails: usize,
    pub undecided: usize,
    /// The combinations that could not be judged, because their rules are at fault.
    pub broke_down: usize,
    /// Readings that every combination in which it fails has, where that is too many for chance.
    pub fails_only_with: Vec<String>,
}

enum Test {
    /// Of the games that were played.
    Never,
    Between(f64, f64),
}

const STATEMENTS: [(&str, &str, Test); 6] = [
    ("no game stalled", "stalled", Test::Never),
    ("no game reached the turn limit", "capped", Test::Never),
    ("no game was drawn", "draws", Test::Never),
    ("the first player wins 35% to 65% of finished games", "first-player-wins", Test::Between(0.35, 0.65)),
    ("the first player wins most finished games", "first-player-wins", Test::Between(0.5, f64::INFINITY)),
    (
        "the first player wins under half of finished games",
        "first-player-wins",
        Test::Between(f64::NEG_INFINITY, 0.5),
    ),
];

impl Test {
    /// To say "in all" each test must pass, so that needs no correction; "in one of them" does.
    fn judge(&self, figure: Figure, is_exact: bool, combinations: usize) -> TestOutcome {
        let &Test::Between(low, high) = self else { return TestOutcome::of(figure.mean == 0.0) };
        let is_inside = low < figure.mean && figure.mean < high;
        let chance = |bound: f64| Spread::of_share(figure.mean, figure.games as f64).chance_of(bound);
        let is_sure = match is_inside {
            true => chance(low).max(chance(high)) < ALPHA,
            false => chance(figure.mean.clamp(low, high)) < ALPHA / combinations as f64,
        };
        if is_exact || is_sure { TestOutcome::of(is_inside) } else { TestOutcome::Undecided }
    }
}

impl Finding {
    /// `witnesses` is how many independent failures there were, or none if chance had no part in them.
    fn new(
        statement: &'static str,
        design: &Design,
        rows: &[Row],
        outcomes: &[TestOutcome],
        witnesses: Option<f64>,
    ) -> Self {
        let [holds, fails, undecided, broke_down] =
            [TestOutcome::Holds, TestOutcome::Fails, TestOutcome::Undecided, TestOutcome::BrokeDown]
                .map(|wanted| outcomes.iter().filter(|it| **it == wanted).count());
        let is_open = fails == 0 && holds < rows.len();
        let verdict = if is_open { TestOutcome::Undecided } else { TestOutcome::of(fails == 0) };
        // In a sample, the combinations themselves are drawn by chance.
        let witnesses = if design.is_exhaustive() { witnesses } else { Some(fails as f64) };
        let fails_only_with = common_readings(design, rows, outcomes, witnesses);
        Self { statement, verdict, holds, fails, undecided, broke_down, fails_only_with }
    }
}

pub(super) fn draw(design: &Design, rows: &[Row]) -> Vec<Finding> {
    let finding = |(statement, name, test): &(&'static str, &str, Test)| {
        let measure = design.measures.iter().position(|measure| measure.name == *name)?;
        let judge = |row: &Row| match row.figures[measure] {
            _ if row.fault.is_some() => TestOutcome::BrokeDown,
            Some(figure) => test.judge(figure, row.is_exact_in(measure), rows.len()),
            None => TestOutcome::Undecided,
        };
        let outcomes: Vec<_> = rows.iter().map(judge).collect();
        let witnesses = match test {
            Test::Never if rows.iter().all(|row| row.is_exact_in(measure)) => None,
            Test::Never => {
                let figures = rows.iter().filter_map(|row| row.figures[measure]);
                Some(figures.map(|it| (it.mean * it.games as f64).round()).sum())
            }
            Test::Between(..) => (outcomes.contains(&TestOutcome::Undecided))
                .then(|| outcomes.iter().filter(|it| **it == TestOutcome::Fails).count() as f64),
        };
        Some(Finding::new(statement, design, rows, &outcomes, witnesses))
    };
    let meaningful = STATEMENTS.iter().filter(|(_, measure, _)| super::means_something(rows, measure));
    let mut findings: Vec<_> = meaningful.filter_map(finding).collect();
    let faults = rows.iter().filter(|row| row.fault.is_some()).count() as f64;
    if faults > 0.0 {
        let outcomes: Vec<_> = rows.iter().map(|row| TestOutcome::of(row.fault.is_none())).collect();
        findings.push(Finding::new("the rules never broke down", design, rows, &outcomes, Some(faults)));
    }
    findings
}

fn common_readings(
    design: &Design,
    rows: &[Row],
    outcomes: &[TestOutcome],
    witnesses: Option<f64>,
) -> Vec<String> {
    let with = |is_wanted: fn(TestOutcome) -> bool| -> Vec<_> {
        rows.iter().zip(outcomes).filter(|(_, it)| is_wanted(**it)).map(|(row, _)| row).collect()
    };
    let (failing, judged) = (with(|it| it == TestOutcome::Fails), with(|it| it != TestOutcome::BrokeDown));
    let Some(first) = failing.first() else { return Vec::new() };
    let common = design.factors.iter().enumerate().filter(|(index, _)| {
        let has_it = |row: &Row| row.levels[*index] == first.levels[*index];
        let frequency = judged.iter().filter(|row| has_it(row)).count() as f64 / judged.len() as f64;
        let is_no_accident =
            |witnesses: f64| frequency.powf(witnesses - 1.0) * (design.factors.len() as f64) < ALPHA;
        failing.iter().all(|row| has_it(row)) && frequency < 1.0 && witnesses.is_none_or(is_no_accident)
    });
    common.map(|(index, factor)| format!("{}={}", factor.name, factor.levels[first.levels[index]])).collect()
}

#[cfg(test)]
mod calibration {
    use super::*;
    use crate::agents::Chance;
    use crate::study::statistics::calibration::assert_seldom;
    use crate::study::sweep::{Factor, FactorKind, MeasureInfo};

    /// The first player wins just half the games, so that "most" is on the very line in each combination.
    fn outcomes(chance: &mut Chance, games: u64, combinations: usize) -> Vec<TestOutcome> {
        let mut figure = || {
            let mean = (0..games).map(|_| chance.below(2)).sum::<usize>() as f64 / games as f64;
            Figure { mean, interval: None, standard_error: 0.0, games }
        };
        (0..combinations)
            .map(|_| Test::Between(0.5, f64::INFINITY).judge(figure(), false, combinations))
            .collect()
    }

    #[test]
    fn a_finding_is_seldom_decided_by_chance() {
        for combinations in [1, 12] {
            assert_seldom(&format!("finding, {combinations} combinations"), |chance, games| {
                let outcomes = outcomes(chance, games, combinations);
                outcomes.contains(&TestOutcome::Fails) || outcomes.iter().all(|it| *it == TestOutcome::Holds)
            });
        }
    }

    #[test]
    fn failures_are_seldom_laid_to_an_idle_reading() {
        let factor =
            |name: &str| Factor { name: name.into(), kind: FactorKind::Crux, levels: vec![String::new(); 2] };
        let design = Design {
            factors: ["a", "b"].map(factor).into(),
            measures: vec![MeasureInfo { name: "capped".into(), description: String::new(), is_share: true }],
            samples: 4,
            allowed: 4.0,
            allowed_is_exact: true,
            with_controls: false,
            games: 0,
            skill_trial: None,
        };
        assert_seldom("fails only with", |chance, games| {
            let row = |number: usize| {
                let mean = (0..games).filter(|_| chance.below(20) == 0).count() as f64 / games as f64;
                let figures = [Figure { mean, interval: None, standard_error: 0.0, games }];
                let row = serde_json::json!({
                    "number": number, "levels": [number % 2, number / 2], "required": [], "seed": 0,
                    "figures": figures, "all_games_alike": false,
                });
                serde_json::from_value(row).unwrap()
            };
            !draw(&design, &(0..4).map(row).collect::<Vec<_>>())[0].fails_only_with.is_empty()
        });
    }
}
