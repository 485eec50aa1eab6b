//! Each syntax error, with the text that causes it.

use super::*;
use crate::diagnostic::{Code, Colour, SourceMap, render};

/// Every text has exactly one fault, which must be reported once.
fn rendered(texts: impl IntoIterator<Item = String>) -> String {
    let cases = texts.into_iter().map(|text| {
        let (_, faults) = parsed(&text);
        assert_eq!(faults.len(), 1, "{text}\n{faults:#?}");
        let mut sources = SourceMap::default();
        sources.add("game.lud", text.clone());
        let source = text.strip_prefix(OPENING).unwrap_or(&text).trim_end();
        format!("==== source\n{source}\n---- error\n{}\n", render(&faults[0], &sources, Colour::Plain))
    });
    cases.collect()
}

fn in_game(declarations: &[&str]) -> String {
    rendered(declarations.iter().map(|text| game(text)))
}

#[test]
fn openings() {
    let texts = [
        "",
        "game \"G\"\nboard 2 by 6\n",
        "ludus 1\nboard 2 by 6\n",
        "ludus 2\ngame \"G\"\nsomething new\n",
        "ludos 1\ngame \"G\"\n",
        "// Tab\n\n(define \"Go\" (move))\n(game \"Tab\" (players 2) { })\n",
    ];
    insta::assert_snapshot!(rendered(texts.map(str::to_owned)));
}

#[test]
fn pairs() {
    let errors = in_game(&[
        "move advance {\n  spend hand\n\nview same",
        "crux c \"?\" {\n  reading a \"A\" {\n    control\n  reading b \"B\" {}\n}",
        "move advance\n  spend hand\n}",
        "view same\n}",
        "move advance",
        "move advance {\n  when again { spend hand }\n}",
        "view same {} {}",
        "let n = count(my men\nview same",
        "let n = 1]",
        "crux c \"Can a King be taken? {\n  reading a \"Yes\" {}\n}",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn words() {
    let errors = in_game(&[
        "bord 4 by 13",
        "view mirrored",
        "move m { take enemy men form here }",
        "The men move to the right",
        "note \"one\"\n\"two\"",
        "move m { capture enemy men }",
        "move m { for from in squares }",
        "conjecture Hyde does not say",
        "crux king safety \"?\" {}",
        "move first step { hold 1 }",
        "claim c \"C\" { expect keep-home does not pay }",
        "move m { when origin does not move }",
        "example \"e\" { throw 1 4 }",
        "players south north",
        "move m { spend hand hold 1 }",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn signs() {
    let errors = in_game(&[
        "let over = count(men) == 0",
        "let both = a && b",
        "view same // as Hyde has it",
        "let all_started = true",
        "note 'single'",
        "board 4 by 13.",
        "let n = 3 § 4",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn forms() {
    let errors = in_game(&[
        "board 4 x 13",
        "view sideways",
        "cite hyde",
        "move m { carry my men from here by 3 }",
        "move m { set n = 1 }",
        "move m {\n  when n >\n  take men from here\n}",
        "let n = if a then 1",
        "let n = first(1 2)",
        "throw t with 1 lots of a or b { 1 a = 1 }",
        "reading immune \"Never.\" {}",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn a_stray_comma_does_not_swallow_the_next_clause() {
    let (_, faults) = parsed(&game("track t = row 1,\nend last-man { when stuck; draw }"));
    assert_eq!(faults.iter().map(|fault| fault.code).collect::<Vec<_>>(), [Code::UnfinishedLine]);
    sound(&game("track t = row 1,\nrow 2 { note \"Not indented.\" }"));
}

#[test]
fn places() {
    let errors = in_game(&[
        "when count(men) is 0",
        "crux c \"?\" { forbid f { any move } }",
        "forbid f { when again }",
        "move m { else { hold 1 } }",
        "step cast { throw sticks; hold 1 }",
        "example \"e\" { play a; set n = 1 }",
        "view same { says \"One.\"; says \"Two.\" }",
        "claim c \"C\" { agents random }",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn sizes() {
    let deep = format!("let n = {}1{}", "(".repeat(33), ")".repeat(33));
    let errors = in_game(&["let n = 2147483648", "param p = 0.3333333333333", &deep]);
    insta::assert_snapshot!(errors);
}

#[test]
fn too_many_faults() {
    let text = game(&"nonsense\n".repeat(60));
    let last = parsed(&text).1.pop().unwrap();
    let mut sources = SourceMap::default();
    sources.add("game.lud", text);
    insta::assert_snapshot!(render(&last, &sources, Colour::Plain));
}
