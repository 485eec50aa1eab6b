//! Reading a TOML file of ours, with faults put in a scholar's words.

use std::fmt;
use std::path::Path;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};
use toml::Spanned;

use super::single_spaced;
use crate::diagnostic::{Code, Diagnostic, FileId, SourceMap, Span, did_you_mean, shown};
use crate::input::{Files, ReadError, has_extension, printable};

const VERSION_KEY: &str = "ludus-corpus";
const VERSION: u64 = 1;

/// A string or a number, as one printable line.
#[derive(Clone, Debug)]
pub struct Words(pub String);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = Words;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("text in \"double quotes\"")
            }

            fn visit_str<E>(self, text: &str) -> Result<Words, E> {
                Ok(Words(single_spaced(&printable(text))))
            }

            fn visit_i64<E>(self, number: i64) -> Result<Words, E> {
                Ok(Words(number.to_string()))
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

/// The words, unless they are absent or blank.
pub fn given(words: Option<Words>) -> Option<String> {
    words.map(|words| words.0).filter(|text| !text.is_empty())
}

pub fn all(words: Vec<Words>) -> Vec<String> {
    words.into_iter().map(|words| words.0).collect()
}

pub struct Reader<'a> {
    pub named_at: Span,
    /// The file that was parsed last.
    pub file: FileId,
    pub files: &'a dyn Files,
    pub sources: &'a mut SourceMap,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    /// Parses what was read from `path`. The file enters the source map, and so can be quoted, only once it
    /// has shown itself to be ours.
    pub fn parse<T: DeserializeOwned>(&mut self, path: &Path, read: Result<String, ReadError>) -> Option<T> {
        self.admit(path, read).map_err(|fault| self.diagnostics.push(fault)).ok()?;
        let text = &self.sources.file(self.file).text;
        toml::from_str(text).map_err(|error| self.diagnostics.push(explain(&error, self.file, text))).ok()
    }

    fn admit(&mut self, path: &Path, read: Result<String, ReadError>) -> Result<(), Diagnostic> {
        let name = shown(path);
        let foreign =
            || Diagnostic::error(Code::NotACorpus, self.named_at, format!("{name} is not a corpus file"));
        if !has_extension(self.files, path, "toml") {
            return Err(foreign().help(
                "The name of a corpus file, and of anything that it is a link to, ends in `.toml`. \
                 A transcription is joined to one by `ludus corpus attach`.",
            ));
        }
        let text = read.map_err(|cause| {
            Diagnostic::error(Code::UnreadableCorpus, self.named_at, format!("cannot read {name}: {cause}"))
                .maybe_help(matches!(cause, ReadError::Missing).then(|| {
                    "A path in a .lud file starts from that file's folder. `ludus init` writes the bundled corpus."
                        .to_owned()
                }))
        })?;
        let Some((line, version)) = version_line(&text) else {
            return Err(
                foreign().help(format!("A corpus file begins with the line `{VERSION_KEY} = {VERSION}`."))
            );
        };
        self.file = self.sources.add(path, text);
        if version != Some(VERSION) {
            let message = match version {
                Some(version) if version > VERSION => {
                    format!("this file is in version {version} of the corpus format")
                }
                _ => "this is not a version of the corpus format".to_owned(),
            };
            return Err(Diagnostic::error(Code::CorpusVersion, Span::new(self.file, line), message).help(
                format!("This ludus reads `{VERSION_KEY} = {VERSION}`. A later version needs a newer ludus."),
            ));
        }
        Ok(())
    }

    pub fn span(&self, words: &Spanned<Words>) -> Span {
        Span::new(self.file, words.span())
    }

    pub fn fault(&mut self, code: Code, span: Span, message: &str, help: &str) {
        self.diagnostics.push(Diagnostic::error(code, span, message).help(help));
    }

    /// The address, if it is one that a published edition can safely link to.
    pub fn web_address(&mut self, address: Option<Spanned<Words>>) -> Option<String> {
        let address = address?;
        if ["https://", "http://"].iter().any(|scheme| address.get_ref().0.starts_with(scheme)) {
            return Some(address.into_inner().0);
        }
        let help = "Begin it with `https://`. `{page}` in it stands for the number of the page.";
        self.fault(Code::BadFacsimile, self.span(&address), "a facsimile must be a web address", help);
        None
    }
}

/// Where the line `ludus-corpus = N` stands, and N.
fn version_line(text: &str) -> Option<(std::ops::Range<usize>, Option<u64>)> {
    let mut start = 0;
    for line in text.split('\n') {
        if let Some((key, value)) = line.split_once('=')
            && key.trim_matches(|c: char| !c.is_alphanumeric() && c != '#').eq_ignore_ascii_case(VERSION_KEY)
        {
            let number =
                value.split('#').next().unwrap_or_default().trim_matches(|c: char| !c.is_alphanumeric());
            return Some((start..start + line.len(), number.parse().ok()));
        }
        start += line.len() + 1;
    }
    None
}

fn explain(error: &toml::de::Error, file: FileId, text: &str) -> Diagnostic {
    let range = error.span().unwrap_or_default();
    let start = text.floor_char_boundary(range.start);
    let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |newline| start + newline);
    let span = Span::new(file, start..text.ceil_char_boundary(range.end).clamp(start, line_end));
    let message = printable(error.message());
    // Serde names the culprit, and then what it would have taken, in backticks.
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let offer = |code, message: String, what: &str| {
        let choices = names.get(1..).unwrap_or_default();
        Diagnostic::error(code, span, message)
            .maybe_help(did_you_mean(names[0], choices.iter().copied()))
            .help(format!("The {what} here are: {}.", choices.join(", ")))
    };
    match names.first() {
        Some(key) if message.starts_with("unknown field") => {
            offer(Code::UnknownCorpusKey, format!("`{key}` means nothing at this place in a corpus file"), "keys")
        }
        Some(value) if message.starts_with("unknown variant") => {
            offer(Code::BadCorpusValue, format!("`{value}` is not one of the choices"), "choices")
        }
        Some(&"source") if message.starts_with("missing field") => {
            Diagnostic::error(Code::MissingCorpusKey, span, "this corpus file does not say what its source is")
                .help("Add the line `[source]`, and under it `name = \"...\"`.")
        }
        Some(key) if message.starts_with("missing field") => {
            Diagnostic::error(Code::MissingCorpusKey, span, format!("this entry has no `{key}`"))
                .help(format!("Add a line `{key} = \"...\"` to it."))
        }
        _ if message.starts_with("invalid type") || message.starts_with("wanted") => {
            Diagnostic::error(Code::BadCorpusValue, span, "this is the wrong sort of value").help(wanted(&message))
        }
        _ if text[line_start..].starts_with("```") => {
            Diagnostic::error(Code::CorpusSyntax, span, "this line is a Markdown fence, not part of a corpus file")
                .help("Delete the lines of backticks that were copied with the text.")
        }
        _ => typographic_fault(file, line_start, &text[line_start..line_end]).unwrap_or_else(|| {
            Diagnostic::error(Code::CorpusSyntax, span, "this line of the corpus file cannot be read").label(&message).help(
                "Each line is `key = \"text\"` or a heading such as `[[passage]]`, and an entry has each key once. \
                 Text of several lines stands between triple quotes, \"\"\".",
            )
        }),
    }
}

fn wanted(message: &str) -> String {
    match message.rsplit_once("expected ").map(|(_, expected)| expected) {
        Some("a sequence") => {
            "Write a list: `notes = [\"...\"]`, or a heading in double brackets, `[[passage]]`.".into()
        }
        Some("a boolean") => "Write `true` or `false`, without quotes.".into(),
        Some("i64") => "Write a whole number, without quotes.".into(),
        Some(table) if table.starts_with("struct") => {
            "Write a table of keys here, under a heading or in { }.".into()
        }
        _ => "Write text in \"double quotes\".".into(),
    }
}

/// The first character outside a string that a word processor has put in place of a plain one.
fn typographic_fault(file: FileId, line_start: usize, line: &str) -> Option<Diagnostic> {
    let unclosed = line.matches('"').count() % 2 == 1;
    let mut quoted = false;
    line.char_indices().find_map(|(offset, character)| {
        quoted ^= character == '"';
        let (what, mend) = match character {
            '“' | '”' | '„' | '‘' | '’' | '«' | '»' if !quoted || unclosed => (
                "a curly quotation mark",
                "Type a straight \" instead, and turn off smart quotes in your editor.",
            ),
            _ if quoted => return None,
            '–' | '—' | '‑' | '−' => ("a dash", "Type a plain hyphen instead."),
            '\u{AD}'
            | '\u{61C}'
            | '\u{200B}'..='\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{2069}' => {
                ("an invisible character, such as a direction mark", "Delete it, or type the line afresh.")
            }
            _ if character.is_whitespace() && !character.is_ascii() => {
                ("a no-break or other special space", "Type an ordinary space instead.")
            }
            _ => return None,
        };
        let start = line_start + offset;
        let span = Span::new(file, start..start + character.len_utf8());
        Some(
            Diagnostic::error(Code::CorpusTypography, span, format!("a corpus file cannot have {what} here"))
                .help(mend),
        )
    })
}
