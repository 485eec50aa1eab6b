//! What a corpus file says of its source and of each passage.

use std::fmt;
use std::sync::OnceLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::corrections::{Correction, ReadingText};
use super::spelling::Letters;
use crate::diagnostic::Span;

#[derive(Clone, Debug, Serialize)]
pub struct Bibliography {
    /// The short name used in citations.
    pub name: String,
    pub author: Option<String>,
    pub title: Option<String>,
    /// The place of publication, the publisher or the journal.
    pub publication: Option<String>,
    pub year: Option<String>,
    /// The part that is indexed, as a label: "pp. 217-226".
    pub pages: Option<String>,
    /// The language of the source, as a BCP 47 tag.
    pub language: Option<String>,
    pub notes: Vec<String>,
}

/// The entry for a list of works cited.
impl fmt::Display for Bibliography {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |parts: [&Option<String>; 2]| parts.into_iter().flatten().join(", ");
        let work = listed([&self.author, &self.title]);
        f.write_str(if work.is_empty() { &self.name } else { &work })?;
        let imprint = listed([&self.publication, &self.year]);
        if !imprint.is_empty() {
            write!(f, " ({imprint})")?;
        }
        self.pages.iter().try_for_each(|pages| write!(f, ", {pages}"))
    }
}

/// The part of a source that treats of one game.
#[derive(Clone, Debug, Serialize)]
pub struct Section {
    pub id: String,
    pub title: String,
    pub native_name: Option<NativeName>,
}

/// A game's name in its own script.
#[derive(Clone, Debug, Serialize)]
pub struct NativeName {
    pub text: String,
    /// A BCP 47 tag.
    pub language: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    pub id: String,
    /// The id of its [`Section`].
    pub section: Option<String>,
    /// "p. 221" or "pp. 220-221"; empty if the corpus file gives no page.
    pub page: String,
    pub kind: Kind,
    /// Its first few words. A lost passage has none.
    pub opens: Option<String>,
    /// Its last few words.
    pub closes: Option<String>,
    pub translation: Option<Translation>,
    pub notes: Vec<String>,
    /// The words of the source, if they are inline or a transcription is attached.
    pub text: Option<String>,
    /// The same with its corrections made, if any are.
    #[serde(rename = "reading_text")]
    pub corrected: Option<ReadingText>,
    pub corrections: Vec<Correction>,
    /// The web address of a picture of the page.
    pub facsimile: Option<String>,
    /// Where its id stands in the corpus file.
    #[serde(skip)]
    pub span: Span,
    /// The letters of `text`, once they have been needed.
    #[serde(skip)]
    pub(super) spelt: OnceLock<Letters>,
}

impl Passage {
    /// "corrections model-made", if any were made.
    pub fn credit_for_corrections(&self) -> Option<String> {
        let credits = self.changes().map(|(_, correction)| &correction.credit).unique().join(" and ");
        (!credits.is_empty()).then(|| format!("corrections {credits}"))
    }

    /// The number of the page on which it begins.
    pub(super) fn first_page(&self) -> Option<i64> {
        let numbers = self.page.strip_prefix("p. ").or(self.page.strip_prefix("pp. "))?;
        numbers.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Rule,
    Advice,
    Ceremony,
    Description,
    /// Missing from the transcription that was indexed, though not necessarily from the source.
    Lost,
}

#[derive(Clone, Debug, Serialize)]
pub struct Translation {
    pub text: String,
    pub rendering: Rendering,
    /// Who signs it.
    pub by: Option<String>,
    pub model_made: bool,
}

impl Translation {
    /// "model-made translation" or "paraphrase by NAME".
    pub fn credit(&self) -> String {
        let rendering = match self.rendering {
            Rendering::Translation => "translation",
            Rendering::Paraphrase => "paraphrase",
        };
        match &self.by {
            _ if self.model_made => format!("model-made {rendering}"),
            Some(name) => format!("{rendering} by {name}"),
            None => format!("unsigned {rendering}"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rendering {
    #[default]
    Translation,
    Paraphrase,
}

/// Page numbers get "p." or "pp."; anything else, such as "fol. 3r", stands as written.
pub(super) fn page_label(pages: &str) -> String {
    let numbers = pages.replace(['–', '—', '‑', '−'], "-");
    match numbers.replace(|c: char| c.is_ascii_digit(), "").as_str() {
        "" if !numbers.is_empty() => format!("p. {numbers}"),
        "-" | " - " | ", " => format!("pp. {numbers}"),
        _ => pages.to_owned(),
    }
}
