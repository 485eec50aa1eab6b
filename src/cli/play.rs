//! `ludus play`.

use std::io::{IsTerminal, Read, Write};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::commentary::{Boards, Commentary};
use super::common::{self, Failure, GameArgs, Outcome, fail, tell};
use super::record_file::{Autosave, RecordFile, ensure_replaceable};
use super::replay::{Saved, follow};
use super::run::{broke, seating};
use crate::agents::{AgentSpec, ThrowStream};
use crate::apparatus::Choices;
use crate::apparatus::grounds::Depth;
use crate::compile::{self, Throw, ThrowTable};
use crate::diagnostic::FileId;
use crate::disk::Disk;
use crate::engine::{DEFAULT_MAX_TURNS, Program, Watch};
use crate::input::{Files, Lines};
use crate::session::comments::{Comments, Spacing};
use crate::session::transcript;
use crate::session::{Entry, Rejection, Session, record};

const HELP: &str = "\
Type a move, or its number. Or:
  why MOVE     why a move is not allowed
  undo         take back the last thing that you typed
  board        the board again
  # WORDS      write a comment in the record, alone or after a move
  save [FILE]  keep the game in a file, now and after every move
  quit         stop; an unfinished game is saved
";

/// While agents play on by themselves, the game is saved this often.
const SAVING_INTERVAL: Duration = Duration::from_secs(1);
/// As a shell reports a program that Ctrl-C has stopped.
const INTERRUPTED: i32 = 130;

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
    /// Let --save replace the record of another game
    #[arg(long, requires = "save", alias = "force")]
    replace: bool,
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
    let file = args.file(saved.is_of(apparatus))?;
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
    let result = session.result().ok();
    let comments = Comments::of(&saved.record, &session, result.as_ref());
    // A record is not touched until its game has changed.
    let is_in_file = file.is_some() && args.save.is_none();
    let kept = is_in_file.then(|| record::write(&comments, &session, choices, seed, &names, result.as_ref()));
    let is_asked_for = args.save.is_some() || args.resume.is_some();
    let autosave = Arc::new(Mutex::new(Autosave::new(file, is_asked_for, kept.unwrap_or_default())));
    say_farewell_on_interruption(autosave.clone());
    let (own_throws, kept_at) = (args.own_throws, Instant::now());
    let mut table =
        Table { session, commentary, comments, choices, seats, seed, own_throws, autosave, kept_at, out };
    let played = table.play(&mut Lines::new(std::io::stdin().lock()));
    table.leave().and(played)
}

/// The game is safe without this, but its player should learn where.
fn say_farewell_on_interruption(autosave: Arc<Mutex<Autosave>>) {
    let stop = move || {
        // Held to the end, so that no file is being written.
        let autosave = lock(&autosave);
        if let Some(farewell) = autosave.farewell().unwrap_or_else(Some) {
            tell(format_args!("\n{farewell}"));
        }
        std::process::exit(INTERRUPTED)
    };
    ctrlc::set_handler(stop).ok();
}

fn lock(autosave: &Mutex<Autosave>) -> MutexGuard<'_, Autosave> {
    autosave.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Args {
    /// Where the game is to be kept. None if a new file must be found for it.
    fn file(&self, is_same_game: bool) -> Outcome<Option<RecordFile>> {
        let is_resumed =
            |path| self.resume.as_ref().is_some_and(|it| Disk.identity(it) == Disk.identity(path));
        match (&self.save, &self.resume) {
            (Some(path), _) => {
                ensure_replaceable(path, self.replace || is_resumed(path), |_| false)?;
                Ok(Some(RecordFile::new(path.clone())))
            }
            (None, Some(path)) => {
                let file = RecordFile::new(path.clone());
                let why = match (is_same_game, file.is_legible()) {
                    (true, true) => return Ok(Some(file)),
                    (false, _) => "is of a game with another title",
                    (_, false) => "has bytes that are not text",
                };
                tell(format_args!("{} {why}, so it is left as it is.", path.display()));
                Ok(None)
            }
            (None, None) => Ok(None),
        }
    }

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
    comments: Comments,
    choices: &'a Choices,
    seats: Vec<Seat>,
    seed: u64,
    own_throws: bool,
    autosave: Arc<Mutex<Autosave>>,
    kept_at: Instant,
    out: &'a mut dyn Write,
}

impl Table<'_> {
    fn play(&mut self, input: &mut Lines<impl Read>) -> Outcome {
        let mut is_told = false;
        loop {
            write!(self.out, "{}", self.commentary.news(&self.session))?;
            if !is_told && self.plays_by_itself()? {
                if self.kept_at.elapsed() > SAVING_INTERVAL {
                    self.keep()?;
                }
                continue;
            }
            if !std::mem::replace(&mut is_told, true) {
                self.keep()?;
                self.write_prompt()?;
            }
            if !self.is_open() {
                return Ok(());
            }
            write!(self.out, "{}> ", self.session.mover())?;
            self.out.flush()?;
            let line = match input.next_line()? {
                None => return Ok(writeln!(self.out)?),
                Some(Ok(line)) => line,
                Some(Err(cause)) => {
                    writeln!(self.out, "That cannot be read: {cause}.")?;
                    continue;
                }
            };
            if !std::io::stdin().is_terminal() {
                writeln!(self.out, "{}", line.trim_end())?;
            }
            let (said, comment) = record::split_comment(&line);
            let (command, rest) = said.trim().split_once(' ').unwrap_or((said.trim(), ""));
            let is_move = self.session.find(command).is_some();
            let command = if is_move { String::new() } else { command.to_lowercase() };
            let mut spacing = Spacing::NextLine;
            match command.as_str() {
                "" if !is_move && comment.is_some() => {}
                "quit" | "exit" => {}
                "help" | "?" => write!(self.out, "{HELP}")?,
                "board" | "moves" => {
                    self.commentary.skip_to(&self.session);
                    is_told = false;
                }
                "undo" => is_told = !self.undo()?,
                "save" => {
                    // The name of a file may hold a `#`.
                    self.save_as(line.trim().split_once(' ').map_or("", |(_, name)| name.trim()))?;
                    continue;
                }
                "why" => self.why(rest.trim())?,
                _ if self.take(said)? => (is_told, spacing) = (false, Spacing::SameLine),
                _ => {}
            }
            if let Some(comment) = comment {
                self.comments.add(&self.session, comment, spacing);
            }
            if command == "quit" || command == "exit" {
                return Ok(());
            }
            // At once, since an agent may think for long.
            self.keep()?;
        }
    }

    fn is_open(&self) -> bool {
        self.session.awaited_throw().is_some() || !self.session.legal_moves().is_empty()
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
        let earlier = self.session.acts().iter().filter(|act| !act.is_move());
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

    fn save_as(&mut self, name: &str) -> Outcome {
        let named = (!name.is_empty()).then(|| PathBuf::from(name.trim_matches('"')));
        let record = self.record();
        let saved = lock(&self.autosave).save_as(named, record);
        match saved {
            Err(Failure::Message(cause)) => writeln!(self.out, "Not saved: {cause}")?,
            saved => writeln!(self.out, "Saved in {}.", saved?.display())?,
        }
        Ok(())
    }

    fn keep(&mut self) -> Outcome {
        let has_begun =
            self.session.state().moves_played() > 0 || self.own_throws && !self.session.acts().is_empty();
        let (record, is_open) = (self.record(), self.is_open());
        let news =
            lock(&self.autosave).keep(record, is_open, is_open && has_begun || !self.comments.is_empty());
        self.kept_at = Instant::now();
        let flushed = self.out.flush();
        news.iter().for_each(tell);
        Ok(flushed?)
    }

    fn record(&mut self) -> String {
        let names: Vec<_> = self.seats.iter().map(Seat::name).collect();
        let result = self.session.result().ok();
        record::write(&self.comments, &self.session, self.choices, self.seed, &names, result.as_ref())
    }

    /// An unfinished game is saved, or printed if it cannot be.
    fn leave(&mut self) -> Outcome {
        let told = self.keep();
        let farewell = lock(&self.autosave).farewell().map_err(Failure::Message)?;
        told?;
        Ok(farewell.iter().try_for_each(|farewell| writeln!(self.out, "{farewell}"))?)
    }
}
