//! Where there are too many moves to look far ahead: making sure, by results alone, that a move does not lose at once,
//! and gives nothing away.

use crate::agents::standing::{margin, winner};
use crate::engine::{Fault, Machine, Move, Prompt};

/// A reply, an answer to it, and a second reply.
const DEPTH: u32 = 3;

pub(super) struct Caution {
    pub player: usize,
    /// When they run out, no more losses are seen.
    pub tries_left: u64,
}

impl Caution {
    /// The first of the moves that is not seen to lose, and if there is one, that leaves the player no further behind
    /// after the reply. Games against itself may be too short to teach a player what its pieces are worth.
    pub fn choose(&mut self, machine: &mut Machine, moves: &[Move]) -> Result<Option<Move>, Fault> {
        let lead = margin(machine, self.player)?;
        self.first_safe(machine, moves, Some(lead))?
            .map_or_else(|| self.first_safe(machine, moves, None), |it| Ok(Some(it)))
    }

    fn first_safe(
        &mut self,
        machine: &mut Machine,
        moves: &[Move],
        lead: Option<i64>,
    ) -> Result<Option<Move>, Fault> {
        for &next in moves {
            if let Some(lead) = lead
                && machine.trying(next, |after, prompt| self.falls_below(after, prompt, lead))??
            {
                continue;
            }
            if !machine.trying(next, |after, prompt| self.is_lost(after, prompt, DEPTH))?? {
                return Ok(Some(next).filter(|_| self.tries_left > 0));
            }
        }
        Ok(None)
    }

    fn falls_below(&mut self, machine: &mut Machine, prompt: Prompt, lead: i64) -> Result<bool, Fault> {
        if prompt != Prompt::Move || machine.state().mover() == self.player {
            return Ok(false);
        }
        for reply in machine.moves().to_vec() {
            self.tries_left = self.tries_left.saturating_sub(1);
            if self.tries_left == 0 || machine.trying(reply, |after, _| margin(after, self.player))?? < lead {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_lost(&mut self, machine: &mut Machine, prompt: Prompt, depth: u32) -> Result<bool, Fault> {
        if let Some(winner) = winner(machine.state()) {
            return Ok(winner != self.player);
        }
        if prompt != Prompt::Move || depth == 0 {
            return Ok(false);
        }
        let is_mine = machine.state().mover() == self.player;
        for next in machine.moves().to_vec() {
            let Some(left) = self.tries_left.checked_sub(1) else { return Ok(false) };
            self.tries_left = left;
            if machine.trying(next, |after, prompt| self.is_lost(after, prompt, depth - 1))?? != is_mine {
                return Ok(!is_mine);
            }
        }
        Ok(is_mine)
    }
}
