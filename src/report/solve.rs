//! The report of `solve`.

use serde::Serialize;

use super::Report;
use super::document::{Document, Medium};
use super::provenance::Provenance;
use crate::study::RuleSet;
use crate::study::solve::{Bounds, Method, Solution, TOLERANCE, Value};
use crate::wording::counted;

pub struct SolutionReport<'a> {
    pub rules: RuleSet<'a>,
    pub max_turns: u32,
    pub solution: Solution,
}

#[derive(Serialize)]
struct Json {
    max_turns: u32,
    method: Method,
    positions: usize,
    #[serde(flatten)]
    value: Figures,
}

/// A figure is null unless its two bounds agree.
#[derive(Serialize)]
#[serde(untagged)]
enum Figures {
    WithoutChance {
        margin: Option<i64>,
        margin_bounds: Option<[Option<i64>; 2]>,
        outcome: Option<&'static str>,
        outcome_bounds: [&'static str; 2],
    },
    WithChance {
        win_probability: Option<f64>,
        win_probability_bounds: [f64; 2],
        tolerance: f64,
    },
}

fn outcome_name(value: f64) -> &'static str {
    ["loss", "draw", "win"][(value + 1.0) as usize]
}

fn whole(value: f64) -> Option<i64> {
    value.is_finite().then_some(value as i64)
}

fn figures(value: Value) -> Figures {
    match value {
        Value::WithoutChance { outcome, margin } => Figures::WithoutChance {
            margin: margin.and_then(Bounds::exact).and_then(whole),
            margin_bounds: margin.map(|it| [it.least, it.most].map(whole)),
            outcome: outcome.exact().map(outcome_name),
            outcome_bounds: [outcome.least, outcome.most].map(outcome_name),
        },
        Value::WithChance { win_probability: it, .. } => Figures::WithChance {
            win_probability: it.exact(),
            win_probability_bounds: [it.least, it.most],
            tolerance: TOLERANCE,
        },
    }
}

impl Report for SolutionReport<'_> {
    fn compose(&self, document: &mut Document, _: Medium) {
        let RuleSet { apparatus, game, .. } = &self.rules;
        let params: String = game.params.iter().map(|(name, value)| format!(", {name} {value}")).collect();
        document.paragraph(0, &format!("{}{params}: best play, for {}", apparatus.title(), game.players[0]));
        let mut all_bounds = Vec::new();
        let mut line = |name: &str, bounds: Bounds, write: &dyn Fn(f64) -> String| {
            all_bounds.push(bounds);
            let ends = [("at least", bounds.least), ("at most", bounds.most)].into_iter();
            let ends: Vec<_> = ends
                .filter(|it| it.1.is_finite())
                .map(|(word, end)| format!("{word} {}", write(end)))
                .collect();
            document.line(&match bounds.exact() {
                Some(value) => format!("  {name}: {}", write(value)),
                None if ends.is_empty() => format!("  {name}: not decided"),
                None => format!("  {name}: not decided; {}", ends.join(", ")),
            });
        };
        match self.solution.value {
            Value::WithoutChance { outcome, margin } => {
                let outcomes = ["a loss", "neither a win nor a loss", "a win"];
                line("outcome", outcome, &|value| outcomes[(value + 1.0) as usize].to_owned());
                let signed = |value: f64| if value == 0.0 { "0".to_owned() } else { format!("{value:+}") };
                margin.into_iter().for_each(|margin| line("margin", margin, &signed));
            }
            Value::WithChance { win_probability, has_draws } => {
                let name =
                    if has_draws { "chance of winning (a draw is no win)" } else { "chance of winning" };
                line(name, win_probability, &|value| format!("{value:.8}"));
            }
        }
        if all_bounds.iter().any(|bounds| !bounds.is_settled) {
            document.paragraph(0, "The bounds were closing in too slowly to be followed to the end.");
        } else if all_bounds.iter().any(|bounds| bounds.exact().is_none()) {
            let why = "It depends on games that stall, pass the turn limit or go on for ever, to which the rules give no result.";
            document.paragraph(0, why);
        }
        let method = match self.solution.method {
            Method::Search => "Alpha-beta search",
            Method::TreeSearch => "Alpha-beta search, following each line apart since repetition matters,",
            Method::ValueIteration => "Value iteration",
        };
        document.line(&format!("{method} over {}.", counted(self.solution.positions as u64, "position")));
        document.conjectures(&self.rules.conjectures());
    }

    fn json(&self, arguments: &[String]) -> serde_json::Value {
        let Solution { method, positions, value } = self.solution;
        let body = Json { max_turns: self.max_turns, method, positions, value: figures(value) };
        Provenance::new(arguments, &self.rules).above(&body)
    }
}
