//! How well the agents play.

use super::{KALAH, json, number, race, run, run_in_repository, variant};

#[test]
fn search_beats_random_play_at_kalah() {
    let options = "--games 1 --measures skill --skill-iterations 1000 --skill-games 40 --format json";
    let report = run_in_repository(&format!("simulate {KALAH} {options}")).json();
    assert_eq!(report["measures"]["skill"]["games"], 40);
    assert!(number(&report["measures"]["skill"]["mean"]) >= 0.95, "{report}");
}

#[test]
fn greedy_play_beats_random_play_from_the_second_seat() {
    let report =
        run_in_repository(&format!("simulate {KALAH} --games 200 --agents random,greedy --format json"))
            .json();
    assert!(number(&report["wins"]["north"]) > 150.0, "{report}");
}

/// The sure thing wins one game in two. The gamble wins three in four, but only for a player who
/// takes the turn that it earns and names what he has thrown.
pub(super) const WAGER: &str = r#"ludus 1
game "Wager"
players south, north, east
board 1 by 2
pieces men
variable stage = 0
variable named = 0
throw die with 1 dice of [1, 2, 3, 4] { otherwise -> total }
turn cast, play
step cast when stage > 0 { throw die }
step play { offer moves }
move settle { when stage is 0; set stage to 1; another turn }
move gamble { when stage is 0; set stage to 2; another turn }
move name { when stage > 0; for guess in 1 through 2; set named to guess }
end settled { when named > 0 and stage is 1; winner if thrown <= 2 then south else north }
end gambled { when named > 0; winner if thrown < 4 and named mod 2 is thrown mod 2 then south else east }
"#;

#[test]
fn search_weighs_throws_and_repeated_turns_among_three_players() {
    let desk = race().with("wager.lud", WAGER);
    let report = json(&desk, "simulate wager.lud --games 200 --agents search:400,random,random");
    assert!(number(&report["endings"]["gambled"]) >= 190.0, "{report}");
    assert!(number(&report["wins"]["south"]) >= 130.0, "{report}");
}

#[test]
fn throws_do_not_depend_on_who_plays() {
    let desk = race().with("one-man.lud", variant("replace setup line-up { put my men on square(1, 1) }\nreplace end first-home { when count(my men on home) is 1; winner mover }"));
    let [random, search] = ["random", "search:5"]
        .map(|agent| json(&desk, &format!("simulate one-man.lud --games 50 --agents {agent}")));
    assert_eq!((&random["wins"], &random["turns"]), (&search["wins"], &search["turns"]));
}

#[test]
fn agents_must_fit_the_seats() {
    let output = run(&race(), "simulate race.lud --agents random,greedy,random").exits(2);
    assert!(output.stderr.contains("south, north"), "{}", output.stderr);
    assert!(run(&race(), "simulate race.lud --agents gredy").exits(2).stderr.contains("greedy"));
}
