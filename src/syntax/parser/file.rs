//! The top level of a file, and the declarations that it shares with readings.

use super::grounds::{evidence, is_ground, objection};
use super::{Parsed, Parser, R};
use crate::diagnostic::{FileId, Span};
use crate::syntax::grammar::Node;
use crate::syntax::layout::{Line, Token, outline};
use crate::syntax::{Basis, Choice, Citation, File, Heading, Item, ReadingSet, Setting, faults};

impl Parser {
    pub(super) fn file(&mut self, id: FileId, tokens: Vec<Token>) -> File {
        let lines = &outline(tokens, &mut self.faults);
        let mut file = File::default();
        let start = lines.first().map_or(Span::new(id, 0..0), Line::head);
        let mut version = None;
        if let Some(fault) = lines.first().and_then(faults::other_version) {
            // A later language may mean something else by every line.
            self.faults = vec![fault];
            return file;
        }
        self.each_declaration(R::in_file, lines, |parser, mut node, line| match node.rule {
            R::Ludus => parser.once(&mut version, Some(line.head()), line),
            R::Game | R::Variant | R::Part => parser.once(&mut file.heading, Some(heading(&mut node)), line),
            _ if is_ground(&node) => parser.ground(node, line, &mut file.grounds),
            _ => parser.item(node, line).map(|item| file.items.push(item)),
        });
        // A misspelt version or heading has been reported already.
        let opening_end = lines.iter().take(2).next_back().map_or(0, |line| line.head().end);
        let is_reported =
            self.faults.iter().any(|fault| lines.is_empty() || fault.span().start <= opening_end);
        if version != Some(start) && !is_reported {
            self.report(faults::missing_version(start));
        }
        if file.heading.is_none() && !is_reported && version.is_some() {
            self.report(faults::missing_heading(start));
        }
        file
    }

    pub(super) fn item(&mut self, mut node: Node, line: &Line) -> Parsed<Item> {
        Ok(match node.rule {
            R::Source => Item::Source { name: node.name(), path: node.plain_string() },
            R::Include => Item::Include(node.plain_string()),
            R::Readings => Item::ReadingsFrom(node.plain_string()),
            R::Crux => Item::Crux(self.crux(node, line)?),
            R::Choose | R::Reading if node.has(R::Reading) => Item::Reading {
                crux: node.name(),
                chosen: node.rule == R::Choose,
                reading: self.reading(node, line),
            },
            R::Choose => Item::Choose(choice(&mut node)),
            R::Fix => Item::Fix(choice(&mut node)),
            R::Drop if node.has(R::Crux) => Item::DropCrux(node.names()),
            R::Drop => Item::Drop(node.names()),
            R::Set if node.has(R::Aside) => {
                let (source, passage) = (node.name(), node.name());
                let citation = Citation { source, passage, quotation: None, emending: None };
                Item::SetAside { citation, reason: node.string() }
            }
            R::Set => Item::Set(self.setting(&mut node)?),
            R::Carried if node.has(R::By) => Item::CarriedOver(evidence(node, Basis::CarriedOver)),
            R::Carried => Item::CarriedOver(evidence(node, Basis::Conjecture)),
            R::Parallel => Item::Parallel { source: node.name(), reason: node.string() },
            R::Against => Item::Against(objection(node)),
            R::Under => {
                let (lines, mut items) = (self.braces(line)?, Vec::new());
                self.each_declaration(R::in_under, lines, |parser, node, line| {
                    parser.item(node, line).map(|item| items.push(item))
                });
                Item::Under { condition: reading_set(&mut node), items }
            }
            R::Example => Item::Example(self.script(node, line)?),
            R::Snapshot => Item::Snapshot(self.script(node, line)?),
            R::Measure => Item::Measure(self.measure(node, line)?),
            R::Advice => Item::Advice(self.advice(node, line)?),
            R::Claim => Item::Claim(self.claim(node, line)?),
            R::Replace => {
                node.first();
                Item::Replace(self.clause(node, line)?)
            }
            _ => Item::Clause(self.clause(node, line)?),
        })
    }

    pub(super) fn setting(&mut self, node: &mut Node) -> Parsed<Setting> {
        Ok(Setting { param: node.name(), value: self.expression(node)? })
    }
}

fn heading(node: &mut Node) -> Heading {
    let title = node.string();
    match node.rule {
        R::Variant => Heading::Variant { title, base: node.plain_string() },
        R::Part => Heading::Part { title, whole: node.plain_string() },
        _ => Heading::Game { title },
    }
}

pub fn choice(node: &mut Node) -> Choice {
    Choice { crux: node.name(), reading: node.name() }
}

pub fn reading_set(node: &mut Node) -> ReadingSet {
    ReadingSet { crux: node.name(), readings: node.names() }
}
