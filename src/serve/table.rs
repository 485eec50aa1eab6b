//! A game in progress: played again as far as it is still legal, and taken one step further.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::effort::{PATIENCE, affords};
use super::setup::Setup;
use super::view::View;
use super::{Answer, Shelf, Trouble, clicks};
use crate::agents::{AgentSpec, ThrowStream};
use crate::engine::{DEFAULT_MAX_TURNS, Fault, Program, Prompt, Watch};
use crate::session::comments::Comments;
use crate::session::{Act, Entry, Explanation, Rejection, Session, record};

const MAX_ACTS: usize = 20_000;
const MAX_WRITTEN: usize = 200;
const MAX_ITERATIONS: u32 = 2_000;
/// The page asks again for any further throws.
const THROWS_AT_ONCE: usize = 50;
const PERSON: &str = "human";

/// What is to happen once the game has been played again.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    /// A person's throw or move.
    Try(Act),
    /// The same, as the squares that were clicked.
    Click(Vec<u32>),
    /// An agent's move, if it is an agent's turn, and the seed's throws.
    Advance,
}

#[derive(Deserialize)]
pub(super) struct PlayRequest {
    setup: Setup,
    #[serde(default)]
    seed: u64,
    /// `human` or an agent. A person takes any seat that is not named.
    #[serde(default)]
    seats: Vec<String>,
    #[serde(default)]
    own_throws: bool,
    #[serde(default)]
    shows_tracks: bool,
    #[serde(default)]
    acts: Vec<Act>,
    step: Option<Step>,
}

#[derive(Serialize)]
pub(super) struct Played {
    acts: Vec<Act>,
    /// Why the game that was sent could be followed no further. No step is taken then.
    interruption: Option<Explanation>,
    /// Why the step was not taken.
    refusal: Option<Explanation>,
    /// Whether the seed or an agent is to act next.
    is_automatic: bool,
    /// How many acts came before the last that a person made.
    undo_to: Option<usize>,
    /// As `replay` and `play --resume` take it.
    record: String,
    #[serde(flatten)]
    view: View,
}

struct Table<'a> {
    request: &'a PlayRequest,
    session: Session<'a>,
    /// None for a person.
    agents: Vec<Option<AgentSpec>>,
}

pub(super) fn play(shelf: &Shelf, request: &PlayRequest) -> Answer<Played> {
    if request.acts.len() > MAX_ACTS {
        return Err(too_long());
    }
    let settled = request.setup.settle(shelf)?;
    let apparatus = settled.apparatus();
    let broke = |fault: Fault| Trouble::in_rules(apparatus, &[fault.diagnostic()]);
    let program = Program::new(settled.compile()?, Watch::Everything);
    let seats = request.seats.iter().map(String::as_str).chain(std::iter::repeat(PERSON));
    let seats: Vec<_> = seats.take(program.game().players.len()).map(str::to_owned).collect();
    let agents = seats.iter().map(|seat| agent(seat)).collect::<Answer<_>>()?;
    let session = Session::start(apparatus, &program, DEFAULT_MAX_TURNS).map_err(broke)?;
    let mut table = Table { request, session, agents };

    let interruption = table.follow()?;
    let refusal = match &request.step {
        Some(step) if interruption.is_none() => table.take(step)?,
        _ => None,
    };
    let result = table.session.result().map_err(broke)?;
    Ok(Played {
        acts: table.session.acts().to_vec(),
        interruption,
        refusal,
        is_automatic: table.is_automatic(),
        undo_to: table.undo_to(),
        record: record::write(
            &Comments::default(),
            &table.session,
            &settled.choices,
            request.seed,
            &seats,
            Some(&result),
        ),
        view: View::of(&table.session, result, request.shows_tracks),
    })
}

fn too_long() -> Trouble {
    Trouble::new("This game is too long for the workbench. Go on with it in a terminal, with `ludus play`.")
}

fn agent(seat: &str) -> Answer<Option<AgentSpec>> {
    match (seat != PERSON).then(|| seat.parse::<AgentSpec>()).transpose().map_err(Trouble::new)? {
        Some(AgentSpec::Search(iterations)) if iterations > MAX_ITERATIONS => {
            Err(Trouble::new(format!("In the workbench a search has at most {MAX_ITERATIONS} iterations.")))
        }
        agent => Ok(agent),
    }
}

impl Table<'_> {
    fn broke(&self, fault: Fault) -> Trouble {
        Trouble::in_rules(self.session.apparatus(), &[fault.diagnostic()])
    }

    /// Plays the acts that were sent, up to the first that is refused.
    fn follow(&mut self) -> Answer<Option<Explanation>> {
        let (request, deadline) = (self.request, Instant::now() + PATIENCE);
        for act in &request.acts {
            if Instant::now() > deadline {
                return Err(too_long());
            }
            if let Some(refusal) = self.attempt(act)? {
                return Ok(Some(refusal));
            }
        }
        Ok(None)
    }

    fn attempt(&mut self, act: &Act) -> Answer<Option<Explanation>> {
        let outcome = match act {
            Act::Throw(written) | Act::Move(written) if written.len() > MAX_WRITTEN => {
                return Err(Trouble::new("That is too long to be a move or a throw."));
            }
            Act::Throw(written) => self.session.throw_written(written),
            Act::Move(written) => self.session.play(written),
        };
        match outcome {
            Ok(()) => Ok(None),
            Err(Rejection::Refused(why)) => Ok(Some(*why)),
            Err(Rejection::Fault(fault)) => Err(self.broke(fault)),
        }
    }

    fn take(&mut self, step: &Step) -> Answer<Option<Explanation>> {
        let refusal = match step {
            Step::Try(act) => self.attempt(act)?,
            Step::Click(squares) => {
                let squares = &squares[..squares.len().min(crate::compile::MAX_CHOICES)];
                match self.session.legal_moves().iter().find(|it| clicks::of(it) == squares) {
                    Some(info) => self.attempt(&Act::Move(info.notation.clone()))?,
                    None => Some(clicks::explain(&mut self.session, squares)),
                }
            }
            Step::Advance => self.move_for_agent().map(|()| None)?,
        };
        if refusal.is_none() && !self.request.own_throws {
            self.throw_by_seed().map_err(|fault| self.broke(fault))?;
        }
        Ok(refusal)
    }

    fn move_for_agent(&mut self) -> Answer<()> {
        let (seat, machine) = (self.session.state().mover(), self.session.machine());
        let (Prompt::Move, Some(agent)) = (self.session.prompt(), self.agents[seat]) else { return Ok(()) };
        if let AgentSpec::Search(iterations) = agent
            && machine.moves().len() > 1
            && !affords(machine.program().game(), iterations)
        {
            return Err(Trouble::new("A search would take too long in this game. Choose a quicker player."));
        }
        let chosen = agent.build(self.request.seed, machine.state().moves_played() + 1, seat).choose(machine);
        chosen.and_then(|index| self.session.play_nth(index)).map_err(|fault| self.broke(fault))
    }

    /// The nth throw of a seed is always the same, so undoing does not change one's luck.
    fn throw_by_seed(&mut self) -> Result<(), Fault> {
        let Some(first) = self.session.awaited_throw() else { return Ok(()) };
        let mut stream = ThrowStream::new(self.request.seed, 1);
        for _ in self.session.acts().iter().filter(|act| !act.is_move()) {
            stream.throw(first);
        }
        for _ in 0..THROWS_AT_ONCE {
            let Some(table) = self.session.awaited_throw() else { break };
            self.session.throw(stream.throw(table))?;
        }
        Ok(())
    }

    fn is_automatic(&self) -> bool {
        match self.session.prompt() {
            Prompt::Throw(_) => !self.request.own_throws,
            Prompt::Move => self.agents[self.session.state().mover()].is_some(),
            Prompt::Over => false,
        }
    }

    fn undo_to(&self) -> Option<usize> {
        let mut is_person = false;
        let by_person = self.session.entries().iter().filter_map(|entry| match entry {
            Entry::Turn { player, .. } => {
                is_person = self.agents[*player].is_none();
                None
            }
            Entry::Throw { .. } => Some(self.request.own_throws),
            Entry::Move { .. } => Some(is_person),
            _ => None,
        });
        by_person.enumerate().filter(|(_, is_own)| *is_own).last().map(|(index, _)| index)
    }
}
