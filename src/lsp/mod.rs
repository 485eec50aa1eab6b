//! The language server: what an editor shows while a `.lud` file is being written.

mod completion;
mod hover;
mod names;
mod outline;
mod positions;
mod uri;
mod workspace;

use std::error::Error;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{
    CompletionOptions, CompletionResponse, DocumentSymbolResponse, GotoDefinitionResponse, OneOf,
    ServerCapabilities, TextDocumentSyncKind, TextDocumentSyncOptions,
};

use workspace::Workspace;

/// Files are checked once typing has paused for this long.
const PAUSE: Duration = Duration::from_millis(120);

/// Serves one editor over standard input and output, until it leaves.
pub fn serve() -> Result<(), Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let about = serde_json::json!({ "name": "ludus", "version": env!("CARGO_PKG_VERSION") });
    connection
        .initialize_finish(id, serde_json::json!({ "capabilities": capabilities(), "serverInfo": about }))?;
    converse(&connection)?;
    drop(connection);
    Ok(threads.join()?)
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

fn converse(connection: &Connection) -> Result<(), Box<dyn Error>> {
    let mut workspace = Workspace::default();
    let mut is_stale = false;
    loop {
        let waiting = if is_stale { connection.receiver.recv_timeout(PAUSE).ok() } else { None };
        if waiting.is_none() && std::mem::take(&mut is_stale) {
            for report in workspace.reports() {
                let method = told::PublishDiagnostics::METHOD.to_owned();
                connection.sender.send(Notification::new(method, report).into())?;
            }
        }
        match waiting.or_else(|| connection.receiver.recv().ok()) {
            Some(Message::Request(request)) if connection.handle_shutdown(&request)? => return Ok(()),
            Some(Message::Request(request)) => connection.sender.send(answer(&workspace, request).into())?,
            Some(Message::Notification(news)) => is_stale |= take_note(&mut workspace, news).is_some(),
            Some(Message::Response(_)) => {}
            None => return Ok(()),
        }
    }
}

/// `Some` if a file may have changed.
fn take_note(workspace: &mut Workspace, news: Notification) -> Option<()> {
    fn details<N: told::Notification>(news: Notification) -> Option<N::Params> {
        serde_json::from_value(news.params).ok()
    }
    match news.method.as_str() {
        told::DidOpenTextDocument::METHOD => {
            let opened = details::<told::DidOpenTextDocument>(news)?.text_document;
            workspace.set(opened.uri, opened.text);
        }
        told::DidChangeTextDocument::METHOD => {
            let mut changed = details::<told::DidChangeTextDocument>(news)?;
            workspace.set(changed.text_document.uri, changed.content_changes.pop()?.text);
        }
        told::DidCloseTextDocument::METHOD => {
            workspace.close(&details::<told::DidCloseTextDocument>(news)?.text_document.uri);
        }
        told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {}
        _ => return None,
    }
    Some(())
}

fn answer(workspace: &Workspace, request: Request) -> Response {
    fn reply<R: asked::Request>(request: Request, answer: impl FnOnce(R::Params) -> R::Result) -> Response {
        match serde_json::from_value(request.params) {
            Ok(params) => Response::new_ok(request.id, answer(params)),
            Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }
    match request.method.as_str() {
        asked::Completion::METHOD => reply::<asked::Completion>(request, |params| {
            let cursor = workspace.cursor(&params.text_document_position)?;
            Some(CompletionResponse::Array(completion::complete(&cursor)))
        }),
        asked::HoverRequest::METHOD => reply::<asked::HoverRequest>(request, |params| {
            hover::hover(&workspace.cursor(&params.text_document_position_params)?)
        }),
        asked::GotoDefinition::METHOD => reply::<asked::GotoDefinition>(request, |params| {
            let cursor = workspace.cursor(&params.text_document_position_params)?;
            let places = names::definitions(&cursor).into_iter();
            let places = places.filter_map(|span| workspace.locate(&cursor.apparatus.sources, span));
            Some(GotoDefinitionResponse::Array(places.collect()))
        }),
        asked::DocumentSymbolRequest::METHOD => reply::<asked::DocumentSymbolRequest>(request, |params| {
            Some(DocumentSymbolResponse::Nested(outline::symbols(workspace.text(&params.text_document.uri)?)))
        }),
        asked::Formatting::METHOD => reply::<asked::Formatting>(request, |params| {
            workspace.text(&params.text_document.uri)?.formatting()
        }),
        method => {
            let message = format!("ludus does not answer `{method}`");
            Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
        }
    }
}
