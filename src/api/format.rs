//! Laying files out in the standard way.

use std::fmt::Display;
use std::path::Path;

use super::{Error, Faults, Result};
use crate::diagnostic::{FileId, SourceMap};
use crate::input::{self, Files, MAX_MEGABYTES};
use crate::{formatting, syntax};

/// A file that was out of order.
pub struct Reformatted {
    pub name: String,
    text: String,
    formatted: String,
    /// What to save in its place, unless that would harm what its author wrote.
    pub bytes: Result<Vec<u8>>,
}

impl Reformatted {
    pub fn diff(&self) -> String {
        diff(&self.text, &self.formatted, (&self.name, &self.name))
    }
}

/// Not by way of `TextDiff`, whose generic code would be a twentieth of this crate.
pub(super) fn diff(old: &str, new: &str, names: (&str, &str)) -> String {
    similar::udiff::unified_diff(similar::Algorithm::Myers, old, new, 3, Some(names))
}

pub fn format_file(path: &Path, files: &dyn Files) -> Result<Option<Reformatted>> {
    let cannot = |verb: &str, cause: &dyn Display| {
        Error::Failed(format!("cannot {verb} `{}`: {cause}", path.display()))
    };
    let saved = files.read_bytes(path, MAX_MEGABYTES).map_err(|cause| cannot("read", &cause))?;
    let typed = input::decode_verbatim(&saved).map_err(|cause| cannot("read", &cause))?;
    let (text, mut sources) = (input::tidy(&typed), SourceMap::default());
    let file = sources.add(path, text.clone());
    let formatted =
        syntax::format(file, &text).map_err(|faults| Error::Faults(Faults::new(faults, &sources)))?;
    let name = input::printable(&sources.file(file).name());
    Ok((formatted != text).then(|| Reformatted {
        bytes: formatting::in_saved_form(&saved, &typed, &formatted).map_err(|harm| cannot("format", &harm)),
        name,
        text,
        formatted,
    }))
}

/// For an editor: the text laid out, in the very characters that were typed. None while it has syntax errors.
pub fn format_typed(typed: &str, decoded: &str) -> Option<String> {
    let formatted = syntax::format(FileId::default(), decoded).ok()?;
    if formatted == decoded {
        Some(typed.to_owned())
    } else {
        formatting::in_typed_characters(typed, &formatted)
    }
}
