//! Playing a recorded game again.

use std::collections::VecDeque;

use itertools::Itertools;
use serde::Serialize;

use super::blunders::{Blunder, Critic};
use super::saved::{Prepared, SavedGame};
use super::{GameReport, Listener};
use crate::agents::ThrowStream;
use crate::api::{Error, Result};
use crate::apparatus::grounds::{ClauseNote, Depth};
use crate::compile;
use crate::engine::{Program, Watch};
use crate::report::commentary::{Boards, Commentary, add_menu, add_result, heading};
use crate::report::document::Document;
use crate::session::{Act, Explanation, Session, record, transcript};
use crate::study::RuleSet;
use crate::study::runner::Runner;
use crate::wording::wrapped;

#[derive(Serialize)]
pub(super) struct Replayed {
    seed: Option<u64>,
    refused: Option<Refused>,
    recorded_result: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blunders: Option<Vec<Blunder>>,
}

#[derive(Clone, Copy)]
pub struct ReplayRequest {
    /// Supplies the throws, if none are given.
    pub seed: Option<u64>,
    pub boards: Boards,
    /// Marks the moves that give away so many hundredths of a game.
    pub blunders: Option<u8>,
}

/// A move or throw that the rules refuse is among its findings: see [`GameReport::refusal`].
pub fn replay<'a>(
    prepared: &Prepared<'a>,
    ReplayRequest { seed, boards, blunders }: ReplayRequest,
    story: Listener,
    runner: Runner,
) -> Result<GameReport<'a>> {
    let Prepared { saved, rules: rules @ RuleSet { apparatus, choices, game, .. }, .. } = prepared;
    let mut session = prepared.start()?;
    let (seed, mut commentary) = (seed.filter(|_| game.has_chance()), Commentary::new(&session, boards));
    let mut opening = heading(apparatus, choices);
    opening.line_each(seed.map(|seed| format!("Throws from seed {seed}")));
    if let (Some(title), false) = (&saved.record.game, saved.is_of(apparatus)) {
        opening.paragraph(0, &format!("Recorded under \"{title}\"; replayed under this file's readings."));
    }
    commentary.add_opening(&mut opening, &session);
    story(&opening)?;
    let mut critic = blunders.map(Critic::new);
    let mut narrate = |session: &Session| {
        runner.go_on()?;
        if let Some(critic) = &mut critic {
            commentary.remark = critic.watch(session, runner)?;
        }
        Ok(story(&commentary.news(session))?)
    };
    narrate(&session)?;
    let stream = seed.map(|seed| ThrowStream::new(seed, 1));
    let mut refused = follow(&mut session, &saved.record.acts, stream, &mut narrate)?;
    if let Some(refused) =
        refused.as_mut().filter(|it| it.explanation.causes.is_empty() && saved.is_from_file())
    {
        refused.lacking = lacking(saved, &session).unwrap_or_default();
    }

    let result = session.result().map_err(|fault| Error::in_play(apparatus, fault))?;
    let (mut ending, recorded_result) = (Document::default(), saved.record.result.clone());
    commentary.add_board(&mut ending, &session);
    if refused.is_none() {
        let other = recorded_result.iter().filter(|it| **it != record::outcome(&result));
        add_result(&mut ending, apparatus, &result);
        ending.paragraphs(0, other.map(|recorded| format!("The record has another result: {recorded}.")));
        ending.paragraphs(0, critic.iter().map(|critic| critic.summary(&game.players)));
        if !session.legal_moves().is_empty() {
            add_menu(&mut ending, &session);
        }
        ending.conjectures(&rules.conjectures());
    }
    let replayed = Some(Replayed { seed, refused, recorded_result, blunders: critic.map(|it| it.blunders) });
    Ok(GameReport { replayed, ..GameReport::new(rules, &session, result, ending) })
}

impl GameReport<'_> {
    pub fn refusal(&self) -> Option<Error> {
        Some(self.replayed.as_ref()?.refused.as_ref()?.error())
    }
}

/// The first move or throw that the rules did not allow.
#[derive(Serialize)]
pub(super) struct Refused {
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
    pub fn error(&self) -> Error {
        let Self { after_moves, turn, player, explanation, lacking } = self;
        let mut text = format!("Stopped at move {}, in turn {turn}, {player} to play:\n", after_moves + 1);
        text += &transcript::explanation_text(explanation, Depth::Passage);
        if !lacking.is_empty() {
            text += &wrapped("As recorded, it was made by what is not in force here:", 0);
            text.extend(lacking.iter().map(|clause| clause.text(Depth::Quotation, 2)));
        }
        Error::Illegal(text.trim_end().to_owned())
    }
}

/// Plays the acts until one is refused, and calls `after_each`. Throws wait until the game asks for them,
/// since another reading may ask at other times; `spare` supplies any that a move still lacks.
pub(super) fn follow(
    session: &mut Session,
    acts: &[Act],
    mut spare: Option<ThrowStream>,
    after_each: &mut dyn FnMut(&Session) -> Result,
) -> Result<Option<Refused>> {
    let (mut acts, mut waiting) = (acts.iter().peekable(), VecDeque::new());
    loop {
        while let Some(Act::Throw(word)) = acts.next_if(|act| matches!(act, Act::Throw(_))) {
            waiting.push_back(word);
        }
        let table = session.awaited_throw();
        let taken = if let Some(word) = table.and_then(|_| waiting.pop_front()) {
            session.throw_written(word)
        } else if let (Some(table), Some(stream), Some(_)) = (table, &mut spare, acts.peek()) {
            session.throw(stream.throw(table)).map(|()| None)
        } else if let Some(Act::Move(word)) = acts.next() {
            session.play(word)
        } else {
            return Ok(None);
        };
        after_each(session)?;
        if let Some(explanation) = taken.map_err(|fault| Error::in_play(session.apparatus(), fault))? {
            let (after_moves, turn) = (session.state().moves_played(), session.state().turn());
            let player = session.mover().to_owned();
            return Ok(Some(Refused { after_moves, turn, player, explanation, lacking: Vec::new() }));
        }
    }
}

/// Plays the record as it was recorded, to find the clauses of the move at which `stopped` stands.
fn lacking(saved: &SavedGame, stopped: &Session) -> Option<Vec<ClauseNote>> {
    let apparatus = stopped.apparatus();
    let recorded = saved.record.choices.iter().map(|choice| apparatus.chosen_reading(choice).ok());
    let mut choices = apparatus.settle(&recorded.collect::<Option<Vec<_>>>()?).ok()?;
    choices.params.extend(saved.record.settings.iter().map(|(param, value)| (param.text.clone(), *value)));
    let program = Program::new(compile::compile(apparatus, &choices).ok()?, Watch::Nothing);
    let mut session = Session::start(apparatus, &program, stopped.machine().max_turns()).ok()?;
    let acts = &saved.record.acts;
    let refused =
        acts.iter().positions(Act::is_move).nth(stopped.acts().iter().filter(|it| it.is_move()).count())?;
    if !acts[..refused].iter().all(|act| matches!(session.take(act), Ok(None))) {
        return None;
    }
    let info = &session.legal_moves()[session.find(acts[refused].written())?];
    let used = info.clauses.iter().chain(info.motion.iter().flat_map(|motion| &motion.links));
    let gone = used.filter(|clause| !stopped.game().clauses.contains(clause));
    Some(gone.map(|clause| ClauseNote::of(apparatus, *clause)).collect())
}
