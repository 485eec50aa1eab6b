//! HTML: the words that a browser would show, without a page's furniture.

use std::sync::LazyLock;

use html5ever::tendril::TendrilSink;
use rustc_hash::FxHashMap;
use scraper::{ElementRef, Html, HtmlTreeSink, Node};

use super::furniture::{CAPTION, FIGURE, NOTE, PAGE_NUMBER, PageKind, is_mark};
use super::running::{Running, Seam};
use super::{MAX_DEPTH, MAX_NODES, hocr, too_deep, too_many_nodes};
use crate::corpus::gaps;

const INLINE: &str = "a abbr acronym b bdi bdo big cite code data dfn em font i ins kbd label mark nobr rb ruby s samp \
    small span strike strong sub sup time tt u var wbr picture math mi mn mo mrow";
const LINES: &str = "html body address article blockquote br center details dir div dl fieldset footer form h1 h2 h3 h4 \
    h5 h6 header hgroup hr legend main menu ol p pre section summary table tbody tfoot thead ul";
const CELLS: &str = "caption dd dt li td th tr";
const UNSEEN: &str =
    "head title meta link base script style template noscript col colgroup map area source track param";
const CONTROLS: &str = "nav button input select textarea dialog";
const PICTURES: &str = "img svg canvas object embed iframe video audio";
const MARK_OF_NOTE: &str = "mark of a note";
/// Elements that have no end tag.
const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
/// The parser slows with the depth of the tree, so that is looked at after this many bytes.
const CHUNK: usize = 8192;

#[derive(Clone, Copy)]
pub enum Role {
    /// Its edges part words so far.
    Text(Seam),
    /// The same, and white space between its children only lays out the file.
    Unspaced(Seam),
    Page,
    /// A word that was not read.
    Gap,
    /// A letter or more that was not read.
    Sign,
    Picture,
    LeftOut(&'static str),
    /// No part of what a reader sees.
    Unseen,
}

fn role_by_name(name: &str) -> Option<Role> {
    static ROLES: LazyLock<FxHashMap<&str, Role>> = LazyLock::new(|| {
        let lists = [
            (INLINE, Role::Text(Seam::Closed)),
            ("q", Role::Text(Seam::Edge)),
            (LINES, Role::Text(Seam::Line)),
            (CELLS, Role::Text(Seam::Cell)),
            (UNSEEN, Role::Unseen),
            (PICTURES, Role::Picture),
            (CONTROLS, Role::LeftOut("navigation")),
            ("del", Role::LeftOut("<del>")),
            ("aside rt rp", Role::LeftOut(NOTE)),
            ("figure", Role::LeftOut(FIGURE)),
            ("figcaption", Role::LeftOut(CAPTION)),
        ];
        lists.into_iter().flat_map(|(names, role)| names.split(' ').map(move |name| (name, role))).collect()
    });
    ROLES.get(name.rsplit(':').next()?).copied()
}

pub fn is_element(name: &str) -> bool {
    role_by_name(name).is_some()
}

pub fn read(html: &str, running: &mut Running) -> Result<(), String> {
    let is_xhtml = html.trim_start().starts_with("<?xml") || html.contains("http://www.w3.org/1999/xhtml");
    let document = if is_xhtml { parse(&with_end_tags(html)) } else { parse(html) }?;
    read_element(document.root_element(), 0, running)
}

fn parse(html: &str) -> Result<Html, String> {
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    let mut rest = html;
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK));
        parser.process(chunk.into());
        let document = parser.tokenizer.sink.sink.0.borrow();
        if document.tree.nodes().next_back().is_some_and(|newest| newest.ancestors().count() > MAX_DEPTH) {
            return Err(too_deep());
        }
        if document.tree.nodes().len() > MAX_NODES {
            return Err(too_many_nodes());
        }
        rest = after;
    }
    Ok(parser.finish())
}

/// In XHTML `<title/>` is empty, where in HTML it would hold the rest of the file.
fn with_end_tags(xhtml: &str) -> String {
    let mut html = String::with_capacity(xhtml.len());
    for piece in xhtml.split_inclusive("/>") {
        if let Some(open) = piece.strip_suffix("/>")
            && let Some((_, tag)) = open.rsplit_once('<').filter(|(_, tag)| !tag.contains('>'))
            && let Some(name) = tag.split_whitespace().next()
            && !VOID.split(' ').any(|void| void == name)
        {
            html.extend([open, "></", name, ">"]);
        } else {
            html.push_str(piece);
        }
    }
    html
}

/// What an element's attributes say of it, in the usage of EPUB, Project Gutenberg and Wikisource.
fn role_by_attributes(element: ElementRef<'_>) -> Option<Role> {
    let style = element.attr("style").unwrap_or_default().replace(' ', "").to_lowercase();
    if element.attr("hidden").is_some() || style.contains("display:none") {
        return Some(Role::LeftOut("hidden text"));
    }
    let is_raised = |it: ElementRef<'_>| it.value().name() == "sup";
    let parent = element.parent().and_then(ElementRef::wrap);
    if element.attr("href").is_some_and(|address| address.starts_with('#'))
        && parent.into_iter().chain(element.child_elements()).any(is_raised)
        && is_mark(element.text())
    {
        return Some(Role::LeftOut(MARK_OF_NOTE));
    }
    let labels = ["class", "role", "epub:type"].into_iter().filter_map(|key| element.attr(key));
    labels.flat_map(str::split_whitespace).find_map(|label| match label.trim_start_matches("doc-") {
        "pagenum" | "pageno" | "pagebreak" | "ws-pagenum" if is_brief(element) => {
            Some(Role::LeftOut(PAGE_NUMBER))
        }
        "fnanchor" | "noteref" | "reference" if is_brief(element) => Some(Role::LeftOut(MARK_OF_NOTE)),
        "footnote" | "footnotes" | "endnote" | "endnotes" | "sidenote" | "references" => {
            Some(Role::LeftOut(NOTE))
        }
        "gap" | "lacuna" if element.text().all(|text| !text.contains(char::is_alphanumeric)) => {
            Some(Role::Sign)
        }
        _ => None,
    })
}

/// The same classes are also given to whole paragraphs, which are text.
fn is_brief(element: ElementRef<'_>) -> bool {
    element.text().flat_map(str::chars).filter(|c| c.is_alphabetic()).nth(8).is_none()
}

fn read_element(element: ElementRef<'_>, depth: usize, running: &mut Running) -> Result<(), String> {
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    let name = element.value().name();
    let role = hocr::role_of(element).or_else(|| {
        if let Some(class) = hocr::class_of(element) {
            running.remarks.unknown(&format!("ocr_{class}"));
        }
        role_by_attributes(element).or(role_by_name(name))
    });
    let role = role.unwrap_or_else(|| {
        running.remarks.unknown(name);
        // A browser takes `<gap/>` to hold all that follows it.
        running.push(if name == "gap" { gaps::WORDS } else { "" });
        Role::Text(Seam::Edge)
    });
    match role {
        Role::Text(_) if name == "sup" && element.text().any(|text| text.starts_with(char::is_numeric)) => {
            read_children(element, Seam::Edge, true, depth, running)?;
        }
        Role::Text(seam) => read_children(element, seam, true, depth, running)?,
        Role::Unspaced(seam) => read_children(element, seam, false, depth, running)?,
        Role::Page => {
            running.turn_page(PageKind::Bare);
            read_children(element, Seam::Line, true, depth, running)?;
        }
        Role::Gap => running.gap(),
        Role::Sign => running.push(gaps::WORDS),
        Role::Picture => read_picture(element, running),
        Role::LeftOut(what) => {
            running.leave_out_furniture(what, element.text());
            let is_block = matches!(name, "aside" | "div" | "figure" | "nav" | "p");
            running.part(if is_block { Seam::Line } else { Seam::Closed });
        }
        Role::Unseen if matches!(name, "script" | "style" | "head" | "noscript" | "template") => {
            if element.text().any(|text| !text.trim().is_empty()) {
                running.remarks.leave_out(&format!("<{name}>"), []);
            }
        }
        Role::Unseen => {}
    }
    Ok(())
}

fn read_children(
    element: ElementRef<'_>,
    seam: Seam,
    keeps_space: bool,
    depth: usize,
    running: &mut Running,
) -> Result<(), String> {
    running.part(seam);
    let mut children: Vec<_> = element.children().collect();
    let has_no_words =
        || element.children().filter_map(|it| it.value().as_text()).all(|it| it.trim().is_empty());
    if element.child_elements().all(|child| hocr::order_of(child).is_some()) && has_no_words() {
        children.sort_by_key(|child| ElementRef::wrap(*child).and_then(hocr::order_of));
    }
    for child in children {
        match (child.value(), ElementRef::wrap(child)) {
            (_, Some(child)) => read_element(child, depth + 1, running)?,
            (Node::Text(text), _) => running.push(if keeps_space { text } else { text.trim() }),
            // To an HTML parser, XHTML's CDATA is a comment.
            (Node::Comment(text), _) => {
                running.push(text.strip_prefix("[CDATA[").unwrap_or_default().trim_end_matches("]]"));
            }
            _ => {}
        }
    }
    running.part(seam);
    Ok(())
}

/// A picture among words stands for a sign: an initial, if its description is one letter, and otherwise a gap.
fn read_picture(picture: ElementRef<'_>, running: &mut Running) {
    let description = picture.attr("alt").unwrap_or_default().trim();
    let is_inline =
        |it: &ElementRef<'_>| matches!(role_by_name(it.value().name()), Some(Role::Text(Seam::Closed)));
    let wrappers = picture.ancestors().filter_map(ElementRef::wrap).take_while(is_inline);
    let neighbours =
        [picture].into_iter().chain(wrappers).flat_map(|it| [it.prev_sibling(), it.next_sibling()]);
    let is_among_words = neighbours.flatten().any(|it| match ElementRef::wrap(it) {
        Some(element) => is_inline(&element) && element.text().any(|text| !text.trim().is_empty()),
        None => it.value().as_text().is_some_and(|text| !text.trim().is_empty()),
    });
    if description.chars().count() == 1 && description.starts_with(char::is_alphanumeric) {
        running.push(description);
    } else if is_among_words {
        running.remarks.doubt("picture among words, as a gap", [description]);
        running.push(gaps::WORDS);
    } else {
        running.remarks.leave_out(FIGURE, [description]);
    }
}
