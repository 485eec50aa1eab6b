//! How much of the variation in a measure each factor explains.
//!
//! Each combination is one observation, whose sampling variance is estimated from its games. A factor is
//! credited with the sum of squares that it adds to a least-squares fit of the factors that clearly matter,
//! less what as many idle readings would have added. Crediting only what is added keeps a crux from
//! borrowing the effect of one to which it is tied by `requires`.

use std::ops::Range;

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor};

use super::fit::{Fit, Gain};
use crate::study::statistics::ALPHA;

pub struct Observation<'a> {
    pub levels: &'a [usize],
    pub value: f64,
    /// The variance of `value` from one set of games to another.
    pub noise: f64,
    pub games: u64,
    /// No other games are possible, so the noise is known to be none.
    pub is_exact: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    pub share: f64,
    /// More than chance would give, allowing for the number of factors.
    pub is_clear: bool,
    /// Its levels differ only when those of other factors do, which have the credit.
    pub is_confounded: bool,
}

#[derive(Default)]
pub struct Decomposition {
    /// Whether the combinations differ by more than noise. If not, every share is 0.
    pub varies: bool,
    /// The part of the observed variance that is noise. Shares are parts of the rest.
    pub noise_share: f64,
    pub effects: Vec<Effect>,
    /// The factor whose lead over every other is beyond chance.
    pub leader: Option<usize>,
}

/// The chance that a mean square is so many times an estimate of what it should be.
fn chance_of_ratio(ratio: f64, freedom: f64, estimate_freedom: f64) -> f64 {
    if ratio.is_nan() || ratio > 1e100 {
        return f64::from(ratio.is_nan());
    }
    match estimate_freedom > 1e5 {
        true => ChiSquared::new(freedom).map_or(1.0, |curve| curve.sf(ratio * freedom)),
        false => FisherSnedecor::new(freedom, estimate_freedom).map_or(1.0, |curve| curve.sf(ratio)),
    }
}

/// What a factor would add to a fit.
#[derive(Clone, Copy)]
struct Trial {
    /// The sum of squares, less what an idle factor would add.
    excess: f64,
    chance: f64,
    freedom: usize,
    /// What an idle factor would add for each degree of freedom, and the degrees of freedom of that estimate.
    error: f64,
    error_freedom: f64,
}

/// What the tests of one measure have in common.
struct Judge<'a> {
    observations: &'a [Observation<'a>],
    coverage: f64,
    /// A sum of squares below this is none.
    rounding: f64,
    noise_freedom: f64,
    /// The noise, as a part of an effect, of one more game that went against it. Without this, a few games
    /// that happened to agree would make any effect certain.
    doubt: f64,
}

impl<'a> Judge<'a> {
    fn new(observations: &'a [Observation], coverage: f64, rounding: f64) -> Self {
        let sampled = || observations.iter().filter(|it| !it.is_exact);
        let (noise, pooled): (f64, f64) =
            (sampled().map(|it| it.noise).sum(), sampled().map(|it| it.games as f64 - 1.0).sum());
        // Satterthwaite's degrees of freedom, which are fewer where a few combinations have most of the noise.
        let unevenness: f64 = sampled().map(|it| it.noise.powi(2) / (it.games as f64 + 1.0)).sum();
        let games: f64 = observations.iter().map(|it| it.games as f64).sum();
        let (noise_freedom, doubt) = match sampled().next() {
            None => (f64::INFINITY, 0.0),
            Some(_) => ((noise.powi(2) / unevenness - 2.0).min(pooled), (2.0 / games).powi(2)),
        };
        Self { observations, coverage, rounding, noise_freedom, doubt }
    }

    /// `left_over` is the mean square that a fit leaves unexplained, with its degrees of freedom.
    fn test(&self, gain: Gain, left_over: Option<(f64, usize)>) -> Trial {
        let Gain { squares, freedom, .. } = gain;
        let parts = freedom.max(1) as f64;
        let (mut error, mut error_freedom) = (gain.noise.max(0.0) / parts, self.noise_freedom);
        // In a sample, an idle factor also picks up some of what the fit leaves unexplained;
        // that goes as the sample grows to hold every combination.
        if let Some((left_over, left_freedom)) = left_over.filter(|_| self.coverage < 1.0) {
            // Squared, since the plain correction for a finite population errs too often in small samples.
            let known = self.coverage.powi(2);
            let [noise, rest] = [known * error, (1.0 - known) * left_over.max(error)];
            let unevenness = noise.powi(2) / error_freedom + rest.powi(2) / left_freedom as f64;
            error = noise + rest;
            error_freedom = if error > 0.0 { error.powi(2) / unevenness } else { left_freedom as f64 };
        }
        let excess = if squares <= self.rounding { 0.0 } else { squares - error * parts };
        error += self.doubt * squares / parts;
        let chance = match squares <= self.rounding || error_freedom == 0.0 || error_freedom.is_nan() {
            true => 1.0,
            false => chance_of_ratio(squares / parts / error, parts, error_freedom),
        };
        Trial { excess, chance, freedom, error, error_freedom }
    }

    fn trial(&self, fit: &Fit, columns: &Range<usize>) -> Trial {
        let mut fit = fit.narrowed(columns.clone());
        let gain = fit.include(0..columns.len());
        self.test(gain, Some((fit.unexplained() / fit.freedom.max(1) as f64, fit.freedom)))
    }

    /// The standard error of the root of a factor's excess. In a sample it also depends on how often each level
    /// happened to be drawn, and on how much the `fitted` columns happened to overlap with it.
    fn uncertainty(&self, factor: usize, levels: usize, trial: &Trial, fitted: usize) -> f64 {
        let count = self.observations.len() as f64;
        let mean = self.observations.iter().map(|it| it.value).sum::<f64>() / count;
        let mut sums = vec![(0.0, 0.0); levels];
        for observation in self.observations {
            let (rows, sum) = &mut sums[observation.levels[factor]];
            (*rows, *sum) = (*rows + 1.0, *sum + observation.value - mean);
        }
        let moment = |power: i32| -> f64 {
            let drawn = sums.iter().filter(|(rows, _)| *rows > 0.0);
            drawn.map(|(rows, sum): &(f64, f64)| rows / count * (sum / rows).powi(power)).sum()
        };
        let kurtosis = (moment(4) / moment(2).powi(2)).max(1.0);
        let drawing = (kurtosis - 1.0 + 2.0 * fitted as f64 / count) / (4.0 * count);
        (trial.error + (1.0 - self.coverage).max(0.0) * trial.excess.max(0.0) * drawing).sqrt()
    }

    /// The first is tested against each of the others, two-sided since the games chose which is first.
    /// The sum of two errors is safe however they are related.
    fn leader(&self, trials: &[Trial], columns: &[Range<usize>], fitted: usize) -> Option<usize> {
        let first = (0..trials.len()).max_by(|a, b| trials[*a].excess.total_cmp(&trials[*b].excess))?;
        let size = |factor: usize| trials[factor].excess.max(0.0).sqrt();
        let uncertainty =
            |factor: usize| self.uncertainty(factor, columns[factor].len(), &trials[factor], fitted);
        let is_behind = |other: usize| {
            let ratio =
                (size(first) - size(other)).powi(2) / (uncertainty(first) + uncertainty(other)).powi(2);
            let freedom = trials[first].error_freedom.min(trials[other].error_freedom);
            trials[first].excess - trials[other].excess > self.rounding
                && chance_of_ratio(ratio, 1.0, freedom) < ALPHA
        };
        (0..trials.len()).filter(|other| *other != first).all(is_behind).then_some(first)
    }
}

/// `coverage` is the part of all allowed combinations that was measured.
pub fn decompose(observations: &[Observation], level_counts: &[usize], coverage: f64) -> Decomposition {
    let next_range =
        |start: &mut usize, count: &usize| Some(std::mem::replace(start, *start + count)..*start);
    let columns: Vec<_> = level_counts.iter().scan(1, next_range).collect();
    if observations.iter().all(|it| it.value == observations[0].value) {
        return Decomposition { effects: vec![Effect::default(); columns.len()], ..Decomposition::default() };
    }
    let mut blank = Fit::new(observations, &columns);
    let all_noise: f64 = observations.iter().map(|it| it.noise).sum();
    let noise = all_noise - blank.include(0..1).noise;
    let total = Gain { squares: blank.unexplained(), noise, freedom: blank.freedom };

    let threshold = ALPHA / columns.len() as f64;
    let judge = Judge::new(observations, coverage, total.squares * 1e-9);
    let trial = |fit: &Fit, factor: usize| judge.trial(fit, &columns[factor]);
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
    let varies = signal > 0.0 && (!fitted.is_empty() || judge.test(total, None).chance < ALPHA);
    let effect = |(factor, added): (usize, &Trial)| Effect {
        share: if varies { (added.excess / signal).clamp(0.0, 1.0) } else { 0.0 },
        is_clear: varies && added.chance < threshold,
        is_confounded: added.freedom == 0 && trial(&blank, factor).freedom > 0,
    };
    let effects: Vec<_> = added.iter().enumerate().map(effect).collect();
    // A factor that cannot be told from others may deserve all that it would explain alone.
    let claim = |factor: usize| match effects[factor].is_confounded {
        true => Trial { excess: trial(&blank, factor).excess, ..added[factor] },
        false => added[factor],
    };
    let claims: Vec<_> = (0..columns.len()).map(claim).collect();
    let leader =
        judge.leader(&claims, &columns, blank.freedom - fit.freedom).filter(|it| effects[*it].is_clear);
    Decomposition { varies, noise_share: (noise / total.squares).clamp(0.0, 1.0), effects, leader }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::Chance;

    fn effects(rows: &[(Vec<usize>, f64)], noise: f64, counts: &[usize], coverage: f64) -> Vec<Effect> {
        let observe = |row: usize| Observation {
            levels: &rows[row].0,
            value: rows[row].1,
            noise,
            games: 100,
            is_exact: noise == 0.0,
        };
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
