//! The figures of a comparison, side by side.

use itertools::{Itertools, chain};

use super::Comparison;
use crate::report::document::{Document, Table};
use crate::report::figures::{self, CAVEAT, Precision};
use crate::report::phrases::framed;
use crate::report::players;
use crate::study::compare::Contrast;
use crate::study::measures::Measure;
use crate::study::simulate::Plan;
use crate::study::statistics::{ALPHA, Estimate, Scale};
use crate::wording::{counted, thousands};

/// How many rivals stand beside the first rule set in one table for a terminal.
const RIVALS_ABREAST: usize = 4;

/// One measure under every rule set.
pub struct Row {
    pub(super) measure: Measure,
    pub name: String,
    pub description: String,
    pub estimates: Vec<Option<Estimate>>,
    /// Under any of the rule sets.
    is_meaningful: bool,
}

impl Row {
    /// The finest that any of its figures needs. A bound on what never happened would ask for far more.
    pub fn precision(&self) -> Option<Precision> {
        let all = || self.estimates.iter().flatten();
        all().filter(|it| it.value != 0.0).map(Precision::of).max().or_else(|| all().map(Precision::of).max())
    }

    /// The figures of the first rule set and of a rival, written to one precision.
    pub(super) fn against_first(&self, index: usize) -> Option<[String; 2]> {
        let estimates = [self.estimates[0]?, self.estimates[index]?];
        let precision = Precision::of(&estimates[0]).max(Precision::of(&estimates[1]));
        Some(estimates.map(|it| precision.number(it.value)))
    }

    /// Whether it is a kind of ending that no game had.
    fn is_empty(&self) -> bool {
        self.estimates.iter().flatten().all(|it| it.scale == Scale::Share && it.value == 0.0)
            && !matches!(self.measure, Measure::FirstPlayerWins | Measure::Skill)
    }
}

/// Length, balance and endings, and then the rest.
fn rank(measure: Measure) -> u8 {
    match measure {
        Measure::Turns | Measure::Moves | Measure::FirstPlayerWins => 0,
        Measure::Ending(_) => 1,
        Measure::Draws | Measure::Stalled | Measure::Capped | Measure::Finished => 2,
        _ => 3,
    }
}

impl Comparison<'_> {
    /// Every measure that any rule set has.
    pub(super) fn rows(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        for (index, (contender, summary)) in self.contenders.iter().zip(&self.summaries).enumerate() {
            for (measure, sample) in &summary.samples {
                if measure.is_hidden(summary.samples.iter().map(|it| it.0), contender.apparatus) {
                    continue;
                }
                let name = measure.name(contender.apparatus);
                let place = rows.iter().position(|row| row.name == name).unwrap_or_else(|| {
                    let description = measure.description(contender.apparatus);
                    let estimates = vec![None; self.contenders.len()];
                    rows.push(Row { measure: *measure, name, description, estimates, is_meaningful: false });
                    rows.len() - 1
                });
                rows[place].estimates[index] = sample.estimate();
                rows[place].is_meaningful |= measure.means_something(&contender.game);
            }
        }
        rows.sort_by_key(|row| rank(row.measure));
        rows
    }

    /// Those that say something: `finished` only repeats `stalled` and `capped`.
    pub fn telling_rows(&self) -> Vec<Row> {
        let is_telling = |row: &Row| row.is_meaningful && !row.is_empty() && row.measure != Measure::Finished;
        self.rows().into_iter().filter(is_telling).collect()
    }

    /// The warning that the intervals need, if any.
    pub fn rough_warning(&self) -> Option<String> {
        let is_rough =
            |row: &Row| row.estimates.iter().flatten().any(|it| it.is_rough && it.interval.is_some());
        figures::rough_warning(self.telling_rows().into_iter().filter(is_rough).map(|row| row.name))
    }

    /// What a rival does to the game, to follow its name.
    pub fn effects(&self, index: usize) -> String {
        let moved = ["raises", "lowers"].into_iter().zip(self.rivals[index - 1].raises_and_lowers());
        let moved = moved
            .filter(|(_, names)| !names.is_empty())
            .map(|(verb, names)| format!("{verb} {}", names.join(", ")));
        let effects: Vec<_> = self.record_change(index).into_iter().chain(moved).collect();
        if effects.is_empty() { "changes no figure clearly".to_owned() } else { effects.join("; ") }
    }

    pub(super) fn record_change(&self, index: usize) -> Option<String> {
        let Estimate { value, games, is_exact, .. } = self.rivals[index - 1].changed_record?;
        let changed = thousands((value * games as f64).round() as u64);
        let when =
            if is_exact { String::new() } else { format!(" in {changed} of {}", counted(games, "game")) };
        Some(format!("changes the record{when}"))
    }

    pub(super) fn add_figures(&self, document: &mut Document) {
        let rows = self.telling_rows();
        let rivals: Vec<_> = (1..self.contenders.len()).collect();
        for band in rivals.chunks(rivals.len().div_ceil(rivals.len().div_ceil(RIVALS_ABREAST))) {
            document.gap().table(0, self.side_by_side(&rows, &[&[0], band].concat()));
        }
        let never = self.rows().into_iter().filter(|row| row.is_meaningful && row.is_empty());
        let never = never.map(|row| row.name).join(", ");
        let bound = match self.summaries.iter().all(|summary| summary.is_exact) {
            true => String::new(),
            false => format!(" (each may still be up to {})", figures::bound_for_none(self.plans[0].games)),
        };
        let never = framed(" There were no games of these kinds: ", &never, &format!("{bound}."));
        document.gap().paragraph(0, &(self.key() + &never));
        for row in rows.iter().filter(|row| rank(row.measure) == rank(Measure::Choices)) {
            document.hanging("  ", &format!("{}: {}", row.name, row.description), 4);
        }
        document.apart(self.rough_warning());
        self.add_players(document);
        document.subsection(&format!("Beyond chance, against `{}`:", self.contenders[0].name));
        for index in rivals {
            document.hanging("  ", &self.finding(&rows, index), 4);
        }
    }

    fn add_players(&self, document: &mut Document) {
        if self.strengths().next().is_some() {
            let named = self.contenders.iter().zip(&self.summaries);
            let named = named.flat_map(|(rules, it)| it.strengths.iter().map(|it| (rules.name.as_str(), it)));
            document.strengths(self.strengths()).gap().table(2, players::table(named));
        }
        document.apart(self.plans[0].skill_trial().map(|_| players::SKILL));
    }

    fn key(&self) -> String {
        format!(
            "Under each figure stand its 95% interval, its difference from `{}`, and the interval of that. A star marks a difference \
             that chance does not explain, allowing for how many were tested.",
            self.contenders[0].name
        )
    }

    fn side_by_side(&self, rows: &[Row], columns: &[usize]) -> Table {
        let names = columns.iter().map(|index| self.contenders[*index].name.as_str());
        let mut table = Table::new([""].into_iter().chain(names));
        for row in rows {
            let precision = row.precision();
            let mut line =
                |label: &str, cell: &dyn Fn(usize, &Estimate, Precision) -> Option<String>, blank: &str| {
                    let cell = |index: &usize| cell(*index, row.estimates[*index].as_ref()?, precision?);
                    let cells = columns.iter().map(cell).collect_vec();
                    if !label.is_empty() || cells.iter().any(Option::is_some) {
                        table.push(chain![[label], cells.iter().map(|it| it.as_deref().unwrap_or(blank))]);
                    }
                };
            line(&row.name, &|_, estimate, precision| Some(precision.number(estimate.value)), "-");
            let interval = |_, estimate: &Estimate, precision: Precision| match estimate.is_exact {
                true => precision.interval(estimate),
                false => estimate.interval.map(|it| precision.for_interval(it).short_range(it)),
            };
            line("", &interval, "");
            if row.estimates.iter().all(|it| *it == row.estimates[0]) {
                continue;
            }
            let contrast = |index| self.contrast(index, &row.name);
            line("", &|index, _, precision| Some(difference(contrast(index)?, precision)), "");
            line("", &|index, _, precision| difference_interval(contrast(index)?, precision), "");
        }
        table
    }

    /// What the figures say of one rival, in a sentence.
    fn finding(&self, rows: &[Row], index: usize) -> String {
        let clear = |row: &Row| {
            let [_, own] = row.against_first(index).filter(|_| self.is_clear(index, &row.name))?;
            let verb = if row.estimates[index]?.value > row.estimates[0]?.value { "up" } else { "down" };
            Some(format!("{} {verb} to {own}", row.name))
        };
        let name = &self.contenders[index].name;
        let clear: Vec<_> =
            self.record_change(index).into_iter().chain(rows.iter().filter_map(clear)).collect();
        let is_unstable = |row: &&Row| {
            self.contrast(index, &row.name).is_some_and(|it| it.corrected_p < ALPHA && !it.is_clear())
        };
        let unstable =
            rows.iter().filter(is_unstable).map(|row| format!(" The learners disagree on {}.", row.name));
        let unstable: String = unstable.collect();
        match (clear.is_empty(), self.strengths().next()) {
            (true, None) => format!("{name}: no difference in the figures."),
            (true, Some(_)) => {
                format!("{name}: no difference that the luck of play and learning could not make.{unstable}")
            }
            (false, _) => format!("{name}: {}.{unstable}", clear.join("; ")),
        }
    }

    /// A row for each measure of each rule set, unrounded.
    pub(super) fn unrounded(&self) -> Table {
        let headings = "reading measure mean low high games seed difference difference_low difference_high p corrected_p";
        let mut table = Table::new(headings.split(' '));
        for row in self.rows() {
            for (index, estimate) in row.estimates.iter().enumerate() {
                let contrast = self.contrast(index, &row.name).into_iter().flat_map(raw);
                let names = [self.contenders[index].name.clone(), row.name.clone()];
                let sample =
                    [estimate.map_or(0, |it| it.games), self.plans[index].seed].map(|it| it.to_string());
                table.push(chain![names, figures::raw(*estimate), sample, contrast]);
            }
        }
        for (index, contrast) in self.record_contrasts() {
            let (name, Plan { games, seed, .. }) = (self.contenders[index].name.clone(), &self.plans[index]);
            let cells = [name, contrast.measure.clone()].into_iter().chain(figures::raw(None));
            table.push(cells.chain([games, seed].map(u64::to_string)).chain(raw(&contrast)));
        }
        table
    }

    pub(super) fn add_figures_for_a_page(&self, document: &mut Document) {
        let mut table =
            Table::new(["measure", "reading", "mean", "95% interval", "difference", "its interval"]);
        for row in self.telling_rows() {
            let Some(precision) = row.precision() else { continue };
            for (index, estimate) in row.estimates.iter().enumerate() {
                let contrast = self.contrast(index, &row.name);
                table.push([
                    if index == 0 { row.name.clone() } else { String::new() },
                    self.contenders[index].name.clone(),
                    estimate.map_or("-".to_owned(), |it| precision.number(it.value)),
                    estimate.and_then(|it| precision.interval(&it)).unwrap_or_default(),
                    contrast.map(|it| difference(it, precision)).unwrap_or_default(),
                    contrast.and_then(|it| difference_interval(it, precision)).unwrap_or_default(),
                ]);
            }
        }
        document.title(&self.title()).line(&self.conditions()).table(0, table);
        let changed =
            |index: usize| Some(format!("{} {}.", self.contenders[index].name, self.record_change(index)?));
        for remark in (1..self.contenders.len()).filter_map(changed).chain(self.rough_warning()) {
            document.gap().line(&remark);
        }
        self.add_players(document);
        let key = "A star marks a difference that chance does not explain, after Holm's correction.";
        document.gap().line(&format!("{key} {CAVEAT}")).conjectures(&self.conjectures());
    }
}

/// `+12.3*`
fn difference(contrast: &Contrast, precision: Precision) -> String {
    precision.signed(contrast.difference.value) + if contrast.is_clear() { "*" } else { "" }
}

/// `+8.2 to +16.9`; none for an exact difference.
fn difference_interval(contrast: &Contrast, precision: Precision) -> Option<String> {
    let interval @ [low, high] = contrast.difference.interval;
    let precision = precision.for_interval(interval);
    (low < high).then(|| format!("{} to {}", precision.signed(low), precision.signed(high)))
}

fn raw(Contrast { difference, corrected_p, .. }: &Contrast) -> [String; 5] {
    let [low, high] = difference.interval;
    [difference.value, low, high, difference.p, *corrected_p].map(|it| it.to_string())
}
