//! Entries as the page wants them. All chess is worked out here, so the page knows no rules.

use scanmate::shakmaty::fen::Fen;
use scanmate::shakmaty::san::San;
use scanmate::shakmaty::{CastlingMode, Chess, EnPassantMode, Position};
use scanmate::{Blank, Diagram, Entry, Finding, Game, Status, lichess_link};
use serde_json::{Value, json};

/// The players, or else the file and page.
fn title(finding: &Finding) -> String {
    if let Finding::Game(game) = finding {
        let player = |side: &str| game.tags.get(side).filter(|name| *name != "?");
        if let (Some(white), Some(black)) = (player("White"), player("Black")) {
            return format!("{white} – {black}");
        }
    }
    let source = finding.sources().first().cloned().unwrap_or_default().to_string();
    source.rsplit(['/', '\\']).next().unwrap_or_default().into()
}

pub fn list(entries: &[Entry], blanks: &[Blank]) -> Value {
    let blank = |blank: &Blank| json!({ "page": blank.page, "title": blank.source.to_string(), "advice": blank.advice });
    let entries: Value = entries.iter().map(summary).collect();
    let blanks: Value = blanks.iter().map(blank).collect();
    json!({ "entries": entries, "blanks": blanks })
}

fn summary(entry: &Entry) -> Value {
    let kind = match &entry.finding {
        Finding::Game(game) => format!("Game, {} moves", game.moves.len().div_ceil(2)),
        Finding::Diagram(Diagram { number: Some(number), .. }) => format!("Diagram {number}"),
        _ => "Diagram".into(),
    };
    let doubts = match &entry.finding {
        Finding::Game(game) => game.moves.iter().filter(|ply| ply.status == Status::Check).count(),
        Finding::Diagram(diagram) => diagram.doubts.len(),
        _ => 0,
    };
    json!({
        "id": entry.id,
        "title": title(&entry.finding),
        "kind": kind,
        "status": entry.finding.status(),
        "doubts": doubts,
        "is_sheet": entry.is_sheet,
    })
}

pub fn entry(entry: &Entry) -> Value {
    let mut value = json!(entry);
    value["title"] = title(&entry.finding).into();
    value["lichess"] = lichess_link(&entry.finding).into();
    if let Finding::Game(game) = &entry.finding {
        value["positions"] = positions(game);
    }
    value
}

/// For each ply, and for the end: the position, its legal moves by their squares, and the one played.
fn positions(game: &Game) -> Value {
    let describe = |(index, position): (usize, Chess)| {
        let squares =
            |played: scanmate::shakmaty::Move| played.to_uci(CastlingMode::Standard).to_string();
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
