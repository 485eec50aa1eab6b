//! Where a clause, reading or crux comes from, as data and as text.

use itertools::Itertools;
use serde::Serialize;

use super::{Against, Apparatus, Choices, ClauseId, CruxId, ReadingId, Rules, weakest};
use crate::corpus::Passage;
use crate::diagnostic::Location;
use crate::syntax::{Basis, Bearing, Certainty, Citation, Evidence, Expr, Grounds, Rule, Text};
use crate::wording::{abridged, after, wrapped};

const NO_GROUNDS: &str = "no grounds are given";

/// How much of a cited passage is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Its page and the words quoted.
    Quotation,
    /// Also its translation, and its text if that is at hand.
    Passage,
}

/// A citation, with all that the corpus knows of its passage.
#[derive(Clone, Debug, Serialize)]
pub struct Cited {
    /// As a `cite` names it: `hyde.throws`.
    pub passage: String,
    /// "Hyde p. 221".
    pub reference: String,
    pub quotation: Option<String>,
    /// What the transcription has where the quotation corrects it.
    pub emending: Option<String>,
    pub translation: Option<String>,
    /// "model-made translation".
    pub credit: Option<String>,
    /// The reading text, with `(?)` after what is doubtful.
    pub text: Option<String>,
    /// "corrections model-made".
    pub text_credit: Option<String>,
    pub facsimile: Option<String>,
}

/// One `cite`, `inferred`, `supplied`, `conjecture` or `carried over` line.
#[derive(Clone, Debug, Serialize)]
pub struct Ground {
    pub basis: Basis,
    pub reason: Option<String>,
    pub citation: Option<Cited>,
    /// The other game for which this line was written, if the rule is carried over from it.
    pub said_of: Option<String>,
    /// That game, on the line that carries the rule over.
    pub carried_from: Option<String>,
}

/// One `against` line.
#[derive(Clone, Debug, Serialize)]
pub struct AgainstNote {
    #[serde(flatten)]
    pub citation: Cited,
    pub reason: Option<String>,
    /// The reading in which it stands, as `crux=reading`.
    pub reading: Option<String>,
    pub clause: Option<String>,
    /// It counts only if all of these hold: `crux=reading or reading`.
    pub under: Vec<String>,
    pub said_of: Option<String>,
    pub location: Location,
}

/// All that is said for and against a clause, reading or crux, with the evidence that it inherits.
#[derive(Clone, Debug, Serialize)]
pub struct Support {
    /// The weakest among the evidence.
    pub basis: Option<Basis>,
    pub says: Option<String>,
    pub evidence: Vec<Ground>,
    pub against: Vec<AgainstNote>,
    pub notes: Vec<String>,
    pub proposer: Option<String>,
    pub certainty: Option<Certainty>,
}

/// A clause as a report names it.
#[derive(Clone, Debug, Serialize)]
pub struct ClauseNote {
    pub name: String,
    /// Its keyword: `move`, `forbid`.
    pub kind: String,
    /// The reading that holds it, as `crux=reading`.
    pub reading: Option<String>,
    pub location: Location,
    #[serde(flatten)]
    pub support: Support,
}

#[derive(Clone, Debug, Serialize)]
pub struct Conjecture {
    pub reason: String,
    /// The readings and clauses that rest on it.
    pub supports: Vec<String>,
    pub location: Location,
}

fn words(text: &Option<Text>) -> Option<String> {
    text.as_ref().map(|text| text.text.clone())
}

/// "Hyde p. 221".
pub fn reference(apparatus: &Apparatus, citation: &Citation) -> String {
    match apparatus.passage(citation) {
        Some((corpus, passage)) if !passage.page.is_empty() => {
            format!("{} {}", corpus.short_name(), passage.page)
        }
        Some((corpus, passage)) => format!("{}, {}", corpus.short_name(), passage.id),
        None => citation.key(),
    }
}

fn footing(basis: Basis, reference: Option<&str>) -> String {
    let (word, joint) = match basis {
        Basis::Attested | Basis::CarriedOver => ("", ""),
        Basis::Inferred => ("inferred", " from "),
        Basis::Supplied => ("supplied", " from "),
        Basis::Conjecture => ("conjecture", " on "),
    };
    reference.map_or(word.to_owned(), |reference| format!("{word}{joint}{reference}"))
}

/// Evidence in a few words: "Hyde p. 221; supplied from Lane p. 347". Empty if there is none.
pub fn brief(apparatus: &Apparatus, evidence: &[Evidence]) -> String {
    let part = |Evidence { basis, citation, bearing, .. }: &Evidence| {
        let lead = if matches!(bearing, Bearing::CarriesFrom(_)) { "carried over by " } else { "" };
        lead.to_owned() + &footing(*basis, citation.as_ref().map(|it| reference(apparatus, it)).as_deref())
    };
    let parts: Vec<String> = evidence.iter().map(part).unique().collect();
    // "Hyde p. 219, p. 220" rather than the name twice.
    let source = |part: &str| part.find(" p.").or(part.find(" pp."));
    let mut text = parts.first().cloned().unwrap_or_default();
    for [before, part] in parts.array_windows() {
        text += &match source(part) {
            Some(end) if source(before) == Some(end) && before[..end] == part[..end] => {
                format!(",{}", &part[end..])
            }
            _ => format!("; {part}"),
        };
    }
    text
}

/// A clause with its footing: "advance (Hyde p. 220)".
pub fn clause_and_page(apparatus: &Apparatus, clause: ClauseId) -> String {
    let name = apparatus.clause_name(clause);
    match brief(apparatus, apparatus.evidence(clause)).as_str() {
        "" => name.to_owned(),
        footing => format!("{name} ({footing})"),
    }
}

impl Cited {
    pub fn of(apparatus: &Apparatus, citation: &Citation) -> Self {
        let passage = apparatus.passage(citation).map(|(_, passage)| passage);
        let translation = passage.and_then(|passage| passage.translation.as_ref());
        Self {
            passage: citation.key(),
            reference: reference(apparatus, citation),
            quotation: words(&citation.quotation),
            emending: words(&citation.emending),
            translation: translation.map(|translation| translation.text.clone()),
            credit: translation.map(|translation| translation.credit()),
            text: passage.and_then(Passage::text_with_doubts),
            text_credit: passage.and_then(Passage::credit_for_corrections),
            facsimile: passage.and_then(|passage| passage.facsimile.clone()),
        }
    }

    /// `, "suos omnes" (emending "fisos omnes")`, to follow the reference.
    fn quoted(&self) -> String {
        let emending = self.emending.iter().map(|found| format!(" (emending \"{found}\")"));
        self.quotation.iter().map(|words| format!(", \"{words}\"")).chain(emending).collect()
    }

    /// The passage itself and its translation, as far as they are at hand.
    pub fn passage_in_full(&self) -> impl Iterator<Item = String> {
        let credit: String = self.text_credit.iter().map(|credit| format!(" ({credit})")).collect();
        let original = self.text.iter().map(move |text| format!("Text{credit}: {text}"));
        let translated = self.translation.iter().zip(&self.credit).map(|(text, by)| format!("[{by}] {text}"));
        original.chain(translated)
    }
}

impl Ground {
    pub fn of(apparatus: &Apparatus, evidence: &Evidence) -> Self {
        let citation = evidence.citation.as_ref().map(|citation| Cited::of(apparatus, citation));
        let (said_of, carried_from) = match &evidence.bearing {
            Bearing::Direct => (None, None),
            Bearing::SaidOf(game) => (Some(game.to_string()), None),
            Bearing::CarriesFrom(game) => (None, Some(game.to_string())),
        };
        Self { basis: evidence.basis, reason: words(&evidence.reason), citation, said_of, carried_from }
    }

    /// `Hyde p. 221, "suos omnes" (emending "fisos omnes")`, with any reason after a colon.
    pub fn line(&self) -> String {
        let mut line: String = self.said_of.iter().map(|game| format!("for {game}: ")).collect();
        line.extend(self.carried_from.iter().map(|game| format!("carried over from {game} by ")));
        line += &footing(self.basis, self.citation.as_ref().map(|cited| cited.reference.as_str()));
        line.extend(self.citation.iter().map(Cited::quoted));
        line.extend(self.reason.iter().map(|reason| format!(": {reason}")));
        line
    }
}

impl AgainstNote {
    pub fn of(apparatus: &Apparatus, Against { line, context, clause, said_of }: &Against) -> Self {
        Self {
            citation: Cited::of(apparatus, &line.citation),
            reason: words(&line.reason),
            reading: context.reading.map(|id| apparatus.reading_label(id)),
            clause: clause.map(|id| apparatus.clause_name(id).to_owned()),
            under: context.under.iter().map(|it| apparatus.condition_label(it)).collect(),
            said_of: said_of.as_ref().map(ToString::to_string),
            location: apparatus.sources.locate(line.span),
        }
    }

    /// `Hyde p. 221, "non sint obnoxii"`, with any reason after a colon.
    pub fn words_and_reason(&self) -> String {
        let reason: String = self.reason.iter().map(|reason| format!(": {reason}")).collect();
        format!("{}{}{reason}", self.citation.reference, self.citation.quoted())
    }

    /// As a line among grounds.
    pub fn line(&self) -> String {
        let mut line: String = self.said_of.iter().map(|game| format!("for {game}: ")).collect();
        if !self.under.is_empty() {
            line += &format!("under {}, ", self.under.join(" and "));
        }
        format!("{line}against {}", self.words_and_reason())
    }

    /// The readings or the clause that go against the passage.
    pub fn offender(&self) -> String {
        match (self.reading.iter().chain(&self.under).join(" with "), &self.clause) {
            (readings, _) if !readings.is_empty() => readings,
            (_, Some(name)) => format!("the clause {name}"),
            (_, None) => self.location.file.clone(),
        }
    }
}

impl Support {
    fn new<'a>(
        apparatus: &Apparatus,
        grounds: &Grounds,
        evidence: &[Evidence],
        against: impl Iterator<Item = &'a Against>,
    ) -> Self {
        Self {
            basis: weakest(evidence),
            says: words(&grounds.says),
            evidence: evidence.iter().map(|evidence| Ground::of(apparatus, evidence)).collect(),
            against: against.map(|it| AgainstNote::of(apparatus, it)).collect(),
            notes: grounds.notes.iter().map(|note| note.text.clone()).collect(),
            proposer: words(&grounds.proposer),
            certainty: grounds.certainty,
        }
    }

    /// For what inherits no evidence.
    pub fn of(apparatus: &Apparatus, grounds: &Grounds) -> Self {
        Self::new(apparatus, grounds, &grounds.evidence, apparatus.against_in(grounds))
    }

    pub fn of_clause(apparatus: &Apparatus, clause: ClauseId) -> Self {
        let grounds = &apparatus.clause(clause).grounds;
        Self::new(apparatus, grounds, apparatus.evidence(clause), apparatus.against_clause(clause))
    }

    pub fn of_reading(apparatus: &Apparatus, reading: ReadingId) -> Self {
        let grounds = &apparatus.reading(reading).grounds;
        Self::new(apparatus, grounds, apparatus.reading_evidence(reading), apparatus.against_reading(reading))
    }

    pub fn of_crux(apparatus: &Apparatus, crux: CruxId) -> Self {
        Self::of(apparatus, &apparatus.crux(crux).grounds)
    }

    /// What is said for and against, each passage shown once.
    pub fn remarks(&self, depth: Depth) -> Vec<Remark<'_>> {
        let (mut remarks, mut shown) = (Vec::new(), Vec::new());
        let grounds = self.evidence.iter().map(|it| (it.line(), it.citation.as_ref()));
        for (text, cited) in grounds.chain(self.against.iter().map(|it| (it.line(), Some(&it.citation)))) {
            remarks.push(Remark { text, cited, is_passage: false });
            if let (Some(cited), Depth::Passage) = (cited, depth)
                && !shown.contains(&&cited.passage)
            {
                shown.push(&cited.passage);
                remarks.extend(cited.passage_in_full().map(|text| Remark::plain(text, true)));
            }
        }
        remarks
    }

    /// The same for a rule or reading, which unlike a crux must rest on something.
    pub fn remarks_or_lack(&self, depth: Depth) -> Vec<Remark<'_>> {
        let lack = self.evidence.is_empty().then(|| Remark::plain(NO_GROUNDS.to_owned(), false));
        lack.into_iter().chain(self.remarks(depth)).collect()
    }
}

/// One line of grounds as it is printed, or the passage under it.
pub struct Remark<'a> {
    pub text: String,
    pub cited: Option<&'a Cited>,
    is_passage: bool,
}

impl Remark<'_> {
    fn plain(text: String, is_passage: bool) -> Self {
        Self { text, cited: None, is_passage }
    }

    pub fn lead(&self, indent: usize) -> String {
        format!("{:indent$}{} ", "", if self.is_passage { ' ' } else { '-' })
    }
}

impl ClauseNote {
    pub fn of(apparatus: &Apparatus, id: ClauseId) -> Self {
        let entry = apparatus.entry(id);
        Self {
            name: entry.clause.name.text.clone(),
            kind: keyword(&entry.clause.rule).to_owned(),
            reading: entry.context.reading.map(|reading| apparatus.reading_label(reading)),
            location: apparatus.sources.locate(entry.clause.span),
            support: Support::of_clause(apparatus, id),
        }
    }

    /// Names and locates the clause.
    pub fn heading(&self) -> String {
        let under = self.reading.as_ref().map_or(String::new(), |it| format!(", under the reading {it}"));
        format!("{} {}{under} ({})", self.kind, self.name, self.location)
    }

    /// The heading, then what the clause says and its evidence.
    pub fn text(&self, depth: Depth, indent: usize) -> String {
        let mut text = wrapped(&self.heading(), indent);
        text.extend(self.support.says.iter().map(|says| wrapped(says, indent + 2)));
        text.extend(
            self.support.remarks_or_lack(depth).iter().map(|it| after(&it.lead(indent + 2), &it.text)),
        );
        text
    }
}

/// What kind of clause this is, mostly as the file says it.
pub fn keyword(rule: &Rule) -> &'static str {
    match rule {
        Rule::Players(_) => "players",
        Rule::Param { .. } => "param",
        Rule::Let { .. } => "let",
        Rule::Board { .. } => "board",
        Rule::Team(_) => "team",
        Rule::Lines(_) => "lines",
        Rule::View(_) => "view",
        Rule::Store { .. } => "store",
        Rule::Labels(_) => "labels",
        Rule::Region(_) => "region",
        Rule::Track { closed: false, .. } => "track",
        Rule::Track { closed: true, .. } => "loop",
        Rule::Link { .. } => "link",
        Rule::Pieces { .. } => "pieces",
        Rule::Mark { .. } => "mark",
        Rule::Variable { .. } => "variable",
        Rule::Throw(_) => "throw",
        Rule::Turn(_) => "turn",
        Rule::Step { .. } => "step",
        Rule::Move { .. } => "move",
        Rule::Option { .. } => "option",
        Rule::Forbid(_) => "forbid",
        Rule::Skip(_) => "skip",
        Rule::Permit { .. } => "permit",
        Rule::Trigger { event: crate::syntax::Event::Setup, .. } => "setup",
        Rule::Trigger { .. } => "trigger",
        Rule::Score(_) => "score",
        Rule::End(_) => "end",
    }
}

/// For a param that has been given another value than the one for which its grounds were written.
pub fn resetting(rules: &Rules, id: ClauseId) -> Option<String> {
    let clause = rules.apparatus.clause(id);
    let (Rule::Param { value, .. }, name) = (&clause.rule, clause.name.text.as_str()) else { return None };
    let written = |value: &Expr| rules.apparatus.sources.text(value.span).to_owned();
    let set = rules.choices.params.get(name).map(ToString::to_string);
    let (set, own) = (set.or_else(|| rules.settings.get(name).map(|it| written(it)))?, written(value));
    (set != own).then(|| format!("The grounds were given for {name} = {own}, which has been set to {set}."))
}

/// The conjectures that the rules rest on under these choices.
pub fn conjectures(apparatus: &Apparatus, choices: &Choices) -> Vec<Conjecture> {
    let Ok(rules) = apparatus.resolve(choices) else { return Vec::new() };
    let conjecture = |guess: &Evidence| {
        let is_among = |evidence: &[Evidence]| evidence.iter().any(|it| it.span == guess.span);
        let readings: Vec<_> =
            choices.readings().filter(|it| is_among(apparatus.reading_evidence(*it))).collect();
        let stands_apart = |id: &&ClauseId| {
            is_among(apparatus.evidence(**id))
                && apparatus.entry(**id).context.reading.is_none_or(|it| !readings.contains(&it))
        };
        let clauses =
            rules.clauses.iter().filter(stands_apart).map(|id| apparatus.clause_name(*id).to_owned());
        Conjecture {
            reason: words(&guess.reason).unwrap_or_default(),
            supports: readings.iter().map(|it| apparatus.reading_label(*it)).chain(clauses).collect(),
            location: apparatus.sources.locate(guess.span),
        }
    };
    rules.resting_on(Basis::Conjecture).into_iter().map(conjecture).collect()
}

impl Conjecture {
    pub fn line(&self) -> String {
        format!("{}: {}", abridged(&self.supports, 4), self.reason)
    }
}
