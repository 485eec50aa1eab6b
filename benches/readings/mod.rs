//! What a move of Tab costs under other readings than the default, and what each pass of the plan saves.

use std::time::Instant;

use ludus::{Game, Variant};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::{KALAH, LUDUS, OWARE, Outcome, TAB, median, simulate_with};

const COMBINATIONS: usize = 40;

/// Each reading is drawn evenly, and a combination that is not allowed is drawn again.
pub fn combinations(tab: &Variant) -> impl Iterator<Item = Vec<(&str, &str)>> {
    let (cruxes, mut rng) = (tab.cruxes(), Xoshiro256PlusPlus::seed_from_u64(1));
    let draw = move || {
        cruxes.iter().map(|(crux, all)| (*crux, all[rng.next_u64() as usize % all.len()])).collect::<Vec<_>>()
    };
    std::iter::repeat_with(draw).filter(|readings| tab.allows(readings))
}

pub fn options(readings: &[(&str, &str)]) -> String {
    readings.iter().map(|(crux, reading)| format!(" --choose {crux}={reading}")).collect()
}

/// Seconds for a move, in a run long enough to time. Start-up is taken off.
fn cost(program: &str, game: &str) -> Outcome<f64> {
    let start_up = simulate_with(program, &format!("{game} --max-turns 1"), 1, 1)?.seconds;
    let mut games = 50;
    loop {
        let run = simulate_with(program, game, games, 1)?;
        if run.seconds > 0.3 {
            return Ok((run.seconds - start_up) / run.moves);
        }
        games *= 3;
    }
}

/// Throws and moves together, for each move.
fn acts_for_a_move(tab: &Variant, readings: &[(&str, &str)]) -> Outcome<f64> {
    let (game, mut acts, mut moves) = (tab.game(readings, &[])?, 0_u32, 0_u32);
    for seed in 0..50 {
        let mut play = game.start(seed)?;
        while !play.is_over() {
            (acts, moves) = (acts + 1, moves + u32::from(play.move_count() > 0));
            play.step_at_random()?;
        }
    }
    Ok(f64::from(acts) / f64::from(moves))
}

pub fn print_combinations(before: Option<&str>) -> Outcome<()> {
    let tab = Variant::open(TAB)?;
    let (mut costs, mut costs_of_acts, mut gains) = (Vec::new(), Vec::new(), Vec::new());
    for readings in combinations(&tab).take(COMBINATIONS) {
        let game = TAB.to_owned() + &options(&readings);
        let seconds = cost(LUDUS, &game)?;
        let ratio = seconds / cost(LUDUS, TAB)?;
        costs.push(ratio);
        costs_of_acts.push(ratio * acts_for_a_move(&tab, &[])? / acts_for_a_move(&tab, &readings)?);
        // An earlier build may lack one of the readings.
        gains.extend(before.and_then(|before| cost(before, &game).ok()).map(|earlier| earlier / seconds));
    }
    for (name, mut ratios) in [
        ("a move / the default's", costs),
        ("a throw or move / the default's", costs_of_acts),
        ("speed / before", gains),
    ] {
        if !ratios.is_empty() {
            let middle = median(&mut ratios);
            println!("Tab, {name}, in {} combinations: median {middle:.2} of {ratios:.1?}", ratios.len());
        }
    }
    Ok(())
}

fn seconds_for(game: &Game, acts: u64) -> Outcome<f64> {
    let (start, mut play) = (Instant::now(), game.start(0)?);
    for act in 1..acts {
        if play.is_over() {
            play = game.start(act)?;
        } else {
            play.step_at_random()?;
        }
    }
    Ok(start.elapsed().as_secs_f64())
}

pub fn print_passes() -> Outcome<()> {
    let (kalah, oware, tab) = (Variant::open(KALAH)?, Variant::open(OWARE)?, Variant::open(TAB)?);
    let defaults = [&kalah, &oware, &tab].map(|variant| (variant, Vec::new(), 30_000));
    let others = combinations(&tab).take(COMBINATIONS).map(|readings| (&tab, readings, 2_000));
    let games: Vec<_> = defaults.into_iter().chain(others).collect();
    println!(
        "{:16} {:>8} {:>8} {:>8} {:>8} {:>8}",
        "time without", "Kalah", "Oware", "Tab", "median", "most"
    );
    for pass in Game::passes() {
        let ratio = |(variant, readings, acts): &(&Variant, Vec<_>, u64)| {
            let (with, without) =
                (variant.game(readings, &[])?, variant.game(readings, &[])?.without_passes(&[pass]));
            // Short runs by turns, so that a change in the machine's speed falls on both.
            let pairs = (0..15).map(|_| Ok(seconds_for(&without, *acts)? / seconds_for(&with, *acts)?));
            Ok(median(&mut pairs.collect::<Outcome<Vec<_>>>()?))
        };
        let mut ratios = games.iter().map(ratio).collect::<Outcome<Vec<_>>>()?;
        let (defaults, others) = ratios.split_at_mut(3);
        let figures = [defaults[0], defaults[1], defaults[2], median(others), others[COMBINATIONS - 1]];
        println!("{pass:16}{}", figures.map(|figure| format!(" {figure:8.2}")).concat());
    }
    Ok(())
}
