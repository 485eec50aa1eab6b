//! Counting the sequences of moves, to check a set of rules against another program.

use super::runner::{Halt, Runner};
use crate::engine::{Fault, Machine, Move, Program, Prompt};

/// How many sequences there are of exactly 1, 2, ... `depth` moves, in a game without chance.
pub fn perft(
    program: &Program,
    depth: usize,
    max_turns: u32,
    runner: Runner,
) -> Result<Vec<u64>, Halt<Fault>> {
    let mut machine = Machine::new(program, max_turns);
    let mut counts = vec![0; depth];
    if machine.start().map_err(Halt::Fault)? == Prompt::Move {
        count(&mut machine, &mut counts, &mut vec![Vec::new(); depth], runner)?;
    }
    Ok(counts)
}

fn count(
    machine: &mut Machine,
    counts: &mut [u64],
    saved: &mut [Vec<Move>],
    runner: Runner,
) -> Result<(), Halt<Fault>> {
    let ([here, deeper @ ..], [moves, spare @ ..]) = (counts, saved) else { return Ok(()) };
    *here += machine.moves().len() as u64;
    if deeper.is_empty() {
        return Ok(());
    }
    runner.go_on()?;
    machine.moves().clone_into(moves);
    for chosen in moves {
        let go_deeper = |machine: &mut Machine, prompt| match prompt {
            Prompt::Move => count(machine, deeper, spare, runner),
            _ => Ok(()),
        };
        machine.trying(*chosen, go_deeper).map_err(Halt::Fault)??;
    }
    Ok(())
}
