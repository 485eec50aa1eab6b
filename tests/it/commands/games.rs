//! `run`, `replay` and records.

use insta::assert_snapshot;
use serde_json::json;

use super::{NO_TWO, account, heap};
use crate::support::{Desk, ludus};

fn split(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

/// The whole of each game is in the variant's own snapshots; this keeps how it is told.
#[test]
fn tells_a_seeded_game_of_each_variant() {
    let desk = Desk::furnished();
    let games_in = |folder| {
        let names = std::fs::read_dir(desk.path().join(folder)).unwrap().map(|it| it.unwrap().file_name());
        names.map(move |name| format!("{folder}/{}", name.display())).filter(|name| name.ends_with(".lud"))
    };
    let folders = ["variants", "variants/controls", "variants/readings", "variants/witnesses"];
    for file in &folders.into_iter().flat_map(games_in).collect::<Vec<_>>() {
        let story = desk.ludus(&["run", file, "--boards", "ends", "--save", "game.txt"]).exits(0).stdout;
        let lines: Vec<_> = story.lines().take_while(|line| !line.starts_with("Conjectures")).collect();
        let (opening, close) = (lines[..24].join("\n"), lines[lines.len() - 16..].join("\n"));
        let name = file.rsplit('/').next().unwrap().trim_end_matches(".lud");
        assert_snapshot!(name, format!("{opening}\n...\n{close}"));

        let ran = desk.ludus(&["run", file, "--format", "json"]).json();
        let replayed = desk.ludus(&["replay", file, "game.txt", "--format", "json"]).json();
        assert_eq!(ran["result"], replayed["result"], "{file}");
    }
}

#[test]
fn shows_the_games_that_simulate_plays() {
    let moves = |game: u32| {
        let command = format!("run variants/controls/ur.lud --seed 7 --game {game} --format json");
        ludus(&split(&command)).json()["result"]["moves"].as_u64().unwrap()
    };
    let simulated =
        ludus(&split("simulate variants/controls/ur.lud --seed 7 --games 3 --format json")).json();
    assert_eq!(simulated["moves"], (1..=3).map(moves).sum::<u64>());
}

#[test]
fn gives_the_result_as_data() {
    let kalah =
        ludus(&["replay", "variants/controls/kalah.lud", "--moves", "C D", "--format", "json"]).json();
    assert_eq!(kalah["result"]["status"], "unfinished");
    assert_eq!(kalah["result"]["winner"], json!(null));
    assert_eq!(kalah["result"]["scores"], json!({"south": 2, "north": 0}));
    let levy =
        ludus(&split("run variants/charatch.lud --set subjects=12 --set quota=6 --format json")).json();
    assert_eq!(levy["result"]["record"], json!([10, 8, 7, 9, 12, 3]));
    let capped = ludus(&split("run variants/tab.lud --max-turns 3 --format json")).json();
    assert_eq!(capped["result"]["status"], "capped");
}

#[test]
fn moves_alone_replay_with_the_throws_of_the_seed() {
    let ran = ludus(&split("run variants/controls/ur.lud --seed 5 --format json")).json();
    let moves: Vec<_> = ran["moves"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    let moves = moves.join(" ");
    let command =
        ["replay", "variants/controls/ur.lud", "--seed", "5", "--format", "json", "--moves", &moves];
    assert_eq!(ludus(&command).json()["result"], ran["result"]);
}

#[test]
fn stops_at_the_first_move_that_another_reading_forbids() {
    assert_snapshot!(account(NO_TWO, &split("replay heap.lud --moves pick:1,pick:2 --choose pairs=no"), 1));
}

#[test]
fn names_the_clause_that_a_recorded_move_needed() {
    let more = "crux idle \"May one pass?\" {\n  default reading no \"No.\" {}\n  reading yes \"Yes.\" { move pass {} }\n}\n";
    let desk = heap(more).with("game.txt", "ludus record 1\nchoose idle=yes\nplay pick:1 pass\n");
    desk.ludus(&split("replay heap.lud game.txt")).exits(0);
    assert_snapshot!(desk.ludus(&split("replay heap.lud game.txt --choose idle=no")).exits(1).stderr);
}

#[test]
fn reads_a_record_as_a_word_processor_saves_it() {
    let desk = Desk::furnished();
    let ran = desk.ludus(&split("run variants/tab.lud --set length=5 --save game.txt --format json")).json();
    let text = desk.read("game.txt").replace('\n', "\r\n").replace(' ', "\u{A0}").replace('-', "–");
    let text = format!("\u{FEFF}{}", text.replace("\nplay", "\nPlay").trim_end());
    let desk = desk.with("game.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(
        desk.ludus(&split("replay variants/tab.lud game.txt --format json")).json()["result"],
        ran["result"]
    );
}

#[test]
fn locates_the_faults_of_a_record() {
    let records = ["ludus record 1\npaly pick:1\nseed many\nchoose pairs\n", "ludus record 2\n", "pick:1\n"];
    let told = records.map(|record| {
        let output = heap("").with("game.txt", record).ludus(&split("replay heap.lud game.txt")).exits(1);
        format!("{record}\n{}", output.stderr)
    });
    assert_snapshot!(told.join("\n"));
}

#[test]
fn saves_over_nothing_but_a_record() {
    let desk = heap("");
    desk.ludus(&split("run heap.lud --save heap.lud")).exits(1);
    assert!(desk.read("heap.lud").starts_with("ludus 1"));
}
