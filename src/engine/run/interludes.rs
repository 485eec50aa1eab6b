//! What interrupts the plain order of a turn: a move that goes on, and a choice by another player.

use super::core::{Code, Core};
use crate::engine::fault::Fault;

impl<'p> Core<'p> {
    /// The forms with which the mover's move is to go on, if it is not complete.
    #[inline(always)]
    pub fn sequel(&self) -> Option<&'p [usize]> {
        let number = self.state.position.number(self.side.sequel_cells[0]) as usize;
        number.checked_sub(1).map(|index| self.code.game.sequels[index].as_slice())
    }

    /// Finds the ways to go on, and returns whether there are any. If not, the move is complete.
    #[inline(never)]
    pub fn goes_on(&mut self, forms: &[usize]) -> Result<bool, Fault> {
        if self.jump.is_none() {
            self.find_moves(forms, forms)?;
            if !self.moves.is_empty() {
                return Ok(true);
            }
        }
        for cell in self.side.sequel_cells {
            self.state.position.set_variable(cell, 0);
        }
        self.changes += 1;
        Ok(false)
    }

    /// Lets the chooser of an offer move, unless he is the mover already. Returns whether anything changed.
    #[cold]
    pub fn invites(&mut self, chooser: &Code<i32>) -> bool {
        let mover = self.state.mover();
        if self.state.position.number(self.code.host_cell) != 0 {
            return false;
        }
        match usize::try_from(chooser(self)) {
            Ok(chooser) if chooser != mover => self.lend(chooser, mover as i32 + 1),
            chooser => return chooser.is_err(),
        }
        true
    }

    /// Gives the turn back to the player whose turn it is.
    #[cold]
    pub fn hand_back(&mut self) {
        if let Some(host) = (self.state.position.number(self.code.host_cell) as usize).checked_sub(1) {
            self.lend(host, 0);
        }
    }

    fn lend(&mut self, mover: usize, host: i32) {
        self.state.position.set_variable(self.code.host_cell, host);
        self.hand_over(mover);
        // As when a turn passes, answers may change, but the endings need not be tried again.
        self.changes += 1;
        self.tested_at += 1;
    }
}
