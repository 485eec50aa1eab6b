//! Counts, measures and their reports.

use serde_json::json;

use super::{KALAH, assert_says, items, json, number, race, run, run_in_repository, variant};

/// Published results quote seeds, so these figures may never change.
#[test]
fn a_seed_gives_the_same_games_in_every_release() {
    let played = ["random", "greedy", "search:20"].map(|agent| {
        let kalah = run_in_repository(&format!(
            "simulate {KALAH} --games 10 --seed 7 --agents {agent} --format json"
        ));
        let race = json(&race(), &format!("simulate race.lud --games 30 --seed 7 --agents {agent}"));
        [kalah.json(), race].map(|report| [&report["moves"], &report["wins"]["south"]].map(number))
    });
    assert_eq!(
        played,
        [[[469.0, 5.0], [312.0, 14.0]], [[298.0, 5.0], [311.0, 13.0]], [[336.0, 6.0], [300.0, 16.0]]]
    );
}

#[test]
fn totals_are_those_of_the_games_that_run_plays() {
    let desk = race();
    let report = json(&desk, "simulate race.lud --games 8 --seed 3");
    let results: Vec<_> = (1..=8)
        .map(|game| json(&desk, &format!("run race.lud --seed 3 --game {game}"))["result"].take())
        .collect();
    let turns: Vec<_> = results.iter().map(|result| number(&result["turns"])).collect();
    let mean = turns.iter().sum::<f64>() / 8.0;
    let deviation = (turns.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 7.0).sqrt();
    assert_eq!(report["wins"]["south"], results.iter().filter(|it| it["winner"] == "south").count());
    assert_eq!(number(&report["moves"]), results.iter().map(|it| number(&it["moves"])).sum::<f64>());
    assert_eq!(number(&report["turns"]["mean"]), mean);
    assert!((number(&report["turns"]["sd"]) - deviation).abs() < 1e-9);
}

#[test]
fn output_is_identical_at_one_and_two_threads() {
    let desk = race();
    for command in [
        "simulate race.lud --measures all,skill --skill-games 4",
        "compare race.lud --crux meeting --readings barred",
    ] {
        let [one, two] = [1, 2].map(|threads| {
            run(&desk, &format!("{command} --format json --threads {threads}")).exits(0).stdout
        });
        assert_eq!(one, two);
    }
}

#[test]
fn a_report_holds_all_that_it_rests_on() {
    let report = json(&race(), "simulate race.lud --games 2 --seed 9 --choose coins=bent --max-turns 50");
    assert_eq!(report["choices"], json!({"meeting": "nothing", "coins": "bent"}));
    assert_eq!(report["params"], json!({"length": 5}));
    assert_eq!(report["agents"], json!(["random", "random"]));
    assert_eq!([&report["seed"], &report["max_turns"], &report["format_version"]], [9, 50, 1]);
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(report["conjectures"][0]["reason"], "Invented for a test.");
    assert_eq!(report["files"][0]["sha256"].as_str().map(str::len), Some(64));
}

#[test]
fn intervals_of_a_declared_ratio_cover_the_true_odds_as_often_as_they_claim() {
    let desk = race();
    let covers = |seed: &u32| {
        let report = json(&desk, &format!("simulate race.lud --measures threes --games 100 --seed {seed}"));
        let [low, high] = [0, 1].map(|end| number(&report["measures"]["threes"]["interval"][end]));
        assert!(high - low < 0.08, "{low} to {high}");
        low < 0.25 && 0.25 < high
    };
    // Of 100 true 95% intervals, fewer than 88 cover about once in 700 times.
    assert!((1..=100).filter(covers).count() >= 88);
}

#[test]
fn clauses_are_counted_on_request() {
    let report =
        json(&race(), "simulate race.lud --games 20 --measures clauses --choose meeting=unreachable");
    let times =
        |name: &str| &items(&report["clauses"]).iter().find(|it| it["name"] == name).unwrap()["times"];
    assert_eq!(
        [times("advance"), times("first-home"), times("wall")],
        [&report["moves"], &json!(20), &json!(0)]
    );
}

#[test]
fn the_lead_changes_only_when_it_passes_to_another() {
    // South leads after turn 1, they are level after 2, south leads after 3, and north after 4 and 5.
    let rules = "score spoils\nafter move gain { set spoils to spoils + (if turn is 4 then 5 else 1) }
        replace end first-home { when count(my men) > 0 and spoils is 3; draw }";
    let desk = race().with("lead.lud", variant(rules));
    let report = json(&desk, "simulate lead.lud --set length=20 --games 10 --measures lead-changes");
    let changes = &report["measures"]["lead-changes"];
    assert_eq!([&changes["mean"], &changes["standard_error"]], [1.0, 0.0]);
    assert_eq!(report["draws"], 10);
}

#[test]
fn stalled_and_capped_games_are_neither_draws_nor_finished() {
    let desk =
        race().with("stuck.lud", variant("replace step play { offer moves }\nforbid all { any move }"));
    let stalled = json(&desk, "simulate stuck.lud --games 5");
    assert_eq!([&stalled["stalled"], &stalled["capped"], &stalled["draws"]], [5, 0, 0]);
    assert!(stalled["turns"]["mean"].is_null());
    let text = run(&desk, "simulate race.lud --games 5 --max-turns 2").exits(0).stdout;
    assert_says(&text, "5 games reached the turn limit");
    assert_says(&text, "ludus run race.lud --seed 1 --game 1 --max-turns 2");
}

#[test]
fn one_game_played_over_and_over_is_noted() {
    let forced = run_in_repository(&format!("simulate {KALAH} --set holes=1 --games 5")).exits(0);
    assert_says(&forced.stdout, "All the games are the same game");
    assert_eq!(json(&race(), "simulate race.lud --games 5")["all_games_alike"], false);
}

#[test]
fn a_fault_comes_with_the_command_that_shows_it() {
    let desk =
        race().with("bad.lud", variant("on throw split { when turn is 12; set spoils to 6 / (thrown - 3) }"));
    let [one, two] =
        [1, 2].map(|threads| run(&desk, &format!("simulate bad.lud --threads {threads}")).exits(1).stderr);
    assert_eq!(one, two);
    let command = one.split_once("ludus run").unwrap().1.lines().next().unwrap();
    assert!(run(&desk, &format!("run {command}")).exits(1).stderr.contains("divides by zero"));
}

#[test]
fn tables_come_as_csv_and_markdown() {
    let desk = race();
    let csv = run(&desk, "simulate race.lud --games 10 --format csv").exits(0).stdout;
    assert!(csv.starts_with("measure,mean,low,high,games,seed\n") && csv.contains("\nfinished,1,"), "{csv}");
    let markdown = run(&desk, "simulate race.lud --games 10 --format markdown").exits(0).stdout;
    assert_says(&markdown, "| ended by first-home | 10 | 100.0% | 72.2% to 100.0% |");
}
