//! From the rules to a player: a first look at the game, the lessons, and the trials of what has been learnt.

use std::sync::Arc;

use super::learning::Pupil;
use super::network::Network;
use super::senses::Senses;
use super::trial::{Rival, trial};
use super::{Effort, Record, Skilled};
use crate::agents::standing::margin;
use crate::agents::{Chance, Halt, Players};
use crate::compile::Game;
use crate::engine::{Fault, Machine, Program, Prompt, Watch};

/// Learning is told in so many parts.
pub const LESSONS: u64 = 20;
/// At the usual effort, learning ends after so many steps or games.
const STEPS: u64 = 4_500_000;
const GAMES: u64 = 100_000;
/// A duellist begins as the player who plays freely, and so needs only this part of them.
const DUEL_DIVISOR: u64 = 2;
/// Each trial has at most this part of the steps.
const TRIAL_DIVISOR: u64 = 7;
/// So many random games show the size of a lead and the length of a game.
const FIRST_GAMES: u64 = 15;
/// A game is given up when it has lasted so many times as long as those, within these numbers of throws and moves.
const PATIENCE: u32 = 4;
const LEAST_PATIENCE: u32 = 1_000;
const MOST_PATIENCE: u32 = 8_000;
/// The streams of a seed from here on are for learning. Those below are the seats'.
const FIRST_STREAM: u64 = 1 << 32;

/// All that decides what a player will be.
#[derive(Clone)]
pub struct Course {
    pub game: Arc<Game>,
    pub effort: Effort,
    pub seed: u64,
    /// Among [`super::LEARNERS`].
    pub learner: usize,
    /// For a duel, in which one seat follows the game's advice and the others do the opposite: the player to start from.
    pub duel_from: Option<Arc<Skilled>>,
}

impl Course {
    /// `goes_on` is asked after each game, and told how many lessons have ended since it last was.
    pub fn learn(&self, goes_on: &dyn Fn(u64) -> bool) -> Result<Skilled, Halt<Fault>> {
        let report = |lessons| if goes_on(lessons) { Ok(()) } else { Err(Halt::Stopped) };
        let program = &Program::new(self.game.clone(), Watch::Nothing);
        let (players, effort, is_duel) = (self.game.players.len(), self.effort, self.duel_from.is_some());
        let (record, has_choices) = match &self.duel_from {
            Some(free) => (free.record, true),
            None => first_look(program, &report)?,
        };
        let senses = senses(program, &record)?;
        let mut chance = Chance::new(self.seed, self.learner as u64, FIRST_STREAM + u64::from(is_duel));
        let network = match &self.duel_from {
            Some(free) => free.network.clone(),
            None => Network::new(senses.inputs(), players, senses.leads(), &mut chance),
        };
        let [steps, games] = [STEPS, GAMES].map(|it| effort.of(it / if is_duel { DUEL_DIVISOR } else { 1 }));
        let (mut half_learnt, mut lessons) = (network.clone(), 0);
        let novice = Skilled { senses, network, effort, record: Record { games: 0, ..record } };
        let mut pupil = Pupil::new(program, novice, chance.fork());
        let mut done = if has_choices { 0.0 } else { 1.0 };
        while done < 1.0 {
            pupil.practise(is_duel.then_some(pupil.games() as usize % players), 1.0 - done)?;
            let before = done;
            done = (pupil.steps as f32 / steps as f32).max(pupil.games() as f32 / games as f32);
            if before < 0.5 && done >= 0.5 {
                half_learnt.clone_from(&pupil.player.network);
            }
            // The last lesson is the trials.
            let ended = (done.min(1.0) * (LESSONS - 1) as f32) as u64;
            report(ended - std::mem::replace(&mut lessons, ended))?;
        }
        let mut player = pupil.player;
        if has_choices && !is_duel {
            let earlier =
                Skilled { senses: self::senses(program, &record)?, network: half_learnt, effort, record };
            let mut against =
                |rival| trial(program, &player, rival, steps / TRIAL_DIVISOR, chance.fork(), &report);
            (player.record.against_greedy, player.record.against_half_learnt) =
                (against(Rival::Greedy)?, against(Rival::Skilled(&earlier))?);
        }
        report(LESSONS - lessons).map(|()| player)
    }
}

pub(super) fn senses(program: &Program, record: &Record) -> Result<Senses, Fault> {
    let mut machine = Machine::new(program, u32::MAX);
    machine.start()?;
    Ok(Senses::new(program.game(), machine.state(), record.unit_of_lead))
}

/// What random games show, the same for every seed; and whether anyone had a choice in them.
fn first_look(
    program: &Program,
    report: &dyn Fn(u64) -> Result<(), Halt<Fault>>,
) -> Result<(Record, bool), Halt<Fault>> {
    let mut machine = Machine::new(program, u32::MAX);
    let mut players = Players::at_random(program.game().players.len(), FIRST_STREAM);
    let (mut lengths, mut leads, mut has_choices) = (Vec::new(), Vec::new(), false);
    for number in 1..=FIRST_GAMES {
        players.begin(number);
        let (mut prompt, mut length) = (machine.start()?, 0);
        while prompt != Prompt::Over && length < MOST_PATIENCE / PATIENCE {
            has_choices |= prompt == Prompt::Move && machine.moves().len() > 1;
            (prompt, length) = (players.answer(&mut machine, prompt)?, length + 1);
            leads.push(margin(&mut machine, 0)?.unsigned_abs());
        }
        // What has not been seen of a long game may have choices.
        has_choices |= prompt != Prompt::Over;
        lengths.push(length);
        report(0)?;
    }
    lengths.sort_unstable();
    leads.sort_unstable();
    let usual_lead =
        leads.get(leads.len() * 2 / 3).map_or(1, |lead| *lead.clamp(&1, &u32::MAX.into()) as u32);
    let patience = (PATIENCE * lengths[lengths.len() / 2]).max(LEAST_PATIENCE);
    let has_choices = has_choices || program.game().has_chance();
    Ok((Record { unit_of_lead: usual_lead, patience, ..Record::default() }, has_choices))
}
