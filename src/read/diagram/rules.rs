//! What the rules and the habits of chess say about a reading.

use shakmaty::{Bitboard, Board, ByRole, Color, Role};

use super::classes::{self, Reading};
use crate::finding::Reason;

/// How much less likely a diagram is for each rule that it breaks. Lower values mend more
/// misread boards, and alter more teaching diagrams that are drawn so on purpose.
const BREACH: f64 = 0.01;
/// The same for each piece that can only have come from a promotion.
const PROMOTION: f64 = 0.03;
/// The same for each pawn's worth by which one side is more than [`USUAL_LEAD`] ahead.
const IMBALANCE: f64 = 0.84;
const USUAL_LEAD: i32 = 4;
/// Beyond this, a further lead is no less likely: composed problems have any.
const HOPELESS_LEAD: i32 = 16;
const WORTH: ByRole<i32> = ByRole { pawn: 1, knight: 3, bishop: 3, rook: 5, queen: 9, king: 0 };

/// The percentage of each role on each rank, from its own side, in the positions that the facing
/// model learned from. The rules deal with pawns on the end ranks.
const ON_RANK: ByRole<[f64; 8]> = ByRole {
    king: [58.0, 17.0, 10.0, 6.0, 4.0, 3.0, 1.0, 1.0],
    queen: [24.0, 16.0, 16.0, 13.0, 11.0, 8.0, 8.0, 5.0],
    rook: [68.0, 6.0, 5.0, 4.0, 4.0, 4.0, 6.0, 3.0],
    bishop: [27.0, 21.0, 18.0, 13.0, 10.0, 5.0, 3.0, 2.0],
    knight: [18.0, 11.0, 32.0, 12.0, 14.0, 7.0, 4.0, 2.0],
    pawn: [5.0, 48.0, 24.0, 18.0, 7.0, 2.0, 1.0, 1.0],
};
/// The power to which those odds are raised, since pieces do not stand independently.
const HABIT_WEIGHT: f64 = 0.5;
/// The share of diagrams that have White at the bottom.
const WHITE_AT_BOTTOM: f64 = 0.85;

/// How likely a reading is as chess, whichever side is at the bottom. Only ratios have a meaning.
pub(super) fn plausibility(reading: &Reading) -> f64 {
    let board = classes::board(reading, true);
    let promotions = promoted(&board, Color::White) + promoted(&board, Color::Black);
    let placing = WHITE_AT_BOTTOM * habit(&board)
        + (1.0 - WHITE_AT_BOTTOM) * habit(&classes::board(reading, false));
    // A diagram of a pawn structure leaves out both kings, which is one choice and not two.
    let broken = breaches(&board).len() - usize::from(board.kings().is_empty());
    BREACH.powi(broken as i32) * PROMOTION.powi(promotions as i32) * balance(&board) * placing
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

/// Diagrams seldom show one side far ahead.
fn balance(board: &Board) -> f64 {
    let worth =
        |(_, piece): (_, shakmaty::Piece)| piece.color.fold_wb(1, -1) * WORTH.get(piece.role);
    let lead = board.iter().map(worth).sum::<i32>().abs();
    IMBALANCE.powi(lead.clamp(USUAL_LEAD, HOPELESS_LEAD) - USUAL_LEAD)
}

/// The odds of the pieces' ranks, against ranks drawn at random.
fn habit(board: &Board) -> f64 {
    let odds = board.iter().map(|(square, piece)| {
        let rank = piece.color.relative_rank(square.rank());
        ON_RANK.get(piece.role)[usize::from(rank)] * 8.0 / 100.0
    });
    odds.product::<f64>().powf(HABIT_WEIGHT)
}
