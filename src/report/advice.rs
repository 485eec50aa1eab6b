//! The report of `advice`.

use serde_json::Value;

use super::Report;
use super::claims::{ClaimsReport, prospect, table};
use super::document::{Document, Medium, Table};
use super::figures;
use crate::study::claims::{Question, TestOutcome, TestedClaim};
use crate::wording::counted;

/// For each piece of advice, the claims that it pays and that it is followed.
pub struct AdviceReport<'a>(pub ClaimsReport<'a>);

/// The question, and its answer under the readings as chosen.
fn answer(tested: &TestedClaim) -> String {
    let (result, asks_if_it_pays) = (&tested.results[0], matches!(tested.advice, Some((_, Question::Pays))));
    let question = if asks_if_it_pays { "Does it pay?" } else { "Do skilled players follow it?" };
    let verdict = match (result.verdict, prospect(tested, result)) {
        (TestOutcome::Holds, _) => "Yes.".to_owned(),
        (TestOutcome::Fails, _) => if asks_if_it_pays { "No: the opposite does." } else { "No." }.to_owned(),
        (_, Some(why)) => format!("Undecided: {why}."),
        _ => format!("No answer: {}.", result.fault.as_deref().unwrap_or("there was nothing to measure")),
    };
    let (Some(measured), Some(other), Some(occasions)) =
        (result.measured, result.compared_with, result.occasions.filter(|it| *it > 0.0))
    else {
        return format!("{question} {verdict}");
    };
    let [measured, other] = [measured, other].map(|it| figures::with_interval(&it));
    let account = match asks_if_it_pays {
        true => format!(
            "A skilled player who follows it wins {measured} of games, and one who does the opposite {other}."
        ),
        false => format!(
            "Left to themselves they do on {measured} of the occasions, of which a game has {occasions:.1}. A random move would \
             on {other}."
        ),
    };
    let unfinished = result.unfinished.filter(|games| *games > 0);
    let unfinished = unfinished.map(|games| format!(" {} did not finish.", counted(games, "game")));
    format!("{question} {verdict} {account}{}", unfinished.unwrap_or_default())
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
        for questions in tested.chunk_by(|a, b| a.claim.name == b.claim.name) {
            report.add_grounds(document, &questions[0].claim, medium);
            for tested in questions {
                document.gap().hanging("  ", &answer(tested), 4);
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
