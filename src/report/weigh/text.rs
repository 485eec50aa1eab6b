//! What was found, and then each interpretation of the short list and the passages that cannot be reconciled.

use itertools::Itertools;

use super::{Contender, Place, WeighReport, against};
use crate::apparatus::ReadingId;
use crate::apparatus::grounds::{AgainstNote, Cited};
use crate::report::document::{Document, Medium};
use crate::report::figures;
use crate::report::phrases::{framed, tally};
use crate::study::weigh::{ClaimVerdict, Counts, Interpretation};
use crate::wording::{abridged, counted, roughly, thousands};

/// How many sets of passages are printed. JSON has all.
const MOST_DILEMMAS: usize = 20;
/// How many interpretations after the short list are printed, by their counts alone.
const MOST_NUMBERED: usize = 60;
/// Beyond so many, open readings are listed without what each needs.
const MOST_EXPLAINED: usize = 200;

/// Exact while it can be read at a glance.
fn many(number: f64) -> String {
    if number < 1e9 { thousands(number as u64) } else { roughly(number) }
}

fn some(number: usize, noun: &str) -> String {
    if number == 0 { format!("no {noun}") } else { counted(number as u64, noun) }
}

/// The first few different words of a passage that these lines quote.
fn quotations(lines: &[AgainstNote]) -> impl Iterator<Item = &Cited> {
    lines
        .iter()
        .map(|line| &line.citation)
        .filter(|it| it.quotation.is_some())
        .unique_by(|it| &it.quotation)
        .take(3)
}

impl Counts {
    /// "goes against 2 passages, with 1 conjecture and no supplied rule"
    pub(super) fn in_words(&self) -> String {
        let [passages, conjectures, supplied] = [
            some(self.passages, "passage"),
            some(self.conjectures, "conjecture"),
            some(self.supplied, "supplied rule"),
        ];
        format!("goes against {passages}, with {conjectures} and {supplied}")
    }
}

impl WeighReport<'_> {
    pub(super) fn add_in_full(&self, document: &mut Document, medium: Medium) {
        let apparatus = self.rules.apparatus;
        if !self.weighing.has_evidence {
            let wants = self.wants().unwrap_or_default();
            document
                .paragraph(0, &format!("There is nothing to weigh in {}. {wants}", apparatus.file_name()));
            return;
        }
        document.title(&format!("{}: which interpretation does the text bear best?", apparatus.title()));
        document.paragraph(0, &self.answer()).paragraphs(0, self.wants());
        self.add_table(document);
        self.add_what_passages_decide(document);
        for (index, interpretation) in
            self.weighing.interpretations.iter().enumerate().take(self.short_list())
        {
            self.add_interpretation(document, index, interpretation);
        }
        self.add_the_rest(document);
        self.add_dilemmas(document);
        document.strengths(self.trials().flat_map(|trial| &trial.strengths));
        document.gap().paragraph(0, &self.caveats(medium));
    }

    fn short_list(&self) -> usize {
        self.contenders.iter().filter(|it| matches!(it.place, Place::Ranked(_))).count()
    }

    /// In a few sentences.
    fn answer(&self) -> String {
        let (apparatus, weighing, best) = (self.rules.apparatus, &self.weighing, &self.contenders[0]);
        let held = self.held.iter().map(|it| apparatus.reading_label(*it)).join(" and ");
        let weights =
            self.weights.listed().iter().map(|(name, weight)| format!("{name} {weight}")).join(", ");
        let (held, measure) = (framed(" with ", &held, ""), framed(" by your weights (", &weights, ")"));
        let mut answer = format!(
            "Of {} allowed combinations of readings{held}, the best{measure} {}.",
            many(weighing.combinations),
            best.counts.in_words()
        );
        answer.extend(self.how_it_plays(best));
        let is_level = |it: &&Interpretation| {
            best.counts
                .weighted
                .map_or(it.counts.passages == best.counts.passages, |sum| it.counts.weighted == Some(sum))
        };
        let level =
            match (weighing.interpretations.iter().skip(1).filter(is_level).count(), best.counts.weighted) {
                (0, _) => String::new(),
                (level, None) => format!(
                    "; {level} of them go{} against as few passages",
                    if level == 1 { "es" } else { "" }
                ),
                (level, Some(_)) => {
                    format!("; {level} of them come{} to as little", if level == 1 { "s" } else { "" })
                }
            };
        answer += &match weighing.interpretations.len() + weighing.undescribed - 1 {
            0 if best.counts.weighted.is_some() => {
                " No other is better on any count, as you weigh them.".to_owned()
            }
            0 => " No other is better on any of those counts.".to_owned(),
            1 => format!(
                " One other is better on one count and worse on another{}.",
                level.replace("1 of them", "it")
            ),
            others => format!(
                " {} other interpretations are better on one count and worse on another{level}.",
                thousands(others as u64)
            ),
        };
        if !self.rules.apparatus.against.is_empty() {
            let settled = self.left_by_passages().iter().filter(|(_, left)| left.len() == 1).count();
            let settled = if settled == 0 { "none".to_owned() } else { settled.to_string() };
            let all = self.searched().count();
            answer += &format!(
                " The passages alone settle {settled} of {all} {}.",
                if all == 1 { "crux" } else { "cruxes" }
            );
        }
        let base = self.contenders.iter().filter(|it| it.place == Place::Base);
        answer.extend(base.map(|it| format!(" As it stands, {} {}.", self.name(it), it.counts.in_words())));
        answer
    }

    fn how_it_plays(&self, contender: &Contender) -> Option<String> {
        let trial = contender.trial.as_ref()?;
        let Some(finished) = &trial.finished else {
            return Some(" It cannot be played to the end.".to_owned());
        };
        let claims = tally(&[
            (trial.count(ClaimVerdict::Holds), "holding"),
            (trial.count(ClaimVerdict::Fails), "failing"),
            (trial.count(ClaimVerdict::Circular), "circular"),
            (trial.count(ClaimVerdict::Undecided), "undecided"),
        ]);
        let claims = framed(" (claims about play: ", &claims, ")");
        Some(format!(" {} of its games finish{claims}.", figures::value(finished)))
    }

    fn add_what_passages_decide(&self, document: &mut Document) {
        let (apparatus, left) = (self.rules.apparatus, self.left_by_passages());
        if left.is_empty() {
            return;
        }
        document.subsection("What the passages decide, before conjectures and supplied rules are counted");
        for (is_settled, lead) in [(true, "They settle"), (false, "They narrow down")] {
            let readings =
                |left: &[ReadingId]| left.iter().map(|it| &apparatus.reading(*it).name.text).join(" or ");
            let cruxes = left.iter().filter(|(_, left)| (left.len() == 1) == is_settled);
            let cruxes =
                cruxes.map(|(crux, left)| format!("{}={}", crux.name.text, readings(left))).join("; ");
            document.mention(2, lead, &framed(" ", &cruxes, "."));
        }
        document.paragraph(
            2,
            "Any other preference below rests only on needing fewer conjectures or supplied rules.",
        );
    }

    fn add_interpretation(&self, document: &mut Document, index: usize, interpretation: &Interpretation) {
        let (apparatus, choices) = (self.rules.apparatus, &interpretation.choices);
        let label = |it: ReadingId| {
            format!(
                "{}{}",
                apparatus.reading_label(it),
                if apparatus.reading(it).is_control { " (a control)" } else { "" }
            )
        };
        let is_open = |it: &ReadingId| interpretation.open.iter().any(|open| open.crux == it.crux);
        let (model, opening, same) = match index {
            0 => (
                &self.contenders[self.short_list()].choices,
                "It departs from the file in",
                "It keeps the file's readings.",
            ),
            _ => (&self.weighing.interpretations[0].choices, "It differs from 1 in", ""),
        };
        let departures = choices.readings().filter(|it| !model.has(*it)).map(label).join(", ");
        document.subsection(&format!("Interpretation {} {}", index + 1, interpretation.counts.in_words()));
        document.paragraph(
            2,
            &if departures.is_empty() { same.to_owned() } else { format!("{opening} {departures}.") },
        );
        let lines = against(apparatus, choices);
        let told = if index == 0 { Vec::new() } else { against(apparatus, model) };
        let (old, new) =
            lines.iter().partition::<Vec<_>, _>(|line| told.iter().any(|it| it.location == line.location));
        if !old.is_empty() {
            let passages = old
                .iter()
                .map(|it| format!("{} ({})", it.citation.reference, it.citation.passage))
                .dedup()
                .join(", ");
            document.item("  - ", &format!("as 1, against {passages}"));
        }
        for line in new {
            document.quoting(
                "  - ",
                &format!("{} is against {}", line.offender(), line.words_and_reason()),
                [&line.citation],
            );
        }
        if interpretation.open.is_empty() {
            return;
        }
        let rivals =
            |taken: ReadingId| interpretation.open.iter().copied().filter(move |it| it.crux == taken.crux);
        let first = &self.weighing.interpretations[0];
        let is_told = |taken: &ReadingId| {
            index > 0
                && first.choices.has(*taken)
                && rivals(*taken).eq(first.open.iter().copied().filter(|it| it.crux == taken.crux))
        };
        let (told, untold) = choices.readings().filter(is_open).partition::<Vec<_>, _>(is_told);
        let told = told.iter().map(|it| &apparatus.crux(it.crux).name.text).join(", ");
        let told = match (told.is_empty(), untold.is_empty()) {
            (true, _) => ":".to_owned(),
            (_, true) => format!(", as in 1: {told}."),
            (_, false) => format!(", as in 1: {told}; and"),
        };
        let tie = format!("{} combinations tie", many(interpretation.combinations));
        document.paragraph(2, &format!("All three counts leave these open ({tie}){told}"));
        for taken in untold {
            let rivals = rivals(taken).map(|rival| self.rival(interpretation, rival, &lines)).join(", or ");
            let (crux, reading) =
                (&apparatus.crux(taken.crux).name.text, &apparatus.reading(taken).name.text);
            document.hanging("    ", &format!("{crux}: {reading}, or {rivals}"), 6);
        }
    }

    /// An open reading, with what must change beside it and any passage that it then goes further against.
    fn rival(&self, interpretation: &Interpretation, rival: ReadingId, known: &[AgainstNote]) -> String {
        let apparatus = self.rules.apparatus;
        let name = apparatus.reading(rival).name.text.clone();
        if interpretation.open.len() > MOST_EXPLAINED {
            return name;
        }
        let (companions, mut choices) =
            (self.weighing.companions(interpretation, rival), interpretation.choices.clone());
        companions.iter().chain([&rival]).for_each(|reading| choices.put(*reading));
        let lines = against(apparatus, &choices);
        let times = |lines: &[AgainstNote], passage: &str| {
            lines.iter().filter(|it| it.citation.passage == passage).count()
        };
        let passages = lines.iter().map(|line| &line.citation.passage).dedup();
        let mut fresh = passages.filter(|it| times(&lines, it) > times(known, it));
        let remarks = [
            framed("with ", &companions.iter().map(|it| apparatus.reading_label(*it)).join(" and "), ""),
            framed("against ", &fresh.join(" and "), ""),
            if apparatus.reading(rival).is_control { "a control" } else { "" }.to_owned(),
        ];
        name + &framed(" (", &remarks.iter().filter(|it| !it.is_empty()).join("; "), ")")
    }

    fn add_the_rest(&self, document: &mut Document) {
        let rest =
            self.weighing.interpretations.iter().zip(1..).skip(self.short_list()).map(|(it, number)| {
                let Counts { passages, conjectures, supplied, .. } = it.counts;
                format!("{number} ({passages}, {conjectures}, {supplied})")
            });
        let rest = rest.collect_vec();
        if !rest.is_empty() {
            document.subsection(
                "The others that none beats, with their passages, conjectures and supplied rules",
            );
            document.paragraph(2, &format!("{}.", abridged(&rest, MOST_NUMBERED)));
        }
    }

    fn add_dilemmas(&self, document: &mut Document) {
        let (dilemmas, bound) = (self.dilemmas(), self.weighing.dilemmas.complete_up_to);
        if dilemmas.is_empty() && bound.is_none() {
            return;
        }
        document.subsection("Passages that no interpretation satisfies together");
        document.paragraph(2, "Here the source contradicts itself, or a reading has yet to be thought of.");
        for (number, set) in (1..).zip(dilemmas.iter().take(MOST_DILEMMAS)) {
            let passage = |lines: &Vec<AgainstNote>| {
                let words = quotations(lines)
                    .filter_map(|it| Some(format!(", \"{}\"", it.quotation.as_ref()?)))
                    .join("");
                format!("{} ({}){words}", lines[0].citation.reference, lines[0].citation.passage)
            };
            let readings = set.iter().flatten().flat_map(|line| line.reading.iter().chain(&line.under));
            let cruxes = readings.filter_map(|it| it.split('=').next()).unique().collect_vec();
            let turns_on = framed(". It turns on ", &abridged(&cruxes, 6), "");
            let alone = if set.len() == 1 { ", which no reading satisfies" } else { "" };
            let text = format!("{}{alone}{turns_on}.", set.iter().map(passage).join("; with "));
            document.quoting(&format!("  {number}. "), &text, set.iter().flat_map(|it| quotations(it)));
        }
        let more = dilemmas.len().saturating_sub(MOST_DILEMMAS);
        document.paragraphs(
            2,
            (more > 0).then(|| format!("`--format json` has {} more.", thousands(more as u64))),
        );
        document.paragraphs(
            2,
            bound.map(|size| {
                format!("Sets of more than {} are too many to search.", counted(size as u64, "passage"))
            }),
        );
    }

    fn caveats(&self, medium: Medium) -> String {
        let apparatus = self.rules.apparatus;
        let mut text =
            "The search is exact, but counts only what the files own up to, and a count is not a proof."
                .to_owned();
        let groundless = apparatus.groundless().0.iter().map(|it| apparatus.reading_label(*it)).collect_vec();
        let lead = " These readings give no grounds, and so pass for no conjecture: ";
        text += &framed(lead, &abridged(&groundless, 6), ".");
        let unplayed = apparatus.claims.iter().filter(|claim| claim.is_on_request).count();
        if self.plan.as_ref().is_some_and(|plan| !plan.agents.iter().any(|it| it.learns())) && unplayed > 0 {
            text += &format!(" Skilled play tests {}.", counted(unplayed as u64, "further claim"));
        }
        text.extend(self.plan.iter().map(
            |_| " Where a crux is open, its first reading was played. Verdicts allow for the number of rows.",
        ));
        if medium == Medium::Terminal {
            let unlisted = self.weighing.interpretations.len() - self.short_list();
            text.extend(
                (unlisted > 0)
                    .then(|| format!(" `--top {}` describes all.", self.weighing.interpretations.len())),
            );
            text += " `--save FILE` writes the best as a variant.";
        }
        text
    }
}
