//! Placing passages in a transcription by their opening and closing words.
//!
//! Each such *anchor* has several likenesses in a noisy text. The best chain of them in the order of the source
//! is chosen, and a close that meets the next opening counts for much: together they are a longer anchor.

use std::collections::BTreeMap;
use std::ops::Range;

use super::nearly::{Likeness, MAX_LETTERS, likenesses};
use super::spelling::Letters;
use super::{Kind, Passage};

const LIKENESSES_PER_ANCHOR: usize = 48;
/// How many anchors in a row a transcription may lack.
const MAX_SKIPPED_ANCHORS: usize = 200;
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

/// The bytes of `text` that each passage covers, by id. A passage that cannot be found is left out.
pub fn align(passages: &[Passage], text: &str) -> BTreeMap<String, Range<usize>> {
    let anchored: Vec<(&str, [&str; 2])> = passages
        .iter()
        .filter_map(|passage| {
            Some((passage.id.as_str(), [passage.opens.as_deref()?, passage.closes.as_deref()?]))
        })
        .collect();
    let letters = Letters::of(text);
    let anchors = anchored.iter().flat_map(|(_, anchors)| anchors).enumerate();
    let candidates: Vec<Candidate> =
        anchors.flat_map(|(anchor, words)| candidates(anchor, words, &letters)).collect();
    let chain = best_chain(&candidates);
    let placed = anchored.iter().enumerate().filter_map(|(index, (id, _))| {
        let extent = extent(&chain, index)?;
        let words = letters.bytes(&(letters.nearest_gap(extent.start)..letters.nearest_gap(extent.end)));
        (!words.is_empty()).then(|| (id.to_string(), with_punctuation(text, words)))
    });
    let mut placed = placed.collect();
    place_lost(passages, text, &mut placed);
    placed
}

/// A fuller transcription than the one indexed has a lost passage between its neighbours.
fn place_lost(passages: &[Passage], text: &str, placed: &mut BTreeMap<String, Range<usize>>) {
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

fn candidates(anchor: usize, words: &str, text: &Letters) -> Vec<Candidate> {
    let letters = Letters::of(words).letters;
    let anchor_length = letters.len().min(MAX_LETTERS);
    let outermost = if anchor.is_multiple_of(2) { 0 } else { letters.len() - anchor_length };
    let sought = &letters[outermost..][..anchor_length];
    let found = likenesses(&text.letters, sought, anchor_length * 2 / 5, LIKENESSES_PER_ANCHOR);
    found.into_iter().map(|found| Candidate { anchor, found, anchor_length }).collect()
}

/// The candidate chosen for each anchor that has one. The candidates come in the order of their anchors.
fn best_chain(candidates: &[Candidate]) -> BTreeMap<usize, &Candidate> {
    let mut best: Vec<(f64, Option<usize>)> = Vec::with_capacity(candidates.len());
    for candidate in candidates {
        let first =
            candidates.partition_point(|earlier| earlier.anchor + MAX_SKIPPED_ANCHORS < candidate.anchor);
        let last = candidates.partition_point(|earlier| earlier.anchor < candidate.anchor);
        let (mut score, mut previous) = (0.0, None);
        for index in first..last {
            if best[index].0 + MEETING_BONUS > score
                && let Some(link) = candidates[index].link(candidate)
                && best[index].0 + link > score
            {
                (score, previous) = (best[index].0 + link, Some(index));
            }
        }
        best.push((score + candidate.score(), previous));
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
