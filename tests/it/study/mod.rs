//! `simulate`, `compare` and the agents.

mod advice;
mod agents;
mod certainty;
mod compare;
mod partings;
mod perfect;
mod simulate;
mod skilled;

use serde_json::Value;

use crate::support::{Desk, Output};

const KALAH: &str = "variants/controls/kalah.lud";

/// A race short enough to be played thousands of times, with a crux for each way of parting.
const RACE: &str = r#"ludus 1
game "Race"
conjecture "Invented for a test."
players south, north
param length = 5
board 1 by length
view same
pieces men
store home
track course = row 1, home
variable spoils per player = 0

throw coins with 2 lots of white or black { 0 white -> 3; otherwise -> white }
setup line-up { put 2 of my men on square(1, 1) }
turn cast, play
step cast { throw coins }
step play { offer moves otherwise { spend hand } }
move advance {
  for throw in hand, square in squares with my men
  spend throw
  carry 1 of my men from square by min(throw, length + 1 - column-of(square)) along course
}
end first-home { when count(my men on home) is 2; winner mover }

measure threes "Throws of three" { on throw add thrown is 3; on throw per 1 }

crux meeting "What if men meet?" {
  default reading nothing "Nothing." {}
  reading reworded "Nothing, in other words." { let unused = 1 }
  reading unreachable "Three men close a square." { forbid wall { any landing when count(enemy men on here) > 2 } }
  reading tallied "It is noted, to no effect." {
    mark met
    variable meetings = 0
    on landing tally { when count(enemy men on here) > 0; set meetings to meetings + 1; mark my men on here as met }
  }
  reading barred "They may not." { forbid no-meeting { any landing when count(enemy men on here) > 0 } }
  reading sent-back "The enemy begins again." {
    on landing hit { shift enemy men from here to square(1, 1) }
  }
  reading counted "It counts." {
    on landing plunder { when count(enemy men on here) > 0; set spoils to spoils + 1 }
  }
  reading again "The mover goes again." { on landing bonus { when count(enemy men on here) > 0; another turn } }
  reading fatal "The mover loses." {
    end collision { when count(squares with my men with enemy men without [square(1, 1)]) > 0; winner opponent }
  }
}

crux coins "Are the coins fair?" {
  default reading fair "Yes." {}
  reading bent "No." {
    excludes meeting = fatal
    replace throw coins with 2 lots of white or black, chance 0.9 { 0 white -> 3; otherwise -> white }
  }
}
"#;

/// He who leaves one stone more than a multiple of four wins. The score misleads: it pays for taking many.
const NIM: &str = r#"ludus 1
game "Nim"
conjecture "Invented for a test."
players south, north
param size = 10
board 1 by 1
view same
pieces stones shared
store taken
score count(stones on taken)
setup fill { when mover is south; put size of stones on squares }
move take {
  for number in 1 through min(3, count(stones on squares))
  take number of stones from squares to taken
}
end last-loses { when count(stones on squares) is 0; winner opponent }
"#;

fn race() -> Desk {
    Desk::empty().with("race.lud", RACE)
}

fn nim(more: &str) -> Desk {
    Desk::empty().with("nim.lud", format!("{NIM}{more}\n"))
}

fn variant(body: &str) -> String {
    format!("ludus 1\nvariant \"Another race\" of \"race.lud\"\n{body}\n")
}

/// Runs a command whose arguments have no spaces in them.
fn run(desk: &Desk, line: &str) -> Output {
    desk.ludus(&line.split_whitespace().collect::<Vec<_>>())
}

fn json(desk: &Desk, line: &str) -> Value {
    run(desk, &format!("{line} --format json")).json()
}

fn run_in_repository(line: &str) -> Output {
    crate::support::ludus(&line.split_whitespace().collect::<Vec<_>>())
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[track_caller]
fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

/// Asserts that a report says something, wherever its lines happen to break.
#[track_caller]
fn assert_says(report: &str, words: &str) {
    assert!(
        report.split_whitespace().collect::<Vec<_>>().join(" ").contains(words),
        "no `{words}` in:\n{report}"
    );
}
