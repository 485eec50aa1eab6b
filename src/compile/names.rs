//! What a name means.

use super::compiler::{Compiled, Compiler, Local, MotionView, MoveView, Purpose, gather};
use super::game::Kind;
use super::hints::how_to_ask;
use super::ir::{Expr, Slot};
use super::value::Value;
use crate::apparatus::ClauseId;
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::syntax::{self, Holder, Name, Rule};

/// The clauses that a name may stand for in some place: what they are called, and how they are known.
pub(super) type Sort = (&'static str, fn(&Rule) -> bool);

pub(super) const MOVE: Sort = ("move", |rule| matches!(rule, Rule::Move { .. } | Rule::Option { .. }));
pub(super) const STEP: Sort = ("step", |rule| matches!(rule, Rule::Step { .. }));

/// What a clause is, for saying that it is not what was wanted.
fn described(rule: &Rule) -> &'static str {
    match rule {
        Rule::Move { .. } => "a move",
        Rule::Option { .. } => "an option",
        Rule::Step { .. } => "a step",
        Rule::Link { .. } => "a link",
        Rule::Track { .. } => "a track",
        Rule::Forbid(_) => "a `forbid`",
        Rule::Throw(_) => "a throw table",
        Rule::Mark { .. } => "a mark",
        Rule::Param { .. } => "a param",
        Rule::Let { .. } => "a definition",
        Rule::Trigger { .. } => "a trigger",
        Rule::Region(_) => "a region",
        Rule::Team(_) => "a team",
        _ => "another kind of clause",
    }
}

impl<'a> Compiler<'a> {
    pub fn local(&self, name: &str) -> Option<&Local> {
        self.scope.locals.iter().rev().find(|(known, _)| *known == name).map(|(_, local)| local)
    }

    /// A file's own names come before the language's, so that new built-in names break no old file.
    pub fn name(&mut self, name: &str, span: Span) -> Compiled<Value> {
        match self.local(name).cloned() {
            Some(Local::Value(value)) => return self.charge(value.size(), span).map(|()| value),
            Some(Local::WrittenOut(value, height)) => return self.write_out(value, height, span),
            Some(Local::Faulty) => return Err(self.give_up()),
            Some(Local::OutOfReach(why)) => return self.misplaced(name, span, why),
            None => {}
        }
        if let Some((id, rule)) = self.find(name)
            && let Some(value) = self.declared(id, rule, span)
        {
            return value;
        }
        if let Some(player) = self.game.players.iter().position(|player| player == name) {
            return Ok(Value::known(Kind::Player, player as i32));
        }
        if let Some(value) = self.throw_names.get(name) {
            return value.map(|value| Value::known(Kind::Number, value));
        }
        if self.names_pieces(name) {
            return self.phrase(&[Name { text: name.to_owned(), span }]).map(Value::Pieces);
        }
        if let Some(value) = self.builtin(name, span) {
            return value;
        }
        if let Some(square) = self.game.board.find(name) {
            return Ok(Value::known(Kind::Square, square.0 as i32));
        }
        // Another reading's definition is missing here, and a built-in name must not stand in for it.
        let is_missing = self.find(name).is_none() && name != "lines" && self.apparatus.declares(name);
        let plain = name.to_lowercase();
        (self.builtin(&plain, span).or_else(|| self.yielding_builtin(&plain, span).filter(|_| !is_missing)))
            .unwrap_or_else(|| self.unknown_value(name, span))
    }

    pub fn misplaced<T>(&mut self, name: &str, span: Span, why: &str) -> Compiled<T> {
        self.fault(Code::Misplaced, span, format!("`{name}` cannot be used here"), why)
    }

    /// None if the clause is not a value.
    fn declared(&mut self, id: ClauseId, rule: &'a Rule, span: Span) -> Option<Compiled<Value>> {
        let name = self.apparatus.clause_name(id);
        Some(match rule {
            Rule::Let { .. } => self.apply_definition(id, &[], span),
            Rule::Param { .. } => self.param(id, span).map(Value::from),
            Rule::Region(_) | Rule::Track { .. } => self.figure(id, span),
            Rule::Store { .. } => self.store(name, span),
            Rule::Variable { holder: Holder::Square, .. } => self.misplaced(
                name,
                span,
                &format!("It has a value on each square. Say which: `{name}(here)`."),
            ),
            Rule::Variable { .. } => self.variable(name, None, span),
            Rule::Mark { .. } => self.moving_pile_has(name, span),
            _ => return None,
        })
    }

    /// Writes out a `let`, with its parameters bound to these values, each so many levels deep.
    pub fn apply_definition(
        &mut self,
        id: ClauseId,
        arguments: &[(Value, usize)],
        span: Span,
    ) -> Compiled<Value> {
        let clause = self.clause(id);
        let Rule::Let { parameters, value } = &clause.rule else { return Err(self.give_up()) };
        if parameters.len() != arguments.len() {
            let names: Vec<_> = parameters.iter().map(|parameter| parameter.text.as_str()).collect();
            let usage = if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) };
            return self.wrong_arguments(&clause.name.text, &format!("`{}{usage}`", clause.name.text), span);
        }
        let (mut locals, mut bindings) = (Vec::new(), Vec::new());
        for (parameter, (argument, height)) in parameters.iter().zip(arguments) {
            let local = match argument.clone() {
                Value::One(kind, expr) if !expr.is_trivial() => {
                    let slot = self.slot(span)?;
                    bindings.push((slot, expr));
                    self.height = self.height.max(*height);
                    Local::Value(Value::One(kind, Expr::Slot(slot)))
                }
                other => Local::new(other, *height),
            };
            locals.push((parameter.text.as_str(), local));
        }
        let (outer, faults) = (std::mem::replace(&mut self.scope.locals, locals), self.faults.len());
        let form = self.scope.form.take();
        let result = self.defining(id, span, |this| this.value(value));
        (self.scope.locals, self.scope.form) = (outer, form);
        // Whether a definition is at fault can depend on where it is used.
        for fault in &mut self.faults[faults..] {
            if [Code::Misplaced, Code::NotFixed, Code::WrongType].contains(&fault.code)
                && fault.labels().len() == 1
                && span != clause.name.span
            {
                *fault = fault.clone().also(span, "when used here");
            }
        }
        Ok(bindings.into_iter().fold(result?, |result, (slot, value)| result.after_binding(slot, value)))
    }

    #[inline(never)]
    fn unknown_value<T>(&mut self, name: &str, span: Span) -> Compiled<T> {
        if let Some((_, rule)) = self.find(name) {
            let message = format!("`{name}` is {}, not a value", described(rule));
            return self.fault(Code::WrongKindOfClause, span, message, how_to_ask(name, rule));
        }
        if self.game.board.rows == 0 && self.clauses().any(|(_, clause)| clause.name.text == name) {
            return self.not_yet_known(span);
        }
        self.unknown("nothing", name, span, self.hint(name))
    }

    /// Reports that `name` is not known, or not under the chosen readings.
    pub fn unknown<T>(&mut self, nothing: &str, name: &str, span: Span, help: String) -> Compiled<T> {
        let apparatus = self.apparatus;
        if apparatus.is_damaged(name) {
            return Err(self.give_up());
        }
        let elsewhere =
            apparatus.clause_ids().map(|id| &apparatus.clause(id).name).find(|it| it.text == name);
        let fault = match elsewhere.filter(|_| self.clauses().all(|(_, clause)| clause.name.text != name)) {
            Some(declared) => Diagnostic::error(
                Code::NotInForce,
                span,
                format!("`{name}` does not exist under these readings"),
            )
            .also(declared.span, "this is not in force")
            .help(
                "Define it in every reading of its crux, or put its use inside `under CRUX = READING { }`.",
            ),
            None => Diagnostic::error(Code::UnknownName, span, format!("there is {nothing} called `{name}`"))
                .help(help),
        };
        Err(self.report(fault))
    }

    /// The clause of a certain sort that a name refers to, or None if only other readings have it.
    pub fn optional_clause(&mut self, name: &Name, sort: Sort) -> Compiled<Option<ClauseId>> {
        match self.find(&name.text) {
            None if self.apparatus.declares(&name.text) => Ok(None),
            _ => self.required_clause(name, sort).map(Some),
        }
    }

    pub fn check_names(&mut self, names: &[Name], sort: Sort) -> Compiled<()> {
        gather(names.iter().map(|name| self.optional_clause(name, sort))).map(drop)
    }

    pub fn required_clause(&mut self, name: &Name, (sort, is_sort): Sort) -> Compiled<ClauseId> {
        let found = self.find(&name.text);
        if let Some((id, _)) = found.filter(|(_, rule)| is_sort(rule)) {
            return Ok(id);
        }
        let known: Vec<_> =
            self.clauses().filter(|(_, it)| is_sort(&it.rule)).map(|(_, it)| it.name.text.as_str()).collect();
        let help =
            did_you_mean(&name.text, known.iter().copied()).unwrap_or_else(|| match known.as_slice() {
                [] => format!("This game has no {sort} yet. Declare one first."),
                _ => format!("It could be: {}.", known.join(", ")),
            });
        match found {
            Some((_, rule)) => {
                let message = format!("`{}` is {}, not a {sort}", name.text, described(rule));
                self.fault(Code::WrongKindOfClause, name.span, message, help)
            }
            None => self.unknown(&format!("no {sort}"), &name.text, name.span, help),
        }
    }

    /// A definition that nothing uses has not been compiled. Its faults are found here, but for
    /// those that could depend on how it is used.
    pub fn check_unused_definitions(&mut self) {
        let (questions, has_failed) = (self.game.questions.len(), self.has_failed);
        let faults = self.faults.len();
        for (id, clause) in self.clauses() {
            let (syntax::Rule::Let { parameters, .. }, false) = (&clause.rule, self.used.contains(&id))
            else {
                continue;
            };
            let earlier = self.faults.len();
            self.unit(0, Purpose::Observation, |this| {
                let view =
                    MoveView { motion: Some(MotionView::Carried), has_here: true, ..MoveView::default() };
                this.scope.judging = Some(view);
                let arguments = vec![(Value::One(Kind::Square, Expr::Slot(Slot::HERE)), 0); parameters.len()];
                this.apply_definition(id, &arguments, clause.name.span).ok();
            });
            let is_certain = |fault: &Diagnostic| match fault.code {
                Code::UnknownName | Code::CircularDefinition | Code::WrongArguments => true,
                code => code == Code::WrongType && parameters.is_empty(),
            };
            let found = self.faults.split_off(earlier);
            self.faults.extend(found.into_iter().filter(is_certain));
        }
        self.game.questions.truncate(questions);
        self.has_failed = has_failed || self.faults.len() > faults;
    }
}
