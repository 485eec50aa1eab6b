//! ALTO, in any version of its schema: the strings of the print space in their reading order.

use roxmltree::{Node, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_DEPTH;
use super::furniture::{self, FIGURE, FOOTER, NOTE, PageKind, RUNNING_HEAD};
use super::running::{Running, SOFT_HYPHEN, Seam};
use super::xml::{children, name};

/// How many words of furniture may stand between the two parts of a broken word.
const MAX_WORDS_BETWEEN: usize = 24;

pub fn read(root: Node<'_, '_>, running: &mut Running) {
    let by_id: FxHashMap<_, _> =
        root.descendants().filter_map(|it| Some((it.attribute("ID")?, it))).collect();
    let references = children(root, "ReadingOrder").flat_map(|order| order.descendants());
    let ids = references.filter(|it| name(*it) == "ElementRef").filter_map(|it| it.attribute("REF"));
    let mut ordered = FxHashMap::<NodeId, Vec<Node<'_, '_>>>::default();
    for node in ids.flat_map(str::split_whitespace).filter_map(|id| by_id.get(id)) {
        if let Some(page) = node.ancestors().find(|it| name(*it) == "Page") {
            ordered.entry(page.id()).or_default().push(*node);
        }
    }
    let listed = ordered.values().flatten().map(Node::id).collect();
    let mut reader = Reader { running, by_id, listed, done: FxHashSet::default(), depth: 0 };
    for page in children(root, "Layout").flat_map(|layout| children(layout, "Page")) {
        reader.running.turn_page(PageKind::Bare);
        match ordered.remove(&page.id()) {
            Some(order) => {
                order.into_iter().for_each(|node| reader.node(node));
                let before = reader.running.size();
                reader.node(page);
                if reader.running.size() > before {
                    reader.running.remarks.doubt("text outside the reading order, put last on its page", []);
                }
            }
            None => reader.page_by_chains(page),
        }
    }
}

struct Reader<'r, 'a, 'x> {
    running: &'r mut Running,
    by_id: FxHashMap<&'a str, Node<'a, 'x>>,
    /// What has a place of its own in the reading order, and is passed over in the element that holds it.
    listed: FxHashSet<NodeId>,
    done: FxHashSet<NodeId>,
    depth: usize,
}

fn contents<'a>(node: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    node.descendants().filter(|it| name(*it) == "String").filter_map(|it| it.attribute("CONTENT"))
}

impl<'a, 'x> Reader<'_, 'a, 'x> {
    /// Before version 4.3, a block could only name the next.
    fn page_by_chains(&mut self, page: Node<'a, 'x>) {
        let followers: Vec<_> = page.descendants().filter_map(|block| self.next_of(block)).collect();
        self.listed.extend(followers.iter().map(Node::id));
        self.node(page);
        // Blocks that name one another in a ring have no first.
        followers.into_iter().for_each(|block| self.node(block));
    }

    fn next_of(&self, block: Node<'a, 'x>) -> Option<Node<'a, 'x>> {
        let next = *self.by_id.get(block.attribute("IDNEXT")?)?;
        let page = |node: Node<'a, 'x>| node.ancestors().find(|it| name(*it) == "Page");
        (page(next) == page(block)).then_some(next)
    }

    /// What an element is, if it is not the running text.
    fn furniture(&self, node: Node<'a, 'x>) -> Option<&'static str> {
        let tags = node.attribute("TAGREFS").unwrap_or_default().split_whitespace();
        let labels = tags.filter_map(|id| self.by_id.get(id)?.attribute("LABEL"));
        match name(node) {
            "TopMargin" => Some(RUNNING_HEAD),
            "BottomMargin" => Some(FOOTER),
            "LeftMargin" | "RightMargin" | "InnerMargin" | "OuterMargin" => Some(NOTE),
            "Illustration" => Some(FIGURE),
            _ => labels.chain(node.attribute("TYPE")).find_map(furniture::named_by),
        }
    }

    fn node(&mut self, node: Node<'a, 'x>) {
        if !self.done.insert(node.id()) {
            return;
        }
        if let Some(what) = node.ancestors().find_map(|it| self.furniture(it)) {
            self.done.extend(node.descendants().map(|it| it.id()));
            if what == FIGURE || contents(node).next().is_some() {
                self.running.leave_out_furniture(what, contents(node));
            }
            return;
        }
        let seam = match name(node) {
            "String" => return self.string(node),
            "SP" => return self.running.part(Seam::Space),
            "HYP" if node.prev_siblings().find(|it| name(*it) == "String").is_some_and(gives_whole_word) => {
                return;
            }
            "HYP" => return self.running.break_word(),
            "Shape" | "GraphicalElement" => return,
            "TextLine" if contents(node).next().is_none() => return self.running.gap(),
            "TextBlock"
                if node
                    .ancestors()
                    .any(|it| it.attribute("TYPE").is_some_and(|it| it.eq_ignore_ascii_case("table"))) =>
            {
                Seam::Cell
            }
            "Page" | "PrintSpace" | "ComposedBlock" | "TextBlock" | "TextLine" => Seam::Line,
            unknown => {
                self.running.remarks.unknown(unknown);
                Seam::Edge
            }
        };
        self.running.part(seam);
        self.depth += 1;
        for child in node.children().filter(Node::is_element) {
            let mut next = Some(child).filter(|it| !self.listed.contains(&it.id()));
            while let Some(block) = next.filter(|it| !self.done.contains(&it.id())) {
                self.node(block);
                next = self.next_of(block).filter(|_| self.depth < MAX_DEPTH);
            }
        }
        self.depth -= 1;
        self.running.part(seam);
    }

    fn string(&mut self, string: Node<'a, 'x>) {
        let content = string.attribute("CONTENT").unwrap_or_default();
        let whole = string.attribute("SUBS_CONTENT").filter(|whole| !whole.trim().is_empty());
        for alternative in children(string, "ALTERNATIVE") {
            self.running.remarks.leave_out("alternative reading", alternative.text());
        }
        match (string.attribute("SUBS_TYPE"), whole) {
            (Some("HypPart2"), _) if self.was_given_whole(content, whole) => {
                let stops = &content[content.trim_end_matches(|c: char| !c.is_alphanumeric()).len()..];
                if !self.running.latest_words().next().is_some_and(|last| last.ends_with(stops)) {
                    self.running.append(stops);
                }
            }
            _ if content.is_empty() => self.running.gap(),
            (kind, whole) => {
                self.running.part(Seam::Edge);
                self.running.push(whole.filter(|_| kind == Some("HypPart1")).unwrap_or(content));
                if kind == Some("HypPart1") && whole.is_none() {
                    self.running.break_word();
                }
            }
        }
    }

    /// Whether the first part of a broken word, perhaps in the file before, stood for all of it.
    fn was_given_whole(&self, second_part: &str, whole: Option<&str>) -> bool {
        let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
        let mut latest = self.running.latest_words().take(MAX_WORDS_BETWEEN).peekable();
        match (latest.peek(), whole) {
            (None, _) => false,
            (Some(last), _) if last.ends_with(SOFT_HYPHEN) => false,
            (Some(_), Some(whole)) => latest.any(|word| bare(word) == bare(whole)),
            (Some(last), None) => bare(last).ends_with(&bare(second_part)),
        }
    }
}

fn gives_whole_word(string: Node<'_, '_>) -> bool {
    string.attribute("SUBS_TYPE") == Some("HypPart1")
        && string.attribute("SUBS_CONTENT").is_some_and(|whole| !whole.trim().is_empty())
}
