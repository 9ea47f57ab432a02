//! What each side attacks, and what it could win by a capture. `models/train_prior.rs` shares this file.

use shakmaty::{Bitboard, Board, Color, File, Role, Square, attacks};

/// A role's worth in pawns. The king's only has to outweigh the rest.
pub fn worth(role: Role) -> i32 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
        Role::King => 20,
    }
}

/// The squares that one side attacks.
pub struct Cover {
    by_pawns: Bitboard,
    by_minor_pieces: Bitboard,
    by_rooks: Bitboard,
    pub once: Bitboard,
    pub twice: Bitboard,
}

impl Cover {
    #[inline(always)]
    pub fn of(board: &Board, side: Color) -> Self {
        let own = board.by_color(side);
        let occupied = board.occupied();
        let mut once = Bitboard::EMPTY;
        let mut twice = Bitboard::EMPTY;
        let mut add = |reach: Bitboard| {
            twice |= once & reach;
            once |= reach;
            reach
        };
        let pawns = own & board.pawns();
        let forwards = side.fold_wb(8, -8);
        let by_pawns = add(pawns.without(File::A).shift(forwards - 1))
            | add(pawns.without(File::H).shift(forwards + 1));
        let mut by_minor_pieces = Bitboard::EMPTY;
        for square in own & board.knights() {
            by_minor_pieces |= add(attacks::knight_attacks(square));
        }
        for square in own & board.bishops() {
            by_minor_pieces |= add(attacks::bishop_attacks(square, occupied));
        }
        let mut by_rooks = Bitboard::EMPTY;
        for square in own & board.rooks() {
            by_rooks |= add(attacks::rook_attacks(square, occupied));
        }
        for square in own & board.queens() {
            add(attacks::queen_attacks(square, occupied));
        }
        for square in own & board.kings() {
            add(attacks::king_attacks(square));
        }
        Self { by_pawns, by_minor_pieces, by_rooks, once, twice }
    }

    /// How many attacks fall on `squares`, counting at most two on each.
    #[inline(always)]
    pub fn pressure_on(&self, squares: Bitboard) -> usize {
        (squares & self.once).count() + (squares & self.twice).count()
    }
}

/// What a capture would win.
pub struct Threat {
    /// The most, from 0 to 5: nothing, a pawn, the exchange, a minor piece, a rook, the queen.
    pub size: usize,
    pub victims: Bitboard,
}

impl Threat {
    /// The threat to some `pieces` of one side.
    #[inline(always)]
    pub fn to(pieces: Bitboard, board: &Board, attack: &Cover, defence: &Cover) -> Self {
        let loose = attack.once & !defence.once;
        let outnumbered = attack.twice & !defence.twice;
        let by_light_pieces = attack.by_pawns | attack.by_minor_pieces;
        let minor_pieces = board.knights() | board.bishops();
        let by_size = [
            board.pawns() & (loose | (outnumbered & by_light_pieces)),
            board.rooks() & (attack.by_minor_pieces | (outnumbered & attack.by_rooks)),
            minor_pieces & (loose | attack.by_pawns | (outnumbered & attack.by_minor_pieces)),
            board.rooks() & (loose | attack.by_pawns),
            board.queens() & (loose | by_light_pieces | attack.by_rooks),
        ];
        let largest = by_size.iter().rposition(|victims| victims.intersects(pieces));
        Self {
            size: largest.map_or(0, |index| index + 1),
            victims: by_size.into_iter().fold(Bitboard::EMPTY, |all, own| all | own) & pieces,
        }
    }
}

/// The pawns that `side` wins by trading on `square` for as long as that pays (the static exchange
/// evaluation). A `victim` stands there, and only the `occupied` squares still have their pieces.
pub fn exchange(
    board: &Board,
    square: Square,
    victim: Role,
    side: Color,
    occupied: Bitboard,
) -> i32 {
    let attackers = board.attacks_to(square, side, occupied) & occupied;
    for role in Role::ALL {
        if let Some(from) = (attackers & board.by_role(role)).first() {
            let answer = exchange(board, square, role, !side, occupied.without(from));
            return (worth(victim) - answer).max(0);
        }
    }
    0
}
