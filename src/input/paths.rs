//! The file that another file names.

use std::ops::Range;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Files, ReadError};

/// The file that `written` names when it stands in the file `from`.
pub fn beside(from: &Path, written: &str) -> PathBuf {
    let mut path = from.parent().unwrap_or(Path::new("")).to_owned();
    for part in written.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if path.file_name().is_some() => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}

/// What stands in `verbatim` between the quotation marks that stand at the ends of `string` in `text`.
/// The two differ in accents and line ends, but have the same quotation marks.
pub fn quoted_verbatim<'v>(verbatim: &'v str, text: &str, string: Range<usize>) -> Option<&'v str> {
    let twin = |at: usize| {
        let mark = text[at..].chars().next()?;
        let (start, _) = verbatim.match_indices(mark).nth(text[..at].matches(mark).count())?;
        Some(start..start + mark.len_utf8())
    };
    let (closer, _) = text[..string.end].char_indices().next_back()?;
    verbatim.get(twin(string.start)?.end..twin(closer)?.start)
}

/// The file that is named as written. Failing that, one whose name an editor or another system may have
/// respelt: `plain` is the name without typography.
pub fn find_beside(files: &dyn Files, from: &Path, written: &str, plain: &str) -> PathBuf {
    let spellings = [written.to_owned(), written.nfc().collect(), plain.to_owned(), written.nfd().collect()];
    let mut paths: Vec<_> = spellings.iter().map(|spelling| beside(from, spelling)).collect();
    paths.dedup();
    let exists = |path: &PathBuf| paths.len() == 1 || !matches!(files.read(path), Err(ReadError::Missing));
    paths.swap_remove(paths.iter().position(exists).unwrap_or(0))
}
