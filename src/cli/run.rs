//! `ludus run`, and what the commands that follow one game share.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::commentary::{Boards, Commentary};
use super::common::{Failure, Format, GameArgs, Opened, Outcome, TurnLimit, fail, save, tell, write_json};
use super::record_file::ensure_replaceable;
use crate::agents::AgentSpec;
use crate::apparatus::Apparatus;
use crate::engine::{Fault, Program, Watch};
use crate::report::provenance::{Provenance, write_conjectures};
use crate::session::comments::Comments;
use crate::session::transcript::{self, Line};
use crate::session::{Autoplay, GameResult, Session, moves_and_throws, record};
use crate::study::simulate::DEFAULT_SEED;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The same seed gives the same game
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Show this game of those that `simulate` plays from the seed
    #[arg(long = "game", value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    game_number: u64,
    /// Who plays, one for all seats or one for each: random, greedy, search:N [default: random]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    agents: Vec<AgentSpec>,
    #[command(flatten)]
    limit: TurnLimit,
    /// Keep a record of the game in this file, for `replay`
    #[arg(long, value_name = "RECORD")]
    save: Option<PathBuf>,
    /// Let --save replace a record with a person's moves or comments
    #[arg(long, requires = "save", alias = "force")]
    replace: bool,
    #[command(flatten)]
    telling: Telling,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Telling {
    /// When to draw the board
    #[arg(long, value_enum, default_value_t)]
    pub boards: Boards,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

/// One game as JSON.
#[derive(Serialize)]
pub struct GameReport {
    #[serde(flatten)]
    provenance: Provenance,
    result: GameResult,
    moves: Vec<String>,
    throws: Vec<String>,
    /// In the last position.
    legal_moves: Vec<String>,
    transcript: Vec<Line>,
}

impl GameReport {
    pub fn new(provenance: Provenance, session: &Session, result: GameResult) -> Self {
        let [moves, throws] =
            moves_and_throws(session.acts()).map(|it| it.into_iter().map(String::from).collect());
        let (legal_moves, transcript) = (session.notations(), transcript::lines(session));
        Self { provenance, result, moves, throws, legal_moves, transcript }
    }
}

pub fn run(args: Args, arguments: &[String], out: &mut dyn Write) -> Outcome {
    let Opened { apparatus, choices, game } = &args.game.open()?;
    let agents = AgentSpec::for_seats(&args.agents, &game.players).map_err(Failure::Usage)?;
    if let Some(path) = &args.save {
        ensure_replaceable(path, args.replace, |record| record.is_only_of_agents(apparatus.title()))?;
    }
    let program = Program::new(game.clone(), Watch::Everything);
    let mut session =
        Session::start(apparatus, &program, args.limit.max_turns).map_err(|it| broke(apparatus, it))?;
    let names: Vec<_> = agents.iter().map(AgentSpec::to_string).collect();
    let mut commentary = Commentary::new(&session, args.telling.boards);
    let is_told = args.telling.format == Format::Text;
    let mut told = Ok(());
    if is_told {
        let (heading, seating) = (transcript::heading(apparatus, choices), seating(&game.players, &names));
        let opening = commentary.opening(&session);
        told = write!(out, "{heading}Seed {}, game {}; {seating}\n{opening}", args.seed, args.game_number);
    }
    let mut autoplay = Autoplay::new(&agents, args.seed, args.game_number);
    let played = loop {
        let step = autoplay.step(&mut session);
        if is_told {
            told = told.and_then(|()| write!(out, "{}", commentary.news(&session)));
        }
        // A reader who has stopped listening, as `head` does, still wants the record.
        if told.is_err() && args.save.is_none() {
            return Ok(told?);
        }
        match step {
            Ok(true) => {}
            Ok(false) => break session.result(),
            Err(fault) => break Err(fault),
        }
    };
    told = told.and_then(|()| out.flush());
    if let Some(path) = &args.save {
        save(
            path,
            record::write(&Comments::default(), &session, choices, args.seed, &names, played.as_ref().ok()),
        )?;
        tell(format_args!("The game is saved in {}.", path.display()));
    }
    told?;
    let result = played.map_err(|fault| broke(apparatus, fault))?;
    let provenance = Provenance::new(arguments, apparatus, choices, game).with_play(
        &agents,
        args.seed,
        args.limit.max_turns,
    );
    if is_told {
        write!(out, "{}{}", commentary.board(&session), transcript::result_text(apparatus, &result))?;
        Ok(write_conjectures(out, &provenance.rules.conjectures)?)
    } else {
        write_json(out, &GameReport::new(provenance, &session, result))
    }
}

/// `south: random, north: human`
pub fn seating(players: &[String], names: &[String]) -> String {
    players.iter().zip(names).map(|(player, name)| format!("{player}: {name}")).collect::<Vec<_>>().join(", ")
}

/// Prints a fault that arose in play.
pub fn broke(apparatus: &Apparatus, fault: Fault) -> Failure {
    fail(&[fault.diagnostic()], &apparatus.sources)
}
