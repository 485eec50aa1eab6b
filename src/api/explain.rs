//! What the code of a diagnostic means. The manual's page on codes is the one place that says so.

use super::{Error, Result};
use crate::diagnostic::did_you_mean;

const PAGE: &str = include_str!("../../docs/diagnostics.md");

/// Each code, with what it means and how to mend it.
fn entries() -> impl Iterator<Item = [&'static str; 3]> {
    PAGE.lines().filter_map(|row| {
        let (code, rest) = row.strip_prefix("| `")?.strip_suffix(" |")?.split_once("` | ")?;
        let (meaning, remedy) = rest.split_once(" | ")?;
        Some([code, meaning, remedy])
    })
}

/// Without a code, a list of all.
pub fn explain(code: Option<&str>) -> Result<String> {
    let Some(asked) = code else {
        return Ok(entries().map(|[code, meaning, _]| format!("{code:24}{meaning}\n")).collect());
    };
    match entries().find(|[code, ..]| code.eq_ignore_ascii_case(asked)) {
        Some([code, meaning, remedy]) => Ok(format!("{code}\n\n{meaning}\n\n{remedy}\n")),
        None => {
            let help = did_you_mean(asked, entries().map(|[code, ..]| code));
            let help = help.unwrap_or_else(|| "`ludus explain` lists the codes.".to_owned());
            Err(Error::Request(format!("there is no code `{asked}`. {help}")))
        }
    }
}
