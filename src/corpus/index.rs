//! The corpus file itself: a bibliography and a list of passages.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::corrections::{self, CorrectionEntry};
use super::passage::page_label;
use super::spelling::Letters;
use super::toml_file::{Reader, Words, all, given};
use super::{Bibliography, Corpus, Kind, NativeName, Passage, Rendering, Section, Translation};
use crate::diagnostic::{Code, Diagnostic, did_you_mean};

const MAX_PASSAGES: usize = 5000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct IndexFile {
    #[serde(rename = "ludus-corpus")]
    _version: IgnoredAny,
    source: SourceEntry,
    #[serde(default)]
    section: Vec<SectionEntry>,
    #[serde(default)]
    passage: Vec<PassageEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct SourceEntry {
    name: Words,
    author: Option<Words>,
    title: Option<Words>,
    publication: Option<Words>,
    year: Option<Words>,
    pages: Option<Words>,
    language: Option<Words>,
    #[serde(default)]
    rendering: Rendering,
    translator: Option<Words>,
    #[serde(default)]
    model_made: bool,
    corrector: Option<Words>,
    facsimile: Option<Spanned<Words>>,
    #[serde(default)]
    facsimile_offset: i64,
    #[serde(default)]
    notes: Vec<Words>,
}

impl SourceEntry {
    /// For the corrections. The translator made them unless another is named.
    fn credit(&self) -> Option<String> {
        match given(self.corrector.clone()) {
            None if self.model_made => Some("model-made".to_owned()),
            name => name.or_else(|| given(self.translator.clone())).map(|name| format!("by {name}")),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct SectionEntry {
    id: Spanned<Words>,
    title: Words,
    pages: Option<Words>,
    native_name: Option<NativeNameEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NativeNameEntry {
    text: Words,
    language: Words,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PassageEntry {
    id: Spanned<Words>,
    section: Option<Spanned<Words>>,
    pages: Option<Words>,
    kind: Kind,
    opens: Option<Words>,
    closes: Option<Words>,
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

pub fn read(path: &Path, reader: &mut Reader<'_>) -> Option<Corpus> {
    let index: IndexFile = reader.parse(path, reader.files.read(path))?;
    if let Some(excess) = index.passage.get(MAX_PASSAGES) {
        let message = format!("a corpus file may have at most {MAX_PASSAGES} passages");
        let help = "Divide the source among several corpus files.";
        reader.fault(Code::CorpusTooLarge, reader.span(&excess.id), &message, help);
        return None;
    }
    check_ids("section", index.section.iter().map(|entry| &entry.id), reader);
    check_ids("passage", index.passage.iter().map(|entry| &entry.id), reader);
    let IndexFile { mut source, section: sections, passage: entries, .. } = index;
    let mut passages: Vec<Passage> =
        entries.into_iter().map(|entry| passage(entry, &source, &sections, reader)).collect();
    if let Some(pattern) = reader.web_address(source.facsimile.take()) {
        for passage in passages.iter_mut().filter(|passage| passage.facsimile.is_none()) {
            passage.facsimile = facsimile_of(passage, &pattern, source.facsimile_offset);
        }
    }
    Some(Corpus::new(path, bibliography(source), sections.into_iter().map(section).collect(), passages))
}

/// The address with `{page}` filled in. Scans are often numbered from the cover, hence the offset.
pub fn facsimile_of(passage: &Passage, pattern: &str, offset: i64) -> Option<String> {
    if !pattern.contains("{page}") {
        return Some(pattern.to_owned());
    }
    Some(pattern.replace("{page}", &passage.first_page()?.checked_add(offset)?.to_string()))
}

pub fn check_ids<'a>(what: &str, ids: impl Iterator<Item = &'a Spanned<Words>>, reader: &mut Reader<'_>) {
    let mut seen = FxHashMap::default();
    for id in ids {
        let (name, span) = (&id.get_ref().0, reader.span(id));
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(|c| c.is_alphanumeric() || c == '-') {
            let help = "An id is letters, digits and plain hyphens, and begins with a letter: `king-safety`.";
            reader.fault(Code::BadCorpusId, span, &format!("`{name}` cannot be the id of a {what}"), help);
        } else if let Some(first) = seen.insert(name, span) {
            reader.diagnostics.push(
                Diagnostic::error(Code::DuplicateCorpusId, span, format!("two {what}s have the id `{name}`"))
                    .label("used again here")
                    .also(first, "first used here")
                    .help("Give one of them another id."),
            );
        }
    }
}

fn bibliography(source: SourceEntry) -> Bibliography {
    Bibliography {
        name: source.name.0,
        author: given(source.author),
        title: given(source.title),
        publication: given(source.publication),
        year: given(source.year),
        pages: given(source.pages).map(|pages| page_label(&pages)),
        language: given(source.language),
        notes: all(source.notes),
    }
}

fn section(entry: SectionEntry) -> Section {
    let native_name =
        entry.native_name.map(|name| NativeName { text: name.text.0, language: name.language.0 });
    Section { id: entry.id.into_inner().0, title: entry.title.0, native_name }
}

fn passage(
    entry: PassageEntry,
    source: &SourceEntry,
    sections: &[SectionEntry],
    reader: &mut Reader<'_>,
) -> Passage {
    let section = entry.section.and_then(|id| find_section(&id, sections, reader));
    let pages = given(entry.pages).or_else(|| given(section?.pages.clone()));
    let signature = given(entry.translator);
    let anchor = |words| given(words).filter(|words| !Letters::of(words).is_empty());
    let mut passage = Passage {
        span: reader.span(&entry.id),
        id: entry.id.into_inner().0,
        section: section.map(|section| section.id.get_ref().0.clone()),
        page: page_label(&pages.unwrap_or_default()),
        kind: entry.kind,
        opens: anchor(entry.opens),
        closes: anchor(entry.closes),
        translation: given(entry.translation).map(|text| Translation {
            text,
            rendering: source.rendering,
            model_made: source.model_made && signature.is_none(),
            by: signature.or_else(|| given(source.translator.clone())),
        }),
        notes: all(entry.notes),
        text: given(entry.text),
        spelt: Default::default(),
        corrected: None,
        corrections: Vec::new(),
        facsimile: reader.web_address(entry.facsimile),
    };
    corrections::add(
        &mut passage,
        [entry.misreadings, entry.emendations],
        source.credit().as_deref(),
        reader,
    );
    if passage.opens.is_some() != passage.closes.is_some() {
        let message = format!("passage `{}` needs both `opens` and `closes`, or neither", passage.id);
        let help = "They are its first few and its last few words, by which it is found in a transcription.";
        reader.fault(Code::MissingCorpusKey, passage.span, &message, help);
    }
    passage
}

fn find_section<'a>(
    id: &Spanned<Words>,
    sections: &'a [SectionEntry],
    reader: &mut Reader<'_>,
) -> Option<&'a SectionEntry> {
    let name = &id.get_ref().0;
    let found = sections.iter().find(|section| section.id.get_ref().0 == *name);
    if found.is_none() {
        let suggestion = did_you_mean(name, sections.iter().map(|section| section.id.get_ref().0.as_str()));
        let help = suggestion.as_deref().unwrap_or("Add a `[[section]]` with this `id` and a `title`.");
        reader.fault(Code::UnknownSection, reader.span(id), &format!("there is no section `{name}`"), help);
    }
    found
}
