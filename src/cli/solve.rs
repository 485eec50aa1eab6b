//! `ludus solve`.

use std::io::{self, Write};

use serde::Serialize;

use super::common::{Failure, Format, GameArgs, Opened, Outcome, TurnLimit, fail, write_json};
use crate::engine::{Program, Watch};
use crate::report::figures::write_wrapped;
use crate::report::provenance::{Provenance, write_conjectures};
use crate::study::runner::{Runner, Stopped};
use crate::study::solve::{
    Bounds, DEFAULT_MAX_POSITIONS, Method, Refusal, Solution, TOLERANCE, Value, solve,
};
use crate::wording::{counted, thousands};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Give up on a game that needs more positions than this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_POSITIONS as u32, value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    max_positions: u32,
    #[command(flatten)]
    limit: TurnLimit,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    provenance: &'a Provenance,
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

pub fn run(args: Args, arguments: &[String], out: &mut dyn Write) -> Outcome {
    let Opened { apparatus, choices, game } = &args.game.open()?;
    let (program, max_turns) = (Program::new(game.clone(), Watch::Nothing), args.limit.max_turns);
    let solution = solve(&program, args.max_positions as usize, max_turns, Runner::ALONE).map_err(|refusal| {
        let reason = match refusal {
            Refusal::Fault(fault) => return fail(&[fault.diagnostic()], &apparatus.sources),
            Refusal::Stopped => return Stopped.into(),
            Refusal::TooManyPlayers => "best play is defined only for one player or two".to_owned(),
            Refusal::Repetition => "its rules ask whether a position is `repeated`, and with throws or very \
                long games the lines of play cannot all be followed\nUse `ludus simulate` to measure it."
                .to_owned(),
            Refusal::TooManyPositions => {
                let params: Vec<_> =
                    game.params.iter().map(|(name, value)| format!("{name}={value}")).collect();
                let smaller = match params.as_slice() {
                    [] => String::new(),
                    _ => format!("make it smaller with `--set` (it has {}), or ", params.join(", ")),
                };
                let history = if game.tests_repetition { "\nAn ending tests `repeated`, so each way of reaching a position counts as another." } else { "" };
                format!(
                    "it needs more than the limit of {} positions{history}\nYou can {smaller}raise `--max-positions`.",
                    thousands(args.max_positions.into())
                )
            }
        };
        Failure::Message(format!("cannot solve {}: {reason}", apparatus.title()))
    })?;
    let provenance = &Provenance::new(arguments, apparatus, choices, game);
    let Solution { method, positions, value } = solution;
    match args.format {
        Format::Json => {
            write_json(out, &Report { provenance, max_turns, method, positions, value: figures(value) })
        }
        Format::Text => Ok(write_text(out, provenance, &game.players[0], solution)?),
    }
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

fn write_text(
    out: &mut dyn Write,
    provenance: &Provenance,
    player: &str,
    solution: Solution,
) -> io::Result<()> {
    let params: String =
        provenance.rules.params.iter().map(|(name, value)| format!(", {name} {value}")).collect();
    write_wrapped(out, "", &format!("{}{params}: best play, for {player}", provenance.rules.title))?;
    let mut all_bounds = Vec::new();
    let mut line = |name: &str, bounds: Bounds, write: &dyn Fn(f64) -> String| {
        all_bounds.push(bounds);
        let ends = [("at least", bounds.least), ("at most", bounds.most)].into_iter();
        let ends: Vec<_> =
            ends.filter(|it| it.1.is_finite()).map(|(word, end)| format!("{word} {}", write(end))).collect();
        match bounds.exact() {
            Some(value) => writeln!(out, "  {name}: {}", write(value)),
            None if ends.is_empty() => writeln!(out, "  {name}: not decided"),
            None => writeln!(out, "  {name}: not decided; {}", ends.join(", ")),
        }
    };
    match solution.value {
        Value::WithoutChance { outcome, margin } => {
            line("outcome", outcome, &|value| {
                ["a loss", "neither a win nor a loss", "a win"][(value + 1.0) as usize].to_owned()
            })?;
            let signed = |value: f64| if value == 0.0 { "0".to_owned() } else { format!("{value:+}") };
            margin.map(|margin| line("margin", margin, &signed)).transpose()?;
        }
        Value::WithChance { win_probability, has_draws } => {
            let name = if has_draws { "chance of winning (a draw is no win)" } else { "chance of winning" };
            line(name, win_probability, &|value| format!("{value:.8}"))?;
        }
    }
    if all_bounds.iter().any(|bounds| !bounds.is_settled) {
        write_wrapped(out, "", "The bounds were closing in too slowly to be followed to the end.")?;
    } else if all_bounds.iter().any(|bounds| bounds.exact().is_none()) {
        let why = "It depends on games that stall, pass the turn limit or go on for ever, to which the rules give no result.";
        write_wrapped(out, "", why)?;
    }
    let method = match solution.method {
        Method::Search => "Alpha-beta search",
        Method::TreeSearch => "Alpha-beta search, following each line apart since repetition matters,",
        Method::ValueIteration => "Value iteration",
    };
    writeln!(out, "{method} over {}.", counted(solution.positions as u64, "position"))?;
    write_conjectures(out, &provenance.rules.conjectures)
}
