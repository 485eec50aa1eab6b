//! What word processors and PDFs make of plain characters.

/// Direction marks, soft hyphens and the like, which the author cannot see.
pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{fe0f}' | '\u{feff}'
    )
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\u{b}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() && !is_line_break(c)
}

pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}')
}

pub fn is_name_letter(c: char) -> bool {
    c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c)
}

/// The keyboard's spelling of a typographer's sign or ligature.
fn plain_spelling(c: char) -> Option<&'static str> {
    Some(match c {
        // The last two are Wingdings arrows, which Word puts in for `-->` and `==>`.
        '→' | '⟶' | '⇒' | '➔' | '➝' | '\u{f0e0}' | '\u{f0e8}' => "->",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≠' => "!=",
        '×' | '∗' => "*",
        '÷' | '∕' => "/",
        '،' | '，' => ",",
        '؛' | '\u{37e}' => ";",
        'ﬀ' => "ff",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        'ﬃ' => "ffi",
        'ﬄ' => "ffl",
        _ if is_dash(c) => "-",
        _ if is_invisible(c) => "",
        _ => return None,
    })
}

/// Text as it would have been typed in a plain editor.
pub fn straighten(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match plain_spelling(c) {
            Some(spelling) => plain.push_str(spelling),
            None => plain.push(c),
        }
    }
    plain
}
