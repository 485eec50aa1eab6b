//! The report of `claims`.

use std::io::{self, Write};

use serde::Serialize;

use super::figures::{self, CAVEAT, write_wrapped};
use super::provenance::Provenance;
use super::simulate::fault_diagnostic;
use super::sweep::write_conjectural;
use super::table::{Markdown, Table};
use crate::agents::AgentSpec;
use crate::apparatus::Apparatus;
use crate::apparatus::grounds::{Depth, Support, brief};
use crate::diagnostic::{self, Diagnostic};
use crate::study::claims::{ClaimResult, TestOutcome, TestedClaim};
use crate::study::simulate::Plan;
use crate::study::statistics::Estimate;
use crate::wording::{counted, thousands};

pub struct Report<'a> {
    pub apparatus: &'a Apparatus,
    pub provenance: &'a Provenance,
    pub plan: &'a Plan,
    pub tested: &'a [TestedClaim<'a>],
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    provenance: &'a Provenance,
    games: u64,
    seed: u64,
    max_turns: u32,
    claims: Vec<ClaimJson<'a>>,
}

#[derive(Serialize)]
struct ClaimJson<'a> {
    name: &'a str,
    statement: &'a str,
    passages: Vec<String>,
    grounds: String,
    expectation: &'a str,
    /// Its own `choose` and `set` lines.
    given: Vec<String>,
    agents: &'a [AgentSpec],
    measures: &'a [String],
    readings: &'a [ClaimResult],
}

fn reading(result: &ClaimResult) -> &str {
    result.reading.as_deref().unwrap_or("(as chosen)")
}

fn agents(tested: &TestedClaim) -> String {
    tested.agents.iter().map(AgentSpec::to_string).collect::<Vec<_>>().join(", ")
}

/// What it would take to decide an undecided result that had something to measure.
pub fn prospect(tested: &TestedClaim, result: &ClaimResult) -> Option<String> {
    let figures: Vec<_> = [result.measured, result.compared_with].into_iter().flatten().collect();
    if result.verdict != TestOutcome::Undecided || figures.len() < tested.measures.len() {
        return None;
    }
    Some(match result.games_needed {
        Some(games) => format!("needs about {} games", thousands(games)),
        None if tested.measures.iter().any(|it| it == "skill") => {
            "skill has only its own few games".to_owned()
        }
        None => "the sides are level; more games may never decide it".to_owned(),
    })
}

/// The warning that the figures of a claim need, if any.
pub fn rough_warning(tested: &TestedClaim) -> Option<String> {
    let is_rough = |side: usize| {
        tested.results.iter().filter_map(|it| [it.measured, it.compared_with][side]).any(|it| it.is_rough)
    };
    figures::rough_warning(tested.measures.iter().enumerate().filter(|it| is_rough(it.0)).map(|it| it.1))
}

fn remarks(tested: &TestedClaim, result: &ClaimResult) -> String {
    let prospect = prospect(tested, result);
    let is_unmeasured = result.verdict == TestOutcome::Undecided && prospect.is_none();
    let remarks = [
        (prospect.is_some(), prospect.as_deref().unwrap_or_default()),
        (result.is_exact, "exact: all games are the same game"),
        (is_unmeasured, "nothing to measure"),
        (result.is_circular, "circular"),
        (result.is_control, "control"),
    ];
    remarks
        .into_iter()
        .filter_map(|(applies, remark)| applies.then_some(remark))
        .collect::<Vec<_>>()
        .join("; ")
}

fn table(tested: &TestedClaim) -> Table {
    let measures = tested.measures.iter().map(String::as_str);
    let mut table = Table::new(["reading", "verdict"].into_iter().chain(measures).chain([""]));
    for result in &tested.results {
        let figure = |estimate: Option<Estimate>| match estimate {
            None => "-".to_owned(),
            Some(it) if result.is_exact || it.interval.is_none() => figures::value(&it),
            Some(it) => format!("{} ({})", figures::value(&it), figures::interval(&it)),
        };
        let figures =
            [result.measured, result.compared_with].map(figure).into_iter().take(tested.measures.len());
        let names = [reading(result), result.verdict.word()].map(String::from);
        table.push(names.into_iter().chain(figures).chain([remarks(tested, result)]));
    }
    table
}

impl Report<'_> {
    fn given(&self, tested: &TestedClaim) -> Vec<String> {
        let chosen = tested.claim.choices.iter().map(|it| format!("{}={}", it.crux.text, it.reading.text));
        let value = |span| self.apparatus.sources.text(span);
        chosen
            .chain(
                tested.claim.settings.iter().map(|it| format!("{}={}", it.param.text, value(it.value.span))),
            )
            .collect()
    }

    fn expectation(&self, tested: &TestedClaim) -> &str {
        self.apparatus.sources.text(tested.claim.expectation.span)
    }

    pub fn json(&self) -> impl Serialize {
        let claims = self.tested.iter().map(|tested| {
            let evidence = &tested.claim.grounds.evidence;
            let citations = evidence.iter().filter_map(|it| it.citation.as_ref());
            ClaimJson {
                name: &tested.claim.name.text,
                statement: &tested.claim.statement.text,
                passages: citations.map(|it| format!("{}.{}", it.source.text, it.passage.text)).collect(),
                grounds: brief(self.apparatus, evidence),
                expectation: self.expectation(tested),
                given: self.given(tested),
                agents: &tested.agents,
                measures: &tested.measures,
                readings: &tested.results,
            }
        });
        let Plan { games, seed, max_turns, .. } = *self.plan;
        Json { provenance: self.provenance, games, seed, max_turns, claims: claims.collect() }
    }

    pub fn csv(&self) -> Table {
        let mut table = Table::new(
            "claim,expectation,agents,games,seed,reading,verdict,measured,low,high,compared-with,compared-low,compared-high,exact,circular,control,games-needed,fault"
                .split(','),
        );
        for tested in self.tested {
            for result in &tested.results {
                let mut cells =
                    vec![tested.claim.name.text.clone(), self.expectation(tested).to_owned(), agents(tested)];
                cells.extend([self.plan.games, self.plan.seed].map(|it| it.to_string()));
                cells.extend([reading(result), result.verdict.word()].map(String::from));
                cells.extend([result.measured, result.compared_with].into_iter().flat_map(figures::raw));
                cells.extend(
                    [result.is_exact, result.is_circular, result.is_control].map(|it| it.to_string()),
                );
                cells.push(result.games_needed.map(|it| it.to_string()).unwrap_or_default());
                table.push(cells.into_iter().chain(result.fault.clone()));
            }
        }
        table
    }

    pub fn write_text(&self, mut out: &mut dyn Write) -> io::Result<()> {
        self.write(&mut out, Depth::Passage, |table, out| table.write_text(out, "  "))
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(&mut Markdown::new(out), Depth::Quotation, |table, out| out.table(table))
    }

    fn write<W: Write>(
        &self,
        out: &mut W,
        depth: Depth,
        write_table: impl Fn(&Table, &mut W) -> io::Result<()>,
    ) -> io::Result<()> {
        let (title, games) = (self.apparatus.title(), counted(self.plan.games, "game"));
        if self.tested.is_empty() {
            return write_wrapped(
                out,
                "",
                &format!("{title} has no claims. A `claim` states a source's remark about play."),
            );
        }
        write_wrapped(out, "", &format!("{title}: {games} under each reading; seed {}", self.plan.seed))?;
        for tested @ TestedClaim { claim, results, .. } in self.tested {
            writeln!(out)?;
            write_wrapped(out, "", &format!("{}: {}", claim.name.text, claim.statement.text))?;
            let support = Support::new(self.apparatus, &claim.grounds, &claim.grounds.evidence);
            write!(out, "{}", support.text(depth, 2))?;
            support.notes.iter().try_for_each(|note| write_wrapped(out, "  Note: ", note))?;
            let given: String = self.given(tested).iter().map(|it| format!(", given {it}")).collect();
            write_wrapped(
                out,
                "  ",
                &format!("Expects {}{given}; agents {}.", self.expectation(tested), agents(tested)),
            )?;
            writeln!(out)?;
            write_table(&table(tested), out)?;
            let counts =
                [TestOutcome::Holds, TestOutcome::Fails, TestOutcome::Undecided, TestOutcome::BrokeDown]
                    .map(|verdict| (verdict, results.iter().filter(|it| it.verdict == verdict).count()));
            let counts = counts.iter().filter(|it| **it != (TestOutcome::BrokeDown, 0));
            let counts: Vec<_> =
                counts.map(|(verdict, count)| format!("{} {count}", verdict.word())).collect();
            if results.len() > 1 {
                writeln!(out, "\n  Of {} readings: {}.", results.len(), counts.join(", "))?;
            }
            for (result, fault) in results.iter().filter_map(|it| Some((it, it.fault.as_ref()?))) {
                write_wrapped(
                    out,
                    "  ",
                    &format!(
                        "Under {} the rules broke down: {fault}.",
                        result.reading.as_deref().unwrap_or("the readings as chosen")
                    ),
                )?;
            }
            rough_warning(tested).iter().try_for_each(|warning| write_wrapped(out, "  ", warning))?;
            if results.iter().any(|result| result.is_circular) {
                write_wrapped(
                    out,
                    "  ",
                    "Circular: the reading was drawn from this very remark, so the remark is no evidence for it.",
                )?;
            }
        }
        if self.tested.iter().flat_map(|it| &it.results).any(|result| result.games_needed.is_some()) {
            writeln!(
                out,
                "\nThe games needed are a guess: it supposes that the figures found are the true ones."
            )?;
        }
        let conjectures = self.provenance.rules.conjectures.iter();
        write_conjectural(out, conjectures.flat_map(|it| &it.supports).map(String::as_str))?;
        writeln!(out, "\nIntervals are at 95%; verdicts allow for the number of readings tried.\n{CAVEAT}")
    }
}

/// Each fault that the results met, with the command that shows it.
pub fn faults(apparatus: &Apparatus, tested: &[TestedClaim], max_turns: u32) -> Vec<Diagnostic> {
    let results = tested.iter().flat_map(|it| &it.results);
    let faults = results
        .filter_map(|it| Some(fault_diagnostic(apparatus, &it.choices, max_turns, it.faulty_game.as_ref()?)));
    let mut faults = faults.collect();
    diagnostic::tidy(&mut faults);
    faults
}
