//! PAGE XML, in any version of its schema: regions in their reading order, and one level of their text.

use roxmltree::{Node, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::furniture::{self, FIGURE, PageKind};
use super::running::{Running, Seam};
use super::xml::{children, name};
use crate::corpus::gaps;

/// What may stand in a page, a region or a line without being text.
const LAYOUT: &str = "AlternativeImage Baseline Border Coords CornerPts Grid Labels Layers PrintSpace ReadingOrder \
    Relations Roles TextEquiv TextLine TextStyle UserDefined Word";

pub fn read(root: Node<'_, '_>, running: &mut Running) {
    for page in children(root, "Page") {
        running.turn_page(PageKind::Bare);
        let by_id: FxHashMap<_, _> = page
            .descendants()
            .filter(|it| is_region(*it))
            .filter_map(|it| Some((it.attribute("id")?, it)))
            .collect();
        let mut ids = Vec::new();
        children(page, "ReadingOrder").for_each(|order| list_regions(order, &mut ids));
        let ordered: Vec<_> = ids.into_iter().filter_map(|id| by_id.get(id).copied()).collect();
        let listed = ordered.iter().map(Node::id).collect();
        let mut reader = Reader { running, listed, done: FxHashSet::default(), is_past_order: false };
        ordered.iter().for_each(|region| reader.region(*region));
        reader.is_past_order = !ordered.is_empty();
        reader.regions_in(page);
    }
}

fn is_region(node: Node<'_, '_>) -> bool {
    name(node).ends_with("Region") || name(node) == "TableCell"
}

fn number(node: Node<'_, '_>, attribute: &str) -> Option<i64> {
    node.attribute(attribute)?.trim().parse().ok()
}

/// The ids that a group of the reading order names, with those of the groups within it.
fn list_regions<'a>(group: Node<'a, '_>, ids: &mut Vec<&'a str>) {
    ids.extend(group.attribute("regionRef"));
    let mut members: Vec<_> = group.children().filter(Node::is_element).collect();
    members.sort_by_key(|member| number(*member, "index").unwrap_or(i64::MAX));
    members.into_iter().for_each(|member| list_regions(member, ids));
}

/// The values of `key` in each `tag {key:value;}` of the `custom` attribute, where Transkribus keeps its marks.
fn custom<'a>(node: Node<'a, '_>, tag: &'static str, key: &'static str) -> impl Iterator<Item = &'a str> {
    let marks =
        node.attribute("custom").unwrap_or_default().split('}').filter_map(|mark| mark.split_once('{'));
    let settings =
        marks.filter(move |(it, _)| it.trim() == tag).flat_map(|(_, settings)| settings.split(';'));
    settings.filter_map(move |it| Some(it.trim().strip_prefix(key)?.strip_prefix(':')?.trim()))
}

/// The row and column of a cell.
fn cell_place(node: Node<'_, '_>) -> Option<(i64, i64)> {
    match children(node, "Roles").flat_map(|roles| children(roles, "TableCellRole")).next() {
        Some(role) => number(role, "rowIndex").zip(number(role, "columnIndex")),
        None => number(node, "row").zip(number(node, "col")),
    }
}

/// In the order that they state, if all of them do.
fn in_order<'a, 'x>(nodes: impl Iterator<Item = Node<'a, 'x>>) -> Vec<Node<'a, 'x>> {
    let place = |node: &Node<'_, '_>| {
        let index =
            || number(*node, "index").or_else(|| custom(*node, "readingOrder", "index").next()?.parse().ok());
        cell_place(*node).or_else(|| Some((index()?, 0)))
    };
    let mut nodes: Vec<_> = nodes.collect();
    if nodes.iter().all(|node| place(node).is_some()) {
        nodes.sort_by_cached_key(place);
    }
    nodes
}

/// Of an element's own transcriptions, the one with the lowest `index`.
fn own_text<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let main = children(node, "TextEquiv").min_by_key(|it| number(*it, "index").unwrap_or(i64::MAX))?;
    let forms = children(main, "Unicode").chain(children(main, "PlainText"));
    forms.filter_map(|form| form.text()).find(|text| !text.trim().is_empty())
}

/// The text of a line, a word or a glyph: its own, or else that of its parts, with a gap for each that has none.
fn text_of(node: Node<'_, '_>) -> Option<String> {
    if let Some(text) = own_text(node) {
        let offsets: FxHashSet<usize> =
            custom(node, "gap", "offset").filter_map(|it| it.parse().ok()).collect();
        let mut marked = String::with_capacity(text.len());
        for (offset, sign) in text.chars().chain([' ']).enumerate() {
            marked.push_str(if offsets.contains(&offset) { gaps::WORDS } else { "" });
            marked.push(sign);
        }
        return Some(marked.trim().to_owned());
    }
    let (part, gap, between) = match name(node) {
        "TextLine" => ("Word", gaps::WORDS, " "),
        _ => ("Glyph", gaps::LETTER, ""),
    };
    let parts: Vec<_> = in_order(children(node, part)).into_iter().map(text_of).collect();
    let texts: Vec<_> = parts.iter().map(|text| text.as_deref().unwrap_or(gap)).collect();
    parts.iter().any(Option::is_some).then(|| texts.join(between))
}

/// The lines of a region, not counting those of the regions within it.
fn lines_of(region: Node<'_, '_>) -> Vec<String> {
    let lines: Vec<_> = in_order(children(region, "TextLine")).into_iter().map(text_of).collect();
    let is_told_within = || region.descendants().skip(1).any(|it| own_text(it).is_some());
    match own_text(region) {
        // It serves also where only some of the lines have their text.
        Some(whole) if !is_told_within() || lines.contains(&None) => vec![whole.to_owned()],
        _ => lines.into_iter().map(|line| line.unwrap_or_else(|| gaps::WORDS.to_owned())).collect(),
    }
}

fn kind<'a>(region: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    region.attribute("type").into_iter().chain(custom(region, "structure", "type"))
}

struct Reader<'r> {
    running: &'r mut Running,
    /// The regions that have a place of their own in the reading order.
    listed: FxHashSet<NodeId>,
    done: FxHashSet<NodeId>,
    is_past_order: bool,
}

impl Reader<'_> {
    fn regions_in(&mut self, holder: Node<'_, '_>) {
        let lines = children(holder, "TextLine").flat_map(|line| line.children());
        for other in holder.children().chain(lines).filter(|it| it.is_element() && !is_region(*it)) {
            if !LAYOUT.split(' ').any(|known| known == name(other)) {
                self.running.remarks.unknown(name(other));
            }
        }
        for region in in_order(holder.children().filter(|it| is_region(*it))) {
            if !self.listed.contains(&region.id()) {
                self.region(region);
            }
        }
    }

    fn region(&mut self, region: Node<'_, '_>) {
        if !self.done.insert(region.id()) {
            return;
        }
        let lines = lines_of(region);
        let words = || lines.iter().map(String::as_str);
        let is_cell =
            name(region) == "TableCell" || region.parent().is_some_and(|it| name(it) == "TableRegion");
        let is_empty = lines.is_empty() && !region.children().any(is_region);
        let seam = if is_cell { Seam::Cell } else { Seam::Line };
        match (name(region), kind(region).find_map(furniture::named_by).filter(|_| !is_cell)) {
            ("SeparatorRegion" | "NoiseRegion", _) => {}
            ("TextRegion", Some(what)) => self.running.leave_out_furniture(what, words()),
            ("TextRegion" | "TableRegion" | "MathsRegion", _) if is_empty && !is_cell => self.running.gap(),
            ("TextRegion" | "TableRegion" | "TableCell", _) => {
                if self.is_past_order && !lines.is_empty() {
                    self.running
                        .remarks
                        .doubt("region outside the reading order, put last on its page", words());
                }
                self.running.part(seam);
                self.running.push(&lines.join("\n"));
                if kind(region).any(|it| it == "drop-capital") {
                    self.running.break_word();
                }
                self.running.part(seam);
            }
            _ => self.running.remarks.leave_out(FIGURE, words()),
        }
        self.regions_in(region);
    }
}
