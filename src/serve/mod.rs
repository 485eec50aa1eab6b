//! The workbench: a page, and the questions that it asks of the games in one folder.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a front end")]

mod folder;
mod games;
mod http;
mod work;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Mutex, TryLockError};
use std::time::Instant;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use games::ServedGames;

use crate::api::workbench::{self, CompareRequest, PlayRequest, Setup, Unanswered};
use crate::api::{self, Error, to_json};
use crate::edition::STYLESHEET;
use crate::running::Threads;
use http::{Reply, Request, Status};
use work::{Numbered, Works};

const BUSY: &str = "Another comparison is still being played. Try again shortly.";

static ASSETS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/serve/assets");

#[derive(Deserialize)]
struct Watched {
    file: String,
}

#[derive(Deserialize)]
struct OfWork {
    work: u64,
}

pub struct Workbench {
    listener: TcpListener,
    port: u16,
    games: ServedGames,
    threads: Threads,
    works: Works,
    /// One comparison is played at a time.
    comparing: Mutex<()>,
}

impl Workbench {
    /// Listens on loopback. Port 0 is any that is free.
    pub fn bind(games: ServedGames, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = listener.local_addr()?.port();
        Ok(Self {
            listener,
            port,
            games,
            threads: Threads::new(None)?,
            works: Works::default(),
            comparing: Mutex::default(),
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn run(self) -> ! {
        http::serve(&self.listener, &|request| self.reply(request))
    }

    fn reply(&self, request: &Request) -> Result<Reply, Reply> {
        let (games, start) = (&self.games, Instant::now());
        let now = &|| start.elapsed();
        match (request.method, request.path) {
            ("GET" | "HEAD", path) => asset(path).ok_or_else(Reply::not_found),
            ("POST", "/api/games") => answer(request, |_: serde::de::IgnoredAny| games.list()),
            ("POST", "/api/revision") => {
                answer(request, |Watched { file }| Ok(games.load(&file)?.revision()))
            }
            ("POST", "/api/rules") => answer(request, |setup: Setup| {
                workbench::describe(&games.load(&setup.file)?.apparatus, &setup)
            }),
            ("POST", "/api/play") => answer(request, |Numbered { work, question }: Numbered<PlayRequest>| {
                let (game, work) = (games.load(&question.setup.file)?, self.works.begin(work));
                // A player is learnt on one thread, and need not wait for those of a comparison.
                workbench::play(&game.apparatus, &question, self.threads.watched_by(&*work).alone(), now)
            }),
            ("POST", "/api/compare") => {
                answer(request, |Numbered { work, question }: Numbered<CompareRequest>| {
                    let _alone = match self.comparing.try_lock() {
                        Ok(guard) => guard,
                        Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
                        Err(TryLockError::WouldBlock) => return Err(Error::Failed(BUSY.to_owned())),
                    };
                    let (game, work) = (games.load(&question.setup.file)?, self.works.begin(work));
                    workbench::compare(&game.apparatus, &question, self.threads.watched_by(&*work), now)
                })
            }
            ("POST", "/api/progress") => {
                answer(request, |OfWork { work }| Ok(self.works.find(work).map(|work| work.extent())))
            }
            ("POST", "/api/stop") => {
                answer(request, |OfWork { work }| Ok(self.works.find(work).map(|work| work.stop()).is_some()))
            }
            ("POST", _) => Err(Reply::not_found()),
            _ => Err(Reply::refusal(Status::WrongMethod, "The workbench takes only GET and POST.")),
        }
    }
}

fn answer<Q: DeserializeOwned, A: Serialize>(
    request: &Request,
    respond: impl FnOnce(Q) -> api::Result<A>,
) -> Result<Reply, Reply> {
    match respond(request.json()?) {
        Ok(answer) => Ok(Reply::json(Status::Ok, &to_json(&answer))),
        Err(error) => Err(Reply::json(Status::Unanswerable, &to_json(&Unanswered::from(error)))),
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
