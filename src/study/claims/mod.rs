//! A source's remarks about play, as tests of each reading.

mod expectation;
mod judgement;

use std::sync::Arc;

use serde::Serialize;

pub use expectation::{Question, can_duel, find_advice};
pub use judgement::TestOutcome;

use super::RuleSet;
use super::casting::{Cast, Casting, cast_all};
use super::measures::{Aspect, Measure};
use super::parallel::GameFault;
use super::runner::{Halt, Runner, Stopped, unless_stopped};
use super::simulate::{Plan, Summary, simulate};
use super::statistics::{ALPHA, Estimate, holm};
use super::strength::Strength;
use crate::agents::AgentSpec;
use crate::apparatus::{Apparatus, Choices, CruxId, ReadingId};
use crate::compile::{Game, compile, compile_advised};
use crate::diagnostic::{self, Code, Diagnostic};
use crate::session::examples::is_own;
use crate::syntax::{Advice, Claim};
use expectation::CheckedClaim;
use judgement::Judgement;

/// Each reading needs players of its own, so no more than so many are tried unless they are asked for.
const MOST_READINGS_TO_LEARN: usize = 8;

pub struct Request<'a> {
    pub claims: Vec<&'a Claim>,
    /// The cruxes whose other readings are tried, one at a time.
    pub cruxes: Vec<CruxId>,
    /// Whether those were asked for by name.
    pub has_named_cruxes: bool,
    /// Its agents, if it has any, stand in for those of each claim.
    pub plan: Plan,
}

/// One claim under each reading.
#[derive(Clone, Debug)]
pub struct TestedClaim {
    pub claim: Claim,
    /// The advice that it is about, and what it asks of it.
    pub advice: Option<(Advice, Question)>,
    /// Whether there were too many other readings to learn.
    pub leaves_readings_out: bool,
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
    /// Under skilled play, whether every learner's own games come out on the same side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_stable: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strength: Vec<Strength>,
    /// Under skilled play, the games that stalled or reached the turn limit. Being long, they weigh much in a ratio.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<u64>,
    /// For advice, the choices in an average game among moves of which some went against it and some did not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occasions: Option<f64>,
    /// About how many games would decide it. None if it is decided, or if nothing suggests that more would help.
    pub games_needed: Option<u64>,
    /// How the rules broke down, if they did.
    pub fault: Option<String>,
    #[serde(skip)]
    pub faulty_game: Option<GameFault>,
    #[serde(skip)]
    pub choices: Choices,
    #[serde(skip)]
    pub had_choices: bool,
}

/// A set of games that one or more claims need.
struct Job<'a> {
    choices: Choices,
    game: Arc<Game>,
    advice: Option<(&'a Advice, Question)>,
    /// The same game, compiled with the advice.
    advised: Option<Arc<Game>>,
    plan: Plan,
}

impl Job<'_> {
    fn casting(&self) -> Casting<'_> {
        let duel = self.advised.as_ref().filter(|_| matches!(self.advice, Some((_, Question::Pays))));
        Casting { duel, ..self.plan.casting(&self.game) }
    }
}

/// Claims that are ready to be tested.
pub struct ClaimTests<'a> {
    apparatus: &'a Apparatus,
    jobs: Vec<Job<'a>>,
    claims: Vec<Cases<'a>>,
}

struct Cases<'a> {
    checked: CheckedClaim<'a>,
    cases: Vec<Case>,
    leaves_readings_out: bool,
}

struct Case {
    reading: Option<ReadingId>,
    job: usize,
}

/// Those who would play for a claim, if these are asked for.
pub fn agents(apparatus: &Apparatus, claim: &Claim, asked: &[AgentSpec]) -> Vec<AgentSpec> {
    CheckedClaim::new(apparatus, claim).map(|checked| checked.agents(asked).to_vec()).unwrap_or_default()
}

/// All that is wrong with the file's claims and advice under these choices. Plays no game.
pub fn faults(apparatus: &Apparatus, choices: &Choices) -> Vec<Diagnostic> {
    // A variant may well have dropped what the advice of its base speaks of.
    let is_inherited = |advice: &Advice| !is_own(apparatus, advice.span.file);
    let concerns_it = |claim: &&Claim| {
        let advice = CheckedClaim::new(apparatus, claim).ok().and_then(|it| it.advice);
        is_own(apparatus, claim.span.file)
            || !claim.is_on_request && !advice.is_some_and(|it| is_inherited(it.0))
    };
    let (claims, plan) =
        (apparatus.claims.iter().filter(concerns_it).collect(), Plan::new(0, 0, Vec::new(), 0));
    let request = Request { claims, cruxes: Vec::new(), has_named_cruxes: false, plan };
    let mut faults = ClaimTests::new(apparatus, choices, &request).err().unwrap_or_default();
    let own = apparatus.advice.iter().filter(|advice| !is_inherited(advice));
    faults.extend(own.filter_map(|advice| compile_advised(apparatus, choices, advice).err()).flatten());
    faults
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
        let (mut rivals, mut cases) = (rivals.collect::<Vec<_>>(), Vec::new());
        let leaves_readings_out = checked.agents(&request.plan.agents).iter().any(AgentSpec::learns)
            && !request.has_named_cruxes
            && rivals.len() > MOST_READINGS_TO_LEARN;
        rivals.retain(|_| !leaves_readings_out);
        for (reading, choices) in [(None, chosen.clone())].into_iter().chain(rivals) {
            cases.push(Case { reading, job: self.add_job(&checked, choices, &request.plan)? });
        }
        self.claims.push(Cases { checked, cases, leaves_readings_out });
        Ok(())
    }

    fn add_job(
        &mut self,
        checked: &CheckedClaim<'a>,
        choices: Choices,
        plan: &Plan,
    ) -> Result<usize, Vec<Diagnostic>> {
        let game = match self.jobs.iter().find(|job| job.choices == choices) {
            Some(job) => job.game.clone(),
            None => Arc::new(compile(self.apparatus, &choices)?),
        };
        let advice = checked.advice;
        if matches!(advice, Some((_, Question::Pays))) && game.players.len() < 2 {
            let message = "advice can pay only against another player";
            let fault = Diagnostic::error(Code::MalformedClaim, checked.claim.expectation.span, message);
            return Err(vec![fault.help("This game has only one.")]);
        }
        let agents = AgentSpec::for_seats(checked.agents(&plan.agents), &game.players).map_err(|why| {
            let (message, help) = why.split_once('\n').unwrap_or((&why, ""));
            let span = checked.claim.agents.last().unwrap_or(&checked.claim.name).span;
            vec![Diagnostic::error(Code::MalformedClaim, span, message).help(help)]
        })?;
        let is_same = |job: &Job| job.choices == choices && job.plan.agents == agents && job.advice == advice;
        let index = self.jobs.iter().position(is_same).unwrap_or(self.jobs.len());
        if index == self.jobs.len() {
            let advised = advice.map(|(advice, _)| compile_advised(self.apparatus, &choices, advice));
            let advised = advised.transpose()?.map(Arc::new);
            self.jobs.push(Job { choices, game, advice, advised, plan: Plan { agents, ..plan.clone() } });
        }
        let occasions = advice.map(|_| Measure::Advice(Aspect::Occasions));
        self.jobs[index].plan.measures.extend(checked.expectation.measures().chain(occasions));
        Ok(index)
    }

    /// For a progress bar.
    pub fn games_in_all(&self) -> u64 {
        self.jobs.iter().map(|job| job.plan.games_in_all()).sum()
    }

    /// Has these games played too, unless a claim needs the same. Gives their place among those played.
    pub fn add_games(&mut self, RuleSet { choices, game, .. }: &RuleSet, plan: Plan) -> usize {
        let is_same =
            |job: &Job| job.choices == *choices && job.plan.agents == plan.agents && job.advice.is_none();
        self.jobs.iter().position(is_same).unwrap_or_else(|| {
            self.jobs.push(Job {
                choices: choices.clone(),
                game: game.clone(),
                advice: None,
                advised: None,
                plan,
            });
            self.jobs.len() - 1
        })
    }

    pub fn test(&self, runner: Runner) -> Result<Vec<TestedClaim>, Stopped> {
        Ok(self.judge(&self.play(runner)?, 1))
    }

    pub fn play(&self, runner: Runner) -> Result<Vec<Result<Summary, GameFault>>, Stopped> {
        let apparatus = self.apparatus;
        let casts = cast_all(&self.jobs.iter().map(Job::casting).collect::<Vec<_>>(), runner)?;
        runner.expect(self.games_in_all(), "games");
        let play = |(job, cast): (&Job, Result<Cast, GameFault>)| {
            let (game, cast) = (job.advised.as_ref().unwrap_or(&job.game), cast.map_err(Halt::Fault));
            unless_stopped(cast.and_then(|it| simulate(apparatus, game, &job.plan, &it, runner)))
        };
        self.jobs.iter().zip(casts).map(play).collect()
    }

    /// The verdicts allow for the same claims being tested so many `times` in all.
    pub fn judge(&self, played: &[Result<Summary, GameFault>], times: usize) -> Vec<TestedClaim> {
        let apparatus = self.apparatus;
        let test = |Cases { checked, cases, leaves_readings_out }: &Cases| {
            let judge = |summary: &Summary| Judgement::new(checked.expectation, summary);
            let judgements: Vec<_> =
                cases.iter().map(|it| played[it.job].as_ref().map(judge).unwrap_or_default()).collect();
            let corrected = holm(&judgements.iter().map(|it| it.chance() * times as f64).collect::<Vec<_>>());
            let open = corrected.iter().filter(|p| **p >= ALPHA).count();
            let results = cases.iter().zip(judgements).zip(corrected).map(|((case, judgement), p)| {
                let (choices, fault) = (self.jobs[case.job].choices.clone(), played[case.job].as_ref().err());
                let summary = played[case.job].as_ref().ok();
                let skilled = summary.filter(|it| !it.strengths.is_empty());
                let occasions = summary.and_then(|it| it.estimate(Measure::Advice(Aspect::Occasions)));
                ClaimResult {
                    reading: case.reading.map(|it| apparatus.reading_label(it)),
                    verdict: match fault {
                        Some(_) => TestOutcome::BrokeDown,
                        None if p < ALPHA && judgement.is_stable != Some(false) => {
                            TestOutcome::of(judgement.is_met)
                        }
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
                    is_stable: judgement.is_stable,
                    strength: summary.map(|it| it.strengths.clone()).unwrap_or_default(),
                    unfinished: skilled.map(|it| it.games - it.count(Measure::Finished)),
                    occasions: occasions.map(|it| it.value),
                    had_choices: summary.is_some_and(Summary::had_choices),
                    choices,
                }
            });
            TestedClaim {
                claim: checked.claim.clone(),
                advice: checked.advice.map(|(advice, question)| (advice.clone(), question)),
                leaves_readings_out: *leaves_readings_out,
                agents: self.jobs[cases[0].job].plan.agents.clone(),
                measures: checked.expectation.measures().map(|it| it.name(apparatus)).collect(),
                results: results.collect(),
            }
        };
        self.claims.iter().map(test).collect()
    }
}
