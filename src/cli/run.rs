//! `ludus run`, and what the commands that follow one game share.

use std::path::PathBuf;

use super::common::{AgentsTurnLimit, Output, plain_format, save, tell};
use super::game::GameArgs;
use super::record_file::ensure_replaceable;
use crate::api::game::{self, Listener, RunRequest};
use crate::api::{AgentSpec, DEFAULT_SEED, Format, Result};
use crate::running::Threads;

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
    /// Who plays, one for all seats or one for each: random, greedy, search:N, skilled, perfect [default: random]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    agents: Vec<AgentSpec>,
    #[command(flatten)]
    limit: AgentsTurnLimit,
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
    #[arg(long, default_value = "text", value_parser = plain_format())]
    pub format: Format,
}

/// When the board is drawn, besides at the start and the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Boards {
    /// Only at the start and the end
    Ends,
    /// After each turn
    #[default]
    Turn,
    /// After each move
    Move,
}

impl Telling {
    /// Lets `job` tell its story, unless the report is JSON.
    pub fn tell<T>(self, out: &mut Output, job: impl FnOnce(game::Boards, Listener) -> T) -> T {
        let boards = match (self.format, self.boards) {
            (Format::Json, _) => return job(game::Boards::Ends, &mut |_| Ok(())),
            (_, Boards::Ends) => game::Boards::Ends,
            (_, Boards::Turn) => game::Boards::Turn,
            (_, Boards::Move) => game::Boards::Move,
        };
        job(boards, &mut |part| out.part(part))
    }
}

pub fn run(
    Args { game, seed, game_number, agents, limit, save: path, replace, telling }: Args,
    out: &mut Output,
) -> Result {
    let apparatus = game.load()?;
    let chosen = game.choose(&apparatus)?;
    if let Some(path) = &path {
        ensure_replaceable(path, |record| replace || game::is_only_of_agents(record, &apparatus))?;
    }
    let keep = path.map(|path| {
        move |record: String| {
            save(&path, &record).map(|()| tell(format_args!("The game is saved in {}.", path.display())))
        }
    });
    let report = telling.tell(out, |boards, story| {
        let request = RunRequest { seed, game_number, agents, max_turns: limit.max_turns, boards };
        game::run(
            &chosen,
            &request,
            story,
            keep.as_ref().map(|keep| keep as _),
            Threads::new(Some(1))?.runner(),
        )
    })?;
    out.finish(&report, &report.ending, telling.format)
}
