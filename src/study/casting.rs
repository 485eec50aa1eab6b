//! From the names of agents to agents that can play: skilled ones are recalled or learnt, and perfect ones solve the game.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::parallel::{GameFault, Studied};
use super::runner::{Halt, Runner, Stopped, unless_stopped};
use super::solve::{self, Refusal};
use super::strength::Strength;
use crate::agents::skilled::{Course, Effort, LEARNERS, LESSONS, Skilled, learner_in};
use crate::agents::{AgentSpec, Mind};
use crate::compile::Game;
use crate::engine::Fault;

/// Who is to play which games.
#[derive(Clone)]
pub struct Casting<'a> {
    pub game: &'a Arc<Game>,
    /// One for each seat.
    pub agents: &'a [AgentSpec],
    pub seed: u64,
    /// From 1 on, or a single one.
    pub games: Range<u64>,
    /// For a duel of skilled players: the same game, with the advice that one seat follows and the others defy.
    pub duel: Option<&'a Arc<Game>>,
}

#[derive(Clone)]
pub struct Cast {
    /// One for each seat.
    pub minds: Vec<Mind>,
    /// Of each different skilled agent, when it plays freely.
    pub strengths: Vec<Strength>,
}

impl Cast {
    /// Which learnt player has this game, if any does.
    #[inline]
    pub fn learner_in(&self, game_number: u64) -> Option<usize> {
        (!self.strengths.is_empty()).then(|| learner_in(game_number))
    }
}

type Learnt = Result<Arc<Skilled>, Fault>;

impl Casting<'_> {
    pub fn cast(self, runner: Runner) -> Studied<Cast> {
        cast_all(&[self], runner)?.remove(0).map_err(Halt::Fault)
    }

    fn efforts(&self) -> impl Iterator<Item = Effort> {
        let effort = |it: &AgentSpec| if let AgentSpec::Skilled(effort) = it { Some(*effort) } else { None };
        self.agents.iter().filter_map(effort).unique()
    }

    /// The first game of each learner.
    fn first_games(&self) -> impl Iterator<Item = u64> + use<> {
        self.games.clone().take(LEARNERS)
    }

    fn courses(&self) -> Vec<Course> {
        let course = |effort, number| Course {
            game: self.game.clone(),
            effort,
            seed: self.seed,
            learner: learner_in(number),
            duel_from: None,
        };
        self.efforts()
            .flat_map(|effort| self.first_games().map(move |number| course(effort, number)))
            .collect()
    }

    /// Both are in the order of its courses.
    fn seat(&self, free: &[Learnt], duellists: &[Learnt], runner: Runner) -> Studied<Cast> {
        let blame = |number, fault| Halt::Fault(GameFault::new(fault, self.seed, number, self.agents));
        let nth_school = |learnt: &[Learnt], nth: usize| -> Result<Arc<[_]>, _> {
            let own = learnt.iter().skip(nth * self.first_games().count()).zip(self.first_games());
            own.map(|(learnt, number)| learnt.clone().map_err(|fault| blame(number, fault))).collect()
        };
        let (mut schools, mut strengths) = (FxHashMap::default(), Vec::new());
        for (nth, effort) in self.efforts().enumerate() {
            let free = nth_school(free, nth)?;
            strengths.push(Strength::of(&AgentSpec::Skilled(effort), &free, self.game.players.len()));
            schools.insert(effort, if self.duel.is_some() { nth_school(duellists, nth)? } else { free });
        }
        let solved = || {
            solve::perfect(self.game, runner).map_err(|refusal| match refusal {
                Refusal::Stopped => Halt::Stopped,
                Refusal::Fault(fault) => blame(self.games.start, fault),
                _ => blame(self.games.start, Fault::beyond_perfect_play(self.game)),
            })
        };
        let mut minds: Vec<Mind> = Vec::new();
        for agent in self.agents {
            minds.push(match agent {
                AgentSpec::Random => Mind::Random,
                AgentSpec::Greedy => Mind::Greedy,
                AgentSpec::Search(iterations) => Mind::Search(*iterations),
                AgentSpec::Skilled(effort) => {
                    Mind::Skilled { learners: schools[effort].clone(), is_in_duel: self.duel.is_some() }
                }
                // One solution serves every seat.
                AgentSpec::Perfect => match self.agents.iter().zip(&minds).find(|(it, _)| *it == agent) {
                    Some((_, earlier)) => earlier.clone(),
                    None => Mind::Other(solved()?),
                },
                AgentSpec::Own(strategy) => Mind::Other(strategy.clone()),
            });
        }
        Ok(Cast { minds, strengths })
    }
}

/// Gets all ready together, so that no worker is idle and no player is learnt twice.
pub fn cast_all(castings: &[Casting], runner: Runner) -> Result<Vec<Result<Cast, GameFault>>, Stopped> {
    let courses = castings.iter().map(Casting::courses).collect_vec();
    let free = learn_all(&courses, runner)?;
    let duels = itertools::izip!(castings, courses, &free).map(|(casting, courses, free)| {
        let duel = |(course, free): (Course, &Learnt)| {
            Some(Course { game: casting.duel?.clone(), duel_from: Some(free.clone().ok()?), ..course })
        };
        courses.into_iter().zip(free).map_while(duel).collect()
    });
    let duellists = learn_all(&duels.collect_vec(), runner)?;
    let seated = itertools::izip!(castings, free, duellists);
    seated.map(|(it, free, duellists)| unless_stopped(it.seat(&free, &duellists, runner))).collect()
}

/// A player for each course. Each is kept as soon as it is learnt, so that an interruption loses little.
fn learn_all(courses: &[Vec<Course>], runner: Runner) -> Result<Vec<Vec<Learnt>>, Stopped> {
    let names = courses.iter().map(|courses| courses.iter().map(Course::name).collect_vec()).collect_vec();
    let distinct = names.iter().flatten().zip(courses.iter().flatten()).unique_by(|(name, _)| *name);
    let (mut known, mut missing) = (FxHashMap::default(), Vec::new());
    for (name, course) in distinct {
        match runner.store.recall(name).and_then(|bytes| course.recall(name, &bytes)) {
            Some(player) => drop(known.insert(name, Ok(Arc::new(player)))),
            None => missing.push((name, course)),
        }
    }
    if !missing.is_empty() {
        runner.expect(missing.len() as u64 * LESSONS, "lessons in playing these rules");
    }
    let goes_on = |lessons| {
        runner.advance(lessons);
        runner.go_on().is_ok()
    };
    let learnt = runner.workers.try_map(&missing, |(name, course)| {
        let player = course.learn(&goes_on).inspect(|it| runner.store.keep(name, it.to_bytes(name)));
        unless_stopped(player).map(|player| (*name, player.map(Arc::new)))
    })?;
    known.extend(learnt);
    Ok(names.iter().map(|names| names.iter().map(|name| known[name].clone()).collect()).collect())
}
