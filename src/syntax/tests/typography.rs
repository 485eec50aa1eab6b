//! Text as people save it gives the same tree.

use super::*;

const PLAIN: &str = r#"ludus 1
variant "Tab" of "tab-base.lud"
throw sticks with 2 lots of white or black { 0 white -> -4, again; otherwise -> white }
move first-step {
  cite hyde.king-safety "suos omnes" emending "fisos omnes"
  written "{origin}-{destination}"
  when n - 1 <= 3 and n >= 2 and n != 5
}
example "one move" { play a1-b1, b1*2 }
"#;

fn quoted(open: &str, close: &str) -> String {
    let marks = [open, close].into_iter().cycle();
    let text: String = PLAIN.split('"').zip(marks).flat_map(|(part, mark)| [part, mark]).collect();
    text.strip_suffix(open).unwrap().to_owned()
}

#[test]
fn word_processor_characters_change_nothing() {
    let mut texts =
        vec![PLAIN.trim_end().to_owned(), PLAIN.replace("move ", "MOVE ").replace("MOVE\"", "move\"")];
    let quotes =
        [("“", "”"), ("„", "“"), ("„", "”"), ("”", "”"), ("«", "»"), ("«\u{a0}", "\u{a0}»"), ("»", "«")];
    let mismatched = [("“", "\""), ("\"", "”")];
    texts.extend(quotes.iter().chain(&mismatched).map(|(open, close)| quoted(open, close)));
    let replacements: [(&str, &[&str]); 8] = [
        (" ", &["\t", "\u{a0}", "\u{202f}", "\u{2003}", "\u{3000}", "\u{200e} ", " \u{200b}"]),
        ("-", &["–", "—", "\u{2010}", "\u{2011}", "−"]),
        ("->", &["→", "–>", "-->", "\u{f0e0}"]),
        ("<=", &["≤"]),
        (">=", &["≥"]),
        ("!=", &["≠"]),
        ("first", &["ﬁrst", "fir\u{ad}st", "\u{2067}first\u{2069}"]),
        ("\n", &["\u{200f}\n", "\n\u{feff}", " \n\n"]),
    ];
    for (plain, others) in replacements {
        texts.extend(others.iter().map(|other| PLAIN.replace(plain, other)));
    }
    for text in texts {
        assert_eq!(sound(&text), sound(PLAIN), "{text}");
    }
}

#[test]
fn quotation_marks_may_stand_inside_a_string() {
    let cases = [
        (r#""the “King” of Hyde""#, "the “King” of Hyde"),
        (r#""he calls it “King”""#, "he calls it “King”"),
        ("\"he calls it “King”\n  and no more\"", "he calls it “King” and no more"),
        (r#""“King” of Hyde""#, "“King” of Hyde"),
        (r#""a 5” stick""#, "a 5” stick"),
        (r#"“the “King” of Hyde”"#, "the “King” of Hyde"),
        (r#"“the "King" of Hyde”"#, r#"the "King" of Hyde"#),
        (r#""the \"King\" # {""#, r#"the "King" # {"#),
        (r#""pp. 217–226, tab\kings""#, r"pp. 217–226, tab\kings"),
        ("\"\u{1b}[2J\"", "\u{fffd}[2J"),
    ];
    for (written, value) in cases {
        let file = sound(&game(&format!("note {written}\nnote \"next\"")));
        assert_eq!(file.grounds.notes[0].text, value);
    }
}

#[test]
fn names_may_be_in_any_script() {
    for name in ["طَابٌ", "مَلِك-٢", "πεσσο\u{301}ς", "ṭa\u{304}b", "ʿabd", "चौपड़"]
    {
        let [Item::Clause(clause)] = &sound(&game(&format!("let {name} = {name}"))).items[..] else {
            panic!()
        };
        assert_eq!(clause.name.text, name);
    }
}
