//! The TEI.

use std::collections::BTreeSet;

use super::{HOSTILE, all_in_tei, attributes, publish, race, read_xml};

#[test]
fn a_crux_is_an_app_with_its_witnesses_proposer_and_certainty() {
    let tei = publish(&race(""), &["--format", "tei"]).exits(0).stdout;
    let opening = |element: &str| tei.lines().find(|line| line.starts_with(&format!("<{element} "))).unwrap();
    assert_eq!(attributes(opening("app"), "corresp"), ["#passage-book.meeting"]);
    for (name, of_lemma, of_rival) in
        [("n", "taken", "barred"), ("wit", "#adopted", "#interpretation-1"), ("cert", "unknown", "low")]
    {
        assert_eq!([opening("lem"), opening("rdg")].map(|it| attributes(it, name)[0]), [of_lemma, of_rival]);
    }
    let proposer = &attributes(opening("rdg"), "resp")[0][1..];
    assert!(
        tei.lines().any(|line| line.contains(&format!("xml:id=\"{proposer}\"")) && line.contains("A reader"))
    );
    assert!(tei.contains("<seg type=\"disputed\" corresp=\"#crux-meeting\">hostem tollit</seg>"));
}

#[test]
fn hostile_text_stays_text() {
    let tei = publish(&race(HOSTILE), &["--format", "tei"]).exits(0).stdout;
    let (text, elements) = read_xml(&tei);
    for place in ["A race", "Currunt per ordinem", "They run in order.", "Invented for a test.", "A reader"] {
        assert!(text.contains(&format!("{place} {HOSTILE}")), "{place}");
    }
    assert!(!elements.iter().any(|name| name == "script" || name == "b"));
}

#[test]
fn every_pointer_of_every_game_resolves() {
    let (_, documents) = all_in_tei();
    for (name, tei) in &documents {
        let ids: BTreeSet<_> = attributes(tei, "xml:id").into_iter().collect();
        assert!(tei.contains("replacementPattern=\"#passage-$1\""));
        for passage in attributes(tei, "loc").into_iter().flat_map(|list| list.split(' ')) {
            assert!(ids.contains(format!("passage-{passage}").as_str()), "{name} is about {passage}");
        }
        assert!(!tei.split("</body>").next().unwrap().contains("<app "), "{name} has an app in its body");
        let pointers =
            ["wit", "resp", "source", "corresp", "target"].into_iter().flat_map(|it| attributes(tei, it));
        for pointer in pointers.flat_map(|list| list.split(' ')) {
            assert!(
                pointer.strip_prefix('#').is_some_and(|id| ids.contains(id)),
                "{name} points to {pointer}"
            );
        }
    }
}
