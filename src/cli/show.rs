//! `ludus show`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::common::{Failure, Format, GameArgs, Opened, Outcome, ensure_own_drawing, save, write_json};
use super::run::broke;
use crate::apparatus::grounds::ClauseNote;
use crate::apparatus::{Apparatus, ClauseId};
use crate::compile::Game;
use crate::diagnostic::did_you_mean;
use crate::engine::{DEFAULT_MAX_TURNS, Machine, Program, State, Watch};
use crate::report::provenance::Provenance;
use crate::report::rulebook::Rulebook;
use crate::report::show::{self, CruxFacts, Overview};
use crate::report::svg::{Diagram, Drawing};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Write the chosen readings as numbered rules in prose
    #[arg(long, group = "view")]
    rulebook: bool,
    /// Show one crux in full, with its passages and the grounds of each reading
    #[arg(long, value_name = "NAME", group = "view")]
    crux: Option<String>,
    /// Show one clause in full, with its passages
    #[arg(long, value_name = "NAME", group = "view")]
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

#[derive(Serialize)]
struct CruxReport {
    #[serde(flatten)]
    provenance: Provenance,
    crux: CruxFacts,
}

#[derive(Serialize)]
struct ClauseReport {
    #[serde(flatten)]
    provenance: Provenance,
    in_force: bool,
    clauses: Vec<ClauseNote>,
}

pub fn run(args: Args, arguments: &[String], out: &mut dyn Write) -> Outcome {
    let Opened { apparatus, choices, game } = &args.game.open()?;
    let provenance = || Provenance::new(arguments, apparatus, choices, game);
    if let Some(name) = &args.crux {
        let id = apparatus.find_crux(name)?;
        if args.format == Format::Json {
            let crux = CruxFacts::new(apparatus, choices, apparatus.crux(id));
            return write_json(out, &CruxReport { provenance: provenance(), crux });
        }
        return Ok(write!(out, "{}", show::crux_text(apparatus, choices, id))?);
    }
    if let Some(name) = &args.clause {
        let named = clauses_called(apparatus, game, name)?;
        let in_force = game.clauses.contains(&named[0]);
        if args.format == Format::Json {
            let clauses = named.iter().map(|id| ClauseNote::of(apparatus, *id)).collect();
            return write_json(out, &ClauseReport { provenance: provenance(), in_force, clauses });
        }
        if !in_force {
            writeln!(out, "`{name}` is not in force under the chosen readings.\n")?;
        }
        let texts: Vec<_> = named.iter().map(|id| show::clause_text(apparatus, *id)).collect();
        return Ok(write!(out, "{}", texts.join("\n"))?);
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
        (Some(path), ..) => {
            ensure_own_drawing(path)?;
            save(path, drawing(apparatus, game, opening).to_string())?;
        }
        (None, true, Format::Text) => {
            Rulebook::new(apparatus, choices, game).write_text(out, rules, opening)?
        }
        (None, true, Format::Json) => {
            let rulebook = Rulebook::new(apparatus, choices, game);
            write_json(out, &RulebookReport { provenance: provenance(), rulebook })?;
        }
        (None, false, Format::Text) => {
            Overview::new(arguments, apparatus, choices, game).write_text(out, rules, opening)?
        }
        (None, false, Format::Json) => write_json(out, &Overview::new(arguments, apparatus, choices, game))?,
    }
    Ok(())
}

/// The clause of this name that is in force, or else those of other readings.
fn clauses_called(apparatus: &Apparatus, game: &Game, name: &str) -> Outcome<Vec<ClauseId>> {
    let named: Vec<_> = apparatus.clause_ids().filter(|id| apparatus.clause_name(*id) == name).collect();
    if let Some(in_force) = named.iter().find(|id| game.clauses.contains(id)) {
        return Ok(vec![*in_force]);
    }
    if named.is_empty() {
        let help = did_you_mean(name, apparatus.clause_ids().map(|id| apparatus.clause_name(id)))
            .unwrap_or_else(|| "Without `--clause`, they are all listed.".to_owned());
        return Err(Failure::Usage(format!("there is no clause called `{name}`\n{help}")));
    }
    Ok(named)
}

fn drawing(apparatus: &Apparatus, game: &Game, opening: &State) -> Drawing {
    let (start, ways) = ("At the start", format!("The way that {} goes", game.players[0]));
    let mut parts = vec![Diagram::new(game, start).position(opening).draw().headed()];
    if !game.board.tracks.is_empty() {
        parts.push(Diagram::new(game, &ways).tracks(0).draw().headed());
    }
    Drawing::stack(apparatus.title(), &parts)
}
