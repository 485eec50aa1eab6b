//! `show` and `init`.

use insta::assert_snapshot;

use super::{NO_TWO, account, heap};
use crate::support::{Desk, ludus, repository};

#[test]
fn shows_a_game_with_throws_and_regions() {
    assert_snapshot!(ludus(&["show", "variants/controls/ur.lud"]).exits(0).stdout);
}

#[test]
fn writes_a_rulebook_even_of_clauses_without_prose() {
    assert_snapshot!(account(NO_TWO, &["show", "heap.lud", "--rulebook", "--choose", "pairs=no"], 0));
}

#[test]
fn gives_odds_and_choices_as_data() {
    let tab =
        ludus(&["show", "variants/tab.lud", "--choose", "king-safety=immune", "--format", "json"]).json();
    let falls = tab["throws"][0]["falls"].as_array().unwrap();
    assert_eq!(falls.iter().find(|fall| fall["value"] == 2).unwrap()["odds"], "3/8");
    let veto = tab["clauses"].as_array().unwrap().iter().find(|it| it["name"] == "king-stands-safe").unwrap();
    assert_eq!(veto["reading"], "king-safety=immune");
    assert_eq!(veto["evidence"][0]["citation"]["reference"], "Hyde p. 221");
}

#[test]
fn sums_up_a_board_too_large_to_draw() {
    let shown = ludus(&["show", "variants/charatch.lud", "--set", "subjects=10000"]).exits(0).stdout;
    assert!(shown.contains("on each of 1 to 10000") && shown.len() < 20_000, "{shown}");
}

#[test]
fn draws_the_board() {
    let drawing = ludus(&["show", "variants/tab.lud", "--svg"]).exits(0).stdout;
    assert!(drawing.contains("<svg") && drawing.contains("data-square=\"m4\""));
}

#[test]
fn init_writes_what_is_shipped_and_keeps_what_was_changed() {
    let desk = Desk::furnished();
    for name in ["variants/tab.lud", "variants/snapshots/tab.txt", "corpus/hyde-1694.toml"] {
        assert_eq!(desk.read(name), std::fs::read_to_string(repository().join(name)).unwrap());
    }
    assert!(!desk.path().join("corpus/attached").exists());
    let desk = desk.with("variants/tab.lud", "mine");
    assert!(desk.ludus(&["init", "."]).exits(0).stdout.contains("left alone:\n  variants/tab.lud\n"));
    assert_eq!(desk.read("variants/tab.lud"), "mine");
}

#[test]
fn gives_one_crux_or_clause_as_data() {
    let desk = heap(NO_TWO);
    let crux = desk.ludus(&["show", "heap.lud", "--crux", "pairs", "--format", "json"]).json();
    assert_eq!(crux["crux"]["readings"][1]["clauses"][0], "no-two");
    assert_eq!(crux["format_version"], 1);
    let clause = desk.ludus(&["show", "heap.lud", "--clause", "no-two", "--format", "json"]).json();
    assert_eq!(clause["clauses"][0]["reading"], "pairs=no");
    assert_eq!(clause["in_force"], false);
}

#[test]
fn a_drawing_replaces_only_a_drawing_of_ours() {
    let (desk, draw) = (heap(""), ["show", "heap.lud", "--svg", "board.svg"]);
    desk.ludus(&draw).exits(0);
    desk.ludus(&draw).exits(0);
    let retouched = format!("<?xml version=\"1.0\"?>\n{}", desk.read("board.svg"));
    let desk = desk.with("board.svg", &retouched);
    desk.ludus(&draw).exits(1);
    assert_eq!(desk.read("board.svg"), retouched);
}
