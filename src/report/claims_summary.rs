//! What the test of the claims found, in a sentence or two and in a screenful.

use itertools::Itertools;

use super::claims::{ClaimsReport, OUTCOMES, reading, remarks};
use super::document::Document;
use super::figures::{self, CAVEAT};
use super::phrases::framed;
use crate::study::claims::{TestOutcome, TestedClaim};
use crate::wording::{abridged, counted, listed};

impl ClaimsReport<'_> {
    pub(super) fn heading(&self) -> String {
        let (title, games) = (self.rules.apparatus.title(), counted(self.plan.games, "game"));
        format!("{title}: {games} under each reading; seed {}", self.plan.seed)
    }

    pub fn summary(&self) -> String {
        let firsts = self.tested.iter().filter_map(|tested| tested.results.first()).collect_vec();
        let tally = OUTCOMES.iter().filter_map(|outcome| {
            let count = firsts.iter().filter(|it| it.verdict == *outcome).count();
            let verbs = match outcome {
                TestOutcome::Holds => ["holds", "hold"],
                TestOutcome::Fails => ["fails", "fail"],
                TestOutcome::Undecided => ["is undecided", "are undecided"],
                TestOutcome::BrokeDown => ["could not be tested"; 2],
            };
            (count > 0).then(|| format!("{count} {}", verbs[usize::from(count > 1)]))
        });
        let mut summary = match firsts.len() as u64 {
            0 => "No claim was tested.".to_owned(),
            all => format!(
                "Of {} about play, under the readings chosen, {}.",
                counted(all, "claim"),
                listed(&tally.collect_vec())
            ),
        };
        if let circular @ 1.. =
            firsts.iter().filter(|it| it.is_circular && it.verdict == TestOutcome::Holds).count()
        {
            summary += &format!(" For {circular} of those that hold, the support is circular.");
        }
        let has = |tested: &TestedClaim, outcome| {
            tested.results.iter().any(|it| it.verdict == outcome && !it.is_control)
        };
        let telling =
            self.tested.iter().filter(|it| has(it, TestOutcome::Holds) && has(it, TestOutcome::Fails));
        let telling = telling.map(|it| format!("`{}`", it.claim.name.text)).collect_vec();
        summary
            + &framed(" The reading matters for ", &listed(&telling), ": some bear it out, and some do not.")
    }

    pub(super) fn briefly(&self) -> Document {
        let mut document = Document::default();
        document.paragraph(0, &self.heading()).gap().paragraph(0, &self.summary());
        for tested @ TestedClaim { claim, results, .. } in &self.tested {
            let Some((first, others)) = results.split_first() else { continue };
            let figures =
                [first.measured, first.compared_with].iter().flatten().map(figures::value).join(" against ");
            let agents = format!("agents {}", tested.agents.iter().join(", "));
            let details =
                [figures, remarks(tested, first), agents].into_iter().filter(|it| !it.is_empty()).join("; ");
            document.gap().hanging("", &format!("{}: {}", claim.name.text, claim.statement.text), 4);
            document.hanging("  ", &format!("{} ({details})", first.verdict.word()), 4);
            for outcome in
                OUTCOMES.into_iter().filter(|it| ![first.verdict, TestOutcome::Undecided].contains(it))
            {
                let under = others.iter().filter(|it| it.verdict == outcome).map(reading).collect_vec();
                document.mention(2, &format!("{} under ", outcome.word()), &abridged(&under, 3));
            }
            if !others.is_empty() && others.iter().all(|it| it.verdict == first.verdict) {
                document
                    .paragraph(2, &format!("and so under {}", counted(others.len() as u64, "other reading")));
            }
        }
        document.strengths(self.strengths());
        let untested = match self.untested.len() as u64 {
            0 => String::new(),
            count => format!("Not tested without `--agents skilled`: {}. ", counted(count, "claim")),
        };
        let more =
            "`--full` adds the passages and conjectures, and the figures and intervals under every reading.";
        document.gap().paragraph(0, &format!("{untested}{CAVEAT} {more}"));
        document
    }
}
