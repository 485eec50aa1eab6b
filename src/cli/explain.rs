//! `ludus explain`: what a code means. The manual's page on codes is the one place that says so.

use std::io::Write;

use super::common::{Failure, Outcome};
use crate::diagnostic::did_you_mean;

const PAGE: &str = include_str!("../../docs/diagnostics.md");

#[derive(clap::Args)]
pub struct Args {
    /// The word above a message, such as `unknown-name`; leave it out for a list of all
    code: Option<String>,
}

/// Each code, with what it means and how to mend it.
fn entries() -> impl Iterator<Item = [&'static str; 3]> {
    PAGE.lines().filter_map(|row| {
        let (code, rest) = row.strip_prefix("| `")?.strip_suffix(" |")?.split_once("` | ")?;
        let (meaning, remedy) = rest.split_once(" | ")?;
        Some([code, meaning, remedy])
    })
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let Some(asked) = args.code else {
        return Ok(entries().try_for_each(|[code, meaning, _]| writeln!(out, "{code:24}{meaning}"))?);
    };
    match entries().find(|[code, ..]| code.eq_ignore_ascii_case(&asked)) {
        Some([code, meaning, remedy]) => Ok(writeln!(out, "{code}\n\n{meaning}\n\n{remedy}")?),
        None => {
            let help = did_you_mean(&asked, entries().map(|[code, ..]| code));
            let help = help.unwrap_or_else(|| "`ludus explain` lists the codes.".to_owned());
            Err(Failure::Usage(format!("there is no code `{asked}`. {help}")))
        }
    }
}
