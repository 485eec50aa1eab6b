//! Among three players or more, without chance: a search, ever deeper, in which each does what is best for himself.

use rustc_hash::FxHashMap;

use super::judge::{Judge, Prospect, Rated};
use super::look_ahead::MOST_MOVES;
use super::network::Outlook;
use crate::compile::Game;
use crate::engine::{Fault, Machine, Move, Prompt};

/// Where play leads from a position.
#[derive(Clone, Copy)]
struct Line {
    outlook: Outlook,
    moves: u32,
    /// Whether it was left before its end.
    is_guess: bool,
}

struct Search<'s, 'j> {
    judge: &'s mut Judge<'j>,
    /// With the depth to which each was searched.
    table: FxHashMap<u64, (u32, Line)>,
    limit: u64,
}

/// The best of the candidates, and where it leads, as far as so many steps show. `lot` decides among equals.
pub(super) fn best(
    judge: &mut Judge,
    machine: &mut Machine,
    candidates: &[Move],
    steps: u64,
    lot: u64,
) -> Result<Rated, Fault> {
    let (mover, game, limit) = (machine.state().mover(), machine.game(), judge.steps + steps);
    let mut search = Search { judge, table: FxHashMap::default(), limit: u64::MAX };
    let mut lines = Vec::new();
    for depth in 0..MOST_MOVES {
        let Some(deeper) = search.after_each(machine, candidates, depth, 1)? else { break };
        (lines, search.limit) = (deeper, limit);
        if lines.iter().all(|line| !line.is_guess) {
            break;
        }
    }
    let equals = best_for(mover, game, &lines);
    let chosen = equals[lot as usize % equals.len()];
    Ok((candidates[chosen], Prospect::of(&lines[chosen].outlook, mover, game)))
}

/// The indices of the best. Of sure wins, only the soonest are.
fn best_for(mover: usize, game: &Game, lines: &[Line]) -> Vec<usize> {
    let rank = |line: &Line| {
        let worth = Prospect::of(&line.outlook, mover, game).worth;
        (worth.to_bits(), if worth == 1.0 { u32::MAX - line.moves } else { 0 })
    };
    let best = lines.iter().map(rank).max();
    (0..lines.len()).filter(|index| Some(rank(&lines[*index])) == best).collect()
}

impl Search<'_, '_> {
    /// None once the steps have run out.
    fn after_each(
        &mut self,
        machine: &mut Machine,
        moves: &[Move],
        depth: u32,
        played: u32,
    ) -> Result<Option<Vec<Line>>, Fault> {
        moves
            .iter()
            .map(|next| machine.trying(*next, |after, prompt| self.line(after, prompt, depth, played))?)
            .collect()
    }

    fn line(
        &mut self,
        machine: &mut Machine,
        prompt: Prompt,
        depth: u32,
        played: u32,
    ) -> Result<Option<Line>, Fault> {
        if self.judge.steps >= self.limit {
            return Ok(None);
        }
        if prompt == Prompt::Over || depth == 0 || played == MOST_MOVES {
            let outlook = self.judge.outlook(machine, prompt)?;
            return Ok(Some(Line { outlook, moves: 0, is_guess: prompt != Prompt::Over }));
        }
        self.judge.steps += 1;
        let key = machine.state().position().situation(0);
        if let Some((_, line)) =
            self.table.get(&key).filter(|(searched, line)| *searched >= depth || !line.is_guess)
        {
            return Ok(Some(*line));
        }
        let (mover, game, mut moves) = (machine.state().mover(), machine.game(), Vec::new());
        self.judge.allowed(machine, &mut moves)?;
        let deeper = self.after_each(machine, &moves, depth - u32::from(moves.len() > 1), played + 1)?;
        let Some(lines) = deeper else { return Ok(None) };
        // One to whom it is all the same may make another's fortune either way.
        let equals = best_for(mover, game, &lines);
        let mean = |ending: usize| {
            equals.iter().map(|index| lines[*index].outlook[ending]).sum::<f32>() / equals.len() as f32
        };
        let is_guess = lines.iter().any(|line| line.is_guess);
        let line = Line { outlook: std::array::from_fn(mean), moves: lines[equals[0]].moves + 1, is_guess };
        self.table.insert(key, (depth, line));
        Ok(Some(line))
    }
}
