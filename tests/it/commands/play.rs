use std::io::Write;
use std::process::Stdio;

use insta::assert_snapshot;

use super::{NO_TWO, heap};
use crate::support::{Desk, command};

fn play(desk: &Desk, arguments: &str, typed: &str) -> String {
    let mut command = command(desk.path());
    command.arg("play").args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn numbers_moves_explains_refusals_and_takes_back() {
    let arguments = "heap.lud --agents human --choose pairs=no --seed 1";
    assert_snapshot!(play(&heap(NO_TWO), arguments, "undo\npick:2\npic:1\n1\nundo\nquit\n"));
}

#[test]
fn the_end_of_input_loses_nothing() {
    let desk = heap("");
    assert!(play(&desk, "heap.lud --agents human", "2\n2\n").contains("--resume ludus-game-1.txt"));
    assert!(play(&desk, "heap.lud --resume ludus-game-1.txt", "1\n").contains("south wins after 3 turns"));
    assert!(desk.read("ludus-game-1.txt").ends_with("result south wins\n"));
}

#[test]
fn neither_undoing_nor_resuming_changes_the_game() {
    let (desk, game) = (Desk::furnished(), "variants/controls/ur.lud --agents random --seed 3");
    play(&desk, &format!("{game} --save straight.txt"), "1\n1\n1\n1\n");
    play(&desk, &format!("{game} --save broken.txt"), "1\n1\n1\nundo\n");
    play(&desk, "variants/controls/ur.lud --resume broken.txt", "1\n1\n");
    assert_eq!(desk.read("broken.txt"), desk.read("straight.txt"));
}

#[test]
fn takes_the_throws_of_real_sticks() {
    let desk = Desk::furnished();
    let story = play(&desk, "variants/tab.lud --own-throws --agents human --save game.txt", "5\nTab\n3\n1\n");
    assert!(story.contains("`5` is not a throw of `sticks`"), "{story}");
    assert!(desk.read("game.txt").contains("throw 1 3\nplay m1-m2\n"));
}
