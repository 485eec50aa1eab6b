//! The meaning of each construct, pinned by the examples in `tests/language/`.

use crate::support::ludus;

#[test]
fn the_examples_of_each_construct_hold() {
    let output = ludus(&["test", "tests/language"]).exits(0);
    assert!(
        output.stdout.contains("endings.lud") && output.stdout.contains("paths.lud"),
        "{}",
        output.stdout
    );
}
