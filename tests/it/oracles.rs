//! Agreement with other programs: their perft counts, their recorded games, and hand-written engines.

#[path = "../../benches/baselines/mod.rs"]
mod baselines;

use ludus::{LegalMove, Standing, Variant};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::support::{ludus, repository, shared};
use baselines::{Player, kalah, tab};

const MANCALAS: [(&str, &str); 3] = [
    ("kalah", "variants/controls/kalah.lud"),
    ("oware", "variants/controls/oware.lud"),
    ("halusa", "variants/mancala.lud"),
];

fn open(path: &str) -> Variant {
    Variant::open(repository().join(path)).unwrap()
}

fn records(name: &str) -> Option<Vec<Value>> {
    let text = std::fs::read_to_string(shared(&format!("oracle/{name}-games.jsonl"))?).unwrap();
    Some(text.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> i32 {
    value.as_i64().unwrap() as i32
}

fn standing_of(winner: &Value) -> Standing {
    ["south", "north"].iter().position(|name| winner == name).map_or(Standing::Drawn, Standing::Won)
}

/// Kalah and Oware as counted by OpenSpiel 2.0.2, Halusa by Ludii 1.3.12.
#[test]
fn perft_to_depth_eight() {
    let counts = [
        [6, 35, 185, 942, 4690, 23233, 114430, 563055],
        [6, 36, 190, 1014, 5219, 27332, 139157, 711414],
        [6, 36, 206, 1166, 6615, 36601, 201832, 1067751],
    ];
    for ((_, file), counts) in MANCALAS.iter().zip(counts) {
        assert_eq!(
            ludus(&["perft", file, "--depth", "8", "--format", "json"]).json()["counts"],
            json!(counts),
            "{file}"
        );
    }
}

#[test]
fn recorded_mancala_games_replay_move_for_move() {
    for (name, file) in MANCALAS {
        let Some(records) = records(name) else { return };
        assert_eq!(records.len(), 150);
        let variant = open(file);
        let game = variant.game(&[], &[]).unwrap();
        for (line, record) in records.iter().enumerate() {
            let mut play = game.start(0).unwrap();
            for (hole, legal) in items(&record["moves"]).iter().zip(items(&record["legal"])) {
                assert_eq!(play.legal_moves().unwrap().len() as i32, number(legal), "{name}, line {line}");
                let letter = char::from(b"Aa"[play.mover()] + number(hole) as u8 - 1);
                play.play(&letter.to_string()).unwrap();
            }
            let end = &record["final"];
            let score = |player: usize, row: &str| {
                number(&end["captured"][player]) + items(&end[row]).iter().map(number).sum::<i32>()
            };
            assert_eq!(play.standing(), standing_of(&record["winner"]), "{name}, line {line}");
            assert_eq!(play.scores().unwrap(), [score(0, "south"), score(1, "north")], "{name}, line {line}");
        }
    }
}

/// The label of a square that the records give by its place on the mover's course.
fn label_on_course(place: i32, length: i32, mover: usize, is_mirrored: bool) -> String {
    let (mut row, along) = (place / length, place % length);
    let mut column = if row % 2 == 0 { along } else { length - 1 - along };
    if mover == 1 {
        row = 3 - row;
        column = if is_mirrored { column } else { length - 1 - column };
    }
    format!("{}{}", char::from(b'a' + column as u8), row + 1)
}

fn verb_of(legal: &LegalMove) -> &str {
    match legal.clauses[0].as_str() {
        "advance" if legal.clauses.iter().any(|option| option == "sown") => "sow",
        "advance" => "carry",
        verb => verb,
    }
}

#[test]
fn recorded_tab_games_replay_move_for_move() {
    let Some(records) = records("tab") else { return };
    assert_eq!(records.len(), 172);
    let (tab, kioch) = (open("variants/tab.lud"), open("variants/kioch.lud"));
    for (line, record) in records.iter().enumerate() {
        let (variant, length) = if record["game"] == "tab" { (&tab, 13) } else { (&kioch, 22) };
        let choices: Vec<_> = items(&record["choices"])
            .iter()
            .map(|it| it.as_str().unwrap().split_once('=').unwrap())
            .collect();
        let game = variant.game(&choices, &[]).unwrap();
        let mut play = game.start(0).unwrap();
        for (index, event) in items(&record["events"]).iter().enumerate() {
            let place = format!("line {line}, {choices:?}, event {index}: {event}");
            let Some([verb, throw, square, men, count]) = event.as_array().map(Vec::as_slice) else {
                play.throw(&event.to_string()).expect(&place);
                continue;
            };
            let legal = play.legal_moves().unwrap();
            assert_eq!(legal.len() as i32, number(count), "{place}\n{legal:#?}");
            let origin = label_on_course(
                number(square),
                length,
                play.mover(),
                choices.contains(&("direction", "meet")),
            );
            let lifted = Some((origin, number(men)));
            let is_meant = |it: &&LegalMove| {
                verb == verb_of(it) && (verb == "keep" || it.spent == [number(throw)] && it.lifted == lifted)
            };
            play.play(&legal.iter().find(is_meant).expect(&place).notation).unwrap();
        }
        assert_eq!(play.standing(), standing_of(&record["winner"]), "line {line}");
        assert_eq!(play.turn() as i32, number(&record["turns"]), "line {line}");
    }
}

fn assert_same_moves(play: &mut ludus::Play, mut expected: Vec<String>) {
    let mut found: Vec<_> = play.legal_moves().unwrap().into_iter().map(|legal| legal.notation).collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

fn won_by(winner: Option<Player>) -> Standing {
    winner.map_or(Standing::Drawn, |player| Standing::Won(player as usize))
}

#[test]
fn kalah_agrees_with_a_hand_written_engine() {
    let (variant, mut rng) = (open(MANCALAS[0].1), Xoshiro256PlusPlus::seed_from_u64(1));
    let game = variant.game(&[], &[]).unwrap();
    for _ in 0..300 {
        let (mut play, mut other, mut moves) = (game.start(0).unwrap(), kalah::Kalah::new(), Vec::new());
        let outcome = loop {
            if let Some(outcome) = other.outcome() {
                break outcome;
            }
            other.legal_moves(&mut moves);
            assert_same_moves(&mut play, moves.iter().map(ToString::to_string).collect());
            let chosen = moves[rng.next_u32() as usize % moves.len()];
            play.play(&chosen.to_string()).unwrap();
            other.play(chosen);
        };
        assert_eq!(play.standing(), won_by(outcome.winner));
        assert_eq!(play.scores().unwrap(), outcome.scores.map(i32::from));
    }
    assert!(kalah::random_game(&mut rng) > 0);
}

/// The longer boards need more than one word of bits.
#[test]
fn tab_agrees_with_a_hand_written_engine() {
    let (variant, mut rng) = (open("variants/tab.lud"), Xoshiro256PlusPlus::seed_from_u64(1));
    for (length, games) in [(7, 60), (13, 60), (17, 20), (25, 10)] {
        let game = variant.game(&[], &[("length", &length.to_string())]).unwrap();
        for _ in 0..games {
            let (mut play, mut other) = (game.start(0).unwrap(), tab::Tab::new(length));
            let winner = loop {
                match other.awaiting() {
                    tab::Awaiting::Throw => {
                        let value = tab::random_throw(&mut rng);
                        play.throw(&value.to_string()).unwrap();
                        other.throw(value);
                    }
                    tab::Awaiting::Move => {
                        let moves = other.legal_moves();
                        assert_same_moves(
                            &mut play,
                            moves.iter().map(|it| other.notation(*it).to_string()).collect(),
                        );
                        let chosen = moves[rng.next_u32() as usize % moves.len()];
                        play.play(&other.notation(chosen).to_string()).unwrap();
                        other.play(chosen);
                    }
                    tab::Awaiting::Over { winner } => break winner,
                }
            };
            assert_eq!(play.standing(), won_by(Some(winner)));
        }
    }
    assert!(tab::random_game(13, &mut rng) > 0);
}

/// Two million games: run with `cargo test --release -- --ignored`.
#[test]
#[ignore = "takes minutes"]
fn random_tab_gives_the_figures_of_another_program() {
    let Some(table) = shared("oracle/tab.tsv") else { return };
    for row in std::fs::read_to_string(table).unwrap().lines().skip(1) {
        let [game, choice, games, turns, sd, moves, south] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let file = format!("variants/{game}.lud");
        let mut arguments = vec!["simulate", &file, "--games", games, "--format", "json"];
        arguments.extend(["--choose", choice].into_iter().filter(|_| choice != "-"));
        let report = ludus(&arguments).json();
        let [games, turns, sd, moves, south] =
            [games, turns, sd, moves, south].map(|it| it.parse::<f64>().unwrap());
        let figure = |pointer: &str| report.pointer(pointer).unwrap().as_f64().unwrap();
        // The table gives no spread for moves; it is taken to be in proportion to that of turns.
        let errors = [
            (figure("/turns/mean") - turns) / (sd.hypot(figure("/turns/sd")) / games.sqrt()),
            (figure("/moves") / games - moves) / (sd * moves / turns * (2.0 / games).sqrt()),
            (figure("/wins/south") / games - south) / (0.5 * (2.0 / games).sqrt()),
        ];
        println!("{game} {choice}: turns, moves and wins differ by {errors:.1?} standard errors");
        assert!(errors.iter().all(|error| error.abs() < 4.0), "{row}");
    }
}
