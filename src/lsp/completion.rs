//! The words that could stand at the cursor.

use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionTextEdit, Documentation, TextEdit};
use rustc_hash::FxHashSet;

use super::hover::{describe, markdown};
use super::names::{Named, Slot, Surroundings};
use super::workspace::Cursor;
use crate::compile::{FUNCTIONS, NAMES};
use crate::syntax::{FORMS, keyword_of};

pub fn complete(cursor: &Cursor) -> Vec<CompletionItem> {
    let (around, apparatus) = (Surroundings::of(cursor), &cursor.apparatus);
    // Editors would end a word at a hyphen, so each item says what it replaces.
    let range = cursor.text.range(around.at.as_ref().map_or(cursor.span, |word| word.span));
    let item = |label: &str, kind| CompletionItem {
        label: label.to_owned(),
        kind: Some(kind),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, label.to_owned()))),
        ..Default::default()
    };
    let mut items = Vec::new();
    for thing in around.candidates(apparatus) {
        let documentation = Some(Documentation::MarkupContent(markdown(describe(&thing, apparatus))));
        items.push(CompletionItem { documentation, ..item(thing.declared(apparatus).0, kind(&thing)) });
    }
    match around.slot() {
        Slot::LineStart => items.extend(FORMS.iter().map(|form| CompletionItem {
            detail: Some((*form).to_owned()),
            ..item(keyword_of(form), Kind::KEYWORD)
        })),
        Slot::Value => items.extend(NAMES.iter().chain(FUNCTIONS).map(|(name, meaning)| CompletionItem {
            documentation: Some(Documentation::MarkupContent(markdown((*meaning).to_owned()))),
            ..item(name, Kind::CONSTANT)
        })),
        _ => {}
    }
    let mut seen = FxHashSet::default();
    items.retain(|item| seen.insert(item.label.clone()));
    items
}

fn kind(thing: &Named) -> Kind {
    match thing {
        Named::Clause(_) | Named::Measure(_) | Named::Claim(_) => Kind::FUNCTION,
        Named::Member(..) => Kind::CONSTANT,
        Named::Local(_) => Kind::VARIABLE,
        Named::Crux(_) => Kind::ENUM,
        Named::Reading(_) => Kind::ENUM_MEMBER,
        Named::Source(_) => Kind::MODULE,
        Named::Passage(..) => Kind::REFERENCE,
    }
}
