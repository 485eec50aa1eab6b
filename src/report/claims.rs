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
use crate::study::claims::{Standing, Tested, Trial};
use crate::study::simulate::Plan;
use crate::study::statistics::Estimate;
use crate::wording::{counted, thousands};

pub struct Report<'a> {
    pub apparatus: &'a Apparatus,
    pub provenance: &'a Provenance,
    pub plan: &'a Plan,
    pub tested: &'a [Tested<'a>],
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
    readings: &'a [Trial],
}

fn reading(trial: &Trial) -> &str {
    trial.reading.as_deref().unwrap_or("(as chosen)")
}

fn agents(tested: &Tested) -> String {
    tested.agents.iter().map(AgentSpec::to_string).collect::<Vec<_>>().join(", ")
}

/// What it would take to decide an undecided trial that had something to measure.
pub fn prospect(tested: &Tested, trial: &Trial) -> Option<String> {
    let figures: Vec<_> = [trial.measured, trial.compared_with].into_iter().flatten().collect();
    if trial.verdict != Standing::Undecided || figures.len() < tested.measures.len() {
        return None;
    }
    Some(match trial.games_needed {
        Some(games) => format!("needs about {} games", thousands(games)),
        None if tested.measures.iter().any(|it| it == "skill") => {
            "skill has only its own few games".to_owned()
        }
        None => "the sides are level; more games may never decide it".to_owned(),
    })
}

/// The warning that the figures of a claim need, if any.
pub fn rough_warning(tested: &Tested) -> Option<String> {
    let is_rough = |side: usize| {
        tested.trials.iter().filter_map(|it| [it.measured, it.compared_with][side]).any(|it| it.is_rough)
    };
    figures::rough_warning(tested.measures.iter().enumerate().filter(|it| is_rough(it.0)).map(|it| it.1))
}

fn remarks(tested: &Tested, trial: &Trial) -> String {
    let prospect = prospect(tested, trial);
    let is_unmeasured = trial.verdict == Standing::Undecided && prospect.is_none();
    let remarks = [
        (prospect.is_some(), prospect.as_deref().unwrap_or_default()),
        (trial.is_exact, "exact: all games are the same game"),
        (is_unmeasured, "nothing to measure"),
        (trial.is_circular, "circular"),
        (trial.is_control, "control"),
    ];
    remarks
        .into_iter()
        .filter_map(|(applies, remark)| applies.then_some(remark))
        .collect::<Vec<_>>()
        .join("; ")
}

fn table(tested: &Tested) -> Table {
    let measures = tested.measures.iter().map(String::as_str);
    let mut table = Table::new(["reading", "verdict"].into_iter().chain(measures).chain([""]));
    for trial in &tested.trials {
        let figure = |estimate: Option<Estimate>| match estimate {
            None => "-".to_owned(),
            Some(it) if trial.is_exact || it.interval.is_none() => figures::value(&it),
            Some(it) => format!("{} ({})", figures::value(&it), figures::interval(&it)),
        };
        let figures =
            [trial.measured, trial.compared_with].map(figure).into_iter().take(tested.measures.len());
        let names = [reading(trial), trial.verdict.word()].map(String::from);
        table.push(names.into_iter().chain(figures).chain([remarks(tested, trial)]));
    }
    table
}

impl Report<'_> {
    fn given(&self, tested: &Tested) -> Vec<String> {
        let chosen = tested.claim.choices.iter().map(|it| format!("{}={}", it.crux.text, it.reading.text));
        let value = |span| self.apparatus.sources.text(span);
        chosen
            .chain(
                tested.claim.settings.iter().map(|it| format!("{}={}", it.param.text, value(it.value.span))),
            )
            .collect()
    }

    fn expectation(&self, tested: &Tested) -> &str {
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
                readings: &tested.trials,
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
            for trial in &tested.trials {
                let mut cells =
                    vec![tested.claim.name.text.clone(), self.expectation(tested).to_owned(), agents(tested)];
                cells.extend([self.plan.games, self.plan.seed].map(|it| it.to_string()));
                cells.extend([reading(trial), trial.verdict.word()].map(String::from));
                cells.extend([trial.measured, trial.compared_with].into_iter().flat_map(figures::raw));
                cells.extend([trial.is_exact, trial.is_circular, trial.is_control].map(|it| it.to_string()));
                cells.push(trial.games_needed.map(|it| it.to_string()).unwrap_or_default());
                table.push(cells.into_iter().chain(trial.fault.clone()));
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
        for tested @ Tested { claim, trials, .. } in self.tested {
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
            let counts = [Standing::Holds, Standing::Fails, Standing::Undecided, Standing::BrokeDown]
                .map(|verdict| (verdict, trials.iter().filter(|it| it.verdict == verdict).count()));
            let counts = counts.iter().filter(|it| **it != (Standing::BrokeDown, 0));
            let counts: Vec<_> =
                counts.map(|(verdict, count)| format!("{} {count}", verdict.word())).collect();
            if trials.len() > 1 {
                writeln!(out, "\n  Of {} readings: {}.", trials.len(), counts.join(", "))?;
            }
            for (trial, fault) in trials.iter().filter_map(|it| Some((it, it.fault.as_ref()?))) {
                write_wrapped(
                    out,
                    "  ",
                    &format!(
                        "Under {} the rules broke down: {fault}.",
                        trial.reading.as_deref().unwrap_or("the readings as chosen")
                    ),
                )?;
            }
            rough_warning(tested).iter().try_for_each(|warning| write_wrapped(out, "  ", warning))?;
            if trials.iter().any(|trial| trial.is_circular) {
                write_wrapped(
                    out,
                    "  ",
                    "Circular: the reading was drawn from this very remark, so the remark is no evidence for it.",
                )?;
            }
        }
        if self.tested.iter().flat_map(|it| &it.trials).any(|trial| trial.games_needed.is_some()) {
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

/// Each fault that the trials met, with the command that shows it.
pub fn faults(apparatus: &Apparatus, tested: &[Tested], max_turns: u32) -> Vec<Diagnostic> {
    let trials = tested.iter().flat_map(|it| &it.trials);
    let faults = trials
        .filter_map(|it| Some(fault_diagnostic(apparatus, &it.choices, max_turns, it.faulty_game.as_ref()?)));
    let mut faults = faults.collect();
    diagnostic::tidy(&mut faults);
    faults
}
