use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::diagnostic::Code;

const MANY: usize = 3_000;

fn codes(declarations: &str) -> Vec<Code> {
    parsed(&game(declarations)).1.iter().map(|fault| fault.code).collect()
}

#[test]
fn deep_nesting_is_refused() {
    let nested =
        |open: &str, middle: &str, close: &str| [&open.repeat(MANY), middle, &close.repeat(MANY)].concat();
    let values = [
        nested("(", "1", ")"),
        nested("[", "1", "]"),
        nested("can(move where ", "1", ")"),
        nested("not ", "a", ""),
        nested("- ", "1", ""),
        nested("row ", "1", ""),
        nested("if ", "a", " then b else c"),
        nested("if a then b else ", "c", ""),
        nested("1 + ", "1", ""),
        nested("", "a", " leftward"),
        ["(".repeat(30), "1".to_owned(), format!("{})", " + 1".repeat(100)).repeat(30)].concat(),
    ];
    for value in values {
        assert_eq!(codes(&format!("let x = {value}")), [Code::TooDeep], "{}", &value[..40]);
    }
    let statements = [
        nested("if a {", "", "}"),
        nested("if a {} else ", "{}", ""),
        format!("for {} {{}}", nested("a in b, ", "a in b", "")),
    ];
    for statement in statements {
        assert_eq!(codes(&format!("setup s {{ {statement} }}")), [Code::TooDeep], "{}", &statement[..40]);
    }
    assert_eq!(codes(&nested("under a = b {", "", "}")), [Code::TooDeep]);
}

#[test]
fn what_is_merely_long_is_accepted() {
    sound(&game(&format!("let x = [{}1]", "1 + 1, ".repeat(MANY))));
    sound(&game(&format!("let x = {}a", "count(my men on a) > 1 or ".repeat(100))));
    sound(&game(&format!("let x = {}1{}", "f(".repeat(32), ")".repeat(32))));
    sound(&game("let x = 2147483647"));
}

/// The stack is that of a new thread, and in a release build that of WebAssembly.
#[test]
fn the_deepest_text_is_formatted_on_a_small_stack() {
    let value = ["(if ".repeat(31), "a".to_owned(), " then b else c)".repeat(31), " + 1".repeat(90)].concat();
    let inner = format!("{}if {value} {{}}", "if a {} else ".repeat(30));
    let text = game(&format!("setup s {{ {}{inner}{} }}", "if a { ".repeat(30), " }".repeat(30)));
    let thread =
        std::thread::Builder::new().stack_size(if cfg!(debug_assertions) { 2 << 20 } else { 1 << 20 });
    thread.spawn(move || assert_eq!(format(FileId(0), &text).unwrap(), text)).unwrap().join().unwrap();
}

#[test]
fn an_enormous_file_is_refused() {
    assert_eq!(codes(&"view same\n".repeat(200_000)), [Code::Limit]);
    assert_eq!(codes(&format!("let x = [{}1]", "1, ".repeat(30_000))), [Code::Limit]);
}

#[test]
fn a_flood_of_faults_is_cut_short() {
    for line in ["nonsense\n", "}\n", "(\n", "“\n", "{\n"] {
        let codes = codes(&line.repeat(MANY));
        assert!((1..=51).contains(&codes.len()), "{line}: {}", codes.len());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// Moves words about in the manual's examples, which leaves most of them nearly right.
    #[test]
    fn damaged_files_get_located_errors_or_format_safely(
        example in prop::sample::select(manual_examples()),
        edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut words: Vec<&str> = example.split_inclusive([' ', '\n', '(', '.']).collect();
        let signs = ["", "“", "\"", "”", "\\", "{", "}", "(", "]", ";", "\n", "#", "-", "é", "\u{200f}", ", "];
        for (at, from, sign) in edits {
            let at = at.index(words.len());
            words[at] = signs.get(usize::from(sign / 8)).copied().unwrap_or(*from.get(&words));
        }
        let text = words.concat();
        let faults = parsed(&text).1;
        for fault in &faults {
            prop_assert!(fault.labels().iter().all(|label| text.get(label.span.range()).is_some()));
            prop_assert!(fault.help.is_some() && !fault.message.contains("something else"), "{:?}", fault);
        }
        prop_assert_eq!(format(FileId(0), &text).is_ok(), faults.is_empty(), "{}", text);
    }
}
