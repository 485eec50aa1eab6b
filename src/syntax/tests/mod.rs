use super::*;
use crate::diagnostic::FileId;

#[test]
fn every_example_in_the_manual_parses() {
    let manual = include_str!("../../../docs/language.md");
    for fenced in manual.split("```").skip(1).step_by(2) {
        let (_, example) = fenced.split_once('\n').unwrap();
        let opening = if example.starts_with("ludus") { "" } else { "ludus 1\ngame \"G\"\n" };
        let mut faults = Vec::new();
        parse(FileId(0), &format!("{opening}{example}"), &mut faults);
        assert_eq!(faults, [], "{example}");
    }
}
