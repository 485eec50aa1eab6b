//! From files as libraries and OCR tools give them, to one running text.

mod alto;
mod furniture;
mod hocr;
mod html;
mod page;
mod plain_text;
mod remarks;
mod running;
mod tei;
mod tei_apparatus;
mod tei_elements;
#[cfg(test)]
mod tests;
mod xml;

use encoding_rs::Encoding;
pub use remarks::{Remarks, Tally};
use running::{Finished, Running};
use sha2::{Digest, Sha256};

use crate::input::{decode_as, encoding_of, printable};

/// Keeps the running text well within the size of file that can be read back.
pub const MAX_TEXT_BYTES: usize = 8 << 20;
/// How deep elements may stand within one another. The readers recurse.
const MAX_DEPTH: usize = 500;
const MAX_NODES: usize = 4_000_000;
/// How far into a file its encoding may be declared.
const HEAD_BYTES: usize = 4096;

/// A user's file as it was given.
#[derive(Clone, Debug)]
pub struct Original {
    /// As short as tells it from the files named with it.
    pub name: String,
    /// As the user typed it.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Original {
    fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.path == name
    }

    /// A name for its copy that no other contents can have.
    pub(super) fn copy_name(&self) -> String {
        format!("{}-{}", &digest(&self.bytes)[..8], self.base_name())
    }

    fn has_extension(&self, extensions: &[&str]) -> bool {
        let extension = self.name.rsplit('.').next().unwrap_or_default();
        extensions.iter().any(|it| it.eq_ignore_ascii_case(extension))
    }

    fn opens_with_tag(&self) -> bool {
        self.bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'<')
    }

    /// About how much text it holds, if that can be told without decoding it.
    fn plain_size(&self) -> usize {
        if self.opens_with_tag() {
            return 0;
        }
        self.bytes.windows(2).filter(|pair| pair[1] > b' ' || (pair[1] != 0 && pair[0] > b' ')).count()
    }
}

pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn joint_name(files: &[Original]) -> String {
    match files {
        [first, .., last] => format!("{} to {}", first.name, last.name),
        _ => files.iter().map(|file| file.name.as_str()).collect(),
    }
}

pub fn too_much_text() -> String {
    format!("there is over {} MB of text; attach only the pages that are indexed", MAX_TEXT_BYTES >> 20)
}

fn too_deep() -> String {
    format!("its elements stand more than {MAX_DEPTH} deep within one another")
}

fn too_many_nodes() -> String {
    format!("it has over {MAX_NODES} elements and pieces of text")
}

/// The text of files that are pages in order.
pub fn read(files: &[Original], witness: Option<&str>) -> Result<Finished, String> {
    let refuse = |cause: String| {
        let name = if let [file] = files { file.path.clone() } else { joint_name(files) };
        format!("cannot read {name}: {cause}")
    };
    if files.iter().map(Original::plain_size).sum::<usize>() > MAX_TEXT_BYTES {
        return Err(refuse(too_much_text()));
    }
    let mut running = Running::default();
    for file in files {
        running.begin_file();
        read_file(file, witness, &mut running)
            .map_err(|cause| printable(&format!("cannot read {}: {cause}", file.path)))?;
        if running.size() > MAX_TEXT_BYTES {
            return Err(refuse(too_much_text()));
        }
    }
    for [one, next] in files.array_windows().filter(|[one, next]| is_numbered_before(&next.path, &one.path)) {
        running
            .remarks
            .doubt("files as they were named, against their numbers", [&one.name, "before", &next.name]);
    }
    let known = &running.remarks.witnesses;
    match witness {
        Some(witness) if !known.contains(witness) => {
            let others = known.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
            let others =
                if known.is_empty() { "it names none".to_owned() } else { format!("it has {others}") };
            Err(printable(&refuse(format!("it has no witness `{witness}`; {others}"))))
        }
        _ if !running.has_words() => Err(refuse("there is no text in it".to_owned())),
        _ => Ok(running.finish()),
    }
}

/// Whether two names differ only in their numbers, and the first has the lower. A shell puts `10.txt` before `2.txt`.
fn is_numbered_before(one: &str, other: &str) -> bool {
    let words = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let numbers = |name: &str| -> Vec<u64> {
        name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    };
    words(one) == words(other) && numbers(one) < numbers(other)
}

fn read_file(file: &Original, witness: Option<&str>, running: &mut Running) -> Result<(), String> {
    let declared = declared_encoding(file)?;
    let encoding = declared.unwrap_or_else(|| encoding_of(&file.bytes));
    let text = decode_as(&file.bytes, encoding).map_err(|cause| cause.to_string())?;
    if declared.is_some() && text.contains('\u{FFFD}') && encoding.decode(&file.bytes).2 {
        let what =
            format!("bytes that are not {} as the file declares, as unreadable signs", encoding.name());
        running.remarks.doubt(&what, [file.name.as_str()]);
    }
    match syntax_of(file, &text) {
        Syntax::Plain => plain_text::read(&text, running),
        Syntax::Html => html::read(&text, running)?,
        Syntax::Xml => {
            let text = xml::with_safe_entities(&text)?;
            let document = xml::parse(&text)?;
            let root = document.root_element();
            match xml::name(root) {
                "PcGts" => page::read(root, running),
                "alto" => alto::read(root, running),
                _ if tei::is_tei(root) => tei::read(root, witness, running)?,
                _ => return Err(xml::refusal(root)),
            }
        }
    }
    Ok(())
}

/// The encoding named in an XML declaration, or else in an HTML `meta` element.
fn declared_encoding(file: &Original) -> Result<Option<&'static Encoding>, String> {
    if !file.opens_with_tag() {
        return Ok(None);
    }
    let head = String::from_utf8_lossy(&file.bytes[..file.bytes.len().min(HEAD_BYTES)]);
    let label = xml::without_comments(&head).split('<').find_map(|tag| {
        let tag = tag.split('>').next()?;
        let lower = tag.to_ascii_lowercase();
        let (_, key) =
            [("?xml ", "encoding"), ("meta ", "charset")].into_iter().find(|it| lower.starts_with(it.0))?;
        let value = tag[lower.find(key)? + key.len()..].trim_start().strip_prefix('=')?;
        let label =
            value.trim_start_matches(['"', '\'', ' ']).split(['"', '\'', ' ', ';', '/', '?']).next()?;
        (!label.is_empty()).then(|| label.to_owned())
    });
    let Some(label) = label else { return Ok(None) };
    let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        format!("it declares the encoding {label}, which ludus does not know; save it as UTF-8")
    })?;
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    Ok(Some(encoding.output_encoding()))
}

enum Syntax {
    Plain,
    Html,
    Xml,
}

/// By how a file begins, and only failing that by its name.
fn syntax_of(file: &Original, text: &str) -> Syntax {
    let text = text.trim_start();
    let root = xml::first_tag(text).unwrap_or_default();
    let name = root.split(|c: char| c.is_whitespace() || c == '/').next().unwrap_or_default();
    let name = name.rsplit(':').next().unwrap_or_default().to_ascii_lowercase();
    let has_tags = text.contains("</") || text.contains("/>");
    let is_html = text.get(..14).is_some_and(|start| start.eq_ignore_ascii_case("<!doctype html"));
    if matches!(name.as_str(), "tei" | "tei.2" | "teicorpus" | "pcgts" | "alto")
        || root.contains(tei::NAMESPACE)
    {
        Syntax::Xml
    } else if is_html || name == "html" || file.has_extension(&["html", "htm", "xhtml", "hocr"]) {
        Syntax::Html
    } else if text.starts_with("<?xml") || (has_tags && file.has_extension(&["xml"])) {
        Syntax::Xml
    } else if !has_tags || name.is_empty() {
        // Editors put the words that they supply in angle brackets, so a text may well begin with one.
        Syntax::Plain
    } else if html::is_element(&name) {
        Syntax::Html
    } else {
        Syntax::Xml
    }
}
