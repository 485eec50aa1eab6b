//! What can be measured in a game, and the playing of one game to measure it.

use super::meaning::tallies;
use super::parallel::GameFault;
use super::statistics::{Observation, Scale};
use crate::agents::{AgentSpec, Players, leader};
use crate::apparatus::{Apparatus, ClauseId};
use crate::compile::{Game, Kind, Verdict};
use crate::diagnostic::did_you_mean;
use crate::engine::{Event, Fault, Machine, Prompt, Status, Watch};
use crate::syntax::{Moment, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Turns,
    Moves,
    FirstPlayerWins,
    Draws,
    Stalled,
    Capped,
    Finished,
    Choices,
    Captures,
    LeadChanges,
    Skill,
    /// One of [`Apparatus::measures`].
    Declared(usize),
    /// The share of games that this clause ends.
    Ending(ClauseId),
}

/// Each with its name and what it counts.
pub const BUILT_IN: [(Measure, &str, &str); 11] = [
    (Measure::Turns, "turns", "turns in a finished game"),
    (Measure::Moves, "moves", "moves in a finished game"),
    (Measure::FirstPlayerWins, "first-player-wins", "finished games won by the first player"),
    (Measure::Draws, "draws", "games drawn"),
    (Measure::Stalled, "stalled", "games left with no move and no rule"),
    (Measure::Capped, "capped", "games stopped by the turn limit"),
    (Measure::Finished, "finished", "games ended by the rules"),
    (Measure::Choices, "choices", "legal moves at each move"),
    (Measure::Captures, "captures", "pieces taken in a game"),
    (Measure::LeadChanges, "lead-changes", "changes of lead in a game"),
    (Measure::Skill, "skill", "games that search wins against random play"),
];

impl Measure {
    /// A measure that the file declares, or one that is built in.
    pub fn find(apparatus: &Apparatus, name: &str) -> Result<Self, String> {
        let declared = (0..apparatus.measures.len()).map(Self::Declared);
        let known: Vec<_> =
            declared.chain(BUILT_IN.map(|it| it.0)).map(|it| (it, it.name(apparatus))).collect();
        known.iter().find(|(_, known)| known == name).map(|(measure, _)| *measure).ok_or_else(|| {
            let names: Vec<_> = known.iter().map(|(_, name)| name.as_str()).collect();
            let help = did_you_mean(name, names.iter().copied())
                .unwrap_or_else(|| format!("The measures are: {}.", names.join(", ")));
            format!("there is no measure called `{name}`. {help}")
        })
    }

    /// Those that cost nothing to take, and then the endings.
    pub fn basic(apparatus: &Apparatus, game: &Game) -> Vec<Self> {
        let free =
            BUILT_IN.into_iter().map(|it| it.0).filter(|it| !matches!(it, Self::LeadChanges | Self::Skill));
        let endings = game.clauses.iter().filter(|id| matches!(apparatus.clause(**id).rule, Rule::End(_)));
        free.chain(endings.map(|id| Self::Ending(*id))).collect()
    }

    /// Those that slow play a little: changes of lead, and the file's own.
    pub fn further(apparatus: &Apparatus) -> impl Iterator<Item = Self> + use<> {
        [Self::LeadChanges].into_iter().chain((0..apparatus.measures.len()).map(Self::Declared))
    }

    pub fn name(self, apparatus: &Apparatus) -> String {
        match self {
            Self::Declared(index) => apparatus.measures[index].name.text.clone(),
            Self::Ending(clause) => format!("ended by {}", apparatus.clause_name(clause)),
            _ => BUILT_IN.iter().filter(|it| it.0 == self).map(|it| it.1).collect(),
        }
    }

    pub fn description(self, apparatus: &Apparatus) -> String {
        match self {
            Self::Declared(index) => apparatus.measures[index].description.text.clone(),
            Self::Ending(_) => "games ended by this clause".to_owned(),
            _ => BUILT_IN.iter().filter(|it| it.0 == self).map(|it| it.2).collect(),
        }
    }

    pub fn scale(self) -> Scale {
        match self {
            Self::Turns | Self::Moves | Self::Choices | Self::Captures => Scale::Amount,
            Self::LeadChanges | Self::Declared(_) => Scale::Amount,
            _ => Scale::Share,
        }
    }

    /// How closely a program must watch for all of these.
    pub fn watch(measures: &[Self]) -> Watch {
        let has_declared = measures.iter().any(|it| matches!(it, Self::Declared(_)));
        if has_declared { Watch::Measures } else { Watch::Nothing }
    }
}

/// The fingerprint of a series with one more item.
pub(super) fn fingerprint(so_far: u64, item: u64) -> u64 {
    (so_far.rotate_left(23) ^ item).wrapping_add(1 << 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Plays one game after another, and answers for the last.
pub struct Observer<'p> {
    pub(super) machine: Machine<'p>,
    players: Players<'p>,
    seats: Vec<AgentSpec>,
    seed: u64,
    follows_lead: bool,
    /// How often each clause applied, by its id; empty unless asked for, of a program that watches everything.
    pub(super) applied: Vec<u64>,
    choices: u64,
    lead_changes: u64,
    throws: u64,
    /// Whether any throw could have fallen otherwise, or any move had another beside it.
    pub(super) had_alternative: bool,
}

impl<'p> Observer<'p> {
    pub fn new(machine: Machine<'p>, seats: &[AgentSpec], seed: u64, measures: &[Measure]) -> Self {
        Self {
            machine,
            players: Players::new(seats, seed),
            seats: seats.to_vec(),
            seed,
            follows_lead: measures.contains(&Measure::LeadChanges),
            applied: Vec::new(),
            choices: 0,
            lead_changes: 0,
            throws: 0,
            had_alternative: false,
        }
    }

    pub fn play(&mut self, game_number: u64) -> Result<(), GameFault> {
        self.players.begin(game_number);
        let is_plain = !self.follows_lead && self.applied.is_empty();
        let played = if is_plain { self.run(|_, _| Ok(())) } else { self.run_attentively() };
        let seed = self.seed;
        played.map_err(|fault| GameFault {
            fault,
            seed,
            game_number,
            agents: self.seats.clone(),
            rule_set: 0,
        })
    }

    /// `look` is called at the start and after each throw and move.
    #[inline(always)]
    fn run(&mut self, mut look: impl FnMut(&mut Self, Prompt) -> Result<(), Fault>) -> Result<(), Fault> {
        let tables = &self.machine.game().throws;
        let (mut moves, mut choices, mut throws, mut has_chance) = (0, 0, 0, false);
        let mut prompt = self.machine.start()?;
        loop {
            look(self, prompt)?;
            prompt = match prompt {
                Prompt::Move => {
                    let index = self.players.choose(&self.machine)?;
                    (moves, choices) = (moves + 1, choices + self.machine.moves().len() as u64);
                    self.machine.play(self.machine.moves()[index])?
                }
                Prompt::Throw(table) => {
                    let throw = self.players.throw(&tables[table]);
                    throws += 1;
                    has_chance |= tables[table].outcomes.len() > 1;
                    self.machine.throw(throw)?
                }
                Prompt::Over => break,
            };
        }
        (self.choices, self.throws) = (choices, throws);
        self.had_alternative = has_chance || choices > moves;
        Ok(())
    }

    fn run_attentively(&mut self) -> Result<(), Fault> {
        self.applied.fill(0);
        self.lead_changes = 0;
        let (mut last_turn, mut last_leader) = (0, None);
        self.run(|this, prompt| {
            for event in this.machine.drain_events() {
                if let Event::Applied(clause) = event {
                    this.applied[clause.0 as usize] += 1;
                }
            }
            let turn = this.machine.state().turn();
            if this.follows_lead
                && (std::mem::replace(&mut last_turn, turn) != turn || prompt == Prompt::Over)
                && let Some(leader) = leader(&mut this.machine)?
            {
                this.lead_changes += u64::from(last_leader.replace(leader).is_some_and(|it| it != leader));
            }
            Ok(())
        })
    }

    pub fn verdict(&self) -> Option<Verdict> {
        if let Status::Finished { verdict, .. } = self.machine.state().status() {
            Some(verdict)
        } else {
            None
        }
    }

    /// Equal for games with the same record. Sweeps store it, so it may never change.
    pub fn record_fingerprint(&self) -> u64 {
        let board = &self.machine.game().board;
        // Places are numbered by each game's own tracks.
        let plain = |&(kind, value): &(Kind, i32)| {
            if kind == Kind::Place { board.square_of_place(value) } else { value }
        };
        self.machine.state().record().iter().map(|it| plain(it) as u64).fold(0, fingerprint)
    }

    /// Whether a measure that adds up without units had more than one occasion to.
    pub fn had_several_occasions(&self, measure: Measure) -> bool {
        let (game, state) = (self.machine.game(), self.machine.state());
        let Measure::Declared(index) = measure else { return false };
        !game.measure_is_ratio[index]
            && tallies(game, index).any(|tally| match tally.moment {
                Moment::GameEnd => false,
                Moment::TurnStart | Moment::TurnEnd => state.turn() > 1,
                Moment::Throw => self.throws > 1,
                Moment::Move | Moment::Landing | Moment::Capture => state.moves_played() > 1,
            })
    }

    #[inline]
    pub fn observe(&self, measure: Measure) -> Observation {
        let (state, verdict) = (self.machine.state(), self.verdict());
        let each_game = |amount: u64| Observation { amount: amount as i64, units: 1 };
        let whether = |holds: bool| each_game(u64::from(holds));
        let if_finished = |observation| if verdict.is_some() { observation } else { Observation::default() };
        match measure {
            Measure::Turns => if_finished(each_game(state.turn().into())),
            Measure::Moves => if_finished(each_game(state.moves_played())),
            Measure::FirstPlayerWins => if_finished(whether(verdict == Some(Verdict::Winner(0)))),
            Measure::Draws => whether(verdict == Some(Verdict::Draw)),
            Measure::Stalled => whether(state.status() == Status::Stalled),
            Measure::Capped => whether(state.status() == Status::Capped),
            Measure::Finished => whether(verdict.is_some()),
            Measure::Choices => {
                Observation { amount: self.choices as i64, units: state.moves_played() as i64 }
            }
            Measure::Captures => each_game(state.captured()),
            Measure::LeadChanges => each_game(self.lead_changes),
            // It has games of its own.
            Measure::Skill => Observation::default(),
            Measure::Declared(index) => {
                let total = self.machine.tallies()[index];
                let is_ratio = self.machine.game().measure_is_ratio[index];
                Observation { amount: total.added, units: if is_ratio { total.per } else { 1 } }
            }
            Measure::Ending(ending) => {
                whether(matches!(state.status(), Status::Finished { clause, .. } if clause == ending))
            }
        }
    }
}
