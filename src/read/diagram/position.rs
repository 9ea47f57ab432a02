//! Makes a board ready for analysis: which way it faces, who moves, who may castle.

use shakmaty::fen::Fen;
use shakmaty::{Bitboard, Board, ByColor, Color, Setup, Square};

use super::classify::EMPTY;
use super::rules::{Reading, breaches};
use crate::finding::Reason;
use crate::finding::error::Result;
use crate::nn::probability::sigmoid;
use crate::read::networks::Network;

/// The probability that White is at the bottom, from where the pieces stand.
pub(super) fn white_at_bottom(model: &Network, reading: &Reading) -> Result<f32> {
    /// The log-odds that a board without coordinates has White at the bottom.
    const CUSTOM: f32 = 3.0;
    let mut planes = [0.0; 12 * 64];
    for (square, &class) in
        reading.iter().enumerate().filter(|&(_, &class)| usize::from(class) != EMPTY)
    {
        planes[usize::from(class) * 64 + square] = 1.0;
    }
    Ok(sigmoid(model.run_tensor([1, 12, 8, 8], &planes)?.values[0] + CUSTOM))
}

fn in_check(board: &Board) -> ByColor<bool> {
    ByColor::new_with(|color| {
        board
            .king_of(color)
            .is_some_and(|king| board.attacks_to(king, !color, board.occupied()).any())
    })
}

/// The side that must move because it alone is in check.
pub(super) fn checked_side(board: &Board) -> Option<Color> {
    let checked = in_check(board);
    (checked.white != checked.black).then(|| Color::from_white(checked.white))
}

/// Why the position cannot arise in a game.
pub(crate) fn faults(board: &Board, turn: Color) -> Vec<Reason> {
    let mut faults = breaches(board);
    faults.dedup();
    if *in_check(board).get(!turn) {
        faults.push(Reason::OppositeCheck);
    }
    faults
}

/// The FEN, with castling rights wherever king and rook are at home.
pub(crate) fn fen(board: &Board, turn: Color) -> Fen {
    let castling_rights = Color::ALL.into_iter().fold(Bitboard::EMPTY, |rights, color| {
        let at_home = board.by_piece(color.king()) == color.fold_wb(Square::E1, Square::E8).into();
        if at_home {
            rights | (board.by_piece(color.rook()) & Bitboard::CORNERS & color.backrank())
        } else {
            rights
        }
    });
    let setup = Setup { board: board.clone(), turn, castling_rights, ..Setup::empty() };
    Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore())
}
