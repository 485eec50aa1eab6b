//! The error rates of a sweep, measured as in [`crate::study::statistics::calibration`].

use super::variance::{Decomposition, Observation, decompose};
use crate::agents::Chance;
use crate::study::statistics::calibration::{EVEN, LAWS, Law, SKEWED, assert_seldom};

/// The number of readings of each crux, and how many combinations are drawn unless all are played.
#[derive(Clone, Copy, Debug)]
struct Shape(&'static [usize], Option<usize>);

const FULL: [Shape; 3] = [Shape(&[2], None), Shape(&[8], None), Shape(&[2, 2, 3], None)];
const SAMPLED: [Shape; 2] = [Shape(&[2, 2, 3, 4], Some(10)), Shape(&[2, 2, 2, 2, 2, 3, 3, 5], Some(40))];

impl Shape {
    /// `factor` is what a combination multiplies the measure by, and so its noise too.
    fn sweep(self, chance: &mut Chance, law: &Law, games: u64, factor: fn(&[usize]) -> f64) -> Decomposition {
        let allowed: usize = self.0.iter().product();
        let mut numbers = Vec::new();
        while numbers.len() < self.1.unwrap_or(allowed) {
            let number = chance.below(allowed);
            numbers.extend((!numbers.contains(&number)).then_some(number));
        }
        let digit = |rest: &mut usize, count: &usize| Some(std::mem::replace(rest, *rest / count) % count);
        let rows: Vec<Vec<_>> = numbers.iter().map(|it| self.0.iter().scan(*it, digit).collect()).collect();
        let observations = rows.iter().map(|levels| {
            let (spread, factor) = (law.sample(chance, games).spread().unwrap(), factor(levels));
            let noise = (spread.standard_error * factor).powi(2);
            Observation { levels, value: spread.value * factor, noise, games, is_exact: false }
        });
        decompose(&observations.collect::<Vec<_>>(), self.0, rows.len() as f64 / allowed as f64)
    }
}

#[test]
fn idle_cruxes_are_seldom_clear() {
    for (shape, law) in FULL.iter().chain(&SAMPLED).flat_map(|shape| LAWS.map(|law| (shape, law))) {
        assert_seldom(&format!("all idle, {shape:?}, {}", law.name), |chance, games| {
            shape.sweep(chance, &law, games, |_| 1.0).effects.iter().any(|it| it.is_clear)
        });
    }
}

#[test]
fn nor_beside_two_that_interact() {
    for (shape, law) in FULL[2..].iter().chain(&SAMPLED).flat_map(|shape| [(shape, EVEN), (shape, SKEWED)]) {
        assert_seldom(&format!("some idle, {shape:?}, {}", law.name), |chance, games| {
            let found = shape.sweep(chance, &law, games, |it| if it[..2] == [1, 1] { 4.0 } else { 1.0 });
            found.effects[2..].iter().any(|it| it.is_clear)
        });
    }
}

#[test]
fn of_two_equal_cruxes_neither_often_leads() {
    let factors: [fn(&[usize]) -> f64; 3] = [
        |it| (1 + it[0] + it[1]) as f64,
        |it| (1 + it[0] + 1 - it[1]).pow(2) as f64,
        // The third crux has three readings, of which one stands apart.
        |it| 1.0 + it[0] as f64 + f64::from(it[2] == 0) * 1.125_f64.sqrt(),
    ];
    for (shape, law) in [FULL[2], SAMPLED[0], Shape(&[2, 2, 3, 2, 2, 2, 3, 5], Some(40))]
        .iter()
        .flat_map(|shape| [(shape, EVEN), (shape, SKEWED)])
    {
        for (index, factor) in factors.into_iter().enumerate() {
            assert_seldom(&format!("tie {index}, {shape:?}, {}", law.name), |chance, games| {
                shape.sweep(chance, &law, games, factor).leader.is_some()
            });
        }
    }
}

#[test]
fn a_crux_with_twice_the_effect_does_lead() {
    for shape in [FULL[2], SAMPLED[1]] {
        let leads = |seed: &u64| {
            let factor = |it: &[usize]| 1.0 + 0.2 * it[0] as f64 + 0.4 * it[1] as f64;
            shape.sweep(&mut Chance::new(*seed, 0, 0), &EVEN, 30, factor).leader == Some(1)
        };
        assert!((0..20).filter(leads).count() >= 18, "{shape:?}");
    }
}
