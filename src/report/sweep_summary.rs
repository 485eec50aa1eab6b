//! What a sweep found, in a few sentences.

use itertools::{Itertools, chain};

use super::phrases::framed;
use super::sweep::number;
use crate::study::claims::TestOutcome;
use crate::study::sweep::{Ranking, Results};
use crate::wording::{abridged, counted, listed};

/// The measures that are put into words.
const SUBJECTS: [(&str, &str); 3] = [
    ("turns", "the length of a game, in turns,"),
    ("capped", "the share of games that are too long to finish"),
    ("first-player-wins", "the first player's share of finished games"),
];

pub fn summary(results: &Results) -> String {
    let told = SUBJECTS.iter().filter_map(|(name, subject)| {
        let ranking = results.rankings.iter().find(|it| it.measure.name == *name && it.is_meaningful)?;
        dependence(ranking).map(|found| format!("Over the combinations, {subject} {found}."))
    });
    let records =
        results.records.iter().map(|it| framed("The record is changed by ", &listed(&it.changed_by), "."));
    let holding =
        results.findings.iter().filter(|it| it.verdict == TestOutcome::Holds).map(|it| it.statement);
    let holding = framed("In every one that was tried, ", &listed(&holding.collect_vec()), ".");
    let faulty = Some(results.faulty().count() as u64).filter(|count| *count > 0);
    let faulty = faulty.map(|count| format!("The rules broke down under {}.", counted(count, "combination")));
    let sentences = chain![faulty, records, told, [holding]].filter(|it| !it.is_empty()).join(" ");
    if sentences.is_empty() { "No reading was seen to make a difference.".to_owned() } else { sentences }
}

/// None if it never changed.
fn dependence(ranking: &Ranking) -> Option<String> {
    let [least, greatest] =
        ranking.range.filter(|[least, greatest]| least < greatest)?.map(|it| number(ranking, it));
    let clear =
        ranking.cruxes.iter().filter(|it| it.is_clear).map(|it| format!("`{}`", it.name)).collect_vec();
    let cause = match &ranking.decided_most_by {
        Some(crux) => format!("and is decided most by `{crux}`"),
        None if !clear.is_empty() => format!("and depends on {}", abridged(&clear, 3)),
        None if ranking.varies => "though no one crux is clearly the cause".to_owned(),
        None => "which is no more than chance explains".to_owned(),
    };
    Some(format!("runs from {least} to {greatest}, {cause}"))
}
