//! Which combinations a sweep tries: all that are allowed, or a uniform sample of them.

use rustc_hash::FxHashSet;

use super::factors::{Axis, Level, refusal};
use crate::agents::Chance;
use crate::apparatus::{Apparatus, ChoiceError, Choices, ReadingId};

/// Allowed combinations are listed, and so counted exactly, up to this many or the size of the sample.
const MOST_LISTED: usize = 4_096;
const STEPS_FOR_EACH_LISTED: usize = 50;
const DRAWS_FOR_EACH_SAMPLE: usize = 10_000;
/// Enough draws to estimate how many combinations are allowed, however small the sample.
const LEAST_DRAWS: usize = 2_000;

/// A combination is one index into the levels of each axis.
pub(super) struct Space<'a> {
    pub apparatus: &'a Apparatus,
    pub base: Choices,
    /// Readings that no combination may displace.
    pub held: Vec<ReadingId>,
    pub axes: Vec<Axis>,
    pub with_controls: bool,
}

pub(super) struct Sample {
    pub combinations: Vec<Vec<usize>>,
    pub allowed: f64,
    pub is_counted: bool,
}

impl Space<'_> {
    /// The choices that these first levels make. As with `--choose`, a crux that is not varied
    /// moves from its default if a reading requires that.
    pub fn choices(&self, levels: &[usize]) -> Option<Choices> {
        let (mut base, mut wanted) = (self.base.clone(), self.held.clone());
        for (axis, level) in self.axes.iter().zip(levels) {
            match axis.levels[*level] {
                Level::Reading(reading) => wanted.push(reading),
                Level::Value(value) => drop(base.params.insert(axis.name.clone(), value)),
            }
        }
        let choices = self.apparatus.adjust(&base, &wanted).ok()?;
        let is_unasked_control = |reading: ReadingId| {
            self.apparatus.reading(reading).is_control && !base.has(reading) && !wanted.contains(&reading)
        };
        let is_complete = levels.len() == self.axes.len();
        (self.with_controls || !is_complete || !choices.readings().any(is_unasked_control)).then_some(choices)
    }

    pub fn sample(&self, size: usize, seed: u64) -> Result<Sample, ChoiceError> {
        // Games are numbered from 1, so no game has this stream.
        let mut chance = Chance::new(seed, 0, 0);
        let sample = match self.list(size.max(MOST_LISTED)) {
            Some(mut combinations) => {
                let allowed = combinations.len();
                if allowed > size {
                    (0..size)
                        .for_each(|index| combinations.swap(index, index + chance.below(allowed - index)));
                    combinations.truncate(size);
                }
                Sample { combinations, allowed: allowed as f64, is_counted: true }
            }
            None => self.draw(size, &mut chance)?,
        };
        if sample.combinations.is_empty() {
            let help = "Their `requires` and `excludes` lines rule out each one. Vary more, or choose less.";
            return Err(refusal("no combination of these readings is allowed".to_owned(), help));
        }
        Ok(sample)
    }

    /// Every allowed combination in order, unless there are more than `most`.
    fn list(&self, most: usize) -> Option<Vec<Vec<usize>>> {
        let (mut found, mut begun) = (Vec::new(), vec![Vec::new()]);
        for _ in 0..most * STEPS_FOR_EACH_LISTED {
            let Some(levels) = begun.pop() else { return Some(found) };
            if self.choices(&levels).is_none() {
                continue;
            }
            match self.axes.get(levels.len()) {
                Some(axis) => {
                    begun.extend((0..axis.levels.len()).rev().map(|it| [&levels[..], &[it]].concat()))
                }
                None if found.len() == most => break,
                None => found.push(levels),
            }
        }
        None
    }

    /// Draws that are not allowed are thrown away and not mended, which would favour some readings.
    fn draw(&self, size: usize, chance: &mut Chance) -> Result<Sample, ChoiceError> {
        let (mut combinations, mut seen, mut allowed_draws) = (Vec::new(), FxHashSet::default(), 0_u64);
        for draws in 1..=size * DRAWS_FOR_EACH_SAMPLE {
            let levels: Vec<_> = self.axes.iter().map(|axis| chance.below(axis.levels.len())).collect();
            if self.choices(&levels).is_some() {
                allowed_draws += 1;
                if combinations.len() < size && seen.insert(levels.clone()) {
                    combinations.push(levels);
                }
            }
            if combinations.len() == size && draws >= LEAST_DRAWS {
                let all: f64 = self.axes.iter().map(|axis| axis.levels.len() as f64).product();
                let allowed = (all * allowed_draws as f64 / draws as f64).round().min(f64::MAX);
                return Ok(Sample {
                    combinations,
                    allowed: allowed.max(size as f64 + 1.0),
                    is_counted: false,
                });
            }
        }
        let help = "Settle some of the cruxes that `requires` and `excludes` tie together, with `--choose`.";
        Err(refusal("too few combinations of these readings are allowed to sample them".to_owned(), help))
    }
}
