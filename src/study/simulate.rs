//! Many games under one set of rules.

use std::sync::Arc;

use itertools::Itertools;

use super::casting::{Cast, Casting};
use super::measures::Measure;
use super::observer::{Observer, fingerprint};
use super::parallel::{GameFault, Studied, share_games};
use super::runner::Runner;
use super::statistics::{Count, Estimate, Observation, Range, Sample};
use super::strength::Strength;
use crate::agents::{AgentSpec, Mind, verdict};
use crate::apparatus::{Apparatus, ClauseId};
use crate::compile::{Game, Verdict};
use crate::diagnostic::Diagnostic;
use crate::engine::{Program, Status, Watch};

pub const DEFAULT_SEED: u64 = 1;

/// Which games to play, and what to look for in them.
#[derive(Clone, Debug)]
pub struct Plan {
    /// They are numbered from 1.
    pub games: u64,
    pub seed: u64,
    /// One for each seat; see [`AgentSpec::for_seats`].
    pub agents: Vec<AgentSpec>,
    pub max_turns: u32,
    /// Measures wanted besides [`Measure::basic`], which are always taken.
    pub measures: Vec<Measure>,
    /// Whether to count how often each clause applies, which is several times slower.
    pub counts_clauses: bool,
    pub skill: SkillGames,
    /// Hundredths of the usual work spent in looking for a rare parting and in shrinking one.
    pub parting_effort: u64,
}

/// The games of search against random play that [`Measure::Skill`] rests on.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct SkillGames {
    pub games: u64,
    /// Of the search, for each move.
    pub iterations: u32,
}

impl Default for SkillGames {
    fn default() -> Self {
        Self { games: 40, iterations: 50 }
    }
}

impl Plan {
    pub fn new(games: u64, seed: u64, agents: Vec<AgentSpec>, max_turns: u32) -> Self {
        let (measures, skill) = Default::default();
        Self { games, seed, agents, max_turns, measures, counts_clauses: false, skill, parting_effort: 100 }
    }

    pub fn casting<'a>(&'a self, game: &'a Arc<Game>) -> Casting<'a> {
        Casting { game, agents: &self.agents, seed: self.seed, games: 1..self.games + 1, duel: None }
    }

    pub fn is_random(&self) -> bool {
        self.agents.iter().all(|agent| *agent == AgentSpec::Random)
    }

    /// The trial of skill, if it is to be played.
    pub fn skill_trial(&self) -> Option<SkillGames> {
        self.measures.contains(&Measure::Skill).then_some(self.skill)
    }

    /// For a progress bar.
    pub fn games_in_all(&self) -> u64 {
        self.games + self.skill_trial().map_or(0, |trial| trial.games)
    }
}

/// How often one clause applied.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClauseUse {
    pub times: u64,
    pub games: Count,
}

/// What the games came to.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub games: u64,
    /// By player.
    pub wins: Vec<Count>,
    /// The games that ended with neither a winner nor a draw.
    pub no_winner: Count,
    /// In all games together.
    pub moves: u64,
    pub samples: Vec<(Measure, Sample)>,
    /// The numbers of the first games that stalled and were capped.
    pub first_stalled: Option<u64>,
    pub first_capped: Option<u64>,
    /// No throw and no choice had an alternative, so there is only one game. That the games agreed is not enough.
    pub is_exact: bool,
    /// Of each different skilled agent.
    pub strengths: Vec<Strength>,
    /// By clause id; empty unless the plan asked.
    clauses: Vec<ClauseUse>,
}

impl Summary {
    pub fn sample(&self, measure: Measure) -> Option<&Sample> {
        self.samples.iter().find(|(known, _)| *known == measure).map(|(_, sample)| sample)
    }

    /// None if it was not taken, or if no game had anything to measure.
    pub fn estimate(&self, measure: Measure) -> Option<Estimate> {
        self.sample(measure)?.estimate()
    }

    /// How many games a share counts: `count(Measure::Stalled)`.
    pub fn count(&self, measure: Measure) -> u64 {
        self.sample(measure).map_or(0, Sample::total)
    }

    pub fn clause_use(&self, clause: ClauseId) -> Option<ClauseUse> {
        self.clauses.get(clause.0 as usize).copied()
    }

    pub fn share(&self, games: &Count) -> Option<Estimate> {
        games.share().map(|it| if self.is_exact { it.exact() } else { it })
    }

    /// Whether anyone ever had more than one move.
    pub fn had_choices(&self) -> bool {
        self.estimate(Measure::Choices).is_some_and(|it| it.value > 1.0)
    }

    /// `learner` is the learnt player who had the game, if one did.
    #[inline]
    pub(super) fn add(&mut self, game_number: u64, learner: Option<usize>, observer: &Observer) {
        self.games += 1;
        self.is_exact = !observer.had_alternative;
        self.moves += observer.machine.state().moves_played();
        for (player, wins) in self.wins.iter_mut().enumerate() {
            wins.add(learner, observer.has_won(player));
        }
        self.no_winner.add(learner, verdict(observer.machine.state()) == Some(Verdict::NoWinner));
        match observer.machine.state().status() {
            Status::Stalled => self.first_stalled = self.first_stalled.or(Some(game_number)),
            Status::Capped => self.first_capped = self.first_capped.or(Some(game_number)),
            _ => {}
        }
        for (measure, sample) in &mut self.samples {
            let observation = observer.observe(*measure);
            sample.add(observation);
            // Skill is measured by other agents.
            sample.by_learner.add(learner.filter(|_| *measure != Measure::Skill), observation);
            sample.is_exact = self.is_exact && *measure != Measure::Skill;
            if sample.range == Range::SHARE && observer.had_several_occasions(*measure) {
                sample.range = Range::COUNT;
            }
        }
        for (total, times) in self.clauses.iter_mut().zip(&observer.applied) {
            total.times += times;
            total.games.add(learner, *times > 0);
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.is_exact |= other.is_exact;
        self.moves += other.moves;
        self.wins.iter_mut().zip(&other.wins).for_each(|(wins, more)| wins.merge(more));
        self.no_winner.merge(&other.no_winner);
        self.first_stalled = self.first_stalled.into_iter().chain(other.first_stalled).min();
        self.first_capped = self.first_capped.into_iter().chain(other.first_capped).min();
        self.samples.iter_mut().zip(&other.samples).for_each(|((_, sample), (_, more))| sample.merge(more));
        for (total, more) in self.clauses.iter_mut().zip(&other.clauses) {
            total.times += more.times;
            total.games.merge(&more.games);
        }
    }
}

/// A plan made ready for one game, to be shared by the threads.
pub(super) struct Simulation<'a> {
    plan: &'a Plan,
    pub cast: &'a Cast,
    game: Arc<Game>,
    watch: Watch,
    pub measures: Vec<Measure>,
    clause_count: usize,
}

impl<'a> Simulation<'a> {
    pub fn new(apparatus: &Apparatus, game: &Arc<Game>, plan: &'a Plan, cast: &'a Cast) -> Self {
        let wanted = plan.measures.iter().copied();
        let measures: Vec<_> = Measure::basic(apparatus, game).into_iter().chain(wanted).unique().collect();
        let (watch, clause_count) = match plan.counts_clauses {
            true => (Watch::Everything, apparatus.clause_ids().len()),
            false => (Measure::watch(&measures), 0),
        };
        Self { plan, cast, game: game.clone(), watch, measures, clause_count }
    }

    /// Each thread needs its own. A shared one would lie in memory among the things that its maker
    /// changes at every move, and the other threads would wait for those cache lines.
    pub fn program(&self) -> Program {
        Program::new(self.game.clone(), self.watch)
    }

    pub fn observer<'p>(&'p self, program: &'p Program, runner: Runner<'p>) -> Observer<'p> {
        let mut observer = Observer::new(program, self.plan, &self.cast.minds, runner);
        observer.applied = vec![0; self.clause_count];
        observer
    }

    pub fn empty_summary(&self) -> Summary {
        let blank = |it: &Measure| (*it, Sample::new(it.scale(), it.range(&self.game, self.plan.max_turns)));
        Summary {
            wins: vec![Count::default(); self.game.players.len()],
            strengths: self.cast.strengths.clone(),
            samples: self.measures.iter().map(blank).collect(),
            clauses: vec![ClauseUse::default(); self.clause_count],
            ..Summary::default()
        }
    }

    /// Plays the trial of skill, if the plan has one. The search takes each seat in turn.
    pub fn add_skill(&self, summary: &mut Summary, runner: Runner) -> Studied<()> {
        let Some((_, skill)) = summary.samples.iter_mut().find(|(measure, _)| *measure == Measure::Skill)
        else {
            return Ok(());
        };
        let Plan { seed, max_turns, skill: trial, .. } = *self.plan;
        let players = self.game.players.len();
        let shares = share_games(1..trial.games + 1, runner, |numbers| {
            let program = Program::new(self.game.clone(), Watch::Nothing);
            let mut sample = Sample::new(Measure::Skill.scale(), Range::SHARE);
            for number in numbers {
                let seat = (number - 1) as usize % players;
                let (mut seats, mut minds) = (vec![AgentSpec::Random; players], vec![Mind::Random; players]);
                (seats[seat], minds[seat]) =
                    (AgentSpec::Search(trial.iterations), Mind::Search(trial.iterations));
                let plan = Plan::new(trial.games, seed, seats, max_turns);
                let mut observer = Observer::new(&program, &plan, &minds, runner);
                observer.play(number)?;
                sample.add(Observation { amount: observer.has_won(seat).into(), units: 1 });
            }
            Ok(sample)
        })?;
        shares.iter().for_each(|share| skill.merge(share));
        Ok(())
    }
}

pub fn simulate(
    apparatus: &Apparatus,
    game: &Arc<Game>,
    plan: &Plan,
    cast: &Cast,
    runner: Runner,
) -> Studied<Summary> {
    let simulation = Simulation::new(apparatus, game, plan, cast);
    let shares = share_games(1..plan.games + 1, runner, |numbers| {
        let program = simulation.program();
        let (mut observer, mut summary) = (simulation.observer(&program, runner), simulation.empty_summary());
        for number in numbers {
            observer.play(number)?;
            summary.add(number, cast.learner_in(number), &observer);
        }
        Ok(summary)
    })?;
    let mut summary = simulation.empty_summary();
    shares.iter().for_each(|share| summary.merge(share));
    simulation.add_skill(&mut summary, runner)?;
    Ok(summary)
}

/// Equal for rule sets that give the same records in each of the plan's games.
pub(super) fn records_fingerprint(
    game: &Arc<Game>,
    plan: &Plan,
    cast: &Cast,
    runner: Runner,
) -> Studied<u64> {
    let program = Program::new(game.clone(), Watch::Nothing);
    let mut observer = Observer::new(&program, plan, &cast.minds, runner);
    (1..=plan.games).try_fold(0, |so_far, number| {
        observer.play(number)?;
        Ok(fingerprint(so_far, observer.record_fingerprint()))
    })
}

/// A fault and its place, in one line.
pub fn fault_in_brief(apparatus: &Apparatus, fault: &Diagnostic) -> String {
    format!("{} ({})", fault.message, apparatus.sources.locate(fault.span()))
}

impl GameFault {
    pub fn in_brief(&self, apparatus: &Apparatus) -> String {
        let fault = fault_in_brief(apparatus, &self.fault.diagnostic());
        format!("{fault} in game {} of seed {}", self.game_number, self.seed)
    }
}
