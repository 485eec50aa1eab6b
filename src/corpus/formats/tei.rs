//! TEI P5: the text as its editor gives it, or as one witness has it.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::furniture::is_mark;
use super::running::{Running, Seam};
use super::tei_apparatus::{
    Witness, chosen, gives_way, has_substance, id, is_editorial, preferred_within, readings, sigla,
};
use super::tei_elements::{Role, role_of};
use super::xml::{children, is_blank, name, texts};
use crate::corpus::gaps;
use crate::input::printable;

pub const NAMESPACE: &str = "http://www.tei-c.org/ns/1.0";
/// Longer than this, a mapping describes a character rather than spells it.
const MAX_MAPPING_BYTES: usize = 16;

/// A whole document, or a part of one.
pub fn is_tei(root: Node<'_, '_>) -> bool {
    match root.tag_name().namespace() {
        _ if matches!(name(root), "TEI" | "TEI.2" | "tei" | "teiCorpus") => true,
        None => matches!(name(root), "text" | "body" | "div" | "p"),
        Some(namespace) => namespace == NAMESPACE,
    }
}

pub fn read<'a>(root: Node<'a, '_>, witness: Option<&'a str>, running: &mut Running) -> Result<(), String> {
    let mut reader = Reader {
        running,
        root,
        witness: witness.map(|siglum| Witness::new(siglum, root)),
        by_id: root.descendants().filter_map(|node| Some((id(node)?, node))).collect(),
        has_edition: false,
        has_text: false,
        is_apparatus_apart: false,
        deleted_until: None,
        is_witness_absent: false,
    };
    for node in root.descendants() {
        let declared = id(node).filter(|_| name(node) == "witness");
        reader.running.remarks.witnesses.extend(sigla(node).chain(declared).map(printable));
        match name(node) {
            "div" => reader.has_edition |= node.attribute("type") == Some("edition"),
            "text" => reader.has_text |= !is_blank(node),
            "variantEncoding" => {
                reader.is_apparatus_apart =
                    matches!(node.attribute("method"), Some("location-referenced" | "double-end-point"));
            }
            _ => {}
        }
    }
    if let Some(witness) = &reader.witness
        && let Some(app) = root.descendants().find(|it| {
            name(*it) == "app"
                && reader.stands_apart(*it)
                && it.descendants().any(|it| witness.is_named_by(it))
        })
    {
        let line = root.document().text_pos_at(app.range().start).row;
        return Err(format!(
            "the `<app>` at line {line} stands apart from the words that it is about, so a witness's text cannot be \
             made from it; attach the file without `--witness`"
        ));
    }
    reader.node(root);
    Ok(())
}

struct Reader<'r, 'a, 'x> {
    running: &'r mut Running,
    root: Node<'a, 'x>,
    witness: Option<Witness<'a>>,
    by_id: FxHashMap<&'a str, Node<'a, 'x>>,
    /// Whether one `div` is marked as the edition, beside others for its translation and commentary.
    has_edition: bool,
    /// Whether there is a `text`, of which a `sourceDoc` would be a second copy.
    has_text: bool,
    /// Whether the header says that the text is whole without its `app` elements.
    is_apparatus_apart: bool,
    /// Where in the file a `delSpan` ends.
    deleted_until: Option<usize>,
    /// Whether the witness has broken off.
    is_witness_absent: bool,
}

impl<'a, 'x> Reader<'_, 'a, 'x> {
    fn node(&mut self, node: Node<'a, 'x>) {
        self.deleted_until = self.deleted_until.filter(|end| node.range().start < *end);
        if node.is_text() {
            self.push(node.text().unwrap_or_default());
        } else if node.is_element() {
            let namespace = node.tag_name().namespace().filter(|it| !it.is_empty());
            match namespace.is_none_or(|it| it == NAMESPACE) || namespace == self.root.tag_name().namespace()
            {
                true => self.element(node),
                false => self.unknown(node),
            }
        }
    }

    fn push(&mut self, text: &str) {
        if self.deleted_until.is_none() && !self.is_witness_absent {
            self.running.push(text);
        } else if !text.trim().is_empty() {
            let what = if self.is_witness_absent { "text that the witness lacks" } else { "<delSpan>" };
            self.running.remarks.leave_out(what, [text]);
            self.running.part(Seam::Space);
        }
    }

    fn element(&mut self, node: Node<'a, 'x>) {
        match name(node) {
            "lb" | "pb" | "cb" | "gb" => self.milestone(node, Seam::Line),
            "milestone" => self.milestone(node, Seam::Edge),
            "gap" | "ellipsis" => self.gap(node),
            "unclear" | "supplied" | "damage" | "formula" | "foreign" | "num" if !has_substance(node) => {
                self.gap(node)
            }
            "graphic" | "media" | "binaryObject" | "notatedMusic" if is_among_words(node) => self.gap(node),
            "graphic" | "media" | "binaryObject" | "notatedMusic" => self.leave_out(node),
            "g" if node.attribute("ref").is_some_and(is_line_end) => self.running.part(Seam::Joined),
            "g" if is_blank(node) => self.glyph(node),
            "g" => self.contents(node),
            "unclear" | "supplied" | "damage" if is_only_dots(node) => self.gap(node),
            // Punctuation in brackets would look like a gap.
            "supplied" if !texts(node).any(|it| it.contains(char::is_alphanumeric)) => self.contents(node),
            "unclear" | "surplus" => {
                self.running.remarks.doubt(&format!("<{}>", name(node)), texts(node));
                self.contents(node);
            }
            "supplied" => {
                self.running.remarks.doubt("<supplied>, in square brackets", texts(node));
                self.push("[");
                self.contents(node);
                self.push("]");
            }
            "w" => self.word(node),
            "choice" => self.one_of(node, chosen(node)),
            "app" if self.stands_apart(node) => self.leave_out(node),
            "app" => self.app(node),
            _ if gives_way(node) => self.leave_out(node),
            outer if let Some(inner) = preferred_within(node) => {
                self.running.remarks.leave_out(&format!("<{outer}>"), node.text());
                self.contents(inner);
            }
            "ref" if self.is_mark_of_note(node) => self.leave_out(node),
            "am" if node.ancestors().any(|it| name(it) == "expan") => self.leave_out(node),
            "subst" => self.without_layout(node),
            "del" if is_restored(node) => self.contents(node),
            "del" | "rdg" | "rdgGrp" => self.leave_out(node),
            "delSpan" => match self.target(node, "spanTo") {
                Some(end) => self.deleted_until = Some(end.range().end),
                None => self.running.gap(),
            },
            "lacunaStart" | "witEnd" => self.witness_breaks(node, true),
            "lacunaEnd" | "witStart" => self.witness_breaks(node, false),
            "sourceDoc" if self.has_text => self.leave_out(node),
            "div" | "div1" | "div2" if is_editorial(node, self.has_edition) => self.leave_out(node),
            element => match role_of(element) {
                Some(Role::Text(seam)) => self.parted(node, seam),
                Some(Role::Name) => {
                    if node.prev_sibling().is_some_and(|it| role_of(name(it)) == Some(Role::Name)) {
                        self.running.part(Seam::Edge);
                    }
                    self.contents(node);
                }
                Some(Role::LeftOut) => self.leave_out(node),
                None => self.unknown(node),
            },
        }
    }

    fn contents(&mut self, node: Node<'a, 'x>) {
        node.children().for_each(|child| self.node(child));
    }

    /// For an element in which white space only lays out the file.
    fn without_layout(&mut self, node: Node<'a, 'x>) {
        node.children().filter(|it| !(it.is_text() && is_blank(*it))).for_each(|child| self.node(child));
    }

    fn parted(&mut self, node: Node<'a, 'x>, seam: Seam) {
        self.running.part(seam);
        self.contents(node);
        self.running.part(seam);
    }

    fn leave_out(&mut self, node: Node<'a, 'x>) {
        if !is_blank(node) || matches!(name(node), "figure" | "graphic") {
            let shown = texts(node).filter(|_| name(node) != "teiHeader");
            self.running.remarks.leave_out(&format!("<{}>", name(node)), shown);
        }
        if matches!(name(node), "figure" | "note") {
            self.running.part(Seam::Edge);
        }
    }

    fn unknown(&mut self, node: Node<'a, 'x>) {
        self.running.remarks.unknown(name(node));
        // With no text it may stand for some, as an XInclude does.
        if !has_substance(node) && (name(node) == "include" || is_among_words(node)) {
            return self.running.gap();
        }
        if node.prev_sibling().is_some_and(|it| it.is_element()) {
            self.running.part(Seam::Edge);
        }
        self.contents(node);
    }

    fn milestone(&mut self, node: Node<'a, 'x>, seam: Seam) {
        let is_inside_word = match node.attribute("break") {
            Some(answer) => answer == "no",
            None => matches!(node.attribute("type"), Some("inWord" | "worddiv")),
        };
        self.running.part(if is_inside_word { Seam::Joined } else { seam });
        self.contents(node);
    }

    fn gap(&mut self, node: Node<'a, 'x>) {
        let measure =
            ["quantity", "extent", "unit"].map(|it| node.attribute(it).unwrap_or_default()).join(" ");
        let is_in = |units: &[&str]| units.iter().any(|unit| measure.contains(unit));
        if is_in(&["word", "line", "page", "lea", "span", "para"]) {
            self.running.part(Seam::Space);
            self.push(gaps::WORDS);
            return self.running.part(Seam::Space);
        }
        self.push(match measure.split_whitespace().next().filter(|_| is_in(&["char", "letter"])) {
            Some("1") => gaps::LETTER,
            Some("2") => gaps::TWO_LETTERS,
            _ => gaps::WORDS,
        });
    }

    fn target(&self, node: Node<'a, 'x>, pointer: &str) -> Option<Node<'a, 'x>> {
        self.by_id.get(node.attribute(pointer)?.trim_start_matches('#')).copied()
    }

    fn is_mark_of_note(&self, reference: Node<'a, 'x>) -> bool {
        let is_to_note = reference.attribute("type").is_some_and(|kind| kind.to_lowercase().contains("note"))
            || self.target(reference, "target").is_some_and(|it| name(it) == "note");
        is_to_note && is_mark(texts(reference))
    }

    /// An empty `g` is the character to which the header maps it, or else a sign that cannot be shown.
    fn glyph(&mut self, node: Node<'a, 'x>) {
        let mappings = self.target(node, "ref").into_iter().flat_map(|glyph| children(glyph, "mapping"));
        let mapping = mappings
            .filter_map(|it| Some((it.attribute("type").unwrap_or_default(), it.text()?.trim())))
            .filter(|(_, text)| (1..=MAX_MAPPING_BYTES).contains(&text.len()) && !text.starts_with("U+"))
            .min_by_key(|(kind, _)| (!kind.starts_with("standard"), kind.eq_ignore_ascii_case("PUA")));
        self.push(mapping.map_or(gaps::LETTER, |(_, text)| text));
    }

    fn word(&mut self, node: Node<'a, 'x>) {
        let (part, join) = (node.attribute("part"), node.attribute("join"));
        let is_inner = node.parent().is_some_and(|parent| name(parent) == "w");
        let follows_on =
            node.prev_sibling().is_some_and(|it| matches!(it.attribute("join"), Some("right" | "both")));
        if !is_inner
            && !follows_on
            && !matches!(part, Some("M" | "F"))
            && !matches!(join, Some("left" | "both"))
        {
            self.running.part(Seam::Edge);
        }
        self.contents(node);
        if matches!(part, Some("I" | "M")) {
            self.running.break_word();
        }
    }

    fn one_of(&mut self, holder: Node<'a, 'x>, taken: Option<Node<'a, 'x>>) {
        for child in holder.children() {
            match name(child) {
                "rdgGrp" => self.one_of(child, taken),
                "lem" | "rdg" if Some(child) == taken => self.contents(child),
                "" if is_blank(child) => {}
                "" => self.node(child),
                _ if Some(child) == taken => self.node(child),
                _ => self.leave_out(child),
            }
        }
    }

    fn stands_apart(&self, app: Node<'a, 'x>) -> bool {
        let is_listed = |it: Node<'_, '_>| {
            matches!(name(it), "listApp" | "standOff" | "back")
                || (name(it) == "div" && is_editorial(it, false))
        };
        self.is_apparatus_apart
            || app.has_attribute("from")
            || (app.ancestors().any(is_listed) && !is_among_words(app))
            || (app.has_attribute("loc") && app.parent().is_some_and(|it| matches!(name(it), "div" | "body")))
    }

    fn app(&mut self, app: Node<'a, 'x>) {
        let readings = readings(app);
        let taken = match &self.witness {
            Some(witness) => witness.reading(&readings),
            None => readings.iter().find(|it| name(**it) == "lem").or(readings.first()).copied(),
        };
        match taken {
            Some(first) if self.witness.is_none() && name(first) == "rdg" => {
                self.running.remarks.doubt("first <rdg> of an <app> with no <lem>", texts(first));
            }
            None if !readings.is_empty() => {
                self.running.remarks.doubt("<app> that is silent on the witness, as a gap", texts(app));
                self.running.gap();
            }
            _ => {}
        }
        let is_lacuna = |it: Node<'_, '_>| {
            !has_substance(it)
                && ["type", "cause"]
                    .iter()
                    .any(|key| it.attribute(*key).is_some_and(|it| it.starts_with("lac")))
        };
        if taken.is_some_and(is_lacuna) {
            self.running.gap();
        }
        self.one_of(app, taken);
    }

    /// The text between the two ends of a lacuna is that of the other witnesses.
    fn witness_breaks(&mut self, node: Node<'a, 'x>, is_absent: bool) {
        let is_in_reading = node.ancestors().any(|it| matches!(name(it), "lem" | "rdg"));
        match &self.witness {
            Some(witness) if node.has_attribute("wit") && !witness.is_named_by(node) => return,
            Some(_) => self.is_witness_absent = is_absent,
            None if !is_in_reading && node.has_attribute("wit") => return,
            None => {}
        }
        self.running.gap();
    }
}

/// How Early English Books Online marks a word that is broken at the end of a line.
fn is_line_end(glyph: &str) -> bool {
    matches!(glyph, "char:EOLhyphen" | "char:EOLunhyphen")
}

fn is_only_dots(node: Node<'_, '_>) -> bool {
    let text: String = texts(node).flat_map(str::split_whitespace).collect();
    text.contains("..") && text.chars().all(|sign| sign == '.')
        || text == "…"
        || (text == "?" && name(node) == "unclear")
}

fn is_among_words(node: Node<'_, '_>) -> bool {
    [node.prev_sibling(), node.next_sibling()].into_iter().flatten().any(|it| it.is_text() && !is_blank(it))
}

/// A `restore` cancels the deletion nearest to it, whether it stands around that or just inside.
fn is_restored(deletion: Node<'_, '_>) -> bool {
    let nearest = deletion.ancestors().skip(1).find(|it| matches!(name(*it), "restore" | "del"));
    let mut within = deletion.children().filter(|it| it.is_element() || !is_blank(*it));
    let holds_only_restore =
        within.next().is_some_and(|it| name(it) == "restore" && children(it, "del").next().is_none())
            && within.next().is_none();
    holds_only_restore || nearest.is_some_and(|it| name(it) == "restore")
}
