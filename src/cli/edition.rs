//! `ludus edition`.

use std::io::Write;
use std::path::PathBuf;

use rayon::prelude::*;

use super::common::{ChoiceArgs, Failure, Outcome, fail, load, lud_files, tell};
use super::simulate::SampleArgs;
use crate::apparatus::Apparatus;
use crate::compile;
use crate::disk::Disk;
use crate::edition::{
    self, Effort, FRONT_PAGE, Findings, Folder, FolderError, Study, Volume, identity, interprets,
};
use crate::input::{beside, printable};
use crate::running::bar;
use crate::wording::counted;

/// The folder, beside a game, in which its interpretations are looked for.
const INTERPRETATIONS: &str = "readings";

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A site that opens from the disk
    #[default]
    Html,
    /// TEI P5, one document for each game
    Tei,
}

#[derive(clap::Args)]
#[command(mut_arg("games", |games| games.default_value("100")))]
#[command(mut_arg("max_turns", |limit| limit.default_value("2000")))]
pub struct Args {
    /// Games and variants (.lud), or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    choices: ChoiceArgs,
    /// The folder to write into. Without it, the TEI of one game is printed
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What to publish
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The title of the site [default: the names of the games]
    #[arg(long)]
    title: Option<String>,
    /// Play no games: publish only the text, the rules and the apparatus
    #[arg(long)]
    no_play: bool,
    #[command(flatten)]
    sample: SampleArgs,
    /// How many combinations of readings to try in ranking the cruxes of a game
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    samples: u32,
    /// How many games to play under each of those combinations [default: 800 shared among them, at least 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=1_000_000_000))]
    sweep_games: Option<u64>,
}

impl From<FolderError> for Failure {
    fn from(error: FolderError) -> Self {
        Failure::Message(error.to_string())
    }
}

impl From<minijinja::Error> for Failure {
    fn from(error: minijinja::Error) -> Self {
        Failure::Message(format!("a page could not be made, which is a fault in ludus itself: {error}"))
    }
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let volumes = args.volumes()?;
    let path = match (&args.out, args.format, volumes.len()) {
        (Some(path), ..) => path,
        (None, Format::Tei, 1) => {
            return Ok(edition::tei(&volumes)?
                .values()
                .try_for_each(|text| out.write_all(text.as_bytes()))?);
        }
        (None, ..) => {
            return Err(Failure::Usage("name a folder for the edition, as in `--out edition`".into()));
        }
    };
    let folder = Folder::open(path, if args.format == Format::Tei { "tei" } else { "html" })?;
    let mut played = None;
    let pages = match args.format {
        Format::Tei => edition::tei(&volumes)?,
        Format::Html => {
            // Found out now, and not after the games have been played.
            folder.make_way_for([FRONT_PAGE])?;
            played = if args.no_play { None } else { Some(args.play(&volumes)?) };
            edition::site(&args.title(&volumes), &volumes, played.as_ref())?
        }
    };
    folder.write(&pages)?;
    for volume in &volumes {
        writeln!(out, "{}", contents(volume))?;
    }
    writeln!(out, "Wrote {} to {}.", counted(pages.len() as u64, "file"), path.display())?;
    if args.format == Format::Html {
        writeln!(out, "Open {} in a browser.", path.join(FRONT_PAGE).display())?;
    }
    played.map_or(Ok(()), |(_, findings)| tell_faults(&volumes, &findings))
}

/// The pages say where the rules broke down; the editor must not learn it only from them.
fn tell_faults(volumes: &[Volume], findings: &[Findings]) -> Outcome {
    let mut outcome = Ok(());
    for (Volume { apparatus, .. }, findings) in volumes.iter().zip(findings) {
        if let faulty @ 1.. = findings.faulty_combinations() as u64 {
            let (title, faulty) = (apparatus.title(), counted(faulty, "combination"));
            tell(format_args!(
                "{title}: the rules broke down under {faulty} of the sweep; see its findings."
            ));
        }
        if let faults @ [_, ..] = &findings.faults()[..] {
            outcome = Err(fail(faults, &apparatus.sources));
        }
    }
    outcome
}

/// A line that says what was published of a game.
fn contents(Volume { apparatus, interpretations, .. }: &Volume) -> String {
    let cruxes = apparatus.cruxes().count();
    let mut line = format!("{}: {cruxes} {}", apparatus.title(), if cruxes == 1 { "crux" } else { "cruxes" });
    if !interpretations.is_empty() {
        line += &format!(", {}", counted(interpretations.len() as u64, "interpretation"));
    }
    let attached = apparatus.corpora.iter().filter(|source| source.corpus.is_attached());
    line.extend(attached.map(|source| format!(", with the transcription of {}", source.corpus.short_name())));
    printable(&line)
}

impl Args {
    fn play(&self, volumes: &[Volume]) -> Outcome<(Effort, Vec<Findings>)> {
        let SampleArgs { games, seed, agents, limit, .. } = &self.sample;
        let effort = Effort {
            games: *games,
            samples: self.samples as usize,
            sweep_games: self.sweep_games,
            seed: *seed,
            max_turns: limit.max_turns,
            agents: agents.iter().map(ToString::to_string).collect::<Vec<_>>().join(","),
        };
        let (pool, bar) = (self.sample.pool()?, bar(0, "trials"));
        let study = |volume| {
            Ok(Study {
                volume,
                effort: &effort,
                plan: self.sample.plan(&volume.game)?,
                workers: &pool,
                progress: &bar,
            })
        };
        let studies = volumes.iter().map(study).collect::<Outcome<Vec<_>>>()?;
        bar.set_length(studies.iter().map(Study::task_count).sum());
        let played: Vec<_> = pool.install(|| studies.par_iter().map(Study::run).collect());
        drop(bar);
        let findings = (played.into_iter().zip(volumes)).map(|(played, volume)| {
            played.or_else(|halt| Err(fail(&halt.fault()?, &volume.apparatus.sources)))
        });
        Ok((effort, findings.collect::<Outcome<_>>()?))
    }

    fn title(&self, volumes: &[Volume]) -> String {
        let titles: Vec<_> = volumes.iter().map(|volume| volume.apparatus.title()).collect();
        match &self.title {
            Some(title) => printable(title),
            None if titles.len() > 4 => format!("{} and other games", titles[0]),
            None => titles.join(" · "),
        }
    }

    fn volumes(&self) -> Outcome<Vec<Volume>> {
        let mut files: Vec<Apparatus> = Vec::new();
        for path in lud_files(&self.files, false)? {
            add_once(&mut files, load(&path)?);
        }
        let is_game: Vec<_> =
            files.iter().map(|file| !files.iter().any(|game| interprets(file, game))).collect();
        let (games, others): (Vec<_>, Vec<_>) =
            files.into_iter().zip(is_game).partition(|(_, is_game)| *is_game);
        let (games, mut others): (Vec<_>, Vec<_>) =
            (games.into_iter().map(|it| it.0).collect(), others.into_iter().map(|it| it.0).collect());
        self.check_choices(&games)?;
        let volume = |apparatus: Apparatus| {
            let mut interpretations: Vec<_> =
                others.extract_if(.., |it| interprets(it, &apparatus)).collect();
            for variant in interpretations_beside(&apparatus)? {
                add_once(&mut interpretations, variant);
            }
            let mut own = self.choices.clone();
            own.choose.retain(|(crux, reading)| apparatus.find_choice(crux, reading).is_ok());
            own.set.retain(|(param, _)| apparatus.find_param(param).is_ok());
            let choices = own.in_file(&apparatus)?;
            let game =
                compile::compile(&apparatus, &choices).map_err(|faults| fail(&faults, &apparatus.sources))?;
            Ok(Volume { apparatus, choices, game: game.into(), interpretations })
        };
        games.into_iter().map(volume).collect()
    }

    /// Each `--choose` and `--set` goes to the games that have it, of which there must be one.
    fn check_choices(&self, games: &[Apparatus]) -> Outcome {
        for (crux, reading) in &self.choices.choose {
            let mut nearest: Vec<_> = games.iter().collect();
            nearest.sort_by_key(|game| game.find_crux(crux).is_err());
            nearest
                .iter()
                .map(|game| game.find_choice(crux, reading))
                .reduce(|a, b| a.or_else(|e| b.or(Err(e))))
                .transpose()?;
        }
        for (param, _) in &self.choices.set {
            games.iter().map(|game| game.find_param(param)).reduce(Result::or).transpose()?;
        }
        Ok(())
    }
}

fn add_once(files: &mut Vec<Apparatus>, file: Apparatus) {
    if files.iter().all(|known| identity(known) != identity(&file)) {
        files.push(file);
    }
}

/// A draft that is at fault does not stop the edition, since nobody asked for it by name.
fn interpretations_beside(game: &Apparatus) -> Outcome<Vec<Apparatus>> {
    let folder = beside(&game.sources.file(game.root).path, INTERPRETATIONS);
    let paths = if folder.is_dir() { crate::disk::files_under(&folder, "lud")? } else { Vec::new() };
    let wholes = paths.iter().filter(|path| !Apparatus::is_part(path, &Disk));
    let mut variants: Vec<_> = wholes.map(|path| Apparatus::load(path, &Disk)).collect();
    variants.retain(|variant| interprets(variant, game));
    for name in variants.extract_if(.., |variant| variant.has_errors()).map(|variant| variant.file_name()) {
        tell(format_args!("{name} is left out, because it has errors; `ludus check {name}` shows them."));
    }
    Ok(variants)
}
