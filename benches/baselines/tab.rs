//! Tab under the default readings of `variants/tab.lud`.
//!
//! Each player's squares are numbered along his own course, from 0 at the start of his home row to
//! the end of the enemy's.

use std::fmt;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;

use super::{Player, pick};

const TAB: usize = 1;
const HIGHEST_THROW: usize = 6;
/// The value of a throw, by the number of white sides showing.
const THROWS: [usize; 5] = [4, TAB, 2, 3, HIGHEST_THROW];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Start { from: usize },
    Carry { from: usize, throw: usize },
    Sow { from: usize, throw: usize },
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaiting {
    Throw,
    Move,
    Over { winner: Player },
}

#[derive(Clone, Copy, Debug, Default)]
struct Pile {
    men: usize,
    is_unstarted: bool,
    is_veteran: bool,
}

#[derive(Clone, Debug)]
struct Side {
    course: Vec<Pile>,
    men: usize,
    unstarted: usize,
    at_home: usize,
    has_thrown_tab: bool,
    /// How many throws of each value are held.
    hand: [u32; HIGHEST_THROW + 1],
}

#[derive(Clone, Debug)]
pub struct Tab {
    length: usize,
    sides: [Side; 2],
    mover: Player,
    awaiting: Awaiting,
    moves: Vec<Move>,
}

impl Tab {
    pub fn new(length: usize) -> Self {
        let mut course = vec![Pile::default(); 4 * length];
        course[..length].fill(Pile { men: 1, is_unstarted: true, is_veteran: false });
        let hand = [0; HIGHEST_THROW + 1];
        let side =
            Side { course, men: length, unstarted: length, at_home: length, has_thrown_tab: false, hand };
        let sides = [side.clone(), side];
        Self { length, sides, mover: Player::South, awaiting: Awaiting::Throw, moves: Vec::new() }
    }

    pub fn awaiting(&self) -> Awaiting {
        self.awaiting
    }

    /// Empty unless a move is awaited.
    pub fn legal_moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn throw(&mut self, value: usize) {
        let side = self.own_mut();
        side.has_thrown_tab |= value == TAB;
        side.hand[value] += u32::from(side.has_thrown_tab);
        if matches!(value, 2 | 3) {
            self.offer_moves();
        }
    }

    pub fn play(&mut self, chosen: Move) {
        match chosen {
            Move::Start { from } => self.advance(from, TAB, false),
            Move::Carry { from, throw } => self.advance(from, throw, false),
            Move::Sow { from, throw } => self.advance(from, throw, true),
            Move::Keep => return self.end_turn(),
        }
        if self.sides[self.mover.opponent() as usize].men == 0 {
            self.moves.clear();
            self.awaiting = Awaiting::Over { winner: self.mover };
        } else {
            self.offer_moves();
        }
    }

    fn own(&self) -> &Side {
        &self.sides[self.mover as usize]
    }

    fn own_mut(&mut self) -> &mut Side {
        &mut self.sides[self.mover as usize]
    }

    /// Whether this pile turns back into row 2 at the end of row 3.
    fn circles(&self, from: usize) -> bool {
        self.own().course[from].is_veteran || self.sides.iter().all(|side| side.at_home == 0)
    }

    fn next_square(&self, square: usize, circles: bool) -> usize {
        match square + 1 {
            next if next == 3 * self.length && circles => self.length,
            next if next == 4 * self.length => 2 * self.length,
            next => next,
        }
    }

    fn destination(&self, from: usize, throw: usize) -> usize {
        let circles = self.circles(from);
        (0..throw).fold(from, |square, _| self.next_square(square, circles))
    }

    fn is_open(&self, square: usize) -> bool {
        self.own().unstarted == 0 || self.own().course[square].men == 0
    }

    fn offer_moves(&mut self) {
        let mut moves = std::mem::take(&mut self.moves);
        moves.clear();
        let own = self.own();
        if own.hand[TAB] > 0 {
            let next_to_start = own.course[..self.length].iter().rposition(|pile| pile.is_unstarted);
            match next_to_start.filter(|from| self.is_open(from + 1)) {
                Some(from) => moves.push(Move::Start { from }),
                None => self.add_advances(TAB, &mut moves),
            }
        }
        let by_tab = moves.len();
        for throw in (TAB + 1..=HIGHEST_THROW).filter(|throw| own.hand[*throw] > 0) {
            self.add_advances(throw, &mut moves);
        }
        if moves.is_empty() {
            self.end_turn();
        } else {
            if moves.len() == by_tab {
                moves.push(Move::Keep);
            }
            self.awaiting = Awaiting::Move;
        }
        self.moves = moves;
    }

    fn add_advances(&self, throw: usize, moves: &mut Vec<Move>) {
        let own = self.own();
        for (from, pile) in own.course.iter().enumerate() {
            if pile.men == 0 || pile.is_unstarted {
                continue;
            }
            if own.unstarted == 0 || self.is_open(self.destination(from, throw)) {
                moves.push(Move::Carry { from, throw });
            }
            // There are piles only once every man has started, and then every square is open.
            if pile.men > 1 {
                moves.push(Move::Sow { from, throw });
            }
        }
    }

    fn advance(&mut self, from: usize, throw: usize, is_sown: bool) {
        let (pile, circles) = (self.own().course[from], self.circles(from));
        let (steps, men) =
            if is_sown { (throw.min(pile.men), throw.min(pile.men)) } else { (throw, pile.men) };
        self.own_mut().hand[throw] -= 1;
        self.sides[self.mover as usize].remove(from, men, self.length);
        let (mut square, mut is_veteran) = (from, pile.is_veteran);
        for _ in 0..steps {
            square = self.next_square(square, circles);
            is_veteran |= square >= 3 * self.length;
            if is_sown {
                self.land(square, 1, is_veteran);
            }
        }
        if !is_sown {
            self.land(square, men, is_veteran);
        }
    }

    fn land(&mut self, square: usize, men: usize, is_veteran: bool) {
        let length = self.length;
        let own = self.own_mut();
        own.course[square].men += men;
        own.course[square].is_veteran |= is_veteran;
        own.men += men;
        if square < length {
            own.at_home += men;
        }
        // The armies chase each other, so both count a row from the same end.
        let enemy_square = (3 - square / length) * length + square % length;
        let enemy = &mut self.sides[self.mover.opponent() as usize];
        enemy.remove(enemy_square, enemy.course[enemy_square].men, length);
    }

    fn end_turn(&mut self) {
        self.own_mut().hand[TAB + 1..].fill(0);
        self.moves.clear();
        self.mover = self.mover.opponent();
        self.awaiting = Awaiting::Throw;
    }

    /// The move as `variants/tab.lud` writes it. It must be legal in this position.
    pub fn notation(&self, chosen: Move) -> impl fmt::Display {
        fmt::from_fn(move |f| match chosen {
            Move::Start { from } => write!(f, "{}-{}", self.label(from), self.label(from + 1)),
            Move::Carry { from, throw } => {
                write!(f, "{}-{}", self.label(from), self.label(self.destination(from, throw)))
            }
            Move::Sow { from, throw } => write!(f, "{}*{throw}", self.label(from)),
            Move::Keep => write!(f, "keep"),
        })
    }

    /// The column and row as south sees them, on a board of up to 26 columns.
    fn label(&self, square: usize) -> String {
        let (row, along) = (square / self.length, square % self.length);
        let row = if self.mover == Player::South { row } else { 3 - row };
        let column = if row % 2 == 0 { along } else { self.length - 1 - along };
        format!("{}{}", char::from(b'a' + column as u8), row + 1)
    }
}

impl Side {
    fn remove(&mut self, square: usize, men: usize, length: usize) {
        let pile = &mut self.course[square];
        pile.men -= men;
        self.men -= men;
        if square < length {
            self.at_home -= men;
        }
        if pile.men == 0 {
            self.unstarted -= usize::from(pile.is_unstarted);
            *pile = Pile::default();
        }
    }
}

/// Four fair sticks.
pub fn random_throw(rng: &mut Xoshiro256PlusPlus) -> usize {
    THROWS[(rng.next_u32() >> 28).count_ones() as usize]
}

/// Plays a game of uniformly random moves, and returns how many were made.
pub fn random_game(length: usize, rng: &mut Xoshiro256PlusPlus) -> u64 {
    let (mut game, mut played) = (Tab::new(length), 0);
    loop {
        match game.awaiting() {
            Awaiting::Throw => game.throw(random_throw(rng)),
            Awaiting::Move => {
                game.play(pick(game.legal_moves(), rng));
                played += 1;
            }
            Awaiting::Over { .. } => return played,
        }
    }
}
