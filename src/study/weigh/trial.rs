//! Whether the games of an interpretation finish, and bear out what the source says of play.

use serde::Serialize;

use crate::agents::AgentSpec;
use crate::apparatus::{Apparatus, Choices};
use crate::study::RuleSet;
use crate::study::claims::{ClaimTests, Request, TestOutcome, TestedClaim};
use crate::study::measures::Measure;
use crate::study::runner::{Runner, Stopped};
use crate::study::simulate::{Plan, fault_in_brief};
use crate::study::statistics::Estimate;
use crate::study::strength::Strength;
use crate::syntax::Claim;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimVerdict {
    Holds,
    /// It holds, but a reading was drawn from its words, so it is no support.
    Circular,
    Fails,
    Undecided,
    /// It speaks of other readings, or cannot be put to these rules.
    Inapplicable,
    BrokeDown,
}

#[derive(Default)]
pub struct Trial {
    /// The share of games that ended.
    pub finished: Option<Estimate>,
    /// By the names of the claims.
    pub claims: Vec<(String, ClaimVerdict)>,
    /// Why the rules could not be played, or how they broke down.
    pub fault: Option<String>,
    pub had_choices: bool,
    pub strengths: Vec<Strength>,
}

impl Trial {
    /// `plan` has the agents as they were asked for. The verdicts allow for there being so many `trials`.
    pub fn of<'a>(
        apparatus: &'a Apparatus,
        choices: &Choices,
        plan: &Plan,
        trials: usize,
        runner: Runner,
    ) -> Result<Self, Stopped> {
        let unplayed = |fault| Ok(Self { fault: Some(fault), ..Self::default() });
        let rules = match RuleSet::new(apparatus, choices.clone()) {
            Ok(rules) => rules,
            Err(faults) => {
                return unplayed(faults.first().map(|it| fault_in_brief(apparatus, it)).unwrap_or_default());
            }
        };
        let agents = match AgentSpec::for_seats(&plan.agents, &rules.game.players) {
            Ok(agents) => agents,
            Err(why) => return unplayed(why.replace('\n', ". ")),
        };
        let tests = |claims| {
            let request = Request { claims, cruxes: Vec::new(), has_named_cruxes: false, plan: plan.clone() };
            ClaimTests::new(apparatus, choices, &request).ok()
        };
        let is_skilled = plan.agents.iter().any(AgentSpec::learns);
        let asked = || apparatus.claims.iter().filter(|claim| is_skilled || !claim.is_on_request);
        let is_chosen = |it| apparatus.chosen_reading(it).is_ok_and(|reading| choices.has(reading));
        let applies = |claim: &&'a Claim| claim.choices.iter().all(is_chosen) && tests(vec![claim]).is_some();
        let Some(mut tests) = tests(asked().filter(applies).collect()) else { return Ok(Self::default()) };
        let own_games = tests.add_games(&rules, Plan { agents, ..plan.clone() });
        let played = tests.play(runner)?;
        let tested = tests.judge(&played, trials);
        let verdict = |claim: &Claim| {
            tested.iter().find(|it| it.claim.span == claim.span).map_or(ClaimVerdict::Inapplicable, verdict)
        };
        let summary = played[own_games].as_ref();
        Ok(Self {
            finished: summary.ok().and_then(|it| it.estimate(Measure::Finished)),
            claims: asked().map(|claim| (claim.name.text.clone(), verdict(claim))).collect(),
            fault: played.iter().find_map(|it| it.as_ref().err()).map(|fault| fault.in_brief(apparatus)),
            had_choices: summary.is_ok_and(|it| it.had_choices()),
            strengths: summary.map(|it| it.strengths.clone()).unwrap_or_default(),
        })
    }
}

fn verdict(tested: &TestedClaim) -> ClaimVerdict {
    let result = &tested.results[0];
    match result.verdict {
        TestOutcome::Holds if result.is_circular => ClaimVerdict::Circular,
        TestOutcome::Holds => ClaimVerdict::Holds,
        TestOutcome::Fails => ClaimVerdict::Fails,
        TestOutcome::Undecided => ClaimVerdict::Undecided,
        TestOutcome::BrokeDown => ClaimVerdict::BrokeDown,
    }
}
