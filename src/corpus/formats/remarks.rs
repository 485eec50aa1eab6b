//! What the user should know of how a transcription was read.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::corpus::single_spaced;
use crate::input::printable;

const MAX_EXAMPLES: usize = 200;
const MAX_EXAMPLE_LETTERS: usize = 48;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remarks {
    pub left_out: Vec<Tally>,
    /// What was kept in the text, though the user may judge otherwise.
    pub doubtful: Vec<Tally>,
    /// Their text is kept.
    pub unknown_elements: BTreeSet<String>,
    pub gaps: usize,
    /// Those that an apparatus names.
    pub witnesses: BTreeSet<String>,
}

/// How often one kind of thing was met, with the opening words of the first few.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    pub what: String,
    pub count: usize,
    pub examples: Vec<String>,
}

impl Remarks {
    pub(super) fn leave_out<'a>(&mut self, what: &str, words: impl IntoIterator<Item = &'a str>) {
        count(&mut self.left_out, what, &mut words.into_iter());
    }

    pub(super) fn doubt<'a>(&mut self, what: &str, words: impl IntoIterator<Item = &'a str>) {
        count(&mut self.doubtful, what, &mut words.into_iter());
    }

    pub(super) fn unknown(&mut self, element: &str) {
        self.unknown_elements.insert(printable(element));
    }
}

fn count(tallies: &mut Vec<Tally>, what: &str, words: &mut dyn Iterator<Item = &str>) {
    let place = tallies.iter().position(|tally| tally.what == what).unwrap_or_else(|| {
        tallies.push(Tally { what: what.to_owned(), count: 0, examples: Vec::new() });
        tallies.len() - 1
    });
    let tally = &mut tallies[place];
    tally.count += 1;
    if tally.examples.len() < MAX_EXAMPLES {
        let words = words.flat_map(str::split_whitespace);
        let mut letters = words.flat_map(|word| word.chars().chain([' ']));
        let opening: String = letters.by_ref().take(MAX_EXAMPLE_LETTERS).collect();
        let rest = if letters.any(|letter| letter != ' ') { "…" } else { "" };
        let example = single_spaced(&printable(&opening)) + rest;
        tally.examples.extend((!example.is_empty()).then_some(example));
    }
}
