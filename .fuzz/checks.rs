//! What each fuzz target does with its bytes. Errors are fine; panics are not.
//!
//! Under `--cfg fuzzing` this is a module of the library, so that it can reach what is not public.

use std::path::{Path, PathBuf};

use crate::apparatus::Apparatus;
use crate::compile::{compile, compile_script};
use crate::corpus::{Attachment, Corpus, Shelf, read_originals};
use crate::diagnostic::{Colour, Diagnostic, FileId, SourceMap, Span, render};
use crate::input::{self, Files, ReadError};
use crate::syntax::{self, TokenKind};

const TABLE: &str = include_str!("../tests/language/table.lud");
const INDEX: &str = r#"ludus-corpus = 1
source = { name = "Anon" }
passage = [
  { id = "a", kind = "rule", pages = 1, opens = "omnia vincit", closes = "amor" },
  { id = "b", kind = "lost" },
  { id = "c", kind = "rule", opens = "et nos", closes = "cedamus" },
]"#;

struct Folder<'a>(&'a [(&'a str, &'a [u8])]);

impl Files for Folder<'_> {
    fn read_bytes(&self, path: &Path, _: u64) -> Result<Vec<u8>, ReadError> {
        let (_, bytes) = self.0.iter().find(|(name, _)| Path::new(name) == path).ok_or(ReadError::Missing)?;
        Ok(bytes.to_vec())
    }

    fn newest_first(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// Each points at whole characters of a file, and the first can be printed.
fn check_faults(faults: &[Diagnostic], sources: &SourceMap) {
    for label in faults.iter().flat_map(Diagnostic::labels) {
        assert!(sources.file(label.span.file).text.get(label.span.range()).is_some(), "{faults:?}");
    }
    if let Some(first) = faults.first() {
        render(first, sources, Colour::Plain);
    }
}

/// A file, or with no heading of its own a variant of [`TABLE`]. It is UTF-8, since other targets try encodings.
fn whole_file(bytes: &[u8]) -> String {
    let heading = if bytes.starts_with(b"ludus") { "" } else { "ludus 1\nvariant \"V\" of \"table.lud\"\n" };
    format!("{heading}{}", String::from_utf8_lossy(bytes))
}

/// Parses and resolves, and compiles a few of the readings and examples.
pub fn rules(bytes: &[u8]) {
    let text = whole_file(bytes);
    let files = [("a.lud", text.as_bytes()), ("table.lud", TABLE.as_bytes()), ("a.toml", INDEX.as_bytes())];
    let apparatus = Apparatus::load(Path::new("a.lud"), &Folder(&files));
    check_faults(&apparatus.diagnostics, &apparatus.sources);
    let Ok(defaults) = apparatus.settle(&[]) else { return };
    let rivals = apparatus.cruxes().filter_map(|crux| apparatus.settle(&[crux.reading_ids().last()?]).ok());
    let games = rivals.take(2).chain([defaults.clone()]).map(|choices| compile(&apparatus, &choices));
    let examples = apparatus.examples.iter().map(|it| compile_script(&apparatus, &defaults, &it.script));
    for faults in games.chain(examples.take(1)).filter_map(Result::err) {
        assert!(!faults.is_empty() || apparatus.has_errors(), "it fails without a word");
        check_faults(&faults, &apparatus.sources);
    }
}

/// What parses can be formatted, with the same tree and comments, and once is enough.
pub fn formatter(bytes: &[u8]) {
    let (file, typed) = (FileId::default(), whole_file(bytes));
    let text = input::tidy(&typed);
    // `format` itself compares the trees.
    let formatted = match syntax::format(file, &text) {
        Ok(formatted) => formatted,
        Err(faults) => return assert_ne!(faults[0].code, crate::diagnostic::Code::CannotFormat),
    };
    let comments = |text| {
        let tokens = syntax::tokens(file, text, &mut Vec::new()).into_iter();
        tokens.filter(|token| token.kind == TokenKind::Comment).map(|token| token.text).collect::<Vec<_>>()
    };
    assert_eq!(comments(&formatted), comments(&text));
    assert_eq!(syntax::format(file, &formatted).as_ref(), Ok(&formatted));
    if !text.is_ascii()
        && let Ok(saved) = crate::formatting::in_saved_form(typed.as_bytes(), &typed, &formatted)
    {
        assert_eq!(input::decode(&saved).unwrap(), formatted);
    }
}

/// By how they begin, the bytes are a corpus file, overrides, the record of an attachment, or the pages of a
/// transcription with a form feed between each two.
pub fn corpus(bytes: &[u8]) {
    let name = match bytes {
        [b'l', b'u', b'd', b'u', b's', ..] => "a.toml",
        [b'#', ..] => "a.overrides.toml",
        [b'{', ..] => "attached/a/alignment.json",
        _ => return transcription(bytes),
    };
    load(&Folder(&[(name, bytes), ("a.toml", INDEX.as_bytes())]));
}

fn load(files: &Folder) -> Option<Corpus> {
    let (mut sources, mut faults) = (SourceMap::default(), Vec::new());
    let named_at = Span::new(sources.add("a.lud", String::new()), 0..0);
    let corpus = Corpus::load(Path::new("a.toml"), named_at, files, &mut sources, &mut faults);
    check_faults(&faults, &sources);
    corpus
}

fn transcription(bytes: &[u8]) {
    static CORPUS: std::sync::LazyLock<Corpus> =
        std::sync::LazyLock::new(|| load(&Folder(&[("a.toml", INDEX.as_bytes())])).unwrap());
    let pages: Vec<_> = ["1.txt", "2.xml", "3.html"].into_iter().zip(bytes.split(|it| *it == 0xC)).collect();
    let (files, paths) = (Folder(&pages), pages.iter().map(|it| PathBuf::from(it.0)).collect::<Vec<_>>());
    let witness = bytes.ends_with(b" ").then_some("A");
    let (mut attachment, shelf) = (Attachment::default(), Shelf::of(CORPUS.path(), &files));
    if attachment.add(read_originals(&paths, &files).unwrap(), witness, &CORPUS, &shelf).is_ok() {
        for passage in CORPUS.passages().iter().filter(|it| attachment.holder_of(&it.id).is_some()) {
            assert!(attachment.text_of(&passage.id).is_some(), "it stands between the bytes of a letter");
        }
    }
}

/// The bytes are a seed for rules, which the engine and the reference evaluator must play alike.
pub fn engine(bytes: &[u8]) {
    crate::engine::compare_invented(bytes.iter().fold(0, |seed, byte| seed << 8 | u64::from(*byte)));
}
