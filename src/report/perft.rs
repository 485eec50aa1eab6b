//! The report of `perft`.

use serde::Serialize;

use super::Report;
use super::document::{Document, Medium, Table};
use super::provenance::Provenance;
use crate::study::RuleSet;

#[derive(Serialize)]
pub struct PerftReport<'a> {
    #[serde(skip)]
    pub rules: RuleSet<'a>,
    pub max_turns: u32,
    pub counts: Vec<u64>,
}

impl Report for PerftReport<'_> {
    fn compose(&self, document: &mut Document, medium: Medium) {
        document.table(0, self.data());
        if medium == Medium::Terminal {
            document.conjectures(&self.rules.conjectures());
        }
    }

    fn json(&self, arguments: &[String]) -> serde_json::Value {
        Provenance::new(arguments, &self.rules).above(self)
    }

    fn data(&self) -> Table {
        let mut table = Table::new(["depth", "sequences"]);
        (1..)
            .zip(&self.counts)
            .for_each(|(depth, count)| table.push([depth, *count].map(|it| it.to_string())));
        table
    }
}
