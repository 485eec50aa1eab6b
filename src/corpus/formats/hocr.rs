//! What the classes of hOCR add to HTML.

use scraper::ElementRef;

use super::furniture::{CAPTION, FIGURE, FOOTER, NOTE, PAGE_NUMBER, RUNNING_HEAD};
use super::html::Role;
use super::running::Seam;

const ALTERNATIVE: &str = "alternative reading";
const AREAS: &str = "abstract author blockquote carea chapter column display document linear line par part section \
    subsection subsubsection table title block float textfloat textimage";

fn has_class(element: ElementRef<'_>, class: &str) -> bool {
    element.value().classes().any(|it| it == class)
}

/// The class of an element without its `ocr_` or `ocrx_`.
pub fn class_of(element: ElementRef<'_>) -> Option<&str> {
    element.value().classes().find_map(|class| class.strip_prefix("ocr_").or(class.strip_prefix("ocrx_")))
}

/// `None` for an element that hOCR does not speak of, or whose class is not known.
pub fn role_of(element: ElementRef<'_>) -> Option<Role> {
    let parent = element.parent().and_then(ElementRef::wrap);
    if parent.is_some_and(|parent| has_class(parent, "alternatives")) {
        let is_ins = |it: &ElementRef<'_>| it.value().name() == "ins";
        let is_best =
            is_ins(&element) && !element.prev_siblings().filter_map(ElementRef::wrap).any(|it| is_ins(&it));
        return Some(if is_best { Role::Text(Seam::Closed) } else { Role::LeftOut(ALTERNATIVE) });
    }
    if has_class(element, "alternatives") {
        return Some(Role::Unspaced(Seam::Closed));
    }
    // Tesseract lists the letters that it weighed under these ids.
    let id = element.value().id().unwrap_or_default();
    let is_weighed =
        ["lstm_choices", "timestep", "choice_", "symbol_"].iter().any(|start| id.starts_with(start));
    Some(match class_of(element)? {
        "cinfo" | "symbol" if is_weighed => Role::LeftOut(ALTERNATIVE),
        "page" => Role::Page,
        "word" if element.text().all(str::is_empty) && element.child_elements().next().is_none() => Role::Gap,
        "word" => Role::Unspaced(Seam::Space),
        "cinfo" | "dropcap" => Role::Text(Seam::Closed),
        "glyph" | "glyphs" | "math" | "chem" if element.text().all(|text| text.trim().is_empty()) => {
            Role::Sign
        }
        "glyph" | "glyphs" | "math" | "chem" => Role::Text(Seam::Closed),
        // Tesseract gives these classes to lines of a paragraph that merely look like a heading or a caption.
        "header" | "footer" | "caption" if parent.is_some_and(|it| class_of(it) == Some("par")) => {
            Role::Text(Seam::Line)
        }
        "pageno" => Role::LeftOut(PAGE_NUMBER),
        "header" => Role::LeftOut(RUNNING_HEAD),
        "footer" => Role::LeftOut(FOOTER),
        "caption" => Role::LeftOut(CAPTION),
        "footnote" => Role::LeftOut(NOTE),
        "image" | "photo" | "linedrawing" => Role::LeftOut(FIGURE),
        "noise" | "separator" => Role::LeftOut("noise"),
        area if AREAS.split(' ').any(|known| known == area) => Role::Text(Seam::Line),
        _ => return None,
    })
}

/// The place that an element claims in the reading order of its siblings.
pub fn order_of(element: ElementRef<'_>) -> Option<i64> {
    class_of(element)?;
    element.attr("title")?.split(';').find_map(|it| it.trim().strip_prefix("order ")?.trim().parse().ok())
}
