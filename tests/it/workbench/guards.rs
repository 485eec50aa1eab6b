//! What the server refuses.

use serde_json::json;

use super::{KALAH, Server};
use crate::support::Desk;

#[test]
fn answers_only_its_own_host_and_origin() {
    let desk = Desk::empty();
    let server = Server::start(&desk, ".");
    let (host, port) = (&server.host, server.host.split_once(':').unwrap().1);
    for (headers, status) in [
        (format!("Host: {host}\r\n"), 200),
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n"), 200),
        (String::new(), 403),
        (format!("Host: other.example:{port}\r\n"), 403),
        (format!("Host: 127.0.0.1.other.example:{port}\r\n"), 403),
        (format!("Host: {host}\r\nHost: other.example\r\n"), 403),
        (format!("Host: {host}\r\nOrigin: http://other.example\r\n"), 403),
        (format!("Host: {host}\r\nOrigin: http://127.0.0.1\r\n"), 403),
        (format!("Host: {host}\r\nOrigin: null\r\n"), 403),
    ] {
        for line in ["GET /", "POST /api/games"] {
            let (found, reply) =
                server.send(line, &format!("{headers}Content-Type: application/json\r\n"), "{}");
            assert_eq!(found, status, "{line} {headers}");
            assert!(reply.contains("Content-Security-Policy: default-src 'none'; script-src 'self';"));
        }
    }
}

#[test]
fn reads_nothing_outside_its_folder() {
    let desk = Desk::empty()
        .with("private.lud", "ludus 1\ngame \"Confidential\"\nconfidential\n")
        .with("private.toml", "confidential = 1\n")
        .with("served/notes.txt", "confidential\n")
        .with("served/variant.lud", "ludus 1\nvariant \"V\" of \"../private.lud\"\n")
        .with("served/includer.lud", "ludus 1\ngame \"I\"\ninclude \"../private.lud\"\n")
        .with("served/citer.lud", "ludus 1\ngame \"C\"\nsource it from \"../private.toml\"\n");
    let absolute = desk.path().join("private.lud").to_string_lossy().into_owned();
    let mut files =
        vec!["../private.lud", "../absent.lud", &absolute, "variant.lud", "includer.lud", "citer.lud"];
    #[cfg(unix)]
    for (target, link, file) in [("../private.lud", "link.lud", "link.lud"), ("..", "up", "up/private.lud")] {
        std::os::unix::fs::symlink(target, desk.path().join("served").join(link)).unwrap();
        files.push(file);
    }
    let server = Server::start(&desk, "served");
    let about = |file: &str| server.ask("rules", json!({ "file": file })).to_string().to_lowercase();
    for file in files.drain(..) {
        let answer = about(file);
        assert!(answer.contains("outside") && !answer.contains("confidential"), "{file}: {answer}");
    }
    assert!(about("notes.txt").contains("not a ludus file"));
    assert_eq!(server.ask("games", json!({})).as_array().unwrap().len(), 3);
    for line in ["GET /notes.txt", "GET /../private.lud", "GET /variant.lud"] {
        assert_eq!(server.send(line, &server.json_headers(), "").0, 404);
    }
}

#[test]
fn bounds_requests_and_their_work() {
    let desk = Desk::furnished();
    let server = Server::start(&desk, ".");
    let (headers, setup) = (server.json_headers(), json!({ "file": KALAH }));
    assert_eq!(server.send("POST /api/play", &headers, &" ".repeat(2 << 20)).0, 413);
    assert_eq!(server.send("POST /api/play", &headers, "{").0, 400);
    assert_eq!(server.send("POST /api/games", &format!("Host: {}\r\n", server.host), "{}").0, 415);
    let comparison =
        json!({ "setup": setup, "crux": "empty-capture", "readings": ["no", "yes"], "games": u32::MAX });
    for (topic, question, words) in [
        ("play", json!({ "setup": setup, "seats": ["search:9000000"], "step": "advance" }), "at most 2000"),
        ("play", json!({ "setup": setup, "acts": vec![json!({ "move": "A" }); 20_001] }), "too long"),
        ("compare", comparison, "from 1 to 10000 games"),
    ] {
        let answer = server.ask(topic, question);
        assert!(answer["message"].as_str().unwrap().contains(words), "{answer}");
    }
}

#[test]
fn an_unfinished_request_holds_up_no_other() {
    let desk = Desk::furnished();
    let server = Server::start(&desk, ".");
    let announce = |length: u64| {
        server.connect(&format!(
            "POST /api/play HTTP/1.1\r\n{}Content-Length: {length}\r\n\r\n",
            server.json_headers()
        ))
    };
    let silent = || [announce(5_000), announce(1 << 60), server.connect("GET / HT"), server.connect("")];
    let _waiting: Vec<_> = std::iter::repeat_with(silent).take(20).collect();
    assert_eq!(server.ask("rules", json!({ "file": KALAH }))["title"], "Kalah");
}

#[test]
fn understands_what_other_clients_send() {
    let desk = Desk::empty();
    let server = Server::start(&desk, ".");
    let exchange = |line: &str, rest: &str| {
        let request = format!("{line} HTTP/1.1\r\n{}{rest}", server.json_headers());
        std::io::read_to_string(server.connect(&request)).unwrap()
    };
    let chunked =
        |chunks: &str| exchange("POST /api/games", &format!("Transfer-Encoding: chunked\r\n\r\n{chunks}"));
    assert!(chunked("1\r\n{\r\n1\r\n}\r\n0\r\n\r\n").ends_with("\r\n\r\n[]"));
    assert!(chunked("1\r\n{\r\n100000\r\n").starts_with("HTTP/1.1 413"));
    assert!(chunked("many\r\n").starts_with("HTTP/1.1 400"));
    let continued = exchange("POST /api/games?x", "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n{}");
    assert!(continued.starts_with("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200"));
    assert!(
        exchange("POST /api/games", &format!("Content-Length: {}\r\n\r\n", u64::MAX))
            .starts_with("HTTP/1.1 413")
    );
    assert!(exchange("HEAD /", "\r\n").ends_with("close\r\n\r\n"));
    assert!(exchange("PUT /", "\r\n").starts_with("HTTP/1.1 405"));
    assert!(exchange("not a request", "\r\n").starts_with("HTTP/1.1 400"));
}
