//! A game told in a terminal as it goes on.

use super::board::TextBoard;
use super::transcript::Narrator;
use super::{Entry, Session};
use crate::engine::Position;

/// When the board is drawn, besides at the start and the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boards {
    /// Only at the start and the end
    Ends,
    /// After each turn
    Turn,
    /// After each move
    Move,
}

pub struct Commentary<'a> {
    narrator: Narrator<'a>,
    diagram: TextBoard<'a>,
    boards: Boards,
    told: usize,
    has_news: bool,
    drawn: Option<Position>,
    /// To stand under the next move that is told.
    pub remark: String,
}

impl<'a> Commentary<'a> {
    pub fn new(session: &Session<'a>, boards: Boards) -> Self {
        let diagram = TextBoard::new(session.game());
        let boards = if diagram.is_drawn() { boards } else { Boards::Ends };
        Self {
            narrator: Narrator::new(session),
            diagram,
            boards,
            told: 0,
            has_news: false,
            drawn: None,
            remark: String::new(),
        }
    }

    /// The first board, with its key.
    pub fn opening(&mut self, session: &Session) -> String {
        format!("{}{}\n", self.board(session).trim_end_matches('\n').to_owned() + "\n", self.diagram.legend())
    }

    /// The board between blank lines, unless it has just been drawn.
    pub fn board(&mut self, session: &Session) -> String {
        if self.drawn.as_ref() == Some(session.state().position()) {
            return String::new();
        }
        (self.drawn, self.has_news) = (Some(session.state().position().clone()), false);
        format!("\n{}\n", self.diagram.position(session.state()))
    }

    /// What has happened since this was last called.
    pub fn news(&mut self, session: &Session) -> String {
        let mut text = String::new();
        for entry in &session.entries()[self.told..] {
            match entry {
                Entry::Turn { .. } if self.has_news && self.boards != Boards::Ends => {
                    text += &self.board(session)
                }
                Entry::Move { .. } => self.has_news = true,
                _ => {}
            }
            text += &self.narrator.line(entry).for_terminal();
            if matches!(entry, Entry::Move { .. }) {
                text += &std::mem::take(&mut self.remark);
            }
        }
        self.told = session.entries().len();
        if self.has_news && self.boards == Boards::Move { text + &self.board(session) } else { text }
    }

    /// Takes up the story from where the game now stands, as after an undo.
    pub fn skip_to(&mut self, session: &Session) {
        (self.told, self.drawn) = (session.entries().len(), None);
    }
}
