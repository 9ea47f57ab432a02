//! What a written move says about the move that was played.

use shakmaty::{Bitboard, CastlingSide, Chess, Color, Move, Position, Role, Square};

/// A sign after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sign {
    Check,
    Mate,
}

impl Sign {
    pub fn holds(self, position: &Chess, played: Move) -> bool {
        let mut after = position.clone();
        after.play_unchecked(played);
        if self == Self::Mate { after.is_checkmate() } else { after.is_check() }
    }
}

/// Where a move ends; for castling, where the king does.
pub(crate) fn destination(played: Move) -> Square {
    match (played.castling_side(), played) {
        (Some(side), Move::Castle { king, .. }) => {
            Square::from_coords(side.king_to_file(), king.rank())
        }
        _ => played.to(),
    }
}

/// The pieces that began the game on the king's side, wherever they stand now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wings(Bitboard);

impl Wings {
    pub const AT_START: Self = Self(Bitboard::EAST);

    pub fn after(self, played: Move) -> Self {
        let (from, to) = match played {
            Move::Castle { rook, .. } => {
                let side = CastlingSide::from_king_side(rook > destination(played));
                (rook, Square::from_coords(side.rook_to_file(), rook.rank()))
            }
            _ => (played.from().unwrap_or(played.to()), played.to()),
        };
        Self(if self.0.contains(from) { self.0.with(to) } else { self.0.without(to) })
    }

    /// Whether the piece on `square` can be called the king's or the queen's: by where it began,
    /// or, as many writers have it, by where it stands beside its twin.
    fn allow(self, position: &Chess, square: Square, side: CastlingSide) -> bool {
        let Some(piece) = position.board().piece_at(square) else { return false };
        if piece.role == Role::Bishop {
            return side.is_king_side() == (square.is_light() == piece.color.is_white());
        }
        let beyond = |twin: Square| {
            if side.is_king_side() {
                square.file() > twin.file()
            } else {
                square.file() < twin.file()
            }
        };
        self.0.contains(square) == side.is_king_side()
            || position.board().by_piece(piece).into_iter().any(beyond)
    }
}

/// The constraints that one reading of a token puts on a move. `None` leaves a part open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pattern {
    pub role: Option<Role>,
    pub from: Bitboard,
    pub to: Bitboard,
    /// Whether ranks count from the mover's side, as in descriptive notation.
    pub relative: bool,
    pub captures: Option<bool>,
    pub victim: Option<Role>,
    pub promotion: Option<Role>,
    /// Whether the move is castling; `to` then holds where the king may land.
    pub castles: Option<bool>,
    pub wing: Option<CastlingSide>,
    pub victim_wing: Option<CastlingSide>,
}

impl Pattern {
    pub const ANY: Self = Self {
        role: None,
        from: Bitboard::FULL,
        to: Bitboard::FULL,
        relative: false,
        captures: None,
        victim: None,
        promotion: None,
        castles: None,
        wing: None,
        victim_wing: None,
    };

    pub fn castling(side: Option<CastlingSide>) -> Self {
        Self {
            castles: Some(true),
            to: side.map_or(Bitboard::FULL, |side| side.king_to_file().into()),
            ..Self::ANY
        }
    }

    /// The squares of `squares` as the side to move means them.
    pub fn oriented(&self, squares: Bitboard, turn: Color) -> Bitboard {
        if self.relative && turn.is_black() { squares.flip_vertical() } else { squares }
    }

    /// The role and the target, if it names one of each and is not castling.
    pub fn role_and_target(&self, turn: Color) -> Option<(Role, Square)> {
        let target = self.oriented(self.to, turn).single_square();
        self.role.zip(target).filter(|_| self.castles == Some(false))
    }

    /// Calls `found` with each legal move that fits.
    pub fn for_each_move(&self, position: &Chess, wings: Wings, mut found: impl FnMut(Move)) {
        let moves = match self.role_and_target(position.turn()) {
            Some((role, to)) => &position.san_candidates(role, to),
            None => &position.legal_moves(),
        };
        for &played in moves {
            if self.fits(position, wings, played) {
                found(played);
            }
        }
    }

    #[inline]
    pub fn fits(&self, position: &Chess, wings: Wings, played: Move) -> bool {
        let from = self.oriented(self.from, position.turn());
        let to = self.oriented(self.to, position.turn());
        let origin = played.from().unwrap_or(played.to());
        // UCI for Chess960 castles onto the rook.
        let onto_rook = self.role.is_none()
            && self.castles.is_none()
            && self.from.single_square().is_some()
            && to.contains(played.to());
        self.role.is_none_or(|role| role == played.role())
            && (to.contains(destination(played)) || onto_rook)
            && from.contains(origin)
            && self.castles.is_none_or(|castles| castles == played.is_castle())
            && self.captures.is_none_or(|captures| captures == played.is_capture())
            && self.victim.is_none_or(|victim| Some(victim) == played.capture())
            && self.promotion.is_none_or(|promotion| Some(promotion) == played.promotion())
            && self.wing.is_none_or(|side| wings.allow(position, origin, side))
            && self.victim_wing.is_none_or(|side| wings.allow(position, played.to(), side))
    }
}
