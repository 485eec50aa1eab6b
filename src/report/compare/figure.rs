//! A comparison as drawings.

use super::tables::Row;
use super::{Comparison, Story};
use crate::compile::{Game, Kind, Square, Variable};
use crate::engine::State;
use crate::report::svg::{ColumnFigure, Diagram, Drawing, Interval, IntervalPlot};
use crate::session::Entry;
use crate::session::transcript::move_in_words;
use crate::study::RuleSet;
use crate::study::measures::Measure;
use crate::study::parting::{Dispute, Fact, OwnMove, Parting};
use crate::syntax::Holder;

/// The position in which two rule sets part, with the moves that either makes or allows there.
pub fn scene_board(pair: [&RuleSet; 2], parting: &Parting, side: usize) -> Drawing {
    scene(pair, parting, side, 0.0)
}

fn scene(pair: [&RuleSet; 2], parting: &Parting, side: usize, least_type: f64) -> Drawing {
    let view = &parting.views[side];
    let moves: Vec<_> = match parting.dispute {
        Dispute::Moves => {
            parting.views.iter().flat_map(|it| &it.own_moves).map(|it| it.info.clone()).collect()
        }
        _ => view.entries.first().and_then(Entry::as_move).into_iter().cloned().collect(),
    };
    let title = match parting.acts.is_empty() {
        true => format!("The start under {}", pair[side].name),
        false => format!("Where {} parts from {}: turn {}", pair[1].name, pair[0].name, parting.turn),
    };
    let (game, state) = (&*pair[side].game, Story::position(parting, side));
    let marked = disputed_squares(game, &view.state, &view.facts);
    Diagram::new(game, &title).position(state).moves(&moves).marked(&marked).lettered(least_type).draw()
}

/// What one of the two makes of that position: where a move leads that only it allows, or else those that it bars
/// and any that it forces.
pub fn branch_board(pair: [&RuleSet; 2], parting: &Parting, side: usize, story: &Story) -> Drawing {
    branch(pair, parting, side, story, 0.0)
}

fn branch(pair: [&RuleSet; 2], parting: &Parting, side: usize, story: &Story, least_type: f64) -> Drawing {
    let (game, view, other) = (&*pair[side].game, &parting.views[side], &parting.views[1 - side]);
    let title = format!("Under {}, {}", pair[side].name, story.accounts[side]);
    let board = Diagram::new(game, &title).lettered(least_type);
    let telling =
        view.own_moves.iter().filter(|it| it.after.is_some()).min_by_key(|it| it.captures.is_empty());
    if let Some(OwnMove { info, after: Some(after), .. }) = telling {
        let differs = |square: &Square| {
            game.pieces.ids().any(|it| after.count(it, *square) != view.state.count(it, *square))
        };
        let marked: Vec<_> = game.board.squares().filter(differs).collect();
        let caption = format!("{} {}", game.players[view.state.mover()], move_in_words(game, info));
        return board
            .position(after)
            .moves(std::slice::from_ref(info))
            .marked(&marked)
            .captioned(&caption)
            .draw();
    }
    let barred: Vec<_> = other.own_moves.iter().map(|own| own.info.clone()).collect();
    let marked = disputed_squares(game, &view.state, &view.facts);
    // What no square can show is written on the figure.
    let is_shown = !barred.is_empty()
        || view.facts.iter().any(|it| matches!(it, Fact::Pieces { .. } | Fact::Mark { .. }));
    let caption = if is_shown { "" } else { &story.accounts[side] };
    let forced = if view.legal.len() == 1 && !barred.is_empty() { &view.legal[..] } else { &[] };
    board.position(&view.state).moves(forced).barred(&barred).marked(&marked).captioned(caption).draw()
}

fn disputed_squares(game: &Game, state: &State, facts: &[Fact]) -> Vec<Square> {
    let square_of = |fact: &Fact| match *fact {
        Fact::Pieces { square, .. } | Fact::Mark { square, .. } => Some(square),
        Fact::Variable { variable, offset } => match game.variables[variable] {
            Variable { holder: Holder::Square, .. } => Some(Square(offset as u32)),
            Variable { kind: kind @ (Kind::Square | Kind::Place), first, .. } => {
                game.board.find(&game.write(kind, state.variable(first + offset)))
            }
            _ => None,
        },
        Fact::Hand { .. } | Fact::Record => None,
    };
    facts.iter().filter_map(square_of).collect()
}

impl Comparison<'_> {
    /// Each parting, and then a plot for each measure.
    pub fn drawing(&self) -> Drawing {
        let boards = self.partings().flat_map(|(pair, parting)| {
            let sides = if parting.acts.is_empty() { 0..2 } else { 0..1 };
            sides.map(move |side| scene_board(pair, parting, side))
        });
        let plots = self.telling_rows().into_iter().map(|row| self.plot(&row).draw());
        let parts: Vec<_> = boards.chain(plots).map(Drawing::headed).collect();
        let title = self.crux().map_or(self.contenders[0].apparatus.title(), |crux| &crux.question.text);
        Drawing::stack(title, &parts)
    }

    /// The same apart, with what each side makes of a parting, for a column of so many millimetres.
    pub fn figures(&self, column: f64) -> Vec<ColumnFigure> {
        let mut figures = Vec::new();
        for (number, (pair, parting)) in (1..).zip(self.partings()) {
            let story = Story::of(pair, parting);
            figures.push(ColumnFigure::new(&format!("parting-{number}"), column, |least| {
                scene(pair, parting, 0, least)
            }));
            figures.extend(['a', 'b'].into_iter().enumerate().map(|(side, letter)| {
                ColumnFigure::new(&format!("parting-{number}{letter}"), column, |least| {
                    branch(pair, parting, side, &story, least)
                })
            }));
        }
        let plot = |row: &Row| {
            let name = format!("plot-{}", row.name.replace(' ', "-"));
            ColumnFigure::new(&name, column, |least| self.plot(row).draw_for_print(least, &row.name))
        };
        figures.extend(self.telling_rows().iter().map(plot));
        figures
    }

    pub fn plot(&self, row: &Row) -> IntervalPlot {
        let intervals =
            self.contenders.iter().zip(&row.estimates).enumerate().map(|(index, (contender, estimate))| {
                let value = estimate.map_or(f64::NAN, |it| it.value);
                let [low, high] = estimate.and_then(|it| it.interval).unwrap_or([value; 2]);
                Interval { label: contender.name.clone(), value, low, high, is_baseline: index == 0 }
            });
        let even_chance = 1.0 / self.contenders[0].game.players.len() as f64;
        IntervalPlot {
            title: format!("{}: {}", row.name, row.description),
            scale: row.measure.scale(),
            reference: matches!(row.measure, Measure::FirstPlayerWins | Measure::Skill)
                .then_some(even_chance),
            rows: intervals.collect(),
        }
    }
}
