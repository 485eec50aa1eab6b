//! Text that is safe to print.

use unicode_normalization::{UnicodeNormalization, is_nfc};

const LINE_ENDS: [char; 6] = ['\r', '\u{B}', '\u{C}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Evens out line ends and accents, and replaces whatever a terminal would take for a command. Text that is
/// unescaped after reading (from TOML, JSON or XML) must pass through here again.
pub fn printable(text: &str) -> String {
    let is_command = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    let clean = even_lines(text).replace(is_command, "\u{FFFD}");
    if is_nfc(&clean) { clean } else { clean.nfc().collect() }
}

/// The text of a file as ludus reads it.
pub fn tidy(text: &str) -> String {
    printable(&without_colour_codes(text))
}

/// [`tidy`], short of changing any letter or sign.
pub fn with_even_lines(text: &str) -> String {
    even_lines(&without_colour_codes(text))
}

/// Also drops the byte order marks that are left in the middle when files are joined.
fn even_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace(LINE_ENDS, "\n").replace('\u{FEFF}', "")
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
