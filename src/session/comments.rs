//! The comments of a record, and where each stands while the game goes on or back.

use std::collections::HashMap;

use super::record::{self, Record, Step};
use super::{GameResult, Session};

/// What a comment follows, in the order of a record.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Top,
    /// A line before the moves, by its [`record::subject`].
    Header(String),
    /// So many acts, in a [`Record`]; so many steps, in [`Comments`].
    After(usize),
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    SameLine,
    NextLine,
    AfterBlank,
}

#[derive(Clone, Debug)]
pub struct Comment {
    pub place: Place,
    pub spacing: Spacing,
    /// With its `#`.
    pub text: String,
}

impl Comment {
    fn below(place: Place, text: String) -> Self {
        Self { place, spacing: Spacing::NextLine, text }
    }

    /// Whether it looks like the line that ludus puts before each turn.
    pub fn is_heading(&self) -> bool {
        let heading = self.text.strip_prefix("# Turn ").and_then(|rest| rest.split_once(", "));
        self.spacing != Spacing::SameLine
            && heading.is_some_and(|(turn, player)| turn.parse::<u32>().is_ok() && !player.contains(' '))
    }
}

#[derive(Clone, Default)]
pub struct Comments {
    /// The game that they were written about.
    steps: Vec<Step>,
    /// In the order of their places.
    all: Vec<Comment>,
}

impl Comments {
    /// Those of a record that `session` has been played through. Whatever else of the record would not be
    /// written again becomes a comment too.
    pub fn of(record: &Record, session: &Session, result: Option<&GameResult>) -> Self {
        let steps = record::steps(session);
        let places = |keyword| steps.iter().zip(1..).filter(move |(step, _)| step.keyword == keyword);
        let headings: HashMap<_, _> =
            places("#").map(|(step, at)| (format!("# {}", step.word), at)).collect();
        let (mut throws, mut moves) = (places("throw"), places("play"));
        let (mut steps_after_act, mut unused) = (vec![0], Vec::new());
        for act in &record.acts {
            let step = if act.is_move() { moves.next() } else { throws.next() };
            unused.extend(step.is_none().then_some(act.written()));
            steps_after_act.push(step.map_or(steps.len(), |(_, at)| at));
        }

        let (mut all, mut last_heading) = (Vec::new(), None);
        for comment in &record.comments {
            let Place::After(acts) = comment.place else {
                all.push(comment.clone());
                continue;
            };
            if let Some(at) = headings.get(&comment.text).filter(|_| comment.is_heading()) {
                last_heading = Some((acts, *at));
                continue;
            }
            let at = last_heading.filter(|it| it.0 == acts).map_or(steps_after_act[acts], |it| it.1);
            all.push(Comment { place: Place::After(at), ..comment.clone() });
        }
        if !unused.is_empty() {
            all.push(Comment::below(
                Place::After(steps.len()),
                format!("# Not used: throw {}", unused.join(" ")),
            ));
        }
        if let Some(game) = &record.game {
            let place = Place::Header("game".to_owned());
            match record::after_title(game, session.apparatus().title()) {
                Some("") => {}
                Some(text) => {
                    all.insert(0, Comment { place, spacing: Spacing::SameLine, text: text.to_owned() })
                }
                None => all.push(Comment::below(place, format!("# Begun as: game {game}"))),
            }
        }
        let is_own =
            |said: &&String| *said == "unfinished" || result.is_some_and(|it| **said == record::outcome(it));
        if let Some(said) = record.result.as_ref().filter(|said| !is_own(said)) {
            all.push(Comment::below(Place::Result, format!("# Once recorded as: result {said}")));
        }
        all.sort_by(|a, b| a.place.cmp(&b.place));
        Self { steps, all }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Adds one after the latest throw or move, or else where the game now stands.
    pub fn add(&mut self, session: &Session, text: &str, spacing: Spacing) {
        *self = self.about(record::steps(session));
        let is_skipped = |step: &&Step| spacing == Spacing::SameLine && step.keyword == "#";
        let place = Place::After(self.steps.len() - self.steps.iter().rev().take_while(is_skipped).count());
        let at = self.all.partition_point(|comment| comment.place <= place);
        self.all.insert(at, Comment { place, spacing, text: text.to_owned() });
    }

    /// The same comments in a game with these steps. Those on steps that were taken back stand where the two
    /// games part, and say what they were about.
    pub(super) fn about(&self, steps: Vec<Step>) -> Self {
        let shared = self.steps.iter().zip(&steps).take_while(|(then, now)| then == now).count();
        let mut all = Vec::new();
        for group in self.all.chunk_by(|a, b| a.place == b.place) {
            match group[0].place {
                Place::After(at) if at > shared => {
                    let Step { keyword, word } = &self.steps[at - 1];
                    let step = if *keyword == "#" { word.clone() } else { format!("{keyword} {word}") };
                    let texts = group.iter().map(|comment| comment.text.clone());
                    let texts = std::iter::once(format!("# Taken back: {step}")).chain(texts);
                    all.extend(texts.map(|text| Comment::below(Place::After(shared), text)));
                }
                _ => all.extend_from_slice(group),
            }
        }
        Self { steps, all }
    }

    pub(super) fn at(&self, place: &Place) -> &[Comment] {
        let later = &self.all[self.all.partition_point(|comment| comment.place < *place)..];
        &later[..later.partition_point(|comment| comment.place == *place)]
    }

    /// Those on lines of the header that are not among these.
    pub(super) fn astray<'a>(&'a self, header: &'a [Place]) -> impl Iterator<Item = &'a Comment> {
        self.all.iter().filter(|it| matches!(it.place, Place::Header(_)) && !header.contains(&it.place))
    }
}
