//! The workbench: a page, and the questions that it asks of the games in one folder.
//!
//! No game is kept here. The page sends its choices and its throws and moves so far, and they are
//! played again under the files as they now stand.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a front end")]

mod clicks;
mod comparison;
mod effort;
mod folder;
mod http;
mod rules;
mod setup;
mod shelf;
mod table;
mod view;

use std::io;
use std::net::{Ipv4Addr, TcpListener};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use shelf::Shelf;

use crate::apparatus::{Apparatus, ChoiceError};
use crate::diagnostic::{self, Colour, Diagnostic};
use crate::edition::STYLESHEET;
use http::{Reply, Request, Status};

const MOST_DIAGNOSTICS: usize = 20;

static ASSETS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/serve/assets");

/// Why a well-formed question has no answer.
#[derive(Debug, Serialize)]
struct Trouble {
    message: String,
    /// As `check` prints them.
    faults: Vec<String>,
}

type Answer<T> = Result<T, Trouble>;

impl Trouble {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), faults: Vec::new() }
    }

    fn in_rules(apparatus: &Apparatus, faults: &[Diagnostic]) -> Self {
        let errors: Vec<_> = faults.iter().filter(|it| it.is_error()).collect();
        let message = match errors.len() {
            1 => "There is a fault in the rules.".to_owned(),
            many => format!("There are {many} faults in the rules."),
        };
        Self { message, faults: rendered(apparatus, errors) }
    }
}

impl From<ChoiceError> for Trouble {
    fn from(error: ChoiceError) -> Self {
        Self::new(error.to_string())
    }
}

fn rendered<'a>(apparatus: &Apparatus, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<String> {
    let render = |it| diagnostic::render(it, &apparatus.sources, Colour::Plain);
    diagnostics.into_iter().take(MOST_DIAGNOSTICS).map(render).collect()
}

#[derive(Deserialize)]
struct Watched {
    file: String,
}

pub struct Workbench {
    listener: TcpListener,
    port: u16,
    shelf: Shelf,
    comparer: comparison::Comparer,
}

impl Workbench {
    /// Listens on loopback. Port 0 is any that is free.
    pub fn bind(shelf: Shelf, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = listener.local_addr()?.port();
        Ok(Self { listener, port, shelf, comparer: comparison::Comparer::new()? })
    }

    pub fn address(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn run(self) -> ! {
        http::serve(&self.listener, &|request| self.reply(request))
    }

    fn reply(&self, request: &Request) -> Result<Reply, Reply> {
        let shelf = &self.shelf;
        match (request.method, request.path) {
            ("GET" | "HEAD", path) => asset(path).ok_or_else(Reply::not_found),
            ("POST", "/api/games") => answer(request, |_: serde::de::IgnoredAny| shelf.games()),
            ("POST", "/api/revision") => {
                answer(request, |Watched { file }| Ok(shelf.load(&file)?.revision()))
            }
            ("POST", "/api/rules") => answer(request, |setup| rules::describe(shelf, &setup)),
            ("POST", "/api/play") => answer(request, |game| table::play(shelf, &game)),
            ("POST", "/api/compare") => answer(request, |asked| self.comparer.compare(shelf, &asked)),
            ("POST", _) => Err(Reply::not_found()),
            _ => Err(Reply::refusal(Status::WrongMethod, "The workbench takes only GET and POST.")),
        }
    }
}

fn answer<Q: DeserializeOwned, A: Serialize>(
    request: &Request,
    respond: impl FnOnce(Q) -> Answer<A>,
) -> Result<Reply, Reply> {
    match respond(request.json()?) {
        Ok(answer) => Ok(Reply::json(Status::Ok, &answer)),
        Err(trouble) => Err(Reply::json(Status::Unanswerable, &trouble)),
    }
}

fn asset(path: &str) -> Option<Reply> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let text = if name == "edition.css" { STYLESHEET } else { ASSETS.get_file(name)?.contents_utf8()? };
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html",
        "css" => "text/css",
        "js" => "text/javascript",
        _ => return None,
    };
    Some(Reply::new(Status::Ok, media_type, text))
}
