//! For one player or two, without chance: alpha-beta search, ever deeper, with a table of positions.

use rustc_hash::FxHashMap;

use super::caution::Caution;
use super::judge::{Judge, Prospect, Rated, put_best_first};
use crate::engine::{Fault, Machine, Move, Prompt};

/// No line is followed further, however many of its moves are forced.
pub(super) const MOST_MOVES: u32 = 64;
/// A result is worth this much more or less for each move sooner, so that a win is not put off.
const HASTE: f32 = 1e-4;
/// How far a judgement is swayed by lot, so that the games of one player are not all the same game.
const WHIM: f32 = 0.2;
/// With more moves than this to choose from, the search is too shallow to see a double threat.
const MANY_MOVES: usize = 20;
/// Making sure of a move may take so many tries for each step of the search. So many of them cost as much as a step.
const CAUTION: u64 = 40;
const TRIES_IN_STEP: u64 = 4;

#[derive(Clone, Copy)]
struct Known {
    depth: u32,
    prospect: Prospect,
    is_at_least: bool,
    is_at_most: bool,
    /// Among the allowed moves.
    best: usize,
}

#[derive(Default)]
pub(super) struct LookAhead {
    table: FxHashMap<u64, Known>,
    /// Those of each position on the present line.
    moves: Vec<Move>,
}

struct Search<'s, 'j> {
    memory: &'s mut LookAhead,
    judge: &'s mut Judge<'j>,
    player: usize,
    whim: Option<u64>,
    limit: u64,
    /// Whether any line has been left before its end.
    has_guessed: bool,
}

impl LookAhead {
    /// The best of the candidates, and where it leads, as far as so many steps show.
    pub fn best(
        &mut self,
        judge: &mut Judge,
        machine: &mut Machine,
        candidates: &[Move],
        steps: u64,
        whim: Option<u64>,
    ) -> Result<Rated, Fault> {
        self.table.clear();
        self.moves.clear();
        let player = machine.state().mover();
        let mut search = Search { memory: self, judge, player, whim, limit: u64::MAX, has_guessed: true };
        let ranked = search.rank(machine, candidates, steps)?;
        // Only a win that has been seen to the end is worth more than one.
        if ranked.len() <= MANY_MOVES || ranked[0].1.worth > 1.0 {
            return Ok(ranked[0]);
        }
        let mut caution = Caution { player, tries_left: CAUTION * steps };
        let safe = caution.choose(machine, &ranked.iter().map(|(next, _)| *next).collect::<Vec<_>>())?;
        judge.steps += (CAUTION * steps - caution.tries_left) / TRIES_IN_STEP;
        Ok(*ranked.iter().find(|(next, _)| Some(*next) == safe).unwrap_or(&ranked[0]))
    }
}

impl Search<'_, '_> {
    /// The best first.
    fn rank(&mut self, machine: &mut Machine, candidates: &[Move], steps: u64) -> Result<Vec<Rated>, Fault> {
        let limit = self.judge.steps + steps;
        let mut ranked: Vec<_> = candidates.iter().map(|next| (*next, Prospect::NONE)).collect();
        for depth in 0..MOST_MOVES {
            if !std::mem::take(&mut self.has_guessed) {
                break;
            }
            let mut best = (0, Prospect::NONE);
            for place in 0..ranked.len() {
                let (next, window) = (ranked[place].0, [best.1.worth, f32::MAX]);
                let deeper = |after: &mut Machine, prompt| self.value(after, prompt, depth, 1, window);
                let Some(prospect) = machine.trying(next, deeper)?? else {
                    ranked[..=best.0].rotate_right(1);
                    return Ok(ranked);
                };
                ranked[place].1 = prospect;
                best = if prospect.worth > best.1.worth { (place, prospect) } else { best };
            }
            put_best_first(&mut ranked);
            self.limit = limit;
        }
        Ok(ranked)
    }

    /// Exact within the window, and outside it a bound. None once the steps have run out.
    fn value(
        &mut self,
        machine: &mut Machine,
        prompt: Prompt,
        depth: u32,
        played: u32,
        window @ [least, most]: [f32; 2],
    ) -> Result<Option<Prospect>, Fault> {
        if self.judge.steps >= self.limit {
            return Ok(None);
        }
        if prompt == Prompt::Over {
            let prospect = self.judge.prospect(machine, prompt, self.player)?;
            let haste = (prospect.worth - 0.5) * HASTE * (MOST_MOVES - played) as f32;
            return Ok(Some(Prospect { worth: prospect.worth + haste, ..prospect }));
        }
        if depth == 0 || played == MOST_MOVES {
            return self.guess(machine, prompt).map(Some);
        }
        self.judge.steps += 1;
        let key = machine.state().position().situation(0);
        let known = self.memory.table.get(&key).copied();
        if let Some(Known { prospect, is_at_least, is_at_most, .. }) = known.filter(|it| it.depth >= depth)
            && (is_at_least || prospect.worth <= least)
            && (is_at_most || prospect.worth >= most)
        {
            self.has_guessed = true;
            return Ok(Some(prospect));
        }
        let first = self.memory.moves.len();
        self.judge.allowed(machine, &mut self.memory.moves)?;
        let found = self.best_move(machine, first, known.map(|it| it.best), depth, played, window)?;
        self.memory.moves.truncate(first);
        if let Some((best, prospect)) = found {
            let (is_at_least, is_at_most) = (prospect.worth > least, prospect.worth < most);
            self.memory.table.insert(key, Known { depth, prospect, is_at_least, is_at_most, best });
        }
        Ok(found.map(|(_, prospect)| prospect))
    }

    fn guess(&mut self, machine: &mut Machine, prompt: Prompt) -> Result<Prospect, Fault> {
        self.has_guessed = true;
        let prospect @ Prospect { worth, .. } = self.judge.prospect(machine, prompt, self.player)?;
        let Some(whim) = self.whim else { return Ok(prospect) };
        let lot = (machine.state().position().situation(whim) >> 40) as f32 / (1 << 24) as f32 - 0.5;
        Ok(Prospect { worth: worth + lot * WHIM * worth * (1.0 - worth), ..prospect })
    }

    /// Of the moves from `first` on. That which was best before is tried before the others.
    fn best_move(
        &mut self,
        machine: &mut Machine,
        first: usize,
        earlier: Option<usize>,
        depth: u32,
        played: u32,
        [mut least, mut most]: [f32; 2],
    ) -> Result<Option<(usize, Prospect)>, Fault> {
        let (count, is_mine) = (self.memory.moves.len() - first, machine.state().mover() == self.player);
        let (mut best, depth): (Option<(usize, Prospect)>, _) = (None, depth - u32::from(count > 1));
        let earlier = earlier.filter(|index| *index < count);
        for index in earlier.into_iter().chain((0..count).filter(|index| Some(*index) != earlier)) {
            let next = self.memory.moves[first + index];
            let deeper =
                |after: &mut Machine, prompt| self.value(after, prompt, depth, played + 1, [least, most]);
            let Some(found) = machine.trying(next, deeper)?? else { return Ok(None) };
            if best
                .is_none_or(|(_, it)| if is_mine { found.worth > it.worth } else { found.worth < it.worth })
            {
                best = Some((index, found));
            }
            (least, most) =
                if is_mine { (least.max(found.worth), most) } else { (least, most.min(found.worth)) };
            if least >= most {
                break;
            }
        }
        Ok(best)
    }
}
