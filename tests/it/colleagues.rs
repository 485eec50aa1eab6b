//! Readings that others add: starting one, using several together, and their errors.

use serde_json::json;

use crate::support::Desk;

const ALICE: &str = r#"ludus 1
variant "Alice's" of "../tab.lud"
proposed by "Alice"
let alone = arriving is 1 { conjecture "A name." }
choose reading king-safety.peers "Only by another King." {
  conjecture "Reconciles the two." from hyde.king-danger "ab Adversario capiatur"
  forbid peers-only { any landing when enemy-king(here) and alone }
}
"#;

const BOB: &str = r#"ludus 1
variant "Bob's" of "../tab.lud"
set length = 5
choose reading saved-throws.fours "Tabs and fours." {
  proposed by "Bob"
  inferred "He names no others." from hyde.saving "2 Quaterniones"
}
under saved-throws = fours { let keepable(throw) = throw in [tab, 4] { conjecture "So." } }
"#;

fn desk() -> Desk {
    Desk::furnished().with("variants/theirs/alice.lud", ALICE).with("variants/theirs/bob.lud", BOB)
}

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

#[test]
fn readings_of_several_files_are_used_together() {
    let both = r#"ludus 1
variant "Both" of "tab.lud"
readings from "theirs/alice.lud"
readings from "theirs/bob.lud"
choose king-safety = peers
choose saved-throws = fours
example "a four is kept, and cannot take the King" {
  position at play { put south started men on a3; put 2 north started men on e3; hold [4, 6] }
  expect refused a3-e3 by peers-only
  play a3-g3
  expect sum(hand of south) is 4 and length is 13
}
"#;
    let desk = desk().with("variants/both.lud", both);
    desk.ludus(&["test", "variants/both.lud"]).exits(0);
    let by_options = "simulate variants/tab.lud --readings-from variants/theirs/alice.lud --readings-from variants/theirs/bob.lud \
                      --choose king-safety=peers --choose saved-throws=fours";
    let moves = |command: &str| {
        desk.ludus(&words(&format!("{command} --games 5 --format json"))).json()["moves"].clone()
    };
    assert_eq!(moves(by_options), moves("simulate variants/both.lud"));
    assert_ne!(moves(by_options), moves("simulate variants/tab.lud"));
    assert_eq!(
        moves("simulate variants/tab.lud --readings-from variants/theirs/bob.lud"),
        moves("simulate variants/tab.lud")
    );
}

#[test]
fn what_is_not_taken_or_cannot_be_is_said() {
    let desk = desk().with("variants/theirs/twin.lud", ALICE);
    for (lines, code, said) in [
        ("readings from \"../variants/controls/oware.lud\"", 1, "not a variant of the same game"),
        (
            "readings from \"theirs/alice.lud\"\nreadings from \"theirs/twin.lud\"",
            1,
            "already a reading called `peers`",
        ),
        ("readings from \"mine.lud\"\nreadings from \"nowhere.lud\"", 1, "cannot read `nowhere.lud`"),
        ("include \"theirs/alice.lud\"", 1, "readings from \"theirs/alice.lud\""),
    ] {
        std::fs::write(
            desk.path().join("variants/mine.lud"),
            format!("ludus 1\nvariant \"Mine\" of \"tab.lud\"\n{lines}\n"),
        )
        .unwrap();
        let output = desk.ludus(&["show", "variants/mine.lud"]).exits(code);
        assert!(output.stderr.split_whitespace().collect::<Vec<_>>().join(" ").contains(said), "{output:?}");
    }
    let partly = "ludus 1\nvariant \"P\" of \"controls/kalah.lud\"\nreadings from \"other.lud\"\n";
    let other = "ludus 1\nvariant \"O\" of \"controls/kalah.lud\"\nforbid nothing { conjecture \"\"; any move when false }\n";
    let desk = desk.with("variants/partly.lud", partly).with("variants/other.lud", other);
    assert!(
        desk.ludus(&["check", "variants/partly.lud"])
            .exits(0)
            .stderr
            .contains("only the readings of this variant are taken")
    );
}

#[test]
fn an_added_reading_stands_on_the_page_of_its_crux_and_in_the_tei() {
    let desk = desk();
    desk.ludus(&words("edition variants/tab.lud variants/theirs --no-play --out site")).exits(0);
    let page = desk.read("site/tab/crux-king-safety.html");
    let (_, own) = page.split_once("id=\"reading-peers\"").unwrap();
    let own = own.split("</article>").next().unwrap();
    assert!(
        own.contains("ab Adversario capiatur")
            && own.contains("Proposed by <bdi>Alice</bdi>")
            && !own.contains("adopted")
    );
    let tei = desk.ludus(&words("edition variants/tab.lud variants/theirs --format tei")).exits(0).stdout;
    let (_, own) = tei.split_once("<rdg xml:id=\"reading-saved-throws.fours\"").unwrap();
    let own = own.split("</rdg>").next().unwrap();
    assert!(own.contains("resp=\"#proposer-bob") && own.contains(">2 Quaterniones</quote>"), "{own}");
}

#[test]
fn a_reading_that_is_added_above_its_crux_does_not_become_the_default() {
    let game = r#"ludus 1
game "G"
players a, b
reading c.early "Early" {}
crux c "?" { default reading one "One" {}; reading two "Two" {} }
"#;
    let shown = Desk::empty().with("game.lud", game).ludus(&["show", "game.lud"]).exits(0).stdout;
    assert!(shown.contains("* one: One") && shown.contains("early: Early"), "{shown}");
}

#[test]
fn an_error_that_a_new_reading_causes_is_reported_at_it() {
    let faulty = r#"ludus 1
variant "Faulty" of "tab.lud"
reading saved-throws.silent "It defines nothing." { conjecture "" }
reading saved-throws.numbered "It gives a number." { conjecture ""; let keepable(throw) = 3 }
reading declining.lazy "It drops what is used." { conjecture ""; drop perishable }
"#;
    let desk = Desk::furnished().with("variants/faulty.lud", faulty);
    for (choice, line, said) in [
        ("saved-throws=silent", 3, "must define `keepable`"),
        ("saved-throws=numbered", 4, "let keepable(throw) = throw is tab"),
        ("declining=lazy", 5, "drops `perishable`, which is still needed"),
    ] {
        let error = desk.ludus(&["run", "variants/faulty.lud", "--choose", choice]).exits(1).stderr;
        let place = error.split_once("╭─[").unwrap().1;
        assert!(
            place.starts_with(&format!("variants/faulty.lud:{line}:")) && error.contains(said),
            "{error}"
        );
    }
}

#[test]
fn a_new_reading_of_any_crux_plays_as_its_model_does() {
    let desk = Desk::furnished();
    for game in ["variants/tab.lud", "variants/charatch.lud", "variants/mancala.lud"] {
        for crux in desk.ludus(&["show", game, "--format", "json"]).json()["cruxes"].as_array().unwrap() {
            let model = crux["readings"].as_array().unwrap().last().unwrap()["name"].as_str().unwrap();
            let crux = crux["name"].as_str().unwrap();
            let file = format!("{crux}.lud");
            desk.ludus(&["new", "reading", game, &format!("{crux}.mine"), "--like", model, "--out", &file])
                .exits(0);
            // Its moves may be listed in another order, so a seed would give another game.
            let run =
                format!("run {game} --choose {crux}={model} --max-turns 150 --save {crux}.txt --format json");
            let (played, replayed) = (
                desk.ludus(&words(&run)).json(),
                desk.ludus(&["replay", &file, &format!("{crux}.txt"), "--format", "json"]).json(),
            );
            assert_eq!(
                (&replayed["choices"][crux], &replayed["result"]),
                (&json!("mine"), &played["result"]),
                "{crux}={model}"
            );
        }
    }
}

#[test]
fn a_new_game_and_a_new_source_work_as_they_are_written() {
    let desk = Desk::empty();
    desk.ludus(&["new", "game", "ludus \"novus\""]).exits(0);
    for command in [&["check", "--deny-warnings"][..], &["test"], &["fmt", "--check"]] {
        desk.ludus(&[command, &["."]].concat()).exits(0);
    }
    desk.ludus(&["new", "game", "mine.lud"]).exits(0);
    desk.ludus(&["new", "source", "anon.toml"]).exits(0);
    let citing = desk
        .read("mine.lud")
        .replace("# source", "source")
        .replace("# cite anon.moving \"the words\"", "cite anon.moving \"calculum\"");
    let desk = desk.with("mine.lud", &citing);
    assert!(
        desk.ludus(&["show", "mine.lud", "--rulebook"]).exits(0).stdout.contains("anon p. 1, \"calculum\"")
    );
    desk.ludus(&["new", "game", "mine.lud"]).exits(2);
    assert_eq!(desk.read("mine.lud"), citing);
    for name in ["meeting", "meeting.peace", "meeting.../x", "parting.mine"] {
        desk.ludus(&["new", "reading", "mine.lud", name]).exits(2);
    }
}

#[test]
fn a_game_may_have_no_board() {
    let game = "ludus 1\ngame \"Heap\"\nconjecture \"Invented.\"\nplayers south, north\npieces stones shared\nstore heap shared\n\
                setup fill { put 2 stones on heap }\nmove lift { for n in 1 through 2; take n of stones from heap }\n\
                end emptied { when count(stones) is 0; winner mover }\n";
    let desk = Desk::empty().with("heap.lud", game).with("rows.lud", game.replace("on heap", "on row 1"));
    assert_eq!(desk.ludus(&words("show heap.lud --format json")).json()["board"]["squares"], json!([]));
    assert!(desk.ludus(&words("run heap.lud")).exits(0).stdout.contains("stores: heap 4"));
    assert!(desk.ludus(&words("solve heap.lud")).exits(0).stdout.contains("a win"));
    desk.ludus(&words("edition heap.lud --out site")).exits(0);
    assert!(desk.ludus(&words("check rows.lud")).exits(1).stderr.contains("this needs a board"));
}
