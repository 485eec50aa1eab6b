//! Monte Carlo tree search (UCT) with chance nodes.
//!
//! Each node is credited from the view of whoever chose it, so repeated turns and any number of
//! players need no special case. Only arithmetic that IEEE 754 fixes exactly is used.

use std::ops::Range;

use super::standing::{leader, winner};
use super::{Chance, GoOn};
use crate::engine::{Fault, Machine, Prompt, Status};

/// The weight of exploration, for rewards between 0 and 1.
const EXPLORATION: f64 = 1.0;
/// After so many throws and moves a playout goes to whoever is ahead.
const PLAYOUT_LENGTH: u32 = 4_000;
/// Past this the tree stops growing, which bounds memory in games with very many moves.
const MAX_NODES: usize = 4_000_000;
const ROOT: usize = 0;

#[derive(Clone, Default)]
struct Node {
    visits: u32,
    reward: f64,
    /// One for each legal move, or for each outcome of the throw. Empty until it is expanded.
    children: Range<usize>,
}

struct Search<'a, 'p> {
    root: &'a Machine<'p>,
    scratch: &'a mut Machine<'p>,
    chance: &'a mut Chance,
    nodes: Vec<Node>,
    /// The nodes entered in this iteration, each with the player on whose turn it was.
    trail: Vec<(usize, usize)>,
}

/// The move that was tried most often.
pub(super) fn choose<'p, E: From<Fault>>(
    root: &Machine<'p>,
    scratch: &mut Machine<'p>,
    iterations: u32,
    chance: &mut Chance,
    go_on: GoOn<E>,
) -> Result<usize, E> {
    let mut search = Search { root, scratch, chance, nodes: vec![Node::default()], trail: Vec::new() };
    search.expand(ROOT, root.moves().len());
    for _ in 0..iterations {
        go_on()?;
        search.iterate()?;
    }
    let candidates = search.nodes[search.nodes[ROOT].children.clone()].iter().enumerate();
    let best =
        candidates.max_by(|(_, a), (_, b)| a.visits.cmp(&b.visits).then(a.reward.total_cmp(&b.reward)));
    Ok(best.map_or(0, |(index, _)| index))
}

impl Search<'_, '_> {
    fn iterate(&mut self) -> Result<(), Fault> {
        let prompt = self.descend()?;
        let winner = self.play_out(prompt)?;
        let even_share = 1.0 / self.root.game().players.len().max(2) as f64;
        self.nodes[ROOT].visits += 1;
        for (node, player) in self.trail.drain(..) {
            let node = &mut self.nodes[node];
            node.visits += 1;
            node.reward +=
                winner.map_or(even_share, |winner| f64::from(self.root.game().are_allies(winner, player)));
        }
        Ok(())
    }

    /// Plays from the root to a node that has never been visited, or to the end of the game.
    fn descend(&mut self) -> Result<Prompt, Fault> {
        self.scratch.restore(self.root.state());
        let index = self.select(ROOT);
        let mut node = self.enter(ROOT, index);
        let mut prompt = self.scratch.play(self.root.moves()[index])?;
        while self.nodes[node].visits > 0 && self.nodes.len() < MAX_NODES {
            prompt = match prompt {
                Prompt::Over => break,
                Prompt::Move => {
                    self.expand(node, self.scratch.moves().len());
                    let index = self.select(node);
                    node = self.enter(node, index);
                    self.scratch.play(self.scratch.moves()[index])?
                }
                Prompt::Throw(table) => {
                    let table = &self.root.game().throws[table];
                    let throw = self.chance.throw(table);
                    self.expand(node, table.outcomes.len());
                    node = self.enter(node, table.outcomes.partition_point(|(other, _)| *other < throw));
                    self.scratch.throw(throw)?
                }
            };
        }
        Ok(prompt)
    }

    fn expand(&mut self, node: usize, branches: usize) {
        if self.nodes[node].children.is_empty() {
            let first = self.nodes.len();
            self.nodes.resize(first + branches, Node::default());
            self.nodes[node].children = first..first + branches;
        }
    }

    fn enter(&mut self, parent: usize, index: usize) -> usize {
        let child = self.nodes[parent].children.start + index;
        self.trail.push((child, self.scratch.state().mover()));
        child
    }

    /// An untried move, drawn by lot; when all have been tried, that with the highest upper bound.
    fn select(&mut self, node: usize) -> usize {
        let parent = &self.nodes[node];
        let children = &self.nodes[parent.children.clone()];
        let mut untried = (0..children.len()).filter(|index| children[*index].visits == 0);
        if let Some(index) = untried.nth(self.chance.below(untried.clone().count())) {
            return index;
        }
        let log = logarithm(parent.visits);
        let bounds = children.iter().map(|child| {
            let visits = f64::from(child.visits);
            child.reward / visits + EXPLORATION * (log / visits).sqrt()
        });
        bounds.enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(index, _)| index)
    }

    /// Plays on at random, and gives the winner if there is one.
    fn play_out(&mut self, mut prompt: Prompt) -> Result<Option<usize>, Fault> {
        let machine = &mut *self.scratch;
        for _ in 0..PLAYOUT_LENGTH {
            prompt = match prompt {
                Prompt::Move => machine.play(machine.moves()[self.chance.below(machine.moves().len())])?,
                Prompt::Throw(table) => machine.throw(self.chance.throw(&machine.game().throws[table]))?,
                Prompt::Over => break,
            };
        }
        if machine.state().status() == Status::Playing {
            leader(machine)
        } else {
            Ok(winner(machine.state()))
        }
    }
}

/// The natural logarithm, straight between powers of two. `f64::ln` differs between platforms.
fn logarithm(number: u32) -> f64 {
    let power = number.max(1).ilog2();
    (f64::from(power) + f64::from(number) / f64::from(1_u32 << power) - 1.0) * std::f64::consts::LN_2
}
