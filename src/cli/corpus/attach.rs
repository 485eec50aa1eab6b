//! `ludus corpus attach`: align a transcription, keep it, and verify what is quoted from it.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::apparatus::Apparatus;
use crate::cli::common::{self, Failure, Format, Outcome};
use crate::corpus::{
    Attachment, Corpus, Difference, Kind, Passage, Remarks, Rereading, Shelf, Tally, Verdict, read_originals,
};
use crate::disk::{self, Disk};
use crate::input::{Files, printable};
use crate::syntax::Citation;

/// How many examples or names are printed in a line. JSON has more.
const MAX_LISTED: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// A corpus file (.toml)
    corpus: PathBuf,
    /// Pages in order, as plain text, TEI, PAGE, ALTO, hOCR or HTML; with none, what is already attached is used
    transcriptions: Vec<PathBuf>,
    /// Take this witness's readings from a TEI apparatus, not the editor's
    #[arg(long, value_name = "SIGLUM")]
    witness: Option<String>,
    /// Verify this .lud file or folder, not all that lie near the corpus file (repeatable)
    #[arg(long, value_name = "PATH")]
    verify: Vec<PathBuf>,
    /// Put the quotations that fail down to faults in your transcription
    #[arg(long)]
    accept_differences: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Report<'a> {
    source: &'a str,
    kept_in: String,
    transcriptions: Vec<Share>,
    aligned: usize,
    unaligned: Vec<&'a str>,
    /// Passages that no transcription was expected to have, and none has.
    lost: Vec<&'a str>,
    /// What an earlier release had misread.
    read_again: Vec<Rereading>,
    read: Vec<Read<'a>>,
    quotations: Quotations,
    passages: &'a [Passage],
}

/// How the files that were named together were read.
#[derive(Serialize)]
struct Read<'a> {
    name: &'a str,
    witness: Option<&'a str>,
    files_without_passage: Vec<&'a str>,
    #[serde(flatten)]
    remarks: &'a Remarks,
}

/// How many passages take their text from one file.
#[derive(Serialize)]
struct Share {
    name: String,
    passages: usize,
}

#[derive(Default, Serialize)]
struct Quotations {
    verified: usize,
    emended: usize,
    accepted: usize,
    misquoted: usize,
    unverified: usize,
}

/// A game, and those of its quotations from the source that no earlier game has.
struct Quoting {
    apparatus: Apparatus,
    citations: Vec<Citation>,
}

pub fn run(args: Args, out: &mut dyn Write) -> Outcome {
    let mut corpus = super::open_index(&args.corpus)?;
    let shelf = Shelf::of(&args.corpus, &Disk);
    let (mut attachment, read_again) = gather(&args, &corpus, &shelf)?;
    let games = quoting_games(&args)?;
    corpus.take_text(&attachment);
    if args.accept_differences {
        let citations = games.iter().flat_map(|game| &game.citations);
        let failing = citations.filter(|citation| corpus.verdict(citation) == Some(Verdict::Misquoted));
        attachment.accepted.extend(failing.filter_map(Difference::of));
        corpus.take_text(&attachment);
    }
    let kept_in = shelf.name();
    disk::shelf::keep(&shelf, &attachment)
        .map_err(|cause| Failure::Message(format!("cannot write to {kept_in}: {cause}")))?;

    let without_text = corpus.passages().iter().filter(|passage| passage.text.is_none());
    let (lost, unaligned): (Vec<_>, Vec<_>) = without_text.partition(|passage| passage.kind == Kind::Lost);
    let report = Report {
        source: corpus.short_name(),
        kept_in,
        transcriptions: shares(&corpus, &attachment),
        aligned: corpus.passages().len() - lost.len() - unaligned.len(),
        unaligned: unaligned.iter().map(|passage| passage.id.as_str()).collect(),
        lost: lost.iter().map(|passage| passage.id.as_str()).collect(),
        read_again,
        read: (attachment.transcriptions().iter())
            .map(|it| Read {
                name: &it.name,
                witness: it.witness.as_deref(),
                files_without_passage: it.unused_files().collect(),
                remarks: &it.remarks,
            })
            .collect(),
        quotations: verify(&corpus, &games),
        passages: corpus.passages(),
    };
    super::write_report(&report, args.format, out)?;
    if report.quotations.misquoted > 0 { Err(Failure::Reported) } else { Ok(()) }
}

/// What was attached before, with the new files laid over it.
fn gather(args: &Args, corpus: &Corpus, shelf: &Shelf<'_>) -> Outcome<(Attachment, Vec<Rereading>)> {
    disk::shelf::ensure_room_for(&args.transcriptions).map_err(Failure::Message)?;
    let originals = read_originals(&args.transcriptions, &Disk).map_err(Failure::Message)?;
    let mut attachment = match shelf.attachment() {
        Ok(attachment) => attachment,
        Err(cause) if originals.is_empty() => return Err(Failure::Message(cause)),
        Err(_) => Attachment::default(),
    };
    attachment.realign(corpus);
    let mut read_again = attachment.upgrade(corpus, shelf);
    let witness = args.witness.as_deref().map(|siglum| siglum.trim_start_matches('#'));
    if !originals.is_empty() {
        attachment.add(originals, witness, corpus, shelf).map_err(Failure::Message)?;
        read_again.retain(|rereading| rereading.still_holds(&attachment));
    } else if let Some(witness) = witness {
        attachment.follow_witness(witness, corpus, shelf).map_err(Failure::Message)?;
    }
    if attachment.transcriptions().is_empty() {
        let message =
            format!("nothing is attached to {} yet; name a transcription after it", corpus.file_name());
        return Err(Failure::Usage(message));
    }
    Ok((attachment, read_again))
}

fn quoting_games(args: &Args) -> Outcome<Vec<Quoting>> {
    let files = match args.verify.as_slice() {
        // A project need have no game yet.
        [] => common::lud_files(&[project_of(&args.corpus)], false).unwrap_or_default(),
        asked => common::lud_files(asked, false)?,
    };
    let source = Disk.identity(&args.corpus);
    let mut seen = FxHashSet::default();
    let mut games = Vec::new();
    for file in files {
        if !args.verify.is_empty() {
            Disk.read(&file)
                .map_err(|cause| Failure::Message(format!("cannot read {}: {cause}", file.display())))?;
        }
        let apparatus = Apparatus::load(&file, &Disk);
        let is_new_quotation = |citation: &&Citation| {
            let span = citation.passage.span;
            citation.quotation.is_some()
                && apparatus
                    .corpus(&citation.source.text)
                    .is_some_and(|it| Disk.identity(it.path()) == source)
                && seen.insert((Disk.identity(&apparatus.sources.file(span.file).path), span.start))
        };
        let citations = apparatus.citations().filter(is_new_quotation).cloned().collect();
        games.push(Quoting { apparatus, citations });
    }
    Ok(games)
}

/// The folder that holds `corpus/`, or else the one that holds the corpus file.
fn project_of(corpus: &Path) -> PathBuf {
    let folder = corpus.parent().unwrap_or(Path::new(""));
    let is_shelved = Disk.identity(corpus).parent().is_some_and(|folder| folder.ends_with("corpus"));
    let project = if is_shelved { crate::input::beside(corpus, "..") } else { folder.to_owned() };
    if project.as_os_str().is_empty() { PathBuf::from(".") } else { project }
}

/// Counts the quotations, and prints what is wrong with any.
fn verify(corpus: &Corpus, games: &[Quoting]) -> Quotations {
    let mut tally = Quotations::default();
    for game in games {
        let mut diagnostics = Vec::new();
        for citation in &game.citations {
            let verdict = corpus.verdict(citation).unwrap_or(Verdict::Misquoted);
            *match verdict {
                Verdict::Verified => &mut tally.verified,
                Verdict::Emended => &mut tally.emended,
                Verdict::Accepted => &mut tally.accepted,
                Verdict::Misquoted => &mut tally.misquoted,
                Verdict::Unverified | Verdict::AcrossGap => &mut tally.unverified,
            } += 1;
            if matches!(verdict, Verdict::Misquoted | Verdict::AcrossGap) {
                corpus.check_citation(citation, &mut diagnostics);
            }
        }
        crate::diagnostic::tidy(&mut diagnostics);
        common::print_diagnostics(&diagnostics, &game.apparatus.sources);
    }
    tally
}

fn shares(corpus: &Corpus, attachment: &Attachment) -> Vec<Share> {
    let mut shares: Vec<Share> = Vec::new();
    for passage in corpus.passages() {
        let Some(holder) = attachment.holder_of(&passage.id) else { continue };
        let name = printable(holder.file_of(&passage.id));
        match shares.iter_mut().rfind(|share| share.name == name) {
            Some(share) => share.passages += 1,
            None => shares.push(Share { name, passages: 1 }),
        }
    }
    shares
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sought = self.aligned + self.unaligned.len();
        writeln!(f, "{}: {} of {sought} passages aligned", self.source, self.aligned)?;
        for share in &self.transcriptions {
            writeln!(f, "  {} from {}", share.passages, share.name)?;
        }
        if !self.unaligned.is_empty() {
            writeln!(f, "  not found: {}", self.unaligned.join(", "))?;
            writeln!(
                f,
                "    Attach a file that has them, or correct their first and last words in this one."
            )?;
        }
        if !self.lost.is_empty() {
            writeln!(f, "  indexed as lost, and not here either: {}", self.lost.join(", "))?;
        }
        for rereading in &self.read_again {
            writeln!(f, "{rereading}.")?;
        }
        for read in &self.read {
            // A record may have come from a stranger.
            f.write_str(&printable(&read.to_string()))?;
        }
        writeln!(f, "Kept in {}, which git ignores.", self.kept_in)?;
        let Quotations { verified, emended, accepted, misquoted, unverified } = self.quotations;
        let counts = [
            (verified, "verified"),
            (emended, "verified as emended"),
            (accepted, "accepted as differences"),
            (unverified, "unverified, for a gap or for want of their passage"),
            (misquoted, "misquoted"),
        ];
        let counts =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
        match counts.collect::<Vec<_>>().as_slice() {
            [] => writeln!(f, "No quotation from this source was found; `--verify PATH` says where to look."),
            counts => writeln!(f, "Quotations: {}.", counts.join(", ")),
        }
    }
}

impl fmt::Display for Read<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Remarks { left_out, doubtful, unknown_elements, gaps, witnesses } = self.remarks;
        let mut lines = Vec::new();
        match self.witness {
            Some(witness) => lines.push(format!("read as the text of witness {witness}")),
            None if witnesses.is_empty() => {}
            None => {
                lines.push(format!("witnesses, of which `--witness` takes one: {}", listed(witnesses.iter())))
            }
        }
        if *gaps > 0 {
            lines.push(format!("gaps and unreadable signs, across which no quotation is verified: {gaps}"));
        }
        for (verb, tallies) in [("left out", left_out), ("kept", doubtful)] {
            for Tally { what, count, examples } in tallies {
                let shown: Vec<_> = examples.iter().take(MAX_LISTED).map(|it| format!("\"{it}\"")).collect();
                let colon = if shown.is_empty() { "" } else { ": " };
                let rest = if examples.len() > shown.len() { ", ..." } else { "" };
                lines.push(format!("{verb}, {what} ({count}){colon}{}{rest}", shown.join(", ")));
            }
        }
        if !unknown_elements.is_empty() {
            let names = listed(unknown_elements.iter().map(|name| format!("<{name}>")));
            lines.push(format!("unknown elements, whose text is kept: {names}"));
        }
        if !self.files_without_passage.is_empty() {
            lines.push(format!("no passage stands in: {}", listed(self.files_without_passage.iter())));
        }
        if !lines.is_empty() {
            writeln!(f, "In {}:", self.name)?;
        }
        lines.iter().try_for_each(|line| writeln!(f, "  {line}"))
    }
}

fn listed(names: impl ExactSizeIterator<Item = impl fmt::Display>) -> String {
    let more = names.len().saturating_sub(MAX_LISTED);
    let first = names.take(MAX_LISTED).map(|name| name.to_string()).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{first} and {more} more") } else { first }
}
