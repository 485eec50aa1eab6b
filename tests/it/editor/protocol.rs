//! What LSP 3.17 asks of a server, whatever the editor.

use std::io::Write;
use std::process::Stdio;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::support::{Desk, command};

const URI: &str = "file:///games/Táb [draft] #2 100%.lud";
const GAME: &str = r#"ludus 1
game "Heap"
crux pairs "May *two* be <b>taken</b>?" {
  default reading yes "Yes." {}
  reading no "No." {}
}
choose pairs = no
players south
players north
"#;

/// The exit code, and all that was sent. A request's id is its place among the messages.
fn converse(messages: &[(&str, Value)]) -> (Option<i32>, Vec<Value>) {
    let desk = Desk::empty();
    let mut lsp = command(desk.path());
    let mut child =
        lsp.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut sent = String::new();
    for (id, (method, params)) in messages.iter().enumerate() {
        let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        if !["initialized", "exit", "textDocument/didOpen"].contains(method) {
            message["id"] = json!(id);
        }
        sent += &format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len());
    }
    child.stdin.take().unwrap().write_all(sent.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let mut received = output.stdout.as_slice();
    let answers = std::iter::from_fn(|| Message::read(&mut received).unwrap());
    (output.status.code(), answers.map(|answer| json!(answer)).collect())
}

fn bare(method: &str) -> (&str, Value) {
    (method, json!({}))
}

fn open() -> (&'static str, Value) {
    let document = json!({ "uri": URI, "languageId": "lud", "version": 1, "text": GAME });
    ("textDocument/didOpen", json!({ "textDocument": document }))
}

#[test]
fn only_an_exit_after_shutdown_succeeds() {
    assert_eq!(converse(&[bare("exit")]).0, Some(1));
    assert_eq!(converse(&["initialize", "initialized", "exit"].map(bare)).0, Some(1));
    assert_eq!(converse(&["initialize", "initialized", "shutdown", "exit"].map(bare)).0, Some(0));
}

#[test]
fn requests_out_of_turn_are_refused_and_notifications_dropped() {
    let [early, late] = [bare("textDocument/hover"), bare("textDocument/hover")];
    let [start, again, shutdown, exit] = ["initialize", "initialize", "shutdown", "exit"].map(bare);
    let (code, answers) = converse(&[early, open(), start, again, shutdown, open(), late, exit]);
    let errors: Vec<_> = answers.iter().map(|answer| answer["error"]["code"].as_i64()).collect();
    assert_eq!((code, errors), (Some(0), vec![Some(-32002), None, Some(-32600), None, Some(-32600)]));
}

/// The hover, the outline, the completions and the diagnostics.
fn served(capabilities: Value) -> [Value; 4] {
    let at = |character| json!({ "textDocument": { "uri": URI }, "position": { "line": 6, "character": character } });
    let (_, answers) = converse(&[
        ("initialize", json!({ "capabilities": { "textDocument": capabilities } })),
        open(),
        ("textDocument/hover", at(9)),
        ("textDocument/documentSymbol", at(0)),
        ("textDocument/completion", at(16)),
        bare("shutdown"),
    ]);
    let result = |id: u32| answers.iter().find(|answer| answer["id"] == id).unwrap()["result"].clone();
    let report = answers.iter().find(|answer| answer["method"] == "textDocument/publishDiagnostics");
    [result(2), result(3), result(4), report.unwrap()["params"].clone()]
}

#[test]
fn a_plain_editor_gets_plain_answers_under_its_own_spelling_of_a_file() {
    let [hover, outline, completions, report] = served(json!({}));
    let text = "crux pairs: May *two* be <b>taken</b>?\n\n- yes: Yes.\n- no (default): No.";
    assert_eq!(hover["contents"], json!({ "kind": "plaintext", "value": text }));
    assert_eq!([&outline[1]["name"], &outline[1]["containerName"]], ["yes", "pairs"]);
    assert_eq!([&outline[1]["location"]["uri"], &report["uri"]], [URI; 2]);
    assert!(
        completions[0]["documentation"]
            .as_str()
            .unwrap()
            .starts_with("pairs=yes: Yes.\n\nNo grounds are given.")
    );
    assert!([&outline[1], &completions[0]].iter().all(|it| it["kind"].as_u64().unwrap() <= 18));
    assert!(report["diagnostics"][0].is_object() && !report.to_string().contains("relatedInformation"));
}

#[test]
fn an_editor_gets_what_it_has_declared() {
    let kinds = json!({ "valueSet": (1..=25).collect::<Vec<_>>() });
    let [hover, outline, completions, report] = served(json!({
        "hover": { "contentFormat": ["markdown", "plaintext"] },
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
        "completion": { "completionItem": { "documentationFormat": ["markdown"] }, "completionItemKind": kinds },
        "publishDiagnostics": { "relatedInformation": true },
    }));
    assert!(hover["contents"]["value"].as_str().unwrap().contains(r"**crux pairs**: May \*two\* be \<b"));
    assert_eq!([&outline[0]["children"][0]["kind"], &completions[0]["kind"]], [22, 20]);
    assert_eq!(completions[0]["documentation"]["kind"], "markdown");
    assert!(report["diagnostics"][0]["relatedInformation"].is_array());
}

#[test]
fn a_misread_transcription_is_read_again_in_an_editor_too() {
    let desk = crate::corpus::upgrade::released("cite anon.safety \"urbe potest\"", |_| true);
    let uri = format!("file://{}", desk.path().join("game.lud").display());
    let document = json!({ "uri": uri, "languageId": "lud", "version": 1, "text": desk.read("game.lud") });
    let open = ("textDocument/didOpen", json!({ "textDocument": document }));
    let (_, answers) = converse(&[bare("initialize"), open, bare("shutdown"), bare("exit")]);
    let said = json!(answers).to_string();
    assert!(said.contains("urbe [...] potest"), "{said}");
}
