//! A saved game: its choices, throws and moves as plain text.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::comments::{Comment, Comments, Place, Spacing};
use super::seats::Seating;
use super::{Act, Entry, GameResult, Session, plainly_typed};
use crate::agents::AgentSpec;
use crate::apparatus::{Choices, ParamValue};
use crate::diagnostic::{Code, Diagnostic, FileId, Span, did_you_mean};
use crate::syntax::{Choice, Word};

const VERSION: &str = "1";
const KEYWORDS: [&str; 9] =
    ["game", "choose", "set", "seed", "players", "max-turns", "throw", "play", "result"];

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The title of the game or variant that was played, with any comment: see [`after_title`].
    pub game: Option<String>,
    pub choices: Vec<Choice>,
    pub settings: Vec<(Word, ParamValue)>,
    pub seed: Option<u64>,
    /// Who played in each seat: `human` or an agent.
    pub players: Vec<Word>,
    pub max_turns: Option<u32>,
    pub acts: Vec<Act>,
    /// As [`outcome`] writes it.
    pub result: Option<String>,
    pub comments: Vec<Comment>,
}

/// `south wins`, `draw`, `no winner`, or the status of a game that has not finished.
pub fn outcome(result: &GameResult) -> String {
    match (&result.winner, result.status) {
        (Some(winner), _) => format!("{winner} wins"),
        (None, "finished") => if result.draw { "draw" } else { "no winner" }.to_owned(),
        (None, status) => status.to_owned(),
    }
}

/// A throw, a move, or the heading of a turn, as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub keyword: &'static str,
    pub word: String,
}

pub(super) fn steps(session: &Session) -> Vec<Step> {
    let (game, mut acts) = (session.game(), session.acts().iter());
    let step = |entry: &Entry| {
        let act = matches!(entry, Entry::Throw { .. } | Entry::Move { .. }).then(|| acts.next()).flatten();
        let (keyword, word) = match (entry, act) {
            (Entry::Turn { turn, player }, _) => ("#", format!("Turn {turn}, {}", game.players[*player])),
            (_, Some(Act::Throw(written))) => ("throw", written.clone()),
            (_, Some(Act::Move(notation))) => ("play", notation.clone()),
            _ => return None,
        };
        Some(Step { keyword, word })
    };
    session.entries().iter().filter_map(step).collect()
}

/// The record of a game so far. It names every choice, so that a later change of defaults leaves it alone.
pub fn write(
    comments: &Comments,
    session: &Session,
    choices: &Choices,
    Seating { seats, seed, .. }: &Seating,
    result: Option<&GameResult>,
) -> String {
    let (apparatus, steps) = (session.apparatus(), steps(session));
    let comments = comments.about(steps.clone());
    let mut header = vec![format!("ludus record {VERSION}"), format!("game {}", apparatus.title())];
    let chosen = apparatus.cruxes().filter_map(|crux| choices.of(crux.id));
    header.extend(chosen.map(|reading| format!("choose {}", apparatus.reading_label(reading))));
    header.extend(session.game().params.iter().map(|(name, value)| format!("set {name}={value}")));
    header.extend([format!("seed {seed}"), format!("players {}", seats.iter().join(" "))]);
    header.push(format!("max-turns {}", session.machine().max_turns()));
    let places: Vec<_> = header.iter().map(|line| Place::Header(subject(line))).collect();

    // Each line is written with the line break that comes before it.
    let mut text = String::new();
    let annotate = |text: &mut String, place: &Place| {
        for (index, comment) in comments.at(place).iter().enumerate() {
            *text += match comment.spacing {
                Spacing::SameLine if index == 0 => " ",
                Spacing::AfterBlank => "\n\n",
                _ => "\n",
            };
            *text += &comment.text;
        }
        !comments.at(place).is_empty()
    };
    annotate(&mut text, &Place::Top);
    for (line, place) in header.iter().zip(&places) {
        text += &format!("\n{line}");
        annotate(&mut text, place);
    }
    text.extend(comments.astray(&places).map(|comment| format!("\n{}", comment.text)));
    annotate(&mut text, &Place::After(0));
    text += "\n";
    let mut open = "";
    for (Step { keyword, word }, at) in steps.iter().zip(1..) {
        if open != *keyword || *keyword == "#" {
            text += &format!("\n{keyword}");
        }
        text += &format!(" {word}");
        open = if annotate(&mut text, &Place::After(at)) { "" } else { keyword };
    }
    text += &result.map_or("\n".to_owned(), |result| format!("\n\nresult {}", outcome(result)));
    annotate(&mut text, &Place::Result);
    format!("{}\n", text.trim_matches('\n'))
}

/// What a line of the header settles, whatever it says of it: `seed`, or `choose king-safety`.
pub(super) fn subject(line: &str) -> String {
    let words = words(FileId::default(), line.split('=').next().unwrap_or_default(), 0);
    let mut words = words.iter().map(|word| word.text.to_lowercase());
    match words.next().unwrap_or_default() {
        keyword if keyword == "choose" || keyword == "set" => {
            format!("{keyword} {}", words.collect::<String>())
        }
        keyword => keyword,
    }
}

/// Whether a text says that it is a record, of any version.
pub fn is_record(text: &str) -> bool {
    let opening = lines(FileId::default(), text).map(|line| line.words).find(|words| !words.is_empty());
    opening.unwrap_or_default().iter().take(2).map(|word| word.text.to_lowercase()).eq(["ludus", "record"])
}

/// If a record's `game` is this title, whatever an editor has done to its punctuation: the comment after it, or
/// nothing. A title may itself hold a `#`.
pub fn after_title<'a>(game: &'a str, title: &str) -> Option<&'a str> {
    let letters =
        |text: &str| text.chars().filter(|it| it.is_alphanumeric()).collect::<String>().to_lowercase();
    let marks = game.match_indices('#').map(|(at, _)| at).skip(title.matches('#').count());
    // `Tab #2` is another game than `Tab`.
    let end = marks.take(1).find(|at| !game[at + 1..].starts_with(char::is_numeric)).unwrap_or(game.len());
    (letters(&game[..end]) == letters(title)).then(|| &game[end..])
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

/// A line without its comment, and that comment. No move or throw can hold a `#`.
pub fn split_comment(line: &str) -> (&str, Option<&str>) {
    line.find('#').map_or((line, None), |at| (&line[..at], Some(line[at..].trim_ascii_end())))
}

struct Line<'a> {
    words: Vec<Word>,
    comment: Option<&'a str>,
    /// Where it ends in the file.
    end: usize,
}

fn lines(file: FileId, text: &str) -> impl Iterator<Item = Line<'_>> {
    text.lines().map(move |line| {
        let (start, (said, comment)) = (line.as_ptr().addr() - text.as_ptr().addr(), split_comment(line));
        Line { words: words(file, said, start), comment, end: start + line.len() }
    })
}

fn bad(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadRecord, span, message).help(help)
}

fn check_version(opening: &[Word]) -> Result<(), Diagnostic> {
    if opening.get(2).is_some_and(|version| version.text == VERSION) {
        return Ok(());
    }
    let help = format!("This release reads `ludus record {VERSION}`. A later record needs a later release.");
    Err(bad(opening[opening.len() - 1].span, "this version of the record format is unknown", help))
}

impl Record {
    /// Reads a text for which [`is_record`] holds.
    pub fn parse(file: FileId, text: &str) -> Result<Self, Vec<Diagnostic>> {
        let (mut record, mut faults) = (Self::default(), Vec::new());
        let (mut place, mut spacing) = (Place::Top, Spacing::NextLine);
        for Line { words, mut comment, end } in lines(file, text) {
            if let [keyword, rest @ ..] = &words[..] {
                let said = &text[keyword.span.range().start..words[words.len() - 1].span.range().end];
                let (subject, acts_before) = (subject(said), record.acts.len());
                if place == Place::Top {
                    check_version(&words).map_err(|fault| vec![fault])?;
                } else if subject == "game" {
                    record.game = Some(text[keyword.span.range().end..end].trim().to_owned());
                    comment = None;
                } else {
                    faults.extend(record.read_line(keyword, rest).err());
                }
                let next = match subject.as_str() {
                    "throw" | "play" => Place::After(record.acts.len()),
                    "result" => Place::Result,
                    _ => Place::Header(subject),
                };
                if !matches!(next, Place::Header(_)) {
                    record.end_header(&place, acts_before);
                }
                // A bare `play` leaves no line for its comment to stand on.
                spacing = if rest.is_empty() { Spacing::NextLine } else { Spacing::SameLine };
                place = next;
            }
            record.comments.extend(comment.map(|text| Comment {
                place: place.clone(),
                spacing,
                text: text.to_owned(),
            }));
            spacing =
                if words.is_empty() && comment.is_none() { Spacing::AfterBlank } else { Spacing::NextLine };
        }
        record.end_header(&place, record.acts.len());
        if faults.is_empty() { Ok(record) } else { Err(faults) }
    }

    /// Comments under the last line of the header belong to the moves that follow.
    fn end_header(&mut self, last: &Place, acts: usize) {
        if let Place::Header(_) = last {
            let is_under = |it: &&mut Comment| it.place == *last && it.spacing != Spacing::SameLine;
            for comment in self.comments.iter_mut().rev().take_while(is_under) {
                comment.place = Place::After(acts);
            }
        }
    }

    /// Whether it holds nothing but what `run` can play again.
    pub fn is_only_of_agents(&self, title: &str) -> bool {
        let is_agent = |player: &Word| player.text.parse::<AgentSpec>().is_ok();
        let has_comment = self.game.as_ref().is_some_and(|game| game.contains('#') && game != title)
            || !self.comments.iter().all(Comment::is_heading);
        self.seed.is_some() && !self.players.is_empty() && self.players.iter().all(is_agent) && !has_comment
    }

    fn read_line(&mut self, keyword: &Word, rest: &[Word]) -> Result<(), Diagnostic> {
        let span =
            rest.first().zip(rest.last()).map_or(keyword.span, |(first, last)| first.span.to(last.span));
        let joined = |between: &str| rest.iter().map(|word| word.text.as_str()).join(between);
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
            "throw" => self.acts.extend(rest.iter().map(|word| Act::Throw(word.text.clone()))),
            "play" => self.acts.extend(rest.iter().map(|word| Act::Move(word.text.clone()))),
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
