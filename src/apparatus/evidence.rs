//! What each clause and reading rests on, and which of them rest on nothing.

use rustc_hash::FxHashSet;

use super::{Apparatus, ClauseId, Crux, ReadingId};
use crate::diagnostic::FileId;
use crate::syntax::{Basis, Bearing, Claim, Evidence, Name};

/// A rule is only as firm as the weakest thing that it rests on.
pub fn weakest(evidence: &[Evidence]) -> Option<Basis> {
    evidence.iter().map(|evidence| evidence.basis).max()
}

/// What is written for all sides of a dispute cannot bear out one of them, so only a guess is handed down.
fn if_conjecture(evidence: &[Evidence]) -> &[Evidence] {
    let is_guess =
        |it: &Evidence| it.basis == Basis::Conjecture || matches!(it.bearing, Bearing::CarriesFrom(_));
    if evidence.iter().all(is_guess) { evidence } else { &[] }
}

impl Apparatus {
    /// A clause's own evidence, or else that of its reading, or outside any reading that of its file.
    pub fn evidence(&self, id: ClauseId) -> &[Evidence] {
        let entry = self.entry(id);
        match (entry.clause.grounds.evidence.as_slice(), entry.context.reading) {
            ([], Some(reading)) => self.reading_evidence(reading),
            ([], None) if entry.context.under.is_empty() => self.file_evidence(entry.clause.span.file),
            ([], None) => if_conjecture(self.file_evidence(entry.clause.span.file)),
            (own, _) => own,
        }
    }

    /// A reading's own evidence, or else a conjecture that covers its whole crux or file.
    pub fn reading_evidence(&self, id: ReadingId) -> &[Evidence] {
        let reading = self.reading(id);
        match (reading.grounds.evidence.as_slice(), self.crux(id.crux).grounds.evidence.as_slice()) {
            ([], []) => if_conjecture(self.file_evidence(reading.span.file)),
            ([], of_crux) => if_conjecture(of_crux),
            (own, _) => own,
        }
    }

    /// That at the top level of a file, or else of the nearest file that includes it.
    fn file_evidence(&self, file: FileId) -> &[Evidence] {
        let documents = std::iter::successors(self.document(file), |it| self.document(it.included_by?));
        let mut evidence = documents.map(|document| document.grounds.evidence.as_slice());
        evidence.find(|evidence| !evidence.is_empty()).unwrap_or_default()
    }

    /// The readings for which a claim is no support, since they come from its own words. Either may say so. The claim's
    /// author could not name a reading that was added later, which therefore also counts if it cites the same passage.
    pub fn drawn_from(&self, claim: &Claim) -> impl Iterator<Item = ReadingId> {
        let cited = |evidence: &[Evidence]| {
            evidence.iter().filter_map(|it| Some(it.citation.as_ref()?.key())).collect::<Vec<_>>()
        };
        let passages = cited(&claim.grounds.evidence);
        self.cruxes.iter().flat_map(Crux::reading_ids).filter(move |id| {
            let (crux, reading) = (&self.crux(id.crux).name.text, self.reading(*id));
            let mut named =
                claim.circular_for.iter().filter(|set| set.crux.text == *crux).flat_map(|set| &set.readings);
            named.any(|name| name.text == reading.name.text)
                || reading.circular_for.iter().any(|name| name.text == claim.name.text)
                || self.layer_of(reading.span) > self.layer_of(claim.span)
                    && cited(&reading.grounds.evidence).iter().any(|it| passages.contains(it))
        })
    }

    /// The readings without grounds, and the other clauses without any, by file.
    pub fn groundless(&self) -> (Vec<ReadingId>, Vec<&Name>) {
        // A line of grounds that did not parse may have been meant for any of them.
        let misread: FxHashSet<_> =
            self.diagnostics.iter().filter(|it| it.is_error()).map(|it| it.span().file).collect();
        let can_be_taken = |id: &ReadingId| self.crux(id.crux).allows(&[id.index]);
        let readings = (self.cruxes.iter().flat_map(Crux::reading_ids).filter(can_be_taken)).filter(|id| {
            self.reading_evidence(*id).is_empty() && !misread.contains(&self.reading(*id).span.file)
        });
        let mut clauses: Vec<_> = (self.clause_ids())
            .filter(|id| self.entry(*id).context.reading.is_none() && self.evidence(*id).is_empty())
            .map(|id| &self.clause(id).name)
            .filter(|name| !misread.contains(&name.span.file))
            .collect();
        clauses.sort_by_key(|name| name.span);
        (readings.collect(), clauses)
    }
}
