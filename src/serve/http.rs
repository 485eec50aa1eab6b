//! Connections: who may ask, how much they may send, and the form of a reply.
//!
//! Each connection has a thread and carries one request, so a slow client delays only itself.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api::workbench::Unanswered;
use crate::api::{Error, to_json};

/// So many whole requests are worked on at once; the rest wait.
const WORKERS: usize = 12;
const MAX_BODY: u64 = 1 << 20;
/// No more is read from one connection.
const MAX_READ: u64 = 16 << 20;
const MAX_SILENCE: Duration = Duration::from_secs(60);

const HEADERS: &str = "\
Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
X-Content-Type-Options: nosniff\r\n\
Cross-Origin-Resource-Policy: same-origin\r\n\
Referrer-Policy: same-origin\r\n\
Cache-Control: no-store\r\n\
Connection: close\r\n";

#[derive(Clone, Copy)]
pub(super) struct Status(&'static str);

impl Status {
    pub const OK: Self = Self("200 OK");
    pub const MALFORMED: Self = Self("400 Bad Request");
    pub const FOREIGN: Self = Self("403 Forbidden");
    pub const NOT_FOUND: Self = Self("404 Not Found");
    pub const WRONG_METHOD: Self = Self("405 Method Not Allowed");
    pub const TOO_LARGE: Self = Self("413 Payload Too Large");
    pub const NOT_JSON: Self = Self("415 Unsupported Media Type");
    pub const UNANSWERABLE: Self = Self("422 Unprocessable Entity");
    pub const BROKEN: Self = Self("500 Internal Server Error");
}

#[derive(Clone)]
pub(super) struct Reply {
    status: Status,
    media_type: &'static str,
    body: String,
}

impl Reply {
    pub fn new(status: Status, media_type: &'static str, body: impl Into<String>) -> Self {
        Self { status, media_type, body: body.into() }
    }

    pub fn json(status: Status, data: &impl Serialize) -> Self {
        Self::new(status, "application/json", to_json(data).to_string())
    }

    pub fn refusal(status: Status, message: impl Into<String>) -> Self {
        Self::json(status, &Unanswered::from(Error::Request(message.into())))
    }

    pub fn not_found() -> Self {
        Self::refusal(Status::NOT_FOUND, "The workbench has no such page.")
    }

    pub fn malformed(cause: impl std::fmt::Display) -> Self {
        Self::refusal(Status::MALFORMED, format!("The request is malformed: {cause}."))
    }

    fn message(&self, with_body: bool) -> String {
        let (Status(status), media_type, length) = (self.status, self.media_type, self.body.len());
        let body = if with_body { &self.body } else { "" };
        format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\n\
             Content-Length: {length}\r\n{HEADERS}\r\n{body}"
        )
    }
}

/// A request of the workbench's own page, read to its end.
pub(super) struct Request<'a> {
    pub method: &'a str,
    /// Without the query.
    pub path: &'a str,
    json: Result<Vec<u8>, Reply>,
}

impl Request<'_> {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Reply> {
        serde_json::from_slice(self.json.as_ref().map_err(Reply::clone)?).map_err(Reply::malformed)
    }
}

type Respond<'a> = &'a (dyn Fn(&Request) -> Result<Reply, Reply> + Sync);

pub(super) fn serve(listener: &TcpListener, respond: Respond) -> ! {
    let (begin, begun) = mpsc::sync_channel(WORKERS);
    let begun = Mutex::new(begun);
    let in_turn = &|request: &Request| {
        begin.send(()).ok();
        let reply = catch_unwind(AssertUnwindSafe(|| respond(request)));
        begun.lock().map(|begun| begun.recv()).ok();
        reply.map_err(|_| {
            Reply::refusal(Status::BROKEN, "ludus itself has failed. The terminal says where.")
        })?
    };
    std::thread::scope(|scope| {
        loop {
            let started = listener.accept().and_then(|(stream, _)| {
                // A page that has gone away needs no answer.
                std::thread::Builder::new().spawn_scoped(scope, move || converse(&stream, in_turn).ok())
            });
            if started.is_err() {
                // Sockets or threads have run out, and will be free again.
                std::thread::sleep(Duration::from_millis(100));
            }
        }
    })
}

fn converse(mut stream: &TcpStream, respond: Respond) -> io::Result<()> {
    stream.set_read_timeout(Some(MAX_SILENCE))?;
    stream.set_write_timeout(Some(MAX_SILENCE))?;
    let mut input = BufReader::new(stream.take(MAX_READ));
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if input.read_until(b'\n', &mut head)? == 0 {
            return Ok(());
        }
    }
    let port = stream.local_addr()?.port();
    let reply = receive(&head, port, &mut input, stream).and_then(|request| respond(&request));
    stream
        .write_all(reply.unwrap_or_else(|refusal| refusal).message(!head.starts_with(b"HEAD ")).as_bytes())?;
    // To close with something unread would reset the connection, and the reply might be lost.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut input, &mut io::sink()).map(drop)
}

fn receive<'a>(
    head: &'a [u8],
    port: u16,
    input: &mut dyn BufRead,
    mut output: &TcpStream,
) -> Result<Request<'a>, Reply> {
    let mut room = [httparse::EMPTY_HEADER; 200];
    let mut parsed = httparse::Request::new(&mut room);
    parsed.parse(head).map_err(Reply::malformed)?;
    let header = |name: &str| -> Vec<&str> {
        let named = parsed.headers.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
        named.map(|it| str::from_utf8(it.value).unwrap_or_default()).collect()
    };
    admit(&header("Host"), &header("Origin"), port)?;
    // Another site cannot send this type without asking leave first, and none is given.
    let json = if header("Content-Type").iter().any(|it| it.split(';').next() == Some("application/json")) {
        if !header("Expect").is_empty() {
            output.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").ok();
        }
        read_body(input, header("Content-Length").first().copied(), !header("Transfer-Encoding").is_empty())
    } else {
        Err(Reply::refusal(Status::NOT_JSON, "A request must be sent as application/json."))
    };
    let path = parsed.path.and_then(|it| it.split('?').next()).unwrap_or_default();
    Ok(Request { method: parsed.method.unwrap_or_default(), path, json })
}

/// Refuses a request that names another host, as after DNS rebinding, or comes from another site's page.
fn admit(hosts: &[&str], origins: &[&str], port: u16) -> Result<(), Reply> {
    let is_ours = |host: &str| {
        let (name, written_port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && written_port == port.to_string()
    };
    match *hosts {
        [host] if is_ours(host) && origins.iter().all(|it| it.strip_prefix("http://") == Some(host)) => {
            Ok(())
        }
        _ => {
            let message = format!("The workbench answers only its own page, at http://127.0.0.1:{port}/");
            Err(Reply::refusal(Status::FOREIGN, message))
        }
    }
}

fn read_body(input: &mut dyn BufRead, length: Option<&str>, is_chunked: bool) -> Result<Vec<u8>, Reply> {
    let mut body = Vec::new();
    loop {
        let announced = match is_chunked {
            true => chunk_size(input).ok_or_else(|| Reply::malformed("a chunk has no size"))?,
            false => length.map_or(Ok(0), str::parse).map_err(Reply::malformed)?,
        };
        if announced > MAX_BODY - body.len() as u64 {
            return Err(Reply::refusal(Status::TOO_LARGE, "A request may hold at most 1 MB."));
        }
        if input.take(announced).read_to_end(&mut body).map_err(Reply::malformed)? == 0 || !is_chunked {
            return Ok(body);
        }
        input.skip_until(b'\n').map_err(Reply::malformed)?;
    }
}

fn chunk_size(input: &mut dyn BufRead) -> Option<u64> {
    let mut line = Vec::new();
    input.read_until(b'\n', &mut line).ok()?;
    let httparse::Status::Complete((_, size)) = httparse::parse_chunk_size(&line).ok()? else { return None };
    Some(size)
}
