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

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use games::ServedGames;

use crate::api::workbench::{Question, Unanswered};
use crate::api::{self, Error};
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
        let threads = Threads::new(None)?;
        Ok(Self { listener, port, games, threads, works: Works::default(), comparing: Mutex::default() })
    }

    pub fn address(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn run(self) -> ! {
        http::serve(&self.listener, &|request| self.reply(request))
    }

    fn reply(&self, request: &Request) -> Result<Reply, Reply> {
        let topic = request.path.strip_prefix("/api/").filter(|topic| Question::TOPICS.contains(topic));
        let named_work = || request.json().map(|OfWork { work }| self.works.find(work));
        match (request.method, request.path) {
            ("GET" | "HEAD", path) => asset(path).ok_or_else(Reply::not_found),
            ("POST", _) if let Some(topic) = topic => {
                let Numbered { work, question } = request.json()?;
                let question = Question::read(topic, question).map_err(Reply::malformed)?;
                answered(self.work_on(&question, topic == "compare", work))
            }
            ("POST", "/api/revision") => answered(self.games.revision(&request.json::<Watched>()?.file)),
            ("POST", "/api/progress") => answered(Ok(named_work()?.map(|work| work.extent()))),
            ("POST", "/api/stop") => answered(Ok(named_work()?.map(|work| work.stop()).is_some())),
            ("POST", _) => Err(Reply::not_found()),
            _ => Err(Reply::refusal(Status::WRONG_METHOD, "The workbench takes only GET and POST.")),
        }
    }

    fn work_on(&self, question: &Question, is_comparison: bool, number: Option<u64>) -> api::Result<Value> {
        let _alone = match is_comparison.then(|| self.comparing.try_lock()).transpose() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => return Err(Error::Failed(BUSY.to_owned())),
        };
        let (work, start) = (self.works.begin(number), Instant::now());
        question.answer(&self.games, self.threads.watched_by(&*work), &|| start.elapsed())
    }
}

fn answered(answer: api::Result<impl Serialize>) -> Result<Reply, Reply> {
    match answer {
        Ok(answer) => Ok(Reply::json(Status::OK, &answer)),
        Err(error) => Err(Reply::json(Status::UNANSWERABLE, &Unanswered::from(error))),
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
    Some(Reply::new(Status::OK, media_type, text))
}
