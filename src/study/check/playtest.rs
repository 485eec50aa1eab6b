//! A few random games of one rule set.

use std::collections::BTreeSet;

use crate::agents::Players;
use crate::apparatus::{Apparatus, Choices, ClauseId, ReadingId};
use crate::compile::compile;
use crate::diagnostic::Diagnostic;
use crate::engine::{Event, Fault, Machine, Program, Prompt, Status, Watch};

/// A game counts as endless only if it outlasts the limits of a playtest so many times over.
const PATIENCE: u32 = 10;
/// The effort allowed for a game of the chosen rules, of which nothing is known yet.
const FIRST_EFFORT: u64 = 5_000_000;
/// Other rule sets may take this many times the effort of an average game of the chosen rules.
const LEEWAY: u64 = 25;
const LEAST_EFFORT: u64 = 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MishapKind {
    Uncompiled,
    Fault,
    Stall,
    Capped,
}

/// The first time that something of one kind went wrong.
#[derive(Clone, Debug)]
pub struct Mishap {
    pub kind: MishapKind,
    pub game_number: u64,
    pub turn: u32,
    /// For rules that do not compile, or that fail in play.
    pub faults: Vec<Diagnostic>,
}

pub struct Playtest {
    pub choices: Choices,
    pub clauses: Vec<ClauseId>,
    pub applied: BTreeSet<ClauseId>,
    pub games: u64,
    effort: u64,
    pub mishaps: Vec<Mishap>,
}

#[derive(Clone, Copy)]
pub struct Playtester<'a> {
    pub apparatus: &'a Apparatus,
    pub base: &'a Choices,
    pub seed: u64,
    pub max_turns: u32,
    /// Turns are no measure of time, since a game that goes nowhere may heap up throws. So a game is also
    /// stopped by its effort: one for each throw and move, each legal move, and each throw held meanwhile.
    max_effort: u64,
}

/// How a capped game came out when it was given much longer.
#[derive(Clone, Copy)]
pub struct LongerRun {
    pub has_ended: bool,
    pub turns: u32,
}

impl<'a> Playtester<'a> {
    pub fn new(apparatus: &'a Apparatus, base: &'a Choices, seed: u64, max_turns: u32) -> Self {
        Self { apparatus, base, seed, max_turns, max_effort: FIRST_EFFORT }
    }

    /// With limits that suit a game whose chosen rules played like this.
    pub fn suited_to(self, playtest: &Playtest) -> Self {
        let usual = playtest.effort / playtest.games.max(1);
        Self { max_effort: (usual * LEEWAY).clamp(LEAST_EFFORT, FIRST_EFFORT), ..self }
    }

    /// The chosen readings that own up to this kind of mishap.
    pub fn declaring(&self, choices: &Choices, kind: MishapKind) -> Vec<ReadingId> {
        let declares = |reading: &ReadingId| match kind {
            MishapKind::Stall => self.apparatus.reading(*reading).may_stall,
            MishapKind::Capped => self.apparatus.reading(*reading).may_never_end,
            MishapKind::Uncompiled | MishapKind::Fault => false,
        };
        choices.readings().filter(declares).collect()
    }

    /// Plays games 1 to `games`, or until one fails or is capped. They are watched only if some of the
    /// `unseen` clauses are in force.
    pub fn play(&self, choices: Choices, games: u64, unseen: &BTreeSet<ClauseId>) -> Playtest {
        let (clauses, applied, mishaps) = Default::default();
        let mut playtest = Playtest { choices, clauses, applied, games: 0, effort: 0, mishaps };
        let game = match compile(self.apparatus, &playtest.choices) {
            Ok(game) => game,
            Err(faults) => {
                let mishap = Mishap { kind: MishapKind::Uncompiled, game_number: 1, turn: 0, faults };
                return Playtest { mishaps: vec![mishap], ..playtest };
            }
        };
        playtest.clauses.clone_from(&game.clauses);
        let is_watched = game.clauses.iter().any(|id| unseen.contains(id));
        let program = Program::new(game, if is_watched { Watch::Everything } else { Watch::Nothing });
        let mut machine = Machine::new(&program, self.max_turns);
        while playtest.games < games {
            playtest.games += 1;
            let played = self.play_one(&mut machine, playtest.games, &mut playtest.applied);
            let (kind, faults) = match played.map(|effort| (effort, machine.state().status())) {
                Ok((effort, Status::Finished { .. })) => {
                    playtest.effort += effort;
                    continue;
                }
                Ok((_, Status::Stalled)) => (MishapKind::Stall, Vec::new()),
                Ok((_, Status::Capped | Status::Playing)) => (MishapKind::Capped, Vec::new()),
                Err(fault) => (MishapKind::Fault, vec![fault.diagnostic()]),
            };
            if playtest.mishaps.iter().all(|mishap| mishap.kind != kind) {
                let (game_number, turn) = (playtest.games, machine.state().turn());
                playtest.mishaps.push(Mishap { kind, game_number, turn, faults });
            }
            if kind != MishapKind::Stall {
                break;
            }
        }
        playtest
    }

    /// Plays a capped game again, with much more patience.
    pub fn longer_run(&self, choices: &Choices, game_number: u64) -> Option<LongerRun> {
        let program = Program::new(compile(self.apparatus, choices).ok()?, Watch::Nothing);
        let mut machine = Machine::new(&program, self.max_turns.saturating_mul(PATIENCE));
        let patient = Self { max_effort: self.max_effort * u64::from(PATIENCE), ..*self };
        let played = patient.play_one(&mut machine, game_number, &mut BTreeSet::new());
        let has_ended =
            played.is_err() || !matches!(machine.state().status(), Status::Capped | Status::Playing);
        Some(LongerRun { has_ended, turns: machine.state().turn() })
    }

    /// Returns the effort that it took.
    fn play_one(
        &self,
        machine: &mut Machine,
        number: u64,
        applied: &mut BTreeSet<ClauseId>,
    ) -> Result<u64, Fault> {
        let mut players = Players::at_random(machine.game().players.len(), self.seed);
        players.begin(number);
        let mut seen = vec![false; self.apparatus.clause_ids().len()];
        let (mut prompt, mut effort) = (machine.start()?, 0);
        loop {
            for event in machine.drain_events() {
                if let Event::Applied(clause) = event
                    && !std::mem::replace(&mut seen[clause.0 as usize], true)
                {
                    applied.insert(clause);
                }
            }
            if prompt == Prompt::Over || effort > self.max_effort {
                return Ok(effort);
            }
            let choice = if prompt == Prompt::Move { machine.moves().len() } else { 0 };
            effort += (1 + choice + machine.state().hand(machine.state().mover()).count()) as u64;
            prompt = players.answer(machine, prompt)?;
        }
    }
}
