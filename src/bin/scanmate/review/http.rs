//! Requests in, replies out: the guard, the size limit, the page's files and the headers.

use std::io;
use std::net::TcpStream;
use std::panic::{AssertUnwindSafe, catch_unwind};

use scanmate::Error;

use super::api::Api;
use super::guard::{Credentials, Guard};
use super::wire::{Reply, Request, parameter};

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

pub fn answer(stream: &TcpStream, guard: &Guard, api: &Api) -> io::Result<()> {
    let mut request = Request::read(stream)?;
    catch_unwind(AssertUnwindSafe(|| reply(&mut request, guard, api)))
        .unwrap_or_else(|_| Reply::refusal(500, "that failed unexpectedly"))
        .with("Content-Security-Policy", POLICY)
        .with("X-Content-Type-Options", "nosniff")
        .with("Referrer-Policy", "same-origin")
        .send(stream)
}

fn reply(request: &mut Request, guard: &Guard, api: &Api) -> Reply {
    let url = request.url.clone();
    let (path, query) = url.split_once('?').unwrap_or((&url, ""));
    let header = |name: &str| request.header(name);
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
        return Reply::redirect("/").with("Set-Cookie", cookie);
    }
    let parts: Vec<&str> = path.split('/').skip(1).collect();
    let outcome = match (request.method.as_str(), &parts[..]) {
        ("GET", ["api", route @ ..]) => api.get(route, query),
        ("GET", [name]) => Ok(file(if name.is_empty() { "index.html" } else { name })),
        ("POST", ["api", route @ ..]) => {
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
    if request.body_length() > MAX_BODY {
        return Err(Error::TooLarge(format!("an upload may have at most {} MiB", MAX_BODY >> 20)));
    }
    Ok(request.body()?)
}
