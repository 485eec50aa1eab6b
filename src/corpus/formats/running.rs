//! The text that every reader writes: words, what parts them, gaps, pages, and what was left out.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::furniture::{self, PageKind};
use super::remarks::Remarks;
use crate::corpus::gaps::{self, gaps_in};
use crate::input::printable;

pub const SOFT_HYPHEN: char = '\u{AD}';
pub const HYPHENS: [char; 5] = ['-', '‐', SOFT_HYPHEN, '¬', '⸗'];
/// A text with this many hyphens before a space has had its lines run together, broken words and all.
const MIN_RUN_TOGETHER: usize = 12;
/// After these a hyphen may wait for the end of another word: "four- or six-row".
const CONJUNCTIONS: [&str; 14] =
    ["and", "or", "nor", "to", "by", "et", "vel", "aut", "seu", "sive", "ou", "und", "oder", "bis"];

/// What lies between two words. Where several meet, the last in this list holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Seam {
    #[default]
    Closed,
    /// The edge of an element that holds a word: a space, unless punctuation clings there.
    Edge,
    Space,
    /// The end of a line, at which a hyphen may break a word.
    Line,
    /// No word runs across this.
    Cell,
    /// A break that is declared to be inside a word.
    Joined,
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub after: Seam,
    pub text: &'a str,
}

struct Page {
    first_word: usize,
    kind: PageKind,
}

#[derive(Default)]
pub struct Running {
    /// The words, end to end.
    letters: String,
    /// What precedes each word, and where it starts in `letters`.
    words: Vec<(Seam, usize)>,
    next: Seam,
    pages: Vec<Page>,
    /// The page with which each file begins.
    files: Vec<usize>,
    pub remarks: Remarks,
}

pub struct Finished {
    /// One line, with single spaces.
    pub text: String,
    /// The bytes that came from each file.
    pub files: Vec<Range<usize>>,
    pub remarks: Remarks,
}

impl Running {
    pub fn begin_file(&mut self) {
        self.turn_page(PageKind::Labelled);
        self.files.push(self.pages.len() - 1);
    }

    pub fn turn_page(&mut self, kind: PageKind) {
        self.part(Seam::Line);
        match self.pages.last_mut() {
            Some(blank) if blank.first_word == self.words.len() => {
                if blank.kind != PageKind::Numbered {
                    blank.kind = kind;
                }
            }
            _ => self.pages.push(Page { first_word: self.words.len(), kind }),
        }
    }

    /// Leaves out what the file itself calls furniture, which then need not be guessed on this page.
    pub fn leave_out_furniture<'a>(&mut self, what: &str, words: impl IntoIterator<Item = &'a str>) {
        self.remarks.leave_out(what, words);
        if let Some(page) = self.pages.last_mut().filter(|_| furniture::is_at_edge(what)) {
            page.kind = PageKind::Labelled;
        }
    }

    pub fn part(&mut self, seam: Seam) {
        self.next = self.next.max(seam);
    }

    pub fn push(&mut self, text: &str) {
        for piece in text.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            if !word.is_empty() {
                if self.next != Seam::Closed || self.words.is_empty() {
                    self.words.push((std::mem::take(&mut self.next), self.letters.len()));
                }
                self.letters.push_str(word);
            }
            if word.len() < piece.len() {
                self.part(if piece.ends_with('\n') { Seam::Line } else { Seam::Space });
            }
        }
    }

    /// Marks that whole words are missing.
    pub fn gap(&mut self) {
        self.part(Seam::Space);
        if self.latest_words().next() != Some(gaps::WORDS) {
            self.push(gaps::WORDS);
            self.part(Seam::Space);
        }
    }

    /// Says that the last word goes on with the next, whatever furniture comes between.
    pub fn break_word(&mut self) {
        if !self.letters.ends_with(SOFT_HYPHEN) {
            self.append(SOFT_HYPHEN.encode_utf8(&mut [0; 4]));
        }
    }

    /// Adds signs to the last word, whatever has come since.
    pub fn append(&mut self, signs: &str) {
        if !self.words.is_empty() {
            self.letters.extend(signs.split_whitespace());
        }
    }

    /// The last first.
    pub fn latest_words(&self) -> impl Iterator<Item = &str> {
        (0..self.words.len()).rev().map(|index| self.word(index).text)
    }

    fn word(&self, index: usize) -> Word<'_> {
        let (after, start) = self.words[index];
        let end = self.words.get(index + 1).map_or(self.letters.len(), |(_, end)| *end);
        Word { after, text: &self.letters[start..end] }
    }

    pub fn has_words(&self) -> bool {
        self.letters.contains(char::is_alphanumeric)
    }

    /// In bytes, with a space for each word.
    pub fn size(&self) -> usize {
        self.letters.len() + self.words.len()
    }

    pub fn finish(mut self) -> Finished {
        let mut remarks = std::mem::take(&mut self.remarks);
        let words: Vec<Word<'_>> = (0..self.words.len()).map(|index| self.word(index)).collect();
        let ends = self.pages.iter().skip(1).map(|page| page.first_word).chain([words.len()]);
        let pages: Vec<_> = self
            .pages
            .iter()
            .zip(ends)
            .map(|(page, end)| (page.kind, &words[page.first_word..end]))
            .collect();
        let (words, page_starts) = furniture::strip(&pages, &mut remarks);

        let hyphens =
            words.array_windows().filter(|[one, next]| next.after == Seam::Space && stem(one.text).is_some());
        let is_run_together = hyphens.count() >= MIN_RUN_TOGETHER;
        let mut text = String::with_capacity(self.size());
        let mut first_words = self.files.iter().map(|page| page_starts[*page]).peekable();
        let mut starts = Vec::new();
        for (index, word) in words.iter().enumerate() {
            if index > 0 {
                join(&mut text, words[index - 1].text, &words[index..], is_run_together);
            }
            while first_words.next_if(|first| *first <= index).is_some() {
                starts.push(text.len());
            }
            if word.text.bytes().all(|byte| byte.is_ascii_graphic()) {
                text.push_str(word.text);
            } else {
                text.push_str(&printable(&word.text.replace(SOFT_HYPHEN, "")));
            }
        }
        starts.resize(self.files.len() + 1, text.len());
        remarks.gaps = gaps_in(&text).count();
        Finished { text, files: starts.array_windows().map(|[start, end]| *start..*end).collect(), remarks }
    }
}

/// The part of a word before the hyphen with which it ends.
fn stem(word: &str) -> Option<&str> {
    let is_letter = |c: char| c.is_alphabetic() || is_combining_mark(c) || matches!(c, ']' | '\u{FFFD}');
    word.strip_suffix(HYPHENS).filter(|stem| stem.ends_with(is_letter))
}

/// Ends `text`, whose last word is given, as the words that follow require: with a space, or without its hyphen.
fn join(text: &mut String, last: &str, following: &[Word<'_>], is_run_together: bool) {
    let next = following[0];
    let letters = next.text.trim_start_matches(['[', '.', ']', '\u{FFFD}']);
    let goes_on = letters.starts_with(char::is_alphabetic);
    let may_be_broken = match next.after {
        Seam::Line => true,
        Seam::Space => is_run_together,
        _ => false,
    };
    let is_declared = next.after == Seam::Joined || (last.ends_with(SOFT_HYPHEN) && goes_on);
    let is_broken = may_be_broken && goes_on && stem(last).is_some() && !is_suspended(following);
    if is_declared || is_broken {
        // Before a capital, a plain hyphen is more likely part of the word.
        if (is_declared || !last.ends_with('-') || !letters.starts_with(char::is_uppercase))
            && let Some(stem) = text.strip_suffix(HYPHENS)
        {
            text.truncate(stem.len());
        }
    } else if next.after != Seam::Edge || !clings(last, next.text) {
        text.push(' ');
    }
}

fn is_suspended(following: &[Word<'_>]) -> bool {
    let [conjunction, partner, ..] = following else { return false };
    let is_german_noun =
        matches!(conjunction.text, "und" | "oder") && partner.text.starts_with(char::is_uppercase);
    CONJUNCTIONS.contains(&conjunction.text)
        && (partner.text.trim_end_matches('-').contains('-') || is_german_noun)
}

fn clings(last: &str, next: &str) -> bool {
    last.ends_with(['(', '[', '“', '‘', '«', '-']) || next.starts_with(|c| ".,;:!?)]”’»-".contains(c))
}
