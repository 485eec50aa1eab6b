//! Warnings of rules that compile, but seldom mean what they seem to.

use super::board::Square;
use super::compiler::{Compiler, MotionView};
use super::inspect::{Inspect, Node};
use super::ir::{Action, Effect, Expr, Register, Way};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{self, ExprKind, Rule, Stage};

/// Whether being stuck is enough for it.
fn holds_when_stuck(condition: &Expr) -> bool {
    match condition {
        Expr::Or(parts) => parts.iter().any(holds_when_stuck),
        _ => *condition == Expr::Register(Register::Stuck),
    }
}

impl Compiler<'_> {
    pub fn note_nested_lists(&mut self, items: &[syntax::Expr], span: Span) {
        // The parts of a track or region arrive as a list, and are meant to be joined.
        if items.len() > 1
            && items.iter().all(|it| matches!(it.kind, ExprKind::List(_)))
            && !self.wants_constant()
        {
            let help = "For a list of lines, write `[line(a1, b1, c1), line(a2, b2, c2)]`, or use `rows`, `columns`, \
                `diagonals` or `runs(3)`. If one list is meant, leave out the inner brackets.";
            self.warn(Code::ListsJoined, span, "these lists are joined into one", help);
        }
    }

    pub fn note_later_origin(&mut self, span: Span) {
        let is_walking = self.scope.motion() == Some(MotionView::Walking);
        if let Some(motion) = self.scope.moved_again.filter(|_| !is_walking) {
            let help = "For the square where the move began, write `let start = origin` before that line, and use `start`.";
            let warning =
                Diagnostic::warning(Code::OriginChanged, span, "`origin` is no longer that of the move");
            self.game.warnings.push(warning.also(motion, "it is where this began").help(help));
        }
    }

    pub fn note_optional_offers(&mut self) {
        let Some(side) = self.game.sides.first() else { return };
        let is_optional = |action: &Action| matches!(action, Action::Offer { repeatedly, otherwise, .. } if *repeatedly || otherwise.is_some());
        let Some(step) = side.steps.iter().find(|step| is_optional(&step.action)) else { return };
        let (occasion, remedy) = match step.action {
            Action::Offer { repeatedly: true, .. } => (
                "every time that this has no more moves, even after some were made",
                " For a player who cannot move at all, put a step with a plain `offer` before the one that repeats, \
                and name that.",
            ),
            _ => ("whenever this finds no move, before its `otherwise`", ""),
        };
        for ending in side.endings.iter().filter(|ending| holds_when_stuck(&ending.guard.condition)) {
            let name = &self.apparatus.clause(ending.guard.clause.0).name;
            let message = format!("`{}` also ends the game when an optional offer finds no move", name.text);
            let warning = Diagnostic::warning(Code::StuckTooSoon, name.span, message)
                .also(step.span.0, format!("`stuck` holds {occasion}"))
                .help(format!("Say which offer is meant: `stuck(STEP)`.{remedy}"));
            self.game.warnings.push(warning);
        }
    }

    /// In a race, all may well start from one square.
    pub fn note_shared_setup(&mut self) {
        let (board, [first, second, ..]) = (&self.game.board, &self.game.sides[..]) else { return };
        let [first, second] = [first, second].map(|side| {
            let mut puts = Vec::new();
            side.setup.visit(&mut |node| {
                if let Node::Effect(Effect::Put { pile, squares, span, .. }) = node {
                    puts.extend(squares.constant().map(|squares| (span.0, *pile, squares.to_vec())));
                }
            });
            puts
        });
        let shared = first.iter().zip(&second).find(|((span, pile, squares), (place, other, again))| {
            let is_on_board = squares.first().is_some_and(|it| board.cell_of(Square(*it as u32)).is_some());
            span == place && pile != other && squares == again && is_on_board
        });
        let span = shared.map(|((span, ..), _)| *span).filter(|_| board.tracks.is_empty());
        let note = |span| {
            Diagnostic::note(Code::SameSquares, span, "every player's pieces are put on the same squares").help(
                "A label such as `a1` is one square for all. `square(1, 1)` and `row 1` are each player's own; or \
                begin the setup with `when mover is PLAYER`.",
            )
        };
        self.game.warnings.extend(span.map(note));
    }

    pub fn note_idle_wordings(&mut self) {
        for (_, clause) in self.clauses() {
            let Some(words) = &clause.grounds.worded else { continue };
            let (message, help) = match clause.rule {
                Rule::Trigger { .. } if words.text.contains('{') => {
                    ("these braces will be shown as they are", "Nothing is filled in for a trigger.")
                }
                Rule::Trigger { .. } | Rule::Move { .. } | Rule::Option { .. } => continue,
                Rule::Mark { .. } | Rule::Variable { .. } => continue,
                _ => (
                    "these words are never shown",
                    "Only moves, options, triggers, marks and variables are `worded`. Use `says`.",
                ),
            };
            self.warn(Code::BadNotation, words.span, message, help);
        }
    }

    pub fn note_nothing_passed(&mut self) {
        if self.game.sides.first().is_none_or(|side| side.forms.len() != self.plans.len()) {
            return;
        }
        for (_, clause) in self.clauses() {
            let Rule::Forbid(targets) = &clause.rule else { continue };
            for target in targets.iter().filter(|target| target.stage == Stage::Passing) {
                let forms = self.game.sides[0].forms.iter().enumerate();
                let ways = forms
                    .filter(|(form, _)| self.is_aimed_at(target, *form))
                    .filter_map(|(_, it)| it.motion.as_ref());
                if ways.map(|it| matches!(it.way, Way::To(_))).reduce(|a, b| a && b) == Some(true) {
                    let help = "`carry ... to` passes over nothing. For a move in a straight line, write \
                        `slide my men from square along orthogonal`.";
                    self.warn(Code::NothingPassed, target.span, "no move passes any square", help);
                }
            }
        }
    }
}
