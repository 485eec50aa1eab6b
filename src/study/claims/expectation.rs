//! What a claim expects, checked against the measures, agents and readings that exist.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::agents::AgentSpec;
use crate::apparatus::{Apparatus, ParamValue, ReadingId};
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::study::measures::{Aspect, Measure};
use crate::study::statistics::Scale;
use crate::syntax::{Advice, Binary, Claim, Expr, ExprKind, Name};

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

/// What can be asked of a piece of advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Whether a skilled player who follows it beats one who does the opposite.
    Pays,
    /// Whether one who plays as he likes follows it: more often than not, and more often than by chance.
    IsFollowed,
}

impl Question {
    /// As a claim asks it.
    pub fn about(self, name: &Name) -> Expr {
        let word = |text: &str| Name { text: text.to_owned(), span: name.span };
        let alone = |name: Name| Box::new(Expr { span: name.span, kind: ExprKind::Name(name) });
        let kind = match self {
            Self::Pays => ExprKind::Phrase(vec![name.clone(), word("pays")]),
            Self::IsFollowed => ExprKind::Binary(Binary::Equal, alone(name.clone()), alone(word("followed"))),
        };
        Expr { kind, span: name.span }
    }

    fn in_claim<'a>(apparatus: &'a Apparatus, expr: &Expr) -> Result<Option<(&'a Advice, Self)>, Diagnostic> {
        let is_measure = |name: &Name| Measure::find(apparatus, &name.text).is_ok();
        let (name, question) = match &expr.kind {
            ExprKind::Phrase(words) if words.len() == 2 && words[1].text.eq_ignore_ascii_case("pays") => {
                (&words[0], Self::Pays)
            }
            ExprKind::Binary(Binary::Equal, left, right) => match (&left.kind, &right.kind) {
                (ExprKind::Name(name), ExprKind::Name(word))
                    if word.text.eq_ignore_ascii_case("followed")
                        && !(is_measure(name) && is_measure(word)) =>
                {
                    (name, Self::IsFollowed)
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let advice =
            find_advice(apparatus, &name.text).map_err(|why| located(Code::UnknownName, name.span, &why))?;
        Ok(Some((advice, question)))
    }

    fn expectation(self) -> Expectation {
        let [measure, other] = match self {
            Self::Pays => [Aspect::FollowerWins, Aspect::OppositeWins],
            Self::IsFollowed => [Aspect::Followed, Aspect::ByChance],
        }
        .map(Measure::Advice);
        Expectation { measure, accepted: &[Ordering::Greater], other: Operand::Measure(other) }
    }
}

pub fn find_advice<'a>(apparatus: &'a Apparatus, name: &str) -> Result<&'a Advice, String> {
    apparatus.advice.iter().find(|advice| advice.name.text == name).ok_or_else(|| {
        let known: Vec<_> = apparatus.advice.iter().map(|advice| advice.name.text.as_str()).collect();
        let help = did_you_mean(name, known.iter().copied()).unwrap_or_else(|| match known[..] {
            [] => "Declare it first: `advice NAME \"What it says\" { any move when CONDITION }`.".to_owned(),
            _ => format!("The advice is: {}.", known.join(", ")),
        });
        format!("there is no advice called `{name}`. {help}")
    })
}

/// A claim whose names are all known.
pub struct CheckedClaim<'a> {
    pub claim: &'a Claim,
    pub expectation: Expectation,
    pub advice: Option<(&'a Advice, Question)>,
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
            let fault = Diagnostic::error(Code::MalformedClaim, span, message);
            return Err(fault.help("Write it as `60%` or `0.6`."));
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
    Measure::find(apparatus, &name.text).map(Operand::Measure).map_err(|why| match find_advice(apparatus, &name.text) {
        Ok(_) => Diagnostic::error(Code::MalformedClaim, name.span, format!("`{}` is advice, not a measure", name.text))
            .help(format!("Write `expect {0} pays` or `expect {0} is followed`. Where the opposite is so, the claim fails.", name.text)),
        Err(_) => located(Code::UnknownMeasure, name.span, &why),
    })
}

/// For a message that ends in a sentence of advice.
fn located(code: Code, span: Span, why: &str) -> Diagnostic {
    match why.split_once(". ") {
        Some((message, help)) => Diagnostic::error(code, span, message).help(help),
        None => Diagnostic::error(code, span, why),
    }
}

fn malformed(expr: &Expr) -> Diagnostic {
    let message = "a claim compares one measure with a number or another measure";
    Diagnostic::error(Code::MalformedClaim, expr.span, message)
        .help("Write `expect finished > 99%` or `expect moves > turns`. Declare a `measure` for anything more. Of advice, write `expect NAME pays` or `expect NAME is followed`.")
}

pub fn can_duel(agents: &[AgentSpec]) -> bool {
    agents.first().is_some_and(|first| first.learns() && agents.iter().all(|it| it == first))
}

impl<'a> CheckedClaim<'a> {
    /// Those that are asked for stand in for its own, if they can answer it.
    pub fn agents<'s>(&'s self, asked: &'s [AgentSpec]) -> &'s [AgentSpec] {
        let is_duel = matches!(self.advice, Some((_, Question::Pays)));
        if asked.is_empty() || is_duel && !can_duel(asked) { &self.agents } else { asked }
    }

    pub fn new(apparatus: &'a Apparatus, claim: &'a Claim) -> Result<Self, Vec<Diagnostic>> {
        let agent = |word: &Name| {
            word.text.parse::<AgentSpec>().map_err(|why| located(Code::UnknownAgent, word.span, &why))
        };
        let (mut agents, mut faults): (Vec<_>, Vec<_>) = claim.agents.iter().map(agent).partition_result();
        let circular_for = apparatus.drawn_from(claim).collect();
        let read = Question::in_claim(apparatus, &claim.expectation).and_then(|advice| match advice {
            Some((_, question)) => Ok((advice, question.expectation())),
            None => Ok((None, Expectation::read(apparatus, &claim.expectation)?)),
        });
        match read {
            Ok((Some((_, Question::Pays)), _)) if !agents.is_empty() && !can_duel(&agents) => {
                let message = "only equally skilled players can show whether advice pays";
                let fault = Diagnostic::error(Code::MalformedClaim, claim.agents[0].span, message);
                faults.push(fault.help("Write `agents skilled`, or leave the line out."));
            }
            Ok((advice, expectation)) if faults.is_empty() => {
                agents.extend((advice.is_some() && agents.is_empty()).then_some(AgentSpec::SKILLED));
                return Ok(Self { claim, expectation, advice, agents, circular_for });
            }
            Ok(_) => {}
            Err(fault) => faults.push(fault),
        }
        Err(faults)
    }
}
