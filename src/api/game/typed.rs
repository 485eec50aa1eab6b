//! A game played by typing.

use itertools::Itertools;

use super::opponents::{Opponents, hints_table};
use super::replay::follow;
use super::saved::Prepared;
use crate::agents::AgentSpec;
use crate::api::{Error, Result};
use crate::apparatus::Choices;
use crate::apparatus::grounds::Depth;
use crate::diagnostic::FileId;
use crate::engine::{Fault, Prompt};
use crate::report::commentary::{Boards, Commentary, add_menu, add_result, heading, moves_are_numbered};
use crate::report::document::Document;
use crate::report::primer::Primer;
use crate::report::writers;
use crate::session::comments::{Comments, Spacing};
use crate::session::seats::{Seat, Seating};
use crate::session::{Session, record, transcript};
use crate::study::RuleSet;
use crate::study::runner::Runner;

const HELP: &str = "\
Type a move, or its number. Or:
  hint         the chance of winning after each move
  why MOVE     why a move is not allowed
  undo         take back the last thing that you typed
  board        the board again
  # WORDS      write a comment in the record, alone or after a move
  save [FILE]  keep the game in a file, now and after every move
  quit         stop; an unfinished game is saved
";

impl Prepared<'_> {
    /// One for each player, from a list that names none, one or all.
    pub fn seats(&self, listed: &[Seat]) -> Result<Vec<Seat>> {
        let players = &self.rules.game.players;
        let person_against = |other: Seat| [vec![Seat::Human], vec![other; players.len() - 1]].concat();
        let recorded: Vec<Seat> =
            self.saved.record.players.iter().flat_map(|name| name.text.parse()).collect();
        let seats = match listed {
            [] if recorded.contains(&Seat::Human) => recorded,
            [] => person_against(Seat::Agent(AgentSpec::SKILLED)),
            [other] => person_against(other.clone()),
            all => all.to_vec(),
        };
        let misfit =
            || Error::Request(format!("name one agent or `human` for each of: {}", players.join(", ")));
        Some(seats).filter(|seats| seats.len() == players.len()).ok_or_else(misfit)
    }
}

/// What a line that was typed asks of the front end.
pub enum Heard {
    GoOn,
    /// In the file of this name, or else where the game is.
    Save(Option<String>),
    Quit,
}

/// A game in progress, and those who sit at it.
pub struct TypedGame<'a> {
    session: Session<'a>,
    commentary: Commentary<'a>,
    comments: Comments,
    choices: &'a Choices,
    seating: Seating,
    opponents: Opponents,
    runner: Runner<'a>,
    /// Whether the position has been shown to the person whose turn it is.
    is_told: bool,
    unread: String,
}

impl<'a> TypedGame<'a> {
    pub fn new(prepared: &'a Prepared, seating: Seating, runner: Runner<'a>) -> Result<Self> {
        let Prepared { saved, rules: RuleSet { apparatus, choices, game, .. }, .. } = prepared;
        let mut session = prepared.start()?;
        let mut commentary = Commentary::new(&session, Boards::Ends);
        if let Some(refused) = follow(&mut session, &saved.record.acts, None, &mut |_| Ok(()))? {
            return Err(refused.error());
        }
        if saved.is_from_file() {
            commentary.skip_to(&session);
        }
        let (mut opening, seats) = (heading(apparatus, choices), seating.text(&game.players));
        opening.line(&format!("Seed {}; {seats}. Type `help` for help.", seating.seed));
        if let Primer { account: Some(account), aim, rows } = Primer::of(apparatus, game) {
            opening.gap().paragraph(0, &[account].into_iter().chain(aim).chain(rows).join(" "));
        }
        commentary.add_opening(&mut opening, &session);
        let result = session.result().ok();
        let comments = Comments::of(&saved.record, &session, result.as_ref());
        let (opponents, unread) = (Opponents::default(), writers::text(&opening));
        Ok(Self {
            session,
            commentary,
            comments,
            choices,
            seating,
            opponents,
            runner,
            is_told: false,
            unread,
        })
    }

    /// All that there is to tell since this was last called.
    pub fn news(&mut self) -> String {
        std::mem::take(&mut self.unread) + &writers::text(&self.commentary.news(&self.session))
    }

    pub fn is_open(&self) -> bool {
        self.session.prompt() != Prompt::Over
    }

    /// Whether something would be lost if it were left now.
    pub fn is_worth_keeping(&self) -> bool {
        let has_begun = self.session.state().moves_played() > 0
            || self.seating.own_throws && !self.session.acts().is_empty();
        self.is_open() && has_begun || !self.comments.is_empty()
    }

    pub fn record(&mut self) -> String {
        let result = self.session.result().ok();
        record::write(&self.comments, &self.session, self.choices, &self.seating, result.as_ref())
    }

    fn broke(&self, fault: Fault) -> Error {
        Error::in_play(self.session.apparatus(), fault)
    }

    /// Makes the next throw or move, if it is not a person's to make.
    pub fn plays_by_itself(&mut self) -> Result<bool> {
        let is_automatic = self.seating.is_automatic(&self.session);
        self.opponents.act(&self.seating, &mut self.session, self.runner).map(|()| is_automatic)
    }

    /// What the mover is asked, or how the game has ended.
    pub fn prompt(&mut self) -> Result<String> {
        let mut situation = Document::default();
        match (std::mem::replace(&mut self.is_told, true), self.session.awaited_throw()) {
            (true, _) => {}
            (_, Some(table)) => {
                let mut falls =
                    table.falls.iter().map(|it| format!("{} for {}", table.write(it.throw), it.description));
                situation.line(&format!("Throw the {}: {}", table.name, falls.join(", ")));
            }
            _ => {
                self.commentary.add_board(&mut situation, &self.session);
                if self.is_open() {
                    add_menu(&mut situation, &self.session);
                } else {
                    let result = self.session.result().map_err(|fault| self.broke(fault))?;
                    add_result(&mut situation, self.session.apparatus(), &result);
                }
            }
        }
        let situation = writers::text(&situation);
        Ok(if self.is_open() { format!("{situation}{}> ", self.session.mover()) } else { situation })
    }

    pub fn hear(&mut self, line: &str) -> Result<Heard> {
        let (said, comment) = record::split_comment(line);
        let (command, rest) = said.trim().split_once(' ').unwrap_or((said.trim(), ""));
        let is_move = self.session.find(command).is_some();
        let command = if is_move { String::new() } else { command.to_lowercase() };
        let (mut spacing, mut heard) = (Spacing::NextLine, Heard::GoOn);
        match command.as_str() {
            "" if !is_move && comment.is_some() => {}
            "quit" | "exit" => heard = Heard::Quit,
            "help" | "?" => self.unread += HELP,
            "board" | "moves" => self.look_again(),
            "hint" | "hints" => self.hint()?,
            "undo" => self.undo()?,
            // The name of a file may hold a `#`.
            "save" => {
                return Ok(Heard::Save(
                    line.trim().split_once(' ').map(|it| it.1.trim().trim_matches('"').into()),
                ));
            }
            "why" => self.why(rest.trim()),
            _ if self.take(said)? => (self.is_told, spacing) = (false, Spacing::SameLine),
            _ => {}
        }
        if let Some(comment) = comment {
            self.comments.add(&self.session, comment, spacing);
        }
        Ok(heard)
    }

    fn look_again(&mut self) {
        self.commentary.skip_to(&self.session);
        self.is_told = false;
    }

    /// Takes a move, its number or a throw. Returns whether the game has gone on.
    fn take(&mut self, line: &str) -> Result<bool> {
        let words = record::words(FileId::default(), line, 0);
        let [word] = &words[..] else {
            self.unread += "Type one move or throw at a time, or `help`.\n";
            return Ok(false);
        };
        let numbers = 1..=self.session.legal_moves().len();
        let number = word.text.trim_end_matches('.').parse().ok().filter(|it| numbers.contains(it));
        let taken = match number.filter(|_| moves_are_numbered(&self.session)) {
            Some(number) => self.session.play_nth(number - 1).map(|()| None),
            None if self.session.awaited_throw().is_some() => self.session.throw_written(&word.text),
            None => self.session.play(&word.text),
        };
        let refusal = taken.map_err(|fault| self.broke(fault))?;
        self.unread.extend(refusal.iter().map(|why| transcript::explanation_text(why, Depth::Quotation)));
        Ok(refusal.is_none())
    }

    /// From the skilled player at the board, if there is one.
    fn hint(&mut self) -> Result {
        if self.session.legal_moves().is_empty() {
            self.unread += "There is no move to choose yet.\n";
            return Ok(());
        }
        let seated = self.seating.seats.iter().find_map(|seat| match seat {
            Seat::Agent(agent) if agent.learns() => Some(agent),
            _ => None,
        });
        let hints =
            self.opponents.hints(seated.unwrap_or(&AgentSpec::SKILLED), &self.session, self.runner)?;
        self.unread += &writers::text(&hints_table(&hints, self.session.mover()));
        Ok(())
    }

    fn why(&mut self, notation: &str) {
        self.unread += &match self.session.find(notation) {
            _ if notation.is_empty() => "Name a move after `why`.\n".to_owned(),
            Some(_) => format!("`{notation}` is allowed.\n"),
            None => transcript::explanation_text(&self.session.explain(notation), Depth::Passage),
        };
    }

    /// Goes back to before the last act that a person typed.
    fn undo(&mut self) -> Result {
        let Some(kept) = self.seating.before_last_by_person(&self.session) else {
            self.unread += "There is nothing to take back.\n";
            return Ok(());
        };
        self.session.rewind(kept).map_err(|fault| self.broke(fault))?;
        self.look_again();
        self.unread += &format!("Back to turn {}.\n", self.session.state().turn());
        Ok(())
    }
}
