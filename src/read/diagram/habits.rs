//! What is usual in the positions that diagrams show: where pieces stand, and how even the sides are.

use shakmaty::{Board, ByRole, Color, Piece, Role};

/// Of a thousand pieces of each role, how many stand on each square, as their own side sees the
/// board. Counted in the positions that the facing model learned from, and at least 1.
const ON_SQUARE: ByRole<[[u16; 8]; 8]> = ByRole {
    king: [
        [1, 1, 1, 1, 1, 1, 1, 1],
        [2, 2, 2, 1, 2, 2, 2, 2],
        [2, 3, 3, 3, 4, 4, 4, 3],
        [2, 4, 5, 7, 7, 6, 6, 4],
        [3, 4, 7, 12, 12, 10, 8, 6],
        [3, 6, 9, 14, 18, 18, 17, 11],
        [5, 7, 11, 17, 25, 26, 43, 38],
        [6, 22, 36, 11, 117, 29, 288, 70],
    ],
    queen: [
        [7, 6, 6, 6, 6, 4, 4, 6],
        [10, 14, 10, 10, 10, 13, 6, 7],
        [7, 6, 12, 10, 13, 10, 10, 13],
        [7, 10, 9, 21, 14, 13, 11, 21],
        [18, 8, 16, 20, 20, 16, 18, 12],
        [5, 30, 17, 30, 18, 37, 18, 9],
        [5, 8, 40, 39, 40, 13, 7, 4],
        [4, 5, 9, 201, 9, 6, 3, 3],
    ],
    rook: [
        [5, 4, 5, 5, 5, 3, 2, 3],
        [9, 11, 10, 9, 8, 7, 5, 5],
        [6, 5, 6, 6, 6, 4, 4, 4],
        [5, 4, 5, 6, 6, 5, 4, 4],
        [4, 3, 4, 6, 7, 5, 4, 4],
        [4, 4, 5, 7, 9, 9, 7, 5],
        [5, 5, 7, 11, 10, 10, 5, 4],
        [216, 26, 39, 70, 70, 119, 19, 125],
    ],
    bishop: [
        [2, 2, 3, 3, 3, 3, 2, 2],
        [3, 4, 4, 3, 4, 6, 4, 3],
        [4, 5, 7, 8, 7, 8, 5, 10],
        [4, 18, 10, 16, 13, 8, 25, 6],
        [6, 8, 37, 14, 15, 30, 8, 8],
        [11, 22, 17, 48, 40, 22, 15, 7],
        [7, 40, 12, 34, 50, 7, 56, 6],
        [3, 6, 148, 6, 5, 97, 3, 3],
    ],
    knight: [
        [3, 2, 2, 3, 3, 3, 2, 2],
        [3, 4, 6, 6, 6, 10, 3, 3],
        [3, 4, 11, 13, 10, 12, 6, 7],
        [4, 16, 14, 27, 33, 17, 25, 7],
        [10, 5, 15, 26, 31, 15, 8, 12],
        [8, 15, 112, 9, 11, 136, 18, 7],
        [2, 4, 6, 48, 32, 5, 5, 7],
        [2, 97, 3, 4, 7, 6, 61, 2],
    ],
    pawn: [
        [1, 1, 1, 1, 1, 1, 1, 1],
        [1, 1, 1, 1, 1, 1, 1, 1],
        [3, 2, 3, 3, 3, 3, 2, 3],
        [6, 7, 9, 12, 14, 7, 7, 6],
        [18, 20, 23, 34, 29, 20, 16, 16],
        [35, 25, 30, 21, 30, 21, 39, 42],
        [83, 74, 42, 9, 9, 84, 91, 87],
        [1, 1, 1, 1, 1, 1, 1, 1],
    ],
};
/// The power to which those odds are raised, since pieces do not stand independently.
const PLACING_WEIGHT: f64 = 0.5;
/// How much less likely a position is for each pawn's worth by which one side is more than
/// [`USUAL_LEAD`] ahead.
const IMBALANCE: f64 = 0.84;
const USUAL_LEAD: i32 = 4;
/// Beyond this, a further lead is no less likely: composed problems have any.
const HOPELESS_LEAD: i32 = 16;
const WORTH: ByRole<i32> = ByRole { pawn: 1, knight: 3, bishop: 3, rook: 5, queen: 9, king: 0 };
/// The same if only one side has a queen, as in one position of nine.
const LONE_QUEEN: f64 = 0.5;

/// The odds of the pieces' squares, against squares drawn at random.
pub(super) fn placing(board: &Board) -> f64 {
    let odds = board.iter().map(|(square, piece)| {
        let row = usize::from((!piece.color).relative_rank(square.rank()));
        f64::from(ON_SQUARE.get(piece.role)[row][usize::from(square.file())]) * 64.0 / 1000.0
    });
    odds.product::<f64>().powf(PLACING_WEIGHT)
}

/// The odds of the material, against even sides.
pub(super) fn balance(board: &Board) -> f64 {
    let worth = |(_, piece): (_, Piece)| piece.color.fold_wb(1, -1) * WORTH.get(piece.role);
    let lead = board.iter().map(worth).sum::<i32>().abs();
    let odds = IMBALANCE.powi(lead.clamp(USUAL_LEAD, HOPELESS_LEAD) - USUAL_LEAD);
    let [white, black] = Color::ALL.map(|color| board.by_piece(Role::Queen.of(color)).any());
    if white == black { odds } else { odds * LONE_QUEEN }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_is_likelier_on_its_own_first_square() {
        let odds = |placement: &str| placing(&placement.parse().unwrap());
        assert!(odds("2b5/8/8/8/8/8/8/8") > 3.0 * odds("2n5/8/8/8/8/8/8/8"));
        assert!(odds("8/8/8/8/8/8/8/1N6") > 3.0 * odds("8/8/8/8/8/8/8/1B6"));
    }
}
