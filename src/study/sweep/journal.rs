//! The results file of a sweep: a line of JSON that says what is swept, then one for each combination.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Design, Row};
use crate::input::{self, Files, MAX_RESULTS_MEGABYTES, ReadError};

const FORMAT: &str = "ludus-sweep";
const FORMAT_VERSION: u32 = 1;
const MAX_SHARDS: usize = 100_000;
/// No real design has more, and the analysis takes memory as their square.
const MAX_LEVELS: usize = 2_000;

/// One of `of` parts of a sweep, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    of: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, of: 1 };

    pub fn numbers(self, design: &Design) -> impl ExactSizeIterator<Item = usize> + use<> {
        (self.index..design.samples.saturating_add(1)).step_by(self.of)
    }

    fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.index) && self.of <= MAX_SHARDS
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse =
            |(index, of): (&str, &str)| Some(Self { index: index.parse().ok()?, of: of.parse().ok()? });
        (text.split_once('/').and_then(parse).filter(|shard| shard.is_valid()))
            .ok_or_else(|| format!("write a shard as `3/8`, from `1/8` to `8/8`; there may be {MAX_SHARDS}"))
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    format: String,
    format_version: u32,
    pub shard: Shard,
    /// The head of the JSON report, so that a merge needs nothing but the shards.
    pub provenance: Map<String, Value>,
    pub design: Design,
}

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("cannot use {0}: {1}")]
    Io(PathBuf, io::Error),
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, ReadError),
    #[error(
        "{0} is not the results file of a sweep\nSuch a file is written by `ludus sweep --results FILE`."
    )]
    NotResults(PathBuf),
    #[error(
        "{0} is in version {1} of the format, and this ludus reads version {FORMAT_VERSION}\nUse the ludus that wrote it."
    )]
    Version(PathBuf, u64),
    #[error(
        "{0} is damaged at line {1}\nDelete that line and run its sweep again, which plays only what is missing."
    )]
    Damaged(PathBuf, usize),
    #[error("{0} is being written by another sweep")]
    Busy(PathBuf),
    #[error(
        "{0} holds another sweep, which differs in: {1}\nName a new file, or repeat the command that began this one."
    )]
    OtherSweep(PathBuf, String),
    #[error("{0} and {1} are shards of different sweeps, which differ in: {2}")]
    Foreign(PathBuf, PathBuf, String),
    #[error("shard {0} is given twice: {1} and {2}")]
    Doubled(Shard, PathBuf, PathBuf),
    #[error("not all {0} shards are given; missing: {1}")]
    Missing(usize, String),
    #[error(
        "{0} is unfinished: it has {1} of its {2} combinations\nRun its sweep again, which goes on where it stopped."
    )]
    Unfinished(PathBuf, usize, usize),
}

impl Header {
    pub fn new(provenance: Map<String, Value>, design: Design, shard: Shard) -> Self {
        Self { format: FORMAT.to_owned(), format_version: FORMAT_VERSION, shard, provenance, design }
    }

    /// The rows that a file of this very sweep has already, and its whole lines as a sweep writes them.
    pub fn resume(&self, bytes: &[u8], path: &Path) -> Result<(Vec<Row>, String), JournalError> {
        let Some(found) = Contents::read(bytes, path)? else { return Ok(Default::default()) };
        let mut differences = found.header.differences(self);
        differences.extend((found.header.shard.index != self.shard.index).then_some("--shard"));
        if !differences.is_empty() {
            return Err(JournalError::OtherSweep(path.to_owned(), differences.join(", ")));
        }
        Ok((found.rows, found.text))
    }

    /// Where files lie and how the command was spelt change no figure, and are not compared.
    fn differences(&self, other: &Self) -> Vec<&'static str> {
        let hashes = |header: &Self| -> Vec<_> {
            let files = header.provenance.get("files").and_then(Value::as_array);
            files.into_iter().flatten().map(|file| file["sha256"].clone()).collect()
        };
        let differ = |key: &str| self.provenance.get(key) != other.provenance.get(key);
        let (ours, theirs) = (&self.design, &other.design);
        let parts = [
            ("the version of ludus", differ("version")),
            ("the text of the rules", hashes(self) != hashes(other)),
            ("--choose", differ("choices")),
            ("--set", differ("params")),
            ("--agents", differ("agents")),
            ("--seed", differ("seed")),
            ("--max-turns", differ("max_turns")),
            ("--games", ours.games != theirs.games),
            ("--samples", ours.samples != theirs.samples),
            ("--vary", ours.factors != theirs.factors),
            ("--controls", ours.with_controls != theirs.with_controls),
            ("--measures", ours.measures != theirs.measures || ours.skill_trial != theirs.skill_trial),
            ("the number of shards", self.shard.of != other.shard.of),
        ];
        parts.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect()
    }

    fn parse(line: &str, path: &Path) -> Result<Self, JournalError> {
        let not_results = || JournalError::NotResults(path.to_owned());
        let value: Value = serde_json::from_str(line).map_err(|_| not_results())?;
        let version =
            value["format_version"].as_u64().filter(|_| value["format"] == FORMAT).ok_or_else(not_results)?;
        if version != u64::from(FORMAT_VERSION) {
            return Err(JournalError::Version(path.to_owned(), version));
        }
        let is_sound = |Self { shard, design, .. }: &Self| {
            let levels: usize = design.factors.iter().map(|factor| factor.levels.len()).sum();
            shard.is_valid() && !design.measures.is_empty() && levels <= MAX_LEVELS
        };
        serde_json::from_value(value).ok().filter(is_sound).ok_or_else(not_results)
    }

    fn admits(&self, row: &Row) -> bool {
        let Self { design, shard, .. } = self;
        (1..=design.samples).contains(&row.number)
            && (row.number - 1) % shard.of + 1 == shard.index
            && row.figures.len() == design.measures.len()
            && row.levels.len() == design.factors.len()
            && row.levels.iter().zip(&design.factors).all(|(level, factor)| *level < factor.levels.len())
    }
}

/// The whole lines of a results file.
struct Contents {
    header: Header,
    rows: Vec<Row>,
    /// Those lines, as a sweep writes them.
    text: String,
}

impl Contents {
    /// None for a file that was cut off before its first line was whole.
    fn read(bytes: &[u8], path: &Path) -> Result<Option<Self>, JournalError> {
        // A sweep may have been stopped in the middle of a character.
        let whole = bytes.iter().rposition(u8::is_ascii).map_or(bytes.len(), |last| last + 1);
        let saved = input::decode_verbatim(&bytes[..whole])
            .map_err(|cause| JournalError::Unreadable(path.to_owned(), cause))?
            .replace("\r\n", "\n");
        let lines = saved.split_inclusive(['\n', '\r']).zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.trim().is_empty());
        let is_cut = |line: &str| {
            !line.ends_with(['\n', '\r']) && serde_json::from_str::<Value>(line).is_err_and(|it| it.is_eof())
        };
        let (first, opening) = (lines.next().map_or("", |it| it.0), format!("{{\"format\":\"{FORMAT}\""));
        if is_cut(first) && first.bytes().zip(opening.bytes()).all(|(a, b)| a == b) {
            return Ok(None);
        }
        let header = Header::parse(first.trim(), path)?;
        let (mut rows, mut numbers, mut text) = (Vec::new(), BTreeSet::new(), format!("{}\n", first.trim()));
        for (line, number) in lines.filter(|(line, _)| !is_cut(line)) {
            let row = serde_json::from_str(line.trim())
                .ok()
                .filter(|row| header.admits(row) && numbers.insert(row.number));
            rows.push(row.ok_or_else(|| JournalError::Damaged(path.to_owned(), number))?);
            text.extend([line.trim(), "\n"]);
        }
        Ok(Some(Self { header, rows, text }))
    }
}

pub fn line(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

/// The header of the first shard and the rows of all, if these files are one whole sweep.
pub fn merge(
    first: &Path,
    others: &[PathBuf],
    files: &dyn Files,
) -> Result<(Header, Vec<Row>), JournalError> {
    let read = |path: &Path| {
        let bytes = files
            .read_bytes(path, MAX_RESULTS_MEGABYTES)
            .map_err(|cause| JournalError::Unreadable(path.to_owned(), cause))?;
        Contents::read(&bytes, path)?.ok_or_else(|| JournalError::NotResults(path.to_owned()))
    };
    let mut shards = vec![(first, read(first)?)];
    for path in others {
        let contents = read(path)?;
        let differences = shards[0].1.header.differences(&contents.header);
        if !differences.is_empty() {
            return Err(JournalError::Foreign(first.to_owned(), path.clone(), differences.join(", ")));
        }
        if let Some((twin, _)) = shards.iter().find(|(_, it)| it.header.shard == contents.header.shard) {
            return Err(JournalError::Doubled(contents.header.shard, twin.to_path_buf(), path.clone()));
        }
        shards.push((path, contents));
    }
    shards.sort_by_key(|(_, contents)| contents.header.shard.index);
    let header = Header { shard: Shard::WHOLE, ..shards[0].1.header.clone() };
    let of = shards[0].1.header.shard.of;
    let is_given =
        |index: &usize| shards.binary_search_by_key(index, |(_, it)| it.header.shard.index).is_ok();
    let missing = (1..=of).filter(|index| !is_given(index)).join(",");
    if !missing.is_empty() {
        return Err(JournalError::Missing(of, missing));
    }
    for (path, Contents { header, rows, .. }) in &shards {
        let expected = header.shard.numbers(&header.design).len();
        if rows.len() < expected {
            return Err(JournalError::Unfinished(path.to_path_buf(), rows.len(), expected));
        }
    }
    Ok((header, shards.into_iter().flat_map(|(_, contents)| contents.rows).collect()))
}
