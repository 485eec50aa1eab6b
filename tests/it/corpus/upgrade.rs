//! `version-1` is an attachment as the first release wrote it: `anon.xml`, attached in two states of which the later
//! has a gap, and `first.txt`, with one accepted difference.

use super::{attach, desk, report, text_of};
use crate::support::{Desk, repository};

pub fn released(lines: &str, is_kept: impl Fn(&str) -> bool) -> Desk {
    let files =
        std::fs::read_dir(repository().join("tests/it/corpus/version-1")).unwrap().map(Result::unwrap);
    files.fold(desk(lines), |desk, file| match file.file_name().to_str().unwrap() {
        name if is_kept(name) => {
            desk.with(&format!("corpus/attached/anon/{name}"), std::fs::read(file.path()).unwrap())
        }
        _ => desk,
    })
}

#[test]
fn a_misread_transcription_is_read_again_and_the_user_is_told() {
    let desk = released("cite anon.safety \"urbe potest\"\ncite anon.moving \"calculum suum\"", |_| true);
    let check = desk.ludus(&["check", "game.lud"]).exits(1).stderr;
    assert!(check.contains("anon.xml was misread") && !check.contains("first.txt"), "{check}");
    assert!(check.contains("urbe [...] potest") && check.contains("you have accepted"), "{check}");

    assert!(attach(&desk, &[]).exits(1).stdout.contains("that changes the text of safety"));
    let check = desk.ludus(&["check", "game.lud"]).exits(1).stderr;
    assert!(!check.contains("outdated-attachment") && check.contains("urbe [...] potest"), "{check}");
}

#[test]
fn without_its_copy_a_transcription_still_opens_with_a_warning() {
    let desk = released("", |name| !name.ends_with(".xml"));
    let report = report(&desk, &[]);
    assert_eq!(text_of(&report, "safety"), "Rex in urbe potest capi, milites vero possunt.");
    assert_eq!(report["read_again"][0]["outcome"], "failed");
    assert!(desk.ludus(&["check", "game.lud"]).stderr.contains("anon.xml stays as an earlier ludus read it"));
}
