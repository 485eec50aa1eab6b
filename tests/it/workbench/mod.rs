//! `ludus serve`, on a port and a folder of the test's own.

mod guards;
mod page;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::{Desk, command};

const KALAH: &str = "variants/controls/kalah.lud";

struct Server {
    process: Child,
    /// `127.0.0.1:PORT`.
    host: String,
}

impl Server {
    fn start(desk: &Desk, folder: &str) -> Self {
        let mut serve = command(desk.path());
        let mut process =
            serve.args(["serve", folder, "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let said: Vec<_> =
            BufReader::new(process.stdout.as_mut().unwrap()).lines().take(2).flatten().collect();
        let host = said[0].split_once("http://").unwrap().1.trim_end_matches('/').to_owned();
        assert!(host.starts_with("127.0.0.1:"), "{host}");
        Self { process, host }
    }

    fn address_of(&self, file: &str) -> String {
        format!("http://{}/#file={file}", self.host)
    }

    fn connect(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// Sends exactly these headers, and gives the status and the whole reply.
    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let length = body.len();
        let request = format!(
            "{line} HTTP/1.1\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        );
        let mut reply = String::new();
        self.connect(&request).read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply)
    }

    fn json_headers(&self) -> String {
        format!("Host: {}\r\nContent-Type: application/json\r\n", self.host)
    }

    fn ask(&self, topic: &str, question: Value) -> Value {
        let (_, reply) =
            self.send(&format!("POST /api/{topic}"), &self.json_headers(), &question.to_string());
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

#[test]
fn says_why_it_cannot_start() {
    let desk = Desk::empty();
    assert!(desk.ludus(&["serve", "nowhere"]).exits(1).stderr.contains("there is no such folder"));
    let server = Server::start(&desk, ".");
    let taken = server.host.split_once(':').unwrap().1;
    assert!(desk.ludus(&["serve", "--port", taken]).exits(1).stderr.contains("--port 0"));
}

#[test]
fn its_record_can_be_replayed() {
    let desk = Desk::furnished();
    let question =
        serde_json::json!({ "setup": { "file": KALAH }, "acts": [{ "move": "C" }, { "move": "A" }] });
    let played = Server::start(&desk, ".").ask("play", question);
    assert_eq!(played["mover"], "north");
    let desk = desk.with("game.txt", played["record"].as_str().unwrap());
    assert!(desk.ludus(&["replay", KALAH, "game.txt"]).exits(0).stdout.contains("plays A"));
}

#[test]
fn a_misread_transcription_is_read_again_here_too() {
    let desk = crate::corpus::upgrade::released("cite anon.safety \"urbe potest\"", |_| true);
    let answer =
        Server::start(&desk, ".").ask("rules", serde_json::json!({ "file": "game.lud" })).to_string();
    assert!(answer.contains("urbe [...] potest"), "{answer}");
}
