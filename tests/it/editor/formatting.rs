use crate::support::{Desk, ludus};

const UNTIDY: &str = "ludus 1\ngame “Táb”\n\n\nplayers south ,north  # two\n";
const TIDY: &str = "ludus 1\ngame \"Táb\"\n\nplayers south, north # two\n";

#[test]
fn the_bundled_variants_are_formatted() {
    ludus(&["fmt", "--check", "variants"]).exits(0);
}

#[test]
fn formats_every_rule_file_in_a_folder() {
    let desk = Desk::empty().with("games/a.lud", UNTIDY).with("games/more/b.LUD", UNTIDY);
    let desk = desk.with("games/notes.txt", UNTIDY).with("games/.old/c.lud", UNTIDY);
    desk.ludus(&["fmt", "games"]).exits(0);
    assert_eq!([desk.read("games/a.lud"), desk.read("games/more/b.LUD")], [TIDY; 2]);
    assert_eq!([desk.read("games/notes.txt"), desk.read("games/.old/c.lud")], [UNTIDY; 2]);
    desk.ludus(&["fmt", "--check", "games"]).exits(0);
}

#[test]
fn check_shows_the_change_without_making_it() {
    let desk = Desk::empty().with("a.lud", UNTIDY);
    let shown = desk.ludus(&["fmt", "--check", "a.lud"]).exits(1).stdout;
    assert!(shown.contains("-game “Táb”\n") && shown.contains("+game \"Táb\"\n"), "{shown}");
    assert_eq!(desk.read("a.lud"), UNTIDY);
}

#[test]
fn a_file_from_notepad_keeps_its_line_endings() {
    let saved = format!("\u{feff}{}", UNTIDY.replace('\n', "\r\n"));
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let desk = Desk::empty().with("a.lud", saved).with("b.lud", utf16);
    desk.ludus(&["fmt", "a.lud", "b.lud"]).exits(0);
    for name in ["a.lud", "b.lud"] {
        assert_eq!(desk.read(name), TIDY.replace('\n', "\r\n"));
    }
    desk.ludus(&["fmt", "--check", "."]).exits(0);
}

#[test]
fn a_faulty_file_is_left_alone_and_stops_no_other() {
    let faulty = format!("{UNTIDY}bord 4 by 4\n");
    let desk = Desk::empty().with("a.lud", &faulty).with("b.lud", UNTIDY);
    let complaints = desk.ludus(&["fmt", "missing.lud", "a.lud", "b.lud"]).exits(1).stderr;
    assert!(complaints.contains("a.lud:6:1") && complaints.contains("missing.lud"), "{complaints}");
    assert_eq!([desk.read("a.lud"), desk.read("b.lud")], [&faulty, TIDY]);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let desk = Desk::empty().with("a.lud", UNTIDY);
    let link = desk.path().join("link.lud");
    std::os::unix::fs::symlink("a.lud", &link).unwrap();
    desk.ludus(&["fmt", "link.lud"]).exits(0);
    assert!(link.is_symlink());
    assert_eq!(desk.read("a.lud"), TIDY);
}
