//! Text that is safe to print.

use unicode_normalization::{UnicodeNormalization, is_nfc};

const LINE_ENDS: [char; 6] = ['\r', '\u{B}', '\u{C}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Evens out line ends and accents, and replaces whatever a terminal would take for a command. Text that is
/// unescaped after reading (from TOML, JSON or XML) must pass through here again.
pub fn printable(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\r' if characters.peek() == Some(&'\n') => {}
            _ if LINE_ENDS.contains(&character) => clean.push('\n'),
            // A byte order mark, left in the middle when files are joined.
            '\u{FEFF}' => {}
            '\n' | '\t' => clean.push(character),
            _ if character.is_control() => clean.push(char::REPLACEMENT_CHARACTER),
            _ => clean.push(character),
        }
    }
    if is_nfc(&clean) { clean } else { clean.nfc().collect() }
}

/// The text of a file as ludus reads it.
pub fn tidy(text: &str) -> String {
    printable(&without_colour_codes(text))
}

/// [`tidy`], short of changing any letter or sign.
pub fn with_even_lines(text: &str) -> String {
    without_colour_codes(text).replace("\r\n", "\n").replace(LINE_ENDS, "\n").replace('\u{FEFF}', "")
}

/// Text copied from a terminal may carry its colours, which are no part of it.
fn without_colour_codes(text: &str) -> String {
    let mut pieces = text.split("\u{1B}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m') {
            Some(rest) => plain.push_str(rest),
            None => plain.extend(["\u{1B}[", piece]),
        }
    }
    plain
}
