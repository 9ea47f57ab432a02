//! Requests in, replies out: the guard, the size limit, the page's files and the headers.

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};

use scanmate::Error;
use tiny_http::{Header, Method, Request, Response};

use super::api::Api;
use super::guard::{Credentials, Guard};

/// The largest upload.
const MAX_BODY: usize = 100 << 20;
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}
const FILES: [(&str, &str); 10] = files![
    "index.html",
    "style.css",
    "app.js",
    "api.js",
    "dom.js",
    "board.js",
    "picture.js",
    "game.js",
    "diagram.js",
    "corners.js"
];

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

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

/// The value of `name` in a query string.
pub fn parameter(query: &str, name: &str) -> Option<String> {
    form_urlencoded::parse(query.as_bytes())
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
}

pub fn answer(mut request: Request, guard: &Guard, api: &Api) {
    let reply = catch_unwind(AssertUnwindSafe(|| reply(&mut request, guard, api)))
        .unwrap_or_else(|_| Reply::refusal(500, "that failed unexpectedly"));
    let reply = reply
        .with("Content-Security-Policy", POLICY)
        .with("X-Content-Type-Options", "nosniff")
        .with("Referrer-Policy", "same-origin");
    let headers = reply
        .headers
        .iter()
        .filter_map(|(name, value)| Header::from_bytes(*name, value.as_str()).ok());
    // A browser that has gone away needs no answer.
    let _ = request.respond(headers.fold(
        Response::from_data(reply.body).with_status_code(reply.status),
        Response::with_header,
    ));
}

fn reply(request: &mut Request, guard: &Guard, api: &Api) -> Reply {
    let url = request.url().to_owned();
    let (path, query) = url.split_once('?').unwrap_or((&url, ""));
    let header = |name: &'static str| {
        request
            .headers()
            .iter()
            .find(|header| header.field.equiv(name))
            .map(|header| header.value.as_str())
    };
    let token = parameter(query, "token");
    // A link to the page itself may be followed from anywhere; only the API is at stake.
    let fetch_site = header("Sec-Fetch-Site").filter(|_| path != "/");
    if let Some(objection) = guard.objection(&Credentials {
        host: header("Host"),
        origin: header("Origin"),
        fetch_site,
        cookie: header("Cookie"),
        token: token.as_deref(),
    }) {
        return Reply::refusal(403, objection);
    }
    if let Some(cookie) = guard.cookie().filter(|_| path == "/" && token.is_some()) {
        return Reply { status: 303, ..Reply::new("text/plain", "") }
            .with("Location", "/")
            .with("Set-Cookie", cookie);
    }
    let parts: Vec<&str> = path.split('/').skip(1).collect();
    let outcome = match (request.method().clone(), &parts[..]) {
        (Method::Get, ["api", route @ ..]) => api.get(route, query),
        (Method::Get, [name]) => Ok(file(if name.is_empty() { "index.html" } else { name })),
        (Method::Post, ["api", route @ ..]) => {
            body(request).and_then(|body| api.post(route, query, body))
        }
        _ => Ok(None),
    };
    match outcome {
        Ok(reply) => reply.unwrap_or_else(|| Reply::refusal(404, "there is no such page")),
        Err(error @ Error::TooLarge(_)) => Reply::refusal(413, error),
        Err(error @ (Error::Invalid(_) | Error::Unreadable(_))) => Reply::refusal(400, error),
        Err(error) => Reply::refusal(500, error),
    }
}

fn file(name: &str) -> Option<Reply> {
    let (_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    let kind = name.rsplit('.').next()?.replace("js", "javascript");
    Some(Reply::new(&format!("text/{kind}; charset=utf-8"), *text))
}

fn body(request: &mut Request) -> scanmate::Result<Vec<u8>> {
    let (mut body, declared) = (Vec::new(), request.body_length().unwrap_or(0));
    if declared <= MAX_BODY {
        request.as_reader().take(MAX_BODY as u64 + 1).read_to_end(&mut body)?;
    }
    if body.len().max(declared) > MAX_BODY {
        Err(Error::TooLarge(format!("an upload may have at most {} MiB", MAX_BODY >> 20)))
    } else {
        Ok(body)
    }
}
