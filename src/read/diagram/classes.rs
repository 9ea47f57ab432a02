//! The thirteen things that can stand on a square, in the classifier's order.

use shakmaty::{Board, Color, Piece, Role};

use crate::finding::square_at;

/// `KQRBNPkqrbnp`, then empty.
pub(super) const CLASSES: usize = 13;
pub(super) const EMPTY: usize = 12;
pub(super) const ROLES: usize = 6;

/// The probability of each class.
pub(super) type Belief = [f32; CLASSES];
/// A belief for each square as it is seen, row by row from the top left.
pub(super) type Beliefs = [Belief; 64];
/// The class on each square, in the same order.
pub(super) type Reading = [usize; 64];

pub(super) fn piece(class: usize) -> Option<Piece> {
    const IN_ORDER: [Role; ROLES] =
        [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
    (class != EMPTY).then(|| IN_ORDER[class % ROLES].of(Color::from_white(class < ROLES)))
}

pub(super) fn class_of(wanted: Option<Piece>) -> usize {
    (0..CLASSES).find(|&class| piece(class) == wanted).unwrap_or(EMPTY)
}

/// The probability of the likeliest class.
pub(super) fn certainty(belief: &Belief) -> f32 {
    belief.iter().copied().fold(0.0, f32::max)
}

pub(super) fn board(reading: &Reading, white_at_bottom: bool) -> Board {
    let placed = |index: usize| Some((square_at(index, white_at_bottom), piece(reading[index])?));
    (0..64).filter_map(placed).collect()
}
