//! The language server: what an editor shows while a `.lud` file is being written.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a front end")]

mod client;
mod positions;
mod uri;
mod workspace;

use std::error::Error;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{
    CompletionOptions, MessageType, OneOf, ServerCapabilities, TextDocumentIdentifier,
    TextDocumentPositionParams, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::{Value, from_value, json};

use crate::api::editor;
use client::Client;
use uri::Spellings;
use workspace::Workspace;

/// Files are checked once typing has paused for this long.
const PAUSE: Duration = Duration::from_millis(120);

/// Where the conversation stands.
enum Stage {
    Uninitialized,
    Serving(Client),
    ShutDown,
}

/// Serves one editor over standard input and output, until it leaves. It is an error to leave unannounced.
pub fn serve() -> Result<(), Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let (workspace, spellings) = Default::default();
    let stage = Server { connection, workspace, spellings, stage: Stage::Uninitialized, is_stale: false }
        .converse()?;
    threads.join()?;
    match stage {
        Stage::ShutDown => Ok(()),
        _ => Err("the editor left without sending `shutdown`".into()),
    }
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let trigger_characters = Some(vec![".".to_owned()]);
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}

struct Server {
    connection: Connection,
    workspace: Workspace,
    spellings: Spellings,
    stage: Stage,
    /// Whether a file may have changed since faults were last published.
    is_stale: bool,
}

impl Server {
    fn converse(mut self) -> Result<Stage, Box<dyn Error>> {
        loop {
            let waiting =
                if self.is_stale { self.connection.receiver.recv_timeout(PAUSE).ok() } else { None };
            if waiting.is_none() {
                self.publish()?;
            }
            match waiting.or_else(|| self.connection.receiver.recv().ok()) {
                Some(Message::Request(request)) => self.respond(request)?,
                Some(Message::Notification(news)) if news.method != told::Exit::METHOD => {
                    self.listen(news)?
                }
                Some(Message::Response(_)) => {}
                Some(Message::Notification(_)) | None => return Ok(self.stage),
            }
        }
    }

    fn publish(&mut self) -> Result<(), Box<dyn Error>> {
        if let (true, Stage::Serving(client)) = (std::mem::take(&mut self.is_stale), &self.stage) {
            for mut report in self.workspace.reports() {
                report.diagnostics.iter_mut().for_each(|diagnostic| client.fit_diagnostic(diagnostic));
                self.notify(told::PublishDiagnostics::METHOD, json!(report))?;
            }
        }
        Ok(())
    }

    fn notify(&self, method: &str, mut params: Value) -> Result<(), Box<dyn Error>> {
        self.spellings.restore(&mut params);
        Ok(self.connection.sender.send(Notification::new(method.to_owned(), params).into())?)
    }

    fn listen(&mut self, mut news: Notification) -> Result<(), Box<dyn Error>> {
        if let Stage::Serving(_) = self.stage {
            self.spellings.mend(&mut news.params);
            match take_note(&mut self.workspace, &news.method, news.params) {
                Ok(may_have_changed) => self.is_stale |= may_have_changed,
                Err(error) => {
                    let message = format!("ludus could not read `{}`: {error}", news.method);
                    let entry = json!({ "type": MessageType::ERROR, "message": message });
                    self.notify(told::LogMessage::METHOD, entry)?;
                }
            }
        }
        Ok(())
    }

    fn respond(&mut self, mut request: Request) -> Result<(), Box<dyn Error>> {
        self.spellings.mend(&mut request.params);
        let id = request.id.clone();
        let refusal = |code: ErrorCode, message: &str| Err((code, message.to_owned()));
        let answer = match (&self.stage, request.method.as_str()) {
            (Stage::Uninitialized, asked::Initialize::METHOD) => {
                self.stage = Stage::Serving(Client::new(&request.params));
                let about = json!({ "name": "ludus", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "capabilities": capabilities(), "serverInfo": about }))
            }
            (Stage::Uninitialized, _) => {
                refusal(ErrorCode::ServerNotInitialized, "`initialize` must come first")
            }
            (Stage::Serving(_), asked::Initialize::METHOD) => {
                refusal(ErrorCode::InvalidRequest, "`initialize` may be sent only once")
            }
            (Stage::Serving(_), asked::Shutdown::METHOD) => {
                self.publish()?;
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Serving(client), _) => answer(&self.workspace, client, request),
            (Stage::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`"),
        };
        let response = match answer {
            Ok(mut result) => {
                self.spellings.restore(&mut result);
                Response::new_ok(id, result)
            }
            Err((code, message)) => Response::new_err(id, code as i32, message),
        };
        Ok(self.connection.sender.send(response.into())?)
    }
}

/// Whether a file may have changed.
fn take_note(workspace: &mut Workspace, method: &str, params: Value) -> serde_json::Result<bool> {
    match method {
        told::DidOpenTextDocument::METHOD => {
            let opened = from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
            workspace.set(opened.uri, opened.text);
        }
        told::DidChangeTextDocument::METHOD => {
            let mut changed = from_value::<lsp_types::DidChangeTextDocumentParams>(params)?;
            if let Some(last) = changed.content_changes.pop() {
                workspace.set(changed.text_document.uri, last.text);
            }
        }
        told::DidCloseTextDocument::METHOD => {
            workspace.close(&from_value::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri);
        }
        told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {}
        _ => return Ok(false),
    }
    Ok(true)
}

type Answer = Result<Value, (ErrorCode, String)>;

fn answer(workspace: &Workspace, client: &Client, Request { method, params, .. }: Request) -> Answer {
    let invalid = |error: serde_json::Error| (ErrorCode::InvalidParams, error.to_string());
    let cursor = || {
        let at: TextDocumentPositionParams = from_value(params.clone()).map_err(invalid)?;
        Ok(workspace.cursor(&at))
    };
    let document = || {
        let TextDocumentIdentifier { uri } = from_value(params["textDocument"].clone()).map_err(invalid)?;
        Ok(workspace.text(&uri).map(|text| (uri, text)))
    };
    let answer: Option<Value> = match method.as_str() {
        asked::Completion::METHOD => cursor()?.map(|(cursor, text)| {
            let (words, replaced) = editor::complete(&cursor);
            let range = text.range(replaced);
            words.iter().map(|word| client.completion(word, range)).collect()
        }),
        asked::HoverRequest::METHOD => cursor()?.and_then(|(cursor, text)| {
            editor::hover(&cursor).map(|(markdown, word)| client.hover(&markdown, text.range(word)))
        }),
        asked::GotoDefinition::METHOD => cursor()?.map(|(cursor, _)| {
            let places = editor::definitions(&cursor).into_iter();
            json!(Vec::from_iter(places.filter_map(|span| workspace.locate(&cursor.apparatus.sources, span))))
        }),
        asked::DocumentSymbolRequest::METHOD => document()?
            .map(|(uri, text)| client.outline(&uri, text, &editor::outline(&text.decoded), None).into()),
        asked::Formatting::METHOD => document()?.map(|(_, text)| json!(text.formatting())),
        method => return Err((ErrorCode::MethodNotFound, format!("ludus does not answer `{method}`"))),
    };
    Ok(answer.unwrap_or_default())
}
