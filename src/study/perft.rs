//! Counting the sequences of moves, to check a set of rules against another program.

use super::runner::{Halt, Runner};
use crate::engine::{Fault, Machine, Move, Program, Prompt};

/// A move may go on for ever.
const MOST_PARTS: usize = 200;

/// How many sequences there are of exactly 1, 2, ... `depth` moves, in a game without chance. A move that goes on
/// counts once for each way of completing it.
pub fn perft(
    program: &Program,
    depth: usize,
    max_turns: u32,
    runner: Runner,
) -> Result<Vec<u64>, Halt<Fault>> {
    let mut machine = Machine::new(program, max_turns);
    let mut counts = vec![0; depth];
    if machine.start()? == Prompt::Move {
        count(&mut machine, &mut counts, &mut Vec::new(), 0, runner)?;
    }
    Ok(counts)
}

/// `waiting` holds the moves of each position on the way here, and `parts` is how often a move has gone on in it.
fn count(
    machine: &mut Machine,
    counts: &mut [u64],
    waiting: &mut Vec<Move>,
    parts: usize,
    runner: Runner,
) -> Result<(), Halt<Fault>> {
    let first = waiting.len();
    match counts {
        [] => return Ok(()),
        [last] if machine.game().sequels.is_empty() => *last += machine.moves().len() as u64,
        _ if parts > MOST_PARTS => return Err(Fault::too_many_parts(machine.game()).into()),
        _ => {
            runner.go_on()?;
            waiting.extend(machine.moves());
        }
    }
    for index in first..waiting.len() {
        let chosen = waiting[index];
        let go_deeper = |machine: &mut Machine, prompt| {
            if machine.is_continuing() {
                return count(machine, counts, waiting, parts + 1, runner);
            }
            counts[0] += 1;
            if prompt == Prompt::Move {
                count(machine, &mut counts[1..], waiting, parts, runner)
            } else {
                Ok(())
            }
        };
        machine.trying(chosen, go_deeper)??;
    }
    waiting.truncate(first);
    Ok(())
}
