//! Transcriptions in several files, and long ones.

use serde_json::json;

use super::{CRY, MOVING, SAFETY, desk, report, text_of};
use crate::support::Desk;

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
