//! One form of a move: what is chosen and judged beforehand, and what is done.

use super::MAX_CHOICES;
use super::compiler::{Compiled, Compiler, Local, MotionView, MoveView, Purpose, Reported, gather};
use super::forms::Plan;
use super::game::Kind;
use super::inspect::{Inspect, Node};
use super::ir::{Comparison, Effect, Expr, Form, Guard, Header, List, Motion, Reduction, Slot, Tag, Way};
use super::value::Value;
use crate::apparatus::ClauseId;
use crate::diagnostic::{Code, Span};
use crate::syntax::{self, Event, Name, Statement, StatementKind};

const SET_LATER: &str =
    "`when` is judged before the move, and this is named after one of its effects. Move the `let` up.";

/// What the first pass over a form made of a line.
enum Line<'a> {
    /// A `for` or `let`, which brought in the next of the header's names.
    Named,
    /// With the number of header lines before it, if it precedes the motion.
    When(&'a syntax::Expr, Option<usize>),
    Done(Box<Effect>),
    Later,
}

#[derive(Default)]
struct Head<'a> {
    header: Vec<Header>,
    choices: Vec<(Kind, Slot)>,
    motion: Option<Motion>,
    spent: Vec<List>,
    lines: Vec<Line<'a>>,
}

/// Whether the list is some or all of a player's hand.
fn is_from_hand(list: &List, player: usize) -> bool {
    match list {
        List::Where { list, .. } | List::While { list, .. } | List::First(_, list) | List::Reversed(list) => {
            is_from_hand(list, player)
        }
        _ => *list == List::Hand(player),
    }
}

impl<'a> Compiler<'a> {
    pub fn forms(&mut self, viewer: usize) -> Vec<Form> {
        self.form_scopes.push(Vec::new());
        (0..self.plans.len())
            .filter_map(|index| self.unit(viewer, Purpose::Rule, |this| this.form(index)).ok())
            .collect()
    }

    fn form(&mut self, index: usize) -> Compiled<Form> {
        let (plan, viewer) = (self.plans[index].clone(), self.scope.viewer);
        let name = &self.clause(plan.clauses[0]).name;
        self.scope.form = Some(index);
        let mut head = Head::default();
        let is_sound = self.head(index, &plan, &mut head);
        let spent = List::concat(std::mem::take(&mut head.spent));
        let motion = self.scope.motion();
        let view =
            MoveView { motion, has_here: false, spent: Some(spent.clone()), judged: Some((viewer, index)) };
        self.scope.judging = Some(view.clone());
        let judged_scope = self.scope.clone();

        let (vetoes, way) = (self.vetoes(index), head.motion.as_ref().map(|motion| &motion.way));
        let (notation, wording) = (self.notation(&plan, way, &head.choices), self.wording(&plan));
        let held = self.is_held(&spent, &head.header, name.span);
        let (as_sequel, first_effects) = self.as_sequel(index, head.motion.is_some());
        let body = self.body(&plan, &mut head, &view);
        self.scope.judging = Some(MoveView { has_here: true, judged: None, ..view });
        let apparatus = self.apparatus;
        let is_named = |name: &Name| plan.clauses.iter().any(|id| apparatus.clause_name(*id) == name.text);
        let after =
            self.triggers(|event| matches!(event, Event::After(name) if name.as_ref().is_none_or(is_named)));
        self.form_scopes[viewer].push((judged_scope, self.next_slot));

        is_sound?;
        let (mut conditions, mut effects) = body?;
        conditions.insert(0, Guard { clause: Tag(plan.clauses[0]), condition: held? });
        conditions.push(Guard { clause: Tag(plan.clauses[0]), condition: as_sequel });
        effects.splice(..0, first_effects);
        conditions.retain(|guard| guard.condition != Expr::TRUE);
        effects.extend(after?);
        self.note_unspent(&plan, &head, &effects);
        let square_slots =
            head.choices.iter().filter(|(kind, _)| *kind == Kind::Square).map(|(_, slot)| *slot).collect();
        Ok(Form {
            span: Tag(name.span),
            header: head.header,
            motion: head.motion,
            conditions,
            vetoes: vetoes?,
            advice: Vec::new(),
            spent,
            effects,
            square_slots: Tag(square_slots),
            wording: Tag(wording?),
            notation: Tag(notation?),
            clauses: Tag(plan.clauses),
        })
    }

    /// A throw stays in the hand until it is spent, so such a move can be made with it again and again.
    fn note_unspent(&mut self, plan: &Plan<'a>, head: &Head, effects: &[Effect]) {
        let player = self.scope.viewer;
        let spends = |node: Node| matches!(node, Node::Effect(Effect::Spend { .. }));
        let is_on_hand =
            |line: &Header| matches!(line, Header::Choose(_, among) if is_from_hand(among, player));
        let loops =
            |effect: &Effect| matches!(effect, Effect::For { among, .. } if is_from_hand(among, player));
        if (head.header.iter().any(is_on_hand) || effects.iter().any(loops))
            && !effects.mentions(spends)
            && !head.motion.mentions(spends)
        {
            let name = &self.clause(plan.clauses[0]).name;
            let message = format!("`{}` goes through the throws in hand, but never spends one", name.text);
            let help = "A throw stays in the hand, to be used again, until a clause spends it. \
                After `for throw in hand`, write `spend throw`.";
            self.warn(Code::NeverSpends, name.span, &message, help);
        }
    }

    /// Compiles what is settled before the move is made: choices, names, throws spent and the motion.
    fn head(&mut self, index: usize, plan: &Plan<'a>, head: &mut Head<'a>) -> Compiled<()> {
        let motion_at = plan.lines.iter().position(|(_, line)| matches!(line.kind, StatementKind::Motion(_)));
        let (mut has_acted, mut has_late_name, mut results) = (false, false, Vec::new());
        for (position, (clause, statement)) in plan.lines.iter().enumerate() {
            let is_early = motion_at.map_or(!has_acted, |motion_at| position <= motion_at);
            let (line, is_awake) = self.as_clause(*clause, |this| match &statement.kind {
                StatementKind::When(condition) => {
                    Ok(Line::When(condition, is_early.then_some(head.header.len())))
                }
                StatementKind::Choose { .. } => this.head_line(index, statement, head),
                StatementKind::Let { .. } | StatementKind::Motion(_) if is_early => {
                    this.head_line(index, statement, head)
                }
                StatementKind::Spend(_) if !has_late_name => this.head_line(index, statement, head),
                kind => {
                    has_acted = true;
                    has_late_name |= matches!(kind, StatementKind::Let { .. });
                    Ok(Line::Later)
                }
            });
            if is_awake != Expr::TRUE {
                head.header.insert(0, Header::When(Guard { clause: Tag(*clause), condition: is_awake }));
            }
            results.push(line.as_ref().map(drop).map_err(|_| Reported));
            head.lines.push(line.unwrap_or(match statement.kind {
                StatementKind::Choose { .. } | StatementKind::Let { .. } => Line::Named,
                _ => Line::Done(Effect::Planned.into()),
            }));
        }
        gather(results).map(drop)
    }

    fn head_line(
        &mut self,
        index: usize,
        statement: &'a Statement,
        head: &mut Head<'a>,
    ) -> Compiled<Line<'a>> {
        // Nothing that is settled here may depend on the motion, which is worked out last.
        let judging = self.scope.judging.take();
        let line = match &statement.kind {
            StatementKind::Choose { variable, among } => self
                .bind_item(variable, among)
                .and_then(|choice| self.add_choice(head, choice, "", statement.span).map(|()| Line::Named)),
            StatementKind::Let { name, value } => {
                let value = self.measured_value(value);
                self.name_in_header(name, value, head).map(|()| Line::Named)
            }
            StatementKind::Spend(throws) => self.many(throws, Kind::Number).map(|throws| {
                head.spent.push(throws.clone());
                Line::Done(
                    Effect::Spend { player: self.scope.viewer, throws, span: Tag(statement.span) }.into(),
                )
            }),
            StatementKind::Motion(motion) => {
                self.scope.judging =
                    Some(MoveView { spent: Some(List::concat(head.spent.clone())), ..MoveView::default() });
                let slide = self.choose_end(motion, head, statement.span);
                let motion = self.motion(motion, statement.span, Some((index, slide?)))?;
                self.choose_start(&motion, head, statement.span)?;
                head.motion = Some(motion);
                return Ok(Line::Done(Effect::Planned.into()));
            }
            _ => Ok(Line::Later),
        };
        self.scope.judging = judging;
        line
    }

    /// A slide gives a move for each square on which it may end.
    fn choose_end(
        &mut self,
        motion: &'a syntax::Motion,
        head: &mut Head,
        span: Span,
    ) -> Compiled<Option<Way>> {
        let syntax::Way::Slide { distance, directions } = &motion.way else { return Ok(None) };
        // A fault here must not make the names of the motion seem misplaced below.
        let slide = self.slide(&motion.from, distance.as_ref(), directions);
        self.scope.judging.get_or_insert_default().motion = slide.is_err().then_some(MotionView::Carried);
        let (end, rays, ends) = slide?;
        self.add_choice(head, (Kind::Square, end, ends), ", with the end of the slide", span)?;
        Ok(Some(Way::Slide(end, rays)))
    }

    /// Pieces of one pile that are at different places of a track go their own ways, and so give a move each.
    fn choose_start(&mut self, motion: &Motion, head: &mut Head, span: Span) -> Compiled<()> {
        let (Some(start), Some(walk)) = (motion.start, motion.way.walk()) else { return Ok(()) };
        let chosen_place = match &motion.from {
            Expr::Lookup(_, place) => {
                head.choices.iter().find(|it| it.0 == Kind::Place && **place == Expr::Slot(it.1))
            }
            _ => None,
        };
        let only = chosen_place.map(|(_, slot)| self.pass_of(Expr::Slot(*slot), span)).transpose()?;
        let starts =
            List::Starts { pile: motion.pile, square: motion.from.clone(), route: walk.route.clone(), only };
        self.add_choice(head, (Kind::Number, start.node, starts), ", with the place on the track", span)
    }

    /// `with` tells of a choice that no `for` makes.
    fn add_choice(
        &mut self,
        head: &mut Head,
        choice: (Kind, Slot, List),
        with: &str,
        span: Span,
    ) -> Compiled<()> {
        let (kind, slot, among) = choice;
        head.header.push(Header::Choose(slot, among));
        head.choices.push((kind, slot));
        self.at_most(MAX_CHOICES, head.choices.len(), &format!("choices in one move{with}"), span)
    }

    fn name_in_header(
        &mut self,
        name: &'a Name,
        value: Compiled<(Value, usize)>,
        head: &mut Head,
    ) -> Compiled<()> {
        // A header's slots never change, so another name for one needs no slot of its own.
        if let Ok((value @ Value::One(_, Expr::Slot(_)), _)) = value {
            self.scope.locals.push((&name.text, Local::Value(value)));
            return Ok(());
        }
        head.header.extend(self.bind(name, value)?.map(|(slot, value)| Header::Let(slot, value)));
        Ok(())
    }

    /// Compiles the `when` lines and the effects, each with the names that stand above it.
    /// Returns the conditions that follow the motion; the others join the header, whose names stay in scope.
    fn body(
        &mut self,
        plan: &Plan<'a>,
        head: &mut Head<'a>,
        view: &MoveView,
    ) -> Compiled<(Vec<Guard>, Vec<Effect>)> {
        let mut header_names = std::mem::take(&mut self.scope.locals).into_iter();
        let mut judged = self.scope.clone();
        self.scope.judging = Some(MoveView { has_here: true, judged: None, ..view.clone() });
        self.scope.acting = Some(self.scope.viewer);
        let (mut guards, mut effects, mut named) = (Vec::new(), Vec::new(), Vec::new());
        for (line, (clause, statement)) in std::mem::take(&mut head.lines).into_iter().zip(&plan.lines) {
            match line {
                Line::Named => {
                    let name = header_names.next();
                    judged.locals.extend(name.clone());
                    self.scope.locals.extend(name);
                    let kept = self.keep_last_named(statement.span);
                    named.extend(self.scope.locals.last().cloned());
                    effects.insert(0, kept.map(Vec::from_iter));
                }
                Line::When(condition, position) => {
                    let guard = self.in_scope(judged.clone(), |this| this.guard(*clause, Some(condition)));
                    guards.push(guard.map(|guard| (position, guard)));
                }
                Line::Done(effect) => effects.push(Ok(vec![*effect])),
                Line::Later => {
                    if let StatementKind::Let { name, .. } = &statement.kind {
                        judged.locals.push((&name.text, Local::OutOfReach(SET_LATER)));
                    }
                    effects.push(self.as_clause(*clause, |this| this.statement(statement)).0);
                }
            }
        }
        self.scope.locals = named;
        let mut late = Vec::new();
        for (position, guard) in gather(guards)?.into_iter().rev() {
            match position {
                Some(position) => head.header.insert(position, Header::When(guard)),
                None => late.insert(0, guard),
            }
        }
        Ok((late, gather(effects)?.concat()))
    }

    /// The condition that the hand has all the throws to be spent.
    fn is_held(&mut self, spent: &List, header: &[Header], span: Span) -> Compiled<Expr> {
        let player = self.scope.viewer;
        let hand = List::Hand(player);
        let is_chosen_from_hand = |throw: &Expr| {
            header.iter().any(|line| matches!(line, Header::Choose(slot, among) if *throw == Expr::Slot(*slot) && is_from_hand(among, player)))
        };
        Ok(match spent {
            List::Fixed { items, .. } if items.is_empty() => Expr::TRUE,
            List::Fixed { items, .. } if items.len() == 1 => Expr::contains(hand, Expr::Const(items[0])),
            List::Items(items) if items.len() == 1 && is_chosen_from_hand(&items[0]) => Expr::TRUE,
            _ if is_from_hand(spent, player) => Expr::TRUE,
            _ => {
                let (throw, other) = (self.slot(span)?, self.slot(span)?);
                let is_same = Expr::compare(Comparison::Equal, Expr::Slot(other), Expr::Slot(throw));
                let times_in = |list: &List| {
                    Expr::reduce(Reduction::Count, list.clone().filter(other, is_same.clone()), span)
                };
                let is_short = Expr::compare(Comparison::Less, times_in(&hand), times_in(spent));
                Expr::any(spent.clone().filter(throw, is_short)).negated()
            }
        })
    }

    /// A condition of a clause, which does not hold while the clause is asking a question.
    pub fn guard(&mut self, clause: ClauseId, condition: Option<&'a syntax::Expr>) -> Compiled<Guard> {
        let (condition, is_awake) = self.as_clause(clause, |this| this.condition(condition));
        Ok(Guard { clause: Tag(clause), condition: Expr::all([is_awake, condition?]) })
    }
}
