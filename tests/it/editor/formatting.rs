use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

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
fn a_file_keeps_its_encoding_line_ends_and_accents() {
    fn windows(text: &str) -> String {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    }
    let savings: [fn(&str) -> Vec<u8>; 7] = [
        |text| windows(text).into(),
        |text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| windows(text).encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('á', "a\u{301}").into(),
        |text| WINDOWS_1252.encode(text).0.into(),
        |text| WINDOWS_1251.encode(&text.replace("Táb", "Игра таб по Хайду")).0.into(),
    ];
    for save in savings {
        let desk = Desk::empty().with("a.lud", save(UNTIDY));
        desk.ludus(&["fmt", "a.lud"]).exits(0);
        assert_eq!(std::fs::read(desk.path().join("a.lud")).unwrap(), save(TIDY));
        desk.ludus(&["fmt", "--check", "a.lud"]).exits(0);
    }
}

#[test]
fn a_file_whose_text_might_not_survive_is_left_alone() {
    // One stray byte makes UTF-8 look like a code page, in which `à` ends with a no-break space.
    let mixed = [b"ludus 1\ngame   \"Caf\xe9 pr\xe9f\xe9r\xe9\"\n", "# voilà\n".as_bytes()].concat();
    let malformed = b"\xef\xbb\xbfludus 1\ngame   \"T\xe1b\"\n".to_vec();
    for (saved, why) in [(mixed, "save it as UTF-8"), (malformed, "not text")] {
        let desk = Desk::empty().with("a.lud", &saved);
        let complaint = desk.ludus(&["fmt", "a.lud"]).exits(1).stderr;
        assert!(complaint.contains(why), "{complaint}");
        assert_eq!(std::fs::read(desk.path().join("a.lud")).unwrap(), saved);
    }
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
