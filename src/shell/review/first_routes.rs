//! The routes of the first release, which scripts may use. They name no revision, so each acts on
//! an entry as it is then.

use std::sync::atomic::AtomicBool;

use crate::shakmaty::fen::Fen;
use crate::shakmaty::san::San;
use crate::shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position};
use crate::{
    Action, Blank, Corners, Correction, Edit, Entry, Finding, Game, Input, PageId, Result, Store,
    lichess_link,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::{Call, Reply, parsed};
use super::session::Session;

/// What is asked of an entry.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Edit(Edit),
    /// A move as a person typed it, in place of a ply or before it.
    Move {
        ply: usize,
        text: String,
        insert: bool,
    },
    Undo,
    Join(i64),
    Split(PageId),
}

/// Corners around a board or a grid.
#[derive(Deserialize)]
struct Marked {
    page: PageId,
    corners: Corners,
    is_sheet: bool,
    replaces: Option<i64>,
}

pub fn get(Session { store, .. }: &Session, route: &[&str]) -> Result<Reply> {
    Ok(match *route {
        ["entries"] => {
            let mut entries = store.summaries()?;
            entries.retain(|entry| !entry.is_removed);
            Reply::json(json!({ "entries": entries, "blanks": blanks(store)? }))
        }
        ["entries", id] => whole(&store.entry(parsed(id)?)?),
        _ => Reply::not_found(),
    })
}

pub fn post(session: &Session, route: &[&str], call: Call) -> Result<Reply> {
    let (store, scanner) = (&session.store, &session.scanner());
    let entry = match *route {
        ["upload"] => return upload(session, call),
        ["marked"] => match call.json()? {
            Marked { page, corners, is_sheet: true, .. } => {
                store.add_sheet(scanner, &page, &corners)?
            }
            Marked { page, corners, replaces, .. } => {
                store.add_diagram(scanner, &page, &corners, replaces)?
            }
        },
        ["entries", id] => {
            let id = parsed(id)?;
            match call.json()? {
                Change::Edit(edit) => store.edit(scanner, id, &edit)?,
                Change::Undo => store.undo(scanner, id)?,
                Change::Join(other) => store.join(scanner, id, other)?,
                Change::Split(page) => store.split(scanner, id, &page)?,
                Change::Move { ply, text, insert } => {
                    let entry = store.entry(id)?;
                    let Finding::Game(game) = &entry.finding else { return Ok(Reply::not_found()) };
                    let correction = if insert { Correction::Insert } else { Correction::Set };
                    let edit = Edit::Moves(correction(ply, game.read_move(ply, &text)?));
                    store.act(scanner, &Action::Edit(entry.target(), edit))?.swap_remove(0)
                }
            }
        }
        _ => return Ok(Reply::not_found()),
    };
    Ok(whole(&entry))
}

fn upload(session: &Session, call: Call) -> Result<Reply> {
    let name = call.parameter("name").unwrap_or_else(|| "upload".into());
    let files = [Input::bytes(&name, call.body)];
    let imported = session.import(&files, &AtomicBool::new(false), |_| {})?;
    let problems = imported.problems.iter();
    let problems: Value = problems.map(|own| format!("{}: {}", own.source, own.message)).collect();
    Ok(Reply::json(json!({ "found": imported.found, "problems": problems })))
}

pub fn blanks(store: &Store) -> Result<Value> {
    let blank = |Blank { page, source, advice, .. }| json!({ "page": page, "title": source.to_string(), "advice": advice });
    Ok(store.blanks()?.into_iter().map(blank).collect())
}

fn whole(entry: &Entry) -> Reply {
    let mut value = json!(entry);
    value["title"] = entry.summary().title.into();
    value["lichess"] = lichess_link(&entry.finding).into();
    if let Finding::Game(game) = &entry.finding {
        value["positions"] = positions(game);
    }
    Reply::json(value)
}

/// For each ply, and for the end: the position, its legal moves by their squares, and the one played.
fn positions(game: &Game) -> Value {
    let squares = |played: Move| played.to_uci(CastlingMode::Standard).to_string();
    let describe = |(index, position): (usize, Chess)| {
        let legal: serde_json::Map<_, _> = position
            .legal_moves()
            .into_iter()
            .map(|played| (squares(played), San::from_move(&position, played).to_string().into()))
            .collect();
        let played = game.moves.get(index).and_then(|ply| ply.san.san.to_move(&position).ok());
        let fen = Fen::from_position(&position, EnPassantMode::Legal);
        json!({ "fen": fen, "legal": legal, "played": played.map(squares) })
    };
    game.positions().enumerate().map(describe).collect()
}
