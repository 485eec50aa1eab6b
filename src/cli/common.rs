//! What the commands share: printing reports and faults, and ways to fail.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::api::storage::{Files, ReadError};
use crate::api::text::printable;
use crate::api::{
    self, Apparatus, Colour, DEFAULT_MAX_TURNS, Document, Error, Format, Origin, Report, Result,
};
use crate::disk::{self, Disk};

/// Fails without a further word.
pub fn fail_unless(is_well: bool) -> Result {
    if is_well { Ok(()) } else { Err(Error::Reported) }
}

/// Where a command prints.
pub struct Output<'a> {
    /// Those that it was parsed from, for the head of its report.
    pub arguments: &'a [String],
    pub stream: &'a mut dyn Write,
}

impl Output<'_> {
    pub fn report(&mut self, report: &dyn Report, format: Format) -> Result {
        Ok(self.stream.write_all(api::write(report, format, self.arguments).as_bytes())?)
    }

    /// Prints a part of a report at once, so that nothing on stderr overtakes it.
    pub fn part(&mut self, part: &Document) -> io::Result<()> {
        self.stream.write_all(api::write_text(part).as_bytes()).and_then(|()| self.stream.flush())
    }

    /// Ends a report whose text has been printed in parts. JSON comes only now, and whole.
    pub fn finish(&mut self, report: &dyn Report, ending: &Document, format: Format) -> Result {
        match format {
            Format::Text => Ok(self.stream.write_all(api::write_text(ending).as_bytes())?),
            _ => self.report(report, format),
        }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// For a report that is not a table.
pub fn plain_format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["text", "json"])
        .map(|name| if name == "json" { Format::Json } else { Format::Text })
}

#[derive(clap::Args)]
pub struct TurnLimit {
    /// Stop a game after this many turns, and count it as capped
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TURNS, value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    pub max_turns: u32,
}

/// The same, where it depends on who plays.
#[derive(clap::Args)]
pub struct AgentsTurnLimit {
    /// Stop a game after this many turns, and count it as capped [default: 10000; under skilled play, 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    pub max_turns: Option<u32>,
}

impl AgentsTurnLimit {
    /// For commands that play many rule sets, some of which never end and would take most of the time.
    pub fn lowered(limit: clap::Arg) -> clap::Arg {
        limit.default_value("2000").help("Stop a game after this many turns, and count it as capped")
    }
}

/// Writes diagnostics to stderr. With that closed there is nobody left to tell.
pub fn tell_faults(text: impl FnOnce(Colour) -> String) {
    let wants_colour =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    write!(io::stderr(), "{}", text(if wants_colour { Colour::Coloured } else { Colour::Plain })).ok();
}

/// Writes a line to stderr.
pub fn tell(line: impl std::fmt::Display) {
    writeln!(io::stderr(), "{}", printable(&line.to_string())).ok();
}

pub fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// A drawing may take the place of one that ludus made, unless another program has saved that since.
pub fn ensure_own_drawing(path: &Path) -> Result {
    let is_own = |line: &str| line.starts_with("<svg ") && line.contains(" data-ludus-figure=");
    match Disk.read(path) {
        Err(ReadError::Missing) => Ok(()),
        Ok(text) if text.lines().next().is_none_or(is_own) => Ok(()),
        _ => Err(Error::Failed(format!(
            "`{}` is there already and is not as ludus drew it, so it is left alone\nChoose another name.",
            path.display()
        ))),
    }
}

/// Refuses, before any work is done, to write over what may be somebody's rules.
pub fn ensure_new_file(path: &Path, extension: &str) -> Result {
    let why = match path.symlink_metadata() {
        _ if !ends_in(path, extension) => format!("is no name for this file: end it in .{extension}"),
        Ok(_) => "exists already; name a new file".to_owned(),
        Err(_) => return Ok(()),
    };
    Err(Error::Request(format!("{} {why}", path.display())))
}

/// The paths by which a file that is yet to be written can name a game.
pub fn origin_of(apparatus: &Apparatus, new_file: &Path) -> Result<Origin> {
    let folder = new_file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = folder.canonicalize().map_err(|cause| unwritable(new_file, cause))?;
    let way_to = |file| {
        let target = apparatus.sources.file(file).path.canonicalize()?;
        Ok(pathdiff::diff_paths(&target, &folder).unwrap_or(target).to_string_lossy().replace('\\', "/"))
    };
    Ok(Origin {
        base: way_to(apparatus.root)?,
        lenders: apparatus.lenders.iter().copied().map(way_to).collect::<Result<_>>()?,
    })
}

pub fn unwritable(path: &Path, cause: io::Error) -> Error {
    Error::Failed(format!("cannot write `{}`: {cause}", path.display()))
}

/// Writes a file that the user has named.
pub fn save(path: &Path, text: impl AsRef<[u8]>) -> Result {
    disk::write_through(path, text).map_err(|cause| unwritable(path, cause))
}

/// The same, and says so.
pub fn save_and_tell(path: &Path, text: impl AsRef<[u8]>) -> Result {
    save(path, text).map(|()| tell(format_args!("Wrote {}.", path.display())))
}
