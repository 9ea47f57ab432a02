//! The routes under `/api`, which `web/page/routes.js` calls.

use crate::image::codecs::jpeg::JpegEncoder;
use crate::{
    Action, Entry, Error, Format, MovePath, PageId, Result, Store, Target, Writer, lichess_link,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::{Call, Reply, parsed};
use super::session::Session;
use super::{first_routes, round};

/// Pictures are sent at no larger size than this.
const LONGEST_SIDE: u32 = 3200;
/// Handwriting stays sharp at this quality, and a page takes about a megabyte.
const JPEG_QUALITY: u8 = 88;

/// A move as a person has typed it.
#[derive(Deserialize)]
struct Typed {
    target: Target,
    path: MovePath,
    text: String,
}

/// Answers a call of `route`, which is the path after `/api/`.
pub fn answer(session: &Session, is_post: bool, route: &str, call: Call) -> Reply {
    let route: Vec<&str> = route.split('/').collect();
    let reply = if is_post { post(session, &route, call) } else { get(session, &route, &call) };
    reply.unwrap_or_else(Reply::from)
}

fn get(session: &Session, route: &[&str], call: &Call) -> Result<Reply> {
    let store = &session.store;
    Ok(Reply::json(match *route {
        ["status"] => status(session)?,
        ["list"] => {
            // Read first, it is never newer than the list.
            let revision = store.revision()?;
            let (entries, blanks) = (store.summaries()?, first_routes::blanks(store)?);
            json!({ "revision": revision, "entries": entries, "blanks": blanks })
        }
        ["views", id] => opened(session, store.entry(parsed(id)?)?),
        ["documents"] => json!(store.documents()?),
        ["pages", file, page] => return picture(store, &PageId::new(file, parsed(page)?)),
        ["pages", file, page, "view"] => store.page_view(&PageId::new(file, parsed(page)?))?,
        ["round"] => round::view(&session.scanner().options().players, &store.summaries()?),
        ["export"] => return export(store, call),
        _ => return first_routes::get(session, route),
    }))
}

fn post(session: &Session, route: &[&str], call: Call) -> Result<Reply> {
    let (store, scanner) = (&session.store, &session.scanner());
    let done = |()| Value::Null;
    Ok(Reply::json(match *route {
        ["actions"] => outcome(session, store.act(scanner, &call.json()?)?)?,
        [turn @ ("undo" | "redo")] => {
            outcome(session, store.turn_back(scanner, call.json()?, turn == "redo")?)?
        }
        ["moves"] => {
            let Typed { target, path, text } = call.json()?;
            let entry = store.entry(target.id)?;
            if entry.target() != target {
                return Err(Error::Stale);
            }
            entry.read_move(&path, &text)?
        }
        ["pairings"] => {
            session.load_pairings(&call.body)?;
            outcome(session, store.act(&session.scanner(), &Action::MatchPlayers)?)?
        }
        ["imports", key, "files"] => {
            let name = call.parameter("name").unwrap_or_else(|| "upload".into());
            session.imports.add_file(key, &name, call.body).map(done)?
        }
        ["imports", key, "read"] => {
            let Some(running) = session.imports.begin(key) else {
                return Ok(Reply::json(json!(0)));
            };
            json!(session.import(&running.files, &running.stop, |event| running.note(event))?.found)
        }
        ["imports", key, "cancel"] => {
            session.imports.cancel(key);
            Value::Null
        }
        ["problems"] => session.add_problems(&[call.json()?]).map(done)?,
        ["problems", "clear"] => session.clear_problems().map(done)?,
        _ => return first_routes::post(session, route, call),
    }))
}

fn status(session: &Session) -> Result<Value> {
    Ok(json!({
        "revision": session.store.revision()?,
        "undo": session.store.next_to_undo()?,
        "redo": session.store.next_to_redo()?,
        "imports": session.imports.progress(),
        "problems": session.problems()?,
    }))
}

fn outcome(session: &Session, entries: Vec<Entry>) -> Result<Value> {
    let mut outcome = json!({ "count": entries.len(), "status": status(session)? });
    outcome["entry"] = entries.into_iter().next().map(|entry| opened(session, entry)).into();
    Ok(outcome)
}

/// The view of an entry. Its ink is got ready while the person looks at it.
fn opened(session: &Session, entry: Entry) -> Value {
    let mut view = entry.view();
    view["lichess"] = lichess_link(&entry.finding).into();
    if entry.is_sheet {
        session.note_opened(entry);
    }
    view
}

/// A page as a JPEG, with the size in which its corners are given.
fn picture(store: &Store, id: &PageId) -> Result<Reply> {
    let page = store.page(id)?;
    let [width, height] = page.size();
    let picture = page.picture();
    let reduced = (picture.width().max(picture.height()) > LONGEST_SIDE)
        .then(|| picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE));
    let mut jpeg = Vec::new();
    reduced
        .as_ref()
        .unwrap_or(picture)
        .write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY))
        .map_err(|error| Error::Unreadable(error.to_string()))?;
    Ok(Reply::new("image/jpeg", jpeg)
        .with("X-Page-Size", format!("{width} {height}"))
        .with("Cache-Control", "private, max-age=86400"))
}

fn export(store: &Store, call: &Call) -> Result<Reply> {
    let mut entries = match call.parameter("id") {
        Some(id) => vec![store.entry(parsed(id)?)?],
        None => store.entries()?,
    };
    let mut writer = Writer::new(Vec::new(), Format::Pgn);
    if call.parameter("clean").is_some() {
        entries.sort_by_cached_key(|entry| crate::shell::round::place(&entry.finding));
        writer = writer.clean();
    }
    for entry in entries {
        writer.write(&entry.finding)?;
    }
    Ok(Reply::new("application/x-chess-pgn", writer.into_inner())
        .with("Content-Disposition", "attachment; filename=\"scanmate.pgn\""))
}
