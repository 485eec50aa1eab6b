//! A small game to publish.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::{Desk, Output, repository};

/// Text that must stay text wherever it is put.
pub const HOSTILE: &str = "<script>alert(1)</script> & ]]> ' </title></svg><b id=x>";

const RACE: &str = r#"ludus 1
game "A race TRAP"
source book from "book.toml"
cite book.course
note "Invented for a test. TRAP"

players south, north
board 2 by 5
labels names { row 1 as "<i> & ]]> d e" }
view mirror
pieces men
store home
track course = row 1, row 2 leftward, home
throw sticks with 2 lots of white or black { 0 white -> 3; otherwise -> white }
setup place-men { put my men on first(2, row 1) }
turn cast, play
step cast { throw sticks }
step play { offer moves otherwise { spend hand } }

move advance {
  cite book.course "per ordinem"
  says "A man runs as far as the throw. TRAP"
  for throw in hand, square in squares with my men
  spend throw
  carry 1 of my men from square by throw along course
}
end first-home {
  supplied "Races end so. TRAP"
  says "The first man home wins."
  when count(my men on home) > 0 or count(enemy men) is 0
  winner mover
}

crux meeting "What if enemies meet? TRAP" {
  doubt ambiguity
  cite book.meeting "hostem tollit"
  default reading taken "The one who was there is taken. TRAP" {
    on landing capture { says "He takes the enemy."; take enemy men from here }
  }
  reading barred "He may not land there." {
    conjecture "A guess. TRAP"
    proposed by "A reader TRAP"
    certainty low
    forbid no-meeting { says "No man lands on an enemy."; any landing when count(enemy men on here) > 0 }
  }
}

claim short "The game is short TRAP" {
  cite book.meeting
  agents random, random
  expect turns < 100
}
"#;

const BOOK: &str = r#"ludus-corpus = 1
[source]
name = "Book TRAP"
title = "De cursu TRAP"
language = "la"
translator = "TRAP"
notes = ["TRAP"]
facsimile = "https://example.org/scan?page={page}&size=\"large\""

[[section]]
id = "race"
title = "The race TRAP"
native-name = { text = "سباق", language = "ar" }

[[passage]]
id = "course"
section = "race"
pages = "1"
kind = "rule"
text = "Currunt per ordinem TRAP"
translation = "They run in order. TRAP"
notes = ["TRAP"]

[[passage]]
id = "meeting"
section = "race"
pages = "2"
kind = "rule"
text = "Qui venit hostem tollit statim."
translation = "He who comes removes the enemy at once."
"#;

const OPINION: &str = "ludus 1\nvariant \"Gently TRAP\" of \"../race.lud\"\nchoose meeting = barred\n";

/// A small game with a source and an interpretation, and `trap` in every kind of text.
pub fn race(trap: &str) -> Desk {
    let files = [("race.lud", RACE), ("book.toml", BOOK), ("readings/gentle.lud", OPINION)];
    files.iter().fold(Desk::empty(), |desk, (name, text)| desk.with(name, text.replace("TRAP", trap)))
}

pub fn publish(desk: &Desk, options: &[&str]) -> Output {
    desk.ludus(&[&["edition", "race.lud", "--games", "40"], options].concat())
}

/// Every file in a folder, by its path from there.
pub fn files_in(folder: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(
                files_in(&entry.path()).into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)),
            );
        } else {
            files.insert(name, std::fs::read_to_string(entry.path()).unwrap());
        }
    }
    files
}

/// The TEI of the race and of every bundled game, in the folder `tei`, by the name of each file.
pub fn all_in_tei() -> (Desk, BTreeMap<String, String>) {
    let desk = race(&format!("{HOSTILE} \u{FFFF}"));
    let bundled = repository().join("variants");
    let book = desk.read("book.toml").replace("statim", "[...] sta[.]im");
    let desk = desk.with("book.toml", book);
    desk.ludus(&["edition", "race.lud", bundled.to_str().unwrap(), "--format", "tei", "--out", "tei"])
        .exits(0);
    let mut documents = files_in(&desk.path().join("tei"));
    documents.retain(|name, _| name.ends_with(".xml"));
    assert!(["race.xml", "tab.xml", "charatch.xml"].iter().all(|name| documents.contains_key(*name)));
    (desk, documents)
}
