//! A game in progress.

use super::{Error, Game};
use crate::agents::{AgentSpec, Players};
use crate::apparatus::Apparatus;
use crate::compile::Verdict;
use crate::engine::{Fault, Machine, MoveInfo, Prompt, Status};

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

/// A game in progress.
pub struct Play<'g> {
    apparatus: &'g Apparatus,
    machine: Machine<'g>,
    prompt: Prompt,
    chance: Players<'g>,
}

impl<'g> Play<'g> {
    pub(super) fn start(game: &'g Game, seed: u64) -> Result<Self, Error> {
        let machine = Machine::new(&game.program, game.max_turns);
        let chance = Players::new(&vec![AgentSpec::Random; game.players().len()], seed);
        let mut play = Self { apparatus: game.apparatus, machine, prompt: Prompt::Over, chance };
        let prompt = play.machine.start();
        play.go_on(prompt).map(|()| play)
    }

    fn explain(&self, fault: Fault) -> Error {
        Error::of(&[fault.diagnostic()], self.apparatus)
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
        let index = index.ok_or_else(|| Error(format!("`{notation}` is not a legal move here")))?;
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
