use serde_json::Value;

use super::{RACE, assert_says, race, run, run_bundled};

#[track_caller]
fn assert_planted_effect(report: &Value) {
    let [first, inert @ ..] = report["cruxes"].as_array().unwrap().as_slice() else { panic!("no cruxes") };
    assert_eq!((&first["name"], &first["is_clear"]), (&"distance".into(), &true.into()));
    assert!(first["share"].as_f64().unwrap() > 0.7, "{first}");
    assert!(inert.len() >= 3);
    for crux in inert {
        assert!(crux["share"].as_f64().unwrap() < 0.01 && crux["is_clear"] == false, "{crux}");
    }
}

#[test]
fn a_planted_effect_ranks_first_and_inert_cruxes_get_nothing() {
    let report = run(&race(), "sweep race.lud --games 50 --format json").json();
    assert_eq!(report["design"]["allowed"], 48.0);
    assert_eq!(report["combinations"].as_array().unwrap().len(), 48);
    assert_planted_effect(&report);
}

#[test]
fn so_it_does_in_a_small_sample_of_a_space_too_large_to_list() {
    let idle =
        |n| format!("crux idle-{n} \"?\" {{ default reading a \"A.\" {{}}; reading b \"B.\" {{}} }}\n");
    let desk = race().with("wide.lud", RACE.to_owned() + &(0..40).map(idle).collect::<String>());
    let report = run(&desk, "sweep wide.lud --samples 40 --games 50 --format json").json();
    assert_planted_effect(&report);
    let allowed = report["design"]["allowed"].as_f64().unwrap() / (48.0 * 2_f64.powi(40));
    assert!((0.95..1.05).contains(&allowed), "{allowed}");
    for combination in report["combinations"].as_array().unwrap() {
        let readings = &combination["readings"];
        assert!(readings["echo"] == "no" || readings["distance"] == "far", "{readings}");
    }
}

#[test]
fn noise_alone_is_credited_to_no_crux() {
    let report = run(&race(), "sweep race.lud --vary style --vary colour --games 20 --format json").json();
    assert_eq!(report["measures"][0]["varies"], false);
    assert!(report["cruxes"].as_array().unwrap().iter().all(|crux| crux["share"] == 0.0));
}

#[test]
fn controls_are_tried_on_request_and_endless_ones_have_no_length() {
    let line = "sweep race.lud --vary distance --vary colour --games 20 --max-turns 100 --format json";
    let (plain, all) = (run(&race(), line).json(), run(&race(), &format!("{line} --controls")).json());
    assert_eq!([&plain["design"]["samples"], &all["design"]["samples"]], [4, 6]);
    assert_eq!(all["measures"][0]["combinations"], 4);
    assert_eq!(plain["findings"][1]["statement"], "no game reached the turn limit");
    assert_eq!([&plain["findings"][1]["verdict"], &all["findings"][1]["verdict"]], ["holds", "fails"]);
    assert_eq!(all["findings"][1]["fails_only_with"][0], "distance=endless");
}

#[test]
fn a_row_of_the_csv_is_what_simulate_gives_with_its_seed() {
    let desk = race();
    let csv =
        run(&desk, "sweep race.lud --vary echo --vary handicap=0,9 --games 30 --format csv").exits(0).stdout;
    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 5);
    assert_eq!(rows[0][..7], ["combination", "echo", "handicap", "required", "seed", "games", "turns"]);
    assert_eq!(rows[4][..4], ["4", "yes", "9", "distance=far"]);
    let line = format!(
        "simulate race.lud --choose echo=yes --set handicap=9 --games 30 --seed {} --format json",
        rows[4][4]
    );
    assert_eq!(run(&desk, &line).json()["turns"]["mean"], rows[4][6].parse::<f64>().unwrap());
}

#[test]
fn a_chosen_reading_is_never_displaced() {
    let report = run(&race(), "sweep race.lud --choose distance=near --games 5 --format json").json();
    assert_eq!(report["design"]["allowed"], 16.0);
}

#[test]
fn threads_change_nothing() {
    let with = |threads| {
        let line = format!(
            "sweep variants/tab.lud --samples 12 --games 4 --max-turns 1000 --format json --threads {threads}"
        );
        run_bundled(&line).exits(0).stdout
    };
    assert_eq!(with(1), with(2));
}

#[test]
fn what_cannot_be_varied_is_refused() {
    for (options, code, words) in [
        ("--vary distnce", 2, "Did you mean `distance`?"),
        ("--vary handicp=1,2", 2, "Did you mean `handicap`?"),
        ("--vary handicap", 2, "List two values or more"),
        ("--vary handicap=1,x", 2, "`x` is not a number"),
        ("--vary handicap=1,-1", 1, "race.lud:8"),
        ("--vary style=a,z", 2, "no reading called `z`"),
        ("--vary style --choose style=b", 2, "named twice"),
        ("--games 1", 2, "--games 2"),
        ("--shard 0/3", 2, "write a shard as"),
    ] {
        assert_says(&run(&race(), &format!("sweep race.lud {options}")).exits(code).stderr, words);
    }
}

#[test]
fn a_faulty_combination_is_named_and_the_rest_are_reported() {
    let desk = race().with("faulty.lud", RACE.replace("run + thrown", "run + thrown + 1 / (30 - goal)"));
    let output = run(&desk, "sweep faulty.lud --vary distance --games 5").exits(1);
    assert_says(&output.stdout, "this divides by zero (faulty.lud:13:");
    assert_says(&output.stdout, "--choose distance=far");
    assert_says(&output.stderr, "1 combination could not be played");
}

#[test]
fn the_text_report() {
    insta::assert_snapshot!(run(&race(), "sweep race.lud --games 400").exits(0).stdout);
}
