//! The figures and the text of a comparison.

use super::{assert_says, items, json, number, race, run, run_in_repository, variant};

#[test]
fn reports_open_with_what_was_found_and_fit_a_screen() {
    for (line, answer) in [
        ("compare variants/tab.lud --crux king-safety --games 60", "Under `immune`, "),
        ("claims variants/tab.lud --crux king-safety --games 60", "Of 2 claims about play"),
        ("sweep variants/tab.lud --vary capture --games 20", "the length of a game, in turns, runs from"),
    ] {
        let text = run_in_repository(line).exits(0).stdout;
        assert_says(&text.lines().take(10).collect::<Vec<_>>().join(" "), answer);
        assert!(text.lines().count() <= 55 && text.contains("`--full`"), "{text}");
    }
}

#[test]
fn the_first_command_shows_the_latin_the_parting_and_the_figures() {
    let text =
        run_in_repository("compare variants/tab.lud --crux king-safety --readings immune --games 60 --full")
            .exits(0)
            .stdout;
    for words in [
        "Can a King be taken?",
        "Hyde p. 221, \"non sint obnoxii ictibus\"",
        "forbid king-stands-safe",
        "Under `taken-whole`, he has a move from a3 to d3",
        "but none from a3 to d3",
        "by king-stands-safe (conjecture on Hyde p. 221)",
        "pile-risk down to 0.0000",
    ] {
        assert_says(&text, words);
    }
    assert_eq!(text.matches("not about what the author meant").count(), 1);
}

#[test]
fn a_reading_is_seldom_called_different_from_itself() {
    let desk = race();
    let is_called_different = |trial: &u32| {
        let seeds = format!("--seed {} --rival-seed {}", 2 * trial, 2 * trial + 1);
        let report = json(&desk, &format!("compare race.lud race.lud --games 100 --threads 1 {seeds}"));
        assert_ne!(report["readings"][0]["measures"], report["readings"][1]["measures"]);
        items(&report["differences"]).iter().any(|it| it["different"] == true)
    };
    let false_alarms = (0..400).filter(is_called_different).count();
    assert!(false_alarms <= 32, "{false_alarms} of 400");
}

#[test]
fn a_planted_difference_is_found_and_agrees_with_simulate() {
    let desk = race();
    let report = json(&desk, "compare race.lud --crux coins --games 300");
    let threes = items(&report["differences"]).iter().find(|it| it["measure"] == "threes").unwrap();
    assert_eq!(threes["different"], true);
    assert!(number(&threes["interval"][1]) < -0.2, "{threes}");
    let alone = json(&desk, "simulate race.lud --choose coins=bent --games 300");
    assert_eq!(report["readings"][1]["turns"], alone["turns"]);
}

/// Taken as unrelated, the two would give an interval too narrow by a third.
#[test]
fn games_with_opposite_results_widen_the_interval() {
    let desk = race().with(
        "losing.lud",
        variant("replace end first-home { when count(my men on home) is 2; winner opponent }"),
    );
    let report = json(&desk, "compare race.lud losing.lud --games 400");
    let wins = items(&report["differences"]).iter().find(|it| it["measure"] == "first-player-wins").unwrap();
    let error = number(&report["readings"][0]["measures"]["first-player-wins"]["standard_error"]);
    let half_width = (number(&wins["interval"][1]) - number(&wins["interval"][0])) / 2.0;
    assert!((half_width / (1.96 * 2.0 * error) - 1.0).abs() < 0.01, "{wins}");
}

#[test]
fn a_reading_that_the_choices_rule_out_is_left_out() {
    let desk = race();
    let text = run(
        &desk,
        "compare race.lud --crux meeting --readings nothing,barred,fatal --choose coins=bent --games 10",
    );
    assert_says(&text.exits(0).stdout, "fatal is left out");
    let text = run(&desk, "compare race.lud --crux coins --choose meeting=fatal --games 10").exits(2).stderr;
    assert_says(&text, "`coins=bent` cannot be combined with `meeting=fatal`");
}

#[test]
fn wrong_usage_says_what_to_do() {
    let desk = race();
    for (arguments, words) in [
        ("race.lud", "The cruxes are: meeting, coins."),
        ("race.lud --crux meting", "meeting"),
        ("race.lud race.lud --crux coins", "name only one"),
        ("race.lud --crux coins --measures tree", "there is no measure called `tree`"),
        ("race.lud --crux coins --save-example race.lud", "exists already"),
        ("race.lud --crux coins --svg race.lud", "ends in .svg"),
    ] {
        assert_says(&run(&desk, &format!("compare {arguments}")).exits(2).stderr, words);
    }
    assert_eq!(desk.read("race.lud"), super::RACE);
}

#[test]
fn figures_come_as_csv_markdown_and_svg() {
    let desk = race().with("=cmd.lud", variant("choose meeting = barred"));
    let compare =
        |option: &str| run(&desk, &format!("compare race.lud =cmd.lud --games 20 {option}")).exits(0).stdout;
    assert_says(&compare("--format csv"), "'=cmd,turns,");
    assert_says(&compare("--format markdown"), "| measure | reading | mean | 95% interval | difference |");
    compare("--svg figure.svg");
    assert_eq!(desk.read("figure.svg"), compare("--svg"));
    assert_says(&desk.read("figure.svg"), "Where =cmd parts from race");
}

#[test]
fn a_measure_of_the_file_takes_the_place_of_a_built_in_one_of_its_name() {
    let rules = r#"ludus 1
game "Ticking"
players south, north
board 1 by 5
pieces men
variable n = 0
turn play
step play { offer moves }
move tick { set n to n + 1 }
end over { when n >= 3; draw }
crux worth "What is a turn worth?" {
  default reading one "One." { let worth-of-a-turn = 1 }
  reading two "Two." { let worth-of-a-turn = 2 }
}
measure draws "Draws from the purse" { on turn start add worth-of-a-turn }
"#;
    let desk = race().with("tick.lud", rules);
    let report = json(&desk, "compare tick.lud --crux worth");
    let draws: Vec<_> = items(&report["differences"]).iter().filter(|it| it["measure"] == "draws").collect();
    assert_eq!(draws.len(), 1, "{draws:?}");
    assert_eq!((number(&draws[0]["difference"]), &draws[0]["different"]), (3.0, &true.into()));
    assert_says(&run(&desk, "compare tick.lud --crux worth --full").exits(0).stdout, "Draws from the purse");
}
