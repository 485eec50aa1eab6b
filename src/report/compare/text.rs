//! A comparison for the terminal: the question, the readings, where they part, and the figures.

use rustc_hash::FxHashSet;

use super::{Comparison, Story, replay_command};
use crate::apparatus::grounds::{AgainstNote, Depth, Ground, brief, clause_and_page, keyword};
use crate::apparatus::{Against, Apparatus, ClauseId, Crux};
use crate::input::printable;
use crate::report::document::Document;
use crate::report::figures::CAVEAT;
use crate::report::primer::rows_remark;
use crate::report::simulate::{add_remarks, conditions};
use crate::session::Act;
use crate::session::board::TextBoard;
use crate::study::RuleSet;
use crate::study::parting::{Dispute, Parting, Relation};
use crate::syntax::{Doubt, Evidence};
use crate::wording::{abridged, counted};

/// Beyond so many, the clauses that set a rule set apart are only named.
const MOST_CLAUSES: usize = 8;
/// How much is shown of a clause that does not say itself in prose.
const MOST_SOURCE_LINES: usize = 8;

impl Comparison<'_> {
    pub(super) fn add_in_full(&self, document: &mut Document) {
        let mut account = Account { document, said: FxHashSet::default(), shown: Vec::new() };
        account.opening(self);
        account.document.section(if self.crux().is_some() { "The readings" } else { "The rules" });
        (0..self.contenders.len()).for_each(|index| account.introduction(self, index));
        account.document.apart(&self.left_out).section("Where they part");
        account.document.apart(self.partings().next().and_then(|_| rows_remark(&self.contenders[0].game)));
        self.relations().for_each(|(pair, relation)| account.relation(pair, relation));
        document.section("How they play").gap().paragraph(0, &self.conditions());
        self.add_figures(document);
        for (rules, plan, summary) in itertools::izip!(&self.contenders, &self.plans, &self.summaries) {
            add_remarks(document, &format!(" under `{}`", rules.name), rules, plan, summary);
        }
        document.conjectures(&self.conjectures()).gap().line(CAVEAT);
    }

    pub(super) fn conditions(&self) -> String {
        let other_seed = self.plans.iter().map(|plan| plan.seed).find(|seed| *seed != self.plans[0].seed);
        let rivals = other_seed.map(|seed| format!(" The rivals have seed {seed}."));
        format!("Each plays {}{}", conditions(&self.plans[0]), rivals.unwrap_or_default())
    }

    /// Its readings of other cruxes, and its params, where those that it is set against have others.
    fn settings_apart(&self, index: usize) -> Vec<String> {
        let settings = |it: &RuleSet| -> Vec<String> {
            let readings = it.choices.readings().filter(|id| Some(*id) != it.reading);
            readings.map(|id| it.apparatus.reading_label(id)).chain(it.settings()).collect()
        };
        let others: Vec<_> = self.set_against(index).iter().flat_map(settings).collect();
        let is_disputed = |own: &String| {
            let name = own.split_inclusive('=').next().unwrap_or_default();
            others.iter().any(|other| other.starts_with(name) && other != own)
        };
        settings(&self.contenders[index]).into_iter().filter(is_disputed).collect()
    }
}

struct Account<'d> {
    document: &'d mut Document,
    /// What has been said already, so that no translation or reason is given twice.
    said: FxHashSet<String>,
    /// The parting games that have been drawn, each with the name of its rival.
    shown: Vec<(Vec<Act>, String)>,
}

impl Account<'_> {
    fn evidence(&mut self, apparatus: &Apparatus, evidence: &[Evidence], depth: Depth, indent: usize) {
        for mut ground in evidence.iter().map(|it| Ground::of(apparatus, it)) {
            ground.reason = ground.reason.filter(|reason| self.said.insert(reason.clone()));
            self.document.hanging(&" ".repeat(indent), &ground.line(), indent + 2);
            let cited =
                ground.citation.filter(|it| depth == Depth::Passage && self.said.insert(it.passage.clone()));
            self.document.paragraphs(indent + 2, cited.iter().flat_map(|it| it.passage_in_full()));
        }
    }

    fn against<'a>(&mut self, apparatus: &Apparatus, all: impl Iterator<Item = &'a Against>, indent: usize) {
        for against in all.map(|it| AgainstNote::of(apparatus, it)) {
            self.document.hanging(&" ".repeat(indent), &against.line(), indent + 2);
        }
    }

    fn opening(&mut self, report: &Comparison) {
        let apparatus = report.contenders[0].apparatus;
        self.document.title(&report.title()).gap().paragraph(0, &report.summary().join(" "));
        let Some(Crux { name, grounds, doubt, .. }) = report.crux() else { return };
        let doubt = doubt.map_or("", |doubt| match doubt {
            Doubt::Ambiguity => " The words are ambiguous.",
            Doubt::Contradiction => " The evidence points both ways.",
            Doubt::Silence => " The source is silent.",
            Doubt::Gap => " The transcription has a gap.",
        });
        self.document.gap();
        self.document.paragraph(0, &format!("The crux {}, in {}.{doubt}", name.text, apparatus.file_name()));
        if !grounds.evidence.is_empty() {
            self.document.gap();
        }
        self.evidence(apparatus, &grounds.evidence, Depth::Passage, 2);
    }

    /// What a rule set holds, on what grounds, and the clauses that set it apart.
    fn introduction(&mut self, report: &Comparison, index: usize) {
        let (first, rules @ RuleSet { name, apparatus, .. }) =
            (&report.contenders[0], &report.contenders[index]);
        if let Some(id) = rules.reading {
            let (reading, evidence) = (apparatus.reading(id), apparatus.reading_evidence(id));
            let standing = match (apparatus.crux(id.crux).default == id.index, reading.is_control) {
                (true, _) => " (the default)",
                (_, true) => " (a control, which nobody holds)",
                _ => "",
            };
            self.document.subsection(&format!("{name}{standing}: {}", reading.summary.text));
            self.document
                .paragraphs(2, reading.grounds.proposer.iter().map(|it| format!("proposed by {}", it.text)));
            self.evidence(apparatus, evidence, Depth::Passage, 2);
            self.document.paragraphs(2, evidence.is_empty().then_some("no grounds are given"));
            self.against(apparatus, apparatus.against_reading(id), 2);
        } else {
            self.document.subsection(&format!("{name}: {} ({})", apparatus.title(), apparatus.file_name()));
        }
        self.document.mention(2, "with ", &report.settings_apart(index).join(", "));
        let clauses = report.disputed_clauses(index);
        clauses.iter().take(MOST_CLAUSES).for_each(|id| self.clause(rules, *id));
        let own: Vec<_> = clauses.iter().map(|id| apparatus.clause_name(*id)).collect();
        let lacked = first.clauses_not_in(rules).into_iter().map(|id| first.apparatus.clause_name(id));
        let lacked: Vec<_> = lacked.filter(|name| !own.contains(name)).collect();
        self.document.mention(2, "+ and ", &abridged(own.get(MOST_CLAUSES..).unwrap_or_default(), 30));
        self.document.mention(2, "- without ", &abridged(&lacked, 30));
    }

    /// A clause's name and place, what it says, and any evidence that its reading does not give.
    fn clause(&mut self, RuleSet { apparatus, reading, .. }: &RuleSet, id: ClauseId) {
        let clause = apparatus.clause(id);
        let (source, place) = (apparatus.sources.text(clause.span), apparatus.sources.locate(clause.span));
        let is_short = clause.grounds.says.is_none() && !source.contains('\n');
        let label = match (keyword(&clause.rule), &clause.name.text) {
            _ if is_short => source.to_owned(),
            (keyword, name) if keyword == name => name.clone(),
            (keyword, name) => format!("{keyword} {name}"),
        };
        self.document.hanging("  + ", &format!("{label} ({}:{})", place.file, place.line), 4);
        self.document.paragraphs(6, clause.grounds.says.iter().map(|says| &says.text));
        if clause.grounds.says.is_none() && !is_short {
            self.document.lines(source_lines(source, place.column - 1));
        }
        let is_explained = reading.is_some() && apparatus.entry(id).context.reading == *reading;
        let evidence = if is_explained { &clause.grounds.evidence } else { apparatus.evidence(id) };
        // Whole files differ in too much for every passage to be translated.
        let depth = if reading.is_some() { Depth::Passage } else { Depth::Quotation };
        self.evidence(apparatus, evidence, depth, 6);
        self.against(apparatus, apparatus.against_clause(id).filter(|_| !is_explained), 6);
    }

    fn relation(&mut self, pair: [&RuleSet; 2], relation: &Relation) {
        self.document.subsection(&format!("`{}` against `{}`", pair[1].name, pair[0].name));
        let remark = match relation {
            Relation::SameRules => {
                "These are the same rules: they compile alike, so no game can tell them apart."
            }
            Relation::NoDifference { games } => &format!(
                "There was no difference in {}. The rules are not the same, so a rarer position may yet part them.",
                counted(*games, "game")
            ),
            Relation::Parting(parting) => return self.parting(pair, parting),
        };
        self.document.paragraph(2, remark);
    }

    fn parting(&mut self, pair: [&RuleSet; 2], parting: &Parting) {
        let (story, is_at_start) = (Story::of(pair, parting), parting.acts.is_empty());
        let board = |side: usize| TextBoard::new(&pair[side].game).with_key(Story::position(parting, side));
        let document = self.document.paragraph(2, &story.frequency);
        let has_two_boards = is_at_start && matches!(parting.dispute, Dispute::Board | Dispute::Position);
        let twin = self.shown.iter().find(|(acts, _)| *acts == parting.acts && !is_at_start).cloned();
        if !has_two_boards && parting.dispute != Dispute::Players {
            if let Some((_, name)) = &twin {
                document.paragraph(2, &format!("The game shown for `{name}` leads to it too."));
            } else {
                // Marks that only one of them has may be the very point.
                let drawn = usize::from(pair[1].game.pieces.marks.len() > pair[0].game.pieces.marks.len());
                document.paragraphs(2, (!is_at_start).then_some("A short game leads to it:"));
                document.gap().lines(board(drawn)).gap();
            }
            self.shown.push((parting.acts.clone(), pair[1].name.clone()));
            document.paragraph(2, &story.scene);
        }
        for (side, rules) in pair.iter().enumerate() {
            if has_two_boards && side > 0 {
                document.gap();
            }
            document.hanging("  ", &format!("Under `{}`, {}", rules.name, story.accounts[side]), 4);
            document.mention(4, "", &story.reasons[side]);
            document.mention(4, "by ", &responsible(rules.apparatus, &parting.views[side].responsible));
            if has_two_boards {
                document.gap().lines(board(side));
            }
        }
        if !is_at_start && twin.is_none() {
            let command = printable(&replay_command(pair, 1, parting));
            document.paragraph(2, "To follow the game:").line(&format!("    {command}"));
        }
    }
}

/// A clause as it is written, less the `margin` at which it stood.
fn source_lines(source: &str, margin: usize) -> String {
    let source = printable(source);
    let lines = source.lines().map(|line| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        format!("      {}\n", &line[indent.min(margin)..])
    });
    let rest = (source.lines().count() > MOST_SOURCE_LINES).then(|| "      ...\n".to_owned());
    lines.take(MOST_SOURCE_LINES).chain(rest).collect()
}

fn responsible(apparatus: &Apparatus, clauses: &[ClauseId]) -> String {
    let footing = |id: &ClauseId| brief(apparatus, apparatus.evidence(*id));
    // Of neighbours on one footing, only the last need give it.
    let named = clauses.iter().enumerate().map(|(index, id)| match clauses.get(index + 1) {
        Some(next) if footing(next) == footing(id) && index < 3 => apparatus.clause_name(*id).to_owned(),
        _ => clause_and_page(apparatus, *id),
    });
    abridged(&named.collect::<Vec<_>>(), 4)
}
