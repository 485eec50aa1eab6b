//! Sums over games. They are whole numbers, so the order in which threads add them changes nothing.

/// The sums of `N` series, and of their products in twos and threes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sums<const N: usize> {
    totals: [i128; N],
    /// Only the cells whose indices do not descend are used.
    pairs: [[i128; N]; N],
    triples: [[[i128; N]; N]; N],
    /// Games whose values are all 0 or 1, as most are, are only counted here, by the bits that those make.
    patterns: [u64; 16],
}

/// The sums of the squares and of the cubes of one series.
#[derive(Clone, Copy, Debug, Default)]
pub struct Powers {
    pub squares: f64,
    pub cubes: f64,
}

impl<const N: usize> Default for Sums<N> {
    fn default() -> Self {
        Self { totals: [0; N], pairs: [[0; N]; N], triples: [[[0; N]; N]; N], patterns: [0; 16] }
    }
}

impl<const N: usize> Sums<N> {
    #[inline]
    pub fn add(&mut self, values: [i64; N]) {
        if values.iter().fold(0, |bits, value| bits | value) >> 1 == 0 {
            self.patterns[values.iter().rfold(0, |bits, value| 2 * bits + *value as usize)] += 1;
        } else {
            self.add_times(values, 1);
        }
    }

    #[inline(always)]
    fn add_times(&mut self, values: [i64; N], times: u64) {
        let values = values.map(i128::from);
        for i in (0..N).filter(|i| values[*i] != 0) {
            let first = values[i] * i128::from(times);
            self.totals[i] += first;
            for j in i..N {
                let pair = first * values[j];
                self.pairs[i][j] = self.pairs[i][j].saturating_add(pair);
                // Cubes only tell how lopsided a series is, and `Powers::skew` bounds what overflow makes of that.
                for (sum, third) in self.triples[i][j].iter_mut().zip(values).skip(j) {
                    *sum = sum.wrapping_add(pair.wrapping_mul(third));
                }
            }
        }
    }

    /// With the counted games added in.
    fn whole(mut self) -> Self {
        for (bits, times) in (0..1 << N).zip(std::mem::take(&mut self.patterns)) {
            self.add_times(std::array::from_fn(|index| bits >> index & 1), times);
        }
        self
    }

    pub fn totals(&self) -> [i128; N] {
        self.whole().totals
    }

    pub fn merge(&mut self, other: &Self) {
        self.patterns.iter_mut().zip(other.patterns).for_each(|(times, more)| *times += more);
        self.totals.iter_mut().zip(other.totals).for_each(|(sum, more)| *sum += more);
        let pairs = self.pairs.as_flattened_mut().iter_mut().zip(other.pairs.as_flattened());
        pairs.for_each(|(sum, more)| *sum = sum.saturating_add(*more));
        let triples = self.triples.as_flattened_mut().as_flattened_mut().iter_mut();
        triples
            .zip(other.triples.as_flattened().as_flattened())
            .for_each(|(sum, more)| *sum = sum.wrapping_add(*more));
    }

    /// Of the series that adds up each game's values with these weights.
    pub fn powers(&self, weights: [f64; N]) -> Powers {
        let Self { pairs, triples, .. } = self.whole();
        let (mut powers, mut magnitude) = (Powers::default(), 0.0);
        for (i, j) in itertools::iproduct!(0..N, 0..N) {
            let square = weights[i] * weights[j] * pairs[i.min(j)][i.max(j)] as f64;
            powers.squares += square;
            magnitude += square.abs();
            for k in 0..N {
                let mut at = [i, j, k];
                at.sort_unstable();
                powers.cubes += weights[i] * weights[j] * weights[k] * triples[at[0]][at[1]][at[2]] as f64;
            }
        }
        // What is left of a constant series is only rounding.
        if powers.squares <= magnitude * 2e-15 { Powers::default() } else { powers }
    }
}

impl Powers {
    /// For a series of so many games whose mean is 0.
    pub fn skew(self, games: f64) -> f64 {
        if self.squares == 0.0 {
            return 0.0;
        }
        (self.cubes / (self.squares * self.squares.sqrt())).clamp(-1.0, 1.0) * games.sqrt()
    }
}
