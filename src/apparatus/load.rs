//! Following `include`, `of` and `readings from` from one file to all that it needs.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::lending::Loan;
use super::{Apparatus, Document, Source};
use crate::corpus::Corpus;
use crate::diagnostic::{self, Code, Diagnostic, FileId, Span};
use crate::input::{self, Files};
use crate::syntax::{self, Heading, Item, Name, Text};

const MAX_DEPTH: usize = 32;
const MAX_FILES: usize = 500;

impl Apparatus {
    /// Reads a game or variant. A part stands for the whole that it names.
    pub fn load(path: &Path, files: &dyn Files) -> Apparatus {
        Self::load_with(path, &[], files)
    }

    /// The same, as if it said `readings from` each of these variants.
    pub fn load_with(path: &Path, lenders: &[PathBuf], files: &dyn Files) -> Apparatus {
        let mut loader = Loader {
            apparatus: Apparatus::default(),
            files,
            open: Vec::new(),
            included: Vec::new(),
            layer: 0,
            corpus_files: Vec::new(),
            verbatim: RefCell::default(),
        };
        let mut layers = loader.layers(path);
        if let Some(items) = layers.last_mut() {
            lenders.iter().for_each(|lender| loader.borrow_by_request(lender, items));
        }
        let mut apparatus = loader.apparatus;
        apparatus.gather(layers);
        apparatus.verify();
        diagnostic::tidy(&mut apparatus.diagnostics);
        apparatus
    }

    /// Whether a file says that it is only a part of a game.
    pub fn is_part(path: &Path, files: &dyn Files) -> bool {
        let heading = |text: String| syntax::parse(FileId::default(), &text, &mut Vec::new()).heading;
        matches!(files.read(path).map(heading), Ok(Some(Heading::Part { .. })))
    }
}

struct Loader<'f> {
    apparatus: Apparatus,
    files: &'f dyn Files,
    /// The chain of files that led to the one being read.
    open: Vec<PathBuf>,
    included: Vec<PathBuf>,
    /// That of the file being read.
    layer: usize,
    corpus_files: Vec<(String, PathBuf)>,
    /// Files as they were saved, for those that name others in more than ASCII.
    verbatim: RefCell<HashMap<FileId, String>>,
}

struct Parsed {
    id: FileId,
    tree: syntax::File,
}

impl Loader<'_> {
    /// The declarations of the game, then those of each variant of it, with parts read in place.
    fn layers(&mut self, path: &Path) -> Vec<Vec<Item>> {
        let Some(first) = self.read_first(path) else { return Vec::new() };
        let Some(Heading::Part { whole, .. }) = first.tree.heading.clone() else {
            self.apparatus.root = first.id;
            return self.layers_of(first);
        };
        let part = self.open[0].clone();
        let Some(root) = self.whole_of(&whole) else { return Vec::new() };
        self.apparatus.root = root.id;
        let layers = self.layers_of(root);
        if self.included.contains(&part) {
            // The part has now been read twice, and its faults are reported the second time.
            self.apparatus.diagnostics.retain(|diagnostic| diagnostic.span().file != first.id);
        } else {
            let message = format!("`{}` does not include this part", whole.text);
            let help = "Add an `include` line to that file.";
            self.apparatus.fault(Code::StrayPart, whole.span, &message, help);
        }
        layers
    }

    fn whole_of(&mut self, whole: &Text) -> Option<Parsed> {
        let parsed = self.follow(whole)?;
        if let Some(Heading::Part { whole, .. }) = &parsed.tree.heading {
            return self.whole_of(whole);
        }
        self.open.drain(..self.open.len() - 1);
        Some(parsed)
    }

    fn layers_of(&mut self, parsed: Parsed) -> Vec<Vec<Item>> {
        let mut layers = Vec::new();
        if let Some(Heading::Variant { base, .. }) = &parsed.tree.heading
            && let Some(base_file) = self.follow(base)
        {
            if let Some(Heading::Part { .. }) = base_file.tree.heading {
                let message = format!("`{}` is only a part of a game", base.text);
                let help = "Name the file that begins with `game` or `variant`.";
                self.apparatus.fault(Code::WrongKindOfFile, base.span, &message, help);
            } else {
                layers = self.layers_of(base_file);
            }
            self.open.pop();
        }
        let mut items = Vec::new();
        self.layer += 1;
        self.flatten(parsed, None, &mut items);
        layers.push(items);
        layers
    }

    fn flatten(&mut self, parsed: Parsed, included_by: Option<FileId>, items: &mut Vec<Item>) {
        let Parsed { id: file, tree: syntax::File { heading, grounds, items: own, .. } } = parsed;
        let untitled = Text { text: String::new(), span: Span::new(file, 0..0) };
        let title = heading.map_or(untitled, |heading| heading.title().clone());
        self.apparatus.documents.push(Document { file, title, grounds, included_by, layer: self.layer });
        for item in own {
            match item {
                Item::Include(path) => self.include(&path, items),
                Item::ReadingsFrom(path) => self.borrow_as_written(&path, items),
                Item::Source { name, path } => self.source(name, &path),
                item => items.push(item),
            }
        }
    }

    fn include(&mut self, path: &Text, items: &mut Vec<Item>) {
        let Some(part) = self.follow(path) else { return };
        let identity = self.open[self.open.len() - 1].clone();
        if let Some(Heading::Game { .. } | Heading::Variant { .. }) = part.tree.heading {
            let message = format!("`{}` is a whole game, so it cannot be included", path.text);
            let help = format!(
                "To build on it, begin this file with `variant \"Title\" of \"{0}\"`. To use the readings that it adds \
                 to your game, write `readings from \"{0}\"`.",
                path.text
            );
            self.apparatus.fault(Code::WrongKindOfFile, path.span, &message, &help);
        } else if self.included.contains(&identity) {
            let message = format!("`{}` has been included already", path.text);
            self.apparatus.fault(Code::IncludedTwice, path.span, &message, "Remove this line.");
        } else {
            self.included.push(identity);
            if let Some(Heading::Part { whole, .. }) = &part.tree.heading
                && !self.has_read(&self.resolve(whole))
            {
                self.apparatus.lent_parts.push((path.clone(), part.id, whole.clone()));
            }
            self.flatten(part, Some(path.span.file), items);
        }
        self.open.pop();
    }

    fn borrow_as_written(&mut self, path: &Text, items: &mut Vec<Item>) {
        if self.document_of(&self.resolve(path)).is_none()
            && let Some(lender) = self.follow(path)
        {
            self.borrow_readings(lender, path.span, items);
            self.open.pop();
        }
    }

    fn borrow_by_request(&mut self, path: &Path, items: &mut Vec<Item>) {
        if self.document_of(path).is_none()
            && let Some(lender) = self.read_first(path)
        {
            self.apparatus.lenders.push(lender.id);
            let span = lender.tree.heading.as_ref().map_or(Span::new(lender.id, 0..0), |it| it.title().span);
            self.borrow_readings(lender, span, items);
            self.open.pop();
        }
    }

    /// Takes the readings of a variant, and of those between it and a file that has been read.
    fn borrow_readings(&mut self, mut lender: Parsed, asked_at: Span, items: &mut Vec<Item>) {
        let Some(Heading::Variant { base, .. }) = lender.tree.heading.clone() else {
            let help = "Readings are taken from a file that begins with `variant`, and is of this game or of its base.";
            let is_reported = lender.tree.heading.is_none();
            let fault =
                Diagnostic::error(Code::WrongKindOfFile, asked_at, "this is not a variant of the same game");
            return self.apparatus.diagnostics.extend((!is_reported).then(|| fault.help(help)));
        };
        let base_path = self.resolve(&base);
        if self.document_of(&base_path).is_none()
            && let Some(between) = self.follow(&base)
        {
            self.borrow_readings(between, asked_at, items);
            self.open.pop();
        }
        let Some(base) = self.document_of(&base_path) else { return };
        // They are about the variant as a whole.
        let against = std::mem::take(&mut lender.tree.grounds.against);
        let (proposer, mut own) = (lender.tree.grounds.proposer.clone(), Vec::new());
        self.layer += 1;
        self.flatten(lender, Some(base), &mut own);
        let loan = Loan::of(own, proposer.as_ref());
        if loan.is_partial || !against.is_empty() {
            let note = Diagnostic::note(
                Code::PartlyTaken,
                asked_at,
                "only the readings of this variant are taken",
            )
            .help("It has rules or `against` lines outside them too. Any that belong to a reading must stand in its braces.");
            self.apparatus.diagnostics.push(note);
        }
        items.extend(loan.items);
    }

    fn document_of(&self, path: &Path) -> Option<FileId> {
        let identity = self.files.identity(path);
        let mut read = self.apparatus.documents.iter().map(|document| document.file);
        read.find(|file| self.files.identity(&self.apparatus.sources.file(*file).path) == identity)
    }

    fn has_read(&self, path: &Path) -> bool {
        self.open.contains(&self.files.identity(path)) || self.document_of(path).is_some()
    }

    fn source(&mut self, name: Name, written: &Text) {
        let path = self.resolve(written);
        let identity = self.files.identity(&path);
        match self.corpus_files.iter().find(|(known, _)| *known == name.text) {
            Some((_, known)) if *known == identity => {}
            Some(_) => {
                let message = format!("another source is already called `{}`", name.text);
                self.apparatus.fault(Code::DuplicateName, name.span, &message, "Rename this one.");
            }
            None => {
                self.corpus_files.push((name.text.clone(), identity));
                let Apparatus { sources, diagnostics, corpora, damaged, .. } = &mut self.apparatus;
                match Corpus::load(&path, written.span, self.files, sources, diagnostics) {
                    Some(corpus) => corpora.push(Source { name, corpus }),
                    None => drop(damaged.insert(name.text)),
                }
            }
        }
    }

    fn resolve(&self, written: &Text) -> PathBuf {
        let from = &self.apparatus.sources.file(written.span.file).path;
        input::find_beside(self.files, from, &self.as_written(written), &written.text)
    }

    /// A path with the accents, dashes and spaces that reading and parsing have evened out.
    fn as_written(&self, path: &Text) -> String {
        let file = self.apparatus.sources.file(path.span.file);
        let string = &file.text[path.span.range()];
        if string.is_ascii() || string.contains('\n') {
            return path.text.clone();
        }
        let mut verbatim = self.verbatim.borrow_mut();
        let read = || self.files.read_verbatim(&file.path).unwrap_or_default();
        let verbatim = verbatim.entry(path.span.file).or_insert_with(read);
        input::quoted_verbatim(verbatim, &file.text, path.span.range()).unwrap_or(&path.text).to_owned()
    }

    fn read_first(&mut self, path: &Path) -> Option<Parsed> {
        match self.files.read(path) {
            Ok(text) => Some(self.parse(path, text)),
            Err(error) => {
                let span = Span::new(self.apparatus.sources.add(path, String::new()), 0..0);
                let message = format!("cannot read `{}`: {error}", path.display());
                self.apparatus.diagnostics.push(Diagnostic::error(Code::UnreadableFile, span, message));
                None
            }
        }
    }

    /// Reads a file that another names, and leaves it on the chain of open files.
    fn follow(&mut self, written: &Text) -> Option<Parsed> {
        let path = self.resolve(written);
        match self.read_named(written, &path) {
            Ok(text) => Some(self.parse(&path, text)),
            Err(diagnostic) => {
                self.apparatus.diagnostics.push(diagnostic);
                self.apparatus.is_missing_a_file = true;
                None
            }
        }
    }

    fn read_named(&self, written: &Text, path: &Path) -> Result<String, Diagnostic> {
        let refuse = |code, message: String| Diagnostic::error(code, written.span, message);
        let name = input::printable(&self.as_written(written));
        if self.open.contains(&self.files.identity(path)) {
            return Err(refuse(Code::CircularFiles, format!("`{name}` leads back to itself"))
                .help("A file cannot include itself or be a variant of itself, even by way of others."));
        }
        if self.open.len() >= MAX_DEPTH || self.apparatus.sources.files().len() >= MAX_FILES {
            return Err(refuse(Code::Limit, "too many files are joined together".to_owned())
                .help(format!("A game may have {MAX_FILES} files, at most {MAX_DEPTH} deep.")));
        }
        let not_rules = || {
            refuse(Code::WrongKindOfFile, format!("`{name}` is not a ludus file"))
                .help("Its name must end in `.lud`, and its first line must be `ludus 1`.")
        };
        if !input::has_extension(self.files, path, "lud") {
            return Err(not_rules());
        }
        let text = self.files.read(path).map_err(|error| {
            refuse(Code::UnreadableFile, format!("cannot read `{name}`: {error}")).help(format!(
                "Paths start from the folder of the file they stand in, so this is {}.",
                path.display()
            ))
        })?;
        // Nothing of an unrelated file may be quoted, not even in a syntax error.
        if declares_itself_ludus(&text) { Ok(text) } else { Err(not_rules()) }
    }

    fn parse(&mut self, path: &Path, text: String) -> Parsed {
        self.open.push(self.files.identity(path));
        let Apparatus { sources, diagnostics, damaged, .. } = &mut self.apparatus;
        let id = sources.add(path, text);
        let text = &sources.file(id).text;
        let tree = syntax::parse(id, text, diagnostics);
        damaged.extend(tree.unread.iter().map(|word| word.text.clone()));
        self.apparatus.is_missing_a_file |= tree.heading.is_none();
        Parsed { id, tree }
    }
}

fn declares_itself_ludus(text: &str) -> bool {
    let code = text.lines().flat_map(|line| line.split('#').next());
    let first_word =
        code.flat_map(|line| line.split(|c: char| !c.is_alphabetic())).find(|word| !word.is_empty());
    first_word.is_some_and(|word| word.eq_ignore_ascii_case("ludus"))
}
