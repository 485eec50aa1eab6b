//! "Attested" means that the source says this, of this game.

mod borrowing;
mod bundled;
mod inheritance;

use serde_json::Value;

use crate::support::Desk;

const BOOK: &str = r#"ludus-corpus = 1
[source]
name = "Book"

[[section]]
id = "race"
title = "The race"

[[section]]
id = "chase"
title = "The chase"

[[passage]]
id = "course"
section = "race"
pages = 1
kind = "rule"
text = "Calculus per ordinem currit."

[[passage]]
id = "meeting"
section = "race"
pages = 2
kind = "rule"
text = "Qui venit hostem tollit."

[[passage]]
id = "likeness"
section = "chase"
pages = 3
kind = "rule"
text = "Venatio luditur ut cursus."
"#;

/// A game with these lines at its end.
fn race(lines: &str) -> Desk {
    let game = format!(
        r#"ludus 1
game "Race"
source book from "book.toml"
cite book.course
players south
board 1 by 2
pieces men
move wait {{ cite book.course "currit"; says "A man runs." }}
end at-once {{ inferred "It must end."; when true; draw }}
{lines}
"#
    );
    Desk::empty().with("book.toml", BOOK).with("race.lud", game)
}

/// What `show --format json` says of a game.
struct Shown(Value);

impl Shown {
    #[track_caller]
    fn of(desk: &Desk, arguments: &str) -> Self {
        Self(desk.ludus(&words(&format!("show {arguments} --format json"))).json())
    }

    #[track_caller]
    fn clause(&self, name: &str) -> &Value {
        named(&self.0["clauses"], name)
    }

    /// The label of a clause, or of a reading given as `crux=reading`.
    #[track_caller]
    fn label(&self, name: &str) -> &str {
        let found = match name.split_once('=') {
            Some((crux, reading)) => named(&named(&self.0["cruxes"], crux)["readings"], reading),
            None => self.clause(name),
        };
        found["basis"].as_str().unwrap_or("none")
    }

    fn attested(&self) -> Vec<&str> {
        let clauses = self.0["clauses"].as_array().unwrap().iter();
        clauses.filter(|it| it["basis"] == "attested").map(|it| it["name"].as_str().unwrap()).collect()
    }
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap_or_else(|| panic!("no {name}"))
}

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

/// The output of a command that succeeds, on one line.
#[track_caller]
fn said(desk: &Desk, command: &str) -> String {
    let output = desk.ludus(&words(command)).exits(0);
    (output.stderr + &output.stdout).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The `article` of an edition's page that has this id.
#[track_caller]
fn article(desk: &Desk, page: &str, id: &str) -> String {
    let page = desk.read(page);
    let found =
        page.split("<article ").find(|it| it.lines().next().unwrap().contains(&format!("id=\"{id}\"")));
    found.unwrap().split("</article>").next().unwrap().to_owned()
}
