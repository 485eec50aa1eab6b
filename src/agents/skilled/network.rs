//! A small neural network that says how a game is likely to end.
//!
//! It only adds, multiplies, divides and takes square roots, in a fixed order. IEEE 754 makes those exact, so every
//! platform learns the same weights.

use std::array::from_fn;

use crate::agents::Chance;
use crate::compile::MAX_PLAYERS;

pub const UNITS: usize = 32;
/// The last so many units pass their sum on as it is, so that what is simply additive is learnt at once.
const LINEAR_UNITS: usize = 4;

/// What a row's past gradients are taken to come to before it has any, so that its first steps are short.
const CAUTION: f32 = 4.0;
/// Of the outputs, against that of the inputs.
const OUTPUT_PACE: f32 = 0.5;

pub type Row = [f32; UNITS];

/// The chance that each player wins, from the mover on, and then that nobody does.
pub type Outlook = [f32; MAX_PLAYERS + 1];

/// One thing seen in a position, and how much of it.
#[derive(Clone, Copy)]
pub struct Input {
    pub index: u32,
    pub amount: f32,
}

#[derive(Clone, PartialEq)]
pub struct Network {
    /// One for each input.
    pub inputs: Vec<Row>,
    /// One for each way of ending.
    pub outputs: Vec<Row>,
}

/// Below these a unit is silent.
const FLOORS: Row = {
    let (mut floors, mut unit) = ([f32::MIN; UNITS], 0);
    while unit < UNITS - LINEAR_UNITS {
        floors[unit] = 0.0;
        unit += 1;
    }
    floors
};

#[inline(always)]
fn add_to(sum: &mut Row, row: &Row, times: f32) {
    for unit in 0..UNITS {
        sum[unit] += row[unit] * times;
    }
}

/// In four lanes, since a compiler may not reorder a sum.
#[inline(always)]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut lanes = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        lanes = from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

/// Close to e^x, for x up to 0. `f32::exp` differs between platforms.
#[inline(always)]
fn exponential(x: f32) -> f32 {
    let small = x.max(-20.0) / 32.0;
    (0..5).fold(1.0 + small + small * small / 2.0, |root, _| root * root)
}

impl Network {
    /// One that knows only that it is good to have much of the inputs `leads`.
    pub fn new(
        inputs: usize,
        players: usize,
        leads: impl Iterator<Item = usize>,
        chance: &mut Chance,
    ) -> Self {
        let mut rows = |count: usize, spread: f32| -> Vec<Row> {
            (0..count).map(|_| from_fn(|_| (chance.fraction() as f32 - 0.5) * spread)).collect()
        };
        let (mut inputs, mut outputs) = (rows(inputs, 0.1), rows(players + 1, 0.3));
        leads.for_each(|lead| inputs[lead][UNITS - 1] = 1.0);
        for (ending, row) in outputs.iter_mut().enumerate() {
            row[UNITS - 1] = match ending {
                0 => 0.5,
                _ if ending < players => -0.5,
                _ => 0.0,
            };
        }
        Self { inputs, outputs }
    }

    #[inline(always)]
    fn units(&self, seen: &[Input]) -> Row {
        let mut sums = [0.0; UNITS];
        for input in seen {
            add_to(&mut sums, &self.inputs[input.index as usize], input.amount);
        }
        from_fn(|unit| if sums[unit] > FLOORS[unit] { sums[unit] } else { FLOORS[unit] })
    }

    #[inline(always)]
    fn outlook_of(&self, units: &Row) -> Outlook {
        let mut outlook = Outlook::default();
        let chances = &mut outlook[..self.outputs.len()];
        let mut greatest = f32::MIN;
        for (chance, row) in chances.iter_mut().zip(&self.outputs) {
            *chance = dot(units, row);
            greatest = if *chance > greatest { *chance } else { greatest };
        }
        chances.iter_mut().for_each(|chance| *chance = exponential(*chance - greatest));
        let whole: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= whole);
        outlook
    }

    pub fn outlook(&self, seen: &[Input]) -> Outlook {
        self.outlook_of(&self.units(seen))
    }
}

/// Gradient descent in which each row has a pace of its own, so that what is seldom seen is learnt as soon as what
/// is always there (AdaGrad).
pub struct Tutor {
    /// The squares of each row's gradients so far.
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl Tutor {
    pub fn new(network: &Network) -> Self {
        Self { inputs: vec![CAUTION; network.inputs.len()], outputs: vec![CAUTION; network.outputs.len()] }
    }

    /// Brings the network's outlook on a position a little nearer to `wanted`.
    pub fn correct(&mut self, network: &mut Network, seen: &[Input], wanted: &Outlook, pace: f32) {
        let units = network.units(seen);
        let (outlook, size) = (network.outlook_of(&units), dot(&units, &units));
        let mut blame = [0.0; UNITS];
        for (ending, (row, past)) in network.outputs.iter_mut().zip(&mut self.outputs).enumerate() {
            let error = wanted[ending] - outlook[ending];
            add_to(&mut blame, row, error);
            *past += error * error * size;
            add_to(row, &units, error * pace * OUTPUT_PACE / past.sqrt());
        }
        let blame: Row = from_fn(|unit| if units[unit] > FLOORS[unit] { blame[unit] } else { 0.0 });
        let size = dot(&blame, &blame);
        for &Input { index, amount } in seen {
            let past = &mut self.inputs[index as usize];
            *past += amount * amount * size;
            add_to(&mut network.inputs[index as usize], &blame, amount * pace / past.sqrt());
        }
    }
}
