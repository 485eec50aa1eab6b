//! The words that could stand at the cursor.

use itertools::Itertools;

use super::hover::describe;
use super::names::{Named, Slot, Surroundings};
use super::{Cursor, Kind};
use crate::compile::{FUNCTIONS, NAMES};
use crate::diagnostic::Span;
use crate::syntax::{FORMS, keyword_of};

pub struct Completion {
    pub word: String,
    pub kind: Kind,
    /// The form of a keyword's line; of any other word, what it means, in Markdown.
    pub about: String,
}

/// The words, and what each would replace.
pub fn complete(cursor: &Cursor) -> (Vec<Completion>, Span) {
    let (around, apparatus) = (Surroundings::of(cursor), &cursor.apparatus);
    let item =
        |word: &str, kind, about: &str| Completion { word: word.to_owned(), kind, about: about.to_owned() };
    let named = |thing: &Named| item(thing.declared(apparatus).0, kind(thing), &describe(thing, apparatus));
    let mut items: Vec<_> = around.candidates(apparatus).iter().map(named).collect();
    match around.slot() {
        Slot::LineStart => items.extend(FORMS.iter().map(|form| item(keyword_of(form), Kind::Keyword, form))),
        Slot::Value => items
            .extend(NAMES.iter().chain(FUNCTIONS).map(|(name, meaning)| item(name, Kind::Constant, meaning))),
        _ => {}
    }
    (
        items.into_iter().unique_by(|item| item.word.clone()).collect(),
        around.at.map_or(cursor.span, |word| word.span),
    )
}

fn kind(thing: &Named) -> Kind {
    match thing {
        Named::Clause(_) | Named::Measure(_) | Named::Advice(_) | Named::Claim(_) => Kind::Clause,
        Named::Member(..) => Kind::Constant,
        Named::Local(_) => Kind::Local,
        Named::Crux(_) => Kind::Crux,
        Named::Reading(_) => Kind::Reading,
        Named::Source(_) => Kind::Source,
        Named::Passage(..) => Kind::Passage,
    }
}
