//! Every crux with its readings and their grounds, as an article prints them.

use itertools::{Itertools, chain};

use super::{CruxFacts, ReadingFacts, notes};
use crate::apparatus::grounds::Depth;
use crate::corpus::Corpus;
use crate::report::document::{Document, Style};
use crate::report::phrases::framed;
use crate::study::RuleSet;

pub(super) fn add_apparatus(document: &mut Document, RuleSet { apparatus, choices, .. }: &RuleSet) {
    document.title(&format!("{}: apparatus", apparatus.title())).paragraphs(0, notes(apparatus));
    document.paragraphs(
        0,
        apparatus.cruxes().next().is_none().then_some("No place in these rules is marked as doubtful."),
    );
    for (number, crux) in (1..).zip(apparatus.cruxes()) {
        let CruxFacts { name, question, support, readings, .. } = CruxFacts::new(apparatus, choices, crux);
        document.subsection(&format!("{number}. {question} ({name})"));
        document.grounds(support.remarks(Depth::Quotation), 2).paragraphs(2, &support.notes);
        for ReadingFacts { name, summary, chosen, control, requires, excludes, support, .. } in readings {
            let proposer = support.proposer.as_ref().map(|name| format!("proposed by {name}"));
            let mut remarks =
                chain![chosen.then_some("in force"), control.then_some("a control"), proposer.as_deref()];
            let remarks = framed(" (", &remarks.join("; "), ")");
            let needs = framed(" It needs ", &requires.join(" and "), ".");
            let excludes = framed(" It excludes ", &excludes.join(" and "), ".");
            let text = format!("{name}{remarks}: {summary}{needs}{excludes}");
            document.styled("  ", &text, vec![(0..name.len(), Style::Strong)]);
            document.grounds(support.remarks_or_lack(Depth::Quotation), 4).paragraphs(6, &support.notes);
        }
    }
    let caveat = " No transcription was attached, so its quotations are unverified.";
    let cited = |it: &Corpus| format!("{}.{}", it.bibliography(), if it.is_attached() { "" } else { caveat });
    document.list("Sources", apparatus.corpora.iter().map(|source| cited(&source.corpus)).collect());
}
