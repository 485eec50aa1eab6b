//! What a claim expects, checked against the measures, agents and readings that exist.

use std::cmp::Ordering;

use crate::agents::AgentSpec;
use crate::apparatus::{Apparatus, ParamValue, ReadingId};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::study::measures::Measure;
use crate::study::statistics::Scale;
use crate::syntax::{Binary, Claim, Expr, ExprKind};

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Measure(Measure),
    Number(f64),
}

/// A measure compared with a number or another measure.
#[derive(Clone, Copy, Debug)]
pub struct Expectation {
    pub measure: Measure,
    /// How the measure may stand to the other: `>=` is greater or equal.
    pub accepted: &'static [Ordering],
    pub other: Operand,
}

/// A claim whose names are all known.
pub struct CheckedClaim<'a> {
    pub claim: &'a Claim,
    pub expectation: Expectation,
    pub agents: Vec<AgentSpec>,
    pub circular_for: Vec<ReadingId>,
}

impl Expectation {
    fn read(apparatus: &Apparatus, expr: &Expr) -> Result<Self, Diagnostic> {
        use Ordering::{Equal, Greater, Less};
        let ExprKind::Binary(relation, left, right) = &expr.kind else { return Err(malformed(expr)) };
        let (as_written, reversed): (&[_], &[_]) = match relation {
            Binary::Less => (&[Less], &[Greater]),
            Binary::LessOrEqual => (&[Less, Equal], &[Greater, Equal]),
            Binary::Greater => (&[Greater], &[Less]),
            Binary::GreaterOrEqual => (&[Greater, Equal], &[Less, Equal]),
            Binary::Equal => (&[Equal], &[Equal]),
            Binary::NotEqual => (&[Less, Greater], &[Less, Greater]),
            _ => return Err(malformed(expr)),
        };
        let (measure, accepted, other, span) = match (operand(apparatus, left)?, operand(apparatus, right)?) {
            (Operand::Measure(measure), other) => (measure, as_written, other, right.span),
            (other, Operand::Measure(measure)) => (measure, reversed, other, left.span),
            _ => return Err(malformed(expr)),
        };
        if measure.scale() == Scale::Share
            && matches!(other, Operand::Number(it) if !(0.0..=1.0).contains(&it))
        {
            let message = format!("`{}` is a share, between 0 and 1", measure.name(apparatus));
            return Err(
                Diagnostic::error(Code::MalformedClaim, span, message).help("Write it as `60%` or `0.6`.")
            );
        }
        Ok(Self { measure, accepted, other })
    }

    pub fn measures(self) -> impl Iterator<Item = Measure> {
        let other = if let Operand::Measure(other) = self.other { Some(other) } else { None };
        [self.measure].into_iter().chain(other)
    }
}

fn operand(apparatus: &Apparatus, expr: &Expr) -> Result<Operand, Diagnostic> {
    let ExprKind::Name(name) = &expr.kind else {
        return ParamValue::from_literal(expr)
            .map(|it| Operand::Number(it.as_f64()))
            .ok_or_else(|| malformed(expr));
    };
    Measure::find(apparatus, &name.text)
        .map(Operand::Measure)
        .map_err(|why| located(Code::UnknownMeasure, name.span, &why))
}

/// For a message that ends in a sentence of advice.
fn located(code: Code, span: Span, why: &str) -> Diagnostic {
    match why.split_once(". ") {
        Some((message, help)) => Diagnostic::error(code, span, message).help(help),
        None => Diagnostic::error(code, span, why),
    }
}

fn malformed(expr: &Expr) -> Diagnostic {
    Diagnostic::error(
        Code::MalformedClaim,
        expr.span,
        "a claim compares one measure with a number or another measure",
    )
    .help("Write `expect finished > 99%` or `expect moves > turns`. Declare a `measure` for anything more.")
}

impl<'a> CheckedClaim<'a> {
    pub fn new(apparatus: &Apparatus, claim: &'a Claim) -> Result<Self, Vec<Diagnostic>> {
        let mut faults = Vec::new();
        let mut agents = Vec::new();
        for word in &claim.agents {
            match word.text.parse::<AgentSpec>() {
                Ok(agent) => agents.push(agent),
                Err(why) => faults.push(located(Code::UnknownAgent, word.span, &why)),
            }
        }
        // Loading has checked these names. A reading that a variant has put out of reach is passed over.
        let named = claim
            .circular_for
            .iter()
            .flat_map(|set| set.readings.iter().map(|it| (&set.crux.text, &it.text)));
        let circular_for =
            named.filter_map(|(crux, reading)| apparatus.find_choice(crux, reading).ok()).collect();
        match Expectation::read(apparatus, &claim.expectation) {
            Ok(expectation) if faults.is_empty() => {
                return Ok(Self { claim, expectation, agents, circular_for });
            }
            Ok(_) => {}
            Err(fault) => faults.push(fault),
        }
        Err(faults)
    }
}
