use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn formatted(text: &str) -> String {
    format(FileId(0), text).unwrap()
}

#[test]
fn lays_out_an_untidy_file() {
    let untidy = "\n\n# Tab — a game  \nludus 1\ngame“The “King” game”\n\n\n\nplayers south ,north   # two\n\
        let far=count( my men )≥3\nand n – 1>-2\nregion r = [\na1,\n      b1\n   ]\n\
        step play{offer moves otherwise{\n\n\tspend hand;hold 1\n\n}}\n\
        crux c \"?\" {\n      note \"one\n         two\"\n reading r „!“ {  }\n    # last\n  }\n\
        example \"e\" { play m*3,+2 }";
    let tidy = "\
# Tab — a game
ludus 1
game \"The “King” game\"

players south, north # two
let far = count(my men) >= 3
  and n - 1 > -2
region r = [
  a1,
  b1
]
step play { offer moves otherwise {
  spend hand; hold 1
} }
crux c \"?\" {
  note \"one
     two\"
  reading r \"!\" {}
  # last
}
example \"e\" { play m*3, +2 }
";
    assert_eq!(formatted(untidy), tidy);
}

#[test]
fn the_manual_is_already_formatted() {
    for example in manual_examples() {
        assert_eq!(formatted(&example).trim_end(), example.trim_end());
    }
}

/// The same file with other spaces, line breaks, comments and signs.
fn disarranged(text: &str, choices: &[u8]) -> String {
    let mut choices = choices.iter().cycle().map(|choice| usize::from(*choice));
    let mut pick = |options: &[&'static str]| options[choices.next().unwrap() % options.len()];
    let mut result = String::new();
    for token in tokens(FileId(0), text, &mut Vec::new()) {
        let written = &text[token.span.range()];
        if token.spaced {
            result += pick(&[" ", " ", "   ", "\t", "\u{a0}"]);
        }
        result += &match (token.kind, written) {
            (TokenKind::LineEnd | TokenKind::RunOn, _) => pick(&["\n", "\n\n\n", " # a “remark\n"]).into(),
            (TokenKind::Sign, "{" | "(" | "[" | "," | "=") => {
                written.to_owned() + pick(&["", " ", "\n", "#{\n"])
            }
            (TokenKind::Sign, "->") => pick(&["->", "→", "–>"]).into(),
            (TokenKind::Word, _) => written.replace('-', pick(&["-", "–", "\u{2011}"])),
            (TokenKind::String, _) => {
                let inside = written[1..written.len() - 1].replace(' ', pick(&[" ", "\n", " \n\t "]));
                let (open, close) = pick(&["\"|\"", "“|”", "«|»"]).split_once('|').unwrap();
                [open, &inside, close].concat()
            }
            _ => written.to_owned(),
        };
    }
    result
}

fn comments(text: &str) -> Vec<String> {
    let tokens = tokens(FileId(0), text, &mut Vec::new()).into_iter();
    tokens.filter(|token| token.kind == TokenKind::Comment).map(|token| token.text).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn formatting_keeps_the_tree_and_comments_and_is_idempotent(
        example in prop::sample::select(manual_examples()),
        choices in prop::collection::vec(any::<u8>(), 1..100),
    ) {
        let untidy = disarranged(&example, &choices);
        prop_assert_eq!(sound(&untidy), sound(&example));
        let tidy = formatted(&untidy);
        prop_assert_eq!(sound(&tidy), sound(&example));
        prop_assert_eq!(comments(&tidy), comments(&untidy));
        prop_assert_eq!(formatted(&tidy), tidy);
    }
}
