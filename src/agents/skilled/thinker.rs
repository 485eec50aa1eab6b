//! A learnt player at the board.

use super::judge::{Prospect, Rated};
use super::look_ahead::LookAhead;
use super::rest_of_turn::TurnSearch;
use super::senses::Sight;
use super::{Skilled, each_for_himself, next_throw};
use crate::agents::Chance;
use crate::agents::standing::margin;
use crate::compile::MAX_PLAYERS;
use crate::engine::{Fault, Machine, Move, Program};

/// At the usual effort: the lines followed at once through a turn, and the steps for it.
const BEAM: u64 = 8;
const STEPS_FOR_A_TURN: u64 = 1_000;
/// The steps for looking past the next throw, and for a move in a game without chance.
const STEPS_PAST_A_THROW: u64 = 100;
const STEPS_AHEAD: u64 = 1_000;
/// After so many choices with no change in his lead, a player looks no further than one move, or without chance
/// than so many steps allow. A game that never ends would otherwise take most of a study's time.
const WEARY_AFTER: u32 = 60;
const WEARY_STEPS_AHEAD: u64 = 120;

/// The space in which learnt players think about the games of one program.
pub struct Thinker<'p> {
    /// It has no turn limit, which is no rule of the game.
    machine: Machine<'p>,
    sight: Sight,
    turn: TurnSearch,
    ahead: LookAhead,
    has_chance: bool,
    throws_come_singly: bool,
    /// For each seat: his lead, and for how many of his choices it has been that.
    leads: [(i64, u32); MAX_PLAYERS],
    /// The seat that follows the game's advice, while all the others do the opposite.
    pub follower: Option<usize>,
    /// All that it has taken.
    pub(super) steps: u64,
}

impl<'p> Thinker<'p> {
    pub fn new(program: &'p Program) -> Self {
        let (machine, has_chance) =
            (Machine::new(program.unwatched(), u32::MAX), program.game().has_chance());
        let throws_come_singly = next_throw::throws_come_singly(program.game());
        let (sight, turn, ahead, leads) = Default::default();
        Self { machine, sight, turn, ahead, has_chance, throws_come_singly, leads, follower: None, steps: 0 }
    }

    /// Must come between games.
    pub fn forget(&mut self) {
        self.turn.forget();
        self.leads = Default::default();
    }

    /// An index into the moves of a machine that is asking for one.
    pub fn choose(&mut self, player: &Skilled, game: &Machine, chance: &mut Chance) -> Result<usize, Fault> {
        let index_of = |chosen: Move| game.moves().iter().position(|it| *it == chosen);
        if let Some(index) = self.turn.planned(game.state()).and_then(index_of) {
            return Ok(index);
        }
        let (mover, mut candidates) = (game.state().mover(), game.moves().to_vec());
        self.machine.restore(game.state());
        let (lead, (before, since)) = (margin(&mut self.machine, mover)?, self.leads[mover]);
        self.leads[mover] = (lead, if lead == before { since.saturating_add(1) } else { 0 });
        if self.follower.is_some() {
            self.machine.prompt()?;
            candidates.clear();
            player.judge(&mut self.sight, self.follower).allowed(&mut self.machine, &mut candidates)?;
        }
        let whim = Some(chance.below(u32::MAX as usize) as u64);
        let best = if let [only] = candidates[..] { only } else { self.best(player, &candidates, whim)?.0 };
        Ok(index_of(best).unwrap_or_default())
    }

    /// For the mover, after each of the legal moves.
    pub fn prospects(&mut self, player: &Skilled, game: &Machine) -> Result<Vec<Prospect>, Fault> {
        let prospect = |next: &Move| {
            self.machine.restore(game.state());
            Ok(self.best(player, &[*next], None)?.1)
        };
        game.moves().iter().map(prospect).collect()
    }

    fn best(&mut self, player: &Skilled, candidates: &[Move], whim: Option<u64>) -> Result<Rated, Fault> {
        let (machine, judge) = (&mut self.machine, &mut player.judge(&mut self.sight, self.follower));
        let (effort, is_weary) = (player.effort, self.leads[machine.state().mover()].1 > WEARY_AFTER);
        let best = if self.has_chance {
            let steps = if is_weary { 0 } else { effort.of(STEPS_FOR_A_TURN) };
            let best = self.turn.best(judge, machine, candidates, (effort.of(BEAM) as usize, steps))?;
            match self.throws_come_singly && judge.steps < steps && self.turn.was_of_one_move() {
                true => next_throw::best(judge, machine, candidates, effort.of(STEPS_PAST_A_THROW)),
                false => Ok(best),
            }
        } else {
            let steps = effort.of(if is_weary { WEARY_STEPS_AHEAD } else { STEPS_AHEAD });
            match machine.game().players.len() {
                ..=2 => self.ahead.best(judge, machine, candidates, steps, whim),
                _ => each_for_himself::best(judge, machine, candidates, steps, whim.unwrap_or_default()),
            }
        };
        self.steps += judge.steps;
        best
    }
}
