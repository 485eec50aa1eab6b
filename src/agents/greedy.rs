//! The move that looks best at once.

use super::Chance;
use super::standing::{margin, winner};
use crate::engine::{Fault, Machine};

/// How many further parts of one move are tried.
const MOST_PARTS: u32 = 200;

/// A move that goes on is worth its best end.
fn worth(machine: &mut Machine, mover: usize, parts: &mut u32) -> Result<(i32, i64), Fault> {
    let mut best = None;
    if machine.is_continuing() {
        for next in machine.moves().to_vec() {
            let Some(left) = parts.checked_sub(1) else { break };
            *parts = left;
            best = best.max(Some(machine.trying(next, |after, _| worth(after, mover, parts))??));
        }
    }
    if let Some(best) = best {
        return Ok(best);
    }
    let result = |winner| if machine.game().are_allies(winner, mover) { 1 } else { -1 };
    Ok((winner(machine.state()).map_or(0, result), margin(machine, mover)?))
}

/// A move that wins, else one that does not lose and leaves the widest margin. Equals are drawn by lot.
pub(super) fn choose(machine: &Machine, scratch: &mut Machine, chance: &mut Chance) -> Result<usize, Fault> {
    let mover = machine.state().mover();
    let (mut best, mut chosen, mut equals) = (None, 0, 0);
    scratch.restore(machine.state());
    for (index, candidate) in machine.moves().iter().enumerate() {
        let worth = Some(scratch.trying(*candidate, |after, _| worth(after, mover, &mut { MOST_PARTS }))??);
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
