//! `ludus init`.

use std::io::Write;
use std::path::PathBuf;

use super::common::unwritable;
use crate::api::Result;
use crate::api::storage::Files;
use crate::api::text::{counted, printable, tidy};
use crate::disk::{self, Disk};

/// Each file's path and text.
const BUNDLE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

/// Whether this is the text of one of the bundled files.
pub fn is_bundled(text: &str) -> bool {
    BUNDLE.iter().any(|(_, bundled)| *bundled == text || tidy(bundled) == text)
}

#[derive(clap::Args)]
pub struct Args {
    /// Where to write `variants/` and `corpus/`; it is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result {
    let (mut written, mut same, mut kept) = (0, 0, Vec::new());
    for (name, text) in BUNDLE {
        let path = args.folder.join(name);
        if path.symlink_metadata().is_err() {
            disk::write_with_folders(&path, text).map_err(|cause| unwritable(&path, cause))?;
            written += 1;
        } else if Disk.read(&path).is_ok_and(|found| found == tidy(text)) {
            same += 1;
        } else {
            kept.push(name);
        }
    }
    let folder = printable(&args.folder.display().to_string());
    let already = if same > 0 { format!("; {same} more were there already") } else { String::new() };
    writeln!(out, "Wrote {} in `{folder}`{already}.", counted(written, "file"))?;
    if !kept.is_empty() {
        writeln!(out, "These differ from the bundled ones, and were left alone:")?;
        kept.iter().try_for_each(|name| writeln!(out, "  {name}"))?;
        writeln!(out, "To have the bundled one back, rename yours and run this again.")?;
    }
    writeln!(out, "From that folder, try:")?;
    writeln!(out, "  ludus show variants/tab.lud --rulebook")?;
    Ok(writeln!(out, "  ludus compare variants/tab.lud --crux king-safety")?)
}
