//! Turns of phrase that many reports need.

use itertools::Itertools;

use crate::syntax::ReadingSet;

/// `text` between the other two, or nothing at all if it is empty.
pub fn framed(before: &str, text: &str, after: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{before}{text}{after}") }
}

/// "3 verified, 1 misquoted", without those of which there are none.
pub fn tally(counts: &[(usize, &str)]) -> String {
    counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}")).join(", ")
}

/// `crux=one or other`
pub fn alternatives(set: &ReadingSet, equals: &str) -> String {
    format!("{}{equals}{}", set.crux.text, set.readings.iter().map(|it| &it.text).join(" or "))
}
