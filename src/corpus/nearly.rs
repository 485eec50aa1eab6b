//! Finding words despite misread letters. This places passages and explains misquotations; it never verifies.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// The search keeps one bit for each letter sought.
pub const MAX_LETTERS: usize = u64::BITS as usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Likeness {
    pub letters: Range<usize>,
    /// Letters added, dropped or changed.
    pub errors: usize,
}

/// The `limit` places most like `sought`, which has at most [`MAX_LETTERS`] letters; best first.
pub fn likenesses(text: &[char], sought: &[char], max_errors: usize, limit: usize) -> Vec<Likeness> {
    // Each run of ends close together is one place; its best end stands for it.
    let mut ends: Vec<(usize, usize)> = Vec::new();
    for (index, errors) in distances(text.iter(), sought.iter()).enumerate() {
        match ends.last_mut() {
            _ if errors > max_errors => {}
            Some(best) if index + 1 - best.1 <= sought.len() / 2 => {
                if errors < best.0 || (errors == best.0 && index == best.1) {
                    *best = (errors, index + 1);
                }
            }
            _ => ends.push((errors, index + 1)),
        }
    }
    ends.sort_unstable();
    ends.truncate(limit);
    let with_start = |(errors, end): (usize, usize)| {
        let backwards = text[..end].iter().rev().take(sought.len() + errors);
        let lengths = distances(backwards, sought.iter().rev()).zip(1..);
        let best = lengths.min_by_key(|&(errors, length)| (errors, sought.len().abs_diff(length)));
        Likeness { letters: end - best.map_or(0, |(_, length)| length)..end, errors }
    };
    ends.into_iter().map(with_start).collect()
}

/// For each letter of the text, the edit distance from `sought` to the likest stretch that ends there.
/// This is Myers' bit-vector algorithm (1999), so that a whole book can be searched in moments.
fn distances<'a>(
    text: impl Iterator<Item = &'a char>,
    sought: impl ExactSizeIterator<Item = &'a char>,
) -> impl Iterator<Item = usize> {
    let mut distance = sought.len();
    let last = 1u64 << distance.saturating_sub(1);
    let mut places = FxHashMap::<char, u64>::default();
    for (index, letter) in sought.enumerate() {
        *places.entry(shape(*letter)).or_default() |= 1 << index;
    }
    let (mut rising, mut falling) = (u64::MAX, 0);
    text.map(move |letter| {
        let equal = places.get(&shape(*letter)).copied().unwrap_or(0);
        let diagonal = ((equal & rising).wrapping_add(rising) ^ rising) | equal | falling;
        let (grew, shrank) = (falling | !(diagonal | rising), diagonal & rising);
        distance = (distance + usize::from(grew & last != 0)).saturating_sub(usize::from(shrank & last != 0));
        rising = (shrank << 1) | !(diagonal | (grew << 1));
        falling = (grew << 1) & diagonal;
        distance
    })
}

/// One letter for those that OCR of old print cannot tell apart.
fn shape(letter: char) -> char {
    match letter {
        'f' => 's',
        'l' | '1' => 'i',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn agrees_with_plain_edit_distance(text in "[abc]{1,14}", sought in "[abc]{1,6}") {
            let (letters, wanted): (Vec<char>, Vec<char>) = (text.chars().collect(), sought.chars().collect());
            for (index, distance) in distances(letters.iter(), wanted.iter()).enumerate() {
                let plain = (0..=index + 1).map(|start| strsim::levenshtein(&text[start..=index], &sought)).min();
                assert_eq!(Some(distance), plain);
            }
        }
    }
}
