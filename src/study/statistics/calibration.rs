//! Every stated error rate, measured on made-up games whose truth is known.
//!
//! `TRIALS=5000 cargo test --lib calibration -- --nocapture --test-threads 1` prints the table of `docs/methods.md`.

use statrs::distribution::{Binomial, Discrete};

use super::{ALPHA, Difference, Estimate, Observation, Pairs, Range, Sample, Scale, holm};
use crate::agents::Chance;

const SIZES: [u64; 5] = [2, 4, 10, 30, 100];

/// A kind of measure.
#[derive(Clone, Copy)]
pub struct Law {
    pub name: &'static str,
    pub mean: f64,
    range: Range,
    pub draw: fn(&mut Chance) -> Observation,
}

fn once(amount: usize) -> Observation {
    Observation { amount: amount as i64, units: 1 }
}

fn hits(chance: &mut Chance, tries: usize, one_in: usize) -> usize {
    (0..tries).filter(|_| chance.below(one_in) == 0).count()
}

fn wait(chance: &mut Chance, one_in: usize) -> usize {
    1 + (0..).take_while(|_| chance.below(one_in) != 0).count()
}

const fn law(name: &'static str, mean: f64, range: Range, draw: fn(&mut Chance) -> Observation) -> Law {
    Law { name, mean, range, draw }
}

const LENGTH: Range = Range { least: 1.0, greatest: 10_000.0 };
pub const EVEN: Law = law("even length", 40.0, LENGTH, |it| once((0..10).map(|_| wait(it, 4)).sum()));
pub const SKEWED: Law = law("skewed length", 16.0, LENGTH, |it| once(wait(it, 16)));
pub const LAWS: [Law; 9] = [
    law("even share", 0.5, Range::SHARE, |it| once(it.below(2))),
    law("rare share", 0.02, Range::SHARE, |it| once(hits(it, 1, 50))),
    EVEN,
    SKEWED,
    law("count", 1.0, Range::COUNT, |it| once(hits(it, 20, 20))),
    law("rare count", 0.04, Range::COUNT, |it| once(hits(it, 4, 100))),
    law("margin", 1.0, Range::ANY, |it| Observation {
        amount: wait(it, 5) as i64 - wait(it, 4) as i64,
        units: 1,
    }),
    law("ratio", 0.25, Range::SHARE, |it| ratio(it, 4)),
    law("rare ratio", 0.002, Range::COUNT, |it| ratio(it, 500)),
];

fn ratio(chance: &mut Chance, one_in: usize) -> Observation {
    let units = wait(chance, 12);
    Observation { amount: hits(chance, units, one_in) as i64, units: units as i64 }
}

impl Law {
    pub fn blank(&self) -> Sample {
        Sample::new(Scale::Amount, self.range)
    }

    pub fn sample(&self, chance: &mut Chance, games: u64) -> Sample {
        let mut sample = self.blank();
        (0..games).for_each(|_| sample.add((self.draw)(chance)));
        sample
    }

    /// The rival's game is the same but for one time in `parting`, when `other` gives it.
    fn difference(&self, chance: &mut Chance, games: u64, other: &Law, parting: usize) -> Option<Difference> {
        let (mut first, mut second, mut pairs) = (self.blank(), self.blank(), Pairs::default());
        for _ in 0..games {
            let a = (self.draw)(chance);
            let b = if chance.below(parting) == 0 { (other.draw)(chance) } else { a };
            first.add(a);
            second.add(b);
            pairs.add(a, b);
        }
        Difference::between(&first, &second, &pairs)
    }
}

/// How often something goes wrong, at each number of games.
fn rates(name: &str, mut is_wrong: impl FnMut(&mut Chance, u64) -> bool) -> [f64; 5] {
    let trials = trials();
    let rates = SIZES.map(|games| {
        let wrong = (0..trials).filter(|trial| is_wrong(&mut Chance::new(*trial, games, 0), games));
        wrong.count() as f64 / trials as f64
    });
    println!("{name}: {}", rates.map(|rate| format!("{:.1}", rate * 100.0)).join(" | "));
    rates
}

fn trials() -> u64 {
    std::env::var("TRIALS").ok().and_then(|it| it.parse().ok()).unwrap_or(200)
}

/// Allowed beyond 5%: one point, since counts of games move in steps, and three standard errors of the simulation.
#[track_caller]
pub fn assert_seldom(name: &str, is_wrong: impl FnMut(&mut Chance, u64) -> bool) {
    let most = ALPHA + 0.01 + 3.0 * (ALPHA * (1.0 - ALPHA) / trials() as f64).sqrt();
    let rates = rates(name, is_wrong);
    assert!(rates.iter().all(|rate| *rate <= most), "{name}: {rates:?}");
}

fn misses([low, high]: [f64; 2], truth: f64) -> bool {
    truth < low || high < truth
}

#[test]
fn intervals_seldom_miss() {
    for law in LAWS {
        assert_seldom(&format!("interval, {}", law.name), |chance, games| {
            misses(law.sample(chance, games).estimate().unwrap().interval.unwrap(), law.mean)
        });
    }
}

/// Worked out, not simulated: for every true share in steps of 0.1%.
#[test]
fn the_interval_of_a_share_covers_whatever_the_truth() {
    for games in SIZES {
        let intervals: Vec<_> =
            (0..=games).map(|hits| Estimate::share(hits, games).unwrap().interval).collect();
        let missed = |truth: f64| -> f64 {
            let missing = (0..=games).filter(|hits| misses(intervals[*hits as usize].unwrap(), truth));
            missing.map(|hits| Binomial::new(truth, games).unwrap().pmf(hits)).sum()
        };
        let all: Vec<_> = (1..1000).map(|truth| missed(f64::from(truth) / 1000.0)).collect();
        let (mean, worst) = (all.iter().sum::<f64>() / 999.0, all.iter().copied().fold(0.0, f64::max));
        println!("any share, {games} games: {mean:.3} on average, {worst:.3} at worst");
        assert!(mean < ALPHA && worst < 0.08);
    }
}

/// The promise has a limit, which the reports state.
#[test]
fn a_rare_game_far_beyond_those_seen_is_missed_only_by_a_rough_interval() {
    let freak = law("freak length", 14.0, LENGTH, |it| once(wait(it, 4) + 200 * hits(it, 1, 20)));
    let lumps = law("rare lumps", 0.04, Range::COUNT, |it| once(hits(it, 1, 50) * (1 + it.below(3))));
    for law in [freak, lumps] {
        let missed = |chance: &mut Chance, games| {
            law.sample(chance, games).estimate().filter(|it| misses(it.interval.unwrap(), law.mean))
        };
        rates(&format!("interval, {}", law.name), |chance, games| missed(chance, games).is_some());
        assert_seldom(&format!("interval not called rough, {}", law.name), |chance, games| {
            missed(chance, games).is_some_and(|it| !it.is_rough)
        });
    }
}

#[test]
fn a_false_claim_seldom_holds() {
    for law in LAWS {
        // The truth lies on the very line, so that a verdict either way is wrong.
        assert_seldom(&format!("claim, {}", law.name), |chance, games| {
            law.sample(chance, games).spread().unwrap().chance_of(law.mean) < ALPHA
        });
    }
    // The worst case: what one measure gains, the other loses.
    assert_seldom("claim, two opposed measures", |chance, games| {
        let [mut first, mut second] = [LAWS[4].blank(); 2];
        for taken in (0..games).map(|_| hits(chance, 12, 2)) {
            first.add(once(taken));
            second.add(once(12 - taken));
        }
        first.spread().unwrap().chance_of_meeting(&second.spread().unwrap()) < ALPHA
    });
}

/// All the measures at once, as in one report, after Holm's correction.
#[test]
fn a_report_seldom_has_a_false_star_or_verdict() {
    let is_any_clear = |chances: [f64; 9]| holm(&chances).iter().any(|p| *p < ALPHA);
    assert_seldom("any star among nine measures", |chance, games| {
        is_any_clear(LAWS.map(|law| law.difference(chance, games, &law, 1).unwrap().p))
    });
    for law in [LAWS[0], SKEWED] {
        assert_seldom(&format!("any verdict among nine readings, {}", law.name), |chance, games| {
            is_any_clear([law; 9].map(|law| law.sample(chance, games).spread().unwrap().chance_of(law.mean)))
        });
    }
}

#[test]
fn differences_are_seldom_found_or_missed_by_chance() {
    for (law, parting) in LAWS.iter().flat_map(|law| [(law, 1), (law, 20)]) {
        assert_seldom(&format!("no difference, {}, parting 1 in {parting}", law.name), |chance, games| {
            law.difference(chance, games, law, parting).unwrap().p < ALPHA
        });
    }
    for (law, other) in [(LAWS[0], LAWS[1]), (EVEN, SKEWED), (SKEWED, EVEN), (LAWS[5], LAWS[4])] {
        for parting in [1, 20] {
            assert_seldom(
                &format!("difference, {} to {}, 1 in {parting}", law.name, other.name),
                |chance, games| {
                    let truth = (other.mean - law.mean) / parting as f64;
                    misses(law.difference(chance, games, &other, parting).unwrap().interval, truth)
                },
            );
        }
    }
}
