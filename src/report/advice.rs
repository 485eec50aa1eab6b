//! The report of `advice`.

use serde_json::Value;

use super::Report;
use super::claims::{ClaimsReport, prospect, table};
use super::document::{Document, Medium, Table};
use super::figures;
use crate::study::claims::{ClaimResult, TestOutcome, TestedClaim};
use crate::wording::counted;

/// For each piece of advice two claims: that it pays, and that it is followed.
pub struct AdviceReport<'a>(pub ClaimsReport<'a>);

/// A sentence or two on the readings as chosen. `answers` are for a claim that holds and for one that fails.
fn answer(tested: &TestedClaim, answers: [&str; 2], account: impl Fn([String; 2]) -> String) -> String {
    let result @ ClaimResult { measured, compared_with, .. } = &tested.results[0];
    let lead = match (result.verdict, prospect(tested, result)) {
        (TestOutcome::Holds, _) => answers[0].to_owned(),
        (TestOutcome::Fails, _) => answers[1].to_owned(),
        (_, Some(why)) => format!("Undecided: {why}."),
        _ => {
            return format!(
                "No answer: {}.",
                result.fault.as_deref().unwrap_or("there was nothing to measure")
            );
        }
    };
    let Some((pair, heed)) = measured.zip(*compared_with).zip(result.heed.filter(|it| it.occasions > 0.0))
    else {
        return lead;
    };
    let figures = [pair.0, pair.1].map(|it| format!("{} ({})", figures::value(&it), figures::interval(&it)));
    let unfinished =
        (heed.unfinished > 0).then(|| format!(" {} did not finish.", counted(heed.unfinished, "game")));
    format!("{lead} {}{}", account(figures), unfinished.unwrap_or_default())
}

impl Report for AdviceReport<'_> {
    fn compose(&self, document: &mut Document, medium: Medium) {
        let Self(report @ ClaimsReport { rules, plan, tested, .. }) = self;
        let title = rules.apparatus.title();
        if tested.is_empty() {
            let remark = "has no advice. Write some as the moves that go against it:";
            document.paragraph(0, &format!("{title} {remark}"));
            document.line("  advice take-always \"Never let a capture go\" { any move when CONDITION }");
            return;
        }
        let games = counted(plan.games, "game");
        document.paragraph(0, &format!("{title}: {games} for each question and reading; seed {}", plan.seed));
        for [pays, is_followed] in tested.as_chunks().0 {
            let occasions = is_followed.results[0].heed.map_or(0.0, |it| it.occasions);
            let answers = [
                (
                    "Does it pay?",
                    pays,
                    answer(pays, ["Yes.", "No: the opposite does."], |[follower, opposite]| {
                        format!(
                            "A skilled player who follows it wins {follower} of games, and one who does the opposite {opposite}."
                        )
                    }),
                ),
                (
                    "Do skilled players follow it?",
                    is_followed,
                    answer(is_followed, ["Yes.", "No."], |[followed, by_chance]| {
                        format!(
                            "Left to themselves they do on {followed} of the occasions, of which a game has {occasions:.1}. \
                         A random move would on {by_chance}."
                        )
                    }),
                ),
            ];
            report.add_grounds(document, &pays.claim, medium);
            for (question, tested, answer) in answers {
                document.gap().hanging("  ", &format!("{question} {answer}"), 4);
                if tested.results.len() > 1 {
                    document.gap().table(4, table(tested));
                }
            }
        }
        report.add_closing(document);
    }

    fn json(&self, arguments: &[String]) -> Value {
        self.0.json(arguments)
    }

    fn data(&self) -> Table {
        self.0.data()
    }
}
