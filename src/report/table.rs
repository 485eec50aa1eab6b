//! One table, written as aligned text, CSV or Markdown.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::input::printable;

/// The format of a report that is, or ends in, a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum TableFormat {
    #[default]
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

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
        let escape = |row: &Vec<String>| row.iter().map(|cell| escape_markdown(cell)).collect();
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

fn escape_markdown(cell: &str) -> String {
    let escaped =
        cell.chars().flat_map(|it| "\\|*_`[]<>&".contains(it).then_some('\\').into_iter().chain([it]));
    escaped.collect()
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
}
