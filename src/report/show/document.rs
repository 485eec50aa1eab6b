//! The overview of a game, its rulebook, its apparatus, or one crux or clause in full.

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::apparatus::add_apparatus;
use super::{CruxFacts, Overview, ReadingFacts, Squares, ThrowFacts, notes};
use crate::apparatus::grounds::{ClauseNote, Depth, Support, brief};
use crate::apparatus::{ClauseId, CruxId};
use crate::engine::State;
use crate::report::commentary::heading;
use crate::report::document::{Document, Medium, Table};
use crate::report::phrases::framed;
use crate::report::primer::Primer;
use crate::report::provenance::Provenance;
use crate::report::rulebook::Rulebook;
use crate::report::{Report, writers};
use crate::session::board::TextBoard;
use crate::study::RuleSet;
use crate::wording::abridged;

pub enum Subject {
    /// These two hold the position in which play begins.
    Overview(State),
    Rulebook(State),
    Apparatus,
    Crux(CruxId),
    /// The one of some name that is in force, or else all of that name.
    Clauses(Vec<ClauseId>),
}

pub struct ShowReport<'a> {
    pub rules: RuleSet<'a>,
    pub subject: Subject,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Json {
    Overview(Overview),
    Rulebook(Rulebook),
    Apparatus { cruxes: Vec<CruxFacts> },
    Crux { crux: Box<CruxFacts> },
    Clauses { in_force: bool, clauses: Vec<ClauseNote> },
}

impl Report for ShowReport<'_> {
    fn compose(&self, document: &mut Document, _: Medium) {
        match &self.subject {
            Subject::Overview(opening) => self.add_overview(self.add_heading(document), opening),
            Subject::Rulebook(opening) => self.add_rulebook(self.add_heading(document), opening),
            Subject::Apparatus => add_apparatus(document, &self.rules),
            Subject::Crux(id) => self.add_crux(document, *id),
            Subject::Clauses(ids) => self.add_clauses(document, ids),
        }
    }

    fn json(&self, arguments: &[String]) -> Value {
        let rules @ RuleSet { apparatus, choices, game, .. } = &self.rules;
        let facts = |crux| CruxFacts::new(apparatus, choices, crux);
        Provenance::new(arguments, rules).above(&match &self.subject {
            Subject::Overview(_) => Json::Overview(Overview::new(rules)),
            Subject::Rulebook(_) => Json::Rulebook(Rulebook::new(rules)),
            Subject::Apparatus => Json::Apparatus { cruxes: apparatus.cruxes().map(facts).collect() },
            Subject::Crux(id) => Json::Crux { crux: facts(apparatus.crux(*id)).into() },
            Subject::Clauses(ids) => {
                let clauses = ids.iter().map(|id| ClauseNote::of(apparatus, *id)).collect();
                Json::Clauses { in_force: game.clauses.contains(&ids[0]), clauses }
            }
        })
    }

    /// A row for each reading.
    fn data(&self) -> Table {
        let RuleSet { apparatus, choices, .. } = &self.rules;
        let mut table =
            Table::new(["crux", "question", "reading", "summary", "chosen", "grounds", "against"]);
        let cruxes =
            apparatus.cruxes().filter(|crux| !matches!(self.subject, Subject::Crux(id) if id != crux.id));
        for (crux, id) in cruxes.flat_map(|crux| crux.reading_ids().map(move |id| (crux, id))) {
            let (reading, grounds) =
                (apparatus.reading(id), brief(apparatus, apparatus.reading_evidence(id)));
            let against = apparatus.against_reading(id).map(|it| it.line.citation.key()).unique().join(" ");
            let chosen = choices.has(id).to_string();
            table.push([
                &crux.name.text,
                &crux.question.text,
                &reading.name.text,
                &reading.summary.text,
                &chosen,
                &grounds,
                &against,
            ]);
        }
        table
    }
}

impl ShowReport<'_> {
    fn add_heading<'d>(&self, document: &'d mut Document) -> &'d mut Document {
        let RuleSet { apparatus, choices, .. } = &self.rules;
        document.lines(writers::text(&heading(apparatus, choices))).paragraphs(0, notes(apparatus))
    }

    fn add_overview(&self, document: &mut Document, opening: &State) {
        let (RuleSet { apparatus, game, .. }, facts) = (&self.rules, Overview::new(&self.rules));
        document.gap().line(&format!("Players: {}", game.players.join(", ")));
        if !game.params.is_empty() {
            document.item("Params (change with --set): ", &self.rules.settings().join(", "));
        }
        let (rows, columns) = (game.board.rows, game.board.columns);
        let shape = match game.board.is_ring {
            _ if game.board.is_absent => "No board".to_owned(),
            true => format!("Board, a ring of {columns}"),
            false => format!("Board, {rows} by {columns}"),
        };
        document.subsection(&shape).lines(TextBoard::new(game).with_key(opening));
        if facts.tracks.len() + facts.regions.len() > 0 {
            document.subsection(&format!("Tracks and regions, for {}", game.players[0]));
        }
        facts.tracks.iter().for_each(|it| it.add_to(document, if it.is_loop { "loop" } else { "track" }));
        for link in &facts.links {
            let ([from, to], when) =
                (&link.ends[0].1, if link.conditional { ", on a condition" } else { "" });
            document.paragraph(2, &format!("link {}: {from} to {to}{when}", link.name));
        }
        facts.regions.iter().for_each(|region| region.add_to(document, "region"));
        for throws in &facts.throws {
            document.subsection(&format!("Throws of {}", throws.name)).table(2, throw_table(throws));
        }
        if !facts.cruxes.is_empty() {
            document
                .subsection("Cruxes (* chosen; change with --choose CRUX=READING; more with --crux NAME)");
        }
        for crux in &facts.cruxes {
            document.hanging("  ", &crux.heading(), 6);
            crux.readings.iter().for_each(|reading| reading.add_to(document, 4));
        }
        let mut table = Table::new(["clause", "reading", "source"]);
        for (ClauseNote { kind, name, reading, .. }, id) in facts.clauses.into_iter().zip(&game.clauses) {
            let name = if kind == name { name } else { format!("{kind} {name}") };
            table.push([name, reading.unwrap_or_default(), brief(apparatus, apparatus.evidence(*id))]);
        }
        document.subsection("Clauses in force (more with --clause NAME)").table(2, table);
        document.conjectures(&self.rules.conjectures());
    }

    fn add_rulebook(&self, document: &mut Document, opening: &State) {
        let Rulebook { sections, against, sources } = Rulebook::new(&self.rules);
        let RuleSet { apparatus, game, .. } = &self.rules;
        let Primer { account, aim, rows } = Primer::of(apparatus, game);
        if account.is_some() {
            document.subsection("How to play").paragraphs(2, account).paragraph(2, &aim.join(" "));
        }
        let heading = if game.board.is_absent { "There is no board." } else { "The board at the start" };
        document.subsection(heading).lines(TextBoard::new(game).with_key(opening)).paragraphs(2, rows);
        for table in &game.throws {
            document.subsection("The throws").table(2, throw_table(&ThrowFacts::new(table)));
        }
        for section in sections {
            document.subsection(&section.title);
            for rule in section.rules {
                let reading = rule.reading.map_or(String::new(), |reading| format!(" [{reading}]"));
                document.item(&format!("{:>3}. ", rule.number), &(rule.text + &reading));
                document.grounds(rule.support.remarks_or_lack(Depth::Quotation), 7);
                for note in &rule.support.notes {
                    document.item("       Note: ", note);
                }
            }
        }
        if !against.is_empty() {
            document.subsection("Words of the source that these rules go against:");
        }
        for line in against {
            document.quoting(
                "  - ",
                &format!("{} [{}]", line.words_and_reason(), line.offender()),
                [&line.citation],
            );
        }
        document.conjectures(&self.rules.conjectures()).list("Sources", sources);
    }

    /// A crux with its passages, and each reading with its grounds.
    fn add_crux(&self, document: &mut Document, id: CruxId) {
        let RuleSet { apparatus, choices, .. } = &self.rules;
        let crux = CruxFacts::new(apparatus, choices, apparatus.crux(id));
        let place = apparatus.sources.locate(apparatus.crux(id).name.span);
        document.paragraph(0, &crux.heading()).line(&format!("  {place}"));
        document.grounds(crux.support.remarks(Depth::Passage), 2).paragraphs(2, asides(&crux.support));
        for reading @ ReadingFacts { support, requires, excludes, clauses, .. } in &crux.readings {
            reading.add_to(document.gap(), 0);
            document.grounds(support.remarks_or_lack(Depth::Quotation), 4).paragraphs(4, asides(support));
            for (lead, items) in [("Requires: ", requires), ("Excludes: ", excludes), ("Clauses: ", clauses)]
            {
                document.mention(4, lead, &abridged(items, 20));
            }
        }
    }

    /// Each with its passages, and as it is written.
    fn add_clauses(&self, document: &mut Document, ids: &[ClauseId]) {
        let RuleSet { apparatus, game, .. } = &self.rules;
        let is_in_force = game.clauses.contains(&ids[0]);
        if !is_in_force {
            document.line(&format!(
                "`{}` is not in force under the chosen readings.",
                apparatus.clause_name(ids[0])
            ));
        }
        for id in ids {
            let note = ClauseNote::of(apparatus, *id);
            let margin = " ".repeat(note.location.column - 1);
            let written = apparatus.sources.text(apparatus.clause(*id).span).lines();
            let written = written.map(|line| format!("  | {}\n", line.strip_prefix(&margin).unwrap_or(line)));
            if !is_in_force {
                document.gap();
            }
            document.lines(note.text(Depth::Passage, 0)).paragraphs(2, asides(&note.support));
            document.gap().lines(written.collect());
        }
    }
}

impl Squares {
    fn add_to(&self, document: &mut Document, keyword: &str) {
        const MOST: usize = 60;
        let squares = &self.squares[0].1;
        let listed = match squares.len() {
            0..=MOST => squares.join(" "),
            all => format!("{} ... {} ({all} places)", squares[..12].join(" "), squares[all - 4..].join(" ")),
        };
        document.item(&format!("  {keyword} {}: ", self.name), &listed);
    }
}

/// Each fall with its value and odds.
fn throw_table(throws: &ThrowFacts) -> Table {
    let mut table = Table::new(["fall", "value", "called", "again", "odds", "chance"]);
    for fall in &throws.falls {
        let (value, chance) = (fall.value.to_string(), format!("{:.2}%", fall.probability * 100.0));
        let (called, again) = (fall.called.as_deref().unwrap_or(""), if fall.again { "yes" } else { "" });
        table.push([&*fall.fall, &value, called, again, &fall.odds, &chance]);
    }
    table
}

impl CruxFacts {
    fn heading(&self) -> String {
        let weight = self.weight.map(|weight| format!("{weight:?}"));
        let kind = weight.into_iter().chain(self.doubt.map(|doubt| format!("{doubt:?}"))).join(" ");
        format!("{}: {}{}", self.name, self.question, framed(" (", &kind.to_lowercase(), ")"))
    }
}

impl ReadingFacts {
    fn add_to(&self, document: &mut Document, indent: usize) {
        let flags =
            [(self.control, "control"), (self.may_stall, "may stall"), (self.may_never_end, "may never end")];
        let flags: String =
            flags.iter().filter(|(is_so, _)| *is_so).map(|(_, flag)| format!(" [{flag}]")).collect();
        let lead = format!("{:indent$}{} ", "", if self.chosen { '*' } else { ' ' });
        document.hanging(&lead, &format!("{}: {}{flags}", self.name, self.summary), indent + 4);
    }
}

/// The remarks that are not evidence.
fn asides(support: &Support) -> Vec<String> {
    let proposer = support.proposer.iter().map(|name| format!("Proposed by {name}."));
    let certainty =
        support.certainty.iter().map(|it| format!("Certainty: {}.", format!("{it:?}").to_lowercase()));
    let notes = support.notes.iter().map(|note| format!("Note: {note}"));
    proposer.chain(certainty).chain(notes).collect()
}
