//! Places where words or letters of the source are not in its text.
//!
//! A gap is a mark in the text itself, so it shows wherever a passage is printed, and one that a user types in a
//! corpus file counts like one read from TEI.

use std::ops::Range;

/// Words, or an unknown number of letters.
pub const WORDS: &str = "[...]";
pub const LETTER: &str = "[.]";
pub const TWO_LETTERS: &str = "[..]";

const BRACKETS: [(char, char); 6] =
    [('[', ']'), ('〈', '〉'), ('⟨', '⟩'), ('<', '>'), ('{', '}'), ('(', ')')];
const FILLERS: &str = ".…-–—?•◊*_ ";
const LABELS: [&str; 8] =
    ["gap", "illeg", "illegible", "illisible", "lacuna", "missing", "unleserlich", "unreadable"];
const LONGEST_MARK: usize = 40;

/// The bytes of each gap, in order.
pub fn gaps_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.char_indices().filter_map(move |(start, sign)| {
        if start < end || sign.is_ascii_alphanumeric() {
            return None;
        }
        end = start + mark_length(&text[..start], sign, &text[start + sign.len_utf8()..])?;
        Some(start..end)
    })
}

/// How many letters a mark stands for, if it says.
pub fn letters_lost(mark: &str) -> Option<usize> {
    match mark {
        LETTER | "\u{FFFD}" | "•" => Some(1),
        TWO_LETTERS => Some(2),
        _ => None,
    }
}

fn mark_length(before: &str, sign: char, after: &str) -> Option<usize> {
    let is_in_word = || before.ends_with(char::is_alphabetic) || after.starts_with(char::is_alphabetic);
    // Early English Books Online writes a bullet for a letter that cannot be read.
    if matches!(sign, '\u{FFFD}' | '\u{FFFC}') || (sign == '•' && is_in_word()) {
        return Some(sign.len_utf8());
    }
    let (_, close) = BRACKETS.iter().find(|(open, _)| *open == sign)?;
    let (inside, _) = after[..after.floor_char_boundary(LONGEST_MARK)].split_once(*close)?;
    let is_filled = !matches!(inside, "" | "*") && inside.chars().all(|c| FILLERS.contains(c));
    let is_label = |word: &str| LABELS.iter().any(|label| word.eq_ignore_ascii_case(label));
    let is_gap = match sign {
        // Round brackets are mostly the author's own.
        '(' => is_filled && inside.contains(['.', '…']),
        _ => is_filled || inside.split(|c: char| !c.is_alphabetic()).any(is_label),
    };
    is_gap.then(|| sign.len_utf8() + inside.len() + close.len_utf8())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_marks_are_gaps_and_other_brackets_are_not() {
        let text =
            "a[.]b […] [- - -] 〈◊〉 c•d e\u{FFFD} [2 words illegible] (...) • [sic] [12] (?) [*] (a gap)";
        let marks: Vec<_> = gaps_in(text).map(|gap| &text[gap]).collect();
        assert_eq!(
            marks,
            ["[.]", "[…]", "[- - -]", "〈◊〉", "•", "\u{FFFD}", "[2 words illegible]", "(...)"]
        );
    }
}
