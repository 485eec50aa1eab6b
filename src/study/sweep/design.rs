//! Which combinations a sweep tries: all that are allowed, or a uniform sample of them.

mod census;

use rustc_hash::FxHashSet;

use self::census::{Census, Open};
use super::factors::{Axis, Level, refusal};
use crate::agents::Chance;
use crate::apparatus::{Apparatus, ChoiceError, Choices, ReadingId, Standing};

/// Allowed combinations are listed, and so counted exactly, up to this many or the size of the sample.
const MOST_LISTED: usize = 4_096;
const STEPS_FOR_EACH_LISTED: usize = 50;
const DRAWS_FOR_EACH_SAMPLE: usize = 10_000;
/// Enough draws to estimate how many combinations are allowed, however small the sample.
const LEAST_DRAWS: usize = 2_000;
/// Above this, a count is no longer a whole number that can be trusted to its last digit.
const MOST_COUNTED: f64 = 1e15;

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
            None => self.draw(size, &mut chance).ok_or_else(too_entangled)?,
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

    /// Throwing draws away comes first, so that a seed keeps its sample wherever that can work.
    fn draw(&self, size: usize, chance: &mut Chance) -> Option<Sample> {
        let varied: Vec<_> = self.axes.iter().filter_map(Axis::crux).collect();
        let (mut census, open) = (Census::new(&self.apparatus.constraints, varied), self.open());
        let values =
            self.axes.iter().filter(|axis| axis.crux().is_none()).map(|axis| axis.levels.len() as f64);
        let allowed = census.count(&open).map(|count| (count * values.product::<f64>()).min(f64::MAX));
        let is_hopeless = allowed.is_some_and(|allowed| is_hopeless(size, allowed / self.all()));
        let mut unused = chance.clone();
        let by_rejection = if is_hopeless { None } else { self.draw_and_reject(size, chance) };
        by_rejection.or_else(|| self.draw_allowed(size, &mut census, allowed?, &mut unused))
    }

    /// How many combinations there are, allowed or not.
    fn all(&self) -> f64 {
        self.axes.iter().map(|axis| axis.levels.len() as f64).product()
    }

    /// The readings that each crux may have in some combination.
    fn open(&self) -> Open {
        let readings = |chosen: ReadingId| -> Vec<usize> {
            let crux = self.apparatus.crux(chosen.crux);
            let may_follow = |it: &ReadingId| {
                self.with_controls || *it == chosen || !self.apparatus.reading(*it).is_control
            };
            match self.axes.iter().find(|axis| axis.crux() == Some(crux.id)) {
                Some(axis) => axis.readings().map(|reading| reading.index).collect(),
                None if let Some(held) = self.held.iter().rfind(|it| it.crux == crux.id) => vec![held.index],
                None if crux.standing != Standing::Open => vec![chosen.index],
                None => crux.reading_ids().filter(may_follow).map(|reading| reading.index).collect(),
            }
        };
        self.base.readings().map(|chosen| (chosen.crux, readings(chosen))).collect()
    }

    fn draw_allowed(
        &self,
        size: usize,
        census: &mut Census,
        allowed: f64,
        chance: &mut Chance,
    ) -> Option<Sample> {
        let (open, size) = (self.open(), size.min(allowed as usize));
        let (mut combinations, mut seen, mut is_counted) =
            (Vec::new(), FxHashSet::default(), allowed < MOST_COUNTED);
        for _ in 0..size * STEPS_FOR_EACH_LISTED {
            let drawn = census.draw(&open, chance)?;
            let level = |axis: &Axis| match axis.crux() {
                Some(crux) => axis.readings().position(|reading| Some(&reading.index) == drawn.get(&crux)),
                None => Some(chance.below(axis.levels.len())),
            };
            let levels: Vec<_> = self.axes.iter().map(level).collect::<Option<_>>()?;
            // The census cannot know that a crux which is not varied would follow to one of its controls.
            if self.choices(&levels).is_none() {
                is_counted = false;
            } else if seen.insert(levels.clone()) {
                combinations.push(levels);
            }
            if combinations.len() == size {
                break;
            }
        }
        (combinations.len() == size).then_some(Sample { combinations, allowed, is_counted })
    }

    /// Draws that are not allowed are thrown away and not mended, which would favour some readings.
    fn draw_and_reject(&self, size: usize, chance: &mut Chance) -> Option<Sample> {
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
                let allowed = (self.all() * allowed_draws as f64 / draws as f64).round().min(f64::MAX);
                let allowed = allowed.max(size as f64 + 1.0);
                return Some(Sample { combinations, allowed, is_counted: false });
            }
        }
        None
    }
}

/// Whether, by Chernoff's bound, fewer than one seed in 10^17 would fill the sample by throwing draws away.
fn is_hopeless(size: usize, share_allowed: f64) -> bool {
    let expected = share_allowed * DRAWS_FOR_EACH_SAMPLE as f64;
    expected < 1.0 && size as f64 * (expected.ln() + 1.0 - expected) < -40.0
}

fn too_entangled() -> ChoiceError {
    let help = "Settle some of the cruxes that `requires` and `excludes` tie together, with `--choose`.";
    refusal("these readings depend on one another in too many ways to be sampled".to_owned(), help)
}
