//! Writing a user's file back as it was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::decode::{decode_verbatim, encoding_of};

/// The encoding, byte-order mark and line ends of a file.
#[derive(Clone, Copy, Debug)]
pub struct SavedForm {
    encoding: &'static Encoding,
    has_mark: bool,
    line_end: &'static str,
}

impl SavedForm {
    /// None if some of the bytes mean nothing in the encoding that they are read in.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let (text, encoding, is_malformed) = encoding_of(bytes).decode(bytes);
        let both = text.matches("\r\n").count();
        let alone = |end: char| text.matches(end).count() - both;
        let counts = [("\r", alone('\r')), ("\r\n", both), ("\n", alone('\n'))];
        let (line_end, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
        (!is_malformed).then_some(Self { encoding, has_mark: Encoding::for_bom(bytes).is_some(), line_end })
    }

    /// The name of the encoding, if it may be the wrong one.
    pub fn guess(&self) -> Option<&'static str> {
        (!self.has_mark && self.encoding != UTF_8).then(|| self.encoding.name())
    }

    /// The bytes for a text with `\n` line ends. None unless they would be read as that text again.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let text = text.replace('\n', self.line_end);
        let marked = if self.has_mark { format!("\u{FEFF}{text}") } else { text.clone() };
        let bytes: Vec<u8> = match self.encoding {
            it if it == UTF_16LE => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            other => other.encode(&marked).0.into_owned(),
        };
        decode_verbatim(&bytes).is_ok_and(|read| read == text).then_some(bytes)
    }
}
