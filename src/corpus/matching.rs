//! Finding quoted words in a text: exactly, after the spelling rules, and never across a gap.

use std::ops::Range;

use super::grams::Grams;
use super::nearly::{MAX_LETTERS, likenesses};
use super::spelling::{ELLIPSES, GAP, Letters};
use super::{Corpus, Passage};

/// The shortest word that is believed to have been run together with its neighbour, as against a prefix.
const MIN_RUN_ON_LETTERS: usize = 3;

/// A quotation, as the stretches between its elisions.
pub struct Quoted(Vec<Part>);

struct Part {
    letters: Vec<char>,
    /// Whether a hyphen shows that it begins, or ends, inside a word.
    cut_before: bool,
    cut_after: bool,
}

impl Quoted {
    pub fn new(quotation: &str) -> Self {
        let [one, other, third] = ELLIPSES;
        let parts =
            quotation.split(one).flat_map(|part| part.split(other)).flat_map(|part| part.split(third));
        let part = |written: &str| Part {
            letters: Letters::of(written).letters,
            cut_before: written.starts_with('-'),
            cut_after: written.ends_with('-'),
        };
        Self(parts.map(str::trim).map(part).filter(|part| !part.letters.is_empty()).collect())
    }

    /// The bytes of each part, if all stand in the text in order with no gap among them.
    pub fn find(&self, text: &Letters) -> Option<Vec<Range<usize>>> {
        let mut start = 0;
        text.letters.split(|letter| *letter == GAP).find_map(|unbroken| {
            let stretch = start..start + unbroken.len();
            start = stretch.end + 1;
            self.find_in(text, stretch, false)
        })
    }

    /// As [`Quoted::find`], but the quotation may copy a gap, elide it, or stop at it. This verifies nothing.
    pub fn find_across_gaps(&self, text: &Letters) -> Option<Vec<Range<usize>>> {
        self.find_in(text, 0..text.letters.len(), true)
    }

    fn find_in(
        &self,
        text: &Letters,
        mut rest: Range<usize>,
        gap_ends_word: bool,
    ) -> Option<Vec<Range<usize>>> {
        let place = |part: &Part| {
            let places = text.letters[rest.clone()].windows(part.letters.len()).zip(rest.start..);
            let place = places
                .filter(|(letters, _)| letters[0] == part.letters[0] && *letters == part.letters)
                .map(|(letters, start)| start..start + letters.len())
                .find(|place| part.keeps_words_whole(text, place, gap_ends_word))?;
            rest.start = place.end;
            Some(text.bytes(&place))
        };
        self.0.iter().map(place).collect::<Option<Vec<_>>>().filter(|places| !places.is_empty())
    }
}

impl Part {
    /// "possibile" does not stand in "impossibile". A quotation may cut a word only where it shows the cut with a
    /// hyphen, or where the transcription has run two of its words together.
    fn keeps_words_whole(&self, text: &Letters, place: &Range<usize>, gap_ends_word: bool) -> bool {
        let words = text.whole_words(place);
        let (before, after) = (&text.letters[words.start..place.start], &text.letters[place.end..words.end]);
        let may_leave = |rest: &[char], next: Option<&char>| match next {
            None => true,
            Some(&GAP) => gap_ends_word,
            Some(_) => rest.len() >= MIN_RUN_ON_LETTERS && !rest.contains(&GAP) && text.has_word(rest),
        };
        (self.cut_before || may_leave(before, before.last()))
            && (self.cut_after || may_leave(after, after.first()))
    }
}

/// The words of the text, whose letters are given, that the quotation was probably meant to be.
pub fn nearest(text: &str, letters: &Letters, quotation: &str) -> Option<String> {
    let likest = |from: usize, sought: &[char]| {
        let rest = from..letters.letters.len();
        let found = likenesses(sought, &letters.letters, &[rest], from, 1).pop()?.letters;
        Some(found.start.max(from)..found.end)
    };
    let mut from = 0;
    let words = |Part { letters: sought, .. }: &Part| {
        let length = sought.len().min(MAX_LETTERS);
        let opening = likest(from, &sought[..length])?;
        from = likest(opening.start, &sought[sought.len() - length..])?.end;
        Some(&text[letters.bytes(&(opening.start..from))])
    };
    Quoted::new(quotation).0.iter().map(words).collect::<Option<Vec<_>>>().map(|parts| parts.join(" ... "))
}

impl Passage {
    /// Those of its text as transcribed.
    pub(super) fn letters(&self) -> &Letters {
        self.spelt.get_or_init(|| Letters::of(self.text.as_deref().unwrap_or_default()))
    }

    /// Those of its reading text. None if no correction was made.
    pub(super) fn corrected_letters(&self) -> Option<&Letters> {
        self.corrected.as_ref().map(|it| it.spelt.get_or_init(|| Letters::of(&it.text)))
    }
}

impl Corpus {
    /// The first passage that has these words.
    pub(super) fn holder_of(&self, quoted: &Quoted) -> Option<&Passage> {
        let (grams, ends) = self.grams.get_or_init(|| {
            let (mut letters, mut ends) = (Vec::new(), Vec::new());
            for passage in &self.passages {
                letters.extend(&passage.letters().letters);
                ends.push(letters.len());
            }
            (Grams::of(&letters), ends)
        });
        let longest = quoted.0.iter().map(|part| &part.letters).max_by_key(|letters| letters.len())?;
        let mut places: Vec<usize> = match grams.starts(longest) {
            Some(starts) => starts.map(|start| ends.partition_point(|end| *end <= start)).collect(),
            None => (0..self.passages.len()).collect(),
        };
        places.dedup();
        places.into_iter().map(|place| &self.passages[place]).find(|it| quoted.find(it.letters()).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "Rex non poteſt capi, & impoſſibile eſt ut Rexmaneat in Urbe.";

    fn marked(quotation: &str) -> Option<Vec<&'static str>> {
        Some(Quoted::new(quotation).find(&Letters::of(TEXT))?.into_iter().map(|bytes| &TEXT[bytes]).collect())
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

    #[test]
    fn nothing_is_found_across_a_gap_but_what_shows_it_is_told_apart() {
        let text = Letters::of("Rex [...] capi a si[.]gulo po\u{FFFD}est, miles ... fugit; Rex non capi");
        let outcome = |words| {
            let quoted = Quoted::new(words);
            (quoted.find(&text).is_some(), quoted.find_across_gaps(&text).is_some())
        };
        for closed in ["Rex capi", "sigulo", "si gulo", "singulo", "si- -gulo", "poest", "miles fugit"] {
            assert_eq!(outcome(closed), (false, false), "{closed}");
        }
        for shown in
            ["Rex ... capi a", "Rex [...] capi a", "a si[.]gulo", "si- ... -gulo", "a si", "po\u{FFFD}est"]
        {
            assert_eq!(outcome(shown), (false, true), "{shown}");
        }
        for clear in ["capi a", "a si-", "miles ... fugit", "Rex ... capi"] {
            assert!(outcome(clear).0, "{clear}");
        }
    }
}
