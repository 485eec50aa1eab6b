//! Clauses.

use super::{Parsed, Parser, R};
use crate::syntax::grammar::Node;
use crate::syntax::layout::Line;
use crate::syntax::{
    Action, Binary, Block, Clause, Device, Event, Expr, ExprKind, Fall, Grounds, Holder, Joining, Labelling,
    Name, Placing, Rule, Shape, Splitting, Stage, Target, Text, ThrowRow, ThrowTable, View, faults,
};

impl Parser {
    pub(super) fn clause(&mut self, mut node: Node, line: &Line) -> Parsed<Clause> {
        let keyword = node.first();
        node.rule = keyword.rule;
        let span = keyword.span.to(line.span);
        let event = event(&mut node);
        let name = match keyword.rule {
            R::Players | R::Board | R::Lines | R::View | R::Turn | R::Score => {
                Name { text: keyword.text.to_lowercase(), span: keyword.span }
            }
            _ => node.name(),
        };
        let mut grounds = Grounds::default();
        let rule = match event {
            Some(event) => {
                let (_, body) = self.clause_body(R::in_trigger, line, &mut grounds)?;
                Rule::Trigger { event, placing: placing(&mut node), body }
            }
            None => self.rule(node, line, &mut grounds)?,
        };
        Ok(Clause { name, rule, grounds, span })
    }

    fn rule(&mut self, mut node: Node, line: &Line, grounds: &mut Grounds) -> Parsed<Rule> {
        Ok(match node.rule {
            R::Labels => Rule::Labels(self.body(R::in_labels, line, grounds, |parser, mut node, _| {
                let squares = parser.expression(&mut node)?;
                Ok(Labelling { squares, is_series: node.has(R::From), labels: node.plain_string() })
            })?),
            R::Throw => Rule::Throw(self.throw_table(node, line, grounds)?),
            R::Step => Rule::Step {
                placing: placing(&mut node),
                condition: self.optional_expression(&mut node)?,
                action: self.action(line, grounds)?,
            },
            R::Move | R::Option => {
                let (written, body) = self.clause_body(R::in_move, line, grounds)?;
                match node.optional_name() {
                    Some(set) => Rule::Option { set, written, body },
                    None => Rule::Move { written, body },
                }
            }
            R::Forbid => Rule::Forbid(self.targets(line, grounds)?),
            R::Skip => Rule::Skip(self.targets(line, grounds)?),
            R::Permit => self.permit(line, grounds)?,
            R::End => Rule::End(self.clause_body(R::in_trigger, line, grounds)?.1),
            _ => {
                // A fault among the grounds leaves the rule itself sound.
                let lines = line.block.as_deref().unwrap_or_default();
                self.each_declaration(R::in_grounds, lines, |parser, node, line| {
                    parser.ground(node, line, grounds)
                });
                self.one_line_rule(&mut node)?
            }
        })
    }

    fn one_line_rule(&mut self, node: &mut Node) -> Parsed<Rule> {
        Ok(match node.rule {
            R::Players => Rule::Players(node.names()),
            R::Team => Rule::Team(node.names()),
            R::Lines => Rule::Lines(self.expressions(node)?),
            R::Param => {
                let (value, condition) = split_last(self.expression(node)?, Binary::Where);
                Rule::Param { value, condition }
            }
            R::Let => Rule::Let { parameters: node.names(), value: self.expression(node)? },
            R::Board => {
                let rows = if node.has(R::Ring) { None } else { Some(self.expression(node)?) };
                let (columns, without) = split_last(self.expression(node)?, Binary::Without);
                let shape = match rows {
                    Some(rows) => Shape::Grid { rows, columns },
                    None => Shape::Ring(columns),
                };
                Rule::Board { shape, without }
            }
            R::View => Rule::View(match node.first().rule {
                R::Mirror => View::Mirror,
                R::QuarterTurn => View::QuarterTurn,
                R::Same => View::Same,
                R::Rotating => View::Rotating,
                _ => View::HalfTurn,
            }),
            R::Store => Rule::Store { shared: node.has(R::Shared) },
            R::Region => Rule::Region(self.parts(node)?),
            R::Track | R::Loop => Rule::Track { squares: self.parts(node)?, closed: node.rule == R::Loop },
            R::Link => Rule::Link {
                from: self.expression(node)?,
                to: self.expression(node)?,
                condition: self.optional_expression(node)?,
            },
            R::Pieces => Rule::Pieces { shared: node.has(R::Shared), kinds: node.names() },
            R::Mark => mark(node),
            R::Variable => {
                let holder = node.which(&[(R::Player, Holder::Player), (R::Square, Holder::Square)]);
                let holder = holder.unwrap_or(Holder::Game);
                Rule::Variable { holder, initial: self.expression(node)? }
            }
            R::Turn => Rule::Turn(node.names()),
            _ => Rule::Score(self.expression(node)?),
        })
    }

    fn parts(&mut self, node: &mut Node) -> Parsed<Expr> {
        let mut parts = self.expressions(node)?;
        let span = parts[0].span.to(parts[parts.len() - 1].span);
        Ok(if parts.len() == 1 { parts.remove(0) } else { Expr { kind: ExprKind::List(parts), span } })
    }

    /// The statements of a clause, and its `written` line if it is a move.
    fn clause_body(&mut self, block: R, line: &Line, grounds: &mut Grounds) -> Parsed<(Option<Text>, Block)> {
        let (mut written, mut statements) = (None, Vec::new());
        self.body(block, line, grounds, |parser, mut node, line| {
            if node.rule == R::Written {
                return parser.once(&mut written, Some(node.plain_string()), line);
            }
            statements.push((node, line));
            Ok(())
        })?;
        Ok((written, self.statements(statements, 0)?))
    }

    fn throw_table(&mut self, mut node: Node, line: &Line, grounds: &mut Grounds) -> Parsed<ThrowTable> {
        let count = self.expression(&mut node)?;
        let device = if node.has(R::Lots) {
            let faces = [node.name(), node.name()];
            Device::Lots { faces, chance: self.optional_expression(&mut node)? }
        } else {
            let faces = self.expression(&mut node)?;
            Device::Dice { faces, weights: self.optional_expression(&mut node)? }
        };
        let rows = self.body(R::in_throw, line, grounds, |parser, node, _| parser.throw_row(node))?;
        Ok(ThrowTable { count, device, rows })
    }

    fn throw_row(&mut self, mut node: Node) -> Parsed<ThrowRow> {
        let fall = match node.take(&[R::number]) {
            None => Fall::Otherwise,
            Some(total) if node.rule == R::Total => Fall::Total(self.whole_number(&total)?),
            Some(count) => Fall::Showing { count: self.whole_number(&count)?, face: node.name() },
        };
        let value = self.expression(&mut node)?;
        let always =
            node.take(&[R::Again]).map(|word| named(Name { text: "true".to_owned(), span: word.span }));
        let again = self.optional_expression(&mut node)?.or(always);
        Ok(ThrowRow { fall, value, again, called: node.optional_name(), span: node.span })
    }

    fn action(&mut self, step: &Line, grounds: &mut Grounds) -> Parsed<Action> {
        let mut lines = self.body(R::in_step, step, grounds, |_, node, line| Ok((node, line)))?;
        let Some(at) = lines.iter().position(|(node, _)| matches!(node.rule, R::Throw | R::Offer)) else {
            return self.statements(lines, 0).map(Action::Effects);
        };
        let (mut node, line) = lines.remove(at);
        if let Some((other, _)) = lines.first() {
            return Err(self.report(faults::crowded_step(node.span, other.span)));
        }
        if node.rule == R::Throw {
            return Ok(Action::Throw(node.name()));
        }
        let otherwise = node.has(R::Otherwise).then(|| self.effects(line, 0)).transpose()?;
        let chooser = node.take(&[R::name]).map(Node::into_word).map(named);
        Ok(Action::Offer { moves: node.names(), chooser, repeatedly: node.has(R::Repeatedly), otherwise })
    }

    pub(super) fn targets(&mut self, line: &Line, grounds: &mut Grounds) -> Parsed<Vec<Target>> {
        let stages = [(R::Landing, Stage::Landing), (R::Step, Stage::Step), (R::Passing, Stage::Passing)];
        let targets = self.body(R::in_forbid, line, grounds, |parser, mut node, _| {
            Ok(Target {
                stage: node.which(&stages).unwrap_or(Stage::Move),
                moves: node.names(),
                condition: parser.optional_expression(&mut node)?,
                span: node.span,
            })
        })?;
        if targets.is_empty() {
            return Err(self.report(faults::missing_line(line, "any move when CONDITION")));
        }
        Ok(targets)
    }

    fn permit(&mut self, line: &Line, grounds: &mut Grounds) -> Parsed<Rule> {
        let (mut despite, mut condition) = (None, None);
        self.body(R::in_permit, line, grounds, |parser, mut node, line| {
            if node.rule == R::Despite {
                parser.once(&mut despite, Some(node.names()), line)?;
            }
            match parser.optional_expression(&mut node)? {
                None => Ok(()),
                given => parser.once(&mut condition, given, line),
            }
        })?;
        match despite {
            Some(despite) => Ok(Rule::Permit { despite, condition }),
            None => Err(self.report(faults::missing_line(line, "despite VETO when CONDITION"))),
        }
    }
}

fn named(name: Name) -> Expr {
    Expr { span: name.span, kind: ExprKind::Name(name) }
}

fn event(node: &mut Node) -> Option<Event> {
    Some(match node.rule {
        R::Setup => Event::Setup,
        R::After if node.has(R::Move) => Event::After(None),
        R::After => Event::After(Some(node.name())),
        R::On if node.has(R::Start) => Event::TurnStart,
        R::On if node.has(R::End) => Event::TurnEnd,
        R::On if node.has(R::Throw) => Event::Throw,
        R::On => Event::Landing,
        _ => return None,
    })
}

fn placing(node: &mut Node) -> Option<Placing> {
    node.optional_name().map(|anchor| Placing { before: node.has(R::Before), anchor })
}

fn mark(node: &Node) -> Rule {
    let joining = match node.after(R::Joining) {
        Some(R::All) => Joining::All,
        Some(R::Neither) => Joining::Neither,
        _ => Joining::Any,
    };
    let splitting = match node.after(R::Splitting) {
        Some(R::Leavers) => Splitting::Leavers,
        Some(R::Stayers) => Splitting::Stayers,
        Some(R::Neither) => Splitting::Neither,
        _ => Splitting::Both,
    };
    Rule::Mark { joining, splitting }
}

/// The `where` of a param and the `without` of a board are parsed as operators, then split off.
fn split_last(whole: Expr, operator: Binary) -> (Expr, Option<Expr>) {
    match whole.kind {
        ExprKind::Binary(found, left, right) if found == operator => (*left, Some(*right)),
        _ => (whole, None),
    }
}
