//! A position as text for a terminal, for any geometry.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::board_lines::{ACROSS, with_lines};
use crate::compile::{Cell, Figure, Game, Kind, Pass, PileId, Square, Variable, letters};
use crate::engine::State;
use crate::syntax::Holder;
use crate::wording::{abridged, wrapped};

const WIDTH: usize = 96;
/// A board with more squares than this is summed up, not drawn.
const MOST_SQUARES: u32 = 600;
/// Regions beyond these are not shown.
const REGION_SIGNS: [&str; 4] = ["+", ":", "=", "@"];
const MARK_SIGNS: [&str; 8] = ["*", "'", "^", "!", "~", "#", "%", "&"];

/// Draws positions of one game.
pub struct TextBoard<'g> {
    game: &'g Game,
    /// For each pile. A game whose pieces are all alike needs none: counts are enough.
    symbols: Vec<String>,
    /// Those that are shown, the smallest first, with their signs.
    regions: Vec<(&'g Figure, &'static str)>,
    is_worded: bool,
}

impl<'g> TextBoard<'g> {
    pub fn new(game: &'g Game) -> Self {
        let mut board = Self::lettered(game, usize::MAX);
        board.is_worded = true;
        let regions = game.board.regions.iter().filter(|_| board.is_drawn());
        board.regions = regions.sorted_by_key(|region| region.squares[0].len()).zip(REGION_SIGNS).collect();
        board
    }

    /// Stored snapshots must go on passing, so they show no regions or wordings, and one letter for a kind.
    pub fn for_snapshots(game: &'g Game) -> Self {
        Self::lettered(game, 1)
    }

    fn lettered(game: &'g Game, most_letters: usize) -> Self {
        let mut symbols: Vec<String> = Vec::new();
        for id in game.pieces.ids() {
            let wanted =
                if game.pieces.piles.len() == 1 { String::new() } else { initial(game, id, most_letters) };
            let spares = (1..).map(|number| format!("{wanted}{}", letters(number)));
            let free = std::iter::once(wanted.clone()).chain(spares).find(|it| !symbols.contains(it));
            symbols.extend(free);
        }
        Self { game, symbols, regions: Vec::new(), is_worded: false }
    }

    /// Whether the board is small enough to be drawn square by square.
    pub fn is_drawn(&self) -> bool {
        self.game.board.rows * self.game.board.columns <= MOST_SQUARES
    }

    /// The board as the first player sees it, then stores, hands and variables that have changed.
    pub fn position(&self, state: &State) -> String {
        let board = match self.is_drawn() {
            _ if self.game.board.is_absent => String::new(),
            true => self.grid(state),
            false => self.summary(state),
        };
        let beside = [self.stores(state), self.passes(state), self.hands(state), self.variables(state)];
        board + &lists(&beside, 24)
    }

    /// What the symbols mean. Empty if there are none.
    pub fn legend(&self) -> String {
        let pieces = &self.game.pieces;
        let piles = (pieces.ids().zip(&self.symbols).filter(|(_, symbol)| !symbol.is_empty()))
            .map(|(id, symbol)| format!("{symbol} {}", pieces.phrase(id, &self.game.players)));
        let marks = if self.is_worded { &self.game.mark_wordings } else { &pieces.marks };
        let marks = marks.iter().enumerate().map(|(bit, name)| format!("{} {name}", mark_sign(bit)));
        let regions = self.regions.iter().map(|(region, sign)| format!("{sign} {}", region.name));
        let keys =
            [("key", piles.collect()), ("marks", marks.collect()), ("empty squares", regions.collect())];
        lists(&keys, usize::MAX)
    }

    /// A position, and what its symbols mean.
    pub fn with_key(&self, state: &State) -> String {
        self.position(state) + &self.legend()
    }

    fn cell(&self, state: &State, square: Square) -> String {
        let region = self.regions.iter().find(|(region, _)| region.squares[0].contains(&square));
        match (self.contents(state, square), region) {
            (contents, Some((_, sign))) if contents == "." => (*sign).to_owned(),
            (contents, _) => contents,
        }
    }

    /// What stands on a square, such as `3S*+n`; a dot if nothing does.
    pub fn contents(&self, state: &State, square: Square) -> String {
        let pile = |(id, symbol): (PileId, &String)| {
            let (count, marks) = (state.count(id, square), state.marks(id, square));
            let signs = (0..self.game.pieces.marks.len()).filter(|bit| marks >> bit & 1 == 1).map(mark_sign);
            let number = if count == 1 && !symbol.is_empty() { String::new() } else { count.to_string() };
            (count > 0).then(|| format!("{number}{symbol}{}", signs.collect::<String>()))
        };
        let piles: Vec<_> = self.game.pieces.ids().zip(&self.symbols).filter_map(pile).collect();
        if piles.is_empty() { ".".to_owned() } else { piles.join("+") }
    }

    fn grid(&self, state: &State) -> String {
        let board = &self.game.board;
        let row_of = |row: u32, write: &dyn Fn(Square) -> String| -> Vec<String> {
            let cells = (1..=board.columns).map(|column| board.square_at(Cell { row, column }));
            cells.map(|square| square.map(write).unwrap_or_default()).collect()
        };
        let has_own_labels = board.is_labelled() || board.rows == 1;
        let mut lines: Vec<(String, Vec<String>)> = Vec::new();
        for row in (1..=board.rows).rev() {
            let margin = if has_own_labels { String::new() } else { row.to_string() };
            lines.push((margin, row_of(row, &|square| self.cell(state, square))));
            if has_own_labels {
                // Labels stand on the outer side of their row.
                let at = lines.len() - usize::from(2 * row > board.rows);
                lines
                    .insert(at, (String::new(), row_of(row, &|square| format!("({})", board.label(square)))));
            }
        }
        if !has_own_labels {
            lines.push((String::new(), (1..=board.columns).map(letters).collect()));
            if !board.lines.is_empty() {
                lines = with_lines(board, lines);
            }
        }
        in_bands(&lines)
    }

    /// Totals, and the first few runs of squares that hold the same.
    fn summary(&self, state: &State) -> String {
        let Game { board, pieces, players, .. } = self.game;
        let mut runs: Vec<(Square, Square, String)> = Vec::new();
        for square in board.squares().filter(|square| board.cell_of(*square).is_some()) {
            let contents = self.contents(state, square);
            match runs.last_mut() {
                Some((_, last, same)) if *same == contents => *last = square,
                _ => runs.push((square, square, contents)),
            }
        }
        let run = |(first, last, contents): &(Square, Square, String)| match first == last {
            true => format!("{contents} on {}", board.label(*first)),
            false => format!("{contents} on each of {} to {}", board.label(*first), board.label(*last)),
        };
        let runs: Vec<_> = runs.iter().filter(|(.., contents)| contents != ".").map(run).collect();
        let totals: Vec<_> =
            pieces.ids().map(|id| format!("{} {}", state.total(id), pieces.phrase(id, players))).collect();
        let heading = format!("{} squares, with {}", board.rows * board.columns, totals.join(", "));
        wrapped(&heading, 2) + &if runs.is_empty() { String::new() } else { wrapped(&abridged(&runs, 12), 2) }
    }

    fn stores(&self, state: &State) -> (&'static str, Vec<String>) {
        let store = |store: &crate::compile::Store| {
            let owner = store.owner.map_or(String::new(), |owner| format!("{}'s ", self.game.players[owner]));
            let contents = self.contents(state, store.square);
            format!("{owner}{} {}", store.name, if contents == "." { "0" } else { &contents })
        };
        (
            if self.game.board.is_absent { "stores" } else { "off the board" },
            self.game.board.stores.iter().map(store).collect(),
        )
    }

    fn passes(&self, state: &State) -> (&'static str, Vec<String>) {
        let board = &self.game.board;
        let group = |(pile, square, pass, count): (PileId, Square, Pass, i32)| {
            let track =
                board.tracks.iter().find(|track| track.clause == pass.track).map_or("", |it| &it.name);
            let nth = if pass.nth > 1 { format!(", pass {}", pass.nth) } else { String::new() };
            format!("{count}{} on {} ({track}{nth})", self.symbols[pile.0], board.label(square))
        };
        ("places on the track", state.later_passes(self.game).into_iter().map(group).collect())
    }

    fn hands(&self, state: &State) -> (&'static str, Vec<String>) {
        let hand = |(player, name): (usize, &String)| {
            let throws: Vec<_> = state.hand(player).take(40).map(|value| value.to_string()).collect();
            (!throws.is_empty()).then(|| format!("{name} {}", throws.join(" ")))
        };
        ("throws in hand", self.game.players.iter().enumerate().filter_map(hand).collect())
    }

    fn variables(&self, state: &State) -> (&'static str, Vec<String>) {
        let game = self.game;
        let is_worded = |variable: &Variable| self.is_worded && variable.wording.is_some();
        let shown = changed_variables(game, state).filter(|(it, _)| !(is_worded(it) && is_bookkeeping(it)));
        let item = |(variable, offset): (&Variable, usize)| match is_worded(variable) {
            true => variable_in_words(game, state, variable, offset),
            false => {
                let value = game.write(variable.kind, state.variable(variable.first + offset));
                format!("{} = {value}", cell_name(game, variable, offset, &|it| game.board.label(it)))
            }
        };
        (if game.variables.iter().all(is_worded) { "also" } else { "variables" }, shown.map(item).collect())
    }
}

/// A paragraph for each that has any items, with so many of them at most.
fn lists(lists: &[(&str, Vec<String>)], most: usize) -> String {
    let lists = lists.iter().filter(|(_, items)| !items.is_empty());
    lists.map(|(what, items)| wrapped(&format!("{what}: {}", abridged(items, most)), 2)).collect()
}

/// Each value that is no longer what it was at first, by its variable and its player or square.
pub fn changed_variables<'a>(
    game: &'a Game,
    state: &'a State,
) -> impl Iterator<Item = (&'a Variable, usize)> {
    let cells = game.variables.iter().flat_map(|variable| {
        let cells = match variable.holder {
            Holder::Game => 1,
            Holder::Player => game.players.len(),
            Holder::Square => game.board.square_count(),
        };
        (0..cells).map(move |offset| (variable, offset))
    });
    cells.filter(|(it, offset)| state.variable(it.first + offset) != game.initial_values[it.first + offset])
}

/// Whether the rules keep it from the players, by wording it with no words.
pub fn is_bookkeeping(variable: &Variable) -> bool {
    variable.wording.as_deref() == Some("")
}

pub fn variable_in_words(game: &Game, state: &State, variable: &Variable, offset: usize) -> String {
    let value = state.variable(variable.first + offset);
    let (written, holder) = (game.write(variable.kind, value), holder_name(game, variable, offset));
    let Some(wording) = variable.wording.as_ref().filter(|it| !it.is_empty()) else {
        return format!("{} is {written}", cell_name(game, variable, offset, &|it| game.board.label(it)));
    };
    let words =
        wording.split("{value}").map(|part| part.replace(variable.holder.blank(), &holder)).join(&written);
    let is_denied = variable.kind == Kind::Truth && value == 0 && !wording.contains("{value}");
    if is_denied { format!("it is not so that {words}") } else { words }
}

fn holder_name(game: &Game, variable: &Variable, offset: usize) -> String {
    match variable.holder {
        Holder::Game => String::new(),
        Holder::Player => game.players[offset].clone(),
        Holder::Square => game.board.label(Square(offset as u32)),
    }
}

/// `guard`, `guard of south` or `guard(a1)`.
pub fn cell_name(
    game: &Game,
    variable: &Variable,
    offset: usize,
    square_name: &dyn Fn(Square) -> String,
) -> String {
    match variable.holder {
        Holder::Game => variable.name.clone(),
        Holder::Player => format!("{} of {}", variable.name, game.players[offset]),
        Holder::Square => format!("{}({})", variable.name, square_name(Square(offset as u32))),
    }
}

/// What the rules have recorded, as they would write it.
pub fn written_record(game: &Game, state: &State) -> Vec<String> {
    state.record().iter().map(|(kind, value)| game.write(*kind, *value)).collect()
}

/// The owner's initial, or the noun's. Of two kinds, the first is in lower case.
fn initial(game: &Game, id: PileId, most_letters: usize) -> String {
    let pile = game.pieces.pile(id);
    let first_letter = |word: &str| word.chars().take(1).collect::<String>();
    let letter = first_letter(pile.owner.map_or(&pile.noun, |owner| &game.players[owner]));
    let kind: String = game.pieces.abbreviation(id).chars().take(most_letters).collect();
    match game.pieces.kindred(id)[..] {
        [first, _] if first == id => letter.to_lowercase(),
        [_] | [_, _] => letter.to_uppercase(),
        _ if pile.owner.is_none() => kind.to_uppercase(),
        _ => letter.to_uppercase() + &kind,
    }
}

fn mark_sign(bit: usize) -> String {
    MARK_SIGNS.get(bit).map_or_else(|| format!("[{}]", bit + 1), |sign| (*sign).to_owned())
}

/// Lines of cells with a margin, in columns of one width. A board too wide for one band is cut into several.
fn in_bands(lines: &[(String, Vec<String>)]) -> String {
    let margin = lines.iter().map(|(margin, _)| margin.width()).max().unwrap_or(0);
    let width =
        lines.iter().flat_map(|(_, cells)| cells).map(|cell| cell.width()).max().unwrap_or(0).max(2) + 1;
    let (columns, per_band) = (lines[0].1.len(), (WIDTH / width).max(1));
    let band = |start: usize| -> String {
        let line = |(label, cells): &(String, Vec<String>)| {
            let centred = |cell: &String| {
                if cell == ACROSS {
                    return ACROSS.repeat(width);
                }
                let (left, spare) = ((width - cell.width()).div_ceil(2), width - cell.width());
                format!("{:left$}{cell}{:right$}", "", "", right = spare - left)
            };
            let cells: String = cells.iter().skip(start).take(per_band).map(centred).collect();
            format!("  {label:>margin$}{cells}").trim_end().to_owned() + "\n"
        };
        lines.iter().map(line).collect()
    };
    (0..columns).step_by(per_band).map(band).collect::<Vec<_>>().join("\n")
}
