//! The options of a report that has tables: its format, and the file that it goes to.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use super::common::{Output, ends_in, save_and_tell};
use crate::api::{self, Error, Format, Report, Result};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum TableFormat {
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "word")]
    Docx,
}

const EXTENSIONS: [(&str, TableFormat); 6] = [
    ("txt", TableFormat::Text),
    ("json", TableFormat::Json),
    ("csv", TableFormat::Csv),
    ("md", TableFormat::Markdown),
    ("tex", TableFormat::Latex),
    ("docx", TableFormat::Docx),
];

#[derive(clap::Args)]
pub struct TableArgs {
    /// How to write the report [default: as the name after --out ends, or else text]
    #[arg(long, value_enum)]
    format: Option<TableFormat>,
    /// Write it to this file: .txt, .json, .csv, .md, .tex or .docx
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write over that file if it is there
    #[arg(long, requires = "out")]
    replace: bool,
}

/// For a report that is longer than a screen.
#[derive(clap::Args)]
pub struct LongTableArgs {
    #[command(flatten)]
    table: TableArgs,
    /// Print the whole report, and not only what was found
    #[arg(long)]
    full: bool,
}

impl LongTableArgs {
    /// A file gets the whole.
    pub fn destination(&self) -> Result<Destination> {
        let destination = self.table.destination()?;
        Ok(Destination { is_brief: !self.full && destination.file.is_none(), ..destination })
    }
}

/// Where a report goes, and as what.
pub struct Destination {
    format: TableFormat,
    file: Option<PathBuf>,
    is_brief: bool,
}

impl TableArgs {
    /// To be asked before any work is done.
    pub fn destination(&self) -> Result<Destination> {
        let Some(path) = self.out.clone() else {
            if self.format == Some(TableFormat::Docx) && std::io::stdout().is_terminal() {
                return Err(Error::Request(
                    "a Word document cannot be shown here\nName a file for it: `--out table.docx`.".into(),
                ));
            }
            return Ok(Destination {
                format: self.format.unwrap_or(TableFormat::Text),
                file: None,
                is_brief: false,
            });
        };
        let fitting =
            || EXTENSIONS.into_iter().filter(|(_, format)| self.format.is_none_or(|it| it == *format));
        let why = match fitting().find(|(extension, _)| ends_in(&path, extension)) {
            None => format!("must end in .{}", fitting().map(|it| it.0).collect::<Vec<_>>().join(" or .")),
            Some(_) if path.exists() && !self.replace => {
                "exists already\nName another file, or add `--replace`.".to_owned()
            }
            Some(_) if path.parent().is_some_and(|it| !it.as_os_str().is_empty() && !it.is_dir()) => {
                "is in no folder that exists".to_owned()
            }
            Some((_, format)) => return Ok(Destination { format, file: Some(path), is_brief: false }),
        };
        Err(Error::Request(format!("`{}` {why}", path.display())))
    }
}

impl Destination {
    pub fn send(&self, report: &dyn Report, out: &mut Output) -> Result {
        let text = |format| api::write(report, format, out.arguments).into_bytes();
        let bytes = match self.format {
            TableFormat::Text if self.is_brief => api::write_in_brief(report, out.arguments).into_bytes(),
            TableFormat::Text => text(Format::Text),
            TableFormat::Json => text(Format::Json),
            TableFormat::Csv => text(Format::Csv),
            TableFormat::Markdown => text(Format::Markdown),
            TableFormat::Latex => text(Format::Latex),
            TableFormat::Docx => api::write_for_word(report)?,
        };
        let Some(path) = &self.file else { return Ok(out.write_all(&bytes)?) };
        save_and_tell(path, bytes)
    }
}
