//! One player's turn, moves and endings as closures.

use std::sync::LazyLock;

use super::Builder;
use crate::compile::ir::{Action, Effect, Ending, Expr, Form, Indices, Register, Step, Tally};
use crate::compile::{Inspect, Node};
use crate::engine::run::{
    ActionCode, EndingCode, FormCode, Generator, Menu, Move, SideCode, StepCode, TallyCode,
};
use crate::engine::state::{Cell, Position};
use crate::plan::{self, SidePlan, Watch, form_bit, in_order_of_search, squares_of};

impl Builder<'_> {
    pub fn side(&self, blank: &Position) -> SideCode {
        let side = self.plan.side(self.player);
        let rules = &side.rules;
        let form = |(index, form): (usize, &Form)| FormCode {
            search: match self.search(&side.searches[index]) {
                search if side.waiting == Some(index) => keeping_its_place(search),
                search => search,
            },
            bit: form_bit(index),
            play: self.player_of(form, side.laps[index].as_deref(), blank),
            span: form.span.0,
        };
        let ending = |ending: &Ending| EndingCode {
            condition: self.test(&ending.guard.condition),
            effects: self.block(&ending.effects, None),
            clause: ending.guard.clause.0,
        };
        let tally = |tally: &Tally| TallyCode {
            measure: tally.measure,
            moment: tally.moment,
            is_denominator: tally.is_denominator,
            amount: self.number(&tally.amount).into_code(),
        };
        let (plan, player, traces) = (self.plan.clone(), self.player, self.traces());
        let other_searches = move || {
            let builder = Builder::new(&plan, player, Watch::Nothing);
            plan.offered(player, !traces, None).iter().map(|search| builder.search(search)).collect()
        };
        let is_stuck = |node: Node| matches!(node, Node::Expr(Expr::Register(Register::Stuck)));
        SideCode {
            setup: self.block(&rules.setup, None),
            on_turn_start: self.block(&rules.on_turn_start, None),
            on_turn_end: self.block(&rules.on_turn_end, None),
            on_throw: self.block(&rules.on_throw, None),
            steps: rules.steps.iter().map(|step| self.step(step, &side)).collect(),
            forms: rules.forms.iter().enumerate().map(form).collect(),
            other_searches: LazyLock::new(Box::new(other_searches)),
            endings: rules.endings.iter().map(ending).collect(),
            may_be_over: self.test(&side.may_be_over),
            endings_name: side.endings_name,
            turns_plainly: side.turns_plainly,
            next_player: (self.player + 1) % self.game.sides.len(),
            sequel_cells: match self.game.sequels.is_empty() {
                true => [Cell::ZERO; 2],
                false => self.game.sequel_cells_of(self.player).map(|cell| self.layout.variable(cell)),
            },
            only_form: side.only_form,
            menu: (side.menu.as_ref().zip(side.only_form)).map(|(menu, form)| {
                (self.menu(menu, form), (menu.doubt != Expr::FALSE).then(|| self.test(&menu.doubt)))
            }),
            asks_if_stuck: rules.endings.iter().any(|ending| ending.guard.condition.mentions(is_stuck)),
            score: self.number(rules.score.as_ref().unwrap_or(&Expr::Const(0))).into_code(),
            tallies: rules.tallies.iter().filter(|_| self.watch >= Watch::Measures).map(tally).collect(),
            probes: rules.probes.iter().map(|probe| self.test(probe)).collect(),
        }
    }

    fn step(&self, step: &Step, side: &SidePlan) -> StepCode {
        let action = match &step.action {
            Action::Throw(table) => ActionCode::Throw(*table),
            Action::Effects(effects) => match only_jump(effects) {
                Some(step) if !self.traces() => ActionCode::Jump(step),
                _ => ActionCode::Effects(self.block(effects, None)),
            },
            Action::Offer { forms: Indices(forms), chooser, repeatedly, otherwise } => ActionCode::Offer {
                chooser: chooser.as_ref().map(|chooser| self.number(chooser).into_code()),
                forms: forms.clone(),
                searched: in_order_of_search(forms, side.waiting),
                needs_a_throw: forms.iter().all(|form| side.needs_a_throw[*form]),
                repeatedly: *repeatedly,
                otherwise: otherwise.as_ref().map(|effects| self.block(effects, None)),
            },
        };
        let condition = self.test_if_any(&step.guard.condition);
        StepCode { condition, action, clause: step.guard.clause.0, span: step.span.0 }
    }

    fn menu(&self, &plan::Menu { pile, squares, .. }: &plan::Menu, form: usize) -> Menu {
        let shift = squares.bits.trailing_zeros();
        let list = |pattern: u64| {
            let occupied = squares_of(squares).filter(|square| pattern << shift >> (square % 64) & 1 == 1);
            occupied.map(|square| Move::with(form as u16, 0, square, 0)).collect()
        };
        let lists = (0..2 << (squares.bits.ilog2() - shift)).map(list).collect();
        Menu { occupied: self.layer(pile).bits(squares.word, false), shift, lists }
    }
}

/// See [`SidePlan::waiting`].
fn keeping_its_place(search: Generator) -> Generator {
    Box::new(move |core| {
        let others = core.moves.len();
        let is_over = search(core);
        if let Some(&its_move) = core.moves.get(others) {
            core.moves.pop();
            core.moves.insert(core.moves.partition_point(|it| it.form < its_move.form), its_move);
        }
        is_over
    })
}

fn only_jump(effects: &[Effect]) -> Option<usize> {
    match effects {
        [Effect::Clause(_, body)] => only_jump(body),
        [Effect::GoTo(step)] => Some(*step),
        _ => None,
    }
}
