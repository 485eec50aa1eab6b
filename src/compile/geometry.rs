//! The board, its labels, and how each player sees it.

use super::board::{Board, Cell, Square, Store, letters, letters_value};
use super::compiler::{Compiled, Compiler};
use super::game::{Game, Kind};
use super::ir::{Comparison, Expr, List, NOWHERE};
use super::neighbourhood::{Neighbourhood, pair};
use super::value::Value;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{self, Labelling, Rule, Shape, View};

pub(super) const MAX_SQUARES: usize = 100_000;
const MAX_STORES: usize = 1_000;

impl Game {
    /// Turns a cell as the viewer sees it into the first player's, or back again.
    pub fn turned(&self, viewer: usize, Cell { row, column }: Cell, back: bool) -> Cell {
        let (Board { rows, columns, view, .. }, viewer) = (&self.board, viewer as u32);
        let shifted = |index: u32, by: u32, size: u32| {
            (index - 1 + if back { size - by % size } else { by }) % size + 1
        };
        match view {
            View::Rotating if *rows == 1 => {
                Cell { row, column: shifted(column, viewer * columns / self.players.len() as u32, *columns) }
            }
            View::Rotating => Cell { row: shifted(row, viewer, *rows), column },
            View::HalfTurn if viewer % 2 == 1 => Cell { row: rows + 1 - row, column: columns + 1 - column },
            View::Mirror if viewer % 2 == 1 => Cell { row: rows + 1 - row, column },
            View::QuarterTurn => {
                let turns = if back { 4 - viewer % 4 } else { viewer };
                (0..turns)
                    .fold(Cell { row, column }, |it, _| Cell { row: rows + 1 - it.column, column: it.row })
            }
            _ => Cell { row, column },
        }
    }
}

impl<'a> Compiler<'a> {
    pub fn board(&mut self) -> Compiled<()> {
        self.grid()?;
        self.draw_lines()?;
        // What was worked out for the gaps and the lines was of a board without them.
        self.neighbourhood = Neighbourhood::default();
        self.stores()
    }

    fn grid(&mut self) -> Compiled<()> {
        let Some((id, Rule::Board { shape, without })) = self.find("board") else {
            self.game.board = Board::absent();
            return if self.apparatus.is_incomplete() { Err(self.give_up()) } else { Ok(()) };
        };
        let (rows, columns) = match shape {
            Shape::Grid { rows, columns } => (self.dimension(rows), self.dimension(columns)),
            Shape::Ring(squares) => (Ok(1), self.dimension(squares)),
        };
        let (rows, columns, span) = (rows?, columns?, self.clause(id).span);
        self.at_most(MAX_SQUARES, (rows as usize).saturating_mul(columns as usize), "squares", span)?;
        let view = if let Some((_, Rule::View(view))) = self.find("view") { *view } else { View::HalfTurn };
        if view == View::QuarterTurn && rows != columns {
            let help = "Give it as many rows as columns, and leave squares out with `without`.";
            return self.fault(
                Code::BadBoard,
                span,
                "only a square board can be seen in quarter turns",
                help,
            );
        }
        self.game.board = Board::new(rows, columns, matches!(shape, Shape::Ring(_)), view);
        if let Some(without) = without {
            let gaps = self.before_play(|this| this.constant_list(without, Kind::Square))?;
            self.game.board.gaps = gaps.into_iter().map(|gap| Square(gap as u32)).collect();
            self.game.board.gaps.sort();
        }
        Ok(())
    }

    fn stores(&mut self) -> Compiled<()> {
        for (_, clause) in self.clauses() {
            let Rule::Store { shared } = clause.rule else { continue };
            for owner in if shared { vec![None] } else { (0..self.game.players.len()).map(Some).collect() } {
                let name = clause.name.text.clone();
                let label =
                    owner.map_or(name.clone(), |owner| format!("{}-{name}", self.game.players[owner]));
                let square = Square(self.game.board.square_count() as u32 + 1);
                self.game.board.stores.push(Store { name, label, owner, square });
            }
            self.at_most(MAX_STORES, self.game.board.stores.len(), "stores", clause.name.span)?;
        }
        Ok(())
    }

    fn dimension(&mut self, expr: &'a syntax::Expr) -> Compiled<u32> {
        match self.before_play(|this| this.constant(expr, Kind::Number))? {
            size @ 1.. => Ok(size as u32),
            size => self.fault(
                Code::BadBoard,
                expr.span,
                format!("a board cannot measure {size}"),
                "It needs at least one square.",
            ),
        }
    }

    pub fn store(&mut self, name: &str, span: Span) -> Compiled<Value> {
        let is_meant =
            |store: &&Store| store.name == name && store.owner.is_none_or(|owner| owner == self.scope.viewer);
        match self.game.board.stores.iter().find(is_meant) {
            Some(store) => Ok(Value::known(Kind::Square, store.square.0 as i32)),
            None => self.not_yet_known(span),
        }
    }

    pub fn labels(&mut self) {
        for (_, clause) in self.clauses() {
            let Rule::Labels(lines) = &clause.rule else { continue };
            for line in lines {
                self.label(line).ok();
            }
        }
    }

    fn label(&mut self, line: &'a Labelling) -> Compiled<()> {
        let squares = self.before_play(|this| this.constant_list(&line.squares, Kind::Square))?;
        let syntax::Text { text, span } = &line.labels;
        let labels: Vec<String> = match line.is_series {
            true => (0..squares.len() as u32).map_while(|offset| in_series(text.trim(), offset)).collect(),
            false => text.split_whitespace().map(str::to_owned).collect(),
        };
        if labels.len() != squares.len() {
            let message = format!("there are {} squares here, and {} labels", squares.len(), labels.len());
            let help = "Give one for each square with `as \"A B C\"`, or a first letter or number with `from \"A\"`.";
            return self.fault(Code::BadLabel, *span, message, help);
        }
        for (square, label) in squares.into_iter().map(|square| Square(square as u32)).zip(labels) {
            if label.contains([',', ';', '#', '{', '}']) {
                let help = "Moves are written with labels, so these cannot hold `,`, `;`, `#` or braces.";
                return self.fault(Code::BadLabel, *span, format!("`{label}` cannot be a label"), help);
            }
            let board = &mut self.game.board;
            if let Some(old) = board.labels.insert(square, label.clone()) {
                board.labelled.remove(&old);
            }
            if board.labelled.insert(label.clone(), square).is_some() {
                return self.fault(
                    Code::BadLabel,
                    *span,
                    format!("two squares are labelled `{label}`"),
                    "Change one of them.",
                );
            }
        }
        Ok(())
    }

    fn turned(&self, cell: Cell, back: bool) -> Cell {
        self.game.turned(self.scope.viewer, cell, back)
    }

    /// The square at a row and column of the viewer's.
    fn seen_at(&self, row: u32, column: u32) -> Option<i32> {
        let board = &self.game.board;
        let is_inside = (1..=board.rows).contains(&row) && (1..=board.columns).contains(&column);
        board
            .square_at(is_inside.then(|| self.turned(Cell { row, column }, false))?)
            .map(|square| square.0 as i32)
    }

    fn seen_cell(&self, square: i32) -> Option<Cell> {
        self.game.board.cell_of(Square(square as u32)).map(|cell| self.turned(cell, true))
    }

    /// Checks that there is a board yet, and accounts for a pass over it.
    pub fn survey(&mut self, squares: usize, span: Span) -> Compiled<()> {
        match self.game.board {
            Board { rows: 0, .. } => self.not_yet_known(span),
            Board { is_absent: true, .. } => {
                let fault = Diagnostic::error(
                    Code::MissingClause,
                    self.game.title_span,
                    "this game has no `board` line",
                );
                Err(self
                    .report(fault.also(span, "this needs a board").help("Add one, such as `board 2 by 6`.")))
            }
            _ => self.charge(squares / 16, span),
        }
    }

    pub fn all_squares(&mut self, span: Span) -> Compiled<List> {
        self.survey(self.game.board.square_count(), span)?;
        let board = &self.game.board;
        Ok(List::fixed(
            board.squares().filter(|it| board.cell_of(*it).is_some()).map(|square| square.0 as i32),
        ))
    }

    /// `row N` or `column N`.
    pub fn line(&mut self, is_row: bool, number: &'a syntax::Expr, span: Span) -> Compiled<List> {
        let Board { rows, columns, .. } = self.game.board;
        let (word, count, length) = if is_row { ("row", rows, columns) } else { ("column", columns, rows) };
        self.survey(length as usize, span)?;
        match self.one(number, Kind::Number)? {
            Expr::Const(index) if (1..=count as i32).contains(&index) => {
                let square = |along| {
                    if is_row { self.seen_at(index as u32, along) } else { self.seen_at(along, index as u32) }
                };
                Ok(List::fixed((1..=length).filter_map(square)))
            }
            Expr::Const(index) => self.off_the_board(word, index, count, span),
            index => {
                let slot = self.slot(span)?;
                let found = self.table_of(if is_row { "row-of" } else { "column-of" }, Expr::Slot(slot));
                Ok(self.all_squares(span)?.filter(slot, Expr::compare(Comparison::Equal, found, index)))
            }
        }
    }

    fn off_the_board<T>(&mut self, line: &str, index: i32, count: u32, span: Span) -> Compiled<T> {
        let help = format!("The {line}s run from 1 to {count}.");
        self.fault(Code::OffTheBoard, span, format!("there is no {line} {index}"), help)
    }

    /// `leftward` or `rightward`.
    pub fn directed(&mut self, squares: &'a syntax::Expr, leftward: bool) -> Compiled<List> {
        let list = List::fixed(self.constant_list(squares, Kind::Square)?);
        let items = list.constant().unwrap_or_default();
        let column =
            |square: Option<&i32>| square.and_then(|square| self.seen_cell(*square)).map(|cell| cell.column);
        let (first, last) = (column(items.first()), column(items.last()));
        Ok(if leftward && first < last || !leftward && first > last { list.reversed() } else { list })
    }

    #[inline(never)]
    pub fn square_at(
        &mut self,
        row: &'a syntax::Expr,
        column: &'a syntax::Expr,
        span: Span,
    ) -> Compiled<Value> {
        let Board { rows, columns, .. } = self.game.board;
        let is_written_out = [row, column].iter().all(|it| matches!(it.kind, syntax::ExprKind::Number(_)));
        let [row, column] = [row, column].map(|it| self.one(it, Kind::Number));
        let (row, column) = (row?, column?);
        if let (Expr::Const(row), Expr::Const(column)) = (&row, &column) {
            self.survey(0, span)?;
            if is_written_out && !(1..=rows as i32).contains(row) {
                return self.off_the_board("row", *row, rows, span);
            }
            let square = self.seen_at(*row as u32, *column as u32).unwrap_or(NOWHERE);
            return Ok(Value::known(Kind::Square, square));
        }
        self.survey(self.game.board.square_count(), span)?;
        let cells = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)));
        let table = cells.map(|(row, column)| self.seen_at(row, column).unwrap_or(NOWHERE)).collect();
        // Numbers off the board become 0, whose row and column in the table are nowhere.
        let inside = |number, count: u32| Expr::lookup((0..=count as i32).collect(), number);
        let index = pair(inside(row, rows), columns as usize + 1, inside(column, columns), span);
        Ok(Value::One(Kind::Square, Expr::lookup(table, index)))
    }

    /// `row-of`, `column-of`, `opposite` or `ahead`.
    #[inline(never)]
    pub fn about_square(&mut self, function: &str, square: &'a syntax::Expr) -> Compiled<Value> {
        let argument = self.one(square, Kind::Square)?;
        self.survey(
            if argument.constant().is_some() { 0 } else { self.game.board.square_count() },
            square.span,
        )?;
        Ok(Value::One(
            if function.ends_with("-of") { Kind::Number } else { Kind::Square },
            self.table_of(function, argument),
        ))
    }

    fn table_of(&self, function: &str, square: Expr) -> Expr {
        let answer = |square: i32| {
            let answer = self.seen_cell(square).and_then(|Cell { row, column }| match function {
                "row-of" => Some(row as i32),
                "column-of" => Some(column as i32),
                "opposite" => self.seen_at(self.game.board.rows + 1 - row, column),
                _ => self.seen_at(row + 1, column),
            });
            answer.unwrap_or(NOWHERE)
        };
        match square {
            Expr::Const(square) => Expr::Const(answer(square)),
            _ => Expr::lookup((0..=self.game.board.square_count() as i32).map(answer).collect(), square),
        }
    }
}

/// The label that comes `offset` after `first`: numbers count on, and letters run z, aa, ab.
fn in_series(first: &str, offset: u32) -> Option<String> {
    if let Ok(number) = first.parse::<u32>() {
        return Some(number.checked_add(offset)?.to_string());
    }
    let lowercase = first.to_ascii_lowercase();
    if let Some(value) = letters_value(&lowercase) {
        let label = letters(value + offset);
        return Some(if lowercase == first { label } else { label.to_ascii_uppercase() });
    }
    let letter = first.parse::<char>().ok().filter(|letter| letter.is_alphabetic())?;
    char::from_u32(u32::from(letter) + offset).filter(|letter| letter.is_alphabetic()).map(String::from)
}
