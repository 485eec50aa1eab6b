//! The board, the throws and the clauses in force.

use itertools::Itertools;
use serde::Serialize;

use super::Volume;
use crate::api::show::opening;
use crate::apparatus::grounds::{ClauseNote, Support, resetting};
use crate::apparatus::{Apparatus, ClauseId, weakest};
use crate::compile::Game;
use crate::diagnostic::Span;
use crate::report::rulebook::{Numbered, Rulebook};
use crate::report::show::ThrowFacts;
use crate::report::svg::{Diagram, Drawing};
use crate::syntax::{self, Basis, Bearing};

#[derive(Serialize)]
pub(super) struct Rule {
    #[serde(flatten)]
    note: ClauseNote,
    key: String,
    /// Whether it has a `says`.
    speaks: bool,
    /// The crux whose reading holds it, if that is still open.
    crux: Option<String>,
    code: String,
}

impl Rule {
    pub fn of(apparatus: &Apparatus, id: ClauseId) -> Self {
        let crux = apparatus.entry(id).context.reading.map(|reading| &apparatus.crux(reading.crux).name.text);
        Self {
            key: key_of(apparatus, id),
            note: ClauseNote::of(apparatus, id),
            speaks: apparatus.clause(id).grounds.says.is_some(),
            crux: crux.filter(|name| apparatus.find_crux(name).is_ok()).cloned(),
            code: code_of(apparatus, id),
        }
    }
}

/// A rule beside each passage that it cites. Its grounds are left out, since they may be all the other passages.
#[derive(Serialize)]
pub(super) struct RuleInBrief {
    key: String,
    name: String,
    says: Option<String>,
    basis: Option<Basis>,
}

impl RuleInBrief {
    pub fn of(apparatus: &Apparatus, id: ClauseId) -> Self {
        Self {
            key: key_of(apparatus, id),
            name: apparatus.clause_name(id).to_owned(),
            says: apparatus.clause(id).grounds.says.as_ref().map(|says| says.text.clone()),
            basis: weakest(apparatus.evidence(id)),
        }
    }
}

/// No two clauses in force have the same, though a noun for pieces may be the name of another clause.
fn key_of(apparatus: &Apparatus, id: ClauseId) -> String {
    let is_noun = matches!(apparatus.clause(id).rule, syntax::Rule::Pieces { .. });
    format!("{}{}", if is_noun { "pieces." } else { "" }, apparatus.clause_name(id))
}

/// A clause as it is written, but without its grounds, which are printed beside it.
fn code_of(apparatus: &Apparatus, id: ClauseId) -> String {
    let (clause, sources) = (apparatus.clause(id), &apparatus.sources);
    let grounds = &clause.grounds;
    let strings = grounds
        .says
        .iter()
        .chain(&grounds.worded)
        .chain(&grounds.notes)
        .chain(&grounds.proposer)
        .map(|text| text.span);
    let written = grounds.evidence.iter().filter(|it| !matches!(it.bearing, Bearing::CarriesFrom(_)));
    let (mut code, mut start) = (String::new(), clause.span.start);
    let lines =
        written.chain(&grounds.parallels).map(|it| it.span).chain(grounds.against.iter().map(|it| it.span));
    for cut in lines.chain(strings).sorted() {
        let before = sources.text(Span { start, end: cut.start, ..cut });
        code += before.trim_end_matches(|c| !matches!(c, '\n' | '{' | ';'));
        start = cut.end;
    }
    code += sources.text(Span { start, ..clause.span });
    let indent = " ".repeat(code.lines().last().map_or(0, |line| line.len() - line.trim_start().len()));
    let lines =
        code.lines().map(|line| line.strip_prefix(&indent).unwrap_or(line).trim_end_matches([' ', ';']));
    let code = lines.filter(|line| !line.is_empty()).join("\n");
    let code = code.replace("{;;", "{").replace("{;", "{").replace("; }", " }");
    let bare =
        code.strip_suffix('}').and_then(|open| open.trim_end_matches([' ', '\n', ';']).strip_suffix('{'));
    bare.unwrap_or(&code).trim_end().to_owned()
}

/// The clauses in force that stand in one file.
#[derive(Serialize)]
struct Chapter {
    title: String,
    support: Support,
    rules: Vec<Rule>,
    /// What is said in sentences, by those clauses or by readings that need none.
    stated: Vec<Stated>,
}

#[derive(Serialize)]
struct Stated {
    #[serde(flatten)]
    sentence: Numbered,
    rule: Option<Rule>,
}

#[derive(Serialize)]
pub(super) struct Ways {
    player: String,
    figure: Drawing,
}

impl Ways {
    pub fn of(game: &Game, player: usize) -> Self {
        let name = game.players[player].clone();
        Self {
            figure: Diagram::new(game, &format!("The tracks of {name}")).tracks(player).draw(),
            player: name,
        }
    }
}

#[derive(Serialize)]
pub(super) struct RulesPage {
    /// The board as play begins.
    opening: Drawing,
    frontispiece: Drawing,
    ways: Vec<Ways>,
    throws: Vec<ThrowFacts>,
    players: Vec<String>,
    params: Vec<(String, String)>,
    chapters: Vec<Chapter>,
}

impl RulesPage {
    pub fn of(volume: &Volume) -> Self {
        let Volume { apparatus, choices, game, .. } = volume;
        let opening = opening(&volume.rules());
        let title = format!("{}: the board as play begins", apparatus.title());
        let board = Diagram::new(game, &title);
        let board = opening.as_ref().map_or(board, |state| board.position(state));
        let goes_his_own_way = |player: &usize| {
            game.board
                .tracks
                .iter()
                .any(|track| *player == 0 || track.squares.get(*player) != track.squares.first())
        };
        let mut sections = Rulebook::new(&volume.rules()).sections;
        let files = sections
            .iter()
            .map(|it| it.file)
            .chain(game.clauses.iter().map(|id| apparatus.clause(*id).span.file));
        let files = files.unique().collect_vec();
        let in_force = apparatus.resolve(choices).ok();
        let rule = |id: &ClauseId| {
            let mut rule = Rule::of(apparatus, *id);
            rule.note.support.notes.extend(in_force.as_ref().and_then(|rules| resetting(rules, *id)));
            rule
        };
        let chapters =
            files.into_iter().filter_map(|file| apparatus.document(file)).map(|document| Chapter {
                title: document.title.text.clone(),
                support: Support::of(apparatus, &document.grounds),
                rules: (game.clauses.iter().filter(|id| apparatus.clause(**id).span.file == document.file))
                    .map(rule)
                    .collect(),
                stated: (sections.extract_if(.., |it| it.file == document.file).flat_map(|it| it.rules))
                    .map(|sentence| Stated { rule: sentence.id.as_ref().map(rule), sentence })
                    .collect(),
            });
        Self {
            opening: board.draw(),
            frontispiece: board.without_legend().draw(),
            ways: (0..game.players.len())
                .filter(goes_his_own_way)
                .map(|player| Ways::of(game, player))
                .collect(),
            throws: game.throws.iter().map(ThrowFacts::new).collect(),
            players: game.players.clone(),
            params: game.params.iter().map(|(name, value)| (name.clone(), value.to_string())).collect(),
            chapters: chapters.collect(),
        }
    }
}
