//! An edition harms nothing else in its folder.

use super::{files_in, publish, race};

const QUICKLY: [&str; 3] = ["--no-play", "--out", "site"];

#[test]
fn a_file_that_is_not_ours_stops_the_build_before_anything_is_written() {
    for name in ["site/index.html", "site/race/text.html", "site/ludus-html.json"] {
        let desk = race("").with(name, "mine");
        assert!(publish(&desk, &QUICKLY).exits(1).stderr.contains("nothing was written"));
        assert_eq!(files_in(&desk.path().join("site")).into_values().collect::<Vec<_>>(), ["mine"]);
    }
}

#[test]
fn a_page_changed_by_hand_is_kept() {
    let desk = race("");
    publish(&desk, &QUICKLY).exits(0);
    let desk = desk.with("site/edition.css", "mine");
    assert!(publish(&desk, &QUICKLY).exits(1).stderr.contains("edition.css"));
    assert_eq!(desk.read("site/edition.css"), "mine");
}

#[test]
fn building_again_removes_only_our_own_stale_pages() {
    let desk = race("").with("site/race/notes.txt", "mine");
    publish(&desk, &QUICKLY).exits(0);
    publish(&desk, &["--format", "tei", "--out", "site"]).exits(0);
    let rules = desk.read("race.lud").replace("crux meeting", "crux clash");
    let desk = desk.with("race.lud", rules);
    publish(&desk, &QUICKLY).exits(0);
    let files = files_in(&desk.path().join("site"));
    assert!(!files.contains_key("race/crux-meeting.html"));
    assert!(
        ["race/crux-clash.html", "race/notes.txt", "race.xml"].iter().all(|name| files.contains_key(*name))
    );
}

#[test]
fn a_manifest_cannot_name_a_file_outside_the_folder() {
    let desk = race("");
    publish(&desk, &QUICKLY).exits(0);
    let manifest = desk.read("site/ludus-html.json").replace("\"edition.js\"", "\"../kept.js\"");
    let script = desk.read("site/edition.js");
    let desk = desk.with("kept.js", &script).with("site/ludus-html.json", manifest);
    publish(&desk, &QUICKLY).exits(0);
    assert_eq!(desk.read("kept.js"), script);
}

#[test]
fn a_site_needs_a_folder() {
    let desk = race("");
    assert!(publish(&desk, &[]).exits(2).stderr.contains("--out"));
    assert!(publish(&desk, &["--out", "book.toml"]).exits(1).stderr.contains("book.toml"));
}
