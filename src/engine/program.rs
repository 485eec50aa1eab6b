//! A game as closures, ready to run.

use std::sync::{Arc, OnceLock};

use super::describe::Describer;
use super::effects::Block;
use super::fingerprint::Fingerprinter;
use super::generate::Goal;
use super::hoist::must_be_judged_as_written;
use super::menu::Menu;
use super::play::Player;
use super::questions::QuestionCode;
use super::search::Generator;
use super::state::{Layer, State, words_for};
use super::values::{Number, Test};
use crate::apparatus::ClauseId;
use crate::compile::ir::{self, Effect, Expr, Register};
use crate::compile::{Game, Inspect, Node, PileId};
use crate::diagnostic::Span;
use crate::syntax::Moment;

/// How closely play is watched. What is not watched is left out of the code, and costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    Nothing,
    /// The file's own measures are tallied.
    Measures,
    /// Events are reported too.
    Everything,
}

pub struct Program {
    game: Arc<Game>,
    pub(super) watch: Watch,
    pub(super) blank: State,
    pub(super) sides: Vec<SideCode>,
    pub(super) questions: Vec<QuestionCode>,
    pub(super) opening: Block,
    pub(super) fingerprinter: Fingerprinter,
}

pub(super) struct SideCode {
    pub setup: Block,
    pub on_turn_start: Block,
    pub on_turn_end: Block,
    pub on_throw: Block,
    pub steps: Vec<StepCode>,
    pub forms: Vec<FormCode>,
    /// The searches that the other kind of play, watched or unwatched, makes.
    pub other_searches: OnceLock<Vec<Generator>>,
    pub endings: Vec<EndingCode>,
    /// Whether any ending holds, while the game is not `stuck` or `repeated`.
    pub is_over: Test,
    /// Whether nothing at all happens, or is watched, between one turn and the next.
    pub turns_plainly: bool,
    pub next_player: usize,
    /// The one form on offer, if a turn is one move and nothing is done or watched before or after it.
    pub only_form: Option<usize>,
    pub menu: Option<Menu>,
    pub asks_if_stuck: bool,
    pub score: Number,
    pub tallies: Vec<TallyCode>,
    pub probes: Vec<Test>,
}

pub(super) struct FormCode {
    pub search: Generator,
    pub bit: u64,
    pub play: Player,
    pub describer: OnceLock<Describer>,
    pub span: Span,
}

pub(super) struct StepCode {
    pub condition: Option<Test>,
    pub action: ActionCode,
    pub clause: ClauseId,
    pub span: Span,
}

// A tag of its own is quicker to read.
#[repr(u8)]
pub(super) enum ActionCode {
    Throw(usize),
    Offer {
        forms: Vec<usize>,
        needs_a_throw: bool,
        repeatedly: bool,
        otherwise: Option<Block>,
    },
    Effects(Block),
    /// A `go to` and nothing else.
    Jump(usize),
}

pub(super) struct EndingCode {
    /// Whether it can hold only when the game is `stuck` or `repeated`.
    pub needs_occasion: bool,
    pub condition: Test,
    pub effects: Block,
    pub clause: ClauseId,
}

pub(super) struct TallyCode {
    pub measure: usize,
    pub moment: Moment,
    pub is_denominator: bool,
    pub amount: Number,
}

impl Program {
    pub fn new(game: impl Into<Arc<Game>>, watch: Watch) -> Self {
        let game = game.into();
        let lower = Lower { game: &game, watch, player: 0, searched: None };
        let blank = State::empty(&game);
        Self {
            watch,
            sides: (0..game.sides.len()).map(|player| Lower { player, ..lower }.side()).collect(),
            questions: (0..game.questions.len()).map(|question| lower.question_code(question)).collect(),
            opening: lower.block(game.opening.as_ref().map_or(&[], |opening| &opening.effects), None),
            fingerprinter: Fingerprinter::new(blank.position(), &game),
            blank,
            game,
        }
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    pub(super) fn lower(&self, player: usize, watch: Watch) -> Lower<'_> {
        Lower { game: &self.game, watch, player, searched: None }
    }
}

/// Turns one player's rules into closures. Its methods are spread over the files of this module.
#[derive(Clone, Copy)]
pub(super) struct Lower<'g> {
    pub game: &'g Game,
    pub watch: Watch,
    pub player: usize,
    /// For code that finds the moves on offer: the forms whose moves are found before it runs, a bit for each.
    /// Other code may be run in answer to a question.
    pub searched: Option<u64>,
}

impl Lower<'_> {
    pub fn layer(&self, pile: PileId) -> Layer {
        Layer::new(pile, self.game.board.square_count())
    }

    pub fn words(&self) -> usize {
        words_for(self.game.board.square_count())
    }

    pub fn traces(&self) -> bool {
        self.watch == Watch::Everything
    }

    fn side(&self) -> SideCode {
        let side = &self.game.sides[self.player];
        let is_quiet =
            side.on_turn_start.is_empty() && side.on_turn_end.is_empty() && self.watch == Watch::Nothing;
        let only_form = match side.steps.as_slice() {
            [ir::Step { guard, action: ir::Action::Offer { forms, repeatedly: false, .. }, .. }]
                if guard.condition == Expr::TRUE && forms.len() == 1 && is_quiet && !self.game.reads_turn =>
            {
                Some(forms[0])
            }
            _ => None,
        };
        let form = |((index, form), search): ((usize, &ir::Form), _)| FormCode {
            search,
            bit: form_bit(index),
            play: self.player_of(form),
            describer: OnceLock::new(),
            span: form.span.0,
        };
        let ending = |ending: &ir::Ending| EndingCode {
            needs_occasion: needs_occasion(&ending.guard.condition),
            condition: self.test(&ending.guard.condition),
            effects: self.block(&ending.effects, None),
            clause: ending.guard.clause.0,
        };
        let tally = |tally: &ir::Tally| TallyCode {
            measure: tally.measure,
            moment: tally.moment,
            is_denominator: tally.is_denominator,
            amount: self.number(&tally.amount),
        };
        let unoccasioned = side.endings.iter().map(|it| &it.guard.condition).filter(|it| !needs_occasion(it));
        SideCode {
            setup: self.block(&side.setup, None),
            on_turn_start: self.block(&side.on_turn_start, None),
            on_turn_end: self.block(&side.on_turn_end, None),
            on_throw: self.block(&side.on_throw, None),
            steps: side.steps.iter().map(|step| self.step(step)).collect(),
            forms: side.forms.iter().enumerate().zip(self.searches(self.traces())).map(form).collect(),
            other_searches: OnceLock::new(),
            endings: side.endings.iter().map(ending).collect(),
            is_over: self.test(&Expr::either(unoccasioned.cloned())),
            turns_plainly: is_quiet && !self.game.tests_repetition && !self.game.reads_turn,
            only_form,
            menu: only_form.and_then(|form| self.menu(form)),
            next_player: (self.player + 1) % self.game.sides.len(),
            asks_if_stuck: (side.endings.iter()).any(|ending| {
                ending
                    .guard
                    .condition
                    .mentions(|it| matches!(it, Node::Expr(Expr::Register(Register::Stuck))))
            }),
            score: side.score.as_ref().map_or(Number::Const(0), |score| self.number(score)),
            tallies: side.tallies.iter().filter(|_| self.watch >= Watch::Measures).map(tally).collect(),
            probes: side.probes.iter().map(|probe| self.test(probe)).collect(),
        }
    }

    /// The search for each form's legal moves.
    pub fn searches(&self, judges_every_veto: bool) -> Vec<Generator> {
        let side = &self.game.sides[self.player];
        let search = |((index, form), before)| {
            let is_judged = judges_every_veto || must_be_judged_as_written(self.game, form);
            let goal = if is_judged { Goal::Judge } else { Goal::Collect };
            Lower { searched: Some(before), ..*self }.generator(index, &Expr::TRUE, goal)
        };
        side.forms.iter().enumerate().zip(searched_before(side)).map(search).collect()
    }

    fn step(&self, step: &ir::Step) -> StepCode {
        let action = match &step.action {
            ir::Action::Throw(table) => ActionCode::Throw(*table),
            ir::Action::Effects(effects) => match only_jump(effects) {
                Some(step) if !self.traces() => ActionCode::Jump(step),
                _ => ActionCode::Effects(self.block(effects, None)),
            },
            ir::Action::Offer { forms, repeatedly, otherwise } => ActionCode::Offer {
                forms: forms.clone(),
                needs_a_throw: forms.iter().all(|form| self.needs_a_throw(*form)),
                repeatedly: *repeatedly,
                otherwise: otherwise.as_ref().map(|effects| self.block(effects, None)),
            },
        };
        let condition = self.test_if_any(&step.guard.condition);
        StepCode { condition, action, clause: step.guard.clause.0, span: step.span.0 }
    }
}

/// Forms beyond the sixty-fourth have no bit.
pub(super) fn form_bit(form: usize) -> u64 {
    1_u64.unbounded_shl(form as u32)
}

/// For each form, those that come before it wherever it is offered.
fn searched_before(side: &ir::Side) -> Vec<u64> {
    let mut before = vec![u64::MAX; side.forms.len()];
    for step in &side.steps {
        let ir::Action::Offer { forms, .. } = &step.action else { continue };
        let mut searched = 0;
        for form in forms {
            before[*form] &= searched;
            searched |= form_bit(*form);
        }
    }
    before
}

fn only_jump(effects: &[Effect]) -> Option<usize> {
    match effects {
        [Effect::Clause(_, body)] => only_jump(body),
        [Effect::GoTo(step)] => Some(*step),
        _ => None,
    }
}

fn needs_occasion(condition: &Expr) -> bool {
    match condition {
        Expr::And(parts) => parts.iter().any(needs_occasion),
        Expr::Or(parts) => parts.iter().all(needs_occasion),
        _ => matches!(condition, Expr::Register(Register::Stuck | Register::Repeated)),
    }
}
