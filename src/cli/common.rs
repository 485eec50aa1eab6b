//! What the commands share: naming a game, reporting faults, and ways to fail.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::apparatus::{Apparatus, ChoiceError, Choices, ParamValue};
use crate::compile::{self, Game};
use crate::diagnostic::{self, Colour, Diagnostic, SourceMap};
use crate::disk;
use crate::disk::Disk;
use crate::engine::DEFAULT_MAX_TURNS;
use crate::input::{self, Files, ReadError};
use crate::study::runner::Stopped;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A file or a test is at fault, and that has been said. Exit 1.
    Reported,
    /// Exit 1.
    Message(String),
    /// The command line is at fault. Exit 2.
    Usage(String),
    Io(std::io::Error),
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Failure::Io(error)
    }
}

impl From<Stopped> for Failure {
    fn from(stopped: Stopped) -> Self {
        Failure::Message(stopped.to_string())
    }
}

impl From<ChoiceError> for Failure {
    fn from(error: ChoiceError) -> Self {
        Failure::Usage(error.to_string())
    }
}

/// The format of a report that is not a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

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

#[derive(Clone, Debug, Default, clap::Args)]
pub struct ChoiceArgs {
    /// Take this reading of a crux (repeatable)
    #[arg(long, value_name = "CRUX=READING", value_parser = parse_choice)]
    pub choose: Vec<(String, String)>,
    /// Give a param this value (repeatable)
    #[arg(long, value_name = "PARAM=VALUE", value_parser = parse_setting)]
    pub set: Vec<(String, ParamValue)>,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct TurnLimit {
    /// Stop a game after this many turns, and count it as capped
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TURNS, value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    pub max_turns: u32,
}

#[derive(Clone, Debug, clap::Args)]
pub struct GameArgs {
    /// A game or variant (.lud)
    pub file: PathBuf,
    #[command(flatten)]
    pub choices: ChoiceArgs,
}

/// A file, the choices made in it, and the game that they give.
pub struct Opened {
    pub apparatus: Apparatus,
    pub choices: Choices,
    pub game: Arc<Game>,
}

impl ChoiceArgs {
    pub fn in_file(&self, apparatus: &Apparatus) -> Outcome<Choices> {
        Ok(apparatus.choices(&self.choose, &self.set)?)
    }
}

impl GameArgs {
    pub fn open(&self) -> Outcome<Opened> {
        let apparatus = load(&self.file)?;
        let choices = self.choices.in_file(&apparatus)?;
        let game =
            compile::compile(&apparatus, &choices).map_err(|faults| fail(&faults, &apparatus.sources))?;
        Ok(Opened { apparatus, choices, game: game.into() })
    }
}

/// Reads a game, or prints its errors. Warnings are left to `check`.
pub fn load(path: &Path) -> Outcome<Apparatus> {
    let apparatus = Apparatus::load(path, &Disk);
    let errors: Vec<_> = apparatus.diagnostics.iter().filter(|it| it.is_error()).cloned().collect();
    if errors.is_empty() { Ok(apparatus) } else { Err(fail(&errors, &apparatus.sources)) }
}

/// Prints the diagnostics, and gives the failure to return.
pub fn fail(diagnostics: &[Diagnostic], sources: &SourceMap) -> Failure {
    print_diagnostics(diagnostics, sources);
    Failure::Reported
}

pub fn print_diagnostics(diagnostics: &[Diagnostic], sources: &SourceMap) {
    const MOST: usize = 100;
    let wants_colour =
        std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    let colour = if wants_colour { Colour::Coloured } else { Colour::Plain };
    for diagnostic in diagnostics.iter().take(MOST) {
        write_line(diagnostic::render(diagnostic, sources, colour));
    }
    if diagnostics.len() > MOST {
        tell(format_args!("... and {} more", diagnostics.len() - MOST));
    }
}

/// Writes a line to stderr.
pub fn tell(line: impl std::fmt::Display) {
    write_line(input::printable(&line.to_string()));
}

fn write_line(line: impl std::fmt::Display) {
    // With stderr closed there is nobody left to tell.
    writeln!(std::io::stderr(), "{line}").ok();
}

pub fn write_json(out: &mut dyn Write, report: &impl serde::Serialize) -> Outcome {
    serde_json::to_writer_pretty(&mut *out, report).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}

/// A drawing may take the place of one that ludus made, unless another program has saved that since.
pub fn ensure_own_drawing(path: &Path) -> Outcome {
    let is_own = |line: &str| line.starts_with("<svg ") && line.contains(" data-ludus-figure=");
    match Disk.read(path) {
        Err(ReadError::Missing) => Ok(()),
        Ok(text) if text.lines().next().is_none_or(is_own) => Ok(()),
        _ => Err(Failure::Message(format!(
            "`{}` is there already and is not as ludus drew it, so it is left alone\nChoose another name.",
            path.display()
        ))),
    }
}

/// Writes a file that the user has named.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    disk::write_through(path, contents)
        .map_err(|cause| Failure::Message(format!("cannot write `{}`: {cause}", path.display())))
}

/// The `.lud` files that these paths name or hold, in order. Those found in a folder are games and
/// variants only, unless `with_parts`.
pub fn lud_files(paths: &[PathBuf], with_parts: bool) -> Outcome<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let mut found = disk::files_under(path, "lud")?;
        found.retain(|file| with_parts || !Apparatus::is_part(file, &Disk));
        if found.is_empty() {
            return Err(Failure::Message(format!("there is no game in {}", path.display())));
        }
        files.append(&mut found);
    }
    Ok(files)
}

fn parse_choice(text: &str) -> Result<(String, String), String> {
    use unicode_normalization::UnicodeNormalization;
    let (name, value) = text.split_once('=').ok_or("write a name, `=` and a value, with no spaces")?;
    Ok((name.trim().nfc().collect(), value.trim().nfc().collect()))
}

fn parse_setting(text: &str) -> Result<(String, ParamValue), String> {
    let (name, value) = parse_choice(text)?;
    Ok((name, value.parse()?))
}
