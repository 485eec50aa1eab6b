//! The language server, driven by a real editor with the set-up that we ship.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::needs::{Need, Test, program, tests};
use crate::support::{Desk, repository};

pub const TESTS: &[Test] = tests! {
    every_feature_works_in_neovim: &[Need::Program("nvim")],
};

const CORPUS: &str = r#"ludus-corpus = 1
[source]
name = "Tract"
[[passage]]
id = "course"
pages = "1"
kind = "rule"
text = "Viri per ordinem currunt."
[[passage]]
id = "piles"
pages = "2"
kind = "rule"
text = "Duo in uno loco non stant."
translation = "Two do not stand in one place."
"#;

const GAME: &str = r#"ludus 1
game "A race"
source tract from "tract.toml"
cite tract.course
include "parts/piles.lud"
choose piles = allowed

players south, north
board 2 by 6
pieces men
store home { cite tract.piles "duo" }
track course = row 1, home { says "Men run along the first row." }
setup place-men { put my men on first(2, row 1) }
move advance {
  for square in squares with my men
  carry 1 of my men from square by 1 along course
}
end first-home { when count(my men on home) > 0; winner mover }
"#;

/// With a slip that only the compiler can find, in a reading that is not chosen.
const PART: &str = r#"ludus 1
part "Piles" of "../race.lud"
crux piles "May men share a square?" {
  doubt silence
  weight minor
  default reading allowed "Yes." {}
  reading forbidden "No." {
    forbid no-piles { note "ṭāb"; any landing when not (here is home) and count(my mne on here) > 0 }
  }
}
"#;

fn edit_in(neovim: &Path) -> Value {
    let desk = Desk::empty().with("Táb games/tract.toml", CORPUS).with("Táb games/parts/piles.lud", PART);
    let desk = desk.with("Táb games/race.lud", GAME.replace('\n', "\r\n"));
    let ludus = Path::new(env!("CARGO_BIN_EXE_ludus")).parent().unwrap().to_owned();
    let others = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([ludus].into_iter().chain(std::env::split_paths(&others))).unwrap();
    let output = Command::new(neovim)
        .args(["--headless", "-n", "-i", "NONE", "-u"])
        .arg(repository().join("editors/neovim/ludus.lua"))
        .arg("-S")
        .arg(repository().join("tests/outside/neovim.lua"))
        .args(["-c", "cquit"])
        .current_dir(desk.path().join("Táb games"))
        .env("PATH", path)
        .envs(["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"].map(|name| (name, desk.path())))
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_str(&desk.read("Táb games/seen.json")).unwrap()
}

#[track_caller]
fn says(text: &Value, words: &[&str]) {
    assert!(words.iter().all(|word| text.as_str().unwrap().contains(word)), "{text}");
}

fn every_feature_works_in_neovim() {
    let neovim = program("nvim");
    let seen = edit_in(&neovim);
    assert_eq!(seen["failure"].as_str(), None);

    assert_eq!(seen["in_part"][0]["text"], "mne");
    assert_eq!(seen["while_typing"][0]["text"], "bord");
    says(&seen["while_typing"][0]["message"], &["Did you mean `board`?"]);

    let offered = &seen["offered"];
    assert_eq!(offered["cite "], json!(["tract"]));
    assert_eq!(offered["cite tract."], json!(["course", "piles"]));
    assert_eq!(offered["choose pi"], json!(["piles"]));
    assert_eq!(offered["choose piles = "], json!(["allowed", "forbidden"]));
    assert_eq!(offered["# cite "], json!([]));
    for (line, word) in [("drop no-", "no-piles"), ("fo", "forbid"), ("let n = count(", "men")] {
        assert!(offered[line].as_array().unwrap().contains(&json!(word)), "{line}: {}", offered[line]);
    }

    let hover = &seen["hover"];
    says(&hover["passage"], &["Tract p. 2", "Duo in uno loco non stant.", "Two do not stand in one place."]);
    assert_eq!(hover["quotation"], hover["passage"]);
    says(&hover["clause"], &["track course", "Men run along the first row.", "Viri per ordinem"]);
    says(&hover["built_in"], &["**mover**", "player"]);
    says(&hover["crux"], &["May men share a square?", "`allowed` (default)", "`forbidden`"]);

    assert_eq!(seen["across_files"], json!(["race.lud: home { cite tract.piles \"duo\" }"]));
    let definitions = json!([
        ["tract.toml: \"piles\""],
        ["piles.lud: allowed \"Yes.\" {}"],
        ["race.lud: square in squares with my men"],
        ["piles.lud: ludus 1"],
    ]);
    assert_eq!(seen["definitions"], definitions);

    let names = |symbols: &Value| {
        let names = symbols.as_array().unwrap().iter().map(|symbol| symbol["name"].as_str().unwrap());
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        names(&seen["outline"]),
        "tract parts/piles.lud players board men home course place-men advance first-home"
    );
    let readings = &seen["part_outline"][0]["children"];
    assert_eq!([names(readings), names(&readings[1]["children"])], ["allowed forbidden", "no-piles"]);

    assert_eq!(seen["formatted"], json!(GAME.lines().chain(["let طاب = 1 <= 2"]).collect::<Vec<_>>()));
}
