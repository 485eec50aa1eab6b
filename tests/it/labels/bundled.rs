//! The labels of the bundled games.

use super::{Shown, article, said};
use crate::support::Desk;

#[track_caller]
fn assert_labels(game: &str, expected: &[(&str, &str)]) {
    let shown = Shown::of(&Desk::furnished(), &format!("variants/{game}.lud"));
    let found: Vec<_> = expected.iter().map(|(name, _)| (*name, shown.label(name))).collect();
    assert_eq!(found, expected, "{game}");
}

#[test]
fn tab_and_its_interpretations_attest_only_what_hyde_says() {
    let expected = [
        ("players", "conjecture"),
        ("king-safety=taken-whole", "inferred"),
        ("start-first", "inferred"),
        ("go-round", "supplied"),
        ("board", "attested"),
        ("all-lost", "attested"),
    ];
    assert_labels("tab", &expected);
    assert_labels("readings/cautious", &expected);
}

#[test]
fn disputed_words_attest_no_reading() {
    let charatch = [
        ("first-count=neighbour", "conjecture"),
        ("fifth=announced", "conjecture"),
        ("stopping=quota", "inferred"),
    ];
    assert_labels("charatch", &charatch);
    assert_labels("mancala", &[("halusa-name=etymology", "inferred"), ("bakura-name=etymology", "inferred")]);
}

#[test]
fn kioch_is_attested_only_by_its_own_chapter() {
    let shown = Shown::of(&Desk::furnished(), "variants/kioch.lud");
    assert_eq!(shown.attested(), ["length", "board", "friend-in-the-way"]);
    assert_eq!(shown.label("all-lost"), "carried-over");
    let carrying = &shown.clause("all-lost")["evidence"][1];
    assert_eq!(carrying["carried_from"], "Tab");
    assert_eq!(carrying["citation"]["quotation"], "fere eodem modo");
}

#[test]
fn lane_and_culin_do_not_attest_each_others_games() {
    assert_labels("witnesses/lane-mankalah", &[("one-left", "attested"), ("chain=following", "supplied")]);
    assert_labels("witnesses/culin-crazy", &[("one-left", "supplied"), ("chain=following", "attested")]);
    assert_labels("witnesses/culin-roseya", &[("fill-holes", "attested"), ("relay", "carried-over")]);
    assert_labels("witnesses/lane-mankalah-even", &[("relay", "attested")]);
}

#[test]
fn the_edition_prints_each_rule_with_its_own_words_and_source() {
    let desk = Desk::furnished();
    said(&desk, "edition variants/tab.lud variants/mancala.lud --no-play --out site");
    let turns_back = article(&desk, "site/tab/rules.html", "rule-turns-back");
    assert!(turns_back.contains("only if row 4 is closed") && !turns_back.contains("Yes"), "{turns_back}");
    let is_beside = |id| article(&desk, "site/tab/text.html", id).contains("A King is taken whole");
    assert_eq!(["hyde.king-safety", "hyde.king-danger"].map(is_beside), [false, true]);

    let sowing = article(&desk, "site/mancala/rules.html", "rule-sow-hole");
    assert!(
        sowing.contains("missing from this transcription") && sowing.contains("Ludii 1.3.12"),
        "{sowing}"
    );
    assert!(desk.read("site/mancala/text.html").contains("<bdi>Hyde</bdi> on <bdi>Mancala</bdi>"));
    assert!(desk.read("site/bibliography.html").contains("Ludii general game system"));
}
