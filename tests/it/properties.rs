//! What holds under any allowed choice of readings. The cases are seeded.

use ludus::{Game, Variant};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::support::{Desk, repository};

type Readings<'v> = Vec<(&'v str, &'v str)>;

/// Checks a property for random allowed combinations of a file's readings, each with a seed.
fn for_combinations(file: &str, cases: u32, property: impl Fn(&Variant, &Readings, u64)) {
    let variant = Variant::open(repository().join(file)).unwrap();
    let cruxes = variant.cruxes();
    let picks: Vec<_> = cruxes.iter().map(|(_, readings)| 0..readings.len()).collect();
    let readings_of = |picks: &[usize]| -> Readings {
        cruxes.iter().zip(picks).map(|((crux, all), pick)| (*crux, all[*pick])).collect()
    };
    let config =
        Config { cases, failure_persistence: None, max_global_rejects: 1_000_000, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let result = runner.run(&(picks, any::<u32>()), |(picks, seed)| {
        prop_assume!(variant.allows(&readings_of(&picks)));
        property(&variant, &readings_of(&picks), seed.into());
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(reason, (picks, seed))) = &result {
        let changed: Vec<_> =
            readings_of(picks).iter().map(|(crux, reading)| format!("--choose {crux}={reading}")).collect();
        panic!("{reason}\nludus run {file} --seed {seed} {}", changed.join(" "));
    }
    result.unwrap();
}

fn game<'v>(variant: &'v Variant, readings: &Readings, max_turns: u32) -> Game<'v> {
    variant.game(readings, &[]).unwrap_or_else(|error| panic!("{error}")).with_max_turns(max_turns)
}

/// Plays a game out, and shows `look` the pieces in play and those taken, after each throw and move.
fn watch_pieces(game: &Game, seed: u64, look: impl Fn(i64, i64, i64)) {
    let mut play = game.start(seed).unwrap();
    let at_first = play.pieces();
    while !play.is_over() {
        play.step_at_random().unwrap_or_else(|error| panic!("{error}"));
        look(at_first, play.pieces(), play.taken() as i64);
    }
}

#[test]
fn men_are_never_created_under_any_readings_of_tab() {
    for (file, cases) in
        [("variants/tab.lud", 2_000), ("variants/kioch.lud", 200), ("variants/witnesses/lane-tab.lud", 30)]
    {
        for_combinations(file, cases, |variant, readings, seed| {
            watch_pieces(&game(variant, readings, 600), seed, |at_first, now, taken| {
                assert_eq!(now + taken, at_first)
            });
        });
    }
}

#[test]
fn pieces_that_stay_in_the_game_are_conserved() {
    let files = [
        "mancala",
        "charatch",
        "controls/kalah",
        "controls/oware",
        "witnesses/lane-mankalah-wise",
        "witnesses/culin-crazy",
    ];
    for file in files {
        for_combinations(&format!("variants/{file}.lud"), 60, |variant, readings, seed| {
            watch_pieces(&game(variant, readings, 600), seed, |at_first, now, _| assert_eq!(now, at_first));
        });
    }
}

/// `run` and `replay` trace the game and the library does not, so this also shows that watching changes nothing.
#[test]
fn a_record_replays_to_the_same_result() {
    let desk = Desk::furnished();
    for (file, cases) in [
        ("variants/tab.lud", 40),
        ("variants/charatch.lud", 10),
        ("variants/witnesses/lane-mankalah.lud", 10),
    ] {
        for_combinations(file, cases, |variant, readings, seed| {
            let (record, seed_text) = (format!("{seed}.game"), seed.to_string());
            let choices: Vec<_> =
                readings.iter().map(|(crux, reading)| format!("--choose={crux}={reading}")).collect();
            let mut arguments = vec![file, "--max-turns", "400", "--format", "json"];
            arguments.extend(choices.iter().map(String::as_str));
            let run = desk
                .ludus(&[&["run", "--seed", &seed_text, "--save", &record], &arguments[..]].concat())
                .json();
            let replay = desk.ludus(&[&["replay"], &arguments[..], &[&record]].concat()).json();
            std::fs::remove_file(desk.path().join(record)).unwrap();
            assert_eq!(run["result"], replay["result"]);

            let game = game(variant, readings, 400);
            let mut play = game.start(seed).unwrap();
            while !play.is_over() {
                play.step_at_random().unwrap();
            }
            assert_eq!(run["result"]["turns"], play.turn());
        });
    }
}
