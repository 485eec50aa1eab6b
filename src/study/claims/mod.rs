//! A source's remarks about play, as tests of each reading.

mod expectation;
mod judgement;

use std::sync::Arc;

use serde::Serialize;

pub use judgement::TestOutcome;

use super::parallel::GameFault;
use super::runner::{Runner, Stopped};
use super::simulate::{Plan, simulate};
use super::statistics::{ALPHA, Estimate, holm};
use crate::agents::AgentSpec;
use crate::apparatus::{Apparatus, Choices, CruxId, ReadingId};
use crate::compile::{Game, compile};
use crate::diagnostic::{self, Code, Diagnostic};
use crate::syntax::Claim;
use expectation::CheckedClaim;
use judgement::Judgement;

pub struct Request<'a> {
    pub claims: Vec<&'a Claim>,
    /// The cruxes whose other readings are tried, one at a time.
    pub cruxes: Vec<CruxId>,
    /// Its agents, if it has any, stand in for those of each claim.
    pub plan: Plan,
}

/// One claim under each reading.
#[derive(Clone, Debug)]
pub struct TestedClaim<'a> {
    pub claim: &'a Claim,
    pub agents: Vec<AgentSpec>,
    /// The names of the one or two measures that it compares.
    pub measures: Vec<String>,
    /// The first is under the readings as chosen.
    pub results: Vec<ClaimResult>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ClaimResult {
    /// `crux=reading`; none for the readings as chosen.
    pub reading: Option<String>,
    pub verdict: TestOutcome,
    /// None if no game had anything to measure.
    pub measured: Option<Estimate>,
    pub compared_with: Option<Estimate>,
    /// No throw or choice had an alternative, so the verdict is not a matter of chance.
    pub is_exact: bool,
    /// A reading in force was drawn from the very words that the claim cites.
    pub is_circular: bool,
    pub is_control: bool,
    /// About how many games would decide it. None if it is decided, or if nothing suggests that more would help.
    pub games_needed: Option<u64>,
    /// How the rules broke down, if they did.
    pub fault: Option<String>,
    #[serde(skip)]
    pub faulty_game: Option<GameFault>,
    #[serde(skip)]
    pub choices: Choices,
}

/// A set of games that one or more claims need.
struct Job {
    choices: Choices,
    game: Arc<Game>,
    plan: Plan,
}

/// Claims that are ready to be tested.
pub struct ClaimTests<'a> {
    apparatus: &'a Apparatus,
    jobs: Vec<Job>,
    claims: Vec<(CheckedClaim<'a>, Vec<Case>)>,
}

struct Case {
    reading: Option<ReadingId>,
    job: usize,
}

/// All that is wrong with the file's claims under these choices. Plays no game.
pub fn faults(apparatus: &Apparatus, choices: &Choices) -> Vec<Diagnostic> {
    let plan = Plan::new(0, 0, Vec::new(), 0);
    let request = Request { claims: apparatus.claims.iter().collect(), cruxes: Vec::new(), plan };
    ClaimTests::new(apparatus, choices, &request).err().unwrap_or_default()
}

impl<'a> ClaimTests<'a> {
    pub fn new(
        apparatus: &'a Apparatus,
        base: &Choices,
        request: &Request<'a>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut tests = Self { apparatus, jobs: Vec::new(), claims: Vec::new() };
        let added = request.claims.iter().map(|claim| tests.add_claim(claim, base, request));
        let mut faults: Vec<_> = added.filter_map(Result::err).flatten().collect();
        diagnostic::tidy(&mut faults);
        if faults.is_empty() { Ok(tests) } else { Err(faults) }
    }

    fn add_claim(
        &mut self,
        claim: &'a Claim,
        base: &Choices,
        request: &Request,
    ) -> Result<(), Vec<Diagnostic>> {
        let apparatus = self.apparatus;
        let checked = CheckedClaim::new(apparatus, claim)?;
        let with = |wanted: &[ReadingId]| {
            apparatus.choices_as_written(base, &claim.choices, &claim.settings, wanted)
        };
        let chosen = with(&[]).map_err(|fault| vec![fault])?;
        // The claim speaks only of the readings that it chooses itself.
        let is_open =
            |crux: &&CruxId| claim.choices.iter().all(|it| it.crux.text != apparatus.crux(**crux).name.text);
        let readings =
            request.cruxes.iter().filter(is_open).flat_map(|crux| apparatus.crux(*crux).reading_ids());
        let rivals =
            readings.filter(|it| !chosen.has(*it)).filter_map(|it| Some((Some(it), with(&[it]).ok()?)));
        let mut cases = Vec::new();
        for (reading, choices) in [(None, chosen.clone())].into_iter().chain(rivals) {
            cases.push(Case { reading, job: self.add_job(&checked, choices, &request.plan)? });
        }
        self.claims.push((checked, cases));
        Ok(())
    }

    fn add_job(
        &mut self,
        checked: &CheckedClaim,
        choices: Choices,
        plan: &Plan,
    ) -> Result<usize, Vec<Diagnostic>> {
        let game = match self.jobs.iter().find(|job| job.choices == choices) {
            Some(job) => job.game.clone(),
            None => Arc::new(compile(self.apparatus, &choices)?),
        };
        let listed = if plan.agents.is_empty() { &checked.agents } else { &plan.agents };
        let agents = AgentSpec::for_seats(listed, &game.players).map_err(|why| {
            let (message, help) = why.split_once('\n').unwrap_or((&why, ""));
            let span = checked.claim.agents.last().unwrap_or(&checked.claim.name).span;
            vec![Diagnostic::error(Code::MalformedClaim, span, message).help(help)]
        })?;
        let known = self.jobs.iter().position(|job| job.choices == choices && job.plan.agents == agents);
        let index = known.unwrap_or_else(|| {
            self.jobs.push(Job { choices, game, plan: Plan { agents, ..plan.clone() } });
            self.jobs.len() - 1
        });
        self.jobs[index].plan.measures.extend(checked.expectation.measures());
        Ok(index)
    }

    /// For a progress bar.
    pub fn games_in_all(&self) -> u64 {
        self.jobs.iter().map(|job| job.plan.games_in_all()).sum()
    }

    pub fn test(&self, runner: Runner) -> Result<Vec<TestedClaim<'a>>, Stopped> {
        let apparatus = self.apparatus;
        let play = |job: &Job| {
            simulate(apparatus, &job.game, &job.plan, runner).map(Ok).or_else(|halt| halt.fault().map(Err))
        };
        let played = self.jobs.iter().map(play).collect::<Result<Vec<_>, _>>()?;
        let test = |(checked, cases): &(CheckedClaim<'a>, Vec<Case>)| {
            let judge = |case: &Case| {
                played[case.job]
                    .as_ref()
                    .map(|it| Judgement::new(checked.expectation, it))
                    .unwrap_or_default()
            };
            let judgements: Vec<_> = cases.iter().map(judge).collect();
            let corrected = holm(&judgements.iter().map(Judgement::chance).collect::<Vec<_>>());
            let open = corrected.iter().filter(|p| **p >= ALPHA).count();
            let results = cases.iter().zip(judgements).zip(corrected).map(|((case, judgement), p)| {
                let (choices, fault) = (self.jobs[case.job].choices.clone(), played[case.job].as_ref().err());
                ClaimResult {
                    reading: case.reading.map(|it| apparatus.reading_label(it)),
                    verdict: match fault {
                        Some(_) => TestOutcome::BrokeDown,
                        None if p < ALPHA => TestOutcome::of(judgement.is_met),
                        None => TestOutcome::Undecided,
                    },
                    games_needed: (p >= ALPHA).then(|| judgement.games_needed(ALPHA / open as f64)).flatten(),
                    fault: fault.map(|it| it.in_brief(apparatus)),
                    faulty_game: fault.cloned(),
                    measured: judgement.measured,
                    compared_with: judgement.compared_with,
                    is_exact: judgement.is_exact,
                    is_circular: checked.circular_for.iter().any(|it| choices.has(*it)),
                    is_control: case.reading.is_some_and(|it| apparatus.reading(it).is_control),
                    choices,
                }
            });
            TestedClaim {
                claim: checked.claim,
                agents: self.jobs[cases[0].job].plan.agents.clone(),
                measures: checked.expectation.measures().map(|it| it.name(apparatus)).collect(),
                results: results.collect(),
            }
        };
        Ok(self.claims.iter().map(test).collect())
    }
}
