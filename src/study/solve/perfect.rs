//! The agent that makes a best move, in a game that can be solved.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::{Graph, Values};
use super::key::KeyWriter;
use super::search::{Halt, Search};
use super::{DEFAULT_MAX_POSITIONS, Positions, Refusal, Stake, TOLERANCE};
use crate::agents::{Chance, Strategy};
use crate::compile::Game;
use crate::engine::{DEFAULT_MAX_TURNS, Fault, Machine, Program, Watch};
use crate::study::runner::Runner;

/// So many decisions of a search are remembered.
const MOST_DECISIONS: usize = 100_000;

enum Perfect {
    /// It searches each position as it comes to it, and remembers the best moves there.
    Searching(Mutex<FxHashMap<Box<[u8]>, Vec<usize>>>),
    Knowing(Graph, Values),
}

/// It plays to win, and failing that not to lose.
pub fn perfect(game: &Arc<Game>, runner: Runner) -> Result<Arc<dyn Strategy>, Refusal> {
    if game.players.len() > 2 {
        return Err(Refusal::TooManyPlayers);
    }
    let program = Program::new(game.clone(), Watch::Nothing);
    let machine = || Machine::new(&program, DEFAULT_MAX_TURNS);
    let positions = || Positions::up_to(DEFAULT_MAX_POSITIONS, runner);
    // The graph comes first, since a search may miss a cycle that a poor opponent would lead it into.
    if !game.tests_repetition {
        match Graph::explore(machine(), positions()) {
            Ok(graph) => {
                let values = graph.outcomes(runner)?;
                return Ok(Arc::new(Perfect::Knowing(graph, values)));
            }
            Err(Refusal::TooManyPositions) if !game.has_chance() => {}
            Err(refusal) => return Err(refusal),
        }
    }
    if game.has_chance() {
        return Err(Refusal::Repetition);
    }
    Search::new(machine(), positions()).bounds(Stake::Outcome).map_err(Halt::refusal)?;
    Ok(Arc::new(Perfect::Searching(Mutex::default())))
}

impl fmt::Debug for Perfect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Strategy for Perfect {
    fn name(&self) -> &str {
        "perfect"
    }

    fn choose(&self, machine: &Machine, scratch: &mut Machine, chance: &mut Chance) -> Result<usize, Fault> {
        let mut writer = KeyWriter::default();
        writer.write_position(machine);
        let best = match self {
            Self::Knowing(graph, values) => graph.best_moves(writer.key(), values),
            Self::Searching(decisions) => {
                let decisions = || decisions.lock().unwrap_or_else(PoisonError::into_inner);
                let known = decisions().get(writer.key()).cloned();
                let best = known.map_or_else(|| best_by_search(machine, scratch), Ok)?;
                if !machine.game().tests_repetition && decisions().len() < MOST_DECISIONS {
                    decisions().insert(writer.key().into(), best.clone());
                }
                best
            }
        };
        best.get(chance.below(best.len())).copied().ok_or_else(|| Fault::beyond_perfect_play(machine.game()))
    }
}

/// None if the search is too long.
fn best_by_search(machine: &Machine, scratch: &Machine) -> Result<Vec<usize>, Fault> {
    let positions = Positions::up_to(DEFAULT_MAX_POSITIONS, Runner::ALONE);
    let mut search = Search::new(Machine::new(scratch.program(), DEFAULT_MAX_TURNS), positions);
    match search.outcomes_after(machine.state(), machine.moves()).map_err(Halt::refusal) {
        Ok(outcomes) => Ok(best_for(machine.state().mover(), &outcomes)),
        Err(Refusal::Fault(fault)) => Err(fault),
        Err(_) => Ok(Vec::new()),
    }
}

/// Among values that are the first player's.
pub(super) fn best_for(mover: usize, values: &[f64]) -> Vec<usize> {
    let own = |value: &f64| if mover == 0 { *value } else { -value };
    let best = values.iter().map(own).fold(f64::MIN, f64::max);
    values.iter().positions(|value| own(value) >= best - TOLERANCE).collect()
}
