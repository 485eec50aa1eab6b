//! Testing what a source says of play, and advice on it.

use super::{Chosen, Error, Result, Sampling};
use crate::agents::AgentSpec;
use crate::apparatus::ChoiceError;
use crate::diagnostic::Code;
use crate::report::advice::AdviceReport;
use crate::report::claims::ClaimsReport;
use crate::study::RuleSet;
use crate::study::claims::{self, ClaimTests, Question, can_duel, find_advice};
use crate::study::runner::Runner;
use crate::study::simulate::Plan;
use crate::syntax::{Advice, Claim};

pub struct ClaimsRequest {
    /// Of claims, or of pieces of advice. None for all.
    pub names: Vec<String>,
    /// Those whose readings are tried. None for all that are not held.
    pub cruxes: Vec<String>,
    /// Its agents, if it has any, stand in for those of each claim.
    pub sampling: Sampling,
}

/// Rules that break down under some reading are among its findings.
pub fn claims<'a>(chosen: &Chosen<'a>, request: &ClaimsRequest, runner: Runner) -> Result<ClaimsReport<'a>> {
    let all = &chosen.apparatus.claims;
    let known: Vec<_> = all.iter().map(|claim| claim.name.text.as_str()).collect();
    if let Some(name) = request.names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(
            ChoiceError::unknown(Code::UnknownName, "there is no claim", name, &known, "claims").into()
        );
    }
    let is_requested = !request.names.is_empty() || request.sampling.agents.iter().any(AgentSpec::learns);
    let (tested, untested) = (all.iter())
        .filter(|claim| request.names.is_empty() || request.names.contains(&claim.name.text))
        .partition(|claim| is_requested || !claim.is_on_request);
    Ok(ClaimsReport { untested, ..test(chosen, chosen.compile()?, tested, request, runner)? })
}

/// Asks of each piece of advice whether it pays, and whether skilled players follow it.
pub fn advice<'a>(chosen: &Chosen<'a>, request: &ClaimsRequest, runner: Runner) -> Result<AdviceReport<'a>> {
    let (apparatus, agents) = (chosen.apparatus, &request.sampling.agents);
    if !agents.is_empty() && !can_duel(agents) {
        return Err(Error::Request(
            "advice is tried by one skilled agent: `skilled`, or `skilled:N`".to_owned(),
        ));
    }
    for name in &request.names {
        find_advice(apparatus, name).map_err(|why| Error::Request(why.replacen(". ", "\n", 1)))?;
    }
    let is_asked_for = |it: &&Advice| request.names.is_empty() || request.names.contains(&it.name.text);
    let rules = chosen.compile()?;
    let is_alone = rules.game.players.len() == 1;
    let asked = &[Question::Pays, Question::IsFollowed][usize::from(is_alone)..];
    let questions = itertools::iproduct!(apparatus.advice.iter().filter(is_asked_for), asked.iter().copied());
    let claims = questions.map(|(Advice { name, statement, grounds, span, .. }, question)| Claim {
        name: name.clone(),
        statement: statement.clone(),
        grounds: grounds.clone(),
        choices: Vec::new(),
        settings: Vec::new(),
        agents: Vec::new(),
        is_on_request: false,
        circular_for: Vec::new(),
        expectation: question.about(name),
        span: *span,
    });
    test(chosen, rules, claims.collect::<Vec<_>>().iter().collect(), request, runner).map(AdviceReport)
}

fn test<'a>(
    chosen: &Chosen<'a>,
    rules: RuleSet<'a>,
    claims: Vec<&Claim>,
    request: &ClaimsRequest,
    runner: Runner,
) -> Result<ClaimsReport<'a>> {
    let apparatus = chosen.apparatus;
    let Sampling { agents, max_turns, .. } = request.sampling.clone();
    let seated =
        claims.iter().flat_map(|claim| claims::agents(apparatus, claim, &agents)).collect::<Vec<_>>();
    let max_turns = max_turns.unwrap_or(AgentSpec::turn_limit(&seated));
    let plan = Plan { agents, max_turns, ..request.sampling.plan(&rules)? };
    let named = request.cruxes.iter().map(|name| apparatus.find_crux(name)).collect::<Result<Vec<_>, _>>()?;
    let cruxes = apparatus.cruxes().map(|crux| crux.id).filter(|id| match named.is_empty() {
        true => chosen.held.iter().all(|reading| reading.crux != *id),
        false => named.contains(id),
    });
    let request =
        claims::Request { claims, cruxes: cruxes.collect(), has_named_cruxes: !named.is_empty(), plan };
    let tests =
        ClaimTests::new(apparatus, &rules.choices, &request).map_err(|it| Error::in_rules(apparatus, it))?;
    Ok(ClaimsReport { tested: tests.test(runner)?, untested: Vec::new(), rules, plan: request.plan })
}
