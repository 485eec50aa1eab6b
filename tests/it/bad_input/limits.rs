//! Past a limit there is a located refusal: no crash, no hang and no exhausted memory.

use super::{SOUND, errors_in};

super::cases! {
    board_too_large: changed "2 by 4" => "2000000 by 2000000",
    too_many_pieces: added "setup heap { put 2000000 south men on a1 }",
    too_many_moves: added "move guess { for a in 1 through 1000, b in 1 through 1000; end turn }",
}

#[track_caller]
fn refused(lines: impl IntoIterator<Item = String>, code: &str) {
    let text: String = [SOUND.to_owned()].into_iter().chain(lines).map(|line| line + "\n").collect();
    let errors = errors_in(&[("race.lud", &text)]);
    assert!(errors.lines().any(|line| line.trim() == code), "{errors}");
}

fn chain(length: usize, first: &str, link: impl Fn(usize) -> String, last: &str) -> Vec<String> {
    [first.to_owned()].into_iter().chain((1..=length).map(link)).chain([last.to_owned()]).collect()
}

#[test]
fn definitions_that_double() {
    refused(
        chain(60, "let d0 = count(hand)", |n| format!("let d{n} = d{0} + d{0}", n - 1), "score d60"),
        "limit",
    );
    refused(
        chain(60, "let d0 = row 1", |n| format!("let d{n} = [d{0}, d{0}]", n - 1), "score count(d60)"),
        "limit",
    );
    refused(
        chain(
            60,
            "after advance grow { let d0 = squares with men",
            |n| format!("let d{n} = [d{0}, d{0}]", n - 1),
            "take men from d60 }",
        ),
        "endless-loop",
    );
}

#[test]
fn definitions_nested_deep() {
    refused(
        chain(5_000, "let d0 = count(hand)", |n| format!("let d{n} = d{} + 1", n - 1), "score d5000"),
        "limit",
    );
}

#[test]
fn a_block_of_endless_conditions() {
    refused(chain(5_000, "after advance picky {", |_| "when count(hand) is 0".to_owned(), "}"), "limit");
}

#[test]
fn options_that_multiply() {
    let options = |n| format!("option a{n} of set{n} {{ hold 1 }}\noption b{n} of set{n} {{ hold 2 }}");
    let uses = chain(40, "move wide {", |n| format!("use set{n}"), "}");
    refused(uses.into_iter().chain((1..=40).map(options)), "limit");
}

#[test]
fn loops_within_loops() {
    let lines = "after advance toil { for a in 1 through 100000, b in 1 through 100000 { another turn } }";
    refused([lines.to_owned()], "endless-loop");
}

#[test]
fn a_walk_that_skips_everything() {
    refused(
        ["link round from last(course) to first(course)\nskip all { any step }".to_owned()],
        "endless-loop",
    );
}

#[test]
fn a_path_that_forks_without_end() {
    let lines = "link short from b1 to a1\nlink round from last(course) to first(course)\nmove far { carry my men from a1 by 100000 along course }";
    refused([lines.to_owned()], "limit");
}

#[test]
fn looking_ahead_without_end() {
    refused(["move wait { hold 1 }\nforbid patient { any advance when most(wait) > 3 }".to_owned()], "limit");
}

#[test]
fn includes_nested_deep() {
    let part = |n: usize| {
        (format!("p{n}.lud"), format!("ludus 1\npart \"P\" of \"p0.lud\"\ninclude \"p{}.lud\"\n", n + 1))
    };
    let files: Vec<_> = [("p0.lud".to_owned(), format!("{SOUND}include \"p1.lud\"\n"))]
        .into_iter()
        .chain((1..100).map(part))
        .collect();
    let errors =
        errors_in(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    assert!(errors.contains("too many files"), "{errors}");
}

#[test]
fn a_very_long_line_is_located_but_not_printed() {
    let errors =
        errors_in(&[("race.lud", &format!("{SOUND}let a = b {{ note \"{}\" }}\n", "words ".repeat(20_000)))]);
    assert!(errors.contains("race.lud:12:9") && errors.len() < 1_000, "{errors}");
}
