//! CSV, one row a finding.

use std::io;

use super::{position, printable};
use crate::finding::Finding;

const HEADINGS: [&str; 10] =
    ["type", "file", "page", "number", "status", "confidence", "fen", "moves", "result", "notes"];

/// The row of the `count`th finding on its page, after the headings if it `is_first`.
pub(super) fn row(finding: &Finding, count: usize, is_first: bool) -> io::Result<String> {
    let source = finding.sources().first().cloned().unwrap_or_default();
    let (kind, number, confidence, moves, result, notes) = match finding {
        Finding::Diagram(diagram) => (
            "diagram",
            diagram.number.map_or(count, |number| number as usize),
            Some(diagram.confidence),
            String::new(),
            "",
            diagram.reasons(),
        ),
        Finding::Game(game) => {
            let moves =
                game.moves.iter().map(|ply| ply.san.to_string()).collect::<Vec<_>>().join(" ");
            (
                "game",
                count,
                game.moves.iter().map(|ply| ply.confidence).reduce(f32::min),
                moves,
                game.result.as_str(),
                game.reasons(),
            )
        }
        Finding::Error(failure) => {
            ("error", count, None, String::new(), "", vec![failure.message.clone()])
        }
    };
    let text = |value: Option<String>| value.unwrap_or_default();
    let cells = [
        kind.into(),
        source.file,
        text(source.page.map(|page| page.to_string())),
        number.to_string(),
        text(finding.status().map(|status| status.to_string())),
        text(confidence.map(|confidence| format!("{confidence:.4}"))),
        text(finding.status().map(|_| position::of(finding).to_string())),
        moves,
        result.into(),
        notes.join("; "),
    ];
    let mut writer = csv::Writer::from_writer(Vec::new());
    if is_first {
        writer.write_record(HEADINGS)?;
    }
    writer.write_record(cells.map(|cell| inert(&cell)))?;
    Ok(String::from_utf8_lossy(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
        .into_owned())
}

/// A cell that a spreadsheet will not take for a formula.
fn inert(cell: &str) -> String {
    let cell = printable(cell);
    if cell != "-" && cell.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{cell}")
    } else {
        cell
    }
}
