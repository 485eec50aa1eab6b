//! How strong a player has become.

use serde::{Deserialize, Serialize};

use super::learning::STEPS_IN_A_GAME;
use super::{Skilled, Thinker};
use crate::agents::{Chance, Halt, greedy, verdict};
use crate::compile::Verdict;
use crate::engine::{Fault, Machine, Program, Prompt};

/// For each seat.
const MOST_ROUNDS: u32 = 100;

/// Games, by how they ended for one player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub won: u32,
    pub lost: u32,
    /// Or ended with no winner.
    pub drawn: u32,
    /// Stalled, or given up as too long.
    pub unfinished: u32,
}

impl Score {
    pub fn games(self) -> u32 {
        self.won + self.lost + self.drawn + self.unfinished
    }

    pub fn plus(self, more: Self) -> Self {
        Self {
            won: self.won + more.won,
            lost: self.lost + more.lost,
            drawn: self.drawn + more.drawn,
            unfinished: self.unfinished + more.unfinished,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Rival<'a> {
    Greedy,
    Skilled(&'a Skilled),
}

/// The player takes each seat in turn and the rival all the others, round after round until the steps are used.
pub(super) fn trial(
    program: &Program,
    player: &Skilled,
    rival: Rival,
    steps: u64,
    mut chance: Chance,
    report: &dyn Fn(u64) -> Result<(), Halt<Fault>>,
) -> Result<Score, Halt<Fault>> {
    let [mut machine, mut scratch] = [(); 2].map(|()| Machine::new(program, u32::MAX));
    let (game, mut thinker, mut score) = (program.game(), Thinker::new(program), Score::default());
    for _ in 0..MOST_ROUNDS {
        for seat in 0..game.players.len() {
            thinker.forget();
            let mut prompt = machine.start()?;
            let limit = thinker.steps + STEPS_IN_A_GAME + player.effort.of(STEPS_IN_A_GAME);
            for _ in 0..player.record.patience {
                thinker.steps += 1;
                prompt = match prompt {
                    Prompt::Over => break,
                    _ if thinker.steps > limit => break,
                    Prompt::Throw(table) => machine.throw(chance.throw(&game.throws[table]))?,
                    Prompt::Move => {
                        let is_ally = game.are_allies(machine.state().mover(), seat);
                        let index = match rival {
                            _ if is_ally => thinker.choose(player, &machine, &mut chance),
                            Rival::Skilled(rival) => thinker.choose(rival, &machine, &mut chance),
                            Rival::Greedy => greedy::choose(&machine, &mut scratch, &mut chance),
                        };
                        machine.play(machine.moves()[index?])?
                    }
                };
            }
            match verdict(machine.state()) {
                Some(Verdict::Winner(winner)) if game.are_allies(winner, seat) => score.won += 1,
                Some(Verdict::Winner(_)) => score.lost += 1,
                Some(_) => score.drawn += 1,
                None => score.unfinished += 1,
            }
            report(0)?;
        }
        if thinker.steps >= steps {
            break;
        }
    }
    Ok(score)
}
