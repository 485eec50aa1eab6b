//! What a printer sets around the text of a page: its number, running head, signature and catchword.

use super::remarks::Remarks;
use super::running::{HYPHENS, Seam, Word};
use crate::corpus::spelling::Letters;

pub const PAGE_NUMBER: &str = "page number";
pub const RUNNING_HEAD: &str = "running head";
pub const FOOTER: &str = "footer";
pub const FIGURE: &str = "figure";
pub const CAPTION: &str = "caption";
pub const NOTE: &str = "note";
const CATCHWORD: &str = "catchword";
const SIGNATURE: &str = "signature";

/// Fewer capitals than this are a numeral or an initial, not a running head.
const MIN_HEAD_CAPITALS: usize = 6;

/// How much a file says of a page's furniture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageKind {
    /// It has all been left out, so nothing is guessed.
    Labelled,
    /// The page was known by its number.
    Numbered,
    Bare,
}

/// What a region of a page holds, if its label says that it is not the running text. The labels are those of PAGE,
/// of the SegmOnto vocabulary, and of common OCR tools.
pub fn named_by(label: &str) -> Option<&'static str> {
    let label =
        label.split([':', '#']).next().unwrap_or_default().to_lowercase().replace(['-', '_', ' '], "");
    Some(match label.trim_end_matches("zone") {
        "pagenumber" | "numbering" => PAGE_NUMBER,
        "header" | "runningtitle" | "runninghead" => RUNNING_HEAD,
        "footer" => FOOTER,
        "catchword" => CATCHWORD,
        "signaturemark" | "quiremarks" => SIGNATURE,
        "marginalia" | "margintext" | "footnote" | "footnotecontinued" | "endnote" => NOTE,
        "caption" => CAPTION,
        "illustration" | "graphic" | "stamp" | "digitizationartefact" => FIGURE,
        _ => return None,
    })
}

/// Whether what links to a note is only its mark, such as `12`, `[a]` or `*`, and no word of the text.
pub fn is_mark<'a>(text: impl Iterator<Item = &'a str>) -> bool {
    text.flat_map(str::chars).filter(|sign| sign.is_alphabetic()).nth(1).is_none()
}

pub fn is_at_edge(what: &str) -> bool {
    [PAGE_NUMBER, RUNNING_HEAD, CATCHWORD].contains(&what)
}

/// The words of the pages without the furniture where one meets the next, and where each page begins among them.
pub fn strip<'a>(pages: &[(PageKind, &[Word<'a>])], remarks: &mut Remarks) -> (Vec<Word<'a>>, Vec<usize>) {
    let (mut words, mut starts) = (Vec::new(), Vec::new());
    let numbers: Vec<_> = pages.iter().map(|(_, page)| numbers_at_edges(page)).collect();
    for (index, &(kind, mut page)) in pages.iter().enumerate() {
        let has = |page: Option<usize>, number| {
            page.and_then(|page| numbers.get(page)).is_some_and(|it| it.contains(&number))
        };
        let is_in_sequence = |number: u32| {
            (number > 0 && has(index.checked_sub(1), Some(number - 1)))
                || has(Some(index + 1), Some(number + 1))
        };
        let is_bare = kind == PageKind::Bare;
        let number = match numbers[index].map(|number| is_bare && number.is_some_and(is_in_sequence)) {
            [true, _] => page.split_off_first(),
            [_, true] => page.split_off_last(),
            _ => None,
        };
        if let Some(number) = number {
            remarks.leave_out(PAGE_NUMBER, [number.text]);
        }
        let whole = page.len();
        if kind == PageKind::Numbered || (is_bare && !words.is_empty()) {
            page = without_head(page, kind == PageKind::Numbered || number.is_some(), &mut words, remarks);
        }
        let start = words.len();
        starts.iter_mut().rev().take_while(|earlier| **earlier > start).for_each(|earlier| *earlier = start);
        starts.push(start);
        words.extend(page);
        if let Some(first) = words.get_mut(start).filter(|_| page.len() < whole) {
            first.after = Seam::Line;
        }
    }
    (words, starts)
}

/// The numbers that have the first and the last line of a page to themselves.
fn numbers_at_edges(page: &[Word<'_>]) -> [Option<u32>; 2] {
    let top = page.first().filter(|_| page.get(1).is_some_and(|next| next.after == Seam::Line));
    [top, page.last()].map(|word| bare_number(word.filter(|word| word.after == Seam::Line)?.text))
}

fn first_line<'a>(page: &[Word<'a>]) -> Vec<&'a str> {
    let rest = page.iter().skip(1).take_while(|word| word.after < Seam::Line);
    page.iter().take(1).chain(rest).map(|word| word.text).collect()
}

/// The page from its first word of text. If that was announced by a catchword, this is taken from `before`.
fn without_head<'p, 'a>(
    page: &'p [Word<'a>],
    is_numbered: bool,
    before: &mut Vec<Word<'a>>,
    remarks: &mut Remarks,
) -> &'p [Word<'a>] {
    let line = first_line(page);
    let mut head = head_length(&line);
    let second = first_line(&page[line.len()..]);
    let is_number = |line: &[&str]| matches!(line, [word] if bare_number(word).is_some());
    if !is_numbered && ((is_number(&line) && is_head(&second)) || (is_head(&line) && is_number(&second))) {
        head = line.len() + second.len();
    }
    // The page number may follow the head, misread as a short word or two.
    let noise =
        page[head..].iter().take(if head > 0 { 2 } else { 0 }).take_while(|it| is_short(it.text)).count();
    let repeated = (head..=head + noise).find(|first| repeats_catchword(before.last(), page.get(*first)));
    // With no number to vouch for them, capitals after the end of a sentence are the title of a chapter.
    let is_title = !is_numbered
        && before.last().is_some_and(|last| last.text.ends_with(['.', '!', '?']))
        && !page[..head].iter().any(|word| word.text.contains(char::is_numeric));
    let is_set_off = head >= line.len()
        || line[..head].iter().any(|word| word.ends_with('.') || bare_number(word).is_some());
    let first = repeated.unwrap_or(if is_set_off && !is_title { head } else { 0 });
    if first > 0 {
        remarks.leave_out(RUNNING_HEAD, page[..first].iter().map(|word| word.text));
    }
    if repeated.is_some() {
        remarks.leave_out(CATCHWORD, before.pop().map(|word| word.text));
        drop_signature(before, remarks);
    }
    &page[first..]
}

pub fn bare_number(word: &str) -> Option<u32> {
    (word.len() <= 4 && word.bytes().all(|byte| byte.is_ascii_digit())).then(|| word.parse().ok())?
}

fn is_short(word: &str) -> bool {
    word.chars().count() <= 3
}

/// Whether a line could be a running head, and holds nothing else.
pub fn is_head(line: &[&str]) -> bool {
    !line.is_empty() && head_length(line) == line.len()
}

/// How many words at the top of a page are a running head in capitals, with the page number before or after it.
pub fn head_length(line: &[&str]) -> usize {
    let number =
        usize::from(line.first().is_some_and(|word| is_short(word) && word.contains(char::is_numeric)));
    // Gaps, and words in scripts that have no capitals, are text.
    let may_be_head = |word: &&&str| {
        **word != "&"
            && !word.contains(|c: char| (c.is_alphabetic() && !c.is_uppercase()) || "[\u{FFFD}".contains(c))
    };
    let head = &line[number..];
    let head = &head[..head.iter().take_while(may_be_head).count()];
    let capitals = head.iter().flat_map(|word| word.chars()).filter(|c| c.is_uppercase()).count();
    let has_word = head.iter().any(|word| word.chars().filter(|c| c.is_uppercase()).count() > 2);
    if capitals >= MIN_HEAD_CAPITALS && has_word { number + head.len() } else { 0 }
}

/// Whether the last word of one page announces the first word of the next, or its first syllables.
fn repeats_catchword(last: Option<&Word<'_>>, first: Option<&Word<'_>>) -> bool {
    last.zip(first).is_some_and(|(last, first)| {
        let (catchword, word) = (Letters::of(last.text).letters, Letters::of(first.text).letters);
        catchword.iter().any(|letter| letter.is_alphabetic())
            && (catchword == word || (last.text.ends_with(HYPHENS) && word.starts_with(&catchword)))
    })
}

/// Removes the binder's mark that stands before a catchword: a capital and one or two more signs, as `E e 2`.
fn drop_signature(words: &mut Vec<Word<'_>>, remarks: &mut Remarks) {
    let is_sign = |word: &str| word.chars().count() == 1 && word.starts_with(char::is_alphanumeric);
    let is_capital = |word: &str| is_sign(word) && word.starts_with(char::is_uppercase);
    let signs = words.iter().rev().take(3).take_while(|word| is_sign(word.text)).count();
    let first_sign = words.len() - signs;
    if let Some(capital) =
        (first_sign..words.len().saturating_sub(1)).find(|index| is_capital(words[*index].text))
    {
        remarks.leave_out(SIGNATURE, words.drain(capital..).map(|word| word.text));
    } else if let Some(broken) = first_sign.checked_sub(1).filter(|_| signs > 0)
        && let Some((stem, capital)) = words[broken].text.rsplit_once('-')
        && is_capital(capital)
    {
        // The capital has been run into a broken word.
        words[broken].text = &words[broken].text[..=stem.len()];
        remarks.leave_out(
            SIGNATURE,
            [capital].into_iter().chain(words.drain(first_sign..).map(|word| word.text)),
        );
    }
}
