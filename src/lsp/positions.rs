//! An editor counts lines and UTF-16 units in the text as typed; spans count bytes in the decoded text.

use lsp_types::{Position, Range, TextEdit};

use crate::api::text::printable;
use crate::api::{Span, format_typed};

#[derive(Clone)]
pub struct Text {
    /// As the rest of ludus reads it.
    pub decoded: String,
    /// Each line as typed, and where it starts in `decoded`.
    lines: Vec<(String, usize)>,
    line_end: &'static str,
}

impl Text {
    pub fn new(typed: &str) -> Self {
        let (mut decoded, mut lines) = (String::new(), Vec::new());
        for line in typed.replace("\r\n", "\n").split(['\n', '\r']) {
            if !lines.is_empty() {
                decoded.push('\n');
            }
            lines.push((line.to_owned(), decoded.len()));
            decoded.push_str(&printable(line));
        }
        Self { decoded, lines, line_end: if typed.contains("\r\n") { "\r\n" } else { "\n" } }
    }

    /// With `\n` line ends.
    pub fn typed(&self) -> String {
        self.lines.iter().map(|(line, _)| line.as_str()).collect::<Vec<_>>().join("\n")
    }

    pub fn offset(&self, position: Position) -> usize {
        let Some((line, start)) = self.lines.get(position.line as usize) else { return self.decoded.len() };
        let mut units = 0;
        let before = line.chars().take_while(|c| {
            units += c.len_utf16();
            units <= position.character as usize
        });
        self.decoded.floor_char_boundary(start + printable(&before.collect::<String>()).len())
    }

    fn position(&self, offset: usize) -> Position {
        let number = self.lines.partition_point(|(_, start)| *start <= offset) - 1;
        let (line, start) = &self.lines[number];
        // Composing accents shortens a line, so look for the longest beginning that decodes to no more.
        let ends: Vec<usize> = line.char_indices().map(|(at, c)| at + c.len_utf8()).collect();
        let characters = ends.partition_point(|end| printable(&line[..*end]).len() <= offset - start);
        let units: usize = line.chars().take(characters).map(char::len_utf16).sum();
        Position::new(number as u32, units as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start as usize), self.position(span.end as usize))
    }

    /// `None` while the text has syntax errors.
    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let (typed, whole) =
            (self.typed(), Range::new(Position::default(), self.position(self.decoded.len())));
        let formatted = Some(format_typed(&typed, &self.decoded)?).filter(|formatted| *formatted != typed);
        Some(formatted.iter().map(|text| TextEdit::new(whole, text.replace('\n', self.line_end))).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_what_was_typed() {
        let text = Text::new("one\r\nta\u{301}b 𐤀 طاب here\r\n");
        let offset = text.decoded.find("here").unwrap();
        assert_eq!(text.position(offset), Position::new(1, 12));
        assert_eq!(text.offset(Position::new(1, 12)), offset);
        assert_eq!(text.offset(Position::new(0, 99)), "one".len());
        assert_eq!(text.offset(Position::new(9, 0)), text.decoded.len());
    }
}
