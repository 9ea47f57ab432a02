//! Prefers, among the readings that the pixels allow, those that chess allows.

use shakmaty::{Bitboard, Board, Color, Role};

use super::classify::{Beliefs, piece};
use crate::finding::Reason;
use crate::finding::square_at;

/// How much less likely a diagram is for each rule that it breaks.
const BREACH: f32 = 0.01;
/// The same for each piece that can only have come from a promotion.
const PROMOTION: f64 = 0.03;
const READINGS: usize = 256;

/// The class on each square, as it is seen.
pub(super) type Reading = [u8; 64];

pub(super) fn board(reading: &Reading, white_at_bottom: bool) -> Board {
    (0..64)
        .filter_map(|index| {
            Some((square_at(index, white_at_bottom), piece(reading[index].into())?))
        })
        .collect()
}

/// Why no game can reach `board`, judging by its material alone.
pub(crate) fn breaches(board: &Board) -> Vec<Reason> {
    let mut found = Vec::new();
    for (color, name) in [(Color::White, "White"), (Color::Black, "Black")] {
        let side = || name.to_owned();
        let of = |role: Role| board.by_piece(role.of(color));
        match of(Role::King).count() {
            0 => found.push(Reason::NoKing { side: side() }),
            1 => {}
            count => found.extend((1..count).map(|_| Reason::SeveralKings { side: side(), count })),
        }
        found.extend(
            (of(Role::Pawn) & Bitboard::BACKRANKS)
                .into_iter()
                .map(|square| Reason::PawnOnBackRank { square: square.to_string() }),
        );
        let too_many = (of(Role::Pawn).count() + promoted(board, color)).saturating_sub(8);
        found.extend((0..too_many).map(|_| Reason::TooMuchMaterial { side: side() }));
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

/// Diagrams seldom show one side more than a rook ahead.
fn balance(board: &Board) -> f64 {
    let worth = |color: Color| {
        board
            .material_side(color)
            .into_iter()
            .zip([1, 3, 3, 5, 9, 0])
            .map(|(count, value)| i32::from(count) * value)
            .sum::<i32>()
    };
    0.8_f64.powi(((worth(Color::White) - worth(Color::Black)).abs() - 4).clamp(0, 12))
}

/// The most likely reading, its probability, and the beliefs after the rules have had their say.
pub(super) fn settle(beliefs: &Beliefs) -> (Reading, f32, Beliefs) {
    let mut readings: Vec<(f64, Reading)> = vec![(1.0, [0; 64])];
    for (square, belief) in beliefs.iter().enumerate() {
        let classes = || (0..13).filter(|&class| belief[class] > 2e-4);
        let with = |&(weight, mut reading): &(f64, Reading), class: usize| {
            reading[square] = class as u8;
            (weight * f64::from(belief[class]), reading)
        };
        readings = readings
            .iter()
            .flat_map(|reading| classes().map(move |class| with(reading, class)))
            .collect();
        readings.sort_by(|a, b| b.0.total_cmp(&a.0));
        readings.truncate(READINGS);
    }
    let covered: f64 = readings.iter().map(|(weight, _)| weight).sum();
    for (weight, reading) in &mut readings {
        let board = board(reading, true);
        let promotions = promoted(&board, Color::White) + promoted(&board, Color::Black);
        *weight *= f64::from(BREACH).powi(breaches(&board).len() as i32)
            * PROMOTION.powi(promotions as i32)
            * balance(&board);
    }
    let total: f64 = readings.iter().map(|(weight, _)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
    let mut settled = [[0.0; 13]; 64];
    for (weight, reading) in &readings {
        settled
            .iter_mut()
            .zip(reading)
            .for_each(|(belief, &class)| belief[usize::from(class)] += (weight / total) as f32);
    }
    let (weight, best) =
        readings.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, [12; 64]));
    (best, (weight / total * covered) as f32, settled)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certain(classes: &[(usize, usize)]) -> Beliefs {
        let mut beliefs = [std::array::from_fn(|class| f32::from(class == 12)); 64];
        for &(square, class) in classes {
            beliefs[square] = std::array::from_fn(|other| f32::from(other == class));
        }
        beliefs
    }

    #[test]
    fn a_doubtful_queen_becomes_the_missing_king() {
        let mut beliefs = certain(&[(4, 6), (60, 1)]);
        (beliefs[60][0], beliefs[60][1]) = (0.3, 0.7);
        assert_eq!(board(&settle(&beliefs).0, true).to_string(), "4k3/8/8/8/8/8/8/4K3");
    }

    #[test]
    fn a_clear_teaching_diagram_stays_as_drawn() {
        let (reading, confidence, _) = settle(&certain(&[(27, 4)]));
        assert_eq!(board(&reading, true).to_string(), "8/8/8/3N4/8/8/8/8");
        assert!(confidence > 0.99);
    }
}
