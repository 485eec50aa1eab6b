//! `ludus show`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::common::{Failure, Format, GameArgs, Opened, Outcome, write_json};
use super::run::broke;
use crate::apparatus::Apparatus;
use crate::compile::Game;
use crate::diagnostic::did_you_mean;
use crate::engine::{DEFAULT_MAX_TURNS, Machine, Program, State, Watch};
use crate::input;
use crate::report::provenance::Provenance;
use crate::report::rulebook::Rulebook;
use crate::report::show::{self, Overview};
use crate::report::svg::{Diagram, Drawing};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Write the chosen readings as numbered rules in prose
    #[arg(long, group = "view")]
    rulebook: bool,
    /// Show one crux in full, with its passages and the grounds of each reading
    #[arg(long, value_name = "NAME", group = "view", conflicts_with = "format")]
    crux: Option<String>,
    /// Show one clause in full, with its passages
    #[arg(long, value_name = "NAME", group = "view", conflicts_with = "format")]
    clause: Option<String>,
    /// Draw the board and its tracks as SVG, into this file or else to the output
    #[arg(long, value_name = "OUT.svg", num_args = 0..=1, default_missing_value = "-", group = "view", conflicts_with = "format")]
    svg: Option<PathBuf>,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct RulebookReport {
    #[serde(flatten)]
    provenance: Provenance,
    #[serde(flatten)]
    rulebook: Rulebook,
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let Opened { apparatus, choices, game } = &args.game.open()?;
    if let Some(name) = &args.crux {
        return Ok(write!(out, "{}", show::crux_text(apparatus, choices, apparatus.find_crux(name)?))?);
    }
    if let Some(name) = &args.clause {
        return write_clause(apparatus, game, name, out);
    }
    let program = Program::new(game.clone(), Watch::Nothing);
    let mut machine = Machine::new(&program, DEFAULT_MAX_TURNS);
    machine.start().map_err(|fault| broke(apparatus, fault))?;
    let (rules, opening) = ((apparatus, choices, &**game), machine.state());
    match (&args.svg, args.rulebook, args.format) {
        (Some(path), ..) if path.as_os_str() == "-" => write!(out, "{}", drawing(apparatus, game, opening))?,
        (Some(path), ..) if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg")) => {
            return Err(Failure::Usage(format!(
                "the name of a drawing must end in `.svg`, not `{}`",
                path.display()
            )));
        }
        (Some(path), ..) => input::write_atomically(path, drawing(apparatus, game, opening).to_string())
            .map_err(|cause| Failure::Message(format!("cannot write `{}`: {cause}", path.display())))?,
        (None, true, Format::Text) => {
            Rulebook::new(apparatus, choices, game).write_text(out, rules, opening)?
        }
        (None, true, Format::Json) => {
            let (provenance, rulebook) =
                (Provenance::new(apparatus, choices, game), Rulebook::new(apparatus, choices, game));
            write_json(out, &RulebookReport { provenance, rulebook })?;
        }
        (None, false, Format::Text) => {
            Overview::new(apparatus, choices, game).write_text(out, rules, opening)?
        }
        (None, false, Format::Json) => write_json(out, &Overview::new(apparatus, choices, game))?,
    }
    Ok(())
}

/// The clause of this name that is in force, or else those of other readings.
fn write_clause(apparatus: &Apparatus, game: &Game, name: &str, out: &mut dyn Write) -> Outcome {
    let named: Vec<_> = apparatus.clause_ids().filter(|id| apparatus.clause_name(*id) == name).collect();
    if let Some(in_force) = named.iter().find(|id| game.clauses.contains(id)) {
        return Ok(write!(out, "{}", show::clause_text(apparatus, *in_force))?);
    }
    if named.is_empty() {
        let help = did_you_mean(name, apparatus.clause_ids().map(|id| apparatus.clause_name(id)))
            .unwrap_or_else(|| "Without `--clause`, they are all listed.".to_owned());
        return Err(Failure::Usage(format!("there is no clause called `{name}`\n{help}")));
    }
    writeln!(out, "`{name}` is not in force under the chosen readings.")?;
    Ok(named.iter().try_for_each(|id| write!(out, "\n{}", show::clause_text(apparatus, *id)))?)
}

fn drawing(apparatus: &Apparatus, game: &Game, opening: &State) -> Drawing {
    let (start, ways) = ("At the start", format!("The way that {} goes", game.players[0]));
    let mut parts = vec![Diagram::new(game, start).position(opening).draw().headed()];
    if !game.board.tracks.is_empty() {
        parts.push(Diagram::new(game, &ways).tracks(0).draw().headed());
    }
    Drawing::stack(apparatus.title(), &parts)
}
