//! What a transcription lacks or offers in alternatives, from the file to the edition.

use serde_json::json;

use super::{INDEX, attach, desk, report, tei, text_of};

const GAP: &str = "<gap extent='1 word'/>";

#[test]
fn a_quotation_that_closes_a_gap_is_a_misquotation() {
    for lost in [GAP, "<g/>", "\u{FFFD}", "[…]"] {
        for words in ["\"urbe potest\"", "\"urbe non potest\" emending \"urbe potest\""] {
            let desk = desk(&format!("cite anon.safety {words}")).with("anon.xml", tei(lost));
            assert!(
                attach(&desk, &["anon.xml"]).exits(1).stderr.contains("has a gap here"),
                "{lost} {words}"
            );
        }
    }
}

#[test]
fn a_quotation_that_shows_a_gap_is_allowed_but_not_verified() {
    let desk = desk(
        "cite anon.safety \"urbe ... potest\"\ncite anon.safety \"urbe non potest\" emending \"urbe [...] potest\"\n\
         cite anon.safety \"potest ... milites\"",
    )
    .with("anon.xml", tei(GAP));
    let quotations = json!({"verified": 1, "emended": 0, "accepted": 0, "misquoted": 0, "unverified": 2});
    assert_eq!(report(&desk, &["anon.xml"])["quotations"], quotations);
    assert!(desk.ludus(&["check", "game.lud"]).stderr.contains("the text has a gap among these words"));
}

#[test]
fn a_gap_typed_in_a_corpus_file_or_an_override_counts_too() {
    let text = "text = \"Ecce [...] forma.\"";
    let quoting = || desk("cite anon.figure \"Ecce forma\"");
    let inline = quoting().with("corpus/anon.toml", INDEX.replace("\"lost\"", &format!("\"rule\"\n{text}")));
    let overrides = format!("ludus-corpus = 1\n[[passage]]\nid = \"figure\"\n{text}");
    for desk in [inline, quoting().with("corpus/anon.overrides.toml", overrides)] {
        assert!(desk.ludus(&["check", "game.lud"]).exits(1).stderr.contains("misquotation"));
    }
}

#[test]
fn a_gap_in_the_first_or_last_words_is_part_of_the_passage() {
    let text = "[...] in urbe non potest capi, milites vero [...]";
    assert_eq!(text_of(&report(&desk("").with("anon.txt", text), &["anon.txt"]), "safety"), text);
}

#[test]
fn the_edition_shows_each_gap() {
    let desk = desk("cite anon.safety").with("anon.xml", tei(&format!("{GAP} n<gap extent='1 letter'/>n")));
    attach(&desk, &["anon.xml"]).exits(0);
    let tei = desk.ludus(&["edition", "game.lud", "--format", "tei"]).exits(0).stdout;
    let gaps = r#"<gap reason="untranscribed" extent="unknown"/> n<gap reason="untranscribed" quantity="1" unit="char"/>n"#;
    assert!(tei.contains(&format!("urbe {gaps} potest")), "{tei}");
    desk.ludus(&["edition", "game.lud", "--out", "site"]).exits(0);
    assert!(desk.read("site/game/text.html").contains(">[...]</span> n<span class=\"gap\""));
}

#[test]
fn attach_says_what_it_left_out_and_did_not_know() {
    let markup =
        "<app><rdg wit='#A'>non</rdg><rdg wit='#B'>haud</rdg></app><note>Sic.</note> <nota>ita</nota> <gap/>";
    let desk = desk("").with("anon.xml", tei(markup));
    insta::assert_snapshot!(attach(&desk, &["anon.xml"]).exits(0).stdout);
    let read = &report(&desk, &[])["read"][0];
    assert_eq!(read["left_out"][1], json!({"what": "<note>", "count": 1, "examples": ["Sic."]}));
    assert_eq!((&read["unknown_elements"], &read["gaps"]), (&json!(["nota"]), &json!(1)));
}

#[test]
fn a_witness_can_be_named_now_or_later_and_is_remembered() {
    let desk = desk("").with("anon.xml", tei("<app><rdg wit='#A'>non</rdg><rdg wit='#B'>haud</rdg></app>"));
    let reading = |arguments| text_of(&report(&desk, arguments), "safety").as_str().unwrap()[12..].to_owned();
    assert!(reading(&["anon.xml", "--witness", "B"]).starts_with("haud potest"));
    assert!(attach(&desk, &["--witness", "C"]).exits(1).stderr.contains("it has A, B"));
    assert!(reading(&[]).starts_with("haud potest"));
    assert!(reading(&["--witness", "#A"]).starts_with("non potest"));
}
