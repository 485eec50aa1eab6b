//! Running a JSON report again.

use std::path::Path;

use serde_json::Value;

use super::{Error, Result};
use crate::input::{Files, MAX_RESULTS_MEGABYTES, decode_verbatim};
use crate::report::reproduce::Reproduction;
use crate::study::reproduce::{Kind, Unreproducible, arguments, changes};

/// `rerun` gives what a command prints. It is asked only for those that write no file.
pub fn reproduce(
    report: &Path,
    files: &dyn Files,
    rerun: &dyn Fn(&[String]) -> Vec<u8>,
) -> Result<Reproduction> {
    let refusal =
        |why: &dyn std::fmt::Display| Error::Failed(format!("cannot reproduce {}: {why}", report.display()));
    let text = files.read_bytes(report, MAX_RESULTS_MEGABYTES).and_then(|bytes| decode_verbatim(&bytes));
    let before: Value = serde_json::from_str(&text.map_err(|cause| refusal(&cause))?)
        .map_err(|_| refusal(&Unreproducible::NotAReport))?;
    let arguments = arguments(&before).map_err(|unfit| refusal(&unfit))?;
    let no_longer = "its command no longer runs\nIts paths are relative to the folder in which it was made.";
    let now = serde_json::from_str(&String::from_utf8_lossy(&rerun(&arguments)))
        .map_err(|_| refusal(&no_longer))?;
    let changes = changes(&before, &now);
    let holds = changes.iter().all(|change| change.kind < Kind::Choice);
    Ok(Reproduction { version: env!("CARGO_PKG_VERSION"), rerun: arguments, holds, changes })
}
