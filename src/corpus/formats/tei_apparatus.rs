//! Taking exactly one of the alternatives that TEI offers in a `choice` or an `app`.

use roxmltree::Node;

use super::tei_elements::{Role, role_of};
use super::xml::{children, is_blank, name};

const XML: &str = "http://www.w3.org/XML/1998/namespace";

pub fn id<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attribute((XML, "id")).or(node.attribute("id"))
}

/// Whether an element gives the text something, if only a gap.
pub fn has_substance(node: Node<'_, '_>) -> bool {
    !is_blank(node) || node.descendants().any(|it| matches!(name(it), "gap" | "g"))
}

/// The editor's correction or expansion, but the source's own spelling; of equals, the first; never an empty one.
pub fn chosen<'a, 'x>(choice: Node<'a, 'x>) -> Option<Node<'a, 'x>> {
    let is_alternative = |it: &Node<'_, '_>| it.is_element() && role_of(name(*it)) != Some(Role::LeftOut);
    choice.children().filter(is_alternative).min_by_key(|it| {
        let rank = match name(*it) {
            "corr" | "expan" | "ex" | "orig" => 0,
            "sic" | "abbr" | "am" => 2,
            "reg" => 3,
            _ => 1,
        };
        (!has_substance(*it), rank)
    })
}

/// The element to which this one would give way in a `choice`. Some files pair the two without one.
fn preferred_to(node: Node<'_, '_>) -> Option<&'static str> {
    let pairs = [("sic", "corr"), ("abbr", "expan"), ("reg", "orig")];
    pairs.into_iter().find(|(other, _)| *other == name(node)).map(|(_, preferred)| preferred)
}

/// The alternative that stands within this one, and is preferred to it.
pub fn preferred_within<'a, 'x>(node: Node<'a, 'x>) -> Option<Node<'a, 'x>> {
    children(node, preferred_to(node)?).find(|it| has_substance(*it))
}

/// Whether the alternative that is preferred to this one touches it, or holds it after its own text.
pub fn gives_way(node: Node<'_, '_>) -> bool {
    let Some(preferred) = preferred_to(node) else { return false };
    let is_preferred = |it: &Node<'_, '_>| name(*it) == preferred && has_substance(*it);
    let ends_it = |parent: Node<'_, '_>| {
        node.prev_sibling().is_some_and(|it| it.is_text() && !is_blank(it))
            && node.next_siblings().skip(1).all(is_blank)
            && children(parent, "ex").next().is_none()
    };
    [node.prev_sibling(), node.next_sibling()].iter().flatten().any(is_preferred)
        || node.parent().filter(is_preferred).is_some_and(ends_it)
}

/// The `lem` and `rdg` elements of an `app`, however they are grouped.
pub fn readings<'a, 'x>(app: Node<'a, 'x>) -> Vec<Node<'a, 'x>> {
    let within = |child| match name(child) {
        "lem" | "rdg" => vec![child],
        "rdgGrp" => readings(child),
        _ => Vec::new(),
    };
    app.children().flat_map(within).collect()
}

/// The sigla that an element names itself.
pub fn sigla<'a>(node: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    let pointers = node.attribute("wit").unwrap_or_default().split_whitespace();
    pointers.map(|pointer| pointer.rsplit('#').next().unwrap_or(pointer))
}

/// The sigla of a reading, which may be those of its group.
fn sigla_of_reading<'a>(reading: Node<'a, '_>) -> Vec<&'a str> {
    let mut holders = reading.ancestors().take_while(|it| name(*it) != "app");
    holders.find(|it| it.has_attribute("wit")).into_iter().flat_map(sigla).collect()
}

/// The witness whose text is wanted.
pub struct Witness<'a> {
    /// Its own siglum, and then those of the families to which it belongs.
    sigla: Vec<&'a str>,
}

impl<'a> Witness<'a> {
    pub fn new(siglum: &'a str, root: Node<'a, '_>) -> Self {
        let entry = root.descendants().find(|it| name(*it) == "witness" && id(*it) == Some(siglum));
        let families = entry.into_iter().flat_map(|entry| entry.ancestors().skip(1));
        let families = families.filter(|it| matches!(name(*it), "listWit" | "witness")).filter_map(id);
        Self { sigla: [siglum].into_iter().chain(families).collect() }
    }

    pub fn is_named_by(&self, node: Node<'_, '_>) -> bool {
        sigla(node).any(|siglum| self.sigla.contains(&siglum))
    }

    /// Its reading; `None` if the apparatus does not tell. A `lem` that names nobody is read by all who do not differ.
    pub fn reading<'r, 'x>(&self, readings: &[Node<'r, 'x>]) -> Option<Node<'r, 'x>> {
        let of = |siglum: &&str| readings.iter().find(|it| sigla_of_reading(**it).contains(siglum));
        let of_the_rest =
            || readings.iter().find(|it| name(**it) == "lem" && sigla_of_reading(**it).is_empty());
        self.sigla.iter().find_map(of).or_else(of_the_rest).copied()
    }
}

/// Whether a `div` holds an editor's matter rather than the source.
pub fn is_editorial(div: Node<'_, '_>, has_edition: bool) -> bool {
    let kind = div.attribute("type").unwrap_or_default().to_lowercase().replace(['-', '_', ' '], "");
    let is_outside_body = || div.ancestors().any(|it| matches!(name(it), "front" | "back"));
    match kind.as_str() {
        "apparatus" | "criticalapparatus" | "apparatuscriticus" | "appcrit" | "textualnotes" | "variants"
        | "footnotes" | "endnotes" | "editorial" => true,
        "notes" | "commentary" | "bibliography" | "sigla" => has_edition || is_outside_body(),
        "translation" => has_edition,
        _ => false,
    }
}
