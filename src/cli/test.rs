//! `ludus test`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use similar::TextDiff;

use super::check::tell_diagnostics;
use super::common::{ChoiceArgs, Failure, Format, Outcome, lud_files, tell, write_json};
use crate::apparatus::{Apparatus, Choices};
use crate::compile;
use crate::diagnostic::{Code, Diagnostic};
use crate::disk::Disk;
use crate::disk::snapshots::{self, Stray};
use crate::input::{Files, printable};
use crate::report::check::LocatedDiagnostic;
use crate::report::provenance::FORMAT_VERSION;
use crate::running::pool;
use crate::session::examples::{self, TriedExample};
use crate::session::script::ScriptResult;
use crate::session::snapshots::{Snapshot, path_for};
use crate::syntax::Script;
use crate::wording::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Files (.lud), or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Accept what the snapshots now show, and remove stale ones
    #[arg(long, conflicts_with_all = ["choose", "set"])]
    update: bool,
    #[command(flatten)]
    choices: ChoiceArgs,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Failed,
    Changed,
    New,
    Stale,
    Updated,
    Removed,
}

impl Status {
    fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Changed | Self::New | Self::Stale)
    }
}

/// One example or snapshot.
#[derive(Serialize)]
struct Case {
    title: String,
    status: Status,
    reading: Option<String>,
    passes_under: Vec<String>,
    faults: Vec<LocatedDiagnostic>,
    diff: Option<String>,
}

impl Case {
    fn new(title: &str, status: Status) -> Self {
        let title = title.to_owned();
        Self { title, status, reading: None, passes_under: Vec::new(), faults: Vec::new(), diff: None }
    }
}

#[derive(Default, Serialize)]
struct FileReport {
    file: String,
    /// What kept the file, or its snapshots, from being tested at all.
    faults: Vec<LocatedDiagnostic>,
    examples: Vec<Case>,
    snapshots: Vec<Case>,
    remarks: Vec<LocatedDiagnostic>,
}

impl FileReport {
    fn cases(&self) -> impl Iterator<Item = &Case> {
        self.examples.iter().chain(&self.snapshots)
    }

    fn failures(&self) -> usize {
        self.cases().filter(|case| case.status.is_failure()).count() + usize::from(!self.faults.is_empty())
    }

    fn summary(&self) -> String {
        let tally = |cases: &[Case], noun| {
            let count = |status| cases.iter().filter(|case| case.status == status).count();
            let others = [
                (Status::Failed, "failed"),
                (Status::Changed, "changed"),
                (Status::New, "new"),
                (Status::Stale, "stale"),
                (Status::Updated, "updated"),
                (Status::Removed, "removed"),
            ];
            let others = others.iter().filter(|(status, _)| count(*status) > 0);
            let others: Vec<_> = others.map(|(status, word)| format!("{} {word}", count(*status))).collect();
            let total = counted(cases.len() as u64, noun);
            if others.is_empty() { total } else { format!("{total} ({})", others.join(", ")) }
        };
        let verdict = if self.failures() == 0 { "ok" } else { "FAILED" };
        let (examples, snapshots) = (tally(&self.examples, "example"), tally(&self.snapshots, "snapshot"));
        format!("{}: {verdict}, {examples}, {snapshots}", self.file)
    }
}

#[derive(Serialize)]
struct Report {
    format_version: u32,
    passed: usize,
    failed: usize,
    files: Vec<FileReport>,
    /// Files of snapshots whose games are gone.
    orphans: Vec<String>,
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let (pool, mut seen, mut files) = (pool(None)?, BTreeSet::new(), Vec::new());
    for path in lud_files(&args.paths, false)? {
        let apparatus = Apparatus::load(&path, &Disk);
        if seen.insert(Disk.identity(&apparatus.sources.file(apparatus.root).path)) {
            let report = pool.install(|| Tester { args: &args, apparatus: &apparatus }.test())?;
            if args.format == Format::Text {
                write_text(&report, out)?;
            }
            files.push(report);
        }
    }
    let orphans = settle_orphans(&args)?;
    let passed = files.iter().flat_map(FileReport::cases).filter(|case| !case.status.is_failure()).count();
    let failed = files.iter().map(FileReport::failures).sum::<usize>() + orphans.len();
    let awaits_update = |case: &Case| case.status.is_failure() && case.status != Status::Failed;
    let can_update = !orphans.is_empty() || files.iter().flat_map(FileReport::cases).any(awaits_update);
    match args.format {
        Format::Json => {
            write_json(out, &Report { format_version: FORMAT_VERSION, passed, failed, files, orphans })?
        }
        Format::Text => {
            orphans.iter().try_for_each(|file| writeln!(out, "{file}: stale, since its game is gone"))?;
            writeln!(out, "{passed} passed, {failed} failed")?;
            if can_update && !args.update {
                writeln!(out, "If the snapshots are now as they should be, accept them with `--update`.")?;
            }
        }
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

fn write_text(report: &FileReport, out: &mut dyn Write) -> Outcome {
    for diff in report.snapshots.iter().filter_map(|case| case.diff.as_ref()) {
        writeln!(out, "{}", printable(diff))?;
    }
    writeln!(out, "{}", printable(&report.summary()))?;
    // Diagnostics go to stderr at once, and should not overtake this.
    Ok(out.flush()?)
}

/// Removes them under `--update`; otherwise names them.
fn settle_orphans(args: &Args) -> Outcome<Vec<String>> {
    let mut left = Vec::new();
    for folder in args.paths.iter().filter(|path| path.is_dir()) {
        for stray in snapshots::strays(folder)? {
            match stray {
                Stray::Unknown(path) => {
                    tell(format_args!(
                        "note: {} belongs to no game; it may be your copy, and is left alone",
                        shown(&path)
                    ));
                }
                Stray::Orphan(path) if !args.update => left.push(shown(&path)),
                Stray::Orphan(path) => match std::fs::remove_file(&path) {
                    Ok(()) => tell(format_args!("removed {}, since its game is gone", shown(&path))),
                    Err(cause) => {
                        tell(format_args!("error: cannot remove {}: {cause}", shown(&path)));
                        left.push(shown(&path));
                    }
                },
            }
        }
    }
    Ok(left)
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy().replace('\\', "/"))
}

struct Tester<'a> {
    args: &'a Args,
    apparatus: &'a Apparatus,
}

impl Tester<'_> {
    fn test(&self) -> Outcome<FileReport> {
        let apparatus = self.apparatus;
        let mut report = FileReport { file: apparatus.file_name(), ..FileReport::default() };
        let errors: Vec<_> = apparatus.diagnostics.iter().filter(|it| it.is_error()).cloned().collect();
        if !errors.is_empty() {
            return Ok(FileReport { faults: self.tell(&errors), ..report });
        }
        let base = self.args.choices.in_file(apparatus)?;
        if let Err(faults) = compile::compile(apparatus, &base) {
            return Ok(FileReport { faults: self.tell(&faults), ..report });
        }
        let tried: Vec<_> =
            apparatus.examples.par_iter().map(|it| examples::try_example(apparatus, &base, it)).collect();
        report.examples = tried.iter().map(|tried| self.example_case(tried)).collect();
        let path = path_for(&apparatus.sources.file(apparatus.root).path);
        if let Err(cause) = self.test_snapshots(&base, &path, &mut report.snapshots) {
            let message = format!("cannot keep snapshots in `{}`: {cause}", shown(&path));
            report.faults =
                self.tell(&[Diagnostic::error(Code::BadSnapshots, apparatus.title_span(), message)]);
        }
        report.remarks = self.tell(&examples::remarks(apparatus, &tried));
        Ok(report)
    }

    /// Prints diagnostics, unless the report is JSON, which holds them.
    fn tell(&self, diagnostics: &[Diagnostic]) -> Vec<LocatedDiagnostic> {
        if self.args.format == Format::Text {
            tell_diagnostics(diagnostics, &self.apparatus.sources);
        }
        LocatedDiagnostic::all(diagnostics, &self.apparatus.sources)
    }

    fn case(&self, script: &Script, performance: &ScriptResult) -> Case {
        let status = if performance.faults.is_empty() { Status::Passed } else { Status::Failed };
        let faults = self.tell(&performance.faults);
        if let (Some(position), Format::Text) = (&performance.position, self.args.format) {
            tell(format_args!("  The position there:\n{position}"));
        }
        Case { faults, ..Case::new(&script.title.text, status) }
    }

    fn example_case(&self, tried: &TriedExample) -> Case {
        let label = |reading: &_| self.apparatus.reading_label(*reading);
        Case {
            reading: tried.example.reading.as_ref().map(label),
            passes_under: tried.passes_under.iter().map(label).collect(),
            ..self.case(&tried.example.script, &tried.result)
        }
    }

    fn test_snapshots(&self, base: &Choices, path: &Path, cases: &mut Vec<Case>) -> Result<(), String> {
        let file = snapshots::read(path)?;
        let kept = &file.snapshots;
        let mut fresh = Vec::new();
        for script in &self.apparatus.snapshots {
            let performance = examples::run(self.apparatus, base, script, None);
            let (case, now) =
                (self.case(script, &performance), Snapshot::new(&script.title.text, &performance.shown));
            let before = kept.iter().find(|kept| kept.title == now.title);
            if case.status == Status::Failed {
                // What was accepted stays until there is something to put in its place.
                fresh.extend(before.cloned());
                cases.push(case);
            } else {
                cases.push(if before == Some(&now) { case } else { self.change(path, before, &now) });
                fresh.push(now);
            }
        }
        for stale in kept.iter().filter(|kept| fresh.iter().all(|it| it.title != kept.title)) {
            let diff =
                Some(format!("{}: the game no longer has the snapshot \"{}\"", shown(path), stale.title));
            cases.push(Case { diff, ..Case::new(&stale.title, Status::Stale) });
        }
        if self.args.update && fresh != *kept {
            snapshots::replace(path, &file, &fresh).map_err(|cause| cause.to_string())?;
            for case in cases {
                match case.status {
                    Status::Changed | Status::New => *case = Case::new(&case.title, Status::Updated),
                    Status::Stale => case.status = Status::Removed,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn change(&self, path: &Path, before: Option<&Snapshot>, now: &Snapshot) -> Case {
        const MOST_LINES: usize = 120;
        let kept_as = format!(
            "{}, \"{}\"{}",
            shown(path),
            now.title,
            if before.is_none() { " (not yet kept)" } else { "" }
        );
        let differ = TextDiff::from_lines(before.map_or("", |it| it.text.as_str()), now.text.as_str());
        let mut diff = differ.unified_diff().header(&kept_as, "now").to_string();
        let lines = diff.lines().count();
        if self.args.format == Format::Text && lines > MOST_LINES {
            diff = diff.split_inclusive('\n').take(MOST_LINES).collect();
            diff += &format!("... and {} more lines\n", lines - MOST_LINES);
        }
        let status = if before.is_some() { Status::Changed } else { Status::New };
        Case { diff: Some(diff), ..Case::new(&now.title, status) }
    }
}
