//! Who has won a game, or is ahead in one that is not over.

use crate::compile::Verdict;
use crate::engine::{Fault, Machine, State, Status};

/// None unless the rules have ended the game.
#[inline]
pub fn verdict(state: &State) -> Option<Verdict> {
    if let Status::Finished { verdict, .. } = state.status() { Some(verdict) } else { None }
}

#[inline]
pub fn winner(state: &State) -> Option<usize> {
    if let Some(Verdict::Winner(winner)) = verdict(state) { Some(winner) } else { None }
}

/// That of a player, with the rest of his team.
fn standing(machine: &mut Machine, player: usize) -> Result<i64, Fault> {
    machine.game().allies(player).map(|ally| own_standing(machine, ally)).sum()
}

/// A player's `score`; in a game that declares none, how many pieces he has.
fn own_standing(machine: &mut Machine, player: usize) -> Result<i64, Fault> {
    let game = machine.game();
    if game.has_score() {
        return machine.score(player).map(i64::from);
    }
    let own = game.pieces.ids().filter(|pile| game.pieces.pile(*pile).owner == Some(player));
    Ok(own.map(|pile| i64::from(machine.state().total(pile))).sum())
}

/// A player's standing, less that of the best of the others.
pub(super) fn margin(machine: &mut Machine, player: usize) -> Result<i64, Fault> {
    let mut best_other = None;
    let game = machine.game();
    for other in (0..game.players.len()).filter(|other| !game.are_allies(player, *other)) {
        best_other = best_other.max(Some(standing(machine, other)?));
    }
    Ok(standing(machine, player)? - best_other.unwrap_or(0))
}

/// The player who stands higher than every other, if one does.
pub fn leader(machine: &mut Machine) -> Result<Option<usize>, Fault> {
    let (mut best, mut leader) = (i64::MIN, None);
    for player in machine.game().captains() {
        let standing = standing(machine, player)?;
        if standing >= best {
            leader = (standing > best).then_some(player);
            best = standing;
        }
    }
    Ok(leader)
}
