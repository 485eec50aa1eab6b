//! One table, written as aligned text, CSV or Markdown.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::input::printable;

/// A column that holds only numbers is aligned to the right.
#[derive(Clone, Debug)]
pub struct Table {
    /// The headings first.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { rows: vec![headings.into_iter().map(one_line).collect()] }
    }

    /// A short row is filled with empty cells.
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut row: Vec<_> = cells.into_iter().map(one_line).collect();
        row.resize(self.rows[0].len(), String::new());
        self.rows.push(row);
    }

    /// Each line begins with `indent`.
    pub fn write_text(&self, out: &mut dyn Write, indent: &str) -> io::Result<()> {
        for row in self.padded() {
            writeln!(out, "{}", format!("{indent}{}", row.join("  ")).trim_end())?;
        }
        Ok(())
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        // Buffered, so that a closed pipe reaches the caller as itself and not as a CSV error.
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| defuse(cell)))?;
        }
        out.write_all(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        let escape = |row: &Vec<String>| row.iter().map(|cell| escape_within_line(cell)).collect();
        let mut rows = Self { rows: self.rows.iter().map(escape).collect() }.padded();
        let rule = rows[0].iter().enumerate().map(|(column, heading)| {
            "-".repeat(heading.width().max(3) - 1) + if self.is_numeric(column) { ":" } else { "-" }
        });
        rows.insert(1, rule.collect());
        rows.iter().try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))
    }

    fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self.rows[1..].iter().map(|row| row[column].replace([',', '%'], ""));
        cells.all(|cell| matches!(&*cell, "" | "-") || is_number(&cell))
    }

    fn padded(&self) -> Vec<Vec<String>> {
        let mut rows = self.rows.clone();
        for column in 0..self.rows[0].len() {
            let width = self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
            let is_numeric = self.is_numeric(column);
            for cell in rows.iter_mut().map(|row| &mut row[column]) {
                let at = if is_numeric { 0 } else { cell.len() };
                cell.insert_str(at, &" ".repeat(width - cell.width()));
            }
        }
        rows
    }
}

fn one_line(cell: impl AsRef<str>) -> String {
    printable(cell.as_ref()).replace(['\n', '\t'], " ")
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok_and(f64::is_finite)
}

/// A leading apostrophe makes a spreadsheet show as text what it would otherwise run.
fn defuse(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula && !is_number(cell) { format!("'{cell}") } else { cell.to_owned() }
}

/// Text that shows as itself in Markdown, wherever in a line it stands. It becomes one line.
pub fn escape_markdown(text: &str) -> String {
    let mut line = escape_within_line(&one_line(text));
    let words = line.trim_start();
    let after_number = words.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.len() < words.len() && after_number.starts_with(['.', ')']);
    let rest = if is_numbered { after_number } else { words };
    // What would begin a list or a rule, or make a heading or a table of the line above.
    let is_mark = is_numbered || rest.starts_with(['-', '+', '=', ':']);
    if is_mark && !rest[1..].starts_with(char::is_alphanumeric) {
        line.insert(line.len() - rest.len(), '\\');
    }
    line
}

fn escape_within_line(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, sign) in text.char_indices() {
        let makes_link = text[at..].starts_with("://") || sign == '.' && text[..at].ends_with("www");
        if makes_link || "\\|*_`[]<>&~$#".contains(sign) {
            escaped.push('\\');
        }
        escaped.push(sign);
    }
    escaped
}

/// A report in Markdown. All that is written to it, in whole lines, is escaped as text.
pub struct Markdown<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    is_in_paragraph: bool,
    is_after_table: bool,
}

impl<'a> Markdown<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, line: Vec::new(), is_in_paragraph: false, is_after_table: false }
    }

    /// A blank line parts it from what stands before and after.
    pub fn table(&mut self, table: &Table) -> io::Result<()> {
        if self.is_in_paragraph || self.is_after_table {
            writeln!(self.out)?;
        }
        (self.is_in_paragraph, self.is_after_table) = (false, true);
        table.write_markdown(self.out)
    }

    fn end_line(&mut self) -> io::Result<()> {
        // An indented line would be a block of code, in which the escapes show.
        let line = escape_markdown(String::from_utf8_lossy(&self.line).trim());
        self.line.clear();
        self.is_in_paragraph = !line.is_empty();
        if std::mem::take(&mut self.is_after_table) && self.is_in_paragraph {
            writeln!(self.out)?;
        }
        writeln!(self.out, "{line}")
    }
}

impl Write for Markdown<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend(piece);
            if piece.ends_with(b"\n") {
                self.end_line()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(write: impl Fn(&Table, &mut dyn Write) -> io::Result<()>) -> String {
        let mut table = Table::new(["name", "value"]);
        table.push(["=1+1", "-2.5"]);
        table.push(["-a|b, c", "10"]);
        let mut text = Vec::new();
        write(&table, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn csv_holds_no_formula_and_keeps_negative_numbers() {
        assert_eq!(written(Table::write_csv), "name,value\n'=1+1,-2.5\n\"'-a|b, c\",10\n");
    }

    #[test]
    fn numbers_are_aligned_to_the_right() {
        let text = written(|table, out| table.write_text(out, ""));
        assert_eq!(text, "name     value\n=1+1      -2.5\n-a|b, c     10\n");
    }

    #[test]
    fn markdown_cells_cannot_break_the_table() {
        let text = written(Table::write_markdown);
        assert_eq!(text.lines().nth(1), Some("| -------- | ----: |"));
        assert_eq!(text.lines().nth(3), Some("| -a\\|b, c |    10 |"));
    }

    #[test]
    fn text_does_not_become_markup() {
        for (text, escaped) in [
            ("<i>&amp; *b* [l](u) `c` ~~d~~ $e$", r"\<i\>\&amp; \*b\* \[l\](u) \`c\` \~\~d\~\~ \$e\$"),
            ("# one\n# two", r"\# one \# two"),
            ("1694. Oxford", r"1694\. Oxford"),
            ("- or not", r"\- or not"),
            ("===", r"\==="),
            ("http://a.b www.c.d", r"http\://a.b www\.c.d"),
            ("-2.5 to 3.5, well-read", "-2.5 to 3.5, well-read"),
            ("3.5", "3.5"),
        ] {
            assert_eq!(escape_markdown(text), escaped);
        }
    }

    #[test]
    fn prose_is_escaped_and_kept_apart_from_tables() {
        let text = written(|table, out| {
            let mut page = Markdown::new(out);
            writeln!(page, "    *Tab*")?;
            page.table(table)?;
            writeln!(page, "a | b")
        });
        assert!(text.starts_with("\\*Tab\\*\n\n| name") && text.ends_with("10 |\n\na \\| b\n"), "{text}");
    }
}
