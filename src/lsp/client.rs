//! What the editor has declared that it understands. It is sent nothing else.

use lsp_types::{CompletionItemKind, Diagnostic, Range, SymbolKind, Uri};
use serde_json::{Value, json};

use super::positions::Text;
use crate::api::editor::{Completion, Kind, Symbol};

/// The kinds of symbol and of completion up to this one are known to every editor.
const LAST_BASIC_KIND: u64 = 18;

/// The capabilities under `textDocument`. As JSON, so that a slip in one does not cost the others.
pub struct Client(Value);

impl Client {
    pub fn new(initialize_params: &Value) -> Self {
        Self(initialize_params["capabilities"]["textDocument"].clone())
    }

    pub fn hover(&self, markdown: &str, range: Range) -> Value {
        let contents = match prefers_markdown(&self.0["hover"]["contentFormat"]) {
            true => json!({ "kind": "markdown", "value": markdown }),
            false => json!({ "kind": "plaintext", "value": without_markup(markdown) }),
        };
        json!({ "contents": contents, "range": range })
    }

    /// Editors would end a word at a hyphen, so each item says what it replaces.
    pub fn completion(&self, Completion { word, kind, about }: &Completion, range: Range) -> Value {
        let declared = &self.0["completion"];
        let (key, about) = match (kind, prefers_markdown(&declared["completionItem"]["documentationFormat"]))
        {
            (Kind::Keyword, _) => ("detail", json!(about)),
            (_, true) => ("documentation", json!({ "kind": "markdown", "value": about })),
            (_, false) => ("documentation", json!(without_markup(about))),
        };
        let (kind, otherwise) = (json!(kinds(*kind).0), json!(CompletionItemKind::VALUE));
        let kind = known_kind(&declared["completionItemKind"], kind, otherwise);
        json!({ "label": word, "kind": kind, key: about, "textEdit": { "range": range, "newText": word } })
    }

    /// A tree, or else a list in which each names its container.
    pub fn outline(&self, uri: &Uri, text: &Text, symbols: &[Symbol], container: Option<&str>) -> Vec<Value> {
        let (declared, mut all) = (&self.0["documentSymbol"], Vec::new());
        // Editors refuse an empty title.
        for Symbol { name, detail, kind, span, children } in
            symbols.iter().filter(|it| !it.name.text.trim().is_empty())
        {
            let kind =
                known_kind(&declared["symbolKind"], json!(kinds(*kind).1), json!(SymbolKind::CONSTANT));
            let (range, children) = (text.range(*span), self.outline(uri, text, children, Some(&name.text)));
            let mut symbol = json!({ "name": name.text, "kind": kind });
            let mut put = |key: &str, value| symbol[key] = value;
            if declared["hierarchicalDocumentSymbolSupport"] == true {
                put("detail", json!(detail));
                put("range", json!(range));
                put("selectionRange", json!(text.range(name.span)));
                put("children", children.into());
                all.push(symbol);
            } else {
                put("location", json!({ "uri": uri, "range": range }));
                container.iter().for_each(|name| put("containerName", json!(name)));
                all.extend([symbol].into_iter().chain(children));
            }
        }
        all
    }

    pub fn fit_diagnostic(&self, diagnostic: &mut Diagnostic) {
        if self.0["publishDiagnostics"]["relatedInformation"] != true {
            for related in diagnostic.related_information.take().unwrap_or_default() {
                let path = super::uri::to_path(&related.location.uri);
                let (name, line) =
                    (path.file_name().unwrap_or_default(), related.location.range.start.line + 1);
                diagnostic.message += &format!("\n{}:{line}: {}", name.display(), related.message);
            }
        }
    }
}

/// An editor lists formats in its order of preference.
fn prefers_markdown(formats: &Value) -> bool {
    let mut formats = formats.as_array().into_iter().flatten();
    formats.find(|it| *it == "markdown" || *it == "plaintext").is_some_and(|it| it == "markdown")
}

fn known_kind(declared: &Value, kind: Value, otherwise: Value) -> Value {
    let is_declared = declared["valueSet"].as_array().is_some_and(|it| it.contains(&kind));
    if is_declared || kind.as_u64() <= Some(LAST_BASIC_KIND) { kind } else { otherwise }
}

fn kinds(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    use {CompletionItemKind as Item, SymbolKind as Symbol};
    match kind {
        Kind::Keyword => (Item::KEYWORD, Symbol::KEY),
        Kind::Clause => (Item::FUNCTION, Symbol::FUNCTION),
        Kind::Constant => (Item::CONSTANT, Symbol::CONSTANT),
        Kind::Local => (Item::VARIABLE, Symbol::VARIABLE),
        Kind::Crux => (Item::ENUM, Symbol::ENUM),
        Kind::Reading => (Item::ENUM_MEMBER, Symbol::ENUM_MEMBER),
        Kind::Source => (Item::MODULE, Symbol::MODULE),
        Kind::Passage => (Item::REFERENCE, Symbol::STRING),
        Kind::Script => (Item::EVENT, Symbol::EVENT),
        Kind::Measure => (Item::FUNCTION, Symbol::NUMBER),
        Kind::Claim => (Item::FUNCTION, Symbol::BOOLEAN),
        Kind::Include => (Item::FILE, Symbol::FILE),
    }
}

/// The words of the Markdown of a hover, in which all other signs are escaped.
fn without_markup(markdown: &str) -> String {
    let (mut text, mut is_fenced) = (String::new(), false);
    for line in markdown.split_inclusive('\n') {
        if matches!((is_fenced, line.trim_end()), (false, "```lud") | (true, "```")) {
            is_fenced = !is_fenced;
        } else if is_fenced {
            text += line;
        } else {
            let (mut signs, mut is_code) = (line.strip_prefix("> ").unwrap_or(line).chars(), false);
            while let Some(sign) = signs.next() {
                match sign {
                    '`' => is_code = !is_code,
                    '\\' if !is_code => text.extend(signs.next()),
                    '*' if !is_code => {}
                    _ => text.push(sign),
                }
            }
        }
    }
    text.trim_end().to_owned()
}
