//! The engine's shortcuts change no game. Watched play, which judges each move veto by veto, is the reference.

use itertools::Itertools;
use ludus::{Game, Standing, Variant};

use crate::support::{ludus, repository};

const SHAPES: &str = "tests/language/shortcuts.lud";

fn assert_plays_alike_when_watched(file: &str, options: &[&str]) {
    let figures = |watching: &[&str]| {
        let command = ["simulate", file, "--games", "8", "--max-turns", "200", "--format", "json"];
        let report = ludus(&[&command, options, watching].concat()).json();
        let measures = &report["measures"];
        [&report["wins"], &report["moves"], &measures["choices"], &measures["captures"]].map(Clone::clone)
    };
    let plain = figures(&[]);
    assert!(plain[1].as_u64() > Some(0) && !plain[2].is_null(), "{file} {options:?}");
    assert_eq!(plain, figures(&["--measures", "clauses"]), "{file} {options:?}");
}

fn every_reading(file: &str) -> Vec<String> {
    let variant = Variant::open(repository().join(file)).unwrap();
    let pairs =
        variant.cruxes().into_iter().flat_map(|(crux, all)| all.into_iter().map(move |it| (crux, it)));
    pairs.filter(|pair| variant.allows(&[*pair])).map(|(crux, it)| format!("--choose={crux}={it}")).collect()
}

#[test]
fn each_shape_of_veto_on_a_small_board_and_on_one_of_two_words() {
    for reading in every_reading(SHAPES) {
        assert_plays_alike_when_watched(SHAPES, &[&reading]);
        assert_plays_alike_when_watched(SHAPES, &[&reading, "--set=length=33"]);
    }
}

#[test]
fn each_reading_of_the_bundled_games() {
    for file in ["variants/tab.lud", "variants/mancala.lud"] {
        every_reading(file).iter().for_each(|reading| assert_plays_alike_when_watched(file, &[reading]));
    }
}

/// This runs on a test's own small stack, as a program that uses the library may.
#[test]
fn thousands_of_conditions_in_a_row_need_little_stack() {
    let table = std::fs::read_to_string(repository().join("tests/language/table.lud")).unwrap();
    let lines = |line: fn(i32) -> String| (2..3_000).map(line).collect::<String>();
    let text = [
        "ludus 1\nvariant \"Many conditions\" of \"table.lud\"\n".to_owned(),
        "setup line-up { put my plain men on [square(1, 1), square(1, 2)] }\n".to_owned(),
        lines(|n| format!("forbid pile{n} {{ any landing when count(men on here) is {n} }}\n")),
        lines(|n| format!("end army{n} {{ when count(men) is {n} + 10; draw }}\n")),
        "forbid last { any advance when origin is square(1, 1) }\n".to_owned(),
    ];
    let variant = Variant::from_texts(&[("many.lud", &text.concat()), ("table.lud", &table)]).unwrap();
    let game = variant.game(&[], &[]).unwrap();
    let legal = game.start(1).unwrap().legal_moves().unwrap();
    assert_eq!(legal.iter().map(|it| it.notation.as_str()).collect::<Vec<_>>(), ["b1-d1"]);
}

#[test]
fn a_plan_can_be_read_with_its_passes_and_without() {
    let kalah = Variant::open(repository().join("variants/controls/kalah.lud")).unwrap();
    let improved = kalah.game(&[], &[]).unwrap();
    let plain = kalah.game(&[], &[]).unwrap().without_passes(&Game::passes().collect::<Vec<_>>());
    insta::assert_snapshot!(format!("{}\n\n{}", plain.plan(), improved.plan()));
}

#[test]
fn the_plan_of_tab_leaps_and_asks_no_question_twice() {
    let tab = Variant::open(repository().join("variants/tab.lud")).unwrap();
    let plan = tab.game(&[], &[]).unwrap().plan();
    insta::assert_snapshot!(plan.split("north:").next().unwrap());
}

#[test]
fn a_move_that_asks_about_later_ones_is_found_last_and_keeps_its_place() {
    let tab = Variant::open(repository().join("variants/tab.lud")).unwrap();
    let game = tab.game(&[("crowning", "gathering"), ("declining", "may-forgo")], &[]).unwrap();
    let plan = game.plan();
    let offered = plan.split("north:").next().unwrap();
    assert!(offered.contains("(searched last)") && !offered.contains("can("), "{offered}");
    let mut play = game.start(1).unwrap();
    let moves = std::iter::from_fn(|| {
        play.step_at_random().unwrap();
        (!play.is_over()).then(|| play.legal_moves().unwrap())
    });
    let mut clauses =
        moves.map(|legal| legal.into_iter().map(|it| it.clauses[0].clone()).dedup().collect_vec());
    let with_gathering = clauses.find(|names| names.len() == 3 && names.contains(&"gather".to_owned()));
    assert_eq!(with_gathering.unwrap(), ["advance", "keep", "gather"]);
}

#[test]
fn an_ending_that_only_the_next_player_sees_is_tried_though_no_piece_has_moved() {
    let rules = r#"ludus 1
game "Standing still"
players south, north
board 2 by 6
pieces men
throw die with 1 dice of 1 through 6 { otherwise -> total }
setup first-men { put my men on first(3, row 1) }
setup more-men { when mover is south; put 2 of my men on last(row 1) }
turn cast
step cast { throw die }
end outnumbered { when count(my men) is 1 or count(enemy men) is 5; draw }
"#;
    let variant = Variant::from_texts(&[("still.lud", rules)]).unwrap();
    let game = variant.game(&[], &[]).unwrap();
    assert!(game.plan().contains("only once a piece has moved"));
    let mut play = game.start(1).unwrap();
    while !play.is_over() {
        play.step_at_random().unwrap();
    }
    assert_eq!((play.standing(), play.turn()), (Standing::Drawn, 2));
}
