//! The little of HTTP/1.1 that a browser on the same network needs: one request a connection.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

const MAX_HEAD: u64 = 32 << 10;
const TIMEOUT: Duration = Duration::from_secs(30);

/// The value of `name` in a query string.
pub fn parameter(query: &str, name: &str) -> Option<String> {
    form_urlencoded::parse(query.as_bytes())
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
}

/// A request whose body has not been read yet.
pub struct Request<'a> {
    pub method: String,
    pub url: String,
    headers: Vec<(String, String)>,
    rest: BufReader<&'a TcpStream>,
}

impl<'a> Request<'a> {
    pub fn read(stream: &'a TcpStream) -> io::Result<Self> {
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        let mut rest = BufReader::new(stream);
        let mut head = Vec::new();
        let mut limited = (&mut rest).take(MAX_HEAD);
        while !head.ends_with(b"\r\n\r\n") && limited.read_until(b'\n', &mut head)? > 0 {}
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut parsed = httparse::Request::new(&mut headers);
        if parsed.parse(&head).map_err(io::Error::other)?.is_partial() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let owned = |header: &httparse::Header| {
            (header.name.into(), String::from_utf8_lossy(header.value).into_owned())
        };
        Ok(Self {
            method: parsed.method.unwrap_or_default().into(),
            url: parsed.path.unwrap_or_default().into(),
            headers: parsed.headers.iter().map(owned).collect(),
            rest,
        })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    pub fn body_length(&self) -> usize {
        self.header("Content-Length").and_then(|length| length.parse().ok()).unwrap_or(0)
    }

    pub fn body(&mut self) -> io::Result<Vec<u8>> {
        let mut body = vec![0; self.body_length()];
        self.rest.read_exact(&mut body).map(|()| body)
    }
}

pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

impl Reply {
    pub fn new(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            headers: vec![("Content-Type", content_type.into())],
            body: body.into(),
        }
    }

    pub fn json(value: serde_json::Value) -> Self {
        Self::new("application/json", value.to_string())
    }

    pub fn refusal(status: u16, message: impl ToString) -> Self {
        Self { status, ..Self::json(serde_json::json!({ "error": message.to_string() })) }
    }

    pub fn redirect(location: &str) -> Self {
        Self { status: 303, ..Self::new("text/plain", "") }.with("Location", location)
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        let headers: Vec<String> =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!(
            "HTTP/1.1 {} \r\n{}Content-Length: {}\r\nConnection: close\r\n\r\n",
            self.status,
            headers.concat(),
            self.body.len()
        );
        stream.write_all(&[head.as_bytes(), &self.body].concat())?;
        stream.shutdown(Shutdown::Write)
    }
}
