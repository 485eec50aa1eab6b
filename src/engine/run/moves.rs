//! Moves, and the steps of their paths.

use crate::compile::MAX_CHOICES;
use crate::engine::state::{Cell, Position};

/// A move, meaningful only in the position in which it was found and under the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(in crate::engine) form: u16,
    /// Which of the paths open to its motion it takes.
    pub(in crate::engine) branch: i32,
    pub(in crate::engine) choices: [i32; MAX_CHOICES],
}

impl Move {
    /// Its index among the forms of a side.
    pub fn form(&self) -> usize {
        self.form.into()
    }

    /// Whether the two are made of the same choices, whatever their forms.
    pub fn chooses_like(&self, other: &Move) -> bool {
        self.choices == other.choices && self.branch == other.branch
    }

    /// A move of at most two choices.
    #[inline(always)]
    pub(in crate::engine) fn with(form: u16, branch: i32, first: i32, second: i32) -> Self {
        Self { form, branch, choices: [first, second, 0, 0, 0, 0] }
    }
}

/// What the game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    /// A throw of this table of [`crate::compile::Game::throws`].
    Throw(usize),
    /// One of the legal moves, of which there is at least one.
    Move,
    Over,
}

#[derive(Clone, Copy, Debug)]
pub struct PathStep {
    pub square: i32,
    pub pass: i32,
    pub link: Option<u16>,
    /// The `skip` that made this step not count.
    pub skip: Option<u16>,
    /// Only a walk that looks for what is refused takes a closed link.
    pub is_closed: bool,
}

impl PathStep {
    pub fn plain(square: i32, pass: i32) -> Self {
        Self { square, pass, link: None, skip: None, is_closed: false }
    }
}

/// The legal moves for each pattern of occupied squares, from the `shift`th bit of a cell on.
pub struct Menu {
    pub occupied: Cell,
    pub shift: u32,
    pub lists: Box<[Box<[Move]>]>,
}

impl Menu {
    #[inline(always)]
    pub fn moves(&self, position: &Position) -> &[Move] {
        &self.lists[(position.bits(self.occupied) >> self.shift) as usize & (self.lists.len() - 1)]
    }
}
