//! What the engine says of rules that go wrong, or that look as if they might.

use crate::support::Desk;

const RACE: &str = r#"ludus 1
game "Race"
conjecture "A test."
players south, north
board 2 by 6
pieces men
track course = row 1, row 2 leftward
throw die with 1 dice of [1, 2] { otherwise -> total }
setup place { put my men on first(2, course) }
step cast { throw die }
step play { offer moves otherwise { spend hand } }
move advance {
  for throw in hand, square in squares with my men
  spend throw
  carry 1 of my men from square by throw along course
}
end late { when turn > 6; draw }
"#;

fn race(lines: &str) -> Desk {
    Desk::empty().with("race.lud", format!("{RACE}{lines}\n"))
}

/// The error of the first game, if any, which `run` and `simulate` must agree on.
#[track_caller]
fn fault_under(vetoes: &str) -> Option<String> {
    let desk = race(vetoes);
    let commands = [
        &["run", "race.lud"][..],
        &["simulate", "race.lud", "--games", "1"],
        &["simulate", "race.lud", "--games", "1", "--measures", "clauses"],
    ];
    let faults = commands.map(|command| {
        let errors = desk.ludus(command).stderr;
        let mut lines = errors.lines().filter(|line| line.contains("race.lud:") || line.contains('×'));
        lines.next().map(|first| format!("{first}{}", lines.next().unwrap_or_default()))
    });
    assert!(faults.iter().all(|fault| *fault == faults[0]), "{vetoes}\n{faults:#?}");
    faults[0].clone()
}

#[test]
fn a_fault_in_a_veto_shows_however_the_game_is_played() {
    let by_zero = "6 / count(enemy men on here) > 1";
    for vetoes in [
        format!("forbid odd {{ any landing when {by_zero} and turn > 100 }}"),
        format!("forbid odd {{ any landing when {by_zero} and count(enemy men on row 1) > 5 }}"),
        format!("forbid all {{ any move }}\nforbid odd {{ any landing when {by_zero} }}"),
        format!("forbid odd {{ any landing when {by_zero} }}\nforbid all {{ any move }}"),
        format!("forbid odd {{ any landing when {by_zero} }}\npermit ever {{ despite odd when turn > 0 }}"),
    ] {
        assert!(fault_under(&vetoes).is_some_and(|fault| fault.contains("divides by zero")), "{vetoes}");
    }
    let guarded = format!("forbid odd {{ any landing when count(enemy men on here) > 0 and {by_zero} }}");
    assert_eq!(fault_under(&guarded), None);
}

#[test]
fn a_limit_is_met_in_every_kind_of_play_or_in_none() {
    let too_large = "2000000000 * (turn + 1) > 0";
    let too_long = "count(1 through (30000000 + turn) where it < 0) > 0";
    for costly in [too_large, too_long] {
        assert!(fault_under(&format!("forbid odd {{ any landing when {costly} }}")).is_some());
        fault_under(&format!("forbid odd {{ any landing when count(enemy men on here) > 9 and {costly} }}"));
        fault_under(&format!("forbid all {{ any move }}\nforbid odd {{ any landing when {costly} }}"));
    }
}

#[test]
fn a_search_that_is_too_long_points_at_its_question() {
    let rules = "move drop-one { for square in squares without men; put my men on square }\n\
        replace board 5 by 9\nforbid odd { any drop-one when most(drop-one) is 0 }";
    let variant = format!("ludus 1\nvariant \"Wide\" of \"race.lud\"\n{rules}\n");
    let errors = race("").with("wide.lud", variant).ludus(&["run", "wide.lud"]).exits(1).stderr;
    assert!(errors.contains("still looking ahead") && errors.contains("wide.lud:5:32"), "{errors}");
}

#[test]
fn playing_the_most_throws_does_not_break_down_where_they_can_be_played_in_millions_of_ways() {
    let example = |choices: &str| {
        format!(
            "example \"{choices}\" {{\n choose declining = play-most\n choose saved-throws = none\n \
             choose starting-order = any\n choose starting-step = across\n choose early-throws = tabs-only\n \
             choose {choices}\n throw tab, tab, tab, tab, tab, tab, tab, tab, 2\n \
             play v1-v2\n expect legal a1-a2, k1-k2\n}}\n"
        )
    };
    let examples = ["throw-use = grouped", "throw-use = separate"].map(example).concat();
    let desk = Desk::furnished()
        .with("variants/long.lud", format!("ludus 1\nvariant \"Long\" of \"kioch.lud\"\n{examples}"));
    assert!(desk.ludus(&["test", "variants/long.lud"]).exits(0).stdout.contains("2 passed"));
}

#[test]
fn a_move_that_goes_through_the_hand_must_spend() {
    let warns = |text: &str| {
        let desk = Desk::empty().with("race.lud", text);
        desk.ludus(&["check", "race.lud"]).exits(0).stderr.contains("never-spends")
    };
    let unspent = RACE.replace("  spend throw\n", "");
    assert!(warns(&unspent));
    assert!(warns(&unspent.replace("throw in hand,", "throw in (hand where it > 0),")));
    assert!(!warns(RACE));
    assert!(!warns(&format!("{unspent}after advance use-up {{ spend throw }}\n")));
}

#[test]
fn the_end_of_a_track_is_not_mistaken_for_a_square_that_it_passes_twice() {
    let ending = "end home { when count(my men on last(course)) > 0; winner mover }\n";
    let check = |track: &str| {
        let text = RACE.replace("row 1, row 2 leftward", track) + ending;
        Desk::empty().with("race.lud", text).ludus(&["check", "race.lud"]).exits(0).stderr
    };
    assert!(check("row 1, square(1, 5)").contains("all of the square e1"));
    assert!(!check("row 1, square(1, 5), square(2, 5)").contains("square-passed-twice"));
}

#[test]
fn the_board_says_which_men_are_on_their_way_back() {
    let text = RACE.replace("row 1, row 2 leftward", "square(1, 1), row 1")
        + "snapshot \"s\" { position { put my men on nth(2, course) }; show board }\n";
    let desk = Desk::empty().with("race.lud", text);
    desk.ludus(&["test", "race.lud", "--update"]).exits(0);
    let shown = desk.read("snapshots/race.txt");
    assert!(shown.contains("places on the track: 1S on a1 (course, pass 2)"), "{shown}");
}
