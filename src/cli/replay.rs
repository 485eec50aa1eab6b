//! `ludus replay`, and the reading of records for `play`.

use std::collections::VecDeque;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::commentary::Commentary;
use super::common::{self, ChoiceArgs, Failure, Format, GameArgs, Outcome, fail, tell, write_json};
use super::run::{GameReport, Telling, broke};
use crate::agents::ThrowStream;
use crate::apparatus::grounds::{ClauseNote, Depth};
use crate::apparatus::{Apparatus, Choices, Conflict};
use crate::compile;
use crate::diagnostic::{FileId, SourceMap};
use crate::disk::Disk;
use crate::engine::{DEFAULT_MAX_TURNS, Program, Watch};
use crate::input::Files;
use crate::report::provenance::{Provenance, write_conjectures};
use crate::session::record::{self, Record};
use crate::session::transcript;
use crate::session::{Act, Explanation, Rejection, Session};
use crate::study::simulate::DEFAULT_SEED;
use crate::wording::wrapped;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A game saved by `run --save` or `play`
    #[arg(conflicts_with_all = ["moves", "throws", "seed"])]
    record: Option<PathBuf>,
    /// The moves, with spaces or commas between them
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: Option<String>,
    /// The throws, by value or name, in the order in which they are needed
    #[arg(long, value_name = "THROWS", allow_hyphen_values = true)]
    throws: Option<String>,
    /// Without --throws, take the throws of `run` with this seed [default: 1]
    #[arg(long, value_name = "S", conflicts_with = "throws")]
    seed: Option<u64>,
    /// Stop after this many turns [default: as recorded, or 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    max_turns: Option<u32>,
    #[command(flatten)]
    telling: Telling,
}

/// A record, and the file that it was read from.
#[derive(Default)]
pub struct Saved {
    pub record: Record,
    sources: SourceMap,
}

impl Saved {
    pub fn read(path: &Path) -> Outcome<Self> {
        let cannot = |cause: String| Failure::Message(format!("cannot read `{}`: {cause}", path.display()));
        let text = Disk.read(path).map_err(|cause| cannot(cause.to_string()))?;
        if !record::is_record(&text) {
            return Err(cannot("it is not a game record, which begins with `ludus record 1`".to_owned()));
        }
        let mut sources = SourceMap::default();
        let file = sources.add(path, text);
        let record =
            Record::parse(file, &sources.file(file).text).map_err(|faults| fail(&faults, &sources))?;
        Ok(Self { record, sources })
    }

    /// Whether it was played from this game or variant, as far as the title tells.
    pub fn is_of(&self, apparatus: &Apparatus) -> bool {
        self.record.game.as_ref().is_none_or(|game| record::after_title(game, apparatus.title()).is_some())
    }

    /// The recorded choices, and over them those of the command line. Another variant keeps its own
    /// readings, since they are the reason for replaying under it.
    pub fn choices(&self, apparatus: &Apparatus, asked: &ChoiceArgs) -> Outcome<Choices> {
        let is_same = self.is_of(apparatus);
        let at_fault = |fault| fail(&[fault], &self.sources);
        let recorded = self.record.choices.iter().filter(|_| is_same).map(|it| apparatus.chosen_reading(it));
        let recorded = recorded.collect::<Result<Vec<_>, _>>().map_err(at_fault)?;
        let conflict = |it: Conflict| fail(&[it.diagnostic(apparatus)], &apparatus.sources);
        let mut choices = apparatus.settle(&recorded).map_err(conflict)?;
        // A param that was left as the rules give it must be free to follow another reading.
        let given = compile::compile(apparatus, &choices).map(|game| game.params).unwrap_or_default();
        for (param, value) in &self.record.settings {
            match apparatus.find_param(&param.text) {
                Ok(()) if given.contains(&(param.text.clone(), *value)) => {}
                Ok(()) => drop(choices.params.insert(param.text.clone(), *value)),
                Err(unknown) if is_same => return Err(at_fault(unknown.at(param.span))),
                Err(_) => {}
            }
        }
        let plain = asked.in_file(apparatus)?;
        let wanted = asked.choose.iter().flat_map(|(crux, reading)| apparatus.find_choice(crux, reading));
        let mut choices = apparatus.adjust(&choices, &wanted.collect::<Vec<_>>()).map_err(conflict)?;
        choices.params.extend(plain.params);
        Ok(choices)
    }
}

/// The first move or throw that the rules did not allow.
#[derive(Serialize)]
pub struct Refused {
    /// How many moves had been played.
    after_moves: u64,
    turn: u32,
    player: String,
    #[serde(flatten)]
    explanation: Explanation,
    /// The clauses that made the move under the recorded readings, and are not in force now.
    lacking: Vec<ClauseNote>,
}

impl Refused {
    pub fn text(&self) -> String {
        let Self { after_moves, turn, player, explanation, lacking } = self;
        let mut text = format!("Stopped at move {}, in turn {turn}, {player} to play:\n", after_moves + 1);
        text += &transcript::explanation_text(explanation, Depth::Passage);
        if !lacking.is_empty() {
            text += &wrapped("As recorded, it was made by what is not in force here:", 0);
            text.extend(lacking.iter().map(|clause| clause.text(Depth::Quotation, 2)));
        }
        text
    }
}

/// Plays the acts until one is refused, and calls `after_each`. Throws wait until the game asks for them,
/// since another reading may ask at other times; `spare` supplies any that a move still lacks.
pub fn follow(
    session: &mut Session,
    acts: &[Act],
    mut spare: Option<ThrowStream>,
    after_each: &mut dyn FnMut(&Session) -> std::io::Result<()>,
) -> Outcome<Option<Refused>> {
    let (mut acts, mut waiting) = (acts.iter().peekable(), VecDeque::new());
    loop {
        while let Some(Act::Throw(word)) = acts.next_if(|act| matches!(act, Act::Throw(_))) {
            waiting.push_back(word);
        }
        let table = session.awaited_throw();
        let taken = if let Some(word) = table.and_then(|_| waiting.pop_front()) {
            session.throw_written(word)
        } else if let (Some(table), Some(stream), Some(_)) = (table, &mut spare, acts.peek()) {
            session.throw(stream.throw(table)).map_err(Rejection::Fault)
        } else if let Some(Act::Move(word)) = acts.next() {
            session.play(word)
        } else {
            return Ok(None);
        };
        after_each(session)?;
        match taken {
            Ok(()) => {}
            Err(Rejection::Fault(fault)) => return Err(broke(session.apparatus(), fault)),
            Err(Rejection::Refused(explanation)) => {
                let (after_moves, turn) = (session.state().moves_played(), session.state().turn());
                let player = session.mover().to_owned();
                return Ok(Some(Refused {
                    after_moves,
                    turn,
                    player,
                    explanation: *explanation,
                    lacking: Vec::new(),
                }));
            }
        }
    }
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    game: GameReport,
    /// That of the throws, if none were given.
    seed: Option<u64>,
    refused: Option<Refused>,
    recorded_result: Option<String>,
}

pub fn run(args: Args, arguments: &[String], out: &mut dyn Write) -> Outcome {
    let saved = args.saved()?;
    let apparatus = &common::load(&args.game.file)?;
    let choices = &saved.choices(apparatus, &args.game.choices)?;
    let game = compile::compile(apparatus, choices).map_err(|faults| fail(&faults, &apparatus.sources))?;
    let program = Program::new(game, Watch::Everything);
    let max_turns = args.max_turns.or(saved.record.max_turns).unwrap_or(DEFAULT_MAX_TURNS);
    let mut session =
        Session::start(apparatus, &program, max_turns).map_err(|fault| broke(apparatus, fault))?;
    let needs_seed = args.record.is_none() && args.throws.is_none() && program.game().has_chance();
    let seed = needs_seed.then(|| args.seed.unwrap_or(DEFAULT_SEED));

    let mut commentary = Commentary::new(&session, args.telling.boards);
    let mut nowhere = std::io::sink();
    let story: &mut dyn Write = if args.telling.format == Format::Text { out } else { &mut nowhere };
    write!(story, "{}", transcript::heading(apparatus, choices))?;
    seed.iter().try_for_each(|seed| writeln!(story, "Throws from seed {seed}"))?;
    if let (Some(title), false) = (&saved.record.game, saved.is_of(apparatus)) {
        write!(
            story,
            "{}",
            wrapped(&format!("Recorded under \"{title}\"; replayed under this file's readings."), 0)
        )?;
    }
    write!(story, "{}{}", commentary.opening(&session), commentary.news(&session))?;
    let mut narrate =
        |session: &Session| write!(story, "{}", commentary.news(session)).and_then(|()| story.flush());
    let stream = seed.map(|seed| ThrowStream::new(seed, 1));
    let mut refused = follow(&mut session, &saved.record.acts, stream, &mut narrate)?;
    if let Some(refused) =
        refused.as_mut().filter(|it| it.explanation.causes.is_empty() && args.record.is_some())
    {
        refused.lacking = lacking(&saved, &session).unwrap_or_default();
    }

    let result = session.result().map_err(|fault| broke(apparatus, fault))?;
    let provenance = Provenance::new(arguments, apparatus, choices, program.game());
    write!(story, "{}", commentary.board(&session))?;
    if refused.is_none() {
        write!(story, "{}", transcript::result_text(apparatus, &result))?;
        if let Some(recorded) = saved.record.result.as_ref().filter(|it| **it != record::outcome(&result)) {
            write!(story, "{}", wrapped(&format!("The record has another result: {recorded}."), 0))?;
        }
        if !session.legal_moves().is_empty() {
            write!(story, "{}", transcript::menu(&session))?;
        }
        write_conjectures(story, &provenance.rules.conjectures)?;
    }
    story.flush()?;
    let complaint = refused.as_ref().map(Refused::text);
    if args.telling.format == Format::Json {
        let game = GameReport::new(provenance, &session, result);
        write_json(out, &Report { game, seed, refused, recorded_result: saved.record.result })?;
        out.flush()?;
    }
    complaint.map_or(Ok(()), |text| {
        tell(text.trim_end());
        Err(Failure::Reported)
    })
}

impl Args {
    fn saved(&self) -> Outcome<Saved> {
        let how = "Write `ludus replay FILE.lud RECORD`, or `ludus replay FILE.lud --moves \"...\"`.";
        if Disk.read(&self.game.file).is_ok_and(|text| record::is_record(&text)) {
            return Err(Failure::Usage(format!("the rules come before the record\n{how}")));
        }
        if let Some(path) = &self.record {
            return Saved::read(path);
        }
        if self.moves.is_none() && self.throws.is_none() {
            return Err(Failure::Usage(format!("there is nothing to replay\n{how}")));
        }
        let words = |list: &Option<String>| {
            record::words(FileId::default(), list.as_deref().unwrap_or(""), 0).into_iter().map(|it| it.text)
        };
        let throws = words(&self.throws).map(Act::Throw);
        let acts = throws.chain(words(&self.moves).map(Act::Move)).collect();
        Ok(Saved { record: Record { acts, ..Record::default() }, sources: SourceMap::default() })
    }
}

/// Plays the record as it was recorded, to find the clauses of the move at which `stopped` stands.
fn lacking(saved: &Saved, stopped: &Session) -> Option<Vec<ClauseNote>> {
    let apparatus = stopped.apparatus();
    let recorded = saved.record.choices.iter().map(|choice| apparatus.chosen_reading(choice).ok());
    let mut choices = apparatus.settle(&recorded.collect::<Option<Vec<_>>>()?).ok()?;
    choices.params.extend(saved.record.settings.iter().map(|(param, value)| (param.text.clone(), *value)));
    let program = Program::new(compile::compile(apparatus, &choices).ok()?, Watch::Nothing);
    let mut session = Session::start(apparatus, &program, stopped.machine().max_turns()).ok()?;
    let mut moves_left = stopped.state().moves_played();
    for act in &saved.record.acts {
        match act {
            Act::Throw(word) => session.throw_written(word).ok()?,
            Act::Move(word) if moves_left > 0 => {
                session.play(word).ok()?;
                moves_left -= 1;
            }
            Act::Move(word) => {
                let info = &session.legal_moves()[session.find(word)?];
                let used = info.clauses.iter().chain(info.motion.iter().flat_map(|motion| &motion.links));
                let gone = used.filter(|clause| !stopped.game().clauses.contains(clause));
                return Some(gone.map(|clause| ClauseNote::of(apparatus, *clause)).collect());
            }
        }
    }
    None
}
