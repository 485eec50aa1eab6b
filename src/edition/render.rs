//! The templates, and what they may call.

use std::path::{Path, PathBuf};

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value};
use serde_json::Value as Json;

use super::Volume;
use crate::report::figures::CAVEAT;
use crate::report::provenance::sha256;
use crate::report::svg::escape;

static TEMPLATES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/edition/templates");

pub(super) struct Renderer(Environment<'static>);

impl Renderer {
    pub fn new(volumes: &[Volume]) -> Result<Self, Error> {
        let mut environment = Environment::new();
        let mut syntax = SyntaxConfig::builder();
        environment
            .set_syntax(syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build()?);
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.set_auto_escape_callback(|_| AutoEscape::Html);
        // The stock escaping lets through characters that XML forbids.
        environment.set_formatter(|out, _, value| {
            let text = if value.is_none() { String::new() } else { value.to_string() };
            Ok(out.write_str(&if value.is_safe() { text } else { escape(&text) })?)
        });
        environment.add_filter("slug", slug);
        environment.add_filter("language_tag", language_tag);
        environment.add_filter("uri", uri);
        let root = common_folder(volumes);
        environment.add_filter("public_path", move |path: &str| public_path(path, &root));
        environment.add_global("version", env!("CARGO_PKG_VERSION"));
        environment.add_global("caveat", CAVEAT);
        for file in TEMPLATES.files() {
            let (name, source) = (file.path().to_str(), file.contents_utf8());
            environment.add_template(name.unwrap_or_default(), source.unwrap_or_default())?;
        }
        Ok(Self(environment))
    }

    pub fn render(&self, template: &str, context: Value) -> Result<String, Error> {
        self.0.get_template(template)?.render(context)
    }
}

/// Data as a template takes it.
pub(super) fn value_of(data: &impl serde::Serialize) -> Result<Value, Error> {
    fn convert(json: Json) -> Value {
        match json {
            Json::Null => Value::from(()),
            Json::Bool(truth) => truth.into(),
            Json::Number(number) => number.as_u64().map_or_else(|| number.as_f64().into(), Value::from),
            Json::String(text) => text.into(),
            Json::Array(items) => items.into_iter().map(convert).collect(),
            Json::Object(fields) => Value::from_pairs(fields.into_iter().map(|(key, it)| (key, convert(it)))),
        }
    }
    let json = serde_json::to_value(data);
    json.map(convert).map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
}

/// A name made fit for a file on any system, an address and the end of an XML id. Different names stay different.
pub(super) fn slug(name: &str) -> String {
    const LONGEST: usize = 60;
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '.');
    if name.len() <= LONGEST && name.chars().all(is_plain) && name.starts_with(|c: char| c.is_alphanumeric())
    {
        return name.to_owned();
    }
    let kept: String =
        name.to_lowercase().chars().filter(|c| is_plain(*c) && *c != '.').take(LONGEST).collect();
    format!("{kept}_{}", &sha256(name)[..8])
}

/// The tag if it has the form of one, else that for an undetermined language.
fn language_tag(tag: Option<&str>) -> String {
    let is_subtag =
        |part: &str| (1..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric());
    let is_tag = |tag: &&str| {
        tag.split('-').all(is_subtag) && tag.chars().take_while(|c| *c != '-').all(char::is_alphabetic)
    };
    tag.filter(is_tag).unwrap_or("und").to_owned()
}

/// A web address with no character that XML's type for addresses refuses.
fn uri(address: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~:/?#@!$&'()*+,;=%".contains(&byte);
    address
        .bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

/// The deepest folder that holds every file that was named by an absolute path.
fn common_folder(volumes: &[Volume]) -> PathBuf {
    let games = volumes.iter().flat_map(|it| std::iter::once(&it.apparatus).chain(&it.interpretations));
    let paths = games.flat_map(|it| it.sources.files()).map(|file| file.path.as_path());
    let mut folders = paths.filter(|path| path.is_absolute()).filter_map(Path::parent);
    let first = folders.next().unwrap_or(Path::new(""));
    let common = folders.fold(first, |common, folder| {
        common.ancestors().find(|ancestor| folder.starts_with(ancestor)).unwrap_or(Path::new(""))
    });
    common.to_owned()
}

/// A path, or a command that holds one, with nothing to say where its author keeps the files.
fn public_path(text: &str, root: &Path) -> String {
    match root.parent() {
        Some(_) => text.replacen(&format!("{}/", root.to_string_lossy().replace('\\', "/")), "", 1),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_are_safe_and_distinct() {
        assert_eq!(slug("hyde.king-safety"), "hyde.king-safety");
        let slugs = ["tab", "Tab", "طاب", "منقلة", "..", "../tab", ""].map(slug);
        assert_eq!(slugs.iter().collect::<std::collections::BTreeSet<_>>().len(), slugs.len());
        assert!(
            slugs.iter().all(|it| it.is_ascii() && !it.is_empty() && !it.contains(['/', '.'])),
            "{slugs:?}"
        );
    }

    #[test]
    fn only_a_language_tag_passes_for_one() {
        assert_eq!(language_tag(Some("ota-Arab")), "ota-Arab");
        assert_eq!(language_tag(Some("Old French")), "und");
        assert_eq!(language_tag(None), "und");
    }
}
