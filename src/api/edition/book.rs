//! All that the templates are told of one game, short of what comes from playing it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Volume;
use super::cruxes::{CruxEntry, Interpretation};
use super::rules::RulesPage;
use super::text::Text;
use crate::apparatus::grounds::{Conjecture, Support, conjectures};
use crate::corpus::Bibliography;
use crate::report::primer::{Lesson, Primer};
use crate::report::provenance::{FileHash, Provenance};

/// A source.
#[derive(Clone, Serialize)]
pub struct Work<'a> {
    /// The name by which the game cites it.
    source: &'a str,
    pub file: String,
    bibliography: &'a Bibliography,
    is_attached: bool,
}

#[derive(Serialize)]
pub struct Book<'a> {
    pub folder: String,
    title: &'a str,
    support: Support,
    primer: Primer,
    lesson: Lesson,
    text: Text<'a>,
    rulebook: RulesPage,
    pub cruxes: Vec<CruxEntry>,
    interpretations: Vec<Interpretation>,
    conjectures: Vec<Conjecture>,
    pub works: Vec<Work<'a>>,
    /// That of each source.
    languages: BTreeMap<&'a str, Option<&'a str>>,
    proposers: BTreeSet<&'a str>,
    /// For the translations.
    credits: BTreeSet<String>,
    pub files: Vec<FileHash>,
}

pub fn books(volumes: &[Volume]) -> Vec<Book<'_>> {
    volumes
        .iter()
        .zip(super::volume::folder_names(volumes))
        .map(|(volume, folder)| Book::of(volume, folder))
        .collect()
}

impl<'a> Book<'a> {
    fn of(volume: &'a Volume, folder: String) -> Self {
        let Volume { apparatus, choices, game, interpretations, .. } = volume;
        let grounds = apparatus.document(apparatus.root).map(|it| it.grounds.clone()).unwrap_or_default();
        let works: Vec<_> = (apparatus.corpora.iter())
            .map(|source| Work {
                source: &source.name.text,
                file: source.corpus.file_name(),
                bibliography: source.corpus.bibliography(),
                is_attached: source.corpus.is_attached(),
            })
            .collect();
        let of_readings = apparatus.cruxes().flat_map(|crux| &crux.readings).map(|reading| &reading.grounds);
        let signed = of_readings.chain(game.clauses.iter().map(|id| &apparatus.clause(*id).grounds));
        let (text, provenance) = (Text::of(volume), Provenance::new(&[], &volume.rules()));
        Self {
            folder,
            title: apparatus.title(),
            support: Support::of(apparatus, &grounds),
            primer: Primer::of(apparatus, game),
            lesson: Lesson::of(&volume.rules()),
            credits: text.credits(),
            text,
            rulebook: RulesPage::of(volume),
            cruxes: (1..)
                .zip(apparatus.cruxes())
                .map(|(number, crux)| CruxEntry::of(volume, crux, number))
                .collect(),
            interpretations: interpretations.iter().map(Interpretation::of).collect(),
            conjectures: conjectures(apparatus, choices),
            languages: works
                .iter()
                .map(|work| (work.source, work.bibliography.language.as_deref()))
                .collect(),
            works,
            proposers: signed.filter_map(|grounds| Some(grounds.proposer.as_ref()?.text.as_str())).collect(),
            files: provenance.with_files_of(interpretations.iter().collect()).files,
        }
    }
}
