//! How much of the variation in a measure each factor explains.
//!
//! Each combination is one observation, whose sampling variance is known. A factor is credited with
//! the sum of squares that it adds to a least-squares fit of the factors that clearly matter, less
//! what as many idle readings would have added. Crediting only what is added keeps a crux from
//! borrowing the effect of one to which it is tied by `requires`.

use std::ops::Range;

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor};

use crate::study::statistics::ALPHA;

/// A column with less than this left of it is determined by those already fitted.
const NEGLIGIBLE: f64 = 1e-7;

pub struct Observation<'a> {
    pub levels: &'a [usize],
    pub value: f64,
    /// The variance of `value` from one set of games to another.
    pub noise: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    pub share: f64,
    /// More than chance would give, allowing for the number of factors.
    pub is_clear: bool,
    /// Its levels differ only when those of other factors do, which have the credit.
    pub is_confounded: bool,
}

pub struct Decomposition {
    /// Whether the combinations differ by more than noise. If not, every share is 0.
    pub varies: bool,
    /// The part of the observed variance that is noise. Shares are parts of the rest.
    pub noise_share: f64,
    pub effects: Vec<Effect>,
}

/// Sums of products of the columns: the constant, one for each level, and last the value.
#[derive(Clone)]
struct Fit {
    plain: Vec<Vec<f64>>,
    /// The same, with each observation weighted by its noise.
    noisy: Vec<Vec<f64>>,
    /// Observations less columns fitted.
    freedom: usize,
}

/// What fitting some columns explains.
#[derive(Clone, Copy, Default)]
struct Gain {
    squares: f64,
    /// How much of `squares` noise alone would give, on average.
    noise: f64,
    freedom: usize,
}

impl Fit {
    fn new(observations: &[Observation], columns: &[Range<usize>]) -> Self {
        let last = columns.last().map_or(1, |range| range.end);
        let mean = observations.iter().map(|it| it.value).sum::<f64>() / observations.len() as f64;
        let zeros = vec![vec![0.0; last + 1]; last + 1];
        let mut fit = Self { plain: zeros.clone(), noisy: zeros, freedom: observations.len() };
        for observation in observations {
            let levels = columns.iter().zip(observation.levels).map(|(range, at)| (range.start + at, 1.0));
            let entries: Vec<_> = levels.chain([(0, 1.0), (last, observation.value - mean)]).collect();
            for &(row, a) in &entries {
                for &(column, b) in &entries {
                    fit.plain[row][column] += a * b;
                    fit.noisy[row][column] += a * b * observation.noise;
                }
            }
        }
        fit
    }

    /// Takes out of every column what these columns explain of it.
    fn include(&mut self, columns: Range<usize>) -> Gain {
        let (mut gain, last) = (Gain::default(), self.plain.len() - 1);
        for pivot in columns {
            let size = self.plain[pivot][pivot];
            if size < NEGLIGIBLE || self.freedom == 0 {
                continue;
            }
            gain.squares += self.plain[pivot][last].powi(2) / size;
            gain.noise += self.noisy[pivot][pivot] / size;
            (gain.freedom, self.freedom) = (gain.freedom + 1, self.freedom - 1);
            let slopes: Vec<_> = self.plain[pivot].iter().map(|product| product / size).collect();
            for matrix in [&mut self.plain, &mut self.noisy] {
                let old = matrix[pivot].clone();
                for (i, row) in matrix.iter_mut().enumerate() {
                    for (j, cell) in row.iter_mut().enumerate() {
                        *cell += slopes[i] * slopes[j] * old[pivot] - slopes[i] * old[j] - slopes[j] * old[i];
                    }
                }
            }
        }
        gain
    }

    /// A copy with only these columns and the value.
    fn narrowed(&self, columns: Range<usize>) -> Self {
        let kept: Vec<_> = columns.chain([self.plain.len() - 1]).collect();
        let part = |matrix: &[Vec<f64>]| {
            kept.iter().map(|row| kept.iter().map(|column| matrix[*row][*column]).collect()).collect()
        };
        Self { plain: part(&self.plain), noisy: part(&self.noisy), freedom: self.freedom }
    }

    fn unexplained(&self) -> f64 {
        let last = self.plain.len() - 1;
        self.plain[last][last].max(0.0)
    }
}

/// The chance that noise alone gives so large a gain.
fn chance_from_noise(gain: Gain) -> f64 {
    match ChiSquared::new(gain.freedom as f64) {
        Ok(_) if gain.noise <= 0.0 => 0.0,
        Ok(distribution) => distribution.sf(gain.squares / gain.noise * gain.freedom as f64),
        Err(_) => 1.0,
    }
}

/// What a factor would add to a fit.
struct Trial {
    /// The sum of squares, less what an idle factor would add.
    excess: f64,
    chance: f64,
    freedom: usize,
}

impl Trial {
    fn new(fit: &Fit, columns: &Range<usize>, coverage: f64, rounding: f64) -> Self {
        let mut fit = fit.narrowed(columns.clone());
        let gain = fit.include(0..columns.len());
        if gain.squares <= rounding {
            return Self { excess: 0.0, chance: 1.0, freedom: gain.freedom };
        }
        // In a sample, an idle factor also picks up some of what the fit leaves unexplained;
        // that goes as the sample grows to hold every combination.
        let left_over = fit.unexplained() / fit.freedom.max(1) as f64 * gain.freedom as f64;
        let idle = gain.noise + (1.0 - coverage) * (left_over - gain.noise).max(0.0);
        let chance = match FisherSnedecor::new(gain.freedom as f64, fit.freedom as f64) {
            _ if coverage >= 1.0 => chance_from_noise(gain),
            Ok(_) if idle <= rounding => 0.0,
            Ok(distribution) => distribution.sf(gain.squares / idle),
            Err(_) => 1.0,
        };
        Self { excess: gain.squares - idle, chance, freedom: gain.freedom }
    }
}

/// `coverage` is the part of all allowed combinations that was tried.
pub fn decompose(observations: &[Observation], level_counts: &[usize], coverage: f64) -> Decomposition {
    let next_range =
        |start: &mut usize, count: &usize| Some(std::mem::replace(start, *start + count)..*start);
    let columns: Vec<_> = level_counts.iter().scan(1, next_range).collect();
    let mut blank = Fit::new(observations, &columns);
    let all_noise: f64 = observations.iter().map(|it| it.noise).sum();
    let noise = all_noise - blank.include(0..1).noise;
    let total = Gain { squares: blank.unexplained(), noise, freedom: blank.freedom };
    let are_all_equal = observations.iter().all(|it| it.value == observations[0].value);
    if are_all_equal {
        let effects = vec![Effect::default(); columns.len()];
        return Decomposition { varies: false, noise_share: 0.0, effects };
    }

    let threshold = ALPHA / columns.len() as f64;
    let trial = |fit: &Fit, factor: usize| Trial::new(fit, &columns[factor], coverage, total.squares * 1e-9);
    let (mut fit, mut fitted) = (blank.clone(), Vec::new());
    while let Some((factor, _)) = (0..columns.len())
        .filter(|factor| !fitted.contains(factor))
        .map(|factor| (factor, trial(&fit, factor)))
        .filter(|(_, trial)| trial.chance < threshold)
        .min_by(|(_, a), (_, b)| b.excess.total_cmp(&a.excess))
    {
        fit.include(columns[factor].clone());
        fitted.push(factor);
    }

    let added_by = |factor: usize| {
        if !fitted.contains(&factor) {
            return trial(&fit, factor);
        }
        let mut others = blank.clone();
        for other in fitted.iter().filter(|other| **other != factor) {
            others.include(columns[*other].clone());
        }
        trial(&others, factor)
    };
    let added: Vec<_> = (0..columns.len()).map(added_by).collect();
    // Both are estimates, and the whole cannot be less than its parts.
    let clear: f64 = added.iter().filter(|it| it.chance < threshold).map(|it| it.excess).sum();
    let signal = (total.squares - noise).max(clear);
    let varies = signal > 0.0 && (!fitted.is_empty() || chance_from_noise(total) < ALPHA);
    let effect = |(factor, added): (usize, &Trial)| Effect {
        share: if varies { (added.excess / signal).clamp(0.0, 1.0) } else { 0.0 },
        is_clear: varies && added.chance < threshold,
        is_confounded: added.freedom == 0 && trial(&blank, factor).freedom > 0,
    };
    let effects = added.iter().enumerate().map(effect).collect();
    Decomposition { varies, noise_share: (noise / total.squares).clamp(0.0, 1.0), effects }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::Chance;

    fn effects(rows: &[(Vec<usize>, f64)], noise: f64, counts: &[usize], coverage: f64) -> Vec<Effect> {
        let observe = |row: usize| Observation { levels: &rows[row].0, value: rows[row].1, noise };
        decompose(&(0..rows.len()).map(observe).collect::<Vec<_>>(), counts, coverage).effects
    }

    #[test]
    fn shares_of_a_full_table_are_those_of_the_textbook() {
        // Effects of 3 and 1 give sums of squares of 9 and 1.
        let rows = [(vec![0, 0], 0.0), (vec![0, 1], 1.0), (vec![1, 0], 3.0), (vec![1, 1], 4.0)];
        let found = effects(&rows, 0.0, &[2, 2], 1.0);
        assert!((found[0].share - 0.9).abs() < 1e-9 && (found[1].share - 0.1).abs() < 1e-9, "{found:?}");
    }

    #[test]
    fn a_factor_borrows_nothing_from_one_to_which_it_is_tied() {
        let rows = [(vec![0, 0, 0], 0.0), (vec![0, 1, 1], 5.0), (vec![1, 1, 1], 5.0)];
        let found = effects(&rows, 0.0, &[2, 2, 2], 1.0);
        assert_eq!(found[0].share, 0.0);
        assert!(found[1].share > 0.999 && found[2].is_confounded, "{found:?}");
    }

    #[test]
    fn neither_noise_nor_many_levels_earn_a_share() {
        let (mut planted, mut idle) = (0.0, 0.0);
        for seed in 0..100 {
            let mut chance = Chance::new(seed, 1, 0);
            let row = |_| {
                let levels = vec![chance.below(2), chance.below(12)];
                let value = 2 * levels[0] + 2 * chance.below(2);
                (levels, value as f64)
            };
            let found = effects(&(0..100).map(row).collect::<Vec<_>>(), 1.0, &[2, 12], 0.0);
            (planted, idle) = (planted + found[0].share / 100.0, idle + found[1].share / 100.0);
        }
        // Uncorrected, they would be near 0.5 and 0.11.
        assert!(planted > 0.9 && idle < 0.03, "{planted} {idle}");
    }
}
