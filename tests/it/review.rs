//! The review server's guard and limits. `tests/browser` covers the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::support::*;

struct Server {
    child: Child,
    host: String,
    query: String,
}

impl Server {
    fn start(desk: &Desk, arguments: &str) -> Self {
        let (mut child, mut address) = (desk.command(arguments).spawn().unwrap(), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        let (host, query) =
            address.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { child, host: host.into(), query: query.into() }
    }

    fn send(&self, line: &str, headers: &str) -> String {
        self.send_with(line, headers, "")
    }

    fn call(&self, line: &str, body: &str) -> Value {
        let reply = self.send_with(line, &format!("Content-Length: {}\r\n", body.len()), body);
        reply.split_once("\r\n\r\n").unwrap().1.parse().unwrap()
    }

    fn send_with(&self, line: &str, headers: &str, body: &str) -> String {
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.host)
        };
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "{line} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n{body}")
            .unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    fn status(&self, line: &str, headers: &str) -> u16 {
        self.send(line, headers)[9..12].parse().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn it_answers_only_its_own_page_and_serves_only_what_was_imported() {
    let desk = Desk::with(&["diagram.png", "sheet.jpg"]);
    let server = Server::start(&desk, "review diagram.png");
    assert!(
        server.host.starts_with("127.0.0.1:")
            && server.send("GET /api/export", "").contains(DIAGRAM)
    );
    assert_eq!(server.status("GET /api/entries", "Host: example.test\r\n"), 403);
    assert_eq!(server.status("POST /api/upload", "Origin: http://example.test\r\n"), 403);
    assert_eq!(server.status("GET /api/export", "Sec-Fetch-Site: cross-site\r\n"), 403);
    assert_eq!(
        ["GET /sheet.jpg", "GET /../sheet.jpg", "GET /api/pages/sheet.jpg/1"]
            .map(|line| server.status(line, "")),
        [404, 404, 400]
    );
    assert_eq!(server.status("POST /api/upload", "Content-Length: 200000000\r\n"), 413);
}

#[test]
fn idle_connections_chunks_head_and_a_tunnel_are_no_trouble() {
    let desk = Desk::with(&[]);
    let server = Server::start(&desk, "review");
    let idle: Vec<TcpStream> =
        (0..100).map(|_| TcpStream::connect(&server.host).unwrap()).collect();
    let head = server.send("HEAD /", "");
    assert!(head.starts_with("HTTP/1.1 200") && head.ends_with("\r\n\r\n"), "{head}");
    // None of them had to be closed to make room.
    for stream in &idle {
        stream.set_nonblocking(true).unwrap();
        assert_eq!(stream.peek(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
    let chunks = "5\r\n1. e4\r\n3\r\n e5\r\n0\r\n\r\n";
    server.send_with("POST /api/upload?name=a.txt", "Transfer-Encoding: chunked\r\n", chunks);
    let tunnel = "Host: localhost:9000\r\nOrigin: http://localhost:9000\r\n";
    assert!(server.send("GET /api/export", tunnel).contains("1. e4 e5"));
    let neighbour = "Host: localhost:9000\r\nOrigin: http://localhost:9001\r\n";
    assert_eq!(server.status("GET /api/export", neighbour), 403);
    assert_eq!(server.status("GET /api/export", "Host: localhost.example.test:9000\r\n"), 403);
}

#[test]
fn the_routes_of_the_first_release_still_answer() {
    let desk = Desk::with(&["diagram.png"]);
    let server = Server::start(&desk, "review diagram.png");
    let uploaded = server.call("POST /api/upload?name=a.txt", "1. e4 e5 2. Nf3");
    assert_eq!(uploaded, json!({"found": 1, "problems": []}));
    let listed = &server.call("GET /api/entries", "")["entries"][1];
    assert_eq!((&listed["id"], &listed["kind"]), (&json!(2), &json!("Game, 2 moves")));
    let moved = r#"{"move": {"ply": 2, "text": "Sc3", "insert": false}}"#;
    assert_eq!(server.call("POST /api/entries/2", moved)["positions"][2]["played"], "b1c3");
    let ended = server.call("POST /api/entries/2", r#"{"edit": {"moves": {"end": 1}}}"#);
    assert_eq!((json_sans(&ended["finding"]).as_str(), &ended["edits"]), ("e4", &json!(2)));
    let undone = server.call("POST /api/entries/2", r#""undo""#);
    assert_eq!(json_sans(&undone["finding"]), "e4 e5 Nc3");
    let board = server.call("GET /api/entries/1", "");
    let (page, corners) = (&board["pages"][0], &board["finding"]["corners"]);
    let marked = json!({"page": page, "corners": corners, "is_sheet": false, "replaces": 1});
    assert_eq!(server.call("POST /api/marked", &marked.to_string())["finding"]["fen"], DIAGRAM);
}

#[test]
fn a_stale_edit_is_a_conflict() {
    let desk = Desk::with(&["diagram.png"]);
    let server = Server::start(&desk, "review diagram.png");
    let revision = &server.call("GET /api/views/1", "")["revision"];
    let flip = json!({"edit": [{"id": 1, "revision": revision}, "flip"]}).to_string();
    assert_eq!(server.call("POST /api/actions", &flip)["count"], 1);
    assert_eq!(server.call("POST /api/actions", &flip)["code"], "stale");
}

#[test]
fn listening_for_phones_needs_the_token() {
    let desk = Desk::with(&[]);
    let server = Server::start(&desk, "review --listen=127.0.0.1:0");
    assert_eq!(
        ["GET /", "GET /?token=00", "GET /api/entries"].map(|line| server.status(line, "")),
        [403; 3]
    );
    let welcome = server.send(&format!("GET /{}", server.query), "");
    let cookie = welcome
        .lines()
        .find_map(|line| line.strip_prefix("Set-Cookie: "))
        .unwrap()
        .split(';')
        .next()
        .unwrap();
    assert_eq!(server.status("GET /api/entries", &format!("Cookie: {cookie}\r\n")), 200);
}

#[test]
fn the_store_is_one_whole_file_while_the_page_is_idle() {
    let desk = Desk::with(&["diagram.png"]);
    let _server = Server::start(&desk, "review diagram.png");
    std::fs::copy(desk.path("scanmate.db"), desk.path("copy.db")).unwrap();
    assert_eq!(desk.run("export copy.db -f fen").out.trim(), DIAGRAM);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 3);
}
