//! One game, driven by written moves and throws, with an account of what happened in it.

pub mod board;
mod board_lines;
pub mod comments;
pub mod examples;
mod misses;
pub mod record;
mod refusal;
mod result;
pub mod script;
pub mod seats;
pub mod snapshots;
pub mod transcript;

pub use refusal::Explanation;
pub use result::GameResult;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::agents::Players;
use crate::apparatus::{Apparatus, ClauseId};
use crate::compile::{Game, Kind, PileId, Square, Throw, ThrowTable};
use crate::engine::{self, Event, Fault, Machine, MoveInfo, Program, Prompt, State};
use crate::syntax::{self, Rule};

/// What comes from outside the rules: a throw or a move, as it is written.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Act {
    /// Its value, its name, or the fall that gave it: `3-white`.
    Throw(String),
    /// Its notation.
    Move(String),
}

impl Act {
    /// As `replay` takes it.
    pub fn written(&self) -> &str {
        let (Self::Throw(written) | Self::Move(written)) = self;
        written
    }

    pub(crate) fn is_move(&self) -> bool {
        matches!(self, Self::Move(_))
    }
}

/// The moves among these acts, and the throws.
pub fn moves_and_throws(acts: &[Act]) -> [Vec<&str>; 2] {
    [true, false].map(|is_move| acts.iter().filter(|it| it.is_move() == is_move).map(Act::written).collect())
}

/// A line of the account of a game. [`crate::session::transcript`] puts it into words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Turn {
        turn: u32,
        player: usize,
    },
    Throw {
        table: usize,
        throw: Throw,
    },
    /// `among` is the number of legal moves that there were.
    Move {
        info: MoveInfo,
        among: usize,
        player: usize,
        /// Whether it goes on with the last.
        is_sequel: bool,
    },
    Capture {
        clause: ClauseId,
        from: Square,
        pile: PileId,
        count: i32,
        to: Option<Square>,
    },
    Record {
        clause: ClauseId,
        kind: Kind,
        value: i32,
    },
    /// A trigger that changed something, other than by capturing or recording.
    Trigger(ClauseId),
    /// A turn in which this step found no move, and none was made.
    Pass(ClauseId),
}

impl Entry {
    pub fn as_move(&self) -> Option<&MoveInfo> {
        if let Self::Move { info, .. } = self { Some(info) } else { None }
    }
}

/// Why a move or throw was refused, if it was: the game is then as it was. After a fault in the rules, only
/// [`Session::rewind`] makes sense.
pub type Attempt = Result<Option<Explanation>, Fault>;

pub struct Session<'p> {
    apparatus: &'p Apparatus,
    machine: Machine<'p>,
    prompt: Prompt,
    legal: Vec<MoveInfo>,
    acts: Vec<Act>,
    throws: Vec<Throw>,
    entries: Vec<Entry>,
    /// Every clause that has had a say so far, vetoes included.
    applied: BTreeSet<ClauseId>,
    /// The clauses that had a say since the last act.
    pub applied_last: Vec<ClauseId>,
    /// Those of them that had it before an offer found no move.
    blockers: Vec<ClauseId>,
    has_moved_this_turn: bool,
    /// The last step of this turn that found no move.
    idle_step: Option<ClauseId>,
}

impl<'p> Session<'p> {
    /// Begins a game. Unless the program watches [`engine::Watch::Everything`], the entries hold only moves.
    pub fn start(apparatus: &'p Apparatus, program: &'p Program, max_turns: u32) -> Result<Self, Fault> {
        let mut session = Self {
            apparatus,
            machine: Machine::new(program, max_turns),
            prompt: Prompt::Over,
            legal: Vec::new(),
            acts: Vec::new(),
            throws: Vec::new(),
            entries: Vec::new(),
            applied: BTreeSet::new(),
            applied_last: Vec::new(),
            blockers: Vec::new(),
            has_moved_this_turn: false,
            idle_step: None,
        };
        let prompt = session.machine.start()?;
        session.arrive(prompt)?;
        Ok(session)
    }

    pub fn apparatus(&self) -> &'p Apparatus {
        self.apparatus
    }

    pub fn game(&self) -> &'p Game {
        self.machine.game()
    }

    /// For agents, whose choice goes to [`Session::play_nth`].
    pub fn machine(&self) -> &Machine<'p> {
        &self.machine
    }

    pub fn state(&self) -> &State {
        self.machine.state()
    }

    pub fn prompt(&self) -> Prompt {
        self.prompt
    }

    /// The table of the throw that the game is waiting for, if it is waiting for one.
    pub fn awaited_throw(&self) -> Option<&'p ThrowTable> {
        if let Prompt::Throw(table) = self.prompt { Some(&self.game().throws[table]) } else { None }
    }

    /// Empty unless a move is awaited.
    pub fn legal_moves(&self) -> &[MoveInfo] {
        &self.legal
    }

    pub fn notations(&self) -> Vec<String> {
        self.legal.iter().map(|info| info.notation.clone()).collect()
    }

    pub fn acts(&self) -> &[Act] {
        &self.acts
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The place of a move among [`Session::legal_moves`].
    pub fn find(&self, notation: &str) -> Option<usize> {
        let exactly = |wanted: &str| self.legal.iter().position(|info| info.notation == wanted);
        exactly(notation).or_else(|| exactly(&plainly_typed(notation)))
    }

    pub fn take(&mut self, act: &Act) -> Attempt {
        match act {
            Act::Throw(written) => self.throw_written(written),
            Act::Move(notation) => self.play(notation),
        }
    }

    /// Takes an act that is known to be allowed here.
    pub fn repeat(&mut self, act: &Act) -> Result<(), Fault> {
        self.take(act).map(drop)
    }

    /// Plays a move as it is written.
    pub fn play(&mut self, notation: &str) -> Attempt {
        match self.find(notation) {
            Some(index) => self.play_nth(index).map(|()| None),
            None => Ok(Some(self.explain(notation))),
        }
    }

    /// Plays one of [`Session::legal_moves`].
    pub fn play_nth(&mut self, index: usize) -> Result<(), Fault> {
        let (among, player, is_sequel) =
            (self.legal.len(), self.state().mover(), self.machine.is_continuing());
        let (chosen, info): (engine::Move, _) = (self.machine.moves()[index], self.legal[index].clone());
        self.acts.push(Act::Move(info.notation.clone()));
        self.entries.push(Entry::Move { info, among, player, is_sequel });
        self.has_moved_this_turn = true;
        let prompt = self.machine.play(chosen)?;
        self.arrive(prompt)
    }

    /// Takes a throw by its value, name or fall. A fall is kept as such, for another reading to value otherwise.
    pub fn throw_written(&mut self, written: &str) -> Attempt {
        match self.awaited_throw().and_then(|table| Some((table.find(written)?, table.fall(written)))) {
            Some((throw, Some(fall))) => self.throw_as(throw, fall.written()).map(|()| None),
            Some((throw, None)) => self.throw(throw).map(|()| None),
            None => Ok(Some(self.explain_throw(written))),
        }
    }

    /// Takes a throw of [`Session::awaited_throw`]. If none is awaited, nothing happens.
    pub fn throw(&mut self, throw: Throw) -> Result<(), Fault> {
        self.awaited_throw().map_or(Ok(()), |table| self.throw_as(throw, table.write(throw)))
    }

    fn throw_as(&mut self, throw: Throw, written: String) -> Result<(), Fault> {
        self.acts.push(Act::Throw(written));
        self.throws.push(throw);
        let prompt = self.machine.throw(throw)?;
        self.arrive(prompt)
    }

    /// Lets agents and their seed make one throw or move, as in a simulation. Returns false if the game was over.
    pub fn step(&mut self, players: &mut Players<'p>) -> Result<bool, Fault> {
        match self.prompt {
            Prompt::Over => return Ok(false),
            Prompt::Throw(table) => self.throw(players.throw(&self.game().throws[table]))?,
            Prompt::Move => self.play_nth(players.choose(&self.machine)?)?,
        }
        Ok(true)
    }

    /// Goes back to where the game stood after its first `kept` acts. It is played again from the
    /// start, so that a long game on a large board need not keep a copy of every position.
    pub fn rewind(&mut self, kept: usize) -> Result<(), Fault> {
        let mut fresh = Self::start(self.apparatus, self.machine.program(), self.machine.max_turns())?;
        for act in self.acts.iter().take(kept) {
            match act {
                Act::Move(_) => fresh.repeat(act)?,
                Act::Throw(written) => fresh.throw_as(self.throws[fresh.throws.len()], written.clone())?,
            }
        }
        *self = fresh;
        Ok(())
    }

    fn arrive(&mut self, prompt: Prompt) -> Result<(), Fault> {
        let since = self.entries.len();
        let events: Vec<_> = self.machine.drain_events().collect();
        let last_idle = events.iter().rposition(|event| matches!(event, Event::NoMove { .. }));
        let blocked = if prompt == Prompt::Over { events.len() } else { last_idle.unwrap_or(0) };
        let clause = |event: &Event| if let Event::Applied(clause) = event { Some(*clause) } else { None };
        self.applied_last = events.iter().filter_map(clause).collect();
        self.blockers = events[..blocked].iter().filter_map(clause).collect();
        for event in events {
            self.note(event, since);
        }
        if prompt == Prompt::Over {
            self.close_turn();
        }
        self.prompt = prompt;
        self.legal = if prompt == Prompt::Move { self.machine.describe_moves()? } else { Vec::new() };
        Ok(())
    }

    fn note(&mut self, event: Event, since: usize) {
        match event {
            Event::TurnBegan { turn, player } => {
                self.close_turn();
                self.entries.push(Entry::Turn { turn, player });
            }
            Event::Threw { table, throw, .. } => self.entries.push(Entry::Throw { table, throw }),
            Event::NoMove { step, .. } => self.idle_step = Some(step),
            Event::Took { clause, from, pile, count, to } => {
                self.supersede(clause, Entry::Capture { clause, from, pile, count, to });
            }
            Event::Recorded { clause, kind, value } => {
                self.supersede(clause, Entry::Record { clause, kind, value });
            }
            Event::Applied(clause) => {
                self.applied.insert(clause);
                let is_trigger = matches!(&self.apparatus.clause(clause).rule,
                    Rule::Trigger { event, .. } if *event != syntax::Event::Setup);
                let mut of_this_turn =
                    self.entries[since..].iter().rev().take_while(|it| !matches!(it, Entry::Turn { .. }));
                if is_trigger && !of_this_turn.any(|entry| *entry == Entry::Trigger(clause)) {
                    self.entries.push(Entry::Trigger(clause));
                }
            }
        }
    }

    /// Says what a trigger did, in place of the bare news that it did something.
    fn supersede(&mut self, clause: ClauseId, entry: Entry) {
        self.entries.pop_if(|last| *last == Entry::Trigger(clause));
        self.entries.push(entry);
    }

    fn close_turn(&mut self) {
        let has_moved = std::mem::take(&mut self.has_moved_this_turn);
        self.entries.extend(self.idle_step.take().filter(|_| !has_moved).map(Entry::Pass));
    }
}

/// A move without what a word processor has made of its hyphens.
fn plainly_typed(notation: &str) -> String {
    notation.trim().replace(['‐', '‑', '‒', '–', '—', '−'], "-")
}
