use serde_json::Value;

use super::{RACE, assert_says, race, run, run_bundled};

fn verdicts(claim: &str, options: &str) -> Vec<Value> {
    let measure = "measure south-wins \"Won by south\" { on game end add winner is south }";
    let desk = race().with("claim.lud", format!("{RACE}{measure}\nclaim it \"It is so.\" {{ {claim} }}\n"));
    let report =
        run(&desk, &format!("claims claim.lud --crux distance --max-turns 100 --format json {options}"))
            .json();
    report["claims"][0]["readings"].as_array().unwrap().clone()
}

fn column(trials: &[Value], key: &str) -> String {
    trials.iter().map(|trial| trial[key].to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_claim_holds_fails_or_is_undecided_under_each_reading() {
    let trials = verdicts("circular for distance = far; expect turns < 13", "");
    assert_eq!(column(&trials, "reading"), "null distance=far distance=endless");
    assert_eq!(column(&trials, "verdict"), "holds fails undecided");
    assert_eq!(column(&trials, "is_circular"), "false true false");
    assert_eq!(column(&trials, "is_control"), "false false true");
    assert_eq!(column(&verdicts("expect 13 < turns", ""), "verdict"), "fails holds undecided");
    assert_eq!(column(&verdicts("expect finished > capped", ""), "verdict"), "holds holds fails");
}

#[test]
fn a_few_games_do_not_prove_a_near_certainty() {
    assert_eq!(
        column(&verdicts("expect finished > 99%", "--games 50"), "verdict"),
        "undecided undecided fails"
    );
    assert_eq!(column(&verdicts("expect finished > 99%", ""), "verdict"), "holds holds fails");
    assert_eq!(column(&verdicts("expect finished is 100%", ""), "verdict"), "undecided undecided fails");
    assert_eq!(verdicts("expect south-wins < 1%", "--games 50")[2]["verdict"], "undecided");
}

#[test]
fn a_claim_keeps_its_own_choices() {
    assert_eq!(column(&verdicts("choose distance = far; expect turns > 13", ""), "verdict"), "holds");
    assert_eq!(verdicts("set handicap = 20; expect turns > 13", "")[0]["verdict"], "holds");
}

#[test]
fn a_forced_game_gives_an_exact_verdict() {
    let line = "claims variants/witnesses/lane-mankalah-even.lud --crux chain --games 3 --format json";
    let claim = &run_bundled(line).json()["claims"][0];
    assert_eq!(claim["passages"][0], "lane.sure-to-lose");
    let trials = claim["readings"].as_array().unwrap();
    assert_eq!(column(trials, "verdict"), "fails holds");
    assert_eq!(column(trials, "is_exact"), "true true");
}

#[test]
fn faults_in_claims_are_located() {
    let source = r#"ludus 1
variant "Claims" of "race.lud"
claim a "A." { expect turms > 3 }
claim b "B." { expect turns + 1 > 3 }
claim c "C." { expect finished }
claim d "D." { expect finished > 99 }
claim e "E." { agents randon; expect turns > 3 }
claim f "F." { agents random, greedy, random; expect turns > 3 }
"#;
    let output = run(&race().with("faulty.lud", source), "claims faulty.lud").exits(1);
    insta::assert_snapshot!(format!("{source}\n{}", output.stderr));
}

#[test]
fn an_unknown_claim_is_wrong_usage() {
    assert_says(
        &run_bundled("claims variants/tab.lud --claim piles-are-safe").exits(2).stderr,
        "`piles-are-safer`",
    );
    assert_says(&run(&race(), "claims race.lud").exits(0).stdout, "has no claims");
}
