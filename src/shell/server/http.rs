//! Requests in, replies out: the connections, the guard, the size limit and the headers.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use crate::Error;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;

use super::assets;
use super::guard::{Credentials, Guard};
use crate::shell::review::reply::{Call, Reply, parameter};
use crate::shell::review::{Session, api};

/// The largest upload.
const MAX_BODY: usize = 100 << 20;
/// Decoders and variations recurse more deeply than a thread's usual stack allows.
const STACK_BYTES: usize = 16 << 20;
/// The pause after a connection could not be accepted, as when no file can be opened.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

/// One thread waits on all connections. Each call is answered on a thread of its own.
pub fn serve(
    listener: std::net::TcpListener,
    guard: Guard,
    session: Arc<Session>,
) -> io::Result<()> {
    let guard = Arc::new(guard);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    listener.set_nonblocking(true)?;
    runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            };
            // Without this, a small reply may wait for an acknowledgement first.
            let _ = stream.set_nodelay(true);
            let (guard, session) = (guard.clone(), session.clone());
            let service = service_fn(move |request| {
                let (guard, session) = (guard.clone(), session.clone());
                async move { Ok::<_, Infallible>(response(reply(request, &guard, session).await)) }
            });
            let mut builder = http1::Builder::new();
            builder.timer(TokioTimer::new()).half_close(true).title_case_headers(true);
            tokio::spawn(builder.serve_connection(TokioIo::new(stream), service));
        }
    })
}

fn response(Reply { status, headers, body }: Reply) -> Response<Full<Bytes>> {
    let mut response = Response::builder()
        .status(status)
        .header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin");
    if headers.iter().all(|(name, _)| *name != "Cache-Control") {
        response = response.header("Cache-Control", "no-store");
    }
    for (name, value) in headers {
        response = response.header(name, value);
    }
    response.body(body.into()).unwrap_or_default()
}

/// The guard's answer, unless it lets the request through.
fn guarded(request: &Request<Incoming>, guard: &Guard) -> Option<Reply> {
    // A header that is no text must not count as absent.
    let header = |name: &str| Some(request.headers().get(name)?.to_str().unwrap_or("?"));
    let is_the_page = request.uri().path() == "/";
    let token = parameter(request.uri().query().unwrap_or_default(), "token");
    if let Some(objection) = guard.objection(&Credentials {
        host: header("Host"),
        origin: header("Origin"),
        // A link to the page itself may be followed from anywhere; only the API is at stake.
        fetch_site: header("Sec-Fetch-Site").filter(|_| !is_the_page),
        cookie: header("Cookie"),
        token: token.as_deref(),
    }) {
        return Some(Reply::refusal(403, objection));
    }
    let cookie = guard.cookie().filter(|_| is_the_page && token.is_some())?;
    Some(Reply::redirect("/").with("Set-Cookie", cookie))
}

async fn reply(request: Request<Incoming>, guard: &Guard, session: Arc<Session>) -> Reply {
    if let Some(reply) = guarded(&request, guard) {
        return reply;
    }
    let (head, body) = request.into_parts();
    let is_post = head.method == Method::POST;
    let is_get = matches!(head.method, Method::GET | Method::HEAD);
    let path = head.uri.path();
    let Some(route) = path.strip_prefix("/api/").filter(|_| is_get || is_post) else {
        let file = path.strip_prefix('/').filter(|_| is_get).and_then(assets::file);
        return file.unwrap_or_else(Reply::not_found);
    };
    let call = match whole(body).await {
        Ok(body) => Call { query: head.uri.query().unwrap_or_default().into(), body },
        Err(error) => return error.into(),
    };
    let route = route.to_owned();
    let answer = move || {
        let reply = api::answer(&session, is_post, &route, call);
        tokio::task::spawn_blocking(move || session.prepare());
        reply
    };
    let reply = tokio::task::spawn_blocking(answer).await;
    reply.unwrap_or_else(|_| Reply::refusal(500, "that failed unexpectedly"))
}

async fn whole(body: Incoming) -> crate::Result<Vec<u8>> {
    let too_large =
        || Error::TooLarge(format!("an upload may have at most {} MiB", MAX_BODY >> 20));
    if body.size_hint().lower() > MAX_BODY as u64 {
        return Err(too_large());
    }
    match Limited::new(body, MAX_BODY).collect().await {
        Ok(collected) => Ok(collected.to_bytes().into()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
        Err(_) => Err(Error::Unreadable("the request broke off".into())),
    }
}
