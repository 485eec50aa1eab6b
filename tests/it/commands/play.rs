use std::io::{Read, Write};
use std::process::{Child, Stdio};

use insta::assert_snapshot;

use super::{NO_TWO, heap};
use crate::support::{Desk, command};

fn start(desk: &Desk, arguments: &str) -> Child {
    let mut command = command(desk.path());
    command.arg("play").args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Types, and waits for the prompt of this player.
fn type_until(child: &mut Child, typed: &str, player: &str) {
    child.stdin.as_mut().unwrap().write_all(typed.as_bytes()).unwrap();
    let (mut seen, mut byte) = (Vec::new(), [0]);
    while !seen.ends_with(format!("{player}> ").as_bytes()) {
        child.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
        seen.extend(byte);
    }
}

fn play(desk: &Desk, arguments: &str, typed: impl AsRef<[u8]>) -> String {
    let mut child = start(desk, arguments);
    child.stdin.take().unwrap().write_all(typed.as_ref()).unwrap();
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

const ANNOTATED: &str = "\
# From my notebook
ludus record 1
game Heap # as printed
# Played at Oxford
seed 1 # any will do
players human human
max-turns 10000
# The opening

# Turn 1, south
# He thinks
play pick:1 # timid, cf. p. 3

# North is next
# Turn 2, north
play pick:1 #2 was better
# Turn 3, blunder
# Turn 3, south

result unfinished # so far
# The end
";

#[test]
fn resuming_keeps_each_comment_in_its_place() {
    let desk = heap("").with("game.txt", ANNOTATED);
    play(&desk, "heap.lud --resume game.txt", "1 # bold\n# a pause\n");
    let more = "# Turn 3, south\nplay pick:1 # bold\n# Turn 4, north\n# a pause\n";
    assert_eq!(desk.read("game.txt"), ANNOTATED.replace("# Turn 3, south\n", more));
}

#[test]
fn comments_on_a_move_that_is_taken_back_stay_and_say_so() {
    let desk = heap("").with("game.txt", ANNOTATED);
    play(&desk, "heap.lud --resume game.txt", "undo\nundo\n1\n1\n");
    assert_eq!(desk.read("game.txt"), ANNOTATED);
    play(&desk, "heap.lud --resume game.txt", "undo\n2\n");
    let now = "# Taken back: play pick:1\n#2 was better\n# Turn 3, blunder\nplay pick:2\n";
    assert_eq!(
        desk.read("game.txt"),
        ANNOTATED.replace("play pick:1 #2 was better\n# Turn 3, blunder\n", now)
    );
}

#[test]
fn a_record_keeps_its_encoding_and_whatever_else_was_written_in_it() {
    let record = "ludus record 1\r\nplayers human human\r\nplay pick:1 # Первый ход по Хайду\r\nthrow 4\r\nresult adjourned\r\n";
    let saved = encoding_rs::WINDOWS_1251.encode(record).0;
    let desk = heap("").with("game.txt", &saved);
    let bytes = || std::fs::read(desk.path().join("game.txt")).unwrap();
    play(&desk, "heap.lud --resume game.txt", "quit\n");
    assert_eq!(bytes(), *saved);
    play(&desk, "heap.lud --resume game.txt", "1\n");
    let text = encoding_rs::WINDOWS_1251.decode(&bytes()).0.into_owned();
    for kept in ["play pick:1 # Первый ход по Хайду\r\n", "# Not used: throw 4\r\n", "result adjourned\r\n"]
    {
        assert!(text.contains(kept), "{text}");
    }
}

#[test]
fn a_title_may_hold_the_sign_of_a_comment() {
    let desk = heap("").with("second.lud", "ludus 1\nvariant \"Heap #2\" of \"heap.lud\"\n");
    play(&desk, "second.lud --agents human --save game.txt", "1\n");
    play(&desk, "second.lud --resume game.txt", "1\n");
    let record = desk.read("game.txt");
    assert!(record.contains("game Heap #2\nseed") && record.contains("Turn 3"), "{record}");
    play(&desk, "heap.lud --resume game.txt", "1\n");
    assert_eq!(desk.read("game.txt"), record);
    assert!(desk.read("ludus-game-1.txt").contains("game Heap\n# Begun as: game Heap #2\n"));
}

#[test]
fn another_game_is_replaced_only_when_that_is_asked_for() {
    let desk = heap("").with("game.txt", ANNOTATED);
    for command in ["play", "run"] {
        let refusal = desk.ludus(&[command, "heap.lud", "--save", "game.txt"]).exits(1).stderr;
        assert!(refusal.contains("holds another game"), "{refusal}");
    }
    assert!(play(&desk, "heap.lud --agents human", "1\nsave game.txt\n").contains("Not saved"));
    assert_eq!(desk.read("game.txt"), ANNOTATED);
    desk.ludus(&["run", "heap.lud", "--save", "game.txt", "--replace"]).exits(0);
    desk.ludus(&["run", "heap.lud", "--save", "game.txt", "--seed", "2"]).exits(0);
    let noted = desk.read("game.txt") + "# a fine game\n";
    desk.with("game.txt", noted).ludus(&["run", "heap.lud", "--save", "game.txt"]).exits(1);
}

#[test]
fn a_record_that_is_edited_during_play_is_left_alone() {
    let desk = heap("");
    let mut child = start(&desk, "heap.lud --agents human --save game.txt");
    type_until(&mut child, "1\n", "north");
    let edited = desk.read("game.txt") + "# written meanwhile\n";
    let desk = desk.with("game.txt", &edited);
    type_until(&mut child, "2\n", "south");
    assert!(child.wait().unwrap().success());
    assert_eq!(desk.read("game.txt"), edited);
    assert!(desk.read("ludus-game-1.txt").contains("play pick:2"));
}

#[cfg(unix)]
#[test]
fn no_signal_loses_the_game() {
    for signal in ["INT", "HUP", "TERM", "KILL"] {
        let desk = heap("");
        let mut child = start(&desk, "heap.lud --agents human");
        type_until(&mut child, "2\n", "north");
        let keyboard = child.stdin.take();
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        // Under `nohup` the signal is ignored, and the end of input stops the game.
        if signal == "HUP" {
            drop(keyboard);
        }
        let told = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert!(told.contains("kept in ludus-game-1.txt"), "{signal}: {told}");
        assert!(desk.read("ludus-game-1.txt").contains("play pick:2"), "{signal}");
    }
}

#[test]
fn a_game_that_nobody_asked_to_keep_leaves_no_file_once_it_is_over() {
    let desk = heap("");
    let typed: Vec<u8> = "\u{feff}2\r\n2\r\n1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(play(&desk, "heap.lud --agents human", typed).contains("south wins"));
    assert_eq!(std::fs::read_dir(desk.path()).unwrap().count(), 1);
}
