//! The parting game: a short game, legal under two rule sets, up to where they first differ.

mod correspondence;
mod lockstep;
mod luck;
mod shrink;
mod view;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;

pub use correspondence::Fact;
pub use view::{OwnMove, View};

use super::RuleSet;
use super::casting::Cast;
use super::parallel::{GameFault, Studied, share_games};
use super::runner::{Halt, Runner};
use super::simulate::Plan;
use super::statistics::Count;
use crate::agents::{AgentSpec, Mind, Players, verdict};
use crate::compile::Game;
use crate::engine::{Fault, Program, Watch};
use crate::session::{Act, Session};
use correspondence::Correspondence;
use lockstep::{Blamed, Lockstep, MoveCheck, Step};
use shrink::{Follower, shrink};

/// So many games are compared exactly; the rest too, if these show that they must be.
const EXACT_GAMES: u64 = 40;
/// If none of the planned games parts, more are played in rounds, up to so many or so much work.
const FURTHER_GAMES: u64 = 20_000;
const FURTHER_WORK: u64 = 2_000_000;
const ROUND: u64 = 100;

/// How two rule sets stand to each other in play.
#[derive(Clone, Debug)]
pub enum Relation {
    /// They compile alike.
    SameRules,
    /// They are written differently, but did not part in so many games.
    NoDifference {
        games: u64,
    },
    Parting(Box<Parting>),
}

impl Relation {
    pub fn parting(&self) -> Option<&Parting> {
        if let Self::Parting(parting) = self { Some(parting) } else { None }
    }

    /// In how many games no difference was found. None too if the rules are the same.
    pub fn alike_in(&self) -> Option<u64> {
        if let Self::NoDifference { games } = self { Some(*games) } else { None }
    }
}

/// What two rule sets first disagree about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Dispute {
    /// How many players there are, or in what order they sit.
    Players,
    /// The shape of the board.
    Board,
    /// Whether the game is over, or how it came out.
    Result,
    /// What the setup, or the last throw or move, has done.
    Position,
    /// Who is next, or whether he throws or moves.
    Order,
    /// The chances of the next throw.
    Odds,
    /// Which moves are legal.
    Moves,
}

impl Dispute {
    /// Whether the two agree on all that has been played, and differ only on what may come next.
    pub fn is_about_the_next_act(self) -> bool {
        matches!(self, Self::Moves | Self::Odds)
    }
}

#[derive(Clone, Debug)]
pub struct Parting {
    pub dispute: Dispute,
    /// The game from the start. The two differ only once all of it is played.
    pub acts: Vec<Act>,
    /// The turn in which they part.
    pub turn: u32,
    /// What each of the two makes of it.
    pub views: [View; 2],
    /// The seeded games in which the dispute arose.
    pub arises_in: Count,
}

impl Parting {
    /// The acts after which the two still show the same position.
    pub fn agreed(&self) -> &[Act] {
        &self.acts[..self.acts.len().saturating_sub(usize::from(!self.dispute.is_about_the_next_act()))]
    }
}

/// The games that ended in one kind of dispute.
struct Cases {
    count: u64,
    /// The shortest of them, and its number.
    steps: Vec<Step>,
    number: u64,
}

/// What some games in lockstep came to.
#[derive(Default)]
struct Survey {
    parted: Count,
    work: u64,
    is_quick_unsound: bool,
    cases: BTreeMap<Dispute, Cases>,
}

impl Survey {
    /// How much these games have shown to be needed.
    fn move_check(&self) -> MoveCheck {
        if self.is_quick_unsound { MoveCheck::Exact } else { MoveCheck::Quick }
    }

    fn note(&mut self, dispute: Dispute, count: u64, number: u64, steps: &[Step]) {
        let known =
            self.cases.entry(dispute).or_insert_with(|| Cases { count: 0, steps: steps.to_vec(), number });
        known.count += count;
        if (steps.len(), number) < (known.steps.len(), known.number) {
            (known.steps, known.number) = (steps.to_vec(), number);
        }
    }

    fn merge(mut self, other: Self) -> Self {
        self.parted.merge(&other.parted);
        self.work += other.work;
        self.is_quick_unsound |= other.is_quick_unsound;
        other.cases.iter().for_each(|(dispute, it)| self.note(*dispute, it.count, it.number, &it.steps));
        self
    }
}

struct Search<'a> {
    programs: &'a [Program; 2],
    correspondence: Correspondence<'a>,
    plan: &'a Plan,
    cast: &'a Cast,
}

impl Search<'_> {
    fn lockstep(&self) -> Lockstep<'_, '_> {
        Lockstep::new(self.programs, &self.correspondence, self.plan.max_turns)
    }

    fn survey(
        &self,
        games: Range<u64>,
        (plan, cast): (&Plan, &Cast),
        move_check: MoveCheck,
        runner: Runner,
    ) -> Studied<Survey> {
        let shares = share_games(games, runner, |numbers| {
            let (mut lockstep, mut survey) = (self.lockstep(), Survey::default());
            let mut driver = (Players::new(&cast.minds, plan.seed), runner);
            for number in numbers {
                driver.0.begin(number);
                let played = lockstep.play(&mut driver, move_check, usize::MAX);
                let dispute = played.map_err(|it| fault_in(plan, number, it))?;
                survey.parted.add(cast.learner_in(number), dispute.is_some());
                if let Some(dispute) = dispute {
                    survey.note(dispute, 1, number, &lockstep.steps);
                }
            }
            Ok(Survey { work: lockstep.work, is_quick_unsound: lockstep.is_quick_unsound, ..survey })
        })?;
        Ok(shares.into_iter().fold(Survey::default(), Survey::merge))
    }

    /// The planned games, and then random ones until one parts or patience runs out.
    fn survey_until_parted(&self, runner: Runner) -> Studied<Survey> {
        let Plan { games, agents, .. } = self.plan;
        let planned = (self.plan, self.cast);
        let mut survey = self.survey(1..EXACT_GAMES.min(*games) + 1, planned, MoveCheck::Exact, runner)?;
        let rest = self.survey(survey.parted.games + 1..games + 1, planned, survey.move_check(), runner)?;
        survey = survey.merge(rest);
        let work_limit = survey.work + FURTHER_WORK * self.plan.parting_effort / 100;
        let plan = Plan { agents: vec![AgentSpec::Random; agents.len()], ..self.plan.clone() };
        let cast = Cast { minds: vec![Mind::Random; agents.len()], strengths: Vec::new() };
        while survey.cases.is_empty()
            && survey.parted.games < games + FURTHER_GAMES
            && survey.work < work_limit
        {
            let round = survey.parted.games + 1..survey.parted.games + 1 + ROUND;
            survey =
                survey.merge(self.survey(round, (&plan, &cast), MoveCheck::Quick, runner.uncounted())?);
        }
        Ok(survey)
    }
}

fn fault_in(plan: &Plan, number: u64, halt: Halt<Blamed>) -> Halt<GameFault> {
    halt.map(|(rule_set, it)| GameFault { rule_set, ..GameFault::new(it, plan.seed, number, &plan.agents) })
}

/// Plays the plan's games under both rule sets, and shrinks one that parts
/// in the commonest way. The plan and the cast are those of the first; a fault names the first as 0 and the second as 1.
pub fn find(pair: [&RuleSet; 2], plan: &Plan, cast: &Cast, runner: Runner) -> Studied<Relation> {
    let [first, second] = pair.map(|contender| &*contender.game);
    let blame = |number, halt| fault_in(plan, number, halt);
    let parting = |dispute, acts: Vec<Act>, facts, arises_in| {
        let (turn, views) = view::views(pair, dispute, &acts, facts, plan.max_turns)?;
        Ok(Relation::Parting(Parting { dispute, acts, turn, views, arises_in }.into()))
    };
    if let Some(dispute) = unlike_equipment(first, second) {
        runner.advance(plan.games);
        return parting(dispute, Vec::new(), Vec::new(), Count::new(plan.games, plan.games))
            .map_err(|it| blame(1, it));
    }
    if first.plays_like(second) {
        runner.advance(plan.games);
        return Ok(Relation::SameRules);
    }
    let programs = &pair.map(|contender| contender.program(Watch::Nothing));
    let search = Search { programs, correspondence: Correspondence::new(pair), plan, cast };
    let survey = search.survey_until_parted(runner)?;
    let move_check = survey.move_check();
    let Some((commonest, Cases { number, steps, .. })) =
        survey.cases.into_iter().max_by_key(|(_, it)| it.count)
    else {
        return Ok(Relation::NoDifference { games: survey.parted.games });
    };
    let (mut lockstep, mut follower) = (search.lockstep(), Follower::new(first.players.len(), plan.seed));
    let steps = shrink(&mut lockstep, &mut follower, move_check, commonest, steps, plan.parting_effort);
    follower.follow(&steps);
    let dispute =
        lockstep.play(&mut follower, MoveCheck::Written, steps.len()).map_err(|it| blame(number, it))?;
    let facts = search.correspondence.differences(lockstep.machines.each_ref().map(|it| it.state()));
    // The further games were random and were stopped at the first find, so they give no fair share.
    let arises_in = if survey.parted.games > plan.games { Count::new(0, plan.games) } else { survey.parted };
    parting(dispute.unwrap_or(commonest), lockstep.acts, facts, arises_in).map_err(|it| blame(number, it))
}

/// The first of these acts, all legal under both, after which the two differ in position or result.
pub fn along(pair: [&RuleSet; 2], acts: &[Act], max_turns: u32) -> Result<Option<Parting>, Fault> {
    if unlike_equipment(&pair[0].game, &pair[1].game).is_some() {
        return Ok(None);
    }
    let (programs, correspondence) = (pair.map(|it| it.program(Watch::Nothing)), Correspondence::new(pair));
    let start = |side: usize| Session::start(pair[side].apparatus, &programs[side], max_turns);
    let mut sessions = [start(0)?, start(1)?];
    for played in 0..=acts.len() {
        let facts = correspondence.differences(sessions.each_ref().map(Session::state));
        let verdicts = sessions.each_ref().map(|it| verdict(it.state()));
        if !facts.is_empty() || verdicts[0] != verdicts[1] {
            let dispute = if facts.is_empty() { Dispute::Result } else { Dispute::Position };
            let acts = acts[..played].to_vec();
            let (turn, views) =
                view::views(pair, dispute, &acts, facts, max_turns).map_err(|(_, fault)| fault)?;
            return Ok(Some(Parting { dispute, acts, turn, views, arises_in: Count::default() }));
        }
        for (session, act) in sessions.iter_mut().zip([acts.get(played); 2].into_iter().flatten()) {
            if session.take(act)?.is_some() {
                return Ok(None);
            }
        }
    }
    Ok(None)
}

fn unlike_equipment(first: &Game, second: &Game) -> Option<Dispute> {
    let shape = |game: &Game| {
        let board = &game.board;
        (board.rows, board.columns, board.squares().filter_map(|it| board.cell_of(it)).collect::<Vec<_>>())
    };
    let is_reordered =
        first.players != second.players && first.players.iter().all(|it| second.players.contains(it));
    if first.players.len() != second.players.len() || is_reordered {
        return Some(Dispute::Players);
    }
    (shape(first) != shape(second)).then_some(Dispute::Board)
}
