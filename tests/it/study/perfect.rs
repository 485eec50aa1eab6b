//! The agent that makes a best move.

use super::{KALAH, assert_says, json, nim, number, run, run_in_repository};
use crate::support::Desk;

#[test]
fn it_wins_whatever_can_be_won() {
    let repeating = nim("end same { when repeated; draw }");
    for desk in [nim(""), repeating] {
        assert_eq!(json(&desk, "simulate nim.lud --games 40 --agents perfect,random")["wins"]["south"], 40);
        assert_eq!(
            json(&desk, "simulate nim.lud --games 40 --set size=9 --agents random,perfect")["wins"]["north"],
            40
        );
    }
}

#[test]
fn two_of_them_win_as_often_as_solve_says() {
    let report = |line: &str| {
        run_in_repository(&format!("{line} variants/controls/ur.lud --set men=2 --format json")).json()
    };
    let exact = number(&report("solve")["win_probability"]);
    let played = &report("simulate --games 20000 --agents perfect")["measures"]["first-player-wins"];
    assert!((number(&played["mean"]) - exact).abs() < 3.0 * number(&played["standard_error"]), "{played}");
    assert!(number(&report("simulate --games 2000 --agents random,perfect")["wins"]["north"]) > 1_100.0);
}

#[test]
fn it_does_not_go_round_in_circles_when_it_has_won() {
    let desk = Desk::empty().with(
        "ladder.lud",
        r#"ludus 1
game "Ladder"
players climber
board 1 by 1
pieces men
variable height = 0
move climb { set height to height + 1 }
move fall { set height to 0 }
end top { when height is 30; winner mover }
"#,
    );
    assert_eq!(json(&desk, "simulate ladder.lud --games 5 --agents perfect")["turns"]["mean"], 30.0);
}

#[test]
fn it_refuses_what_cannot_be_solved() {
    let three = run(&nim("replace players south, north, east"), "run nim.lud --agents perfect").exits(1);
    assert_says(&three.stderr, "`perfect` cannot play this game");
    assert_says(
        &run_in_repository(&format!("run {KALAH} --agents perfect:3")).exits(2).stderr,
        "takes no number",
    );
}
