//! Verifying that quoted words stand in their passage: exactly, after the spelling rules.

use std::ops::Range;

use super::nearly::{MAX_LETTERS, likenesses};
use super::spelling::Letters;
use super::{Corpus, Difference, Kind, Passage};
use crate::diagnostic::{Diagnostic, Span, did_you_mean};
use crate::syntax::{Citation, Text};

/// The shortest word that is believed to have been run together with its neighbour, as against a prefix.
const MIN_RUN_ON_LETTERS: usize = 3;

/// How a quotation stands to the text of its passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The text has the quoted words.
    Verified,
    /// The text has the words that the quotation says it emends.
    Emended,
    /// The text has neither, and the user has put that down to the transcription.
    Accepted,
    Misquoted,
    /// There is no text to compare it with.
    Unverified,
}

impl Difference {
    pub fn of(citation: &Citation) -> Option<Self> {
        Some(Self {
            passage: citation.passage.text.clone(),
            quotation: citation.quotation.as_ref()?.text.clone(),
        })
    }
}

impl Corpus {
    /// `None` if the citation quotes nothing or names no passage.
    pub fn verdict(&self, citation: &Citation) -> Option<Verdict> {
        let quotation = citation.quotation.as_ref()?;
        let passage = self.passage(&citation.passage.text)?;
        let Some(text) = &passage.text else {
            return Some(if passage.kind == Kind::Lost { Verdict::Misquoted } else { Verdict::Unverified });
        };
        let text = Letters::of(text);
        let stands = |words: &Text| find(&text, &words.text).is_some();
        Some(if stands(quotation) {
            Verdict::Verified
        } else if citation.emending.as_ref().is_some_and(stands) {
            Verdict::Emended
        } else if Difference::of(citation).is_some_and(|difference| self.accepted.contains(&difference)) {
            Verdict::Accepted
        } else {
            Verdict::Misquoted
        })
    }

    /// Where the quoted words stand in [`Passage::text`]: one range of bytes for each part between elisions.
    pub fn locate(&self, citation: &Citation) -> Vec<Range<usize>> {
        let text = self.passage(&citation.passage.text).and_then(|passage| passage.text.as_deref());
        let text = Letters::of(text.unwrap_or_default());
        let mut forms = [&citation.quotation, &citation.emending].into_iter().flatten();
        forms.find_map(|words| find(&text, &words.text)).unwrap_or_default()
    }

    pub fn check_citation(&self, citation: &Citation, diagnostics: &mut Vec<Diagnostic>) {
        let Some(passage) = self.passage(&citation.passage.text) else {
            diagnostics.push(self.unknown_passage(&citation.passage.text, citation.passage.span));
            return;
        };
        let Some(quotation) = &citation.quotation else { return };
        let name = format!("{}.{}", citation.source.text, passage.id);
        let unverified = |cause: &str| {
            Diagnostic::note(
                "unverified-quotation",
                quotation.span,
                format!("this quotation is not verified: {cause}"),
            )
        };
        diagnostics.push(match self.verdict(citation) {
            _ if Letters::of(&quotation.text).is_empty() => {
                Diagnostic::error("empty-quotation", quotation.span, "this quotation has no words")
                    .help(format!("Quote the few words at issue, or cite `{name}` with no quotation."))
            }
            Some(Verdict::Misquoted) if passage.text.is_none() => {
                Diagnostic::error("lost-passage-quoted", quotation.span, format!("`{name}` is lost, and has no words to quote"))
                    .help("Cite it with no quotation. If you have read it in the print, give its `text` in your overrides file.")
            }
            Some(Verdict::Unverified) if self.is_attached() => {
                unverified(&format!("the attached transcription does not have `{name}`"))
            }
            Some(Verdict::Accepted) => unverified("you have accepted that your transcription differs here"),
            Some(Verdict::Misquoted) => self.misquotation(citation, quotation, passage, &name),
            _ => return,
        });
    }

    pub(super) fn unknown_passage(&self, id: &str, span: Span) -> Diagnostic {
        Diagnostic::error("unknown-passage", span, format!("{} has no passage `{id}`", self.short_name()))
            .maybe_help(did_you_mean(id, self.passages.iter().map(|passage| passage.id.as_str())))
            .help(format!("The passages are listed in {}.", self.file_name()))
    }

    fn misquotation(
        &self,
        citation: &Citation,
        quotation: &Text,
        passage: &Passage,
        name: &str,
    ) -> Diagnostic {
        let text = passage.text.as_deref().unwrap_or_default();
        let fault =
            Diagnostic::error("misquotation", quotation.span, format!("`{name}` does not have these words"));
        let forms = || [Some(quotation), citation.emending.as_ref()].into_iter().flatten();
        let elsewhere = self.passages.iter().find(|other| {
            let text = Letters::of(other.text.as_deref().unwrap_or_default());
            forms().any(|words| find(&text, &words.text).is_some())
        });
        let moved = elsewhere.map(|other| format!("They stand in `{}.{}`.", citation.source.text, other.id));
        let Some(nearest) = forms().find_map(|words| nearest(text, &words.text)) else {
            return fault.maybe_help(moved).help(format!("This passage reads: {text}"));
        };
        fault
            .label(format!("the text has \"{nearest}\""))
            .maybe_help(moved)
            .help("Correct the quotation; `...` stands for words left out. If you mean to correct the text, say so:")
            .help(format!("  {name} \"{}\" emending \"{}\"", escaped(&quotation.text), escaped(&nearest)))
            .help(format!(
                "If the fault is in your transcription, mend it and attach it again, or run \
                 `ludus corpus attach {} --accept-differences`.",
                self.file_name()
            ))
    }
}

fn escaped(words: &str) -> String {
    words.replace('"', "\\\"")
}

/// The stretches of a quotation between its elisions.
fn parts(quotation: &str) -> impl Iterator<Item = (&str, Vec<char>)> {
    let parts = quotation.split('…').flat_map(|part| part.split("...")).flat_map(|part| part.split(". . ."));
    parts.map(|part| (part.trim(), Letters::of(part).letters)).filter(|(_, letters)| !letters.is_empty())
}

/// The bytes of each part of the quotation, if all stand in the text in order.
fn find(text: &Letters, quotation: &str) -> Option<Vec<Range<usize>>> {
    let mut from = 0;
    let place = |(written, sought): (&str, Vec<char>)| {
        let places = text.letters[from..].windows(sought.len()).zip(from..);
        let mut places =
            places.filter(|(letters, _)| *letters == sought).map(|(_, start)| start..start + sought.len());
        let place = places.find(|place| keeps_words_whole(text, place, written))?;
        from = place.end;
        Some(text.bytes(&place))
    };
    parts(quotation).map(place).collect::<Option<Vec<_>>>().filter(|places| !places.is_empty())
}

/// "possibile" does not stand in "impossibile". A quotation may cut a word only where it shows the cut with a
/// hyphen, or where the transcription has run two of its words together.
fn keeps_words_whole(text: &Letters, place: &Range<usize>, written: &str) -> bool {
    let words = text.whole_words(place);
    let may_leave = |rest: Range<usize>| {
        rest.is_empty() || (rest.len() >= MIN_RUN_ON_LETTERS && text.has_word(&text.letters[rest]))
    };
    (written.starts_with('-') || may_leave(words.start..place.start))
        && (written.ends_with('-') || may_leave(place.end..words.end))
}

/// The words of the text that the quotation was probably meant to be.
fn nearest(text: &str, quotation: &str) -> Option<String> {
    let letters = Letters::of(text);
    let likest = |from: usize, sought: &[char]| {
        let found = likenesses(&letters.letters[from..], sought, sought.len() * 2 / 5, 1).pop()?.letters;
        Some(from + found.start..from + found.end)
    };
    let mut from = 0;
    let words = |(_, sought): (&str, Vec<char>)| {
        let length = sought.len().min(MAX_LETTERS);
        let opening = likest(from, &sought[..length])?;
        from = likest(opening.start, &sought[sought.len() - length..])?.end;
        Some(&text[letters.bytes(&(opening.start..from))])
    };
    parts(quotation).map(words).collect::<Option<Vec<_>>>().map(|parts| parts.join(" ... "))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "Rex non poteſt capi, & impoſſibile eſt ut Rexmaneat in Urbe.";

    fn marked(quotation: &str) -> Option<Vec<&'static str>> {
        Some(find(&Letters::of(TEXT), quotation)?.into_iter().map(|bytes| &TEXT[bytes]).collect())
    }

    #[test]
    fn quoted_words_are_located_in_their_own_spelling() {
        assert_eq!(marked("potest capi et").unwrap(), ["poteſt capi, &"]);
        assert_eq!(marked("Rex ... capi … vrbe").unwrap(), ["Rex", "capi", "Urbe"]);
        assert_eq!(marked("maneat in Ur-").unwrap(), ["Rexmaneat in Urbe"]);
    }

    #[test]
    fn nothing_matches_loosely() {
        for quotation in
            ["Rex potest capi", "possibile est", "non potes", "capi ... non", "non poteft", "..."]
        {
            assert_eq!(marked(quotation), None, "{quotation}");
        }
    }
}
