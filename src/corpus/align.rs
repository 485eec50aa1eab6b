//! Placing passages in a transcription by their opening and closing words.
//!
//! Each such *anchor* has several likenesses in a noisy text. The best chain of them in the order of the source
//! is chosen, and a close that meets the next opening counts for much: together they are a longer anchor.

use std::collections::BTreeMap;
use std::ops::Range;

use super::nearly::{Likeness, MAX_LETTERS};
use super::spelling::{GAP, Letters};
use super::{Kind, Passage, anchors};

/// How many of the candidates just before it are weighed as a candidate's predecessor, besides the best of all.
const NEIGHBOURS: usize = 128;
/// How many times files that were named out of order are searched again.
const MAX_ROUNDS: usize = 12;
/// How many stray letters may lie between two passages that meet.
const MAX_SEAM: usize = 12;
/// How far the likenesses of two anchors that meet may overlap.
const MAX_OVERLAP: usize = 3;
// Scores are in letters matched.
const ERROR_COST: f64 = 3.0;
const ANCHOR_COST: f64 = 4.0;
const MEETING_BONUS: f64 = 16.0;

/// One place where an anchor may stand. Anchor `2n` opens passage `n`, and anchor `2n + 1` closes it.
struct Candidate {
    anchor: usize,
    found: Likeness,
    anchor_length: usize,
}

impl Candidate {
    fn score(&self) -> f64 {
        self.anchor_length as f64 - ERROR_COST * self.found.errors as f64 - ANCHOR_COST
    }

    /// Near enough to be believed with no support from a neighbour.
    fn is_sure(&self) -> bool {
        self.found.errors * 5 <= self.anchor_length
    }

    /// Whether this closes a passage just where `next` opens the following one.
    fn meets(&self, next: &Candidate) -> bool {
        self.anchor % 2 == 1
            && next.anchor == self.anchor + 1
            && next.found.letters.start <= self.found.letters.end + MAX_SEAM
    }

    /// What it is worth to go on from here to `next`, if that lies further on.
    fn link(&self, next: &Candidate) -> Option<f64> {
        let (here, there) = (&self.found.letters, &next.found.letters);
        let in_order = if self.anchor / 2 == next.anchor / 2 {
            here.start <= there.start && here.end <= there.end
        } else {
            here.start < there.start && here.end <= there.start + MAX_OVERLAP
        };
        let distance = there.start.saturating_sub(here.end) as f64;
        in_order
            .then(|| if self.meets(next) { MEETING_BONUS - distance / 2.0 } else { -distance.ln_1p() / 2.0 })
    }
}

/// The bytes of a text that each passage covers, by id.
pub type Alignment = BTreeMap<String, Range<usize>>;

/// A passage that cannot be found is left out. `files` are the parts of `text` that came from each file.
pub fn align(passages: &[Passage], text: &str, files: &[Range<usize>]) -> Alignment {
    let mut placed = place(passages.iter(), text);
    // Files that gave no passage may only have been named out of order.
    for _ in 0..MAX_ROUNDS {
        let is_used = files_used(&placed, files);
        if placed.is_empty() || is_used.iter().all(|is_used| *is_used) {
            break;
        }
        let unused = |(file, is_used): (&Range<usize>, &bool)| match text.get(file.clone()) {
            Some(words) if !is_used => words.to_owned(),
            _ => " ".repeat(file.len().min(text.len())),
        };
        let rest: String = files.iter().zip(&is_used).map(unused).collect();
        let mut more = place(passages.iter().filter(|passage| !placed.contains_key(&passage.id)), &rest);
        more.retain(|_, bytes| text.get(bytes.clone()) == rest.get(bytes.clone()));
        if more.is_empty() {
            break;
        }
        placed.extend(more);
    }
    place_lost(passages, text, &mut placed);
    placed
}

/// For each file, whether some part of a passage stands in it.
pub fn files_used(placed: &Alignment, files: &[Range<usize>]) -> Vec<bool> {
    let mut is_used = vec![false; files.len()];
    for bytes in placed.values() {
        let first = files.partition_point(|file| file.end <= bytes.start);
        let after = files.partition_point(|file| file.start < bytes.end);
        is_used.iter_mut().take(after).skip(first).for_each(|is_used| *is_used = true);
    }
    is_used
}

fn place<'a>(passages: impl Iterator<Item = &'a Passage>, text: &str) -> Alignment {
    let anchored: Vec<(&str, [&str; 2])> = passages
        .filter_map(|passage| {
            Some((passage.id.as_str(), [passage.opens.as_deref()?, passage.closes.as_deref()?]))
        })
        .collect();
    let letters = Letters::of(text);
    let sought: Vec<_> = anchored.iter().flat_map(|(_, words)| outermost_letters(*words)).collect();
    let mut candidates = Vec::new();
    for (anchor, found) in anchors::likenesses(&sought, &letters.letters).into_iter().enumerate() {
        let anchor_length = sought[anchor].len();
        for mut found in found {
            // What differs at a gap may only be lost in it.
            let around =
                found.letters.start.saturating_sub(1)..letters.letters.len().min(found.letters.end + 1);
            if found.errors > 1 && letters.letters[around].contains(&GAP) {
                found.errors /= 2;
            }
            candidates.push(Candidate { anchor, found, anchor_length });
        }
    }
    let chain = best_chain(&candidates);
    let placed = anchored.iter().enumerate().filter_map(|(index, (id, _))| {
        let mut extent = extent(&chain, index)?;
        // A gap just outside a passage whose outermost words are faulty may be the rest of them.
        let is_faulty = |anchor: usize| chain.get(&anchor).is_none_or(|it| it.found.errors > 0);
        let is_gap = |letter: Option<usize>| letter.and_then(|it| letters.letters.get(it)) == Some(&GAP);
        extent.start -= usize::from(is_faulty(2 * index) && is_gap(extent.start.checked_sub(1)));
        extent.end += usize::from(is_faulty(2 * index + 1) && is_gap(Some(extent.end)));
        let words = letters.bytes(&(letters.nearest_gap(extent.start)..letters.nearest_gap(extent.end)));
        (!words.is_empty()).then(|| (id.to_string(), with_punctuation(text, words)))
    });
    placed.collect()
}

/// A fuller transcription than the one indexed has a lost passage between its neighbours.
fn place_lost(passages: &[Passage], text: &str, placed: &mut Alignment) {
    for [before, lost, after] in passages.array_windows() {
        if lost.kind == Kind::Lost
            && let (Some(before), Some(after)) = (placed.get(&before.id), placed.get(&after.id))
            && let Some(between) = text.get(before.end..after.start)
            && Letters::of(between).letters.len() > MAX_SEAM
        {
            let start = after.start - between.trim_start().len();
            placed.entry(lost.id.clone()).or_insert(start..start + between.trim().len());
        }
    }
}

/// As much of a passage's opening and closing words as can be sought.
fn outermost_letters(words: [&str; 2]) -> [Vec<char>; 2] {
    let [mut opens, mut closes] = words.map(|words| Letters::of(words).letters);
    opens.truncate(MAX_LETTERS);
    closes.drain(..closes.len().saturating_sub(MAX_LETTERS));
    [opens, closes]
}

/// The best chain that ends at or before each letter, as its score and its last candidate: a Fenwick tree.
struct BestBefore(Vec<Option<(f64, u32)>>);

impl BestBefore {
    fn offer(&mut self, mut end: usize, score: f64, candidate: usize) {
        while let Some(best) = self.0.get_mut(end) {
            if best.is_none_or(|(best, _)| score > best) {
                *best = Some((score, candidate as u32));
            }
            end |= end + 1;
        }
    }

    fn at(&self, letter: usize) -> Option<usize> {
        let nodes = std::iter::successors(Some(letter), |node| (node & (node + 1)).checked_sub(1));
        let best = nodes.filter_map(|node| self.0[node]).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, candidate)| candidate as usize)
    }
}

/// The candidate chosen for each anchor that has one. The candidates come in the order of their anchors.
fn best_chain(candidates: &[Candidate]) -> BTreeMap<usize, &Candidate> {
    let mut best: Vec<(f64, Option<usize>)> = Vec::with_capacity(candidates.len());
    let letters = candidates.iter().map(|candidate| candidate.found.letters.end).max().unwrap_or(0);
    let mut best_before = BestBefore(vec![None; letters + 1]);
    for rivals in candidates.chunk_by(|one, other| one.anchor == other.anchor) {
        let first = best.len();
        for candidate in rivals {
            let (mut score, mut previous) = (0.0, None);
            let mut weigh = |index: usize| {
                if best[index].0 + MEETING_BONUS > score
                    && let Some(link) = candidates[index].link(candidate)
                    && best[index].0 + link > score
                {
                    (score, previous) = (best[index].0 + link, Some(index));
                }
            };
            best_before.at(candidate.found.letters.start).into_iter().for_each(&mut weigh);
            (first.saturating_sub(NEIGHBOURS)..first).for_each(weigh);
            best.push((score + candidate.score(), previous));
        }
        for (index, candidate) in (first..).zip(rivals) {
            best_before.offer(candidate.found.letters.end, best[index].0, index);
        }
    }
    let end = (0..best.len()).rev().max_by(|a, b| best[*a].0.total_cmp(&best[*b].0));
    let chosen = std::iter::successors(end, |index| best[*index].1);
    chosen.map(|index| (candidates[index].anchor, &candidates[index])).collect()
}

/// The letters of a passage. One garbled anchor is made good by the neighbouring passage, if the other is firm.
fn extent(chain: &BTreeMap<usize, &Candidate>, passage: usize) -> Option<Range<usize>> {
    let at = |anchor: usize| chain.get(&anchor).copied();
    let (before, opens) = ((2 * passage).checked_sub(1).and_then(at), at(2 * passage));
    let (closes, after) = (at(2 * passage + 1), at(2 * passage + 2));
    let meet = |one: Option<&Candidate>, other: Option<&Candidate>| {
        one.zip(other).is_some_and(|(one, other)| one.meets(other) && (one.is_sure() || other.is_sure()))
    };
    let (joins_before, joins_after) = (meet(before, opens), meet(closes, after));
    let sure =
        |candidate: Option<&Candidate>| candidate.filter(|c| c.is_sure()).map(|c| c.found.letters.clone());
    let start = if joins_before {
        opens.map(|c| c.found.letters.start)
    } else {
        sure(opens).map(|found| found.start)
    };
    let end =
        if joins_after { after.map(|c| c.found.letters.start) } else { sure(closes).map(|found| found.end) };
    match (start, end) {
        (Some(start), Some(end)) => Some(start..end),
        (Some(start), None) if joins_before => {
            Some(start..closes.map(|c| c.found.letters.end).or(sure(after).map(|found| found.start))?)
        }
        (None, Some(end)) if joins_after => {
            Some(opens.map(|c| c.found.letters.start).or(sure(before).map(|found| found.end))?..end)
        }
        _ => None,
    }
}

/// Takes in the quotation marks and stops that cling to the first and last words.
fn with_punctuation(text: &str, words: Range<usize>) -> Range<usize> {
    let start = text[..words.start].trim_end_matches(['(', '[', '“', '‘', '«']).len();
    let is_stop = |c: char| ".,;:!?)]”’»".contains(c);
    let rest = text[words.end..].trim_start_matches(|c| is_stop(c) || c == '"');
    // Old printers set a space before a colon.
    let rest =
        rest.strip_prefix(" :").or(rest.strip_prefix(" ;")).or(rest.strip_prefix(" .")).unwrap_or(rest);
    start..text.len() - rest.len()
}
