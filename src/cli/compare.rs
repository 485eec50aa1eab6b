//! `ludus compare`.

use std::io::Write;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::common::{self, ChoiceArgs, Failure, Outcome, TableFormat, fail, load, tell, write_json};
use super::simulate::{MeasureArgs, SampleArgs};
use crate::apparatus::{Apparatus, ReadingId};
use crate::report::compare::Report;
use crate::running::bar;
use crate::study::compare::{Contender, compare};
use crate::study::measures::Measure;
use crate::study::runner::Runner;
use crate::study::simulate::Plan;

#[derive(clap::Args)]
pub struct Args {
    /// Two or more games or variants, which are set against the first; or one, with --crux
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Set every reading of this crux against the chosen one
    #[arg(long, value_name = "NAME")]
    crux: Option<String>,
    /// Take only these readings of it, and set the others against the first
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "crux")]
    readings: Vec<String>,
    #[command(flatten)]
    choices: ChoiceArgs,
    #[command(flatten)]
    sample: SampleArgs,
    /// Give the rivals games of their own, from this seed
    #[arg(long, value_name = "S")]
    rival_seed: Option<u64>,
    #[command(flatten)]
    measures: MeasureArgs,
    /// Write the parting games to a new .lud file, as examples for `ludus test`
    #[arg(long, value_name = "FILE")]
    save_example: Option<PathBuf>,
    /// Draw the partings and the figures as SVG, in this file or else in place of the report
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    svg: Option<PathBuf>,
    /// How to write the report; csv and markdown give the figures only
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
}

pub fn run(args: Args, arguments: &[String], out: &mut dyn Write) -> Outcome {
    args.check_destinations()?;
    let apparatuses = args.files.iter().map(|file| load(file)).collect::<Outcome<Vec<_>>>()?;
    let (contenders, left_out) = match (&args.crux, &apparatuses[..]) {
        (Some(crux), [apparatus]) => args.readings_of(apparatus, crux)?,
        (Some(_), _) => {
            return Err(Failure::Usage("--crux compares the readings of one file; name only one".into()));
        }
        (None, [apparatus]) => return Err(nothing_to_compare(apparatus)),
        (None, _) => (args.whole_files(&apparatuses)?, Vec::new()),
    };
    let plans =
        contenders.iter().enumerate().map(|(index, it)| args.plan(index, it)).collect::<Outcome<Vec<_>>>()?;
    let games = plans.iter().map(Plan::games_in_all).sum();
    let compared = compare(&contenders, &plans, Runner::new(&args.sample.pool()?, &bar(games, "games")));
    let comparison = compared.or_else(|halt| {
        let fault = halt.fault()?;
        let culprit = &contenders[fault.rule_set];
        Err(args.sample.fail(culprit.apparatus, &culprit.choices, &fault))
    })?;

    let report =
        Report { contenders: &contenders, plans: &plans, comparison: &comparison, left_out: &left_out };
    if let Some(path) = &args.save_example {
        save_examples(&report, path)?;
    }
    match &args.svg {
        Some(path) if path == "-" => return Ok(write!(out, "{}", report.drawing())?),
        Some(path) => save(path, &report.drawing().to_string())?,
        None => {}
    }
    match args.format {
        TableFormat::Text => report.write_text(out)?,
        TableFormat::Json => write_json(out, &report.json(arguments))?,
        TableFormat::Csv => report.csv().write_csv(out)?,
        TableFormat::Markdown => report.write_markdown(out)?,
    }
    Ok(())
}

impl Args {
    /// Refuses, before any work is done, to write over what may be somebody's rules.
    fn check_destinations(&self) -> Outcome {
        let ends_in =
            |path: &Path, ending| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        let refuse = |path: &Path, why| Err(Failure::Usage(format!("{} {why}", path.display())));
        match (&self.save_example, &self.svg) {
            (Some(path), _) if !ends_in(path, "lud") => {
                refuse(path, "cannot hold examples: end its name in .lud")
            }
            (Some(path), _) if path.exists() => {
                refuse(path, "exists already; name a new file for the examples")
            }
            (_, Some(path)) if path != "-" && !ends_in(path, "svg") => {
                refuse(path, "cannot hold the drawing: after --svg, name a file that ends in .svg, or none")
            }
            (_, Some(path)) if path != "-" => common::ensure_own_drawing(path),
            _ => Ok(()),
        }
    }

    /// The readings to compare, and why any other cannot take part.
    fn readings_of<'a>(
        &self,
        apparatus: &'a Apparatus,
        crux: &str,
    ) -> Outcome<(Vec<Contender<'a>>, Vec<String>)> {
        let composed = |name: &str| name.trim().nfc().collect::<String>();
        let crux = apparatus.crux(apparatus.find_crux(&composed(crux))?);
        let base = self.choices.in_file(apparatus)?;
        let named = self.readings.iter().map(|name| apparatus.find_reading(crux.id, &composed(name)));
        let mut readings: Vec<ReadingId> = named.collect::<Result<_, _>>()?;
        if readings.len() < 2 {
            let rivals = if readings.is_empty() { crux.reading_ids().collect() } else { readings };
            readings =
                base.of(crux.id).into_iter().chain(rivals.into_iter().filter(|it| !base.has(*it))).collect();
        }
        let firm = self.choices.choose.iter().map(|(crux, reading)| apparatus.find_choice(crux, reading));
        let firm: Vec<_> = firm.collect::<Result<_, _>>()?;
        let (mut contenders, mut left_out) = (Vec::new(), Vec::new());
        for reading in readings {
            match apparatus.adjust(&base, &[&firm[..], &[reading]].concat()) {
                Ok(choices) => contenders.push(
                    Contender::of_reading(apparatus, choices, reading)
                        .map_err(|faults| fail(&faults, &apparatus.sources))?,
                ),
                Err(conflict) => {
                    let name = &apparatus.reading(reading).name.text;
                    left_out.push(format!("{name} is left out: {}.", conflict.diagnostic(apparatus).message));
                }
            }
        }
        if contenders.len() < 2 {
            left_out
                .insert(0, format!("that leaves fewer than two readings of `{}` to compare", crux.name.text));
            return Err(Failure::Usage(left_out.join("\n")));
        }
        Ok((contenders, left_out))
    }

    fn whole_files<'a>(&self, apparatuses: &'a [Apparatus]) -> Outcome<Vec<Contender<'a>>> {
        let contender = |(apparatus, name): (&'a Apparatus, String)| {
            let choices = apparatus.choices(&self.choices.choose, &self.choices.set);
            let choices =
                choices.map_err(|error| Failure::Usage(format!("in {}, {error}", apparatus.file_name())))?;
            Contender::new(name, apparatus, choices).map_err(|faults| fail(&faults, &apparatus.sources))
        };
        apparatuses.iter().zip(short_names(&self.files)).map(contender).collect()
    }

    fn plan(&self, index: usize, contender: &Contender) -> Outcome<Plan> {
        let mut plan = self.sample.plan(&contender.game)?;
        plan.seed = self.rival_seed.filter(|_| index > 0).unwrap_or(plan.seed);
        if self.measures.measures.is_empty() {
            plan.measures.extend(Measure::further(contender.apparatus));
        }
        self.measures.add_to(&mut plan, contender.apparatus)?;
        Ok(plan)
    }
}

fn nothing_to_compare(apparatus: &Apparatus) -> Failure {
    let cruxes: Vec<_> = apparatus.cruxes().map(|crux| crux.name.text.as_str()).collect();
    Failure::Usage(match cruxes.is_empty() {
        true => "name a second file to compare this one with; it has no crux of its own".to_owned(),
        false => format!("name a second file, or a crux with --crux\nThe cruxes are: {}.", cruxes.join(", ")),
    })
}

/// The files' stems; their paths, where those are alike; and a number, where those are too.
fn short_names(files: &[PathBuf]) -> Vec<String> {
    let name = |(index, file): (usize, &PathBuf)| {
        let has_namesake = files.iter().any(|other| other != file && other.file_stem() == file.file_stem());
        let name = if has_namesake { file.as_os_str() } else { file.file_stem().unwrap_or_default() };
        let name = name.to_string_lossy().replace('\\', "/");
        if files[..index].contains(file) { format!("{name} ({})", index + 1) } else { name }
    };
    files.iter().enumerate().map(name).collect()
}

fn save_examples(report: &Report, path: &Path) -> Outcome {
    let Some(base) = report.example_base() else {
        tell(format_args!("No game parts them, so {} was not written.", path.display()));
        return Ok(());
    };
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = folder.canonicalize().map_err(|error| cannot_write(path, &error))?;
    let target = base.apparatus.sources.file(base.apparatus.root).path.canonicalize()?;
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let upward = folder.components().skip(shared).map(|_| std::path::Component::ParentDir);
    let way: PathBuf = upward.chain(target.components().skip(shared)).collect();
    save(path, &report.examples(base, &way.to_string_lossy()))
}

fn save(path: &Path, text: &str) -> Outcome {
    common::save(path, text)?;
    tell(format_args!("Wrote {}.", path.display()));
    Ok(())
}

fn cannot_write(path: &Path, error: &std::io::Error) -> Failure {
    Failure::Message(format!("cannot write {}: {error}", path.display()))
}
