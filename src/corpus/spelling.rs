//! The spelling rules: what is left of a text when everything that printers and transcribers vary is removed.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::gaps::gaps_in;

/// Stands among the letters for a gap, as part of any word that it touches.
pub const GAP: char = char::REPLACEMENT_CHARACTER;
/// The ways of writing that words are left out.
pub const ELLIPSES: [&str; 3] = ["…", "...", ". . ."];
/// Stands among the letters for any of these, so that words on either side of one are not neighbours.
const ELLIPSIS: char = '…';
/// Stands between two numbers, so that "1, 3" is not "13".
const NUMBER_BREAK: char = ' ';

/// The letters and digits of a text in one spelling, with the words from which they came.
#[derive(Clone, Debug)]
pub struct Letters {
    pub letters: Vec<char>,
    words: Vec<Word>,
}

#[derive(Clone, Debug)]
struct Word {
    letters: Range<usize>,
    bytes: Range<usize>,
}

impl Letters {
    pub fn of(text: &str) -> Self {
        let (mut letters, mut words) = (Vec::<char>::new(), Vec::<Word>::new());
        let mut gaps = gaps_in(text).peekable();
        let (mut in_word, mut end) = (false, 0);
        for (offset, character) in text.char_indices() {
            if offset < end || is_silent(character) {
                continue;
            }
            end = offset + character.len_utf8();
            let ellipsis = || ELLIPSES.iter().find(|dots| text[offset..].starts_with(**dots));
            let sign = if let Some(gap) = gaps.next_if(|gap| gap.start == offset) {
                end = gap.end;
                GAP
            } else if let Some(dots) = matches!(character, '.' | '…').then(ellipsis).flatten() {
                end = offset + dots.len();
                ELLIPSIS
            } else if character.is_alphanumeric() || is_private(character) || matches!(character, '&' | '⁊')
            {
                character
            } else {
                // An editor's brackets within a word do not part it.
                in_word &= matches!(character, '[' | ']') && text[end..].starts_with(char::is_alphabetic);
                continue;
            };
            let stands_alone = matches!(sign, '&' | '⁊' | ELLIPSIS);
            if !in_word || stands_alone {
                if sign.is_numeric() && letters.last().is_some_and(|last| last.is_numeric()) {
                    letters.push(NUMBER_BREAK);
                }
                words.push(Word { letters: letters.len()..letters.len(), bytes: offset..offset });
            }
            respell(sign, &mut letters);
            if let Some(word) = words.last_mut() {
                (word.letters.end, word.bytes.end) = (letters.len(), end);
            }
            in_word = !stands_alone;
        }
        Self { letters, words }
    }

    /// Whether there is nothing but marks for what is missing.
    pub fn is_empty(&self) -> bool {
        self.letters.iter().all(|letter| matches!(*letter, GAP | ELLIPSIS))
    }

    /// Whether a word of the text is spelt so.
    pub fn has_word(&self, letters: &[char]) -> bool {
        self.words.iter().any(|word| self.letters[word.letters.clone()] == *letters)
    }

    fn words_touched(&self, letters: &Range<usize>) -> &[Word] {
        let first = self.words.partition_point(|word| word.letters.end <= letters.start);
        let after = self.words.partition_point(|word| word.letters.start < letters.end);
        self.words.get(first..after).unwrap_or_default()
    }

    /// The letters of all the words that these letters touch.
    pub fn whole_words(&self, letters: &Range<usize>) -> Range<usize> {
        let words = self.words_touched(letters);
        words
            .first()
            .zip(words.last())
            .map_or(letters.clone(), |(first, last)| first.letters.start..last.letters.end)
    }

    /// Where the words that these letters touch stand in the text.
    pub fn bytes(&self, letters: &Range<usize>) -> Range<usize> {
        let words = self.words_touched(letters);
        words.first().zip(words.last()).map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)
    }

    /// The gap between words that is nearest to a position among the letters.
    pub fn nearest_gap(&self, position: usize) -> usize {
        let word = self.whole_words(&(position..position + 1));
        if position.saturating_sub(word.start) <= word.end - position { word.start } else { word.end }
    }
}

/// Accents, joiners, direction marks, soft hyphens, the Arabic tatweel, and signs for ayn and hamza.
fn is_silent(character: char) -> bool {
    !character.is_ascii()
        && (is_combining_mark(character)
            || matches!(character, '\u{AD}' | '\u{2B9}'..='\u{2BF}' | '\u{61C}' | '\u{640}' | '\u{200B}'..='\u{200F}'))
}

/// Transcribers of old print put its ligatures and signs of abbreviation in Unicode's area for private use.
fn is_private(character: char) -> bool {
    matches!(character, '\u{E000}'..='\u{F8FF}' | '\u{F0000}'..)
}

fn respell(character: char, letters: &mut Vec<char>) {
    if matches!(character, GAP | ELLIPSIS) || is_private(character) {
        return letters.push(character);
    }
    decompose_compatible(character, |plain| {
        for lower in plain.to_lowercase() {
            match lower {
                'v' => letters.push('u'),
                'j' | 'ı' => letters.push('i'),
                '⁄' => letters.push(NUMBER_BREAK),
                'ς' => letters.push('σ'),
                '&' | '⁊' => letters.extend(['e', 't']),
                'æ' => letters.extend(['a', 'e']),
                'œ' => letters.extend(['o', 'e']),
                'ß' => letters.extend(['s', 's']),
                _ if lower.is_alphanumeric() && !is_silent(lower) => letters.push(lower),
                _ => {}
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alike(one: &str, other: &str) -> bool {
        Letters::of(one).letters == Letters::of(other).letters
    }

    #[test]
    fn printers_habits_do_not_count() {
        assert!(alike("Jam vivit & ſedet, Cæſar ﬁdè", "iam uiuit et sedet Caesar fide"));
        assert!(alike("po- pu lus, &c.", "populus etc"));
        assert!(alike("مَنْقَلَة", "منقلة"));
    }

    #[test]
    fn letters_and_numbers_do() {
        assert!(!alike("fit", "sit"));
        assert!(!alike("1, 3", "13"));
        assert!(!alike("½", "12"));
        assert!(!alike("rex \u{E8BF} miles", "rex miles"));
    }
}
