//! Programs that choose moves, and the seeded chance that they play with.
//!
//! A seed and a game's number decide that game on every platform and in every later release, so
//! nothing here may change the way in which random numbers are drawn or used.

mod chance;
mod greedy;
mod halt;
mod search;
pub mod skilled;
mod spec;
mod standing;

use std::fmt;
use std::sync::Arc;

pub use chance::{Chance, ThrowStream};
pub use halt::{Halt, Stopped, unless_stopped};
pub use spec::AgentSpec;
pub use standing::{leader, verdict, winner};

use crate::compile::{Throw, ThrowTable};
use crate::engine::{Fault, Machine, Prompt};
use skilled::{Skilled, Thinker, follower_in, learner_in};

/// Asked while an agent thinks. An error stops it.
type GoOn<'a, E> = &'a dyn Fn() -> Result<(), E>;

/// A way of playing that is worked out on a later floor.
pub trait Strategy: Send + Sync + fmt::Debug {
    fn name(&self) -> &str;

    /// An index into the machine's moves, of which there are at least two. `scratch` is for trying them out.
    fn choose(&self, machine: &Machine, scratch: &mut Machine, chance: &mut Chance) -> Result<usize, Fault>;
}

impl PartialEq for dyn Strategy {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self, other)
    }
}

/// An agent that is ready to play one game's rules: what it had to learn or solve, it has.
#[derive(Clone)]
pub enum Mind {
    Random,
    Greedy,
    Search(u32),
    /// One for each learner, or a single one for every game. In a duel, one seat follows the game's advice.
    Skilled {
        learners: Arc<[Arc<Skilled>]>,
        is_in_duel: bool,
    },
    Other(Arc<dyn Strategy>),
}

impl Mind {
    /// The agent for one seat in one game. Games are numbered from 1, seats from 0.
    pub fn seated<'p>(&self, seed: u64, game_number: u64, seat: usize) -> Agent<'p> {
        let chance = Chance::for_seat(seed, game_number, seat);
        Agent { mind: self.clone(), chance, game_number, scratch: None, thinker: None }
    }
}

/// A player of one program's games.
pub struct Agent<'p> {
    mind: Mind,
    chance: Chance,
    game_number: u64,
    /// Where moves are tried out; made when first needed.
    scratch: Option<Machine<'p>>,
    thinker: Option<Box<Thinker<'p>>>,
}

impl<'p> Agent<'p> {
    /// An index into the moves of a machine that is asking for one. Any agent but a random one asks `go_on` before it
    /// thinks, and a search at each iteration too. An error from that ends the thinking, and there is no move.
    #[inline(always)]
    pub fn choose<E: From<Fault>>(&mut self, machine: &Machine<'p>, go_on: GoOn<E>) -> Result<usize, E> {
        match self.mind {
            Mind::Random => Ok(self.chance.below(machine.moves().len())),
            _ => self.deliberate(machine, go_on),
        }
    }

    #[inline(never)]
    fn deliberate<E: From<Fault>>(&mut self, machine: &Machine<'p>, go_on: GoOn<E>) -> Result<usize, E> {
        let Self { mind, chance, game_number, scratch, thinker } = self;
        if machine.moves().len() == 1 {
            return Ok(0);
        }
        go_on()?;
        if let Mind::Skilled { learners, is_in_duel } = mind {
            let thinker = thinker.get_or_insert_with(|| Thinker::new(machine.program()).into());
            thinker.follower = is_in_duel.then(|| follower_in(*game_number, machine.game().players.len()));
            let player = &learners[learner_in(*game_number) % learners.len()];
            return Ok(thinker.choose(player, machine, chance)?);
        }
        let scratch =
            scratch.get_or_insert_with(|| Machine::new(machine.program().unwatched(), machine.max_turns()));
        match mind {
            Mind::Search(iterations) => search::choose(machine, scratch, *iterations, chance, go_on),
            Mind::Other(strategy) => Ok(strategy.choose(machine, scratch, chance)?),
            _ => Ok(greedy::choose(machine, scratch, chance)?),
        }
    }
}

/// An agent in every seat and a stream of throws: all that a machine needs to play by itself.
pub struct Players<'p> {
    seed: u64,
    agents: Vec<Agent<'p>>,
    throws: ThrowStream,
}

impl<'p> Players<'p> {
    pub fn new(minds: &[Mind], seed: u64) -> Self {
        let agents = minds.iter().enumerate().map(|(seat, mind)| mind.seated(seed, 1, seat)).collect();
        Self { seed, agents, throws: ThrowStream::new(seed, 1) }
    }

    pub fn at_random(seats: usize, seed: u64) -> Self {
        Self::new(&vec![Mind::Random; seats], seed)
    }

    /// Gets ready for the game with this number, without allocating.
    pub fn begin(&mut self, game_number: u64) {
        self.throws = ThrowStream::new(self.seed, game_number);
        for (seat, agent) in self.agents.iter_mut().enumerate() {
            (agent.chance, agent.game_number) = (Chance::for_seat(self.seed, game_number, seat), game_number);
            agent.thinker.iter_mut().for_each(|thinker| thinker.forget());
        }
    }

    /// The mover's choice, as an index into the machine's moves.
    #[inline]
    pub fn choose(&mut self, machine: &Machine<'p>) -> Result<usize, Fault> {
        self.choose_while(machine, &|| Ok(()))
    }

    /// The same, where the mover may be stopped: see [`Agent::choose`].
    #[inline(always)]
    pub fn choose_while<E: From<Fault>>(
        &mut self,
        machine: &Machine<'p>,
        go_on: GoOn<E>,
    ) -> Result<usize, E> {
        self.agents[machine.state().mover()].choose(machine, go_on)
    }

    #[inline]
    pub fn throw(&mut self, table: &ThrowTable) -> Throw {
        self.throws.throw(table)
    }

    /// Makes the throw or the move that the machine is asking for.
    #[inline(always)]
    pub fn answer(&mut self, machine: &mut Machine<'p>, prompt: Prompt) -> Result<Prompt, Fault> {
        match prompt {
            Prompt::Move => {
                let index = self.choose(machine)?;
                machine.play(machine.moves()[index])
            }
            Prompt::Throw(table) => machine.throw(self.throw(&machine.game().throws[table])),
            Prompt::Over => Ok(Prompt::Over),
        }
    }
}
