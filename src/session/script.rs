//! Carrying out the lines of one example or snapshot.

use std::collections::{BTreeSet, VecDeque};

use super::board::{TextBoard, written_record};
use super::{Attempt, Explanation, Session, transcript};
use crate::agents::Players;
use crate::apparatus::grounds::{brief, keyword};
use crate::apparatus::{Apparatus, Choices, ClauseId, ReadingId};
use crate::compile::{self, Game};
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::engine::{DEFAULT_MAX_TURNS, Fault, Program, Prompt, Watch};
use crate::syntax::{Expectation, Name, Script, ScriptAction, ScriptLine, Shown, Word};
use crate::wording::{abridged, wrapped};

/// What came of a script.
#[derive(Default)]
pub struct ScriptResult {
    /// What stopped it. Empty if it passed.
    pub faults: Vec<Diagnostic>,
    /// The board where it stopped.
    pub position: Option<String>,
    /// The text of its `show` lines.
    pub shown: String,
    pub applied: BTreeSet<ClauseId>,
}

/// The choices that a script runs under and the game that they give, or what is wrong with it.
pub fn prepare(
    apparatus: &Apparatus,
    base: &Choices,
    script: &Script,
    reading: Option<ReadingId>,
) -> Result<(Choices, Game), Vec<Diagnostic>> {
    let choices = (apparatus.choices_as_written(base, &script.choices, &script.settings, reading.as_slice()))
        .map_err(|fault| vec![fault])?;
    let game = compile::compile_script(apparatus, &choices, script)?;
    let faults: Vec<_> =
        script.lines.iter().filter_map(|line| unknown_name(apparatus, &game, line)).collect();
    if faults.is_empty() { Ok((choices, game)) } else { Err(faults) }
}

fn unknown_name(apparatus: &Apparatus, game: &Game, line: &ScriptLine) -> Option<Diagnostic> {
    let (name, code, what, known): (_, _, _, Vec<&str>) = match &line.action {
        ScriptAction::Expect(Expectation::Refused { by: Some(name), .. })
            if !apparatus.declares(&name.text) =>
        {
            let clauses = apparatus.clause_ids().map(|id| apparatus.clause_name(id));
            (name, Code::UnknownClause, "clause", clauses.collect())
        }
        ScriptAction::Expect(Expectation::Winner(name))
            if !game.players.contains(&name.text) && game.teams.iter().all(|team| team.name != name.text) =>
        {
            (name, Code::UnknownName, "player", game.players.iter().map(String::as_str).collect())
        }
        _ => return None,
    };
    let help = did_you_mean(&name.text, known).unwrap_or_else(|| format!("`ludus show` lists the {what}s."));
    Some(Diagnostic::error(code, name.span, format!("there is no {what} called `{}`", name.text)).help(help))
}

/// Runs a script on the game that [`prepare`] gave for it.
pub fn perform(apparatus: &Apparatus, script: &Script, game: Game) -> ScriptResult {
    let program = Program::new(game, Watch::Everything);
    let session = match Session::start(apparatus, &program, DEFAULT_MAX_TURNS) {
        Ok(session) => session,
        Err(fault) => {
            return ScriptResult { faults: vec![fault_in(script, fault)], ..ScriptResult::default() };
        }
    };
    let mut run = ScriptRun { session, script, throws: VecDeque::new(), probes: 0, shown: String::new() };
    let fault = script.lines.iter().try_for_each(|line| run.carry_out(line)).err().map(|stop| match stop {
        Stop::Fault(fault) => fault_in(script, fault),
        Stop::Unmet { span, found, help } => {
            let message = format!("\"{}\" does not come out as written", script.title.text);
            Diagnostic::error(Code::ExampleFailed, span, message).label(found).maybe_help(help)
        }
    });
    ScriptResult {
        position: fault.is_some().then(|| run.board()),
        faults: fault.into_iter().collect(),
        applied: run.session.applied,
        shown: run.shown,
    }
}

fn fault_in(script: &Script, fault: Fault) -> Diagnostic {
    fault.diagnostic().also(script.title.span, "while this was being played")
}

enum Stop {
    Fault(Fault),
    Unmet { span: Span, found: String, help: Option<String> },
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Stop::Fault(fault)
    }
}

impl Stop {
    fn unmet(span: Span, found: String) -> Self {
        Stop::Unmet { span, found, help: None }
    }

    fn refused(word: &Word, explanation: &Explanation) -> Self {
        let help = transcript::explanation_help(explanation);
        Stop::Unmet { span: word.span, found: explanation.reason.clone(), help }
    }

    fn if_refused(word: &Word, attempt: Attempt) -> Result<(), Self> {
        attempt?.map_or(Ok(()), |explanation| Err(Self::refused(word, &explanation)))
    }
}

struct ScriptRun<'p> {
    session: Session<'p>,
    script: &'p Script,
    /// Given, but not yet asked for.
    throws: VecDeque<&'p Word>,
    probes: usize,
    shown: String,
}

impl<'p> ScriptRun<'p> {
    fn carry_out(&mut self, line: &'p ScriptLine) -> Result<(), Stop> {
        match &line.action {
            ScriptAction::Throw(words) => {
                self.throws.extend(words);
                self.throw_as_given()
            }
            ScriptAction::Play(words) => words.iter().try_for_each(|word| {
                Stop::if_refused(word, self.session.play(&word.text))?;
                self.throw_as_given()
            }),
            ScriptAction::PlayOut => self.play_out(line.span),
            ScriptAction::Expect(expectation) => self.expect(expectation, line.span),
            ScriptAction::Show(shown) => {
                let text = self.show(shown)?;
                self.shown += if self.shown.is_empty() { "" } else { "\n" };
                self.shown += &text;
                Ok(())
            }
        }
    }

    fn throw_as_given(&mut self) -> Result<(), Stop> {
        while let Some(word) = self.session.awaited_throw().and_then(|_| self.throws.pop_front()) {
            Stop::if_refused(word, self.session.throw_written(&word.text))?;
        }
        Ok(())
    }

    fn play_out(&mut self, span: Span) -> Result<(), Stop> {
        while self.session.prompt() == Prompt::Move {
            if self.session.legal_moves().len() > 1 {
                return Err(Stop::unmet(span, format!("this is not forced: {}", self.awaited())));
            }
            self.session.play_nth(0)?;
            self.throw_as_given()?;
        }
        Ok(())
    }

    fn expect(&mut self, expectation: &Expectation, span: Span) -> Result<(), Stop> {
        let result = self.session.result()?;
        let verdict = format!("found: {}", transcript::verdict_text(self.session.apparatus(), &result));
        let (holds, found) = match expectation {
            Expectation::Holds(_) => {
                self.probes += 1;
                let found = format!("this is not so, in {}'s view", self.session.mover());
                (self.session.machine.probe(self.probes - 1)?, found)
            }
            Expectation::Legal(words) => return self.expect_legal(words),
            Expectation::Moves(words) => {
                let listed: BTreeSet<_> = words.iter().map(|word| self.session.find(&word.text)).collect();
                (listed.into_iter().eq((0..self.session.legal_moves().len()).map(Some)), self.awaited())
            }
            Expectation::Refused { notation, by } => return self.expect_refused(notation, by.as_ref()),
            Expectation::Winner(name) => {
                let game = self.session.game();
                let player = game.players.iter().position(|it| *it == name.text);
                (
                    result.winner.as_deref() == Some(player.map_or(&name.text, |it| game.name_of_side(it))),
                    verdict,
                )
            }
            Expectation::Draw => (result.draw, verdict),
            Expectation::Finished => (result.status == "finished", verdict),
            Expectation::Unfinished => (result.status == "unfinished", verdict),
            Expectation::Stalled => (result.status == "stalled", verdict),
            Expectation::Record(words) => {
                let record = written_record(self.session.game(), self.session.state());
                let found = if record.is_empty() { "empty".to_owned() } else { abridged(&record, 40) };
                (words.iter().map(|word| &word.text).eq(&record), format!("the record is {found}"))
            }
        };
        if holds { Ok(()) } else { Err(Stop::unmet(span, found)) }
    }

    fn expect_legal(&mut self, words: &[Word]) -> Result<(), Stop> {
        let missing = words.iter().find(|word| self.session.find(&word.text).is_none());
        missing.map_or(Ok(()), |word| Err(Stop::refused(word, &self.session.explain(&word.text))))
    }

    fn expect_refused(&mut self, notation: &Word, by: Option<&Name>) -> Result<(), Stop> {
        if self.session.find(&notation.text).is_some() {
            return Err(Stop::unmet(notation.span, format!("{} may play this", self.session.mover())));
        }
        let Some(name) = by else { return Ok(()) };
        let mut causes: Vec<_> =
            self.session.obstacles(&notation.text).into_iter().map(|(_, id)| id).collect();
        // If every move was refused, play has gone on by itself and left that position behind.
        if causes.is_empty() {
            causes.extend(&self.session.blockers);
            causes.extend(self.session.miss(&notation.text).into_iter().flat_map(|miss| miss.clauses));
        }
        if causes.iter().any(|id| self.session.apparatus().clause_name(*id) == name.text) {
            return Ok(());
        }
        Err(Stop::refused(name, &self.session.explain(&notation.text)))
    }

    fn awaited(&self) -> String {
        let mover = self.session.mover();
        match self.session.prompt() {
            Prompt::Move => format!("{mover} may play {}", abridged(&self.session.notations(), 30)),
            Prompt::Throw(_) => format!("there is no move, since {mover} is to throw"),
            Prompt::Over => "there is no move, since the game is over".to_owned(),
        }
    }

    fn board(&self) -> String {
        TextBoard::for_snapshots(self.session.game()).with_key(self.session.state())
    }

    fn show(&mut self, shown: &Shown) -> Result<String, Fault> {
        let apparatus = self.session.apparatus();
        Ok(match shown {
            Shown::Board => self.board(),
            Shown::Moves if self.session.prompt() != Prompt::Move => format!("{}\n", self.awaited()),
            Shown::Moves => {
                let moves = self.session.legal_moves().iter().map(|info| {
                    format!(
                        "  {} [{}]\n",
                        transcript::move_text(info),
                        transcript::clauses_of(apparatus, info)
                    )
                });
                format!("{} may play:\n{}", self.session.mover(), moves.collect::<String>())
            }
            Shown::Clauses => self.clauses(),
            Shown::Game { seed } => {
                let start = if self.session.acts().is_empty() { 0 } else { self.session.entries().len() };
                let mut players = Players::at_random(self.session.game().players.len(), *seed);
                while self.session.step(&mut players)? {}
                let (verdict, scores, record) = transcript::result_parts(apparatus, &self.session.result()?);
                let mut result = wrapped(&verdict, 0);
                result.extend(scores.map(|it| it + "\n").into_iter().chain(record.map(|it| wrapped(&it, 0))));
                let account = transcript::compact(&self.session, start..);
                format!("Random play with seed {seed}:\n{account}\n{}\n{result}", self.board())
            }
        })
    }

    /// The clauses of the readings that the script chooses, as written; if it chooses none, a list of all.
    fn clauses(&self) -> String {
        let apparatus = self.session.apparatus();
        let chosen: Vec<_> = self.script.choices.iter().flat_map(|it| apparatus.chosen_reading(it)).collect();
        let in_force = || self.session.game().clauses.iter().copied();
        let heading = |id: ClauseId| {
            let entry = apparatus.entry(id);
            let reading = entry.context.reading.map(|it| format!(" [{}]", apparatus.reading_label(it)));
            let (kind, footing) = (keyword(&entry.clause.rule), brief(apparatus, apparatus.evidence(id)));
            format!("{kind} {}{}: {footing}\n", entry.clause.name.text, reading.unwrap_or_default())
        };
        if chosen.is_empty() {
            return in_force().map(heading).collect();
        }
        let mut text = String::new();
        for reading in chosen {
            let (label, summary) = (apparatus.reading_label(reading), &apparatus.reading(reading).summary);
            text += &format!("{label}: {}\n", summary.text);
            text.extend(apparatus.dropped_by(reading).map(|name| format!("drop {}\n", name.text)));
            for id in in_force().filter(|id| apparatus.entry(*id).context.reading == Some(reading)) {
                let written = apparatus.sources.text(apparatus.clause(id).span).lines();
                text += &heading(id);
                text.extend(written.map(|line| format!("  | {}\n", line.trim())));
            }
        }
        text
    }
}
