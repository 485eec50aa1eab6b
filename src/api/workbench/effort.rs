//! Keeping what one request can ask for within a wait that a person would put up with.

use std::sync::Arc;
use std::time::Duration;

use crate::agents::Players;
use crate::compile::Game;
use crate::engine::{DEFAULT_MAX_TURNS, Machine, Program, Prompt, Watch};
use crate::study::simulate::DEFAULT_SEED;

/// The time since some fixed moment.
pub type Clock<'a> = &'a dyn Fn() -> Duration;

pub(super) const PATIENCE: Duration = Duration::from_secs(60);
const TRIAL_GAMES: u32 = 3;

/// Whether so many random games would be over in good time, to judge by a few.
pub(super) fn affords(game: &Arc<Game>, games: u32, now: Clock) -> bool {
    let program = Program::new(game.clone(), Watch::Nothing);
    let mut machine = Machine::new(&program, DEFAULT_MAX_TURNS);
    let mut players = Players::at_random(game.players.len(), DEFAULT_SEED);
    let deadline = now() + PATIENCE * TRIAL_GAMES / games.max(TRIAL_GAMES);
    for _ in 0..TRIAL_GAMES {
        let mut prompt = machine.start();
        // A fault is left for the real games to report.
        while let Ok(asked @ (Prompt::Move | Prompt::Throw(_))) = prompt {
            if now() > deadline {
                return false;
            }
            prompt = players.answer(&mut machine, asked);
        }
    }
    true
}
