//! XML as a tree, with its faults put in a scholar's words. Nothing that a document points to is ever fetched.

use std::borrow::Cow;
use std::collections::BTreeSet;

use html5ever::data::NAMED_ENTITIES;
use roxmltree::{Document, Error, Node, ParsingOptions};
use rustc_hash::FxHashMap;

use super::{MAX_DEPTH, MAX_NODES, MAX_TEXT_BYTES, too_deep, too_many_nodes};

/// How deep the parser lets entities stand within one another.
const ENTITY_DEPTH: usize = 10;
const MAX_ENTITIES: usize = 3000;

pub fn parse(xml: &str) -> Result<Document<'_>, String> {
    let trimmed = xml.trim_start();
    let document = parse_plainly(trimmed).map_err(|error| {
        if error == Error::NodesLimitReached {
            return too_many_nodes();
        }
        let (line, cause) = explain(&error, trimmed);
        let line = line + xml[..xml.len() - trimmed.len()].matches('\n').count();
        format!("its XML is faulty at line {line}: {cause}")
    })?;
    let mut open = Vec::new();
    for node in document.descendants() {
        while open.last().is_some_and(|last| Some(*last) != node.parent()) {
            open.pop();
        }
        open.push(node);
        if open.len() > MAX_DEPTH {
            return Err(too_deep());
        }
    }
    Ok(document)
}

fn parse_plainly(xml: &str) -> Result<Document<'_>, Error> {
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES as u32, ..ParsingOptions::default() };
    Document::parse_with_options(xml, options)
}

/// The line of a fault, and its cause.
fn explain(error: &Error, xml: &str) -> (usize, String) {
    let (line, last_line) = (error.pos().row as usize, xml.trim_end().lines().count());
    // The parser names the open element only when the wrong one is closed.
    let unclosed = |xml: &str| match parse_plainly(&format!("{xml}</_>")) {
        Err(Error::UnexpectedCloseTag(open, ..)) => format!("the file ends, and `<{open}>` is never closed"),
        _ => "the file ends too soon".to_owned(),
    };
    match error {
        Error::UnexpectedCloseTag(expected, found, _) => {
            (line, format!("expected </{expected}>, found </{found}>"))
        }
        Error::UnclosedRootNode | Error::NoRootNode => (last_line, unclosed(xml)),
        Error::UnexpectedEndOfStream => (last_line, unclosed(&xml[..xml.rfind('<').unwrap_or(0)])),
        Error::UnknownEntityReference(name, _) => (
            line,
            format!(
                "`&{name};` is not defined in this file, and ludus reads no other; write out what it stands for"
            ),
        ),
        Error::MalformedEntityReference(_) => (line, "an `&` stands alone; write it `&amp;`".to_owned()),
        _ => {
            let rest = xml.lines().nth(line.saturating_sub(1)).unwrap_or_default().chars();
            let near: String = rest.skip((error.pos().col as usize).saturating_sub(30)).take(60).collect();
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            (line, format!("{cause}, near `{}`", near.trim()))
        }
    }
}

/// Refuses a document whose entities would swell it. One that relies on a DTD elsewhere is given the standard
/// names of characters, such as `&aelig;`. Lines keep their numbers.
pub fn with_safe_entities(xml: &str) -> Result<Cow<'_, str>, String> {
    let doctype = prolog(xml).find(|(_, markup)| markup.starts_with("<!DOCTYPE"));
    let Some((doctype, _)) = doctype else { return Ok(xml.into()) };
    let declarations = xml.match_indices("<!ENTITY").map(|(start, keyword)| &xml[start + keyword.len()..]);
    if declarations.clone().count() > MAX_ENTITIES {
        return Err(format!("it declares over {MAX_ENTITIES} entities"));
    }
    let declared: Vec<(&str, &str)> = declarations.filter_map(declaration).collect();
    let mut sizes = FxHashMap::<&str, usize>::default();
    let added = |text: &str, sizes: &FxHashMap<&str, usize>| {
        references(text)
            .filter_map(|name| sizes.get(name))
            .fold(0, |sum: usize, size| sum.saturating_add(*size))
    };
    for _ in 0..ENTITY_DEPTH {
        for (name, value) in &declared {
            let size = added(value, &sizes).saturating_add(value.len() + 1);
            sizes.entry(name).and_modify(|known| *known = size.max(*known)).or_insert(size);
        }
    }
    if added(xml, &sizes) > MAX_TEXT_BYTES {
        return Err(format!("its entities would swell it by over {} MB", MAX_TEXT_BYTES >> 20));
    }

    let standard = |name: &str| {
        let (first, second) = NAMED_ENTITIES.get(&format!("{name};"))?;
        let value: String =
            [first, second].iter().filter(|it| ***it != 0).map(|it| format!("&#{it};")).collect();
        Some(format!("<!ENTITY {name} \"{value}\">"))
    };
    let undeclared: BTreeSet<&str> = references(xml).filter(|name| !sizes.contains_key(name)).collect();
    let supplied: String = undeclared.into_iter().filter_map(standard).collect();
    let Some(end) = xml[doctype..].find(['[', '>']).map(|end| doctype + end) else { return Ok(xml.into()) };
    let (start, rest) = xml.split_at(end);
    Ok(match rest.strip_prefix('[') {
        Some(rest) => format!("{start}[{supplied}{}", without_parameter_entities(rest)),
        None => format!("{start} [{supplied}]{rest}"),
    }
    .into())
}

/// The name and value of an entity, from what follows `<!ENTITY`.
fn declaration(rest: &str) -> Option<(&str, &str)> {
    let (name, rest) = rest.trim_start().split_once(char::is_whitespace)?;
    let rest = rest.trim_start();
    let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    Some((name, rest[1..].split_once(quote)?.0))
}

fn references(text: &str) -> impl Iterator<Item = &str> {
    text.split('&').skip(1).filter_map(|rest| Some(rest.split_once(';')?.0))
}

/// Drops each `%name;` among the declarations with which `rest` begins: they only call for other files.
fn without_parameter_entities(rest: &str) -> String {
    let mut kept = String::with_capacity(rest.len());
    let mut rest = rest;
    loop {
        let next = rest.trim_start();
        kept.push_str(&rest[..rest.len() - next.len()]);
        let end = match next.as_bytes().first() {
            Some(b'%') => next.find(';').map(|end| end + 1),
            Some(b'<') => markup_length(next),
            _ => None,
        };
        let Some(end) = end else { return kept + next };
        kept.push_str(if next.starts_with('<') { &next[..end] } else { "" });
        rest = &next[end..];
    }
}

/// The length of the comment, declaration or tag with which a text begins. A DOCTYPE ends at its `[`.
fn markup_length(text: &str) -> Option<usize> {
    if text.starts_with("<!--") {
        return text.find("-->").map(|end| end + 3);
    }
    let mut quote = None;
    let ends = |sign: char| match quote {
        Some(open) => {
            quote = Some(open).filter(|open| *open != sign);
            false
        }
        None => {
            quote = Some(sign).filter(|sign| matches!(sign, '"' | '\''));
            matches!(sign, '>' | '[')
        }
    };
    text.find(ends).map(|end| end + 1)
}

/// Each declaration or comment with which a text begins, and then its first tag: where it starts, and all from there.
fn prolog(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let first = Some(text.trim_start()).filter(|text| text.starts_with('<'));
    let pieces = std::iter::successors(first, |markup| {
        let rest = &markup[markup_length(markup).filter(|_| markup[1..].starts_with(['?', '!']))?..];
        Some(&rest[rest.find('<')?..])
    });
    pieces.map(|markup| (text.len() - markup.len(), markup))
}

/// What stands between the brackets of a document's first tag, if only declarations and comments come before.
pub fn first_tag(text: &str) -> Option<&str> {
    prolog(text).last()?.1[1..].split('>').next().filter(|tag| tag.starts_with(char::is_alphabetic))
}

pub fn without_comments(text: &str) -> String {
    let mut pieces = text.split("<!--");
    let first = pieces.next().unwrap_or_default();
    [first].into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1))).collect()
}

/// Why XML of a kind that is not read is refused.
pub fn refusal(root: Node<'_, '_>) -> String {
    let namespace = root.tag_name().namespace().unwrap_or_default();
    let kind = match name(root) {
        "mets" => "METS, which only lists the files of a book",
        "document" if namespace.contains("abbyy") => "ABBYY FineReader XML",
        "document" | "wordDocument" | "package"
            if namespace.contains("word") || namespace.contains("office") =>
        {
            "a word processor's XML"
        }
        "DjVuXML" => "DjVu XML",
        "svg" => "an SVG drawing",
        _ if namespace.contains("docbook") => "DocBook",
        _ => "XML of a kind that ludus does not read",
    };
    format!(
        "it is {kind} (its root element is `<{}>`); attach TEI, PAGE, ALTO, hOCR, HTML or plain text",
        name(root)
    )
}

/// Without its prefix; empty for anything but an element.
pub fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub fn children<'a, 'x>(node: Node<'a, 'x>, called: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| name(*child) == called)
}

/// All the text within a node, piece by piece.
pub fn texts<'a>(node: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    node.descendants().filter(Node::is_text).filter_map(|text| text.text())
}

pub fn is_blank(node: Node<'_, '_>) -> bool {
    texts(node).all(|text| text.trim().is_empty())
}
