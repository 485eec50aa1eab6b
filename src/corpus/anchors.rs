//! Where in a text the opening and closing words of passages may stand, at a cost that grows only with the text.
//!
//! A short text is read through for each anchor. In a long one, the anchors that stand just once, letter for letter
//! and in order, are *pins*, and the others are sought only between these.

use std::ops::Range;

use itertools::Itertools;

use super::grams::Grams;
use super::nearly::{self, Likeness};

const LIKENESSES_PER_ANCHOR: usize = 48;
/// How many letters may be read for all the anchors together.
const LETTERS_READ: usize = 40_000_000;
/// How many places are tried for an anchor, where there is too much to read.
const PLACES_TRIED: usize = 64;
/// An anchor whose rarest letters stand more often than this is not worth trying as a pin.
const MAX_PIN_TRIALS: usize = 4096;
/// How many pins on either side an anchor may pass, since a pin can be a coincidence.
const SLACK: usize = 2;

#[derive(Clone, Copy)]
struct Pin {
    anchor: usize,
    letter: usize,
}

/// The likenesses of each anchor.
pub fn likenesses(anchors: &[Vec<char>], text: &[char]) -> Vec<Vec<Likeness>> {
    let allowance = LETTERS_READ / anchors.len().max(1);
    let grams = (text.len() > allowance).then(|| Grams::of(text));
    let mut pins = vec![Pin { anchor: 0, letter: 0 }];
    pins.extend(grams.iter().flat_map(|grams| in_order(&unique(anchors, text, grams))));
    pins.push(Pin { anchor: anchors.len(), letter: text.len() });
    let search = |(anchor, letters): (usize, &Vec<char>)| {
        let next = pins.partition_point(|pin| pin.anchor <= anchor);
        let (before, after) = (pins[next - 1], pins[next]);
        let share = (anchor - before.anchor) as f64 / (after.anchor - before.anchor) as f64;
        let expected = before.letter + (share * (after.letter - before.letter) as f64) as usize;
        let last = pins[(next + SLACK).min(pins.len() - 1)].letter + 2 * letters.len();
        let window = pins[next.saturating_sub(1 + SLACK)].letter..last.min(text.len());
        let stretches = match &grams {
            Some(grams) if window.len() > allowance => promising(letters, grams, &window, expected),
            _ => vec![window],
        };
        nearly::likenesses(letters, text, &stretches, expected, LIKENESSES_PER_ANCHOR)
    };
    anchors.iter().enumerate().map(search).collect()
}

/// The anchors that stand exactly once.
fn unique(anchors: &[Vec<char>], text: &[char], grams: &Grams) -> Vec<Pin> {
    let pin = |(anchor, letters): (usize, &Vec<char>)| {
        let mut starts = grams.starts(letters)?;
        let mut exact =
            starts.by_ref().take(MAX_PIN_TRIALS).filter(|start| text[*start..].starts_with(letters));
        let (letter, again) = (exact.next()?, exact.next());
        (again.is_none() && starts.next().is_none()).then_some(Pin { anchor, letter })
    };
    anchors.iter().enumerate().filter_map(pin).collect()
}

/// The most pins that stand in the order of their anchors.
fn in_order(pins: &[Pin]) -> Vec<Pin> {
    // For each length of chain, the pin with which it ends earliest.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pins.len());
    for (index, pin) in pins.iter().enumerate() {
        let length = ends.partition_point(|end| pins[*end].letter <= pin.letter);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let chain = std::iter::successors(ends.last().copied(), |index| previous[*index]);
    let mut chain: Vec<Pin> = chain.map(|index| pins[index]).collect();
    chain.reverse();
    chain
}

/// The stretches of the window, in order and apart, that have the anchor's rarest runs of letters.
fn promising(anchor: &[char], grams: &Grams, window: &Range<usize>, expected: usize) -> Vec<Range<usize>> {
    let mut starts = Vec::new();
    for (offset, places) in grams.hits(anchor, window) {
        let room = (PLACES_TRIED - starts.len()).min(places.len());
        let nearest = places.partition_point(|place| (*place as usize) < expected);
        let first = nearest.saturating_sub(room / 2).min(places.len() - room);
        starts.extend(places[first..][..room].iter().map(|place| (*place as usize).saturating_sub(offset)));
    }
    starts.sort_unstable();
    let margin = anchor.len() / 2;
    let around = |start: usize| start.saturating_sub(margin)..(start + anchor.len() + margin).min(window.end);
    let merge =
        |a: Range<usize>, b: Range<usize>| if b.start <= a.end { Ok(a.start..b.end) } else { Err((a, b)) };
    starts.into_iter().map(around).coalesce(merge).collect()
}
