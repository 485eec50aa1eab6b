//! Verifying that quoted words stand in their passage: exactly, after the spelling rules.

use std::ops::Range;

use super::matching::{Quoted, nearest};
use super::spelling::{GAP, Letters};
use super::{Corpus, Difference, Kind, Passage};
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::syntax::{Citation, Text};

const MAX_BYTES_SHOWN: usize = 2000;

/// How a quotation stands to the text of its passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fidelity {
    /// The text has the quoted words.
    Verified,
    /// The text has them once it is corrected, or has the words that the quotation says it emends.
    Emended,
    /// The text has neither, and the user has put that down to the transcription.
    Accepted,
    /// The text has the words that it can be seen to have, but there is a gap among them.
    AcrossGap,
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
    pub fn verdict(&self, citation: &Citation) -> Option<Fidelity> {
        let quotation = citation.quotation.as_ref()?;
        let passage = self.passage(&citation.passage.text)?;
        if passage.text.is_none() {
            return Some(if passage.kind == Kind::Lost { Fidelity::Misquoted } else { Fidelity::Unverified });
        }
        let text = passage.letters();
        let pairs = || {
            let texts = [text].into_iter().chain(passage.corrected_letters());
            texts.flat_map(|text| forms(citation).map(move |words| (Quoted::new(&words.text), text)))
        };
        Some(if Quoted::new(&quotation.text).find(text).is_some() {
            Fidelity::Verified
        } else if pairs().any(|(words, text)| words.find(text).is_some()) {
            Fidelity::Emended
        } else if pairs().any(|(words, text)| words.find_across_gaps(text).is_some()) {
            Fidelity::AcrossGap
        } else if Difference::of(citation).is_some_and(|difference| self.accepted.contains(&difference)) {
            Fidelity::Accepted
        } else {
            Fidelity::Misquoted
        })
    }

    /// Where the quoted words stand in [`Passage::reading_text`]: one range of bytes for each part between elisions.
    pub fn locate(&self, citation: &Citation) -> Vec<Range<usize>> {
        let Some(passage) = self.passage(&citation.passage.text) else { return Vec::new() };
        let forms = || forms(citation).map(|words| Quoted::new(&words.text));
        let find_in = |text| {
            let found = forms().find_map(|words| words.find(text));
            found.or_else(|| forms().find_map(|words| words.find_across_gaps(text)))
        };
        passage.corrected_letters().and_then(find_in).unwrap_or_else(|| {
            let found = find_in(passage.letters()).unwrap_or_default();
            found.into_iter().map(|bytes| passage.in_reading_text(bytes)).collect()
        })
    }

    /// Whether the quoted words stand in the reading text, so that what they emend is corrected there.
    pub fn has_corrected(&self, citation: &Citation) -> bool {
        let text = self.passage(&citation.passage.text).and_then(Passage::corrected_letters);
        text.zip(citation.quotation.as_ref())
            .is_some_and(|(text, words)| Quoted::new(&words.text).find(text).is_some())
    }

    pub fn check_citation(&self, citation: &Citation, diagnostics: &mut Vec<Diagnostic>) {
        let Some(passage) = self.passage(&citation.passage.text) else {
            diagnostics.push(self.unknown_passage(&citation.passage.text, citation.passage.span));
            return;
        };
        let Some(quotation) = &citation.quotation else { return };
        let name = citation.key();
        let unverified = |cause: &str| {
            Diagnostic::note(
                Code::UnverifiedQuotation,
                quotation.span,
                format!("this quotation is not verified: {cause}"),
            )
        };
        diagnostics.push(match self.verdict(citation) {
            _ if Letters::of(&quotation.text).is_empty() => {
                Diagnostic::error(Code::EmptyQuotation, quotation.span, "this quotation has no words")
                    .help(format!("Quote the few words at issue, or cite `{name}` with no quotation."))
            }
            Some(Fidelity::Misquoted) if passage.text.is_none() => {
                Diagnostic::error(Code::LostPassageQuoted, quotation.span, format!("`{name}` is lost, and has no words to quote"))
                    .help("Cite it with no quotation. If you have read it in the print, give its `text` in your overrides file.")
            }
            Some(Fidelity::Unverified) if self.is_attached() => {
                unverified(&format!("the attached transcription does not have `{name}`"))
            }
            Some(Fidelity::AcrossGap) => unverified("the text has a gap among these words")
                .help("To have them verified, quote the words on each side of the gap apart."),
            Some(Fidelity::Accepted) => unverified("you have accepted that your transcription differs here"),
            Some(Fidelity::Misquoted) => self.misquotation(citation, quotation, passage),
            _ => return,
        });
    }

    pub(super) fn unknown_passage(&self, id: &str, span: Span) -> Diagnostic {
        Diagnostic::error(Code::UnknownPassage, span, format!("{} has no passage `{id}`", self.short_name()))
            .maybe_help(did_you_mean(id, self.passages.iter().map(|passage| passage.id.as_str())))
            .help(format!("The passages are listed in {}.", self.file_name()))
    }

    fn misquotation(&self, citation: &Citation, quotation: &Text, passage: &Passage) -> Diagnostic {
        let name = citation.key();
        let text = passage.reading_text().unwrap_or_default();
        let fault = Diagnostic::error(
            Code::Misquotation,
            quotation.span,
            format!("`{name}` does not have these words"),
        );
        let elsewhere = forms(citation).find_map(|words| self.holder_of(&Quoted::new(&words.text)));
        let moved = elsewhere.map(|other| format!("They stand in `{}.{}`.", citation.source.text, other.id));
        let letters = passage.corrected_letters().unwrap_or_else(|| passage.letters());
        let Some(nearest) = forms(citation).find_map(|words| nearest(text, letters, &words.text)) else {
            let shown = &text[..text.floor_char_boundary(MAX_BYTES_SHOWN)];
            let rest = if shown.len() < text.len() { " ..." } else { "" };
            return fault.maybe_help(moved).help(format!("This passage reads: {shown}{rest}"));
        };
        let has_gap = Letters::of(&nearest).letters.contains(&GAP);
        fault
            .label(format!("the text has \"{nearest}\""))
            .maybe_help(has_gap.then(|| "The text has a gap here, and no quotation is verified across one.".to_owned()))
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

/// The words quoted, and those that they emend.
fn forms(citation: &Citation) -> impl Iterator<Item = &Text> {
    [&citation.quotation, &citation.emending].into_iter().flatten()
}
