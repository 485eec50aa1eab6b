use insta::assert_snapshot;

use super::{HEAP, NO_TWO, account, heap};
use crate::support::ludus;

const TEST: &[&str] = &["test", "heap.lud"];
const UPDATE: &[&str] = &["test", ".", "--update"];
const SNAPSHOT: &str = "snapshot \"the start\" { show board; show moves }\n";

#[test]
fn the_shipped_examples_and_snapshots_hold() {
    ludus(&["test", "variants"]).exits(0);
}

#[test]
fn says_what_it_found_instead() {
    let examples = r#"
example "passes" { play pick:2, pick:2; play out; expect winner south; expect finished }
example "condition" { play pick:1; expect count(stones) is 3 }
example "moves" { expect moves pick:1 }
example "vetoed" { choose pairs = no; play pick:2 }
example "misspelt" { expect legal pik:1 }
example "allowed" { expect refused pick:2 }
example "unforced" { play out }
example "result" { expect draw }
"#;
    assert_snapshot!(account(&format!("{NO_TWO}{examples}"), TEST, 1));
}

#[test]
fn a_refusal_must_be_by_the_clause_that_is_named() {
    let by = |clause| {
        heap(&format!("{NO_TWO}example \"x\" {{ choose pairs = no; expect refused pick:2 by {clause} }}\n"))
    };
    by("no-two").ludus(TEST).exits(0);
    by("empty").ludus(TEST).exits(1);
}

#[test]
fn remarks_on_readings_that_no_example_tells_apart() {
    let more = r#"
crux pairs "May two be taken?" {
  default reading yes "Yes." { example "one" { expect legal pick:1 } }
  reading no "No." { forbid no-two { any pick when n is 2 } }
}
"#;
    assert_snapshot!(account(more, TEST, 0));
    let report = heap(more).ludus(&["test", "heap.lud", "--format", "json"]).json();
    assert_eq!(report["files"][0]["examples"][0]["passes_under"][0], "pairs=no");
    assert_eq!(report["files"][0]["remarks"][1]["code"], "no-example");
}

#[test]
fn a_snapshot_is_new_then_kept_then_changed_then_stale() {
    let desk = heap(SNAPSHOT);
    assert!(desk.ludus(TEST).exits(1).stdout.contains("(1 new)"));
    desk.ludus(UPDATE).exits(0);
    let kept = desk.read("snapshots/heap.txt");
    let desk = desk.with("snapshots/heap.txt", format!("\u{FEFF}{}", kept.replace('\n', " \r\n")));
    desk.ludus(TEST).exits(0);

    let desk = desk.with("heap.lud", HEAP.replace("put 5", "put 1") + SNAPSHOT);
    assert_snapshot!(format!("{kept}\n{}", desk.ludus(TEST).exits(1).stdout));

    let desk = desk.with("heap.lud", HEAP);
    assert!(desk.ludus(TEST).exits(1).stdout.contains("no longer has the snapshot \"the start\""));
    desk.ludus(UPDATE).exits(0);
    assert!(!desk.path().join("snapshots/heap.txt").exists());
}

#[test]
fn notices_the_snapshots_of_a_game_that_is_gone() {
    let desk = heap("").with("snapshots/old.txt", "ludus snapshots 1\n").with("snapshots/notes.txt", "mine");
    assert!(desk.ludus(&["test", "."]).exits(1).stdout.contains("snapshots/old.txt: stale"));
    desk.ludus(UPDATE).exits(0);
    assert!(!desk.path().join("snapshots/old.txt").exists());
    assert_eq!(desk.read("snapshots/notes.txt"), "mine");
}

#[test]
fn a_title_has_no_say_in_where_it_is_kept() {
    let desk = heap("snapshot \"../elsewhere\" { show board }\n");
    desk.ludus(UPDATE).exits(0);
    assert!(desk.read("snapshots/heap.txt").contains("=== ../elsewhere\n"));
    assert_eq!(std::fs::read_dir(desk.path()).unwrap().count(), 2);
}

#[test]
fn leaves_alone_a_file_that_is_not_its_own() {
    let desk = heap(SNAPSHOT).with("snapshots/heap.txt", "my notes");
    assert_snapshot!(desk.ludus(UPDATE).exits(1).stderr);
    assert_eq!(desk.read("snapshots/heap.txt"), "my notes");
}

#[test]
fn removes_what_it_wrote_for_a_game_that_is_gone_but_no_copy() {
    let desk = heap(SNAPSHOT).with("other.lud", HEAP);
    desk.ludus(UPDATE).exits(0);
    let kept = desk.read("snapshots/heap.txt");
    let copies = ["snapshots/heap copy.txt", "snapshots/1694/heap.txt", "backup/snapshots/heap.txt"];
    let desk = copies.iter().fold(desk, |desk, name| desk.with(name, &kept));
    let desk = desk.with("snapshots/earlier.txt", kept.replace(" for heap.lud", ""));
    desk.ludus(&["test", "."]).exits(0);
    std::fs::remove_file(desk.path().join("heap.lud")).unwrap();
    assert!(desk.ludus(UPDATE).exits(0).stderr.contains("removed snapshots/heap.txt"));
    assert!(
        copies.iter().chain(&["snapshots/earlier.txt"]).all(|name| desk.read(name).contains("the start"))
    );
}

#[test]
fn a_note_above_the_snapshots_outlasts_an_update() {
    let desk = heap(SNAPSHOT).with("snapshots/heap.txt", "ludus snapshots 1\nChecked against Lane.\n");
    desk.ludus(UPDATE).exits(0);
    assert!(desk.read("snapshots/heap.txt").contains("\nChecked against Lane.\n\n=== the start\n"));
}
