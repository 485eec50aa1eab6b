//! A Word document, in named styles that a journal's template can take over.

use docx_rs::{
    AlignmentType, BorderType, Docx, LineSpacing, PageMargin, Paragraph, RunFonts, RunProperty,
    SpecialIndentType, StyleType, TableBorder, TableBorderPosition, TableCell, TableCellBorder,
    TableCellBorderPosition, TableCellBorders, TableCellMargins, TableLayoutType, TableRow, VertAlignType,
    WidthType,
};

use super::typeset::{Column, GUTTER, PAGE, Piece, Run, pieces};
use crate::report::document::{Document, Rank, Style};

// Lengths are in twentieths of a point, and sizes of type in halves.
const MARGIN: i32 = 1417;
const TEXT_WIDTH: usize = 11906 - 2 * MARGIN as usize;
const INDENT: i32 = 340;

pub fn word(document: &Document) -> std::io::Result<Vec<u8>> {
    let mut docx = blank();
    for piece in pieces(document) {
        docx = match piece {
            Piece::Heading { rank, text } => {
                let style = match rank {
                    Rank::Title => "Heading1",
                    Rank::Section => "Heading2",
                    Rank::Subsection => "Heading3",
                };
                docx.add_paragraph(plain(&text, style).keep_next(true))
            }
            Piece::Paragraph { depth, label, runs } => docx.add_paragraph(paragraph(depth, label, &runs)),
            Piece::Fixed { lines } => {
                lines.iter().fold(docx, |docx, line| docx.add_paragraph(plain(line, "Fixed")))
            }
            // Word would join two tables that touch.
            Piece::Table { columns, rows } => {
                docx.add_table(table(&columns, &rows)).add_paragraph(plain("", "TableText"))
            }
        };
    }
    let mut file = std::io::Cursor::new(Vec::new());
    docx.build().pack(&mut file).map_err(std::io::Error::other)?;
    Ok(file.into_inner())
}

fn blank() -> Docx {
    let fonts = |name: &str| RunFonts::new().ascii(name).hi_ansi(name).cs(name);
    let style = |id: &str, name: &str, size, before, after| {
        let spacing = LineSpacing::new().before(before).after(after);
        docx_rs::Style::new(id, StyleType::Paragraph)
            .name(name)
            .based_on("Normal")
            .size(size)
            .line_spacing(spacing)
    };
    let styles = [
        style("Heading1", "heading 1", 30, 0, 160).bold().outline_lvl(0),
        style("Heading2", "heading 2", 25, 280, 100).bold().outline_lvl(1),
        style("Heading3", "heading 3", 21, 240, 80).bold().outline_lvl(2),
        style("BodyText", "Body Text", 21, 0, 80),
        style("TableText", "Table Text", 18, 20, 20),
        style("Fixed", "Fixed Lines", 15, 0, 0).fonts(fonts("Courier New")),
    ];
    let margins = PageMargin::new().top(MARGIN).bottom(MARGIN).left(MARGIN).right(MARGIN);
    styles
        .into_iter()
        .fold(Docx::new().page_margin(margins).default_fonts(fonts("Times New Roman")), Docx::add_style)
}

/// XML has no way to write these two.
fn words(text: &str) -> docx_rs::Run {
    docx_rs::Run::new().add_text(text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}"))
}

fn plain(text: &str, style: &str) -> Paragraph {
    Paragraph::new().style(style).add_run(words(text))
}

fn paragraph(depth: usize, label: Option<String>, runs: &[Run]) -> Paragraph {
    let (margin, paragraph) = (depth as i32 * INDENT, Paragraph::new().style("BodyText"));
    let paragraph = match label {
        None => paragraph.indent(Some(margin), None, None, None),
        Some(label) => {
            let hanging = Some(SpecialIndentType::Hanging(INDENT));
            paragraph.indent(Some(margin + INDENT), hanging, None, None).add_run(words(&label).add_tab())
        }
    };
    runs.iter().fold(paragraph, |paragraph, Run { text, style }| {
        paragraph.add_run(match style {
            None => words(text),
            Some(Style::Raised) => docx_rs::Run {
                run_property: RunProperty::new().vert_align(VertAlignType::SuperScript),
                ..words(text)
            },
            Some(Style::Strong) => words(text).bold(),
            Some(Style::Quoted) => words(text).italic(),
        })
    })
}

/// Ruled as in a book: above, below, and under the headings.
fn table(columns: &[Column], rows: &[Vec<String>]) -> docx_rs::Table {
    let letters = |count: usize| count * TEXT_WIDTH / PAGE;
    // A quarter more where there is room, since the reader may have only a wider font.
    let wanted: usize = columns.iter().map(|column| column.width + GUTTER).sum();
    let widths: Vec<_> =
        columns.iter().map(|it| letters(it.width + GUTTER) * PAGE.min(wanted * 5 / 4) / wanted).collect();
    let row = |(index, cells): (usize, &Vec<String>)| {
        let cell = |(column, text): (usize, &String)| {
            let side = if columns[column].is_numeric { AlignmentType::Right } else { AlignmentType::Left };
            let paragraph = plain(text, "TableText").align(side).keep_next(index == 0);
            let cell = TableCell::new().add_paragraph(paragraph).width(widths[column], WidthType::Dxa);
            if index == 0 {
                cell.set_borders(
                    TableCellBorders::with_empty()
                        .set(TableCellBorder::new(TableCellBorderPosition::Bottom).size(4)),
                )
            } else {
                cell
            }
        };
        TableRow::new(cells.iter().enumerate().map(cell).collect()).cant_split()
    };
    let rule = |position| TableBorder::new(position).border_type(BorderType::Single).size(8);
    let padding = letters(GUTTER) / 3;
    docx_rs::Table::without_borders(rows.iter().enumerate().map(row).collect())
        .set_border(rule(TableBorderPosition::Top))
        .set_border(rule(TableBorderPosition::Bottom))
        .margins(TableCellMargins::new().margin(0, padding, 0, padding))
        .layout(TableLayoutType::Autofit)
        .width(widths.iter().sum(), WidthType::Dxa)
        .set_grid(widths)
}
