//! `ludus check`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::common::{
    ChoiceArgs, Failure, Format, Outcome, TurnLimit, lud_files, print_diagnostics, tell, write_json,
};
use crate::apparatus::Apparatus;
use crate::diagnostic::{Code, Diagnostic, Severity, SourceMap};
use crate::disk::Disk;
use crate::input::{Files, printable};
use crate::report::check::{LocatedDiagnostic, holds_command};
use crate::report::provenance::FORMAT_VERSION;
use crate::running::pool;
use crate::study::check::{CheckResult, check};
use crate::study::runner::Runner;
use crate::study::simulate::DEFAULT_SEED;
use crate::wording::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Files (.lud), or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings as well as on errors
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    choices: ChoiceArgs,
    /// The seed of the trial games
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    limit: TurnLimit,
    /// How many threads to use; it changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct FileReport {
    file: String,
    ok: bool,
    errors: usize,
    warnings: usize,
    cruxes: usize,
    readings: usize,
    combinations: usize,
    games: u64,
}

#[derive(Serialize)]
struct Report {
    format_version: u32,
    version: &'static str,
    ok: bool,
    seed: u64,
    files: Vec<FileReport>,
    diagnostics: Vec<LocatedDiagnostic>,
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let pool = pool(args.threads)?;
    let (mut games, mut told) = (BTreeSet::new(), BTreeSet::new());
    let (mut files, mut diagnostics) = (Vec::new(), Vec::new());
    for path in lud_files(&args.paths, false)? {
        let apparatus = &Apparatus::load(&path, &Disk);
        let sources = &apparatus.sources;
        if !games.insert(Disk.identity(&sources.file(apparatus.root).path)) {
            continue;
        }
        let mut findings = args.check(apparatus, Runner::new(&pool, &()))?;
        let report = FileReport::new(apparatus, &findings, args.deny_warnings);
        // Variants share their base's faults, and many games one source: each is told once.
        findings.diagnostics.retain(|it| {
            let place =
                (it.code != Code::UnverifiedQuotations).then(|| sources.locate(it.span()).to_string());
            told.insert((place, it.message.clone()))
        });
        if args.format == Format::Text {
            tell_diagnostics(&findings.diagnostics, sources);
            writeln!(out, "{}", printable(&report.summary(args.seed)))?;
            out.flush()?;
        }
        diagnostics.extend(LocatedDiagnostic::all(&findings.diagnostics, sources));
        files.push(report);
    }
    let ok = files.iter().all(|file| file.ok);
    if args.format == Format::Json {
        let (format_version, version) = (FORMAT_VERSION, env!("CARGO_PKG_VERSION"));
        write_json(out, &Report { format_version, version, ok, seed: args.seed, files, diagnostics })?;
    }
    if ok { Ok(()) } else { Err(Failure::Reported) }
}

impl Args {
    fn check(&self, apparatus: &Apparatus, runner: Runner) -> Outcome<CheckResult> {
        let base = match self.choices.in_file(apparatus) {
            // What was asked for may stand in a declaration that did not parse.
            Err(_) if apparatus.has_errors() => apparatus.settle(&[]).ok(),
            asked => Some(asked?),
        };
        Ok(match base {
            Some(base) => check(apparatus, &base, self.seed, self.limit.max_turns, runner)?,
            None => CheckResult { diagnostics: apparatus.diagnostics.clone(), ..CheckResult::default() },
        })
    }
}

impl FileReport {
    fn new(apparatus: &Apparatus, findings: &CheckResult, deny_warnings: bool) -> Self {
        let count = |severity| findings.diagnostics.iter().filter(|it| it.severity == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        Self {
            file: apparatus.file_name(),
            ok: errors == 0 && (warnings == 0 || !deny_warnings),
            errors,
            warnings,
            cruxes: apparatus.cruxes().count(),
            readings: apparatus.cruxes().map(|crux| crux.readings.len()).sum(),
            combinations: findings.combinations,
            games: findings.games,
        }
    }

    fn summary(&self, seed: u64) -> String {
        let faults =
            [(self.errors, "error"), (self.warnings, "warning")].into_iter().filter(|(count, _)| *count > 0);
        let faults: String =
            faults.map(|(count, noun)| format!(", {}", counted(count as u64, noun))).collect();
        let verdict = format!("{}: {}{faults}", self.file, if self.ok { "ok" } else { "FAILED" });
        let games = counted(self.games, "game");
        match (self.games, self.readings as u64) {
            (0, _) => verdict,
            (_, 0) => format!("{verdict} ({games} from seed {seed})"),
            (_, readings) => {
                let (readings, sets) =
                    (counted(readings, "reading"), counted(self.combinations as u64, "combination"));
                format!("{verdict} ({readings} in {sets}, {games} from seed {seed})")
            }
        }
    }
}

/// Errors and warnings with their excerpts, and then the notes in brief.
pub fn tell_diagnostics(diagnostics: &[Diagnostic], sources: &SourceMap) {
    let (notes, faults): (Vec<_>, Vec<_>) =
        diagnostics.iter().cloned().partition(|it| it.severity == Severity::Note);
    const MOST: usize = 100;
    for mut fault in faults.iter().take(MOST).cloned() {
        // An excerpt is wrapped, but a command must stay on one line to be copied.
        let help = fault.help.take().unwrap_or_default();
        let (commands, advice): (Vec<_>, Vec<_>) = help.lines().partition(|line| holds_command(line));
        print_diagnostics(&[fault.maybe_help((!advice.is_empty()).then(|| advice.join("\n")))], sources);
        commands.iter().for_each(|command| tell(format_args!("  {command}\n")));
    }
    if faults.len() > MOST {
        tell(format_args!("... and {} more", faults.len() - MOST));
    }
    LocatedDiagnostic::all(&notes, sources).iter().for_each(|note| tell(note.as_note().trim_end()));
}
