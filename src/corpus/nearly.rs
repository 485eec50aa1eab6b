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

/// The `limit` likest places in these stretches of the text: best first, and of equals the nearest to `expected`.
/// At most [`MAX_LETTERS`] letters can be sought.
pub fn likenesses(
    sought: &[char],
    text: &[char],
    stretches: &[Range<usize>],
    expected: usize,
    limit: usize,
) -> Vec<Likeness> {
    let (forwards, backwards) = (Pattern::new(sought.iter()), Pattern::new(sought.iter().rev()));
    let length = sought.len();
    // Each run of ends close together is one place; its best end stands for it.
    let mut ends: Vec<(usize, usize)> = Vec::new();
    for stretch in stretches {
        forwards.distances(text[stretch.clone()].iter(), length * 2 / 5, |read, errors| {
            let end = stretch.start + read;
            match ends.last_mut() {
                Some(best) if end - best.1 <= length / 2 => {
                    if errors < best.0 || (errors == best.0 && end == best.1 + 1) {
                        *best = (errors, end);
                    }
                }
                _ => ends.push((errors, end)),
            }
        });
    }
    ends.sort_unstable_by_key(|&(errors, end)| (errors, end.abs_diff(expected), end));
    ends.truncate(limit);
    let with_start = |(errors, end): (usize, usize)| {
        let mut best = (usize::MAX, 0, 0);
        backwards.distances(text[..end].iter().rev().take(length + errors), errors, |read, errors| {
            best = best.min((errors, length.abs_diff(read), read));
        });
        Likeness { letters: end - best.2..end, errors }
    };
    ends.into_iter().map(with_start).collect()
}

/// For each letter, a bit for each place at which it is sought.
struct Pattern {
    ascii: [u64; 128],
    others: FxHashMap<char, u64>,
    length: usize,
}

impl Pattern {
    fn new<'a>(letters: impl ExactSizeIterator<Item = &'a char>) -> Self {
        let mut pattern = Self { ascii: [0; 128], others: FxHashMap::default(), length: letters.len() };
        for (index, letter) in letters.map(|letter| shape(*letter)).enumerate() {
            match pattern.ascii.get_mut(letter as usize) {
                Some(places) => *places |= 1 << index,
                None => *pattern.others.entry(letter).or_default() |= 1 << index,
            }
        }
        pattern
    }

    /// Reports how many letters have been read, and the edit distance, wherever a stretch ends that has at most
    /// `max_errors`. This is Myers' bit-vector algorithm (1999).
    fn distances<'a>(
        &self,
        text: impl Iterator<Item = &'a char>,
        max_errors: usize,
        mut report: impl FnMut(usize, usize),
    ) {
        let mut distance = self.length;
        let last = 1u64 << distance.saturating_sub(1);
        let (mut rising, mut falling) = (u64::MAX, 0);
        for (index, letter) in text.enumerate() {
            let letter = shape(*letter);
            let equal = match self.ascii.get(letter as usize) {
                Some(places) => *places,
                None => self.others.get(&letter).copied().unwrap_or(0),
            };
            let diagonal = ((equal & rising).wrapping_add(rising) ^ rising) | equal | falling;
            let (grew, shrank) = (falling | !(diagonal | rising), diagonal & rising);
            distance =
                (distance + usize::from(grew & last != 0)).saturating_sub(usize::from(shrank & last != 0));
            rising = (shrank << 1) | !(diagonal | (grew << 1));
            falling = (grew << 1) & diagonal;
            if distance <= max_errors {
                report(index + 1, distance);
            }
        }
    }
}

/// One letter for those that OCR of old print cannot tell apart.
#[inline]
pub fn shape(letter: char) -> char {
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
            let mut found = Vec::new();
            Pattern::new(wanted.iter()).distances(letters.iter(), usize::MAX, |_, distance| found.push(distance));
            let plain = |end| (0..=end).map(|start| strsim::levenshtein(&text[start..end], &sought)).min().unwrap();
            assert_eq!(found, (1..=text.len()).map(plain).collect::<Vec<_>>());
        }
    }
}
