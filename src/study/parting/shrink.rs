//! Making a parting game short.
//!
//! Cutting steps out of a game mostly makes the rest illegal. So an altered game is only a guide:
//! each player keeps to it where he can, and improvises where he cannot.

use std::collections::VecDeque;

use super::Dispute;
use super::lockstep::{Driver, Lockstep, MoveCheck, Step};
use super::luck::oddity;
use crate::agents::Chance;
use crate::compile::Throw;
use crate::engine::{Fault, Machine, Move};
use crate::study::runner::Halt;

/// In the units of [`Lockstep::work`]: a few tenths of a second.
const BUDGET: u64 = 500_000;
/// Attempts without a gain after which the game is taken to be as short as it will get.
const PATIENCE: u32 = 3_000;
/// How far down his list a player looks for a move that is legal.
const REACH: usize = 12;
/// A stream that no seat has.
const STREAM: u64 = u64::MAX;

/// Plays the given steps as nearly as the rules allow.
pub(super) struct Follower {
    throws: Vec<VecDeque<Throw>>,
    moves: Vec<VecDeque<Move>>,
    chance: Chance,
}

impl Follower {
    pub fn new(players: usize, seed: u64) -> Self {
        let (throws, moves) = (vec![VecDeque::new(); players], vec![VecDeque::new(); players]);
        Self { throws, moves, chance: Chance::new(seed, 0, STREAM) }
    }

    pub fn follow(&mut self, steps: &[Step]) {
        self.throws.iter_mut().for_each(VecDeque::clear);
        self.moves.iter_mut().for_each(VecDeque::clear);
        for step in steps {
            match *step {
                Step::Throw { player, throw, .. } => self.throws[player].push_back(throw),
                Step::Move(player, chosen) => self.moves[player].push_back(chosen),
            }
        }
    }

    /// Follows `steps` with a stretch left out, or only their beginning, or with one throw changed.
    fn follow_altered(&mut self, steps: &[Step]) {
        let chance = &mut self.chance;
        let mut altered = steps.to_vec();
        let start = chance.below(steps.len());
        let longest = 1 << chance.below(steps.len().ilog2() as usize + 1);
        let end = steps.len().min(start + 1 + chance.below(longest));
        match (chance.below(8), steps[start], steps[chance.below(steps.len())]) {
            (0 | 1, ..) => altered.truncate(start),
            (2 | 3, Step::Throw { player, .. }, Step::Throw { table, throw, .. }) => {
                altered[start] = Step::Throw { player, table, throw }
            }
            _ => drop(altered.drain(start..end)),
        }
        self.follow(&altered);
    }
}

impl<'p> Driver<'p> for Follower {
    fn throw(&mut self, machine: &Machine<'p>, table: usize) -> Throw {
        let (table, planned) =
            (&machine.game().throws[table], self.throws[machine.state().mover()].pop_front());
        let is_possible = |throw: &Throw| table.outcomes.iter().any(|(it, _)| it == throw);
        planned.filter(is_possible).unwrap_or_else(|| self.chance.throw(table))
    }

    fn choose(&mut self, machine: &Machine<'p>) -> Result<usize, Halt<Fault>> {
        let (planned, legal) = (&mut self.moves[machine.state().mover()], machine.moves());
        let mut candidates = planned.iter().take(REACH).enumerate();
        let found =
            candidates.find_map(|(place, it)| Some((place, legal.iter().position(|legal| legal == it)?)));
        let Some((place, index)) = found else { return Ok(self.chance.below(legal.len())) };
        planned.remove(place);
        Ok(index)
    }
}

/// A game that ends in the same kind of dispute as `steps` does, and is no longer, nor much luckier.
/// `effort` is in hundredths of the usual budget.
pub(super) fn shrink(
    lockstep: &mut Lockstep,
    follower: &mut Follower,
    move_check: MoveCheck,
    dispute: Dispute,
    mut steps: Vec<Step>,
    effort: u64,
) -> Vec<Step> {
    let (limit, mut fruitless) = (lockstep.work + BUDGET * effort / 100, 0);
    let game = lockstep.machines[0].game();
    let most_oddity = oddity(game, &steps).max(1.0);
    while !steps.is_empty() && lockstep.work < limit && fruitless < PATIENCE {
        follower.follow_altered(&steps);
        fruitless += 1;
        // A game of the same length is taken too, since it may be easier to shorten.
        if lockstep.play(follower, move_check, steps.len()).is_ok_and(|it| it == Some(dispute))
            && oddity(game, &lockstep.steps) <= most_oddity
        {
            if lockstep.steps.len() < steps.len() {
                fruitless = 0;
            }
            steps.clone_from(&lockstep.steps);
        }
    }
    steps
}
