//! A running `ludus serve`, and requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::{Desk, command};

pub const KALAH: &str = "variants/controls/kalah.lud";

pub struct Server {
    process: Child,
    /// `127.0.0.1:PORT`.
    pub host: String,
}

impl Server {
    pub fn start(desk: &Desk, folder: &str) -> Self {
        let mut serve = command(desk.path());
        let mut process =
            serve.args(["serve", folder, "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let said: Vec<_> =
            BufReader::new(process.stdout.as_mut().unwrap()).lines().take(2).flatten().collect();
        let host = said[0].split_once("http://").unwrap().1.trim_end_matches('/').to_owned();
        assert!(host.starts_with("127.0.0.1:"), "{host}");
        Self { process, host }
    }

    pub fn connect(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// Sends exactly these headers, and gives the status and the whole reply.
    pub fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let length = body.len();
        let request = format!(
            "{line} HTTP/1.1\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        );
        let mut reply = String::new();
        self.connect(&request).read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply)
    }

    pub fn json_headers(&self) -> String {
        format!("Host: {}\r\nContent-Type: application/json\r\n", self.host)
    }

    pub fn ask(&self, topic: &str, question: Value) -> Value {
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
