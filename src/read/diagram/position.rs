//! Makes a board ready for analysis: which way it faces, who moves, who may castle, what is in doubt.

use shakmaty::fen::Fen;
use shakmaty::{Bitboard, Board, Color, Setup, Square};

use super::assignment::Assignment;
use super::classes::{Belief, CLASSES, EMPTY, Reading, piece};
use super::rules::{breaches, in_check};
use crate::finding::error::Result;
use crate::finding::{Candidate, Doubt, Reason, square_at, sure};
use crate::nn::probability::sigmoid;
use crate::read::networks::Network;

/// The log-odds that a board without coordinates has White at the bottom.
const WHITE_AT_BOTTOM: f32 = 3.0;
/// On a doubtful board, the squares less certain than this are listed.
const DOUBTFUL_SQUARE: f32 = 0.98;
/// So many pieces are offered for a square, if they have at least this probability.
const MOST_CANDIDATES: usize = 4;
const LEAST_CANDIDATE: f32 = 0.002;

/// The probability that White is at the bottom, from where the pieces stand.
pub(super) fn white_at_bottom(model: &Network, reading: &Reading) -> Result<f32> {
    let mut planes = [0.0; 12 * 64];
    for (square, &class) in reading.iter().enumerate() {
        if class != EMPTY {
            planes[class * 64 + square] = 1.0;
        }
    }
    Ok(sigmoid(model.run_tensor([1, 12, 8, 8], &planes)?.values[0] + WHITE_AT_BOTTOM))
}

/// The least certain squares, worst first; none if the board as a whole is certain enough.
pub(super) fn doubts(assignment: &Assignment, white_at_bottom: bool) -> Vec<Doubt> {
    if assignment.confidence >= sure::BOARD {
        return Vec::new();
    }
    let certainty = |index: usize| assignment.beliefs[index][assignment.reading[index]];
    let mut squares: Vec<usize> = (0..64).collect();
    squares.sort_by(|&a, &b| certainty(a).total_cmp(&certainty(b)));
    squares.truncate(squares.partition_point(|&index| certainty(index) < DOUBTFUL_SQUARE).max(1));
    let doubt = |index: usize| Doubt {
        square: square_at(index, white_at_bottom),
        candidates: candidates(&assignment.beliefs[index]),
    };
    squares.into_iter().map(doubt).collect()
}

fn candidates(belief: &Belief) -> Vec<Candidate> {
    let mut candidates: Vec<Candidate> = (0..CLASSES)
        .map(|class| Candidate { piece: piece(class), probability: belief[class] })
        .filter(|candidate| candidate.probability > LEAST_CANDIDATE)
        .collect();
    candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    candidates.truncate(MOST_CANDIDATES);
    candidates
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
    let mut castling_rights = Bitboard::EMPTY;
    for color in Color::ALL {
        if board.by_piece(color.king()) == color.fold_wb(Square::E1, Square::E8).into() {
            castling_rights |= board.by_piece(color.rook()) & Bitboard::CORNERS & color.backrank();
        }
    }
    let setup = Setup { board: board.clone(), turn, castling_rights, ..Setup::empty() };
    Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore())
}
