//! The report of `sweep` and `merge`.

use std::collections::BTreeSet;
use std::fmt::Display;

use itertools::{Itertools, chain};
use serde::Serialize;
use serde_json::{Map, Value};

use super::document::{Document, Medium, Table};
use super::figures::{self, CAVEAT, Precision};
use super::phrases::framed;
use super::provenance::{as_map, joined};
use super::sweep_summary::summary;
use super::{Report, to_json};
use crate::apparatus::grounds::{self, Conjecture};
use crate::apparatus::{Apparatus, Choices};
use crate::session::transcript::plain;
use crate::study::claims::TestOutcome;
use crate::study::statistics::Scale;
use crate::study::strength::Strength;
use crate::study::sweep::{
    Design, FactorKind, Figure, Finding, Influence, MeasureInfo, Ranking, Records, Results, Row,
};
use crate::syntax::Basis;
use crate::wording::{counted, roughly, thousands};

/// In the ranking by length, this many cruxes have a row even if their effect is not clear.
const LEAST_IN_TABLE: usize = 5;
pub const MOST_FAULTS: usize = 5;

pub struct SweepReport {
    /// As the results file holds it.
    pub provenance: Map<String, Value>,
    pub results: Results,
}

#[derive(Serialize)]
struct Json<'a> {
    design: &'a Design,
    /// By influence on length.
    cruxes: &'a [Influence],
    measures: &'a [Ranking],
    findings: &'a [Finding],
    records: &'a Option<Records>,
    combinations: Vec<Combination<'a>>,
}

#[derive(Serialize)]
struct Combination<'a> {
    number: usize,
    #[serde(serialize_with = "as_map")]
    readings: Vec<(String, String)>,
    required: &'a [String],
    seed: u64,
    #[serde(serialize_with = "as_map")]
    measures: Vec<(String, Option<Figure>)>,
    all_games_alike: bool,
    fault: &'a Option<String>,
    is_exact: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    strength: &'a [Strength],
}

/// A mean of the ranking's measure.
pub(super) fn number(ranking: &Ranking, mean: f64) -> String {
    let estimate = ranking.measure.estimate(Figure { mean, interval: None, standard_error: 0.0, games: 0 });
    Precision::of(&estimate).number(mean)
}

impl Report for SweepReport {
    fn compose(&self, document: &mut Document, medium: Medium) {
        let indent = if medium == Medium::Terminal { 2 } else { 0 };
        document.paragraph(0, &self.heading());
        if medium == Medium::Terminal {
            document.gap().paragraph(0, &summary(&self.results));
        }
        if let Some(records) = &self.results.records {
            document.subsection("What changes the record");
            document.paragraph(indent, &records_remark(records, &self.results.design));
        }
        for (index, ranking) in self.results.rankings.iter().enumerate().filter(is_telling) {
            let MeasureInfo { name, description, .. } = &ranking.measure;
            document.subsection(&format!("What decides {name} ({description})"));
            if ranking.varies {
                document.table(2, influences(ranking, index == 0));
            }
            document.paragraph(indent, &self.remarks(ranking, index == 0));
        }
        document.subsection("Over all the combinations tried").table(2, self.ranges());
        document.subsection("What holds under every reading tried").table(2, self.findings());
        document.paragraphs(indent, unseen_remark(&self.results));
        self.add_players_and_faults(document);
        let conjectures = self.provenance.get("conjectures").and_then(Value::as_array).into_iter().flatten();
        let supported = conjectures.filter_map(|it| it["supports"].as_array()).flatten();
        add_conjectural(document, supported.filter_map(Value::as_str));
        document.gap().line(CAVEAT);
    }

    fn in_brief(&self) -> Option<Document> {
        let mut document = Document::default();
        document.paragraph(0, &self.heading()).gap().paragraph(0, &summary(&self.results));
        document.gap().table(2, self.ranges()).gap().table(2, self.findings());
        self.add_players_and_faults(&mut document);
        let more = "`--full` ranks the cruxes for each measure, and says what rests on conjecture.";
        let unseen = unseen_remark(&self.results).map_or(String::new(), |remark| remark + " ");
        document.gap().paragraph(0, &format!("{unseen}{CAVEAT} {more}"));
        Some(document)
    }

    fn json(&self, _: &[String]) -> Value {
        let Results { design, rows, rankings, findings, records } = &self.results;
        let combinations = rows.iter().map(|row| Combination {
            number: row.number,
            readings: levels(design, row).collect(),
            required: &row.required,
            seed: row.seed,
            measures: design.measures.iter().map(|it| it.name.clone()).zip(row.figures.clone()).collect(),
            all_games_alike: row.all_games_alike,
            fault: &row.fault,
            is_exact: row.is_exact == Some(true),
            strength: &row.strength,
        });
        let (cruxes, combinations) = (&rankings[0].cruxes, combinations.collect());
        let body = Json { design, cruxes, measures: rankings, findings, records, combinations };
        joined(self.provenance.clone().into(), to_json(&body))
    }

    fn random_play(&self, _: &[String]) -> Option<Vec<String>> {
        let words =
            |key: &str| self.provenance.get(key).and_then(Value::as_array).into_iter().flatten().map(plain);
        let Results { design, rows, .. } = &self.results;
        let choices = design.measures.iter().position(|measure| measure.name == "choices")?;
        let had_choices = rows.iter().any(|row| row.figures[choices].is_some_and(|it| it.mean > 1.0));
        (had_choices && words("agents").all(|agent| agent == "random")).then(|| words("arguments").collect())
    }

    /// One row for each combination.
    fn data(&self) -> Table {
        let design = &self.results.design;
        let mut table = Table::new(chain![
            ["combination".to_owned()],
            design.factors.iter().map(|factor| factor.name.clone()),
            ["required", "seed", "games"].map(String::from),
            design.measures.iter().flat_map(|it| ["", "-low", "-high"].map(|end| it.name.clone() + end)),
            ["fault".to_owned()],
        ]);
        for row in &self.results.rows {
            let measured = design.measures.iter().zip(&row.figures);
            table.push(chain![
                [row.number.to_string()],
                levels(design, row).map(|(_, level)| level),
                [row.required.join(" "), row.seed.to_string(), design.games.to_string()],
                measured.flat_map(|(measure, figure)| figures::raw(figure.map(|it| measure.estimate(it)))),
                row.fault.clone(),
            ]);
        }
        table
    }
}

impl SweepReport {
    fn field(&self, key: &str) -> String {
        match self.provenance.get(key) {
            Some(Value::Array(items)) => items.iter().map(plain).join(", "),
            value => value.map(plain).unwrap_or_default(),
        }
    }

    fn heading(&self) -> String {
        let design = &self.results.design;
        let tried = counted(design.samples as u64, "combination");
        let tried = match design.allowed_is_exact {
            true if design.is_exhaustive() => format!("all {tried}"),
            true => format!("{tried} of the {} allowed", thousands(design.allowed as u64)),
            false => format!("{tried} of {} allowed", roughly(design.allowed)),
        };
        let [title, agents, seed, turns] =
            ["title", "agents", "seed", "max_turns"].map(|key| self.field(key));
        format!(
            "{title}: {tried}, {} each; agents {agents}; seed {seed}; turn limit {turns}",
            counted(design.games, "game")
        )
    }

    fn remarks(&self, ranking: &Ranking, is_first: bool) -> String {
        let mut remarks = Vec::new();
        let faulty = self.results.faulty().count();
        let unmeasured = self.results.rows.len().saturating_sub(ranking.combinations + faulty);
        for (count, why) in
            [(faulty, "since the rules broke down"), (unmeasured, "with under two games to measure")]
        {
            if count > 0 {
                remarks.push(format!("Left out, {why}: {}.", counted(count as u64, "combination")));
            }
        }
        if !ranking.varies {
            let remark = match ranking.range {
                _ if ranking.combinations < 2 => "Too few combinations are left to compare.",
                Some([least, greatest]) if least == greatest => "It came out the same in every combination.",
                _ => "The combinations differ by no more than sampling noise.",
            };
            remarks.push(remark.to_owned());
            return remarks.join(" ");
        }
        remarks.extend(lead_remark(ranking));
        let unlisted = ranking.cruxes.iter().filter(|crux| !is_listed(ranking, crux, is_first));
        let unlisted = unlisted.map(|crux| &crux.name).join(", ");
        if is_first && !unlisted.is_empty() {
            remarks.push(format!("No clear effect on {}: {unlisted}.", ranking.measure.name));
        }
        let [noise, joint] = [ranking.noise_share, ranking.joint_share].map(|it| Scale::Share.write(it));
        remarks.push(format!("Sampling noise, {noise} of the variance, is set aside."));
        remarks.push(format!("Of the rest, {joint} is not clearly due to one crux."));
        remarks.join(" ")
    }

    fn ranges(&self) -> Table {
        let mut table = Table::new(["measure", "least", "greatest", "decided most by"]);
        for ranking in self.results.rankings.iter().filter(|it| it.is_meaningful) {
            let [least, greatest] =
                ranking.range.map_or(["-"; 2].map(String::from), |it| it.map(|end| number(ranking, end)));
            let chief = match &ranking.decided_most_by {
                Some(crux) => crux,
                None if ranking.cruxes.iter().any(|crux| crux.is_clear) => "(no clear leader)",
                None if ranking.varies => "(no clear crux)",
                None if ranking.range.is_none_or(|[least, greatest]| least == greatest) => "",
                None => "(sampling noise)",
            };
            table.push([&ranking.measure.name, &least, &greatest, chief]);
        }
        table
    }

    fn findings(&self) -> Table {
        let columns = if self.results.faulty().next().is_some() { 4 } else { 3 };
        let counted = ["holds", "fails", "undecided", "broke down"].into_iter().take(columns);
        let mut table =
            Table::new(["finding", "in all?"].into_iter().chain(counted).chain(["fails only with"]));
        for it in &self.results.findings {
            let verdict = match it.verdict {
                TestOutcome::Holds => "yes",
                TestOutcome::Fails => "no",
                other => other.word(),
            };
            let counts =
                [it.holds, it.fails, it.undecided, it.broke_down].map(|count| thousands(count as u64));
            let words = [it.statement, verdict].map(String::from).into_iter();
            table.push(words.chain(counts.into_iter().take(columns)).chain([it.fails_only_with.join(" ")]));
        }
        table
    }

    fn add_players_and_faults(&self, document: &mut Document) {
        let (count, turns) = (self.results.faulty().count(), self.field("max_turns"));
        let told = |row: &Row| {
            let (fault, options) = (row.fault.as_ref()?, options(&self.results.design, row));
            Some(format!("{fault}, with {options} --seed {} --max-turns {turns}", row.seed))
        };
        let heading = format!("{} could not be played:", counted(count as u64, "combination"));
        document.strengths(self.results.rows.iter().flat_map(|row| &row.strength));
        document.list(&heading, self.results.rows.iter().filter_map(told).take(MOST_FAULTS).collect());
        if count > MOST_FAULTS {
            document.line("  The CSV report lists them all.");
        }
    }
}

/// Each factor's name, with its reading or value in this row.
fn levels(design: &Design, row: &Row) -> impl Iterator<Item = (String, String)> {
    let factors = design.factors.iter().zip(&row.levels);
    factors.map(|(factor, at)| (factor.name.clone(), factor.levels[*at].clone()))
}

/// Length comes first in any case; of the other measures, only what a crux can be seen to change.
pub fn is_telling((index, ranking): &(usize, &Ranking)) -> bool {
    *index == 0 || ranking.is_meaningful && ranking.cruxes.iter().any(|crux| crux.is_clear)
}

/// The `--choose` and `--set` that name a combination.
pub fn options(design: &Design, row: &Row) -> String {
    let mut options = design.factors.iter().zip(&row.levels).map(|(factor, level)| {
        let option = if factor.kind == FactorKind::Crux { "choose" } else { "set" };
        format!("--{option} {}={}", factor.name, factor.levels[*level])
    });
    options.join(" ")
}

pub fn records_remark(Records { different, changed_by }: &Records, design: &Design) -> String {
    let mut remark = format!(
        "The combinations give {} different records from the same random numbers.",
        thousands(*different as u64)
    );
    remark += &framed(" Each of these changes the record by itself: ", &changed_by.join(", "), ".");
    if !design.is_exhaustive() {
        remark += " A sample may miss a crux that does.";
    }
    remark + " The measures need not show such a change."
}

/// Said where some crux is clear, but none can be named as the first.
pub fn lead_remark(ranking: &Ranking) -> Option<String> {
    (ranking.decided_most_by.is_none() && ranking.cruxes.iter().any(|crux| crux.is_clear))
        .then(|| "No crux leads the next by more than chance explains.".to_owned())
}

/// What it is worth that no game of some kind was seen.
pub fn unseen_remark(Results { design, rows, .. }: &Results) -> Option<String> {
    rows.iter().any(|row| row.fault.is_none() && row.is_exact != Some(true)).then(|| {
        let (games, bound) = (counted(design.games, "game"), figures::bound_for_none(design.games));
        format!("What none of a combination's {games} showed may still happen in up to {bound} of its games.")
    })
}

/// The conjectures that any of these choices rest on, each once.
pub fn conjectures_under(apparatus: &Apparatus, all: impl Iterator<Item = Choices>) -> Vec<Conjecture> {
    let mut spans = BTreeSet::new();
    let brings_more = |choices: &Choices| {
        let evidence =
            apparatus.resolve(choices).map(|rules| rules.resting_on(Basis::Conjecture)).unwrap_or_default();
        evidence.into_iter().filter(|it| spans.insert(it.span)).count() > 0
    };
    let found = all.filter(brings_more).flat_map(|it| grounds::conjectures(apparatus, &it));
    found.unique_by(|it| it.location.clone()).sorted_by(|a, b| a.location.cmp(&b.location)).collect()
}

/// Names what rests on conjecture, where there is too much of it to give each reason.
pub fn add_conjectural(document: &mut Document, names: impl Iterator<Item = impl Display + Ord>) {
    let names = names.sorted().dedup().join(", ");
    if !names.is_empty() {
        document
            .subsection("Of the rules tried, these rest on conjecture; the JSON report gives each reason:");
        document.paragraph(2, &names);
    }
}

fn is_listed(ranking: &Ranking, crux: &Influence, is_first: bool) -> bool {
    crux.is_clear
        || crux.is_confounded
        || is_first && ranking.cruxes.iter().take(LEAST_IN_TABLE).any(|it| it.name == crux.name)
}

fn influences(ranking: &Ranking, is_first: bool) -> Table {
    let mut table = Table::new(["crux", "share", "least with", "greatest with", ""]);
    for crux in ranking.cruxes.iter().filter(|crux| is_listed(ranking, crux, is_first)) {
        let means = crux.readings.iter().filter_map(|it| Some((it.mean?, &it.name)));
        let ends = means.minmax_by(|a, b| a.0.total_cmp(&b.0)).into_option().unzip();
        let [least, greatest] = [ends.0, ends.1].map(|it| {
            it.map(|(mean, name)| format!("{name} ({})", number(ranking, mean))).unwrap_or_default()
        });
        let remark = match crux {
            Influence { is_confounded: true, .. } => "cannot be told from other cruxes",
            Influence { is_clear: false, .. } => "no clear effect",
            _ => "",
        };
        table.push([&crux.name, &Scale::Share.write(crux.share), &least, &greatest, remark]);
    }
    table
}
