//! What the editor has declared that it understands. It is sent nothing else.

use lsp_types::{
    CompletionItem, CompletionItemKind, Diagnostic, DocumentSymbol, DocumentSymbolResponse, Documentation,
    Hover, HoverContents, MarkupContent, MarkupKind, SymbolInformation, SymbolKind, Uri,
};
use serde_json::{Value, json};

/// The kinds of symbol and of completion up to this one are known to every editor.
const LAST_BASIC_KIND: u64 = 18;

/// The capabilities under `textDocument`. As JSON, so that a slip in one does not cost the others.
pub struct Client(Value);

impl Client {
    pub fn new(initialize_params: &Value) -> Self {
        Self(initialize_params["capabilities"]["textDocument"].clone())
    }

    pub fn hover(&self, mut hover: Hover) -> Hover {
        if let HoverContents::Markup(content) = &mut hover.contents
            && !prefers_markdown(&self.0["hover"]["contentFormat"])
        {
            *content = MarkupContent { kind: MarkupKind::PlainText, value: without_markup(&content.value) };
        }
        hover
    }

    pub fn completion(&self, mut item: CompletionItem) -> CompletionItem {
        let declared = &self.0["completion"];
        if let Some(Documentation::MarkupContent(content)) = &item.documentation
            && !prefers_markdown(&declared["completionItem"]["documentationFormat"])
        {
            item.documentation = Some(Documentation::String(without_markup(&content.value)));
        }
        if !knows_kind(&declared["completionItemKind"], &json!(item.kind)) {
            item.kind = Some(CompletionItemKind::VALUE);
        }
        item
    }

    pub fn outline(&self, uri: &Uri, mut symbols: Vec<DocumentSymbol>) -> DocumentSymbolResponse {
        self.fit_kinds(&mut symbols);
        if self.0["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true {
            DocumentSymbolResponse::Nested(symbols)
        } else {
            DocumentSymbolResponse::Flat(flattened(uri, &symbols, None))
        }
    }

    fn fit_kinds(&self, symbols: &mut [DocumentSymbol]) {
        for symbol in symbols {
            if !knows_kind(&self.0["documentSymbol"]["symbolKind"], &json!(symbol.kind)) {
                symbol.kind = SymbolKind::CONSTANT;
            }
            self.fit_kinds(symbol.children.as_deref_mut().unwrap_or_default());
        }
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

fn knows_kind(declared: &Value, kind: &Value) -> bool {
    kind.as_u64() <= Some(LAST_BASIC_KIND)
        || declared["valueSet"].as_array().is_some_and(|it| it.contains(kind))
}

fn flattened(uri: &Uri, symbols: &[DocumentSymbol], container: Option<&str>) -> Vec<SymbolInformation> {
    let mut flat = Vec::new();
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        // By way of JSON, since the struct cannot be written out without naming a deprecated field.
        let location = json!({ "uri": uri, "range": range });
        let symbol = json!({ "name": name, "kind": kind, "location": location, "containerName": container });
        flat.extend(serde_json::from_value(symbol).ok());
        flat.extend(flattened(uri, children.as_deref().unwrap_or_default(), Some(name)));
    }
    flat
}

/// The words of the Markdown that [`super::hover`] writes, in which all other signs are escaped.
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
