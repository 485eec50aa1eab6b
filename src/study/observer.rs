//! Playing one game to measure it.

use super::meaning::tallies;
use super::measures::{Aspect, Measure};
use super::parallel::{GameFault, Studied};
use super::runner::{Halt, Runner};
use super::simulate::Plan;
use super::statistics::Observation;
use crate::agents::skilled::follower_in;
use crate::agents::{Mind, Players, leader, verdict, winner};
use crate::compile::{Game, Kind, Verdict};
use crate::engine::{Event, Fault, Machine, Program, Prompt, Status};
use crate::syntax::Moment;

/// A share of the legal moves is added up in so many parts.
const PARTS: i64 = 10_000;

/// What came of a piece of advice in one game. See [`Aspect`].
#[derive(Default)]
struct Heed {
    occasions: i64,
    followed: i64,
    /// In [`PARTS`].
    by_chance: i64,
}

impl Heed {
    fn note(&mut self, machine: &mut Machine, chosen: usize) -> Result<(), Fault> {
        let (moves, mut allowed, mut is_followed) = (machine.moves().len(), 0, false);
        for index in 0..moves {
            if !machine.is_ill_advised(machine.moves()[index])? {
                allowed += 1;
                is_followed |= index == chosen;
            }
        }
        if (1..moves).contains(&allowed) {
            self.occasions += 1;
            self.followed += i64::from(is_followed);
            self.by_chance += PARTS * allowed as i64 / moves as i64;
        }
        Ok(())
    }
}

/// The fingerprint of a series with one more item.
pub(super) fn fingerprint(so_far: u64, item: u64) -> u64 {
    (so_far.rotate_left(23) ^ item).wrapping_add(1 << 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// A value as games can compare it. Places are numbered by each game's own tracks, so they become squares.
pub(super) fn plain(game: &Game, kind: Kind, value: i32) -> i32 {
    if kind == Kind::Place { game.board.square_of_place(value) } else { value }
}

/// Plays one game after another, and answers for the last.
pub struct Observer<'p> {
    pub(super) machine: Machine<'p>,
    players: Players<'p>,
    plan: &'p Plan,
    runner: Runner<'p>,
    game_number: u64,
    follows_lead: bool,
    /// If advice is measured.
    heed: Option<Heed>,
    /// How often each clause applied, by its id; empty unless asked for, of a program that watches everything.
    pub(super) applied: Vec<u64>,
    /// The legal moves, for each time that a move or a part of one was chosen.
    choices: Observation,
    lead_changes: u64,
    throws: u64,
    /// Whether any throw could have fallen otherwise, or any move had another beside it.
    pub(super) had_alternative: bool,
}

impl<'p> Observer<'p> {
    pub fn new(program: &'p Program, plan: &'p Plan, minds: &[Mind], runner: Runner<'p>) -> Self {
        Self {
            machine: Machine::new(program, plan.max_turns),
            players: Players::new(minds, plan.seed),
            plan,
            runner,
            game_number: 1,
            heed: plan.measures.iter().any(|it| matches!(it, Measure::Advice(_))).then(Heed::default),
            follows_lead: plan.measures.contains(&Measure::LeadChanges),
            applied: Vec::new(),
            choices: Observation::default(),
            lead_changes: 0,
            throws: 0,
            had_alternative: false,
        }
    }

    pub fn play(&mut self, game_number: u64) -> Studied<()> {
        self.players.begin(game_number);
        self.game_number = game_number;
        let is_plain = !self.follows_lead && self.applied.is_empty() && self.heed.is_none();
        let played = if is_plain { self.run(|_, _| Ok(()), |_, _| Ok(())) } else { self.run_attentively() };
        let Plan { seed, agents, .. } = self.plan;
        played.map_err(|halt| halt.map(|fault| GameFault::new(fault, *seed, game_number, agents)))
    }

    /// `look` is called at the start and after each throw and move, and `weigh` with each choice before it is played.
    #[inline(always)]
    fn run(
        &mut self,
        mut look: impl FnMut(&mut Self, Prompt) -> Result<(), Fault>,
        weigh: impl Fn(&mut Self, usize) -> Result<(), Fault>,
    ) -> Result<(), Halt<Fault>> {
        let tables = &self.machine.game().throws;
        let (mut moves, mut choices, mut throws, mut has_chance) = (0, 0, 0, false);
        let mut prompt = self.machine.start()?;
        loop {
            look(self, prompt)?;
            prompt = match prompt {
                Prompt::Move => {
                    let index = self.players.choose_while(&self.machine, &|| self.runner.may_think())?;
                    weigh(self, index)?;
                    (moves, choices) = (moves + 1, choices + self.machine.moves().len() as i64);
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
        (self.choices, self.throws) = (Observation { amount: choices, units: moves }, throws);
        self.had_alternative = has_chance || choices > moves;
        Ok(())
    }

    fn run_attentively(&mut self) -> Result<(), Halt<Fault>> {
        self.applied.fill(0);
        self.lead_changes = 0;
        let (mut last_turn, mut last_leader) = (0, None);
        self.heed.iter_mut().for_each(|heed| *heed = Heed::default());
        let weigh = |this: &mut Self, chosen| {
            this.heed.as_mut().map_or(Ok(()), |it| it.note(&mut this.machine, chosen))
        };
        let look = |this: &mut Self, prompt| {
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
        };
        self.run(look, weigh)
    }

    pub fn has_won(&self, player: usize) -> bool {
        self.machine.game().has_won(player, verdict(self.machine.state()))
    }

    /// Equal for games with the same record. Sweeps store it, so it may never change.
    pub fn record_fingerprint(&self) -> u64 {
        let record = self.machine.state().record().iter();
        record.map(|&(kind, value)| plain(self.machine.game(), kind, value) as u64).fold(0, fingerprint)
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
        let (game, state) = (self.machine.game(), self.machine.state());
        let verdict = verdict(state);
        let each_game = |amount: u64| Observation { amount: amount as i64, units: 1 };
        let whether = |holds: bool| each_game(u64::from(holds));
        let has_won = |player| whether(self.has_won(player));
        let if_finished = |observation| if verdict.is_some() { observation } else { Observation::default() };
        match measure {
            Measure::Turns => if_finished(each_game(state.turn().into())),
            Measure::Moves => if_finished(each_game(state.moves_played())),
            Measure::FirstPlayerWins => if_finished(has_won(0)),
            Measure::Draws => whether(verdict == Some(Verdict::Draw)),
            Measure::Stalled => whether(state.status() == Status::Stalled),
            Measure::Capped => whether(state.status() == Status::Capped),
            Measure::Finished => whether(verdict.is_some()),
            Measure::Choices => self.choices,
            Measure::Captures => each_game(state.captured()),
            Measure::LeadChanges => each_game(self.lead_changes),
            // It has games of its own.
            Measure::Skill => Observation::default(),
            Measure::Declared(index) => {
                let totals = self.machine.tallies();
                let of_winner = match (game.winners_tallies[index], winner(state)) {
                    (None, _) => 0,
                    (Some(first), Some(winner)) => {
                        game.allies(winner).map(|it| totals[first + it].added).fold(0, i64::saturating_add)
                    }
                    (Some(_), None) => return Observation::default(),
                };
                let units = if game.measure_is_ratio[index] { totals[index].per } else { 1 };
                Observation { amount: totals[index].added.saturating_add(of_winner), units }
            }
            Measure::Advice(aspect) => {
                let Some(heed) = &self.heed else { return Observation::default() };
                let seats = game.players.len();
                let follower = follower_in(self.game_number, seats);
                match aspect {
                    Aspect::FollowerWins => has_won(follower),
                    Aspect::OppositeWins => has_won((follower + 1) % seats),
                    Aspect::Followed => Observation { amount: heed.followed, units: heed.occasions },
                    Aspect::ByChance => Observation { amount: heed.by_chance, units: heed.occasions * PARTS },
                    Aspect::Occasions => each_game(heed.occasions as u64),
                }
            }
            Measure::Ending(ending) => {
                whether(matches!(state.status(), Status::Finished { clause, .. } if clause == ending))
            }
        }
    }
}
