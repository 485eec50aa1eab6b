//! Transcriptions in several files, and long ones.

use serde_json::json;

use super::{CRY, MOVING, SAFETY, desk, report, text_of};
use crate::support::{Desk, shared};

#[test]
fn files_of_one_name_are_pages_in_order() {
    let desk = desk("cite anon.safety \"non potest capi\"")
        .with("1/page.txt", format!("{MOVING}Rex in urbe non po-"))
        .with("2/page.txt", "")
        .with("3/page.txt", format!("test capi, milites vero possunt. {CRY}"));
    let report = report(&desk, &["1/page.txt", "2/page.txt", "3/page.txt"]);
    assert_eq!(text_of(&report, "safety"), "Rex in urbe non potest capi, milites vero possunt.");
    assert_eq!(
        report["transcriptions"],
        json!([{"name": "1/page.txt", "passages": 2}, {"name": "3/page.txt", "passages": 1}])
    );
}

#[test]
fn one_page_can_be_corrected_alone() {
    let desk = desk("").with("a.txt", "Rex in urbe potest").with("b.txt", "capi, milites vero possunt.");
    report(&desk, &["a.txt", "b.txt"]);
    let report = report(&desk.with("a.txt", "Rex in urbe non potest"), &["a.txt"]);
    assert_eq!(text_of(&report, "safety"), "Rex in urbe non potest capi, milites vero possunt.");
}

#[test]
fn parts_are_found_in_any_order_and_under_one_name() {
    let parts = || desk("").with("1/t.txt", MOVING).with("2/t.txt", SAFETY).with("3/t.txt", CRY);
    assert_eq!(report(&parts(), &["3/t.txt", "2/t.txt", "1/t.txt"])["aligned"], 3);
    let desk = parts();
    report(&desk, &["1/t.txt"]);
    assert_eq!(report(&desk, &["2/t.txt"])["aligned"], 2);
}

#[test]
fn hyde_in_ten_files_is_hyde_in_one() {
    let Some(path) = shared("texts/hyde-1694.txt") else { return };
    let hyde = std::fs::read_to_string(path).unwrap();
    let attach = |pages: Vec<String>| {
        let names: Vec<_> = (0..pages.len()).map(|page| format!("{page}.txt")).collect();
        let desk =
            names.iter().zip(pages).fold(Desk::furnished(), |desk, (name, page)| desk.with(name, page));
        let command = ["corpus", "attach", "corpus/hyde-1694.toml", "--format", "json"];
        let report = desk
            .ludus(&command.into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>())
            .json();
        assert_eq!(report["unaligned"], json!([]));
        report["passages"].clone()
    };
    let by_pages =
        hyde.split('쪽').skip(1).map(|page| page.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned());
    let by_lines = hyde.lines().collect::<Vec<_>>().chunks(5).map(|lines| lines.join("\n")).collect();
    let whole = attach(vec![hyde.clone()]);
    assert!(attach(by_pages.collect()) == whole && attach(by_lines) == whole);
}

/// Long enough for the anchors to be looked up in an index. A third of the openings are misread.
#[test]
fn every_passage_of_a_long_source_is_found() {
    let name = |number: usize| -> String {
        format!("{:06}", number * 7919 % 1_000_000)
            .bytes()
            .flat_map(|digit| [(digit + 50) as char, 'a'])
            .collect()
    };
    let (mut index, mut text) = ("ludus-corpus = 1\n[source]\nname = \"Anon\"\n".to_owned(), String::new());
    let passage = |number| {
        let opening = if number % 3 == 0 { "Rcgula" } else { "Regula" };
        format!("{opening} {} docet quomodo calculi moveantur, et sic finitur.", name(number))
    };
    for number in 0..800 {
        let opens = format!("Regula {}", name(number));
        index += &format!(
            "[[passage]]\nid = \"p{number}\"\nkind = \"rule\"\nopens = \"{opens}\"\ncloses = \"et sic finitur\"\n"
        );
        text += &format!("{}\n", passage(number));
    }
    let report = report(&Desk::empty().with("corpus/anon.toml", index).with("long.txt", text), &["long.txt"]);
    for number in 0..800 {
        assert_eq!(report["passages"][number]["text"], passage(number));
    }
}
