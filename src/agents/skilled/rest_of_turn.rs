//! In a game of chance: the best way to play all that is left of the turn, by a beam search.

use rustc_hash::FxHashSet;

use super::judge::{Judge, Prospect, Rated};
use crate::engine::{Fault, Machine, Move, Prompt, State};

/// A move from one of the positions of the search, and where it leads.
#[derive(Clone, Copy)]
struct Try {
    from: usize,
    next: Move,
    prospect: Prospect,
}

#[derive(Default)]
pub(super) struct TurnSearch {
    /// For each position whose moves have been tried: its hash, and the move that led to it.
    positions: Vec<(u64, Option<Try>)>,
    /// The states of those from which the search may go on. There may be more, kept for their buffers.
    states: Vec<State>,
    seen: FxHashSet<u64>,
    /// Moves after which the same player moves again.
    open: Vec<Try>,
    moves: Vec<Move>,
    best: Option<Try>,
}

impl TurnSearch {
    /// The best of the candidates, and where it leads. So many lines are followed at once, for so many steps.
    pub fn best(
        &mut self,
        judge: &mut Judge,
        machine: &mut Machine,
        candidates: &[Move],
        (width, steps): (usize, u64),
    ) -> Result<Rated, Fault> {
        let limit = judge.steps + steps;
        self.forget();
        self.moves.clear();
        self.moves.extend(candidates);
        self.try_moves(judge, machine, None)?;
        let mut beam = Vec::new();
        while !self.open.is_empty() && judge.steps < limit {
            self.open.sort_by(|a, b| b.prospect.worth.total_cmp(&a.prospect.worth));
            beam.extend(self.open.drain(..).take(width));
            for tried in beam.drain(..) {
                machine.restore(&self.states[tried.from]);
                machine.play(tried.next)?;
                self.moves.clear();
                judge.allowed(machine, &mut self.moves)?;
                self.try_moves(judge, machine, Some(tried))?;
            }
        }
        while let Some(unfinished) = self.open.pop() {
            self.consider(unfinished);
        }
        // There is none if every line goes round in a circle.
        self.best = self.best.or(self.positions.get(1).and_then(|position| position.1));
        let first = self.line().last().map_or(candidates[0], |it| it.next);
        Ok((first, self.best.map_or_else(Prospect::default, |it| it.prospect)))
    }

    /// What the last search meant to play here, if its best line comes this way.
    pub fn planned(&self, state: &State) -> Option<Move> {
        let here = state.position().situation(0);
        self.line().find(|it| it.from > 0 && self.positions[it.from].0 == here).map(|it| it.next)
    }

    /// Whether the last search, if it had steps to spend, found that no move leads to another.
    pub fn was_of_one_move(&self) -> bool {
        self.positions.len() == 1
    }

    pub fn forget(&mut self) {
        self.best = None;
        self.positions.clear();
        self.seen.clear();
        self.open.clear();
    }

    /// The best, from its last move to its first.
    fn line(&self) -> impl Iterator<Item = Try> {
        std::iter::successors(self.best, |it| self.positions[it.from].1)
    }

    fn consider(&mut self, tried: Try) {
        if self.best.is_none_or(|best| tried.prospect.worth > best.prospect.worth) {
            self.best = Some(tried);
        }
    }

    fn try_moves(&mut self, judge: &mut Judge, machine: &mut Machine, via: Option<Try>) -> Result<(), Fault> {
        let (player, from, opened) = (machine.state().mover(), self.positions.len(), self.open.len());
        self.positions.push((machine.state().position().situation(0), via));
        for index in 0..self.moves.len() {
            let next = self.moves[index];
            machine.trying(next, |after, prompt| {
                if prompt != Prompt::Over && !self.seen.insert(after.state().position().situation(0)) {
                    judge.steps += 1;
                    return Ok(());
                }
                let tried = Try { from, next, prospect: judge.prospect(after, prompt, player)? };
                if prompt == Prompt::Move && after.state().mover() == player {
                    self.open.push(tried);
                } else {
                    self.consider(tried);
                }
                Ok(())
            })??;
        }
        match self.states.get_mut(from) {
            None => self.states.push(machine.state().clone()),
            Some(spare) if self.open.len() > opened => spare.clone_from(machine.state()),
            Some(_) => {}
        }
        Ok(())
    }
}
