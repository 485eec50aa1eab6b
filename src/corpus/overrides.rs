//! A scholar's own translations, corrections, notes and facsimile links, kept in `NAME.overrides.toml` beside a corpus file.

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::corrections::{self, CorrectionEntry};
use super::index::{check_ids, facsimile_of};
use super::toml_file::{Reader, Words, all, given};
use super::{Corpus, Translation};
use crate::diagnostic::Code;
use crate::input::ReadError;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct OverridesFile {
    #[serde(rename = "ludus-corpus")]
    _version: IgnoredAny,
    translator: Option<Words>,
    corrector: Option<Words>,
    facsimile: Option<Spanned<Words>>,
    #[serde(default)]
    facsimile_offset: i64,
    #[serde(default)]
    passage: Vec<Override>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Override {
    id: Spanned<Words>,
    text: Option<Words>,
    translation: Option<Words>,
    translator: Option<Words>,
    facsimile: Option<Spanned<Words>>,
    #[serde(default)]
    notes: Vec<Words>,
    #[serde(default)]
    misreadings: Vec<CorrectionEntry>,
    #[serde(default)]
    emendations: Vec<CorrectionEntry>,
}

pub fn apply(corpus: &mut Corpus, reader: &mut Reader<'_>) {
    let path = corpus.path.with_extension("overrides.toml");
    let read = reader.files.read(&path);
    if matches!(read, Err(ReadError::Missing)) {
        return;
    }
    let Some(overrides) = reader.parse::<OverridesFile>(&path, read) else { return };
    check_ids("passage", overrides.passage.iter().map(|entry| &entry.id), reader);
    if let Some(pattern) = reader.web_address(overrides.facsimile) {
        for passage in &mut corpus.passages {
            passage.facsimile =
                facsimile_of(passage, &pattern, overrides.facsimile_offset).or(passage.facsimile.take());
        }
    }
    let translator = given(overrides.translator);
    let credit = given(overrides.corrector).or(translator.clone()).map(|name| format!("by {name}"));
    for entry in overrides.passage {
        let (id, span) = (&entry.id.get_ref().0, reader.span(&entry.id));
        let Some(passage) = corpus.places.get(id).map(|place| &mut corpus.passages[*place]) else {
            reader.diagnostics.push(corpus.unknown_passage(id, span));
            continue;
        };
        if let Some(text) = given(entry.translation) {
            let by = given(entry.translator).or(translator.clone());
            if by.is_none() {
                let message = format!("the new translation of `{id}` is not signed");
                let help =
                    "Add `translator = \"Your Name\"` to this passage, or once at the top of the file.";
                reader.fault(Code::UnsignedTranslation, span, &message, help);
            }
            let rendering = passage.translation.as_ref().map(|ours| ours.rendering).unwrap_or_default();
            passage.translation = Some(Translation { text, rendering, by, model_made: false });
        }
        corrections::add(passage, [entry.misreadings, entry.emendations], credit.as_deref(), reader);
        passage.notes.extend(all(entry.notes));
        passage.text = given(entry.text).or(passage.text.take());
        passage.facsimile = reader.web_address(entry.facsimile).or(passage.facsimile.take());
    }
}
