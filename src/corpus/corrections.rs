//! Stand-off corrections of a few words each, which make a reading text of a transcription.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Passage;
use super::spelling::Letters;
use super::toml_file::{Reader, Words, given};
use crate::diagnostic::{Code, Span};

/// More would be a running text, which belongs in a transcription.
const MOST_WORDS: usize = 12;
const MOST_IN_A_PASSAGE: usize = 1000;

/// Whose fault is corrected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CorrectionKind {
    /// The transcription's; the print is taken to be right.
    Misreading,
    /// The print's.
    Emendation,
}

#[derive(Clone, Debug, Serialize)]
pub struct Correction {
    pub kind: CorrectionKind,
    pub found: String,
    /// The same as `found` if the words are only doubted, or are to be left as they are.
    pub read: String,
    pub doubtful: bool,
    pub note: Option<String>,
    /// "model-made", or "by NAME".
    pub credit: String,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Applied,
    /// The passage has no text.
    Untried,
    Needless,
    NotFound,
    Ambiguous,
    Overruled,
}

impl Fate {
    /// Why a correction was skipped, if it was.
    pub fn excuse(self) -> Option<&'static str> {
        match self {
            Self::Applied | Self::Untried => None,
            Self::Needless => Some("the transcription is right already"),
            Self::NotFound => Some("the transcription does not have these words"),
            Self::Ambiguous => Some("these words stand more than once in the passage"),
            Self::Overruled => Some("a later correction has the same words"),
        }
    }
}

/// A passage with its corrections made.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct ReadingText {
    pub text: String,
    /// In the order of the text.
    #[serde(skip)]
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub(super) spelt: OnceLock<Letters>,
}

/// Where a correction was made, in bytes and without the words that only served to find it.
#[derive(Clone, Debug)]
pub struct Change {
    /// Its place among those of the passage.
    pub correction: usize,
    pub in_transcription: Range<usize>,
    pub in_reading_text: Range<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CorrectionEntry {
    found: Spanned<Words>,
    read: Option<Words>,
    #[serde(default)]
    doubtful: bool,
    note: Option<Words>,
    by: Option<Words>,
}

/// Adds the two lists of a `[[passage]]`. `credit` is for those that nobody signs apart.
pub fn add(
    passage: &mut Passage,
    [misreadings, emendations]: [Vec<CorrectionEntry>; 2],
    credit: Option<&str>,
    reader: &mut Reader<'_>,
) {
    let misreadings = misreadings.into_iter().map(|entry| (CorrectionKind::Misreading, entry));
    for (kind, entry) in misreadings.chain(emendations.into_iter().map(|it| (CorrectionKind::Emendation, it)))
    {
        let span = reader.span(&entry.found);
        if passage.corrections.len() == MOST_IN_A_PASSAGE {
            let message = format!("a passage may have at most {MOST_IN_A_PASSAGE} corrections");
            return reader.fault(Code::CorpusTooLarge, span, &message, "Divide the passage.");
        }
        passage.corrections.extend(entry.checked(kind, credit, span, reader));
    }
}

impl CorrectionEntry {
    fn checked(
        self,
        kind: CorrectionKind,
        credit: Option<&str>,
        span: Span,
        reader: &mut Reader<'_>,
    ) -> Option<Correction> {
        let (found, read) = (self.found.into_inner().0, self.read.map(|words| words.0));
        let is_long = |words: &String| words.split(' ').count() > MOST_WORDS;
        let credit = given(self.by).map(|name| format!("by {name}")).or(credit.map(str::to_owned));
        let (message, help) = match credit {
            _ if found.is_empty() => (
                "this correction does not say which words it is for".to_owned(),
                "To put words in, give a neighbouring word as `found`, and again among those to `read`.",
            ),
            _ if read.is_none() && !self.doubtful => (
                "this correction does not say what to read".to_owned(),
                "Add `read = \"...\"`, or `doubtful = true` to leave the words and mark them.",
            ),
            _ if is_long(&found) || read.as_ref().is_some_and(is_long) => (
                format!("a correction may have at most {MOST_WORDS} words"),
                "Divide it, or correct the transcription itself and attach it again.",
            ),
            None => (
                "this correction is not signed".to_owned(),
                "Add `by = \"Your Name\"` to it, or `corrector = \"Your Name\"` once where a `translator` would stand.",
            ),
            Some(credit) => {
                let (read, note) = (read.unwrap_or_else(|| found.clone()), given(self.note));
                let (doubtful, fate) = (self.doubtful, Fate::Untried);
                return Some(Correction { kind, found, read, doubtful, note, credit, fate });
            }
        };
        reader.fault(Code::BadCorrection, span, &message, help);
        None
    }
}

/// Where these very characters stand in a text, other than as a part of a longer word.
fn places<'a>(words: &'a str, text: &'a str) -> impl Iterator<Item = usize> + 'a {
    let are_joined = |left: &str, right: &str| {
        left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric)
    };
    let mut from = 0;
    let starts = std::iter::from_fn(move || {
        let start = from + text.get(from..)?.find(words)?;
        from = text.ceil_char_boundary(start + 1).max(start + 1);
        Some(start)
    });
    starts.filter(move |at| !are_joined(&text[..*at], words) && !are_joined(words, &text[at + words.len()..]))
}

impl Correction {
    /// The bytes of `found` that change and what they become. At least one word is kept, to hang it on.
    fn core(&self) -> (Range<usize>, &str) {
        let (mut start, mut found, mut read) = (0, self.found.as_str(), self.read.as_str());
        if found == read {
            return (0..found.len(), read);
        }
        while let Some((word, rest)) = found.split_once(' ')
            && let Some(after) = read.strip_prefix(word).filter(|it| it.is_empty() || it.starts_with(' '))
        {
            (start, found, read) = (start + word.len() + 1, rest, after.trim_start());
        }
        while let Some((rest, word)) = found.rsplit_once(' ')
            && let Some(before) = read.strip_suffix(word).filter(|it| it.is_empty() || it.ends_with(' '))
        {
            (found, read) = (rest, before.trim_end());
        }
        (start..start + found.len(), read)
    }

    fn place_in(&self, text: &str) -> Result<Range<usize>, Fate> {
        let mut found = places(&self.found, text);
        // What adds a word or a stop finds its words in a sound text too.
        let is_sound_at = |at: usize| {
            let holds = |start: usize| start <= at && at + self.found.len() <= start + self.read.len();
            self.read != self.found && !self.read.is_empty() && places(&self.read, text).any(holds)
        };
        match (found.next(), found.next()) {
            (Some(at), None) if is_sound_at(at) => Err(Fate::Needless),
            (Some(at), None) => Ok(at + self.core().0.start..at + self.core().0.end),
            (Some(_), Some(_)) => Err(Fate::Ambiguous),
            (None, _) if !self.read.is_empty() && places(&self.read, text).next().is_some() => {
                Err(Fate::Needless)
            }
            (None, _) => Err(Fate::NotFound),
        }
    }
}

impl Passage {
    /// Tries each correction on the text. Of two for the same words the later counts, so a user's overrules ours.
    pub(super) fn correct(&mut self) {
        let Some(text) = &self.text else { return };
        let mut taken: Vec<(Range<usize>, usize)> = Vec::new();
        for (index, correction) in self.corrections.iter_mut().enumerate().rev() {
            correction.fate = match correction.place_in(text) {
                Ok(place) if taken.iter().any(|(it, _)| it.start < place.end && place.start < it.end) => {
                    Fate::Overruled
                }
                Ok(place) => {
                    taken.push((place, index));
                    Fate::Applied
                }
                Err(fate) => fate,
            };
        }
        taken.retain(|(_, index)| {
            let Correction { found, read, doubtful, .. } = &self.corrections[*index];
            found != read || *doubtful
        });
        taken.sort_by_key(|(place, _)| place.start);
        let (mut corrected, mut changes, mut done) = (String::new(), Vec::new(), 0);
        for (mut place, correction) in taken {
            corrected += &text[done..place.start];
            let (start, (_, read)) = (corrected.len(), self.corrections[correction].core());
            // Words that are struck out take a space with them.
            if read.is_empty()
                && (start == 0 || corrected.ends_with(' '))
                && text[place.end..].starts_with(' ')
            {
                place.end += 1;
            }
            corrected += read;
            done = place.end;
            changes.push(Change {
                correction,
                in_transcription: place,
                in_reading_text: start..corrected.len(),
            });
        }
        corrected += &text[done..];
        self.corrected =
            (!changes.is_empty()).then_some(ReadingText { text: corrected, changes, spelt: OnceLock::new() });
    }

    /// The text with its corrections made.
    pub fn reading_text(&self) -> Option<&str> {
        self.corrected.as_ref().map(|it| it.text.as_str()).or(self.text.as_deref())
    }

    /// The corrections that were made, in the order of the text.
    pub fn changes(&self) -> impl Iterator<Item = (&Change, &Correction)> {
        self.corrected.iter().flat_map(|it| &it.changes).map(|it| (it, &self.corrections[it.correction]))
    }

    /// The reading text where there is no other way to mark doubt than `(?)`, or `[?]` for words struck out.
    pub fn text_with_doubts(&self) -> Option<String> {
        let (text, mut marked, mut done) = (self.reading_text()?, String::new(), 0);
        for (Change { in_reading_text: place, .. }, _) in self.changes().filter(|(_, it)| it.doubtful) {
            marked.extend([&text[done..place.end], if place.is_empty() { "[?] " } else { "(?)" }]);
            done = place.end;
        }
        Some(marked + &text[done..])
    }

    /// Bytes of the transcription as bytes of the reading text. A correction that they touch is taken in whole.
    pub(super) fn in_reading_text(&self, bytes: Range<usize>) -> Range<usize> {
        let moved = |at: usize, is_end: bool| {
            let last =
                self.changes().map(|(it, _)| it).take_while(|it| it.in_transcription.start < at).last();
            match last {
                None => at,
                Some(it) if at >= it.in_transcription.end => {
                    it.in_reading_text.end + at - it.in_transcription.end
                }
                Some(it) if is_end => it.in_reading_text.end,
                Some(it) => it.in_reading_text.start,
            }
        };
        moved(bytes.start, false)..moved(bytes.end, true)
    }
}
