//! Bytes as people save them, to text that is safe to print.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::ReadError;

/// How files that people mistake for plain text begin.
const SIGNATURES: [(&[u8], &str); 10] = [
    (b"PK\x03\x04", "a Word document (.docx) or another zipped file"),
    (b"\xD0\xCF\x11\xE0", "a Word document (.doc) or another Office file"),
    (b"{\\rtf", "in Rich Text Format (RTF)"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "a picture"),
    (b"\xFF\xD8\xFF", "a picture"),
    (b"\x1F\x8B", "a compressed file"),
    (b"\xFF\xFE\0\0", "in the UTF-32 encoding"),
    (b"\0\0\xFE\xFF", "in the UTF-32 encoding"),
    (b"\0\x05\x16\x07", "a hidden companion that macOS keeps for another file"),
];

/// How much of a file is looked at to tell what it is.
const SAMPLE: usize = 4096;

/// Text with `\n` line ends, composed accents and no control characters, from UTF-8, UTF-16 or Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    let refuse =
        |what: &str| ReadError::Refused(format!("it is {what}; ludus needs it saved as plain text (UTF-8)"));
    if let Some((_, what)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(refuse(what));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let body = &bytes[mark..];
    let text =
        if encoding == UTF_8 { utf8_or_western(body) } else { encoding.decode_without_bom_handling(body).0 };
    // DOS programs end a file with Ctrl-Z, and some exports pad it with zeros.
    let text = text.trim_end_matches(['\u{1A}', '\0']);
    if is_binary(text) {
        return Err(refuse("a binary file"));
    }
    Ok(printable(&without_colour_codes(text)))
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

/// In UTF-16 a space, a digit or a Latin letter has a zero byte, always on the same side.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let zeros = |side: usize| sample.iter().skip(side).step_by(2).filter(|byte| **byte == 0).count();
    let dominates = |many: usize, few: usize| many * 20 > sample.len() && many > few * 8;
    match (zeros(0), zeros(1)) {
        (even, odd) if dominates(odd, even) => UTF_16LE,
        (even, odd) if dominates(even, odd) => UTF_16BE,
        _ => UTF_8,
    }
}

/// A file that is mostly UTF-8 may have had a few words pasted in from a Windows program.
fn utf8_or_western(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let western = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    let (mut sound, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        stray += chunk.invalid().len();
    }
    if sound * 4 < stray {
        return western(bytes);
    }
    bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid().into(), western(chunk.invalid())])
        .collect::<String>()
        .into()
}

fn is_binary(text: &str) -> bool {
    let sample = &text[..text.floor_char_boundary(SAMPLE)];
    let controls = sample.chars().filter(|c| c.is_control() && !c.is_whitespace() && *c != '\u{1B}').count();
    let tolerance = if sample.contains('\0') { 0 } else { 4 };
    controls > tolerance + sample.len() / 32
}

/// Evens out line ends and accents, and replaces whatever a terminal would take for a command. Text that is
/// unescaped after reading (from TOML, JSON or XML) must pass through here again.
pub fn printable(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\r' if characters.peek() == Some(&'\n') => {}
            '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => clean.push('\n'),
            // A byte order mark, left in the middle when files are joined.
            '\u{FEFF}' => {}
            '\n' | '\t' => clean.push(character),
            _ if character.is_control() => clean.push(char::REPLACEMENT_CHARACTER),
            _ => clean.push(character),
        }
    }
    if is_nfc(&clean) { clean } else { clean.nfc().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "game \"Táb\"\n# “a King”\n";

    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let marked = format!("\u{FEFF}{TEXT}");
        let savings = [
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(TEXT, u16::to_le_bytes),
            utf16(TEXT, u16::to_be_bytes),
            WINDOWS_1252.encode(TEXT).0.into_owned(),
            [&b"game \"T\xE1b\"\n"[..], "# “a King”\n".as_bytes()].concat(),
            TEXT.replace('\n', "\r\n").into_bytes(),
            TEXT.replace('\n', "\r").into_bytes(),
            TEXT.nfd().collect::<String>().into_bytes(),
            format!("{TEXT}\u{1A}").into_bytes(),
            TEXT.replace("King", "\u{1B}[1;32mKing\u{1B}[0m").into_bytes(),
        ];
        for bytes in savings {
            assert_eq!(decode(&bytes).unwrap(), TEXT, "{bytes:?}");
        }
    }

    #[test]
    fn arabic_in_unmarked_utf16_is_recognised() {
        let text = "لعب الطاب و المنقلة\n";
        assert_eq!(decode(&utf16(text, u16::to_le_bytes)).unwrap(), text);
    }

    #[test]
    fn other_formats_are_named() {
        let cases: [(&[u8], &str); 5] = [
            (b"PK\x03\x04word/", ".docx"),
            (b"\xD0\xCF\x11\xE0\xA1", ".doc)"),
            (b"{\\rtf1\\ansi", "RTF"),
            (b"%PDF-1.7", "PDF"),
            (b"\x7FELF\x02\x01\x01\0\0\0\0\x03", "binary"),
        ];
        for (bytes, name) in cases {
            assert!(decode(bytes).unwrap_err().to_string().contains(name), "{name}");
        }
    }

    #[test]
    fn no_escape_sequence_survives() {
        assert_eq!(decode("a\u{1B}[2J\u{9B}b\u{7}\tc".as_bytes()).unwrap(), "a�[2J�b�\tc");
    }
}
