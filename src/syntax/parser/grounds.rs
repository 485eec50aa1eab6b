//! Citations, reasons and remarks.

use super::{Parsed, Parser, R};
use crate::syntax::grammar::Node;
use crate::syntax::layout::Line;
use crate::syntax::{Basis, Bearing, Certainty, Citation, Evidence, Grounds, Objection};

const BASES: &[(R, Basis)] = &[
    (R::Cite, Basis::Attested),
    (R::Inferred, Basis::Inferred),
    (R::Supplied, Basis::Supplied),
    (R::Conjecture, Basis::Conjecture),
];
const CERTAINTIES: &[(R, Certainty)] = &[
    (R::High, Certainty::High),
    (R::Medium, Certainty::Medium),
    (R::Low, Certainty::Low),
    (R::Unknown, Certainty::Unknown),
];

pub fn is_ground(line: &Node) -> bool {
    matches!(line.rule, R::Against | R::Says | R::Worded | R::Note | R::Proposed | R::Certainty)
        || BASES.iter().any(|(keyword, _)| *keyword == line.rule)
}

pub fn evidence(mut node: Node, basis: Basis) -> Evidence {
    let reason = (basis > Basis::CarriedOver).then(|| node.string());
    let citation = node.optional_name().map(|source| Citation {
        source,
        passage: node.name(),
        quotation: node.optional_string(),
        emending: node.optional_string(),
    });
    Evidence { basis, reason, citation, bearing: Bearing::Direct, span: node.span }
}

pub fn objection(mut node: Node) -> Objection {
    let (source, passage) = (node.name(), node.name());
    // Empty words let a reason be given for the whole passage.
    let quotation = node.optional_string().filter(|words| !words.text.is_empty());
    let emending = if node.has(R::Emending) { node.optional_string() } else { None };
    let citation = Citation { source, passage, quotation, emending };
    Objection { citation, reason: node.optional_string(), span: node.span }
}

impl Parser {
    pub(super) fn ground(&mut self, mut node: Node, line: &Line, into: &mut Grounds) -> Parsed<()> {
        match node.rule {
            _ if let Some(basis) = node.which(BASES) => into.evidence.push(evidence(node, basis)),
            R::Against => into.against.push(objection(node)),
            R::Says => self.once(&mut into.says, node.optional_string(), line)?,
            R::Worded => self.once(&mut into.worded, node.optional_string(), line)?,
            R::Proposed => self.once(&mut into.proposer, node.optional_string(), line)?,
            R::Certainty => self.once(&mut into.certainty, node.which(CERTAINTIES), line)?,
            _ => into.notes.push(node.string()),
        }
        Ok(())
    }

    /// Reads the braces of a declaration: gathers its grounds, and returns what the other lines make.
    pub(super) fn body<'a, T>(
        &mut self,
        block: R,
        line: &'a Line,
        grounds: &mut Grounds,
        mut make: impl FnMut(&mut Self, Node, &'a Line) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let made = self.each(block, line, |parser, node, line| match is_ground(&node) {
            true => parser.ground(node, line, grounds).map(|()| None),
            false => make(parser, node, line).map(Some),
        })?;
        Ok(made.into_iter().flatten().collect())
    }
}
