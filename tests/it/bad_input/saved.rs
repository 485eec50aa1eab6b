//! A file as people save it gives the same game as a clean one.

use std::process::Stdio;

use crate::support::{Desk, command, repository};

const CLEAN: &str = r#"ludus 1
game "Táb"
conjecture "A test."
players south, north
board 2 by 5
pieces pedités
track via-régia = row 1, row 2 leftward
throw sticks with 2 lots of white or black {
  0 white -> 3
  otherwise -> white
}
setup place { put my pedités on first(2, via-régia) }
step cast { throw sticks }
step play { offer moves otherwise { spend hand } }
move advance {
  for throw in hand, square in squares with my pedités
  spend throw
  carry my pedités from square by throw + 1 - 1 along via-régia
}
on landing capture { take enemy pedités from here }
end taken { when count(enemy pedités) <= 0; winner mover }
"#;

fn play(bytes: &[u8]) -> serde_json::Value {
    let desk = Desk::empty().with("race.lud", bytes);
    let report = desk
        .ludus(&["simulate", "race.lud", "--games", "50", "--max-turns", "50", "--format", "json"])
        .json();
    serde_json::json!([report["wins"], report["moves"], report["capped"]])
}

#[test]
fn every_way_of_saving_gives_the_same_games() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let curly = CLEAN.replace(" \"", " “").replace('"', "”");
    let texts = [
        ("byte-order mark", format!("\u{feff}{CLEAN}")),
        ("CRLF", CLEAN.replace('\n', "\r\n")),
        ("no final newline", CLEAN.trim_end().to_owned()),
        ("tabs", CLEAN.replace("  ", "\t")),
        ("no-break spaces", CLEAN.replace(' ', "\u{a0}")),
        ("curly quotes", curly.clone()),
        ("dashes and arrows", CLEAN.replace("->", "→").replace(" - ", " – ").replace("<=", "≤")),
        ("decomposed accents", CLEAN.replacen('é', "e\u{301}", 3)),
        ("direction marks", CLEAN.replace("south", "\u{200f}south\u{200e}")),
        (
            "capitals",
            CLEAN
                .replace("\nmove ", "\nMove ")
                .replace("take enemy", "TAKE Enemy")
                .replace("count(", "Count(")
                .replace("in hand", "in Hand"),
        ),
        ("Arabic and Greek names", CLEAN.replace("pedités", "كلاب").replace("via-régia", "ὁδός")),
    ];
    let encoded = [
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(&curly).0.into_owned()),
    ];
    let expected = play(CLEAN.as_bytes());
    assert!(expected[1].as_u64() > Some(100));
    for (name, bytes) in texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain(encoded) {
        assert_eq!(play(&bytes), expected, "{name}");
    }
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    let desk = Desk::empty().with("race.lud", CLEAN.replace("Táb", "T\u{1b}]0;x\u{7}\u{9b}2Jb"));
    let shown = desk.ludus(&["show", "race.lud"]);
    assert!(!(shown.stdout + &shown.stderr).contains(['\u{1b}', '\u{7}', '\u{9b}']));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut run = command(repository());
    let mut child = run
        .args(["run", "variants/kioch.lud"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_closed_pipe_does_not_cost_the_record() {
    let desk = Desk::furnished();
    let mut run = command(desk.path());
    let mut child = run
        .args(["run", "variants/tab.lud", "--save", "game.txt"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert!(desk.read("game.txt").ends_with(" wins\n"));
}

#[test]
fn a_path_is_used_as_written() {
    for name in ["Tab – Hyde", "Ta\u{301}b", "Táb", "Hyde’s", "p.\u{a0}217", "4×13 ﬁrst", "Ta\u{301}b – é"]
    {
        let variant = format!(
            "ludus 1\n# “Ta\u{301}b”\nvariant “V” of “{name}.lud”\ninclude \"{name}/part.lud\"\nsource s from \"{name}.toml\"\nchoose k = b\n"
        );
        let part = "ludus 1\npart \"P\" of \"../v.lud\"\ncrux k \"?\" { default reading a \"A\" {}; reading b \"B\" {} }\n";
        let corpus = "ludus-corpus = 1\n[source]\nname = \"S\"\n[[passage]]\nid = \"p\"\npages = \"1\"\nkind = \"rule\"\ntext = \"Viri.\"\n";
        let desk = Desk::empty().with("Tab - Hyde.lud", "not this").with("Táb.lud", "nor this");
        let desk = desk.with("v.lud", variant).with(&format!("{name}.lud"), CLEAN);
        let desk = desk.with(&format!("{name}/part.lud"), part).with(&format!("{name}.toml"), corpus);
        desk.ludus(&["show", "v.lud"]).exits(0);
        desk.ludus(&["fmt", "v.lud"]).exits(0);
        desk.ludus(&["show", "v.lud"]).exits(0);
    }
}

#[test]
fn a_path_that_an_editor_has_respelt_still_leads_to_its_file() {
    for (written, name) in
        [("Tab – Hyde", "Tab - Hyde"), ("Ta\u{301}b", "Táb"), ("Táb", "Ta\u{301}b"), ("a\u{a0}b", "a b")]
    {
        let desk = Desk::empty().with("v.lud", format!("ludus 1\nvariant \"V\" of \"{written}.lud\"\n"));
        desk.with(&format!("{name}.lud"), CLEAN).ludus(&["show", "v.lud"]).exits(0);
    }
}

#[test]
fn text_from_a_file_is_not_markup_in_any_markdown_report() {
    let marked = "<i>*x*</i> [a](b)";
    let more = format!(
        "measure mm \"{marked}\" {{ on move add 1 }}\n\
         claim cl \"{marked}\" {{ conjecture \"{marked}\"; expect mm > 3 }}\n\
         crux k \"{marked}\" {{ default reading a \"{marked}\" {{ conjecture \"{marked}\" }}; reading b \"B\" {{}} }}\n"
    );
    let desk =
        Desk::empty().with("race.lud", CLEAN.replace("Táb", marked).replace("A test.", marked) + &more);
    let mut reports = String::new();
    for command in ["simulate", "claims", "sweep", "compare --crux k"] {
        let line = format!("{command} race.lud --games 4 --max-turns 20 --format markdown");
        reports += &desk.ludus(&line.split(' ').collect::<Vec<_>>()).exits(0).stdout;
    }
    assert!(reports.contains(r"\<i\>\*x\*\</i\> \[a\](b)"), "{reports}");
    assert!(["<i>", "*x*", "[a]"].iter().all(|markup| !reports.contains(markup)), "{reports}");
}
