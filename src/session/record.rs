//! A saved game: its choices, throws and moves as plain text.

use unicode_normalization::UnicodeNormalization;

use super::{Act, Entry, GameResult, Session, plainly_typed};
use crate::apparatus::{Choices, ParamValue};
use crate::diagnostic::{Diagnostic, FileId, Span, did_you_mean};
use crate::syntax::{Choice, Word};

const VERSION: &str = "1";
const KEYWORDS: [&str; 9] =
    ["game", "choose", "set", "seed", "players", "max-turns", "throw", "play", "result"];

#[derive(Clone, Debug, PartialEq)]
pub enum Recorded {
    Throw(Word),
    Move(Word),
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The title of the game or variant that was played.
    pub game: Option<String>,
    pub choices: Vec<Choice>,
    pub settings: Vec<(Word, ParamValue)>,
    pub seed: Option<u64>,
    /// Who played in each seat: `human` or an agent.
    pub players: Vec<Word>,
    pub max_turns: Option<u32>,
    pub acts: Vec<Recorded>,
    /// As [`outcome`] writes it.
    pub result: Option<String>,
}

/// `south wins`, `draw`, `no winner`, or the status of a game that has not finished.
pub fn outcome(result: &GameResult) -> String {
    match (&result.winner, result.status) {
        (Some(winner), _) => format!("{winner} wins"),
        (None, "finished") => if result.draw { "draw" } else { "no winner" }.to_owned(),
        (None, status) => status.to_owned(),
    }
}

/// The record of a game so far. It names every choice, so that a later change of defaults leaves it alone.
pub fn write(
    session: &Session,
    choices: &Choices,
    seed: u64,
    players: &[String],
    result: Option<&GameResult>,
) -> String {
    let (apparatus, game) = (session.apparatus(), session.game());
    let mut text = format!("ludus record {VERSION}\ngame {}\n", apparatus.title());
    let chosen = apparatus.cruxes().filter_map(|crux| choices.of(crux.id));
    text.extend(chosen.map(|reading| format!("choose {}\n", apparatus.reading_label(reading))));
    text.extend(game.params.iter().map(|(name, value)| format!("set {name}={value}\n")));
    text +=
        &format!("seed {seed}\nplayers {}\nmax-turns {}\n", players.join(" "), session.machine().max_turns());
    let (mut acts, mut open) = (session.acts().iter(), "");
    for entry in session.entries() {
        let act = matches!(entry, Entry::Throw { .. } | Entry::Move { .. }).then(|| acts.next()).flatten();
        let (keyword, word) = match (entry, act) {
            (Entry::Turn { turn, player }, _) => ("#", format!("Turn {turn}, {}", game.players[*player])),
            (_, Some(Act::Throw { table, throw })) => ("throw", game.throws[*table].write(*throw)),
            (_, Some(Act::Move { notation, .. })) => ("play", notation.clone()),
            _ => continue,
        };
        if std::mem::replace(&mut open, keyword) != keyword || keyword == "#" {
            text += &format!("\n{keyword}");
        }
        text += &format!(" {word}");
    }
    text + &result.map_or("\n".to_owned(), |result| format!("\n\nresult {}\n", outcome(result)))
}

/// Whether a text says that it is a record, of any version.
pub fn is_record(text: &str) -> bool {
    let opening = lines(FileId::default(), text).next().unwrap_or_default();
    opening.iter().take(2).map(|word| word.text.to_lowercase()).eq(["ludus", "record"])
}

/// A title as it reads back from a record, whatever an editor has done to its punctuation.
pub fn same_title(recorded: &str, title: &str) -> bool {
    let letters =
        |text: &str| text.chars().filter(|it| it.is_alphanumeric()).collect::<String>().to_lowercase();
    letters(recorded) == letters(title)
}

/// The words of a list of moves or throws, with spaces or commas between them.
pub fn words(file: FileId, text: &str, offset: usize) -> Vec<Word> {
    let is_invisible =
        |c: char| matches!(c, '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}');
    let word = |part: &str| {
        let start = offset + (part.as_ptr().addr() - text.as_ptr().addr());
        let visible: String = part.chars().filter(|c| !is_invisible(*c)).nfc().collect();
        Word { text: plainly_typed(&visible), span: Span::new(file, start..start + part.len()) }
    };
    text.split(|c: char| c.is_whitespace() || c == ',')
        .map(word)
        .filter(|word| !word.text.is_empty())
        .collect()
}

/// The words of each line that has any and is no comment.
fn lines(file: FileId, text: &str) -> impl Iterator<Item = Vec<Word>> {
    let line = move |line: &str| words(file, line, line.as_ptr().addr() - text.as_ptr().addr());
    text.lines().map(line).filter(|words| words.first().is_some_and(|first| !first.text.starts_with('#')))
}

fn bad(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-record", span, message).help(help)
}

impl Record {
    /// Reads a text for which [`is_record`] holds.
    pub fn parse(file: FileId, text: &str) -> Result<Self, Vec<Diagnostic>> {
        let mut lines = lines(file, text);
        let opening = lines.next().unwrap_or_default();
        if opening.get(2).is_none_or(|version| version.text != VERSION) {
            let span = opening.last().map_or(Span::new(file, 0..0), |word| word.span);
            let help =
                format!("This release reads `ludus record {VERSION}`. A later record needs a later release.");
            return Err(vec![bad(span, "this version of the record format is unknown", help)]);
        }
        let mut record = Self::default();
        let faults: Vec<_> =
            lines.filter_map(|words| record.read_line(&words[0], &words[1..]).err()).collect();
        if faults.is_empty() { Ok(record) } else { Err(faults) }
    }

    fn read_line(&mut self, keyword: &Word, rest: &[Word]) -> Result<(), Diagnostic> {
        let span =
            rest.first().zip(rest.last()).map_or(keyword.span, |(first, last)| first.span.to(last.span));
        let joined =
            |between: &str| rest.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(between);
        let number =
            || bad(span, "a whole number is needed here", format!("Write, say, `{} 100`.", keyword.text));
        let pair = |example: &str| {
            let text = joined("");
            let (name, value) = (text.split_once('=')).ok_or_else(|| {
                bad(span, "a name, `=` and a value are needed here", format!("Write, say, `{example}`."))
            })?;
            Ok([name, value].map(|part| Word { text: part.to_owned(), span }))
        };
        match keyword.text.to_lowercase().as_str() {
            "game" => self.game = Some(joined(" ")),
            "choose" => {
                let [crux, reading] = pair("choose CRUX=READING")?;
                self.choices.push(Choice { crux, reading });
            }
            "set" => {
                let [param, value] = pair("set length=13")?;
                let value =
                    value.text.parse().map_err(|cause| bad(span, cause, "Write the number in figures."))?;
                self.settings.push((param, value));
            }
            "seed" => self.seed = Some(joined(" ").parse().map_err(|_| number())?),
            "max-turns" => self.max_turns = Some(joined(" ").parse().map_err(|_| number())?),
            "players" => self.players = rest.to_vec(),
            "throw" => self.acts.extend(rest.iter().cloned().map(Recorded::Throw)),
            "play" => self.acts.extend(rest.iter().cloned().map(Recorded::Move)),
            "result" => self.result = Some(joined(" ")),
            other => {
                let help = did_you_mean(other, KEYWORDS)
                    .unwrap_or_else(|| format!("A line begins with `#` or one of: {}.", KEYWORDS.join(", ")));
                return Err(bad(keyword.span, format!("no line of a record begins with `{other}`"), help));
            }
        }
        Ok(())
    }
}
