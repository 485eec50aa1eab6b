//! Who may ask, how much they may send, and the form of a reply.

use std::io::{Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tiny_http::{Method, Request};

use super::Trouble;

const MAX_BODY: usize = 1 << 20;
/// tiny_http skips an unread body through a buffer of the length that was announced.
const MAX_SKIPPED: usize = 64 << 20;

/// Each connection is closed after one reply, because tiny_http can leave a new connection waiting
/// for as long as others stay open.
const HEADERS: &str = "\
Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
X-Content-Type-Options: nosniff\r\n\
Cross-Origin-Resource-Policy: same-origin\r\n\
Referrer-Policy: same-origin\r\n\
Cache-Control: no-store\r\n\
Connection: close\r\n";

#[derive(Clone, Copy)]
pub(super) enum Status {
    Ok = 200,
    Malformed = 400,
    Foreign = 403,
    NotFound = 404,
    WrongMethod = 405,
    TooLarge = 413,
    NotJson = 415,
    Unanswerable = 422,
    Broken = 500,
}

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
        match serde_json::to_string(data) {
            Ok(body) => Self::new(status, "application/json", body),
            Err(error) => Self::new(Status::Broken, "text/plain", error.to_string()),
        }
    }

    pub fn refusal(status: Status, message: impl Into<String>) -> Self {
        Self::json(status, &Trouble::new(message))
    }

    pub fn not_found() -> Self {
        Self::refusal(Status::NotFound, "The workbench has no such page.")
    }

    pub fn send(self, request: Request) {
        if request.body_length().is_some_and(|length| length > MAX_SKIPPED) {
            // Dropping it would allocate that length, and a failed allocation ends the process.
            return std::mem::forget(request);
        }
        let (code, media_type, length) = (self.status as u16, self.media_type, self.body.len());
        let reason = tiny_http::StatusCode(code).default_reason_phrase();
        let body = if *request.method() == Method::Head { "" } else { &self.body };
        let message = format!(
            "HTTP/1.1 {code} {reason}\r\nContent-Type: {media_type}; charset=utf-8\r\n\
             Content-Length: {length}\r\n{HEADERS}\r\n{body}"
        );
        let mut writer = request.into_writer();
        // A page that has gone away needs no answer.
        writer.write_all(message.as_bytes()).and_then(|()| writer.flush()).ok();
    }
}

fn headers<'r>(request: &'r Request, name: &'static str) -> Vec<&'r str> {
    request.headers().iter().filter(|it| it.field.equiv(name)).map(|it| it.value.as_str()).collect()
}

/// Refuses a request that names another host, as after DNS rebinding, or comes from another site's page.
pub(super) fn admit(request: &Request, port: u16) -> Result<(), Reply> {
    let is_ours = |host: &str| {
        let (name, written_port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && written_port == port.to_string()
    };
    let is_admitted = match headers(request, "Host")[..] {
        [host] if is_ours(host) => {
            headers(request, "Origin").iter().all(|origin| origin.strip_prefix("http://") == Some(host))
        }
        _ => false,
    };
    let message = || format!("The workbench answers only its own page, at http://127.0.0.1:{port}/");
    if is_admitted { Ok(()) } else { Err(Reply::refusal(Status::Foreign, message())) }
}

pub(super) fn read_json<T: DeserializeOwned>(request: &mut Request) -> Result<T, Reply> {
    let malformed = |cause| Reply::refusal(Status::Malformed, format!("The request is malformed: {cause}."));
    let too_large = || Reply::refusal(Status::TooLarge, "A request may hold at most 1 MB.");
    // Another site cannot send this type without asking leave first, and none is given.
    if !headers(request, "Content-Type").iter().any(|it| it.split(';').next() == Some("application/json")) {
        return Err(Reply::refusal(Status::NotJson, "A request must be sent as application/json."));
    }
    if request.body_length().is_some_and(|length| length > MAX_BODY) {
        return Err(too_large());
    }
    let mut body = Vec::new();
    let read = request.as_reader().take(MAX_BODY as u64 + 1).read_to_end(&mut body);
    if read.map_err(|error| malformed(error.to_string()))? > MAX_BODY {
        return Err(too_large());
    }
    serde_json::from_slice(&body).map_err(|error| malformed(error.to_string()))
}
