//! The running text of a plain transcription, without the furniture of its pages.

use super::spelling::Letters;

/// Fewer capitals than this are a numeral or an initial, not a running head.
const MIN_HEAD_CAPITALS: usize = 6;
const HYPHENS: [char; 5] = ['-', '‐', '\u{AD}', '¬', '⸗'];

/// One line of text: page numbers, running heads, catchwords, signatures and drawn figures are left out.
pub fn running_text(transcription: &str) -> String {
    let unmarked = without_page_marks(transcription).replace('_', "");
    let mut words: Vec<&str> = Vec::new();
    let mut at_page_top = false;
    let lines = unmarked.lines().filter(|line| !is_figure(line));
    let mut lines = lines.map(|line| line.split_whitespace().collect::<Vec<_>>()).peekable();
    while let Some(mut line) = lines.next() {
        if is_page_break(&line, lines.peek().map_or(&[], Vec::as_slice)) {
            at_page_top = true;
            continue;
        }
        if at_page_top && !line.is_empty() {
            let head = head_length(&line);
            line.drain(..head);
            if line.is_empty() {
                continue;
            }
            // The page number may follow the head, misread as a short word or two.
            let noise =
                line.iter().take(if head > 0 { 2 } else { 0 }).take_while(|word| is_short(word)).count();
            if let Some(first) = (0..=noise).find(|first| repeats_catchword(words.last(), line.get(*first))) {
                line.drain(..first);
                words.pop();
                drop_signature(&mut words);
            }
            at_page_top = false;
        }
        words.extend(line);
    }
    join_broken_words(&words)
}

/// Joins words with spaces, except where a hyphen shows that one was broken at the end of a line.
pub fn join_broken_words(words: &[&str]) -> String {
    let mut text = String::new();
    for word in words {
        let stem = text.strip_suffix(HYPHENS).filter(|stem| stem.ends_with(char::is_alphabetic));
        match stem {
            Some(stem) if word.starts_with(char::is_lowercase) => text.truncate(stem.len()),
            _ if text.is_empty() => {}
            _ => text.push(' '),
        }
        text.push_str(word);
    }
    text
}

/// Puts a mark such as `[p. 218]` on a line of its own, where it is a page number like any other.
fn without_page_marks(transcription: &str) -> String {
    let mut pieces = transcription.split('[');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(']') {
            Some((mark, rest)) if is_page_number(&mark.replace(' ', "")) && !is_supplied_number(mark) => {
                let broke_word = text.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic);
                text.extend([if broke_word { "-\n" } else { "\n" }, mark, "\n", rest]);
            }
            _ => text.extend(["[", piece]),
        }
    }
    text
}

/// Editors bracket the figures that they supply, so a bare number under 100 within a line is taken for text.
fn is_supplied_number(mark: &str) -> bool {
    mark.trim().parse::<u32>().is_ok_and(|number| number < 100)
}

fn is_figure(line: &str) -> bool {
    line.trim_start().starts_with("[Illustration") || line.contains(|c| matches!(c, '\u{2500}'..='\u{257F}'))
}

/// `218`, `-218-`, `[p.218]` or `Page218`, with its spaces removed; or with the Korean or Chinese for "page".
fn is_page_number(line: &str) -> bool {
    let bare = line.trim_matches(|c| "[](){}<>-–—=*#|".contains(c)).to_lowercase();
    let label = bare.trim_matches(|c: char| c.is_ascii_digit());
    let digits = bare.len() - label.len();
    match label {
        "" => (1..=4).contains(&digits),
        "p." | "p" | "pg" | "pg." | "page" | "pag." | "pagina" | "seite" | "쪽" | "页" | "頁" => {
            digits > 0
        }
        _ => false,
    }
}

fn is_short(word: &str) -> bool {
    word.chars().count() <= 3
}

fn is_page_break(line: &[&str], next: &[&str]) -> bool {
    let joined = line.concat();
    // A lone figure in the midst of the text is more likely the value of a throw.
    let is_text = joined.len() == 1 && !next.is_empty() && head_length(next) == 0;
    (is_page_number(&joined) && !is_text) || is_numbered_head(line)
}

/// A line that holds a running head with its page number, and nothing else.
fn is_numbered_head(line: &[&str]) -> bool {
    let numbered = [line.first(), line.last()].into_iter().flatten().any(|word| is_page_number(word));
    numbered && head_length(line) == line.len()
}

/// How many words at the top of a page are a running head in capitals, with the page number before or after it.
fn head_length(line: &[&str]) -> usize {
    let number =
        usize::from(line.first().is_some_and(|word| is_short(word) && word.contains(char::is_numeric)));
    let head = &line[number..];
    let head =
        &head[..head.iter().take_while(|word| !word.contains(char::is_lowercase) && **word != "&").count()];
    let capitals = head.iter().flat_map(|word| word.chars()).filter(|c| c.is_uppercase()).count();
    let has_word = head.iter().any(|word| word.chars().filter(|c| c.is_uppercase()).count() > 2);
    if capitals >= MIN_HEAD_CAPITALS && has_word { number + head.len() } else { 0 }
}

/// Whether the last word of one page announces the first word of the next, or its first syllables.
fn repeats_catchword(last: Option<&&str>, first: Option<&&str>) -> bool {
    last.zip(first).is_some_and(|(last, first)| {
        let (catchword, word) = (Letters::of(last).letters, Letters::of(first).letters);
        !catchword.is_empty()
            && (catchword == word || (last.ends_with(HYPHENS) && word.starts_with(&catchword)))
    })
}

/// Removes the binder's mark that stands before a catchword: a capital and one or two more signs, as `E e 2`.
fn drop_signature(words: &mut Vec<&str>) {
    let is_sign = |word: &str| word.chars().count() == 1 && word.starts_with(char::is_alphanumeric);
    let is_capital = |word: &str| is_sign(word) && word.starts_with(char::is_uppercase);
    let signs = words.iter().rev().take(3).take_while(|word| is_sign(word)).count();
    let first_sign = words.len() - signs;
    if let Some(capital) = (first_sign..words.len().saturating_sub(1)).find(|index| is_capital(words[*index]))
    {
        words.truncate(capital);
    } else if let Some(broken) = first_sign.checked_sub(1).filter(|_| signs > 0)
        && let Some((stem, capital)) = words[broken].rsplit_once('-')
        && is_capital(capital)
    {
        // The capital has been run into a broken word.
        words[broken] = &words[broken][..=stem.len()];
        words.truncate(first_sign);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn page_furniture_is_left_out() {
        let pages = [
            "omnia vincit amor\n12\net nos cedamus",
            "omnia vin-\ncit amor et\n\n- 12 -\nECLOGA DECIMA.\net nos cedamus",
            "omnia vincit a- B b 2 mor\n13쪽\na1 ECLOGA DECIMA. mor et nos cedamus",
            "omnia vincit amor et nos C c ceda-\nECLOGA DECIMA. 13\ncedamus",
            "omnia vin-C 2 cit\nPage 13\nECLOGA DECIMA. ' ai cit amor et nos cedamus",
            "omnia vin[p. 13]cit _amor_ [Pg 14] et nos\n│ A │ B │\ncedamus",
        ];
        for page in pages {
            assert_eq!(running_text(page), "omnia vincit amor et nos cedamus", "{page}");
        }
    }

    #[test]
    fn words_and_figures_of_the_text_are_kept() {
        assert_eq!(
            running_text("valet\n6\nvel\n13.\n20\nnon [sic] valet"),
            "valet 6 vel 13. non [sic] valet"
        );
        assert_eq!(running_text("holes\n12\nA, B, C, D, E, F, are his"), "holes A, B, C, D, E, F, are his");
    }
}
