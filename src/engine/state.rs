//! Where a game stands.

use std::hash::{Hash, Hasher};

use super::hand::Hand;
use super::history::History;
use super::passes::Passes;
use crate::apparatus::ClauseId;
use crate::compile::{Game, Kind, MarkRules, Pass, PileId, Square, Verdict};

/// The step number of a turn that has not begun.
pub(super) const NOT_BEGUN: usize = usize::MAX;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Heap {
    pub count: i32,
    pub marks: u32,
}

/// How many words it takes to give each square a bit, and nowhere too.
pub(super) fn words_for(square_count: usize) -> usize {
    (square_count + 1).div_ceil(64)
}

/// Where the counts and bits of one kind of pile are in a [`Position`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    pub pile: usize,
    pub heaps: usize,
    pub words: usize,
}

impl Layer {
    pub fn new(pile: PileId, square_count: usize) -> Self {
        let stride = square_count + 1;
        Self { pile: pile.0, heaps: pile.0 * stride, words: pile.0 * words_for(square_count) }
    }

    /// The index of its heap on a square.
    #[inline(always)]
    pub fn at(self, square: i32) -> usize {
        self.heaps + square as usize
    }

    /// The squares of its nth word that hold any pieces.
    pub fn occupied(self, word: usize) -> Plane {
        Plane(2 * (self.words + word))
    }
}

/// Where the bits for sixty-four squares are in a [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plane(usize);

impl Plane {
    /// Those of the squares that hold two pieces or more.
    pub fn crowded(self) -> Self {
        Self(self.0 | 1)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Cursor {
    pub mover: usize,
    pub next: usize,
    pub step: usize,
    pub thrown: i32,
    pub again: bool,
}

/// All that the rules can see, but for the number of the turn and the positions gone before.
#[derive(Debug, Default, Eq)]
pub struct Position {
    /// By pile, then square. Square 0 is nowhere and always empty, so reading it needs no test.
    pub(super) heaps: Vec<Heap>,
    /// By pile, then sixty-four squares: a bit for each heap of at least one piece, and of at least two.
    pub(super) bits: Vec<[u64; 2]>,
    pub(super) totals: Vec<i32>,
    pub(super) passes: Passes,
    pub(super) hands: Vec<Hand>,
    pub(super) variables: Vec<i32>,
    pub(super) cursor: Cursor,
    square_count: usize,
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
    /// Fingerprints of the positions in which turns began, if a rule asks.
    pub(super) seen: History,
}

// Written out so that `clone_from` reuses its buffers, which a derived one does not.
impl Clone for Position {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.heaps.clone_from(&source.heaps);
        self.bits.clone_from(&source.bits);
        self.totals.clone_from(&source.totals);
        self.passes.clone_from(&source.passes);
        self.hands.clone_from(&source.hands);
        self.variables.clone_from(&source.variables);
        (self.cursor, self.square_count) = (source.cursor, source.square_count);
    }
}

// The bits and totals follow from the heaps, and so are left out of both of these.
impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        // With no early way out, many heaps are compared at once.
        let unlike = |(a, b): (&Heap, &Heap)| (a.count ^ b.count) as u32 | a.marks ^ b.marks;
        (self.cursor, self.square_count, self.heaps.len())
            == (other.cursor, other.square_count, other.heaps.len())
            && self.heaps.iter().zip(&other.heaps).map(unlike).fold(0, |any, it| any | it) == 0
            && (&self.hands, &self.variables, &self.passes) == (&other.hands, &other.variables, &other.passes)
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.heaps, &self.passes, &self.hands, &self.variables, self.cursor).hash(hasher);
    }
}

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

impl Position {
    #[inline(always)]
    pub(super) fn squares(&self, plane: Plane) -> u64 {
        self.bits.as_flattened()[plane.0]
    }

    #[inline(always)]
    pub(super) fn heap(&self, layer: Layer, square: i32) -> Heap {
        self.heaps[layer.at(square)]
    }

    /// Each heap that is not empty, with its index.
    pub(super) fn occupied_heaps(&self) -> impl Iterator<Item = (usize, Heap)> {
        let (stride, words) = (self.square_count + 1, words_for(self.square_count));
        self.bits.iter().enumerate().flat_map(move |(word, [occupied, _])| {
            let first = word / words * stride + word % words * 64;
            set_bits(*occupied).map(move |bit| (first + bit, self.heaps[first + bit]))
        })
    }

    /// Adds one or more pieces to a square that is not nowhere.
    #[inline(always)]
    pub(super) fn add(&mut self, layer: Layer, square: i32, arriving: Heap, rules: &MarkRules) {
        let (index, square) = (layer.at(square), square as usize);
        let heap = &mut self.heaps[index];
        let joined = (heap.marks | arriving.marks) & rules.joining_any
            | heap.marks & arriving.marks & rules.joining_all;
        heap.marks = if heap.count == 0 { arriving.marks } else { joined };
        heap.count += arriving.count;
        let [occupied, crowded] = &mut self.bits[layer.words + square / 64];
        *occupied |= 1 << (square % 64);
        *crowded |= u64::from(heap.count > 1) << (square % 64);
        self.totals[layer.pile] += arriving.count;
    }

    /// Lifts one or more pieces, no more than there are, and those of an earlier pass first.
    #[inline(always)]
    pub(super) fn lift(&mut self, layer: Layer, square: i32, count: i32, rules: &MarkRules) -> Heap {
        let (index, square) = (layer.at(square), square as usize);
        let heap = &mut self.heaps[index];
        self.totals[layer.pile] -= count;
        if !self.passes.all().is_empty() {
            self.passes.trim(index, heap.count - count);
        }
        let [occupied, crowded] = &mut self.bits[layer.words + square / 64];
        if heap.count == count {
            *occupied &= !(1 << (square % 64));
            *crowded &= !(1 << (square % 64));
            return std::mem::take(heap);
        }
        *crowded &= !(u64::from(heap.count == count + 1) << (square % 64));
        let leaving = Heap { count, marks: heap.marks & rules.with_leavers };
        *heap = Heap { count: heap.count - count, marks: heap.marks & rules.with_stayers };
        leaving
    }
}

impl State {
    /// An empty board, before the setup.
    pub(super) fn empty(game: &Game) -> Self {
        let square_count = game.board.square_count();
        let piles = game.pieces.piles.len();
        let end = Layer::new(PileId(piles), square_count);
        let position = Position {
            heaps: vec![Heap::default(); end.heaps],
            bits: vec![[0; 2]; end.words],
            totals: vec![0; piles],
            passes: Passes::default(),
            hands: vec![Hand::default(); game.players.len()],
            variables: game.initial_values.clone(),
            cursor: Cursor { step: NOT_BEGUN, ..Cursor::default() },
            square_count,
        };
        let progress = Progress { status: Status::Playing, turn: 0, acts: 0, moves: 0, captured: 0 };
        Self { position, progress, record: Vec::new(), seen: History::default() }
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
        self.position.heap(Layer::new(pile, self.position.square_count), square.0 as i32)
    }

    /// The pieces that are not on the first pass of their track over their square, with their number.
    pub fn later_passes(&self, game: &Game) -> Vec<(PileId, Square, Pass, i32)> {
        let stride = self.position.square_count + 1;
        let groups = self.position.passes.all().iter().map(|group| {
            let square = Square((group.heap % stride) as u32);
            (PileId(group.heap / stride), square, game.board.passes[group.pass as usize - 1], group.count)
        });
        groups.collect()
    }

    /// How many such pieces are in the game, stores included.
    pub fn total(&self, pile: PileId) -> i32 {
        self.position.totals[pile.0]
    }

    /// The throws that a player holds, least first.
    pub fn hand(&self, player: usize) -> impl Iterator<Item = i32> {
        self.position.hands[player]
            .iter()
            .flat_map(|held| std::iter::repeat_n(held.value, held.count as usize))
    }

    /// See [`crate::compile::Variable::first`].
    pub fn variables(&self) -> &[i32] {
        &self.position.variables
    }

    pub fn record(&self) -> &[(Kind, i32)] {
        &self.record
    }
}

/// The places of the ones in a number, least first.
#[inline(always)]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
