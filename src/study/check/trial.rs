//! A few random games of one rule set.

use std::collections::BTreeSet;

use crate::agents::{AgentSpec, Players};
use crate::apparatus::{Apparatus, Choices, ClauseId, ReadingId};
use crate::compile::compile;
use crate::diagnostic::Diagnostic;
use crate::engine::{Event, Fault, Machine, Program, Prompt, Status, Watch};

/// A game counts as endless only if it outlasts the turn limit so many times over.
pub const PATIENCE: u32 = 20;
/// A reading that is declared never to end is given only this share of the turn limit.
const SHORT_SHRIFT: u32 = 10;
/// A game is also stopped once its turns average more throws and moves than this.
const ACTS_FOR_EACH_TURN: u64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Uncompiled,
    Fault,
    Stall,
    Capped,
}

/// The first time that something of one kind went wrong.
#[derive(Clone, Debug)]
pub struct Mishap {
    pub kind: Kind,
    pub game_number: u64,
    pub turn: u32,
    /// For rules that do not compile, or that fail in play.
    pub faults: Vec<Diagnostic>,
}

pub struct Trial {
    pub choices: Choices,
    pub clauses: Vec<ClauseId>,
    pub applied: BTreeSet<ClauseId>,
    pub games: u64,
    pub mishaps: Vec<Mishap>,
}

pub struct Bench<'a> {
    pub apparatus: &'a Apparatus,
    pub base: &'a Choices,
    pub seed: u64,
    pub max_turns: u32,
}

impl Bench<'_> {
    /// The chosen readings that own up to this kind of mishap.
    pub fn declaring(&self, choices: &Choices, kind: Kind) -> Vec<ReadingId> {
        let declares = |reading: &ReadingId| match kind {
            Kind::Stall => self.apparatus.reading(*reading).may_stall,
            Kind::Capped => self.apparatus.reading(*reading).may_never_end,
            Kind::Uncompiled | Kind::Fault => false,
        };
        choices.readings().filter(declares).collect()
    }

    /// Plays games 1 to `games`, or until one fails or is capped. They are watched only if some of the
    /// `unseen` clauses are in force.
    pub fn play(&self, choices: Choices, games: u64, unseen: &BTreeSet<ClauseId>) -> Trial {
        let mut trial =
            Trial { choices, clauses: Vec::new(), applied: BTreeSet::new(), games: 0, mishaps: Vec::new() };
        let game = match compile(self.apparatus, &trial.choices) {
            Ok(game) => game,
            Err(faults) => {
                trial.mishaps.push(Mishap { kind: Kind::Uncompiled, game_number: 1, turn: 0, faults });
                return trial;
            }
        };
        trial.clauses.clone_from(&game.clauses);
        let is_watched = game.clauses.iter().any(|id| unseen.contains(id));
        let program = Program::new(game, if is_watched { Watch::Everything } else { Watch::Nothing });
        let is_declared = !self.declaring(&trial.choices, Kind::Capped).is_empty();
        let limit = if is_declared { self.max_turns.div_ceil(SHORT_SHRIFT) } else { self.max_turns };
        let mut machine = Machine::new(&program, limit);
        while trial.games < games {
            trial.games += 1;
            let (kind, faults) = match self.play_one(&mut machine, trial.games, &mut trial.applied) {
                Ok(Status::Finished { .. }) => continue,
                Ok(Status::Stalled) => (Kind::Stall, Vec::new()),
                Ok(Status::Capped | Status::Playing) => (Kind::Capped, Vec::new()),
                Err(fault) => (Kind::Fault, vec![fault.diagnostic()]),
            };
            if trial.mishaps.iter().all(|mishap| mishap.kind != kind) {
                trial.mishaps.push(Mishap {
                    kind,
                    game_number: trial.games,
                    turn: machine.state().turn(),
                    faults,
                });
            }
            if kind != Kind::Stall {
                break;
            }
        }
        trial
    }

    /// Plays a capped game again with much more patience. Returns the turn in which it stopped, if it did.
    pub fn true_length(&self, choices: &Choices, game_number: u64) -> Option<u32> {
        let program = Program::new(compile(self.apparatus, choices).ok()?, Watch::Nothing);
        let mut machine = Machine::new(&program, self.max_turns.saturating_mul(PATIENCE));
        let status = self.play_one(&mut machine, game_number, &mut BTreeSet::new());
        (!matches!(status, Ok(Status::Capped | Status::Playing))).then(|| machine.state().turn())
    }

    fn play_one(
        &self,
        machine: &mut Machine,
        number: u64,
        applied: &mut BTreeSet<ClauseId>,
    ) -> Result<Status, Fault> {
        let mut players = Players::new(&vec![AgentSpec::Random; machine.game().players.len()], self.seed);
        players.begin(number);
        let mut seen = vec![false; self.apparatus.clause_ids().len()];
        let mut prompt = machine.start()?;
        // Never so few that one endless turn would pass for an endless game.
        for _ in 0..(u64::from(machine.max_turns()) * ACTS_FOR_EACH_TURN).max(500_000) {
            for event in machine.drain_events() {
                if let Event::Applied(clause) = event
                    && !std::mem::replace(&mut seen[clause.0 as usize], true)
                {
                    applied.insert(clause);
                }
            }
            if prompt == Prompt::Over {
                break;
            }
            prompt = players.answer(machine, prompt)?;
        }
        Ok(machine.state().status())
    }
}
