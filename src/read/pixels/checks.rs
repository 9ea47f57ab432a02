//! Tells which moves give check, playing out only the few that might.

use shakmaty::{Bitboard, Chess, Move, Position, attacks};

use crate::chess::notation::Sign;

pub(super) struct Checks<'a> {
    position: &'a Chess,
    /// The squares from which a queen would attack the opponent's king.
    lines: Bitboard,
    /// The same for a knight.
    jumps: Bitboard,
}

impl<'a> Checks<'a> {
    pub fn new(position: &'a Chess) -> Self {
        let king = position.board().king_of(!position.turn());
        let occupied = position.board().occupied();
        Self {
            position,
            lines: king.map_or(Bitboard::EMPTY, |king| attacks::queen_attacks(king, occupied)),
            jumps: king.map_or(Bitboard::EMPTY, attacks::knight_attacks),
        }
    }

    pub fn is_given_by(&self, played: Move) -> bool {
        let is_possible = (self.lines | self.jumps).contains(played.to())
            || played.from().is_some_and(|from| self.lines.contains(from))
            || played.is_castle()
            || played.is_en_passant();
        is_possible && Sign::Check.holds(self.position, played)
    }
}
