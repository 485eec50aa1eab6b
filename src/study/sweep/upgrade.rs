//! Rows stored by the first release, whose intervals were Student's and Wilson's at any size.

use serde_json::Value;

use super::journal::Header;
use super::{Figure, MeasureInfo, Row};
use crate::study::statistics::{Range, Spread};

impl Header {
    /// Works out anew what such a row allows. It is never exact, since it tells only that its games agreed.
    pub fn upgrade(&self, row: &mut Row) {
        if row.is_exact.is_some() {
            return;
        }
        let max_turns = self.provenance.get("max_turns").and_then(Value::as_f64).unwrap_or(f64::INFINITY);
        for (measure, figure) in self.design.measures.iter().zip(&mut row.figures) {
            if let Some(figure) = figure.as_mut().filter(|it| it.games > 0) {
                figure.interval = spread(measure, figure, max_turns).and_then(|it| it.interval());
            }
        }
        if self.provenance.get("agents").and_then(Value::as_array).is_some_and(|seats| seats.len() == 1) {
            row.meaningless =
                ["first-player-wins", "draws", "lead-changes", "skill"].map(String::from).into();
        }
    }
}

/// None for a figure that its measure cannot have.
fn spread(measure: &MeasureInfo, figure: &Figure, max_turns: f64) -> Option<Spread> {
    let (Figure { mean, standard_error, .. }, games) = (*figure, figure.games as f64);
    let share = Spread::of_share(mean, games);
    let looks_like_a_share = standard_error > 0.0 && (share.standard_error - standard_error).abs() < 1e-12;
    let range = match measure.name.as_str() {
        _ if measure.is_share => return (0.0..=1.0).contains(&mean).then_some(share),
        "turns" if (1.0..=max_turns).contains(&mean) => Range { least: 1.0, greatest: max_turns },
        "choices" if mean >= 1.0 => Range { least: 1.0, ..Range::COUNT },
        _ if mean < 0.0 => Range::ANY,
        "moves" | "captures" | "lead-changes" => Range::COUNT,
        _ if looks_like_a_share => return Some(share),
        _ => Range::COUNT,
    };
    // The skew was not stored. That of a gamma distribution stands in for it.
    let above_least = mean - range.least;
    let skew = if above_least > 0.0 { 2.0 * standard_error * games.sqrt() / above_least } else { 0.0 };
    Some(Spread::of_amount(mean, standard_error, skew.min(games.sqrt()), games, range, 1.0))
}
