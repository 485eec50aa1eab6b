//! Examples, snapshots, measures, advice and claims.

use super::file::{choice, reading_set};
use super::{Parsed, Parser, R};
use crate::syntax::grammar::Node;
use crate::syntax::layout::Line;
use crate::syntax::{
    Advice, Claim, Expectation, Grounds, Measure, Moment, Position, Script, ScriptAction, ScriptLine, Shown,
    Tally, faults,
};

impl Parser {
    pub(super) fn script(&mut self, mut node: Node, line: &Line) -> Parsed<Script> {
        let mut script = Script { title: node.string(), span: line.span, ..Script::default() };
        let Script { grounds, choices, settings, position, lines, .. } = &mut script;
        self.body(R::in_example, line, grounds, |parser, mut node, line| {
            if let (R::Choose | R::Set | R::Position, Some(first)) = (node.rule, lines.first()) {
                return Err(parser.report(faults::late_preparation(line, first.span)));
            }
            match node.rule {
                R::Choose => choices.push(choice(&mut node)),
                R::Set => settings.push(parser.setting(&mut node)?),
                R::Position => {
                    let mover = node.has(R::For).then(|| node.name());
                    let (step, effects) = (node.optional_name(), parser.effects(line, 0)?);
                    let given = Position { mover, step, effects, span: line.span };
                    parser.once(position, Some(given), line)?;
                }
                _ => lines.push(ScriptLine { action: parser.script_action(node)?, span: line.span }),
            }
            Ok(())
        })?;
        Ok(script)
    }

    fn script_action(&mut self, mut node: Node) -> Parsed<ScriptAction> {
        Ok(match node.rule {
            R::Throw => ScriptAction::Throw(node.names()),
            R::Play if node.has(R::Out) => ScriptAction::PlayOut,
            R::Play => ScriptAction::Play(node.names()),
            R::Expect => ScriptAction::Expect(self.expectation(node)?),
            _ => ScriptAction::Show(match node.after(R::Show) {
                Some(R::Moves) => Shown::Moves,
                Some(R::Board) => Shown::Board,
                Some(R::Clauses) => Shown::Clauses,
                _ => Shown::Game { seed: self.number(&node.required(R::number), u64::MAX)? },
            }),
        })
    }

    fn expectation(&mut self, mut node: Node) -> Parsed<Expectation> {
        Ok(match node.after(R::Expect) {
            Some(R::Moves) => Expectation::Moves(node.names()),
            Some(R::Legal) => Expectation::Legal(node.names()),
            Some(R::Refused) => Expectation::Refused { notation: node.name(), by: node.optional_name() },
            Some(R::Winner) => Expectation::Winner(node.name()),
            Some(R::Draw) => Expectation::Draw,
            Some(R::Finished) => Expectation::Finished,
            Some(R::Unfinished) => Expectation::Unfinished,
            Some(R::Stalled) => Expectation::Stalled,
            Some(R::Record) => Expectation::Record(node.names()),
            _ => Expectation::Holds(self.expression(&mut node)?),
        })
    }

    pub(super) fn measure(&mut self, mut node: Node, line: &Line) -> Parsed<Measure> {
        let mut grounds = Grounds::default();
        let tallies = self.body(R::in_measure, line, &mut grounds, |parser, mut node, _| {
            let amount = parser.expression(&mut node)?;
            Ok(Tally {
                moment: moment(&node),
                is_denominator: node.has(R::Per),
                is_of_winner: node.has(R::Winner),
                amount,
            })
        })?;
        if tallies.iter().all(|tally| tally.is_denominator) {
            return Err(self.report(faults::missing_line(line, "on MOMENT add AMOUNT")));
        }
        let (name, description) = (node.name(), node.string());
        Ok(Measure { name, description, grounds, tallies, span: line.span })
    }

    pub(super) fn advice(&mut self, mut node: Node, line: &Line) -> Parsed<Advice> {
        let mut grounds = Grounds::default();
        let targets = self.targets(line, &mut grounds)?;
        Ok(Advice { name: node.name(), statement: node.string(), grounds, targets, span: line.span })
    }

    pub(super) fn claim(&mut self, mut node: Node, line: &Line) -> Parsed<Claim> {
        let (mut grounds, mut agents, mut expectation) = (Grounds::default(), None, None);
        let (mut choices, mut settings, mut circular_for) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_on_request = false;
        self.body(R::in_claim, line, &mut grounds, |parser, mut node, line| {
            match node.rule {
                R::Choose => choices.push(choice(&mut node)),
                R::Set => settings.push(parser.setting(&mut node)?),
                R::Circular => circular_for.push(reading_set(&mut node)),
                R::On => is_on_request = true,
                R::Agents => parser.once(&mut agents, Some(node.names()), line)?,
                _ => {
                    let expected = parser.expression(&mut node)?;
                    parser.once(&mut expectation, Some(expected), line)?;
                }
            }
            Ok(())
        })?;
        let Some(expectation) = expectation else {
            return Err(self.report(faults::missing_line(line, "expect MEASURE > NUMBER")));
        };
        Ok(Claim {
            name: node.name(),
            statement: node.string(),
            grounds,
            choices,
            settings,
            agents: agents.unwrap_or_default(),
            is_on_request,
            circular_for,
            expectation,
            span: line.span,
        })
    }
}

fn moment(node: &Node) -> Moment {
    match node.after(R::On) {
        Some(R::Turn) if node.has(R::Start) => Moment::TurnStart,
        Some(R::Turn) => Moment::TurnEnd,
        Some(R::Throw) => Moment::Throw,
        Some(R::Move) => Moment::Move,
        Some(R::Landing) => Moment::Landing,
        Some(R::Capture) => Moment::Capture,
        _ => Moment::GameEnd,
    }
}
