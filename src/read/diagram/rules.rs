//! What the rules of chess say about a reading.

use shakmaty::{Bitboard, Board, ByColor, Color, Role};

use super::classes::{self, Reading};
use super::habits::{balance, placing};
use crate::finding::Reason;

/// How much less likely a diagram is for each rule that it breaks. Lower values mend more
/// misread boards, and alter more teaching diagrams that are drawn so on purpose.
const BREACH: f64 = 0.01;
/// A further factor for each king too many. Teaching diagrams often lack a king, and seldom add one.
const EXTRA_KING: f64 = 0.1;
/// The factor for each piece that can only have come from a promotion.
const PROMOTION: f64 = 0.03;
/// The factor for each king in check.
const CHECK: f64 = 0.4;
/// The share of diagrams that have White at the bottom.
const WHITE_AT_BOTTOM: f64 = 0.85;

/// How likely a reading is as chess, whichever side is at the bottom. Only ratios have a meaning.
pub(super) fn plausibility(reading: &Reading) -> f64 {
    let board = classes::board(reading, true);
    let promotions = promoted(&board, Color::White) + promoted(&board, Color::Black);
    let facing = |board: &Board| {
        let checks = in_check(board).into_iter().filter(|&is_checked| is_checked).count();
        placing(board) * CHECK.powi(checks as i32)
    };
    let either_way = WHITE_AT_BOTTOM * facing(&board)
        + (1.0 - WHITE_AT_BOTTOM) * facing(&classes::board(reading, false));
    // A diagram of a pawn structure leaves out both kings, which is one choice and not two.
    let broken = breaches(&board).len() - usize::from(board.kings().is_empty());
    let extra_kings = |color: Color| board.by_piece(color.king()).count().saturating_sub(1) as i32;
    BREACH.powi(broken as i32)
        * EXTRA_KING.powi(extra_kings(Color::White) + extra_kings(Color::Black))
        * PROMOTION.powi(promotions as i32)
        * balance(&board)
        * either_way
}

pub(super) fn in_check(board: &Board) -> ByColor<bool> {
    ByColor::new_with(|color| {
        board
            .king_of(color)
            .is_some_and(|king| board.attacks_to(king, !color, board.occupied()).any())
    })
}

/// Why no game can reach `board`, judging by its material alone. A reason is given once for each
/// piece too many.
pub(super) fn breaches(board: &Board) -> Vec<Reason> {
    let mut found = Vec::new();
    for (color, name) in [(Color::White, "White"), (Color::Black, "Black")] {
        let kings = board.by_piece(color.king()).count();
        let pawns = board.by_piece(color.pawn());
        if kings == 0 {
            found.push(Reason::NoKing { side: name.into() });
        }
        for _ in 1..kings {
            found.push(Reason::SeveralKings { side: name.into(), count: kings });
        }
        for square in pawns & Bitboard::BACKRANKS {
            found.push(Reason::PawnOnBackRank { square: square.to_string() });
        }
        for _ in 8..pawns.count() + promoted(board, color) {
            found.push(Reason::TooMuchMaterial { side: name.into() });
        }
    }
    found
}

/// How many of a side's pieces must once have been pawns.
fn promoted(board: &Board, color: Color) -> usize {
    let of = |role: Role| board.by_piece(role.of(color));
    let kinds = [
        (of(Role::Queen), 1),
        (of(Role::Rook), 2),
        (of(Role::Knight), 2),
        (of(Role::Bishop) & Bitboard::DARK_SQUARES, 1),
        (of(Role::Bishop) & Bitboard::LIGHT_SQUARES, 1),
    ];
    kinds.iter().map(|(pieces, own)| pieces.count().saturating_sub(*own)).sum()
}
