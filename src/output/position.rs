//! A finding's position as FEN, EPD, a link or a board in text.

use shakmaty::fen::{Epd, Fen};
use shakmaty::{Color, EnPassantMode, File, Piece, Rank, Square};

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
    let name = name.replace(['"', ';', '\\'], "_");
    format!("{epd} id \"{name}\"; c0 \"{}\";\n", finding.status().unwrap_or_default())
}

/// The address at which Lichess's analysis board opens a finding. A game too long for an address
/// opens at its last position.
///
/// ```
/// let game = scanmate::Scanner::new().text("1. e4 e5 2. Sf3").remove(0);
/// let link = scanmate::lichess_link(&scanmate::Finding::Game(game));
/// assert_eq!(link, "https://lichess.org/analysis/pgn/e4_e5_Nf3");
/// ```
pub fn lichess_link(finding: &Finding) -> String {
    const BOARD: &str = "https://lichess.org/analysis";
    /// Lichess cuts a longer PGN off.
    const LONGEST: usize = 5000;
    let position = format!("{BOARD}/standard/{}", of(finding)).replace(' ', "_");
    match finding {
        // Without a colour, Lichess puts the side to move at the bottom.
        Finding::Diagram(diagram) => {
            format!("{position}?color={}", Color::from_white(diagram.white_at_bottom))
        }
        Finding::Game(game) if !game.moves.is_empty() => {
            let start = game.start.iter().map(|fen| format!("%5BFEN %22{fen}%22%5D"));
            let words: Vec<String> =
                start.chain(game.moves.iter().map(|ply| ply.san.san.to_string())).collect();
            let pgn = words.join(" ").replace(' ', "_").replace('/', "%2F");
            if pgn.len() > LONGEST { position } else { format!("{BOARD}/pgn/{pgn}") }
        }
        _ => position,
    }
}

pub(super) fn figurine(piece: Piece) -> char {
    let white = ['♙', '♘', '♗', '♖', '♕', '♔'];
    let black = ['♟', '♞', '♝', '♜', '♛', '♚'];
    piece.color.fold_wb(white, black)[usize::from(piece.role) - 1]
}

/// The files from the left and the ranks from the top, with the given side at the bottom.
pub(super) fn as_seen(bottom: Color) -> ([File; 8], [Rank; 8]) {
    match bottom {
        Color::White => (File::ALL, Rank::ALL.map(Rank::flip_vertical)),
        Color::Black => (File::ALL.map(File::flip_horizontal), Rank::ALL),
    }
}

/// The board as it was drawn, with a question mark after each doubtful square.
pub(super) fn board(finding: &Finding, name: &str) -> String {
    let fen = of(finding);
    let diagram = if let Finding::Diagram(diagram) = finding { Some(diagram) } else { None };
    let doubts = diagram.map_or(&[][..], |diagram| &diagram.doubts);
    let (files, ranks) = as_seen(Color::from_white(diagram.is_none_or(|own| own.white_at_bottom)));
    let mut text = name.to_owned();
    if finding.status() == Some(Status::Check) {
        text += " (check)";
    }
    text.push('\n');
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
