//! What looks at a game without being part of its rules: measures, and the positions and conditions of examples.

use super::compiler::{Compiled, Compiler, Local, MotionView, MoveView, Purpose};
use super::game::Kind;
use super::ir::{Expr, Opening, Register, Side, Slot, Tally};
use super::value::Value;
use crate::syntax::{self, Expectation, Moment, Script, ScriptAction};

impl<'a> Compiler<'a> {
    pub fn observers(&mut self, viewer: usize, script: Option<&'a Script>, side: &mut Side) {
        let measures = &self.apparatus.measures;
        self.game.measure_is_ratio =
            measures.iter().map(|it| it.tallies.iter().any(|tally| tally.is_denominator)).collect();
        self.game.winners_tallies.clear();
        for (index, written) in measures.iter().enumerate() {
            // Who wins is not known until the end, so each player's sum is kept apart.
            let apart = self.game.measure_is_ratio.len();
            let has_winners = written.tallies.iter().any(|tally| tally.is_of_winner);
            self.game
                .measure_is_ratio
                .resize(apart + usize::from(has_winners) * self.game.players.len(), false);
            self.game.winners_tallies.push(has_winners.then_some(apart));
            for tally @ &syntax::Tally { moment, is_denominator, .. } in &written.tallies {
                let measure = if tally.is_of_winner { apart + viewer } else { index };
                let amount = self.unit(viewer, Purpose::Observation, |this| this.tallied(tally));
                side.tallies.extend(amount.map(|amount| Tally { measure, moment, is_denominator, amount }));
            }
        }
        for line in script.iter().flat_map(|script| &script.lines) {
            if let ScriptAction::Expect(Expectation::Holds(condition)) = &line.action {
                side.probes.extend(self.unit(viewer, Purpose::Observation, |this| this.condition(condition)));
            }
        }
    }

    fn tallied(&mut self, tally: &'a syntax::Tally) -> Compiled<Expr> {
        let local = |name, kind, expr| (name, Local::Value(Value::One(kind, expr)));
        match tally.moment {
            Moment::Move | Moment::Landing => {
                let has_here = tally.moment == Moment::Landing;
                self.scope.judging =
                    Some(MoveView { motion: Some(MotionView::Any), has_here, ..MoveView::default() });
            }
            Moment::Capture => {
                let here = local("here", Kind::Square, Expr::Slot(Slot::HERE));
                self.scope.locals.extend([here, local("taken", Kind::Number, Expr::Slot(Slot::ARRIVING))]);
            }
            Moment::GameEnd => {
                self.scope.locals.push(local("winner", Kind::Player, Expr::Register(Register::Winner)))
            }
            Moment::TurnStart | Moment::TurnEnd | Moment::Throw => {}
        }
        match self.value(&tally.amount)? {
            Value::One(Kind::Truth, holds) => Ok(holds),
            other => self.as_one(other, Kind::Number, tally.amount.span),
        }
    }

    pub fn position(&mut self, position: &'a syntax::Position) -> Compiled<Opening> {
        let mover = position.mover.as_ref().map_or(Ok(0), |name| self.player(name))?;
        let step = position.step.as_ref().map(|step| self.step_index(step)).transpose();
        let effects = self.unit(mover, Purpose::Observation, |this| this.block(&position.effects));
        Ok(Opening { mover, step: step?, effects: effects? })
    }
}
