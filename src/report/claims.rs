//! The report of `claims`.

use itertools::{Itertools, chain};
use serde::Serialize;
use serde_json::Value;

use super::Report;
use super::document::{Document, Medium, Table};
use super::figures::{self, CAVEAT};
use super::provenance::Provenance;
use super::sweep::{add_conjectural, conjectures_under};
use crate::agents::AgentSpec;
use crate::apparatus::grounds::{Conjecture, Depth, Support, brief};
use crate::diagnostic::{self, Diagnostic};
use crate::study::RuleSet;
use crate::study::claims::{ClaimResult, Question, TestOutcome, TestedClaim};
use crate::study::simulate::Plan;
use crate::study::statistics::Estimate;
use crate::study::strength::Strength;
use crate::syntax::Claim;
use crate::wording::{counted, thousands};

pub(super) const OUTCOMES: [TestOutcome; 4] =
    [TestOutcome::Holds, TestOutcome::Fails, TestOutcome::Undecided, TestOutcome::BrokeDown];

pub struct ClaimsReport<'a> {
    pub rules: RuleSet<'a>,
    pub plan: Plan,
    pub tested: Vec<TestedClaim>,
    /// Those that are tested only on request, which was not made.
    pub untested: Vec<&'a Claim>,
}

#[derive(Serialize)]
struct Json<'a> {
    games: u64,
    seed: u64,
    max_turns: u32,
    claims: Vec<ClaimJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    untested: Vec<&'a str>,
}

#[derive(Serialize)]
struct ClaimJson<'a> {
    name: &'a str,
    statement: &'a str,
    passages: Vec<String>,
    grounds: String,
    expectation: String,
    /// Its own `choose` and `set` lines.
    given: Vec<String>,
    agents: &'a [AgentSpec],
    measures: &'a [String],
    readings: &'a [ClaimResult],
}

pub(super) fn reading(result: &ClaimResult) -> &str {
    result.reading.as_deref().unwrap_or("(as chosen)")
}

/// What it would take to decide an undecided result that had something to measure.
pub fn prospect(tested: &TestedClaim, result: &ClaimResult) -> Option<String> {
    if result.occasions == Some(0.0) {
        return Some("nobody ever had a choice between following the advice and going against it".to_owned());
    }
    let figures: Vec<_> = [result.measured, result.compared_with].into_iter().flatten().collect();
    if result.verdict != TestOutcome::Undecided || figures.len() < tested.measures.len() {
        return None;
    }
    Some(match result.games_needed {
        _ if result.is_stable == Some(false) => "the learners disagree".to_owned(),
        Some(games) => format!("needs about {} games", thousands(games)),
        None if tested.measures.iter().any(|it| it == "skill") => {
            "skill has only its own few games; `agents skilled, random` is the stronger test".to_owned()
        }
        None if result.is_stable.is_some() => {
            "the learners differ too much; more games would not help".to_owned()
        }
        None if !result.strength.is_empty() => "too few learners had anything to measure".to_owned(),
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

/// The advice that a claim is about, if any, and what its two figures are.
pub fn meaning(tested: &TestedClaim) -> Option<String> {
    let (advice, question) = tested.advice.as_ref()?;
    let figures = match question {
        Question::Pays => {
            "The figures are the games won by a player who follows the advice, and by one who does the opposite."
        }
        Question::IsFollowed => {
            "The figures are how often players follow the advice when free to choose, and how often a random move \
             would. It counts as followed above both that and one half."
        }
    };
    Some(format!("The advice is: {}. {figures}", advice.statement.text.trim_end_matches('.')))
}

pub(super) fn remarks(tested: &TestedClaim, result: &ClaimResult) -> String {
    let prospect = prospect(tested, result);
    let is_unmeasured = result.verdict == TestOutcome::Undecided && prospect.is_none();
    let unfinished = result.unfinished.unwrap_or(0);
    let remarks = [
        (prospect.is_some(), prospect.as_deref().unwrap_or_default()),
        (result.is_exact, "exact: all games are the same game"),
        (is_unmeasured, "nothing to measure"),
        (unfinished > 0, &format!("{} unfinished", counted(unfinished, "game"))),
        (result.is_circular, "circular"),
        (result.is_control, "control"),
    ];
    remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).join("; ")
}

pub(super) fn table(tested: &TestedClaim) -> Table {
    let measures = tested.measures.iter().map(String::as_str);
    let mut table = Table::new(["reading", "verdict"].into_iter().chain(measures).chain([""]));
    for result in &tested.results {
        let figure =
            |estimate: Option<Estimate>| estimate.as_ref().map_or("-".to_owned(), figures::with_interval);
        let figures =
            [result.measured, result.compared_with].map(figure).into_iter().take(tested.measures.len());
        let names = [reading(result), result.verdict.word()].map(String::from);
        table.push(names.into_iter().chain(figures).chain([remarks(tested, result)]));
    }
    table
}

impl Report for ClaimsReport<'_> {
    fn compose(&self, document: &mut Document, medium: Medium) {
        let title = self.rules.apparatus.title();
        if self.tested.is_empty() && self.untested.is_empty() {
            let remark = "has no claims. A `claim` states a source's remark about play.";
            document.paragraph(0, &format!("{title} {remark}"));
            return;
        }
        document.paragraph(0, &self.heading());
        if medium == Medium::Terminal {
            document.gap().paragraph(0, &self.summary());
        }
        self.tested.iter().for_each(|tested| self.add_claim(document, tested, medium));
        self.add_untested(document);
        self.add_closing(document);
    }

    fn in_brief(&self) -> Option<Document> {
        (!self.tested.is_empty()).then(|| self.briefly())
    }

    fn random_play(&self, arguments: &[String]) -> Option<Vec<String>> {
        let is_random = self.tested.iter().flat_map(|it| &it.agents).all(|agent| *agent == AgentSpec::Random);
        (is_random && self.results().any(|it| it.had_choices)).then(|| arguments.to_vec())
    }

    fn json(&self, arguments: &[String]) -> Value {
        let claims = self.tested.iter().map(|tested| {
            let evidence = &tested.claim.grounds.evidence;
            let citations = evidence.iter().filter_map(|it| it.citation.as_ref());
            ClaimJson {
                name: &tested.claim.name.text,
                statement: &tested.claim.statement.text,
                passages: citations.map(|it| it.key()).collect(),
                grounds: brief(self.rules.apparatus, evidence),
                expectation: self.expectation(tested),
                given: self.given(tested, "="),
                agents: &tested.agents,
                measures: &tested.measures,
                readings: &tested.results,
            }
        });
        let Plan { games, seed, max_turns, .. } = self.plan;
        let untested = self.untested.iter().map(|claim| claim.name.text.as_str()).collect();
        let mut provenance = Provenance::new(arguments, &self.rules);
        provenance.rules.conjectures = self.conjectures();
        provenance.above(&Json { games, seed, max_turns, claims: claims.collect(), untested })
    }

    fn data(&self) -> Table {
        let mut table = Table::new(
            "claim,expectation,agents,games,seed,reading,verdict,measured,low,high,compared-with,compared-low,compared-high,exact,circular,control,games-needed,fault"
                .split(','),
        );
        for tested in &self.tested {
            let (name, agents) = (tested.claim.name.text.as_str(), tested.agents.iter().join(", "));
            for result in &tested.results {
                table.push(chain![
                    [name, &self.expectation(tested), &agents].map(String::from),
                    [self.plan.games, self.plan.seed].map(|it| it.to_string()),
                    [reading(result), result.verdict.word()].map(String::from),
                    figures::raw(result.measured),
                    figures::raw(result.compared_with),
                    [result.is_exact, result.is_circular, result.is_control].map(|it| it.to_string()),
                    [result.games_needed.map(|it| it.to_string()).unwrap_or_default()],
                    result.fault.clone(),
                ]);
            }
        }
        table
    }
}

impl ClaimsReport<'_> {
    fn results(&self) -> impl Iterator<Item = &ClaimResult> {
        self.tested.iter().flat_map(|it| &it.results)
    }

    /// Of each rule set once.
    pub fn strengths(&self) -> impl Iterator<Item = &Strength> {
        let mut seen = Vec::new();
        self.results()
            .flat_map(|result| result.strength.iter().map(move |it| (&result.choices, it)))
            .filter_map(move |it| (!seen.contains(&it)).then(|| seen.push(it)).map(|()| it.1))
    }

    fn add_untested(&self, document: &mut Document) {
        let Some(first) = self.untested.first() else { return };
        document.subsection("Not tested, since they take long and were not asked for:");
        for claim in &self.untested {
            document.hanging("  ", &format!("{}: {}", claim.name.text, claim.statement.text), 4);
        }
        let how = format!("`--claim {}` tests one, and `--agents skilled` all.", first.name.text);
        document.gap().paragraph(0, &how);
    }

    pub(super) fn add_closing(&self, document: &mut Document) {
        if self.tested.iter().any(|tested| tested.leaves_readings_out) {
            let why = "Skilled players must learn each reading anew, so they played only those chosen. \
                       `--crux NAME` tries the other readings of a crux.";
            document.gap().paragraph(0, why);
        }
        document.strengths(self.strengths());
        if self.strengths().next().is_some() {
            document.gap().line(&format!("The turn limit is {}.", thousands(self.plan.max_turns.into())));
        }
        if self.results().any(|result| result.games_needed.is_some() && result.is_stable != Some(false)) {
            document.gap().line(
                "The games needed are a guess, which supposes that the figures found are the true ones.",
            );
        }
        add_conjectural(document, self.conjectures().iter().flat_map(|it| &it.supports));
        document
            .gap()
            .line("Intervals are at 95%; verdicts allow for the number of readings tried.")
            .line(CAVEAT);
    }

    fn conjectures(&self) -> Vec<Conjecture> {
        conjectures_under(self.rules.apparatus, self.results().map(|result| result.choices.clone()))
    }

    /// The claim's own `choose` and `set` lines.
    pub fn given(&self, TestedClaim { claim, .. }: &TestedClaim, equals: &str) -> Vec<String> {
        let chosen = claim.choices.iter().map(|it| [&it.crux.text, it.reading.text.as_str()]);
        let set = claim
            .settings
            .iter()
            .map(|it| [&it.param.text, self.rules.apparatus.sources.text(it.value.span)]);
        chosen.chain(set).map(|sides| sides.join(equals)).collect()
    }

    pub fn expectation(&self, tested: &TestedClaim) -> String {
        match &tested.advice {
            Some((advice, Question::Pays)) => format!("{} pays", advice.name.text),
            Some((advice, Question::IsFollowed)) => format!("{} is followed", advice.name.text),
            None => self.rules.apparatus.sources.text(tested.claim.expectation.span).to_owned(),
        }
    }

    /// Each fault that the results met, with the command that shows it.
    pub fn faults(&self) -> Vec<Diagnostic> {
        let fault = |(tested, it): (&TestedClaim, &ClaimResult)| {
            let game = it.faulty_game.as_ref()?;
            Some(match tested.advice {
                // `run` knows no advice.
                Some(_) => game.fault.diagnostic(),
                None => game.diagnostic(self.rules.apparatus, &it.choices, self.plan.max_turns),
            })
        };
        let results = self.tested.iter().flat_map(|tested| tested.results.iter().map(move |it| (tested, it)));
        let mut faults = results.filter_map(fault).collect();
        diagnostic::tidy(&mut faults);
        faults
    }

    pub(super) fn add_grounds(&self, document: &mut Document, claim: &Claim, medium: Medium) {
        let depth = if medium == Medium::Terminal { Depth::Passage } else { Depth::Quotation };
        let support = Support::of(self.rules.apparatus, &claim.grounds);
        document.subsection(&format!("{}: {}", claim.name.text, claim.statement.text));
        document.grounds(support.remarks(depth), 2);
        for note in &support.notes {
            document.item("  Note: ", note);
        }
    }

    fn add_claim(&self, document: &mut Document, tested: &TestedClaim, medium: Medium) {
        let TestedClaim { claim, results, .. } = tested;
        self.add_grounds(document, claim, medium);
        let given: String = self.given(tested, "=").iter().map(|it| format!(", given {it}")).collect();
        let (expectation, agents) = (self.expectation(tested), tested.agents.iter().join(", "));
        document.paragraph(2, &format!("Expects {expectation}{given}; agents {agents}."));
        document.paragraphs(2, meaning(tested));
        document.gap().table(2, table(tested));
        let counts =
            OUTCOMES.map(|verdict| (verdict, results.iter().filter(|it| it.verdict == verdict).count()));
        let counts = counts.iter().filter(|it| **it != (TestOutcome::BrokeDown, 0));
        let counts = counts.map(|(verdict, count)| format!("{} {count}", verdict.word())).join(", ");
        if results.len() > 1 {
            document.gap().line(&format!("  Of {} readings: {counts}.", results.len()));
        }
        for (result, fault) in results.iter().filter_map(|it| Some((it, it.fault.as_ref()?))) {
            let reading = result.reading.as_deref().unwrap_or("the readings as chosen");
            document.paragraph(2, &format!("Under {reading} the rules broke down: {fault}."));
        }
        let circular =
            "Circular: the reading was drawn from this very remark, so the remark is no evidence for it.";
        document.paragraphs(2, rough_warning(tested));
        document.paragraphs(2, results.iter().any(|result| result.is_circular).then_some(circular));
    }
}
