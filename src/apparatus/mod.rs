//! Files, cruxes and choices to one set of clauses.
//!
//! An [`Apparatus`] holds every clause of every reading of a game. [`Choices`] pick one reading
//! for each crux, and [`Apparatus::resolve`] gives the [`Rules`] that are then in force.

mod against;
mod borrowing;
mod choices;
mod evidence;
mod gather;
pub mod grounds;
mod lending;
mod load;
mod param;
mod resolve;
mod verify;

pub use against::Against;
pub use choices::{ChoiceError, Choices, Conflict};
pub use evidence::weakest;
pub use param::ParamValue;
pub use resolve::Rules;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::corpus::{Corpus, Passage};
use crate::diagnostic::{Code, Diagnostic, FileId, SourceMap, Span};
use crate::syntax::{
    self, Advice, Bearing, Citation, Claim, Evidence, Grounds, Measure, Name, Script, Setting, Text,
};

/// A clause of any reading. It is the same under all choices, so rule sets can be compared by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClauseId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CruxId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReadingId {
    pub crux: CruxId,
    pub index: usize,
}

/// Some of the readings of one crux.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub crux: CruxId,
    pub readings: Vec<usize>,
    pub span: Span,
}

/// Where something was written, which decides when it is in force.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// 0 for the game, 1 for a variant of it, and so on.
    pub layer: usize,
    pub reading: Option<ReadingId>,
    pub under: Vec<Condition>,
}

impl Context {
    /// All that must be chosen for it to be in force.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> {
        let own =
            |it: ReadingId| Condition { crux: it.crux, readings: vec![it.index], span: Span::default() };
        self.reading.map(own).into_iter().chain(self.under.iter().cloned())
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub clause: syntax::Clause,
    pub context: Context,
    pub replaces: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Open,
    /// Settled on its default by a variant.
    Fixed,
    Dropped,
}

#[derive(Clone, Debug)]
pub struct Crux {
    pub id: CruxId,
    pub name: Name,
    pub question: Text,
    pub grounds: Grounds,
    pub doubt: Option<syntax::Doubt>,
    pub weight: Option<syntax::Weight>,
    /// Their `items` have been moved into the apparatus; see [`Apparatus::clauses_of`].
    pub readings: Vec<syntax::Reading>,
    /// The default after every `choose` in the files.
    pub default: usize,
    /// Where a `choose` or `fix` set the default, if one did.
    pub chosen_at: Option<Span>,
    pub standing: Standing,
}

impl Crux {
    pub fn reading_ids(&self) -> impl Iterator<Item = ReadingId> + use<> {
        let crux = self.id;
        (0..self.readings.len()).map(move |index| ReadingId { crux, index })
    }

    pub fn default_reading(&self) -> ReadingId {
        ReadingId { crux: self.id, index: self.default }
    }

    /// Whether the variants leave any of these readings to be chosen.
    fn allows(&self, readings: &[usize]) -> bool {
        self.standing == Standing::Open
            || self.standing == Standing::Fixed && readings.contains(&self.default)
    }
}

/// A `requires` or `excludes` line: `reading` goes only with the readings in `allowed`.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub reading: ReadingId,
    pub allowed: Condition,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub script: Script,
    /// The reading in which it stands.
    pub reading: Option<ReadingId>,
}

pub struct Source {
    pub name: Name,
    pub corpus: Corpus,
}

/// A file of rules: the game, a variant or a part.
#[derive(Clone, Debug)]
pub struct Document {
    pub file: FileId,
    pub title: Text,
    pub grounds: Grounds,
    /// For a file whose readings are taken by `readings from`, the file that it is a variant of.
    pub included_by: Option<FileId>,
    layer: usize,
}

/// A game with all its readings, as read from one file and those that it names.
#[derive(Default)]
pub struct Apparatus {
    /// Every file that was read, corpus files too.
    pub sources: SourceMap,
    /// What was found wrong in reading them. With an error among these, the rest is incomplete.
    pub diagnostics: Vec<Diagnostic>,
    pub documents: Vec<Document>,
    pub corpora: Vec<Source>,
    pub examples: Vec<Example>,
    pub snapshots: Vec<Script>,
    pub measures: Vec<Measure>,
    pub advice: Vec<Advice>,
    pub claims: Vec<Claim>,
    /// In the order written.
    pub against: Vec<Against>,
    pub set_aside: Vec<(Citation, Text)>,
    pub constraints: Vec<Constraint>,
    /// The game or variant that was asked for; the whole, if a part was.
    pub root: FileId,
    /// Variants whose readings were asked for from outside the files.
    pub lenders: Vec<FileId>,
    entries: Vec<Entry>,
    pub(crate) drops: Vec<(Name, Context)>,
    pub(crate) settings: Vec<(Setting, Context)>,
    cruxes: Vec<Crux>,
    /// The `carried over` lines.
    carryings: Vec<Evidence>,
    /// Sources that describe another game, each with the reason why it is drawn on.
    parallels: Vec<(Name, Text)>,
    /// Parts of another game: the path in the `include`, the part, and the whole that it names.
    lent_parts: Vec<(Text, FileId, Text)>,
    /// The files whose rules are carried over from another game.
    carried_files: FxHashSet<FileId>,
    /// Words of declarations that did not parse. That they are unknown is no news.
    damaged: FxHashSet<String>,
    /// With a whole file missing, any name might have been declared in it.
    is_missing_a_file: bool,
}

impl Apparatus {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn fault(&mut self, code: Code, span: Span, message: &str, help: &str) {
        self.diagnostics.push(Diagnostic::error(code, span, message).help(help));
    }

    pub fn document(&self, file: FileId) -> Option<&Document> {
        self.documents.iter().find(|document| document.file == file)
    }

    /// That of the file in which something stands. A file builds on those of lower layers.
    pub fn layer_of(&self, span: Span) -> usize {
        self.document(span.file).map_or(0, |document| document.layer)
    }

    /// Whether a reading stands in a later file than its crux.
    pub fn is_added(&self, id: ReadingId) -> bool {
        self.layer_of(self.reading(id).span) > self.layer_of(self.crux(id.crux).name.span)
    }

    /// The game in brief, from the last variant to give it.
    pub fn account(&self) -> Option<&str> {
        let worded =
            self.documents.iter().filter(|it| it.included_by.is_none() && it.grounds.worded.is_some());
        Some(&worded.max_by_key(|it| it.layer)?.grounds.worded.as_ref()?.text)
    }

    pub fn title(&self) -> &str {
        self.document(self.root).map_or("", |document| &document.title.text)
    }

    /// The place to blame for what is wrong with the game as a whole.
    pub fn title_span(&self) -> Span {
        self.document(self.root).map_or(Span::new(self.root, 0..0), |document| document.title.span)
    }

    /// The path of the game or variant, with forward slashes.
    pub fn file_name(&self) -> String {
        self.sources.file(self.root).name()
    }

    pub fn path(&self) -> &std::path::Path {
        &self.sources.file(self.root).path
    }

    /// The cruxes that are still open to choice.
    pub fn cruxes(&self) -> impl Iterator<Item = &Crux> {
        self.cruxes.iter().filter(|crux| crux.standing == Standing::Open)
    }

    /// The cruxes that a variant has fixed or dropped too.
    pub fn all_cruxes(&self) -> &[Crux] {
        &self.cruxes
    }

    pub fn crux(&self, id: CruxId) -> &Crux {
        &self.cruxes[id.0]
    }

    pub fn reading(&self, id: ReadingId) -> &syntax::Reading {
        &self.crux(id.crux).readings[id.index]
    }

    /// `crux=reading`, as `--choose` takes it.
    pub fn reading_label(&self, id: ReadingId) -> String {
        format!("{}={}", self.crux(id.crux).name.text, self.reading(id).name.text)
    }

    /// `crux=reading or reading`.
    pub fn condition_label(&self, Condition { crux, readings, .. }: &Condition) -> String {
        let Crux { name, readings: all, .. } = self.crux(*crux);
        format!("{}={}", name.text, readings.iter().map(|index| &all[*index].name.text).join(" or "))
    }

    pub fn entry(&self, id: ClauseId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    pub fn clause(&self, id: ClauseId) -> &syntax::Clause {
        &self.entry(id).clause
    }

    pub fn clause_name(&self, id: ClauseId) -> &str {
        &self.clause(id).name.text
    }

    /// Every clause of every reading, including those that a variant rules out.
    pub fn clause_ids(&self) -> impl ExactSizeIterator<Item = ClauseId> + use<> {
        (0..self.entries.len() as u32).map(ClauseId)
    }

    pub fn clauses_of(&self, reading: ReadingId) -> impl Iterator<Item = ClauseId> {
        self.clause_ids().filter(move |id| self.entry(*id).context.reading == Some(reading))
    }

    /// The names of the clauses that a reading drops.
    pub fn dropped_by(&self, reading: ReadingId) -> impl Iterator<Item = &Name> {
        self.drops.iter().filter(move |(_, context)| context.reading == Some(reading)).map(|(name, _)| name)
    }

    /// Whether any reading has a clause of this name, or a declaration that did not parse may.
    pub fn declares(&self, name: &str) -> bool {
        self.is_damaged(name) || self.entries.iter().any(|entry| entry.clause.name.text == name)
    }

    /// Whether any declaration could not be read.
    pub fn is_incomplete(&self) -> bool {
        self.is_missing_a_file || !self.damaged.is_empty()
    }

    pub fn is_damaged(&self, name: &str) -> bool {
        self.is_missing_a_file || self.damaged.contains(name)
    }

    pub fn corpus(&self, source: &str) -> Option<&Corpus> {
        self.corpora.iter().find(|known| known.name.text == source).map(|known| &known.corpus)
    }

    pub fn passage(&self, citation: &Citation) -> Option<(&Corpus, &Passage)> {
        let corpus = self.corpus(&citation.source.text)?;
        Some((corpus, corpus.passage(&citation.passage.text)?))
    }

    fn readings(&self) -> impl Iterator<Item = &syntax::Reading> {
        self.cruxes.iter().flat_map(|crux| &crux.readings)
    }

    /// Those of examples, snapshots, measures, advice and claims, which lay down no rule.
    fn grounds_of_remarks(&self) -> impl Iterator<Item = &Grounds> {
        let scripts = self.examples.iter().map(|example| &example.script).chain(&self.snapshots);
        (scripts.map(|script| &script.grounds))
            .chain(self.measures.iter().map(|measure| &measure.grounds))
            .chain(self.advice.iter().map(|advice| &advice.grounds))
            .chain(self.claims.iter().map(|claim| &claim.grounds))
    }

    /// Every citation in the files, whatever it supports.
    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        (self.documents.iter().map(|document| &document.grounds))
            .chain(self.entries.iter().map(|entry| &entry.clause.grounds))
            .chain(self.cruxes.iter().map(|crux| &crux.grounds))
            .chain(self.readings().map(|reading| &reading.grounds))
            .chain(self.grounds_of_remarks())
            .flat_map(|grounds| grounds.evidence.iter().chain(&grounds.parallels))
            .filter(|evidence| !matches!(evidence.bearing, Bearing::CarriesFrom(_)))
            .chain(&self.carryings)
            .filter_map(|evidence| evidence.citation.as_ref())
            .chain(self.against.iter().map(|it| &it.line.citation))
            .chain(self.set_aside.iter().map(|(citation, _)| citation))
    }
}
