use insta::assert_snapshot;

use super::{HEAP, account, heap};
use crate::support::{Desk, ludus};

const CHECK: &[&str] = &["check", "heap.lud"];

/// Two cruxes with a clause each, among others that do nothing.
fn two_cruxes(first: &str, second: &str) -> String {
    let crux = |name: &str, clauses: &str| {
        format!(
            "crux {name} \"?\" {{\n  default reading off \"\" {{}}\n  reading on \"\" {{ {clauses} }}\n}}\n"
        )
    };
    [crux("a", ""), crux("b", first), crux("c", ""), crux("d", second), crux("e", "")].concat()
}

#[test]
fn the_shipped_files_have_no_warnings() {
    ludus(&["check", "variants", "--deny-warnings"]).exits(0);
}

#[test]
fn reports_every_fault_in_one_run() {
    let more = r#"
forbid broken { any pick when n > }
crux x "?" {
  default reading plain "" {}
  reading unchosen "" { forbid odd-one { any pick when count(stoned) is 3 } }
}
example "names" { expect winner soth; expect refused pick:1 by nothing-at-all }
claim long "It is long" { expect turn-count > 3 }
"#;
    assert_snapshot!(account(more, CHECK, 1));
}

#[test]
fn names_the_two_readings_that_stall_together() {
    let more = two_cruxes(
        "forbid no-one { any pick when n is 1 and count(stones) is 5 }",
        "forbid no-two { any pick when n is 2 }",
    );
    assert_snapshot!(account(&more, CHECK, 0));
    let desk = heap(&more);
    let report = desk.ludus(&["check", "heap.lud", "--format", "json"]).json();
    let help = report["diagnostics"][0]["help"].as_str().unwrap();
    let command: Vec<_> =
        help.rsplit_once("ludus ").unwrap().1.split(' ').chain(["--format", "json"]).collect();
    assert_eq!(desk.ludus(&command).json()["result"]["status"], "stalled");
    desk.ludus(&["check", "heap.lud", "--deny-warnings"]).exits(1);
}

#[test]
fn names_the_two_readings_that_do_not_compile_together() {
    assert_snapshot!(account(&two_cruxes("replace board 1 by 3", "replace board 1 by 4"), CHECK, 1));
}

#[test]
fn a_variant_is_not_blamed_for_what_its_base_combines() {
    let more = two_cruxes(
        "forbid no-one { any pick when n is 1 and count(stones) is 5 }",
        "forbid no-two { any pick when n is 2 }",
    );
    let desk = heap(&more).with("mine.lud", "ludus 1\nvariant \"Mine\" of \"heap.lud\"\nchoose a = on\n");
    let told = desk.ludus(&["check", "mine.lud", "--deny-warnings"]).exits(0).stderr;
    assert!(told.starts_with("note: a game stalls under `b=on` with `d=on`"), "{told}");
}

#[test]
fn locates_a_fault_in_play() {
    let more = two_cruxes("after pick share { record 6 / count(stones) }", "");
    assert_snapshot!(account(&more, CHECK, 1));
}

#[test]
fn tells_an_endless_game_from_a_long_one() {
    let more = two_cruxes(
        "drop empty; after pick refill { put n of stones on square(1, 1) }",
        "setup more { put 60 stones on square(1, 1) }",
    );
    assert_snapshot!(account(&more, &["check", "heap.lud", "--max-turns", "20"], 0));
}

#[test]
fn only_notes_what_a_reading_declares() {
    let more = two_cruxes(
        "may stall; forbid nothing { any pick }",
        "may never end; after pick refill { put n of stones on square(1, 1) }",
    );
    assert_snapshot!(account(&more, &["check", "heap.lud", "--deny-warnings", "--max-turns", "50"], 0));
}

#[test]
fn notes_a_clause_that_never_applies_unless_an_example_uses_it() {
    let idle = "forbid crowd { any pick when count(stones) is 9 and n is 2 }\n";
    assert_snapshot!(account(idle, CHECK, 0));
    let example = "example \"nine\" { position { put 9 stones on square(1, 1) }; expect moves pick:1 }\n";
    assert_eq!(heap(&format!("{idle}{example}")).ludus(CHECK).exits(0).stderr, "");
}

#[test]
fn warns_of_a_reading_that_cannot_be_chosen() {
    assert_snapshot!(account(&two_cruxes("requires d = on", "excludes b = on"), CHECK, 0));
}

#[test]
fn warns_of_clauses_without_provenance_and_notes_unverified_quotations() {
    let rules = HEAP
        .replace("conjecture \"Made up for a test.\"", "source hyde from \"corpus/hyde-1694.toml\"")
        .replace("move pick {", "move pick {\n  cite hyde.king-safety \"non sint obnoxii\"");
    let output = Desk::furnished().with("heap.lud", &rules).ludus(CHECK).exits(0);
    assert_snapshot!(format!("{rules}\n{}{}", output.stderr, output.stdout));
}

#[test]
fn finds_the_same_on_any_number_of_threads() {
    let on =
        |threads| ludus(&["check", "variants/charatch.lud", "--format", "json", "--threads", threads]).json();
    assert_eq!(on("1"), on("2"));
}
