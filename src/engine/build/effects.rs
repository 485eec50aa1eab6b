//! Effects as closures.

use super::Builder;
use super::conditions::behind;
use super::lists::{Each, draw_up};
use super::quick::Quick;
use super::values::Number;
use crate::apparatus::ClauseId;
use crate::compile::ir::{
    Comparison, Effect, Expr, Extent, FIRST_PASS, List, Motion, NOWHERE, Register, Selection, Slot, Spot,
};
use crate::compile::{PileId, Square, Verdict};
use crate::diagnostic::Span;
use crate::engine::event::Event;
use crate::engine::fault::{MAX_HELD, MAX_PIECES, MAX_RECORD, Problem};
use crate::engine::run::{Block, Code, Core};
use crate::engine::state::{Hand, Heap, Layer};
use crate::plan::Watch;
use crate::syntax::Moment;

fn as_one(block: Block) -> Code<()> {
    if block.0.len() == 1 { block.0.into_vec().remove(0) } else { Box::new(move |core| block.run(core)) }
}

/// Where effects stand.
#[derive(Clone, Copy)]
struct Setting<'m> {
    planned: Option<&'m Motion>,
    /// In `on landing`, the motion that is landing must survive any other.
    is_landing: bool,
}

/// The items of a list, fixed before any is acted on.
enum Items {
    One(Number),
    Many(Each),
}

impl Items {
    #[inline(always)]
    fn for_each(&self, core: &mut Core, mut act: impl FnMut(&mut Core, i32)) {
        match self {
            Items::One(item) => {
                let item = item.get(core);
                act(core, item);
            }
            Items::Many(each) => {
                let items = draw_up(core, each);
                for index in items.clone() {
                    if core.burn(1) {
                        break;
                    }
                    act(core, core.stack[index]);
                }
                core.stack.truncate(items.start);
            }
        }
    }
}

/// Some pieces of one pile. `index` is that of the pile in the selection.
#[derive(Clone, Copy)]
struct Picked {
    index: usize,
    layer: Layer,
    square: i32,
    count: i32,
}

impl Builder<'_> {
    pub fn block(&self, effects: &[Effect], planned: Option<&Motion>) -> Block {
        self.block_in(effects, Setting { planned, is_landing: false })
    }

    pub(super) fn landing_block(&self, effects: &[Effect]) -> Block {
        self.block_in(effects, Setting { planned: None, is_landing: true })
    }

    fn block_in(&self, effects: &[Effect], setting: Setting) -> Block {
        let mut codes = Vec::new();
        let guarded =
            |condition: &Expr, code| behind(self.requirements(condition, true), code, Quick::guarding);
        for effect in effects {
            match effect {
                Effect::Clause(_, body) if !self.traces() => codes.extend(self.block_in(body, setting).0),
                Effect::If { condition, then, otherwise } if otherwise.is_empty() => {
                    codes.push(guarded(condition, as_one(self.block_in(then, setting))));
                }
                _ => codes.push(guarded(&has_work(effect), self.effect(effect, setting))),
            }
        }
        Block(codes.into())
    }

    fn effect(&self, effect: &Effect, setting: Setting) -> Code<()> {
        match effect {
            Effect::Clause(clause, body) => traced(clause.0, self.block_in(body, setting)),
            &Effect::Let(slot, ref value) => {
                let value = self.number(value);
                Box::new(move |core| {
                    let value = value.get(core);
                    core.set(slot, value);
                })
            }
            Effect::If { condition, then, otherwise } => {
                let (then, otherwise) = (self.block_in(then, setting), self.block_in(otherwise, setting));
                let condition = self.test(condition);
                Box::new(move |core| if condition(core) { then.run(core) } else { otherwise.run(core) })
            }
            &Effect::For { slot, ref among, ref body } => {
                let (items, body) = (self.items(among), self.block_in(body, setting));
                Box::new(move |core| {
                    items.for_each(core, |core, item| {
                        core.set(slot, item);
                        body.run(core);
                    });
                })
            }
            &Effect::While { ref condition, ref body, span } => {
                let (condition, body) = (self.test(condition), self.block_in(body, setting));
                Box::new(move |core| {
                    while !core.burn(1) && condition(core) {
                        body.run(core);
                    }
                    if core.fuel < 0 {
                        core.fail(Problem::EndlessLoop, Some(span.0));
                    }
                })
            }
            &Effect::Keep([start, end], ref list) => {
                let each = self.each(list);
                Box::new(move |core| {
                    let items = draw_up(core, &each);
                    core.set(start, core.kept.len() as i32);
                    core.kept.extend(core.stack.drain(items));
                    core.set(end, core.kept.len() as i32);
                    // A question knows the list only by its ends, which another may have had.
                    core.memory.era += 1;
                })
            }
            Effect::Planned => setting.planned.map_or(Box::new(|_| ()), |motion| self.follow_plan(motion)),
            Effect::Motion(motion) if setting.is_landing => {
                let moves = self.unplanned(motion);
                Box::new(move |core| {
                    let landing = *core.motion();
                    moves(core);
                    *core.motion() = landing;
                })
            }
            Effect::Motion(motion) => self.unplanned(motion),
            Effect::Spend { player, throws, span } => self.spend(*player, throws, span.0),
            &Effect::Hold { player, ref throws, span } => self.for_items(throws, move |core, value| {
                let (hand, position) = (Hand::of(player), &mut core.state.position);
                position.hold(hand, value, 1);
                let work = if hand.count(value).is_some() { 0 } else { position.values_held(hand).len() };
                if position.held(hand, value) > MAX_HELD || core.burn(work) {
                    core.fail(Problem::TooManyHeld, Some(span.0));
                }
            }),
            Effect::Put { pile, marks, amount, squares, pass, span } => {
                self.put(*pile, *marks, amount, squares, pass, span.0)
            }
            Effect::Transfer { is_capture, pieces, to, span } => {
                self.transfer(*is_capture, pieces, to.as_ref(), span.0)
            }
            Effect::Change { pieces, into } => self.change(pieces, into),
            &Effect::Mark { ref pieces, mark, set } => self.for_pieces(pieces, move |core, picked| {
                core.changes += u64::from(core.state.position.mark(picked.layer, picked.square, mark, set));
            }),
            Effect::Set { variable, value } => self.set(variable, value),
            &Effect::Record(kind, ref value, span) => {
                let traces = self.traces();
                self.with_value(value, move |core, value| {
                    core.state.record.push((kind, value));
                    if core.state.record.len() > MAX_RECORD {
                        core.fail(Problem::RecordTooLong, Some(span.0));
                    } else if traces {
                        core.report(Event::Recorded { clause: core.clause, kind, value });
                    }
                })
            }
            &Effect::GoTo(step) => self.with_value(&Expr::TRUE, move |core, _| core.jump = Some(step)),
            Effect::NextTurn(player) => self.with_value(player, |core, player| {
                let cursor = &mut core.state.position.cursor;
                cursor.next = usize::try_from(player).unwrap_or(cursor.next);
            }),
            Effect::Winner(player) => self.with_value(player, |core, player| {
                core.verdict = usize::try_from(player).map_or(Verdict::NoWinner, Verdict::Winner);
            }),
            Effect::WinnerByScore => Box::new(|core| core.verdict = verdict_by_score(core)),
            &Effect::Conclude(verdict) => Box::new(move |core| core.verdict = verdict),
        }
    }

    fn items(&self, list: &List) -> Items {
        match list {
            List::Items(items) if items.len() == 1 => Items::One(self.number(&items[0])),
            List::Fixed { items, .. } if items.len() == 1 => Items::One(Number::constant(items[0])),
            _ => Items::Many(self.each(list)),
        }
    }

    /// An effect that changes the state once.
    fn with_value(&self, value: &Expr, act: impl Fn(&mut Core, i32) + Send + Sync + 'static) -> Code<()> {
        once(self.number(value), act)
    }

    /// An effect that changes the state for each item.
    fn for_items(&self, list: &List, act: impl Fn(&mut Core, i32) + Send + Sync + 'static) -> Code<()> {
        match self.items(list) {
            Items::One(item) => once(item, act),
            items => Box::new(move |core| {
                items.for_each(core, |core, item| {
                    core.changes += 1;
                    act(core, item);
                });
            }),
        }
    }

    fn for_pieces(
        &self,
        pieces: &Selection,
        act: impl Fn(&mut Core, Picked) + Send + Sync + 'static,
    ) -> Code<()> {
        if let (Extent::Square(square), None, 0) = (&pieces.extent, &pieces.amount, pieces.piles.marks) {
            let (square, layers) = (self.number(square), self.counter(&pieces.piles).layers);
            return Box::new(move |core| {
                let square = square.get(core);
                for (index, layer) in layers.iter().enumerate() {
                    let count = core.state.position.heap(*layer, square).count;
                    if count > 0 {
                        act(core, Picked { index, layer: *layer, square, count });
                    }
                }
            });
        }
        let squares = self.items(&self.squares_of(&pieces.extent));
        let counter = self.counter(&pieces.piles);
        let amount = pieces.amount.as_ref().map_or(Number::constant(i32::MAX), |amount| self.number(amount));
        Box::new(move |core| {
            let most = amount.get(core);
            squares.for_each(core, |core, square| {
                for (index, layer) in counter.layers.iter().copied().enumerate() {
                    let heap = core.state.position.heap(layer, square);
                    let count = heap.count.min(most);
                    if count > 0 && heap.marks & counter.marks == counter.marks {
                        act(core, Picked { index, layer, square, count });
                    }
                }
            });
        })
    }

    fn spend(&self, player: usize, list: &List, span: Span) -> Code<()> {
        let hand = Hand::of(player);
        if let Some(throws) = self.throws(list).filter(|throws| throws.hand == hand) {
            return throws.spend();
        }
        self.for_items(
            list,
            #[inline(always)]
            move |core, value| {
                if core.state.position.held(hand, value) > 0 {
                    core.state.position.hold(hand, value, -1);
                } else {
                    core.fail(Problem::NotHeld(value), Some(span));
                }
            },
        )
    }

    fn pass(&self, pass: &Expr) -> Number {
        if self.game.remembers_places { self.number(pass) } else { Number::constant(FIRST_PASS) }
    }

    fn put(
        &self,
        pile: PileId,
        marks: u32,
        amount: &Expr,
        squares: &List,
        pass: &Expr,
        span: Span,
    ) -> Code<()> {
        let (layer, rules) = (self.layer(pile), self.game.pieces.rules);
        let (amount, squares, pass) = (self.number(amount), self.items(squares), self.pass(pass));
        Box::new(move |core| {
            let (count, pass) = (amount.get(core), pass.get(core));
            squares.for_each(core, |core, square| {
                if count <= 0 {
                } else if square == NOWHERE {
                    core.fail(Problem::Nowhere, Some(span));
                } else if count > MAX_PIECES - core.state.position.number(layer.total) {
                    core.fail(Problem::TooManyPieces, Some(span));
                } else {
                    core.state.position.add(&layer, square, Heap { count, marks }, &rules);
                    core.state.position.place(layer.at(square), pass, count);
                    core.changes += 1;
                }
            });
        })
    }

    fn transfer(&self, is_capture: bool, pieces: &Selection, to: Option<&Spot>, span: Span) -> Code<()> {
        let (rules, watch, has_destination) = (self.game.pieces.rules, self.watch, to.is_some());
        let is_plain = !self.game.remembers_places;
        let moves = self.for_pieces(pieces, move |core, picked| {
            let to = has_destination.then(|| core.get(Slot::SENT_TO));
            if to == Some(NOWHERE) {
                return core.fail(Problem::Nowhere, Some(span));
            }
            if is_capture {
                core.state.progress.captured += picked.count as u64;
                if watch >= Watch::Measures {
                    witness_capture(core, picked, to, watch);
                }
            }
            core.changes += 1;
            let (Picked { layer, square, count, .. }, pass) = (picked, core.get(Slot::SENT_PASS));
            let position = &mut core.state.position;
            if to.is_some_and(|to| is_plain && position.shift(&layer, square, to, count)) {
                return;
            }
            let lifted = position.lift(&layer, square, count, &rules);
            if let Some(to) = to {
                position.add(&layer, to, lifted, &rules);
                position.place(layer.at(to), pass, count);
            }
        });
        let Some((to, pass)) = to.map(|it| (self.number(&it.square), self.pass(&it.pass))) else {
            return moves;
        };
        Box::new(move |core| {
            // The destination is fixed before any piece moves, since it may depend on where they are.
            let (to, pass) = (to.get(core), pass.get(core));
            core.set(Slot::SENT_TO, to);
            core.set(Slot::SENT_PASS, pass);
            moves(core);
        })
    }

    fn change(&self, pieces: &Selection, into: &[PileId]) -> Code<()> {
        let (into, rules): (Vec<Layer>, _) =
            (into.iter().map(|pile| self.layer(*pile)).collect(), self.game.pieces.rules);
        self.for_pieces(pieces, move |core, Picked { index, layer, square, count }| {
            if into[index].pile == layer.pile {
            } else if count > MAX_PIECES - core.state.position.number(into[index].total) {
                core.fail(Problem::TooManyPieces, None);
            } else {
                let position = &mut core.state.position;
                let left = position.heap(layer, square).count - count;
                position.keep_places_of(layer.at(square), left, Some(into[index].at(square)));
                let lifted = position.lift(&layer, square, count, &rules);
                position.add(&into[index], square, lifted, &rules);
                core.changes += 1;
            }
        })
    }

    fn set(&self, variable: &Expr, value: &Expr) -> Code<()> {
        let (first, square) = match variable {
            Expr::Register(Register::Again) => {
                return self.with_value(value, |core, value| core.state.position.cursor.again = value != 0);
            }
            Expr::SquareVariable { first, square } => (*first, Some(self.number(square))),
            Expr::Variable(cell) => (*cell, None),
            _ => return Box::new(|_| ()),
        };
        let (first, value) = (self.layout.variable(first), self.number(value));
        Box::new(move |core| {
            let square = square.as_ref().map(|square| square.get(core));
            let value = value.get(core);
            if square != Some(NOWHERE) {
                core.changes +=
                    u64::from(core.state.position.set_variable(first.plus(square.unwrap_or(0)), value));
            }
        })
    }
}

fn once(value: Number, act: impl Fn(&mut Core, i32) + Send + Sync + 'static) -> Code<()> {
    Box::new(move |core| {
        let value = value.get(core);
        core.changes += 1;
        act(core, value);
    })
}

/// A quick condition without which the effect would do nothing.
fn has_work(effect: &Effect) -> Expr {
    match effect {
        Effect::Transfer {
            pieces: Selection { piles, extent: extent @ Extent::Square(square), .. }, ..
        } if square.is_trivial() => {
            Expr::compare(Comparison::Greater, Expr::count(piles.clone(), extent.clone()), Expr::FALSE)
        }
        Effect::Spend { player, throws: List::Where { list, .. }, .. } if **list == List::Hand(*player) => {
            Expr::any(List::Hand(*player))
        }
        _ => Expr::TRUE,
    }
}

/// Reports a clause if its effects changed anything.
fn traced(clause: ClauseId, body: Block) -> Code<()> {
    Box::new(move |core| {
        let outer = std::mem::replace(&mut core.clause, clause);
        let (changes, reported) = (core.changes, core.events.len());
        body.run(core);
        if core.changes != changes && core.is_real() {
            core.events.insert(reported, Event::Applied(clause));
        }
        core.clause = outer;
    })
}

fn witness_capture(core: &mut Core, picked: Picked, to: Option<i32>, watch: Watch) {
    let motion = *core.motion();
    core.set(Slot::HERE, picked.square);
    core.set(Slot::ARRIVING, picked.count);
    core.tally(core.state.mover(), Moment::Capture);
    *core.motion() = motion;
    if watch == Watch::Everything {
        let (from, to) = (Square(picked.square as u32), to.map(|square| Square(square as u32)));
        let (pile, count) = (picked.layer.pile, picked.count);
        core.report(Event::Took { clause: core.clause, from, pile, count, to });
    }
}

fn verdict_by_score(core: &mut Core) -> Verdict {
    let (mut best, mut verdict) = (None, Verdict::Draw);
    let code = core.code;
    for player in code.game.captains() {
        let scores = code.game.allies(player).map(|ally| i64::from(core.in_frame(&code.sides[ally].score)));
        let score = Some(scores.sum::<i64>());
        if score >= best {
            verdict = if score == best { Verdict::Draw } else { Verdict::Winner(player) };
            best = score;
        }
    }
    verdict
}
