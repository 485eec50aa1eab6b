//! Games without chance: alpha-beta searches with a null window that close in on the value (MTD).

use super::{Bounds, Ending, Method, Positions, Refusal, Stake, margin};
use crate::engine::{Fault, Machine, Move, Prompt, State};

/// The longest line of play that is followed, which bounds the recursion.
const MAX_DEPTH: usize = 2_000;

pub enum Halt {
    /// Play came round to a position again, or went very deep: the game needs value iteration.
    NoEndInSight,
    Refused(Refusal),
}

impl<T: Into<Refusal>> From<T> for Halt {
    fn from(refusal: T) -> Self {
        Self::Refused(refusal.into())
    }
}

impl Halt {
    /// For one who has no other method left.
    pub fn refusal(self) -> Refusal {
        if let Self::Refused(refusal) = self { refusal } else { Refusal::TooManyPositions }
    }
}

#[derive(Clone, Copy)]
struct Known {
    least: f64,
    most: f64,
    is_on_path: bool,
}

const UNKNOWN: Known = Known { least: f64::NEG_INFINITY, most: f64::INFINITY, is_on_path: false };

pub struct Search<'p> {
    machine: Machine<'p>,
    pub(super) positions: Positions<'p>,
    /// By the numbers of the positions.
    known: Vec<Known>,
    spare_states: Vec<State>,
    stake: Stake,
    /// The value given to a game that stalls or is capped.
    unresolved: f64,
    has_met_unresolved: bool,
}

impl<'p> Search<'p> {
    pub(super) fn new(machine: Machine<'p>, positions: Positions<'p>) -> Self {
        Self {
            machine,
            positions,
            known: Vec::new(),
            spare_states: Vec::new(),
            stake: Stake::Outcome,
            unresolved: 0.0,
            has_met_unresolved: false,
        }
    }

    pub fn method(&self) -> Method {
        if self.machine.game().tests_repetition { Method::TreeSearch } else { Method::Search }
    }

    pub(super) fn bounds(&mut self, stake: Stake) -> Result<Bounds, Halt> {
        let [worst, best] = stake.extremes();
        (self.stake, self.has_met_unresolved) = (stake, false);
        let least = self.value(worst)?;
        let most = if self.has_met_unresolved { self.value(best)? } else { least };
        Ok(Bounds { least, most, is_settled: true })
    }

    /// After each move: 1 if the first player wins, -1 if he loses, and 0 if neither can make sure of winning.
    pub(super) fn outcomes_after(&mut self, state: &State, moves: &[Move]) -> Result<Vec<f64>, Halt> {
        let mut outcome_after = |chosen: Move| -> Result<f64, Halt> {
            for target in [1.0, 0.0] {
                self.machine.restore(state);
                let prompt = self.machine.play(chosen)?;
                if self.test(prompt, target, 0)? >= target {
                    return Ok(target);
                }
            }
            Ok(-1.0)
        };
        moves.iter().map(|chosen| outcome_after(*chosen)).collect()
    }

    fn value(&mut self, unresolved: f64) -> Result<f64, Halt> {
        self.unresolved = unresolved;
        self.known.fill(UNKNOWN);
        let [mut least, mut most] = self.stake.extremes();
        let mut target = 0.0;
        while least < most {
            self.positions.runner.go_on()?;
            let prompt = self.machine.start()?;
            let found = self.test(prompt, target, 0)?;
            if found >= target {
                least = found;
            } else {
                most = found;
            }
            target = match (least.is_finite(), most.is_finite()) {
                (true, true) => least.midpoint(most).ceil(),
                (true, false) => least + 1.0,
                (false, _) => most,
            };
        }
        Ok(least)
    }

    /// A lower bound on the value of the machine's position if that reaches `target`, else an upper bound.
    fn test(&mut self, prompt: Prompt, target: f64, depth: usize) -> Result<f64, Halt> {
        if prompt == Prompt::Over {
            let value = Ending::of(&mut self.machine)?.value(self.stake);
            self.has_met_unresolved |= value.is_none();
            return Ok(value.unwrap_or(self.unresolved));
        }
        if depth == MAX_DEPTH {
            return Err(Halt::NoEndInSight);
        }
        let Some(index) = self.remember()? else { return self.test_moves(target, depth) };
        match self.known[index] {
            Known { is_on_path: true, .. } => return Err(Halt::NoEndInSight),
            Known { least, .. } if least >= target => return Ok(least),
            Known { most, .. } if most < target => return Ok(most),
            _ => self.known[index].is_on_path = true,
        }
        let found = self.test_moves(target, depth)?;
        let known = &mut self.known[index];
        known.is_on_path = false;
        *(if found >= target { &mut known.least } else { &mut known.most }) = found;
        Ok(found)
    }

    fn test_moves(&mut self, target: f64, depth: usize) -> Result<f64, Halt> {
        let mut state = self.spare_states.pop().unwrap_or_else(|| self.machine.state().clone());
        state.clone_from(self.machine.state());
        let is_first_player = state.mover() == 0;
        let mut best = if is_first_player { f64::NEG_INFINITY } else { f64::INFINITY };
        for chosen in self.likeliest_first(state.mover())? {
            self.machine.restore(&state);
            let prompt = self.machine.play(chosen)?;
            let found = self.test(prompt, target, depth + 1)?;
            best = if is_first_player { best.max(found) } else { best.min(found) };
            if (best >= target) == is_first_player {
                break;
            }
        }
        self.spare_states.push(state);
        Ok(best)
    }

    /// Moves that keep the turn, then those that score most.
    fn likeliest_first(&mut self, mover: usize) -> Result<Vec<Move>, Fault> {
        let moves = self.machine.moves().to_vec();
        if moves.len() == 1 {
            return Ok(moves);
        }
        let mut ranked = Vec::with_capacity(moves.len());
        for chosen in moves {
            let look = |after: &mut Machine, _| margin(after).map(|ahead| (after.state().mover(), ahead));
            let (next, ahead) = self.machine.trying(chosen, look)??;
            ranked.push(((next != mover, if mover == 0 { -ahead } else { ahead }), chosen));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, chosen)| chosen).collect())
    }

    /// Where the bounds of the machine's position are kept, unless its value depends on its past.
    fn remember(&mut self) -> Result<Option<usize>, Refusal> {
        if self.method() == Method::TreeSearch {
            return self.positions.take(1).map(|()| None);
        }
        let index = self.positions.number(&self.machine, self.known.len() as u32)? as usize;
        if index == self.known.len() {
            self.known.push(UNKNOWN);
        }
        Ok(Some(index))
    }
}
