//! Kalah with six holes and four seeds, as in `variants/controls/kalah.lud`.

use std::cmp::Ordering;
use std::fmt;

use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Player, pick};

const HOLES: usize = 6;
const SEEDS: u8 = 4;
/// South's holes and store, then north's, in the order of sowing.
const PITS: usize = 2 * (HOLES + 1);

/// The pit to be sown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(usize);

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter_a = if self.0 < HOLES { b'A' } else { b'a' };
        write!(f, "{}", char::from(letter_a + (self.0 % (HOLES + 1)) as u8))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// None if the game is drawn.
    pub winner: Option<Player>,
    /// South's, then north's.
    pub scores: [u8; 2],
}

#[derive(Clone, Debug)]
pub struct Kalah {
    pits: [u8; PITS],
    mover: Player,
}

fn first_hole(player: Player) -> usize {
    player as usize * (HOLES + 1)
}

fn store(player: Player) -> usize {
    first_hole(player) + HOLES
}

impl Kalah {
    pub fn new() -> Self {
        let mut pits = [SEEDS; PITS];
        pits[store(Player::South)] = 0;
        pits[store(Player::North)] = 0;
        Self { pits, mover: Player::South }
    }

    fn seeds_in_row(&self, player: Player) -> u8 {
        self.pits[first_hole(player)..store(player)].iter().sum()
    }

    /// Replaces the contents of `moves`. The game must not be over.
    pub fn legal_moves(&self, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend((first_hole(self.mover)..store(self.mover)).filter(|pit| self.pits[*pit] > 0).map(Move));
    }

    pub fn play(&mut self, Move(mut pit): Move) {
        let (own_store, other_store) = (store(self.mover), store(self.mover.opponent()));
        let mut seeds = std::mem::take(&mut self.pits[pit]);
        while seeds > 0 {
            pit = if pit + 1 == PITS { 0 } else { pit + 1 };
            if pit != other_store {
                self.pits[pit] += 1;
                seeds -= 1;
            }
        }
        if pit == own_store {
            return;
        }
        let opposite = 2 * HOLES - pit;
        let is_own_hole = (first_hole(self.mover)..own_store).contains(&pit);
        if is_own_hole && self.pits[pit] == 1 && self.pits[opposite] > 0 {
            self.pits[own_store] += 1 + self.pits[opposite];
            self.pits[pit] = 0;
            self.pits[opposite] = 0;
        }
        self.mover = self.mover.opponent();
    }

    /// None until the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        if self.seeds_in_row(Player::South) > 0 && self.seeds_in_row(Player::North) > 0 {
            return None;
        }
        let scores =
            [Player::South, Player::North].map(|side| self.pits[store(side)] + self.seeds_in_row(side));
        let winner = match scores[0].cmp(&scores[1]) {
            Ordering::Greater => Some(Player::South),
            Ordering::Less => Some(Player::North),
            Ordering::Equal => None,
        };
        Some(Outcome { winner, scores })
    }
}

impl Default for Kalah {
    fn default() -> Self {
        Self::new()
    }
}

/// Plays a game of uniformly random moves, and returns how many were made.
pub fn random_game(rng: &mut Xoshiro256PlusPlus) -> u64 {
    let (mut game, mut moves, mut played) = (Kalah::new(), Vec::with_capacity(HOLES), 0);
    while game.outcome().is_none() {
        game.legal_moves(&mut moves);
        game.play(pick(&moves, rng));
        played += 1;
    }
    played
}
