//! Entries as the page wants them. All chess is worked out here, so the page knows no rules.

use scanmate::shakmaty::fen::Fen;
use scanmate::shakmaty::san::San;
use scanmate::shakmaty::{CastlingMode, Chess, EnPassantMode, Position};
use scanmate::{Blank, Entry, Finding, Game, Status, lichess_link};
use serde_json::{Value, json};

fn title(finding: &Finding) -> String {
    let source = finding.sources().first().cloned().unwrap_or_default().to_string();
    let file = source.rsplit(['/', '\\']).next().unwrap_or_default();
    match finding {
        Finding::Game(Game { tags, .. })
            if ["White", "Black"]
                .iter()
                .all(|side| tags.get(*side).is_some_and(|name| name != "?")) =>
        {
            format!("{} – {}", tags["White"], tags["Black"])
        }
        _ => file.into(),
    }
}

pub fn list(entries: &[Entry], blanks: &[Blank]) -> Value {
    let summary = |entry: &Entry| {
        let (kind, doubts) = match &entry.finding {
            Finding::Game(game) => (
                format!("Game, {} moves", game.moves.len().div_ceil(2)),
                game.moves.iter().filter(|ply| ply.status == Status::Check).count(),
            ),
            Finding::Diagram(diagram) => (
                diagram
                    .number
                    .map_or_else(|| "Diagram".into(), |number| format!("Diagram {number}")),
                diagram.doubts.len(),
            ),
            _ => Default::default(),
        };
        json!({ "id": entry.id, "title": title(&entry.finding), "kind": kind, "status": entry.finding.status(), "doubts": doubts, "is_sheet": entry.is_sheet })
    };
    let blank = |Blank { page, source, advice, .. }: &Blank| json!({ "page": page, "title": source.to_string(), "advice": advice });
    json!({ "entries": entries.iter().map(summary).collect::<Value>(), "blanks": blanks.iter().map(blank).collect::<Value>() })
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
        json!({ "fen": Fen::from_position(&position, EnPassantMode::Legal), "legal": legal, "played": played.map(squares) })
    };
    game.positions().enumerate().map(describe).collect()
}
