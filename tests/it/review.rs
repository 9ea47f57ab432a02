//! The review server's guard and limits. `tests/browser` covers the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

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
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.host)
        };
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "{line} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n").unwrap();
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
