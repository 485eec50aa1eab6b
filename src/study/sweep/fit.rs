//! A least-squares fit of a measure to the readings, one crux at a time.

use std::ops::Range;

use super::variance::Observation;

/// A column with less than this left of it is determined by those already fitted.
const NEGLIGIBLE: f64 = 1e-7;

/// Sums of products of the columns: the constant, one for each level, and last the value.
#[derive(Clone)]
pub(super) struct Fit {
    plain: Vec<Vec<f64>>,
    /// The same, with each observation weighted by its noise.
    noisy: Vec<Vec<f64>>,
    /// Observations less columns fitted.
    pub freedom: usize,
}

/// What fitting some columns explains.
#[derive(Clone, Copy, Default)]
pub(super) struct Gain {
    pub squares: f64,
    /// How much of `squares` noise alone would give, on average.
    pub noise: f64,
    pub freedom: usize,
}

impl Fit {
    pub fn new(observations: &[Observation], columns: &[Range<usize>]) -> Self {
        let last = columns.last().map_or(1, |range| range.end);
        let mean = observations.iter().map(|it| it.value).sum::<f64>() / observations.len() as f64;
        let zeros = vec![vec![0.0; last + 1]; last + 1];
        let mut fit = Self { plain: zeros.clone(), noisy: zeros, freedom: observations.len() };
        for observation in observations {
            let levels = columns.iter().zip(observation.levels).map(|(range, at)| (range.start + at, 1.0));
            let entries: Vec<_> = levels.chain([(0, 1.0), (last, observation.value - mean)]).collect();
            for (&(row, a), &(column, b)) in itertools::iproduct!(&entries, &entries) {
                fit.plain[row][column] += a * b;
                fit.noisy[row][column] += a * b * observation.noise;
            }
        }
        fit
    }

    /// Takes out of every column what these columns explain of it.
    pub fn include(&mut self, columns: Range<usize>) -> Gain {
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
    pub fn narrowed(&self, columns: Range<usize>) -> Self {
        let kept: Vec<_> = columns.chain([self.plain.len() - 1]).collect();
        let part = |matrix: &[Vec<f64>]| {
            kept.iter().map(|row| kept.iter().map(|column| matrix[*row][*column]).collect()).collect()
        };
        Self { plain: part(&self.plain), noisy: part(&self.noisy), freedom: self.freedom }
    }

    pub fn unexplained(&self) -> f64 {
        let last = self.plain.len() - 1;
        self.plain[last][last].max(0.0)
    }
}
