//! A finding's position as FEN, EPD, a link or a board in text.

use shakmaty::fen::{Epd, Fen};
use shakmaty::{EnPassantMode, File, Piece, Rank, Square};

use crate::finding::{Finding, Status};

/// A diagram's position, or a game's last.
pub(super) fn of(finding: &Finding) -> Fen {
    match finding {
        Finding::Diagram(diagram) => diagram.fen.clone(),
        Finding::Game(game) => {
            Fen::from_position(&game.position_before(game.moves.len()), EnPassantMode::Legal)
        }
        Finding::Error(_) => Fen::empty(),
    }
}

pub(super) fn epd(finding: &Finding, name: &str) -> String {
    let epd = Epd::try_from_setup(of(finding).into_setup()).unwrap_or_else(|lossy| lossy.ignore());
    format!(
        "{epd} id \"{}\"; c0 \"{}\";\n",
        name.replace(['"', ';', '\\'], "_"),
        finding.status().unwrap_or_default()
    )
}

/// The address at which Lichess's analysis board opens a finding.
pub fn lichess_link(finding: &Finding) -> String {
    const BOARD: &str = "https://lichess.org/analysis";
    match finding {
        Finding::Game(game) if game.start.is_none() && !game.moves.is_empty() => format!(
            "{BOARD}/pgn/{}",
            game.moves.iter().map(|ply| ply.san.san.to_string()).collect::<Vec<_>>().join("_")
        ),
        Finding::Diagram(diagram) if !diagram.white_at_bottom => {
            format!("{BOARD}/standard/{}?color=black", diagram.fen.to_string().replace(' ', "_"))
        }
        _ => format!("{BOARD}/standard/{}", of(finding).to_string().replace(' ', "_")),
    }
}

fn figurine(piece: Piece) -> char {
    piece.color.fold_wb(['♙', '♘', '♗', '♖', '♕', '♔'], ['♟', '♞', '♝', '♜', '♛', '♚'])
        [usize::from(piece.role) - 1]
}

/// The board as it was drawn, with a question mark after each doubtful square.
pub(super) fn board(finding: &Finding, name: &str) -> String {
    let fen = of(finding);
    let (white_at_bottom, doubts) = if let Finding::Diagram(diagram) = finding {
        (diagram.white_at_bottom, &diagram.doubts[..])
    } else {
        (true, &[][..])
    };
    let (mut files, mut ranks) = (File::ALL, Rank::ALL);
    if white_at_bottom {
        ranks.reverse()
    } else {
        files.reverse()
    }
    let mut text = format!(
        "{name}{}\n",
        if finding.status() == Some(Status::Check) { " (check)" } else { "" }
    );
    for rank in ranks {
        text.extend([rank.char(), ' ']);
        for square in files.map(|file| Square::from_coords(file, rank)) {
            text.push(fen.as_setup().board.piece_at(square).map_or('·', figurine));
            text.push(if doubts.iter().any(|doubt| doubt.square == square) { '?' } else { ' ' });
        }
        text.push('\n');
    }
    format!("{text}  {}\n{fen}\n\n", files.map(|file| file.to_string()).join(" "))
}
