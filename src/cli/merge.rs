//! `ludus merge`.

use std::io::Write;
use std::path::PathBuf;

use super::common::{Failure, Outcome, TableFormat};
use super::sweep::write_report;
use crate::disk::{Disk, files_under};
use crate::study::sweep::journal;

#[derive(clap::Args)]
pub struct Args {
    /// The results file of each shard, or a folder that holds them as .jsonl files
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// How to write the report; CSV has a row for each combination
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let mut files = Vec::new();
    for path in args.shards {
        files.extend(if path.is_dir() { files_under(&path, "jsonl")? } else { vec![path] });
    }
    let [first, others @ ..] = files.as_slice() else {
        return Err(Failure::Message("there is no .jsonl file in that folder".to_owned()));
    };
    let (header, rows) = journal::merge(first, others, &Disk)?;
    write_report(header, rows, args.format, out)
}
