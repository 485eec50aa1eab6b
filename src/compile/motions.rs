//! `carry`, `slide` and `sow`, each with its own copy of the links, skips and landing triggers that bear on it.

use super::compiler::{Compiled, Compiler, MotionView, MoveView, Scope, gather};
use super::game::Kind;
use super::ir::{Guard, List, Motion, Selection, Start, Tag, Walk, Way};
use crate::diagnostic::{Code, Span};
use crate::syntax::{self, Event, Name, Rule, Stage};

impl<'a> Compiler<'a> {
    /// `planned` has the form whose motion this is, and its way if it is a slide. Afterwards, the names of a move describe it.
    pub fn motion(
        &mut self,
        motion: &'a syntax::Motion,
        span: Span,
        planned: Option<(usize, Option<Way>)>,
    ) -> Compiled<Motion> {
        let (planned_by, slide) = planned.map_or((None, None), |(form, slide)| (Some(form), slide));
        let (selection, from) = (self.selection(&motion.pieces), self.one(&motion.from, Kind::Square));
        let follows_a_motion = self.scope.motion().is_some();
        let spent = self.scope.judging.as_ref().and_then(|view| view.spent.clone()).or(Some(List::empty()));
        let view =
            |motion| MoveView { motion: Some(motion), has_here: true, spent: spent.clone(), judged: None };
        let (way, done) = match &motion.way {
            syntax::Way::CarryTo(square) => (self.spot(square).map(Way::To), MotionView::Carried),
            syntax::Way::CarryAlong { distance, track, backward } => {
                let distance = self.one(distance, Kind::Number);
                let walk = self.walk(track, *backward, view(MotionView::Walking), planned_by);
                (distance.and_then(|distance| Ok(Way::Carry(distance, walk?))), MotionView::Carried)
            }
            syntax::Way::Slide { .. } => {
                let help = "It gives the player a choice, so it is the first motion of a move, outside any braces. \
                    Elsewhere write `carry ... to beside(SQUARE, DIRECTION)`.";
                (slide.map_or_else(|| self.misplaced("slide", span, help), Ok), MotionView::Carried)
            }
            syntax::Way::Sow { track, backward } => (
                self.walk(track, *backward, view(MotionView::Walking), planned_by).map(Way::Sow),
                MotionView::Sown,
            ),
        };
        self.scope.judging = Some(view(done));
        let on_landing = self.in_scope(self.without_locals(view(done)), |this| {
            this.nested(span, |this| this.triggers(|event| *event == Event::Landing))
        });
        let Selection { piles, extent, amount } = selection?;
        self.has_no_place(&extent, motion.pieces.span, "Leave out `on ...`: `from` says where they are.")?;
        let nth = planned_by.and_then(|form| piles.ids.get(self.plans[form].nth_pile?));
        let pile = nth.map_or_else(|| self.single_pile(&piles.ids, motion.pieces.span), |pile| Ok(*pile))?;
        let becoming = match &motion.becoming {
            None => pile,
            Some(kind) => {
                let targets = self.phrase(std::slice::from_ref(kind))?.piles.ids;
                self.counterpart(pile, &targets, kind.span)?
            }
        };
        let way = way?;
        let keeps_place = !matches!(way, Way::Sow(_)) || self.game.pieces.pile(pile).owner.is_some();
        let is_in_doubt = way.walk().is_some_and(|walk| walk.route.passes_a_square_twice());
        let start = match is_in_doubt && (keeps_place || follows_a_motion) {
            true => Some(Start { node: self.slot(span)?, follows_a_motion }),
            false => None,
        };
        Ok(Motion {
            pile,
            marks: piles.marks,
            becoming,
            amount,
            from: from?,
            way,
            start,
            keeps_place,
            on_landing: on_landing?,
            span: Tag(span),
        })
    }

    fn without_locals(&self, view: MoveView) -> Scope<'a> {
        Scope { viewer: self.scope.viewer, judging: Some(view), ..Scope::default() }
    }

    #[inline(never)]
    fn walk(
        &mut self,
        track: &Name,
        backward: bool,
        view: MoveView,
        planned_by: Option<usize>,
    ) -> Compiled<Walk> {
        let route = self.route(track, backward);
        let links: Vec<_> = self.game.board.links.iter().map(|link| link.clause).collect();
        let links = self.in_scope(self.without_locals(view.clone()), |this| {
            gather(links.into_iter().map(|id| match &this.clause(id).rule {
                Rule::Link { condition, .. } => this.guard(id, condition.as_ref()),
                _ => Err(this.give_up()),
            }))
        });
        let skips =
            self.in_scope(Scope { judging: Some(view), ..self.scope.clone() }, |this| this.skips(planned_by));
        Ok(Walk { route: route?, links: links?, skips: skips? })
    }

    fn skips(&mut self, planned_by: Option<usize>) -> Compiled<Vec<(Stage, Guard)>> {
        let mut skips = Vec::new();
        for (id, clause) in self.clauses() {
            let Rule::Skip(targets) = &clause.rule else { continue };
            for target in targets {
                if target.stage == Stage::Move {
                    let help = "Write `any step when ...` or `any landing when ...`.";
                    skips.push(self.fault(
                        Code::Misplaced,
                        target.span,
                        "a whole move cannot be skipped",
                        help,
                    ));
                } else if planned_by.map_or(target.moves.is_empty(), |form| self.is_aimed_at(target, form)) {
                    skips.push(self.guard(id, target.condition.as_ref()).map(|guard| (target.stage, guard)));
                }
            }
        }
        let mut skips = gather(skips)?;
        skips.retain(|(_, guard)| guard.condition.constant() != Some(0));
        Ok(skips)
    }
}
