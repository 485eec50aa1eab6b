//! Each fault that a corpus file or a citation can have, with its source and its rendering.

use super::{INDEX, MOVING, attach, desk};
use crate::support::Desk;

#[track_caller]
fn assert_rendering(name: &str, source: &str, desk: &Desk, arguments: &[&str]) {
    let rendering = desk.ludus(arguments).stderr;
    assert!(rendering.contains(name.split("--").next().unwrap()), "{name}: {rendering}");
    insta::assert_snapshot!(name, format!("{source}\n────────\n{rendering}"));
}

const CHECK: &[&str] = &["check", "game.lud"];
const COVERAGE: &[&str] = &["corpus", "coverage", "game.lud"];

#[test]
fn faults_in_a_corpus_file() {
    let sound =
        "ludus-corpus = 1\n[source]\nname = \"Anon\"\n[[passage]]\nid = \"moving\"\nkind = \"rule\"\n";
    let cases = [
        ("not-a-corpus", sound.replace("ludus-corpus = 1\n", "")),
        ("corpus-version", sound.replace("= 1", "= 2\nnovelty = true")),
        ("corpus-syntax", sound.replace("\"moving\"", "\"moving")),
        ("corpus-syntax--fence", format!("```toml\n{sound}```\n")),
        ("corpus-syntax--key-twice", format!("{sound}id = \"safety\"\n")),
        ("corpus-typography--quotes", sound.replace("\"moving\"", "“moving”")),
        ("corpus-typography--space", sound.replace("id =", "id\u{A0}=")),
        ("unknown-corpus-key", format!("{sound}page = 3\n")),
        ("missing-corpus-key", sound.replace("kind = \"rule\"\n", "")),
        ("missing-corpus-key--closes", format!("{sound}opens = \"Quisque lusor\"\n")),
        ("bad-corpus-value", sound.replace("\"rule\"", "\"rules\"")),
        ("bad-corpus-value--list", format!("{sound}notes = \"Obscure.\"\n")),
        ("bad-corpus-id", sound.replace("moving", "first move")),
        ("duplicate-corpus-id", format!("{sound}[[passage]]\nid = \"moving\"\nkind = \"advice\"\n")),
        ("unknown-section", format!("{sound}section = \"tab\"\n")),
        ("bad-facsimile", format!("{sound}facsimile = \"scans/3.png\"\n")),
    ];
    for (name, index) in cases {
        assert_rendering(name, &index, &desk("").with("corpus/anon.toml", &index), COVERAGE);
    }
    let passages: String =
        (0..5000).map(|n| format!("[[passage]]\nid = \"p{n}\"\nkind = \"rule\"\n")).collect();
    let large = desk("").with("corpus/anon.toml", format!("{sound}{passages}"));
    assert_rendering("corpus-too-large", "(5,001 passages)", &large, COVERAGE);
}

#[test]
fn faults_in_overrides() {
    let overrides = "ludus-corpus = 1\n[[passage]]\nid = \"safety\"\ntranslation = \"The King is safe.\"\n";
    assert_rendering(
        "unsigned-translation",
        overrides,
        &desk("").with("corpus/anon.overrides.toml", overrides),
        COVERAGE,
    );
}

#[test]
fn faults_in_a_citation() {
    let cases = [
        ("unreadable-corpus", "source other from \"other.toml\""),
        ("not-a-corpus--transcription", "source other from \"anon.txt\""),
        ("unknown-passage", "cite anon.safty"),
        ("misquotation", "cite anon.safety \"in urbe potest capi\""),
        ("misquotation--wrong-passage", "cite anon.safety \"tabulam evertit\""),
        ("misquotation--wrong-emendation", "cite anon.moving \"calculum suum\" emending \"calculum tuum\""),
        ("empty-quotation", "cite anon.safety \"...\""),
        ("lost-passage-quoted", "cite anon.figure \"Ecce forma\""),
    ];
    for (name, line) in cases {
        let desk = desk(line);
        attach(&desk, &["anon.txt"]);
        assert_rendering(name, line, &desk, COVERAGE);
    }
}

#[test]
fn remarks_on_an_attachment() {
    let line = "cite anon.cry \"alta voce\"";
    let desk = desk(line).with("part.txt", MOVING);
    attach(&desk, &["part.txt"]).exits(0);
    assert_rendering("unverified-quotation", line, &desk, CHECK);

    attach(&desk, &["anon.txt"]).exits(0);
    let desk = desk.with("corpus/anon.toml", INDEX.replace("Victor alta voce", "Victor alta"));
    assert_rendering("stale-alignment", "(a passage's opening words changed)", &desk, CHECK);

    let desk = desk.with("corpus/attached/anon/alignment.json", "{");
    assert_rendering("damaged-attachment", "(the record cut short)", &desk, CHECK);
}
