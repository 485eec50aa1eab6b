//! What a clause or reading takes from the crux and the file around it.

use super::{Shown, article, race, said};

const MEETING: &str = r#"crux meeting "What if enemies meet?" {
  cite book.meeting "hostem tollit"
  default reading bare "They pass." { forbid passing { any move when false } }
  reading taken "One is taken." {
    cite book.meeting
    says "The newcomer takes the other."
    forbid taking { any move when false }
  }
}
under meeting = bare { let aside = 1 }"#;

#[test]
fn neither_the_disputed_words_nor_the_file_attest_a_reading() {
    let desk = race(MEETING);
    let shown = Shown::of(&desk, "race.lud");
    assert_eq!(["meeting=bare", "passing", "aside"].map(|it| shown.label(it)), ["none"; 3]);
    assert_eq!(["meeting=taken", "players"].map(|it| shown.label(it)), ["attested"; 2]);
    assert_eq!(Shown::of(&desk, "race.lud --choose meeting=taken").label("taking"), "attested");

    let lack = "They pass. [meeting=bare] - no grounds are given";
    assert!(said(&desk, "show race.lud --rulebook").contains(lack));
    assert!(said(&desk, "show race.lud --crux meeting").contains("They pass. - no grounds are given"));
    let tei = said(&desk, "edition race.lud --format tei");
    assert!(tei.contains(r#"n="bare" type="unsourced""#), "{tei}");
    said(&desk, "edition race.lud --no-play --out site");
    for (page, id) in [("rules", "rule-passing"), ("crux-meeting", "reading-bare")] {
        let text = article(&desk, &format!("site/race/{page}.html"), id);
        assert!(text.contains("no grounds given") && !text.contains("attested"), "{text}");
    }
}

#[test]
fn check_asks_for_a_readings_grounds_without_failing() {
    let desk = race(MEETING);
    let report = said(&desk, "check race.lud");
    assert!(report.contains("nothing says what the reading `meeting=bare` rests on"), "{report}");
    assert!(report.contains("nothing says where `aside` comes from"), "{report}");
    assert!(report.contains("ok, 2 warnings"), "{report}");
}

#[test]
fn only_a_conjecture_is_handed_down_to_a_reading() {
    let label = |grounds: &str| {
        let desk = race(&MEETING.replace(r#"cite book.meeting "hostem tollit""#, grounds));
        Shown::of(&desk, "race.lud").label("passing").to_owned()
    };
    assert_eq!(label(r#"conjecture "All are guesses.""#), "conjecture");
    assert_eq!(label(r#"inferred "One of them follows.""#), "none");
    assert_eq!(label(""), "none");
}

#[test]
fn a_clause_is_not_described_by_the_words_of_its_reading() {
    let desk = race(MEETING);
    assert!(Shown::of(&desk, "race.lud").clause("passing")["says"].is_null());
    said(&desk, "edition race.lud --choose meeting=taken --no-play --out site");
    let text = article(&desk, "site/race/rules.html", "rule-taking");
    assert!(!text.contains("newcomer") && !text.contains("One is taken"), "{text}");
}

#[test]
fn the_words_of_a_reading_fall_with_its_clause() {
    let variant = "ludus 1\nvariant \"Mine\" of \"race.lud\"\nchoose meeting = taken\n";
    let desk = race(MEETING).with("kept.lud", variant).with("dropped.lud", format!("{variant}drop taking\n"));
    assert!(said(&desk, "show kept.lud --rulebook").contains("The newcomer takes"));
    assert!(!said(&desk, "show dropped.lud --rulebook").contains("The newcomer takes"));
}

#[test]
fn the_grounds_of_a_param_are_for_the_value_that_was_written() {
    let desk = race(r#"param size = 5 { cite book.course; says "There are five." }"#);
    let caution = "The grounds were given for size = 5, which has been set to 7.";
    assert!(said(&desk, "show race.lud --rulebook --set size=7").contains(caution));
    assert!(!said(&desk, "show race.lud --rulebook --set size=5").contains("The grounds were given"));
}

#[test]
fn a_snapshot_outlives_a_correction_of_grounds_but_not_of_play() {
    let desk = race(r#"snapshot "a game" { show game with seed 1 }"#);
    said(&desk, "test race.lud --update");
    let rules = desk.read("race.lud").replace("inferred \"It must end.\"", "cite book.meeting");
    let desk = desk.with("race.lud", &rules);
    said(&desk, "test race.lud");
    desk.with("race.lud", rules.replace("draw", "no winner")).ludus(&["test", "race.lud"]).exits(1);
}
