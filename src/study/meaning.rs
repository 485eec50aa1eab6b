//! What a game's rules allow a measure to be, and whether it means anything there.

use super::measures::Measure;
use super::statistics::{Range, Scale};
use crate::compile::ir::{Action, Arithmetic, Effect, Expr, Reduction, Register, Tally};
use crate::compile::{Game, Inspect, Kind, Node, Verdict};
use crate::syntax::Moment;

impl Measure {
    /// False for balance where nobody can win or there is nobody to beat, for captures where no rule takes, and so on.
    pub fn means_something(self, game: &Game) -> bool {
        let is_contest = || {
            game.players.len() > 1
                && has_effect(game, |it| matches!(it, Effect::Winner(_) | Effect::WinnerByScore))
        };
        let has_moves = || game.sides.iter().any(|side| !side.forms.is_empty());
        match self {
            Self::FirstPlayerWins | Self::Skill => is_contest(),
            Self::Draws => is_contest() || has_effect(game, |it| *it == Effect::Conclude(Verdict::Draw)),
            Self::LeadChanges => game.players.len() > 1,
            Self::Moves | Self::Choices => has_moves(),
            Self::Captures => has_effect(game, |it| matches!(it, Effect::Transfer { is_capture: true, .. })),
            _ => true,
        }
    }

    pub fn range(self, game: &Game, max_turns: u32) -> Range {
        match self {
            _ if self.scale() == Scale::Share => Range::SHARE,
            Self::Turns => Range { least: 1.0, greatest: max_turns.into() },
            Self::Choices => Range { least: 1.0, ..Range::COUNT },
            Self::Declared(index) => declared_range(game, index),
            _ => Range::COUNT,
        }
    }
}

pub fn keeps_a_record(game: &Game) -> bool {
    has_effect(game, |it| matches!(it, Effect::Record(..)))
}

pub(super) fn tallies(game: &Game, measure: usize) -> impl Iterator<Item = &Tally> {
    let apart = game.winners_tallies[measure].map_or(0..0, |first| first..first + game.players.len());
    let all = game.sides.iter().flat_map(|side| &side.tallies);
    all.filter(move |tally| tally.measure == measure || apart.contains(&tally.measure))
}

/// One that adds a yes or no is taken for a share, until a game shows that it can add more than one.
fn declared_range(game: &Game, measure: usize) -> Range {
    let values = |tally: &Tally| values(&tally.amount, game, true);
    let is_share = |tally: &Tally| {
        let is_bounded = match game.measure_is_ratio[measure] {
            true => tallies(game, measure).any(|it| it.is_denominator && it.moment == tally.moment),
            false => !matches!(tally.moment, Moment::Landing | Moment::Capture),
        };
        tally.is_denominator || is_bounded && values(tally).greatest <= 1.0
    };
    match tallies(game, measure).any(|tally| values(tally).least < 0.0) {
        true => Range::ANY,
        false if tallies(game, measure).all(is_share) => Range::SHARE,
        false => Range::COUNT,
    }
}

/// What an expression may come to. Whatever neither subtracts nor names a negative number is taken for a count.
fn values(expr: &Expr, game: &Game, follows_variables: bool) -> Range {
    let of = |expr| values(expr, game, follows_variables);
    let only = |value: i32| Range { least: value.into(), greatest: value.into() };
    match expr {
        Expr::Const(value) => only(*value),
        Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::Compare(..) | Expr::Contains(..) => Range::SHARE,
        Expr::Any(_) | Expr::Marked(_) | Expr::Via(_) | Expr::Can(_) => Range::SHARE,
        Expr::Register(Register::Again | Register::Stuck) => Range::SHARE,
        Expr::Register(Register::Thrown) => {
            let throws = game.throws.iter().flat_map(|table| &table.outcomes);
            throws.map(|(throw, _)| only(throw.value)).fold(only(0), Range::or)
        }
        Expr::Count(..) | Expr::Reduce(Reduction::Count, ..) | Expr::Most { .. } => Range::COUNT,
        Expr::If { then, otherwise, .. } => of(then).or(of(otherwise)),
        Expr::Bind { value, body, .. } if of(value).least >= 0.0 || of(body).greatest <= 1.0 => of(body),
        Expr::Arithmetic(Arithmetic::Subtract, left, right, _) => Range {
            least: of(left).least - of(right).greatest,
            greatest: of(left).greatest - of(right).least,
        },
        Expr::Arithmetic(_, left, right, _) if of(left).or(of(right)).least >= 0.0 => Range::COUNT,
        Expr::Arithmetic(..) | Expr::Bind { .. } => Range::ANY,
        Expr::Variable(cell) | Expr::SquareVariable { first: cell, .. } if holds_a_truth(game, *cell) => {
            Range::SHARE
        }
        Expr::Variable(cell) | Expr::SquareVariable { first: cell, .. } if follows_variables => {
            let mut range = game.initial_values.get(*cell).map_or(Range::ANY, |value| only(*value));
            each_effect(game, &mut |effect| {
                if let Effect::Set { variable, value } = effect
                    && matches!(variable, Expr::Variable(it) | Expr::SquareVariable { first: it, .. } if it == cell)
                {
                    range = range.or(values(value, game, false));
                }
            });
            range
        }
        _ if expr.mentions(|it| {
            matches!(it, Node::Expr(Expr::Const(..0) | Expr::Arithmetic(Arithmetic::Subtract, ..)))
        }) =>
        {
            Range::ANY
        }
        _ => Range::COUNT,
    }
}

fn holds_a_truth(game: &Game, cell: usize) -> bool {
    let earlier = game.variables.iter().filter(|variable| variable.first <= cell);
    earlier.max_by_key(|variable| variable.first).is_some_and(|variable| variable.kind == Kind::Truth)
}

fn has_effect(game: &Game, is_wanted: impl Fn(&Effect) -> bool) -> bool {
    let mut found = false;
    each_effect(game, &mut |effect| found |= is_wanted(effect));
    found
}

fn each_effect(game: &Game, look: &mut dyn FnMut(&Effect)) {
    let visitor = &mut |node: Node| {
        if let Node::Effect(effect) = node {
            look(effect);
        }
    };
    for side in &game.sides {
        let steps = side.steps.iter().filter_map(|step| match &step.action {
            Action::Offer { otherwise, .. } => otherwise.as_ref(),
            Action::Effects(effects) => Some(effects),
            Action::Throw(_) => None,
        });
        let moments = [&side.setup, &side.on_turn_start, &side.on_turn_end, &side.on_throw];
        let endings = side.endings.iter().map(|ending| &ending.effects);
        steps.chain(moments).chain(endings).for_each(|effects| effects.visit(visitor));
        side.forms.visit(visitor);
    }
}
