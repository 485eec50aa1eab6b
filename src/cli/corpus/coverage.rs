//! `ludus corpus coverage`.

use std::io::Write;
use std::path::PathBuf;

use crate::cli::common::{self, Failure, Format, Outcome};
use crate::disk::Disk;
use crate::report::coverage::Coverage;

#[derive(clap::Args)]
pub struct Args {
    /// Games and variants (.lud), or folders of them; together they must cover the passages
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Exit with 1 if a rule passage is neither cited by a clause in force nor set aside
    #[arg(long)]
    deny_gaps: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let mut coverage = Coverage::default();
    for file in common::lud_files(&args.paths, false)? {
        let apparatus = common::load(&file)?;
        coverage.add(&apparatus, &Disk).map_err(|faults| common::fail(&faults, &apparatus.sources))?;
    }
    super::write_report(&coverage, args.format, out)?;
    if args.deny_gaps && coverage.has_gaps() {
        return Err(Failure::Message(
            "some rule passages are neither cited by a clause in force nor set aside".to_owned(),
        ));
    }
    Ok(())
}
