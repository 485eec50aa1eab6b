//! A game told as it goes on, in one small document after another.

use itertools::Itertools;

use super::document::Document;
use crate::apparatus::{Apparatus, Choices};
use crate::engine::Position;
use crate::session::board::TextBoard;
use crate::session::transcript::{Narrator, clauses_of, move_text, result_parts};
use crate::session::{Entry, GameResult, Session};
use crate::wording::abridged;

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
    pub remark: Option<String>,
}

impl<'a> Commentary<'a> {
    pub fn new(session: &Session<'a>, boards: Boards) -> Self {
        let diagram = TextBoard::new(session.game());
        let boards = if diagram.is_drawn() { boards } else { Boards::Ends };
        let narrator = Narrator::new(session);
        Self { narrator, diagram, boards, told: 0, has_news: false, drawn: None, remark: None }
    }

    /// The first board, with its key.
    pub fn add_opening(&mut self, document: &mut Document, session: &Session) {
        let mut board = self.draw(session);
        while board.ends_with("\n\n") {
            board.pop();
        }
        document.gap().lines(board + &self.diagram.legend()).gap();
    }

    /// The board between blank lines, unless it has just been drawn.
    pub fn add_board(&mut self, document: &mut Document, session: &Session) {
        if self.drawn.as_ref() != Some(session.state().position()) {
            document.gap().lines(self.draw(session)).gap();
        }
    }

    fn draw(&mut self, session: &Session) -> String {
        (self.drawn, self.has_news) = (Some(session.state().position().clone()), false);
        self.diagram.position(session.state())
    }

    /// What has happened since this was last called.
    pub fn news(&mut self, session: &Session) -> Document {
        let mut news = Document::default();
        for entry in &session.entries()[self.told..] {
            if matches!(entry, Entry::Turn { .. }) && self.has_news && self.boards != Boards::Ends {
                self.add_board(&mut news, session);
            }
            news.line_each(self.narrator.line(entry).for_terminal());
            if matches!(entry, Entry::Move { .. }) {
                self.has_news = true;
                news.line_each(self.remark.take());
            }
        }
        self.told = session.entries().len();
        if self.has_news && self.boards == Boards::Move {
            self.add_board(&mut news, session);
        }
        news
    }

    /// Takes up the story from where the game now stands, as after an undo.
    pub fn skip_to(&mut self, session: &Session) {
        (self.told, self.drawn) = (session.entries().len(), None);
    }
}

/// The title and file, and whatever has been chosen or set otherwise than the file has it.
pub fn heading(apparatus: &Apparatus, choices: &Choices) -> Document {
    let chosen = apparatus.departures(choices).map(|reading| apparatus.reading_label(reading));
    let changes =
        chosen.chain(choices.params.iter().map(|(name, value)| format!("{name}={value}"))).join(", ");
    let mut heading = Document::default();
    heading.paragraph(0, &format!("{} ({})", apparatus.title(), apparatus.file_name()));
    if !changes.is_empty() {
        heading.item("With ", &changes);
    }
    heading
}

pub fn add_result(document: &mut Document, apparatus: &Apparatus, result: &GameResult) {
    let (verdict, scores, record) = result_parts(apparatus, result);
    document.paragraph(0, &verdict).line_each(scores).paragraphs(0, record);
}

/// Whether moves can be picked by number, which they cannot if any is itself written as one.
pub fn moves_are_numbered(session: &Session) -> bool {
    session.legal_moves().iter().all(|info| info.notation.parse::<usize>().is_err())
}

/// The legal moves, one on each line.
pub fn add_menu(document: &mut Document, session: &Session) {
    const MOST: usize = 60;
    let (moves, is_numbered) = (session.legal_moves(), moves_are_numbered(session));
    document.line(&format!("{} may play:", session.mover()));
    for (number, info) in (1..).zip(moves).take(MOST) {
        let number = if is_numbered { format!("{number}.") } else { String::new() };
        let meaning = info.wording.clone().unwrap_or_else(|| clauses_of(session.apparatus(), info));
        document.line(&format!("{number:>5} {:<24} {meaning}", move_text(info)));
    }
    let rest: Vec<_> = moves.iter().skip(MOST).map(|info| &info.notation).collect();
    if !rest.is_empty() {
        document.item("      also ", &abridged(&rest, 400));
    }
}
