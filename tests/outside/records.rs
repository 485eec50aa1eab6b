//! Games and figures that other programs have recorded.

use ludus::{LegalMove, Standing, Variant};
use serde_json::Value;

use crate::needs::{Need, Test, shared, tests};
use crate::support::{ludus, repository};

pub const TESTS: &[Test] = tests! {
    recorded_mancala_games_replay_move_for_move: RECORDS,
    recorded_tab_games_replay_move_for_move: RECORDS,
    random_tab_gives_the_figures_of_another_program: &[Need::Shared("oracle"), Need::Minutes],
};

const RECORDS: &[Need] = &[Need::Shared("oracle")];
const MANCALAS: [(&str, &str); 3] = [
    ("kalah", "variants/controls/kalah.lud"),
    ("oware", "variants/controls/oware.lud"),
    ("halusa", "variants/mancala.lud"),
];

fn open(path: &str) -> Variant {
    Variant::open(repository().join(path)).unwrap()
}

fn records(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(shared(&format!("oracle/{name}-games.jsonl"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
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

fn recorded_mancala_games_replay_move_for_move() {
    for (name, file) in MANCALAS {
        let records = records(name);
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

fn recorded_tab_games_replay_move_for_move() {
    let records = records("tab");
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

/// Two million games: run with `cargo test --release -- --ignored`.
fn random_tab_gives_the_figures_of_another_program() {
    let table = shared("oracle/tab.tsv");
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
