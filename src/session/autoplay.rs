//! Letting agents and seeded throws carry a session on.

use super::Session;
use crate::agents::{AgentSpec, Players, ThrowStream};
use crate::engine::{Fault, Prompt};

/// Plays the same game as a simulation does, given the same seed and number.
pub struct Autoplay<'p> {
    players: Players<'p>,
    throws: ThrowStream,
}

impl<'p> Autoplay<'p> {
    pub fn new(seats: &[AgentSpec], seed: u64, game_number: u64) -> Self {
        let mut players = Players::new(seats, seed);
        players.begin(game_number);
        Self { players, throws: ThrowStream::new(seed, game_number) }
    }

    /// Makes one throw or move. Returns false if the game was over.
    pub fn step(&mut self, session: &mut Session<'p>) -> Result<bool, Fault> {
        match session.prompt() {
            Prompt::Over => return Ok(false),
            Prompt::Throw(table) => session.throw(self.throws.throw(&session.game().throws[table]))?,
            Prompt::Move => session.play_nth(self.players.choose(session.machine())?)?,
        }
        Ok(true)
    }
}
