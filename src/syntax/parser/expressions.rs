//! Groups a flat run of operands and operators by how tightly each binds.

use std::collections::VecDeque;

use super::{Parsed, Parser, R};
use crate::diagnostic::Span;
use crate::syntax::grammar::Node;
use crate::syntax::limits::{DEEPEST_EXPRESSION, too_deep};
use crate::syntax::{Asking, Binary, Expr, ExprKind as Kind, Unary, faults};

const MOST_DECIMALS: usize = 9;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Whole,
    Filter,
    Or,
    And,
    Not,
    Comparison,
    With,
    Through,
    Sum,
    Product,
    On,
    Of,
    Direction,
    Prefix,
}

enum Operation {
    Between(Binary),
    After(Unary),
}

fn operation(operator: &Node) -> (Binding, Operation) {
    use Operation::{After, Between};
    let keyword = operator.children.iter().map(|word| word.rule).rfind(|rule| *rule != R::Not);
    match keyword {
        Some(R::Where) => (Binding::Filter, Between(Binary::Where)),
        Some(R::While) => (Binding::Filter, Between(Binary::While)),
        Some(R::Giving) => (Binding::Filter, Between(Binary::Giving)),
        Some(R::Or) => (Binding::Or, Between(Binary::Or)),
        Some(R::And) => (Binding::And, Between(Binary::And)),
        Some(R::Is) if operator.has(R::Not) => (Binding::Comparison, Between(Binary::NotEqual)),
        Some(R::Is | R::equals) => (Binding::Comparison, Between(Binary::Equal)),
        Some(R::unequal) => (Binding::Comparison, Between(Binary::NotEqual)),
        Some(R::less) => (Binding::Comparison, Between(Binary::Less)),
        Some(R::at_most) => (Binding::Comparison, Between(Binary::LessOrEqual)),
        Some(R::greater) => (Binding::Comparison, Between(Binary::Greater)),
        Some(R::at_least) => (Binding::Comparison, Between(Binary::GreaterOrEqual)),
        Some(R::In) => (Binding::Comparison, Between(Binary::In)),
        Some(R::Odd) => (Binding::Comparison, After(Unary::IsOdd)),
        Some(R::Even) => (Binding::Comparison, After(Unary::IsEven)),
        Some(R::With) => (Binding::With, Between(Binary::With)),
        Some(R::Without) => (Binding::With, Between(Binary::Without)),
        Some(R::Through) => (Binding::Through, Between(Binary::Through)),
        Some(R::plus) => (Binding::Sum, Between(Binary::Add)),
        Some(R::minus) => (Binding::Sum, Between(Binary::Subtract)),
        Some(R::times) => (Binding::Product, Between(Binary::Multiply)),
        Some(R::over) => (Binding::Product, Between(Binary::Divide)),
        Some(R::Mod) => (Binding::Product, Between(Binary::Modulo)),
        Some(R::On) => (Binding::On, Between(Binary::On)),
        Some(R::Of) => (Binding::Of, Between(Binary::Of)),
        Some(R::Leftward) => (Binding::Direction, After(Unary::Leftward)),
        _ => (Binding::Direction, After(Unary::Rightward)),
    }
}

/// Reads one expression, keeping count of how deep its tree is.
struct Grouper<'a> {
    parser: &'a mut Parser,
    /// Calls of `run` under way.
    nesting: usize,
    /// Of the deepest expression finished since the innermost `run` began.
    height: usize,
}

impl Parser {
    pub(super) fn expression(&mut self, line: &mut Node) -> Parsed<Expr> {
        self.group(line.required(R::expression))
    }

    pub(super) fn optional_expression(&mut self, line: &mut Node) -> Parsed<Option<Expr>> {
        line.take(&[R::expression]).map(|node| self.group(node)).transpose()
    }

    pub(super) fn expressions(&mut self, line: &mut Node) -> Parsed<Vec<Expr>> {
        line.take_all(&[R::expression]).into_iter().map(|node| self.group(node)).collect()
    }

    pub(super) fn whole_number(&mut self, digits: &Node) -> Parsed<i32> {
        self.number(digits, i32::MAX as u64)
    }

    fn group(&mut self, expression: Node) -> Parsed<Expr> {
        Grouper { parser: self, nesting: 0, height: 0 }.whole(expression)
    }

    fn fraction(&mut self, node: &Node) -> Parsed<Kind> {
        let digits = node.text.trim_end_matches(['%', ' ']);
        let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
        let places = decimals.len() + if node.text.ends_with('%') { 2 } else { 0 };
        match format!("{whole}{decimals}").parse() {
            Ok(numerator) if places <= MOST_DECIMALS && whole.parse::<i32>().is_ok() => {
                Ok(Kind::Fraction { numerator, denominator: 10_i64.pow(places as u32) })
            }
            _ => Err(self.report(faults::fraction_too_long(node.span, MOST_DECIMALS))),
        }
    }
}

impl Grouper<'_> {
    fn whole(&mut self, expression: Node) -> Parsed<Expr> {
        let mut run = VecDeque::new();
        for part in expression.children {
            match part.rule {
                R::operand => run.extend(part.children),
                _ => run.push_back(part),
            }
        }
        self.run(&mut run, Binding::Whole)
    }

    fn within_limit(&mut self, span: Span) -> Parsed<()> {
        if self.nesting.max(self.height) > DEEPEST_EXPRESSION {
            return Err(self.parser.report(too_deep(span, "operations", DEEPEST_EXPRESSION)));
        }
        Ok(())
    }

    fn grow(&mut self, kind: Kind, span: Span) -> Parsed<Expr> {
        self.height += 1;
        self.within_limit(span).map(|()| Expr { kind, span })
    }

    /// Takes an operand, and every operation after it that binds more tightly than `floor`.
    fn run(&mut self, run: &mut VecDeque<Node>, floor: Binding) -> Parsed<Expr> {
        let first = run.pop_front().expect("the grammar puts an operand after each operator");
        let siblings = std::mem::take(&mut self.height);
        self.nesting += 1;
        self.within_limit(first.span)?;
        let mut left = self.operand(first, run)?;
        while let Some(operator) = run.pop_front_if(|next| operation(next).0 > floor) {
            let (kind, span) = match operation(&operator) {
                (_, Operation::After(unary)) => {
                    let span = left.span.to(operator.span);
                    (Kind::Unary(unary, Box::new(left)), span)
                }
                (binding, Operation::Between(binary)) => {
                    let right = self.run(run, binding)?;
                    let span = left.span.to(right.span);
                    (Kind::Binary(binary, Box::new(left), Box::new(right)), span)
                }
            };
            let is_negated = operator.has(R::Not) && !matches!(kind, Kind::Binary(Binary::NotEqual, ..));
            left = self.grow(kind, span)?;
            if is_negated {
                left = self.grow(Kind::Unary(Unary::Not, Box::new(left)), span)?;
            }
        }
        self.nesting -= 1;
        self.height = self.height.max(siblings);
        Ok(left)
    }

    fn operand(&mut self, mut node: Node, run: &mut VecDeque<Node>) -> Parsed<Expr> {
        let span = node.span;
        let kind = match node.rule {
            R::prefix => return self.prefixed(node, run),
            R::group => return Ok(Expr { span, ..self.whole(node.required(R::expression))? }),
            R::number => Kind::Number(self.parser.whole_number(&node)?),
            R::fraction => self.parser.fraction(&node)?,
            R::counted => {
                let count = self.operand(node.first(), run)?;
                let pieces = self.operand(node.first(), run)?;
                Kind::Binary(Binary::Of, Box::new(count), Box::new(pieces))
            }
            R::phrase | R::things if node.children.len() == 1 => Kind::Name(node.name()),
            R::phrase | R::things => Kind::Phrase(node.names()),
            R::call => Kind::Call { function: node.name(), arguments: self.all(&mut node)? },
            R::question => Kind::Question {
                asking: if node.has(R::Can) { Asking::Can } else { Asking::Most },
                moves: node.names(),
                condition: node.has(R::Where).then(|| self.next(&mut node)).transpose()?,
                bound: node.has(R::comma).then(|| self.next(&mut node)).transpose()?,
            },
            _ => Kind::List(self.all(&mut node)?),
        };
        self.grow(kind, span)
    }

    fn prefixed(&mut self, mut prefix: Node, run: &mut VecDeque<Node>) -> Parsed<Expr> {
        let (unary, binding) = match prefix.first().rule {
            R::Not => (Unary::Not, Binding::Not),
            R::minus => (Unary::Negate, Binding::Prefix),
            R::Row => (Unary::Row, Binding::Prefix),
            R::Column => (Unary::Column, Binding::Prefix),
            _ => {
                let (condition, then) = (self.next(&mut prefix)?, self.next(&mut prefix)?);
                let otherwise = Box::new(self.run(run, Binding::Whole)?);
                let span = prefix.span.to(otherwise.span);
                return self.grow(Kind::If { condition, then, otherwise }, span);
            }
        };
        let operand = self.run(run, binding)?;
        let span = prefix.span.to(operand.span);
        self.grow(Kind::Unary(unary, Box::new(operand)), span)
    }

    fn next(&mut self, node: &mut Node) -> Parsed<Box<Expr>> {
        self.whole(node.required(R::expression)).map(Box::new)
    }

    fn all(&mut self, node: &mut Node) -> Parsed<Vec<Expr>> {
        node.take_all(&[R::expression]).into_iter().map(|inner| self.whole(inner)).collect()
    }
}
