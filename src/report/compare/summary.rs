//! What a comparison found, in a few sentences, and the report that fits a screen.

use itertools::{Itertools, chain};

use super::tables::Row;
use super::{Comparison, Story};
use crate::apparatus::grounds::Ground;
use crate::report::document::{Document, Table};
use crate::report::figures::CAVEAT;
use crate::report::primer::rows_remark;
use crate::session::board::TextBoard;
use crate::study::measures::Measure;
use crate::study::parting::Relation;
use crate::wording::{counted, listed};

/// How many changes a sentence tells of one rival.
const MOST_CHANGES: usize = 2;
/// With more rivals, a screen has no room for a board, or for how each parts from the first.
const MOST_DRAWN: usize = 1;
const MOST_TOLD: usize = 4;

impl Comparison<'_> {
    /// A sentence for each rival that changes something, and one for all the others.
    pub fn summary(&self) -> Vec<String> {
        let (rows, first) = (self.telling_rows(), &self.contenders[0].name);
        let (mut sentences, mut groups) = (Vec::new(), [const { Vec::new() }; 3]);
        for (index, (pair, relation)) in (1..).zip(self.relations()) {
            let name = format!("`{}`", pair[1].name);
            match (self.changes(&rows, index), relation) {
                (Some(changes), _) => sentences.push(format!("Under {name}, {changes}.")),
                (None, Relation::Parting(_)) => groups[0].push(name),
                (None, Relation::NoDifference { .. }) => groups[1].push(name),
                (None, Relation::SameRules) => groups[2].push(name),
            }
        }
        let games = counted(self.plans[0].games, "game");
        let opening = match (sentences.len(), self.rivals.len()) {
            (0, _) => {
                format!("Against `{first}`, no figure changed by more than chance explains, in {games} each.")
            }
            (_, 1) => format!("Against `{first}`, the game changes."),
            (changing, all) if changing == all => {
                format!("Against `{first}`, each of the {all} others changes the game.")
            }
            (changing, all) => format!("Against `{first}`, {changing} of the {all} others change the game."),
        };
        let [unmeasured, alike, same] = groups.map(|names| (!names.is_empty()).then(|| listed(&names)));
        let closing = [
            unmeasured.map(|names| format!("Under {names} play differs, but no figure clearly does.")),
            alike.map(|names| format!("Under {names} no game that was tried went differently.")),
            same.map(|names| format!("Under {names} the rules are the very same.")),
        ];
        [opening].into_iter().chain(sentences).chain(closing.into_iter().flatten()).collect()
    }

    /// None if nothing changes beyond chance.
    fn changes(&self, rows: &[Row], index: usize) -> Option<String> {
        let clear = rows.iter().filter(|row| self.is_clear(index, &row.name)).collect_vec();
        let repeats = |row: &&&Row| {
            row.measure == Measure::Moves && clear.iter().any(|it| it.measure == Measure::Turns)
        };
        let telling = clear.iter().filter(|row| !repeats(row)).sorted_by_key(|row| interest(row.measure));
        let record = self.record_change(index).map(|change| format!("the reading {change}"));
        let told = record.into_iter().chain(telling.filter_map(|row| change(row, index))).collect_vec();
        let more = match told.len().saturating_sub(MOST_CHANGES) {
            0 => String::new(),
            1 => "; one more figure changes".to_owned(),
            more => format!("; {more} more figures change"),
        };
        (!told.is_empty()).then(|| told.iter().take(MOST_CHANGES).join(", and ") + &more)
    }

    pub(super) fn briefly(&self) -> Document {
        let (mut document, first) = (Document::default(), &self.contenders[0]);
        document.title(&self.title()).gap().paragraph(0, &self.summary().join(" ")).gap();
        for evidence in self.crux().iter().flat_map(|crux| &crux.grounds.evidence) {
            document.hanging("  ", &Ground::of(first.apparatus, evidence).line(), 4);
        }
        document.gap();
        for rules in &self.contenders {
            let summary =
                rules.reading.map_or(rules.apparatus.title(), |id| &rules.apparatus.reading(id).summary.text);
            document.hanging("  ", &format!("{}: {summary}", rules.name), 4);
        }
        document.paragraphs(2, &self.left_out).gap().table(2, self.main_figures());
        for (pair, parting) in self.partings().filter(|_| self.rivals.len() <= MOST_TOLD) {
            let story = Story::of(pair, parting);
            if self.rivals.len() <= MOST_DRAWN && !parting.acts.is_empty() {
                document.gap().lines(TextBoard::new(&first.game).with_key(Story::position(parting, 0)));
                document.paragraphs(2, rows_remark(&first.game));
            }
            let [ours, theirs] =
                [0, 1].map(|side| format!("Under `{}`, {}", pair[side].name, story.accounts[side]));
            document.gap().paragraph(0, &format!("{} {ours} {theirs}", story.scene));
        }
        document.strengths(self.strengths());
        let unfinished = self.summaries.iter().any(|it| it.first_capped.or(it.first_stalled).is_some());
        let left_out =
            if unfinished { " Length and balance leave out the games that did not finish." } else { "" };
        let more = "`--full` adds the passages and conjectures, the games up to each parting, and every figure with its interval.";
        document.gap().paragraph(0, &format!("{}{left_out} {CAVEAT} {more}", self.conditions()));
        document
    }

    fn main_figures(&self) -> Table {
        let is_main = |row: &Row| {
            matches!(
                row.measure,
                Measure::Turns | Measure::FirstPlayerWins | Measure::Capped | Measure::Stalled
            )
        };
        let rows = self.telling_rows().into_iter().filter(is_main).collect_vec();
        let mut table = Table::new([""].into_iter().chain(rows.iter().map(|row| heading(row.measure))));
        for (index, rules) in self.contenders.iter().enumerate() {
            let cell = |row: &Row| Some(row.precision()?.number(row.estimates[index]?.value));
            table.push(chain![[rules.name.clone()], rows.iter().map(|row| cell(row).unwrap_or("-".into()))]);
        }
        table
    }
}

fn heading(measure: Measure) -> &'static str {
    match measure {
        Measure::Turns => "turns",
        Measure::FirstPlayerWins => "first player wins",
        Measure::Capped => "too long to finish",
        _ => "left with no move",
    }
}

/// Whether games finish matters most, and what the file measures for itself least.
fn interest(measure: Measure) -> u8 {
    match measure {
        Measure::Capped | Measure::Stalled => 0,
        Measure::FirstPlayerWins | Measure::Draws => 1,
        Measure::Turns | Measure::Moves => 2,
        Measure::Captures | Measure::Choices => 3,
        _ => 4,
    }
}

fn change(row: &Row, index: usize) -> Option<String> {
    let [before, now] = row.against_first(index)?;
    let said = match row.measure {
        Measure::Turns => format!("a game lasts {now} turns"),
        Measure::Moves => format!("a game lasts {now} moves"),
        Measure::FirstPlayerWins => format!("the first player wins {now} of finished games"),
        Measure::Draws => format!("{now} of games are drawn"),
        Measure::Capped => format!("{now} of games are too long to finish"),
        Measure::Stalled => format!("{now} of games are left with no move"),
        Measure::Choices => format!("there are {now} moves to choose from"),
        Measure::Captures => format!("{now} pieces are taken in a game"),
        Measure::LeadChanges => format!("the lead changes {now} times in a game"),
        Measure::Ending(_) => format!("{now} of games are {}", row.name),
        _ => format!("\"{}\" comes to {now}", row.description),
    };
    Some(format!("{said} instead of {before}"))
}
