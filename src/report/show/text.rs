//! The overview of a game, or one crux or clause in full, for a terminal.

use std::io::{self, Write};

use super::{CruxFacts, Overview, ReadingFacts, Squares, ThrowFacts};
use crate::apparatus::grounds::{ClauseNote, Depth, Support, brief, conjectures_text};
use crate::apparatus::{Apparatus, Choices, ClauseId, CruxId};
use crate::compile::Game;
use crate::engine::State;
use crate::report::table::Table;
use crate::session::board::Diagram;
use crate::session::transcript::heading;
use crate::wording::{abridged, after, hanging, wrapped};

impl Overview {
    pub fn write_text(
        &self,
        out: &mut dyn Write,
        (apparatus, choices, game): (&Apparatus, &Choices, &Game),
        opening: &State,
    ) -> io::Result<()> {
        write!(out, "{}", heading(apparatus, choices))?;
        self.notes.iter().try_for_each(|note| write!(out, "{}", wrapped(note, 0)))?;
        writeln!(out, "\nPlayers: {}", self.players.join(", "))?;
        let params: Vec<_> = game.params.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if !params.is_empty() {
            write!(out, "{}", after("Params (change with --set): ", &params.join(", ")))?;
        }
        let (board, diagram) = (&self.board, Diagram::new(game));
        let shape = if board.ring {
            format!("a ring of {}", board.columns)
        } else {
            format!("{} by {}", board.rows, board.columns)
        };
        write!(out, "\nBoard, {shape}\n{}{}", diagram.position(opening), diagram.legend())?;
        self.write_geometry(out)?;
        for throws in &self.throws {
            writeln!(out, "\nThrows of {}", throws.name)?;
            throw_table(throws).write_text(out, "  ")?;
        }
        if !self.cruxes.is_empty() {
            writeln!(out, "\nCruxes (* chosen; change with --choose CRUX=READING; more with --crux NAME)")?;
        }
        for crux in &self.cruxes {
            write!(out, "{}", hanging("  ", &crux.heading(), 6))?;
            crux.readings.iter().try_for_each(|reading| write!(out, "{}", reading.line(4)))?;
        }
        writeln!(out, "\nClauses in force (more with --clause NAME)")?;
        let mut table = Table::new(["clause", "reading", "source"]);
        for (clause, id) in self.clauses.iter().zip(&game.clauses) {
            let name = if clause.kind == clause.name {
                clause.name.clone()
            } else {
                format!("{} {}", clause.kind, clause.name)
            };
            table.push([
                name,
                clause.reading.clone().unwrap_or_default(),
                brief(apparatus, apparatus.evidence(*id)),
            ]);
        }
        table.write_text(out, "  ")?;
        if self.conjectures.is_empty() {
            Ok(())
        } else {
            write!(out, "\n{}", conjectures_text(&self.conjectures))
        }
    }

    fn write_geometry(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.tracks.len() + self.regions.len() > 0 {
            writeln!(out, "\nTracks and regions, for {}", self.players[0])?;
        }
        for track in &self.tracks {
            write!(out, "{}", track.line(if track.is_loop { "loop" } else { "track" }))?;
        }
        for link in &self.links {
            let ([from, to], when) =
                (&link.ends[0].1, if link.conditional { ", on a condition" } else { "" });
            write!(out, "{}", wrapped(&format!("link {}: {from} to {to}{when}", link.name), 2))?;
        }
        self.regions.iter().try_for_each(|region| write!(out, "{}", region.line("region")))
    }
}

impl Squares {
    fn line(&self, keyword: &str) -> String {
        const MOST: usize = 60;
        let squares = &self.squares[0].1;
        let listed = match squares.len() {
            0..=MOST => squares.join(" "),
            all => format!("{} ... {} ({all} places)", squares[..12].join(" "), squares[all - 4..].join(" ")),
        };
        after(&format!("  {keyword} {}: ", self.name), &listed)
    }
}

/// Each fall with its value and odds.
pub fn throw_table(throws: &ThrowFacts) -> Table {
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
        let kind: Vec<_> = weight.into_iter().chain(self.doubt.map(|doubt| format!("{doubt:?}"))).collect();
        let kind =
            if kind.is_empty() { String::new() } else { format!(" ({})", kind.join(" ").to_lowercase()) };
        format!("{}: {}{kind}", self.name, self.question)
    }
}

impl ReadingFacts {
    fn line(&self, indent: usize) -> String {
        let flags =
            [(self.control, "control"), (self.may_stall, "may stall"), (self.may_never_end, "may never end")];
        let flags: String =
            flags.iter().filter(|(is_so, _)| *is_so).map(|(_, flag)| format!(" [{flag}]")).collect();
        let lead = format!("{:indent$}{} ", "", if self.chosen { '*' } else { ' ' });
        hanging(&lead, &format!("{}: {}{flags}", self.name, self.summary), indent + 4)
    }
}

/// The remarks that are not evidence.
fn asides(support: &Support, indent: usize) -> String {
    let proposer = support.proposer.iter().map(|name| format!("Proposed by {name}."));
    let certainty =
        support.certainty.iter().map(|it| format!("Certainty: {}.", format!("{it:?}").to_lowercase()));
    let notes = support.notes.iter().map(|note| format!("Note: {note}"));
    proposer.chain(certainty).chain(notes).map(|line| wrapped(&line, indent)).collect()
}

/// A crux with its passages, and each reading with its grounds.
pub fn crux_text(apparatus: &Apparatus, choices: &Choices, id: CruxId) -> String {
    let crux = CruxFacts::new(apparatus, choices, apparatus.crux(id));
    let place = apparatus.sources.locate(apparatus.crux(id).name.span);
    let mut text = format!("{}  {place}\n", wrapped(&crux.heading(), 0));
    text += &(crux.support.text(Depth::Passage, 2) + &asides(&crux.support, 2));
    for reading in &crux.readings {
        text += &format!("\n{}", reading.line(0));
        text += &reading.support.text_or_lack(Depth::Quotation, 4);
        text += &asides(&reading.support, 4);
        let lists =
            [("Requires", &reading.requires), ("Excludes", &reading.excludes), ("Clauses", &reading.clauses)];
        for (what, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
            text += &wrapped(&format!("{what}: {}", abridged(items, 20)), 4);
        }
    }
    text
}

/// A clause with its passages, and as it is written.
pub fn clause_text(apparatus: &Apparatus, id: ClauseId) -> String {
    let note = ClauseNote::of(apparatus, id);
    let span = apparatus.clause(id).span;
    let margin = " ".repeat(note.location.column - 1);
    let written = apparatus.sources.text(span).lines();
    let written: String =
        written.map(|line| format!("  | {}\n", line.strip_prefix(&margin).unwrap_or(line))).collect();
    format!("{}{}\n{written}", note.text(Depth::Passage, 0), asides(&note.support, 2))
}
