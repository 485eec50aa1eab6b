//! `ludus play`.

use std::io::{BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::{SystemTime, UNIX_EPOCH};

use super::common::{self, Failure, GameArgs, Outcome, fail, tell};
use super::replay::{Saved, follow};
use super::run::{broke, ensure_replaceable, save, seating};
use crate::agents::{AgentSpec, ThrowStream};
use crate::apparatus::Choices;
use crate::compile::{self, Throw, ThrowTable};
use crate::diagnostic::FileId;
use crate::engine::{DEFAULT_MAX_TURNS, Program, Watch};
use crate::input::printable;
use crate::report::grounds::Depth;
use crate::report::transcript::{self, Boards, Commentary};
use crate::session::{Act, Entry, Rejection, Session, record};

const HELP: &str = "\
Type a move, or its number. Or:
  why MOVE     why a move is not allowed
  undo         take back the last thing that you typed
  board        the board again
  save [FILE]  keep the game in a file, now and after every move
  quit         stop; an unfinished game is saved
";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Who plays in each seat: human, random, greedy, search:N [default: human against search:200]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    agents: Vec<Seat>,
    /// Type in each throw, as made with real sticks or dice
    #[arg(long)]
    own_throws: bool,
    /// The same seed gives the same throws [default: from the clock]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Keep the game in this file after every move
    #[arg(long, value_name = "RECORD")]
    save: Option<PathBuf>,
    /// Go on with a saved game, and keep it in the same file
    #[arg(long, value_name = "RECORD")]
    resume: Option<PathBuf>,
    /// Stop after this many turns [default: as recorded, or 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    max_turns: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Seat {
    Human,
    Agent(AgentSpec),
}

impl FromStr for Seat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "human" | "person" | "me" => Ok(Self::Human),
            agent => agent.parse().map(Self::Agent).map_err(|cause| format!("{cause} A person is `human`.")),
        }
    }
}

impl Seat {
    fn name(&self) -> String {
        if let Self::Agent(agent) = self { agent.to_string() } else { "human".to_owned() }
    }
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let saved = args.resume.as_deref().map(Saved::read).transpose()?.unwrap_or_default();
    let apparatus = &common::load(&args.game.file)?;
    let choices = &saved.choices(apparatus, &args.game.choices)?;
    let game = compile::compile(apparatus, choices).map_err(|faults| fail(&faults, &apparatus.sources))?;
    let seats = args.seats(&saved, &game.players)?;
    args.save.as_deref().map_or(Ok(()), ensure_replaceable)?;
    let clock =
        || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() % 1_000_000);
    let seed = args.seed.or(saved.record.seed).unwrap_or_else(clock);
    let program = Program::new(game, Watch::Everything);
    let max_turns = args.max_turns.or(saved.record.max_turns).unwrap_or(DEFAULT_MAX_TURNS);
    let mut session =
        Session::start(apparatus, &program, max_turns).map_err(|fault| broke(apparatus, fault))?;
    let mut commentary = Commentary::new(&session, Boards::Ends);
    if let Some(refused) = follow(&mut session, &saved.record.acts, None, &mut |_| Ok(()))? {
        tell(refused.text().trim_end());
        return Err(Failure::Reported);
    }
    if args.resume.is_some() {
        commentary.skip_to(&session);
    }
    let names: Vec<_> = seats.iter().map(Seat::name).collect();
    write!(out, "{}", transcript::heading(apparatus, choices))?;
    writeln!(out, "Seed {seed}; {}. Type `help` for help.", seating(&program.game().players, &names))?;
    write!(out, "{}", commentary.opening(&session))?;
    let (path, own_throws) = (args.save.or(args.resume), args.own_throws);
    let mut table = Table { session, commentary, choices, seats, seed, own_throws, path, out };
    let played = table.play(&mut std::io::stdin().lock());
    table.leave().and(played)
}

impl Args {
    fn seats(&self, saved: &Saved, players: &[String]) -> Outcome<Vec<Seat>> {
        let recorded: Vec<Seat> = saved.record.players.iter().flat_map(|name| name.text.parse()).collect();
        let seats = match self.agents[..] {
            [] if recorded.contains(&Seat::Human) => recorded,
            [] => return Ok(person_against(AgentSpec::Search(200), players.len())),
            [Seat::Human] => vec![Seat::Human; players.len()],
            [Seat::Agent(agent)] => person_against(agent, players.len()),
            _ => self.agents.clone(),
        };
        if seats.len() != players.len() {
            return Err(Failure::Usage(format!(
                "name one agent or `human` for each of: {}",
                players.join(", ")
            )));
        }
        Ok(seats)
    }
}

fn person_against(agent: AgentSpec, players: usize) -> Vec<Seat> {
    std::iter::once(Seat::Human).chain(std::iter::repeat(Seat::Agent(agent))).take(players).collect()
}

/// A game in progress, and those who sit at it.
struct Table<'a> {
    session: Session<'a>,
    commentary: Commentary<'a>,
    choices: &'a Choices,
    seats: Vec<Seat>,
    seed: u64,
    own_throws: bool,
    path: Option<PathBuf>,
    out: &'a mut dyn Write,
}

impl Table<'_> {
    fn play(&mut self, input: &mut dyn BufRead) -> Outcome {
        let mut is_told = false;
        loop {
            write!(self.out, "{}", self.commentary.news(&self.session))?;
            if !is_told && self.plays_by_itself()? {
                continue;
            }
            if !std::mem::replace(&mut is_told, true) {
                self.keep()?;
                self.write_prompt()?;
            }
            if self.session.awaited_throw().is_none() && self.session.legal_moves().is_empty() {
                return Ok(());
            }
            write!(self.out, "{}> ", self.session.mover())?;
            self.out.flush()?;
            let mut line = Vec::new();
            if input.read_until(b'\n', &mut line)? == 0 {
                return Ok(writeln!(self.out)?);
            }
            let line = printable(&String::from_utf8_lossy(&line));
            if !std::io::stdin().is_terminal() {
                writeln!(self.out, "{}", line.trim_end())?;
            }
            let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            let is_move = self.session.find(command).is_some();
            let command = if is_move { String::new() } else { command.to_lowercase() };
            match command.as_str() {
                "quit" | "exit" => return Ok(()),
                "help" | "?" => write!(self.out, "{HELP}")?,
                "board" | "moves" => {
                    self.commentary.skip_to(&self.session);
                    is_told = false;
                }
                "undo" => is_told = !self.undo()?,
                "save" => self.save_as(rest.trim())?,
                "why" => self.why(rest.trim())?,
                _ => is_told = !self.take(&line)?,
            }
        }
    }

    /// Makes the next throw or move, if it is not a person's to make.
    fn plays_by_itself(&mut self) -> Outcome<bool> {
        let seat = self.session.state().mover();
        let played = match (self.session.awaited_throw(), self.seats[seat]) {
            (Some(table), _) if !self.own_throws => self.session.throw(self.next_throw(table)),
            (None, Seat::Agent(agent)) if !self.session.legal_moves().is_empty() => {
                let mut agent = agent.build(self.seed, self.session.state().moves_played() + 1, seat);
                agent.choose(self.session.machine()).and_then(|index| self.session.play_nth(index))
            }
            _ => return Ok(false),
        };
        played.map(|()| true).map_err(|fault| broke(self.session.apparatus(), fault))
    }

    /// The nth throw of a seed is always the same, so neither undoing nor resuming changes one's luck.
    fn next_throw(&self, table: &ThrowTable) -> Throw {
        let mut stream = ThrowStream::new(self.seed, 1);
        let earlier = self.session.acts().iter().filter(|act| matches!(act, Act::Throw { .. }));
        earlier.fold(stream.throw(table), |_, _| stream.throw(table))
    }

    fn write_prompt(&mut self) -> Outcome {
        let apparatus = self.session.apparatus();
        if let Some(table) = self.session.awaited_throw() {
            let falls =
                table.falls.iter().map(|it| format!("{} for {}", table.write(it.throw), it.description));
            return Ok(writeln!(
                self.out,
                "Throw the {}: {}",
                table.name,
                falls.collect::<Vec<_>>().join(", ")
            )?);
        }
        write!(self.out, "{}", self.commentary.board(&self.session))?;
        if self.session.legal_moves().is_empty() {
            let result = self.session.result().map_err(|fault| broke(apparatus, fault))?;
            return Ok(write!(self.out, "{}", transcript::result_text(apparatus, &result))?);
        }
        Ok(write!(self.out, "{}", transcript::menu(&self.session))?)
    }

    /// Takes a move, its number or a throw. Returns whether the game has gone on.
    fn take(&mut self, line: &str) -> Outcome<bool> {
        let words = record::words(FileId::default(), line, 0);
        let [word] = &words[..] else {
            writeln!(self.out, "Type one move or throw at a time, or `help`.")?;
            return Ok(false);
        };
        let numbers = 1..=self.session.legal_moves().len();
        let number = word.text.trim_end_matches('.').parse().ok().filter(|it| numbers.contains(it));
        let taken = match number.filter(|_| transcript::moves_are_numbered(&self.session)) {
            Some(number) => self.session.play_nth(number - 1).map_err(Rejection::Fault),
            None if self.session.awaited_throw().is_some() => self.session.throw_written(&word.text),
            None => self.session.play(&word.text),
        };
        match taken {
            Ok(()) => return Ok(true),
            Err(Rejection::Fault(fault)) => return Err(broke(self.session.apparatus(), fault)),
            Err(Rejection::Refused(why)) => {
                write!(self.out, "{}", transcript::explanation_text(&why, Depth::Quotation))?
            }
        }
        Ok(false)
    }

    fn why(&mut self, notation: &str) -> Outcome {
        let text = match self.session.find(notation) {
            _ if notation.is_empty() => "Name a move after `why`.\n".to_owned(),
            Some(_) => format!("`{notation}` is allowed.\n"),
            None => transcript::explanation_text(&self.session.explain(notation), Depth::Passage),
        };
        Ok(write!(self.out, "{text}")?)
    }

    /// Goes back to before the last act that a person typed. Returns whether there was one.
    fn undo(&mut self) -> Outcome<bool> {
        let (mut mover, mut typed) = (0, Vec::new());
        for entry in self.session.entries() {
            match entry {
                Entry::Turn { player, .. } => mover = *player,
                Entry::Throw { .. } => typed.push(self.own_throws),
                Entry::Move { .. } => typed.push(self.seats[mover] == Seat::Human),
                _ => {}
            }
        }
        let Some(last) = typed.iter().rposition(|was_typed| *was_typed) else {
            writeln!(self.out, "There is nothing to take back.")?;
            return Ok(false);
        };
        self.session.rewind(last).map_err(|fault| broke(self.session.apparatus(), fault))?;
        self.commentary.skip_to(&self.session);
        writeln!(self.out, "Back to turn {}.", self.session.state().turn())?;
        Ok(true)
    }

    /// A file that cannot be written is no reason to abandon the game.
    fn save_as(&mut self, name: &str) -> Outcome {
        let named = (!name.is_empty()).then(|| PathBuf::from(name.trim_matches('"')));
        let path = named.or(self.path.clone()).unwrap_or_else(unused_name);
        match ensure_replaceable(&path).and_then(|()| save(&path, &self.record())) {
            Err(Failure::Message(cause)) => writeln!(self.out, "Not saved: {cause}")?,
            saved => {
                saved?;
                writeln!(self.out, "Saved in {}.", path.display())?;
                self.path = Some(path);
            }
        }
        Ok(())
    }

    fn keep(&mut self) -> Outcome {
        let record = self.record();
        if let Some(Err(Failure::Message(cause))) = self.path.as_ref().map(|path| save(path, &record)) {
            self.path = None;
            writeln!(self.out, "Not saved: {cause}")?;
        }
        Ok(())
    }

    fn record(&mut self) -> String {
        let names: Vec<_> = self.seats.iter().map(Seat::name).collect();
        let result = self.session.result().ok();
        record::write(&self.session, self.choices, self.seed, &names, result.as_ref())
    }

    /// An unfinished game is saved, or printed if it cannot be.
    fn leave(&mut self) -> Outcome {
        let is_open = self.session.awaited_throw().is_some() || !self.session.legal_moves().is_empty();
        let has_begun =
            self.session.state().moves_played() > 0 || self.own_throws && !self.session.acts().is_empty();
        let Some(path) = self.path.clone().or_else(|| (is_open && has_begun).then(unused_name)) else {
            return Ok(());
        };
        let record = self.record();
        save(&path, &record).inspect_err(|_| tell(format_args!("Keep this record in a file:\n{record}")))?;
        let resume =
            if is_open { format!(" To go on, add: --resume {}", path.display()) } else { String::new() };
        Ok(writeln!(self.out, "Saved in {}.{resume}", path.display())?)
    }
}

fn unused_name() -> PathBuf {
    let mut names = (1_u32..).map(|number| PathBuf::from(format!("ludus-game-{number}.txt")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
