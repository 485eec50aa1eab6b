//! A write that fails half way costs nothing, and the next run mends it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::Desk;

const KALAH: &str = "variants/controls/kalah.lud";

/// Runs ludus where no file may grow beyond so many blocks of 512 bytes. It must fail; gives all that it said.
#[track_caller]
fn cramped(desk: &Desk, blocks: usize, arguments: &str) -> String {
    let script = format!("ulimit -f {blocks}; exec \"$0\" {arguments} 2>&1");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_ludus")]).current_dir(desk.path()).stdin(Stdio::null());
    let output = shell.output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1), "{said}");
    said
}

fn contents(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(root).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        if path.is_dir() {
            files.extend(contents(&path).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            files.insert(name, std::fs::read(path).unwrap());
        }
    }
    files
}

#[test]
fn init_leaves_no_cut_file() {
    let desk = Desk::empty();
    assert!(cramped(&desk, 8, "init .").contains("cannot write"));
    assert!(!desk.ludus(&["init", "."]).exits(0).stdout.contains("left alone"));
    assert!(contents(desk.path()) == contents(Desk::furnished().path()));
}

#[test]
fn an_unfinished_edition_still_owns_its_pages() {
    let desk = Desk::furnished().with("site/notes.txt", "mine").with("fresh/notes.txt", "mine");
    desk.ludus(&["edition", "variants/tab.lud", "--no-play", "--out", "whole"]).exits(0);
    let pages = contents(&desk.path().join("whole/tab"));
    let too_few = pages.values().map(Vec::len).max().unwrap() / 512 - 1;
    for title in ["First", "Second"] {
        cramped(&desk, too_few, &format!("edition variants/tab.lud --no-play --out site --title {title}"));
    }
    assert!(contents(&desk.path().join("site")).keys().any(|name| name.starts_with("tab")));
    let desk = desk.with("site/tab/.ludus-draft-0123456789", "left by a build that was killed");
    for folder in ["site", "fresh"] {
        desk.ludus(&["edition", KALAH, "--no-play", "--out", folder]).exits(0);
    }
    assert!(contents(&desk.path().join("site")) == contents(&desk.path().join("fresh")));
}

#[test]
fn a_game_that_cannot_be_saved_is_printed() {
    let record = "ludus record 1\nplayers human human\nplay C # mine\n";
    let desk = Desk::furnished().with("game.txt", record).with("typed.txt", "D\n");
    let said = cramped(&desk, 0, &format!("play {KALAH} --resume game.txt < typed.txt"));
    assert!(said.contains("play C # mine\n# Turn 2, south\nplay D\n"), "{said}");
    assert_eq!(desk.read("game.txt"), record);
}

#[test]
fn a_sweep_goes_on_from_what_fitted() {
    let (desk, sweep) = (Desk::furnished(), "sweep variants/mancala.lud --samples 30 --games 2 --format csv");
    assert!(cramped(&desk, 16, &format!("{sweep} --results kept.jsonl")).contains("kept.jsonl"));
    let run = |line: &str| desk.ludus(&line.split(' ').collect::<Vec<_>>()).exits(0).stdout;
    assert_eq!(run(&format!("{sweep} --results kept.jsonl")), run(sweep));
}

#[test]
fn snapshots_that_could_not_be_written_are_not_called_updated() {
    let (desk, name) = (Desk::furnished(), "variants/controls/snapshots/kalah.txt");
    let outdated = desk.read(name) + "once there was more\n";
    let desk = desk.with(name, &outdated);
    let said = cramped(&desk, 0, &format!("test {KALAH} --update"));
    assert!(said.contains("(1 changed)") && !said.contains("updated"), "{said}");
    assert_eq!(desk.read(name), outdated);
}
