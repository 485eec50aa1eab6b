//! What holds under every reading tried.

use serde::Serialize;

use super::{Design, Figure, Row};
use crate::study::claims::{Standing, chance_of_share};
use crate::study::statistics::ALPHA;

/// A statement about play, and in how many combinations it holds.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub statement: &'static str,
    /// It holds only if it does in each combination, and fails if it does in one.
    pub verdict: Standing,
    pub holds: usize,
    pub fails: usize,
    pub undecided: usize,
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
    fn judge(&self, figure: Figure, is_exact: bool, combinations: usize) -> Standing {
        let &Test::Between(low, high) = self else { return Standing::of(figure.mean == 0.0) };
        let is_inside = low < figure.mean && figure.mean < high;
        let chance = |bound: f64| chance_of_share(figure.mean, figure.games, bound);
        let is_sure = match is_inside {
            true => chance(low).max(chance(high)) < ALPHA,
            false => chance(figure.mean.clamp(low, high)) < ALPHA / combinations as f64,
        };
        if is_exact || is_sure { Standing::of(is_inside) } else { Standing::Undecided }
    }
}

pub(super) fn draw(design: &Design, rows: &[Row]) -> Vec<Finding> {
    let finding = |(statement, name, test): &(&'static str, &str, Test)| {
        let measure = design.measures.iter().position(|measure| measure.name == *name)?;
        let judge = |row: &Row| {
            row.figures[measure]
                .map_or(Standing::Undecided, |it| test.judge(it, row.all_games_alike, rows.len()))
        };
        let standings: Vec<_> = rows.iter().map(judge).collect();
        let count = |wanted: Standing| standings.iter().filter(|it| **it == wanted).count();
        let (holds, fails) = (count(Standing::Holds), count(Standing::Fails));
        let failing: Vec<_> =
            rows.iter().zip(&standings).filter(|it| *it.1 == Standing::Fails).map(|it| it.0).collect();
        let undecided = count(Standing::Undecided);
        let verdict =
            if fails == 0 && undecided > 0 { Standing::Undecided } else { Standing::of(fails == 0) };
        let fails_only_with = common_readings(design, rows, &failing);
        Some(Finding { statement, verdict, holds, fails, undecided, fails_only_with })
    };
    STATEMENTS.iter().filter_map(finding).collect()
}

fn common_readings(design: &Design, rows: &[Row], failing: &[&Row]) -> Vec<String> {
    let Some(first) = failing.first() else { return Vec::new() };
    let common = design.factors.iter().enumerate().filter(|(index, _)| {
        let has_it = |row: &Row| row.levels[*index] == first.levels[*index];
        let frequency = rows.iter().filter(|row| has_it(row)).count() as f64 / rows.len() as f64;
        let chance = frequency.powi(failing.len() as i32 - 1) * design.factors.len() as f64;
        failing.iter().all(|row| has_it(row)) && frequency < 1.0 && (design.is_exhaustive() || chance < ALPHA)
    });
    common.map(|(index, factor)| format!("{}={}", factor.name, factor.levels[first.levels[index]])).collect()
}
