//! Statements that change the game.

use itertools::Itertools;

use super::compiler::{Compiled, Compiler, Local, Purpose, Reported, gather};
use super::game::Kind;
use super::ir::{
    Effect, Expr, Extent, FIRST_PASS, List, Piles, Register, Selection, Slot, Spot, Tag, Verdict,
};
use super::pieces::{Pile, PileId};
use super::value::Value;
use crate::diagnostic::{Code, Span};
use crate::syntax::{self, Binary, ExprKind, Name, Outcome, Rule, Statement, StatementKind};

impl Effect {
    /// `then` if the condition holds.
    pub(super) fn when(condition: Expr, then: Vec<Effect>, otherwise: Vec<Effect>) -> Vec<Effect> {
        match condition {
            Expr::Const(0) => otherwise,
            Expr::Const(_) => then,
            _ if then.is_empty() && otherwise.is_empty() => then,
            _ => vec![Effect::If { condition, then, otherwise }],
        }
    }
}

impl<'a> Compiler<'a> {
    pub fn block(&mut self, statements: &'a [Statement]) -> Compiled<Vec<Effect>> {
        let Some(first) = statements.first() else { return Ok(Vec::new()) };
        let judging = self.scope.judging.clone();
        let effects = self.nested(first.span, |this| this.scoped(|this| this.statements(statements)));
        self.scope.judging = judging;
        effects
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Compiled<Vec<Effect>> {
        let mut parts = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            if let StatementKind::When(condition) = &statement.kind {
                let (condition, rest) = (self.condition(condition), self.block(&statements[index + 1..]));
                parts.push(condition.and_then(|condition| Ok(Effect::when(condition, rest?, Vec::new()))));
                break;
            }
            parts.push(self.statement(statement));
        }
        Ok(gather(parts)?.into_iter().flatten().collect())
    }

    /// Brings a name into scope, and returns what must be stored for it, if anything.
    pub fn bind(
        &mut self,
        name: &'a Name,
        value: Compiled<(Value, usize)>,
    ) -> Compiled<Option<(Slot, Expr)>> {
        let bound = value.and_then(|(value, height)| match value {
            Value::One(kind, expr) if expr.constant().is_none() => {
                let slot = self.slot(name.span)?;
                Ok((Local::Value(Value::One(kind, Expr::Slot(slot))), Some((slot, expr))))
            }
            value => Ok((Local::new(value, height), None)),
        });
        self.scope
            .locals
            .push((&name.text, bound.as_ref().map_or(Local::Faulty, |(local, _)| local.clone())));
        bound.map(|(_, stored)| stored)
    }

    /// If the name last brought in is a list, fixes its items, so that the effects which follow cannot change them.
    pub fn keep_last_named(&mut self, span: Span) -> Compiled<Option<Effect>> {
        let Some((name, Local::WrittenOut(Value::Many(kind, list), _))) = self.scope.locals.last().cloned()
        else {
            return Ok(None);
        };
        let ends = [self.slot(span)?, self.slot(span)?];
        self.scope.locals.pop();
        self.scope.locals.push((name, Local::new(Value::Many(kind, List::Kept(ends)), 0)));
        Ok(Some(Effect::Keep(ends, list)))
    }

    /// Brings the variable of a `for` into scope.
    pub fn bind_item(&mut self, variable: &'a Name, among: &'a syntax::Expr) -> Compiled<(Kind, Slot, List)> {
        let found = self
            .among(among, Some(&variable.text))
            .and_then(|(kind, list)| Ok((kind, self.slot(variable.span)?, list)));
        let local = found
            .as_ref()
            .map_or(Local::Faulty, |(kind, slot, _)| Local::Value(Value::One(*kind, Expr::Slot(*slot))));
        self.scope.locals.push((&variable.text, local));
        found
    }

    pub fn statement(&mut self, statement: &'a Statement) -> Compiled<Vec<Effect>> {
        let effect = match &statement.kind {
            StatementKind::When(_) => return self.statements(std::slice::from_ref(statement)),
            StatementKind::If { condition, then, otherwise } => {
                let (condition, then, otherwise) =
                    (self.condition(condition), self.block(then), self.block(otherwise));
                return Ok(Effect::when(condition?, then?, otherwise?));
            }
            StatementKind::For { variable, among, body } => {
                let (item, body) = self.scoped(|this| (this.bind_item(variable, among), this.block(body)));
                let (_, slot, among) = item?;
                Effect::For { slot, among, body: body? }
            }
            StatementKind::ForEachPlayer(body) => {
                return Ok(self.in_every_view(|this| this.block(body))?.concat());
            }
            StatementKind::While { condition, body } => {
                let (test, body) = (self.condition(condition), self.block(body));
                Effect::While { condition: test?, body: body?, span: Tag(condition.span) }
            }
            StatementKind::Motion(motion) => {
                let had_moved = self.scope.motion().is_some();
                let motion = self.motion(motion, statement.span, None)?;
                self.scope.moved_again = self.scope.acting.filter(|_| had_moved).map(|_| statement.span);
                Effect::Motion(motion.into())
            }
            _ => return self.plain_statement(statement),
        };
        Ok(vec![effect])
    }

    /// One that leads to no other statement.
    #[inline(never)]
    fn plain_statement(&mut self, statement: &'a Statement) -> Compiled<Vec<Effect>> {
        let (span, player) = (statement.span, self.scope.viewer);
        let effect = match &statement.kind {
            StatementKind::Choose { variable, .. } => {
                self.scope.locals.push((&variable.text, Local::Faulty));
                let help = "Only a move can offer a choice, outside any braces of its own. To go through the list, add `{ ... }`.";
                return self.fault(Code::Misplaced, span, "a player cannot choose here", help);
            }
            StatementKind::Use(_) => {
                return self.misplaced(
                    "use",
                    span,
                    "It belongs in a move or option, outside any braces of its own.",
                );
            }
            StatementKind::Let { name, value } => {
                let value = self.measured_value(value);
                let stored = self.bind(name, value)?.map(|(slot, value)| Effect::Let(slot, value));
                return Ok(stored.into_iter().chain(self.keep_last_named(span)?).collect());
            }
            StatementKind::Spend(throws) => {
                Effect::Spend { player, throws: self.many(throws, Kind::Number)?, span: Tag(span) }
            }
            StatementKind::Hold(throws) => {
                Effect::Hold { player, throws: self.many(throws, Kind::Number)?, span: Tag(span) }
            }
            StatementKind::Put(pieces) => return self.put(pieces, span),
            StatementKind::Transfer { is_capture, pieces, from, to } => {
                if !is_capture && to.is_none() {
                    return self.fault(
                        Code::WrongArguments,
                        span,
                        "`shift` must say where the pieces go",
                        "Add `to SQUARE`.",
                    );
                }
                if let Some(place) = to.as_ref().and_then(|to| self.of_owner(to)) {
                    let pieces = self.pieces_on(pieces, from)?;
                    return self.sending_to_owners(*is_capture, pieces, place, span);
                }
                let (pieces, to) =
                    (self.pieces_on(pieces, from), to.as_ref().map(|to| self.spot(to)).transpose());
                Effect::Transfer { is_capture: *is_capture, pieces: pieces?, to: to?, span: Tag(span) }
            }
            StatementKind::Change { pieces, to } => {
                let (pieces, target) = (self.selection(pieces)?, self.selection(to)?);
                let target = self.whole_piles(target, to.span)?;
                let into = pieces.piles.ids.iter().map(|pile| self.counterpart(*pile, &target.ids, to.span));
                Effect::Change { into: into.collect::<Compiled<_>>()?, pieces }
            }
            StatementKind::Mark { pieces, mark, set } => {
                let pieces = self.selection(pieces);
                self.required_clause(mark, ("mark", |rule| matches!(rule, Rule::Mark { .. })))?;
                Effect::Mark { pieces: pieces?, mark: self.mark_bit(&mark.text).ok_or(Reported)?, set: *set }
            }
            StatementKind::Set { variable, value } => return self.assignment(variable, value),
            StatementKind::Record(value) => {
                let (kind, value) = self.any_one(value)?;
                Effect::Record(kind, value, Tag(span))
            }
            StatementKind::GoTo(step) => Effect::GoTo(self.step_index(step)?),
            StatementKind::GoOn { moves, from } => return self.go_on(moves, from.as_ref(), span),
            StatementKind::EndTurn => Effect::GoTo(self.game.steps.0.len()),
            StatementKind::AnotherTurn(None) => Effect::NextTurn(Expr::Const(player as i32)),
            StatementKind::AnotherTurn(Some(next)) => Effect::NextTurn(self.one(next, Kind::Player)?),
            StatementKind::Outcome(outcome) => self.outcome(outcome, span)?,
            StatementKind::When(_)
            | StatementKind::If { .. }
            | StatementKind::For { .. }
            | StatementKind::ForEachPlayer(_)
            | StatementKind::While { .. }
            | StatementKind::Motion(_) => return self.statement(statement),
        };
        Ok(vec![effect])
    }

    /// The X of `X of owner`, unless the file has an `owner` of its own.
    fn of_owner(&self, place: &'a syntax::Expr) -> Option<&'a syntax::Expr> {
        let ExprKind::Binary(Binary::Of, place, whose) = &place.kind else { return None };
        let ExprKind::Name(Name { text, .. }) = &whose.kind else { return None };
        let is_declared =
            self.local(text).is_some() || self.apparatus.declares(text) || self.game.players.contains(text);
        (text.eq_ignore_ascii_case("owner") && !is_declared).then_some(place)
    }

    fn sending_to_owners(
        &mut self,
        is_capture: bool,
        all: Selection,
        place: &'a syntax::Expr,
        span: Span,
    ) -> Compiled<Vec<Effect>> {
        let by_owner =
            all.piles.ids.iter().copied().into_group_map_by(|pile| self.game.pieces.pile(*pile).owner);
        let transfer = |(owner, ids)| {
            let Some(owner) = owner else {
                return self.fault(
                    Code::NoSuchPlayer,
                    span,
                    "shared pieces have no owner",
                    "Leave out `of owner`.",
                );
            };
            let pieces = Selection { piles: Piles { ids, ..all.piles }, ..all.clone() };
            let to = Some(self.viewed_by(owner, |this| this.spot(place))?);
            Ok(Effect::Transfer { is_capture, pieces, to, span: Tag(span) })
        };
        by_owner.into_iter().sorted().map(transfer).collect()
    }

    fn put(&mut self, phrase: &'a syntax::Expr, span: Span) -> Compiled<Vec<Effect>> {
        let ExprKind::Binary(Binary::On, pieces, target) = &phrase.kind else {
            let selection = self.selection(phrase)?;
            return Ok(vec![self.putting(selection, Expr::Const(FIRST_PASS), phrase.span, span)?]);
        };
        let (selection, goal) = (self.selection(pieces), self.value(target));
        let (selection, goal) = (selection?, goal?);
        let put_on = |this: &mut Self, squares: Value, pass: Expr| {
            let selection = this.narrowed((selection.clone(), pieces.span), (squares, target.span))?;
            this.putting(selection, pass, phrase.span, span)
        };
        let Some(places) = self.later_places(&goal) else {
            return Ok(vec![put_on(self, goal, Expr::Const(FIRST_PASS))?]);
        };
        let put_at = |place| {
            let Spot { square, pass } = self.spot_of(place, target.span)?;
            put_on(self, Value::One(Kind::Square, square), pass)
        };
        places.into_iter().map(put_at).collect()
    }

    /// The places that a value names, if any may be a later pass. A square counts once in a list.
    fn later_places(&self, value: &Value) -> Option<Vec<Expr>> {
        match value {
            Value::One(Kind::Place, place) => Some(vec![place.clone()]),
            Value::Many(Kind::Place, places) => {
                let places = places.constant()?.iter().copied();
                let places = places.unique_by(|place| self.game.board.square_of_place(*place)).collect_vec();
                let has_later = places.iter().any(|place| self.later_pass(*place) != FIRST_PASS);
                has_later.then(|| places.into_iter().map(Expr::Const).collect())
            }
            _ => None,
        }
    }

    fn putting(&mut self, pieces: Selection, pass: Expr, phrase: Span, span: Span) -> Compiled<Effect> {
        let Selection { piles, extent, amount } = pieces;
        let pile = self.single_pile(&piles.ids, phrase)?;
        let squares = match extent {
            Extent::Square(square) => List::of(vec![*square]),
            Extent::Squares(squares) => *squares,
            Extent::Everywhere => {
                return self.fault(
                    Code::WrongArguments,
                    span,
                    "`put` must say where the pieces go",
                    "Add `on SQUARES`, as in `on row 1`.",
                );
            }
        };
        Ok(Effect::Put {
            pile,
            marks: piles.marks,
            amount: amount.unwrap_or(Expr::Const(1)),
            squares,
            pass,
            span: Tag(span),
        })
    }

    /// The one of `targets` that keeps as much as it can of the owner and kind of `source`.
    pub fn counterpart(&mut self, source: PileId, targets: &[PileId], span: Span) -> Compiled<PileId> {
        let (pieces, mut targets) = (&self.game.pieces, targets.to_vec());
        let likenesses: [fn(&Pile, &Pile) -> bool; 3] =
            [|a, b| a.owner == b.owner, |a, b| a.noun == b.noun, |a, b| a.kind == b.kind];
        for is_like in likenesses {
            let is_like = |target: &PileId| is_like(pieces.pile(source), pieces.pile(*target));
            if targets.iter().any(is_like) {
                targets.retain(is_like);
            }
        }
        self.single_pile(&targets, span)
    }

    fn assignment(&mut self, variable: &'a syntax::Expr, value: &'a syntax::Expr) -> Compiled<Vec<Effect>> {
        fn assign(target: Expr, value: &Expr) -> Option<Vec<Effect>> {
            match target {
                Expr::Variable(_) | Expr::SquareVariable { .. } | Expr::Register(Register::Again) => {
                    Some(vec![Effect::Set { variable: target, value: value.clone() }])
                }
                // `of` with a player who is known only in play.
                Expr::If { condition, then, otherwise } => {
                    Some(Effect::when(*condition, assign(*then, value)?, assign(*otherwise, value)?))
                }
                _ => None,
            }
        }
        let (kind, target) = self.any_one(variable)?;
        let value = self.one(value, kind)?;
        let help = "Declare it with `variable NAME = ...`. A `let` or a `param` never changes in play.";
        let refuse = || self.fault(Code::NotAVariable, variable.span, "this cannot be set", help);
        assign(target, &value).map_or_else(refuse, Ok)
    }

    fn outcome(&mut self, outcome: &'a Outcome, span: Span) -> Compiled<Effect> {
        if self.scope.purpose != Purpose::Ending {
            let help = "Write an ending that watches for it: `end NAME { when ...; winner mover }`.";
            return self.fault(Code::Misplaced, span, "only an `end` can decide the game", help);
        }
        Ok(match outcome {
            Outcome::Winner(player) => Effect::Winner(self.one(player, Kind::Player)?),
            Outcome::ByScore => self.score(span).map(|_| Effect::WinnerByScore)?,
            Outcome::Draw => Effect::Conclude(Verdict::Draw),
            Outcome::NoWinner => Effect::Conclude(Verdict::NoWinner),
        })
    }
}
