//! The static site and the TEI.

mod figures;
mod fixtures;
mod folder;
mod site;
mod tei;

use fixtures::{HOSTILE, all_in_tei, files_in, publish, race};

/// The values of every attribute of this name.
fn attributes<'a>(markup: &'a str, name: &str) -> Vec<&'a str> {
    markup.split(&format!(" {name}=\"")).skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

/// The text of well-formed XML, and the names of its elements.
fn read_xml(xml: &str) -> (String, Vec<String>) {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(xml, options).unwrap();
    let text = document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect();
    let elements = document.descendants().filter(|node| node.is_element());
    (text, elements.map(|element| element.tag_name().name().to_owned()).collect())
}
