//! The names that the language itself gives.

use super::compiler::{Compiled, Compiler, MotionView, MoveView, Purpose};
use super::game::Kind;
use super::ir::{Comparison, Expr, List, NOBODY, NOWHERE, Register, Slot};
use super::value::Value;
use crate::diagnostic::{Code, Span};
use crate::syntax::{Action, Name, Rule};

/// Each built-in name, with its meaning.
pub const NAMES: &[(&str, &str)] = &[
    ("true", "holds always"),
    ("false", "holds never"),
    ("nowhere", "no square"),
    ("nobody", "no player"),
    ("mover", "the player from whose view the rule speaks"),
    ("opponent", "the next player"),
    ("players", "all the players"),
    ("squares", "every square of the board, without the stores"),
    ("hand", "the throws held, least first"),
    ("thrown", "the last throw of this turn"),
    ("again", "whether the last throw is marked `again`"),
    ("turn", "the number of the turn, from 1"),
    ("score", "the mover's score"),
    ("stuck", "whether an offer has just found no move"),
    ("repeated", "whether an earlier turn began in this position"),
    ("origin", "where the pieces are lifted"),
    ("destination", "where the last piece lands"),
    ("here", "the square landed or stepped on"),
    ("moving", "how many pieces are lifted"),
    ("arriving", "how many pieces land on each landing"),
    ("distance", "the number of steps"),
    ("path", "the squares stepped on"),
    ("landings", "the squares landed on"),
    ("spent", "the throws that the move spends"),
    ("partner", "the next player of the mover's team"),
    ("continuing", "whether a move has begun, and is to go on"),
    ("wastes-a-throw", "whether fewer of the throws in hand could be played after this move than might be"),
    ("forward", "the direction away from the mover"),
    ("backward", "the direction toward the mover"),
    ("left", "the direction to the mover's left"),
    ("right", "the direction to the mover's right"),
    ("forward-left", "a diagonal direction"),
    ("forward-right", "a diagonal direction"),
    ("backward-left", "a diagonal direction"),
    ("backward-right", "a diagonal direction"),
    ("orthogonal", "the four directions along rows and columns"),
    ("diagonal", "the four directions corner-wise"),
    ("directions", "all eight directions"),
    ("rows", "each row, as a line"),
    ("columns", "each column, as a line"),
    ("diagonals", "each diagonal, as a line"),
    ("lines", "the lines drawn on the board, or else its rows and columns"),
];

/// Each built-in function, with the ways to call it.
pub const FUNCTIONS: &[(&str, &str)] = &[
    ("count", "`count(PIECES)` or `count(LIST)`"),
    ("sum", "`sum(LIST)`"),
    ("min", "`min(a, b)` or `min(LIST)`"),
    ("max", "`max(a, b)` or `max(LIST)`"),
    ("first", "`first(LIST)` or `first(n, LIST)`"),
    ("last", "`last(LIST)` or `last(n, LIST)`"),
    ("nth", "`nth(n, LIST)`"),
    ("count-round", "`count-round(n, LIST)`"),
    ("reversed", "`reversed(LIST)`"),
    ("onward", "`onward(item, LIST)`"),
    ("back", "`back(item, LIST)`"),
    ("square", "`square(row, column)`"),
    ("row-of", "`row-of(SQUARE)`"),
    ("column-of", "`column-of(SQUARE)`"),
    ("opposite", "`opposite(SQUARE)`"),
    ("ahead", "`ahead(SQUARE)`"),
    ("beside", "`beside(SQUARE, DIRECTION)`"),
    ("ray", "`ray(SQUARE, DIRECTION)`"),
    ("neighbours", "`neighbours(SQUARE)` or `neighbours(SQUARE, DIRECTIONS)`"),
    ("beyond", "`beyond(SQUARE, NEXT SQUARE)`"),
    ("direction", "`direction(SQUARE, OTHER SQUARE)`"),
    ("leaps", "`leaps(1, 2)`"),
    ("line", "`line(a1, b1, c1)`"),
    ("runs", "`runs(3)` or `runs(3, LINES)`"),
    ("attacked", "`attacked(SQUARE)` or `attacked(PIECES)`"),
    ("stuck", "`stuck(STEP)`"),
    ("via", "`via(LINK)`"),
    ("afterwards", "`afterwards(VALUE)`"),
    ("can", "`can(MOVE)` or `can(MOVE where CONDITION)`"),
    ("most", "`most(MOVE where CONDITION)`"),
    ("shown", "`shown(CONDITION, TRIES)`"),
];

const NEEDS_A_MOVE: &str = "It describes a move, so it belongs in `forbid`, `permit`, `skip`, `link`, `on landing` and `after`, \
    and in a move's `when` lines and effects.";

impl Compiler<'_> {
    pub fn builtin(&mut self, name: &str, span: Span) -> Option<Compiled<Value>> {
        let constant = |kind, value| Ok(Value::known(kind, value));
        let register = |kind, register| Ok(Value::One(kind, Expr::Register(register)));
        let (viewer, players) = (self.scope.viewer, self.game.players.len());
        Some(match name {
            "true" | "false" => Ok(Value::truth(Expr::truth(name == "true"))),
            "nowhere" => constant(Kind::Square, NOWHERE),
            "nobody" => constant(Kind::Player, NOBODY),
            "mover" => constant(Kind::Player, viewer as i32),
            "opponent" => constant(Kind::Player, ((viewer + 1) % players.max(1)) as i32),
            "players" => Ok(Value::Many(Kind::Player, List::fixed(0..players as i32))),
            "squares" => self.all_squares(span).map(|squares| Value::Many(Kind::Square, squares)),
            "hand" => Ok(Value::Many(Kind::Number, List::Hand(viewer))),
            "thrown" => register(Kind::Number, Register::Thrown),
            "again" => register(Kind::Truth, Register::Again),
            "turn" => {
                self.game.reads_turn |= self.scope.purpose != Purpose::Observation;
                register(Kind::Number, Register::Turn)
            }
            "score" => self.score(span).map(|score| Value::One(Kind::Number, score)),
            "stuck" | "repeated" if self.scope.purpose != Purpose::Ending => self.misplaced(
                name,
                span,
                "Only an `end` can ask this. An offer can say `otherwise { ... }`.",
            ),
            "stuck" => register(Kind::Truth, Register::Stuck),
            "repeated" => {
                self.game.tests_repetition = true;
                register(Kind::Truth, Register::Repeated)
            }
            "origin" | "destination" | "here" | "moving" | "arriving" | "distance" | "path" | "landings"
            | "spent" => self.name_of_move(name, span),
            _ => return None,
        })
    }

    /// These give way even to the label of a square, which a file may have had before there were such names.
    pub fn yielding_builtin(&mut self, name: &str, span: Span) -> Option<Compiled<Value>> {
        match name {
            "partner" => Some(Ok(Value::known(Kind::Player, self.partner().map_or(NOBODY, |it| it as i32)))),
            "continuing" => Some(self.continuing(span)),
            "wastes-a-throw" => Some(self.wastes_a_throw(span)),
            _ => self.named_directions(name).map(Ok).or_else(|| self.named_lines(name, span)),
        }
    }

    pub fn partner(&self) -> Option<usize> {
        let (viewer, players) = (self.scope.viewer, self.game.players.len());
        (1..players)
            .map(|later| (viewer + later) % players)
            .find(|other| self.game.are_allies(viewer, *other))
    }

    /// `stuck(STEP)`
    pub fn stuck_at(&mut self, step: &Name, span: Span) -> Compiled<Value> {
        self.builtin("stuck", span).transpose()?;
        let is_offer = |rule: &Rule| matches!(rule, Rule::Step { action: Action::Offer { .. }, .. });
        if self.optional_clause(step, ("step with an offer", is_offer))?.is_none() {
            return Ok(Value::truth(Expr::FALSE));
        }
        let step = Expr::Const(self.step_index(step)? as i32);
        let is_there = Expr::compare(Comparison::Equal, Expr::Register(Register::Step), step);
        Ok(Value::truth(Expr::all([Expr::Register(Register::Stuck), is_there])))
    }

    pub fn score(&mut self, span: Span) -> Compiled<Expr> {
        let Some((id, Rule::Score(score))) = self.find("score") else {
            if self.apparatus.is_damaged("score") {
                return Err(self.give_up());
            }
            let help = "Say what each player's score is, as in `score count(my men)`.";
            return self.fault(Code::MissingClause, span, "this game has no `score`", help);
        };
        let locals = std::mem::take(&mut self.scope.locals);
        let score = self.defining(id, span, |this| this.one(score, Kind::Number));
        self.scope.locals = locals;
        score
    }

    pub fn move_view(&mut self, name: &str, span: Span) -> Compiled<&MoveView> {
        if self.scope.judging.is_none() {
            return self.misplaced(name, span, NEEDS_A_MOVE);
        }
        Ok(self.scope.judging.get_or_insert_default())
    }

    fn name_of_move(&mut self, name: &str, span: Span) -> Compiled<Value> {
        if name == "origin" {
            self.note_later_origin(span);
        }
        let view = self.move_view(name, span)?;
        let (motion, has_here) = (view.motion, view.has_here);
        let slot = |slot| if motion.is_some() { Expr::Slot(slot) } else { Expr::Const(0) };
        let why_not = match (name, motion) {
            ("spent", _) if view.spent.is_none() => {
                Some("It is known only to the clauses that apply to a move.")
            }
            ("here", _) if !has_here => Some(
                "A whole move has an `origin` and a `destination`. For each square, write `any landing` or `any step`.",
            ),
            ("destination" | "landings", Some(MotionView::Walking)) => {
                Some("Links and skips decide the path, so its end is not known to them.")
            }
            ("landings", Some(MotionView::Any)) => Some("Tally `on landing` instead."),
            _ => None,
        };
        Ok(match (name, motion) {
            _ if let Some(why) = why_not => return self.misplaced(name, span, why),
            ("spent", _) if let Some(spent) = &view.spent => Value::Many(Kind::Number, spent.clone()),
            ("origin", _) => Value::One(Kind::Square, slot(Slot::ORIGIN)),
            ("destination", _) => Value::One(Kind::Square, slot(Slot::DESTINATION)),
            ("here", _) => Value::One(Kind::Square, slot(Slot::HERE)),
            ("moving", _) => Value::One(Kind::Number, slot(Slot::MOVING)),
            ("arriving", _) => Value::One(Kind::Number, slot(Slot::ARRIVING)),
            ("distance", _) => Value::One(Kind::Number, slot(Slot::DISTANCE)),
            (_, None) => Value::Many(Kind::Square, List::empty()),
            ("path", _) => Value::Many(Kind::Square, List::Path),
            (_, Some(MotionView::Sown)) => Value::Many(Kind::Square, List::Sown),
            _ => Value::Many(Kind::Square, List::Items(vec![Expr::Slot(Slot::DESTINATION)])),
        })
    }

    pub fn moving_pile_has(&mut self, mark: &str, span: Span) -> Compiled<Value> {
        let Some(bit) = self.mark_bit(mark) else { return self.not_yet_known(span) };
        if self.scope.judging.is_none() {
            let help = format!(
                "Alone, a mark speaks of the pile that moves. Here, count: `count(my {mark} men on ...) > 0`."
            );
            return self.misplaced(mark, span, &help);
        }
        Ok(Value::truth(if self.scope.motion().is_some() { Expr::Marked(bit) } else { Expr::FALSE }))
    }
}
