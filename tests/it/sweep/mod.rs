//! `sweep`, `merge`, `claims`, `solve`, `perft` and `reproduce`.

mod claims;
mod ranking;
mod reproduce;
mod sampling;
mod shards;
mod solve;

use crate::support::{Desk, Output};

/// A race by one die. Only `distance` changes its length: `style` has many readings and no effect,
/// and `echo` has none either, though it is tied to `distance`.
const RACE: &str = r#"ludus 1
game "Planted race"
inferred "Invented for a test."
players south, north
board 1 by 2
pieces men
param goal = 20
param handicap = 0 where handicap >= 0
variable run per player = 0
throw die with 1 dice of [1, 2, 3, 4, 5, 6] { otherwise -> total }
turn cast, go
step cast { throw die }
step go { set run to run + thrown; spend hand }
end arrived { when run >= goal + handicap; winner mover }

crux style "Which style?" {
  default reading a "A." {}
  reading b "B." {}
  reading c "C." {}
  reading d "D." {}
  reading e "E." {}
  reading f "F." {}
  reading g "G." {}
  reading h "H." {}
}
crux echo "Is there an echo?" {
  default reading no "No." {}
  reading yes "Yes." { requires distance = far }
}
crux distance "How far?" {
  default reading near "Near." {}
  reading far "Far." { set goal = 30 }
  reading endless "Out of reach." { control; may never end; set goal = 1000000 }
}
crux colour "Which colour?" {
  default reading red "Red." {}
  reading blue "Blue." {}
}
"#;

fn race() -> Desk {
    Desk::empty().with("race.lud", RACE)
}

/// Runs a command line that has no quoting in it.
fn run(desk: &Desk, line: &str) -> Output {
    desk.ludus(&line.split_whitespace().collect::<Vec<_>>())
}

/// The same in the repository.
fn run_bundled(line: &str) -> Output {
    crate::support::ludus(&line.split_whitespace().collect::<Vec<_>>())
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in:\n{text}");
}
