//! How fast ludus plays, beside hand-written engines and OpenSpiel. See `docs/performance.md`.
//!
//! Each round runs every contestant once, so that a machine that slows down slows them all.

#[allow(dead_code, reason = "the differential tests use the rest")]
mod baselines;
mod readings;
mod skilled;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

type Outcome<T> = Result<T, Box<dyn Error>>;
type Figures = Vec<(&'static str, f64)>;

const ROUNDS: usize = 15;
const LUDUS: &str = env!("CARGO_BIN_EXE_ludus");
const KALAH: &str = "variants/controls/kalah.lud";
const OWARE: &str = "variants/controls/oware.lud";
const TAB: &str = "variants/tab.lud";

fn output_of(command: &mut Command) -> Outcome<std::process::Output> {
    let output = command.output()?;
    if output.status.success() { Ok(output) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// The output of a command and its time in seconds, start-up included.
fn timed(program: &str, arguments: &str) -> Outcome<(Vec<u8>, f64)> {
    // An earlier build cannot read today's rules, so each plays those of the checkout in which it lies.
    let checkout = Path::new(program).ancestors().find(|folder| folder.join(TAB).exists());
    let (folder, start) = (checkout.unwrap_or(Path::new(".")), Instant::now());
    let output = output_of(Command::new(program).args(arguments.split(' ')).current_dir(folder))?;
    Ok((output.stdout, start.elapsed().as_secs_f64()))
}

fn seconds(arguments: &str) -> Outcome<f64> {
    Ok(timed(LUDUS, arguments)?.1)
}

/// Sorts them too.
fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
}

struct Simulated {
    seconds: f64,
    moves: f64,
    moves_a_second: f64,
    moves_a_game: f64,
}

fn simulate_with(program: &str, game: &str, games: u32, threads: u32) -> Outcome<Simulated> {
    let (report, seconds) =
        timed(program, &format!("simulate {game} --games {games} --threads {threads} --format json"))?;
    let report: serde_json::Value = serde_json::from_slice(&report)?;
    let moves = report["moves"].as_f64().ok_or("no `moves` in the report")?;
    Ok(Simulated { seconds, moves, moves_a_second: moves / seconds, moves_a_game: moves / f64::from(games) })
}

fn simulate(game: &str, games: u32, threads: u32) -> Outcome<Simulated> {
    simulate_with(LUDUS, game, games, threads)
}

/// What the machine gives to two busy cores when nothing is shared between them.
fn on_two_processes(game: &str, games: u32) -> Outcome<f64> {
    let rate = || simulate(game, games, 1).map(|it| it.moves_a_second).map_err(|error| error.to_string());
    std::thread::scope(|scope| {
        let other = scope.spawn(rate);
        Ok(rate()? + other.join().map_err(|_| "a thread panicked")??)
    })
}

fn hand_written(games: u32, mut play: impl FnMut(&mut Xoshiro256PlusPlus) -> u64) -> f64 {
    let (mut rng, start) = (Xoshiro256PlusPlus::seed_from_u64(1), Instant::now());
    (0..games).map(|_| play(&mut rng)).sum::<u64>() as f64 / start.elapsed().as_secs_f64()
}

/// Games a second. The rollouts do not count their moves, but the rules, and so the mean length, are ours.
fn open_spiel(game: &str, games: u32) -> Outcome<f64> {
    let python = std::env::var("PYTHON").unwrap_or_else(|_| "python3".to_owned());
    let output = output_of(Command::new(python).args(["benches/rollouts.py", game, &games.to_string()]))?;
    Ok(f64::from(games) / String::from_utf8(output.stdout)?.trim().parse::<f64>()?)
}

fn compile_milliseconds() -> Outcome<f64> {
    const TIMES: usize = 300;
    let tab = ludus::Variant::open(TAB)?;
    let combinations: Vec<_> = readings::combinations(&tab).take(TIMES).collect();
    let start = Instant::now();
    for readings in &combinations {
        std::hint::black_box(tab.game(readings, &[])?);
    }
    Ok(start.elapsed().as_secs_f64() * 1e3 / TIMES as f64)
}

/// Needs GNU time. Learnt players are kept in `cache`.
fn peak_megabytes(arguments: &str, cache: &Path) -> Outcome<f64> {
    let mut time = Command::new("/usr/bin/time");
    let output =
        output_of(time.args(["-f", "%M", LUDUS]).args(arguments.split(' ')).env("LUDUS_CACHE", cache))?;
    Ok(String::from_utf8(output.stderr)?.trim().parse::<f64>()? / 1024.0)
}

fn round(with_open_spiel: bool, before: Option<&str>) -> Outcome<Figures> {
    let millions = |rate: f64| rate / 1e6;
    let kalah_on_two_threads = simulate(KALAH, 600_000, 2)?.moves_a_second;
    let kalah = simulate(KALAH, 300_000, 1)?;
    let spiel_kalah = with_open_spiel.then(|| open_spiel("mancala", 150_000)).transpose()?;
    let tab = simulate(TAB, 12_000, 1)?.moves_a_second;
    let tab_on_two_threads = simulate(TAB, 24_000, 2)?.moves_a_second;
    let tab_on_two_processes = on_two_processes(TAB, 12_000)?;
    let oware = simulate(OWARE, 80_000, 1)?;
    let spiel_oware = with_open_spiel.then(|| open_spiel("oware", 12_000)).transpose()?;
    let plain_kalah = hand_written(400_000, baselines::kalah::random_game);
    let plain_tab = hand_written(12_000, |rng| baselines::tab::random_game(13, rng));
    let looking_ahead = simulate(&format!("{TAB} --choose declining=play-most"), 1_000, 1)?.moves_a_second;
    let long_tab = simulate(&format!("{TAB} --set length=131 --max-turns 100000"), 150, 1)?.moves_a_second;
    let mut figures = vec![
        ("Kalah, ludus (M moves/s)", millions(kalah.moves_a_second)),
        ("Kalah, hand-written (M moves/s)", millions(plain_kalah)),
        ("Kalah, ludus / hand-written", kalah.moves_a_second / plain_kalah),
        ("Kalah, two threads / one", kalah_on_two_threads / kalah.moves_a_second),
        ("Oware, ludus (M moves/s)", millions(oware.moves_a_second)),
        ("Tab, ludus (M moves/s)", millions(tab)),
        ("Tab with play-most, ludus (M moves/s)", millions(looking_ahead)),
        ("Tab, hand-written (M moves/s)", millions(plain_tab)),
        ("Tab, ludus / hand-written", tab / plain_tab),
        ("Tab, time of a move at length 131 / 13", tab / long_tab),
        ("Tab, two threads / one", tab_on_two_threads / tab),
        ("Tab, two processes / one", tab_on_two_processes / tab),
        ("Tab, one combination compiled (ms)", compile_milliseconds()?),
        ("Tab, show (ms)", seconds(&format!("show {TAB}"))? * 1e3),
        ("Tab, check (s)", seconds(&format!("check {TAB}"))?),
        (
            "Charatch, run with all of 10,000 subjects (s)",
            seconds("run variants/charatch.lud --set subjects=10000 --set quota=10000")?,
        ),
    ];
    if let Some((spiel_kalah, spiel_oware)) = spiel_kalah.zip(spiel_oware) {
        let (spiel_kalah, spiel_oware) = (spiel_kalah * kalah.moves_a_game, spiel_oware * oware.moves_a_game);
        figures.extend([
            ("Kalah, OpenSpiel (M moves/s)", millions(spiel_kalah)),
            ("Kalah, ludus / OpenSpiel", kalah.moves_a_second / spiel_kalah),
            ("Oware, OpenSpiel (M moves/s)", millions(spiel_oware)),
            ("Oware, ludus / OpenSpiel", oware.moves_a_second / spiel_oware),
            ("Tab, ludus / OpenSpiel's Kalah", tab / spiel_kalah),
        ]);
    }
    if let Some(before) = before {
        for (name, game, games) in [
            ("Kalah, speed / before", KALAH, 300_000),
            ("Oware, speed / before", OWARE, 80_000),
            ("Tab, speed / before", TAB, 12_000),
        ] {
            figures.push((
                name,
                simulate_with(before, game, games, 1)?.seconds / simulate(game, games, 1)?.seconds,
            ));
        }
    }
    Ok(figures)
}

fn round_of_movement(with_open_spiel: bool) -> Outcome<Figures> {
    let theirs = |game, games| with_open_spiel.then(|| open_spiel(game, games)).transpose();
    let backgammon = simulate("variants/controls/backgammon.lud", 6_000, 1)?;
    let spiel_backgammon = theirs("backgammon", 1_500)?;
    let morris = simulate("variants/controls/morris.lud", 25_000, 1)?;
    let spiel_morris = theirs("nine_mens_morris", 20_000)?;
    let tablut = simulate("variants/other-sources/tablut.lud", 20_000, 1)?;
    let games_a_second = |it: &Simulated| it.moves_a_second / it.moves_a_game;
    let mut figures = vec![
        ("Morris, ludus (M moves/s)", morris.moves_a_second / 1e6),
        ("Tablut, ludus (M moves/s)", tablut.moves_a_second / 1e6),
        ("Backgammon, ludus (k games/s)", games_a_second(&backgammon) / 1e3),
    ];
    if let Some((spiel_morris, spiel_backgammon)) = spiel_morris.zip(spiel_backgammon) {
        let spiel_morris = spiel_morris * morris.moves_a_game;
        figures.extend([
            ("Morris, OpenSpiel (M moves/s)", spiel_morris / 1e6),
            ("Morris, ludus / OpenSpiel", morris.moves_a_second / spiel_morris),
            ("Tablut, ludus / OpenSpiel's morris", tablut.moves_a_second / spiel_morris),
            ("Backgammon, OpenSpiel (k games/s)", spiel_backgammon / 1e3),
            ("Backgammon, ludus / OpenSpiel", games_a_second(&backgammon) / spiel_backgammon),
        ]);
    }
    Ok(figures)
}

/// `round` is told whether OpenSpiel is there.
fn print_rounds(round: impl Fn(bool) -> Outcome<Figures>) -> Outcome<()> {
    let with_open_spiel = open_spiel("mancala", 1).is_ok();
    if !with_open_spiel {
        println!("OpenSpiel is left out: install `open_spiel` with pip, and name that Python in PYTHON.");
    }
    let mut samples = BTreeMap::<&str, Vec<f64>>::new();
    for number in 1..=ROUNDS {
        eprintln!("round {number} of {ROUNDS}");
        round(with_open_spiel)?
            .into_iter()
            .for_each(|(name, value)| samples.entry(name).or_default().push(value));
    }
    println!("{:48} {:>8} {:>8} {:>8}", "", "median", "least", "most");
    for (name, values) in &mut samples {
        println!("{name:48} {:8.2} {:8.2} {:8.2}", median(values), values[0], values[ROUNDS - 1]);
    }
    Ok(())
}

fn print_defaults(before: Option<&str>) -> Outcome<()> {
    print_rounds(|with_open_spiel| round(with_open_spiel, before))?;
    for games in [1_000, 1_000_000] {
        match peak_megabytes(&format!("simulate {KALAH} --games {games}"), Path::new("")) {
            Ok(peak) => println!("Kalah, peak memory for {games} games: {peak:.1} MB"),
            Err(error) => println!("Memory is left out: {error}"),
        }
    }
    Ok(())
}

/// Runs the parts that are named, or all. `LUDUS_BEFORE` is the full path of another build, to set beside this one.
fn main() -> Outcome<()> {
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    let before = std::env::var("LUDUS_BEFORE").ok();
    let parts: [(&str, &dyn Fn() -> Outcome<()>); 7] = [
        ("defaults", &|| print_defaults(before.as_deref())),
        ("movement", &|| print_rounds(round_of_movement)),
        ("combinations", &|| readings::print_combinations(before.as_deref())),
        ("passes", &readings::print_passes),
        ("skilled-speed", &skilled::print_speed),
        ("skilled-strength", &skilled::print_strength),
        ("skilled-combinations", &skilled::print_combinations),
    ];
    parts.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, print)| print())
}
