//! What a source says of another game does not attest this one: `carried over` and `parallel`.
//!
//! The grounds are weakened where they stand, once, so that no report can show the label that was written.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Apparatus, Document};
use crate::diagnostic::{Code, Diagnostic, FileId, Span};
use crate::syntax::{Basis, Bearing, Citation, Evidence, Grounds, Text};

/// In characters. Such a line, and the title of the other game, are repeated for every rule that they bear on.
const LONGEST_REPEATED: usize = 500;

/// Files of other games, each with the title of its game.
type Borrowed = FxHashMap<FileId, Arc<str>>;

impl Apparatus {
    /// Whether a passage is cited for the sake of another game than this one.
    pub fn is_borrowed(&self, citation: &Citation) -> bool {
        self.carried_files.contains(&citation.source.span.file)
            || self.parallels.iter().any(|(source, _)| source.text == citation.source.text)
    }

    /// The `include` lines that bring in what is attested of another game, and the game that each part names.
    pub fn unacknowledged_parts(&self) -> Vec<(&Text, &Text)> {
        let attested =
            self.clause_ids().filter(|id| super::weakest(self.evidence(*id)) == Some(Basis::Attested));
        let files: FxHashSet<_> = attested.map(|id| self.clause(id).span.file).collect();
        let lent =
            self.lent_parts.iter().filter(|(_, part, _)| self.parallels.is_empty() && files.contains(part));
        lent.map(|(path, _, whole)| (path, whole)).collect()
    }

    pub(super) fn mark_borrowings(&mut self) {
        self.supply_from_parallels();
        let roots: Vec<_> =
            self.documents.iter().filter(|it| it.included_by.is_none()).map(|it| it.file).collect();
        for (layer, root) in roots.iter().enumerate() {
            let borrowed = self.borrowed_by(*root, &roots[..layer]);
            if let Some(line) =
                self.written_carrying(*root, &borrowed).or_else(|| self.implied_carrying(*root, &borrowed))
            {
                self.carry_over(&borrowed, &line);
            }
        }
    }

    /// A file, and then each that includes it.
    fn lineage(&self, file: FileId) -> impl Iterator<Item = FileId> {
        std::iter::successors(Some(file), |file| self.document(*file)?.included_by)
    }

    /// The files of a variant's bases, and the parts that it or a game includes from another game.
    fn borrowed_by(&self, root: FileId, bases: &[FileId]) -> Borrowed {
        let title = |text: &str| Arc::<str>::from(text.chars().take(LONGEST_REPEATED).collect::<String>());
        let base = bases.last().and_then(|base| self.document(*base)).map(|base| title(&base.title.text));
        let lender = |document: &Document| {
            let lineage: Vec<_> = self.lineage(document.file).collect();
            match lineage.last()? {
                top if *top == root => {
                    let (.., whole) = self.lent_parts.iter().find(|(_, part, _)| lineage.contains(part))?;
                    whole.text.rsplit(['/', '\\']).next().map(title)
                }
                top => base.clone().filter(|_| bases.contains(top)),
            }
        };
        self.documents.iter().filter_map(|document| Some((document.file, lender(document)?))).collect()
    }

    fn written_carrying(&mut self, root: FileId, borrowed: &Borrowed) -> Option<Evidence> {
        let stands_here = |line: &&Evidence| self.lineage(line.span.file).last() == Some(root);
        let mut lines = self.carryings.iter().filter(stands_here).cloned();
        let (line, second) = (lines.next()?, lines.next());
        if let Some(second) = second {
            let fault = Diagnostic::error(
                Code::RepeatedLine,
                second.span,
                "there can be only one `carried over` line here",
            );
            self.diagnostics.push(fault.also(line.span, "this is the first").help("Remove one of them."));
        }
        if borrowed.is_empty() && !self.is_incomplete() {
            let help = "`carried over` belongs in a `variant`, or in a game that includes parts of another.";
            self.fault(Code::MisplacedLine, line.span, "nothing here is taken from another game", help);
        }
        self.can_repeat(line.span).then_some(line)
    }

    /// A section treats of one game. So a variant that rests as a whole on another section than its base does
    /// is another game, and the words that it cites are those that carry the rest over.
    fn implied_carrying(&self, root: FileId, borrowed: &Borrowed) -> Option<Evidence> {
        let place = |line: &Evidence| {
            let (corpus, passage) =
                self.passage(line.citation.as_ref().filter(|_| line.basis <= Basis::CarriedOver)?)?;
            Some((corpus.path(), passage.section.as_deref()?))
        };
        let mut own =
            self.document(root)?.grounds.evidence.iter().filter_map(|line| Some((line, place(line)?)));
        let (line, (source, section)) = own.next().filter(|_| !borrowed.is_empty())?;
        let of_base = (self.documents.iter().flat_map(|document| &document.grounds.evidence))
            .chain(self.entries.iter().flat_map(|entry| &entry.clause.grounds.evidence))
            .filter(|line| borrowed.contains_key(&line.span.file));
        let of_base: FxHashSet<_> = of_base.filter_map(place).filter(|(it, _)| *it == source).collect();
        let is_another_game = !of_base.is_empty()
            && !of_base.contains(&(source, section))
            && !own.any(|(_, place)| of_base.contains(&place));
        (is_another_game && self.is_short(line.span))
            .then(|| Evidence { basis: Basis::CarriedOver, ..line.clone() })
    }

    fn carry_over(&mut self, borrowed: &Borrowed, carrying: &Evidence) {
        self.carried_files.extend(borrowed.keys());
        for against in self.against.iter_mut().filter(|it| it.said_of.is_none()) {
            against.said_of = borrowed.get(&against.line.span.file).cloned();
        }
        let weaken = |grounds: &mut Grounds| {
            let game = borrowed.get(&grounds.evidence.first()?.span.file)?;
            for line in grounds.evidence.iter_mut().filter(|line| line.bearing == Bearing::Direct) {
                line.basis = line.basis.max(Basis::CarriedOver);
                line.bearing = Bearing::SaidOf(game.clone());
            }
            Some(Evidence { bearing: Bearing::CarriesFrom(game.clone()), ..carrying.clone() })
        };
        // A crux cites the words in dispute, and those that carry it over are not among them.
        self.cruxes.iter_mut().for_each(|crux| drop(weaken(&mut crux.grounds)));
        for grounds in self.grounds_of_rules() {
            let line = weaken(grounds);
            grounds.evidence.extend(line);
        }
    }

    /// What rests on a parallel alone is supplied from it; beside the game's own source, it adds nothing.
    fn supply_from_parallels(&mut self) {
        let mut reasons = FxHashMap::default();
        for (source, reason) in self.parallels.clone() {
            if self.corpus(&source.text).is_none() && !self.is_damaged(&source.text) {
                self.diagnostics.push(self.unknown_source(&source, None));
            } else if self.can_repeat(reason.span) {
                reasons.insert(source.text, reason);
            }
        }
        let reason_for = |line: &Evidence| reasons.get(&line.citation.as_ref()?.source.text);
        let is_firm = |line: &Evidence| line.basis < Basis::Supplied && line.citation.is_some();
        for grounds in self.grounds_of_rules() {
            if grounds.evidence.iter().any(|line| is_firm(line) && reason_for(line).is_none()) {
                let is_parallel = |line: &mut Evidence| is_firm(line) && reason_for(line).is_some();
                grounds.parallels = grounds.evidence.extract_if(.., is_parallel).collect();
            }
            for line in grounds.evidence.iter_mut().filter(|line| is_firm(line)) {
                if let Some(reason) = reason_for(line) {
                    line.basis = Basis::Supplied;
                    line.reason.get_or_insert_with(|| reason.clone());
                }
            }
        }
    }

    fn grounds_of_rules(&mut self) -> impl Iterator<Item = &mut Grounds> {
        let readings = self.cruxes.iter_mut().flat_map(|crux| &mut crux.readings);
        (self.documents.iter_mut().map(|document| &mut document.grounds))
            .chain(self.entries.iter_mut().map(|entry| &mut entry.clause.grounds))
            .chain(readings.map(|reading| &mut reading.grounds))
            .chain(self.measures.iter_mut().map(|measure| &mut measure.grounds))
            .chain(self.advice.iter_mut().map(|advice| &mut advice.grounds))
            .chain(self.claims.iter_mut().map(|claim| &mut claim.grounds))
    }

    fn is_short(&self, span: Span) -> bool {
        self.sources.text(span).chars().count() <= LONGEST_REPEATED
    }

    fn can_repeat(&mut self, span: Span) -> bool {
        let is_short = self.is_short(span);
        if !is_short {
            let help = "It is printed with every rule that it bears on. Put the rest in a `note`.";
            self.fault(
                Code::Limit,
                span,
                &format!("this is longer than {LONGEST_REPEATED} characters"),
                help,
            );
        }
        is_short
    }
}
