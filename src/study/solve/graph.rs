//! Games with chance or with cycles: list every position, then pass values back until they settle.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::perfect::best_for;
use super::{Bounds, Ending, Positions, Refusal, Stake, TOLERANCE};
use crate::engine::{Fault, Machine, Prompt, State};
use crate::study::runner::{Runner, Stopped};

/// Memory for the positions that wait their turn. Beyond it, they are played out again from the start.
const WAITING_BYTES: usize = 128 << 20;
/// What a state takes apart from its position's numbers.
const STATE_OVERHEAD: usize = 512;
/// A round that moves no value by more than this changes nothing that is reported.
const STANDSTILL: f64 = 1e-15;
const MAX_EDGES_FOLLOWED: usize = 4_000_000_000;

#[derive(Clone, Copy)]
enum Kind {
    FirstPlayer,
    SecondPlayer,
    Throw(usize),
    Over(Ending),
}

struct Node {
    kind: Kind,
    edges: Range<usize>,
}

/// Node 0 is the start, and the others follow in order of their distance from it.
pub struct Graph {
    nodes: Vec<Node>,
    edges: Vec<u32>,
    /// By throw table, in the order of a throw's edges.
    chances: Vec<Vec<f64>>,
    positions: FxHashMap<Box<[u8]>, u32>,
}

/// For each node, the least and the most that it is worth.
pub struct Values {
    bounds: Vec<[f64; 2]>,
    /// When each last moved, in an order in which a won position comes after the move that wins it.
    settled_at: Vec<u64>,
    changes: u64,
}

struct Explorer<'p> {
    machine: Machine<'p>,
    positions: Positions<'p>,
    endings: FxHashMap<Ending, u32>,
    nodes: Vec<Node>,
    /// The node and the choice by which each was first reached.
    origins: Vec<(u32, u32)>,
    waiting: VecDeque<(usize, State)>,
}

impl Explorer<'_> {
    /// The node of the machine's position, which is added if it is new.
    fn visit(&mut self, prompt: Prompt, origin: (u32, u32)) -> Result<u32, Refusal> {
        let new = self.nodes.len() as u32;
        let kind = match prompt {
            Prompt::Over => Kind::Over(Ending::of(&mut self.machine)?),
            Prompt::Throw(table) => Kind::Throw(table),
            Prompt::Move if self.machine.state().mover() == 0 => Kind::FirstPlayer,
            Prompt::Move => Kind::SecondPlayer,
        };
        let node = match kind {
            Kind::Over(ending) => *self.endings.entry(ending).or_insert(new),
            _ => self.positions.number(&self.machine, new)?,
        };
        if node != new {
            return Ok(node);
        }
        let waiting_bytes = self.waiting.len() * (self.positions.writer.unpacked_size() + STATE_OVERHEAD);
        if prompt != Prompt::Over && waiting_bytes < WAITING_BYTES {
            self.waiting.push_back((self.nodes.len(), self.machine.state().clone()));
        }
        self.nodes.push(Node { kind, edges: 0..0 });
        self.origins.push(origin);
        Ok(new)
    }

    /// Puts the machine in the position of the next node to be expanded.
    fn return_to(&mut self, node: usize) -> Result<Prompt, Fault> {
        if let Some((_, state)) = self.waiting.pop_front_if(|(waiting, _)| *waiting == node) {
            self.machine.restore(&state);
            return self.machine.prompt();
        }
        let ancestry = std::iter::successors(Some(node), |node| Some(self.origins[*node].0 as usize));
        let line: Vec<_> = ancestry.take_while(|node| *node > 0).map(|node| self.origins[node].1).collect();
        let mut prompt = self.machine.start()?;
        for choice in line.into_iter().rev().map(|choice| choice as usize) {
            prompt = match prompt {
                Prompt::Throw(table) => self.throw(table, choice)?,
                _ => self.machine.play(self.machine.moves()[choice])?,
            };
        }
        Ok(prompt)
    }

    fn throw(&mut self, table: usize, outcome: usize) -> Result<Prompt, Fault> {
        self.machine.throw(self.machine.game().throws[table].outcomes[outcome].0)
    }

    fn expand(&mut self, node: usize, edges: &mut Vec<u32>) -> Result<(), Refusal> {
        let prompt = self.return_to(node)?;
        let (state, moves) = (self.machine.state().clone(), self.machine.moves().to_vec());
        let choices = match prompt {
            Prompt::Throw(table) => self.machine.game().throws[table].outcomes.len(),
            _ => moves.len(),
        };
        self.nodes[node].edges = edges.len()..edges.len() + choices;
        for choice in 0..choices as u32 {
            self.machine.restore(&state);
            let next = match prompt {
                Prompt::Throw(table) => self.throw(table, choice as usize)?,
                _ => self.machine.play(moves[choice as usize])?,
            };
            edges.push(self.visit(next, (node as u32, choice))?);
        }
        Ok(())
    }
}

impl Graph {
    pub(super) fn explore<'p>(mut machine: Machine<'p>, positions: Positions<'p>) -> Result<Self, Refusal> {
        let chances = (machine.game().throws.iter())
            .map(|table| table.outcomes.iter().map(|(_, odds)| odds.as_f64()).collect())
            .collect();
        let prompt = machine.start()?;
        let (endings, nodes, origins, waiting) = Default::default();
        let mut explorer = Explorer { machine, positions, endings, nodes, origins, waiting };
        explorer.visit(prompt, (0, 0))?;
        let (mut edges, mut next) = (Vec::new(), 0);
        while let Some(node) = explorer.nodes.get(next) {
            if !matches!(node.kind, Kind::Over(_)) {
                explorer.expand(next, &mut edges)?;
            }
            next += 1;
        }
        Ok(Self { nodes: explorer.nodes, edges, chances, positions: explorer.positions.numbers })
    }

    pub fn positions(&self) -> usize {
        self.nodes.iter().filter(|node| !matches!(node.kind, Kind::Over(_))).count()
    }

    pub fn has_draws(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.kind, Kind::Over(Ending::Finished { outcome: 0, .. })))
    }

    pub(super) fn bounds(&self, stake: Stake, runner: Runner) -> Result<Bounds, Stopped> {
        let (values, is_settled) = self.settle(stake, 1, runner)?;
        Ok(Bounds { least: values.bounds[0][0], most: values.bounds[0][1], is_settled })
    }

    pub(super) fn outcomes(&self, runner: Runner) -> Result<Values, Stopped> {
        Ok(self.settle(Stake::Outcome, self.nodes.len(), runner)?.0)
    }

    /// Raises one set of values from the worst and lowers another from the best, until those of the first so many
    /// nodes meet. The true value is between them after every round, so the error is known and not estimated.
    fn settle(&self, stake: Stake, wanted: usize, runner: Runner) -> Result<(Values, bool), Stopped> {
        let initial = |node: &Node| match node.kind {
            Kind::Over(ending) => ending.value(stake).map_or(stake.extremes(), |value| [value; 2]),
            _ => stake.extremes(),
        };
        let bounds = self.nodes.iter().map(initial).collect();
        let mut values = Values { bounds, settled_at: vec![0; self.nodes.len()], changes: 0 };
        let (mut rounds, mut is_settled) = (0..MAX_EDGES_FOLLOWED / self.edges.len().max(1_000), false);
        while !is_settled && rounds.next().is_some() {
            runner.go_on()?;
            is_settled = !self.pass_back(&mut values)
                || values.bounds[..wanted].iter().all(|[least, most]| most - least <= TOLERANCE);
        }
        Ok((values, is_settled))
    }

    /// None in a position that is not in the graph.
    pub(super) fn best_moves(&self, key: &[u8], values: &Values) -> Vec<usize> {
        let Some(&index) = self.positions.get(key) else { return Vec::new() };
        let (node, index) = (&self.nodes[index as usize], index as usize);
        let next = |edge: usize| self.edges[node.edges.start + edge] as usize;
        let middle = |node: usize| values.bounds[node][0].midpoint(values.bounds[node][1]);
        let worths: Vec<_> = (0..node.edges.len()).map(|edge| middle(next(edge))).collect();
        let mut best = best_for(usize::from(matches!(node.kind, Kind::SecondPlayer)), &worths);
        // He who is sure to win must not go round in circles.
        let gains_ground = |edge: &usize| values.settled_at[next(*edge)] < values.settled_at[index];
        if middle(index).abs() == 1.0 && best.iter().any(gains_ground) {
            best.retain(gains_ground);
        }
        best
    }

    /// Returns whether any value has moved.
    fn pass_back(&self, Values { bounds: values, settled_at, changes }: &mut Values) -> bool {
        let before = *changes;
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let next = self.edges[node.edges.clone()].iter().map(|next| values[*next as usize]);
            let new = match node.kind {
                Kind::Over(_) => None,
                Kind::FirstPlayer => next.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]),
                Kind::SecondPlayer => next.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]),
                Kind::Throw(table) => (next.zip(&self.chances[table]))
                    .map(|(value, chance)| [value[0] * chance, value[1] * chance])
                    .reduce(|a, b| [a[0] + b[0], a[1] + b[1]]),
            };
            if let Some(new) = new {
                let old = std::mem::replace(&mut values[index], new);
                if new[0] > old[0] + STANDSTILL || new[1] < old[1] - STANDSTILL {
                    *changes += 1;
                    settled_at[index] = *changes;
                }
            }
        }
        *changes > before
    }
}
