//! The declarations of one file, as a tree.

use lsp_types::{DocumentSymbol, SymbolKind};

use super::positions::Text;
use crate::diagnostic::{FileId, Span};
use crate::syntax::{self, Item, Reading, Word};

pub fn symbols(text: &Text) -> Vec<DocumentSymbol> {
    Outliner(text).items(&syntax::parse(FileId::default(), &text.decoded, &mut Vec::new()).items)
}

struct Outliner<'a>(&'a Text);

impl Outliner<'_> {
    fn items(&self, items: &[Item]) -> Vec<DocumentSymbol> {
        let mut symbols = Vec::new();
        for item in items {
            let leaf = |name, detail, kind, span| self.symbol(name, detail, kind, span, Vec::new());
            symbols.extend(match item {
                Item::Clause(clause) | Item::Replace(clause) => {
                    let keywords =
                        &self.0.decoded[clause.span.start as usize..clause.name.span.start as usize];
                    leaf(&clause.name, keywords.trim(), SymbolKind::FUNCTION, clause.span)
                }
                Item::Crux(crux) => {
                    let readings = crux.readings.iter().filter_map(|reading| self.reading(reading)).collect();
                    self.symbol(&crux.name, &crux.question.text, SymbolKind::ENUM, crux.span, readings)
                }
                Item::Reading { reading, .. } => self.reading(reading),
                Item::Under { items, .. } => {
                    symbols.extend(self.items(items));
                    continue;
                }
                Item::Example(script) => leaf(&script.title, "example", SymbolKind::EVENT, script.span),
                Item::Snapshot(script) => leaf(&script.title, "snapshot", SymbolKind::EVENT, script.span),
                Item::Measure(measure) => leaf(&measure.name, "measure", SymbolKind::NUMBER, measure.span),
                Item::Claim(claim) => leaf(&claim.name, "claim", SymbolKind::BOOLEAN, claim.span),
                Item::Source { name, path } => leaf(name, &path.text, SymbolKind::MODULE, name.span),
                Item::Include(path) => leaf(path, "include", SymbolKind::FILE, path.span),
                _ => None,
            });
        }
        symbols
    }

    fn reading(&self, reading: &Reading) -> Option<DocumentSymbol> {
        let clauses = self.items(&reading.items);
        self.symbol(&reading.name, &reading.summary.text, SymbolKind::ENUM_MEMBER, reading.span, clauses)
    }

    /// `None` for an empty title, which editors refuse.
    fn symbol(
        &self,
        name: &Word,
        detail: &str,
        kind: SymbolKind,
        span: Span,
        children: Vec<DocumentSymbol>,
    ) -> Option<DocumentSymbol> {
        // By way of JSON, since the struct cannot be written out without naming a deprecated field.
        let symbol = serde_json::json!({
            "name": name.text,
            "detail": detail,
            "kind": kind,
            "range": self.0.range(span),
            "selectionRange": self.0.range(name.span),
        });
        let symbol = serde_json::from_value(symbol).ok().filter(|_| !name.text.trim().is_empty())?;
        Some(DocumentSymbol { children: Some(children), ..symbol })
    }
}
