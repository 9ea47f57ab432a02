//! CSV, one row a finding.

use std::io;

use super::position;
use super::printable::printable;
use crate::finding::Finding;

pub(super) const HEADING: &str = "type,file,page,number,status,confidence,fen,moves,result,notes,\
    white,black,white_elo,black_elo,round,board,date,event\n";
/// The tags in the columns after `notes`.
const TAGS: [&str; 8] =
    ["White", "Black", "WhiteElo", "BlackElo", "Round", "Board", "Date", "Event"];

/// The cells that depend on the type of a finding.
#[derive(Default)]
struct Details {
    kind: &'static str,
    confidence: Option<f32>,
    fen: String,
    moves: Vec<String>,
    result: String,
    notes: Vec<String>,
}

fn details(finding: &Finding) -> Details {
    match finding {
        Finding::Diagram(diagram) => Details {
            kind: "diagram",
            confidence: Some(diagram.confidence),
            fen: diagram.fen.to_string(),
            notes: diagram.reasons(),
            ..Details::default()
        },
        Finding::Game(game) => Details {
            kind: "game",
            confidence: game.moves.iter().map(|ply| ply.confidence).reduce(f32::min),
            fen: position::of(finding).to_string(),
            moves: game.moves.iter().map(|ply| ply.san.to_string()).collect(),
            result: game.result.clone(),
            notes: game.reasons(),
        },
        Finding::Error(failure) => {
            Details { kind: "error", notes: vec![failure.message.clone()], ..Details::default() }
        }
    }
}

pub(super) fn row(finding: &Finding, number: usize) -> io::Result<String> {
    let source = finding.sources().first().cloned().unwrap_or_default();
    let details = details(finding);
    let cells = [
        details.kind.into(),
        source.file,
        source.page.map(|page| page.to_string()).unwrap_or_default(),
        number.to_string(),
        finding.status().map(|status| status.to_string()).unwrap_or_default(),
        details.confidence.map(|confidence| format!("{confidence:.4}")).unwrap_or_default(),
        details.fen,
        details.moves.join(" "),
        details.result,
        details.notes.join("; "),
    ];
    let tags = TAGS.map(|name| match finding {
        Finding::Game(game) => game.tags.get(name).cloned().unwrap_or_default(),
        _ => String::new(),
    });
    // Naming the semicolon as the sign of a comment has every cell that holds one quoted.
    let mut writer = csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new());
    writer.write_record(cells.iter().chain(&tags).map(|cell| inert(cell)))?;
    let bytes = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A cell that a spreadsheet will not take for a formula. One that splits at semicolons pays no heed
/// to our quotes, so each piece is made safe.
fn inert(cell: &str) -> String {
    let as_text = |piece: &str| {
        let is_formula = piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        // A lone dash is the name of standard input.
        if is_formula && cell != "-" { format!("'{piece}") } else { piece.into() }
    };
    printable(cell).split(';').map(as_text).collect::<Vec<_>>().join(";")
}
