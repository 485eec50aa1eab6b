//! What is said of a name, and above all the passage behind it.

use super::Cursor;
use super::names::{Named, Slot, Surroundings};
use crate::apparatus::Apparatus;
use crate::apparatus::grounds::AgainstNote;
use crate::compile::{FUNCTIONS, NAMES};
use crate::corpus::{Corpus, Passage};
use crate::diagnostic::Span;
use crate::report::writers::escape_markdown;
use crate::syntax::{Basis, Bearing, Evidence, TokenKind};

/// In Markdown, with the word that it is about.
pub fn hover(cursor: &Cursor) -> Option<(String, Span)> {
    let (around, apparatus) = (Surroundings::of(cursor), &cursor.apparatus);
    let at = around.at.as_ref()?;
    let mut things = around.named(apparatus);
    if at.kind == TokenKind::String {
        let mut quoting = apparatus.citations().filter(|citation| {
            citation.quotation.iter().chain(&citation.emending).any(|words| words.span == at.span)
        });
        let passage = quoting.next().and_then(|citation| apparatus.passage(citation));
        things.extend(passage.map(|(corpus, passage)| Named::Passage(corpus, passage)));
    }
    let mut accounts: Vec<String> = things.iter().map(|thing| describe(thing, apparatus)).collect();
    if accounts.is_empty() && around.slot() == Slot::Value {
        let built_in = NAMES.iter().chain(FUNCTIONS).filter(|(name, _)| *name == at.text);
        accounts.extend(built_in.map(|(name, meaning)| format!("**{name}**: {meaning}")));
    }
    (!accounts.is_empty()).then(|| (accounts.join("\n\n---\n\n"), at.span))
}

/// In Markdown.
pub fn describe(thing: &Named, apparatus: &Apparatus) -> String {
    let (name, span) = thing.declared(apparatus);
    let name = escape_markdown(name);
    let (mut paragraphs, mut against) = (Vec::new(), Vec::new());
    let titled = |kind: &str, text: &str| format!("**{kind} {name}**: {}", escape_markdown(text));
    let evidence: &[Evidence] = match *thing {
        Named::Passage(corpus, passage) => return describe_passage(corpus, passage),
        Named::Source(source) => return escape_markdown(&source.corpus.bibliography().to_string()),
        Named::Local(_) => return declaring_line(apparatus, span),
        Named::Clause(id) | Named::Member(_, id) => {
            paragraphs.push(declaring_line(apparatus, span));
            let reading = apparatus.entry(id).context.reading;
            paragraphs
                .extend(reading.map(|reading| format!("Under `{}`.", apparatus.reading_label(reading))));
            paragraphs
                .extend(apparatus.clause(id).grounds.says.iter().map(|says| escape_markdown(&says.text)));
            against.extend(apparatus.against_clause(id));
            apparatus.evidence(id)
        }
        Named::Crux(crux) => {
            paragraphs.push(titled("crux", &crux.question.text));
            let readings = crux.readings.iter().enumerate().map(|(index, reading)| {
                let mark = if index == crux.default { " (default)" } else { "" };
                format!("- `{}`{mark}: {}", reading.name.text, escape_markdown(&reading.summary.text))
            });
            paragraphs.push(readings.collect::<Vec<_>>().join("\n"));
            &crux.grounds.evidence
        }
        Named::Reading(id) => {
            let label = escape_markdown(&apparatus.reading_label(id));
            paragraphs.push(format!("**{label}**: {}", escape_markdown(&apparatus.reading(id).summary.text)));
            against.extend(apparatus.against_reading(id));
            apparatus.reading_evidence(id)
        }
        Named::Measure(measure) => {
            paragraphs.push(titled("measure", &measure.description.text));
            &measure.grounds.evidence
        }
        Named::Advice(advice) => {
            paragraphs.push(titled("advice", &advice.statement.text));
            &advice.grounds.evidence
        }
        Named::Claim(claim) => {
            paragraphs.push(titled("claim", &claim.statement.text));
            &claim.grounds.evidence
        }
    };
    if evidence.is_empty() && matches!(thing, Named::Clause(_) | Named::Reading(_)) {
        paragraphs.push("*No grounds are given.*".to_owned());
    }
    for evidence in evidence {
        paragraphs.extend(lead(evidence));
        let passage = evidence.citation.as_ref().and_then(|citation| apparatus.passage(citation));
        paragraphs.extend(passage.map(|(corpus, passage)| describe_passage(corpus, passage)));
    }
    paragraphs.extend(
        against.iter().map(|it| format!("- {}", escape_markdown(&AgainstNote::of(apparatus, it).line()))),
    );
    paragraphs.join("\n\n")
}

/// What stands before a passage, unless the passage simply attests.
fn lead(evidence: &Evidence) -> Option<String> {
    let basis = match evidence.basis {
        Basis::Attested => return None,
        Basis::CarriedOver => "Said",
        Basis::Inferred => "Inferred",
        Basis::Supplied => "Supplied",
        Basis::Conjecture => "Conjecture",
    };
    let label = match (&evidence.bearing, &evidence.reason) {
        (Bearing::Direct, _) => basis.to_owned(),
        (Bearing::SaidOf(game), None) => format!("{basis} of {}", escape_markdown(game)),
        (Bearing::SaidOf(game), Some(_)) => format!("{basis}, for {}", escape_markdown(game)),
        (Bearing::CarriesFrom(game), None) => format!("Carried over from {} by", escape_markdown(game)),
        (Bearing::CarriesFrom(game), Some(_)) => {
            format!("Carried over from {} by conjecture", escape_markdown(game))
        }
    };
    let reason = evidence.reason.iter().map(|reason| format!(" {}", escape_markdown(&reason.text)));
    Some(format!("*{label}:*{}", reason.collect::<String>()))
}

fn describe_passage(corpus: &Corpus, passage: &Passage) -> String {
    let place = format!("{} {}", corpus.short_name(), passage.page);
    let mut paragraphs = vec![format!("**{}** (`{}`)", escape_markdown(place.trim()), passage.id)];
    let ends = [&passage.opens, &passage.closes].into_iter().flatten().cloned().collect::<Vec<_>>();
    let words = passage.text_with_doubts().unwrap_or_else(|| ends.join(" … "));
    paragraphs.extend((!words.is_empty()).then(|| format!("> {}", escape_markdown(&words))));
    paragraphs.extend(passage.translation.iter().map(|translation| {
        format!("{} *({})*", escape_markdown(&translation.text), escape_markdown(&translation.credit()))
    }));
    paragraphs.join("\n\n")
}

fn declaring_line(apparatus: &Apparatus, name: Span) -> String {
    let line = apparatus.sources.locate(name).line - 1;
    let text = apparatus.sources.file(name.file).text.lines().nth(line).unwrap_or_default();
    format!("```lud\n{}\n```", text.trim().trim_end_matches(['{', ' ']))
}
