//! A comparison for the terminal: the question, the readings, where they part, and the figures.

use std::io::{self, Write};

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::{Report, Story, replay_command};
use crate::apparatus::grounds::{Depth, Ground, brief, clause_and_page, keyword};
use crate::apparatus::{Apparatus, ClauseId, Crux};
use crate::input::printable;
use crate::report::figures::CAVEAT;
use crate::report::provenance::write_conjectures;
use crate::report::simulate::{conditions, write_remarks};
use crate::session::Act;
use crate::session::board::Diagram;
use crate::study::command::command_words;
use crate::study::compare::Contender;
use crate::study::parting::{Dispute, Parting, Relation};
use crate::syntax::{Doubt, Evidence};
use crate::wording::{abridged, counted, hanging, wrapped};

/// Beyond so many, the clauses that set a rule set apart are only named.
const MOST_CLAUSES: usize = 8;
/// How much is shown of a clause that does not say itself in prose.
const MOST_SOURCE_LINES: usize = 8;

/// What has been said already, so that no translation or reason is given twice.
#[derive(Default)]
struct Said(FxHashSet<String>);

impl Said {
    fn evidence(
        &mut self,
        apparatus: &Apparatus,
        evidence: &[Evidence],
        depth: Depth,
        indent: usize,
    ) -> String {
        let mut text = String::new();
        for mut ground in evidence.iter().map(|it| Ground::of(apparatus, it)) {
            ground.reason = ground.reason.filter(|reason| self.0.insert(reason.clone()));
            text += &hanging(&" ".repeat(indent), &ground.line(), indent + 2);
            if let Some(cited) =
                ground.citation.filter(|it| depth == Depth::Passage && self.0.insert(it.passage.clone()))
            {
                text += &cited.passage_text(indent + 2);
            }
        }
        text
    }
}

fn heading(title: &str, rule: &str) -> String {
    let title = printable(title);
    format!("{title}\n{}\n", rule.repeat(title.width().min(100)))
}

impl Report<'_> {
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut said = Said::default();
        write!(out, "{}", self.opening(&mut said))?;

        write!(out, "\n{}", heading(if self.crux().is_some() { "The readings" } else { "The rules" }, "-"))?;
        for index in 0..self.contenders.len() {
            write!(out, "\n{}", self.introduction(index, &mut said))?;
        }
        self.left_out.iter().try_for_each(|reason| write!(out, "\n{}", wrapped(reason, 0)))?;

        write!(out, "\n{}", heading("Where they part", "-"))?;
        let mut shown = Vec::new();
        for (pair, relation) in self.relations() {
            write!(out, "\n{}", self.relation(pair, relation, &mut shown))?;
        }

        write!(out, "\n{}\n", heading("How they play", "-"))?;
        write!(out, "{}", wrapped(&self.conditions(), 0))?;
        self.write_figures(out)?;
        for ((contender, plan), summary) in
            self.contenders.iter().zip(self.plans).zip(&self.comparison.summaries)
        {
            let rules = command_words(contender.apparatus, &contender.choices);
            write_remarks(out, &format!(" under `{}`", contender.name), &rules, plan, summary)?;
        }
        write_conjectures(out, &self.conjectures())?;
        writeln!(out, "\n{CAVEAT}")
    }

    pub(super) fn conditions(&self) -> String {
        let other_seed = self.plans.iter().map(|plan| plan.seed).find(|seed| *seed != self.plans[0].seed);
        let rivals = other_seed.map(|seed| format!(" The rivals have seed {seed}."));
        format!("Each plays {}{}", conditions(&self.plans[0]), rivals.unwrap_or_default())
    }

    fn opening(&self, said: &mut Said) -> String {
        let apparatus = self.contenders[0].apparatus;
        let Some(Crux { name, question, grounds, doubt, .. }) = self.crux() else {
            let names: Vec<_> = self.contenders[1..].iter().map(|it| &it.name).collect();
            return heading(&format!("{} against {}", abridged(&names, 6), self.contenders[0].name), "=");
        };
        let doubt = doubt.map_or("", |doubt| match doubt {
            Doubt::Ambiguity => " The words are ambiguous.",
            Doubt::Contradiction => " The evidence points both ways.",
            Doubt::Silence => " The source is silent.",
            Doubt::Gap => " The transcription has a gap.",
        });
        heading(&format!("{}: {}", apparatus.title(), question.text), "=")
            + "\n"
            + &wrapped(&format!("The crux {}, in {}.{doubt}", name.text, apparatus.file_name()), 0)
            + if grounds.evidence.is_empty() { "" } else { "\n" }
            + &said.evidence(apparatus, &grounds.evidence, Depth::Passage, 2)
    }

    /// What a rule set holds, on what grounds, and the clauses that set it apart.
    fn introduction(&self, index: usize, said: &mut Said) -> String {
        let contender @ Contender { name, apparatus, .. } = &self.contenders[index];
        let mut text = match contender.reading {
            None => wrapped(&format!("{name}: {} ({})", apparatus.title(), apparatus.file_name()), 0),
            Some(id) => {
                let (reading, evidence) = (apparatus.reading(id), apparatus.reading_evidence(id));
                let standing = match (apparatus.crux(id.crux).default == id.index, reading.is_control) {
                    (true, _) => " (the default)",
                    (_, true) => " (a control, which nobody holds)",
                    _ => "",
                };
                let proposer = reading.grounds.proposer.iter().map(|it| format!("proposed by {}", it.text));
                wrapped(&format!("{name}{standing}: {}", reading.summary.text), 0)
                    + &proposer.map(|line| wrapped(&line, 2)).collect::<String>()
                    + &said.evidence(apparatus, evidence, Depth::Passage, 2)
                    + if evidence.is_empty() { "  no grounds are given\n" } else { "" }
            }
        };
        let settings = self.settings_apart(index);
        if !settings.is_empty() {
            text += &wrapped(&format!("with {}", settings.join(", ")), 2);
        }
        let clauses = self.disputed_clauses(index);
        let (in_full, named) = clauses.split_at(clauses.len().min(MOST_CLAUSES));
        text.extend(in_full.iter().map(|id| clause(contender, *id, said)));
        let mut list = |lead: &str, apparatus: &Apparatus, ids: &[ClauseId]| {
            let names: Vec<_> = ids.iter().map(|id| apparatus.clause_name(*id)).collect();
            text.extend((!ids.is_empty()).then(|| wrapped(&format!("{lead} {}", abridged(&names, 30)), 2)));
        };
        list("+ and", apparatus, named);
        let first = &self.contenders[0];
        let is_replaced = |id: &ClauseId| {
            clauses.iter().any(|own| apparatus.clause_name(*own) == first.apparatus.clause_name(*id))
        };
        let lacked: Vec<_> =
            first.clauses_not_in(contender).into_iter().filter(|id| !is_replaced(id)).collect();
        list("- without", first.apparatus, &lacked);
        text
    }

    /// Its readings of other cruxes, and its params, where those that it is set against have others.
    fn settings_apart(&self, index: usize) -> Vec<String> {
        let settings = |it: &Contender| -> Vec<String> {
            let readings = it.choices.readings().filter(|id| Some(*id) != it.reading);
            let params = it.game.params.iter().map(|(name, value)| format!("{name}={value}"));
            readings.map(|id| it.apparatus.reading_label(id)).chain(params).collect()
        };
        let others: Vec<_> = self.set_against(index).iter().flat_map(settings).collect();
        let is_disputed = |own: &String| {
            let name = own.split_inclusive('=').next().unwrap_or_default();
            others.iter().any(|other| other.starts_with(name) && other != own)
        };
        settings(&self.contenders[index]).into_iter().filter(is_disputed).collect()
    }

    /// `shown` holds the parting games that have been drawn, each with the name of its rival.
    fn relation(
        &self,
        pair: [&Contender; 2],
        relation: &Relation,
        shown: &mut Vec<(Vec<Act>, String)>,
    ) -> String {
        let [first, rival] = pair.map(|it| &it.name);
        let body = match relation {
            Relation::SameRules => {
                wrapped("These are the same rules: they compile alike, so no game can tell them apart.", 2)
            }
            Relation::NoDifference { games } => {
                let games = counted(*games, "game");
                let remark = "The rules are not the same, so a rarer position may yet part them.";
                wrapped(&format!("There was no difference in {games}. {remark}"), 2)
            }
            Relation::Parting(parting) => parting_text(pair, parting, shown),
        };
        wrapped(&format!("`{rival}` against `{first}`"), 0) + &body
    }
}

/// A clause's name and place, what it says, and any evidence that its reading does not give.
fn clause(contender: &Contender, id: ClauseId, said: &mut Said) -> String {
    let apparatus = contender.apparatus;
    let (clause, place) = (apparatus.clause(id), apparatus.sources.locate(apparatus.clause(id).span));
    let source = apparatus.sources.text(clause.span);
    let (label, body) = match (keyword(&clause.rule), clause.name.text.as_str(), &clause.grounds.says) {
        (.., None) if !source.contains('\n') => (source.to_owned(), String::new()),
        (keyword, name, says) => (
            if keyword == name { name.to_owned() } else { format!("{keyword} {name}") },
            says.as_ref().map_or_else(|| source_lines(source, place.column - 1), |it| wrapped(&it.text, 6)),
        ),
    };
    let is_explained =
        contender.reading.is_some() && apparatus.entry(id).context.reading == contender.reading;
    let evidence = if is_explained { &clause.grounds.evidence } else { apparatus.evidence(id) };
    // Whole files differ in too much for every passage to be translated.
    let depth = if contender.reading.is_some() { Depth::Passage } else { Depth::Quotation };
    hanging("  + ", &format!("{label} ({}:{})", place.file, place.line), 4)
        + &body
        + &said.evidence(apparatus, evidence, depth, 6)
}

/// A clause as it is written, less the `margin` at which it stood.
fn source_lines(source: &str, margin: usize) -> String {
    let source = printable(source);
    let lines = source.lines().map(|line| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        format!("      {}\n", &line[indent.min(margin)..])
    });
    let rest = (source.lines().count() > MOST_SOURCE_LINES).then(|| "      ...\n".to_owned());
    lines.take(MOST_SOURCE_LINES).chain(rest).collect()
}

fn parting_text(pair: [&Contender; 2], parting: &Parting, shown: &mut Vec<(Vec<Act>, String)>) -> String {
    let story = Story::of(pair, parting);
    let board = |side: usize| {
        let diagram = Diagram::new(&pair[side].game);
        diagram.position(Story::position(parting, side)) + &diagram.legend()
    };
    let mut text = wrapped(&story.frequency, 2);
    let has_two_boards =
        parting.acts.is_empty() && matches!(parting.dispute, Dispute::Board | Dispute::Position);
    let twin = shown
        .iter()
        .find(|(acts, _)| *acts == parting.acts && !acts.is_empty())
        .map(|(_, name)| name.clone());
    if !has_two_boards && parting.dispute != Dispute::Players {
        // Marks that only one of them has may be the very point.
        let drawn = usize::from(pair[1].game.pieces.marks.len() > pair[0].game.pieces.marks.len());
        match &twin {
            Some(name) => text += &wrapped(&format!("The game shown for `{name}` leads to it too."), 2),
            None if parting.acts.is_empty() => text += &format!("\n{}\n", board(drawn)),
            None => text += &format!("  The shortest game found that leads to it:\n\n{}\n", board(drawn)),
        }
        shown.push((parting.acts.clone(), pair[1].name.clone()));
        text += &wrapped(&story.scene, 2);
    }
    for (side, contender) in pair.iter().enumerate() {
        text += &hanging("  ", &format!("Under `{}`, {}", contender.name, story.accounts[side]), 4);
        text += &responsible(contender.apparatus, &parting.views[side].responsible);
        text.extend(has_two_boards.then(|| format!("\n{}\n", board(side))));
    }
    if !parting.acts.is_empty() && twin.is_none() {
        text += &format!("  To follow the game:\n    {}\n", printable(&replay_command(pair, 1, parting)));
    }
    text.trim_end().to_owned() + "\n"
}

fn responsible(apparatus: &Apparatus, clauses: &[ClauseId]) -> String {
    let footing = |id: &ClauseId| brief(apparatus, apparatus.evidence(*id));
    // Of neighbours on one footing, only the last need give it.
    let named = clauses.iter().enumerate().map(|(index, id)| match clauses.get(index + 1) {
        Some(next) if footing(next) == footing(id) && index < 3 => apparatus.clause_name(*id).to_owned(),
        _ => clause_and_page(apparatus, *id),
    });
    let named: Vec<_> = named.collect();
    if named.is_empty() { String::new() } else { wrapped(&format!("by {}", abridged(&named, 4)), 4) }
}
