//! Where a game stands.

mod hands;
mod heaps;
mod laps;
mod layout;
mod places;
mod position;

pub(super) use heaps::Heap;
pub(super) use laps::Lap;
pub(super) use layout::{Cell, Hand, Layer, Layout};
pub use position::Position;
pub(super) use position::{NOT_BEGUN, mixed, set_bits};

use crate::apparatus::ClauseId;
use crate::compile::{Game, Kind, Pass, PileId, Square, Verdict};
use crate::plan::words_for;
use position::{Bookmark, Rare};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    Playing,
    Finished {
        verdict: Verdict,
        clause: ClauseId,
    },
    /// There is no move, and no rule says what then.
    Stalled,
    /// Stopped by the turn limit.
    Capped,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    pub status: Status,
    pub turn: u32,
    /// Throws and moves in this turn.
    pub acts: u32,
    pub moves: u64,
    pub captured: u64,
}

#[derive(Debug)]
pub struct State {
    pub(super) position: Position,
    pub(super) progress: Progress,
    pub(super) record: Vec<(Kind, i32)>,
    /// Fingerprints of the different positions in which turns began, if a rule asks.
    pub(super) seen: Vec<u64>,
}

/// A state to come back to, without a copy of it.
pub(super) struct Checkpoint {
    position: Bookmark,
    progress: Progress,
    recorded: usize,
    seen: usize,
}

// Written out so that `clone_from` reuses its buffers, which a derived one does not.
impl Clone for State {
    fn clone(&self) -> Self {
        let Self { position, progress, record, seen } = self;
        Self { position: position.clone(), progress: *progress, record: record.clone(), seen: seen.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.position.clone_from(&source.position);
        self.progress = source.progress;
        self.record.clone_from(&source.record);
        self.seen.clone_from(&source.seen);
    }
}

impl State {
    /// An empty board, before the setup.
    pub(super) fn empty(game: &Game) -> Self {
        let progress = Progress { status: Status::Playing, turn: 0, acts: 0, moves: 0, captured: 0 };
        Self { position: Position::empty(game), progress, record: Vec::new(), seen: Vec::new() }
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.position.layout
    }

    /// Each checkpoint must be undone, and a later one first.
    pub(super) fn checkpoint(&mut self) -> Checkpoint {
        let (recorded, seen) = (self.record.len(), self.seen.len());
        Checkpoint { position: self.position.bookmark(), progress: self.progress, recorded, seen }
    }

    pub(super) fn undo(&mut self, to: Checkpoint) {
        self.position.go_back(to.position);
        self.progress = to.progress;
        self.record.truncate(to.recorded);
        self.seen.truncate(to.seen);
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn status(&self) -> Status {
        self.progress.status
    }

    pub fn mover(&self) -> usize {
        self.position.cursor.mover
    }

    /// Whose turn will be next, as things stand.
    pub fn next_player(&self) -> usize {
        self.position.cursor.next
    }

    /// Among the steps of the turn.
    pub fn step(&self) -> usize {
        self.position.cursor.step
    }

    /// Whether the last throw of this turn was one that says `again`.
    pub fn again(&self) -> bool {
        self.position.cursor.again
    }

    /// The number of the present turn, from 1; once the game is over, how many were played.
    pub fn turn(&self) -> u32 {
        self.progress.turn
    }

    pub fn moves_played(&self) -> u64 {
        self.progress.moves
    }

    /// How many pieces have been taken, by all players together.
    pub fn captured(&self) -> u64 {
        self.progress.captured
    }

    pub fn count(&self, pile: PileId, square: Square) -> i32 {
        self.heap(pile, square).count
    }

    /// One bit for each of [`crate::compile::Pieces::marks`].
    pub fn marks(&self, pile: PileId, square: Square) -> u32 {
        self.heap(pile, square).marks
    }

    fn heap(&self, pile: PileId, square: Square) -> Heap {
        self.position.heap(self.layout().layer(pile), square.0 as i32)
    }

    /// Shows each square that has such pieces, with their count and marks.
    #[inline]
    pub fn for_each_heap(&self, pile: PileId, mut look: impl FnMut(Square, i32, u32)) {
        let layer = self.layout().layer(pile);
        for word in 0..words_for(self.layout().square_count) {
            for square in set_bits(self.position.bits(layer.bits(word, false))).map(|bit| 64 * word + bit) {
                let Heap { count, marks } = self.position.heap(layer, square as i32);
                look(Square(square as u32), count, marks);
            }
        }
    }

    /// Shows each value of which a player holds throws, with their count.
    #[inline]
    pub fn for_each_held(&self, player: usize, mut look: impl FnMut(i32, i32)) {
        let hand = Hand::of(player);
        let mut show = |value| look(value, self.position.held(hand, value));
        match self.position.small_values(hand) {
            Some(values) => set_bits(values).for_each(|value| show(value as i32)),
            None => self.position.values_held(hand).into_iter().for_each(show),
        }
    }

    /// The pieces that are not on the first pass of their track over their square, with their number.
    pub fn later_passes(&self, game: &Game) -> Vec<(PileId, Square, Pass, i32)> {
        let stride = self.layout().square_count + 1;
        let groups = self.position.rare.iter().filter_map(|(rare, count)| {
            let Rare::Pieces(heap, pass) = *rare else { return None };
            let (heap, pass) = (heap.0 - self.layout().heaps, game.board.passes[pass as usize - 1]);
            Some((PileId(heap / stride), Square((heap % stride) as u32), pass, *count))
        });
        groups.collect()
    }

    /// How many such pieces are in the game, stores included.
    pub fn total(&self, pile: PileId) -> i32 {
        self.position.number(self.layout().layer(pile).total)
    }

    /// The throws that a player holds, least first.
    pub fn hand(&self, player: usize) -> impl Iterator<Item = i32> {
        let hand = Hand::of(player);
        let all_of = move |value| std::iter::repeat_n(value, self.position.held(hand, value) as usize);
        self.position.values_held(hand).into_iter().flat_map(all_of)
    }

    /// See [`crate::compile::Variable::first`].
    pub fn variable(&self, index: usize) -> i32 {
        self.position.number(self.layout().variable(index))
    }

    pub fn record(&self) -> &[(Kind, i32)] {
        &self.record
    }
}
