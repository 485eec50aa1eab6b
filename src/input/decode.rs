//! Bytes as people save them, to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::ReadError;
use super::printable::tidy;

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

/// How much of a file is looked at to tell that it is binary.
const SAMPLE: usize = 4096;

/// Text with `\n` line ends, composed accents and no control characters.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    decode_as(bytes, encoding_of(bytes))
}

/// The encoding that a web browser would take these bytes to be in, short of a byte-order mark.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// [`decode`], for a file whose encoding is known. A byte-order mark overrules it.
pub fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> Result<String, ReadError> {
    characters(bytes, encoding).map(|text| tidy(&text))
}

/// [`decode`], with every character left as it was saved: for JSON, and for text that will be written back.
pub fn decode_verbatim(bytes: &[u8]) -> Result<String, ReadError> {
    characters(bytes, encoding_of(bytes))
}

fn characters(bytes: &[u8], encoding: &'static Encoding) -> Result<String, ReadError> {
    let refuse =
        |what: &str| ReadError::Refused(format!("it is {what}; ludus needs it saved as plain text (UTF-8)"));
    if let Some((_, what)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(refuse(what));
    }
    let (text, ..) = encoding.decode(bytes);
    // DOS programs end a file with Ctrl-Z, and some exports pad it with zeros.
    let text = text.trim_end_matches(['\u{1A}', '\0']);
    if is_binary(text) {
        return Err(refuse("a binary file, or UTF-16 without a byte-order mark"));
    }
    Ok(text.to_owned())
}

fn is_binary(text: &str) -> bool {
    let sample = &text[..text.floor_char_boundary(SAMPLE)];
    let controls = sample.chars().filter(|c| c.is_control() && !c.is_whitespace() && *c != '\u{1B}').count();
    let tolerance = if sample.contains('\0') { 0 } else { 4 };
    controls > tolerance + sample.len() / 32
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1256};
    use unicode_normalization::UnicodeNormalization;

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
            WINDOWS_1252.encode(TEXT).0.into_owned(),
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
    fn the_windows_encodings_of_other_scripts_are_read() {
        let titles = [
            (WINDOWS_1251, "Игра таб по описанию Хайда"),
            (WINDOWS_1253, "Το παιχνίδι των πεσσών"),
            (WINDOWS_1256, "لعب الطاب و المنقلة"),
            (WINDOWS_1250, "Król może być wzięty"),
            (WINDOWS_1252, "Prælium Cæsaris, proximè"),
        ];
        for (encoding, title) in titles {
            let text = format!("ludus 1\ngame \"{title}\"\nplayers south, north\n");
            assert_eq!(decode(&encoding.encode(&text).0).unwrap(), text);
        }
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
