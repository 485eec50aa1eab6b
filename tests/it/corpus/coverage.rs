//! Which passages are cited, and which clauses cite none.

use super::desk;

const CITING: &str = "forbid safe { cite anon.safety; any landing when false }";

#[test]
fn lists_gaps_and_clauses_without_a_passage() {
    let desk = desk(CITING);
    insta::assert_snapshot!(desk.ludus(&["corpus", "coverage", "game.lud"]).exits(0).stdout);
    desk.ludus(&["corpus", "coverage", "game.lud", "--deny-gaps"]).exits(1);
}

#[test]
fn a_passage_set_aside_is_no_gap() {
    let desk = desk(&format!("{CITING}\nset aside anon.moving \"Too vague.\""));
    let report = desk.ludus(&["corpus", "coverage", ".", "--deny-gaps", "--format", "json"]).json();
    let passages = &report["sections"][0]["passages"];
    assert_eq!(passages[0]["set_aside"][0], "Too vague.");
    assert_eq!(passages[1]["cited_by"][0], "safe");
}

#[test]
fn a_source_only_drawn_on_need_not_be_covered() {
    let desk = desk("supplied \"By analogy.\" from anon.safety");
    let report = desk.ludus(&["corpus", "coverage", "game.lud", "--deny-gaps", "--format", "json"]).json();
    assert_eq!(report["sections"][0]["only_consulted"], true);
}
