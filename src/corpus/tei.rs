//! The running text of a transcription in TEI.

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::plain_text::join_broken_words;
use crate::input::printable;

/// What is not the author's text: the header, furniture, notes, deletions and rejected readings.
const LEFT_OUT: [&str; 9] =
    ["teiHeader", "facsimile", "standOff", "fw", "note", "figure", "del", "rdg", "gap"];
/// In a `choice`, these give way to the editor's correction or expansion, and `reg` to the original spelling.
const NOT_CHOSEN: [&str; 4] = ["sic", "abbr", "am", "reg"];
/// Elements whose edges part words, unless they say `break="no"`.
const PARTING: [&str; 13] =
    ["p", "ab", "div", "head", "l", "lg", "item", "cell", "row", "lb", "pb", "cb", "gap"];
/// Stands where `break="no"` was, until the white space around it has been removed.
const NO_BREAK: char = '\0';

pub fn is_xml(transcription: &str) -> bool {
    ["<?xml", "<TEI", "<tei", "<!DOCTYPE", "<!--", "<text"]
        .iter()
        .any(|start| transcription.trim_start().starts_with(start))
}

/// One line of text, or why there is none.
pub fn running_text(xml: &str) -> Result<String, String> {
    let mut reader = Reader::from_str(xml);
    let fault = |position: u64, cause: &dyn std::fmt::Display| {
        let line = xml[..xml.floor_char_boundary(position as usize)].matches('\n').count() + 1;
        format!("its XML is faulty at line {line}: {cause}")
    };
    let mut text = String::new();
    // The open elements, each with whether its contents are left out.
    let mut open: Vec<(String, bool)> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|error| fault(reader.error_position(), &error))?;
        let (parent, hidden) = open.last().map_or(("", false), |(name, hidden)| (name.as_str(), *hidden));
        match event {
            Event::Start(element) => {
                let name = element.local_name().into_inner();
                let left_out = LEFT_OUT.contains(&name) || (parent == "choice" && NOT_CHOSEN.contains(&name));
                text.extend(edge(&element).filter(|_| !hidden));
                open.push((name.to_owned(), hidden || left_out));
            }
            Event::End(_) => {
                text.extend((!hidden && PARTING.contains(&parent)).then_some(' '));
                open.pop();
            }
            Event::Eof if open.is_empty() => break,
            Event::Eof => {
                return Err(fault(reader.buffer_position(), &format!("`<{parent}>` is never closed")));
            }
            _ if hidden => {}
            Event::Empty(element) => text.extend(edge(&element)),
            // White space between alternatives is only layout.
            Event::Text(_) if matches!(parent, "choice" | "app" | "subst") => {}
            Event::Text(words) => text.push_str(&words.xml10_content()),
            Event::CData(words) => text.push_str(&words.xml10_content()),
            Event::GeneralRef(entity) => {
                text.push_str(&resolve(&entity).map_err(|cause| fault(reader.buffer_position(), &cause))?);
            }
            _ => {}
        }
    }
    let pieces = text.split(NO_BREAK).map(|piece| piece.trim().trim_end_matches('-'));
    let text = printable(&pieces.collect::<String>());
    Ok(join_broken_words(&text.split_whitespace().collect::<Vec<_>>()))
}

/// What an element's start leaves in the text.
fn edge(element: &BytesStart<'_>) -> Option<char> {
    let unbroken =
        element.try_get_attribute("break").ok().flatten().is_some_and(|answer| answer.value == "no");
    PARTING.contains(&element.local_name().into_inner()).then_some(if unbroken { NO_BREAK } else { ' ' })
}

/// Entities that a document declares for itself are not expanded, so it can neither read files nor swell.
fn resolve(entity: &BytesRef<'_>) -> Result<String, String> {
    let name = entity.xml10_content();
    let character = entity.resolve_char_ref().ok().flatten().map(String::from);
    character
        .or(resolve_predefined_entity(&name).map(str::to_owned))
        .ok_or_else(|| format!("`&{name};` is not one of XML's own entities; write the character itself"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_edited_text_is_kept() {
        let xml = "<TEI><teiHeader><title>Eclogae</title></teiHeader><text><p><hi>O</hi>mnia vin-\n \
            <pb break='no'/><fw>ECLOGA</fw> <lb break='no'/>cit <choice>\n<sic>amar</sic>\n<corr>amor</corr></choice>\
            <note>non</note></p><p>&amp;<lb/>no&#x17F; <app><lem>cedamus</lem><rdg>credamus</rdg></app></p></text></TEI>";
        assert_eq!(running_text(xml).unwrap(), "Omnia vincit amor & noſ cedamus");
    }

    #[test]
    fn faults_have_a_line() {
        assert!(running_text("<TEI>\n<p>amor</hi></TEI>").unwrap_err().contains("line 2"));
        assert!(running_text("<TEI>\n\n<p>amor").unwrap_err().contains("line 3: `<p>` is never closed"));
        assert!(running_text("<TEI>&own;</TEI>").unwrap_err().contains("`&own;`"));
    }
}
