//! Where a turn is one throw and one move: judging a move by every throw that can follow, and the best reply to each.

use super::judge::{Judge, Prospect, Rated, put_best_first};
use super::network::Outlook;
use crate::compile::Game;
use crate::compile::ir::Action;
use crate::engine::{Fault, Machine, Move, Prompt};

/// Positions between the throws of one turn are never learnt, and so cannot be judged.
pub(super) fn throws_come_singly(game: &Game) -> bool {
    let throws = game.sides[0].steps.iter().filter(|step| matches!(step.action, Action::Throw(_)));
    throws.count() == 1 && game.throws.iter().flat_map(|table| &table.outcomes).all(|(throw, _)| !throw.again)
}

/// The best of the candidates, and where it leads. They are taken from the likeliest on, for so many steps.
pub(super) fn best(
    judge: &mut Judge,
    machine: &mut Machine,
    candidates: &[Move],
    steps: u64,
) -> Result<Rated, Fault> {
    let (root, game, limit) = (machine.state().clone(), machine.game(), judge.steps + steps);
    let mut ranked = Vec::new();
    for next in candidates {
        let prospect =
            machine.trying(*next, |after, prompt| judge.prospect(after, prompt, root.mover()))??;
        ranked.push((*next, prospect));
    }
    put_best_first(&mut ranked);
    let mut best = (ranked[0].0, Prospect::NONE);
    for (next, mut prospect) in ranked {
        machine.restore(&root);
        if let Prompt::Throw(table) = machine.play(next)? {
            prospect =
                Prospect::of(&over_every_throw(judge, machine, table)?, root.mover(), game).as_estimate();
        }
        best = if prospect.worth > best.1.worth { (next, prospect) } else { best };
        if judge.steps >= limit {
            break;
        }
    }
    Ok(best)
}

fn over_every_throw(judge: &mut Judge, machine: &mut Machine, table: usize) -> Result<Outlook, Fault> {
    let (game, before) = (machine.game(), machine.state().clone());
    let (mut mean, mut replies) = (Outlook::default(), Vec::new());
    for (throw, odds) in &game.throws[table].outcomes {
        machine.restore(&before);
        let outlook = match machine.throw(*throw)? {
            Prompt::Move => after_the_best_reply(judge, machine, &mut replies)?,
            prompt => judge.outlook(machine, prompt)?,
        };
        mean = std::array::from_fn(|ending| mean[ending] + outlook[ending] * odds.as_f64() as f32);
    }
    Ok(mean)
}

fn after_the_best_reply(
    judge: &mut Judge,
    machine: &mut Machine,
    replies: &mut Vec<Move>,
) -> Result<Outlook, Fault> {
    let (mover, game) = (machine.state().mover(), machine.game());
    let mut best = (f32::MIN, Outlook::default());
    replies.clear();
    judge.allowed(machine, replies)?;
    for reply in replies {
        let outlook = machine.trying(*reply, |after, prompt| judge.outlook(after, prompt))??;
        let worth = Prospect::of(&outlook, mover, game).worth;
        best = if worth > best.0 { (worth, outlook) } else { best };
    }
    Ok(best.1)
}
