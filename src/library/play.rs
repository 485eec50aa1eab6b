//! A game in progress.

use super::Error;
use crate::agents::{Chance, Players};
use crate::api;
use crate::apparatus::Apparatus;
use crate::compile::Verdict;
use crate::engine::{Fault, Machine, MoveInfo, Program, Prompt, Status};

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// The mover must throw.
    ToThrow,
    /// The mover must move.
    ToMove,
    /// The player with this index has won.
    Won(usize),
    /// It has ended in a draw.
    Drawn,
    /// It has ended, and is not a game that anybody wins.
    Ended,
    /// There is no move, and no rule says what then.
    Stalled,
    /// The turn limit has stopped it.
    Capped,
}

/// A move that the mover may make.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LegalMove {
    /// How it is written.
    pub notation: String,
    /// The names of its `move` clause and of the options that it uses.
    pub clauses: Vec<String>,
    /// The throws that it spends.
    pub spent: Vec<i32>,
    /// The label of the square from which it carries or sows, and how many pieces.
    pub lifted: Option<(String, i32)>,
}

/// Pieces of one owner and kind that stand together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pile {
    /// The label of its square or store.
    pub square: String,
    /// The index of a player; none for pieces that are nobody's.
    pub owner: Option<usize>,
    /// Their kind, or the noun for them if they have none.
    pub kind: String,
    /// How many there are.
    pub count: i32,
}

/// A game in progress.
pub struct Play<'g> {
    apparatus: &'g Apparatus,
    machine: Machine<'g>,
    prompt: Prompt,
    chance: Players<'g>,
    /// For `random_below` and forks, so that they change no throw.
    lots: Chance,
}

impl<'g> Play<'g> {
    pub(super) fn new(apparatus: &'g Apparatus, program: &'g Program, max_turns: u32, seed: u64) -> Self {
        let chance = Players::at_random(program.game().players.len(), seed);
        let (machine, lots) = (Machine::new(program, max_turns), Chance::new(seed, 0, 0));
        Self { apparatus, machine, prompt: Prompt::Over, chance, lots }
    }

    pub(super) fn begin(&mut self) -> Result<(), Error> {
        let prompt = self.machine.start();
        self.go_on(prompt)
    }

    /// A game that stands where the machine does, with a seed drawn from `lots`.
    pub(super) fn copy_of(
        apparatus: &'g Apparatus,
        machine: &Machine<'g>,
        lots: &mut Chance,
    ) -> Result<Self, Error> {
        let mut play =
            Self::new(apparatus, machine.program(), machine.max_turns(), lots.fraction().to_bits());
        play.machine.restore(machine.state());
        let prompt = play.machine.prompt();
        play.go_on(prompt).map(|()| play)
    }

    /// A copy to try moves in. Its chance is its own, so it does not foretell the throws.
    pub fn fork(&mut self) -> Result<Self, Error> {
        Self::copy_of(self.apparatus, &self.machine, &mut self.lots)
    }

    /// One of `0..count`, decided by the seed.
    pub fn random_below(&mut self, count: usize) -> usize {
        self.lots.below(count)
    }

    fn explain(&self, fault: Fault) -> Error {
        Error::of(api::Error::in_play(self.apparatus, fault))
    }

    /// After a fault in the rules, nothing more can be played.
    fn go_on(&mut self, prompt: Result<Prompt, Fault>) -> Result<(), Error> {
        self.prompt = prompt.unwrap_or(Prompt::Over);
        prompt.map(drop).map_err(|fault| self.explain(fault))
    }

    /// What the game is waiting for, or how it ended.
    pub fn standing(&self) -> Standing {
        match (self.prompt, self.machine.state().status()) {
            (Prompt::Throw(_), _) => Standing::ToThrow,
            (Prompt::Move, _) => Standing::ToMove,
            (_, Status::Finished { verdict: Verdict::Winner(player), .. }) => Standing::Won(player),
            (_, Status::Finished { verdict: Verdict::Draw, .. }) => Standing::Drawn,
            (_, Status::Finished { verdict: Verdict::NoWinner, .. }) => Standing::Ended,
            (_, Status::Capped) => Standing::Capped,
            (_, Status::Stalled | Status::Playing) => Standing::Stalled,
        }
    }

    /// Whether nothing more can be played.
    pub fn is_over(&self) -> bool {
        self.prompt == Prompt::Over
    }

    /// The index of the player whose turn it is.
    pub fn mover(&self) -> usize {
        self.machine.state().mover()
    }

    /// The number of the present turn, from 1; once the game is over, how many were played.
    pub fn turn(&self) -> u32 {
        self.machine.state().turn()
    }

    /// How many pieces are in the game, stores included.
    pub fn pieces(&self) -> i64 {
        self.machine.game().pieces.ids().map(|pile| i64::from(self.machine.state().total(pile))).sum()
    }

    /// What stands on the board and in the stores, square by square.
    pub fn piles(&self) -> Vec<Pile> {
        let (game, state) = (self.machine.game(), self.machine.state());
        let places = game.board.squares().flat_map(|square| game.pieces.ids().map(move |id| (square, id)));
        let pile = |(square, id)| {
            let (pile, count) = (game.pieces.pile(id), state.count(id, square));
            let kind = pile.kind.as_ref().unwrap_or(&pile.noun);
            (count > 0).then(|| Pile {
                square: game.board.label(square),
                owner: pile.owner,
                kind: kind.clone(),
                count,
            })
        };
        places.filter_map(pile).collect()
    }

    /// The throws that each player holds.
    pub fn hands(&self) -> Vec<Vec<i32>> {
        (0..self.machine.game().players.len())
            .map(|player| self.machine.state().hand(player).collect())
            .collect()
    }

    /// How many pieces have been taken, whether out of the game or into a store.
    pub fn taken(&self) -> u64 {
        self.machine.state().captured()
    }

    /// Each player's score; 0 in a game that declares none.
    pub fn scores(&mut self) -> Result<Vec<i32>, Error> {
        let players = 0..self.machine.game().players.len();
        players.map(|player| self.machine.score(player).map_err(|fault| self.explain(fault))).collect()
    }

    /// The legal moves, in the order of the rules; none unless a move is awaited.
    pub fn legal_moves(&mut self) -> Result<Vec<LegalMove>, Error> {
        if self.prompt != Prompt::Move {
            return Ok(Vec::new());
        }
        let moves = self.machine.describe_moves().map_err(|fault| self.explain(fault))?;
        let legal = |MoveInfo { notation, clauses, spent, motion, .. }| LegalMove {
            notation,
            clauses: clauses.into_iter().map(|id| self.apparatus.clause_name(id).to_owned()).collect(),
            spent,
            lifted: motion.map(|motion| (self.machine.game().board.label(motion.origin), motion.count)),
        };
        Ok(moves.into_iter().map(legal).collect())
    }

    /// Makes the move that is written so.
    pub fn play(&mut self, notation: &str) -> Result<(), Error> {
        let index = self.legal_moves()?.iter().position(|legal| legal.notation == notation);
        self.play_nth(index.ok_or_else(|| Error(format!("`{notation}` is not a legal move here")))?)
    }

    /// How many legal moves there are, without the cost of describing them.
    pub fn move_count(&self) -> usize {
        if self.prompt == Prompt::Move { self.machine.moves().len() } else { 0 }
    }

    /// Makes the move at this index of [`Play::legal_moves`].
    pub fn play_nth(&mut self, index: usize) -> Result<(), Error> {
        if index >= self.move_count() {
            return Err(Error(format!("there is no move at index {index} here")));
        }
        let prompt = self.machine.play(self.machine.moves()[index]);
        self.go_on(prompt)
    }

    /// Takes the throw with this value or name.
    pub fn throw(&mut self, written: &str) -> Result<(), Error> {
        let table =
            if let Prompt::Throw(table) = self.prompt { self.machine.game().throws.get(table) } else { None };
        let throw = table.and_then(|table| table.find(written));
        let prompt =
            self.machine.throw(throw.ok_or_else(|| Error(format!("`{written}` cannot be thrown here")))?);
        self.go_on(prompt)
    }

    /// Makes the next throw or move at random, as `ludus run` would with the same seed.
    pub fn step_at_random(&mut self) -> Result<(), Error> {
        let prompt = self.chance.answer(&mut self.machine, self.prompt);
        self.go_on(prompt)
    }
}
