use serde_json::{Value, json};

use super::{assert_says, run, run_bundled};
use crate::support::Desk;

const KALAH: &str = "variants/controls/kalah.lud";

/// Players take from a heap, and whoever empties it wins.
fn heap_game(rules: &str) -> Desk {
    let opening = "ludus 1\ngame \"Heap\"\ninferred \"Invented for a test.\"\nplayers south, north\nboard 1 by 2\npieces men\nparam size = 4\nvariable left = size\n";
    Desk::empty()
        .with("heap.lud", format!("{opening}end emptied {{ when left is 0; winner mover }}\n{rules}\n"))
}

const TAKE: &str = "move take { for n in 1 through min(2, left); set left to left - n }";

fn solved(rules: &str, options: &str) -> Value {
    run(&heap_game(rules), &format!("solve heap.lud --format json {options}")).json()
}

/// With `empty-capture=yes`, these are the values of Irving, Donkers and Uiterwijk (2000).
#[test]
fn kalah_has_its_known_values() {
    let known = [
        (2, 2, [-2; 2]),
        (2, 4, [-10, -12]),
        (2, 6, [8; 2]),
        (3, 2, [4; 2]),
        (3, 3, [2; 2]),
        (3, 4, [2; 2]),
        (4, 1, [2; 2]),
        (4, 2, [6; 2]),
        (5, 1, [0; 2]),
    ];
    for (holes, seeds, margins) in known {
        for (reading, margin) in ["no", "yes"].into_iter().zip(margins) {
            let line = format!(
                "solve {KALAH} --set holes={holes} --set seeds={seeds} --choose empty-capture={reading} --format json"
            );
            assert_eq!(run_bundled(&line).json()["margin"], margin, "{line}");
        }
    }
}

#[test]
fn ur_with_two_men_has_its_known_value() {
    let report = run_bundled("solve variants/controls/ur.lud --set men=2 --format json").json();
    assert_eq!(format!("{:.5}", report["win_probability"].as_f64().unwrap()), "0.51857");
}

#[test]
fn a_game_without_a_score_has_an_outcome_and_no_margin() {
    // The last size is deeper than the search goes, so it is solved by iteration.
    for (size, outcome, method) in
        [(4, "win", "search"), (6, "loss", "search"), (6000, "loss", "value-iteration")]
    {
        let report = solved(TAKE, &format!("--set size={size}"));
        assert_eq!(
            [&report["outcome"], &report["margin"], &report["method"]],
            [&json!(outcome), &Value::Null, &json!(method)]
        );
    }
}

#[test]
fn endless_play_is_no_draw() {
    let rules = format!("move wait {{ set left to left }}\n{TAKE}");
    assert_eq!(solved(&rules, "--set size=2")["outcome"], "win");
    let report = solved(&rules, "--set size=3");
    assert_eq!([&report["outcome"], &report["outcome_bounds"]], [&Value::Null, &json!(["loss", "win"])]);
    assert_says(&run(&heap_game(&rules), "solve heap.lud --set size=3").exits(0).stdout, "go on for ever");
}

#[test]
fn a_stall_leaves_the_value_open_only_if_it_matters() {
    let rules = "move take { for n in [2, 3]; when n <= left; set left to left - n }";
    assert_eq!(solved(rules, "--set size=3")["outcome"], "win");
    assert_eq!(solved(rules, "--set size=4")["outcome"], Value::Null);
}

#[test]
fn repetition_and_the_number_of_the_turn_are_part_of_the_position() {
    let waiting = format!("move wait {{ set left to left }}\n{TAKE}\n");
    let report = solved(&format!("{waiting}end again {{ when repeated; draw }}"), "--set size=3");
    assert_eq!([&report["outcome"], &report["method"]], ["draw", "tree-search"]);
    assert_eq!(
        solved(&format!("{waiting}end late {{ when turn > 5; winner north }}"), "--set size=3")["outcome"],
        "loss"
    );
}

#[test]
fn a_cycle_of_throws_sums_to_its_series() {
    let rules = "throw coin with 1 lots of white or black { otherwise -> white }\nturn cast, go\nstep cast { throw coin }\nstep go { set left to left - thrown; spend hand }\n";
    let chance = solved(rules, "--set size=1")["win_probability"].as_f64().unwrap();
    assert!((chance - 2.0 / 3.0).abs() < 1e-9, "{chance}");
    let desk = heap_game(&format!("{rules}end again {{ when repeated; draw }}"));
    assert_says(&run(&desk, "solve heap.lud").exits(1).stderr, "`repeated`");
}

#[test]
fn a_large_game_is_refused() {
    for file in [KALAH, "variants/tab.lud", "variants/controls/oware.lud"] {
        let output = run_bundled(&format!("solve {file} --max-positions 20000")).exits(1);
        assert_says(&output.stderr, "more than the limit of 20,000 positions");
    }
}

#[test]
fn perft_counts_nothing_for_a_game_that_has_ended() {
    let report = run(&heap_game(TAKE), "perft heap.lud --set size=3 --depth 4 --format json").json();
    assert_eq!(report["counts"], json!([2, 3, 1, 0]));
    assert_says(&run_bundled("perft variants/tab.lud").exits(1).stderr, "games without chance");
}

/// The board is so large that the last positions are not kept, and have to be played out again.
#[test]
fn positions_that_do_not_fit_in_memory_are_found_again() {
    let source = "ludus 1\ngame \"Wide\"\ninferred \"Invented for a test.\"\nplayers south, north\nboard 100 by 100\npieces men
variable picked = 0
throw coin with 1 lots of white or black { otherwise -> white }
turn cast, play, recast, stop
step cast { throw coin }
step play { offer moves }
step recast { throw coin }
step stop { set picked to 0 - picked }
move pick { for n in 1 through 600; set picked to n }
end lucky { when picked is -600 and sum(hand) is 2; winner south }
end unlucky { when picked < 0; winner north }
";
    let report = run(&Desk::empty().with("wide.lud", source), "solve wide.lud --format json").json();
    assert_eq!([&report["win_probability"], &report["positions"]], [&json!(0.25), &json!(1203)]);
}
