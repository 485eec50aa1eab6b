//! A comparison for the terminal: the question, the readings, where they part, and the figures.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::{Report, Story, replay_command};
use crate::apparatus::{Apparatus, ClauseId, Crux};
use crate::input::printable;
use crate::report::board::Diagram;
use crate::report::figures::{CAVEAT, counted};
use crate::report::grounds::{Ground, abridged, brief, clause_and_page, hanging, keyword, wrapped};
use crate::report::provenance::{command_words, write_conjectures};
use crate::report::simulate::{conditions, write_remarks};
use crate::study::compare::Contender;
use crate::study::parting::{Dispute, Parting, Relation};
use crate::syntax::{Doubt, Evidence};

/// Beyond so many, the clauses that set a rule set apart are only named.
const MOST_CLAUSES: usize = 8;
/// How much is shown of a clause that does not say itself in prose.
const MOST_SOURCE_LINES: usize = 8;

/// The passages whose translation has been given, so that none is given twice.
#[derive(Default)]
struct Translated(Vec<String>);

impl Translated {
    fn evidence(&mut self, apparatus: &Apparatus, evidence: &[Evidence], indent: usize) -> String {
        let mut text = String::new();
        for ground in evidence.iter().map(|it| Ground::of(apparatus, it)) {
            text += &wrapped(&ground.line(), indent);
            if let Some(cited) = ground.citation.filter(|it| !self.0.contains(&it.passage)) {
                text += &cited.passage_text(indent + 2);
                self.0.push(cited.passage);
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
        let mut translated = Translated::default();
        write!(out, "{}", self.opening(&mut translated))?;

        write!(out, "\n{}", heading(if self.crux().is_some() { "The readings" } else { "The rules" }, "-"))?;
        for index in 0..self.contenders.len() {
            write!(out, "\n{}", self.introduction(index, &mut translated))?;
        }
        self.left_out.iter().try_for_each(|reason| write!(out, "\n{}", wrapped(reason, 0)))?;

        write!(out, "\n{}", heading("Where they part", "-"))?;
        let mut shown = Vec::new();
        for (pair, relation) in self.relations() {
            write!(out, "\n{}", self.relation(pair, relation, &mut shown))?;
        }

        write!(out, "\n{}\n", heading("How they play", "-"))?;
        write!(out, "{}", hanging("", &self.conditions(), 0))?;
        self.write_figures(out)?;
        for ((contender, plan), summary) in
            self.contenders.iter().zip(self.plans).zip(&self.comparison.summaries)
        {
            let rules = command_words(contender.apparatus, &contender.choices);
            write_remarks(out, &format!(" under {}", contender.name), &rules, plan, summary)?;
        }
        write_conjectures(out, &self.conjectures())?;
        writeln!(out, "\n{CAVEAT}")
    }

    pub(super) fn conditions(&self) -> String {
        let other_seed = self.plans.iter().map(|plan| plan.seed).find(|seed| *seed != self.plans[0].seed);
        let rivals = other_seed.map(|seed| format!(" The rivals have seed {seed}."));
        format!("Each plays {}{}", conditions(&self.plans[0]), rivals.unwrap_or_default())
    }

    fn opening(&self, translated: &mut Translated) -> String {
        let apparatus = self.contenders[0].apparatus;
        let Some(Crux { name, question, grounds, doubt, .. }) = self.crux() else {
            let names: Vec<_> = self.contenders[1..].iter().map(|it| &it.name).collect();
            return heading(&format!("{} against {}", abridged(&names, 6), self.contenders[0].name), "=");
        };
        let doubt = doubt.map_or("", |doubt| match doubt {
            Doubt::Ambiguity => " The words are ambiguous.",
            Doubt::Contradiction => " The source contradicts itself.",
            Doubt::Silence => " The source is silent.",
            Doubt::Gap => " The transcription has a gap.",
        });
        heading(&format!("{}: {}", apparatus.title(), question.text), "=")
            + "\n"
            + &wrapped(&format!("The crux {}, in {}.{doubt}", name.text, apparatus.file_name()), 0)
            + if grounds.evidence.is_empty() { "" } else { "\n" }
            + &translated.evidence(apparatus, &grounds.evidence, 2)
    }

    /// What a rule set holds, on what grounds, and the clauses that set it apart.
    fn introduction(&self, index: usize, translated: &mut Translated) -> String {
        let contender @ Contender { name, apparatus, .. } = &self.contenders[index];
        let mut text = match contender.reading {
            None => wrapped(&format!("{name}: {} ({})", apparatus.title(), apparatus.file_name()), 0),
            Some(id) => {
                let reading = apparatus.reading(id);
                let standing = match (apparatus.crux(id.crux).default == id.index, reading.is_control) {
                    (true, _) => " (the default)",
                    (_, true) => " (a control, which nobody holds)",
                    _ => "",
                };
                let proposer = reading.grounds.proposer.iter().map(|it| format!("proposed by {}", it.text));
                wrapped(&format!("{name}{standing}: {}", reading.summary.text), 0)
                    + &proposer.map(|line| wrapped(&line, 2)).collect::<String>()
                    + &translated.evidence(apparatus, &reading.grounds.evidence, 2)
            }
        };
        let settings = self.settings_apart(index);
        if !settings.is_empty() {
            text += &wrapped(&format!("with {}", settings.join(", ")), 2);
        }
        let clauses = self.disputed_clauses(index);
        let (in_full, named) = clauses.split_at(clauses.len().min(MOST_CLAUSES));
        text.extend(in_full.iter().map(|id| clause(contender, *id, translated)));
        let mut list = |lead: &str, apparatus: &Apparatus, ids: &[ClauseId]| {
            let names: Vec<_> = ids.iter().map(|id| apparatus.clause_name(*id)).collect();
            text.extend((!ids.is_empty()).then(|| wrapped(&format!("{lead} {}", abridged(&names, 30)), 2)));
        };
        list("+ and", apparatus, named);
        let first = &self.contenders[0];
        list(
            &format!("- without these of {}:", first.name),
            first.apparatus,
            &first.clauses_not_in(contender),
        );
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

    /// `shown` holds the boards that have been drawn, each with the rival that it was drawn for.
    fn relation(
        &self,
        pair: [&Contender; 2],
        relation: &Relation,
        shown: &mut Vec<(String, String)>,
    ) -> String {
        let [first, rival] = pair.map(|it| &it.name);
        let body = match relation {
            Relation::SameRules => {
                wrapped("These are the same rules: they compile alike, so no game can tell them apart.", 2)
            }
            Relation::NoDifference { games } => {
                let games = counted(*games, "game");
                let remark = "The rules are not the same, so a rarer position may yet part them.";
                hanging("  ", &format!("There was no difference in {games}. {remark}"), 2)
            }
            Relation::Parting(parting) => parting_text(pair, parting, shown),
        };
        wrapped(&format!("{rival} against {first}"), 0) + &body
    }
}

/// A clause's name and place, what it says, and any evidence that its reading does not give.
fn clause(contender: &Contender, id: ClauseId, translated: &mut Translated) -> String {
    let apparatus = contender.apparatus;
    let (clause, place) = (apparatus.clause(id), apparatus.sources.locate(apparatus.clause(id).span));
    let label = match (keyword(&clause.rule), clause.name.text.as_str()) {
        (keyword, name) if keyword == name => format!("{name} ({}:{})", place.file, place.line),
        (keyword, name) => format!("{keyword} {name} ({}:{})", place.file, place.line),
    };
    let mut text = hanging("  + ", &label, 4);
    match &clause.grounds.says {
        Some(says) => text += &hanging("      ", &says.text, 6),
        None => text += &source_lines(apparatus.sources.text(clause.span), place.column - 1),
    }
    let is_explained =
        contender.reading.is_some() && apparatus.entry(id).context.reading == contender.reading;
    match (is_explained, contender.reading) {
        (true, _) => text + &translated.evidence(apparatus, &clause.grounds.evidence, 6),
        (false, Some(_)) => text + &translated.evidence(apparatus, apparatus.evidence(id), 6),
        // Whole files differ in too much for every passage to be translated.
        (false, None) => {
            text.extend(
                apparatus.evidence(id).iter().map(|it| wrapped(&Ground::of(apparatus, it).line(), 6)),
            );
            text
        }
    }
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

fn parting_text(pair: [&Contender; 2], parting: &Parting, shown: &mut Vec<(String, String)>) -> String {
    let story = Story::of(pair, parting);
    let board = |side: usize| {
        let diagram = Diagram::new(&pair[side].game);
        diagram.position(Story::position(parting, side)) + &diagram.legend()
    };
    let mut text = hanging("  ", &story.frequency, 2);
    let has_two_boards =
        parting.acts.is_empty() && matches!(parting.dispute, Dispute::Board | Dispute::Position);
    if !has_two_boards && parting.dispute != Dispute::Players {
        // Marks that only one of them has may be the very point.
        let board = board(usize::from(pair[1].game.pieces.marks.len() > pair[0].game.pieces.marks.len()));
        match shown.iter().find(|(known, _)| *known == board) {
            Some((_, name)) => text += &wrapped(&format!("The position is that shown for {name}."), 2),
            None => text += &format!("\n{board}\n"),
        }
        shown.push((board, pair[1].name.clone()));
        text += &wrapped(&story.scene, 2);
    }
    for (side, contender) in pair.iter().enumerate() {
        text += &wrapped(&format!("Under {}, {}", contender.name, story.accounts[side]), 2);
        text += &responsible(contender.apparatus, &parting.views[side].responsible);
        text.extend(has_two_boards.then(|| format!("\n{}\n", board(side))));
    }
    if !parting.acts.is_empty() {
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
