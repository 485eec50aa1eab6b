//! The move that looks best at once.

use super::Chance;
use super::standing::margin;
use crate::compile::Verdict;
use crate::engine::{Fault, Machine, Status};

/// A move that wins, else one that does not lose and leaves the widest margin. Equals are drawn by lot.
pub(super) fn choose(machine: &Machine, scratch: &mut Machine, chance: &mut Chance) -> Result<usize, Fault> {
    let mover = machine.state().mover();
    let (mut best, mut chosen, mut equals) = (None, 0, 0);
    for (index, candidate) in machine.moves().iter().enumerate() {
        scratch.restore(machine.state());
        scratch.play(*candidate)?;
        scratch.drain_events().for_each(drop);
        let result = match scratch.state().status() {
            Status::Finished { verdict: Verdict::Winner(winner), .. } if winner == mover => 1,
            Status::Finished { verdict: Verdict::Winner(_), .. } => -1,
            _ => 0,
        };
        let worth = Some((result, margin(scratch, mover)?));
        if worth > best {
            (best, equals) = (worth, 0);
        }
        if worth == best {
            equals += 1;
            if chance.below(equals) == 0 {
                chosen = index;
            }
        }
    }
    Ok(chosen)
}
