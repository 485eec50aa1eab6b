//! The one table: the counts of each interpretation and file, and how it plays.

use itertools::{Itertools, chain};

use super::{Contender, Place, WeighReport, against};
use crate::compile::letters;
use crate::report::document::{Document, Table};
use crate::report::{figures, to_json};
use crate::session::transcript::plain;
use crate::study::weigh::{ClaimVerdict, Counts, Trial};
use crate::syntax::Claim;
use crate::wording::{counted, thousands};

impl ClaimVerdict {
    fn sign(self) -> &'static str {
        match self {
            Self::Holds => "yes",
            Self::Circular => "(yes)",
            Self::Fails => "no",
            Self::Undecided => "?",
            Self::Inapplicable => "-",
            Self::BrokeDown => "fault",
        }
    }
}

impl Trial {
    fn verdict(&self, claim: &Claim) -> ClaimVerdict {
        self.claims
            .iter()
            .find(|(name, _)| *name == claim.name.text)
            .map_or(ClaimVerdict::Inapplicable, |it| it.1)
    }

    pub(super) fn count(&self, verdict: ClaimVerdict) -> usize {
        self.claims.iter().filter(|(_, it)| *it == verdict).count()
    }
}

impl Counts {
    fn cells(&self) -> impl Iterator<Item = String> {
        let counts = [self.passages, self.conjectures, self.supplied].map(|count| count.to_string());
        counts.into_iter().chain(self.weighted.map(|total| total.to_string()))
    }
}

impl WeighReport<'_> {
    /// Those that were put to any row.
    fn claims(&self) -> Vec<&Claim> {
        let was_put =
            |claim: &&Claim| self.trials().any(|trial| trial.verdict(claim) != ClaimVerdict::Inapplicable);
        let all = self.contenders.iter().flat_map(|it| &it.apparatus.claims);
        all.unique_by(|claim| &claim.name.text).filter(was_put).collect()
    }

    fn count_headings(&self) -> impl Iterator<Item = &str> {
        ["against", "conjectures", "supplied"]
            .into_iter()
            .chain(self.contenders[0].counts.weighted.map(|_| "weighted"))
    }

    fn standing(&self, contender: &Contender) -> String {
        match self.level_with(&contender.counts) {
            _ if matches!(contender.place, Place::Ranked(_)) => String::new(),
            Some(number) => format!("ties with no. {number}"),
            None => self
                .beaten_by(&contender.counts)
                .first()
                .map_or("not beaten by these".to_owned(), |it| format!("beaten by no. {it}")),
        }
    }

    pub(super) fn add_table(&self, document: &mut Document) {
        let claims = self.claims();
        let letter = |index: usize| letters(index as u32 + 1).to_uppercase();
        let headings = chain![["interpretation"], self.count_headings(), self.plan.iter().map(|_| "finish")];
        let letters = (0..claims.len()).map(letter);
        let mut table = Table::new(chain![headings.map(String::from), letters, ["standing".into()]]);
        for it in &self.contenders {
            let played = it.trial.iter().flat_map(|trial| {
                let finished = trial.finished.as_ref().map_or("-".to_owned(), figures::value);
                chain![[finished], claims.iter().map(|claim| trial.verdict(claim).sign().to_owned())]
            });
            table.push(chain![[self.name(it)], it.counts.cells(), played, [self.standing(it)]]);
        }
        document.gap().table(2, table).gap();
        let mut key =
            "Against: passages gone against. Supplied: points taken from another source. Standing: the interpretation \
            that has the same counts as a file, or the first that is better on one count and worse on none.".to_owned();
        if let Some(plan) = &self.plan {
            let (games, turns) = (counted(plan.games, "game"), thousands(plan.max_turns.into()));
            let agents =
                if plan.agents.is_empty() { "random".to_owned() } else { plan.agents.iter().join(", ") };
            key += &format!(
                " Finish: the share of {games} that end within {turns} turns ({agents} play, seed {}).",
                plan.seed
            );
        }
        let has =
            |verdict| self.trials().any(|trial| claims.iter().any(|claim| trial.verdict(claim) == verdict));
        let signs = [
            (
                ClaimVerdict::Circular,
                " (yes): a reading was drawn from the claim's own words, so it is no support.",
            ),
            (ClaimVerdict::Undecided, " ?: these games do not decide it."),
            (ClaimVerdict::Inapplicable, " -: it speaks of other rules."),
        ];
        key.extend(
            (!claims.is_empty()).then_some(" The letters ask whether what the source says of play holds."),
        );
        key.extend(signs.iter().filter(|(verdict, _)| has(*verdict)).map(|(_, meaning)| *meaning));
        document.paragraph(2, &key);
        for (index, claim) in claims.iter().enumerate() {
            document.item(
                &format!("  {}. ", letter(index)),
                &format!("{} ({})", claim.statement.text, claim.name.text),
            );
        }
    }

    /// Every interpretation and file, with its reading of each crux.
    pub(super) fn unrounded(&self) -> Table {
        let (apparatus, claims) = (self.rules.apparatus, self.claims());
        let played =
            chain![["finished", "finished-low", "finished-high"], claims.iter().map(|it| &*it.name.text)];
        let mut table = Table::new(chain![
            ["interpretation"],
            self.count_headings(),
            ["passages", "open"],
            played.filter(|_| self.plan.is_some()),
            apparatus.cruxes().map(|crux| crux.name.text.as_str()),
        ]);
        let ranked = self.weighing.interpretations.iter().enumerate().map(|(index, it)| {
            let trial = self.trial_of(index);
            ((index + 1).to_string(), apparatus, &it.choices, it.counts, &it.open[..], trial)
        });
        let files = self.files().map(|it| {
            (it.apparatus.file_name(), it.apparatus, &it.choices, it.counts, &[][..], it.trial.as_ref())
        });
        for (name, own, choices, counts, open, trial) in ranked.chain(files) {
            let passages = against(own, choices).into_iter().map(|it| it.citation.passage).dedup().join(" ");
            let open = open.iter().map(|it| own.reading_label(*it)).join(" ");
            let verdicts = claims.iter().map(|claim| trial.map(|it| plain(&to_json(&it.verdict(claim)))));
            let played = chain![
                figures::raw(trial.and_then(|it| it.finished)),
                verdicts.map(Option::unwrap_or_default)
            ];
            let taken = |name: &str| choices.readings().find(|it| own.crux(it.crux).name.text == name);
            let readings = apparatus.cruxes().map(|crux| taken(&crux.name.text));
            let readings =
                readings.map(|it| it.map(|it| own.reading(it).name.text.clone()).unwrap_or_default());
            let played = played.filter(|_| self.plan.is_some());
            table.push(chain![[name], counts.cells(), [passages, open], played, readings]);
        }
        table
    }
}
